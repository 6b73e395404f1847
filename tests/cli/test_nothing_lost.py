"""What the user gave is used or named, a gate checks something, and no file is lost."""

import json
import os
import signal

import models
import numpy as np
import pytest
from harness import QUICK, WHEEL_LIBRARY, wait_until
from results import save, variant


def unused(outcome):
    return "\n".join(
        w["message"] for w in outcome.result["warnings"] if w["code"] == "unused_setting"
    )


def suite_of(tool, defaults, **jobs):
    counts = {"launches": 1, "warmup": 0, "runs": 2}
    listed = {name: {"variants": variants} for name, variants in jobs.items()}
    return tool.write("s.yaml", json.dumps({"defaults": counts | defaults, "jobs": listed}))


@pytest.mark.parametrize("gate", ["--fail-slower=5%", "--limit=p99=+5%", "--limit=output=match"])
def test_a_gate_with_one_variant_exits_2(tool, gate):
    assert "there is no second" in tool.refuses(tool.puppet(), gate)
    alone = save(tool.folder / "r.json", variant("m", 1000, calls=50))
    assert tool("report", alone, gate, code=2).result["gate"]["verdict"] == "unchecked"
    suite = suite_of(tool, {}, a=[tool.puppet()], b=[tool.puppet()])
    assert "would check nothing" in tool.refuses("suite", suite, gate)


def test_a_suites_own_gate_must_check_something(tool):
    suite = suite_of(tool, {"fail_slower": "5%"}, a=[tool.puppet()], b=[tool.puppet()])
    assert "would check nothing" in tool.refuses("suite", suite)


def test_a_gate_must_check_one_of_the_named_jobs_but_not_of_a_share(tool):
    suite = suite_of(tool, {}, a=[tool.puppet()], b=[tool.puppet(), tool.puppet("new")])
    assert "would check nothing" in tool.refuses("suite", suite, "--only=a", "--fail-slower=5%")
    assert "these jobs" in unused(tool("suite", suite, "--shard=1/2", "--fail-slower=5%"))


def test_a_flag_that_every_variant_outranks_is_named(tool, encoder):
    said = unused(tool.quick(f"{encoder} -t 1", f"{encoder} -t 2", "-t", "4,8"))
    assert "--threads has no effect: every variant has a value of its own" in said


def test_a_gate_on_outputs_that_there_are_none_of_exits_2(tool):
    outcome = tool.quick(tool.puppet(), tool.puppet("new"), "--limit=output=close", code=2)
    assert "no outputs to compare" in outcome.out


def test_a_gate_may_not_leave_a_test_out(llama):
    said = llama.refuses("m.gguf", "m.gguf -n 0", "-p8", "-n4", "--fail-slower=5%")
    assert "would never check" in said and "tg4" in said


@pytest.mark.parametrize(
    ("flag", "first", "last"),
    [
        ("--runtime", "absent.so", WHEEL_LIBRARY),
        ("--expect", "absent.npz", "y.npz"),
        ("--inputs", "absent.npz", "x.npz"),
        ("--input", "x=zeros", "x=ones"),
        ("--dim", "n=4", "n=2"),
        ("--cpus", "0", "all"),
        ("--markdown", "a.md", "b.md"),
        ("--fail-slower", "5%", "1000000%"),
    ],
)
def test_a_flag_that_is_given_twice_is_named(tool, flag, first, last):
    model = models.identity(tool.folder / "m.onnx", shape=("n", 3)).name
    for name in "xy":
        np.savez(tool.folder / f"{name}.npz", **{name: np.ones((2, 3), "float32")})
    others = ("--inputs=x.npz",) if flag == "--expect" else ()
    outcome = tool.quick(model, model, *others, flag, first, flag, last, code=(0, 4))
    assert f"{flag}" in unused(outcome) and f"not '{first.rpartition('=')[2]}'" in unused(outcome)


def test_a_repeated_param_python_or_json_is_named(python):
    target = python.write("t.py", "def load(ctx):\n    ctx.param('ms')\n    return lambda: None")
    interpreters = ("--python=absent", "--python", python.env["INFERLAP_PYTHON"])
    said = unused(python.quick(target, "--param=ms=1", "--param=ms=2", *interpreters, "--json=a"))
    assert "'2' is used, and not '1'. To compare them, use --sweep param.ms=A,B." in said
    assert "--python was given more" in said and "--json was given more" in said
    assert unused(python.quick(target, "--param=ms=1", "--param=ms=1")) == ""


