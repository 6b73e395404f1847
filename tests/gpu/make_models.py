"""Writes the small models of the GPU's tests into a folder."""

import sys
from pathlib import Path

import gguf_models
import models
import numpy as np

WIDTH = 512
folder = Path(sys.argv[1])
random = np.random.default_rng(0)

nodes = []
for layer in range(4):
    nodes.append(models.node("MatMul", [f"x{layer}", "w"], [f"product{layer}"]))
    nodes.append(models.node("Tanh", [f"product{layer}"], [f"x{layer + 1}"]))
weights = {"w": random.normal(0, WIDTH**-0.5, (WIDTH, WIDTH)).astype("f4")}
inputs = [models.port("x0", "f4", ["rows", WIDTH])]
models.save(folder / "layers.onnx", nodes, inputs, ["x4"], weights)

(folder / "requests").mkdir(exist_ok=True)
for index in range(4):
    np.savez(folder / f"requests/{index}.npz", x0=random.normal(size=(64, WIDTH)).astype("f4"))

gguf_models.llama(folder / "m.gguf")
