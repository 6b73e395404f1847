"""An ONNX model as a Python target, which with --param gpu=1 is on the tests' stand-in GPU."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime


def load(ctx: Any) -> Callable[[], Any]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = ctx.threads
    session = onnxruntime.InferenceSession(ctx.param("model"), options)
    inputs = {port.name: np.ones((1, 32), np.int64) for port in session.get_inputs()}
    if ctx.param("gpu", None):
        Path(f"gpu/{os.getpid()}").write_text("1")
    return lambda: session.run(None, inputs)
