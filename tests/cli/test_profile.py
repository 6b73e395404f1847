"""`inferlap profile`."""

import json

import models
import numpy as np
import pytest
from harness import CONDA_ONNXRUNTIMES, QUICK, ROOT
from models import node, port
from onnx import helper

pytestmark = pytest.mark.quick

WEIGHTS = {"w": np.ones((64, 64), "float32"), "q": np.ones((64, 64), "int8")}
X = [port("x", np.float32, [8, 64])]


def accounted(profile):
    return sum(op["ns"] for op in profile["operators"]) + profile["unaccounted_ns"]


def test_operators_nodes_and_what_changed(tool):
    nodes = [
        node("MatMul", ["x", "w"], ["a"], "first"),
        node("MatMul", ["a", "w"], ["y"], "second"),
    ]
    models.save(tool.folder / "fp32.onnx", nodes, X, ["y"], WEIGHTS)
    nodes = [
        node("DynamicQuantizeLinear", ["x"], ["a", "scale", "zero"], "quantize"),
        node("MatMulInteger", ["a", "q", "zero"], ["y"], "product"),
    ]
    models.save(tool.folder / "int8.onnx", nodes, X, ["y"], WEIGHTS)
    counts = "--launches=2", "--warmup=7", "--runs=5"
    outcome = tool("profile", "fp32.onnx", "int8.onnx", *counts, "--verbose")
    fp32, int8 = outcome.variants
    [matmul] = fp32["profile"]["operators"]
    assert (matmul["name"], matmul["count"], matmul["devices"]) == ("MatMul", 2, ["cpu"])
    assert [(n["name"], n["count"], n["outputs"]) for n in fp32["profile"]["nodes"]] == [
        ("first", 1, "float[8,64]"),
        ("second", 1, "float[8,64]"),
    ]
    assert accounted(fp32["profile"]) == fp32["profile"]["call_ns"]
    assert fp32["profile"]["unaccounted_ns"] > 0 and fp32["latency_ns"]["count"] == 10
    changes = {change["name"]: change for change in int8["operator_changes"]}
    assert changes["MatMul"]["operators"] == ["MatMulInteger"]
    assert changes["quantize and dequantize"]["baseline_ns"] == 0
    account = int8["operator_account"]
    total = sum(change["change_ns"]["value"] for change in changes.values())
    assert total + account["remainder_ns"] == pytest.approx(account["difference_ns"], abs=1)
    assert "With the profiler on" in outcome.out
    is_sure = any(v["profile"]["overhead"].get("low", 0) > 1 for v in outcome.variants)
    assert is_sure or "profiler_overhead" not in outcome.warnings


@pytest.mark.parametrize("version", CONDA_ONNXRUNTIMES)
def test_a_loops_body_is_counted_once(plain_tool, version):
    body = helper.make_graph(
        [node("Identity", ["go"], ["on"]), node("MatMul", ["value", "w"], ["next"], "inner")],
        "body",
        [port("i", np.int64, []), port("go", bool, []), port("value", np.float32, [8, 64])],
        [port("on", bool, []), port("next", np.float32, [8, 64])],
    )
    loop = node("Loop", ["trips", "true", "x"], ["y"], "loop", body=body)
    models.save(
        plain_tool.folder / "m.onnx", [loop], X, ["y"], WEIGHTS | {"trips": 9, "true": True}
    )
    flags = ("--runtime", CONDA_ONNXRUNTIMES[version], *QUICK)
    profile = plain_tool("profile", "m.onnx", *flags).variants[0]["profile"]
    counts = {op["name"]: op["count"] for op in profile["operators"]}
    assert (counts["Loop"], counts["MatMul"]) == (1, 9) and profile["unaccounted_ns"] > 0


def test_llama_cpp(llama):
    prompt, tokens = llama("profile", "m.gguf", "-p4", "-n3", *QUICK).variants
    counts = [
        {op["name"]: op["count"] for op in v["profile"]["operators"]} for v in (prompt, tokens)
    ]
    assert counts[1]["MUL_MAT"] == 3 * counts[0]["MUL_MAT"] and "VIEW" not in counts[0]
    assert accounted(tokens["profile"]) == tokens["profile"]["call_ns"]
    assert {n["device"] for n in prompt["profile"]["nodes"]} == {"cpu"}
    assert (
        "crossings" not in prompt["profile"] and "f32[" in prompt["profile"]["nodes"][0]["outputs"]
    )


def test_a_target_is_sent_to_phases(tool):
    assert "inferlap phases" in tool.refuses("profile", tool.puppet())


@pytest.mark.parametrize(
    ("verdict", "operators_ns", "said"),
    [
        ("slower", 150e3, "Operators account for +150 µs of the +178 µs"),
        ("slower", 1720e3, "Under the profiler the operators change by +1.72 ms"),
        ("unclear", 1720e3, None),
    ],
)
def test_operators_account_only_for_a_difference_that_is_there(tool, verdict, operators_ns, said):
    result = json.loads((ROOT / "tests/formats/1/profile.json").read_text())
    changed = result["variants"][1]
    changed["speedup"]["verdict"] = verdict
    changed["operator_account"] |= {
        "difference_ns": 178e3,
        "operators_ns": operators_ns,
        "remainder_ns": 178e3 - operators_ns,
    }
    out = tool.raw("report", tool.write("r.json", json.dumps(result))).out
    assert ("Operators account" in out) == (operators_ns < 178e3) and (not said or said in out)
