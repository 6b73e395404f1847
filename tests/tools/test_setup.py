import json
import os
import re
import shlex
import subprocess
import sys

import pytest
import rattler
from harness import ROOT


def test_the_demo_works_with_no_hub(tmp_path):
    saved = tmp_path / "result.json"
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "tools/demo.py", "--launches", "1", "--runs", "5", "--json", saved]
    demo = subprocess.run(command, cwd=ROOT, env=offline, capture_output=True, text=True)
    assert demo.returncode == 0, demo.stderr
    assert "made-up encoder" in demo.stdout
    assert json.loads(saved.read_text())["variants"][1]["speedup"]["baseline"] == "encoder"


def install_with_no_conda(folder, *arguments):
    # py-rattler crashes Python's shutdown now and then. Here that happens every time.
    (folder / "sitecustomize.py").write_text("import atexit, os\natexit.register(os._exit, 139)\n")
    command = [sys.executable, ROOT / "tools/conda_env.py", folder / "env", *arguments]
    environment = os.environ | {"PATH": str(folder), "PYTHONPATH": str(folder)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


def test_conda_packages_install_with_no_conda(tmp_path):
    done = install_with_no_conda(tmp_path, "libzlib 1.* *_*")
    assert done.returncode == 0, done.stderr
    assert list((tmp_path / "env" / "lib").glob("libz.*"))
    assert (tmp_path / "env" / "installed-specs.txt").read_text() == "libzlib 1.* *_*"


@pytest.mark.long
@pytest.mark.parametrize(
    ("platform", "library"),
    [("win-64", "Library/bin/yaml.dll"), ("osx-arm64", "lib/libyaml.dylib")],
)
def test_so_do_those_of_another_system(tmp_path, platform, library):
    done = install_with_no_conda(tmp_path, "yaml", "--platform", platform)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "env" / library).exists()


def test_a_package_that_cannot_be_installed_fails_the_setup(tmp_path):
    done = install_with_no_conda(tmp_path, "libzlib 999.*")
    assert done.returncode != 0
    assert "libzlib 999" in done.stderr
    assert not (tmp_path / "env" / "installed-specs.txt").exists()


def test_that_route_reads_every_spec_that_the_setup_uses():
    script = (ROOT / "tools/setup.sh").read_text()
    lines = re.findall(r"^conda_packages \S+ (.*)", script, re.MULTILINE)
    specs = [spec for line in lines for spec in shlex.split(line)]
    assert len(specs) >= script.count("\nconda_packages ") > 0
    assert all(rattler.MatchSpec(spec, strict=True).version for spec in specs)
