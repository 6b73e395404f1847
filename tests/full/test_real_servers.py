"""llama-server and Triton, with the sanitized client."""

import json
import signal
import urllib.request

import gguf_models
import models
import numpy as np
import pytest
from harness import MODELS, first_point, verdicts, wait_until
from pytest import approx
from real_servers import WAIT, llama_server, triton

SMOLLM = MODELS / "smollm2-f16.gguf"
KEY = "s3cr3t-Zq9"
TOKENS = ("-p", "48", "-n", "4")
SENTENCES = 'It rained.\nThe train left "late", à 5 h.\n'


@pytest.fixture(scope="module")
def smollm(tmp_path_factory):
    flags = "--api-key", KEY, "--parallel", 2, "--ctx-size", 1024, "--threads", 1
    with llama_server(tmp_path_factory.mktemp("llama"), SMOLLM, *flags) as server:
        yield server


@pytest.fixture
def keyed(llama):
    llama.env |= {"MY_KEY": KEY, "INFERLAP_API_KEY_ENV": "MY_KEY"}
    return llama


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("triton")
    files = {
        "encoder": models.encoder(folder / "encoder.onnx"),
        "noisy": models.encoder(folder / "noisy.onnx", noise=0.05),
        "echo": models.identity(folder / "echo.onnx", object, [2]),
    }
    with triton(folder, **files) as server:
        yield server


def test_a_chat_has_the_tokens_that_were_asked_for_and_meets_no_cache(keyed, smollm):
    flags = "--concurrency=2", "--launches=1", "--warmup=1", "--runs=6"
    outcome = keyed("throughput", f"{smollm.root}/v1/chat/completions", *TOKENS, *flags, *WAIT)
    [window] = first_point(outcome.variants[0])["windows"]
    assert window["generated_tokens"] == 4 * window["completed"]
    assert window["prompt_tokens"] == approx(48 * window["completed"], rel=0.1)
    assert all(
        sum(tokens) <= whole
        for tokens, whole in zip(window["token_ns"], window["samples_ns"], strict=True)
    )
    assert {"first_token", "token"} <= first_point(outcome.variants[0])["measures"].keys()
    assert not {"cached_input", "short_reply", "no_usage"} & outcome.warnings.keys()
    assert KEY not in outcome.out + outcome.err + json.dumps(outcome.result)


def test_a_repeated_prompt_meets_the_cache(keyed, smollm):
    outcome = keyed.quick(f"{smollm.root}/v1/completions", *TOKENS, "--no-vary-prompts", *WAIT)
    assert "from its cache" in outcome.warnings["cached_input"]


@pytest.mark.parametrize("has_requests", [False, True])
def test_a_served_language_model_is_held_against_its_file(keyed, smollm, has_requests):
    given = ("--requests", keyed.write("r.txt", SENTENCES)) if has_requests else ("-p", "8")
    counts = "--launches=1", "--warmup=0", "--runs=2"
    outcome = keyed(SMOLLM, f"{smollm.root}/v1/completions", *given, "-n", "6", *counts, *WAIT)
    assert verdicts(outcome) == ["match"] and "different_work" not in outcome.warnings
    assert [variant["outputs"][0]["name"] for variant in outcome.variants] == ["text"] * 2


def test_a_chat_cannot_be_held_against_a_file_and_does_the_same_work(keyed, smollm):
    outcome = keyed.quick(SMOLLM, f"{smollm.root}/v1/chat/completions", *TOKENS, *WAIT)
    assert verdicts(outcome) == ["incomparable"] and "different_work" not in outcome.warnings
    assert "speedup" in outcome.variants[1]


def test_llama_servers_refusals_are_named(keyed, smollm):
    chat, embeddings = (f"{smollm.root}/v1/{end}" for end in ("chat/completions", "embeddings"))
    keyed.env["WRONG_KEY"] = "another"
    wrong = f"{chat} --api-key-env WRONG_KEY"
    outcome = keyed.quick(wrong, embeddings, f"{chat} -p 2000", *WAIT, code=3)
    errors = [variant["error"] for variant in outcome.variants]
    assert "401" in errors[0] and "--embeddings" in errors[1] and "context size" in errors[2]


