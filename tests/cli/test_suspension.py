"""Ctrl-Z, and other ways to be stopped. These puppets run on the real clock, which a stop shows on.

A suspension lasts longer than --timeout, so a call that it spanned could not pass unseen.
"""

import contextlib
import os
import signal
import time

import pytest
from harness import samples, state_of, wait_until

HELD_S = 4


def heed_ctrl_z():
    """Whatever started the tests may ignore it, and the tool would inherit that."""
    signal.signal(signal.SIGTSTP, signal.SIG_DFL)


def start(tool, *arguments, **params):
    puppet = tool.puppet("a", real_clock=True, journal="journal", **params)
    flags = [f"--timeout={HELD_S - 1}s", "--launches=1", "--warmup=0", "--json", tool.saved]
    return tool.start(*arguments, puppet, *flags, process_group=0, preexec_fn=heed_ctrl_z)


def count(tool, wanted):
    return sum(event == wanted for _, _, event in tool.journal())


def hold_and_resume(tool, process):
    """A puppet sends the signal, so that it falls on a known call however busy the machine is."""
    _, status = os.waitpid(process.pid, os.WUNTRACED)
    assert os.WSTOPSIG(status) == signal.SIGTSTP
    wait_until(lambda: {state_of(pid) for pid, _, _ in tool.journal()} == {"T"})
    time.sleep(HELD_S)
    process.send_signal(signal.SIGCONT)
    return tool.finish(process, 0)


def test_ctrl_z_stops_the_workers_and_is_no_sample(tool):
    began, other = time.monotonic(), tool.puppet("b", real_clock=True, journal="journal")
    outcome = hold_and_resume(tool, start(tool, other, "--runs=20", fault="ctrl-z", at="8"))
    for variant in outcome.variants:
        assert len(samples(variant)) == 20 and max(samples(variant)) < HELD_S * 1e9
    assert outcome.result["sampling"]["elapsed_ns"] / 1e9 <= time.monotonic() - began - HELD_S


@pytest.mark.parametrize(("at", "figure"), [("load", "load_ns"), ("1", "first_call_ns")])
def test_ctrl_z_is_no_load_time_and_no_first_call(tool, at, figure):
    [variant] = hold_and_resume(tool, start(tool, "--runs=2", fault="ctrl-z", at=at)).variants
    assert {"load_ns", "first_call_ns"} - set(variant) == {figure}


@pytest.mark.long
def test_ctrl_z_is_no_penalty_after_a_pause(tool):
    """Calls this long are not re-warmed, so the third is the one after the pause."""
    process = start(
        tool, "idle", "--pause=10ms", "--runs=1", call_us=260000, fault="ctrl-z", at="3"
    )
    [trial] = hold_and_resume(tool, process).variants[0]["launches"][0]["blocks"]
    assert max(trial["samples_ns"] + trial["after_ns"]) < HELD_S * 1e9


def test_a_call_that_something_else_stopped_is_made_again(tool):
    process = start(tool, "--runs=2", fault="stop", at="2")
    wait_until(lambda: count(tool, "stop") and state_of(tool.journal()[0][0]) == "T")
    os.kill(int(tool.journal()[0][0]), signal.SIGCONT)
    assert len(samples(tool.finish(process, 0).variants[0])) == 2 and count(tool, "call") > 3


def test_a_worker_that_keeps_being_stopped_fails(tool):
    process = start(tool, "--runs=2", fault="stop", at="reset")
    wait_until(tool.journal)
    while process.poll() is None:
        with contextlib.suppress(ProcessLookupError):
            os.kill(int(tool.journal()[0][0]), signal.SIGCONT)
        time.sleep(0.01)
    assert "kept being stopped" in tool.finish(process, 3).variants[0]["error"]
