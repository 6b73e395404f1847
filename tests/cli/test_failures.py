"""Workers that go wrong, and a tool that is interrupted or killed."""

import os
import signal
from pathlib import Path

import models
import numpy as np
import pytest
from harness import QUICK, memory_cap, samples, state_of, wait_until

FEW = ("--launches", "2", "--warmup", "1", "--runs", "10")


@pytest.mark.parametrize("at", ["load", "1", "2", "9"])
@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("crash", "SIGSEGV"),
        ("exit", "exited with status 0"),
        ("fail", "the planted failure"),
        ("garbage", "garbage"),
    ],
)
def test_a_bad_worker_costs_only_its_own_row(tool, fault, message, at):
    bad = tool.puppet("bad", fault=fault, at=at)
    outcome = tool(bad, tool.puppet("a"), tool.puppet("b", call_us=250), *FEW, code=3)
    failed, first, second = outcome.variants
    assert failed["status"] == "failed"
    assert message in failed["error"]
    assert "latency_ns" not in failed
    assert len(samples(first)) == len(samples(second)) == 20
    assert second["speedup"]["baseline"] == "a"
    assert message in outcome.out
    assert "  | log line 29\n  | log line 30\n" in outcome.err
    assert "log line 1\n" not in outcome.err


STAGES = ["start", "load", "bind", "reset", "1", "describe", "read_outputs", "2", "9", "check"]


@pytest.mark.parametrize("at", STAGES)
def test_a_worker_killed_at_any_stage_costs_only_its_own_row(tool, at):
    pair = tool.puppet("a"), tool.puppet("bad", fault="kill", at=at)
    sound, failed = tool(*pair, *FEW, code=3).variants
    assert "SIGKILL" in failed["error"] and "latency_ns" not in failed
    assert samples(sound) == [500_000] * 20 and not list(tool.scratch.iterdir())


def test_a_worker_killed_while_it_waits_its_turn(tool):
    other = tool.puppet("b", journal="journal", fault="stop", at="3")
    process = tool.start(
        tool.puppet("a", journal="journal"),
        other,
        "--launches=1",
        "--warmup=0",
        "--runs=20",
        "--json",
        tool.saved,
    )
    wait_until(lambda: any(event == "stop" for _, _, event in tool.journal()))
    pids = {name: int(pid) for pid, name, _ in tool.journal()}
    wait_until(lambda: {state_of(pid) for pid in pids.values()} == {"T"})
    os.kill(pids["a"], signal.SIGKILL)
    os.kill(pids["b"], signal.SIGCONT)
    killed, sound = tool.finish(process, 3).variants
    assert "SIGKILL" in killed["error"] and len(samples(sound)) == 20


def test_a_worker_killed_while_capturing_keeps_its_figures(tool):
    outcome = tool.quick(tool.puppet(), "--capture=c", "--launcher=sh -c 'kill -9 $$'", code=3)
    assert len(samples(outcome.variants[0])) == 5 and "SIGKILL" in outcome.err


def test_bytes_on_a_workers_stdout_disturb_nothing(tool):
    outcome = tool(tool.puppet(fault="noise", at="5"), *FEW, "--verbose", errors="replace")
    assert samples(outcome.variants[0]) == [500_000] * 20 and "puppet takes 500 µs" in outcome.out


def test_gigabytes_from_a_worker_need_no_memory(plain_tool):
    tool = plain_tool
    flood = tool.puppet("flood", fault="flood", at="3")
    huge = tool.puppet("huge", fault="huge", at="read_outputs")
    process = tool.start(flood, huge, *QUICK, "--json", tool.saved, preexec_fn=memory_cap(200))
    flood, huge = tool.finish(process, 3).variants
    assert len(samples(flood)) == 5 and "the limit for one tensor is 4 GiB" in huge["error"]


def test_a_leak_is_named_with_its_rate(plain_tool):
    pair = plain_tool.puppet("leaky", leak_kib=512), plain_tool.puppet("tight", memory_mib=50)
    warnings = plain_tool(*pair, *FEW).result["warnings"]
    [said] = [warning["message"] for warning in warnings if warning["code"] == "memory_grows"]
    assert 480 < float(said.removeprefix("leaky gains ").split(" KiB")[0]) < 560


def test_when_memory_runs_out_the_worker_goes_first(tool):
    process = tool.start(tool.puppet(fault="hang", at="load", journal="journal"))
    wait_until(lambda: opened(tool))
    score = Path(f"/proc/{opened(tool)[0]}/oom_score_adj").read_text()
    process.send_signal(signal.SIGINT)
    tool.finish(process, 130)
    assert int(score) == 1000


