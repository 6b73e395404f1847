"""`inferlap suite`, on this machine."""

import json
import shlex
import signal
import subprocess

import models
import pytest
from harness import wait_until

COUNTS = "defaults: {launches: 2, warmup: 0, runs: 5}\n"


def jobs(tool, **variants):
    """A suite of puppets, each job with its list of variants."""
    lines = [f"  {name}: {{variants: {json.dumps(own)}}}\n" for name, own in variants.items()]
    return tool.write("s.yaml", f"{COUNTS}jobs:\n{''.join(lines)}")


def statuses(outcome):
    return {job["name"]: job["status"] for job in outcome.result["jobs"]}


def started(outcome):
    return [line.split("] ")[1] for line in outcome.err.splitlines() if line.startswith("[")]


SUITE = """\
name: Modèles
profile: lab.yaml
defaults:
  launches: "1"
  warmup: 0
  runs: 2
  dim: {sequence_length: 4}
  pause: [0, 1ms]
jobs:
  - name: première
    variants:
      - models/e.onnx
      - {model: models/e.onnx, name: "=plain", optimization: none}
    matrix:
      threads: [1, 2]
      dim: {batch_size: [3]}
  - name: cold
    experiment: idle
    variants: models/e.onnx --io-binding
    dim: ~
  - name: fixed
    variants: [models/fixed.onnx]
"""


@pytest.fixture
def lab(tool):
    models.encoder(tool.folder / "lab/models/e.onnx")
    models.identity(tool.folder / "lab/models/fixed.onnx")
    tool.write("lab/lab.yaml", "threads: 1\nflush_denormals: yes")
    tool.write("lab/s.yaml", SUITE)
    return tool


@pytest.mark.long
def test_defaults_profile_matrix_and_paths(lab):
    outcome = lab("suite", "lab/s.yaml")
    _, second, cold, _ = (job["result"] for job in outcome.result["jobs"])
    assert list(statuses(outcome)) == [
        *(f"première threads={threads} batch_size=3" for threads in (1, 2)),
        *("cold", "fixed"),
    ]
    settings = second["variants"][1]["settings"]
    assert (settings["threads"]["effective"], settings["flush_denormals"]["source"]) == (
        2,
        "profile",
    )
    assert second["variants"][1]["inputs"][0]["shape"] == [3, 4]
    assert cold["variants"][0]["inputs"][0]["shape"] == [1, 128]
    folder = lab.folder / "lab/s-results"
    assert "Modèles" in (folder / "summary.md").read_text()
    for job in outcome.result["jobs"]:
        assert (
            job["page"] in (folder / "index.html").read_text() and (folder / job["page"]).exists()
        )
        words = shlex.split(job["result"]["command"])[1:]
        subprocess.run(
            [lab.build / "inferlap", *words], cwd=lab.folder / "lab", env=lab.env, check=True
        )
    assert lab.raw("report", folder, "--markdown=-").out == (folder / "summary.md").read_text()


def test_a_default_gate_reaches_only_the_jobs_that_compare(tool):
    suite = jobs(tool, pair=[tool.puppet(), tool.puppet("new")], alone=[tool.puppet()])
    tool.write(suite, "fail-slower: 5%\n" + (tool.folder / suite).read_text())
    pair, alone = (job["result"] for job in tool("suite", suite).result["jobs"])
    assert pair["gate"]["verdict"] == "pass" and "gate" not in alone


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_it_is_the_same_suite_however_it_is_saved(lab, encoding):
    clean = lab("suite", "lab/s.yaml", "--dry-run").result["jobs"]
    text = SUITE.replace("runs: 2", "runs: '2'").replace("\n", " \r\n")
    (lab.folder / "lab/s.yaml").write_bytes(f"# note\n{text}".encode(encoding))
    assert lab("suite", "lab/s.yaml", "--dry-run").result["jobs"] == clean


def test_a_dry_run_lists_and_writes_nothing(tool):
    tool.write("s.yaml", f"jobs:\n  a: {{variants: {json.dumps([tool.puppet()] * 2)}}}")
    out = tool.raw("suite", "s.yaml", "--dry-run").out
    assert "up to 18 s, or 60 s if slow" in out and not (tool.folder / "s-results").exists()
    assert "in up to 5 s." in tool.raw("suite", "s.yaml", "--dry-run", "--time=5s").out


@pytest.mark.long
def test_only_what_changed_is_redone(lab):
    def again(*flags):
        return [name.split()[0] for name in started(lab("suite", "lab/s.yaml", *flags))]

    assert len(again()) == 4 and again() == []
    lab.write("lab/s.yaml", "# moved down\n" + SUITE.replace("[0, 1ms]", "[0, 2ms]"))
    assert again() == ["cold"]
    models.identity(lab.folder / "lab/models/fixed.onnx", shape=(4,))
    assert again() == ["fixed"]
    lab.write("lab/lab.yaml", "threads: 2 # the matrix outranks it\nflush_denormals: yes")
    assert again() == ["cold", "fixed"]
    assert again("--redo", "--only", "première") == ["première"] * 2
    assert any((lab.folder / "lab/s-results/jobs/earlier").glob("cold.*.json"))


