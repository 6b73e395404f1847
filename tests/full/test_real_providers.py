"""OpenVINO on the CPU, and the WebGPU plugin on software Vulkan."""

import models
import numpy as np
import pytest
from harness import BUILD, QUICK, effective, samples, serve_in_streams, software_gpu, verdicts
from models import node, port

OPENVINO = "--provider openvino --provider-option device_type=CPU"


@pytest.fixture(params=["venv-openvino", "venv-openvino-old"])
def openvino(request):
    return f"--runtime {BUILD / request.param} {OPENVINO}"


@pytest.fixture
def webgpu():
    import onnxruntime_ep_webgpu

    return [
        *("--provider-library", onnxruntime_ep_webgpu.get_library_path()),
        *("--env", "ORT_WEBGPU_EP_ALLOW_SOFTWARE_ADAPTER=1"),
        *software_gpu(),
    ]


@pytest.fixture
def half_supported(tmp_path):
    """Matrix products, which both providers take, and a determinant, which neither does."""
    nodes = [
        node("MatMul", ["x", "w"], ["a"]),
        node("Relu", ["a"], ["b"]),
        node("MatMul", ["b", "w"], ["c"]),
        node("Det", ["c"], ["y"]),
    ]
    weights = {"w": np.eye(4, dtype=np.float32)}
    return models.save(
        tmp_path / "m.onnx", nodes, [port("x", "f4", [3, 4, 4])], [port("y", "f4", [3])], weights
    ).name


def test_openvino_placement_and_compile_cache(plain_tool, openvino):
    model = BUILD / "models" / "resnet18.onnx"
    kept = plain_tool.folder / "cache" / "other.blob"
    kept.parent.mkdir()
    kept.touch()
    outcome = plain_tool.quick(model, f"{model} {openvino} --provider-option cache_dir=cache")
    variant = outcome.variants[1]
    assert [(part["device"], part["hardware"]) for part in variant["placement"]] == [
        ("openvino", "CPU")
    ]
    assert variant["cold_load_ns"] > 0
    assert variant["output"]["verdict"] in ("match", "close")
    assert len(list(kept.parent.glob("*.blob"))) == 2


def test_openvino_splits_a_graph(plain_tool, openvino, half_supported):
    outcome = plain_tool.quick(f"{half_supported} {openvino}")
    assert {part["device"] for part in outcome.variants[0]["placement"]} == {"openvino", "cpu"}
    assert "split: " in outcome.out


def test_openvino_reports_the_threads_of_its_load_config(plain_tool, openvino, half_supported):
    config = 'load_config={"CPU":{"INFERENCE_NUM_THREADS":"1"}}'
    outcome = plain_tool.quick(
        half_supported, *openvino.split(), "-t2", "--provider-option", config
    )
    assert effective(outcome.variants[0], "threads") == 1


def test_openvino_without_an_npu(plain_tool, half_supported):
    variant = f"{half_supported} --runtime {BUILD}/venv-openvino {OPENVINO.replace('CPU', 'NPU')}"
    assert "Device NPU is not available" in plain_tool.quick(variant, code=3).variants[0]["error"]
    assert "cpu (asked: openvino)" in plain_tool.quick(variant, "--allow-fallback").out


@pytest.mark.parametrize("binding", ["--io-binding", "--no-io-binding"])
def test_a_plugin_provider(plain_tool, webgpu, half_supported, binding):
    outcome = plain_tool.quick(half_supported, *webgpu, "--provider", "cpu,webgpu", binding)
    assert "split: webgpu (CPU) 3, cpu 1" in outcome.out
    assert outcome.variants[1]["output"]["verdict"] == "match"


def test_a_plugin_needs_no_provider_name_and_shows_in_devices(plain_tool, webgpu, half_supported):
    assert (
        plain_tool.quick(half_supported, *webgpu).variants[0]["settings"]["provider"]["effective"]
        == "webgpu"
    )
    providers = plain_tool("devices", *webgpu).result["runtimes"][0]["providers"]
    assert ("webgpu", "ok") in [(provider["name"], provider["status"]) for provider in providers]


def test_a_profile_on_a_gpu_says_that_it_times_launches(plain_tool, webgpu, half_supported):
    outcome = plain_tool.quick("profile", half_supported, *webgpu, "--provider", "cpu,webgpu")
    [said] = [w["message"] for w in outcome.result["warnings"] if w["code"] == "launch_times"]
    assert said.startswith("on webgpu, ")


REPLAY = "--provider webgpu --provider-option enableGraphCapture=1"


def copies(outcome):
    return [variant.get("notes", {}).get("copies") for variant in outcome.variants]


def test_each_request_reaches_a_replay_and_its_outputs_are_compared(plain_tool, webgpu):
    models.products(plain_tool.folder / "p.onnx")
    requests = models.random_requests(plain_tool.folder / "requests", *[(2, 8)] * 3)
    by_session = "--session-option ep.webgpuexecutionprovider.enableGraphCapture=1"
    outcome = plain_tool.quick(
        "p.onnx --provider cpu",
        f"p.onnx {REPLAY}",
        f"p.onnx {REPLAY} --io-binding",
        f"p.onnx --provider webgpu {by_session}",
        "p.onnx --provider webgpu --io-binding",
        *(*webgpu, "--requests", requests),
    )
    assert verdicts(outcome) == ["match"] * 4
    assert [variant["output"]["requests"] for variant in outcome.variants[1:]] == [3] * 4
    assert "The outputs match on all requests." in outcome.answer
    assert copies(outcome) == [None, "both", "none", "both", "none"]


def test_a_call_ends_when_the_device_is_done(plain_tool, webgpu):
    """Submitting takes microseconds. The work is 0.3 GFLOP in a software shader."""
    models.products(plain_tool.folder / "p.onnx", width=512, batch=256)
    flags = REPLAY, f"{REPLAY} --io-binding", "--provider webgpu --io-binding"
    outcome = plain_tool.quick(*(f"p.onnx {each}" for each in flags), *webgpu)
    assert [min(samples(variant)) > 3e6 for variant in outcome.variants] == [True] * 3


def test_a_replay_refuses_another_shape(plain_tool, webgpu):
    models.products(plain_tool.folder / "p.onnx")
    outcome = plain_tool.quick(f"p.onnx {REPLAY}", *webgpu, "--dim=batch=1,2", "--rotate", code=3)
    assert "enableGraphCapture replays one shape, and 'x' changed from 1x8 to 2x8" in outcome.err


def test_bound_streams_share_the_device(plain_tool, webgpu):
    models.products(plain_tool.folder / "p.onnx")
    serve_in_streams(plain_tool, "p.onnx", "--io-binding", *webgpu)


def test_what_a_node_on_the_cpu_writes_counts_as_copied(plain_tool, webgpu, half_supported):
    outcome = plain_tool.quick(half_supported, *webgpu, "--io-binding=off,on")
    assert copies(outcome) == ["both", "outputs"]


def test_a_split_model_lists_what_stayed_on_the_cpu(llama):
    flags = ("-p2", "-n0", "-ngl", "99", *QUICK)
    outcome = llama("profile", "m.gguf", *flags, env={"GGML_VK_VISIBLE_DEVICES": "0"})
    profile = outcome.variants[0]["profile"]
    assert [n["op"] for n in profile["nodes"] if n["device"] == "cpu"] == ["GET_ROWS"]
    assert [(c["from"], c["to"], c["count"]) for c in profile["crossings"]] == [
        ("cpu", "Vulkan0", 1)
    ]
    assert "stayed on the CPU" in outcome.out and "crosses between devices 1 time." in outcome.out
