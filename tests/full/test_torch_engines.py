"""PyTorch and ExecuTorch on small models. A launch takes seconds, so each test does much."""

import io
import json
import random
import shutil
import subprocess
import zipfile

import pytest
from harness import (
    PYTORCH,
    QUICK,
    ROOT,
    SHORT_TUNING,
    effective,
    fuzz,
    run_recipe,
    serve_in_streams,
    verdicts,
)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("models")
    subprocess.run([PYTORCH / "bin/python", ROOT / "tests/torch_models.py", folder], check=True)
    return folder


@pytest.fixture
def run(plain_tool, made):
    shutil.copytree(made, plain_tool.folder, dirs_exist_ok=True)
    plain_tool.env["VIRTUAL_ENV"] = str(PYTORCH)
    return plain_tool


def test_every_kind_of_file_agrees_with_onnx(run):
    files = "conv.pt2", "traced.pt", "scripted.pt", "conv.pte", "portable.pte", "int8.pte"
    outcome = run.quick("conv.onnx", *files, "-t1")
    # The scripted module was saved with its dropout on.
    assert verdicts(outcome) == ["match"] * 5 + ["close"]
    assert all(effective(variant, "threads") == 1 for variant in outcome.variants)
    hardware = [variant["placement"][0]["hardware"] for variant in outcome.variants[4:]]
    assert hardware == ["XNNPACK 1", "own kernels 2", "XNNPACK 1"]
    assert "no backend took the graph" in outcome.out and "runs it eagerly" in outcome.out
    assert outcome.variants[6]["model"]["weights"] == "int8"
    assert (
        "executorch runs in int8 and onnxruntime in f32" in outcome.warnings["different_precision"]
    )


def test_a_traced_module_has_its_examples_shape(run):
    [given] = run.quick("traced.pt").variants[0]["inputs"]
    assert (given["name"], given["type"], given["shape"]) == ("image", "float32", [1, 3, 8, 10])


def test_a_scripted_module_asks_for_its_shapes(run):
    given = "scripted.pt --shape image=2x3x5x5"
    failed, sound = run.quick("scripted.pt", given, code=3).variants
    assert "--shape image=" in failed["hint"] and sound["outputs"][0]["shape"] == [2, 4, 3, 3]


def test_keywords_free_sizes_and_requests(run):
    lines = [json.dumps({"input_ids": [1, 2, 6, 3, 4, 5][:length]}) for length in (2, 3, 6, 5)]
    run.write("r.jsonl", "\n".join(lines))
    outcome = run.quick("encoder.pt2", "encoder.pte", "--requests", "r.jsonl", "--batch", "2")
    assert verdicts(outcome) == ["match"] and outcome.variants[1]["output"]["requests"] == 4
    for variant in outcome.variants:
        assert [output["name"] for output in variant["outputs"]] == ["hidden", "pooled"]


def test_invented_inputs_keep_to_the_exported_range_and_the_table(run):
    ids, mask = run.quick("encoder.pt2").variants[0]["inputs"]
    assert ids["shape"] == [1, 20] and ids["max"] == 6 and mask["min"] == 1


def test_a_constant_argument_keeps_its_value(run):
    assert verdicts(run.quick("scaled.pt2", "scaled.pte")) == ["match"]


def test_eager_against_compiled(run):
    variants = "conv.pt2", "conv.pt2 --compile", "traced.pt --compile"
    outcome = run.quick(*variants, "--engine-option", "channels_last=true", "-t1")
    assert verdicts(outcome) == ["match"] * 2 and outcome.names[1] == "conv compile"
    assert outcome.variants[1]["cold_first_call_ns"] > 0


