"""`tune` on planted landscapes, and beside a full sweep. Name parts to run only those."""

import itertools
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from program import PROGRAM, measure
from subjects import FOLDER, compiled

TARGET = compiled("planted_landscape", "-shared", "-fPIC", "-Wl,--no-as-needed", "-lm")
RUNS, NEEDED, NEAR = 20, 19, 1.03
SMALL, LARGE = (4, 5, 1), (5, 5, 8)
BEST_US = 2000
AT_ONCE = 3  # the target sleeps
LEAN = ("--warmup=1", "--runs=3")

Point = tuple[int, ...]


class Landscape(NamedTuple):
    flags: list[str]
    times_us: dict[Point, float]  # of the sound candidates

    def loss(self, point: Point) -> float:
        return self.times_us.get(point, np.inf) / min(self.times_us.values())


def draw_logs(shape: Point, rng: np.random.Generator) -> Any:
    """A bowl for each setting, and an effect for each pair of values of two settings."""
    grid = np.indices(shape)
    logs = np.zeros(shape)
    for axis, size in enumerate(shape):
        logs += rng.uniform(0.2, 0.7) * ((grid[axis] - rng.uniform(0, size - 1)) / size) ** 2
    for one, other in itertools.combinations(range(len(shape)), 2):
        logs += rng.normal(0, 0.08, (shape[one], shape[other]))[grid[one], grid[other]]
    return logs - logs.min()


def plant(shape: Point, seed: int, is_flat: bool = False) -> Landscape:
    """The default is at least 10% from the best. One candidate crashes, and one is wrong."""
    rng = np.random.default_rng([seed, *shape])
    logs = np.zeros(shape) if is_flat else draw_logs(shape, rng)
    while not is_flat and logs.flat[0] < np.log(1.1):
        logs = draw_logs(shape, rng)
    times_us = {point: BEST_US * float(np.exp(logs[point])) for point in np.ndindex(shape)}
    lines = {point: f"{us:.1f} ok" for point, us in times_us.items()}
    others = [point for point, us in list(times_us.items())[1:] if us > BEST_US]
    for index, kind in zip(rng.permutation(len(others)), ("crash", "wrong"), strict=False):
        lines[others[index]] = f"{BEST_US / 2} {kind}"
        del times_us[others[index]]
    table = FOLDER / f"landscape-{np.prod(shape)}-{seed}-{is_flat}.txt"
    table.write_text("".join(f"{a} {b} {c} {line}\n" for (a, b, c), line in lines.items()))
    flags = [str(TARGET), f"--param=table={table}"]
    for name, size in zip("abc", shape, strict=True):
        flags.append(f"--sweep=param.{name}={','.join(map(str, range(size)))}")
    return Landscape(flags, times_us)


def point_of(variant: Any) -> Point:
    params = variant["settings"]["param"]["requested"]
    return tuple(int(params[name]) for name in "abc")


class Outcome(NamedTuple):
    loss: float
    seconds: float
    tried: int
    claims_gain: bool
    holds_truth: bool


def tune(landscape: Landscape, *flags: str) -> Outcome:
    start = time.perf_counter()
    result = measure("tune", *landscape.flags, *flags)
    seconds = time.perf_counter() - start
    first, last = result["variants"][0], result["variants"][-1]
    claims_gain = result["tune"]["best"] != first["name"]
    truth = landscape.loss(point_of(last)) / landscape.loss(point_of(first))
    change = result["tune"]["gain"]["change"]
    return Outcome(
        landscape.loss(point_of(last if claims_gain else first)),
        seconds,
        result["tune"]["tried"],
        claims_gain,
        change.get("low", 0) <= truth <= change.get("high", np.inf),
    )


def repeat(title: str, one: Callable[[int], Outcome]) -> list[Outcome]:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        runs = list(pool.map(one, range(RUNS)))
    seconds = [run.seconds for run in runs]
    print(
        f"{title}: {count_near(runs)} of {RUNS} within 3% "
        f"(at worst {100 * (max(run.loss for run in runs) - 1):.1f}%); "
        f"{sum(run.claims_gain for run in runs)} claim a gain; "
        f"{sum(run.holds_truth for run in runs)} intervals hold the truth; "
        f"{statistics.median(run.tried for run in runs):.0f} tried; "
        f"{statistics.mean(seconds):.1f} s, from {min(seconds):.1f} to {max(seconds):.1f}",
        flush=True,
    )
    return runs


def count_near(runs: list[Outcome]) -> int:
    return sum(run.loss <= NEAR for run in runs)


def sweep(landscape: Landscape, launches: int, *flags: str) -> tuple[float, list[float]]:
    """Its time, and how far off each candidate's speedup was, as a logarithm."""
    start = time.perf_counter()
    command = [str(PROGRAM), *landscape.flags, f"--launches={launches}", *flags, "--json", "-"]
    variants = json.loads(subprocess.run(command, capture_output=True).stdout)["variants"]
    sound = [v for v in variants[1:] if point_of(v) in landscape.times_us]
    errors = [np.log(v["speedup"]["value"] * landscape.loss(point_of(v))) for v in sound]
    return time.perf_counter() - start, errors


def launches_needed(noise: float) -> int:
    """The fewest with which a sweep lands within 3% in 95% of simulated runs."""
    rng = np.random.default_rng(0)
    landscapes = [np.log(list(plant(LARGE, seed).times_us.values())) for seed in range(RUNS)]
    for launches in itertools.count(1):
        near = []
        for logs in landscapes:
            readings = logs + rng.normal(0, noise / launches**0.5, (500, len(logs)))
            near += list(logs[readings.argmin(axis=1)] <= logs.min() + np.log(NEAR))
        if np.mean(near) >= NEEDED / RUNS:
            break
    return launches


def time_of_sweep(title: str, *flags: str) -> float:
    """One launch shows its noise, and then it is timed with as many as that needs."""
    noise = float(np.std(sweep(plant(LARGE, 0), 1, *flags)[1]))
    launches = launches_needed(noise)
    seconds = sweep(plant(LARGE, 0), launches, *flags)[0]
    print(
        f"{title}: {100 * noise:.1f}% noise needs {launches} launches, {seconds:.0f} s", flush=True
    )
    return seconds


def small() -> bool:
    runs = repeat("20 candidates", lambda seed: tune(plant(SMALL, seed)))
    return count_near(runs) >= NEEDED and max(run.seconds for run in runs) <= 45


def equal() -> bool:
    runs = repeat("20 equal candidates", lambda seed: tune(plant(SMALL, seed, is_flat=True)))
    return sum(run.claims_gain for run in runs) <= RUNS - NEEDED


def large() -> bool:
    runs = repeat("200 candidates", lambda seed: tune(plant(LARGE, seed)))
    short = repeat("The same with --time 25s", lambda seed: tune(plant(LARGE, seed), "--time=25s"))
    seconds, fewer = (statistics.mean(run.seconds for run in each) for each in (runs, short))
    with ThreadPoolExecutor(2) as pool:
        usual = pool.submit(time_of_sweep, "A full sweep")
        lean = pool.submit(time_of_sweep, f"A full sweep with {' '.join(LEAN)}", *LEAN)
    for title, own in (("tune", seconds), ("With --time 25s", fewer)):
        print(f"{title} over those: {own / usual.result():.2f} and {own / lean.result():.2f}")
    return count_near(runs) >= NEEDED and seconds <= usual.result() / 5


if __name__ == "__main__":
    parts = {"small": small, "equal": equal, "large": large}
    met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(not all(met))
