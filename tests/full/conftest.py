"""Small models for OpenVINO and LiteRT, and the program in the environment that has those."""

import shutil
import subprocess

import models
import numpy as np
import pytest
from harness import ENGINES, ROOT
from models import node, port


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The same small networks in ONNX, IR and .tflite."""
    folder = tmp_path_factory.mktemp("models")
    weights = np.random.default_rng(0).normal(0, 0.3, (4, 3, 3, 3)).astype("float32")
    np.save(folder / "weights.npy", weights)
    image = port("image", np.float32, ["batch", 3, "height", "width"])
    conv = node("Conv", ["image", "w"], ["maps"], pads=[1] * 4)
    models.save(folder / "conv.onnx", [conv], [image], ["maps"], {"w": weights})
    models.encoder(folder / "encoder.onnx")
    pair = [node("Sqrt", ["x"], ["root"]), node("Neg", ["x"], ["negated"])]
    models.save(folder / "pair.onnx", pair, [port("x", np.float32, [1, 20])], ["root", "negated"])
    subprocess.run([ENGINES / "bin/python", ROOT / "tests/engine_models.py", folder], check=True)
    return folder


def with_engines(tool, made):
    shutil.copytree(made, tool.folder, dirs_exist_ok=True)
    tool.env["VIRTUAL_ENV"] = str(ENGINES)
    return tool


@pytest.fixture
def run(tool, made):
    return with_engines(tool, made)


@pytest.fixture
def plain(plain_tool, made):
    return with_engines(plain_tool, made)
