"""Measuring over a set of requests: the order, the figures, the outputs and the reports."""

import json
import subprocess

import models
import numpy as np
import pytest
from harness import ROOT, memory_cap, samples, write_target
from models import node, port

SLEEPER = """
def load(ctx):
    scale = float(ctx.param("scale", 1))
    return lambda: take(int(scale * ctx.inputs["us"].item()))
"""


def timed_set(tool, times_us):
    return tool.write("r.jsonl", "".join(f'{{"us": {us}}}\n' for us in times_us))


def fixed(launches, runs):
    return "--launches", str(launches), "--runs", str(runs), "--warmup", "1"


def met(variant):
    return [r for launch in variant["launches"] for b in launch["blocks"] for r in b["requests"]]


def figure(variant, name):
    return variant["measures"][name]["value"]


@pytest.mark.parametrize("seed", ["0", "1", "2"])
@pytest.mark.parametrize(("runs", "covered"), [(20, 100), (70, 350), (120, 400)])
def test_a_sorted_file_and_a_short_run_skew_nothing(exact, seed, runs, covered):
    requests = timed_set(exact, [100] * 360 + [1000] * 40)
    outcome = exact(
        write_target(exact, SLEEPER), "--requests", requests, "--seed", seed, *fixed(5, runs)
    )
    [variant] = outcome.variants
    assert (variant["requests"]["count"], variant["requests"]["covered"]) == (400, covered)
    assert figure(variant, "median") == 100_000
    assert figure(variant, "mean") == pytest.approx(190_000, rel=0.1 if covered < 400 else 1e-9)
    assert figure(variant, "items_per_second") == pytest.approx(1e9 / figure(variant, "mean"))
    assert runs < 70 or figure(variant, "p99") == 1_000_000
    assert ("all were timed" if covered == 400 else f"{covered} were timed") in outcome.out


def test_a_request_counts_once_however_often_it_was_timed(exact):
    requests = timed_set(exact, [100, 200, 900])
    [variant] = exact(write_target(exact, SLEEPER), "--requests", requests, *fixed(1, 7)).variants
    assert np.mean(samples(variant)) != 400_000 == pytest.approx(figure(variant, "mean"))


@pytest.mark.long
def test_an_open_ended_run_goes_on_until_the_set_is_covered(exact):
    requests = timed_set(exact, [100] * 3000)
    outcome = exact(write_target(exact, SLEEPER), "--requests", requests, "--time", "10min")
    assert outcome.variants[0]["requests"]["covered"] == 3000
    assert outcome.result["sampling"]["stopped_by"] == "precision"


@pytest.mark.parametrize("flags", [(), ("--exclusive",)])
def test_pairs_are_of_the_same_request(exact, flags):
    requests = timed_set(exact, np.random.default_rng(0).integers(1, 100, 50) * 100)
    pair = write_target(exact, SLEEPER), "t.py --param scale=0.97 --name new"
    old, new = exact(*pair, "--requests", requests, *flags, *fixed(3, 11)).variants
    assert met(old) == met(new) and len(set(met(old))) == 33
    assert old["requests"]["sha256"] == new["requests"]["sha256"]
    assert (new["speedup"]["low"], new["speedup"]["high"]) == pytest.approx((1 / 0.97,) * 2, 1e-3)
    assert new["measures"]["items_per_second"]["change"]["value"] == pytest.approx(1 / 0.97, 1e-3)


@pytest.mark.long
def test_variants_of_unlike_speed_stay_in_step(exact):
    requests = timed_set(exact, range(100, 900))
    pair = write_target(exact, SLEEPER), "t.py --param scale=20 --name slow"
    quick, slow = exact(*pair, "--requests", requests, "--launches", "2").variants
    assert met(quick) == met(slow) and slow["speedup"]["value"] == pytest.approx(0.05)


def test_the_seed_fixes_the_order(exact):
    arguments = write_target(exact, SLEEPER), "--requests", timed_set(exact, range(1, 40))
    orders = [met(exact.quick(*arguments, "--seed", seed).variants[0]) for seed in "112"]
    assert orders[0] == orders[1] != orders[2]


