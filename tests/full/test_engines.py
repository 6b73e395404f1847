"""OpenVINO and LiteRT on small models, each in two versions, under the sanitizers."""

import json
import subprocess
import sys

import declarations
import models
import numpy as np
import pytest
from harness import (
    ENGINES,
    OLD_ENGINES,
    QUICK,
    ROOT,
    build_double,
    effective,
    fuzz,
    in_front_of,
    samples,
    serve_in_streams,
    software_gpu,
    verdicts,
)
from models import node, port
from PIL import Image

BOTH_VERSIONS = pytest.mark.parametrize("runtime", [ENGINES, OLD_ENGINES], ids=["new", "old"])
ALL_THREE = "--engine", "onnxruntime,openvino,litert"


def runtimes(outcome):
    return [variant["runtime"]["name"] for variant in outcome.variants]


def headers_of(runtime):
    return list(runtime.glob("lib/*/site-packages/openvino/include"))


@BOTH_VERSIONS
def test_the_declarations_agree_with_openvinos_headers(runtime):
    flags = ["-DIS_OLD"] if runtime == OLD_ENGINES else []
    assert declarations.complaints("openvino", headers_of(runtime), flags) == ""


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("(const ov_model_t *, size_t *)", "(const ov_model_t *, int *)", "another type"),
        ("ILAP_UINT8, U8, 16", "ILAP_UINT8, U8, 15", "another value"),
        ("real_time, cpu_time", "cpu_time, real_time", "lies elsewhere"),
    ],
)
def test_that_check_catches_a_mistake(tmp_path, right, wrong, complaint):
    api = tmp_path / "api.h"
    api.write_text(declarations.api_of("openvino").read_text().replace(right, wrong))
    assert complaint in declarations.complaints("openvino", headers_of(ENGINES), api=api)


@pytest.mark.parametrize(
    ("engine", "library"),
    [
        ("openvino", "openvino/libs/libopenvino_c.so*"),
        ("litert", "ai_edge_litert/libLiteRt.so"),
        ("genai", "onnxruntime_genai/libonnxruntime-genai.so"),
    ],
)
def test_every_declared_function_is_exported_and_called(engine, library):
    [path] = ENGINES.glob(f"lib/*/site-packages/{library}")
    listing = subprocess.check_output(["nm", "-D", "--defined-only", path], text=True)
    exported = {line.split()[-1].partition("@")[0] for line in listing.splitlines()}
    code = "".join(path.read_text() for path in declarations.api_of(engine).parent.glob("*.c"))
    declared = declarations.declared_functions(engine)
    assert len(declared) > 30 and declared <= exported
    assert [name for name in declared if f".{name}" not in code] == []


def test_one_file_on_two_engines(run):
    outcome = run.quick("encoder.onnx", "--engine", "onnxruntime,openvino", "-t1")
    assert outcome.names == ["encoder onnxruntime", "encoder openvino"]
    other = outcome.variants[1]
    assert other["speedup"]["baseline"] == "encoder onnxruntime" and verdicts(outcome) == ["match"]
    assert effective(other, "engine", "device", "dtype", "threads") == ["openvino", "cpu", "f32", 1]
    assert "1 thread · f32" in outcome.out and "precision" not in outcome.out
    assert not {"different_work", "different_precision"} & set(outcome.warnings)


@BOTH_VERSIONS
def test_layouts_are_matched_across_three_formats(run, runtime):
    files = "conv.tflite", "unsigned.tflite", "conv.xml"
    others = [f"{file} --runtime {runtime}" for file in files]
    outcome = run.quick("conv.onnx", *others, "--engine", "litert,openvino,onnxruntime")
    assert runtimes(outcome) == ["openvino", "onnxruntime", *["litert", "openvino"] * 2, "openvino"]
    # The IR file has its weights in f16.
    assert verdicts(outcome) == ["match"] * 5 + ["close"]
    lite = outcome.variants[2]
    assert lite["matched"] == ["picture is image, channels last"]
    assert [lite["inputs"][0]["shape"], lite["outputs"][0]["shape"]] == [
        [1, 8, 10, 3],
        [1, 8, 10, 4],
    ]
    assert outcome.variants[0]["inputs"][0]["shape"] == [1, 3, 8, 10]
    assert "f32, f16 weights" in outcome.out and "different_work" not in outcome.warnings
    assert {variant["speedup"]["baseline"] for variant in outcome.variants[1:]} == {
        outcome.names[0]
    }


