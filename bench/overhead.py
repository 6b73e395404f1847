"""What inferlap adds: to a call, to a variant's neighbours, to the wall time and to memory."""

import contextlib
import itertools
import json
import os
import signal
import statistics
import struct
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import peers
from program import PROGRAM, alternate, measure, median_of_pairs, ratio_of_pairs, watch
from subjects import FOLDER, compiled, minilm_variant, tiny_model


def freeze(tool: subprocess.Popen[bytes]) -> list[int]:
    """Stops the tool and its workers, and gives those that it had not stopped itself."""
    tool.send_signal(signal.SIGSTOP)
    time.sleep(0.002)
    running = [tool.pid]
    with contextlib.suppress(OSError):
        for child in Path(f"/proc/{tool.pid}/task/{tool.pid}/children").read_text().split():
            if Path(f"/proc/{child}/stat").read_text().rpartition(")")[2].split()[0] != "T":
                os.kill(int(child), signal.SIGSTOP)
                running.insert(0, int(child))
    return running


def thaw(pids: list[int]) -> None:
    for pid in pids:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGCONT)


def in_slices(commands: list[list[str]], slices_s: list[float]) -> list[Any]:
    """Runs commands in turns, so that they meet the machine at the same speed."""
    paths = [FOLDER / f"slice-{index}.json" for index in range(len(commands))]
    tools = [
        subprocess.Popen([PROGRAM, *words, "--json", path], stdout=DEVNULL, stderr=DEVNULL)
        for words, path in zip(commands, paths, strict=True)
    ]
    time.sleep(0.1)
    frozen = [freeze(tool) for tool in tools]
    while any(tool.poll() is None for tool in tools):
        for index, tool in enumerate(tools):
            if tool.poll() is None:
                thaw(frozen[index])
                time.sleep(slices_s[index])
                frozen[index] = freeze(tool)
    return [json.loads(path.read_text()) for path in paths]


def undisturbed_blocks(result: Any) -> list[tuple[float, float]]:
    """Each block's start and median, but for those just after one of our own freezes."""
    blocks = result["variants"][0]["launches"][0]["blocks"]
    return [
        (block["start_ns"], statistics.median(block["samples_ns"]))
        for before, block in itertools.pairwise(blocks)
        if block["start_ns"] + sum(block["samples_ns"]) - before["start_ns"] < 60e6
    ]


def against_the_bare_loop() -> bool:
    """All on one core, which keeps the cores' own differences out of it."""
    model, loop, allowed = tiny_model(), compiled("bare_loop"), os.sched_getaffinity(0)

    def bare() -> list[float]:
        return list(map(float, peers.output(loop, model).split()))

    def ours() -> list[float]:
        [variant] = measure(model, "-t1", "--launches=1", "--warmup=5000", "--runs=5000")[
            "variants"
        ]
        return [variant["latency_ns"]["median"], variant["peak_rss_bytes"]]

    def python() -> list[float]:
        return [statistics.median(peers.python_loop(0.1, model, 8)[1])]

    os.sched_setaffinity(0, {max(allowed)})
    limit, own = alternate(200, bare, ours)
    again, scripted = alternate(10, bare, python)
    os.sched_setaffinity(0, allowed)
    ratio, shown = median_of_pairs([r[0] for r in own], [r[0] for r in limit])
    print(
        f"a {statistics.median(r[0] for r in limit) / 1e3:.1f} µs call, over the bare loop: {shown}"
    )
    print(
        f"  the Python loop: {median_of_pairs([r[0] for r in scripted], [r[0] for r in again])[1]}"
    )
    extra = statistics.median(r[1] for r in own) - statistics.median(r[1] for r in limit)
    print(f"the worker's memory, over the bare loop's: {extra / 1e6:+.1f} MB")
    return ratio <= 1.03 and extra < 20e6


def beside_others(threads: int) -> bool:
    """The quantized model, which loads quickly, and fits in the cache only while it is alone."""
    variant = minilm_variant(file="model_quantized")
    flags, ratios = [f"-t{threads}", "--launches=1", "--warmup=20"], []
    for _ in range(16):
        results = in_slices([[variant, *flags], [variant, variant, *flags]], [0.07, 0.16])
        alone, beside = map(undisturbed_blocks, results)
        near = [ns / own for at, ns in beside for start, own in alone if abs(at - start) < 120e6]
        ratios.append(statistics.median(near))
    ratio, shown = ratio_of_pairs(ratios, [1] * len(ratios))
    print(f"beside another variant, over alone, at {threads} threads: {shown}")
    return abs(ratio - 1) <= 0.02


def time_inside_ns(ledger: Path) -> float:
    """While any worker was inside the runtime: two that load together count once."""
    total, reached = 0.0, 0.0
    for start, end in sorted(struct.iter_unpack("dd", ledger.read_bytes())):
        total += max(end - max(start, reached), 0)
        reached = max(reached, end)
    return total


def share_of_wall_time() -> bool:
    ledger, runtime, shares = FOLDER / "ledger", compiled("planted", "-shared", "-fPIC"), []
    variant = minilm_variant("--runtime", runtime, f"--env=LEDGER={ledger}")
    for _ in range(3):
        ledger.write_text("")
        start = time.perf_counter()
        subprocess.run([PROGRAM, variant, variant], capture_output=True, check=True)
        wall_ns = 1e9 * (time.perf_counter() - start)
        shares.append(1 - time_inside_ns(ledger) / wall_ns)
    print(f"wall time outside the runtime: {', '.join(f'{share:.1%}' for share in shares)}")
    return statistics.median(shares) < 0.05


def memory_at_a_million_samples() -> bool:
    model = tiny_model()
    flags = ["--launches=10", "--runs=50000", f"--json={FOLDER}/r.json", f"--html={FOLDER}/r.html"]
    peak = watch(model, model, *flags).peak_bytes
    print(f"the tool's memory at a million samples, with --json and --html: {peak / 1e6:.0f} MB")
    return peak < 100e6


PARTS = {
    "loop": against_the_bare_loop,
    "beside-1": partial(beside_others, 1),
    "beside-2": partial(beside_others, 2),
    "share": share_of_wall_time,
    "memory": memory_at_a_million_samples,
}

if __name__ == "__main__":
    are_met = [PARTS[name]() for name in sys.argv[1:] or PARTS]  # type: ignore[operator]
    sys.exit(int(not all(are_met)))