@pytest.mark.long
def test_limits_on_items_and_the_slowest_requests(exact):
    arguments = write_target(exact, SLEEPER), "--requests", timed_set(exact, [500] * 8 + [900, 100])
    arguments += (*fixed(6, 30), "--items", "4")
    outcome = exact(*arguments, "--limit", "items_per_second=6000", "--verbose")
    assert figure(outcome.variants[0], "items_per_second") == pytest.approx(8000)
    assert outcome.out.split("slowest")[1].splitlines()[1].split()[0] == "r.jsonl:9"
    exact(*arguments, "--limit", "items_per_second=10000", code=1)


def test_a_saved_result_gives_the_same_reports_and_a_diff_minds_the_set(exact):
    target = write_target(exact, SLEEPER)
    for name, times in ("a", range(100, 130)), ("b", range(100, 131)):
        flags = "--requests", timed_set(exact, times), "--json", f"{name}.json", *fixed(3, 30)
        printed = exact.raw(target, *flags).out
    assert exact.raw("report", "b.json").out == printed
    assert "different_work" not in exact("diff", "a.json", "a.json").warnings
    assert "the same requests" in exact("diff", "a.json", "b.json").warnings["different_work"]


def test_a_diff_goes_by_request_where_the_median_lies_between_two(exact):
    flags = "--requests", timed_set(exact, [100, 1000]), *fixed(4, 7)
    for name, scale in ("a", 1), ("b", 1.3):
        exact.raw(write_target(exact, SLEEPER), *flags, f"--param=scale={scale}", f"--json={name}")
    assert exact("diff", "a", "a", "--fail-slower=5", "--limit=median=+5%").result["gate"]["checks"]
    [row] = exact("diff", "a", "b", "--fail-slower=5", code=1).result["comparisons"]
    for ratio in 1 / row["speedup"]["low"], row["measures"]["median"]["change"]["low"]:
        assert ratio == pytest.approx(1.3, 1e-3)


def test_a_part_that_missed_the_largest_requests_clears_no_limit_on_the_mean(exact):
    lines = "".join(json.dumps({"us": 100, "x": [0] * n}) + "\n" for n in [1] * 999 + [5000])
    arguments = write_target(exact, SLEEPER), "--requests", exact.write("r.jsonl", lines)
    outcome = exact(*arguments, *fixed(3, 10), "--limit=mean=1s", "--limit=median=1s", code=4)
    assert [check["verdict"] for check in outcome.result["gate"]["checks"]] == ["undecided", "pass"]
    assert "skewed_part" in outcome.warnings and "timed (3%), of 2 values" in outcome.out
    assert "skewed_part" not in exact(*arguments, *fixed(3, 400), "--limit=mean=1s").warnings


def test_a_limit_on_outputs_needs_every_request(plain_tool):
    models.identity(plain_tool.folder / "m.onnx", shape=("n", 1))
    flags = "m.onnx", "m.onnx", "--limit=output=match", "--requests", "r.csv"
    plain_tool.write("r.csv", "x\n" + "1\n" * 50_000)
    [check] = plain_tool(*flags, "--time=0.2s", code=4).result["gate"]["checks"]
    assert "only some requests were compared" in check["detail"]
    plain_tool.write("r.csv", "x\n1\n2\n")
    plain_tool.raw(*flags, *fixed(1, 2), "--json=a.json")
    plain_tool("diff", "a.json", "a.json", "--limit=output=match", code=4)


def test_every_shape_is_warmed_where_a_new_one_is_slow(python):
    source = """
    import time
    def load(ctx):
        seen = set()
        def call():
            size = ctx.inputs["x"].size
            time.sleep(0 if size in seen else 0.4)
            seen.add(size)
        return call
    """
    shapes = [f"--shape=x={size}" for size in range(1, 6)]
    outcome = python(write_target(python, source), *shapes, "--rotate", *fixed(1, 10))
    assert max(samples(outcome.variants[0])) < 0.4e9


def test_an_answer_that_is_kept_is_noticed(exact):
    source = """
    import functools
    def load(ctx):
        answer = functools.cache(lambda us: take(us))
        return lambda: (take(10), answer(ctx.inputs["us"].item()))[0]
    """
    arguments = write_target(exact, source), "--requests", timed_set(exact, range(900, 920))
    outcome = exact(*arguments, *fixed(1, 60))
    assert "when that comes again" in outcome.warnings["cached_input"]
    assert "holds only if yours repeat" in outcome.answer


