"""Servers under load: that the requests come as they were asked for."""

import itertools
import json
import threading
import time

import pytest
from doubles.server import TOKENS
from harness import ROOT, first_point


def test_a_window_that_no_request_arrives_in_blames_no_client(tool, server):
    outcome = tool("throughput", server.chat, *TOKENS, "--rate=0.001", "--time=1s")
    assert "no request arrived" in outcome.out and "too_few_calls" in outcome.warnings
    assert not first_point(outcome.variants[0]).get("client_limited")


def test_a_low_rate_is_not_exceeded_between_windows(tool, server):
    [variant] = tool("throughput", server.chat, *TOKENS, "--rate=3", "--time=2s").variants
    windows = first_point(variant)["windows"]
    assert windows and all(
        b["start_ns"] - a["start_ns"] >= a["span_ns"] for a, b in itertools.pairwise(windows)
    )


@pytest.mark.long
def test_clients_that_start_together_do_not_inflate_the_saturation(tool, server):
    one_at_a_time = threading.Lock()

    def take_100_ms(_):
        with one_at_a_time:
            time.sleep(0.1)

    server.faults["/infer"] = take_100_ms
    [variant] = tool("throughput", server.model, "--launches=1", "--runs=1", "--warmup=0").variants
    assert 0 < max(point.get("rate_per_s", 0) for point in variant["throughput"]["points"]) <= 9


@pytest.mark.long
def test_requests_are_sent_whether_or_not_the_server_keeps_up(tool, server):
    """It answers under load only when ten requests are waiting."""
    crowd, lock, held = threading.Event(), threading.Lock(), []

    def wait_for_crowd(h):
        with lock:
            held.append(h)
            if len(held) == 10:
                crowd.set()
        crowd.wait(0.3)
        with lock:
            held.remove(h)

    server.faults["/infer"] = wait_for_crowd
    flags = "--rate", "100", "--launches", "1", "--runs", "30", "--warmup", "0"
    tool("throughput", server.model, *flags, "--streams", "2")
    assert not crowd.is_set()
    tool("throughput", server.model, *flags)
    assert crowd.is_set()


def test_a_reply_with_no_outputs_is_no_success(tool, server):
    server.faults["/infer"] = lambda h: h.answer({"outputs": []})
    assert '"outputs" is empty' in tool.quick(server.model, code=3).err


def test_a_server_that_slows_down_is_told(tool):
    saved = json.loads((ROOT / "tests/formats/1/throughput.json").read_text())
    point = saved["variants"][0]["throughput"]["points"][-1]
    window = point["windows"][0]
    point["windows"] = [
        window | {"round": i, "samples_ns": [1e6 * (1 + i)] * len(window["samples_ns"])}
        for i in range(6)
    ]
    tool.write("r.json", json.dumps(saved))
    outcome = tool("report", "r.json", "--measure=mean")
    assert "from 1.00 ms to 6.00 ms" in outcome.warnings["slows_down"]
