"""`tune` on planted targets, whose times are exact."""

import json
import shlex
import signal

import pytest
from harness import ROOT, wait_until, write_target

# With these, the search is never short of time, and the confirming run is brief.
AMPLE = ("--time=2min", "--launches=3", "--runs=5", "--warmup=1")

VALLEY = """
    import os
    import numpy as np

    # Changing one setting at a time from a=0 b=0 never finds a=2 b=1.
    TIMES = {"00": 1000, "01": 1100, "10": 900, "11": 1200, "20": 1300, "21": 600}

    def load(ctx):
        point = ctx.param("a") + ctx.param("b")
        def call():
            if point == "30":
                os.abort()
            take(TIMES.get(point, 100))
            return np.array([1.0, 2.0, 3.0 if point in TIMES else -30.0])
        return call
"""


def tune(tool, *arguments, **options):
    return tool("tune", *arguments, *AMPLE, **options)


def fast(tool, name, **params):
    return tool.puppet(name, instant=1, **params)


def fates(outcome):
    return {c["name"]: (c["status"], c.get("reason")) for c in outcome.result["tune"]["candidates"]}


def best(outcome):
    return outcome.result["tune"].get("best")


@pytest.mark.long
def test_it_finds_the_best_that_is_sound_and_hands_it_over(exact):
    target = write_target(exact, VALLEY)
    sweeps = "--sweep=param.a=0,1,2,3", "--sweep=param.b=0,1"
    outcome = tune(exact, target, *sweeps, "--save-profile=best.yaml")
    found = outcome.result["tune"]
    assert outcome.names == ["t a=0 b=0", "t a=2 b=1"]
    assert (found["best"], found["tried"]) == ("t a=2 b=1", 8)
    assert found["gain"]["change"]["value"] == pytest.approx(0.6)
    assert outcome.out.startswith("Best: param.a=2 param.b=1\nThe default has param.a=0 param.b=0.")
    assert "600 µs against 1.00 ms: 1.67x faster" in outcome.out
    assert "SIGABRT" in fates(outcome)["t a=3 b=0"][1] and "SIGABRT" in outcome.out
    assert "differs from the default's" in fates(outcome)["t a=3 b=1"][1]
    assert [len(variant["launches"]) for variant in outcome.variants] == [3, 3]

    usual = f"{target} --param a=0 --param b=0"
    again = exact.quick(usual, f"{target} --device-profile best.yaml")
    assert again.variants[1]["speedup"]["value"] == pytest.approx(1 / 0.6)
    assert "unused_setting" not in again.warnings


@pytest.mark.quick
def test_among_equals_it_keeps_the_default(tool):
    outcome = tune(tool, fast(tool, "p"), "--sweep=param.x=1,2,3")
    assert best(outcome) == outcome.names[0] == "p x=1"
    assert outcome.out.startswith("Keep the default: nothing surely beats it.")
    assert len(outcome.variants) == 2


def test_clear_losers_get_one_short_look(tool):
    variants = [fast(tool, f"p{us}", call_us=us) for us in (1000, 500, 503, 2000, 3000)]
    launches = {
        c["name"]: c["launches"] for c in tune(tool, *variants).result["tune"]["candidates"]
    }
    assert launches["p2000"] == launches["p3000"] == 1 < min(launches["p500"], launches["p503"])


def test_a_tie_goes_to_fewer_threads_and_less_memory(tool):
    variants = [
        tool.puppet(name, ["--threads", str(threads)], instant=1, call_us=us, memory_mib=mib)
        for name, threads, us, mib in [
            ("usual", 2, 1000, 0),
            ("fastest", 2, 500, 0),
            ("large", 1, 502, 60),
            ("thrifty", 1, 505, 0),
            ("too slow", 1, 540, 0),
        ]
    ]
    assert best(tune(tool, *variants)) == "thrifty"


