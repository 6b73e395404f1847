"""How long a page takes to make from a result with a million samples, and how large it is."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import onnx
from program import PROGRAM, measure


def tiny_model(path: Path) -> Path:
    port = onnx.helper.make_tensor_value_info
    inputs, outputs = [[port(name, onnx.TensorProto.FLOAT, [1, 8])] for name in "xy"]
    nodes = [onnx.helper.make_node("Relu", ["x"], ["y"])]
    graph = onnx.helper.make_graph(nodes, "tiny", inputs, outputs)
    opsets = [onnx.helper.make_opsetid("", 17)]
    onnx.save(onnx.helper.make_model(graph, ir_version=8, opset_imports=opsets), path)
    return path


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        model, saved = tiny_model(Path(folder, "tiny.onnx")), Path(folder, "result.json")
        result = measure(model, model, "--launches", 10, "--runs", 50000)
        saved.write_text(json.dumps(result))
        start = time.perf_counter()
        page = subprocess.check_output([PROGRAM, "report", saved, "--html", "-"])
        seconds = time.perf_counter() - start
    samples = sum(variant["latency_ns"]["count"] for variant in result["variants"])
    print(f"{samples} samples: {seconds:.2f} s (target: 2), {len(page) / 1e6:.3f} MB (target: 2)")
    return int(seconds >= 2 or len(page) >= 2e6)


if __name__ == "__main__":
    sys.exit(main())
