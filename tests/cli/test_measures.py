"""--measure and --limit, live and on saved results."""

import csv
import io
import json

import numpy as np
import pytest
from harness import ANY_GATE, ROOT, samples, write_target
from results import save, variant, with_tail

TARGET = """
    def load(ctx):
        usual_us, slow_us = int(ctx.param("us", 2000)), int(ctx.param("slow_us", 0))
        every, calls = int(ctx.param("every", 25)), itertools.count(1)
        ballast = b"x" * (int(ctx.param("mib", 0)) << 20)
        def call():
            take(usual_us if next(calls) % every or not slow_us else slow_us)
            return float(ballast is not None)
        return call
"""
MANY = ("--launches=3", "--warmup=0", "--runs=400")
FEW = ("--launches=3", "--warmup=0", "--runs=5")


def pair(tool, flags):
    return f"{write_target(tool, TARGET)} --name old", f"t.py --name new {flags}"


def checks(outcome):
    return [(c["name"], c["measure"], c["verdict"]) for c in outcome.result["gate"]["checks"]]


def test_a_tail_fails_its_limit_while_the_median_passes(exact):
    limits = ("--limit=median=+5%", "--limit=p99=+50%")
    outcome = exact(*pair(exact, "--param slow_us=40000"), *limits, *MANY, code=1)
    assert checks(outcome) == [("new", "median", "pass"), ("new", "p99", "fail")]
    p99 = outcome.variants[1]["measures"]["p99"]
    assert (p99["value"], p99["unit"], p99["change"]["value"]) == (40e6, "ns", 20)
    assert (p99["change"]["baseline"], p99["change"]["verdict"]) == ("old", "worse")
    assert "The gate failed: p99=+50% is broken." in outcome.out
    assert "40.0 ms against 2.00 ms" in outcome.out


def test_a_mean_fails_fail_slower_and_is_named_unasked(exact):
    variants = pair(exact, "--param slow_us=20000 --param every=10")
    outcome = exact(*variants, "--fail-slower=5%", *MANY, "--html=r.html", code=1)
    assert checks(outcome) == [("new", "latency", "pass"), ("new", "mean", "fail")]
    assert "In the median, new and old take the same time" in outcome.out
    assert "But its mean is 3.80 ms against 2.00 ms" in outcome.out
    assert "--measure mean" in outcome.warnings["tail_differs"]
    assert "<h2>Tails</h2>" in (exact.folder / "r.html").read_text()


def test_a_tail_that_got_better_and_a_lone_variants_are_named_too(exact):
    stalling = f"{write_target(exact, TARGET)} --param slow_us=40000"
    assert "tail_differs" in exact(stalling, *MANY).warnings
    outcome = exact(stalling, "t.py --name mended", "--fail-slower=5%", *MANY)
    assert "its mean is 2.00 ms against 3.52 ms" in outcome.out


def test_a_change_in_every_call_tells_no_other_story(exact):
    outcome = exact(*pair(exact, "--param us=3000"), *MANY)
    assert "tail_differs" not in outcome.warnings and "But its" not in outcome.out


def test_a_stall_at_a_fixed_period_cannot_hide_among_untimed_calls(exact):
    """With 5 untimed and 5 timed calls in every turn, one call in 10 could always be untimed."""
    for every in (5, 9, 10):
        flags = f"--param slow_us=9000 --param every={every}"
        outcome = exact(*pair(exact, flags), "--launches=2", "--warmup=3", "--runs=100")
        assert 9e6 in samples(outcome.variants[1])