@pytest.mark.parametrize(
    "fault, at, said",
    [
        ("crash", "load", "SIGSEGV"),
        ("crash", "9", "SIGSEGV"),
        ("fail", "check", "the planted failure"),
        ("hang", "1", "timed out"),
    ],
)
def test_a_faulty_candidate_is_out_with_its_reason(tool, fault, at, said):
    broken = fast(tool, "broken", call_us=100, fault=fault, at=at)
    variants = fast(tool, "usual"), broken, fast(tool, "good", call_us=400)
    outcome = tune(tool, *variants, "--timeout=2s")
    assert best(outcome) == "good"
    assert fates(outcome)["broken"][0] == "out" and said in fates(outcome)["broken"][1]


@pytest.mark.long
def test_a_hang_does_not_cost_the_usual_timeout(tool):
    variants = fast(tool, "usual"), fast(tool, "hangs", fault="hang", at="load")
    assert "timed out" in fates(tune(tool, *variants))["hangs"][1]


def test_a_winner_that_fails_when_measured_again_gives_way_to_the_next(tool):
    late = fast(tool, "late", call_us=100, fault="crash", at="4000")
    variants = fast(tool, "usual"), late, fast(tool, "next", call_us=400)
    outcome = tool("tune", *variants, "--time=2min", "--launches=2", "--runs=5000", "--warmup=1")
    assert outcome.names == ["usual", "next"] and best(outcome) == "next"
    assert fates(outcome)["late"][1].startswith("measured again, ")


def test_candidates_that_cannot_be_loaded_together_are_not_blamed_for_it(tool):
    variants = [fast(tool, f"p{us}", call_us=us, lock="lock") for us in (500, 450, 300)]
    outcome = tune(tool, *variants)
    assert best(outcome) == "p300" and outcome.result["sampling"]["exclusive"]
    assert "out" not in [status for status, _ in fates(outcome).values()]


def test_a_default_that_fails_ends_the_search(tool):
    broken = fast(tool, "broken", fault="fail", at="load")
    outcome = tune(tool, broken, fast(tool, "good"), "--save-profile=p.yaml", code=3)
    assert best(outcome) is None and "The default failed" in outcome.out
    assert "the planted failure" in outcome.err and not (tool.folder / "p.yaml").exists()


def test_so_does_one_that_fails_in_a_later_heat(exact):
    source = """
        import os
        def load(ctx):
            if ctx.param("mode") == "usual":
                os.mkdir("only-once")
            return lambda: take(500)
    """
    outcome = tune(exact, write_target(exact, source), "--sweep=param.mode=usual,other", code=3)
    assert best(outcome) is None and "FileExistsError" in outcome.variants[0]["error"]


def test_the_answer_is_the_best_within_the_limits(tool):
    variants = (
        fast(tool, "usual"),
        fast(tool, "large", call_us=100, memory_mib=200),
        fast(tool, "spiky", call_us=150, freeze_ms=3, every_ms=4),
        fast(tool, "sound", call_us=300),
    )
    limits = "--limit=memory=150MiB", "--limit=p90=1ms"
    outcome = tool("tune", *variants, *limits, "--time=2min", "--launches=3", "--runs=100")
    assert best(outcome) == "sound"
    assert fates(outcome)["large"][0] == fates(outcome)["spiky"][0] == "beyond limits"
    assert {check["name"] for check in outcome.result["gate"]["checks"]} == {"sound"}


def test_a_default_beyond_a_limit_gives_way_to_a_slower_one_within_it(tool):
    variants = fast(tool, "usual", memory_mib=200), fast(tool, "small", call_us=700)
    outcome = tune(tool, *variants, "--limit=memory=150MiB")
    assert best(outcome) == "small"
    assert "1.40x slower" in outcome.out and "The default is beyond a limit" in outcome.out


def test_limits_that_nothing_holds_fail_the_gate(tool):
    variants = fast(tool, "usual"), fast(tool, "near", call_us=300), fast(tool, "far", call_us=900)
    outcome = tune(tool, *variants, "--limit=median=100us", "--save-profile=p.yaml", code=1)
    assert best(outcome) is None and outcome.names == ["usual", "near"]
    assert not (tool.folder / "p.yaml").exists() and "is not written" in outcome.err


