"""A GPU wheel's libraries and memory, on stand-ins. tests/full has a real device, with WebGPU."""

import shutil

import models
import pytest
from harness import QUICK, SHORT_TUNING, WHEEL_LIBRARY, verdicts

# The CPU takes every node of the stand-in.
CUDA = "--runtime gpu --provider cuda --allow-fallback"
REPLAY = f"{CUDA} --provider-option enable_cuda_graph=1"


def install(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)
    return target.resolve()


@pytest.fixture
def packages(tool):
    """The folder of packages of an environment named gpu, with onnxruntime-gpu and no CUDA."""
    folder = tool.folder / "gpu/lib/python3.12/site-packages"
    capi = folder / "onnxruntime/capi"
    install(tool.build / "tests/vendor_onnxruntime.so", capi / "libonnxruntime.so.1.32.0")
    install(tool.build / "tests/cuda_provider.so", capi / "libonnxruntime_providers_cuda.so")
    (capi / "build_and_package_info.py").write_text("cuda_version = '99.0'\n")
    (folder / "onnxruntime_gpu-1.32.0.dist-info").mkdir()
    tool.env |= {"REAL_ONNXRUNTIME": str(WHEEL_LIBRARY), "JOURNAL": "journal", "HAS_GPU": "1"}
    models.products(tool.folder / "p.onnx")
    return folder


def install_cuda(tool, folder):
    return str(install(tool.build / "tests/libcudart.so.99", folder / "libcudart.so.99"))


@pytest.fixture
def gpu(tool, packages):
    install_cuda(tool, packages / "nvidia/cu99/lib")
    return tool


def copied(tool, field):
    lines = [dict(p.split("=") for p in pairs) for _, *pairs in tool.journal()]
    return [line[field] for line in lines if "library" in line]


@pytest.mark.parametrize("place", ["nvidia/cu99/lib", "nvidia/cuda_runtime/lib", "tensorrt_libs"])
def test_libraries_are_found_in_their_wheels(tool, packages, place):
    install_cuda(tool, packages / place)
    assert "cuda took no node" in tool.quick(f"p.onnx {CUDA}").warnings["fallback"]


@pytest.mark.long
def test_devices_finds_them_too(gpu):
    providers = gpu("devices", "--runtime=gpu").result["runtimes"][0]["providers"]
    assert {provider["name"]: provider["status"] for provider in providers}["cuda"] == "ok"


def test_a_library_that_is_nowhere_is_named(tool, packages):
    outcome = tool.quick("p.onnx", "--runtime=gpu", "--provider=cuda", code=3)
    assert "libcudart.so.99: cannot open" in outcome.err


def test_the_wheels_own_version_of_cuda_comes_first(tool, packages):
    install_cuda(tool, packages / "nvidia/cu13/lib")
    own = install_cuda(tool, packages / "nvidia/cu99/lib")
    tool.quick(f"p.onnx {CUDA} --io-binding")
    assert set(copied(tool, "library")) == {own}


@pytest.mark.parametrize("is_inherited", [True, False])
def test_the_users_path_comes_before_the_wheels(gpu, is_inherited):
    mine = install_cuda(gpu, gpu.folder / "mine")
    path = {"LD_LIBRARY_PATH": mine.rpartition("/")[0]}
    flags = [] if is_inherited else ["--env", "=".join(*path.items())]
    gpu.quick(f"p.onnx {CUDA} --io-binding", *flags, env=path if is_inherited else {})
    assert set(copied(gpu, "library")) == {mine}


@pytest.mark.parametrize("version", ["1.32.0", "1.20.1"])
def test_each_request_is_copied_to_the_captured_addresses(gpu, version):
    requests = models.random_requests(gpu.folder / "requests", *[(2, 8)] * 3)
    outcome = gpu.quick(
        "p.onnx",
        f"p.onnx {REPLAY} --provider-option device_id=1",
        f"p.onnx {REPLAY} --provider-option device_id=1 --io-binding",
        *("--requests", requests),
        env={"CLAIMED_VERSION": version},
    )
    assert verdicts(outcome) == ["match", "match"]
    assert [variant["notes"]["copies"] for variant in outcome.variants[1:]] == ["both", "none"]
    assert outcome.out.count("within each timed call (change with --io-binding)") == 1
    assert set(copied(gpu, "device")) == {"1"}


def test_a_replay_copies_within_each_call_unless_it_is_bound(gpu, encoder):
    flags, input_bytes = ("--launches=1", "--warmup=1", "--runs=100"), str(128 * 8)
    gpu(f"{encoder} {REPLAY} --io-binding", *flags)
    assert 0 < copied(gpu, "bytes").count(input_bytes) < 10
    gpu(f"{encoder} {REPLAY}", *flags)
    assert copied(gpu, "bytes").count(input_bytes) > 2 * 100


def test_bound_outputs_are_read_from_the_device(gpu):
    outcome = gpu.quick("p.onnx", f"p.onnx {CUDA} --io-binding", "--dim=batch=3")
    assert verdicts(outcome) == ["match"]
    assert str(3 * 8 * 4) in copied(gpu, "bytes")


def test_what_a_replay_cannot_do_is_refused(gpu):
    trt = "p.onnx --runtime gpu --provider trt --provider-option trt_cuda_graph_enable=True"
    streams = gpu("throughput", trt, "--streams=2", "--concurrency=2", *QUICK, code=3)
    assert "trt_cuda_graph_enable replays on one set of tensors" in streams.err
    assert "profiler sees no node" in gpu("profile", f"p.onnx {REPLAY}", *QUICK, code=3).err
    del gpu.env["HAS_GPU"]
    assert "gives no way to put them there" in gpu.quick(f"p.onnx {REPLAY}", code=3).err


@pytest.mark.long
def test_tunes_lines_keep_tensorrt_and_cuda_on_one_device(gpu):
    given = "--provider-option=device_id=1", "--provider-option=trt_cuda_graph_enable=1"
    flags = "--runtime=gpu", "--provider=trt", "--allow-fallback", *given, "-t1", *SHORT_TUNING
    lines = "\n".join(gpu("tune", "p.onnx", *flags).result["tune"]["code"])
    assert '[("TensorrtExecutionProvider", {' in lines
    assert '("CUDAExecutionProvider", {"device_id": "1"})]' in lines
    assert "session.io_binding()" in lines