def test_the_first_models_layout_is_the_one_that_is_given(run):
    values = np.random.default_rng(1).random((1, 8, 10, 3), "float32")
    np.save(run.folder / "x.npy", values)
    outcome = run.quick("conv.tflite", "conv.onnx", "--input", "picture=x.npy")
    assert verdicts(outcome) == ["match"]
    assert outcome.variants[1]["matched"] == ["image is picture, channels first"]
    # A file that is given to one model alone is in that model's layout.
    np.save(run.folder / "own.npy", values.transpose(0, 3, 1, 2))
    flags = "--input", "picture=x.npy", "--input", "image=own.npy"
    assert verdicts(run.quick("conv.tflite", "conv.onnx", *flags)) == ["match"]


@pytest.mark.parametrize("order", [1, -1])
def test_quantized_inputs_and_outputs_go_through_their_scales(run, order):
    outcome = run.quick(*["conv.onnx", "int8.tflite"][::order])
    quantized = outcome.variants[::order][1]
    [given], [taken] = quantized["inputs"], quantized["outputs"]
    assert given["type"] == taken["type"] == "int8" and given["min"] < -120 < 120 < given["max"]
    # Half a step of the output, and a little for the input's.
    check = outcome.variants[1]["output"]
    assert check["verdict"] == "close" and check["max_abs"] < 0.025


def test_integers_for_a_quantized_input_are_passed_as_they_are(run):
    np.save(run.folder / "q.npy", np.arange(-120, 120, dtype="int8").reshape(1, 8, 10, 3))
    [given] = run.quick("int8.tflite", "--input", "picture=q.npy").variants[0]["inputs"]
    assert (given["min"], given["max"]) == (-120, 119)
    clipped = run.quick("int8.tflite", "--input", "picture=0..255").warnings["doubtful_input"]
    assert "is quantized for 0 to 1, so they are clipped" in clipped


def test_expected_outputs_may_be_real_or_quantized(run):
    for name, value in (("real", np.float32(0)), ("raw", np.int8(3))):
        np.savez(run.folder / f"{name}.npz", features=np.full((1, 8, 10, 4), value))
        outcome = run.quick("int8.tflite", "--input", "picture=0", "--expect", f"{name}.npz")
        assert outcome.variants[0]["expect"]["verdict"] == "match"


def test_outputs_that_were_renamed_and_reordered_are_paired_by_value(run):
    outcome = run.quick("pair.onnx", "pair.tflite")
    assert verdicts(outcome) == ["match"]
    assert "the output b is compared with root by its values" in outcome.out
    assert "the signature 'both' is run, of both, negate" in outcome.out


def test_a_broken_conversion_still_differs(run):
    pair = [node("Exp", ["x"], ["root"]), node("Abs", ["x"], ["negated"])]
    models.save(
        run.folder / "bad.onnx", pair, [port("x", np.float32, [1, 20])], ["root", "negated"]
    )
    assert verdicts(run.quick("bad.onnx", "pair.tflite")) == ["differs"]


def test_an_input_with_no_counterpart_is_said(run):
    warning = run.quick("encoder.onnx", "conv.tflite").warnings["unmatched_input"]
    assert "encoder.onnx has no counterpart for the input 'picture' of conv.tflite" in warning


def test_a_signature_is_chosen_by_name(run):
    [variant] = run.quick("pair.tflite:negate").variants
    assert [variant["inputs"][0]["name"], variant["outputs"][0]["name"]] == ["y", "c"]
    assert "Its signatures are both, negate" in run.refuses("pair.tflite:other")
    assert "main signature" in run.refuses("pair.tflite:negate", "--engine", "openvino")


@pytest.mark.parametrize("file", ["encoder.tflite", "encoder.xml"])
def test_invented_ids_stay_within_the_table(run, file):
    ids, mask = run.quick(file).variants[0]["inputs"]
    assert ids["shape"] == [1, 128] and 40 < ids["max"] < 50 and mask["min"] == mask["max"] == 1


