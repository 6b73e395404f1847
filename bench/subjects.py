"""What the benchmarks measure: models, and the helpers in C."""

import functools
import os
import shlex
import subprocess
from pathlib import Path

import onnx
import onnxruntime
from huggingface_hub import hf_hub_download
from program import ROOT

FOLDER = ROOT / "build" / "bench"
TOKENS = 32

[LIBRARY] = (Path(onnxruntime.__file__).parent / "capi").glob("libonnxruntime.so*")
os.environ |= {"REAL_ONNXRUNTIME": str(LIBRARY), "ORT_DISABLE_TELEMETRY": "1"}
FOLDER.mkdir(exist_ok=True)


def compiled(name: str, *flags: str) -> Path:
    includes = [f"-I{ROOT}/engines", f"-I{ROOT}/include", "-D_GNU_SOURCE"]
    includes += [f"-I{ROOT}/src/core/platform/{name}/native" for name in ("posix", "linux")]
    source = ROOT / "bench" / f"{name}.c"
    subprocess.run(
        ["cc", "-O2", *includes, *flags, source, "-o", FOLDER / name, "-ldl"], check=True
    )
    return FOLDER / name


@functools.cache
def minilm(file: str = "model") -> str:
    return hf_hub_download("Xenova/all-MiniLM-L6-v2", f"onnx/{file}.onnx")


def minilm_variant(*flags: object, file: str = "model", tokens: int = TOKENS) -> str:
    return shlex.join([minilm(file), f"--dim=sequence_length={tokens}", *map(str, flags)])


def tiny_model(nodes: int = 5) -> Path:
    """A chain of cheap operators that the optimiser leaves alone."""
    names = ["x", *map(str, range(1, nodes)), "y"]
    chain = [onnx.helper.make_node("Neg", [names[i]], [names[i + 1]]) for i in range(nodes)]
    port = onnx.helper.make_tensor_value_info
    inputs, outputs = ([port(name, onnx.TensorProto.FLOAT, [1, 8])] for name in "xy")
    graph = onnx.helper.make_graph(chain, "tiny", inputs, outputs)
    opsets = [onnx.helper.make_opsetid("", 17)]
    onnx.save(
        onnx.helper.make_model(graph, ir_version=8, opset_imports=opsets), FOLDER / "tiny.onnx"
    )
    return FOLDER / "tiny.onnx"
