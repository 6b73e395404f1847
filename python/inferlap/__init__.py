"""Runs inferlap from a notebook or a test.

    result = inferlap.run("model.onnx", "model_int8.onnx", threads=4)
    result.variant("model_int8")["speedup"]["value"]

Keywords are the flags' names. docs/reference/reports.md has the rest.
"""

from ._api import (
    Error,
    GateError,
    UsageError,
    VariantError,
    devices,
    diff,
    dispatch,
    history,
    idle,
    load,
    phases,
    profile,
    run,
    suite,
    throughput,
    tune,
    variant,
)
from ._result import Estimate, Latency, Result, Speedup, Variant

__all__ = [
    "Error",
    "Estimate",
    "GateError",
    "Latency",
    "Result",
    "Speedup",
    "UsageError",
    "Variant",
    "VariantError",
    "devices",
    "diff",
    "dispatch",
    "history",
    "idle",
    "load",
    "phases",
    "profile",
    "run",
    "suite",
    "throughput",
    "tune",
    "variant",
]
