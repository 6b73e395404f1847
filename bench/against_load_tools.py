"""`throughput` beside MLPerf's LoadGen, perf_analyzer and wrk, in turns."""

import argparse
import csv
import json
import queue
import re
import statistics
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

import mlperf_loadgen as loadgen
import planted_service
from program import ROOT, alternate, measure, median_of_pairs
from servers import nginx, triton
from subjects import TOKENS, minilm

Latencies = dict[str, float]  # In ms.
MEASURES = ("median", "mean", "p90", "p99")
GLIBC = ROOT / "build/conda/glibc"
SYSTEM = GLIBC / "x86_64-conda-linux-gnu/sysroot/lib64"
PERF_ANALYZER = (
    SYSTEM / "ld-linux-x86-64.so.2",
    "--library-path",
    f"{SYSTEM}:{GLIBC}/lib",
    ROOT / "build/perf-analyzer/perf_analyzer/bin/perf_analyzer",
)
SEEDS = count(1)
CLIENTS = 16
INPUTS = ("input_ids", "attention_mask", "token_type_ids")


def our_point(*arguments: object) -> Any:
    result = measure("throughput", *arguments, "--seed", next(SEEDS))
    return result["variants"][0]["throughput"]["points"][0]["measures"]


def our_latencies(*arguments: object) -> Latencies:
    point = our_point(*arguments)
    return {name: point[name]["value"] / 1e6 for name in MEASURES if name in point}


def loadgen_latencies(rate: float, seconds: int) -> Latencies:
    """Its server scenario: Poisson arrivals, which one thread serves from a queue."""
    waiting: queue.SimpleQueue[int | None] = queue.SimpleQueue()

    def issue(samples: list[Any]) -> None:
        for sample in samples:
            waiting.put(sample.id)

    def serve() -> None:
        while (sample := waiting.get()) is not None:
            planted_service.serve()
            loadgen.QuerySamplesComplete([loadgen.QuerySampleResponse(sample, 0, 0)])

    test, log = loadgen.TestSettings(), loadgen.LogSettings()
    test.scenario, test.mode = loadgen.TestScenario.Server, loadgen.TestMode.PerformanceOnly
    test.server_target_qps, test.server_target_latency_ns = rate, 10**9
    test.min_duration_ms, test.schedule_rng_seed = 1000 * seconds, next(SEEDS)
    system = loadgen.ConstructSUT(issue, lambda: None)
    samples = loadgen.ConstructQSL(1, 1, lambda _: None, lambda _: None)
    threading.Thread(target=serve).start()
    with tempfile.TemporaryDirectory() as folder:
        log.log_output.outdir, log.enable_trace = folder, False
        loadgen.StartTestWithLogSettings(system, samples, test, log)
        summary = (Path(folder) / "mlperf_log_summary.txt").read_text()
    waiting.put(None)
    found = dict(re.findall(r"^(\S+)(?: percentile)? latency \(ns\)\s*: (\d+)", summary, re.M))
    labels = "50.00", "Mean", "90.00", "99.00"
    return {name: int(found[label]) / 1e6 for name, label in zip(MEASURES, labels, strict=True)}


def perf_analyzer(root: str, seconds: int, *flags: object) -> dict[str, str]:
    """It reports its last three windows. Any three are to count as stable, so that it ends."""
    with tempfile.TemporaryDirectory() as folder:
        table = Path(folder) / "table.csv"
        target = "-m", "m", "-u", root.removeprefix("http://"), "--input-data", "zero"
        windows = "--measurement-interval", 1000 * seconds // 3, "--stability-percentage", 999
        command = *PERF_ANALYZER, *target, *windows, *flags, "-f", table, "--verbose-csv"
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        [row] = csv.DictReader(table.read_text().splitlines())
    return row


def perf_analyzer_latencies(root: str, seconds: int, *flags: object) -> Latencies:
    shapes = [f"--shape={name}:1,{TOKENS}" for name in INPUTS]
    row = perf_analyzer(root, seconds, *shapes, *flags)
    labels = "p50", "Avg", "p90", "p99"
    pairs = zip(MEASURES, labels, strict=True)
    return {name: float(row[f"{label} latency"]) / 1e3 for name, label in pairs}


