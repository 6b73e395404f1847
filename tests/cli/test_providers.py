"""Proof of what ran. Real second providers are in tests/full."""

import json

import onnxruntime
import pytest
from harness import CONDA_ONNXRUNTIMES, WHEEL_LIBRARY, effective


@pytest.fixture
def vendor(tool, encoder):
    """The encoder as a variant on tests/doubles/vendor_onnxruntime.c."""
    tool.env |= {"REAL_ONNXRUNTIME": str(WHEEL_LIBRARY), "JOURNAL": "journal"}
    return f"{encoder} --name npu --runtime {tool.build}/tests/vendor_onnxruntime.so"


def report(**nodes):
    rows = [{"name": name, "nodeNum": n} for name, n in ({"all": 9} | nodes).items()]
    return {"VITISAI_REPORT": json.dumps({"deviceStat": rows})}


def calls(tool):
    return [(name, dict(pair.split("=") for pair in pairs)) for name, *pairs in tool.journal()]


@pytest.mark.parametrize("name", ["vitisai", "VitisAI", "VitisAIExecutionProvider"])
def test_a_missing_provider_fails_its_variant(tool, encoder, name):
    outcome = tool.quick(encoder, f"{encoder} --name npu --provider {name}", code=3)
    assert "not run: this onnxruntime has no vitisai provider (it has: azure, cpu)" in outcome.out
    assert "AMD's build" in outcome.err
    assert "speedup" not in outcome.variants[1]


def test_an_allowed_fallback_is_labelled_everywhere(tool, encoder):
    outcome = tool.quick(encoder, f"{encoder} --name npu --provider vitisai", "--allow-fallback")
    npu = outcome.variants[1]
    assert outcome.out.count("cpu (asked: vitisai)") == 2
    assert npu["settings"]["provider"] == {
        "requested": "vitisai",
        "effective": "cpu",
        "source": "variant",
    }
    assert [part["device"] for part in npu["placement"]] == ["cpu"]
    assert "has no vitisai provider" in outcome.warnings["fallback"]


def test_a_real_provider_that_takes_no_node(tool, encoder):
    """The wheel's Azure provider loads, and supports no standard operator."""
    assert "azure took no node" in tool.quick(encoder, "--provider", "azure", code=3).out
    outcome = tool.quick(encoder, "--provider", "cpu,azure", "--allow-fallback")
    assert "cpu (asked: azure)" in outcome.out
    assert "fallback" not in outcome.variants[0]


def test_the_cpu_has_a_node_count_in_every_version(plain_tool, encoder):
    builds = [f"{encoder} --runtime {prefix}" for prefix in CONDA_ONNXRUNTIMES.values()]
    for variant in plain_tool.quick(
        encoder, *builds, "--provider", "CPUExecutionProvider"
    ).variants:
        assert variant["placement"] == [{"device": "cpu", "nodes": 4}]


@pytest.mark.parametrize("npu", ["NPU", "DPU"])
def test_vitisai_placement_comes_from_its_own_report(tool, vendor, npu):
    outcome = tool.quick(f"{vendor} --provider vitisai", env=report(CPU=2, **{npu: 7}))
    assert "split: cpu 2, vitisai 7" in outcome.out


@pytest.mark.parametrize(
    ("env", "message"),
    [
        (report(CPU=9, NPU=0), "vitisai took no node (9 on cpu)"),
        (report(CPU=1, VITIS_EP_CPU=8), "vitisai took no node (9 on cpu)"),
        ({}, "wrote no report"),
        ({"VITISAI_REPORT": "{"}, "nothing shows that any node ran on vitisai"),
    ],
)
def test_vitisai_without_proof_fails(tool, vendor, env, message):
    assert message in tool.quick(f"{vendor} --provider vitisai", env=env, code=3).err


def test_the_cold_load_has_a_private_cache(tool, vendor):
    kept = tool.folder / "mine" / "key" / "old.xmodel"
    kept.parent.mkdir(parents=True)
    kept.touch()
    options = "--provider-option cacheDir=mine --provider-option config_file=a,b.json"
    outcome = tool.quick(f"{vendor} --provider vitisai {options}", env=report(NPU=9))
    cold, priming, timed = (options for _, options in calls(tool))
    assert cold["cacheDir"].startswith(str(tool.scratch.resolve()))
    assert priming == timed
    assert timed == {
        "cacheDir": "mine",
        "config_file": "a,b.json",
        "enable_cache_file_io_in_mem": "0",
    }
    assert outcome.variants[0]["cold_load_ns"] > 0
    assert "cold load" in outcome.out
    assert kept.exists()
    assert not list(tool.scratch.iterdir())


def test_a_cache_that_the_user_turned_off_gives_no_cached_load(tool, vendor):
    off = "--provider-option enable_cache_file_io_in_mem=1"
    outcome = tool.quick(f"{vendor} --provider vitisai {off}", env=report(NPU=9))
    assert "cold_load_ns" not in outcome.variants[0]


@pytest.mark.parametrize(
    ("provider", "expected"),
    [
        ("cuda", ["CUDA_V2"]),
        ("trt", ["TensorRT_V2", "CUDA_V2"]),
        ("qnn", ["QNN"]),
        ("CoreMLExecutionProvider", ["CoreML"]),
        ("directml", ["DML"]),
        ("rocm", ["ROCM"]),
        ("dnnl", ["Dnnl"]),
        ("cann", ["CANN"]),
        ("migraphx", ["MIGraphXExecutionProvider"]),
        ("future", ["FutureExecutionProvider"]),
    ],
)
def test_each_provider_is_added_by_its_own_call(tool, vendor, provider, expected):
    outcome = tool.quick(f"{vendor} --provider {provider} --provider-option device_id=1", code=3)
    assert "took no node" in outcome.variants[0]["error"]
    assert [name for name, _ in calls(tool)] == expected
    assert all(options["device_id"] == "1" for _, options in calls(tool))


