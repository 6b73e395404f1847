"""Models whose external data lies behind links, which ONNX Runtime refuses from 1.24.1 on."""

import os
import tempfile

import models
import onnx
import pytest
from harness import BUILD, CONDA_ONNXRUNTIMES, verdicts

COMMIT, MODEL_HASH, DATA_HASH = "c" * 40, "a" * 64, "b" * 64
RUNTIMES = pytest.mark.parametrize("runtime", [CONDA_ONNXRUNTIMES["1.24.2"], BUILD / "venv"])


def save(path, location="m.data"):
    (path.parent / location).parent.mkdir(parents=True, exist_ok=True)
    return models.encoder(path, save_as_external_data=True, location=location, size_threshold=100)


def move_behind_link(path, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    path.rename(target)
    path.symlink_to(os.path.relpath(target, path.parent))


@pytest.fixture
def linked(tmp_path):
    save(tmp_path / "linked/m.onnx", "weights/m.data")
    move_behind_link(tmp_path / "linked/weights/m.data", tmp_path / "store/blob")
    return "linked/m.onnx"


@RUNTIMES
def test_a_snapshot_whose_data_is_in_the_shared_blobs(plain_tool, encoder, runtime):
    hub = plain_tool.folder / "hub"
    repo = hub / "models--owner--repo"
    model = save(repo / "snapshots" / COMMIT / "onnx/m.onnx")
    move_behind_link(model, repo / "blobs" / MODEL_HASH)
    move_behind_link(model.with_name("m.data"), hub / "blobs/bb" / DATA_HASH)
    name, env = f"hf:owner/repo@{COMMIT}/onnx/m.onnx", {"HF_HUB_CACHE": str(hub)}
    assert verdicts(plain_tool.quick(encoder, name, "--runtime", runtime, env=env)) == ["match"]


@RUNTIMES
def test_data_behind_a_link(plain_tool, encoder, linked, runtime):
    outcome = plain_tool(encoder, linked, "--runtime", runtime, "--launches=2", "--runs=2")
    assert verdicts(outcome) == ["match"]
    assert not list(plain_tool.scratch.iterdir())
    assert (plain_tool.folder / "store/blob").stat().st_nlink == 1


def test_data_on_another_file_system_than_the_scratch_folder(tool, encoder, linked):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as scratch:
        assert os.stat(scratch).st_dev != tool.folder.stat().st_dev
        assert verdicts(tool.quick(encoder, linked, env={"TMPDIR": scratch})) == ["match"]


def test_a_link_to_the_model_alone(tool, encoder):
    (tool.folder / "latest.onnx").symlink_to(save(tool.folder / "v2/m.onnx"))
    outcome = tool.quick(encoder, "latest.onnx")
    assert (outcome.names[1], verdicts(outcome)) == ("latest", ["match"])


def test_a_model_that_names_a_file_outside_its_folder_is_still_refused(tool):
    model = onnx.load(save(tool.folder / "m.onnx"), load_external_data=False)
    [entry] = [e for e in model.graph.initializer[0].external_data if e.key == "location"]
    entry.value = "../m.data"
    (tool.folder / "inner").mkdir()
    (tool.folder / "inner/m.onnx").write_bytes(model.SerializeToString())
    assert "escapes model directory" in tool.quick("inner/m.onnx", code=3).err
