"""Running the program as a user does."""

import itertools
import json
import os
import re
import resource
import shlex
import subprocess
import sys
import textwrap
import time
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import huggingface_hub.constants
import jsonschema_rs
import onnxruntime

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
SANITIZED = BUILD / "sanitized"
NATIVE_INCLUDES = [f"-I{ROOT}/src/core/platform/{name}/native" for name in ("posix", "linux")]
CONDA_ONNXRUNTIMES = {v: BUILD / "conda" / f"onnxruntime-{v}" for v in ("1.24.2", "1.16.3")}

CONDA_LLAMAS = {build: BUILD / "conda" / f"llama-{build}" for build in ("9222", "7423")}
ENGINES, OLD_ENGINES = BUILD / "venv-engines", BUILD / "venv-engines-old"
PYTORCH = BUILD / "venv-export"
MODELS = BUILD / "models"
OLDEST_PYTHON = BUILD / "conda" / "python-3.9"
WHEEL_PACKAGE = Path(onnxruntime.__file__).parent
[WHEEL_LIBRARY] = (WHEEL_PACKAGE / "capi").glob("libonnxruntime.so*")


def _closed(schema):
    """Readers ignore unknown fields, but one that we write must be in the schema."""
    parts = [schema, *schema["$defs"].values()]
    for part in (part for part in parts if "properties" in part):
        part["additionalProperties"] = False
    return jsonschema_rs.Draft202012Validator(schema)


SCHEMA = _closed(json.loads((ROOT / "schema/result.schema.json").read_text()))
ANY_GATE = (0, 1, 4)  # the exit codes of a gate on real times, whose verdict is the machine's
QUICK = ("--launches", "1", "--warmup", "1", "--runs", "5")


class Text(str):
    """What the program printed. `in` takes no notice of where a line was broken, or of padding."""

    def __contains__(self, part):
        return re.sub(r"\s+", " ", part) in self.flat

    def count(self, part):
        return self.flat.count(part)

    @property
    def flat(self):
        return re.sub(r"\s+", " ", self)


def width_of(line):
    plain = re.sub(r"\x1b\[[\d;]*m", "", line)
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in plain)
    return len(plain) + wide - sum(bool(unicodedata.combining(letter)) for letter in plain)


def too_wide(text, columns=80):
    """The lines that a terminal would have to break, but for one path, in code or a comment."""
    one_path = r"""\s*(// |# )?(\S*[/\\]\S*|"([^"\\]|\\.)*/([^"\\]|\\.)*"[,);]*)( \\)?"""
    lines = text.splitlines()
    return [line for line in lines if width_of(line) > columns and not re.fullmatch(one_path, line)]


def prints_a_report(command):
    words = [os.fsdecode(word) for word in command]
    ways_out = ("-", "/dev/stdout")
    if ("-o", "json") in itertools.pairwise(words):  # llama-bench's way to say --json -
        return False
    return not any(word == "generate" or word.split("=")[-1] in ways_out for word in words)


@dataclass
class Outcome:
    code: int
    out: str
    err: str
    result: dict | None

    @property
    def variants(self):
        return self.result["variants"]

    @property
    def answer(self):
        """The sentences that a report opens with."""
        return Text(self.out.partition("\n\n")[0])

    @property
    def names(self):
        return [variant["name"] for variant in self.variants]

    @property
    def warnings(self):
        return {warning["code"]: warning["message"] for warning in self.result["warnings"]}


