"""Ctrl-Z, and other ways to be stopped. These puppets run on the real clock, which a stop shows on.

A suspension lasts longer than --timeout, so a call that it spanned could not pass unseen.
"""

import contextlib
import os
import signal
import time

from harness import samples, state_of, wait_until

HELD_S = 4


def start(tool, *arguments, names="a", **params):
    params = {"journal": "journal", "call_us": 20000} | params
    puppets = [tool.puppet(name, real_clock=True, **params) for name in names]
    flags = [f"--timeout={HELD_S - 1}s", "--launches=1", "--json", tool.saved]
    return tool.start(*arguments, *puppets, *flags, process_group=0)


def count(tool, wanted):
    return sum(event == wanted for _, _, event in tool.journal())


def press_ctrl_z(tool, process):
    process.send_signal(signal.SIGTSTP)
    _, status = os.waitpid(process.pid, os.WUNTRACED)
    assert os.WSTOPSIG(status) == signal.SIGTSTP
    wait_until(lambda: {state_of(pid) for pid, _, _ in tool.journal()} == {"T"})
    time.sleep(HELD_S)
    process.send_signal(signal.SIGCONT)


def test_ctrl_z_stops_the_workers_and_is_no_sample(tool):
    began = time.monotonic()
    process = start(tool, "--warmup=0", "--runs=60", names="ab")
    wait_until(lambda: count(tool, "call") > 12)
    press_ctrl_z(tool, process)
    outcome = tool.finish(process, 0)
    for variant in outcome.variants:
        assert len(samples(variant)) == 60 and max(samples(variant)) < HELD_S * 1e9
    assert count(tool, "call") > 2 * 61
    assert outcome.result["sampling"]["elapsed_ns"] / 1e9 <= time.monotonic() - began - HELD_S


def test_ctrl_z_during_a_load_is_no_load_time(tool):
    process = start(tool, "--warmup=0", "--runs=2", load_ms=2000)
    wait_until(tool.journal)
    press_ctrl_z(tool, process)
    assert "load_ns" not in tool.finish(process, 0).variants[0]


def test_ctrl_z_during_a_pause_is_no_trial(tool):
    process = start(tool, "idle", "--pause=2s", "--runs=1", "--warmup=0", call_us=300000)
    wait_until(lambda: count(tool, "call") > 1)
    press_ctrl_z(tool, process)
    [trial] = tool.finish(process, 0).variants[0]["launches"][0]["blocks"]
    assert max(trial["samples_ns"] + trial["after_ns"]) < HELD_S * 1e9
    assert count(tool, "call") >= 1 + 2 * 3


def test_a_call_that_something_else_stopped_is_made_again(tool):
    process = start(tool, "--warmup=0", "--runs=2", fault="stop", at="2")
    wait_until(lambda: count(tool, "stop") and state_of(tool.journal()[0][0]) == "T")
    os.kill(int(tool.journal()[0][0]), signal.SIGCONT)
    assert len(samples(tool.finish(process, 0).variants[0])) == 2 and count(tool, "call") > 3


def test_a_worker_that_keeps_being_stopped_fails(tool):
    process = start(tool, "--warmup=0", "--runs=2", fault="stop", at="reset")
    wait_until(tool.journal)
    while process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(int(tool.journal()[0][0]), signal.SIGCONT)
        time.sleep(0.01)
    assert "kept being stopped" in tool.finish(process, 3).variants[0]["error"]
