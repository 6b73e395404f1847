"""Other work on the machine: what is set aside, what is kept, and what is said.

Other tests run beside these, so none expects a block to be calm. tests/unit/test_other_work.c does.
"""

import contextlib
import itertools
import json
import os
import re
import subprocess
import sys

import numpy as np
import pytest
from harness import ROOT, samples, write_target
from results import save, speedup_of, variant

CPU = max(os.sched_getaffinity(0))

# Work is counted in CPU time, and hashing lets other threads run.
TARGET = """
    import hashlib
    from concurrent.futures import ThreadPoolExecutor

    def burn(ms, data=bytes(1 << 16)):
        end = time.thread_time() + ms / 1000
        while time.thread_time() < end:
            hashlib.sha256(data)

    def load(ctx):
        threads, every = int(ctx.param("threads", 1)), int(ctx.param("slow_every", 0))
        crowded_in_ten = int(ctx.param("crowded_in_ten", 10))
        pool, calls = ThreadPoolExecutor(threads), itertools.count(1)
        def call():
            number = next(calls)
            if threads > 1 and number * 3 % 10 < crowded_in_ten:
                list(pool.map(burn, [4] * threads))
                time.sleep(0.005)
            else:
                burn(40 if every and number % every == 0 else 4)
        return call
"""


def pin():
    os.sched_setaffinity(0, {CPU})


@contextlib.contextmanager
def bursts():
    """On the one CPU that the tool gets: 0.3 s of work in every 0.7."""
    source = """if True:
        import time
        while True:
            end = time.monotonic() + 0.3
            while time.monotonic() < end: pass
            time.sleep(0.4)
    """
    with subprocess.Popen([sys.executable, "-c", source], preexec_fn=pin) as load:
        try:
            yield
        finally:
            load.kill()


def blocks(made):
    return [block for launch in made["launches"] for block in launch["blocks"]]


def bounds(figure):
    return [figure[key] for key in ("value", "low", "high")]


def beside_bursts(tool, *params, **options):
    target = write_target(tool, TARGET)
    counts = ("--launches=4", "--runs=50", "--warmup=2", "--no-exclusive")
    with bursts():
        return tool(target, " ".join([target, *params]), *counts, preexec_fn=pin, **options)


@pytest.mark.long
def test_bursts_are_marked_and_named_and_a_slow_call_of_the_models_own_stays(plain_tool):
    outcome = beside_bursts(plain_tool, "--param=slow_every=5")
    steady, stalls = outcome.variants
    every = blocks(steady) + blocks(stalls)
    marked = [block for block in every if "disturbed_by" in block]
    share = sum(len(block["samples_ns"]) for block in marked) / 400
    assert all(b["wait_ns"] + b.get("stolen_ns", 0) >= 0.05 * sum(b["samples_ns"]) for b in marked)
    assert share > 0.15 and outcome.result["sampling"]["disturbed_share"] == pytest.approx(
        share, abs=1e-3
    )
    said = re.search(r"disturbed (\d+)% of the calls", outcome.err)
    assert int(said[1]) == pytest.approx(100 * share, abs=0.51)
    assert bounds(stalls["speedup"]) == pytest.approx(speedup_of(steady, stalls))

    times = np.array(samples(stalls))
    assert len(times) == 200 and (times >= 40e6).sum() >= 40
    assert stalls["latency_ns"]["mean"] == pytest.approx(times.mean())
    assert stalls["latency_ns"]["p90"] == pytest.approx(np.percentile(times, 90))
    assert stalls["measures"]["mean"]["change"]["value"] == pytest.approx(
        times.mean() / np.mean(samples(steady))
    )


@pytest.mark.long
def test_a_variant_that_waits_for_its_own_threads_is_as_slow_as_that_makes_it(plain_tool):
    _, crowded = beside_bursts(plain_tool, "--param=threads=6").variants
    assert np.median([b["wait_ns"] / sum(b["samples_ns"]) for b in blocks(crowded)]) > 1
    assert len(samples(crowded)) == 200 and crowded["latency_ns"]["min"] >= 24e6
    assert crowded["speedup"]["value"] < 0.4
    assert "processes" not in {block.get("disturbed_by") for block in blocks(crowded)}


