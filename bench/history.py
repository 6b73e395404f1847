"""`history`: on seeded nights beside Apache Otava, on real runs, and on many results."""

import argparse
import importlib
import json
import os
import random
import shutil
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from program import PROGRAM, ROOT, Usage, measure, watch
from subjects import FOLDER, compiled, minilm_variant

NIGHTS, NOISE, SERIES = 100, 0.03, 1000
STORE = FOLDER / "history"


def when(night: int) -> str:
    return (datetime(1990, 1, 1, tzinfo=UTC) + timedelta(night)).strftime("%Y-%m-%dT%H:%M:%SZ")


def emptied(folder: Path) -> Path:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


def ours(values: Sequence[float]) -> list[int]:
    """Each series is a history of its own, as it is for Otava."""
    emptied(STORE)
    for night, value in enumerate(values):
        variant = {"name": "m", "status": "ok", "latency_ns": {"median": value, "count": 1}}
        result = {"format": 1, "experiment": "run", "created": when(night), "variants": [variant]}
        (STORE / f"{night}.json").write_text(json.dumps(result))
    [series] = measure("history", STORE)["series"]
    return [change["index"] for change in series["changes"]]


def otava(values: Sequence[float]) -> list[int]:
    """With its default settings."""
    found, _ = importlib.import_module("otava.analysis").compute_change_points(values)
    return [change.index for change in found]


def draw(dice: random.Random, step: float, busy: float) -> tuple[list[float], int]:
    at = dice.randrange(10, NIGHTS - 9)
    levels = [1e7 * (step if night >= at else 1) for night in range(NIGHTS)]
    slowed = [level * (dice.uniform(1.2, 3) if dice.random() < busy else 1) for level in levels]
    return [level * dice.gauss(1, NOISE) for level in slowed], at


def seeded() -> bool:
    sys.path.append(str(ROOT / "build/otava"))
    tools: list[Callable[[Sequence[float]], list[int]]] = [ours, otava]
    shares = {}
    print("| Step | Busy nights | Tool | Any change | One within a night | That and no other |")
    for step, busy in ((1, 0), (1.1, 0), (1.05, 0), (1, 0.04), (1.1, 0.04)):
        dice = random.Random(f"{step} {busy}")
        drawn = [draw(dice, step, busy) for _ in range(SERIES)]
        for tool in tools:
            found = [[index - at for index in tool(values)] for values, at in drawn]
            near = [offs for offs in found if step > 1 and any(abs(off) <= 1 for off in offs)]
            counts = sum(map(bool, found)), len(near), sum(len(offs) == 1 for offs in near)
            shares[step, busy, tool] = [count / SERIES for count in counts]
            cells = " | ".join(f"{count / SERIES:.1%}" for count in counts)
            print(f"| {step - 1:.0%} | {busy:.0%} | {tool.__name__} | {cells} |", flush=True)
    return shares[1, 0, ours][0] <= 0.05 and shares[1.1, 0, ours][2] >= 0.9


def twelve_runs(name: str, variants: Callable[[float], list[str]]) -> bool:
    """Whether a step of 15% before the eighth is the one change."""
    folder = emptied(FOLDER / name)
    for run in range(12):
        (folder / f"{run}.json").write_text(json.dumps(measure(*variants(1.15 if run >= 7 else 1))))
    subprocess.run([PROGRAM, "history", folder], check=True)
    every = measure("history", folder)["series"]
    return {(s["name"], c["index"]) for s in every for c in s["changes"]} == {("model", 7)}


def real() -> bool:
    """A model's own time follows the machine's speed, so it runs beside a reference. A call that
    waits for the clock does not, and runs alone."""
    runtime = compiled("planted", "-shared", "-fPIC")

    def paired(factor: float) -> list[str]:
        model = minilm_variant("--name=model", "--runtime", runtime, f"--env=PLANT={factor}")
        return [minilm_variant("--name=reference"), model]

    def alone(factor: float) -> list[str]:
        return [f"{ROOT}/bench/planted_target.py", "--name=model", f"--param=ms={5 * factor}"]

    return all([twelve_runs("alone", alone), twelve_runs("paired", paired)])


def many() -> bool:
    """Copies of a default run of two models, each with its own date and hash of a model."""
    result: Any = measure(
        minilm_variant(), minilm_variant(file="model_quantized"), "--time=18s", "--precision=0.01%"
    )
    usages: dict[int, list[Usage]] = {1000: [], 10_000: []}
    for count in usages:
        folder = emptied(STORE / str(count))
        for night in range(count):
            result["created"] = when(night)
            result["variants"][1]["model"]["sha256"] = f"{night:064x}"
            (folder / f"{night}.json").write_text(json.dumps(result, indent=1))
    os.sync()
    outputs = "--html", FOLDER / "h.html", "--json", FOLDER / "h.json"
    # The two take turns of about the same length, so that both meet the same machine.
    for count in ([1000] * 10 + [10_000]) * 3:
        usages[count].append(watch("history", STORE / str(count), *outputs))
    seconds = {count: statistics.mean(one.wall_s for one in used) for count, used in usages.items()}
    for count, used in usages.items():
        size = sum(path.stat().st_size for path in (STORE / str(count)).iterdir())
        print(f"{count} results, {size / 1e6:.0f} MB: {seconds[count]:.1f} s", end=", ")
        print(f"{max(one.peak_bytes for one in used) / 1e6:.0f} MB of memory")
    shutil.rmtree(STORE)
    return seconds[10_000] <= 12 * seconds[1000]


def main() -> int:
    parts = {"seeded": seeded, "real": real, "many": many}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    are_met = [part() for name, part in parts.items() if only in (None, name)]
    return int(not all(are_met))


if __name__ == "__main__":
    sys.exit(main())
