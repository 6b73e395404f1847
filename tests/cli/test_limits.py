"""Past each limit in docs/reference/limits.md, the refusal comes before the memory is taken."""

import io
import json
import resource
import struct
import zipfile
import zlib

import models
import numpy as np
import onnx
import pytest
from harness import memory_cap, samples


@pytest.fixture
def capped(plain_tool):
    def refuses(*arguments, mib=100):
        return plain_tool.refuses(*arguments, preexec_fn=memory_cap(mib))

    plain_tool.capped = refuses
    models.identity(plain_tool.folder / "m.onnx", shape=("n",))
    return plain_tool


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--dim=n=1073741825"], "the limit for one tensor is 4 GiB"),
        (["--dim=n=1000000000-1000000009"], "and the limit is 16 GiB"),
        (["--dim=n=100000000"], "there is no memory for its 400000000 bytes"),
        (["--shape=x=" + "x".join("1" * 17)], "is not a shape"),
        (["-t1-257"], "more than 256 variants"),
        (["-t1-1000", "--dim=n=1-1000"], "more than 256 variants"),
        (["-t", ",".join(["1-1000"] * 15000)], "more than 1000 values"),
        (["-t1-1000"] * 15000, "more than 1000 values"),
        ([f"--dim={i}=1-1000" for i in range(15000)], "more than 5000 values in all"),
        (["--runs=10000001"], "the most is 10000000"),
        (["--runs=1000000", "--launches=6", "-t1,2"], "12000000 samples, and the limit is"),
    ],
    ids=range(11),
)
def test_flags(capped, flags, said):
    assert said in capped.capped("m.onnx", *flags)


def test_strings_count_towards_the_limit(capped):
    models.identity(capped.folder / "s.onnx", dtype=object, shape=("n",))
    assert "the limit is 16 GiB" in capped.capped("s.onnx", "--dim=n=500000000-500000009")


@pytest.mark.long
def test_a_long_way_from_an_input_is_followed_in_linear_time(plain_tool):
    """Each node passes the input's values on, which a careless search takes minutes over."""
    nodes = [models.node("Identity", [f"x{i}"], [f"x{i + 1}"]) for i in range(200000)]
    ports = [models.port("x0", np.int64, [8]), models.port("z", np.int64, [8])]
    model = models.save(plain_tool.folder / "m.onnx", nodes, ports, ["x200000"])

    def limit_cpu_time():
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    assert "'z'" in plain_tool.refuses(model, "--input=z=0.5", preexec_fn=limit_cpu_time)


