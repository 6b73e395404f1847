"""Other work, as on a machine that is doing something else."""

import contextlib
import multiprocessing
import random
import time
from collections.abc import Iterator


def burst(seed: int) -> None:
    """One core, busy for 50 to 500 ms at a time, about a quarter of the time."""
    dice = random.Random(seed)
    while True:
        time.sleep(dice.expovariate(1 / 0.8))
        end = time.perf_counter() + dice.uniform(0.05, 0.5)
        while time.perf_counter() < end:
            pass


@contextlib.contextmanager
def load(is_wanted: bool, seed: int) -> Iterator[None]:
    process = multiprocessing.Process(target=burst, args=(seed,), daemon=True)
    if is_wanted:
        process.start()
    try:
        yield
    finally:
        if is_wanted:
            process.kill()
            process.join()