@BOTH_VERSIONS
def test_requests_of_several_lengths(run, runtime):
    lines = [json.dumps({"input_ids": list(range(1, length))}) for length in (3, 9, 6, 12)]
    run.write("r.jsonl", "\n".join(lines))
    others = f"encoder.tflite --engine litert,openvino --runtime {runtime}"
    outcome = run.quick("encoder.onnx", others, "--requests", "r.jsonl")
    assert verdicts(outcome) == ["match"] * 2
    assert [variant["output"]["requests"] for variant in outcome.variants[1:]] == [4, 4]


def test_pictures_as_requests_in_batches(run):
    (run.folder / "pictures").mkdir()
    for seed in range(4):
        pixels = np.random.default_rng(seed).integers(0, 256, (20, 30, 3), "uint8")
        Image.fromarray(pixels).save(run.folder / "pictures" / f"{seed}.png")
    outcome = run.quick("conv.onnx", "conv.tflite", "--requests", "pictures", "--batch", "2")
    assert verdicts(outcome) == ["match"] and outcome.variants[1]["output"]["requests"] == 4
    assert verdicts(run.quick("conv.onnx", "int8.tflite", "--requests", "pictures")) == ["close"]


def test_two_models_on_two_engines_are_compared_on_each(run):
    models.encoder(run.folder / "other.onnx")
    outcome = run.quick("encoder.onnx", "other.onnx", "--engine", "onnxruntime,openvino")
    baselines = [v["measures"]["median"]["change"]["baseline"] for v in outcome.variants[2:]]
    assert baselines == ["encoder onnxruntime", "encoder openvino"]


def test_engines_are_compared_at_each_point_of_a_sweep(run):
    outcome = run.quick("encoder.onnx", "--engine", "onnxruntime,openvino", "-t", "1,2")
    baselines = [v["measures"]["median"]["change"]["baseline"] for v in outcome.variants[2:]]
    assert baselines == ["encoder onnxruntime threads=1", "encoder onnxruntime threads=2"]
    assert [effective(variant, "threads") for variant in outcome.variants] == [1, 2, 1, 2]


def test_threads_that_an_engine_does_not_use_are_said(run):
    flags = "--engine", "onnxruntime,openvino", "-t2", "--engine-option=INFERENCE_NUM_THREADS=1"
    outcome = run.quick("encoder.onnx", *flags)
    assert "asked for the same threads, and ran 1 and 2" in outcome.err
    assert " threads " in outcome.out


@pytest.mark.parametrize(
    ("file", "device"),
    [
        ("conv.xml", "gpu"),
        ("conv.xml", "AUTO:GPU,CPU"),
        ("conv.xml", "npu"),
        ("conv.tflite", "npu"),
    ],
)
def test_a_device_that_is_not_got_fails_unless_it_may_fall_back(plain, file, device):
    [failed] = plain.quick(file, "--device", device, code=3).variants
    kind = device.lower().removeprefix("auto:")[:3]
    assert kind in failed["error"].lower() and "latency_ns" not in failed
    outcome = plain(
        "conv.onnx", f"{file} --device {device} --allow-fallback", "--launches=2", "--runs=3"
    )
    assert f"cpu (asked: {kind})" in outcome.out and "fallback" in outcome.warnings


@pytest.fixture
def intel(plain):
    """The program, with an OpenVINO that has two GPUs and an NPU."""
    [real] = ENGINES.glob("lib/*/site-packages/openvino/libs/libopenvino_c.so*")
    double = plain.folder / "libopenvino_c.so"
    plain.env["INFERLAP_RUNTIME"] = str(
        build_double("openvino_devices.c", double, *in_front_of(real))
    )
    return plain


def test_each_gpu_has_a_label_of_its_own(intel):
    outcome = intel.quick("conv.xml", "--device", "gpu.0,gpu.1,AUTO")
    labels = [(p["device"], p.get("hardware")) for v in outcome.variants for p in v["placement"]]
    assert labels == [("gpu", "Iris"), ("gpu.1", "Arc"), ("gpu", "Iris")]
    [other] = intel.quick("conv.xml", "--device", "AUTO:GPU.1,GPU.0", code=3).variants
    assert "gpu.1 took no node" in other["error"]


def test_inputs_lie_where_a_device_that_shares_memory_reads_them(intel):
    outcome = intel.quick("conv.xml", "--device", "cpu,npu,gpu,gpu.1", "--static-shapes", "-v")
    assert "in each call" not in outcome.err and verdicts(outcome) == ["match"] * 3
    assert [v["notes"].get("copies") for v in outcome.variants] == [None, "none", "none", "both"]
    assert effective(outcome.variants[1], "dtype") == "f16"
    free = intel.quick("conv.xml", "--device", "gpu", "-v")
    assert "GPU.0 copies image in each call" in free.err
    assert free.variants[0]["notes"]["copies"] == "both"