def test_types_devices_and_options(run):
    variants = {
        "encoder.pt2": None,
        "encoder.pt2 --dtype bf16": None,
        "encoder.pt2 --device cuda": "PyTorch has no device 'cuda'",
        "encoder.pt2 --engine-option mdoe=x": "PyTorch has no option 'mdoe'",
        "encoder.pte --dtype f16": "it computes in f32, not in f16",
        "encoder.pte --device vulkan": "exported for the CPU, not for vulkan",
    }
    outcome = run.quick(*variants, code=3)
    for variant, error in zip(outcome.variants, variants.values(), strict=True):
        assert error in variant["error"] if error else "error" not in variant
    narrow = outcome.variants[1]
    assert effective(narrow, "dtype") == "bf16" and narrow["outputs"][0]["type"] == "bfloat16"
    assert narrow["output"]["verdict"] == "close"


def test_profiles(run):
    eager, program = run("profile", "encoder.pt2", "encoder.pte", *QUICK).variants
    for variant in (eager, program):
        counts = {op["group"]: op["count"] for op in variant["profile"]["operators"]}
        assert counts["Gather"] == counts["MatMul"] == 1


def test_idle(run):
    flags = "--pause", "0,20ms", "--launches", "1", "--runs", "2"
    assert verdicts(run("idle", "traced.pt", "conv.pte", *flags)) == ["match"]


def test_devices(run):
    flags = "--engine", "torch,executorch", "--runtime", PYTORCH
    torch, executorch = run("devices", *flags).result["runtimes"]
    assert torch["version"].startswith("2.14") and torch["providers"][0]["name"] == "cpu"
    assert "XnnpackBackend" in executorch["providers"][0]["devices"]


def test_wrong_and_damaged_files(run):
    assert "such as a PyTorch or Keras checkpoint" in run.refuses("weights.pt")
    assert "Its methods are forward" in run.refuses("conv.pte:encode")
    for name in ("conv.pt2", "traced.pt", "conv.pte"):
        path = run.folder / name
        path.write_bytes(path.read_bytes()[:-200])
        assert f"{name} is truncated or damaged" in run.refuses(name)


def change_entry(path, ending, rng):
    """Within the archive, whose checksums would otherwise stop nearly every change."""
    changed = io.BytesIO()
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(changed, "w") as new:
        for name in old.namelist():
            data = bytearray(old.read(name))
            digits = [i for i, byte in enumerate(data) if byte in b"0123456789"]
            for _ in range(3 * name.endswith(ending)):
                if ending == "model.json":
                    at = rng.choice(digits)
                    data[at : at + 1] = rng.choice([b"0", b"-1", b"99999999999", b"7"])
                else:
                    data[rng.randrange(len(data))] = rng.choice(b"\0\n(tQKJXc\xff")
            new.writestr(name, bytes(data))
    return changed.getvalue()


def test_no_change_to_a_file_breaks_its_parser(tool, made):
    fuzz(tool, "model", [made / name for name in ("encoder.pte", "int8.pte", "scaled.pte")], 2500)
    rng, seeds = random.Random(0), []
    for name, ending in [("encoder.pt2", "model.json"), ("traced.pt", (".pkl", ".py"))] * 300:
        seeds.append(tool.folder / f"seed-{len(seeds)}")
        seeds[-1].write_bytes(change_entry(made / name, ending, rng))
    fuzz(tool, "model", seeds, 0)


def test_streams_on_each_engine(run):
    outcome = serve_in_streams(run, "conv.onnx", "conv.pt2", "traced.pt", "conv.pte")
    assert verdicts(outcome) == ["match"] * 3


def test_the_lines_of_tune_give_that_module(run):
    flags = "-t1", "--dtype=bf16", "--engine-option=channels_last=true", "--no-compile"
    outcome = run("tune", "conv.pt2", *flags, *SHORT_TUNING)
    shown = "print(torch.get_num_threads(), next(model.parameters()).dtype)"
    assert run_recipe(run, PYTORCH, outcome, shown) == "1 torch.bfloat16"
    outcome = run("tune", "conv.pte", "-t1", *SHORT_TUNING)
    shown = "print(portable_lib._threadpool_get_thread_count(), *program.method_names)"
    assert run_recipe(run, PYTORCH, outcome, shown) == "1 forward"