def test_a_provider_that_only_an_exported_function_adds(tool, vendor):
    acl = f"{vendor} --provider acl --provider-option"
    assert "took no node" in tool.quick(f"{acl} enable_fast_math=true", code=3).err
    old = {"OLD_TABLE": "1", "CLAIMED_VERSION": "1.20.1"}
    tool.quick(f"{vendor} --provider migraphx --provider-option device_id=2", env=old, code=3)
    assert calls(tool) == [("ACL_export", {"number": "1"}), ("MIGraphX_export", {"number": "2"})]
    assert "no option 'fast' (it has: enable_fast_math)" in tool.quick(f"{acl} fast=1", code=3).err
    assert "and not 'yes'" in tool.quick(f"{acl} enable_fast_math=yes", code=3).err


@pytest.mark.parametrize(
    ("provider", "key"),
    [
        ("migraphx", "migraphx_model_cache_dir"),
        ("nvtensorrtrtx", "nv_runtime_cache_path"),
        ("coreml", "ModelCacheDirectory"),
    ],
)
def test_a_cache_is_named_only_to_a_version_that_knows_it(tool, vendor, provider, key):
    for version in "1.32.0", "1.20.1":
        tool.quick(f"{vendor} --provider {provider}", env={"CLAIMED_VERSION": version}, code=3)
    assert [list(options) for _, options in calls(tool)] == [[key], []]


def test_dnnl_has_the_threads_that_openmp_is_told(tool, vendor):
    flags = "--provider=dnnl", "--allow-fallback", "-t2", "--env=OMP_NUM_THREADS=1"
    assert effective(tool.quick(vendor, *flags).variants[0], "threads") == 1


def test_cuda_is_registered_where_the_wheel_holds_it_as_a_plugin(tool, vendor):
    info = {"BUILD_INFO": "ORT Build Info: git-branch=HEAD, cuda-plugin-ep=1, build type=Release"}
    tool.quick(f"{vendor} --provider cuda", env=info, code=3)
    library = "libonnxruntime_providers_cuda.so"
    assert calls(tool)[0] == ("Register", {"CUDAExecutionProvider": library})


def test_an_npu_copies_with_or_without_io_binding(tool, vendor, encoder):
    npu = f"{vendor} --provider vitisai"
    outcome = tool.quick(encoder, npu, "--io-binding=off,on", env=report(NPU=9))
    copies = [variant.get("notes", {}).get("copies") for variant in outcome.variants]
    assert sorted(copies, key=str) == [None, None, "both", "both"]


def test_session_settings(tool, encoder):
    flags = [
        "--optimization",
        "none,all",
        "--io-binding=on,off",
        "--no-spinning",
        "--flush-denormals",
    ]
    outcome = tool.quick(encoder, *flags)
    assert outcome.names[1] == "encoder optimization=none no-io-binding"
    assert {variant["output"]["verdict"] for variant in outcome.variants[1:]} == {"match"}
    assert outcome.variants[0]["settings"]["spinning"]["effective"] is False

    typed = [
        "--session-option",
        "session.intra_op.allow_spinning=1",
        "--session-option",
        "sesion.x=1",
    ]
    outcome = tool.quick(encoder, "--no-spinning", *typed)
    assert outcome.variants[0]["settings"]["spinning"]["effective"] is True
    assert [
        w["message"].split("'")[1]
        for w in outcome.result["warnings"]
        if w["code"] == "unknown_option"
    ] == ["sesion.x"]


def test_provider_mistakes(plain_tool, encoder):
    tool = plain_tool
    assert "Did you mean 'cuda'?" in tool.refuses(encoder, "--provider", "cdua", "--allow-fallback")
    assert "needs a --provider" in tool.refuses(encoder, "--provider-option", "a=b")
    assert "does not exist" in tool.refuses(encoder, "--provider-library", "no.so")
    plugin = encoder, "--provider-library", encoder
    assert "cannot load the provider library" in tool.quick(*plugin, code=3).err
    assert (
        "need ONNX Runtime 1.22"
        in tool.quick(*plugin, "--runtime", CONDA_ONNXRUNTIMES["1.16.3"], code=3).err
    )


def test_devices_lists_every_runtime_in_order_of_search(plain_tool):
    outcome = plain_tool("devices", env={"CONDA_PREFIX": str(CONDA_ONNXRUNTIMES["1.16.3"])})
    wheel, conda, *_ = outcome.result["runtimes"]
    assert (wheel["version"], conda["version"]) == (onnxruntime.__version__, "1.16.3")
    assert [provider["name"] for provider in wheel["providers"]] == ["cpu", "azure"]
    assert "CPU" in wheel["providers"][0]["devices"][0]
    assert outcome.result["host"]["cpu"] in outcome.out


def test_devices_survives_a_runtime_that_crashes(tool):
    outcome = tool(
        "devices",
        "--runtime",
        tool.build / "tests/vendor_onnxruntime.so",
        "--env",
        "ASAN_OPTIONS=handle_segv=0",
        "--env",
        "UBSAN_OPTIONS=exitcode=1",
    )
    assert "crashed while probing" in outcome.out
    assert "does not apply" in tool.refuses("devices", "--runs", "3")
    assert "takes no model" in tool.refuses("devices", "m.onnx")
