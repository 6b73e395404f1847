"""`throughput` in process. On the puppet's clock, a minute of load takes a moment."""

import csv
import io
import json
import signal

import models
import pytest
from harness import ANY_GATE, wait_until
from pytest import approx

FEW = ("--launches", "2", "--runs", "20")


def steady(tool, name="five", ms=5, flags=(), **params):
    return tool.puppet(name, flags, call_us=1000 * ms, instant=1, **params)


def serve(tool, *arguments, launches=6, runs=2000, **options):
    return tool(
        "throughput", *arguments, "--launches", str(launches), "--runs", str(runs), **options
    )


def search(tool, *arguments, **options):
    return tool("throughput", *arguments, "--launches", "12", "--time", "20min", **options)


def points(variant):
    return variant["throughput"]["points"]


def value(point, measure):
    return point["measures"][measure]["value"]


def holds(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


@pytest.mark.quick
def test_the_mean_at_a_rate_is_that_of_queueing_theory(tool):
    outcome = serve(tool, steady(tool), "--rate", "120")
    [point] = points(outcome.variants[0])
    assert point["rate_per_s"] == 120 and point["succeeded"] == 12000
    assert value(point, "mean") == approx(8.75e6, rel=0.05)
    assert holds(point["measures"]["mean"], 8.75e6) and holds(point["measures"]["queue"], 3.75e6)
    assert holds(point["measures"]["requests_per_second"], 120)
    assert value(point, "in_flight") == approx(120 * 8.75e-3, rel=0.06)
    assert value(point, "errors") == 0 < point["measures"]["errors"]["high"] < 0.001
    assert value(point, "late") < 1000 and not outcome.warnings.keys() - {"other_load"}
    assert "capacity_per_s" not in outcome.variants[0]["throughput"]
    assert outcome.variants[0]["latency_ns"]["median"] == approx(5e6, rel=1e-3)
    assert "five at 120/s answers in 8." in outcome.out


def test_even_arrivals_never_wait(tool):
    outcome = serve(tool, steady(tool), "--rate", "190", "--arrivals", "constant", runs=400)
    [point] = points(outcome.variants[0])
    assert value(point, "p99") == approx(5e6, rel=1e-3)
    assert value(point, "requests_per_second") == approx(190, rel=0.01)


def test_a_stall_counts_against_every_request_that_was_due_in_it(tool):
    frozen = steady(tool, ms=0.1, freeze_ms=300, every_ms=2000)
    outcome = serve(tool, frozen, "--rate", "100", "--concurrency", "1", launches=1, runs=20000)
    at_rate, waiting = points(outcome.variants[0])
    assert value(at_rate, "p99") == approx(280e6, rel=0.02) and "overloaded" not in at_rate
    assert value(waiting, "p99") == approx(0.1e6, rel=0.01)


def test_clients_wait_their_turn(tool):
    outcome = serve(tool, steady(tool), "--concurrency", "8,1-2", runs=100)
    assert [point["concurrency"] for point in points(outcome.variants[0])] == [1, 2, 8]
    for point in points(outcome.variants[0]):
        assert value(point, "requests_per_second") == approx(200, rel=1e-3)
        assert value(point, "mean") == approx(point["concurrency"] * 5e6, rel=1e-3)


@pytest.mark.parametrize("rate", ["204", "260", "100000"])
def test_a_queue_that_grows_has_no_latency(tool, rate):
    outcome = serve(tool, steady(tool), "--rate", f"100,{rate}", "--limit", "p99=10s", code=1)
    light, heavy = points(outcome.variants[0])
    assert heavy["overloaded"] and "overloaded" not in light
    assert not {"median", "mean", "p99", "queue"} & heavy["measures"].keys()
    assert value(heavy, "requests_per_second") == approx(200, rel=0.03)
    assert [check["verdict"] for check in outcome.result["gate"]["checks"]] == ["pass", "fail"]
    assert f"is overloaded at {rate}/s" in outcome.out


def test_the_capacity_is_that_of_queueing_theory(tool):
    outcome = search(tool, steady(tool), steady(tool, "four", 4), "--limit", "mean=12ms")
    five, four = (variant["throughput"]["capacity_per_s"] for variant in outcome.variants)
    assert five["value"] == approx(147.4, rel=0.03) and holds(five, 147.4)
    assert four["value"] == approx(200, rel=0.03) and holds(four, 200)
    assert holds(four["change"], 200 / 147.4) and four["change"]["verdict"] == "better"
    assert "five holds mean=12ms up to 14" in outcome.out
    assert "times the capacity of five: more" in outcome.out


def test_the_capacity_holds_every_limit_and_may_be_gated(tool):
    limits = "--limit", "mean=1s", "--limit", "p90=10ms", "--limit", "requests_per_second=120"
    outcome = search(tool, steady(tool), *limits, code=1)
    # With one stream, the share that waits at most one call is (1 - u) e^u.
    assert outcome.variants[0]["throughput"]["capacity_per_s"]["value"] == approx(78.3, rel=0.06)
    assert "requests_per_second=120 is broken" in outcome.out
    assert "over 10ms" in outcome.out
    for point in outcome.variants[0]["throughput"]["points"]:
        times = [ns for window in point["windows"] for ns in window["samples_ns"]]
        if not point.get("overloaded") and max(times) > 10e6:
            assert f" {sum(ns > 10e6 for ns in times) / len(times):.1%}" in outcome.out


def test_no_rate_holds_a_limit_below_one_call(tool):
    outcome = search(tool, steady(tool), "--limit", "median=4ms", code=1)
    assert outcome.variants[0]["throughput"]["capacity_per_s"]["value"] == 0
    assert "holds median=4ms at no rate that was tried, down to 2/s" in outcome.out


@pytest.mark.long
def test_a_loose_limit_gives_no_more_than_saturation(tool):
    outcome = search(tool, steady(tool), "--limit", "p99=1h")
    capacity = outcome.variants[0]["throughput"]["capacity_per_s"]
    assert 190 < capacity["value"] <= capacity["high"] <= 200


def test_too_few_requests_for_a_tail_decide_nothing(tool):
    outcome = serve(tool, steady(tool), "--limit", "p99=50ms", launches=4, runs=20, code=4)
    assert "low" not in outcome.variants[0]["throughput"]["capacity_per_s"]
    assert "p99 needs 299 requests near the capacity" in outcome.warnings["too_few_calls"]


@pytest.mark.long
def test_with_no_flags_it_draws_the_curve_and_a_report_can_ask_more(tool):
    outcome = search(tool, steady(tool))
    *rates, saturation = points(outcome.variants[0])
    assert [point["rate_per_s"] for point in rates] == [20, 60, 100, 140, 160, 180]
    for point in rates:
        load = point["rate_per_s"] / 200
        assert value(point, "mean") == approx(5e6 * (1 + load / 2 / (1 - load)), rel=0.15)
    assert saturation["saturates"] and "five saturates at 200.0" in outcome.out
    (tool.folder / "r.json").write_text(json.dumps(outcome.result))
    assert tool.raw("report", "r.json").out == outcome.out
    asked = tool(
        "report", "r.json", "--limit", "mean=12ms", "--measure", "queue.p90", "--html", "p.html"
    )
    assert asked.variants[0]["throughput"]["capacity_per_s"]["value"] == approx(147, rel=0.04)
    assert "queue.p90" in asked.out
    generous = tool.raw("report", "r.json", "--limit", "median=10s").answer
    assert "up to 180.0" in generous and "and perhaps more" in generous
    assert 'class="limit"' in (tool.folder / "p.html").read_text()
    rows = list(csv.DictReader(io.StringIO(tool.raw("report", "r.json", "--csv", "-").out)))
    assert [float(row["mean_ns"]) for row in rows] == approx(
        [value(p, "mean") for p in (*rates, saturation)]
    )


def test_variants_meet_the_same_arrivals_in_alternating_windows(tool):
    variants = steady(tool, "a"), steady(tool, "b"), steady(tool, "c", 5.5)
    outcome = serve(tool, *variants, "--rate", "100", "--limit", "mean=+5%", runs=500, code=1)
    a, b, c = (points(variant)[0] for variant in outcome.variants)
    for one, other in zip(a["windows"], b["windows"], strict=True):
        assert one["samples_ns"] == approx(other["samples_ns"], abs=2000)
    firsts = [
        x["start_ns"] < y["start_ns"] for x, y in zip(a["windows"], b["windows"], strict=True)
    ]
    assert firsts == [True, False] * 3
    assert b["measures"]["mean"]["change"]["verdict"] == "same"
    assert holds(c["measures"]["mean"]["change"], (5.5 + 0.55 * 5.5 / 0.9) / 7.5)
    assert [check["verdict"] for check in outcome.result["gate"]["checks"]] == ["pass", "fail"]
    other = serve(tool, variants[0], "--rate", "100", "--seed", "1", runs=500)
    assert value(points(other.variants[0])[0], "mean") != approx(value(a, "mean"), rel=1e-3)


def test_a_failed_request_is_counted_and_is_no_sample(tool):
    flaky = steady(tool, fail_every=10)
    outcome = serve(tool, flaky, "--rate", "50", runs=500)
    [point] = points(outcome.variants[0])
    assert point["failures"] == [{"cause": "the planted failure", "count": 300}]
    assert point["succeeded"] == sum(len(w["samples_ns"]) for w in point["windows"]) == 2700
    assert value(point, "errors") == approx(0.1) and "but 10% fail" in outcome.out
    assert "300 of 3000 requests to five failed" in outcome.warnings["failed_requests"]
    for limits, code in [("p99=1s", 1), ("errors=15%", 0), ("errors=5%", 1), ("errors=0", 1)]:
        serve(tool, flaky, "--rate", "50", "--limit", limits, runs=500, code=code)
    refused = search(tool, flaky, "--limit", "mean=1s", code=1)
    assert "no rate that was tried" in refused.out and "errors=1% is broken" in refused.out


def test_failures_bound_a_capacity_that_has_no_other_limit(tool):
    flags = steady(tool, fail_every=4), "--limit", "requests_per_second=60"
    outcome = serve(tool, *flags, launches=4, runs=100, code=1)
    assert "holds errors=1% at no rate" in outcome.out and "saturates" not in outcome.out


def test_a_handful_of_requests_is_called_chance(tool):
    outcome = serve(tool, steady(tool), "--rate", "50", launches=1, runs=4)
    assert "fewer than 10 requests at 50/s" in outcome.warnings["too_few_calls"]
    assert "count" in outcome.out and "done/s" not in outcome.out


def test_our_own_lateness_is_told(tool):
    outcome = serve(tool, steady(tool, ms=0.001), "--concurrency", "1", launches=2, runs=100)
    assert points(outcome.variants[0])[0]["client_limited"]
    assert "inferlap's own lateness" in outcome.warnings["client_limited"]
    assert "serves at least" in outcome.out


@pytest.mark.parametrize("fault", ["crash", "hang"])
def test_a_model_that_dies_under_load_keeps_what_it_served(tool, fault):
    dying = steady(tool, "dying", flags=["--timeout", "3s"], fault=fault, at=170)
    outcome = serve(
        tool, steady(tool), dying, "--rate", "20,100", "--warmup", "1", runs=100, code=3
    )
    sound, dead = outcome.variants
    assert "while serving requests" in dead["error"] and len(points(sound)) == 2
    assert [point["succeeded"] for point in points(dead)] == [100]


def test_ctrl_c_keeps_the_windows_so_far(tool):
    real = tool.puppet(real_clock=True, journal="journal")
    process = tool.start(
        "throughput",
        real,
        "--rate",
        "200",
        "--runs",
        "20",
        "--launches",
        "1000",
        "--json",
        tool.saved,
    )
    wait_until(lambda: sum(event == "open" for *_, event in tool.journal()) >= 3)
    process.send_signal(signal.SIGINT)
    assert points(tool.finish(process, 130).variants[0])[0]["succeeded"] >= 40


def test_a_time_bounds_it(tool):
    outcome = tool(
        "throughput", tool.puppet(real_clock=True), "--rate", "50,10000000", "--time", "2s"
    )
    assert outcome.result["sampling"]["elapsed_ns"] < 30e9
    assert points(outcome.variants[0])[1]["overloaded"]


MEETING = """
import threading
meeting = threading.Barrier(3)
loads = []

def load(ctx):
    loads.append(threading.get_ident())
    own = loads[-1]
    def call():
        assert threading.get_ident() == own
        number = ctx.inputs["n"].item()
        try:
            meeting.wait(0.2 if len(loads) == 3 else 0)
            open("met", "a").write(f"{number}\\n")
        except threading.BrokenBarrierError:
            meeting.reset()
        assert ctx.inputs["n"].item() == number
    return call
"""


def test_python_streams_run_at_once_and_each_has_its_own_request(python):
    target = python.write("t.py", MEETING)
    requests = python.write("r.jsonl", "".join(f'{{"n": {n}}}\n' for n in range(5)))
    flags = "--streams", "3", "--concurrency", "3", "--requests", requests, "--warmup", "0"
    outcome = serve(python, target, *flags, launches=1, runs=60)
    [point] = points(outcome.variants[0])
    assert point["succeeded"] == 60 and "failures" not in point
    assert set((python.folder / "met").read_text().split()) == set("01234")
    assert "3 streams" in outcome.out and "each has loaded its own" in outcome.out
    assert outcome.variants[0]["requests"]["covered"] == 5


def test_a_c_target_is_opened_and_closed_for_each_stream(tool):
    target = tool.puppet(real_clock=True, journal="journal")
    serve(tool, target, "--streams", "3", "--rate", "500", launches=1, runs=50)
    events = [event for *_, event in tool.journal() if event != "call"]
    assert events == ["open"] * 3 + ["close"] * 3
    locked = tool.puppet(real_clock=True, lock="lock")
    refused = serve(tool, locked, "--streams", "2", "--rate", "500", launches=1, runs=5, code=3)
    assert refused.variants[0]["error"] == "the device is busy"


@pytest.mark.long
def test_streams_share_a_session_and_divide_the_cores(tool):
    model = models.encoder(tool.folder / "m.onnx").name
    flags = "--streams", "1,2", "--batch", "4", "--concurrency", "4", "--limit", "output=match"
    outcome = tool("throughput", model, *flags, *FEW)
    one, two = (variant["settings"]["threads"]["effective"] for variant in outcome.variants)
    assert two == max(one // 2, 1) and "they share one session" in outcome.out
    [point] = points(outcome.variants[1])
    assert value(point, "items_per_second") == approx(4 * value(point, "requests_per_second"))
    crowded = tool("throughput", model, "--streams", "64", "-t", "64", "--concurrency", "1", *FEW)
    assert "runs 64 streams of 64 threads" in crowded.warnings["too_many_threads"]


def test_a_language_model_reads_and_generates_in_each_request(llama):
    flags = "-p", "8", "-n", "4", "--streams", "2", "--concurrency", "3"
    outcome = llama("throughput", "m.gguf", *flags, *FEW)
    [variant] = outcome.variants
    [point] = points(variant)
    assert variant["test"] == "pp8+tg4" and "they share the weights" in outcome.out
    assert value(point, "tokens_per_second") == approx(4 * value(point, "requests_per_second"))
    assert value(point, "prompt_tokens_per_second") == approx(2 * value(point, "tokens_per_second"))
    for window in point["windows"]:
        times = zip(window["samples_ns"], window["queue_ns"], window["token_ns"], strict=True)
        assert all(queue < tokens[0] and sum(tokens) <= whole for whole, queue, tokens in times)


@pytest.mark.long
def test_two_results_are_compared_under_load(tool):
    for name, ms in (("old", 5), ("new", 6)):
        (tool.folder / f"{name}.json").write_text(
            json.dumps(search(tool, steady(tool, ms=ms), "--limit", "mean=12ms").result)
        )
        (tool.folder / f"{name}-rate.json").write_text(
            json.dumps(serve(tool, steady(tool, ms=ms), "--rate", "100").result)
        )
    diff = tool("diff", "old.json", "new.json", "--limit", "requests_per_second=-5%", code=1)
    [row] = [row for row in diff.result["comparisons"] if row["measure"] == "capacity"]
    assert holds(row["speedup"], 111.1 / 147.4) and row["speedup"]["verdict"] == "slower"
    tool("diff", "new.json", "old.json", "--fail-slower", "5%")
    said = tool("diff", "old-rate.json", "new-rate.json", "--limit", "p99=+10%", code=1).out
    [tail] = [line for line in said.splitlines() if line.startswith("five, p99 at 100/s")]
    assert tail.endswith("slower than before.")
    tool("diff", "old-rate.json", "new.json", "--limit", "p99=+10%", code=(2, 4))
    (tool.folder / "run.json").write_text(json.dumps(tool.quick(steady(tool)).result))
    assert "only with another" in tool.refuses("diff", "run.json", "old.json")


def test_a_suite_runs_it(tool):
    job = {
        "name": "load",
        "experiment": "throughput",
        "variants": [steady(tool)],
        "rate": [50, 100],
        "launches": 3,
        "runs": 400,
        "limit": {"p99": "1s"},
    }
    outcome = tool(
        "suite",
        tool.write("s.yaml", json.dumps({"jobs": [job]})),
        "--html",
        "p.html",
        code=ANY_GATE,
    )
    [point, _] = points(outcome.result["jobs"][0]["result"]["variants"][0])
    assert "windows" not in point and "p99 under load" in (tool.folder / "p.html").read_text()


@pytest.mark.quick
@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("throughput --rate 0", "--rate"),
        ("throughput --rate 1,000", "could be one number or a sweep"),
        ("throughput --concurrency 1-100", "more than 64 points"),
        ("throughput --rate 1 --runs 2000000", "in one window, which is the limit"),
        ("throughput --streams 1,2 --limit p99=+5%", "compares variants at one load"),
        ("throughput --limit errors=1", "a percentage of the requests"),
        ("throughput --limit errors=+1%", "a percentage of the requests"),
        ("throughput --limit first_token=1s", "only a language model"),
        ("run --rate 5", "does not apply to 'inferlap run'"),
        ("run --limit queue=5ms", "Use 'inferlap throughput'"),
    ],
)
def test_what_cannot_be_asked_is_refused(tool, words, said):
    assert said in tool.refuses(*words.split(), steady(tool))


def test_streams_have_no_bearing_on_another_experiment(tool):
    assert "does not apply to 'inferlap idle'" in tool.refuses(
        "idle", steady(tool, flags=["--streams", "2"])
    )
    outcome = tool.quick("phases", steady(tool), env={"INFERLAP_STREAMS": "2"})
    assert "streams" not in outcome.variants[0]["settings"]
