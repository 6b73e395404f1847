"""Running the program that `make` built."""

import json
import math
import re
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from scipy import stats  # type: ignore[import-untyped]

T = TypeVar("T")

ROOT = Path(__file__).resolve().parent.parent
PROGRAM = ROOT / "build" / "inferlap"


def released(commit: str) -> Path:
    """The program as it was at that commit."""
    folder = ROOT / "build" / "bench" / commit
    if not (folder / "build" / "inferlap").exists():
        folder.mkdir(parents=True, exist_ok=True)
        archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
        subprocess.run(["tar", "-x"], input=archive, cwd=folder, check=True)
        subprocess.run(["make"], cwd=folder, check=True)
    return folder / "build" / "inferlap"


def measure(*arguments: object, program: Path = PROGRAM) -> Any:
    command = [str(program), *map(str, arguments), "--json", "-"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(done.stderr)
    return json.loads(done.stdout)


class Usage(NamedTuple):
    wall_s: float
    cpu_s: float
    peak_bytes: int


def watch(*arguments: object) -> Usage:
    """The tool's own, read from /proc: its resource usage would count its workers, and us."""
    start, peak, quiet = time.perf_counter(), 0, subprocess.DEVNULL
    with subprocess.Popen([PROGRAM, *map(str, arguments)], stdout=quiet, stderr=quiet) as tool:
        folder = Path(f"/proc/{tool.pid}")
        while found := re.search(r"VmHWM:\s*(\d+)", (folder / "status").read_text()):
            peak = 1024 * int(found[1])
            time.sleep(0.002)
        cpu_s = int((folder / "schedstat").read_text().split()[0]) / 1e9
    if tool.returncode:
        raise RuntimeError(f"inferlap exited with {tool.returncode}")
    return Usage(time.perf_counter() - start, cpu_s, peak)


def ratio_of_pairs(tops: Sequence[float], bottoms: Sequence[float]) -> tuple[float, str]:
    """The geometric mean of paired ratios, and that with its 95% interval as text."""
    logs = [math.log(top / bottom) for top, bottom in zip(tops, bottoms, strict=True)]
    ratio = math.exp(statistics.mean(logs))
    low, high = map(math.exp, stats.ttest_1samp(logs, 0).confidence_interval())
    return ratio, f"{ratio:.3f} [{low:.3f}, {high:.3f}]"


def median_of_pairs(tops: Sequence[float], bottoms: Sequence[float]) -> tuple[float, str]:
    """The same with the median, for many pairs on a machine whose speed jumps."""
    ratios = [top / bottom for top, bottom in zip(tops, bottoms, strict=True)]
    ratio, (low, high) = (
        statistics.median(ratios),
        stats.quantile_test(ratios).confidence_interval(),
    )
    return ratio, f"{ratio:.3f} [{low:.3f}, {high:.3f}]"


def alternate(pairs: int, *tools: Callable[[], T]) -> list[list[T]]:
    """Each tool's readings, with the order reversed every second time."""
    readings: list[list[T]] = [[] for _ in tools]
    for pair in range(pairs):
        for index in range(len(tools))[:: 1 if pair % 2 else -1]:
            readings[index].append(tools[index]())
    return readings
