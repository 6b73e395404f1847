"""Small valid inputs for each target in tests/fuzz. Run as a script, it fills a folder."""

import io
import json
import struct
import sys
from pathlib import Path

import gguf
import models
import numpy as np
import onnxruntime
from onnx import helper, numpy_helper

ROOT = Path(__file__).resolve().parent.parent
ARRAYS = [
    np.arange(6, dtype=">i4").reshape(2, 3),
    np.asfortranarray(np.linspace(-1, 1, 6).reshape(3, 2)),
    np.array(0.5, "f2"),
    np.array(["né", "日本"]),
    np.array([b"ab", b""]),
    np.zeros((0, 4), bool),
    np.array([1j], "c8"),
]


def saved(save, *arrays):
    file = io.BytesIO()
    save(file, *arrays)
    return file.getvalue()


def onnx(folder):
    path, node, port = folder / "m.onnx", models.node, models.port
    yield models.encoder(path, vocabulary=2).read_bytes()
    yield models.endless_loop(path).read_bytes()
    yield models.identity(path, shape=("batch", "c", "height", None)).read_bytes()
    nodes = [
        node("Constant", [], ["one"], value=numpy_helper.from_array(np.array(1))),
        node("Add", ["position_ids", "one"], ["shifted"]),
        node("Transpose", ["w"], ["table"]),
        node("Gather", ["table", "shifted"], ["y"], axis=-1),
        node("OneHot", ["ids", "one", "w"], ["z"]),
    ]
    inputs = [
        port("ids", np.int8, ["batch", "seq"]),
        port("position_ids", np.int64, ["batch", "seq"]),
        port("attention_mask", np.int64, ["batch", "total"]),
        port("past_key", np.float16, ["batch", 2, "past", 2]),
        port("lengths", np.int32, [1]),
        port("text", object, [2]),
        port("w", np.float32, [2, 3]),
    ]
    outside = {"save_as_external_data": True, "size_threshold": 0, "location": "m.data"}
    weights = {"w": np.ones((2, 3), "f4")}
    yield models.save(path, nodes, inputs, ["y"], weights, **outside).read_bytes()


def proto(_):
    for kind, values in {
        1: [0.5],
        7: [-1],
        8: [b"a"],
        9: [1],
        10: [2.0],
        13: [7],
        14: [1j],
    }.items():
        yield helper.make_tensor("x", kind, [1, 2], values * 2).SerializeToString()
    yield numpy_helper.from_array(np.ones((2, 2))).SerializeToString()


def npy(_):
    return [saved(np.save, array) for array in ARRAYS]


def npz(_):
    return [saved(save, *ARRAYS[:4]) for save in (np.savez, np.savez_compressed)]


def gguf_header(folder):
    writer = gguf.GGUFWriter(folder / "m.gguf", "bert")
    writer.add_token_list(["a", "b"])
    writer.add_uint16("split.count", 2)
    writer.add_uint16("split.no", 0)
    writer.add_custom_alignment(32)
    writer.add_tensor("position_embd.weight", np.ones((2, 4), "f2"))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    yield (folder / "m.gguf").read_bytes()


def strings(_):
    for line in (
        "m.onnx|m.onnx --name 'a b' --env \"K=${HOME}\" -t1|-t|1-8*2,16|--dim=n=1,2|--no-spinning",
        "-m|a.gguf,b.gguf|-p|0-64+16|-pg|4,8|-fa|1|-r|3|-o|json|--no-warmup|-ot|a=CPU;b=CPU",
        "--pause|100-500ms+100,1.5s|--time=2min|--memory|1.5GiB|--margin|2%|--cpus|0-3,8",
        "--shape|1x3×4|[1, 2]|0..99|-1e3,0.5,true|--grid|12x10|--wrap=a=b|~/t.py:f --wrap a=c",
    ):
        yield line.replace("|", "\n").encode()


