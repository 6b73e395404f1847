import hashlib

import models
import numpy as np
import onnx
from harness import memory_cap


def test_a_model_over_2_gb_runs_and_the_tool_never_holds_it(plain_tool):
    """Its last row, past where 32 bits reach, is the one that is looked up."""
    tool, rows = plain_tool, (1 << 22) + 1
    row, data = np.arange(256, dtype=np.float32), tool.folder / "m.data"
    with data.open("wb") as file:
        file.seek((rows - 1) * row.nbytes)
        file.write(row.tobytes())
    nodes = [models.node("Gather", ["table", "ids"], ["y"])]
    model = onnx.load(
        models.save(tool.folder / "m.onnx", nodes, [models.port("ids", "i8", [1])], ["y"])
    )
    table = model.graph.initializer.add(
        name="table", data_type=1, dims=[rows, 256], data_location=1
    )
    table.external_data.add(key="location", value=data.name)
    table.external_data.add(key="length", value=str(data.stat().st_size))
    onnx.save(model, tool.folder / "m.onnx")
    np.savez(tool.folder / "y.npz", y=row[None])
    words = ["m.onnx", f"--input=ids={rows - 1}", "--expect=y.npz"]

    [variant] = tool.quick(*words).variants
    assert variant["expect"]["verdict"] == "match" and variant["model"]["size_bytes"] > 1 << 32
    with data.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    assert variant["model"]["data_files"][0]["sha256"] == digest
    tool.write("s.yaml", "jobs: {a: {variants: m.onnx}}")
    tool.raw("suite", "s.yaml", "--dry-run", preexec_fn=memory_cap(50))
    with data.open("r+b") as file:
        file.truncate(1 << 32)
    assert "is truncated" in tool.refuses(*words)
    data.unlink()
