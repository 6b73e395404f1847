"""Our calls against the real ttnn package, on a machine with no card."""

import ast
import json
import re
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT

PYTHON = BUILD / "venv-ttnn/bin/python"
SOURCES = ("python/inferlap/tenstorrent.py", "examples/tenstorrent/trace_replay.py")

# For each name: its signatures as text. Compiled functions give theirs only in their documentation.
SIGNATURES = """
import inspect, json, sys, ttnn
found = {}
for name in sys.argv[1:]:
    thing = ttnn
    for part in name.split("."):
        thing = getattr(thing, part)
    thing = getattr(thing, "function", thing)
    thing = thing.__init__ if inspect.isclass(thing) else thing
    thing = thing.__call__ if type(thing).__name__.endswith("_t") else thing
    if inspect.isfunction(thing):
        found[name] = [f"def f{inspect.signature(thing)}"]
    else:
        found[name] = [entry[0] for entry in getattr(thing, "__nb_signature__", [])]
json.dump(found, open("signatures.json", "w"))
"""


def accepts(signature, positional, keywords):
    text = signature.partition("(")[2].rpartition(")")[0].replace("\\*", "*")
    while (flat := re.sub(r"\[[^][]*]|\([^()]*\)|<[^<>]*>", "", text)) != text:
        text = flat
    parameters = [re.sub(r":[^=]*", "", re.sub(r"=.*", "=0", p)).strip() for p in text.split(",")]
    try:
        function = eval(f"lambda {', '.join(p for p in parameters if p != 'self')}: 0")
    except SyntaxError:  # nanobind allows a default before a parameter that has none
        function = eval(f"lambda {', '.join(p.removesuffix('=0') for p in parameters)}: 0")
    try:
        function(*[0] * positional, **dict.fromkeys(keywords))
    except TypeError:
        return False
    return True


def test_every_call_fits_a_real_signature(tmp_path):
    calls = [
        (node.func.attr, len(node.args), [keyword.arg for keyword in node.keywords if keyword.arg])
        for source in SOURCES
        for node in ast.walk(ast.parse((ROOT / source).read_text()))
        if isinstance(node, ast.Call)
        and isinstance(node.func, ast.Attribute)
        and ast.unparse(node.func.value) in ("ttnn", "_ttnn()")
    ]
    calls += [
        ("CreateDevice", 0, ["device_id", "l1_small_size", "trace_region_size", "worker_l1_size"]),
        ("MeshDevice.arch", 0, []),
        ("MeshDevice.compute_with_storage_grid_size", 0, []),
        ("Tensor.to_numpy", 0, []),
    ]
    constants = ["DispatchCoreType.ETH", "DispatchCoreType.WORKER", "bfloat16", "TILE_LAYOUT"]
    names = {name for name, _, _ in calls}
    assert {"CreateDevice", "execute_trace", "wait_for_event", "close_device"} <= names
    subprocess.run([PYTHON, "-c", SIGNATURES, *names, *constants], cwd=tmp_path, check=True)
    signatures = json.loads((tmp_path / "signatures.json").read_text())
    for name, positional, keywords in calls:
        assert any(accepts(s, positional, keywords) for s in signatures[name]), signatures[name]
    assert not any(accepts(s, 1, ["queues"]) for s in signatures["CreateDevice"])


def test_grids_are_real_ttnn_objects(tmp_path):
    script = """
from types import SimpleNamespace
import ttnn
from inferlap import tenstorrent
device = SimpleNamespace(arch=lambda: ttnn.device.Arch.BLACKHOLE)
device.compute_with_storage_grid_size = lambda: ttnn.CoreCoord(12, 10)
assert tenstorrent.full_core_range_set(device).num_cores() == 120
assert (tenstorrent.core_grid(device).x, tenstorrent.core_grid(device).y) == (12, 10)
assert tenstorrent.describe_device(device)["arch"] == "blackhole"
"""
    env = {"PYTHONPATH": str(ROOT / "python"), "HOME": str(tmp_path)}
    subprocess.run([PYTHON, "-c", script], env=env, cwd=tmp_path, check=True)


def test_opening_with_no_card_is_explained(plain_tool):
    if Path("/dev/tenstorrent").exists():
        pytest.skip("this machine has a card")
    target = plain_tool.write("t.py", "def load(ctx): return print")
    outcome = plain_tool.quick(target, "--python", PYTHON, "--device-profile", "p150", code=3)
    assert outcome.variants[0]["error"].startswith("there is no Tenstorrent card")
