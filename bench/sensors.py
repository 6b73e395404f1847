"""What the sensors add to MiniLM's median. Energy is read from the tests' stand-in for powercap."""

import os
import sys

from program import ROOT, alternate, measure, median_of_pairs
from subjects import FOLDER, compiled, minilm_variant

TARGET = 1.01
ALL = ("--measure", "cpu_time,energy,device_time,gpu_memory")


def beside_the_calls() -> bool:
    """The CPU's clocks are read between timed calls, so one variant goes without them."""
    shim = compiled("no_cpu_clocks", "-shared", "-fPIC")
    without = minilm_variant("--name=without", f"--env=LD_PRELOAD={shim}")
    result = measure(without, minilm_variant("--name=with"), "--time=120s", "--precision=0.2%")
    change = result["variants"][1]["measures"]["median"]["change"]
    print(f"Reading CPU time: {change['value']:.3f} [{change['low']:.3f}, {change['high']:.3f}]")
    return bool(change["value"] < TARGET)


def after_the_calls() -> bool:
    """Windows follow each launch's timing, in every variant, so whole runs are compared."""

    def median_ns(*flags: str) -> float:
        [variant] = measure(minilm_variant(), "--launches=2", "--runs=60", *flags)["variants"]
        assert ("energy" in variant["measures"]) == bool(flags)
        return float(variant["latency_ns"]["median"])

    sensed, plain = alternate(24, lambda: median_ns(*ALL), median_ns)
    ratio, text = median_of_pairs(sensed, plain)
    print(f"With every sensor asked for: {text}")
    return ratio < TARGET


zone = FOLDER / "powercap" / "intel-rapl:0"
zone.mkdir(parents=True, exist_ok=True)
(zone / "name").write_text("package-0\n")
(zone / "max_energy_range_uj").write_text("100000000\n")
os.chdir(FOLDER)
is_cheap = beside_the_calls()
os.environ["LD_PRELOAD"] = str(ROOT / "build/tests/sensors.so")
sys.exit(not (after_the_calls() and is_cheap))
