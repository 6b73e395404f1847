"""How often the limits fail a model against itself, and whether they catch a tail and memory."""

import argparse
import collections
import json
import statistics
import subprocess
import sys
import time
from typing import Any, NamedTuple

from program import PROGRAM, ROOT
from subjects import minilm

TARGET = str(ROOT / "bench" / "planted_target.py")
USUAL_LIMITS = ("--limit=median=+5%", "--limit=p99=+20%", "--limit=memory=+10%")


class Run(NamedTuple):
    code: int
    seconds: float
    checks: list[dict[str, Any]]


def gate(*arguments: str) -> Run:
    start = time.perf_counter()
    done = subprocess.run([PROGRAM, *arguments, "--json", "-"], capture_output=True, text=True)
    if done.returncode not in (0, 1, 4):
        raise RuntimeError(done.stderr)
    checks = json.loads(done.stdout)["gate"]["checks"]
    return Run(done.returncode, time.perf_counter() - start, checks)


def repeat(title: str, count: int, *arguments: str) -> list[Run]:
    runs = [gate(*arguments) for _ in range(count)]
    codes = collections.Counter(run.code for run in runs)
    seconds = [run.seconds for run in runs]
    unpassed = collections.Counter(
        f"{check['measure']} {check['verdict']}"
        for run in runs
        for check in run.checks
        if check["verdict"] != "pass"
    )
    print(
        f"{title}: {codes[0]} pass, {codes[1]} fail, {codes[4]} undecided {dict(unpassed)}; "
        f"median {statistics.median(seconds):.1f} s, longest {max(seconds):.1f} s",
        flush=True,
    )
    return runs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40, help="of MiniLM against itself")
    runs = parser.parse_args().runs
    stalling, heavy = (f"{TARGET} --param {p}" for p in ("stall_ms=40", "ballast_mib=120"))
    planted = [
        *repeat("One call in 25 takes 40 ms", 10, TARGET, stalling, "--limit=p99=+50%"),
        *repeat("120 MiB more", 10, TARGET, heavy, "--limit=memory=+20%"),
    ]
    itself = repeat("MiniLM against itself", runs, minilm(), minilm(), *USUAL_LIMITS)
    all_caught = all(run.code == 1 and run.seconds <= 30 for run in planted)
    return 0 if all_caught and sum(run.code == 1 for run in itself) <= runs / 40 else 1


if __name__ == "__main__":
    sys.exit(main())