def npy_header(shape, descr="<f4"):
    file = io.BytesIO()
    header = {"descr": descr, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    return file.getvalue()


def npz(count, **claims):
    """An archive whose index makes claims of its arrays."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for i in range(count):
            archive.writestr(f"{i}.npy", npy_header((0,)))
            for name, value in claims.items():
                setattr(archive.filelist[-1], name, value)
    return file.getvalue()


def png(side):
    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    head = b"IHDR" + struct.pack(">IIBBBBB", side, side, 8, 0, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(head) + chunk(b"IDAT")


FILES = {
    "npy": (npy_header((1 << 31,)), "the limit for one tensor is 4 GiB"),
    "rank": (npy_header((1,) * 17), "more than 16 dimensions"),
    "strings of no length": (npy_header((1 << 29,), "|S0"), "is not supported"),
    "proto": (onnx.TensorProto(dims=[1 << 31], data_type=1).SerializeToString(), "is 4 GiB"),
    "npz": (npz(1, file_size=5 << 30), "the limit for one tensor is 4 GiB"),
    "npz in all": (npz(9, file_size=2_000_000_000), "the limit is 16 GiB"),
    "npz that overlaps": (npz(20, compress_size=1000, header_offset=0), "its arrays overlap"),
    "png": (png(20000), "more than the limit of 134 million"),
}


@pytest.mark.parametrize("kind", FILES)
def test_tensor_files(capped, kind):
    content, said = FILES[kind]
    (capped.folder / "x.pb").write_bytes(content)
    assert said in capped.capped("m.onnx", "--input=x=x.pb")


def field(number, body):
    size, length = len(body), b""
    while size > 0x7F:
        size, length = size >> 7, length + bytes([size & 0x7F | 0x80])
    return bytes([number << 3 | 2]) + length + bytes([size]) + body


def nested(levels):
    graph = b""
    for _ in range(levels):
        graph = field(1, field(5, field(6, graph)))
    return graph


def outside(name):
    entry = onnx.StringStringEntryProto(key="location", value=name)
    return field(5, onnx.TensorProto(external_data=[entry], data_location=1).SerializeToString())


GRAPHS = {
    "64 levels of subgraphs": lambda: nested(64),
    "2000 inputs to feed": lambda: field(11, field(1, b"x")) * 2001,
    "20000 inputs and outputs": lambda: field(12, field(1, b"x")) * 1000000,
    "20000 external data files": lambda: b"".join(outside(str(i)) for i in range(20001)),
    "512 MiB of graph": lambda: field(5, b"") * 20000000,
}


@pytest.mark.parametrize("limit", GRAPHS)
def test_graphs(capped, limit):
    model = b"\x08\x08" + field(7, GRAPHS[limit]()) + field(8, b"")
    (capped.folder / "m.onnx").write_bytes(model)
    assert f"more than {limit}" in capped.capped("m.onnx", mib=1000 if "MiB" in limit else 100)


def laughs(leaf, levels):
    lines = [f"x-{i + 1}: &a{i + 1} [{', '.join([f'*a{i}'] * 10)}]" for i in range(levels)]
    return "\n".join([f"x-0: &a0 {leaf}", *lines])


SUITES = {
    "aliases": (laughs("x", 30), "aliases make too many values"),
    "aliases of long text": (laughs("x" * 500000, 4), "aliases make too many values"),
    "nesting": ("[" * 100000, "nests too deep, and the limit is 32"),
    "nesting by aliases": (
        "a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(40)),
        "nests too deep, and the limit is 32",
    ),
    "anchors": (str([f"&a{i} x" for i in range(2001)]).replace("'", ""), "too many anchors"),
    "keys": (json.dumps(dict.fromkeys(range(2001))), "too many keys"),
    "size": ("#" * (1 << 20) + "\n", "larger than the limit of 1.00 MiB"),
    "variants": (json.dumps({"jobs": {"a": {"variants": ["m"] * 257}}}), "more than 256 variants"),
    "jobs": (json.dumps({"jobs": {i: {"variants": "m"} for i in range(1001)}}), "than 1000 jobs"),
    "ranges in aliases": (
        f"x-v: &v {json.dumps(['m -t1-1000'] * 200)}\njobs:\n"
        + "".join(f"  j{i}: {{variants: *v}}\n" for i in range(900)),
        "expands to more than 128 MiB",
    ),
}


@pytest.mark.parametrize("kind", SUITES)
def test_suites(capped, kind):
    text, said = SUITES[kind]
    (capped.folder / "s.yaml").write_text(text)
    assert said in capped.capped("suite", "s.yaml", mib=300 if "ranges" in kind else 100)


def test_results(capped):
    with (capped.folder / "r.json").open("w") as file:
        file.truncate(513 << 20)
    assert "larger than the limit of 512 MiB" in capped.capped("report", "r.json")
    capped.write("r.json", "[" * 100000)
    assert "nests too deep" in capped.capped("report", "r.json")


def test_a_result_too_large_for_memory_is_never_shown_in_part(capped):
    result = capped.quick(capped.puppet()).result
    result["variants"][0]["launches"][0]["blocks"][0]["samples_ns"] *= 3000000
    capped.write("r.json", json.dumps(result))
    assert "ran out of memory" in capped.capped("report", "r.json")


def test_a_run_ends_where_its_phases_fill_the_result(capped):
    capped.write(
        "t.py",
        """\
        def load(ctx):
            phases = [ctx.phase(str(i)) for i in range(500)]
            def call():
                for phase in phases:
                    with phase:
                        pass
            return call
        """,
    )
    others = [capped.puppet(fault="exit", at="start")] * 49
    outcome = capped("phases", "t.py", *others, "--launches=2", "--runs=100000", code=3)
    assert outcome.result["sampling"]["stopped_by"] == "samples"
    assert "the limit on samples" in outcome.warnings["cut_short"]
    assert len(samples(outcome.variants[0])) < 100000


@pytest.mark.long
def test_a_sweeps_variants_share_their_inputs(capped):
    puppets = [capped.puppet(str(i)) for i in range(12)]
    outcome = capped.quick(*puppets, "--shape=x=5000000", preexec_fn=memory_cap(100))
    assert all(20e6 < variant["peak_rss_bytes"] < 30e6 for variant in outcome.variants)
