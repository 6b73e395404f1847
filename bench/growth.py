"""How the tool's time and memory grow when the job grows tenfold. The two sizes take turns."""

import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import onnx
from program import alternate, watch
from subjects import FOLDER, tiny_model

# Tenfold, and a fifth more for sorting and for this machine's noise.
MOST_GROWTH = 12


def table_model(mib: int) -> Path:
    """A lookup in a table of that size, which is external data."""
    path, rows = FOLDER / f"table-{mib}.onnx", mib << 10
    with path.with_suffix(".data").open("wb") as file:
        file.writelines([np.ones(1 << 18, np.float32).tobytes()] * mib)
    table = onnx.TensorProto(name="table", data_type=onnx.TensorProto.FLOAT, dims=[rows, 256])
    table.data_location = onnx.TensorProto.EXTERNAL
    table.external_data.add(key="location", value=path.with_suffix(".data").name)
    port, lookup = onnx.helper.make_tensor_value_info, ["table", "ids"]
    graph = onnx.helper.make_graph(
        [onnx.helper.make_node("Gather", lookup, ["y"])],
        "table",
        [port("ids", onnx.TensorProto.INT64, [1, 128])],
        [port("y", onnx.TensorProto.FLOAT, [1, 128, 256])],
        [table],
    )
    opsets = [onnx.helper.make_opsetid("", 17)]
    onnx.save(onnx.helper.make_model(graph, ir_version=8, opset_imports=opsets), path)
    return path


def saving(name: str) -> list[object]:
    return [f"--json={FOLDER}/{name}.json", f"--html={FOLDER}/{name}.html"]


def samples(count: int) -> list[object]:
    return [*[tiny_model()] * 2, "--launches=10", f"--runs={count // 20}", *saving(str(count))]


def report(count: int) -> list[object]:
    return ["report", FOLDER / f"{count}.json", *saving("again")]


def launches(count: int) -> list[object]:
    return [*[tiny_model()] * 2, f"--launches={count}", "--runs=100", "--warmup=1", *saving("r")]


def variants(count: int) -> list[object]:
    return [
        *[tiny_model()] * count,
        "-t1",
        "--launches=2",
        "--runs=100",
        "--warmup=1",
        *saving("r"),
    ]


def model(mib: int) -> list[object]:
    return [table_model(mib), "--launches=2", "--runs=100", *saving("r")]


JOBS: list[tuple[str, Callable[[int], list[object]], int]] = [
    ("Samples", samples, 200_000),
    ("Samples, in `report`", report, 200_000),
    ("Launches", launches, 10),
    ("Variants", variants, 20),
    ("MiB of model", model, 256),
]


def main() -> int:
    are_met = True
    print("| Job | Sizes | Wall time, s | The tool's CPU time, s | The tool's memory, MB |")
    for name, command, size in JOBS:
        sides = alternate(3, *(partial(watch, *command(n)) for n in (size, 10 * size)))
        cells = []
        for field, scale in enumerate((1, 1, 1e6)):
            small, large = (statistics.median(u[field] for u in side) / scale for side in sides)
            cells.append(f"{small:.3g} → {large:.3g} ({large / small:.1f}x)")
            are_met &= large / small <= MOST_GROWTH
        print(f"| {name} | {size:,} → {10 * size:,} | {' | '.join(cells)} |", flush=True)
    for path in FOLDER.glob("table-*"):
        path.unlink()
    return int(not are_met)


if __name__ == "__main__":
    sys.exit(main())
