"""Serves an ONNX file through Triton: PORT THREADS NAME=FILE... Runs in build/venv-triton."""

import sys
from typing import Any

import numpy as np
import onnxruntime
from pytriton.model_config import ModelConfig, Tensor
from pytriton.triton import Triton, TritonConfig, TritonSecurityConfig

TYPES = {"float": np.float32, "double": np.float64, "string": bytes, "bool": np.bool_}


def declare(ports: list[Any]) -> list[Any]:
    def one(port: Any) -> Any:
        kind = port.type.removeprefix("tensor(").removesuffix(")")
        shape = tuple(size if isinstance(size, int) else -1 for size in port.shape)
        return Tensor(name=port.name, dtype=TYPES.get(kind) or np.dtype(kind).type, shape=shape)

    return [one(port) for port in ports]


def bind(triton: Any, name: str, path: str, threads: int) -> None:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(path, options)
    names = [port.name for port in session.get_outputs()]

    def infer(requests: list[Any]) -> list[dict[str, Any]]:
        def as_text(array: Any) -> Any:
            return np.char.decode(array.astype(bytes)).astype(object)

        answers = []
        for request in requests:
            feed = {k: as_text(v) if v.dtype.kind in "OS" else v for k, v in request.items()}
            outputs = session.run(None, feed)
            outputs = [np.char.encode(v.astype(str)) if v.dtype == object else v for v in outputs]
            answers.append(dict(zip(names, outputs, strict=True)))
        return answers

    inputs, outputs = declare(session.get_inputs()), declare(session.get_outputs())
    triton.bind(name, infer, inputs, outputs, config=ModelConfig(batching=False))


if __name__ == "__main__":
    port, threads, *models = sys.argv[1:]
    config = TritonConfig(
        http_address="127.0.0.1", http_port=int(port), allow_grpc=False, allow_metrics=False
    )
    # perf_analyzer reads the statistics, which are closed by default.
    closed = TritonSecurityConfig(
        restricted_endpoints=["shared-memory", "model-repository", "trace", "logging"]
    )
    with Triton(config=config, security_config=closed) as triton:
        for model in models:
            name, path = model.split("=", 1)
            bind(triton, name, path, int(threads))
        triton.serve()