def test_memory_is_named_and_can_be_held_to_a_limit(plain_tool):
    tool, heavy = plain_tool, plain_tool.puppet("heavy", memory_mib=140)
    light = tool.puppet(memory_mib=20)
    outcome = tool(light, heavy, *FEW)
    assert "its memory is 14" in outcome.out and "memory" in outcome.warnings["tail_differs"]
    outcome = tool(heavy, light, *FEW)
    assert "against 14" in outcome.out and "tail_differs" not in outcome.warnings
    assert checks(tool(light, heavy, "--limit=memory=+20%", *FEW, code=1)) == [
        ("heavy", "memory", "fail")
    ]
    tool(heavy, light, "--limit=memory=+20%", *FEW)
    tool(heavy, "--limit=memory=100MiB", *FEW, code=1)
    for name, own in (("old", light), ("new", heavy)):
        tool.raw(own, *FEW, f"--json={name}.json")
    assert "its memory is 14" in tool("diff", "old.json", "new.json").out
    tool("diff", "old.json", "new.json", "--limit=memory=+20%", code=1)


@pytest.mark.parametrize(
    ("limit", "code"),
    [
        ("median=600us", 0),
        ("median=0.4ms", 1),
        ("MEAN = 1 ms", 0),
        ("load=5ms", 1),
        ("first=1ms", 0),
        ("p99=1ms", 4),
        ("p99=100us", 1),
    ],
)
def test_one_variant_can_be_held_to_an_amount(tool, limit, code):
    tool(tool.puppet(load_ms=20), "--limit", limit, *FEW, code=code)


@pytest.mark.parametrize(
    ("limits", "code"),
    [
        (["median=-10%"], 0),
        (["median=-30%"], 1),
        (["median=5%"], 0),
        (["median=1ms,-30%"], 1),
        (["median=-30%", "median=1ms"], 1),
        (["median=450us"], 1),
    ],
)
def test_every_limit_that_is_given_counts(tool, limits, code):
    flags = [f"--limit={limit}" for limit in limits]
    tool(tool.puppet(), tool.puppet("new", call_us=400), *flags, *FEW, code=code)


@pytest.mark.parametrize(
    ("flag", "said"),
    [
        ("--limit=p99=50", "could be an amount or a change"),
        ("--limit=p99=+5ms", "a change is given as a percentage"),
        ("--limit=median=1,5%", "could be one number or two"),
        ("--limit=median=-100%", "nothing can fall"),
        ("--limit=memory=5ms", "memory"),
        ("--limit=memroy=+5%", "Did you mean 'memory'"),
        ("--limit=p999=1s", "p99.9"),
        ("--limit=output=same", "match or close"),
        ("--limit=p99", "MEASURE=VALUE"),
        ("--limit=tokens_per_second=5", "only a language model"),
        ("--measure=p99,speed", "no measure named 'speed'"),
        ("--measure=first_token", "only a language model"),
    ],
)
def test_a_mistaken_measure_or_limit_is_refused(tool, flag, said):
    assert said in tool.refuses(tool.puppet(), tool.puppet("new"), flag)


def test_too_few_calls_give_no_figure_and_say_what_would(tool):
    outcome = tool(tool.puppet(), "--measure=p99.9,mean", *FEW)
    assert "p99.9 needs 2995 calls, and puppet has 15" in outcome.warnings["too_few_calls"]
    assert set(outcome.variants[0]["measures"]) == {
        "cpu_time",
        "median",
        "mean",
        "load",
        "first",
        "memory",
        "items_per_second",
    }
    outcome = tool(tool.puppet(call_us=20000), "--measure=p99", "--time=1s")
    assert "--time" in outcome.warnings["too_few_calls"]


def test_a_run_goes_on_until_a_tail_has_its_calls(exact):
    outcome = exact(*pair(exact, "--param us=4000"), "--measure=p99.9", "--time=5min")
    assert outcome.result["sampling"]["stopped_by"] == "precision"
    assert outcome.variants[1]["measures"]["p99.9"]["change"]["value"] == 2


