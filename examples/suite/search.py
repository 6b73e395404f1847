"""A nearest-neighbour search in NumPy, as a target."""

from typing import Any

import numpy as np


def load(ctx: Any) -> Any:
    random = np.random.default_rng(0)
    table = random.random((int(ctx.param("rows", 20000)), 384), "float32")
    query = random.random(384, "float32")

    def call() -> None:
        with ctx.phase("score"):
            scores = table @ query
        with ctx.phase("rank"):
            scores.argsort()

    return call
