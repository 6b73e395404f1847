"""Compare the fp32 and int8 files of a real model, or of a small made-up one with no hub."""

import logging
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

BUILD = Path(__file__).resolve().parent.parent / "build"
REPO = "Xenova/all-MiniLM-L6-v2"
FILES = ["onnx/model.onnx", "onnx/model_quantized.onnx"]


def fetch_real_pair() -> list[str] | None:
    from huggingface_hub import hf_hub_download

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        for name in FILES:
            hf_hub_download(REPO, name)
    except Exception as error:  # the client raises many kinds, and each means the same here
        print(f"Cannot get {REPO} from Hugging Face ({type(error).__name__}).")
        return None
    return [f"hf:{REPO}/{name}" for name in FILES]


def make_encoder(layers: int = 6, width: int = 256, vocabulary: int = 4000) -> onnx.ModelProto:
    """An embedding and feed-forward layers, with random weights."""
    random = np.random.default_rng(0)

    def weight(name: str, rows: int, columns: int) -> TensorProto:
        values = random.normal(0, rows**-0.5, (rows, columns))
        return numpy_helper.from_array(values.astype(np.float32), name)

    weights = [weight("embedding", vocabulary, width)]
    nodes = [helper.make_node("Gather", ["embedding", "input_ids"], ["x0"])]
    for i in range(layers):
        weights += [weight(f"up{i}", width, 4 * width), weight(f"down{i}", 4 * width, width)]
        nodes += [
            helper.make_node("MatMul", [f"x{i}", f"up{i}"], [f"wide{i}"]),
            helper.make_node("Relu", [f"wide{i}"], [f"active{i}"]),
            helper.make_node("MatMul", [f"active{i}", f"down{i}"], [f"change{i}"]),
            helper.make_node("Add", [f"x{i}", f"change{i}"], [f"x{i + 1}"]),
        ]
    shape = ["batch_size", "sequence_length"]
    graph = helper.make_graph(
        nodes,
        "encoder",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, shape)],
        [helper.make_tensor_value_info(f"x{layers}", TensorProto.FLOAT, [*shape, width])],
        weights,
    )
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])


def make_pair(folder: Path) -> list[str]:
    from onnxruntime.quantization import quantize_dynamic

    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / "encoder.onnx", folder / "encoder_int8.onnx"]
    onnx.save(make_encoder(), paths[0])
    logging.disable(logging.WARNING)
    quantize_dynamic(paths[0], paths[1])
    return [os.path.relpath(path) for path in paths]


def main() -> int:
    models = fetch_real_pair()
    if not models:
        print("Comparing a small made-up encoder with its int8 copy instead.")
        models = make_pair(BUILD / "demo")
    command = [os.path.relpath(BUILD / "inferlap"), *models, *sys.argv[1:]]
    print(f"\n$ {shlex.join(command)}", flush=True)
    return subprocess.run(command, env=os.environ | {"VIRTUAL_ENV": sys.prefix}).returncode


if __name__ == "__main__":
    sys.exit(main())
