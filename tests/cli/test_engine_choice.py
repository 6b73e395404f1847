"""--engine, as far as it needs no engine but ONNX Runtime. tests/full has the others."""

import sys

import models
import numpy as np
import pytest
from models import node, port

IR = """<net name="n" version="11"><layers>
<layer id="0" name="x" type="Parameter"><data shape="1" element_type="f32"/></layer>
<layer id="1" name="y" type="Result"><input><port id="0"><dim>1</dim></port></input></layer>
</layers></net>"""


def test_the_default_engine_may_be_named(tool, encoder):
    [variant] = tool.quick(encoder, "--engine", "ONNXRuntime").variants
    assert variant["name"] == "encoder"
    assert variant["settings"]["engine"]["effective"] == "onnxruntime"


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--engine", "openvnio"], "Did you mean 'openvino'?"),
        (["--engine", "tensorrt"], "are onnxruntime, llama, litert, tflite, openvino, genai"),
        (["--engine", "onnxruntime,litert"], "litert cannot load an ONNX file"),
        (["--dtype", "f16"], "ONNX Runtime computes in the file's own types"),
        (["--engine=onnxruntime,openvino", "--device=gpu"], "chooses its device by --provider"),
        (["--engine", "openvino", "--runtime", sys.prefix], "pip install openvino"),
    ],
)
def test_mistakes(tool, encoder, flags, message):
    assert message in tool.refuses(encoder, *flags)


def test_a_variants_own_engine_must_load_it(tool, encoder):
    assert "torch cannot load encoder.onnx" in tool.refuses(f"{encoder} --engine torch")


def test_an_engine_from_the_environment_that_loads_nothing_is_only_noted(tool, encoder):
    outcome = tool.quick(encoder, env={"INFERLAP_ENGINE": "litert"})
    assert "litert cannot load an ONNX file" in outcome.warnings["unused_setting"]


def test_a_format_brings_its_engine(tool):
    assert "pip install openvino" in tool.refuses(tool.write("m.xml", IR), "--runtime", sys.prefix)


@pytest.mark.parametrize(
    ("engine", "package"),
    [
        ("litert", "ai-edge-litert"),
        ("genai", "onnxruntime-genai"),
        ("executorch", "executorch"),
    ],
)
def test_devices_names_the_package_of_a_missing_engine(tool, engine, package):
    assert f"pip install {package}'" in tool("devices", "--engine", engine).warnings["no_runtime"]


def test_one_device_may_have_commas(python):
    target = python.write("t.py", "def load(ctx): return lambda: ctx.device")
    assert len(python.quick(target, "--device", "AUTO:GPU,CPU").variants) == 1
    assert len(python.quick(target, "--device", "mps:0,cpu").variants) == 2


def test_two_layouts_of_one_network_get_the_same_picture(tool):
    weights = {"w": np.random.default_rng(0).normal(size=(4, 3, 1, 1)).astype("float32")}
    conv = node("Conv", ["first", "w"], ["maps"])
    inputs = [port("first", np.float32, ["n", 3, "h", "w"])]
    models.save(tool.folder / "nchw.onnx", [conv], inputs, ["maps"], weights)
    nodes = [
        node("Transpose", ["last"], ["first"], perm=[0, 3, 1, 2]),
        conv,
        node("Transpose", ["maps"], ["y"], perm=[0, 2, 3, 1]),
    ]
    inputs = [port("last", np.float32, [1, 5, 6, 3])]
    models.save(tool.folder / "nhwc.onnx", nodes, inputs, ["y"], weights)
    outcome = tool.quick("nchw.onnx", "nhwc.onnx")
    assert outcome.variants[1]["output"]["verdict"] == "match"
    assert "last is first, channels last" in outcome.out
    assert "different_work" not in outcome.warnings


def test_precision_has_a_column_where_it_differs(tool):
    for name, dtype in (("wide", np.float32), ("half", np.float16)):
        nodes, weights = [node("MatMul", ["x", "w"], ["y"])], {"w": np.eye(4, dtype=dtype)}
        models.save(tool.folder / f"{name}.onnx", nodes, [port("x", dtype, [1, 4])], ["y"], weights)
    outcome = tool.quick("wide.onnx", "half.onnx")
    assert [variant["model"]["weights"] for variant in outcome.variants] == ["f32", "f16"]
    assert "precision" in outcome.out and "different_precision" not in outcome.warnings
    assert "precision" not in tool.quick("wide.onnx", "wide.onnx").out