def test_swapped_input_files_are_a_change_and_a_slip_in_a_default_is_not_ignored(tool):
    def fingerprints():
        return [job["fingerprint"] for job in tool("suite", "s.yaml", "--dry-run").result["jobs"]]

    tool.write("t.py", "load = print")
    models.encoder(tool.folder / "e.onnx")
    text = "dim: {sequence_length: 2}\n"
    text += "jobs: {a: {param: {x: x.txt, y: y.txt}, matrix: {model: [t.py]}},"
    tool.write("s.yaml", text + " b: {variants: e.onnx}}")
    tool.write("x.txt", "1"), tool.write("y.txt", "2")
    before = fingerprints()
    tool.write("x.txt", "2"), tool.write("y.txt", "1")
    assert [old == new for old, new in zip(before, fingerprints(), strict=True)] == [False, True]
    tool.write("s.yaml", text.replace("length", "lenght") + " b: {variants: e.onnx}}")
    assert "s.yaml:1: dim: no model of any job" in tool.refuses("suite", "s.yaml")


def test_a_changed_runtime_is_redone(llama):
    runtime = llama.folder / "libonnxruntime.so"
    runtime.write_bytes((llama.build / "tests/vendor_onnxruntime.so").read_bytes())
    models.identity(llama.folder / "m.onnx")
    llama.write("s.yaml", "jobs: {a: {variants: m.onnx, runtime: ./libonnxruntime.so}}")
    before = llama("suite", "s.yaml", "--dry-run").result["jobs"][0]["fingerprint"]
    runtime.write_bytes(runtime.read_bytes() + b"patched")
    assert llama("suite", "s.yaml", "--dry-run").result["jobs"][0]["fingerprint"] != before


def test_a_failure_stops_nothing_and_is_tried_again_but_a_slowdown_stands(tool):
    broken = [tool.puppet(fault="crash", at="load")]
    suite = jobs(
        tool, a=broken, b=[tool.puppet(), tool.puppet("new", call_us=900)], c=[tool.puppet()]
    )
    outcome = tool("suite", suite, "--fail-slower=5%", code=3)
    assert (
        statuses(outcome) == {"a": "failed", "b": "slower", "c": "ok"} and "SIGSEGV" in outcome.err
    )
    assert started(tool("suite", suite, "--fail-slower=5%", code=3)) == ["a"]
    assert "keeping 2 finished" in tool("suite", suite, "--fail-slower=5%", "--only=c", code=3).err
    assert started(tool("suite", suite, "--fail-slower=5%", "--only=b", "--out=b", code=1)) == ["b"]


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGKILL, -9), (signal.SIGINT, 130)])
def test_killed_midway_it_loses_no_finished_job(tool, ending, code):
    slow = tool.puppet(load_ms=1500, journal="journal")
    suite = jobs(tool, a=[tool.puppet()], b=[slow], c=[tool.puppet()])
    process = tool.start("suite", suite)
    wait_until(tool.journal)
    process.send_signal(ending)
    tool.finish(process, code)
    finished = (tool.folder / "s-results/jobs/a.json").read_bytes()
    assert statuses(tool("report", "s-results", code=3))["a"] == "ok"
    assert started(tool("suite", suite)) == ["b", "c"]
    assert (tool.folder / "s-results/jobs/a.json").read_bytes() == finished


def test_shares_merge(tool):
    suite = jobs(tool, **{name: [tool.puppet()] for name in ("a", "A", "../c")})
    assert started(tool("suite", suite, "--shard=1/2", "--out=one")) == ["a", "../c"]
    assert started(tool("suite", suite, "--shard=2/2", "--out=two")) == ["A"]
    assert statuses(tool("report", "one", code=3))["A"] == "missing"
    merged = tool("report", "two", "one", "--out=all", "--html=all.html", "--csv=all.csv")
    assert statuses(merged) == {"a": "ok", "A": "ok", "../c": "ok"}
    assert len(list((tool.folder / "all/jobs").glob("*.json"))) == 3
    assert started(tool("suite", suite, "--out=all")) == []
    assert "I from 1 to N" in tool.refuses("suite", suite, "--shard=0/2")
    assert "not a suite's folder" in tool.refuses("report", "one", "scratch")


