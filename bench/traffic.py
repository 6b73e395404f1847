"""Whether the figures of a sorted set of requests are the whole set's, also in a short run."""

import json
import statistics
import sys

from program import ROOT, measure
from subjects import FOLDER

TARGET = ROOT / "bench" / "planted_requests.py"
SEEDS = range(3)
SECONDS = 20


def worst_error(quick_ms: int, seed: int) -> float:
    times_ms = [quick_ms] * 360 + [10 * quick_ms] * 40
    path = FOLDER / "planted.jsonl"
    path.write_text("".join(json.dumps({"ms": ms}) + "\n" for ms in times_ms))
    truth = {"median": quick_ms, "mean": statistics.mean(times_ms), "p99": 10 * quick_ms}
    result = measure(TARGET, "--requests", path, "--time", SECONDS, "--seed", seed)
    [variant] = result["variants"]
    if sum(times_ms) > 1000 * SECONDS:
        del truth["p99"]  # there is no time for the 299 calls that it needs
    ratios = {name: variant["latency_ns"][name] / 1e6 / ms for name, ms in truth.items()}
    print(
        f"{quick_ms} ms, seed {seed}: {variant['requests']['covered']} of 400 timed in",
        f"{result['sampling']['elapsed_ns'] / 1e9:.1f} s; over the truth:",
        ", ".join(f"{name} {ratio:.3f}" for name, ratio in ratios.items()),
        flush=True,
    )
    return float(max(abs(ratio - 1) for ratio in ratios.values()))


if __name__ == "__main__":
    errors = [worst_error(quick_ms, seed) for quick_ms in (5, 20, 50) for seed in SEEDS]
    sys.exit(max(errors) > 0.1)
