import re
import subprocess

import pytest
from harness import CONDA_ONNXRUNTIMES, NATIVE_INCLUDES, ROOT

ADAPTER = ROOT / "engines" / "onnxruntime" / "adapter"
SLOTS = (ADAPTER / "slots.h").read_text()
CHECK = ROOT / "tests" / "abi" / "check_onnxruntime.c"


def compile_check(prefix, adapters):
    folders = [f"-I{folder}" for folder in (adapters, ROOT / "include", prefix / "include")]
    return subprocess.run(
        ["cc", "-fsyntax-only", *folders, *NATIVE_INCLUDES, CHECK], capture_output=True, text=True
    )


@pytest.mark.parametrize("version", CONDA_ONNXRUNTIMES)
def test_slots_agree_with_the_real_header(version):
    compiled = compile_check(CONDA_ONNXRUNTIMES[version], ROOT / "engines")
    assert compiled.returncode == 0, compiled.stderr


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        ("X(9, ", "X(8, ", "Run has another index"),
        ("(OrtSessionOptions *, int)", "(OrtSessionOptions *, long)", "another signature"),
        ("ONNX_TYPE_TENSOR, 1", "ONNX_TYPE_TENSOR, 2", "another value"),
    ],
)
def test_the_check_catches_a_mistake(tmp_path, right, wrong, complaint):
    (tmp_path / "onnxruntime/adapter").mkdir(parents=True)
    (tmp_path / "onnxruntime/adapter/slots.h").write_text(SLOTS.replace(right, wrong))
    assert complaint in compile_check(CONDA_ONNXRUNTIMES["1.24.2"], tmp_path).stderr


def test_every_list_is_checked_and_every_slot_is_called():
    for name in re.findall(r"#define (ORT_SLOTS_\d+)", SLOTS):
        assert f"{name}(CHECK_SLOT)" in CHECK.read_text()
    code = "".join(path.read_text() for path in ADAPTER.glob("*.c"))
    declared = set(re.findall(r"X\(\d+, [^,]+, (\w+),", SLOTS))
    assert declared == set(re.findall(r"\bort\.([A-Z]\w+)", code))