@pytest.mark.parametrize(
    ("job", "said"),
    [
        (
            "{variants: e.onnx, threds: 2}",
            "s.yaml:3: there is no key 'threds'\nhint: Did you mean 'threads'?",
        ),
        ("{varaints: e.onnx}", "Did you mean 'variants'?"),
        ("{variants: e.onnx, experiment: idel}", "Did you mean 'idle'?"),
        ("{variants: e.onnx, threads: many}", "s.yaml:3: threads: 'many' is not a whole"),
        ("{variants: e.onnx, pause: 1s}", "s.yaml:3: pause: it does not apply to 'run'"),
        ("{variants: e.onnx, ngl: 3}", "s.yaml:3: ngl does not apply to any"),
        ("{variants: e.onnx, html: a.html}", "not a setting of a job"),
        ("{variants: e.onnx, fail_slower: 5%}", "there is no second"),
        ("{variants: e.onnx, dim: {sequence: 3}}", "sequence_length"),
        ("\n    variants:\n      - e.onnx\n      - absent.onnx", "s.yaml:6: "),
        ("{variants: [e.onnx --thread 2]}", "s.yaml:3: there is no flag --thread"),
        ("{variants: [{model: e.onnx, runs: 2}]}", "for the whole job"),
        ("{variants: [{name: x}]}", "has no 'model'"),
        ("{variants: e.onnx, slurm: {time: 30m}}", "SBATCH_TIMELIMIT"),
        ("{variants: e.onnx -t1, matrix: {threads: [1, 2]}}", "every variant has a value"),
        ("{threads: 1}", "has no 'variants'"),
        ("{variants: e.onnx, name: good}", "a job named 'good' at s.yaml:2 too"),
        ("{variants: e.onnx, matrix: {threads: []}}", "a list with something in it"),
        (
            "{variants: e.onnx, matrix: {t: &n [1,2,3,4,5,6], seed: *n, runs: *n, warmup: *n}}",
            "more than 1000 jobs",
        ),
    ],
)
def test_the_whole_file_is_checked_first(tool, job, said):
    models.encoder(tool.folder / "e.onnx")
    tool.write("s.yaml", f"jobs:\n  good: {{variants: e.onnx}}\n  bad: {job}\n")
    assert said in tool.refuses("suite", "s.yaml") and not (tool.folder / "s-results").exists()


def test_checking_a_job_reads_its_model_no_more_often_than_a_command_does(plain_tool):
    def opens(*arguments):
        command = ["strace", "-e", "trace=openat", plain_tool.build / "inferlap", *arguments]
        options = {"cwd": plain_tool.folder, "env": plain_tool.env, "text": True, "check": True}
        return subprocess.run(command, capture_output=True, **options).stderr.count('"m.onnx"')

    models.identity(plain_tool.folder / "m.onnx")
    suite = jobs(plain_tool, a=["m.onnx"])
    assert opens("suite", suite, "--dry-run") == opens("m.onnx", "--launches=1", "--runs=1") > 0


def test_a_task_is_one_exact_job_whatever_it_inherits(tool):
    suite = jobs(tool, a=[tool.puppet()], b=[tool.puppet()])
    inherited = {"INFERLAP_SLURM": "1", "INFERLAP_SHARD": "1/2", "INFERLAP_ONLY": "a"}
    for _ in range(2):
        assert started(tool("suite", suite, "--task=b", env=inherited)) == ["b"]
    assert [path.name for path in (tool.folder / "s-results").iterdir()] == ["jobs"]
    for flag in ("--only=a", "--shard=1/2", "--slurm"):
        assert "cannot go with" in tool.refuses("suite", suite, "--task=b", flag)
        assert "cannot go with" in tool.refuses("suite", suite, flag, env={"INFERLAP_TASK": "b"})
    assert "no job named 'c'" in tool.refuses("suite", suite, "--task=c")


def test_with_no_index_a_matrix_is_still_picked_by_its_name(tool):
    job = {"variants": [tool.puppet()], "matrix": {"threads": [1, 2]}}
    suite = tool.write("s.yaml", f"{COUNTS}jobs: {{a: {json.dumps(job)}}}")
    assert len(started(tool("suite", suite, "--only=a", "--no-index"))) == 2
    assert not (tool.folder / "s-results/index.html").exists()


def test_the_index_shows_a_dispatch_job_without_its_samples(llama):
    suite = llama.write("s.yaml", f"{COUNTS}jobs: {{a: {{experiment: dispatch, ops: '4,8'}}}}")
    llama("suite", suite)
    page = (llama.folder / "s-results/index.html").read_text()
    assert "each node" in page and "nan steps" not in page


def test_a_job_whose_name_is_not_utf8_is_found_again(tool):
    models.identity(tool.folder / "m.onnx").rename(tool.folder / "\udce9.onnx")
    suite = tool.write("s.yaml", COUNTS + "jobs: {a: {matrix: {model: [{model: $M}]}}}")
    tool.env["M"] = "\udce9.onnx"
    assert len(started(tool("suite", suite))) == 1
    assert started(tool("suite", suite)) == []
    assert list(statuses(tool("report", "s-results")).values()) == ["ok"]
