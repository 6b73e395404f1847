"""Our tokens per second over llama-bench's, alternated on the same work. Run `make setup-full`."""

import argparse
import json
import statistics
import subprocess
import sys
from functools import partial
from pathlib import Path
from typing import Any

from program import alternate, ratio_of_pairs

BUILD = Path(__file__).resolve().parent.parent / "build"
# Short, so that the two of a pair meet the machine in the same state.
TESTS = {"pp16": ["-p", "16", "-n", "0"], "tg4": ["-p", "0", "-n", "4"]}


def output_of(command: list[Any]) -> Any:
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def theirs(prefix: Path, flags: list[str]) -> float:
    [result] = output_of([prefix / "bin" / "llama-bench", *flags])
    return float(statistics.median(result["samples_ts"]))


def ours(prefix: Path, flags: list[str]) -> float:
    result = output_of([BUILD / "inferlap", *flags, "--runtime", prefix, "--launches", "1"])
    return float(result["variants"][0]["tokens_per_second"]["value"])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=60)
    parser.add_argument("--model", default=BUILD / "models" / "smollm2-q4_0.gguf")
    parser.add_argument("--prefix", type=Path, default=BUILD / "conda" / "llama-9222")
    parser.add_argument("--threads", default="2")
    arguments = parser.parse_args()

    print("| Test | llama-bench | inferlap | Ratio, with its 95% interval |\n|---|---|---|---|")
    within = True
    for name, test in TESTS.items():
        flags = [
            "-m",
            str(arguments.model),
            *test,
            "-t",
            arguments.threads,
            "-r",
            "3",
            "-o",
            "json",
        ]
        rates = alternate(
            arguments.pairs, *(partial(tool, arguments.prefix, flags) for tool in (theirs, ours))
        )
        ratio, shown = ratio_of_pairs(rates[1], rates[0])
        medians = " | ".join(f"{statistics.median(values):.1f}" for values in rates)
        print(f"| {name} | {medians} | {shown} |", flush=True)
        within &= abs(ratio - 1) <= 0.05
    return int(not within)


if __name__ == "__main__":
    sys.exit(main())