def test_any_percentile_of_a_saved_result(tool):
    old, new = (variant(name, ns, spread=0.02, calls=100) for name, ns in (("a", 1e6), ("b", 2e6)))
    outcome = tool("report", save(tool.folder / "r.json", old, new), "--measure=p75,mean,p5")
    measures, times = outcome.variants[1]["measures"], samples(new)
    for name, truth in (("p75", np.percentile(times, 75)), ("mean", np.mean(times))):
        assert measures[name]["low"] < measures[name]["value"] < measures[name]["high"]
        assert measures[name]["value"] == pytest.approx(truth)
        assert measures[name]["change"]["low"] < 2 < measures[name]["change"]["high"]
    text = tool.raw("report", "r.json", "--measure=p75", "--csv=-").out
    _, row = csv.DictReader(io.StringIO(text))
    assert float(row["p75.value"]) == pytest.approx(measures["p75"]["value"])
    assert (row["p75.baseline"], row["p75.verdict"]) == ("a", "worse")


def test_an_interval_sees_the_launches(tool):
    """The same calls, dealt evenly to the launches or with all the slow ones in one."""

    def width(name, slow_counts):
        made = variant(name, 1000, blocks=1, calls=400, spread=0)
        for launch, count in zip(made["launches"], slow_counts, strict=True):
            launch["blocks"][0]["samples_ns"][:count] = [9000] * count
        result = save(tool.folder / f"{name}.json", made)
        mean = tool("report", result, "--measure=mean").variants[0]["measures"]["mean"]
        return mean["high"] / mean["low"] - 1

    assert width("crowded", [160, *[0] * 7]) > 10 * width("even", [20] * 8)


def test_a_tail_in_diff(tool):
    old = save(tool.folder / "old.json", variant("m", 1e6, calls=100))
    new = save(tool.folder / "new.json", with_tail(variant("m", 1e6, calls=100, seed=1), 20, 3e7))
    assert "tail_differs" in tool("diff", old, new).warnings
    outcome = tool("diff", old, new, "--limit=p99=+50%", "--limit=median=+5%", code=1)
    assert checks(outcome) == [("m", "p99", "fail"), ("m", "median", "pass")]
    tool("diff", old, new, "--fail-slower=5%", code=1)
    tool("diff", new, old, "--limit=p99=2ms")


def test_a_result_of_format_1_can_be_held_to_limits(tool):
    sample = ROOT / "tests/formats/1/run.json"
    outcome = tool("report", sample, "--measure=mean", "--limit=median=1h", code=(0, 3))
    for saved, own in zip(
        json.loads(sample.read_text())["variants"], outcome.variants, strict=True
    ):
        if saved["status"] == "ok":
            assert own["measures"]["mean"]["value"] == pytest.approx(saved["latency_ns"]["mean"])
            assert own["latency_ns"] == saved["latency_ns"]


def test_a_language_models_measures(llama):
    tests = ("m.gguf", "m.gguf --name b", "-p4", "-n3", *FEW)
    limits = ("--limit=tokens_per_second=0.001", "--limit=token.mean=1h")
    outcome = llama(*tests, *limits, "--measure=first_token", code=ANY_GATE)
    held = [(name, measure) for name, measure, _ in checks(outcome)]
    assert len(held) == 6 and sum(measure == "token.mean" for _, measure in held) == 2
    rate = outcome.variants[-1]["measures"]["tokens_per_second"]
    assert rate["value"] == outcome.variants[-1]["tokens_per_second"]["value"]


def test_limits_in_a_suite(tool):
    suite = f"""
        defaults: {{launches: 3, warmup: 0, runs: 5, limit: {{median: +5%}}}}
        jobs:
          slower: {{variants: {json.dumps([tool.puppet(), tool.puppet("new", call_us=600)])}}}
          lone: {{variants: {json.dumps([tool.puppet()])}, limit: {{mean: 1ms}}, measure: [load]}}
    """
    slower, lone = tool("suite", tool.write("s.yaml", suite), code=1).result["jobs"]
    assert (slower["status"], lone["status"]) == ("slower", "ok")
    assert [check["limit"] for check in lone["result"]["gate"]["checks"]] == ["1ms"]
    assert "this job goes without it" in lone["result"]["warnings"][0]["message"]


