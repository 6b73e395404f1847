"""Our tokens per second over llama-bench's, alternated on the same work. Run `make setup-full`."""

import argparse
import json
import math
import statistics
import subprocess
import sys
from pathlib import Path
from typing import Any

from scipy import stats  # type: ignore[import-untyped]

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
        rates: dict[Any, list[float]] = {theirs: [], ours: []}
        for pair in range(arguments.pairs):
            for tool in (theirs, ours) if pair % 2 else (ours, theirs):
                rates[tool].append(tool(arguments.prefix, flags))
        logs = [math.log(a / b) for a, b in zip(rates[ours], rates[theirs], strict=True)]
        ratio = math.exp(statistics.mean(logs))
        low, high = map(math.exp, stats.ttest_1samp(logs, 0).confidence_interval())
        medians = " | ".join(f"{statistics.median(values):.1f}" for values in rates.values())
        print(f"| {name} | {medians} | {ratio:.3f} [{low:.3f}, {high:.3f}] |", flush=True)
        within &= abs(ratio - 1) <= 0.05
    return int(not within)


if __name__ == "__main__":
    sys.exit(main())
