"""The usual script: MODEL TOKENS SECONDS. It times a model twice, one after the other, with 2
warm-ups each, and then 10 runs or as many as fit in half of SECONDS. It prints both lists."""

import json
import sys
import time

import numpy as np
import onnxruntime


def time_calls(model: str, tokens: int, until: float) -> list[float]:
    options = onnxruntime.SessionOptions()
    session = onnxruntime.InferenceSession(model, options)
    inputs = {
        port.name: np.ones((1, tokens), "float32" if "float" in port.type else "int64")
        for port in session.get_inputs()
    }
    times_ns: list[float] = []
    while len(times_ns) < 12 or time.perf_counter() < until:
        start = time.perf_counter_ns()
        session.run(None, inputs)
        times_ns.append(time.perf_counter_ns() - start)
    return times_ns[2:]


if __name__ == "__main__":
    began, seconds = time.perf_counter(), float(sys.argv[3])
    ends = (began + seconds / 2, began + seconds)
    print(json.dumps([time_calls(sys.argv[1], int(sys.argv[2]), end) for end in ends]))
