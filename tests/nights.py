"""Saved results of many nights, with known figures, and what `history` made of them."""

import json
import random
from datetime import UTC, datetime, timedelta

HOST = {"name": "bench", "cpu": "Some CPU", "logical_cpus": 8}
MIB = 1 << 20
MS = 1e6
STEP = [10 * MS] * 7 + [11.5 * MS] * 5


def figure(value, unit="ns", width=0.004):
    return {"value": value, "low": value * (1 - width), "high": value * (1 + width), "unit": unit}


def variant(name, median_ns, memory=100 * MIB, against=None, **fields):
    measures = {"median": figure(median_ns), "memory": figure(memory, "bytes", 0.001)}
    made = {"name": name, "status": "ok", "latency_ns": {"median": median_ns, "count": 100}}
    if against:
        ratio = figure(median_ns / against["latency_ns"]["median"])
        del ratio["unit"]
        measures["median"]["change"] = ratio | {"baseline": against["name"], "verdict": "unclear"}
    return made | {"measures": measures, "model": {"sha256": "a" * 64}} | fields


def when(night, minutes=0):
    moment = datetime(2026, 1, 1, 3, tzinfo=UTC) + timedelta(days=night, minutes=minutes)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def save(folder, night, *variants, minutes=0, **fields):
    """Its name says nothing of its place in time."""
    path = folder / f"{random.Random(f'{night} {minutes}').getrandbits(48):012x}.json"
    result = {"format": 1, "experiment": "run", "created": when(night, minutes), "host": HOST}
    folder.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(result | {"variants": variants} | fields))
    return path


def noisy(levels, noise=0.01, seed=0):
    dice = random.Random(seed)
    return [level * dice.lognormvariate(0, noise) for level in levels]


def save_series(folder, medians_ns, name="model", **fields):
    return [save(folder, i, variant(name, ns), **fields) for i, ns in enumerate(medians_ns)]


def series_of(outcome, measure="median", **fields):
    wanted = {"measure": measure} | fields
    [found] = [s for s in outcome.result["series"] if all(s.get(k) == wanted[k] for k in wanted)]
    return found


def changes(outcome):
    every = outcome.result["series"]
    return {(s["name"], s["measure"], c["index"]) for s in every for c in s["changes"]}


def checks(outcome):
    return {(c["name"], c["measure"]): c["verdict"] for c in outcome.result["gate"]["checks"]}


def paired_nights(folder, baseline, ratios, changed_from=None):
    for i, (ns, ratio) in enumerate(zip(baseline, ratios, strict=True)):
        is_new = changed_from is not None and i >= changed_from
        main = variant("main", ns, model={"sha256": ("b" if is_new else "a") * 64})
        save(folder, i, main, variant("new", ns * ratio, against=main))
