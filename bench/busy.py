"""How precise an answer is in 10 s, with and without bursts of other work, beside the last release
and the peers.

The tools take turns, and each meets the same bursts. Each result is added to
build/bench/busy.jsonl, which --replay reads.
"""

import argparse
import itertools
import json
import math
import random
import shlex
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import peers
from bursts import load
from program import PROGRAM, measure, released
from scipy import stats  # type: ignore[import-untyped]
from subjects import FOLDER, compiled, minilm_variant

RECORD = FOLDER / "busy.jsonl"
RELEASE = "40fdb90"
TOKENS, SECONDS, PLANTED_SECONDS, PLANTED = 128, 10, 30, 1.02
# The release gets a turn in one run of so many, and the peers likewise.
RELEASE_EVERY, PEERS_EVERY = 4, 10


@dataclass
class Subject:
    variant: Callable[[float], str]  # with its calls stretched by this factor
    peers: dict[str, Callable[[], peers.Sides]]
    runs: int  # against itself, half of them beside the load
    planted_runs: int


def minilm() -> Subject:
    runtime = compiled("planted", "-shared", "-fPIC")
    return Subject(
        lambda by: minilm_variant("-t2", "--runtime", runtime, f"--env=PLANT={by}", tokens=TOKENS),
        {
            "Python loop": partial(peers.python_loop, SECONDS, tokens=TOKENS),
            "benchmark_app": partial(peers.benchmark_app, SECONDS // 2 - 1, TOKENS),
        },
        100,
        20,
    )


def gguf() -> Subject:
    words = [str(peers.GGUF), f"--runtime={peers.LLAMA}", *peers.LLAMA_TEST]
    words += [f"--env=LD_PRELOAD={compiled('planted_ggml', '-shared', '-fPIC')}"]
    words += [f"--env=REAL_GGML={peers.LLAMA}/lib/libggml-base.so"]
    calls = round(SECONDS * 1e9 / 2 / statistics.median(peers.llama_bench()[0]))
    return Subject(
        lambda by: shlex.join([*words, f"--env=PLANT={by}"]),
        {"llama-bench": partial(peers.llama_bench, calls)},
        24,
        6,
    )


SUBJECTS = {"MiniLM": minilm, "GGUF": gguf}


def cold_call_ratios(result: Any) -> list[float]:
    """Where the call after a stop was timed: its time over that of the next."""
    ratios = []
    for pair in zip(*(variant["launches"] for variant in result["variants"]), strict=True):
        blocks = sorted(
            (block["start_ns"], side, block["samples_ns"][0])
            for side, launch in enumerate(pair)
            for block in launch["blocks"]
            if launch.get("skips_rewarm")
        )
        ratios += [a[2] / b[2] for a, b in itertools.pairwise(blocks) if a[1] == b[1]]
    return ratios


def ours(program: Path, subject: Subject, planted: float) -> dict[str, Any]:
    flags = (
        [f"--time={SECONDS}s", "--precision=0.1%"]
        if planted == 1
        else [f"--time={PLANTED_SECONDS}s"]
    )
    result = measure(subject.variant(1), subject.variant(planted), *flags, program=program)
    times = [variant["latency_ns"] for variant in result["variants"]]
    return dict(result["variants"][1]["speedup"]) | {
        "timed_ns": sum(own["mean"] * own["count"] for own in times),
        "call_ns": times[0]["median"],
        "warned": any(warning["code"] == "other_load" for warning in result["warnings"]),
        "disturbed": result["sampling"].get("disturbed_share"),
        "cold_ratios": cold_call_ratios(result),
    }


def theirs(peer: Callable[[], peers.Sides]) -> dict[str, Any]:
    """With Welch's interval, where there are samples."""
    old, new = sides = peer()
    reading: dict[str, Any] = {
        "verdict": peers.verdict(sides, 1),
        "planted": peers.verdict(sides, PLANTED),
    }
    if len(old) == 1:
        return reading
    logs = [[math.log(ns) for ns in side] for side in sides]
    low, high = map(math.exp, stats.ttest_ind(*logs, equal_var=False).confidence_interval())
    return reading | {
        "value": math.sqrt(low * high),
        "low": low,
        "high": high,
        "timed_ns": sum(old + new),
    }


def run_subject(name: str, scale: float) -> None:
    subject, programs = SUBJECTS[name](), {"inferlap": PROGRAM, RELEASE: released(RELEASE)}
    for program in programs.values():  # compiles the adapter, and reads the files
        measure(subject.variant(1), "--launches=1", "--runs=1", program=program)
    for planted, runs in ((1, subject.runs), (PLANTED, subject.planted_runs)):
        for run in range(math.ceil(scale * runs)):
            is_loaded, pair = (run % 2 == 1, run // 2) if planted == 1 else (True, run)
            tools = {
                tool: partial(ours, program, subject, planted)
                for tool, program in programs.items()
                if program == PROGRAM or pair % RELEASE_EVERY == 0
            }
            if planted == 1 and pair % PEERS_EVERY == 0:
                tools |= {tool: partial(theirs, peer) for tool, peer in subject.peers.items()}
            for tool in random.sample(list(tools), len(tools)):
                with load(is_loaded, run):
                    start_ns = time.perf_counter_ns()
                    entry = tools[tool]() | {"wall_ns": time.perf_counter_ns() - start_ns}
                entry |= {"model": name, "tool": tool, "loaded": is_loaded, "truth": 1 / planted}
                with RECORD.open("a") as file:
                    print(json.dumps(entry), file=file)


def median(values: list[float]) -> float:
    return statistics.median(values) if values else math.nan


def judge(entries: list[Any]) -> dict[str, tuple[str, bool]]:
    """One tool's column: what each row shows, and whether that meets the target."""
    itself = [e for e in entries if e["truth"] == 1]
    bounded, rows = [e for e in itself if "low" in e], {}
    for name, is_loaded, target in (("quiet", False, 0.008), ("beside the load", True, 0.015)):
        widths = [e["high"] / e["value"] - 1 for e in bounded if e["loaded"] == is_loaded]
        shown = f"{median(widths):.1%} (up to {max(widths):.1%})" if widths else ""
        rows[f"Half-width, {name}"] = shown, median(widths) <= target
    share = median([e["timed_ns"] / e["wall_ns"] for e in bounded])
    rows["Wall time that is timed calls"] = f"{share:.0%}" if bounded else "", share >= 0.5
    said = [e["verdict"] for e in entries if e["truth"] != 1]
    said += [e["planted"] for e in itself if e["loaded"] and "planted" in e]
    found, reversals = said.count("slower"), said.count("faster")
    rows["A planted 2%, beside the load: found (reversed)"] = (
        f"{found} of {len(said)} ({reversals})",
        found >= 0.8 * len(said) and not reversals,
    )
    false = sum(e["verdict"] in ("slower", "faster") for e in itself)
    rows["Against itself: false differences"] = (
        f"{false} of {len(itself)}",
        false <= 0.01 * len(itself),
    )
    held = sum(e["low"] <= 1 <= e["high"] for e in bounded)
    rows["Intervals that hold the truth"] = (
        f"{held} of {len(bounded)}" if bounded else "",
        held >= 0.93 * len(bounded),
    )
    warned = [e["warned"] for e in entries if e["loaded"] and "warned" in e]
    rows["Beside the load: runs that warn of it"] = (
        f"{sum(warned)} of {len(warned)}" if warned else "",
        sum(warned) >= 0.9 * len(warned),
    )
    return rows


def report(name: str, entries: list[Any]) -> bool:
    tools = dict.fromkeys(["inferlap", RELEASE, *sorted({e["tool"] for e in entries})])
    columns = [judge([e for e in entries if e["tool"] == tool]) for tool in tools]
    print(f"| {name} | {' | '.join(tools)} | Target met |")
    for row, (_, is_met) in columns[0].items():
        print(f"| {row} | {' | '.join(c[row][0] for c in columns)} | {'yes' if is_met else 'no'} |")
    own = [e for e in entries if e["tool"] == "inferlap"]
    shares = [
        median([e["disturbed"] for e in own if e["loaded"] == it and e["disturbed"] is not None])
        for it in (False, True)
    ]
    print(
        f"{median([e['call_ns'] for e in own]) / 1e6:.1f} ms a call. Calls that were disturbed: "
        f"{shares[0]:.0%} quiet, {shares[1]:.0%} beside the load. A timed call after a stop, over "
        f"the next: {median([ratio for e in own for ratio in e['cold_ratios']]):.3f}"
    )
    return all(is_met for _, is_met in columns[0].values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=SUBJECTS, default=list(SUBJECTS))
    parser.add_argument("--scale", type=float, default=1, help="times the usual number of runs")
    parser.add_argument("--replay", action="store_true", help="measure nothing")
    arguments = parser.parse_args()
    if not arguments.replay:
        RECORD.write_text("")
        for name in arguments.models:
            run_subject(name, arguments.scale)
    entries = [json.loads(line) for line in RECORD.read_text().splitlines()]
    names = dict.fromkeys(entry["model"] for entry in entries)
    are_met = [report(name, [e for e in entries if e["model"] == name]) for name in names]
    return int(not all(are_met))


if __name__ == "__main__":
    sys.exit(main())
