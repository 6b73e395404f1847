"""What servers are sent, and how replies are read. tests/full has real servers and models."""

import json
import time

import numpy as np
import pytest
from doubles.server import LOAD, TOKENS
from harness import first_point, samples, verdicts
from pytest import approx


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
