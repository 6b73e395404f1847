"""Real models across engines, each exported by its makers' own tool."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from harness import (
    CONDA_LLAMAS,
    ENGINES,
    MODELS,
    PYTORCH,
    QUICK,
    SHORT_TUNING,
    build_double,
    effective,
    first_point,
    fuzz,
    in_front_of,
    run_recipe,
    samples,
    serve_in_streams,
)

GENAI = str(MODELS / "smollm2-genai")
GGUF = f"{MODELS}/smollm2-f16.gguf --runtime {CONDA_LLAMAS['9222']}"
SENTENCES = "It rained.\nThe train to the coast left an hour late, as it often does.\nWhy?\n"


@pytest.fixture
def run(plain_tool):
    plain_tool.env |= {"VIRTUAL_ENV": str(ENGINES), "INFERLAP_PYTHON": str(PYTORCH)}
    return plain_tool


@pytest.fixture
def sanitized(tool):
    tool.env["VIRTUAL_ENV"] = str(ENGINES)
    return tool


def test_resnet18_on_four_engines(run):
    files = [MODELS / f"resnet18.{suffix}" for suffix in ("onnx", "tflite", "pt2")]
    outcome = run.quick(f"{files[0]} --engine onnxruntime,openvino", *files[1:])
    engines = ["onnxruntime", "openvino", "litert", "torch"]
    assert outcome.names == [f"resnet18 {engine}" for engine in engines]
    assert [variant["output"]["verdict"] for variant in outcome.variants[1:]] == ["match"] * 3
    assert outcome.variants[2]["inputs"][0]["shape"] == [1, 224, 224, 3]
    assert not {"different_work", "different_precision"} & set(outcome.warnings)


def test_basic_pitch_in_the_two_formats_that_its_makers_ship(run, tmp_path):
    command = [
        sys.executable,
        "-m",
        "pip",
        "download",
        "--quiet",
        "--no-deps",
        "basic-pitch==0.4.0",
    ]
    subprocess.run(command, cwd=tmp_path, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as archive:
        names = [f"basic_pitch/saved_models/icassp_2022/nmp.{end}" for end in ("onnx", "tflite")]
        archive.extractall(tmp_path, names)
    outcome = run.quick(*names, "--engine", "onnxruntime,openvino,litert")
    for variant in outcome.variants[1:]:
        assert (variant["output"]["verdict"], variant["output"]["compared"]) == ("match", 3)


def test_minilm_as_pt2_and_pte_on_sentences(run, hub_file):
    onnx = hub_file("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    flags = "--requests", run.write("r.txt", SENTENCES), "--tokenizer=hf:Xenova/all-MiniLM-L6-v2"
    files = MODELS / "minilm.pt2", MODELS / "minilm.pte"
    outcome = run.quick(onnx, *files, "--engine", "onnxruntime,openvino", *flags)
    for variant in outcome.variants[1:]:
        assert (variant["output"]["verdict"], variant["output"]["requests"]) == ("match", 3)
    assert outcome.variants[3]["matched"][1] == "input_1 is attention_mask"


def test_smollm2_as_a_genai_folder_and_as_gguf(run):
    outcome = run.quick(GENAI, GGUF, "-p", "16", "-n", "4", "-d", "3", "--verbose")
    assert [variant["test"] for variant in outcome.variants] == ["pp16 @ d3", "tg4 @ d3"] * 2
    for genai, gguf in zip(outcome.variants[:2], outcome.variants[2:], strict=True):
        assert gguf["speedup"]["baseline"] == genai["name"] and genai["tokens"] == gguf["tokens"]
        # Both were fed the same tokens after the same depth.
        assert gguf["output"]["kl_divergence"] < 1e-3 and gguf["output"]["top1_agreement"] == 1
        counts = [len(v["launches"][0]["blocks"][0]["token_ns"][0]) for v in (genai, gguf)]
        assert counts[0] == counts[1]
    assert "tokens/s" in outcome.out and "first token" in outcome.out
    assert "llama.cpp runs in f16 and genai in f32" in outcome.warnings["different_precision"]


def test_genai_tokenizes_its_own_prompts(sanitized, hub_file):
    tokenizer = hub_file("HuggingFaceTB/SmolLM2-135M-Instruct", "tokenizer.json")
    flags = "--requests", sanitized.write("r.txt", SENTENCES), "-n", "2"
    own, named = sanitized.quick(GENAI, f"{GENAI} --tokenizer {tokenizer}", *flags).variants
    assert own["requests"]["most_size"] == 15 and named["output"]["verdict"] == "match"


def test_the_profile_of_genai_has_each_step_of_a_call_and_none_of_the_depth(sanitized):
    [variant] = sanitized("profile", GENAI, "-p0", "-n3", "-d4", *QUICK).variants
    counts = {op["name"]: op["count"] for op in variant["profile"]["operators"]}
    assert counts["GroupQueryAttention"] == 3 * 30


def test_a_genai_folder_of_links_loads(sanitized):
    folder = sanitized.folder / "linked"
    folder.mkdir()
    for file in Path(GENAI).iterdir():
        (folder / file.name).symlink_to(file)
    (folder / "model.onnx").unlink()
    shutil.copy(Path(GENAI) / "model.onnx", folder)
    _, linked = sanitized.quick(GENAI, folder, "-p0", "-n1").variants
    assert linked["output"]["verdict"] == "match"


def test_genai_finds_the_libraries_of_cudas_wheels(run):
    [real] = ENGINES.glob("lib/*/site-packages/onnxruntime/capi/libonnxruntime.so*")
    packages = run.folder / "site-packages"
    for folder in ("onnxruntime/capi", "onnxruntime-1.dist-info", "nvidia/cublas/lib"):
        (packages / folder).mkdir(parents=True)
    library = shutil.copy(real, packages / "onnxruntime/capi")
    flags = (
        "--env",
        f"ORT_LIB_PATH={library}",
        "--capture=c",
        "--launcher",
        "sh -c 'env; \"$@\"' -",
    )
    run.quick(GENAI, "-p0", "-n1", *flags)
    said = "".join(path.read_text() for path in run.folder.glob("c/*/*") if path.is_file())
    assert f"LD_LIBRARY_PATH={packages}/nvidia/cublas/lib" in said


def test_the_settings_of_genai(run):
    threads = "model.decoder.session_options.intra_op_num_threads=1"
    variants = {
        f"{GENAI} --engine-option {threads}": None,
        f"{GENAI} --device cuda --allow-fallback": None,
        f"{GENAI} --device cuda": "GenAI cannot load the model on cuda",
        f"{GENAI} --dtype f16": "it computes in f32, not in f16",
        f"{GENAI} --engine-option search.top_kay=1": "GenAI refused search.top_kay",
    }
    outcome = run.quick(*variants, "-p0", "-n1", "-t2", code=3)
    for variant, error in zip(outcome.variants, variants.values(), strict=True):
        assert error in variant["error"] if error else "error" not in variant
    assert effective(outcome.variants[0], "threads", "dtype") == [1, "f32"]
    assert "cpu (asked: cuda)" in outcome.out


def test_a_step_of_genai_on_a_gpu_ends_when_its_logits_have_come(run):
    [real] = ENGINES.glob("lib/*/site-packages/onnxruntime_genai/libonnxruntime-genai.so")
    double = build_double("genai_device.c", run.folder / real.name, *in_front_of(real))
    flags = "--runtime", double, "--device=NvTensorRtRtx", "--launches=1", "--warmup=0", "--runs=1"
    [variant] = run(GENAI, "-p0", "-n1", *flags).variants
    assert [part["device"] for part in variant["placement"]] == ["nvtensorrtrtx"]
    assert min(samples(variant)) > 0.5e9 and variant["notes"]["copies"] == "both"


def test_idle_of_genai(run):
    [variant] = run("idle", GENAI, "--pause", "0,20ms", "--launches", "1", "--runs", "2").variants
    assert variant["test"] == "tg1"


def test_a_genai_folder_with_a_part_missing(sanitized):
    folder = sanitized.folder / "m"
    folder.mkdir()
    config = (MODELS / "smollm2-genai/genai_config.json").read_text()
    (folder / "genai_config.json").write_text(config[:200])
    assert "m/genai_config.json is not valid JSON" in sanitized.refuses("m")
    (folder / "genai_config.json").write_text(config)
    assert "there is no m/model.onnx" in sanitized.refuses("m")
    (folder / "model.onnx").write_bytes((MODELS / "smollm2-genai/model.onnx").read_bytes())
    (folder / "model.onnx.data").write_bytes(b"\1" * 100)
    assert "m/model.onnx.data, a file of m, is truncated" in sanitized.refuses("m")
    assert "Did you mean './m'?" in sanitized.refuses(".")
    assert "needs 9000 positions" in sanitized.refuses(GENAI, "-p", "9000")
    sanitized.write("seed.json", json.dumps(json.loads(config)))
    fuzz(sanitized, "model", ["seed.json"], 2000)


def test_streams_of_a_language_model_on_both_engines(run):
    for variant in serve_in_streams(run, GENAI, GGUF, "-p", "4", "-n", "2").variants:
        measures = first_point(variant)["measures"]
        tokens, requests = (measures[f"{of}_per_second"]["value"] for of in ("tokens", "requests"))
        assert tokens == pytest.approx(2 * requests)


def test_genais_lines_load_that_folder(run):
    outcome = run("tune", GENAI, "-t1", "-p4", "-n1", "--device=cpu", *SHORT_TUNING)
    assert run_recipe(run, ENGINES, outcome, "print(model.device_type)") == "CPU"
