import shlex

import pytest

MS = 1e6


def points_of(variant):
    return {point["pause_ns"] / MS: point for point in variant["idle"]["points"]}


@pytest.mark.parametrize("cliff_ms", [30, 1050, 3870])
@pytest.mark.long
def test_a_planted_cliff_is_found_to_within_100_ms(tool, cliff_ms):
    outcome = tool("idle", tool.puppet(call_us=25000, cliff_ms=cliff_ms, cliff_us=125000))
    cliff = outcome.variants[0]["idle"]["cliff"]
    assert cliff["low_ns"] < cliff_ms * MS <= cliff["high_ns"] <= cliff["low_ns"] + 100 * MS
    assert "idle, a call takes 5.0x as long (+100 ms)." in outcome.out
    assert cliff_ms != 1050 or "after 1 to 1.1 s idle" in outcome.out
    assert outcome.err.startswith(
        "Timing calls after 8 pauses of up to 4.00 s. This takes at most 90 s"
    )
    assert points_of(outcome.variants[0])[4000]["recovery"] == [1, 1, 1]


@pytest.mark.parametrize("pauses", ["0,1s", "500ms,1s"])
def test_a_clear_cliff_needs_few_trials_and_may_lie_below_every_pause(tool, pauses):
    puppet = tool.puppet(call_us=25000, cliff_ms=333, cliff_us=100000)
    cliff = tool("idle", puppet, "--pause", pauses, "--runs", "3").variants[0]["idle"]["cliff"]
    assert 290 * MS <= cliff["low_ns"] < 333 * MS <= cliff["high_ns"] <= 370 * MS


def test_a_slow_model_stops_at_the_budget(tool):
    outcome = tool(
        "idle", tool.puppet(call_us=600000), "--pause", "0,10ms,20ms,50ms", "--time", "3s"
    )
    assert "tried at 1 of the 4 pauses" in outcome.warnings["cut_short"]


def test_a_flat_curve_says_what_is_ruled_out(tool):
    outcome = tool(
        "idle",
        tool.puppet(call_us=2000),
        "--pause",
        "0,2min",
        "--runs",
        "3",
        "--timeout",
        "5s",
        "-v",
    )
    assert outcome.variants[0]["idle"]["cliff"] is None
    assert (
        "no step was found up to 120 s; a typical penalty above 1.00x is ruled out." in outcome.out
    )
    assert "calls after 120 s:  2.00 ms  2.00 ms  2.00 ms" in outcome.out


@pytest.mark.long
def test_pauses_are_shuffled_and_variants_compared_at_each(tool):
    pair = (
        tool.puppet("a", call_us=4000, cliff_ms=500, cliff_us=16000),
        tool.puppet("b", call_us=4000),
    )
    outcome = tool("idle", *pair, "--pause", "0-1s+250ms", "--launches", "3", "--seed", "1")
    orders = [
        [b["pause_ns"] for b in launch["blocks"]] for launch in outcome.variants[1]["launches"]
    ]
    assert len(set(map(tuple, orders))) == 3
    speedups = {
        pause: point["speedup"]["verdict"]
        for pause, point in points_of(outcome.variants[1]).items()
    }
    assert speedups == {0: "same", 250: "same", 500: "faster", 750: "faster", 1000: "faster"}
    assert "b against a" in outcome.out


def test_the_worker_really_sleeps_and_is_not_stopped(tool):
    """With the real clock, and a timeout shorter than the pause."""
    puppet = (
        f"{tool.build}/tests/puppet.so --param spin=1 --param journal=journal --param call_us=500"
    )
    outcome = tool("idle", puppet, "--pause", "4s", "--runs", "1", "--timeout", "3s")
    assert outcome.result["sampling"]["elapsed_ns"] > 4000 * MS
    assert points_of(outcome.variants[0])[4000]["idle_cpu_ns"] > 0
    assert "spin " * 50 in " ".join(event for _, _, event in tool.journal())


def test_a_failure_costs_one_variant(tool):
    bad = tool.puppet("bad", fault="crash", at="30")
    outcome = tool(
        "idle", bad, tool.puppet("good"), "--pause", "0,1s", "--runs", "2", "--warmup", "1", code=3
    )
    assert "bad: not run: crashed" in outcome.out
    assert len(points_of(outcome.variants[1])) == 2


@pytest.mark.parametrize(
    ("spelling", "pauses_ms"),
    [
        ("--pause 100-300ms+100", [100, 200, 300]),
        ("--pause 10ms..1min*100 --pause 2s", [10, 1000, 2000]),
        ("--pause '0, 1.5 s,1500ms'", [0, 1500]),
        ("--pause 0-2", [250 * i for i in range(9)]),
    ],
)
def test_pause_lists(tool, spelling, pauses_ms):
    outcome = tool(
        "idle", tool.puppet(call_us=30000), *shlex.split(spelling), "--runs", "1", "--warmup", "0"
    )
    assert list(points_of(outcome.variants[0])) == pauses_ms


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--pause 100,200,500ms", "'100' has no unit"),
        ("--pause 2s-1s", "never reaches"),
        ("--pause soon", "not a time"),
        ("--pause 0-1h+1ms", "more than 1000 values"),
        ("--pause 1min --time 30s", "one trial at each pause takes"),
        ("--precision 1%", "does not apply to 'inferlap idle'"),
    ],
)
def test_bad_usage(tool, flags, message):
    assert message in tool.refuses("idle", tool.puppet(), *shlex.split(flags))


@pytest.mark.long
def test_a_gguf_call_is_one_token_and_onnx_works_too(llama, encoder):
    flags = "--pause", "0,20ms", "--runs", "2"
    [variant] = llama("idle", "m.gguf", *flags).variants
    assert variant["test"] == "tg1"
    assert [variant["settings"][name]["effective"] for name in ("ctx_size", "batch_size")] == [
        512,
        512,
    ]
    assert llama("idle", "m.gguf", "-p", "600", *flags).variants[0]["test"] == "pp600"
    outcome = llama("idle", encoder, *flags, env={"INFERLAP_RUNTIME": "", "INFERLAP_ENV": ""})
    assert [point["latency_ns"]["count"] for point in outcome.variants[0]["idle"]["points"]] == [
        2,
        2,
    ]
