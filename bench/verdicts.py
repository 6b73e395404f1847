"""How often each tool is right about a model against itself, and about a planted slowdown.

The tools take turns. Each result is added to build/bench/verdicts.jsonl, which --replay reads.
"""

import argparse
import json
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import peers
from bursts import load
from program import measure
from subjects import FOLDER, compiled, minilm_variant

RECORD = FOLDER / "verdicts.jsonl"


@dataclass
class Row:
    planted: float
    runs: int
    flags: tuple[str, ...] = ()


ROWS = {
    "itself": Row(1, 100, ("--time=10s",)),
    "5%": Row(1.05, 40, ("--time=15s",)),
    "2%": Row(1.02, 15, ("--time=30s",)),
    "1.5x": Row(1.5, 20),
}


def record(row: str, tool: str, is_loaded: bool, reading: Callable[[], Any]) -> float:
    start = time.perf_counter()
    entry = {"row": row, "tool": tool, "loaded": is_loaded, "reading": reading()}
    seconds = time.perf_counter() - start
    with RECORD.open("a") as file:
        print(json.dumps(entry | {"seconds": seconds}), file=file)
    return seconds


def speedup(*arguments: Any) -> Any:
    baseline, other = measure(*arguments)["variants"]
    return other["speedup"] | {"median_ns": baseline["latency_ns"]["median"]}


def run_row(name: str, row: Row, runs: int) -> None:
    runtime = compiled("planted", "-shared", "-fPIC")
    pair = [minilm_variant("--runtime", runtime, f"--env=PLANT={by}") for by in (1, row.planted)]
    gguf = [peers.GGUF, peers.GGUF, "--runtime", peers.LLAMA, *peers.LLAMA_TEST]
    for run in range(runs):
        is_loaded = row.planted == 1 and run % 2 == 1
        with load(is_loaded, run):
            seconds = record(name, "inferlap", is_loaded, lambda: speedup(*pair, *row.flags))
            if row.planted != 1:
                continue
            record(name, "Python loop, 10 runs", is_loaded, peers.python_loop)
            # These take longer, so they get a share of the turns, as many with the load as without.
            if run % 14 < 2:
                record(name, "llama-bench", is_loaded, peers.llama_bench)
                record(name, "benchmark_app", is_loaded, peers.benchmark_app)
            if run % 34 < 2:
                tool = "Python loop, our time"
                record(name, tool, is_loaded, lambda s=seconds: peers.python_loop(s))  # type: ignore[misc]
                record(name, "inferlap, GGUF", is_loaded, lambda: speedup(*gguf, *row.flags))


def tally(entries: list[Any], row: Row, name: str) -> tuple[int, int, int]:
    """Runs, and those that said slower and faster."""
    if entries[0]["tool"].startswith("inferlap"):
        verdicts = [e["reading"]["verdict"] for e in entries if e["row"] == name]
    else:
        quiet = [e for e in entries if row.planted == 1 or not e["loaded"]]
        verdicts = [peers.verdict(e["reading"], row.planted) for e in quiet]
    return len(verdicts), verdicts.count("slower"), verdicts.count("faster")


def report() -> bool:
    entries = [json.loads(line) for line in RECORD.read_text().splitlines()]
    planted = " | ".join(f"{name}: found (reversed)" for name in list(ROWS)[1:])
    print(f"| Tool | Itself: false | {planted} | Seconds |")
    for tool in dict.fromkeys(entry["tool"] for entry in entries):
        own, cells = [entry for entry in entries if entry["tool"] == tool], []
        for name, row in ROWS.items():
            runs, slower, faster = tally(own, row, name)
            found = (
                f"{slower + faster} of {runs}"
                if row.planted == 1
                else f"{slower} of {runs} ({faster})"
            )
            cells.append(found if runs else "")
        seconds = statistics.median(e["seconds"] for e in own if e["row"] == own[0]["row"])
        print(f"| {tool} | {' | '.join(cells)} | {seconds:.1f} |")

    are_met = True
    for name, row in ROWS.items():
        own = [e for e in entries if e["tool"] == "inferlap" and e["row"] == name]
        if not own:
            continue
        runs, slower, faster = tally(own, row, name)
        readings, times = [e["reading"] for e in own], [e["seconds"] for e in own]
        held = sum(r["low"] <= 1 / row.planted <= r["high"] for r in readings)
        width = statistics.median(r["high"] / r["value"] - 1 for r in readings)
        print(
            f"{name}: {held} of {runs} intervals hold the truth; median half-width {width:.1%}; "
            f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s; "
            f"{statistics.median(r['median_ns'] for r in readings) / 1e6:.1f} ms a call"
        )
        are_met &= {
            "itself": slower + faster <= 0.02 * runs,
            "5%": slower >= 0.95 * runs and not faster,
            "2%": slower >= 0.8 * runs,
            "1.5x": slower == runs and max(times) <= 5,
        }[name]
    return are_met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", nargs="+", choices=ROWS, default=list(ROWS), metavar="ROW")
    parser.add_argument("--runs", type=int, help="in place of each row's own number")
    parser.add_argument("--add", action="store_true", help="keep what was recorded before")
    parser.add_argument("--replay", action="store_true", help="measure nothing")
    arguments = parser.parse_args()
    if not arguments.add and not arguments.replay:
        RECORD.write_text("")
    for name in [] if arguments.replay else arguments.rows:
        run_row(name, ROWS[name], arguments.runs or ROWS[name].runs)
    return int(not report())


if __name__ == "__main__":
    sys.exit(main())
