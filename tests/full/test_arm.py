"""The build for Arm Linux, under qemu, on the real library from ONNX Runtime's wheel for Arm."""

import os
import shlex
import shutil
import subprocess

import models
import pytest
from harness import BUILD, Tool, samples

SYSTEM = BUILD / "cross/arm/root"
RUNTIME = BUILD / "foreign/arm"
# ONNX Runtime crashes on qemu's default CPU, and on this machine's /proc/cpuinfo.
QEMU = ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", str(SYSTEM)]
CORE = """processor\t: {}
BogoMIPS\t: 50.00
Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 atomics fphp asimdhp cpuid asimdrdm asimddp
CPU implementer\t: 0x41
CPU architecture: 8
CPU variant\t: 0x3
CPU part\t: 0xd0c
CPU revision\t: 1

"""


class ArmTool(Tool):
    def command(self):
        return [*QEMU, self.build / "inferlap"]


@pytest.fixture
def arm(tmp_path):
    """Only a setting of the kernel's would start the worker in qemu, so here a script does."""
    (SYSTEM / "proc").mkdir(exist_ok=True)
    (SYSTEM / "proc/cpuinfo").write_text("".join(map(CORE.format, range(os.cpu_count()))))
    tree = shutil.copytree(BUILD / "arm", tmp_path / "tree")
    worker = tree / "libexec/inferlap/inferlap-worker"
    real = worker.rename(worker.with_name("real-worker"))
    worker.write_text(f'#!/bin/sh\nexec {shlex.join([*QEMU, str(real)])} "$@"\n')
    worker.chmod(0o755)
    return ArmTool(tree / "bin", tmp_path)


def test_two_real_models_are_compared(arm, hub_file):
    files = ("onnx/model.onnx", "onnx/model_quantized.onnx")
    pair = [hub_file("Xenova/all-MiniLM-L6-v2", name) for name in files]
    flags = "--dim=sequence_length=4", "--threads=1", "--launches=1", "--warmup=1", "--runs=3"
    outcome = arm(*pair, "--runtime", RUNTIME, *flags, "--time=200s")
    host, quantized = outcome.result["host"], outcome.variants[1]
    assert (host["arch"], host["cpu"]) == ("aarch64", "Neoverse N1")
    assert host["features"] == ["asimd", "asimdhp", "asimdrdm", "asimddp"]
    assert "Neoverse N1 (NEON)" in outcome.out
    assert [len(samples(variant)) for variant in outcome.variants] == [3, 3]
    assert quantized["speedup"]["value"] > 0 and quantized["output"]["cosine"] > 0.9


def test_x86_reports_the_same_bytes_and_streams_work(arm):
    model = models.products(arm.folder / "m.onnx", width=32).name
    flags = "--runtime", RUNTIME, "--launches=2", "--runs=20", "--threads=1", "--json=r.json"
    for command in (("run",), ("throughput", "--streams=2", "--concurrency=2")):
        live = arm.raw(*command, model, model, *flags)
        assert Tool(BUILD, arm.folder).raw("report", "r.json").out == live.out


# Arm's `char` has no sign, and its compiler fuses multiplications with additions.
@pytest.mark.parametrize("name", ["base", "machine", "rules", "tensor", "wire"])
def test_the_unit_tests_pass(name):
    subprocess.run([*QEMU, BUILD / f"cross/arm/inferlap/tests/test_{name}"], check=True)
