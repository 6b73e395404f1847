"""OpenVINO's plugin on the CPU, and QNN's on its emulator."""

import json
import shutil

import models
import pytest
from harness import BUILD, SHORT_TUNING, effective, run_recipe, verdicts


@pytest.fixture
def tool(plain_tool):
    models.products(plain_tool.folder / "p.onnx")
    return plain_tool


@pytest.fixture
def openvino(tool, monkeypatch):
    """The real plugin behind tests/doubles/intel_cpu.c, under its own file's name."""
    import onnxruntime_ep_openvino

    monkeypatch.setenv("REAL_PLUGIN", onnxruntime_ep_openvino.get_library_path())
    tool.env["REAL_PLUGIN"] = onnxruntime_ep_openvino.get_library_path()
    library = tool.folder / "libonnxruntime_providers_openvino_plugin.so"
    shutil.copy(BUILD / "tests/intel_cpu.so", library)
    return "p.onnx", "--provider-library", library


@pytest.fixture
def qnn():
    import onnxruntime_qnn

    return "--provider-library", onnxruntime_qnn.get_library_path()


def options(**given):
    return [f"--provider-option={key}={value}" for key, value in given.items()]


HTP = options(backend_type="htp")


def run_lines(tool, outcome, then):
    outcome.result["tune"]["code"].insert(0, "import onnxruntime, numpy")
    return run_recipe(tool, BUILD / "venv", outcome, then).split("\n")[-1]


def test_openvino_without_the_device_that_was_asked_for(tool, openvino):
    npu = *openvino, *options(device_type="NPU")
    assert "has no device NPU (it has: CPU)" in tool.quick(*npu, code=3).err
    assert "cpu (asked: openvino)" in tool.quick(*npu, "--allow-fallback").out
    both = options(device_type="HETERO:GPU,CPU")
    assert "cannot run on device_type" in tool.quick(*openvino, *both, code=3).err


@pytest.mark.parametrize(("asked", "label"), [("cpu", "CPU"), ("AUTO", "AUTO:CPU")])
def test_openvino_is_labelled_with_its_device_and_given_threads(tool, openvino, asked, label):
    outcome = tool.quick(*openvino, *options(device_type=asked), "--verbose")
    assert f"openvino ({label})" in outcome.out
    assert "is ignored" not in outcome.err
    assert "copies" not in outcome.variants[0]["notes"]
    wrong = options(device_type=asked, num_of_threads="many")
    assert "INFERENCE_NUM_THREADS" in tool.quick(*openvino, *wrong, code=3).err


@pytest.mark.parametrize("is_in_config", [False, True])
def test_openvino_compiles_cold_and_then_fills_the_users_cache(tool, openvino, is_in_config):
    config = json.dumps({"CPU": {"CACHE_DIR": 'm"é', "INFERENCE_NUM_THREADS": 1}})
    given = options(load_config=config) if is_in_config else options(cache_dir='m"é')
    [variant] = tool.quick(*openvino, *given, "-t2").variants
    assert variant["cold_load_ns"] > 0
    assert len(list(tool.folder.glob('m"é/*.blob'))) == 1
    assert effective(variant, "threads") == (1 if is_in_config else 2)


def test_an_option_that_openvino_ignores_is_not_passed_over_in_silence(tool, openvino):
    outcome = tool.quick(*openvino, *options(device_luid="1", precision="FP32"))
    [ignored] = [w for w in outcome.result["warnings"] if w["code"] == "unused_setting"]
    assert "device_luid is ignored" in ignored["message"]
    broken = tool.quick(*openvino, *options(load_config='{"CPU": 1}'), code=3)
    assert "cannot read load_config" in broken.err


def test_tunes_lines_give_openvinos_plugin_its_config(tool, openvino):
    given = options(device_type="CPU", cache_dir="c", load_config='{"CPU":{"NUM_STREAMS":"1"}}')
    outcome = tool("tune", *openvino, "--provider=openvino", *given, "-t1", *SHORT_TUNING)
    shown = "print(json.dumps([session.get_providers()[0], config]))"
    assert json.loads(run_lines(tool, outcome, shown)) == [
        "OpenVINOExecutionProvider",
        {"CACHE_DIR": "c", "INFERENCE_NUM_THREADS": "1", "NUM_STREAMS": "1"},
    ]


def test_qnn_has_its_own_name(tool, qnn):
    providers = tool("devices", *qnn).result["runtimes"][0]["providers"]
    assert "qnn" in [provider["name"] for provider in providers]


def test_qnn_takes_a_dynamic_model_at_each_size(tool, qnn):
    outcome = tool.quick("p.onnx", *qnn, *HTP, "--provider=cpu,qnn", "--dim=batch=1,3")
    on_qnn = [v for v in outcome.variants if effective(v, "provider") == "qnn"]
    assert [variant["notes"] for variant in on_qnn] == [
        {"fixed_dimensions": f"batch={size}"} for size in (1, 3)
    ]
    for variant in on_qnn:
        assert variant["placement"] == [{"device": "qnn", "hardware": "emulated NPU", "nodes": 3}]
        assert variant["output"]["cosine"] > 0.999


def test_qnn_meets_requests_of_one_shape_only(tool, qnn):
    same = models.random_requests(tool.folder / "same", (2, 8), (2, 8))
    outcome = tool.quick("p.onnx", *qnn, *HTP, "--provider=cpu,qnn", "--requests", same)
    assert verdicts(outcome)[0] in ("match", "close")
    rotated = tool.quick("p.onnx", *qnn, *HTP, "--dim=batch=1,2", "--rotate", code=3)
    assert "compiles for one shape, and batch changed from 1 to 2" in rotated.err


def test_why_qnn_took_no_node(tool, qnn):
    models.products(tool.folder / "unnamed.onnx", batch=None)
    assert (
        "a free dimension of 'x' has no name" in tool.quick("unnamed.onnx", *qnn, *HTP, code=3).err
    )
    no_gpu = tool.quick("p.onnx", *qnn, *options(backend_type="gpu"), code=3)
    assert "SetupBackend failed" in no_gpu.variants[0]["error"]
    assert "backend_type=htp" in tool.quick("p.onnx", *qnn, code=3).err


def test_options_that_qnn_passes_over_are_named(tool, qnn):
    given = options(htp_performance_mode="fast", htp_perfomance_mode="burst")
    warnings = tool.quick("p.onnx", *qnn, *HTP, *given).warnings
    assert "performance mode not valid" in warnings["unused_setting"]
    assert "'htp_perfomance_mode'" in warnings["unknown_option"]


def test_tunes_lines_put_every_node_on_qnn(tool, qnn):
    strict = "--session-option=session.disable_cpu_ep_fallback=1"
    flags = "--provider=qnn", "--dim=batch=3", *options(offload_graph_io_quantization=0), strict
    outcome = tool("tune", "p.onnx", *qnn, *HTP, *flags, *SHORT_TUNING)
    shown = "print(session.get_providers()[0], session.get_inputs()[0].shape)"
    assert run_lines(tool, outcome, shown) == "QNNExecutionProvider [3, 8]"