def protocol(_):
    def message(kind, *fields):
        body = b"".join(
            struct.pack("Q", f) if isinstance(f, int) else struct.pack("Q", len(f)) + f
            for f in fields
        )
        return struct.pack("4sIQ", b"ILAP", kind, len(body)) + body

    done, failed, fact, tensor, tokens, submits = range(13, 19)
    totals, events, usage, served, cpu, device, alive = range(22, 29)
    call = [5, *(0, 1, 0, 0, 10), *(0, 2, 0, 1, 20), *(2, 2, 1, 0, 30), *(1, 2, 0, 1, 40)]
    call += [1, 1, 0, 0, 50]
    yield message(fact, 1, b"key", b"value") + message(failed, b"why", b"hint")
    yield message(tensor, b"y", 1, 1, 2, *[0] * 15, bytes(23), bytes(8)) + message(done)
    yield b"".join(
        [
            message(alive) + message(tokens, 2, 5, 6) + message(submits, 3, 4),
            message(totals, 0, 2) + message(events, 2, b"a", b"b", *call, *call),
            message(cpu, 90) + message(device, 30, 5, b"kernels"),
            message(done, 100, 45),
        ]
    )
    answered, refused = (1, 2, 3, 9, 1, 0, 8, 2, 2, 4, 2), (2, 9, 9, 12, 2, 0, 0, 0, 0)
    window = message(served, 2, 0, 12, 1, 7, 1, b"why", *answered, *refused)
    yield message(usage, 8, 2) + window + message(done)


def result(_):
    def trim(value):
        if isinstance(value, dict):
            return {key: trim(member) for key, member in value.items()}
        return [trim(item) for item in value[:4]] if isinstance(value, list) else value

    for path in sorted((ROOT / "tests/formats").glob("*/*.json")):
        yield json.dumps(trim(json.loads(path.read_text())), separators=(",", ":")).encode()
    row = {"n_prompt": 8, "n_gen": 0, "avg_ns": 5, "samples_ns": [4, 6], "model_filename": "m.gguf"}
    yield json.dumps([row | {"n_threads": 1}, row | {"n_threads": 2, "flash_attn": 1}]).encode()


def suite(_):
    for path in [*(ROOT / "tests/formats").glob("*/*.yaml"), ROOT / "examples/suite/suite.yaml"]:
        yield path.read_bytes()
    text = "x-a: &a {threads: [1, 2], env: {K: $HOME}}\nslurm: {gres: g}\njobs:\n"
    text += "- {<<: [*a], name: j, dim: ~, matrix: {model: [a, {model: b}], dim: {n: [1, 2]}}}\n"
    yield text.encode()
    yield text.encode("utf-16")


def ort(folder):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(folder / "seed.ort")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    onnxruntime.InferenceSession(models.encoder(folder / "seed.onnx", vocabulary=2), options)
    yield (folder / "seed.ort").read_bytes()


def requests(_):
    yield b"\0one\r\ntwo\n"
    yield b"\4" + "one\ntwo".encode("utf-16")
    yield b'\5{"x": [1, 2.5], "n": true}\n{"n": false, "x": [[3]]}\n'
    yield b'\1{"x": [[1], [2]], "mask": [1], "text": "a"}\n'
    yield b"\6[[1, 2], [3], [4, 5, 6]]"
    yield b'\7x,text\n"[1,2]","a ""b""\nc"\n3,d\n'
    yield b"\3sep=;\n1,5;2\n3;4\n"


def history(_):
    yield b"2026-12-08T03:00:00.25+01:30"
    yield bytes([128, 130, 127, 129, 200, 128, 150, 151, 149, 152, 150, 128, 129, 127])


MAKERS = onnx, ort, proto, npy, npz, strings, protocol, result, suite, requests, history
TARGETS = {"gguf": gguf_header} | {make.__name__: make for make in MAKERS}


def write(target, folder):
    """Gives the seeds' paths."""
    (folder / target).mkdir(parents=True, exist_ok=True)
    seeds = {folder / target / f"seed-{i}": seed for i, seed in enumerate(TARGETS[target](folder))}
    for path, seed in seeds.items():
        path.write_bytes(seed)
    return list(seeds)


if __name__ == "__main__":
    for name in TARGETS:
        write(name, Path(sys.argv[1]))
