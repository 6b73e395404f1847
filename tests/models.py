"""Small ONNX models, made for each test."""

import numpy as np
import onnx
from onnx import helper, numpy_helper

node = helper.make_node


def port(name, dtype, shape):
    element = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
    return helper.make_tensor_value_info(name, element, shape)


def save(path, nodes, inputs, outputs, constants=None, opset=17, **options):
    """An output given by its name alone gets its type from inference."""
    outputs = [onnx.ValueInfoProto(name=o) if isinstance(o, str) else o for o in outputs]
    weights = [numpy_helper.from_array(np.asarray(v), k) for k, v in (constants or {}).items()]
    graph = helper.make_graph(nodes, "test", inputs, outputs, weights)
    opsets = [helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)]
    opsets.append(helper.make_opsetid("ai.onnx.ml", 3))
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(helper.make_model(graph, ir_version=8, opset_imports=opsets), path, **options)
    return path


def identity(path, dtype=np.float32, shape=(2, 3), name="x"):
    return save(path, [node("Identity", [name], ["y"])], [port(name, dtype, shape)], ["y"])


def encoder(path, shape=("batch_size", "sequence_length"), vocabulary=50, noise=0.0, **options):
    table = np.random.default_rng(0).normal(size=(vocabulary, 16))
    table += noise * np.random.default_rng(1).normal(size=table.shape)
    nodes = [
        node("Gather", ["table", "input_ids"], ["embedded"]),
        node("Cast", ["attention_mask"], ["mask"], to=onnx.TensorProto.FLOAT),
        node("Unsqueeze", ["mask", "last"], ["column"]),
        node("Mul", ["embedded", "column"], ["hidden"]),
    ]
    inputs = [port("input_ids", np.int64, shape), port("attention_mask", np.int64, shape)]
    constants = {"table": table.astype(np.float32), "last": [2]}
    return save(path, nodes, inputs, ["hidden"], constants, **options)


def products(path, width=8, batch="batch"):
    """Two matrix products, which every provider takes."""
    weights = np.random.default_rng(0).normal(0, width**-0.5, (width, width)).astype(np.float32)
    nodes = [
        node("MatMul", ["x", "w"], ["a"]),
        node("Relu", ["a"], ["b"]),
        node("MatMul", ["b", "w"], ["y"]),
    ]
    ports = ([port(name, "f4", [batch, width])] for name in "xy")
    return save(path, nodes, *ports, {"w": weights})


def chain(path, layers, width=256, rows=128):
    """Products with one matrix, so that its time is in proportion to `layers`."""
    weights = np.linalg.qr(np.random.default_rng(0).normal(size=(width, width)))[0]
    nodes = [node("MatMul", [f"x{i}", "w"], [f"x{i + 1}"]) for i in range(layers)]
    inputs = [port("x0", "f4", [rows, width])]
    return save(path, nodes, inputs, [f"x{layers}"], {"w": weights.astype(np.float32)})


def random_requests(folder, *shapes):
    folder.mkdir()
    for seed, shape in enumerate(shapes):
        np.save(folder / f"{seed}.npy", np.random.default_rng(seed).normal(size=shape).astype("f4"))
    return folder


def endless_loop(path):
    body = helper.make_graph(
        [node("Identity", ["go"], ["go_on"]), node("Neg", ["value"], ["next"])],
        "body",
        [port("i", np.int64, []), port("go", bool, []), port("value", np.float32, [1])],
        [port("go_on", bool, []), port("next", np.float32, [1])],
    )
    loop = node("Loop", ["", "true", "x"], ["y"], body=body)
    return save(path, [loop], [port("x", np.float32, [1])], ["y"], {"true": True})
