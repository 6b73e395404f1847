"""Saved results with known figures, and one real result of each kind."""

import json
import random

import models
import numpy as np
from harness import QUICK
from scipy import stats

HOSTILE = '=1+1 <script>alert(1)</script> "é" |*_[a](http://b) `c` @d #2 &amp; \x1b[31m,\\'


def variant(name, median_ns, launches=8, spread=0.003, blocks=2, calls=5, seed=0, **fields):
    dice = random.Random(f"{name} {seed}")
    made, now = [], 0
    for _ in range(launches):
        level = median_ns * dice.lognormvariate(0, spread)
        made.append({"blocks": []})
        for _ in range(blocks):
            samples = [round(level * dice.lognormvariate(0, spread)) for _ in range(calls)]
            made[-1]["blocks"].append({"start_ns": now, "samples_ns": samples})
            now += 2 * sum(samples)
    times = {"median": median_ns, "min": median_ns / 2, "max": median_ns * 2}
    times["count"] = launches * blocks * calls
    return {"name": name, "status": "ok", "latency_ns": times, "launches": made, **fields}


def with_tail(made, every, slow_ns):
    """One call in so many takes this long instead."""
    blocks = [block for launch in made["launches"] for block in launch["blocks"]]
    for block in blocks:
        block["samples_ns"][::every] = [slow_ns] * len(block["samples_ns"][::every])
    return made


def speedup_of(baseline, other, level=0.95):
    """As the manual defines it, for several launches: its value and its bounds. Whether calm pairs
    can stand for the run is taken from the result."""
    logs, sets_aside = [], "calm_launches" in other["speedup"]
    for theirs, own in zip(baseline["launches"], other["launches"], strict=True):
        pairs = [
            (a, b)
            for index, a in enumerate(theirs["blocks"])
            for b in own["blocks"][max(index - 1, 0) : index + 2]
        ]
        kept = [(a, b) for a, b in pairs if not (sets_aside and "disturbed_by" in a | b)]
        if len(kept) >= min(3, len(pairs)):
            ratios = [np.median(a["samples_ns"]) / np.median(b["samples_ns"]) for a, b in kept]
            logs.append(np.median(np.log(ratios)))
    return np.exp([np.mean(logs), *stats.ttest_1samp(logs, 0).confidence_interval(level)])


def save(path, *variants, **fields):
    path.write_text(json.dumps({"format": 1, "experiment": "run", "variants": variants, **fields}))
    return path.name


def commands(tool, name):
    """For the `llama` fixture: each experiment, with a variant of this name."""
    encoder = models.encoder(tool.folder / "encoder.onnx").name
    source = f"""
        def load(ctx):
            ctx.note({name!r}, {name!r})
            def call():
                with ctx.phase({name!r}):
                    with ctx.phase("inner"):
                        sum(range(int(ctx.param("n", 1000))))
                    ctx.mark("mark")
            return call
    """
    target = tool.write("t.py", source)
    named = "--name '" + name + "'"
    counts = ("--launches=3", "--warmup=1", "--runs=5")
    cliff = tool.puppet(name, cliff_ms=150, cliff_us=2000)
    broken = tool.puppet("broken", fault="fail", at="load")
    loaded = tool.puppet(instant=1), tool.puppet(name, call_us=400, instant=1)
    return {
        "run": (3, tool.puppet(), tool.puppet(name, call_us=400), broken, *counts),
        "idle": (0, "idle", tool.puppet(), cliff, "--pause=0,100ms,200ms,1s", "--launches=5"),
        "throughput": (
            1,
            "throughput",
            *loaded,
            "--rate=100,800,3000",
            "--limit=p90=2ms",
            "--launches=4",
            "--runs=60",
        ),
        "tune": (
            0,
            "tune",
            tool.puppet(instant=1),
            tool.puppet(name, call_us=400, instant=1),
            broken,
            "--time=20s",
            *counts,
        ),
        "phases": (0, "phases", target, f"{target} {named} --param n=9000", *counts),
        "profile": (0, "profile", encoder, f"{encoder} {named} --optimization none", *counts),
        "dispatch": (0, "dispatch", "CPU", f"CPU {named}", "--ops=16,64,256", *QUICK),
        "devices": (0, "devices", "--env", f"A={name}"),
    }
