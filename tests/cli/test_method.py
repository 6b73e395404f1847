"""How time is sampled, seen through an adapter whose times are exact."""

import itertools
import os
from pathlib import Path

import numpy as np
import pytest
from harness import samples
from results import speedup_of
from scipy import stats

SEVERAL_NODES = Path("/sys/devices/system/node/node1").exists()
FIXED = ("--warmup", "1", "--runs", "15")


def test_figures_match_scipy_on_real_samples(tool, encoder):
    outcome = tool(encoder, encoder, encoder, "--launches", "4", "--warmup", "2", "--runs", "80")
    medians = [
        np.array([[np.median(b["samples_ns"]) for b in x["blocks"]] for x in variant["launches"]])
        for variant in outcome.variants
    ]
    for variant, blocks in zip(outcome.variants, medians, strict=True):
        times, latency = np.array(samples(variant)), variant["latency_ns"]
        expected = {"mean": times.mean(), "stddev": stats.tstd(times), "count": 320}
        for name, percent in {"min": 0, "median": 50, "p90": 90, "p99": 99, "max": 100}.items():
            expected[name] = np.percentile(times, percent)
        low, high = stats.ttest_1samp(np.median(np.log(blocks), axis=1), 0).confidence_interval()
        assert latency.pop("low") == pytest.approx(min(np.exp(low), latency["median"]), abs=1)
        assert latency.pop("high") == pytest.approx(max(np.exp(high), latency["median"]), abs=1)
        assert latency == pytest.approx(expected, rel=1e-9)

    speedup = outcome.variants[2]["speedup"]
    assert [speedup[key] for key in ("value", "low", "high")] == pytest.approx(
        speedup_of(outcome.variants[0], outcome.variants[2], 1 - 0.05 / 3), rel=1e-8
    )


def test_verdicts_and_the_runner_up(tool):
    times = {"base": 600, "slow": 900, "fast": 300, "twin": 603, "second": 400}
    variants = [tool.puppet(name, call_us=us) for name, us in times.items()]
    outcome = tool(*variants, "--launches", "2", *FIXED)
    verdicts = [variant["speedup"]["verdict"] for variant in outcome.variants[1:]]
    assert verdicts == ["slower", "faster", "same", "faster"]
    assert outcome.answer.flat == (
        "fast is the fastest in the median, at 300 µs: 1.33x faster than the next, second. "
        "Against base, in the median: 2 faster, 1 slower, 1 the same."
    )
    three = tool(*variants[:2], variants[3], "--launches", "2", *FIXED).answer
    assert three.startswith("No clear fastest") and "slow is 1.50x slower than base." in three
    assert "twin and base take the same time, to within 2%." in three


def test_fixed_counts_are_exact(tool):
    puppet = tool.puppet(journal="journal", call_us=2000, load_ms=7, slow_calls=1, slow_us=9000)
    outcome = tool(puppet, "--launches", "1", "--warmup", "2", "--runs", "10")
    [variant] = outcome.variants
    assert [event for _, _, event in tool.journal()] == ["open", *["call"] * 13, "close"]
    assert samples(variant) == [2_000_000] * 10
    assert (variant["load_ns"], variant["first_call_ns"]) == (7e6, 9e6)
    assert "p90" not in variant["latency_ns"]
    assert "p90" not in outcome.out
    assert "leave out the spread between launches" in outcome.warnings["one_launch"]


def test_one_call_gives_no_interval(tool):
    pair = tool.puppet("a"), tool.puppet("b", call_us=100)
    outcome = tool(*pair, "--launches", "1", "--warmup", "0", "--runs", "1")
    assert "low" not in outcome.variants[1]["speedup"]
    assert "too few calls" in outcome.out


def numbered(tool, name):
    """A puppet whose nth call takes 2 ms and n µs."""
    return tool.puppet(name, journal="journal", call_us=2000, growth=1 / 2000)


def block_ends(launch):
    """The number of each block's last call, for a numbered puppet."""
    return [round(block["samples_ns"][-1] / 1000) - 2000 for block in launch["blocks"]]