class Tool:
    def __init__(self, build, folder):
        self.build, self.folder = build, folder
        self.saved = folder / "saved.json"
        self.scratch = folder / "scratch"
        self.scratch.mkdir(exist_ok=True)
        ignored = ("INFERLAP_", "CONDA_PREFIX", "NO_COLOR", "LD_LIBRARY_PATH", "ORT_", "GGML_")
        ignored += ("COLUMNS", "GITHUB_SHA", "CI_COMMIT_SHA", "GIT_COMMIT")
        self.env = {k: v for k, v in os.environ.items() if not k.startswith(ignored)} | {
            "VIRTUAL_ENV": sys.prefix,
            "PATH": f"{sys.prefix}/bin:{os.defpath}",
            "TERM": "xterm",
            "OPENBLAS_NUM_THREADS": "1",  # or NumPy spins on every core as each target starts
            "XDG_CACHE_HOME": str(BUILD / "cache"),
            "HF_HOME": huggingface_hub.constants.HF_HOME,
            "TMPDIR": str(self.scratch),
            "ASAN_OPTIONS": "verify_asan_link_order=0:exitcode=99:allocator_may_return_null=1",
            "LSAN_OPTIONS": f"suppressions={ROOT}/tests/runtime-leaks.txt:print_suppressions=0",
            "TBB_ENABLE_SANITIZERS": "1",  # or OpenVINO loads a library in a way that ASan refuses
            "UBSAN_OPTIONS": "print_stacktrace=1:exitcode=99",
        }

    def command(self):
        return [self.build / "inferlap"]

    def start(self, *arguments, env=None, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        command = [*self.command(), *arguments]
        env = self.env | (env or {})
        process = subprocess.Popen(command, cwd=self.folder, env=env, **(pipes | options))
        process.columns = int(env.get("COLUMNS", 80))
        return process

    def finish(self, process, code):
        try:
            out, err = process.communicate(timeout=300)
        finally:
            process.kill()
        assert process.returncode in (code if isinstance(code, tuple) else (code,)), f"{out}\n{err}"
        result = json.loads(self.saved.read_text()) if self.saved.exists() else None
        self.saved.unlink(missing_ok=True)
        if result:
            SCHEMA.validate(result)
        out, err = (Text(text) if isinstance(text, str) else text for text in (out, err))
        if isinstance(out, str) and prints_a_report(process.args):
            wide = too_wide(out, getattr(process, "columns", 80))
            assert not wide, f"wider than the terminal: {wide}"
        outcome = Outcome(process.returncode, out, err, result)
        # A sanitizer's finding in a worker shows as that worker's exit status.
        assert "status 99" not in (err or ""), err
        return outcome

    def raw(self, *arguments, code=0, **options):
        return self.finish(self.start(*arguments, **options), code)

    def __call__(self, *arguments, **options):
        """Runs, and reads back the saved result."""
        return self.raw(*arguments, "--json", self.saved, **options)

    def quick(self, *arguments, **options):
        return self(*arguments, *QUICK, **options)

    def refuses(self, *arguments, **options):
        """The message for bad usage or input, after which nothing may have been measured."""
        outcome = self(*arguments, code=2, **options)
        assert (outcome.out, outcome.result) == ("", None)
        return outcome.err

    def puppet(self, name="puppet", flags=(), real_clock=False, **params):
        """A variant of tests/doubles/puppet.c, with exact times unless it has the real clock."""
        library = self.build / "tests" / "puppet.so"
        clock = [] if real_clock else ["--env", f"LD_PRELOAD={library}"]
        words = [str(library), "--name", name, *clock, *flags]
        for key, value in ({"call_us": 500} | params).items():
            words += ["--param", f"{key}={value}"]
        return shlex.join(words)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return name

    def journal(self):
        """The puppets' events, as (pid, name, event)."""
        path = self.folder / "journal"
        lines = path.read_text().split("\n")[:-1] if path.exists() else []
        return [tuple(line.split()) for line in lines]


TARGET_PRELUDE = """
import ctypes, itertools, random, threading, time

def take(us):
    ctypes.CDLL(None).nanosleep((ctypes.c_long * 2)(0, 1000 * us), None)

"""


def write_target(tool, source):
    """Writes t.py, for the `exact` fixture."""
    return tool.write("t.py", TARGET_PRELUDE + textwrap.dedent(source))


def samples(variant):
    return [s for launch in variant["launches"] for b in launch["blocks"] for s in b["samples_ns"]]


def memory_cap(mib):
    """For `preexec_fn`, with the plain build. Workers inherit it."""
    return lambda: resource.setrlimit(resource.RLIMIT_DATA, (mib << 20, mib << 20))


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "gone"


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.01)


def software_gpu():
    """Flags for conda's software Vulkan. Debian's lacks a feature that WebGPU needs."""
    prefix = BUILD / "conda" / "lavapipe"
    [driver] = prefix.glob("share/vulkan/icd.d/lvp_icd*.json")
    return ["--env", f"VK_ICD_FILENAMES={driver}", "--env", f"LD_LIBRARY_PATH={prefix}/lib"]


def build_double(name, target, *flags):
    """Compiles one of tests/doubles that the build cannot, since it needs a runtime's library."""
    source = ROOT / "tests/doubles" / name
    subprocess.run(
        ["cc", "-D_GNU_SOURCE", "-shared", "-fPIC", source, "-o", target, *flags], check=True
    )
    return target


def in_front_of(library):
    """Flags for a double that leaves its other functions to this library."""
    return "-Wl,--no-as-needed", library, f"-Wl,-rpath,{library.parent}"


def first_point(variant):
    return variant["throughput"]["points"][0]


def effective(variant, *names):
    values = [variant["settings"][name].get("effective") for name in names]
    return values[0] if len(names) == 1 else values


def serve_in_streams(tool, *variants):
    """Loads each through two streams, and checks that they served all that four clients sent."""
    flags = "--streams=2", "--concurrency=4", "--launches=1", "--warmup=1", "--runs=12"
    outcome = tool("throughput", *variants, *flags)
    for variant in outcome.variants:
        point = first_point(variant)
        assert (variant["throughput"]["streams"], point.get("failures", [])) == (2, [])
        assert point["succeeded"] >= 12
    return outcome


def verdicts(outcome):
    return [variant["output"]["verdict"] for variant in outcome.variants[1:]]


def fuzz(tool, target, seeds, rounds):
    """Runs a parser's fuzz target on seeded changes to these files."""
    command = [tool.build / "replay", target, str(rounds), *seeds]
    # Large allocations are slow under ASan, and failing them tries those paths too.
    env = tool.env | {"ASAN_OPTIONS": tool.env["ASAN_OPTIONS"] + ":max_allocation_size_mb=16"}
    done = subprocess.run(command, cwd=tool.folder, env=env, capture_output=True)
    assert done.returncode == 0, f"{tool.folder}/latest: {done.stderr.decode(errors='replace')}"
    assert int(done.stdout) == (rounds + 1) * len(seeds)


# Two candidates that differ in nothing that matters, so that the other flags are the answer.
SHORT_TUNING = ("--sweep=env.UNREAD=1,2", "--time=2s", "--launches=1", "--runs=1", "--warmup=0")


def space_of(outcome):
    """The values of each setting that `tune` varies, the default's first."""
    space = {}
    for candidate in outcome.result["tune"]["candidates"]:
        for name, value in candidate["settings"].items():
            space.setdefault(name, {})[value] = None
    return {name: list(values) for name, values in space.items()}


def run_recipe(tool, environment, outcome, then):
    """Runs the lines that `tune` handed over in that environment, and gives what `then` prints."""
    modules = {"openvino": "openvino", "genai": "json, onnxruntime_genai", "torch": "torch"}
    found = outcome.result["tune"]
    lines = [f"import {modules.get(found['profile']['engine'], 'sys')}", *found["code"], then]
    command = [environment / "bin/python", "-c", "\n".join(lines)]
    return subprocess.check_output(command, cwd=tool.folder, text=True).strip()