def test_a_device_that_auto_leaves_out_is_not_asked_for(run):
    [variant] = run.quick("conv.xml", "--device", "AUTO:-NPU").variants
    assert effective(variant, "device", "static_shapes") == ["cpu", False]


@BOTH_VERSIONS
def test_auto_is_resolved_so_that_its_settings_can_be_read(run, runtime):
    [variant] = run.quick("conv.xml", "--device", "AUTO", "-t1", "--runtime", runtime).variants
    assert effective(variant, "device", "threads", "dtype") == ["cpu", 1, "f32"]


@pytest.mark.parametrize(
    ("file", "dtype"), [("conv.xml", "bf16"), ("conv.xml", "f16"), ("heavy.tflite", "f16")]
)
def test_a_type_is_reported_only_where_it_really_ran(run, file, dtype):
    """Few CPUs have it, and the outputs show whether this one does."""
    flags = "--dtype", f"f32,{dtype}"
    narrow = run.quick(file, *flags, "--allow-fallback").variants[1]
    ran = dtype if narrow["output"]["max_abs"] > 1e-5 else "f32"
    # A CPU with bf16 and no f16 gets OpenVINO's own choice, and so the very outputs of bf16.
    if ran == "f16" and file == "conv.xml":
        both = run.quick(file, "--dtype", "bf16,f16", "--allow-fallback").variants[1]
        ran = "bf16" if both["output"]["max_abs"] == 0 else ran
    assert effective(narrow, "dtype") == ran
    assert ("fallback" in narrow) == (ran != dtype)
    if ran != dtype:
        error = run.quick(file, *flags, code=3).variants[1]["error"]
        assert f"it computes in {ran}, not in {dtype}" in error


def test_options_reach_openvino(run):
    [variant] = run.quick("conv.xml", "--engine-option", "ENABLE_CPU_PINNING=NO").variants
    assert variant["notes"]["pins_threads"] == "NO"
    [failed] = run.quick("conv.xml", "--engine-option", "NUM_STREAM=1", code=3).variants
    assert failed["error"].endswith("Unsupported property NUM_STREAM by CPU plugin.")
    fixed = run.quick("conv.xml", "--sweep", "static_shapes=0,1")
    assert verdicts(fixed) == ["match"] and effective(fixed.variants[1], "static_shapes") is True


def test_a_cache_of_the_users_gives_a_cold_and_a_warm_load(run):
    [variant] = run.quick("conv.xml", "--engine-option", "CACHE_DIR=kept").variants
    assert variant["cold_load_ns"] > 0 and list((run.folder / "kept").iterdir())


@BOTH_VERSIONS
@pytest.mark.parametrize("file", ["heavy.tflite", "conv.xml"])
def test_the_threads_asked_for_are_the_ones_that_start(plain, runtime, file):
    # OpenVINO says how many it took, and LiteRT's are counted.
    outcome = plain.quick(file, "--runtime", runtime, "--threads", "1,2")
    assert [effective(variant, "threads") for variant in outcome.variants] == [1, 2]


def test_outputs_that_a_call_sizes_go_to_the_interpreter(plain):
    np.save(plain.folder / "x.npy", np.float32([[0, 1] * 7 + [0] * 6]))
    flags = "--input", "x=x.npy"
    outcome = plain.quick("late.tflite", "--engine", "litert,tflite", *flags)
    assert runtimes(outcome) == ["tflite"] and "LiteRT's Interpreter runs it" in outcome.out
    assert outcome.variants[0]["outputs"][0]["shape"] == [7, 2]
    assert "tflite, which has no profiler" in plain.refuses("profile", "late.tflite")
    failed, sound = plain.quick(
        "later.tflite", "--engine", "litert,tflite", *flags, code=3
    ).variants
    assert "--engine tflite" in failed["hint"] and sound["outputs"][0]["shape"] == [7, 2]


