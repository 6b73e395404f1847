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
    # It takes threads only with no hint, and one stream is what the latency hint gives.
    tuning = "-hint", "none", "-nstreams", 1, "-nthreads", threads
    settings = *tuning, "-api", "sync", "-infer_precision", "f32"
    return median_in(r"Median:\s+([\d.]+) ms", "benchmark_app", *model, *settings, "-niter", CALLS)


def litert_benchmark(threads: int) -> float:
    flags = "--model", MODELS / "resnet18.tflite", "--num_threads", threads, "--num_runs", CALLS
    return median_in(r"\(median\):\s+([\d.]+) ms", "litert-benchmark", *flags)


def ours(variant: str, threads: int) -> float:
    flags = "--runtime", ENGINES, "--threads", threads, "--launches", 1, "--runs", CALLS
    return float(measure(variant, *flags)["variants"][0]["latency_ns"]["median"]) / 1e6


# benchmark_app's -shape compiles for that shape alone. litert-benchmark calls the build of LiteRT
# that is inside its Python bindings, as the engine tflite does, and not the C library.
PEERS = {
    "benchmark_app": (benchmark_app, "resnet18.onnx --static-shapes", ["openvino"]),
    "litert-benchmark": (litert_benchmark, "resnet18.tflite", ["litert", "tflite"]),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20)
    parser.add_argument("--only", choices=PEERS)
    arguments = parser.parse_args()
    print("| Tool | Our engine | Threads | Its median, ms | Ours | Ratio, with its 95% interval |")
    print("|---|---|---|---|---|---|")
    within = True
    for name in [arguments.only] if arguments.only else PEERS:
        theirs, model, engines = PEERS[name]
        for threads in (1, 2):
            own = [partial(ours, f"{MODELS}/{model} --engine {e}", threads) for e in engines]
            reference, *others = alternate(arguments.pairs, partial(theirs, threads), *own)
            for engine, times in zip(engines, others, strict=True):
                ratio, shown = median_of_pairs(times, reference)
                medians = " | ".join(f"{statistics.median(ms):.1f}" for ms in (reference, times))
                print(f"| {name} | `{engine}` | {threads} | {medians} | {shown} |", flush=True)
                within &= abs(ratio - 1) <= 0.05
    return int(not within)


if __name__ == "__main__":
    sys.exit(main())
