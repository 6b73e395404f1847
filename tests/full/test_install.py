"""The wheel, and the tree that CMake installs."""

import json
import os
import re
import subprocess
import sys
import zipfile

import gguf_models
import models
import pytest
from doubles.server import serving
from harness import BUILD, CONDA_LLAMAS, QUICK, ROOT


def output(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def audit(*arguments):
    env = os.environ | {"PATH": f"{sys.prefix}/bin:{os.defpath}"}
    return " ".join(output(sys.executable, "-m", "auditwheel", *arguments, env=env).split())


def files_in(wheel):
    return {
        (f.filename, f.CRC)
        for f in wheel.infolist()
        if not f.is_dir() and ".dist-info/" not in f.filename
    }


def test_the_wheel_in_a_fresh_environment_that_is_not_activated(tmp_path):
    output(sys.executable, "-m", "pip", "wheel", "--no-deps", "-q", ROOT, "-w", tmp_path)
    [wheel] = tmp_path.glob("inferlap-*-py3-none-*.whl")
    # It has nothing left to add, and only gives the wheel the name that its symbols allow.
    assert re.search(r'following platform tag: "manylinux_2_\d+_x86_64"', audit("show", wheel))
    audit("repair", wheel, "-w", tmp_path / "repaired")
    before, [wheel] = zipfile.ZipFile(wheel), tmp_path.glob("repaired/*manylinux*.whl")
    assert files_in(zipfile.ZipFile(wheel)) == files_in(before)
    output(sys.executable, "-m", "venv", tmp_path / "env")
    python, program = tmp_path / "env/bin/python", tmp_path / "env/bin/inferlap"
    output(python, "-m", "pip", "install", "-q", f"{wheel}[onnxruntime]")
    assert program.read_bytes()[:4] == b"\x7fELF"
    adapters = tmp_path.glob("env/libexec/inferlap/*.so")
    needed = re.findall(r"(\S+) => (\S+)", output("ldd", program, *adapters))
    outside = {name for name, path in needed if not path.startswith(f"{tmp_path}/env/")}
    assert outside == {"libc.so.6", "libm.so.6", "libz.so.1"}
    licences = tmp_path / "env/share/doc/inferlap/bundled"
    listed = dict(re.findall(r"^(lib\S+): (\S+)", (licences / "README").read_text(), re.MULTILINE))
    assert set(listed) == set(os.listdir(tmp_path / "env/libexec/inferlap/lib"))
    assert all((licences / package / "copyright").exists() for package in listed.values())
    assert "GNU LESSER" in (licences / listed["libsndfile.so.1"] / "LGPL-2.1").read_text()

    bare = {"cwd": tmp_path, "env": {"PATH": os.defpath, "HOME": str(tmp_path)}}

    def measure(*arguments):
        return json.loads(output(program, *arguments, *QUICK, "--json=-", **bare))["variants"]

    models.identity(tmp_path / "m.onnx")
    gguf_models.llama(tmp_path / "m.gguf")
    (tmp_path / "t.py").write_text("def load(ctx): return lambda: ctx.inputs['x']")
    variants = measure("m.onnx", "m.onnx", "t.py")
    assert all(v["runtime"]["library"].startswith(f"{tmp_path}/env/") for v in variants)
    assert [v["output"]["verdict"] for v in variants[1:]] == ["match", "match"]
    assert measure("m.gguf", "-p4", "-n0", "--runtime", CONDA_LLAMAS["9222"])[0]["tokens"] == 4
    with serving() as server:
        [served] = measure("throughput", server.model, "--concurrency=2")
    assert served["throughput"]["points"][0]["succeeded"] >= 5
    script = """
import inferlap, inferlap.tenstorrent
print(inferlap.run("m.onnx", launches=1, runs=3).variants[0]["latency_ns"]["count"])
print(inferlap.tenstorrent.device_config("p150").dispatch)
"""
    assert output(python, "-c", script, **bare).split() == ["3", "eth"]
    assert (tmp_path / "env/include/inferlap/adapter.h").exists()
    output(python, "-m", "pip", "install", "-q", "onnx")
    output(python, "-B", "-m", "unittest", "discover", "-s", ROOT / "tests/portable", **bare)


def test_the_workflow_builds_one_wheel_for_each_system():
    workflow = ROOT / ".github/workflows/wheels.yml"
    output(BUILD / "conda/actionlint/bin/actionlint", workflow)
    builds = set()
    for platform, arch in re.findall(r"platform: (\w+), arch: (\w+)", workflow.read_text()):
        asked = "--print-build-identifiers", "--platform", platform, "--archs", arch
        builds |= set(output(sys.executable, "-m", "cibuildwheel", *asked, cwd=ROOT).split())
    systems = "manylinux_x86_64", "manylinux_aarch64", "macosx_arm64", "win_amd64"
    assert builds == {f"cp312-{system}" for system in systems}


def test_a_library_with_no_licence_stops_only_a_build_for_others(tmp_path):
    (tmp_path / "libmine.so").touch()
    command = [
        sys.executable,
        ROOT / "tools/licences.py",
        tmp_path / "doc",
        tmp_path / "libmine.so",
    ]
    output(*command)
    assert "libmine.so: its licence was not found" in (tmp_path / "doc/README").read_text()
    done = subprocess.run(command, env=os.environ | {"CIBUILDWHEEL": "1"}, capture_output=True)
    assert done.returncode and b"found no licence" in done.stderr


def test_a_missing_library_names_its_package(tmp_path):
    nowhere = [f"-DCMAKE_FIND_ROOT_PATH={tmp_path}", "-DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"]
    done = subprocess.run(["cmake", ROOT, "-B", tmp_path, *nowhere], capture_output=True, text=True)
    assert done.returncode and "apt install libjansson-dev" in " ".join(done.stderr.split())


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    output("cmake", "--install", BUILD, "--prefix", folder / "before")
    return (folder / "before").rename(folder / "moved here")


def test_the_tree_works_after_a_move(tree, plain_tool, encoder):
    plain_tool.build = tree / "bin"
    target = plain_tool.write("t.py", "def load(ctx): return int")
    assert plain_tool.quick(encoder, target).names == ["encoder", "t"]


def test_the_manual_has_every_flag(tree):
    page = subprocess.run(
        ["groff", "-man", "-ww", "-Tascii", "-P-cbou", tree / "share/man/man1/inferlap.1"],
        capture_output=True,
        text=True,
    )
    flags = re.findall(r"--[\w\[\]-]+", output(tree / "bin/inferlap", "--help"))
    assert page.stderr == "" and {f for f in flags if f not in page.stdout} <= {
        "--help",
        "--version",
    }


BASH = """source "$1/bash-completion/completions/inferlap"
COMP_WORDS=($2); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _inferlap; echo "${COMPREPLY[@]}"
"""
FISH = "source $argv[1]/fish/vendor_completions.d/inferlap.fish; complete -C $argv[2] | cut -f1"
# zsh completes only in a terminal, so this types the line into one, and prints the line it becomes.
ZSH = r"""zmodload zsh/zpty; export SHARE=$1; zpty shell zsh -fi
zpty -w shell 'fpath=($SHARE/zsh/site-functions $fpath); autoload compinit; compinit -uD'
zpty -w shell 'inferlap() { print -r -- "got:${@[-1]}:$((1+1))" }'
zpty -w shell "$2"$'\t'; zpty -r shell seen '*got:*:2*'; print -r -- ${${${seen##*got:}%%:2*}%=}
"""
POWERSHELL = """$share, $line = $args; . "$share/powershell/inferlap.ps1"
(TabExpansion2 $line $line.Length).CompletionMatches.CompletionText
"""


@pytest.mark.parametrize(
    "shell",
    [
        ("bash", "-c", BASH, "-"),
        ("fish", "-c", FISH),
        ("zsh", "-c", ZSH, "-"),
        (BUILD / "conda/powershell/bin/pwsh", "-NoProfile", "-CommandWithArgs", POWERSHELL),
    ],
    ids=["bash", "fish", "zsh", "powershell"],
)
def test_completions(tree, shell, tmp_path):
    for line, expected in {
        "inferlap dis": "dispatch",
        "inferlap m.onnx --optimization ex": "extended",
        "inferlap idle --pa": "--pa",
        "inferlap suite --sl": "--slurm",
        "inferlap --no-io": "--no-io-binding",
    }.items():
        offered = output(*shell, tree / "share", line, cwd=tmp_path, timeout=60).split()
        assert offered[0].startswith(expected) and "--partition" not in offered