@pytest.mark.parametrize(
    "body",
    [
        "us = ctx.inputs['us']; return lambda: us",
        "return functools.cache(lambda: ctx.inputs['us'])",
    ],
)
def test_a_target_that_keeps_its_first_inputs_fails(python, body):
    source = f"import functools\ndef load(ctx):\n    {body}\n"
    outcome = python.quick(
        python.write("t.py", source), "--requests", timed_set(python, [1, 2]), code=3
    )
    assert "did not read ctx.inputs" in outcome.err


def test_a_target_may_keep_the_arrays_and_move_them_in_reset(exact):
    source = """
    def load(ctx):
        class Model:
            seen = []
            def reset(self):
                take(5000)
                self.seen.append(ctx.inputs["us"])
            def __call__(self):
                assert all(100 <= us <= 300 for us in self.seen)
                take(self.seen[-1].item())
        return Model()
    """
    arguments = write_target(exact, source), "--requests", timed_set(exact, [100, 200, 300])
    assert set(samples(exact(*arguments, *fixed(1, 30)).variants[0])) == {1e5, 2e5, 3e5}


def test_a_request_that_fails_is_named(python):
    source = "def load(ctx):\n    return lambda: 1 // (ctx.inputs['us'].item() - 7)\n"
    arguments = python.write("t.py", source), "--requests", timed_set(python, range(30))
    assert "on r.jsonl:8: ZeroDivisionError" in python(*arguments, *fixed(1, 30), code=3).err


C_TARGET = """
#include <inferlap/adapter.h>
#include <time.h>
static const int64_t *us;
static void take(int64_t n) { nanosleep(&(struct timespec){0, 1000 * n}, 0); }
static int load(const ilap_host *host, const char *path, void **state) {
    us = host->input(0)->data;
    return 0;
}
static int bind(void *state, const ilap_tensor *inputs, size_t count) {
    take(7000);
    us = inputs[0].data;
    return 0;
}
static int run(void *state) { return take(*us), 0; }
const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter table = {sizeof table, .open = load, .run = run, .bind = BIND};
    return &table;
}
"""


def test_a_c_target_is_bound_outside_the_timing(exact):
    def build(bind):
        command = ["cc", "-shared", "-fPIC", f"-I{ROOT}/include", f"-DBIND={bind}", "t.c", "-ot.so"]
        subprocess.run(command, cwd=exact.folder, check=True)

    exact.write("t.c", C_TARGET)
    arguments = "./t.so", "--requests", timed_set(exact, [100, 200, 300])
    build("bind")
    assert set(samples(exact.quick(*arguments).variants[0])) == {1e5, 2e5, 3e5}
    build("0")
    assert "cannot meet requests" in exact.quick(*arguments, code=3).err


def test_phases_and_idle(exact):
    source = """
    def load(ctx):
        def call():
            with ctx.phase("fixed"):
                take(100)
            with ctx.phase("sized"):
                take(ctx.inputs["us"].item())
        return call
    """
    arguments = write_target(exact, source), "--requests", timed_set(exact, [100, 200, 900])
    phases = exact("phases", *arguments, *fixed(2, 6)).variants[0]["phases"]
    assert [row["mean_ns"] for row in phases if row["kind"] == "span"] == [1e5, 4e5]
    outcome = exact("idle", *arguments, "t.py --name twin", "--pause", "0,1ms", *fixed(1, 3))
    assert outcome.variants[0]["requests"]["covered"] == 3
    for point in outcome.variants[1]["idle"]["points"]:
        assert point["penalty"]["value"] == point["speedup"]["value"] == 1


def rows(tool, lengths):
    lines = (json.dumps({"input_ids": [3] * length}) for length in lengths)
    return tool.write("ids.jsonl", "\n".join(lines))


