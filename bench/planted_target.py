"""A Python target of 2 ms a call, or `ms`. It can stall in one call of 25, and hold ballast."""

import itertools
import time
from collections.abc import Callable
from typing import Any


def load(ctx: Any) -> Callable[[], float]:
    usual_ms = float(ctx.param("ms", 2))
    stall_ms = float(ctx.param("stall_ms", usual_ms))
    ballast = b"x" * (int(ctx.param("ballast_mib", 0)) << 20)
    calls = itertools.count(1)

    def call() -> float:
        end = time.perf_counter() + (usual_ms if next(calls) % 25 else stall_ms) / 1000
        while time.perf_counter() < end:
            pass
        return float(ballast is not None)

    return call
