"""The other ways to compare models. Each gives both sides' times for a model against itself."""

import json
import os
import re
import statistics
import subprocess
import sys
from typing import Any

from program import ROOT
from scipy import stats  # type: ignore[import-untyped]
from subjects import TOKENS, minilm

Sides = list[list[float]]
LLAMA = ROOT / "build/conda/llama-9222"
LLAMA_TEST = ["-p", "0", "-n", "1", "-t", str(len(os.sched_getaffinity(0)))]
GGUF = ROOT / "build/models/smollm2-q4_0.gguf"


def output(*command: Any) -> str:
    env = os.environ | {"OPENVINO_TELEMETRY_OPTOUT": "1", "GGML_VK_VISIBLE_DEVICES": ""}
    words = list(map(str, command))
    return subprocess.run(words, capture_output=True, text=True, check=True, env=env).stdout


def python_loop(seconds: float = 0, model: Any = None, tokens: int = TOKENS) -> Sides:
    script = ROOT / "bench/python_loop.py"
    return list(json.loads(output(sys.executable, script, model or minilm(), tokens, seconds)))


def llama_bench(runs: int = 5) -> Sides:
    flags = [*LLAMA_TEST, "-r", runs, "-o", "json"]
    rows = output(LLAMA / "bin/llama-bench", "-m", f"{GGUF},{GGUF}", *flags)
    return [row["samples_ns"] for row in json.loads(rows)]


def benchmark_app(seconds: int = 1, tokens: int = TOKENS) -> Sides:
    """It gives a median, and no samples."""
    program, sides = ROOT / "build/venv-engines/bin/benchmark_app", []
    for _ in range(2):
        flags = ["-hint", "latency", "-t", seconds, "-shape", f"[1,{tokens}]"]
        found = re.search(r"Median:\s+([\d.]+) ms", output(program, "-m", minilm(), *flags))
        assert found, "benchmark_app gave no median"
        sides.append([float(found[1]) * 1e6])
    return sides


def verdict(sides: Sides, planted: float) -> str:
    """As a careful user would read them: Welch's test at 5%, where there are samples, and a
    difference that is not tiny. None of these tools adapts to what it sees, so a slowdown can be
    planted afterwards."""
    old, new = sides[0], [planted * time for time in sides[1]]
    ratio = statistics.mean(new) / statistics.mean(old)
    if len(old) == 1:
        is_clear = abs(ratio - 1) > 0.02
    else:
        is_clear = (
            abs(ratio - 1) > 0.01 and stats.ttest_ind(old, new, equal_var=False).pvalue < 0.05
        )
    return "neither" if not is_clear else "slower" if ratio > 1 else "faster"
