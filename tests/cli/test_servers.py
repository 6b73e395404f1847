"""Servers as variants. The double injects faults; tests/full has real servers and models."""

import base64
import itertools
import json
import random
import shlex
import struct
import subprocess
import threading
import time

import numpy as np
import pytest
from doubles.server import PORT, serving
from harness import first_point, samples, verdicts
from pytest import approx
from real_servers import free_port

TOKENS = ("-p", "20", "-n", "8")
LOAD = ("--launches", "3", "--runs", "20", "--warmup", "1")
SECRET = "s3cr3t-Zq9"


@pytest.fixture
def server():
    with serving() as running:
        yield running


def after(count, fault):
    calls = itertools.count()
    return lambda handler: next(calls) >= count and fault(handler)


@pytest.mark.quick
def test_a_chat_is_timed_to_each_token_and_its_prompts_never_repeat(tool, server):
    outcome = tool.quick(server.chat, *TOKENS)
    tool.quick(server.chat, *TOKENS)
    [variant] = outcome.variants
    [block] = variant["launches"][0]["blocks"][:1]
    assert (variant["test"], variant["tokens"]) == ("pp20+tg8", 28)
    assert all(len(times) == 8 for times in block["token_ns"]) and len(samples(variant)) == 5
    assert not {"load_ns", "peak_rss_bytes"} & variant.keys()
    assert variant["model"]["address"] == server.chat and "threads" not in variant["settings"]
    timed = [
        asked
        for asked in server.posted()
        if asked["max_tokens"] == 8 and "cache_prompt" not in asked
    ]
    prompts = [asked["messages"][0]["content"] for asked in timed]
    assert len({prompt[:25] for prompt in prompts}) == len(prompts) >= 14
    assert timed[0]["model"] == "tiny" and timed[0]["stream_options"] == {"include_usage": True}


def test_tokens_are_counted_from_usage_and_not_from_events(tool, server):
    server.faults["/completions"] = lambda h: h.stream(h.events(each=4), 0.01, "\r\n\r\n")
    point = first_point(
        tool("throughput", server.chat, *TOKENS, "--concurrency", "4", *LOAD).variants[0]
    )
    rates = {name: figure["value"] for name, figure in point["measures"].items()}
    assert rates["tokens_per_second"] == approx(8 * rates["requests_per_second"])
    assert rates["prompt_tokens_per_second"] == approx(20 * rates["requests_per_second"])
    # The first event has only a role.
    assert all(len(t) == 8 and t[0] > 20e6 for w in point["windows"] for t in w["token_ns"])


def test_idle_takes_a_server_with_its_usual_request(tool, server):
    counts = "--launches=1", "--warmup=0", "--runs=1"
    [variant] = tool("idle", server.chat, "--pause=0,1ms", *counts).variants
    assert variant["test"] == "pp128+tg32"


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


def test_two_paths_on_one_host_are_named_by_what_differs(tool, server):
    outcome = tool.quick(server.chat, f"{server.root}/other/v1/chat/completions", *TOKENS)
    host = server.root.removeprefix("http://")
    assert [variant["name"] for variant in outcome.variants] == [host, f"{host} other"]


def test_with_no_usage_there_is_no_rate_of_tokens(tool, server):
    server.faults["/completions"] = lambda h: h.stream(h.events(usage=False))
    outcome = tool.quick(server.chat, *TOKENS)
    [variant] = outcome.variants
    assert "no_usage" in outcome.warnings and "first_token_ns" in variant
    assert not {"tokens_per_second", "token_ns"} & variant.keys()


def test_a_reply_that_ends_early_counts_for_what_it_holds(tool, server):
    server.faults["/completions"] = lambda h: h.stream(h.events(tokens=3))
    outcome = tool.quick(server.chat, *TOKENS)
    assert "ended after 3 of the 8 tokens" in outcome.warnings["short_reply"]
    assert outcome.variants[0]["tokens"] == 23


def test_a_strict_server_gets_only_what_it_takes(tool, server):
    def refuse(h):
        unknown = {"ignore_eos", "max_tokens", "temperature"} & h.asked.keys()
        return unknown and h.answer({"error": {"message": "Unrecognized argument"}}, 400)

    server.faults["/completions"] = refuse
    tool.quick(
        server.chat, *TOKENS, "--body", "top_p=0.5", "--body", "user=me", "--body", "model=null"
    )
    last = server.posted()[-1]
    assert (last["top_p"], last["user"], last["max_completion_tokens"]) == (0.5, "me", 8)
    assert "model" not in last