def test_a_profile_is_of_the_requests(tool, encoder):
    outcome = tool("profile", encoder, "--requests", rows(tool, range(1, 9)), *fixed(2, 8))
    profile = outcome.variants[0]["profile"]
    assert "Gather" in {op["name"] for op in profile["operators"]}
    assert profile["overhead"]["value"] > 0 and profile["launches"][0]["calls"] == 5


@pytest.mark.parametrize("flags", [(), ("--io-binding",)])
def test_time_against_size_is_in_every_report(tool, encoder, flags):
    arguments = encoder, "--requests", rows(tool, [2, 3, 40, 41, 900]), "--html", "r.html"
    outcome = tool.quick(*arguments, *flags)
    table = outcome.out.split("\nsize")[1].split("\n\n")[0].splitlines()[1:]
    assert [line.split("  ")[0] for line in table] == [
        "2 to 3 tokens",
        "40 to 41 tokens",
        "900 tokens",
    ]
    assert "Time against size" in (tool.folder / "r.html").read_text()


def clipping_pair(tool, folder="set", count=40, odd=17):
    """The second model is wrong on one request alone."""
    inputs = [port("x", "f4", [1, "n"])]
    models.identity(tool.folder / "a.onnx", shape=(1, "n"))
    models.save(
        tool.folder / "b.onnx",
        [node("Min", ["x", "top"], ["y"])],
        inputs,
        ["y"],
        {"top": np.float32(9)},
    )
    (tool.folder / folder).mkdir()
    for i in range(count):
        x = np.linspace(0, 500 if i == odd else 1, i + 2, dtype="f4")
        np.savez(tool.folder / folder / f"{i}.npz", x=x)
    return "a.onnx", "b.onnx", "--requests", folder


@pytest.mark.parametrize("flags", [(), ("--exclusive",)])
def test_outputs_are_compared_over_the_whole_set(tool, flags):
    arguments = *clipping_pair(tool), *flags
    outcome = tool.quick(*arguments, "--limit", "output=close", code=1)
    output = outcome.variants[1]["output"]
    assert (output["verdict"], output["request"]) == ("differs", "set/17.npz")
    assert (output["requests"], output["requests_apart"]) == (40, 1)
    assert "at worst, on set/17.npz; all 40 requests were compared" in outcome.out
    assert "for set/17.npz" in tool.quick(*arguments, "--min-cosine", "0.99", code=3).err


def test_batches_are_padded_under_a_mask_and_compared_size_by_size(tool, encoder):
    models.encoder(tool.folder / "other.onnx")
    arguments = "--requests", rows(tool, range(1, 11)), "--batch", "1,4"
    outcome = tool.quick(encoder, "other.onnx", *arguments)
    assert [v["speedup"]["baseline"] for v in outcome.variants[2:]] == outcome.names[:2]
    four = outcome.variants[3]
    ids, mask = four["inputs"]
    assert ids["shape"] == mask["shape"] and ids["shape"][0] == 4 and mask["min"] == 0
    assert (four["requests"]["covered"], four["requests"]["batch"]) == (10, 4)
    assert figure(four, "items_per_second") * figure(four, "mean") == pytest.approx(4e9)
    assert "different_work" not in outcome.warnings


def test_a_fixed_shape_is_filled_and_its_padding_is_not_compared(tool):
    models.encoder(tool.folder / "static.onnx", shape=(2, 16))
    nodes = [node("Gather", ["table", "input_ids"], ["hidden"])]
    inputs = [port(name, "i8", ["batch", "length"]) for name in ("input_ids", "attention_mask")]
    table = np.random.default_rng(0).normal(size=(50, 16)).astype("f4")
    models.save(tool.folder / "free.onnx", nodes, inputs, ["hidden"], {"table": table})
    static, free = tool.quick(
        "static.onnx", "free.onnx", "--requests", rows(tool, range(1, 9))
    ).variants
    assert static["inputs"][0]["shape"] == [2, 16] and free["inputs"][0]["shape"][1] <= 8
    assert free["output"]["verdict"] == "match" and free["requests"]["batch"] == 2
    assert "fixed batch of 2" in tool.refuses(
        "static.onnx", "--requests", "ids.jsonl", "--batch", "3"
    )
    message = tool.refuses("static.onnx", "--requests", rows(tool, [4, 17]))
    assert "ids.jsonl:2: it has 17 tokens" in message


