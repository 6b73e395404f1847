"""NVIDIA's real headers and libraries, as far as they go without a GPU."""

import ctypes
import re
import shutil
import subprocess

from harness import BUILD, ROOT

CUDA = BUILD / "conda/cuda-13"


def test_the_declarations_are_those_of_the_headers():
    [headers] = CUDA.glob("targets/*/include")
    flags = ["-fsyntax-only", f"-I{headers}", f"-I{ROOT}/src"]
    subprocess.run(["cc", *flags, ROOT / "tests/abi/check_nvidia.c"], check=True)


def test_cupti_has_every_function_that_a_worker_calls():
    names = re.findall(r"X\((cupti\w+),", (ROOT / "src/measuring/worker/cuda_api.h").read_text())
    library = ctypes.CDLL(str(CUDA / "lib/libcupti.so.13"))
    assert names
    assert [name for name in names if not hasattr(library, name)] == []


def test_nvml_with_no_driver_behind_it_says_so_and_the_run_goes_on(tool):
    (tool.folder / "libnvidia-ml.so.1").symlink_to(CUDA / "lib/stubs/libnvidia-ml.so")
    env = {"LD_LIBRARY_PATH": str(tool.folder)}
    outcome = tool.quick(tool.puppet(), "--measure", "gpu_memory", env=env)
    assert "NVML cannot start" in outcome.warnings["no_sensor"]
    assert "libnvidia-ml" in outcome.err and "libnvidia-ml" not in outcome.out


def test_the_gpu_tests_build_and_then_fail_without_a_gpu(tmp_path):
    done = subprocess.run(
        ["make", "test-gpu", "NVIDIA_SMI=false"], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "is built, but there is no NVIDIA GPU" in done.stderr, done.stdout + done.stderr
    kit = shutil.copytree(BUILD / "gpu", tmp_path / "carried")
    command = [kit / "bin/inferlap", kit / "kernels.so", "--launches", "1", "--runs", "5"]
    ran = subprocess.run(command, capture_output=True, text=True, env={"CUDA_VISIBLE_DEVICES": ""})
    assert ran.returncode == 3
    assert "CUDA" in ran.stderr