@pytest.mark.long
def test_slow_calls_that_wait_for_their_own_threads_stay_in_the_speedup(plain_tool):
    """Seven calls in ten, with a sleep that leaves the CPU to the other work."""
    _, often = beside_bursts(plain_tool, "--param=threads=6", "--param=crowded_in_ten=7").variants
    assert often["speedup"]["value"] < 0.4


def test_a_targets_own_processes_are_not_other_work(plain_tool):
    source = """
        import os
        def load(ctx):
            def call():
                os.system("(timeout 0.02 sh -c 'while :; do :; done' &)")
                sum(range(200000))
            return call
    """
    counts = ("--launches=1", "--runs=30", "--warmup=2")
    [made] = plain_tool(write_target(plain_tool, source), *counts, preexec_fn=pin).variants
    assert sum(block["wait_ns"] for block in blocks(made)) > 0
    assert "processes" not in {block.get("disturbed_by") for block in blocks(made)}


@pytest.mark.long
def test_with_no_count_of_waits_all_pairs_are_compared(plain_tool):
    env = {"LD_PRELOAD": str(plain_tool.build / "tests/surroundings.so"), "NO_SCHEDSTAT": "1"}
    outcome = beside_bursts(plain_tool, env=env)
    first, second = outcome.variants
    assert {key for block in blocks(first) for key in block} == {"start_ns", "samples_ns", "cpu_ns"}
    assert "disturbed_share" not in outcome.result["sampling"]
    assert bounds(second["speedup"]) == pytest.approx(speedup_of(first, second))


def test_other_load_is_noticed_where_it_marks_nothing(tool):
    with subprocess.Popen([sys.executable, "-c", "while True: pass"], preexec_fn=pin) as load:
        try:
            counts = ("--launches=1", "--warmup=1", "--runs=15")
            outcome = tool(tool.puppet(call_us=50000), *counts, preexec_fn=pin)
        finally:
            load.kill()
    assert "Stop that work" in outcome.warnings["other_load"]


def disturb(made, launches, rounds, factor, calm_load=0):
    for block in blocks(made):
        block["other_load_cpus"] = calm_load
    for launch in made["launches"][launches]:
        for block in launch["blocks"][rounds]:
            block["samples_ns"] = [factor * ns for ns in block["samples_ns"]]
            block |= {"disturbed_by": "processes", "other_load_cpus": 0.6}
    return made


ALL = slice(None)


@pytest.mark.parametrize(
    ("launches", "rounds", "baseline_factor", "calm_load", "median"),
    [
        pytest.param(slice(0, 2), ALL, 1, 0, 1, id="two launches of eight"),
        pytest.param(slice(0, 2), ALL, 1, 0.5, 2 ** (2 / 8), id="the load never let up"),
        pytest.param(ALL, slice(0, 6), 1, 0, 2, id="most calls of one variant"),
        pytest.param(slice(0, 5), ALL, (1, 4), 0, 1, id="five launches, either way"),
        pytest.param(slice(0, 6), ALL, (1, 3), 0, (4 / 3) ** (3 / 8), id="too few are left"),
    ],
)
def test_calm_pairs_are_compared_where_they_can_stand_for_the_run(
    tool, launches, rounds, baseline_factor, calm_load, median
):
    a = variant("a", 1e6, blocks=8)
    b = disturb(variant("b", 1e6, blocks=8), launches, rounds, 2, calm_load)
    for index, factor in zip(range(8)[launches], itertools.cycle(np.ravel(baseline_factor))):
        disturb(a, slice(index, index + 1), rounds, int(factor))
    path = save(tool.folder / "r.json", a, b)
    measures = tool("report", path, "--measure=median,mean").variants[1]["measures"]
    assert measures["median"]["change"]["value"] == pytest.approx(median, rel=0.01)
    assert measures["mean"]["change"]["value"] == pytest.approx(
        np.mean(samples(b)) / np.mean(samples(a))
    )


def test_a_result_of_format_1_gives_the_speedup_that_it_gave(tool):
    path = ROOT / "tests/formats/1/speedup.json"
    saved = [v["speedup"] for v in json.loads(path.read_text())["variants"] if "speedup" in v]
    again = tool("report", path, "--measure=median").variants
    changes = [v["measures"]["median"]["change"] for v in again if "speedup" in v]
    assert saved and [bounds(speedup) for speedup in saved] == [
        pytest.approx([1 / c["value"], 1 / c["high"], 1 / c["low"]]) for c in changes
    ]
