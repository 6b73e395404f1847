"""A Python target whose call takes as many milliseconds as its request says."""

import time
from collections.abc import Callable
from typing import Any


def load(ctx: Any) -> Callable[[], None]:
    def call() -> None:
        end = time.perf_counter() + ctx.inputs["ms"].item() / 1000
        while time.perf_counter() < end:
            pass

    return call
