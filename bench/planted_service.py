"""A Python target whose every call takes 5 ms."""

import time
from collections.abc import Callable
from typing import Any

SERVICE_S = 0.005
# A sleep lets other threads run, and overshoots. So the last part is spun.
SPUN_S = 0.0005


def serve() -> None:
    end = time.perf_counter() + SERVICE_S
    time.sleep(SERVICE_S - SPUN_S)
    while time.perf_counter() < end:
        pass


def load(ctx: Any) -> Callable[[], None]:
    return serve
