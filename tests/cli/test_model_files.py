"""A file that is not the model it should be gets a message that names the cause."""

import gzip
import hashlib
import pickle
import random

import models
import numpy as np
import pytest

LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:abc\nsize 90387606\n"
PAGE = '\n<!DOCTYPE html>\n<html lang="en"><body>model.onnx</body></html>'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (LFS.encode(), "Git LFS pointer, not the model\nhint: Run 'git lfs pull'."),
        (LFS.replace("\n", "\r\n").encode("utf-8-sig"), "Git LFS pointer"),
        (LFS.encode("utf-16"), "Git LFS pointer"),
        (PAGE.encode(), "saved web page"),
        (PAGE.encode("utf-16"), "saved web page"),
        (b"Entry not found", "It starts: entry not found"),
        (b'{"error": "no"}', "JSON"),
        (b'<?xml version="1.0"?>\n<net name="m">', "its XML fails at line 2"),
        (b"\x1c\0\0\0TFL3\0\0", "starts as a .tflite model"),
        (b"\x14\0\0\0ORTM\0\0", "ORT-format"),
        (b'\x08\x02\x02\0\0\0\0\0{"weight":', "safetensors"),
        (b"PK\x03\x04\0\0", "PyTorch"),
        (pickle.dumps({}), "pickle"),
        (gzip.compress(b"x", mtime=0), "gzip"),
        (bytes(4096), "zero bytes"),
        (b"\x03\x01\x04\x01\x05\x09", "not an ONNX or GGUF model"),
    ],
)
def test_another_kind_of_file(tool, encoder, content, message):
    (tool.folder / "m.onnx").write_bytes(content)
    said = tool.refuses(encoder, "m.onnx")
    assert said.startswith("error: m.onnx is")
    assert message in said


def test_a_missing_file(tool, encoder):
    assert "Did you mean 'encoder.onnx'?" in tool.refuses("encodr.onnx")
    assert "my model.onnx does not exist" in tool.refuses("my model.onnx")
    assert "is a folder" in tool.refuses(".")
    (tool.folder / "link.onnx").symlink_to("gone.onnx")
    assert "a link to gone.onnx" in tool.refuses("link.onnx")


def test_a_model_is_known_by_its_content(tool, encoder):
    (tool.folder / encoder).rename(tool.folder / "weights.bin")
    digest = hashlib.sha256((tool.folder / "weights.bin").read_bytes()).hexdigest()
    assert tool.quick("weights.bin").variants[0]["model"]["sha256"] == digest


def test_truncation_anywhere(tool, encoder):
    whole = (tool.folder / encoder).read_bytes()
    opsets = whole.rindex(b"B\x04")
    for size in [1, 2, 3, 5, 100, len(whole) // 2, opsets - 1, opsets, len(whole) - 1]:
        (tool.folder / "cut.onnx").write_bytes(whole[:size])
        assert "truncated" in tool.refuses("cut.onnx")


@pytest.mark.long
def test_damage_never_crashes_the_tool(tool):
    whole = models.encoder(tool.folder / "m.onnx", vocabulary=1).read_bytes()
    seeded = random.Random(0)
    for _ in range(150):
        damaged = bytearray(whole)
        for _ in range(seeded.randint(1, 3)):
            damaged[seeded.randrange(len(whole))] = seeded.randrange(256)
        (tool.folder / "m.onnx").write_bytes(damaged)
        # This runtime stops the run at once, after the graph is read and the inputs are made.
        process = tool.start("m.onnx", "--runtime", "m.onnx", errors="replace")
        _, err = process.communicate()
        assert process.returncode in (2, 3), err


def test_external_data(tool):
    options = {"save_as_external_data": True, "location": "m.data", "size_threshold": 100}
    models.encoder(tool.folder / "sub" / "m.onnx", **options)
    data = tool.folder / "sub" / "m.data"
    [listed] = tool.quick("sub/m.onnx").variants[0]["model"]["data_files"]
    assert listed["sha256"] == hashlib.sha256(data.read_bytes()).hexdigest()

    data.write_bytes(data.read_bytes()[:-1])
    assert "sub/m.data, the external data of sub/m.onnx, is truncated" in tool.refuses("sub/m.onnx")
    data.write_text(LFS)
    assert "sub/m.data is a Git LFS pointer" in tool.refuses("sub/m.onnx")
    data.unlink()
    assert "external data of sub/m.onnx is missing: there is no sub/m.data" in tool.refuses(
        "sub/m.onnx"
    )


def test_a_model_that_the_runtime_refuses(tool, encoder):
    nodes = [models.node("NoSuchOp", ["x"], ["y"])]
    models.save(tool.folder / "m.onnx", nodes, [models.port("x", np.float32, [1])], ["y"])
    outcome = tool.quick("m.onnx", encoder, code=3)
    assert "NoSuchOp" in outcome.variants[0]["error"]
    assert "encoder takes" in outcome.out
