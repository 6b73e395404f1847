import hashlib
import subprocess
import sys

import onnxruntime
import pytest
from harness import BUILD, CONDA_ONNXRUNTIMES, QUICK, WHEEL_LIBRARY, WHEEL_PACKAGE

pytestmark = pytest.mark.quick


def test_several_builds_meet_in_one_comparison(plain_tool, encoder):
    builds = [f"{encoder} --runtime {prefix}" for prefix in CONDA_ONNXRUNTIMES.values()]
    outcome = plain_tool.quick(encoder, *builds)
    runtimes = [variant["runtime"] for variant in outcome.variants]
    assert [r["version"] for r in runtimes] == [onnxruntime.__version__, *CONDA_ONNXRUNTIMES]
    assert runtimes[0]["sha256"] == hashlib.sha256(WHEEL_LIBRARY.read_bytes()).hexdigest()
    assert "onnxruntime 1.16.3" in outcome.out


def test_every_way_to_name_a_runtime(tool, encoder):
    tree = tool.folder / "tree" / "build" / "Linux" / "Release"
    tree.mkdir(parents=True)
    (tree / "libonnxruntime.so").symlink_to(WHEEL_LIBRARY)
    places = [
        WHEEL_LIBRARY,
        WHEEL_PACKAGE,
        WHEEL_PACKAGE.parent,
        sys.prefix,
        sys.executable,
        "tree",
    ]
    outcome = tool.quick(*[f"{encoder} --runtime {place}" for place in places])
    assert {v["runtime"]["library"] for v in outcome.variants} == {str(WHEEL_LIBRARY.resolve())}


def test_the_active_environment_comes_first(plain_tool, encoder):
    del plain_tool.env["VIRTUAL_ENV"]
    outcome = plain_tool.quick(encoder, env={"CONDA_PREFIX": str(CONDA_ONNXRUNTIMES["1.16.3"])})
    assert outcome.variants[0]["runtime"]["version"] == "1.16.3"


def test_another_library_is_refused(tool, encoder):
    other = tool.build / "tests" / "puppet.so"
    assert "is not ONNX Runtime" in tool.quick(encoder, "--runtime", other, code=3).err
    assert "use --runtime" in tool.quick(WHEEL_LIBRARY, code=3).err


def test_the_worker_links_only_libc():
    for name in ("inferlap-worker", "onnxruntime.so"):
        listing = subprocess.check_output(
            ["readelf", "-d", BUILD / "libexec/inferlap" / name], text=True
        )
        needed = [line.split("[")[1] for line in listing.splitlines() if "NEEDED" in line]
        assert all(library.startswith(("libc.so", "libdl.so", "ld-linux")) for library in needed)


def test_an_installed_tree_can_be_moved(tmp_path, encoder, plain_tool):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", tmp_path / "here"], check=True)
    plain_tool.build = (tmp_path / "here").rename(tmp_path / "over there") / "bin"
    assert "encoder takes" in plain_tool.raw(encoder, *QUICK).out