def test_workers_are_fresh_shuffled_and_rewarmed(tool):
    outcome = tool(numbered(tool, "a"), numbered(tool, "b"), "--launches=6", "--seed=1", *FIXED)
    opened = [(pid, name) for pid, name, event in tool.journal() if event == "open"]
    assert len({pid for pid, _ in opened}) == 12
    assert sorted(name for _, name in opened[::2]) == list("aaabbb")
    assert [x["start_position"] for x in outcome.variants[0]["launches"]] == [
        "ab".index(name) for _, name in opened[::2]
    ]
    # A turn is 4 re-warming calls, or now and then 5, and 3 timed. The first starts up to a turn
    # late. Whoever ends a round begins the next, with 3 more timed calls.
    calls = [pid for pid, _, event in tool.journal() if event == "call"]
    for variant in outcome.variants:
        ends = [block_ends(launch) for launch in variant["launches"]]
        assert {b - a for own in ends for a, b in itertools.pairwise(own)} == {3, 7, 8}
        assert {own[0] for own in ends} < set(range(9, 16)) and len({own[0] for own in ends}) > 1
    assert calls.count(calls[0]) == ends[0][-1]
    assert {len(list(run)) for _, run in itertools.groupby(calls)} >= {10, 11}


def test_a_waiting_worker_is_stopped(tool):
    spinner = tool.puppet("spinner", journal="journal", spin=1, call_us=3000)
    other = numbered(tool, "other")
    launches = iter(tool(spinner, other, "--launches", "2", *FIXED).variants[1]["launches"])
    events = [event for _, name, event in tool.journal() if name == "other" or event == "spin"]
    assert "spin" in events
    # One warm-up call, then the blocks: the spinner may show only between those.
    made, ends = 0, []
    for event in events:
        ends = block_ends(next(launches)) if event == "open" else ends
        made = 0 if event == "open" else made + (event == "call")
        assert event != "spin" or made in (0, 2, *ends)


def test_warm_up_is_found_from_the_data_and_precision_stops_the_run(tool):
    slow_start = tool.puppet("a", slow_calls=25, slow_us=4000, call_us=1000)
    outcome = tool(slow_start, tool.puppet("b", call_us=1000), "--runs", "10", "--time", "10min")
    assert set(samples(outcome.variants[0])) == {1_000_000}
    assert outcome.result["sampling"]["stopped_by"] == "precision"
    assert outcome.result["sampling"]["launches"] == 6
    assert "unsettled" not in outcome.warnings


@pytest.mark.parametrize(("growth", "remedy"), [(0.02, "leak"), (-0.015, "--warmup")])
def test_times_that_never_settle(tool, growth, remedy):
    outcome = tool(tool.puppet(growth=growth, call_us=3000), "--launches", "3", *FIXED)
    assert remedy in outcome.warnings["unsettled"]


def test_a_slow_model_says_what_was_given_up(tool):
    outcome = tool(tool.puppet("a", load_ms=600), tool.puppet("b", call_us=100), "--time", "1s")
    assert outcome.result["sampling"]["launches"] == 1
    assert "time for only one launch" in outcome.err
    assert "--time" in outcome.warnings["one_launch"]


@pytest.mark.parametrize("count", ["--runs", "--warmup", "--launches"])
def test_a_budget_cuts_fixed_counts_short_and_says_so(tool, count):
    outcome = tool(tool.puppet(call_us=100000), count, "10000", "--time", "1s")
    assert "--time ran out" in outcome.warnings["cut_short"]
    assert len(samples(outcome.variants[0])) <= 12


def test_exclusive_suits_a_device_that_admits_one_process(tool):
    pair = [tool.puppet(name, lock="lock", call_us=us) for name, us in [("a", 600), ("b", 300)]]
    assert "--exclusive" in tool.quick(*pair, code=3).err
    outcome = tool(*pair, "--exclusive", "--launches", "2", *FIXED)
    assert outcome.variants[1]["speedup"]["value"] == pytest.approx(2)
    assert "2 exclusive launches" in outcome.out


