"""Servers that are slow to start, fail or send garbage. The double injects the faults."""

import itertools
import json
import random
import struct
import subprocess
import time

import pytest
from doubles.server import LOAD, PORT, TOKENS, serving
from harness import first_point
from real_servers import free_port


def after(count, fault):
    calls = itertools.count()
    return lambda handler: next(calls) >= count and fault(handler)


@pytest.mark.parametrize(("path", "status"), [("/health", 503), ("/models/m/ready", 400)])
def test_it_waits_for_a_server_that_is_loading(tool, server, path, status):
    looks = itertools.count()
    server.faults[path] = lambda h: next(looks) < 30 and h.answer({"error": "Loading"}, status)
    address = server.chat if status == 503 else server.model
    assert "not ready after 0.1 s" in tool.quick(address, "--wait", "0.1s", code=3).err
    assert not server.posted()
    tool.quick(address)
    assert next(looks) > 30


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda h: h.answer(b"", 401), "answered 401 (unauthorized"),
        (lambda h: h.answer(b"<html>", 404), "answered 404 (not found"),
        (
            lambda h: h.answer({"error": "slow\n down"}, 429),
            "429 (too many requests: it limits their rate): slow down",
        ),
        (lambda h: h.answer({"detail": "\x1b[31m" + "x" * 9000}, 500), "answered 500"),
        (
            lambda h: h.answer(b"", 307, {"Location": "/v3"}),
            "a redirect, which is not followed: /v3",
        ),
        (lambda h: h.send_raw(bytes(range(256))), "garbage: its reply is not HTTP"),
        (lambda h: h.send_raw(b""), "closed the connection with no answer"),
        (lambda h: h.answer(b"<html>fine</html>"), "garbage: its reply is not JSON"),
        (lambda h: h.answer(b"x" * 9000), "garbage: its reply is not JSON"),
        (
            lambda h: h.answer({"error": {"message": "out of memory"}}),
            "reported an error: out of memory",
        ),
        (lambda h: h.send_raw(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{"), "cut short"),
        (lambda h: h.stream(itertools.repeat(b"x" * 9000)), "larger than the limit of 1 MiB"),
        (lambda h: h.stream(itertools.repeat(b": ping\n"), 0.05), "did not end within 2 s"),
        (lambda h: h.hang(), "timed out: no answer within 2 s"),
    ],
)
def test_a_failure_is_named_plainly(tool, server, fault, said):
    server.faults["/infer"] = fault
    outcome = tool.quick(server.model, "--timeout", "2s", "--max-reply", "1MiB", code=3)
    assert said in outcome.variants[0]["error"] and len(outcome.variants[0]["error"]) < 400
    assert "\x1b" not in outcome.err


@pytest.mark.parametrize(
    ("events", "said"),
    [
        (lambda h: list(h.events())[:2], "cut short: its events stopped"),
        (
            lambda h: [*list(h.events())[:2], {"error": {"message": "full"}}],
            "reported an error: full",
        ),
        (lambda h: ["{not json"], "not a stream of JSON events"),
        (lambda h: [b"noise\n"], "not a stream of events"),
    ],
)
def test_a_broken_stream_is_no_sample(tool, server, events, said):
    server.faults["/completions"] = after(4, lambda h: h.stream(events(h)))
    assert said in tool.quick(server.chat, *TOKENS, code=3).variants[0]["error"]


def test_a_server_that_cannot_be_reached_costs_only_its_own_row(tool, server):
    nowhere = f"http://127.0.0.1:{free_port()}/v2/models/gone --wait 0.1s"
    outcome = tool.quick(nowhere, server.model, server.model.replace("http", "https"), code=3)
    gone, sound, plain = outcome.variants
    assert "refused the connection" in gone["error"] and sound["status"] == "ok"
    assert "TLS handshake" in plain["error"]
    assert "refused the connection" in tool.refuses(nowhere, "--dim", "n=2")
    server.faults[""] = lambda h: h.hang()
    assert "no answer within 0.2 s" in tool.quick(server.chat, "--wait", "0.2s", code=3).err


def test_a_certificate_is_checked(tool):
    pem = tool.folder / "own.pem"
    names = "-subj", "/CN=test", "-addext", "subjectAltName=IP:127.0.0.1"
    key = "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"
    subprocess.run(
        ["openssl", "req", "-x509", *key, *names, "-keyout", pem, "-out", pem],
        check=True,
        capture_output=True,
    )
    with serving(pem) as server:
        assert (
            "certificate of 127.0.0.1" in tool.quick(server.model, code=3).err and not server.seen
        )
        tool.quick(server.model, "--ca-cert", pem)


def test_a_kept_connection_that_the_server_closes_is_no_failure(tool, server):
    def answer_once(handler):
        if hasattr(handler, "has_answered"):
            return handler.send_raw(b"")
        handler.has_answered = True

    server.faults["/completions"] = answer_once
    [variant] = tool("throughput", server.chat, *TOKENS, "--concurrency=1", *LOAD).variants
    assert first_point(variant)["succeeded"] >= 60 and not first_point(variant).get("failures")


def test_failures_under_load_are_counted_by_cause(tool, server):
    faults = [None] * 8 + [lambda h: h.answer(b"", 429), lambda h: h.answer(b"oops")]
    turns = itertools.cycle(faults)
    server.faults["/infer"] = lambda h: (fault := next(turns)) and fault(h)
    point = first_point(tool("throughput", server.model, "--concurrency", "1", *LOAD).variants[0])
    causes = {failure["cause"][:23]: failure["count"] for failure in point["failures"]}
    assert causes == {"the server answered 429": 6, "the server sent garbage": 6}
    assert point["succeeded"] == 48


@pytest.mark.parametrize("load", ["--rate=100", "--concurrency=3"])
@pytest.mark.parametrize(
    ("fault", "said"),
    [(lambda h: h.hang(), "no answer"), (lambda h: h.send_raw(b"\0\1garbage"), "garbage")],
)
def test_a_server_that_stops_serving_keeps_what_was_measured(tool, server, fault, said, load):
    failing = after(50, fault)
    # Quicker calls would use up those fifty before the load begins.
    server.faults["/infer"] = lambda h: failing(h) or time.sleep(0.02)
    outcome = tool(
        "throughput",
        server.model,
        load,
        "--launches",
        "1",
        "--runs",
        "80",
        "--warmup",
        "0",
        "--timeout",
        "2s",
        code=3,
    )
    point = first_point(outcome.variants[0])
    assert (
        "stopped serving under load" in outcome.variants[0]["error"]
        and said in outcome.variants[0]["error"]
    )
    assert point["succeeded"] >= 20 and said in point["failures"][0]["cause"]
    assert "mean" in point["measures"] and "overloaded" not in point


def damage(rng, data):
    data = bytearray(data)
    pieces = [
        b"null",
        b"[]",
        b"{}",
        b"-1",
        b"1e999",
        b"9" * 18,
        b'"',
        b"\n",
        b"\0",
        b"\xff",
        b"data:",
        b"[[",
        b"]",
    ]
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data))
        data[at : at + rng.choice([0, 1, 1, 4, 999])] = rng.choice(pieces)
    return bytes(data)


