"""How much two processes of one model differ for their whole lives, and what takes that away.

The noise within a launch is independent between its two halves. So the covariance of their speedups,
over many launches, is the variance of the launch's own effect.
"""

import math
import statistics
import sys
from functools import partial
from typing import Any

import numpy as np
from program import alternate, measure
from scipy import stats  # type: ignore[import-untyped]
from subjects import minilm_variant

HUGE_PAGES = "--env=GLIBC_TUNABLES=glibc.malloc.hugetlb=1"
ONE_LAYOUT = ("setarch", "--addr-no-randomize")
CONDITIONS: dict[str, tuple[tuple[str, ...], list[str]]] = {
    "As it is": ((), []),
    "One address layout": (ONE_LAYOUT, []),
    "Huge pages": ((), [HUGE_PAGES]),
    "Both": (ONE_LAYOUT, [HUGE_PAGES]),
}


def log_speedup(ours: list[Any], theirs: list[Any]) -> float:
    ratios = [
        statistics.median(a["samples_ns"]) / statistics.median(b["samples_ns"])
        for a, b in zip(ours, theirs, strict=True)
        if not a.get("disturbed") and not b.get("disturbed")
    ]
    return math.log(statistics.median(ratios)) if len(ratios) >= 5 else math.nan


def halves(before: tuple[str, ...], flags: list[str]) -> list[tuple[float, float, float]]:
    """For each launch: the log speedup in its two halves, and the median time."""
    model = minilm_variant(*flags)
    a, b = measure(model, model, "-t2", "--launches=4", "--runs=100", before=before)["variants"]
    return [
        (
            log_speedup(x["blocks"][:10], y["blocks"][:10]),
            log_speedup(x["blocks"][10:], y["blocks"][10:]),
            a["latency_ns"]["median"],
        )
        for x, y in zip(a["launches"], b["launches"], strict=True)
    ]


def effect(first: Any, second: Any) -> float:
    return math.sqrt(max(np.mean(first * second), 0))


def main() -> None:
    runs = int(sys.argv[1]) if sys.argv[1:] else 12
    readings = alternate(runs, *(partial(halves, *each) for each in CONDITIONS.values()))
    print("| | Launches | The effect on a speedup: standard deviation | A call |")
    for name, own in zip(CONDITIONS, readings, strict=True):
        table = np.array([launch for run in own for launch in run])
        first, second, times_ns = table[~np.isnan(table).any(axis=1)].T
        low, high = stats.bootstrap((first, second), effect, paired=True, method="percentile").confidence_interval
        shown = f"{effect(first, second):.1%} [{low:.1%}, {high:.1%}]"
        print(f"| {name} | {len(first)} | {shown} | {np.median(times_ns) / 1e6:.1f} ms |")


if __name__ == "__main__":
    main()