def test_the_users_texts_are_sent_as_text(tool, server):
    texts = ['say "hi" \\ {x}', "naïve 日本語 %s\n2"]
    requests = tool.write("r.jsonl", "".join(json.dumps({"prompt": t}) + "\n" for t in texts))
    tool("throughput", server.chat, "--requests", requests, "-n", "2", "--rate", "200", *LOAD)
    sent = [
        a["messages"][0]["content"]
        for a in server.posted()
        if a["max_tokens"] == 2 and "cache_prompt" not in a
    ]
    assert {prompt.partition("\n")[2] for prompt in sent} == set(texts) and len(
        set(sent)
    ) > 0.9 * len(sent)
    server.seen.clear()
    tool.quick(server.chat, "--requests", requests, "-n", "2", "--no-vary-prompts")
    assert {a["messages"][0]["content"] for a in server.posted() if a["max_tokens"] == 2} == set(
        texts
    )


def test_the_model_is_chosen_or_asked_for(tool, server):
    server.faults["/v1/models"] = lambda h: h.answer({"data": [{"id": "a"}, {"id": "b"}]})
    assert "the server has 2 models: a, b" in tool.quick(server.chat, code=3).err
    outcome = tool.quick(server.chat, "--served-model", "c")
    assert "does not list 'c'" in outcome.warnings["unknown_option"]


TYPES = {
    "FP32": "f4",
    "FP64": "f8",
    "FP16": "f2",
    "BOOL": "?",
    "INT8": "i1",
    "INT16": "i2",
    "INT32": "i4",
    "INT64": "i8",
    "UINT8": "u1",
    "UINT16": "u2",
    "UINT32": "u4",
    "UINT64": "u8",
}


def echo_binary(h):
    size = int(h.headers["Inference-Header-Content-Length"])
    head = json.dumps({"outputs": json.loads(h.body[:size])["inputs"]}).encode()
    return h.answer(head + h.body[size:], headers={"Inference-Header-Content-Length": len(head)})


@pytest.mark.parametrize("tensors", ["json", "binary"])
def test_every_type_comes_back_as_it_was_sent(tool, server, tensors):
    values = np.array([[0, 1, -3.5], [100, 1 / 3, -128]])
    arrays = {
        name: (abs(values) if name[0] == "U" else values).astype(kind)
        for name, kind in TYPES.items()
    }
    arrays["BYTES"] = np.array([["", 'é"', "x y"]] * 2)
    ports = [{"name": name, "datatype": name, "shape": [-1, 3]} for name in arrays]
    np.savez(tool.folder / "a.npz", **arrays)
    server.faults["/models/m"] = lambda h: h.answer({"inputs": ports})
    server.faults["/infer"] = (
        echo_binary if tensors == "binary" else lambda h: h.answer({"outputs": h.asked["inputs"]})
    )
    outcome = tool.quick(
        server.model,
        "--tensors",
        tensors,
        "--inputs",
        "a.npz",
        "--expect",
        "a.npz",
        "--rtol",
        "0",
        "--atol",
        "0",
    )
    assert outcome.variants[0]["expect"]["compared"] == len(arrays)


def test_a_served_model_is_held_against_a_target(python, server):
    target = python.write(
        "t.py",
        "def load(ctx):\n    return lambda: {'x_out': ctx.inputs['x'] * float(ctx.param('by'))}",
    )
    outcome = python.quick(server.model, target, "--sweep", "param.by=1,-1")
    assert verdicts(outcome) == ["match", "differs"]
    assert outcome.variants[0]["inputs"][0]["shape"] == [1, 4]


def test_a_server_that_lists_no_inputs_takes_the_users(tool, server):
    server.faults["/models/m"] = lambda h: h.answer({"name": "m", "inputs": []})
    assert "does not list the model's inputs" in tool.quick(server.model, code=3).err
    tool.quick(f"{server.root}/v2", "--served-model", "m", "--shape", "x=2x3")
    assert server.posted()[-1]["inputs"][0]["shape"] == [2, 3]


def test_a_cache_of_answers_is_noticed(tool, server):
    known = set()
    server.faults["/infer"] = lambda h: (
        h.body not in known and (known.add(h.body) or time.sleep(0.5))
    )
    assert "give many --requests" in tool.quick(server.model).warnings["cached_input"]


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


def read_everything(tool, outcome):
    files = (path for path in tool.folder.rglob("*") if path.is_file() and path.name != "s.yaml")
    return outcome.out + outcome.err + "".join(path.read_text() for path in files)


REPORTS = (
    "--json",
    "r.json",
    "--html",
    "r.html",
    "--markdown",
    "r.md",
    "--csv",
    "r.csv",
    "--trace",
    "r.trace",
    "-v",
)
SECRETS = [
    lambda url: [url, "--api-key-env", "KEY"],
    lambda url: [url, "--header", f"X-Key={SECRET}"],
    lambda url: [url, f"--header=X-Key: Bearer {SECRET}", "--header", f"X-Key=Bearer {SECRET}"],
    lambda url: [url, shlex.join([url, "--header", f"Authorization=Bearer {SECRET}"])],
    lambda url: [f"{url} --header=X-Key=$KEY"],
    lambda url: [url.replace("//", f"//me:{SECRET}@")],
    lambda url: [url.replace("//", "//me:$KEY@") + " --name mine"],
    lambda url: [f"{url}?key={SECRET}&v=1"],
]