@pytest.mark.parametrize("at", ["load", "5"])
def test_a_hang_is_cut_off(tool, at):
    hung = tool.puppet("hung", ["--timeout", "3s"], fault="hang", at=at)
    outcome = tool(tool.puppet("a"), hung, *FEW, code=3)
    assert "timed out after 3.00 s" in outcome.variants[1]["error"]
    assert outcome.variants[0]["status"] == "ok"


@pytest.mark.long
def test_time_lost_to_a_hang_costs_the_others_no_launch(tool):
    hung = tool.puppet("hung", ["--timeout", "8s"], fault="hang", at="load")
    outcome = tool(hung, tool.puppet("a"), *FEW, "--time", "8s", code=3)
    assert outcome.result["sampling"]["launches"] == 2


def test_a_hang_while_closing_is_cut_off(tool):
    outcome = tool(tool.puppet(fault="hang", at="close"), *FEW, "--timeout", "2s")
    assert "hung while closing" in outcome.warnings["unclean_exit"]


def test_ctrl_c_keeps_most_of_a_long_block(tool):
    puppet = tool.puppet(call_us=10000, journal="journal")
    process = tool.start(puppet, "--runs", "100000", "--warmup", "0", "--json", tool.saved)
    wait_until(lambda: len(tool.journal()) > 60)
    process.send_signal(signal.SIGINT)
    assert len(samples(tool.finish(process, 130).variants[0])) >= 50


def test_the_timeout_bounds_one_call_not_a_block(tool):
    puppet = tool.puppet(call_us=20000)
    outcome = tool(puppet, "--timeout", "3s", "--launches", "1", "--warmup", "200", "--runs", "1")
    assert outcome.variants[0]["launches"][0]["warmup_calls"] == 200


def test_an_endless_model_times_out(tool, encoder):
    models.endless_loop(tool.folder / "loop.onnx")
    outcome = tool.quick(encoder, "loop.onnx --timeout 2s", code=3)
    assert "timed out" in outcome.variants[1]["error"]


def test_a_failed_call_is_never_a_sample(tool):
    nodes = [models.node("Reshape", ["x", "shape"], ["y"])]
    inputs = [models.port("x", np.float32, ["batch", "n"])]
    models.save(tool.folder / "m.onnx", nodes, inputs, ["y"], {"shape": [7]})
    [variant] = tool.quick("m.onnx", code=3).variants
    assert "a call failed" in variant["error"]
    assert "launches" not in variant


def test_a_crash_while_closing_is_a_warning(tool):
    outcome = tool.quick(tool.puppet(fault="crash", at="close"))
    assert "SIGSEGV" in outcome.warnings["unclean_exit"]


def opened(tool):
    return [pid for pid, _, event in tool.journal() if event == "open"]


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGTERM])
def test_ctrl_c_reports_and_saves(tool, interruption):
    pair = [tool.puppet(name, journal="journal") for name in "ab"]
    process = tool.start(*pair, "--launches", "10000", "--runs", "5", "--json", tool.saved)
    wait_until(lambda: len(opened(tool)) > 6)
    process.send_signal(interruption)
    outcome = tool.finish(process, 130)
    assert outcome.variants[1]["speedup"]["launches"] >= 3
    assert "interrupted" in outcome.warnings
    assert "the same time" in outcome.out
    assert {state_of(pid) for pid in opened(tool)} == {"gone"}


def test_ctrl_c_during_a_hung_load(tool):
    process = tool.start(
        tool.puppet(fault="hang", at="load", journal="journal"), "--json", tool.saved
    )
    wait_until(lambda: opened(tool))
    process.send_signal(signal.SIGINT)
    assert "interrupted" in tool.finish(process, 130).variants[0]["error"]


def test_nothing_outlives_sigkill(tool):
    waiting = tool.puppet("waiting", journal="journal", child=1)
    hung = tool.puppet("hung", journal="journal", child=1, fault="hang", at="5")
    process = tool.start(waiting, hung, *FEW)
    wait_until(lambda: any(event == "hang" for _, _, event in tool.journal()))
    children = [event[6:] for _, _, event in tool.journal() if event.startswith("child=")]
    pids = opened(tool) + children
    assert len(pids) == 4
    assert "T" in map(state_of, pids)
    process.kill()
    tool.finish(process, -signal.SIGKILL)
    wait_until(lambda: {state_of(pid) for pid in pids} <= {"gone", "Z"})
    wait_until(lambda: not list(tool.scratch.iterdir()))
