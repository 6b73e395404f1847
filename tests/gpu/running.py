"""Running the prepared build. These tests need only Python itself, since a GPU's machine may have
no network."""

import json
import os
import shlex
import subprocess
import tempfile
import textwrap
import unittest
from pathlib import Path

KIT = Path(__file__).resolve().parents[2] / "build" / "gpu"
# So that CUDA's first GPU is also the first of nvidia-smi.
os.environ["CUDA_DEVICE_ORDER"] = "PCI_BUS_ID"
MS, MIB = 1e6, 2**20
BRIEFLY = ("--launches", "2", "--runs", "40")


def kernels(name="kernels", **params):
    """A variant of kernels.cu."""
    words = [word for pair in params.items() for word in ("--param", "{}={}".format(*pair))]
    return shlex.join([str(KIT / "kernels.so"), "--name", name, *words])


def value(variant, measure):
    return variant["measures"][measure]["value"]


def codes(result):
    return {warning["code"] for warning in result["warnings"]}


def ask_driver(field):
    """Of the first GPU, as a number."""
    command = ["nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader,nounits"]
    return float(subprocess.check_output(command, text=True).split()[0])


class Case(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def command(self, *arguments):
        return [KIT / "bin/inferlap", *arguments, "--json", self.folder / "saved.json"]

    def measure(self, *arguments, code=0):
        """Prints the report, since the figures that a GPU gave are worth keeping."""
        done = subprocess.run(
            self.command(*arguments), cwd=self.folder, capture_output=True, text=True, timeout=240
        )
        self.report = done.stdout + done.stderr
        print(f"\n$ inferlap {shlex.join(map(str, arguments))}\n{self.report}", flush=True)
        self.assertEqual(done.returncode, code)
        return json.loads((self.folder / "saved.json").read_text())

    def start(self, command, **options):
        """A process that is killed when the test ends."""
        process = subprocess.Popen(command, **options)
        self.addCleanup(process.communicate)
        self.addCleanup(process.kill)
        return process

    def write(self, name, text):
        (self.folder / name).write_text(textwrap.dedent(text))
        return name

    def assert_near(self, figure, truth, share):
        self.assertAlmostEqual(figure, truth, delta=share * truth)

    def python_with(self, module):
        """The interpreter that GPU_PYTHON names, or else python3. Skips if it lacks the module."""
        python = os.environ.get("GPU_PYTHON", "python3")
        find = f"import importlib.util, sys; sys.exit(not importlib.util.find_spec('{module}'))"
        if subprocess.run([python, "-c", find]).returncode:
            self.skipTest(f"{python} has no {module}; GPU_PYTHON names another")
        return python

    def runtime(self, variable):
        if variable not in os.environ:
            self.skipTest(f"{variable} names no build for CUDA")
        return "--runtime", os.environ[variable]