@BOTH_VERSIONS
def test_the_interpreter_agrees_with_the_c_interface(plain, runtime):
    flags = "--engine", "litert,tflite", "--runtime", runtime
    for model in ("pair.tflite:negate", "unsigned.tflite", "int8.tflite", "conv.tflite --batch 3"):
        outcome = plain.quick(*model.split(), *flags)
        assert runtimes(outcome) == ["litert", "tflite"] and verdicts(outcome) == ["match"]
    for flag in ("--device=gpu", "--dtype=f16", "--engine-option=flags=1"):
        [variant] = plain.quick("conv.tflite", "--engine=tflite", flag, code=3).variants
        assert "Interpreter" in variant["error"] + variant.get("hint", "")


def test_a_match_of_zeros_and_work_that_values_decide_are_said(plain):
    np.save(plain.folder / "dark.npy", np.zeros((1, 3, 8, 10), "float32"))
    dark = plain.quick("conv.onnx", "conv.tflite", "--input", "image=dark.npy")
    assert verdicts(dark) == ["match"] and "shows little" in dark.warnings["blank_output"]
    assert "blank_output" not in plain.quick("conv.onnx", "conv.tflite").warnings
    assert "decide the work of its WHERE" in plain.quick("late.tflite").warnings["data_dependent"]


@pytest.mark.parametrize(
    ("file", "option"), [("conv.tflite", "num_threads=1"), ("conv.xml", "NUM_STREAMS=2")]
)
def test_an_option_that_overrides_the_threads_is_said(plain, file, option):
    outcome = plain.quick(file, "--threads=2", "--engine-option", option)
    assert "--threads 2, and a call runs on 1" in outcome.warnings["different_threads"]


def test_options_reach_litert(run):
    idle = run.quick("conv.tflite", "--engine-option", "gpu.precision=1")
    assert "without --device gpu" in idle.warnings["unknown_option"]
    outcome = run.quick("conv.tflite", "--sweep", "engine_option.kernel_mode=delegate,builtin")
    hardware = [variant["placement"][0].get("hardware") for variant in outcome.variants]
    assert hardware == [None, "XNNPACK for 0 of 1"] and "unknown_option" not in outcome.warnings
    misspelt = run.quick("conv.tflite", "--engine-option", "cpu.kernel_moed=builtin")
    assert "'cpu.kernel_moed' may have no effect" in misspelt.warnings["unknown_option"]
    flags = "--device=npu", "--allow-fallback", "--engine-option=num_threads=1"
    assert (
        "'num_threads' may have no effect"
        in run.quick("conv.tflite", *flags).warnings["unknown_option"]
    )
    assert "line break" in run.refuses("conv.tflite", "--engine-option", "a=1\nnum_threads=9")


@pytest.mark.parametrize("engine", ["litert", "openvino"])
def test_an_operator_that_the_engine_lacks_is_named(run, engine):
    assert "Nonesuch" in run.quick("custom.tflite", "--engine", engine, code=3).variants[0]["error"]


@BOTH_VERSIONS
def test_a_call_on_the_gpu_holds_the_wait_for_it(plain, runtime):
    flags = "--device", "cpu,gpu", "--runtime", runtime, *software_gpu()
    outcome = plain("phases", "heavy.tflite", *flags, *QUICK)
    gpu = outcome.variants[1]
    assert "gpu (llvmpipe)" in outcome.out and verdicts(outcome) == ["match"]
    assert {phase["name"] for phase in gpu["phases"]} >= {"submit", "wait"}
    # 460 million operations, which software on one core cannot do in a millisecond.
    assert min(samples(gpu)) > 1e6
    assert effective(gpu, "dtype", "threads") == ["f32", None]
    assert [v.get("notes", {}).get("copies") for v in outcome.variants] == [None, "outputs"]


def test_each_request_reaches_the_gpu(plain):
    (plain.folder / "arrays").mkdir()
    for seed in range(3):
        values = np.random.default_rng(seed).random((1, 8, 10, 3), "float32")
        np.save(plain.folder / "arrays" / f"{seed}.npy", values)
    flags = "--device", "cpu,gpu", "--requests", "arrays", *software_gpu()
    outcome = plain.quick("unsigned.tflite", *flags)
    assert verdicts(outcome) == ["match"] and outcome.variants[1]["output"]["requests"] == 3


def test_half_precision_on_the_gpu(plain):
    outcome = plain.quick("heavy.tflite", "--device=gpu", "--dtype=f32,f16", *software_gpu())
    half = outcome.variants[1]
    assert effective(half, "dtype") == "f16" and 1e-4 < half["output"]["max_abs"] < 0.1