def test_another_goal_within_a_limit_on_the_change(tool):
    variants = (
        fast(tool, "usual", memory_mib=200),
        fast(tool, "least", call_us=900),
        fast(tool, "less", call_us=520, memory_mib=80),
    )
    outcome = tune(tool, *variants, "--goal=memory", "--limit=median=+10%")
    assert "But its median is 520 µs against 500 µs" in outcome.out
    assert best(outcome) == "less" and outcome.result["tune"]["gain"]["unit"] == "bytes"


@pytest.mark.long
def test_a_batch_is_chosen_by_its_items_and_checked_at_that_batch(exact):
    source = """
        def load(ctx):
            x, mode = ctx.inputs["x"], ctx.param("mode")
            def call():
                take({"plain": 400, "tuned": 200, "wrong": 100}[mode] + 100 * len(x))
                return -x if mode == "wrong" and len(x) > 1 else x
            return call
    """
    sizes = [f"--shape=x={batch}x8" for batch in (1, 4, 16)]
    outcome = tune(
        exact,
        write_target(exact, source),
        *sizes,
        "--sweep=param.mode=plain,tuned,wrong",
        "--goal=items_per_second",
        "--limit=median=1ms",
    )
    assert outcome.names == ["t x=1x8 mode=plain", "t x=4x8 mode=plain", "t x=4x8 mode=tuned"]
    assert best(outcome) == outcome.names[2]
    change = outcome.variants[2]["measures"]["items_per_second"]["change"]
    assert change["baseline"] == outcome.names[0]
    assert change["value"] == pytest.approx((4 / 600) / (1 / 500))
    assert fates(outcome)["t x=4x8 mode=wrong"][0] == "out"
    assert "The speedup is of one call's median, and the goal is items_per_second." in outcome.out
    assert "The default is the first row." in outcome.out


@pytest.mark.long
def test_an_answer_that_is_wrong_for_one_request_is_out(exact):
    source = """
        def load(ctx):
            mode = ctx.param("mode")
            def call():
                take({"plain": 500, "tuned": 300}.get(mode, 100))
                x = ctx.inputs["x"]
                return -x if mode.startswith("sloppy") and x.size == 12 else x
            return call
    """
    rows = [json.dumps({"x": [0.5 + i for i in range(size)]}) for size in range(2, 13)]
    requests = exact.write("r.jsonl", "\n".join(rows))
    target = write_target(exact, source)
    sweep = "--sweep=param.mode=plain,tuned," + ",".join(f"sloppy{i}" for i in range(5))
    outcome = tune(exact, target, sweep, "--requests", requests, "--margin=10%")
    assert best(outcome) == "t mode=tuned"
    assert all("differs" in fates(outcome)[f"t mode=sloppy{i}"][1] for i in range(5))

    hurried = exact("tune", target, sweep, "--requests", requests, "--time=1s")
    assert "sloppy" not in best(hurried)


def test_a_limit_that_demands_a_gain_holds_the_default_too(tool):
    variants = fast(tool, "usual"), fast(tool, "good", call_us=400)
    assert best(tune(tool, *variants, "--limit=median=-10%")) == "good"
    assert best(tune(tool, *variants, "--limit=median=-50%", code=1)) is None


def test_streams_are_compared_by_what_they_complete_together(tool):
    waits = tool.puppet("waits", real_clock=True, call_us=20000)
    outcome = tune(tool, waits, "--streams=1,8", "--goal=requests_per_second")
    assert outcome.names == ["waits streams=1", "waits streams=8"]
    block = outcome.variants[1]["launches"][0]["blocks"][0]
    assert len(block["samples_ns"]) == 8 and block["span_ns"] < sum(block["samples_ns"])
    assert outcome.result["tune"]["gain"]["change"]["value"] > 1