def test_a_percentage_does_not_take_away_an_amount_from_a_weaker_source(tool):
    both = (tool.puppet(), tool.puppet("new"))
    tool.write("p.yaml", "limit: {median: [1us, -50%]}")
    outcome = tool(*both, "--device-profile=p.yaml", "--limit=median=+5%", *FEW, code=1)
    assert {c["limit"] for c in outcome.result["gate"]["checks"]} == {"+5%", "1us"}
    jobs = {"pair": {"variants": both}, "lone": {"variants": both[0], "limit": {"median": "1us"}}}
    tool.write("s.yaml", json.dumps({"jobs": jobs}))
    outcome = tool("suite", "s.yaml", "--limit=median=+5%", *FEW, code=1)
    assert [job["status"] for job in outcome.result["jobs"]] == ["ok", "slower"]
    assert "its limit on median is broken" in outcome.out
    assert "%" not in outcome.result["jobs"][1]["result"]["command"]


def test_a_broken_limit_outranks_one_that_checks_nothing(tool):
    saved = save(tool.folder / "r.json", variant("old", 1000), variant("new", 2000))
    outcome = tool("report", saved, "--fail-slower=5%", "--limit=token=5ms", code=1)
    assert "there is a slowdown above 5%" in outcome.out and "no variant has it" in outcome.out


@pytest.mark.parametrize(("usual_us", "slow_us"), [(2100, 3000), (200, 1900)])
def test_a_tail_is_named_where_the_median_went_the_same_way(exact, usual_us, slow_us):
    flags = f"--param us={usual_us} --param slow_us={slow_us} --param every=5"
    assert "p90" in exact(*pair(exact, flags), *MANY).warnings["tail_differs"]


def test_a_mean_that_one_stall_doubled_is_mentioned(tool):
    new = variant("new", 1000)
    new["launches"][0]["blocks"][0]["samples_ns"][0] = 81_000
    old = save(tool.folder / "old.json", variant("old", 1000))
    outcome = tool("diff", old, save(tool.folder / "new.json", new))
    assert "its mean read 2.00 µs against 999 ns, which may be chance" in outcome.out
    assert "tail_differs" not in outcome.warnings


@pytest.mark.long
def test_a_limit_on_the_median_holds_after_each_pause(tool):
    cold = tool.puppet("cold", cliff_ms=150, cliff_us=9000)
    idle = ("--pause=0,1s", "--launches=5")
    outcome = tool("idle", cold, *idle, "--limit=median=5ms", "--limit=mean=5ms", code=1)
    assert "median=5ms (latency after 1 s) is broken" in outcome.out
    assert "of the warm calls only" in outcome.out
    tool("idle", tool.puppet(), cold, *idle, "--limit=p50=+50%", code=1)


def test_diff_names_a_variant_that_it_cannot_gate(tool):
    old = save(tool.folder / "old.json", variant("a", 1000))
    new = save(tool.folder / "new.json", variant("a", 1000), variant("b", 9000))
    assert "b is only in" in tool("diff", old, new, "--limit=median=+5%").warnings["not_gated"]


def test_streams_share_the_time_that_their_calls_took_together(tool):
    """Two streams of 10 ms calls, whose block of four took 20 ms."""
    made = variant("two", 1e7, spread=0, calls=4, items=3)
    for launch in made["launches"]:
        for block in launch["blocks"]:
            block["span_ns"] = 2e7
    saved = save(tool.folder / "r.json", made)
    measures = tool("report", saved, "--measure=mean").variants[0]["measures"]
    assert measures["mean"]["value"] == pytest.approx(1e7)
    assert measures["requests_per_second"]["value"] == pytest.approx(200)
    assert measures["items_per_second"]["value"] == pytest.approx(600)


def test_in_run_a_call_that_fails_in_a_stream_fails_the_variant(tool):
    failing = tool.puppet(real_clock=True, fail_every=9)
    outcome = tool(failing, "--streams=2", "--launches=1", "--warmup=0", "--runs=20", code=3)
    assert "a call failed with 2 at once: the planted failure" in outcome.err