def test_served_embeddings_are_held_against_their_file_and_another(llama):
    same, other = (
        gguf_models.bert(llama.folder / f"{seed}.gguf", 128, spells=True, seed=seed)
        for seed in (0, 1)
    )
    with llama_server(llama.folder, llama.folder / same, "--embeddings") as server:
        address = f"{server.root}/v1/embeddings"
        outcome = llama.quick(address, same, other, "-p", "34", "--atol", "1e-3", *WAIT)
    assert verdicts(outcome) == ["match", "differs"] and "different_work" not in outcome.warnings


@pytest.mark.parametrize("tensors", ["binary", "json"])
def test_a_model_behind_triton_is_held_against_its_file(tool, served, encoder, tensors):
    addresses = [f"{served.root}/v2/models/{name}" for name in ("encoder", "noisy")]
    outcome = tool.quick(
        encoder, *addresses, "--dim=sequence_length=7", "--tensors", tensors, *WAIT
    )
    assert verdicts(outcome) == ["match", "close"] and "different_work" not in outcome.warnings
    assert outcome.variants[1]["inputs"][0]["shape"] == [1, 7]
    assert outcome.variants[1]["runtime"]["name"] == "triton"


def test_triton_meets_requests_in_batches_under_load(tool, served, encoder):
    lines = [json.dumps({"input_ids": list(range(1, 2 + n))}) for n in range(6)]
    flags = "--requests", tool.write("r.jsonl", "\n".join(lines)), "--batch=2", "--concurrency=3"
    address = f"{served.root}/v2/models/encoder"
    outcome = tool("throughput", encoder, address, *flags, "--launches=2", "--runs=20", *WAIT)
    assert verdicts(outcome) == ["match"] and outcome.variants[1]["output"]["requests"] == 6
    point = first_point(outcome.variants[1])
    assert point["succeeded"] >= 40 and not point.get("failures")


@pytest.mark.parametrize("tensors", ["binary", "json"])
def test_strings_come_back_from_triton(tool, served, tensors):
    np.save(tool.folder / "x.npy", np.array(['"a" é', ""]))
    flags = "--inputs=x.npy", "--expect=x.npy", "--tensors", tensors
    [variant] = tool.quick(f"{served.root}/v2/models/echo", *flags, *WAIT).variants
    assert (variant["status"], variant["outputs"][0]["shape"]) == ("ok", [2])


def test_a_model_that_triton_lacks_is_named(tool, served):
    tool.quick(f"{served.root}/v2/models/encoder", *WAIT)
    [variant] = tool.quick(f"{served.root}/v2/models/absent", code=3).variants
    assert "absent" in variant["error"]


def count_predicted(server):
    with urllib.request.urlopen(f"{server.root}/metrics") as reply:
        [line] = (line for line in reply if line.startswith(b"llamacpp:tokens_predicted_total"))
    return float(line.split()[1])


@pytest.mark.parametrize(
    ("blow", "said"), [(signal.SIGKILL, "connection"), (signal.SIGSTOP, "no answer")]
)
def test_a_server_that_is_killed_or_frozen_keeps_what_it_served(tool, blow, said):
    with llama_server(tool.folder, SMOLLM, "--metrics", "--threads", 1) as server:
        variant = f"{server.root}/v1/completions", "-p", "4", "-n", "1"
        tool.quick(*variant, *WAIT)
        load = "--concurrency=1", "--launches=1", "--warmup=0", "--runs=5000", "--timeout=5s"
        before = count_predicted(server)
        process = tool.start("throughput", *variant, *load, "--json", tool.saved)
        wait_until(lambda: count_predicted(server) > before + 40)
        server.signal(blow)
        [failed] = tool.finish(process, 3).variants
        server.signal(signal.SIGKILL)
    assert "stopped serving under load" in failed["error"] and said in failed["error"]
    assert first_point(failed)["succeeded"] >= 10 and "mean" in first_point(failed)["measures"]
