"""What OpenVINO and LiteRT offer to `tune`, and the lines that it hands over."""

import pytest
from harness import ENGINES, SHORT_TUNING, run_recipe, space_of


def test_tune_tries_every_engine_that_reads_a_model(plain):
    counts = (
        "-t1",
        "--time=2min",
        "--margin=100%",
        "--launches=2",
        "--runs=3",
        "--shape=image=1x3x8x10",
    )
    outcome = plain("tune", "conv.onnx", "conv.tflite", *counts)
    assert space_of(outcome)["engine"] == ["onnxruntime", "openvino", "litert", "tflite"]
    for candidate in outcome.result["tune"]["candidates"]:
        is_on_gpu = candidate["settings"].get("device") == "gpu"
        assert is_on_gpu or "launches" in candidate, candidate


def test_openvinos_lines_compile_that_model(plain):
    flags = "--engine=openvino", "-t1", "--static-shapes", "--dtype=f32", "--shape=image=1x3x8x6"
    outcome = plain("tune", "conv.onnx", *flags, "--streams=2", *SHORT_TUNING)
    shown = 'print(list(compiled.input(0).shape), int(compiled.get_property("NUM_STREAMS")))'
    assert run_recipe(plain, ENGINES, outcome, shown) == "[1, 3, 8, 6] 2"


@pytest.mark.parametrize(
    "engine, shown",
    [("litert", "model.get_num_signatures()"), ("tflite", "len(interpreter.get_input_details())")],
)
def test_literts_lines_load_that_model(plain, engine, shown):
    outcome = plain(
        "tune", "conv.tflite", f"--engine={engine}", "--device=cpu", "-t2", *SHORT_TUNING
    )
    assert run_recipe(plain, ENGINES, outcome, f"print({shown})") == "1"