def wrk(address: str, seconds: int) -> float:
    with tempfile.NamedTemporaryFile("w", suffix=".lua") as script:
        tensor = {"name": "x", "datatype": "FP32", "shape": [1], "data": [0]}
        script.write(f"wrk.method = 'POST'\nwrk.body = '{json.dumps({'inputs': [tensor]})}'\n")
        script.flush()
        command = ["wrk", "-t1", f"-c{CLIENTS}", f"-d{seconds}s", "-s", script.name, address]
        said = subprocess.check_output(command, text=True)
    assert "Non-2xx" not in said, said
    return float(re.findall(r"Requests/sec:\s+([\d.]+)", said)[0])


def agree(
    title: str, pairs: int, theirs: Callable[[], Latencies], ours: Callable[[], Latencies]
) -> bool:
    readings, is_within = alternate(pairs, theirs, ours), True
    for name in MEASURES:
        reference, own = ([reading[name] for reading in side] for side in readings)
        ratio, shown = median_of_pairs(own, reference)
        medians = " | ".join(f"{statistics.median(ms):.2f}" for ms in (reference, own))
        print(f"| {title} | {name} | {medians} | {shown} |", flush=True)
        is_within &= abs(ratio - 1) <= 0.1
    return is_within


def against_loadgen(pairs: int) -> bool:
    # At 100 a second just half would wait, and the median would jump with the least change.
    rate, seconds = 80, 20
    ours = partial(our_latencies, planted_service.__file__, "--rate", rate, f"--time={seconds}s")
    return agree(f"LoadGen, {rate}/s", pairs, partial(loadgen_latencies, rate, seconds), ours)


def against_perf_analyzer(pairs: int) -> bool:
    loads = {
        "2 clients": ("--concurrency=2", "--concurrency-range=2"),
        "25/s": ("--rate=25", "--request-rate-range=25 --request-distribution=poisson --async"),
    }
    seconds, met = 18, []
    with triton(minilm()) as server:
        shapes = [f"--shape={name}=1,{TOKENS}" for name in INPUTS]
        for title, (our_load, their_load) in loads.items():
            theirs = partial(perf_analyzer_latencies, server.root, seconds, *their_load.split())
            ours = partial(
                our_latencies, f"{server.root}/v2/models/m", *shapes, our_load, f"--time={seconds}s"
            )
            met.append(agree(f"perf_analyzer, {title}", pairs, theirs, ours))
    return all(met)


def against_nginx(pairs: int) -> bool:
    seconds = 3
    with nginx() as server:
        address = f"{server.root}/v2/models/m"

        def ours() -> float:
            point = our_point(address, "--concurrency", CLIENTS, f"--time={seconds}s")
            return float(point["requests_per_second"]["value"])

        def theirs() -> float:
            """Not with --async, which needs each request's id in its answer."""
            row = perf_analyzer(server.root, seconds, "--concurrency-range", CLIENTS)
            return float(row["Inferences/Second"])

        tools: dict[str, Callable[[], float]] = {
            "perf_analyzer": theirs,
            "wrk": partial(wrk, f"{address}/infer", seconds),
        }
        own, *others = alternate(pairs, ours, *tools.values())
    met = []
    for name, rates in zip(tools, others, strict=True):
        ratio, shown = median_of_pairs(own, rates)
        medians = " | ".join(f"{statistics.median(side):,.0f}" for side in (rates, own))
        print(f"| {name}, against nginx | requests a second | {medians} | {shown} |", flush=True)
        met.append(ratio >= 1 or name == "wrk")
    return all(met)


def main() -> int:
    parts = {"loadgen": against_loadgen, "triton": against_perf_analyzer, "nginx": against_nginx}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=8)
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    print("| Tool | Figure | Its own | Ours | Ratio, with its 95% interval |")
    print("|---|---|---|---|---|")
    met = [parts[name](arguments.pairs) for name in parts if arguments.only in (None, name)]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