def test_a_graph_that_the_gpu_takes_in_part(plain):
    outcome = plain.quick("split.tflite", "--device", "cpu,gpu", "--verbose", *software_gpu())
    assert "cpu (XNNPACK for 1 of 2)" in outcome.out and verdicts(outcome) == ["match"]
    assert "split: gpu (llvmpipe) 1, cpu 1" in outcome.out
    # An older LiteRT cannot count the nodes, so there all must be on the GPU.
    plain.quick("split.tflite", "--device=gpu", "--runtime", OLD_ENGINES, *software_gpu(), code=3)


def test_no_gpu_is_a_failure(plain):
    flags = "--device", "gpu", "--env", "VK_ICD_FILENAMES=/none"
    assert "cannot compile" in plain.quick("conv.tflite", *flags, code=3).variants[0]["error"]


@BOTH_VERSIONS
def test_profiles_of_two_engines_meet_by_operator(run, runtime):
    flags = "--engine", "litert,openvino", "--runtime", runtime, "-t1"
    outcome = run("profile", "heavy.tflite", *flags, *QUICK)
    for variant in outcome.variants:
        top = variant["profile"]["operators"][0]
        assert (top["group"], top["count"]) == ("Conv", 2) and 0 < top["share"] <= 1.01
    [change] = [c for c in outcome.variants[1]["operator_changes"] if c["name"] == "Conv"]
    assert change["operators"] and change["baseline_operators"]


def test_idle(run):
    flags = "--pause", "0,20ms", "--launches", "1", "--runs", "2"
    outcome = run("idle", "conv.onnx", "conv.tflite", *ALL_THREE, *flags)
    assert [variant["status"] for variant in outcome.variants] == ["ok"] * 4


def test_devices(plain):
    found = plain("devices", "--runtime", ENGINES).result["runtimes"]
    assert {r["name"]: r["version"] for r in found} == {
        "onnxruntime": "1.32.0",
        "litert": "2.4.1",
        "tflite": "2.4.1",
        "openvino": "2026.5.1",
        "genai": "0.18.0",
    }
    assert all("cpu" in [provider["name"] for provider in r["providers"]] for r in found)
    [only] = plain("devices", "--engine", "openvino", "--runtime", OLD_ENGINES).result["runtimes"]
    assert only["version"] == "2024.6.0"


def test_a_library_of_another_engine_is_named(run):
    [library] = ENGINES.glob("lib/*/site-packages/ai_edge_litert/libLiteRt.so")
    [variant] = run.quick("conv.xml", "--runtime", library, code=3).variants
    assert "is not OpenVINO's C library" in variant["error"]
    assert "pip install openvino" in run.refuses("conv.xml", "--runtime", sys.prefix)


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("conv.tflite", "conv.tflite is truncated or damaged"),
        ("conv.xml", "conv.xml is truncated or damaged: its XML fails at line"),
        ("conv.bin", "conv.bin, the weights' file of conv.xml, is truncated"),
    ],
)
def test_a_truncated_file(run, file, message):
    data = (run.folder / file).read_bytes()
    (run.folder / file).write_bytes(data[: len(data) // 2])
    assert message in run.refuses(file.replace(".bin", ".xml"))


def test_the_weights_of_an_ir_model(run):
    assert "Did you mean 'encoder.xml'?" in run.refuses("encoder.bin")
    (run.folder / "conv.bin").unlink()
    assert "the weights' file of conv.xml is missing" in run.refuses("conv.xml")


def test_no_change_to_a_file_breaks_its_parser(run):
    fuzz(run, "model", ["encoder.tflite", "int8.tflite", "pair.tflite", "encoder.xml"], 2500)


@BOTH_VERSIONS
def test_streams_on_each_engine(run, runtime):
    run.env["VIRTUAL_ENV"] = str(runtime)
    if runtime == OLD_ENGINES:
        # With two streams, in `run` too, it keeps 80 bytes from a plugin that it has unloaded.
        known = (ROOT / "tests/runtime-leaks.txt").read_text() + "leak:operator new\n"
        run.env["LSAN_OPTIONS"] += f":suppressions={run.folder / run.write('leaks.txt', known)}"
    outcome = serve_in_streams(run, "pair.onnx --engine openvino", "conv.tflite")
    assert "they share one compiled model" in outcome.out