@pytest.mark.long
def test_damaged_events_under_load_never_crash_the_client(tool, server):
    rng, calls = random.Random(0), itertools.count()

    def stream(h):
        whole = b"".join(b"data: %s\n\n" % json.dumps(event).encode() for event in h.events())
        cut = rng.randrange(1, 40)
        data = damage(rng, whole)
        return next(calls) % 2 and h.stream(part for part in (data[:cut], data[cut:]) if part)

    server.faults["/completions"] = stream
    flags = "--concurrency", "1", "--launches", "1", "--runs", "600", "--warmup", "0"
    point = first_point(tool("throughput", server.chat, *TOKENS, *flags).variants[0])
    assert point["succeeded"] >= 300 and len(point["failures"]) >= 2


@pytest.mark.long
def test_damaged_tensors_and_metadata_never_crash_the_client(tool, server):
    outputs = [
        {"name": "s", "datatype": "BYTES", "shape": [2], "parameters": {"binary_data_size": 11}},
        {"name": "f", "datatype": "FP32", "shape": [1, 2], "parameters": {"binary_data_size": 8}},
        {"name": "i", "datatype": "INT8", "shape": [2, 1], "data": [[1], [2]]},
    ]
    data = struct.pack("<I1sI2s2f", 1, b"a", 2, b"bc", 1, 2)

    def answer(h):
        rng = random.Random(seed := int(h.headers["Seed"]))
        head = json.dumps({"outputs": outputs}).encode()
        if h.path.endswith("/m"):
            return seed % 4 == 3 and h.answer(damage(rng, json.dumps({"inputs": [PORT]}).encode()))
        numbers = [at for at, byte in enumerate(head) if chr(byte).isdigit()]
        at = rng.choice(numbers)
        head = (
            head[:at] + rng.choice([b"0", b"-1", b"3", b"9" * 18, b"[]"]) + head[at + 1 :]
            if seed % 2
            else head
        )
        return h.answer(
            head + (damage(rng, data) if seed else data),
            headers={"Inference-Header-Content-Length": len(head)},
        )

    server.faults |= {"/infer": answer, "/models/m": answer}
    variants = [f"{server.model} --header Seed={seed} --name {seed}" for seed in range(40)]
    outcome = tool(*variants, "--launches", "1", "--runs", "1", "--warmup", "0", code=3)
    assert [output["name"] for output in outcome.variants[0]["outputs"]] == ["s", "f", "i"]
    assert "crashed" not in json.dumps(outcome.result)
