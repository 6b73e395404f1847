"""Our medians over benchmark_app's and litert-benchmark's, alternated at the same settings."""

import argparse
import re
import statistics
import subprocess
import sys
from functools import partial

from program import ROOT, alternate, measure, median_of_pairs

ENGINES, MODELS = ROOT / "build" / "venv-engines", ROOT / "build" / "models"
# Short, so that the two of a pair meet the machine in the same state.
CALLS = 30


def median_in(pattern: str, program: str, *flags: object) -> float:
    command = [str(ENGINES / "bin" / program), *map(str, flags)]
    found = re.search(
        pattern, subprocess.check_output(command, text=True, stderr=subprocess.STDOUT)
    )
    assert found, f"{program} gave no median"
    return float(found[1])


def benchmark_app(threads: int) -> float:
    model = "-m", MODELS / "resnet18.onnx", "-shape", "[1,3,224,224]"
    settings = "-hint", "latency", "-api", "sync", "-infer_precision", "f32", "-nthreads", threads
    return median_in(r"Median:\s+([\d.]+) ms", "benchmark_app", *model, *settings, "-niter", CALLS)


def litert_benchmark(threads: int) -> float:
    flags = "--model", MODELS / "resnet18.tflite", "--num_threads", threads, "--num_runs", CALLS
    return median_in(r"\(median\):\s+([\d.]+) ms", "litert-benchmark", *flags)


def ours(variant: str, threads: int) -> float:
    flags = "--runtime", ENGINES, "--threads", threads, "--launches", 1, "--runs", CALLS
    return float(measure(variant, *flags)["variants"][0]["latency_ns"]["median"]) / 1e6


# benchmark_app's -shape compiles for that shape alone.
PEERS = {
    "benchmark_app": (benchmark_app, f"{MODELS}/resnet18.onnx --engine openvino --static-shapes"),
    "litert-benchmark": (litert_benchmark, f"{MODELS}/resnet18.tflite"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20)
    pairs = parser.parse_args().pairs
    print("| Tool | Threads | Its median, ms | Ours | Ratio, with its 95% interval |")
    print("|---|---|---|---|---|")
    within = True
    for name, (theirs, variant) in PEERS.items():
        for threads in (1, 2):
            times = alternate(pairs, partial(theirs, threads), partial(ours, variant, threads))
            ratio, shown = median_of_pairs(times[1], times[0])
            medians = " | ".join(f"{statistics.median(values):.1f}" for values in times)
            print(f"| {name} | {threads} | {medians} | {shown} |", flush=True)
            within &= abs(ratio - 1) <= 0.05
    return int(not within)


if __name__ == "__main__":
    sys.exit(main())