@pytest.mark.parametrize("echoes", [False, True])
@pytest.mark.parametrize("words", SECRETS)
def test_a_secret_reaches_the_server_and_nothing_else(tool, server, words, echoes):
    encoded = base64.b64encode(f"me:{SECRET}".encode()).decode()
    if echoes:
        server.faults["/infer"] = lambda h: h.answer(
            {"error": h.path + " ".join(reversed(h.headers.values()))}, 500
        )
    arguments = *words(server.model), "--launches", "1", "--runs", "1", "--warmup", "0", *REPORTS
    said = read_everything(tool, tool.raw(*arguments, env={"KEY": SECRET}, code=3 * echoes))
    assert SECRET not in said and encoded not in said
    assert SECRET in str(server.seen) or encoded in str(server.seen)


@pytest.mark.parametrize(
    "words",
    [
        ["URL", "--api-key-env", SECRET],
        ["URL", "--header", SECRET],
        ["URL", "--header", f"Bearer {SECRET}=x"],
        ["URL", "--header", f"X=a\r\nY: {SECRET}"],
        [f"URL --header Authorization=Bearer {SECRET}"],
        [f"URL --header 'X={SECRET}"],
        [f"URL --header X={SECRET} --no-such-flag"],
        ["URL", "--sweep", f"header.X={SECRET},b"],
        ["URL", "--env", f"KEY={SECRET}", "--api-key-env", "KEY"],
        [f"http://me:{SECRET}@127.0.0.1:1/nothing"],
        [f"me:{SECRET}@127.0.0.1:1/v1/embeddings"],
        [f"grpc://me:{SECRET}@127.0.0.1:1/v2/models/m"],
    ],
)
def test_no_refusal_quotes_a_secret(tool, server, words):
    assert SECRET not in tool.refuses(*(word.replace("URL", server.model) for word in words))


def test_a_secret_that_comes_back_in_another_encoding_is_hidden(tool, server):
    server.faults["/infer"] = lambda h: h.answer({"error": f"bad {h.headers['X-Key']}"}, 400)
    outcome = tool.quick(server.model, "--header", f"X-Key={SECRET}é{SECRET[::-1]}", code=3)
    assert outcome.variants[0]["error"].endswith("bad ***Ã©***")


def test_a_suite_keeps_its_secrets(tool, server):
    address = server.model.replace("//", f"//me:{SECRET}@")
    variants = [f"{address} --header A={SECRET}", {"model": address, "header": {"B": SECRET}}]
    job = {"name": "j", "variants": variants, "header": {"C": SECRET}, "launches": 1, "runs": 1}
    suite = tool.write("s.yaml", json.dumps({"jobs": [job]}))
    outcome = tool.raw("suite", suite, "--out", "out", "--header", f"D={SECRET}")
    assert SECRET not in read_everything(tool, outcome)
    assert {
        key for seen in server.seen for key in "ABCD" if seen.headers.get(key) == SECRET
    } == set("ABCD")
    refused = tool.refuses("suite", suite, "--out", "far", "--slurm", "--header", f"D={SECRET}")
    assert "would keep its value in a script" in refused and SECRET not in refused
    shown = tool("devices", "--no-probe", env={"INFERLAP_HEADER": f"E={SECRET}"})
    assert SECRET not in shown.out + json.dumps(shown.result)


def test_a_key_follows_no_redirect(tool, server):
    with serving() as other:
        server.faults[""] = lambda h: h.answer(b"", 307, {"Location": other.root + h.path})
        outcome = tool.quick(server.chat, "--api-key-env", "KEY", env={"KEY": SECRET}, code=3)
    assert "redirect, which is not followed" in outcome.err and not other.seen
    assert server.seen[0].headers["Authorization"] == f"Bearer {SECRET}"


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("/v1/embeddings -n 4", "generates no tokens"),
        ("/v1/completions -n 0", "give -n 1"),
        ("/v1/completions -t 2", "does not apply"),
        ("/v1/completions --api-key-env UNSET", "that variable is not set"),
        ("/v1/completions --ca-cert none.pem", "does not exist"),
        ("/generate", "A server's address ends in /v1/chat/completions"),
    ],
)
def test_what_a_server_cannot_be_asked_is_refused(tool, server, words, said):
    assert said in tool.refuses(*(server.root + words).split()) and not server.seen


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
