"""Compare a model with itself, many times. Every "faster" or "slower" is a false one."""

import argparse
import json
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).resolve().parent.parent / "build" / "inferlap"
MODEL = "hf:Xenova/all-MiniLM-L6-v2/onnx/model.onnx --dim sequence_length=64"


def compare(program: Path, variant: str, flags: list[str]) -> dict[str, Any]:
    command = [str(program), variant, variant, "--json", "-", *flags]
    result: dict[str, Any] = json.loads(
        subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    )
    return result


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to inferlap.")
    parser.add_argument("--repeats", type=int, default=40)
    parser.add_argument("--variant", default=MODEL)
    parser.add_argument("--program", type=Path, default=PROGRAM)
    arguments, flags = parser.parse_known_args()

    speedups, seconds, medians_ms = [], [], []
    for repeat in range(arguments.repeats):
        result = compare(arguments.program, arguments.variant, flags)
        speedup = result["variants"][1]["speedup"]
        speedups.append(speedup)
        seconds.append(result["sampling"]["elapsed_ns"] / 1e9)
        medians_ms.append(result["variants"][0]["latency_ns"]["median"] / 1e6)
        print(
            f"{repeat + 1:3}  {speedup['value']:.3f} [{speedup['low']:.3f}, {speedup['high']:.3f}]"
            f"  {speedup['verdict']:8}{speedup['launches']:3} launches {seconds[-1]:5.1f} s",
            flush=True,
        )

    verdicts = Counter(speedup["verdict"] for speedup in speedups)
    false = verdicts["faster"] + verdicts["slower"]
    allowed = arguments.repeats // 40
    covering = sum(speedup["low"] <= 1 <= speedup["high"] for speedup in speedups)
    half_width = statistics.median(speedup["high"] / speedup["value"] - 1 for speedup in speedups)
    print(f"\n{result['host']['cpu']}, {statistics.median(medians_ms):.1f} ms a call")
    print(f"faster or slower: {false} of {arguments.repeats} (target: at most {allowed})")
    print(f"same: {verdicts['same']}; unclear: {verdicts['unclear']}")
    print(f"intervals that hold 1: {covering}; median half-width {half_width:.1%}")
    print(f"seconds a run: median {statistics.median(seconds):.1f}, longest {max(seconds):.1f}")
    return int(false > allowed)


if __name__ == "__main__":
    sys.exit(main())