def test_ctrl_c_keeps_what_was_learnt_and_claims_nothing(tool):
    tool.write("old.yaml", "threads: 1\n")
    variants = [fast(tool, f"p{us}", call_us=us, journal="journal") for us in range(900, 0, -20)]
    process = tool.start(
        "tune", *variants, "--time=10min", "--json", tool.saved, "--save-profile=old.yaml"
    )
    wait_until(lambda: len({entry[1] for entry in tool.journal()}) > 14)
    process.send_signal(signal.SIGINT)
    outcome = tool.finish(process, 130)
    found = outcome.result["tune"]
    assert "best" not in found and "gain" not in found and found["tried"] >= 6
    assert found["leader"] != "p900" and "not confirmed" in outcome.out
    assert (tool.folder / "old.yaml").read_text() == "threads: 1\n"


def test_a_short_time_leaves_some_untried_and_says_so(tool):
    values = ",".join(map(str, range(30)))
    sweeps = f"--sweep=param.a={values}", f"--sweep=param.b={values}"
    outcome = tool("tune", tool.puppet(load_ms=20), *sweeps, "--time=3s")
    assert 2 <= outcome.result["tune"]["tried"] < 150
    assert "of the 900 candidates" in outcome.warnings["untried"]
    assert "other candidate was sound" not in outcome.out


@pytest.mark.parametrize("value", ["$HOME a, b", "a: #b", '"q"\\', "null", "\x1b é", ""])
def test_a_profile_gives_back_the_very_value(tool, value):
    odd = shlex.join([*shlex.split(fast(tool, "odd", call_us=100)), "--param", f"key={value}"])
    outcome = tune(tool, fast(tool, "usual"), odd, "--save-profile=p.yaml")
    params = outcome.variants[1]["settings"]["param"]["requested"]
    again = tool.quick(str(tool.build / "tests" / "puppet.so"), "--device-profile=p.yaml")
    assert again.variants[0]["settings"]["param"]["requested"] == params
    assert params["key"] == value


def test_a_saved_result_gives_the_profile_and_a_new_gate(tool):
    variants = fast(tool, "usual"), fast(tool, "good", call_us=300)
    tool.raw("tune", *variants, *AMPLE, "--json=r.json", "--save-profile=live.yaml")
    shown = tool.raw("report", "r.json", "--save-profile=-").out
    assert shown == (tool.folder / "live.yaml").read_text() and "engine: c\n" in shown
    tool.raw("report", "r.json", "--limit=median=400us")
    tool.raw("report", "r.json", "--limit=median=200us", code=1)


def test_the_heading_gives_the_confirming_run_its_own_time(tool):
    shown = tool.raw("report", ROOT / "tests/formats/1/tune.json").out
    assert "3 launches in 2.04 s" in shown and "The search, in 4.13 s" in shown
    assert "The speedup is of" not in shown and "first row" not in shown


def test_a_dry_run_lists_the_space_and_measures_nothing(tool):
    target = tool.puppet(journal="journal")
    outcome = tool("tune", target, "--sweep=param.a=1,2,3", "--sweep=env.B=x,y", "--dry-run")
    assert outcome.out.startswith("6 candidates") and "param.a  1, 2, 3" in outcome.out
    assert outcome.result["tune"]["tried"] == 0 and not tool.journal()


@pytest.mark.parametrize(
    "words, said",
    [
        ("", "nothing to tune"),
        ("--sweep=param.a=1,2 --goal=medain", "Did you mean 'median'"),
        ("--sweep=param.a=1,2 --goal=queue", "inferlap throughput"),
        ("--sweep=param.a=1,2 --goal=tokens_per_second", "only a language model"),
        ("--sweep=param.a=1,2 --fail-slower=5%", "does not apply"),
        ("--sweep=param.a=1,2 --save-profile=no/p.yaml", "--save-profile"),
        ("--shape=x=1x8 --shape=x=4x8", "--goal items_per_second"),
        ("--threads=1-40 --sweep=seed=1", "whole command"),
        ("--threads=1-600 --sweep=param.a=1,2", "more than 1024"),
    ],
)
def test_what_cannot_be_tuned_is_refused(tool, words, said):
    assert said in tool.refuses("tune", tool.puppet(), *words.split())