def test_exclusive_is_chosen_when_memory_is_short(plain_tool):
    tool = plain_tool
    trio = [tool.puppet(name, memory_mib=100, journal="journal") for name in "abc"]
    outcome = tool(*trio, "--memory", "250MiB", "--launches", "2", *FIXED)
    steps = {"open": 1, "close": -1, "call": 0}
    loaded = list(itertools.accumulate(steps[event] for _, _, event in tool.journal()))
    assert max(loaded) == 2
    assert max(loaded[len(loaded) // 2 :]) == 1
    assert "would not fit in memory" in outcome.warnings["exclusive"]
    assert all(100 << 20 < v["peak_rss_bytes"] < 110 << 20 for v in outcome.variants)
    assert not tool.quick(*trio, "--memory", "250MiB", "--no-exclusive").result["sampling"][
        "exclusive"
    ]


def test_threads_are_held_against_the_affinity(tool, encoder):
    one_cpu = {min(os.sched_getaffinity(0))}
    outcome = tool.quick(
        encoder, f"{encoder} -t 4", preexec_fn=lambda: os.sched_setaffinity(0, one_cpu)
    )
    assert outcome.variants[0]["settings"]["threads"]["effective"] == 1
    assert "Use --threads 1." in outcome.warnings["too_many_threads"]


def test_one_thread_variants_share_a_core_unless_told_otherwise(tool, encoder):
    cpu = str(max(os.sched_getaffinity(0)))
    outcome = tool.quick(
        encoder, encoder, f"{encoder} --cpus all", f"{encoder} --cpus {cpu}", "-t", "1"
    )
    first, second, free, given = (v["launches"][0].get("cpus") for v in outcome.variants)
    host = outcome.result["host"]
    assert (first, free, given) == (second, None, cpu)
    assert (first is None) == (host.get("mixed_cores", False) or host["affinity"].isdigit())


def test_each_turn_starts_on_one_core_and_pins_nothing(tool):
    pair = [tool.puppet(name, journal="journal", wander=1) for name in "ab"]
    host = tool(*pair, "--launches=1", *FIXED).result["host"]
    moves = [(name, event) for _, name, event in tool.journal() if event.startswith("cpus=")]
    allowed = f"cpus={len(os.sched_getaffinity(0))}"
    narrowed = [i for i, (_, event) in enumerate(moves) if event == "cpus=1"]
    assert all(moves[i + 1] == (moves[i][0], allowed) for i in narrowed)
    if not (host.get("mixed_cores") or host["affinity"].isdigit() or SEVERAL_NODES):
        assert {moves[i][0] for i in narrowed} == {"a", "b"}
    (tool.folder / "journal").unlink()
    tool(*pair, "--launches=1", "--cpus=all", *FIXED)
    assert not any(event.startswith("cpus=") for _, _, event in tool.journal())


def test_loads_in_company_give_no_load_time(plain_tool, encoder):
    outcome = plain_tool(
        encoder, encoder, "--cpus=all", "--runs=5", "--warmup=1", "--time=10min", "--precision=100"
    )
    launches = outcome.variants[0]["launches"]
    in_company = outcome.variants[0]["settings"]["threads"]["effective"] > 1
    assert len(launches) >= 6
    for index, launch in enumerate(launches):
        is_alone = index < 2 or index % 6 == 0 or not in_company
        assert ("load_ns" in launch, "first_call_ns" in launch) == (is_alone, is_alone)
        assert len(samples({"launches": [launch]})) == 5


def test_later_launches_warm_up_only_until_they_match_the_earlier(tool):
    pair = tool.puppet("a", slow_calls=3, slow_us=24000, call_us=12000), tool.puppet("b")
    launches = tool(*pair, "--launches=6", "--runs=5").variants[0]["launches"]
    assert set(samples({"launches": launches})) == {12_000_000}
    assert launches[0]["warmup_calls"] > 15 and launches[5]["warmup_calls"] == 3


@pytest.mark.parametrize(
    ("resumed_us", "flags", "skips"),
    [
        (10100, (), True),
        (10500, (), False),
        (10100, ("--measure=mean",), False),
        (10100, ("--warmup=3",), False),
    ],
)
def test_the_call_after_a_stop_is_timed_only_if_it_is_no_slower(tool, resumed_us, flags, skips):
    pair = tool.puppet("a", call_us=10000), tool.puppet("b", call_us=10000, resumed_us=resumed_us)
    a, b = tool(*pair, "--launches=6", "--no-exclusive", *flags).variants
    skipped = [[x.get("skips_rewarm", False) for x in v["launches"]] for v in (a, b)]
    assert skipped[0] == skipped[1] and (skipped[0][0], skipped[0][-1]) == (False, skips)
    assert set(samples(b)) == ({10_000_000, 1000 * resumed_us} if skips else {10_000_000})
