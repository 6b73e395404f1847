"""What the sensors add to MiniLM's median, beside a variant that goes without them."""

import os
import sys

from program import ROOT, measure
from subjects import FOLDER, compiled, minilm, minilm_variant

TARGET = 1.01
NO_CLOCKS = f"--env=LD_PRELOAD={compiled('no_cpu_clocks', '-shared', '-fPIC')}"


def compare(what: str, sensed: set[str], *arguments: str) -> bool:
    without, with_them = measure(*arguments)["variants"]
    assert sensed <= with_them["measures"].keys()
    assert not (sensed - {"cpu_time"}) & without["measures"].keys()
    change = with_them["measures"]["median"]["change"]
    print(f"{what}: {change['value']:.3f} [{change['low']:.3f}, {change['high']:.3f}]")
    return bool(change["value"] < TARGET)


usual = compare(
    "CPU time, which is always read",
    {"cpu_time"},
    *(minilm_variant("--name=without", NO_CLOCKS), minilm_variant("--name=with")),
    *("--time=120s", "--precision=0.2%"),
)

# Only the variant on the stand-in GPU is watched, and gets windows.
(FOLDER / "sensors/gpu").mkdir(parents=True, exist_ok=True)
os.chdir(FOLDER / "sensors")
os.environ["LD_PRELOAD"] = str(ROOT / "build/tests/sensors.so")
target = f"{ROOT}/bench/sensed_target.py --param model={minilm()}"
every = compare(
    "With energy, GPU memory and the GPU's condition too",
    {"cpu_time", "energy", "gpu_memory"},
    *(f"{target} --name=without {NO_CLOCKS}", f"{target} --name=with --param gpu=1"),
    *("--measure=energy", "--launches=36", "--runs=100", f"--python={sys.executable}"),
)
sys.exit(not (usual and every))
