"""How long a page takes to make from a result with a million samples, and how large it is."""

import json
import subprocess
import sys
import time

from program import PROGRAM, measure
from subjects import FOLDER, tiny_model


def main() -> int:
    model, saved = tiny_model(), FOLDER / "million.json"
    result = measure(model, model, "--launches", 10, "--runs", 50000)
    saved.write_text(json.dumps(result))
    start = time.perf_counter()
    page = subprocess.check_output([PROGRAM, "report", saved, "--html", "-"])
    seconds = time.perf_counter() - start
    samples = sum(variant["latency_ns"]["count"] for variant in result["variants"])
    print(f"{samples} samples: {seconds:.2f} s (target: 2), {len(page) / 1e6:.3f} MB (target: 2)")
    return int(seconds >= 2 or len(page) >= 2e6)


if __name__ == "__main__":
    sys.exit(main())
