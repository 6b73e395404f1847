"""Real models, with no input flags."""

import os
import subprocess
import sys
import zipfile

import pytest
from harness import BUILD, CONDA_LLAMAS, QUICK, ROOT

MODELS = BUILD / "models"


def only_variant(outcome):
    assert not {"nan_output", "doubtful_input"} & set(outcome.warnings)
    [variant] = outcome.variants
    return {tensor["name"]: tensor for tensor in variant["inputs"] + variant["outputs"]}


def test_piper(plain_tool, hub_file):
    voice = hub_file("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx")
    outcome = plain_tool.quick(voice, "--audio-rate", "22050")
    tensors = only_variant(outcome)
    assert "data_dependent" in outcome.warnings and "real-time factor" in outcome.out
    assert 200 < tensors["input"]["max"] < 256
    assert tensors["input_lengths"]["min"] == 128
    assert tensors["output"]["shape"][-1] > 22050


def test_resnet18(plain_tool):
    tensors = only_variant(plain_tool.quick(MODELS / "resnet18.onnx"))
    assert tensors["image"]["shape"] == [1, 3, 224, 224]
    assert tensors["logits"]["shape"] == [1, 1000]


@pytest.mark.parametrize(("flags", "total"), [((), 128), (("--dim", "sequence_length=1"), 129)])
def test_distilgpt2(plain_tool, flags, total):
    tensors = only_variant(plain_tool.quick(MODELS / "distilgpt2.onnx", *flags))
    assert "0 to 50256" in tensors["input_ids"]["detail"]
    assert tensors["present.5.key"]["shape"] == [1, 12, total, 64]


def test_the_three_way_example_measures_two_and_refuses_the_third(plain_tool, tmp_path):
    example = ROOT / "examples" / "three-way"
    subprocess.run([sys.executable, example / "prepare.py"], cwd=tmp_path, check=True)
    env = plain_tool.env | {"PATH": f"{BUILD}{os.pathsep}{plain_tool.env['PATH']}"}
    command = [example / "run.sh", *QUICK, "--json", plain_tool.saved]
    process = subprocess.Popen(command, cwd=tmp_path, env=env, text=True, stdout=-1, stderr=-1)
    fp32, int8, npu = plain_tool.finish(process, 3).variants
    assert fp32["inputs"][0]["shape"] == [1, 512]
    assert int8["output"]["verdict"] == "close"
    assert "has no vitisai provider" in npu["error"]
    # The third model is sound too: only its device is missing.
    static = plain_tool.quick(fp32["model"]["source"], npu["model"]["path"]).variants[1]
    assert static["output"]["verdict"] == "close"


def test_smollm2_in_f16_and_q4_0(plain_tool):
    pair = MODELS / "smollm2-f16.gguf", MODELS / "smollm2-q4_0.gguf"
    outcome = plain_tool.quick(*pair, "-p", "32", "-n", "0", "--runtime", CONDA_LLAMAS["9222"])
    output = outcome.variants[1]["output"]
    assert output["verdict"] == "close"
    assert 0.01 < output["kl_divergence"] < 1
    assert outcome.variants[1]["placement"] == [{"device": "cpu", "nodes": 31, "unit": "layers"}]


def test_the_profile_of_minilm_groups_the_quantized_products(plain_tool, hub_file):
    names = ("onnx/model.onnx", "onnx/model_quantized.onnx")
    pair = [hub_file("Xenova/all-MiniLM-L6-v2", name) for name in names]
    fp32, int8 = plain_tool("profile", *pair, *QUICK).variants
    assert fp32["profile"]["operators"][0]["name"] == "MatMul"
    changes = {change["name"]: change for change in int8["operator_changes"]}
    assert "DynamicQuantizeMatMul" in changes["MatMul"]["operators"]
    assert "baseline_operators" not in changes["quantize and dequantize"]
    assert sum(op["count"] for op in fp32["profile"]["operators"]) == len(fp32["profile"]["nodes"])


@pytest.mark.parametrize(
    ("wheel", "count"),
    [("openwakeword==0.5.1", 9), ("silero-vad==6.3", 3), ("rapidocr-onnxruntime==1.4.4", 3)],
)
def test_every_model_in_a_wheel(plain_tool, tmp_path, wheel, count):
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", wheel]
    subprocess.run(command, cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        names = [name for name in archive.namelist() if name.endswith(".onnx")]
        archive.extractall(tmp_path, names)
    assert len(names) == count
    for name in names:
        only_variant(plain_tool.quick(name))


SENTENCES = "It rained.\nThe train to the coast left an hour late, as it often does.\nWhy?\n"


# The second has a version of the tokenizers library from before 1.0.
@pytest.mark.parametrize("environment", ["venv", "venv-export"])
def test_minilm_on_sentences_with_the_tokenizer_of_its_repository(
    plain_tool, hub_file, environment
):
    pair = [hub_file("Xenova/all-MiniLM-L6-v2", f"onnx/model{s}.onnx") for s in ("", "_quantized")]
    plain_tool.env["VIRTUAL_ENV"] = str(BUILD / environment)
    flags = "--requests", plain_tool.write("r.txt", SENTENCES), "--runtime", sys.prefix
    variants = plain_tool.quick(*pair, *flags, "--batch", "1,2").variants
    assert [timed["size"] for timed in variants[0]["requests"]["timed"]] == [5, 17, 4]
    assert [variant["output"]["verdict"] for variant in variants[2:]] == ["close", "close"]


def test_smollm2_tokenizes_its_own_prompts(plain_tool, hub_file):
    flags = "--requests", plain_tool.write("r.txt", SENTENCES), "--runtime", CONDA_LLAMAS["9222"]
    tokenizer = hub_file("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json")
    model = str(MODELS / "smollm2-q4_0.gguf")
    own, named = plain_tool.quick(model, f"{model} --tokenizer {tokenizer}", *flags).variants
    assert own["requests"]["most_size"] == 15 and named["output"]["verdict"] == "match"