def test_a_batch_with_no_files(tool, encoder):
    outcome = tool.quick(encoder, "--batch", "2,8")
    assert [(v["inputs"][1]["shape"], v["items"]) for v in outcome.variants] == [
        ([2, 128], 2),
        ([8, 128], 8),
    ]
    assert "items/s" in outcome.out and "items/s" not in tool.quick(encoder).out
    models.identity(tool.folder / "fixed.onnx")
    assert "That size is fixed" in tool.refuses("fixed.onnx", "--batch", "8")


@pytest.mark.parametrize(
    "flags", ["--dim batch=1,64", "--batch 1,64", "--shape x=1x4 --shape x=64x4"]
)
def test_one_session_meets_sizes_in_turn(tool, flags):
    models.identity(tool.folder / "m.onnx", shape=("batch", 4))
    first, second = tool("m.onnx", "m.onnx", *flags.split(), "--rotate", *fixed(1, 20)).variants
    assert met(first) == met(second) in ([0, 1] * 10, [1, 0] * 10)
    assert [timed["size"] for timed in first["requests"]["timed"]] == [4, 256]
    assert figure(first, "items_per_second") * figure(first, "mean") == pytest.approx(32.5e9)
    assert "only one size" in tool.refuses("m.onnx", "--rotate")


@pytest.mark.long
def test_memory_does_not_grow_with_the_set(plain_tool):
    """The set holds 800 MiB, and the program and its worker may each have half of that."""
    models.save(
        plain_tool.folder / "m.onnx",
        [node("ReduceMax", ["x"], ["y"])],
        [port("x", "f4", [1, "n"])],
        ["y"],
    )
    (plain_tool.folder / "set").mkdir()
    np.save(plain_tool.folder / "set/0.npy", np.zeros((1, 1 << 20), "f4"))
    for i in range(1, 200):
        (plain_tool.folder / f"set/{i}.npy").symlink_to("0.npy")
    arguments = "m.onnx", "--requests", "set", "--threads", "1", *fixed(1, 200)
    [variant] = plain_tool(*arguments, preexec_fn=memory_cap(400)).variants
    assert variant["requests"]["covered"] == 200 and variant["peak_rss_bytes"] < 120 << 20


HOARDER = """
import collections, time

def load(ctx):
    met, kept = collections.Counter(), []
    def call():
        request = ctx.inputs["n"].item()
        met[request] += 1
        if met[request] <= {meetings}:
            kept.append(b"x" * ({mib} << 20))
        time.sleep(0.02)
    return call
"""


@pytest.mark.parametrize(("meetings", "mib", "is_leak"), [(2, 8, False), (1000, 2, True)])
def test_memory_that_is_reserved_for_each_request_is_no_leak(plain_tool, meetings, mib, is_leak):
    target = plain_tool.write("t.py", HOARDER.format(meetings=meetings, mib=mib))
    requests = plain_tool.write("r.jsonl", "".join(f'{{"n": {n}}}\n' for n in range(10)))
    outcome = plain_tool(target, "--requests", requests, *fixed(2, 50))
    assert ("memory_grows" in outcome.warnings) == is_leak


def test_a_suite_runs_a_job_again_when_a_request_changes(tool):
    clipping_pair(tool, "set", 3)
    tool.write(
        "s.yaml", "jobs:\n- {name: j, variants: [a.onnx], requests: set, launches: 1, runs: 3}\n"
    )

    def fingerprint():
        return tool("suite", "s.yaml").result["jobs"][0]["fingerprint"]

    before = fingerprint()
    assert fingerprint() == before
    np.savez(tool.folder / "set/1.npz", x=np.ones(7, "f4"))
    assert fingerprint() != before


def test_streams_meet_every_request_between_them(python):
    target = python.write("t.py", "def load(ctx):\n    return lambda: ctx.inputs['x'].sum()\n")
    rows = python.write("r.jsonl", "\n".join(f'{{"x": [{i}.5]}}' for i in range(24)))
    counts = "--launches=2", "--runs=12", "--warmup=1"
    [variant] = python(target, "--requests", rows, "--streams=2", *counts).variants
    assert variant["requests"]["covered"] == 24
