"""`throughput` on the real clock, against what queueing theory says."""

import signal
import statistics
import sys
import threading
import time
from typing import Any

from program import ROOT, measure
from servers import nginx

SERVICE = ROOT / "bench" / "planted_service.py"
SEEDS = range(5)
FROZEN_S, PERIOD_S = 0.3, 2


def under_load(*arguments: object) -> list[Any]:
    runs = (measure("throughput", *arguments, "--seed", seed) for seed in SEEDS)
    return [run["variants"][0]["throughput"] for run in runs]


def hold(title: str, truth: float, estimates: list[Any], scale: float = 1) -> bool:
    values = sorted(estimate["value"] / scale for estimate in estimates)
    held = sum(e.get("low", 0) <= truth * scale <= e.get("high", 0) for e in estimates)
    median: float = statistics.median(values)
    print(
        f"{title}: theory {truth:.4g}; median {median:.4g}, from {values[0]:.4g} to "
        f"{values[-1]:.4g}; {held} of {len(values)} intervals hold it",
        flush=True,
    )
    return abs(median / truth - 1) <= 0.1


def tails_of_a_freezing_server() -> list[Any]:
    is_done = threading.Event()
    with nginx() as server:

        def freeze() -> None:
            while not is_done.wait(PERIOD_S - FROZEN_S):
                server.signal(signal.SIGSTOP)
                time.sleep(FROZEN_S)
                server.signal(signal.SIGCONT)

        threading.Thread(target=freeze, daemon=True).start()
        runs = under_load(f"{server.root}/v2/models/m", "--rate=100")
        is_done.set()
    return [run["points"][0]["measures"]["p99"] for run in runs]


def main() -> int:
    means = [run["points"][0]["measures"]["mean"] for run in under_load(SERVICE, "--rate=120")]
    capacities = [run["capacity_per_s"] for run in under_load(SERVICE, "--limit=mean=12ms")]
    met = [
        hold("5 ms at 120/s: mean, ms", 8.75, means, 1e6),
        hold("5 ms at mean=12ms: capacity", 147.4, capacities),
        hold("Frozen for 0.3 s in 2, at 100/s: p99, ms", 280, tails_of_a_freezing_server(), 1e6),
    ]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