def test_a_repeated_flag_of_report_is_named(tool):
    saved = save(tool.folder / "r.json", variant("a", 1000), variant("b", 1000))
    said = tool.raw("report", saved, "--fail-slower=1%", "--fail-slower=9%").err
    assert "--fail-slower was given more than once" in said


@pytest.mark.parametrize(
    ("flags", "env", "said"),
    [
        (
            ["--provider=cpu", "--provider-option=device_id=1"],
            {},
            "no provider option such as 'device_id'",
        ),
        (["--inputs=more.npz"], {}, "also holds 'extra'"),
        (["--image-scale=imagenet"], {}, "no input is a PNG or JPEG"),
        (["--rtol=0.1"], {}, "no second variant"),
        ([], {"INFERLAP_MIN_COSINE": "0.99"}, "INFERLAP_MIN_COSINE"),
        (["--precision=1%"], {}, "the number of launches is fixed"),
    ],
)
def test_what_has_nothing_to_act_on_is_named(tool, flags, env, said):
    model = models.identity(tool.folder / "m.onnx").name
    np.savez(tool.folder / "more.npz", x=np.ones((2, 3), "float32"), extra=np.ones(1))
    assert said in unused(tool.quick(model, *flags, env=env))


def test_a_plain_run_has_nothing_unused(tool, encoder):
    assert unused(tool.quick(encoder, "-t1", "-t2")) == ""


def test_an_input_that_a_target_never_reads_is_named(python):
    target = python.write("t.py", "def load(ctx):\n    ctx.inputs['a']\n    return lambda: None")
    said = unused(python.quick(target, "--shape=a=2", "--shape=b=2"))
    assert "never read --shape b" in said and "--shape a" not in said


def test_a_suite_drops_no_flag_or_default(tool, encoder):
    suite = suite_of(tool, {}, a=[encoder])
    said = unused(tool("suite", suite, "--device=cuda", "-ngl=99"))
    assert said.count("does not apply to any job") == 2
    assert "does not apply to any job" in unused(
        tool("suite", suite_of(tool, {"n_gpu_layers": 99}, a=[encoder]))
    )


def test_a_time_that_cannot_be_kept_is_named(tool):
    outcome = tool(tool.puppet(load_ms=1000), "--time=100ms")
    assert "--time is 100 ms, and this took" in outcome.warnings["over_time"]


@pytest.mark.long
def test_idle_says_when_it_makes_fewer_trials_than_were_asked(tool):
    flags = ("--pause=0,1ms", "--runs=500", "--time=8s")
    outcome = tool("idle", tool.puppet(call_us=5000, real_clock=True), *flags)
    assert "Raise --time" in outcome.warnings["cut_short"]


def test_ctrl_c_before_anything_is_measured_leaves_a_good_file(tool):
    for name in ("good.json", "good.html"):
        tool.write(name, "what was there")
    hung = tool.puppet(fault="hang", at="load", journal="journal")
    process = tool.start(hung, "--json=good.json", "--html=good.html")
    wait_until(tool.journal)
    process.send_signal(signal.SIGINT)
    assert "good.json is left as it was" in tool.finish(process, 130).err
    assert {path.read_text() for path in tool.folder.glob("good.*")} == {"what was there"}


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    "command",
    [
        ("m.onnx", "--device-profile=given"),
        ("m.onnx --device-profile given",),
        ("m.onnx", "--session-option=config=given"),
        ("suite", "s.yaml"),
    ],
)
def test_a_report_may_not_replace_a_file_that_is_read(tool, command, link):
    models.identity(tool.folder / "m.onnx")
    tool.write("given", "threads: 1")
    tool.write("s.yaml", "profile: given\njobs: {a: {variants: m.onnx}}")
    if link:
        link(tool.folder / "given", tool.folder / "link")
    flags = ("--markdown", "link" if link else "./given", *QUICK)
    assert "a file that this command reads" in tool.refuses(*command, *flags)
    assert (tool.folder / "given").read_text() == "threads: 1"


def test_a_report_may_not_replace_the_result_that_it_shows(tool):
    old, new = (save(tool.folder / f"{name}.json", variant("m", 1000)) for name in ("old", "new"))
    for command in (("report", new), ("diff", old, new)):
        assert "this command reads" in tool.refuses(*command, "--csv", new)


def test_a_suites_report_may_not_replace_a_jobs_result(tool):
    suite = suite_of(tool, {}, a=[tool.puppet()])
    tool("suite", suite)
    assert "this command reads" in tool.refuses("suite", suite, "--csv=s-results/jobs/a.json")
