"""How well the fitted line predicts 1024 steps on one CPU thread, when that length is left out."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

BUILD = Path(__file__).resolve().parent.parent / "build"


def main() -> int:
    flags = ["--runtime", str(BUILD / "conda" / "llama-9222"), "--device", "CPU", "-t", "1"]
    worst = 0.0
    for _ in range(5):
        command = [str(BUILD / "inferlap"), "dispatch", *flags, "--time", "4s", "--json", "-"]
        result = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        dispatch = result["variants"][0]["dispatch"]
        times = {point["nodes"]: point["latency_ns"]["median"] for point in dispatch["points"]}
        measured = times.pop(2049)
        others = np.array(list(times.values()))
        without = np.polyval(np.polyfit(list(times), others, 1, w=1 / others), 2049) / measured - 1
        per_node_ns = dispatch["per_node_ns"]["value"]
        ours = (dispatch["per_graph_ns"]["value"] + 2049 * per_node_ns) / measured - 1
        print(f"{per_node_ns:.0f} ns a node; off by {ours:+.1%}, and {without:+.1%} when left out")
        worst = max(worst, abs(ours), abs(without))
    return int(worst > 0.1)


if __name__ == "__main__":
    sys.exit(main())
