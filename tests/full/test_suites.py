"""The example suite, on this machine and through a real Slurm."""

import os
import re
import signal

import pytest
from harness import ANY_GATE, CONDA_LLAMAS, ROOT, wait_until
from slurm_cluster import puppets, running

EXAMPLE = ROOT / "examples/suite/suite.yaml"
BRIEF = ("--out=out", "--launches=2", "--warmup=1", "--runs=5")
EXPERIMENTS = ["run", "run", "profile", "idle", "phases", "dispatch"]


@pytest.fixture
def example(plain_tool, hub_file):
    for name in ("model", "model_quantized"):
        hub_file("Xenova/all-MiniLM-L6-v2", f"onnx/{name}.onnx")
    plain_tool.env["LLAMA_CPP"] = str(CONDA_LLAMAS["9222"])
    return plain_tool


@pytest.fixture(scope="module")
def cluster():
    with running(16817) as started:
        yield started


@pytest.fixture
def slurm(example, cluster):
    example.env["SLURM_CONF"] = cluster.conf
    yield example
    cluster.clear()


def finished(outcome):
    ended = ("ok", "slower", "undecided")
    return [job["experiment"] for job in outcome.result["jobs"] if job["status"] in ended]


def test_killed_midway_the_example_resumes(example):
    process = example.start("suite", EXAMPLE, *BRIEF)
    wait_until((example.folder / "out/jobs/operators.json").exists)
    process.kill()
    example.finish(process, -9)
    saved = {path: path.read_bytes() for path in (example.folder / "out/jobs").glob("*.json")}
    outcome = example("suite", EXAMPLE, *BRIEF, code=ANY_GATE)
    assert finished(outcome) == EXPERIMENTS and f"keeping {len(saved)} finished" in outcome.err
    assert 3 <= len(saved) < 6 and all(path.read_bytes() == data for path, data in saved.items())


def test_the_example_through_slurm_gives_the_same_results(slurm):
    outcome = slurm("suite", EXAMPLE, *BRIEF, "--slurm", code=ANY_GATE)
    assert finished(outcome) == EXPERIMENTS and outcome.err.count("submitted array") == 1
    assert "keeping 6 finished" in slurm("suite", EXAMPLE, *BRIEF, code=ANY_GATE).err


def test_a_jobs_needs_are_passed_on(slurm, cluster):
    needs = {"slurm": {"partition": "lab", "constraint": "fast", "gres": "card:1"}}
    outcome = slurm("suite", puppets(slurm, **{"a $b": {}, "card": needs, "c": {}}), "--slurm")
    plain, special = re.findall(r"submitted array (\d+)", outcome.err)
    shown = cluster("scontrol", "show", "job", special)
    for fact in ("Partition=lab", "Features=fast", "card:1", "OverSubscribe=NO", "NumNodes=1"):
        assert fact in shown
    assert cluster("scontrol", "show", "job", plain).count("Partition=main") == 2


def test_a_jobs_needs_are_checked_before_any_is_submitted(slurm, cluster):
    suite = puppets(slurm, a={}, b={"partition": "absent"})
    assert re.search(r"b: sbatch failed: .*partition", slurm.refuses("suite", suite, "--slurm"))
    assert not cluster("squeue", "-h")


def test_lost_and_cancelled_tasks_are_reported_and_resumed(slurm, cluster):
    slow = {"load_ms": 4000, "journal": "journal"}
    suite = puppets(slurm, lost={"puppet": slow}, cancelled={}, fine={})
    process = slurm.start("suite", suite, "--slurm", "--json", slurm.saved)
    wait_until(slurm.journal)
    array = cluster("squeue", "-h", "-tR", "-o%F")
    cluster("scancel", f"{array}_1")
    worker = slurm.journal()[0][0]
    os.kill(int(cluster("ps", "-o", "ppid=", "-p", worker)), signal.SIGKILL)
    jobs = slurm.finish(process, 3).result["jobs"]
    assert [job["status"] for job in jobs] == ["lost", "cancelled", "ok"]
    outcome = slurm("suite", suite, "--slurm")
    assert "with 2 jobs" in outcome.err and len(finished(outcome)) == 3


def test_ctrl_c_cancels_and_a_second_run_does_not_submit_twice(slurm, cluster):
    suite = puppets(slurm, a={"puppet": {"load_ms": 100000, "journal": "journal"}}, b={})
    process = slurm.start("suite", suite, "--slurm")
    wait_until(slurm.journal)
    assert "still has 2 tasks in Slurm" in slurm.refuses("suite", suite)
    process.send_signal(signal.SIGINT)
    assert "2 cancelled" in slurm.finish(process, 130).out
    wait_until(lambda: not cluster("squeue", "-h"))
