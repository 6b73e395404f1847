"""Small .tflite and IR files. It runs in the environment that has LiteRT and OpenVINO."""

import sys
from pathlib import Path

import flatbuffers
import numpy as np
import openvino
from ai_edge_litert import schema_py_generated as schema

folder = Path(sys.argv[1])
OP = schema.BuiltinOperator


def make(kind, **fields):
    table = getattr(schema, f"{kind}T")()
    vars(table).update(fields)
    return table


class Model:
    def __init__(self):
        self.model = make(
            "Model",
            version=3,
            buffers=[make("Buffer")],
            operatorCodes=[],
            subgraphs=[],
            signatureDefs=[],
        )
        self.tensors, self.operators = [], []

    def tensor(self, name, shape, dtype="float32", quantization=None, data=None):
        tensor = make("Tensor", name=name, type=getattr(schema.TensorType, dtype.upper()))
        tensor.shape, tensor.shapeSignature = [max(size, 1) for size in shape], list(shape)
        if quantization:
            scale, zero = quantization
            tensor.quantization = make("QuantizationParameters", scale=[scale], zeroPoint=[zero])
        if data is not None:
            tensor.buffer = len(self.model.buffers)
            self.model.buffers.append(make("Buffer", data=np.frombuffer(data.tobytes(), "uint8")))
        self.tensors.append(tensor)
        return len(self.tensors) - 1

    def constant(self, name, data):
        return self.tensor(name, data.shape, data.dtype.name, data=data)

    def node(self, op, inputs, output, options=None, custom=None, **fields):
        codes = self.model.operatorCodes
        node = make("Operator", opcodeIndex=len(codes), inputs=inputs, outputs=[output])
        codes.append(make("OperatorCode", builtinCode=op, deprecatedBuiltinCode=min(op, 127)))
        codes[-1].customCode = custom
        if options:
            node.builtinOptionsType = getattr(schema.BuiltinOptions, options)
            node.builtinOptions = make(options, **fields)
        self.operators.append(node)
        return output

    def end_graph(self, inputs, outputs, key="serving_default"):
        """A signature lists its names in the order of the alphabet, as the converter's does."""
        graphs = self.model.subgraphs
        maps = [
            [make("TensorMap", name=name, tensorIndex=side[name]) for name in sorted(side)]
            for side in (inputs, outputs)
        ]
        if key:
            signature = make("SignatureDef", signatureKey=key, subgraphIndex=len(graphs))
            signature.inputs, signature.outputs = maps
            self.model.signatureDefs.append(signature)
        graph = make("SubGraph", tensors=self.tensors, operators=self.operators)
        graph.inputs, graph.outputs = list(inputs.values()), list(outputs.values())
        graphs.append(graph)
        self.tensors, self.operators = [], []
        return self

    def save(self, name):
        builder = flatbuffers.Builder(1024)
        builder.Finish(self.model.Pack(builder), b"TFL3")
        (folder / name).write_bytes(builder.Output())


def convolution(name, shape, weights, quantized=False, repeats=0, then=None, key="serving_default"):
    """Channels last. The weights are in ONNX's order."""
    m, sides = Model(), (*shape[:3], len(weights))
    image = m.tensor("in:0", shape, *(("int8", (1 / 255, -128)) if quantized else ()))
    x = m.node(OP.DEQUANTIZE, [image], m.tensor("real", shape)) if quantized else image
    bias = m.constant("bias", np.zeros(len(weights), "float32"))
    kernel = m.constant("weights", weights.transpose(0, 2, 3, 1))
    for i in range(repeats + 1):
        y = m.tensor(f"conv{i}", sides)
        x = m.node(OP.CONV_2D, [x, kernel, bias], y, "Conv2DOptions", strideH=1, strideW=1)
    if quantized:
        x = m.node(OP.QUANTIZE, [x], m.tensor("out:0", sides, "int8", (1 / 32, 3)))
    if then:
        x = then(m, x, m.tensor("last", sides))
    m.end_graph({"picture": image}, {"features": x}, key).save(name)


weights = np.load(folder / "weights.npy")
convolution("conv.tflite", (-1, 8, 10, 3), weights)
convolution("unsigned.tflite", (1, 8, 10, 3), weights, key=None)
convolution("int8.tflite", (1, 8, 10, 3), weights, quantized=True)
wide = np.random.default_rng(0).normal(0, 0.04, (64, 64, 3, 3)).astype("float32")
convolution("heavy.tflite", (1, 56, 56, 64), wide, repeats=1)


def normalize(m, x, y):
    """Neither XNNPACK nor the GPU has this operator."""
    options = {"radius": 1, "bias": 1.0, "alpha": 1.0, "beta": 0.5}
    return m.node(
        OP.LOCAL_RESPONSE_NORMALIZATION, [x], y, "LocalResponseNormalizationOptions", **options
    )


convolution("split.tflite", (1, 8, 10, 3), weights, then=normalize)
convolution(
    "custom.tflite",
    (1, 8, 10, 3),
    weights,
    then=lambda m, x, y: m.node(OP.CUSTOM, [x], y, custom="Nonesuch"),
)

# As tests/models.py's encoder, with other names and types, and the mask first in its signature.
m = Model()
table = np.random.default_rng(0).normal(size=(50, 16)).astype("float32")
ids, mask = (m.tensor(name, (1, -1), "int32") for name in ("t0", "t1"))
rows = m.tensor("rows", (1, -1, 16))
m.node(OP.GATHER, [m.constant("table", table), ids], rows, "GatherOptions")
real = m.node(OP.CAST, [mask], m.tensor("real", (1, -1)))
column = m.node(
    OP.EXPAND_DIMS, [real, m.constant("last", np.int32([2]))], m.tensor("c", (1, -1, 1))
)
hidden = m.node(OP.MUL, [rows, column], m.tensor("t2", (1, -1, 16)), "MulOptions")
m.end_graph({"words": ids, "mask": mask}, {"states": hidden}).save("encoder.tflite")

# Sizes that a call computes: the output's own, and one that the output only follows.
for name in ("late", "later"):
    m = Model()
    x = m.tensor("t0", (1, 20))
    above = m.node(
        OP.GREATER, [x, m.constant("half", np.float32([0.5]))], m.tensor("t1", (1, 20), "bool")
    )
    places = m.node(OP.WHERE, [above], m.tensor("t2", (-1, 2), "int64"))
    if name == "later":
        places = m.node(OP.CAST, [places], m.tensor("t3", (-1, 2)))
    m.end_graph({"x": x}, {"places": places}).save(f"{name}.tflite")

# Two outputs of one shape, and a second signature.
m = Model()
x = m.tensor("t0", (1, 20))
negated = m.node(OP.NEG, [x], m.tensor("t1", (1, 20)))
m.end_graph({"x": x}, {"a": negated, "b": m.node(OP.SQRT, [x], m.tensor("t2", (1, 20)))}, "both")
x = m.tensor("t3", (1, 5))
m.end_graph({"y": x}, {"c": m.node(OP.NEG, [x], m.tensor("t4", (1, 5)))}, "negate")
m.save("pair.tflite")

for name in ("conv", "encoder"):
    model = openvino.Core().read_model(folder / f"{name}.onnx")
    openvino.save_model(model, folder / f"{name}.xml", compress_to_fp16=name == "conv")
