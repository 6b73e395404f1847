"""The Windows build, under Wine, on the real onnxruntime.dll, Python and llama.cpp."""

import contextlib
import fcntl
import os
import pty
import re
import shutil
import signal
import struct
import subprocess
import termios

import gguf_models
import models
import pytest
from doubles.server import serving
from harness import (
    BUILD,
    CONDA_ONNXRUNTIMES,
    MODELS,
    QUICK,
    ROOT,
    Tool,
    samples,
    verdicts,
    wait_until,
)
from wine import (
    FOREIGN,
    PROGRAM,
    SYSTEM32,
    WINDOWS_TESTS,
    WINE,
    WindowsTool,
    processes_mentioning,
    running_wine,
    windows_path,
)

CAPI = FOREIGN / "venv/Lib/site-packages/onnxruntime/capi"


@pytest.fixture(scope="module", autouse=True)
def wine():
    with running_wine():
        yield


@pytest.fixture
def windows(tmp_path):
    (tmp_path / "mes modèles").mkdir()
    return WindowsTool(tmp_path / "mes modèles")


@pytest.fixture
def mark(windows):
    """A word for a stray's command line, which is also an address on this machine."""
    address = (
        f"127.77.{os.getpid() % 250}.{len(os.listdir(windows.folder.parent.parent)) % 250 + 1}"
    )
    yield address
    for pid in processes_mentioning(address):
        os.kill(pid, signal.SIGKILL)


def events(tool, name):
    return [event for who, event in tool.journal() if who == name]


def compile_for_windows(folder, name, source, *flags):
    folder.mkdir(parents=True, exist_ok=True)
    flags += ("-shared",) if name.endswith(".dll") else ()
    command = ["x86_64-w64-mingw32-gcc-posix", f"-I{ROOT}/include", "-o", folder / name]
    subprocess.run([*command, "-xc", "-", "-xnone", *flags], input=source, text=True, check=True)
    return folder / name


UNIT_TESTS = sorted(
    path.stem
    for path in (ROOT / "tests/unit").glob("test_*.c")
    if "coverage" not in path.name and path.stem != "test_machine"
)


@pytest.mark.parametrize("name", UNIT_TESTS)
def test_the_unit_tests_pass(windows, name):
    libraries = [PROGRAM.parent, BUILD / "cross/windows/built/bin"]
    env = windows.env | {"WINEPATH": ";".join(map(windows_path, libraries))}
    done = subprocess.run([WINE, WINDOWS_TESTS / f"{name}.exe"], env=env, capture_output=True)
    assert done.returncode == 0 and b"PASSED" in done.stderr, done.stdout + done.stderr


def test_our_calls_agree_with_onnx_runtimes_header_where_paths_are_wide():
    folders = ["engines", "include", "src/core/platform/windows/native"]
    includes = [f"-I{folder}" for folder in (*folders, CONDA_ONNXRUNTIMES["1.24.2"] / "include")]
    check = ["x86_64-w64-mingw32-gcc-posix", "-fsyntax-only", "tests/abi/check_onnxruntime.c"]
    subprocess.run([*check, *includes], cwd=ROOT, check=True)


def test_a_known_ratio_is_found_and_linux_reports_the_same_bytes(windows):
    models.chain(windows.folder / "lent.onnx", layers=12)
    models.chain(windows.folder / "rapide é.onnx", layers=8)
    folder = windows_path(windows.folder)
    reports = {"markdown": "r.md", "csv": "r.csv", "html": "r.html"}
    flags = [f"--{kind}={name}" for kind, name in reports.items()]
    live = windows.start(
        f"{folder}\\lent.onnx",
        f"{folder}\\rapide é.onnx --optimization basic",
        *("--optimization=basic", "--threads=1", "--launches=10", "--time=60s"),
        *("--json=saved.json", *flags),
        text=False,
    )
    shown, _ = live.communicate(timeout=300)
    assert live.returncode == 0
    written = {name: (windows.folder / name).read_bytes() for name in reports.values()}
    shutil.copy(windows.saved, windows.folder / "kept.json")

    linux = Tool(BUILD, windows.folder)
    again = linux.start("report", "kept.json", *flags, text=False).communicate()[0]
    assert again == shown
    assert {name: (windows.folder / name).read_bytes() for name in written} == written
    outcome = linux("report", "kept.json")
    assert outcome.variants[1]["speedup"]["value"] == pytest.approx(1.5, rel=0.06)
    assert outcome.names == ["lent", "rapide é"]
    assert outcome.variants[0]["runtime"]["library"] == f"Z:{CAPI}/onnxruntime.dll"
    assert outcome.result["host"]["lacks"] == ["thread_waits", "exact_cpu_time", "cpu_load"]
    assert "not on this system: marks on disturbed calls, a measure of other load" in outcome.out
    assert outcome.result["host"]["os"].startswith("Wine ")
    assert not windows.scratch_folders()


def test_a_real_model_from_the_hub_on_real_text(windows, hub_file):
    repo = "Xenova/all-MiniLM-L6-v2"
    hub_file(repo, "tokenizer.json")
    model = hub_file(repo, "onnx/model.onnx")
    (windows.folder / "requêtes.txt").write_bytes("déjà vu\r\nthe second request\r\n".encode())
    [variant] = windows.quick(model, "--requests", "requêtes.txt").variants
    assert variant["requests"]["count"] == 2 and len(samples(variant)) >= 5


def test_every_experiment_runs(windows):
    model = models.products(windows.folder / "m.onnx", width=64).name
    profiled = windows("profile", model, *QUICK, "--trace=trace.json")
    assert "MatMul" in profiled.out and (windows.folder / "trace.json").stat().st_size
    idle = windows("idle", windows.puppet(), "--pause=20ms", "--launches=1", "--runs=2")
    assert [point["pause_ns"] for point in idle.variants[0]["idle"]["points"]] == [20e6]
    [served] = windows("throughput", model, "--rate=200", "--streams=2", "-t1", *QUICK).variants
    assert served["throughput"]["points"][0]["succeeded"] >= 5
    with serving() as server:
        [served] = windows("throughput", server.model, "--concurrency=3", *QUICK).variants
    assert served["throughput"]["points"][0]["succeeded"] >= 5
    tuned = windows("tune", model, "--time=5s", "--launches=1", "--runs=2", "--save-profile=p.yaml")
    assert tuned.result["tune"]["candidates"] and (windows.folder / "p.yaml").exists()


def test_openvino_and_litert_agree_with_onnx_runtime(windows):
    for suffix in ("onnx", "tflite"):
        shutil.copy(MODELS / f"resnet18.{suffix}", windows.folder / f"réseau.{suffix}")
    # LiteRT needs a part of Microsoft's runtime that Wine lacks, and Python has.
    env = {
        "CONDA_PREFIX": windows_path(FOREIGN / "engines"),
        "WINEPATH": windows_path(FOREIGN / "python"),
    }
    files = (windows_path(windows.folder / f"réseau.{suffix}") for suffix in ("onnx", "tflite"))
    outcome = windows.quick(*files, "--engine=onnxruntime,openvino,litert", "--dtype=f32", env=env)
    assert {v["runtime"]["name"] for v in outcome.variants} == {"onnxruntime", "openvino", "litert"}
    assert set(verdicts(outcome)) == {"match"}
    assert "this build does not list its accelerators" in windows.raw("devices", env=env).out


def test_a_suite_that_notepad_saved(windows):
    models.identity(windows.folder / "a.onnx")
    text = "launches: 1\nruns: 3\njobs:\n  é:\n    variants: [..\\a.onnx]\n".replace("\n", "\r\n")
    (windows.folder / "sous").mkdir()
    (windows.folder / "sous/suite.yaml").write_bytes(text.encode("utf-16"))
    windows.raw("suite", "sous\\suite.yaml", "--out", "résultats")
    assert len([*windows.folder.glob("résultats/jobs/*.json")]) == 1
    assert "é" in windows.raw("report", "résultats").out


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("crash", "the worker was ended by an access violation (0xC0000005)"),
        ("overflow", "the worker was ended by a stack overflow"),
        ("abort", "the worker exited with status 3"),
        ("exit", "the worker exited with status 0"),
        ("hang", "timed out after 3.00 s"),
    ],
)
def test_a_fault_costs_one_row_and_leaves_no_process(windows, mark, fault, said):
    faulty = windows.puppet("bad", ["--timeout=3s"], fault=fault, child=mark)
    outcome = windows.quick(windows.puppet("good"), faulty, code=3)
    good, bad = outcome.variants
    assert len(samples(good)) == 5 and said in bad["error"]
    assert "dernières paroles" in outcome.out + outcome.err
    wait_until(lambda: not processes_mentioning(mark))
    assert not windows.scratch_folders()


def start_hanging(windows, mark):
    """Returns once a worker hangs, with a child that has tried to leave it."""
    faulty = windows.puppet(fault="hang", child=mark, journal="journal")
    process = windows.start(faulty, "--json=saved.json")
    wait_until(lambda: "hang" in events(windows, "puppet"))
    wait_until(lambda: len(set(processes_mentioning(mark)) - {process.pid}) == 1)
    return process


def test_nothing_outlives_a_tool_that_is_killed(windows, mark):
    process = start_hanging(windows, mark)
    workers = processes_mentioning("inferlap-worker.exe")
    process.kill()
    process.wait()
    wait_until(lambda: not processes_mentioning(mark))
    wait_until(lambda: not processes_mentioning("inferlap-worker.exe"))
    assert len(workers) == 1 and windows.scratch_folders()
    windows.quick(windows.puppet())
    assert not windows.scratch_folders()


def test_the_scratch_folder_of_a_live_tool_is_left_alone(windows, mark):
    process = start_hanging(windows, mark)
    [folder] = windows.scratch_folders()
    windows.raw(windows.puppet(), *QUICK)
    assert windows.scratch_folders() == [folder]
    process.kill()
    process.wait()


def test_a_waiting_worker_is_suspended(windows):
    pair = [windows.puppet(f"p{n}", spin=n, journal=f"journal{n}", call_us=20000) for n in (0, 1)]
    windows(*pair, "--launches=1", "--runs=12", "--warmup=1")
    for n in (0, 1):
        own, other = map(int, (windows.folder / f"journal{n}").read_text().split()[1:])
        # A count may be on its way at each switch.
        assert own >= 10 and other <= own / 5


def test_pinning_memory_and_text_reach_the_worker(windows):
    text = 'C:\\a b\\"é"\\'
    small = windows.puppet("small", ["--cpus=1", f"--param 'echo={text}'", "--env puppet=é"])
    first, second = windows.quick(small, windows.puppet("large", hold_mib=200)).variants
    assert first["notes"] == {"affinity": "2", "echo": text, "variable": "é"}
    more = second["peak_rss_bytes"] - first["peak_rss_bytes"]
    assert more == pytest.approx(200 << 20, rel=0.1)


def test_wildcards_are_expanded_and_outputs_are_checked(windows):
    for name in ("a.onnx", "B.ONNX"):
        models.identity(windows.folder / name)
    assert windows.quick(".\\*.onnx").names == ["B", "a"]
    assert "would write over" in windows.refuses("a.onnx", "--csv=.\\A.onnx")
    assert "its folder does not exist" in windows.refuses("a.onnx", "--csv=no\\r.csv")
    assert "Did you mean '.\\a.onnx'" in windows.refuses(".\\aa.onnx")
    windows.raw("a.onnx", *QUICK, "--json=NUL")


class Console:
    """The tool in a terminal, which Wine makes a console of."""

    def __init__(self, tool, *arguments):
        self.master, slave = pty.openpty()
        fcntl.ioctl(slave, termios.TIOCSWINSZ, struct.pack("4H", 50, 100, 0, 0))
        self.process = tool.start(
            *arguments,
            **dict.fromkeys(("stdin", "stdout", "stderr"), slave),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        os.set_blocking(self.master, False)
        self.seen = b""

    def shows(self, text):
        with contextlib.suppress(OSError):
            self.seen += os.read(self.master, 1 << 16)
        return text.encode() in self.seen


def test_a_console_shows_progress_and_ctrl_c_keeps_the_result_and_closes_the_target(windows):
    target = """
        import pathlib, time
        class load:
            def __init__(self, ctx): self.calls = 0
            def __call__(self):
                self.calls += 1
                if self.calls == 200: pathlib.Path("hung").touch(), time.sleep(600)
                time.sleep(0.002)
            def close(self): pathlib.Path("closed").touch()
        """
    console = Console(
        windows, windows.write("t.py", target), "--runs=500", "--warmup=1", "--json=saved.json"
    )
    wait_until(lambda: console.shows("░") and (windows.folder / "hung").exists())
    os.write(console.master, b"\x03")
    wait_until(lambda: console.shows("") and console.process.poll() is not None)
    outcome = windows.finish(console.process, 130)
    assert samples(outcome.variants[0]) and "interrupted" in outcome.warnings
    assert (windows.folder / "closed").exists()
    assert console.shows("[1m")


def test_the_portable_tests_pass_with_windows_python(windows):
    env = windows.env | {"PYTHONPATH": windows_path(BUILD / "windows/libexec/inferlap/python")}
    command = [WINE, FOREIGN / "venv/Scripts/python.exe", "-B", "-m", "unittest", "discover", "-s"]
    done = subprocess.run(
        [*command, windows_path(ROOT / "tests/portable")], env=env, input=b"", capture_output=True
    )
    assert done.returncode == 0 and re.search(rb"Ran [1-9]", done.stderr), done.stderr.decode(
        "latin-1"
    )


def test_a_python_target_in_conda_has_phases_and_its_traceback(windows):
    windows.write(
        "é.py",
        """
        def load(ctx):
            def call():
                with ctx.phase("décodage"): sum(range(1000))
            return call
        def bad(ctx): raise ValueError("模型")
        """,
    )
    del windows.env["VIRTUAL_ENV"]
    windows.env["CONDA_PREFIX"] = windows_path(FOREIGN / "python")
    outcome = windows(
        "phases", ".\\é.py", windows_path(windows.folder / "é.py:bad"), *QUICK, code=3
    )
    assert outcome.variants[0]["runtime"]["library"] == f"Z:{FOREIGN}/python/python.exe"
    assert "décodage" in outcome.out and "ValueError: 模型" in outcome.variants[1]["error"]


def test_gguf_with_a_compiler_and_without(windows):
    gguf_models.llama(windows.folder / "modèle.gguf")
    flags = "modèle.gguf", "-p4", "-n2", "-t1", "--runtime", windows_path(FOREIGN / "llama")
    gcc = {"CC": windows_path(FOREIGN / "gcc/Library/mingw-w64/bin/gcc")}
    outcome = windows.quick("modèle.gguf", *flags, env=gcc)
    assert sorted(variant["tokens"] for variant in outcome.variants) == [2, 2, 4, 4]
    assert {v["output"]["verdict"] for v in outcome.variants if "output" in v} == {"match"}

    windows.env["XDG_CACHE_HOME"] = windows_path(windows.folder)
    said = windows.refuses(*flags)
    assert "there is no C compiler" in said and "pip install ziglang" in said
    # The real one cannot lock its cache under Wine 8.
    source = (
        '#include <stdio.h>\nint main(int n, char **v) { return printf("error: zig %s", v[1]); }'
    )
    compile_for_windows(windows.folder / "env/Lib/site-packages/ziglang", "zig.exe", source)
    said = windows.refuses(*flags, env={"VIRTUAL_ENV": windows_path(windows.folder / "env")})
    assert "error: zig cc" in said


@pytest.mark.parametrize(
    ("variable", "below"),
    [
        ("CONDA_PREFIX", "Library/bin/onnxruntime_conda.dll"),
        ("RYZEN_AI_INSTALLATION_PATH", "deployment/onnxruntime.dll"),
        ("RYZEN_AI_INSTALLATION_PATH", "deployment/voe/onnxruntime.dll"),
        ("RYZEN_AI_INSTALLATION_PATH", "onnxruntime/bin/onnxruntime.dll"),
        ("WINEPATH", "onnxruntime.dll"),
    ],
)
def test_the_runtime_is_found(windows, variable, below):
    library = windows.folder / "là" / below
    library.parent.mkdir(parents=True)
    shutil.copy(CAPI / "onnxruntime.dll", library)
    del windows.env["VIRTUAL_ENV"]
    model = models.identity(windows.folder / "m.onnx").name
    [variant] = windows.quick(model, env={variable: windows_path(windows.folder / "là")}).variants
    assert variant["runtime"]["library"] == f"Z:{library}"


NEEDS_TWO = """
#include <inferlap/adapter.h>
#include <windows.h>
const char *early(void);
static int open_model(const ilap_host *host, const char *path, void **state) {
    host->note("early", early());
    const char *(*late)(void) = (void *)GetProcAddress(LoadLibraryA("ilap_late.dll"), "late");
    host->note("late", late());
    return 0;
}
static int run(void *state) { return 0; }
const ilap_adapter *ilap_adapter_entry(void) {
    static const ilap_adapter adapter = {sizeof adapter, open_model, run};
    return &adapter;
}
"""


def test_no_library_comes_from_an_older_copy_in_system32(windows):
    planted = [SYSTEM32 / name for name in ("ilap_early.dll", "ilap_late.dll", "onnxruntime.dll")]
    own = windows.folder / "own"
    try:
        for folder, answer in ((own, "beside"), (SYSTEM32, "older")):
            for name in ("early", "late"):
                source = f'const char *{name}(void) {{ return "{answer}"; }}'
                compile_for_windows(folder, f"ilap_{name}.dll", source)
        shutil.copy(CAPI / "onnxruntime.dll", SYSTEM32)
        compile_for_windows(own, "target.dll", NEEDS_TWO, own / "ilap_early.dll")
        [variant] = windows.quick("own\\target.dll").variants
        assert variant["notes"] == {"early": "beside", "late": "beside"}
        del windows.env["VIRTUAL_ENV"]
        model = models.identity(windows.folder / "m.onnx").name
        assert "found no onnxruntime library" in windows.refuses(model)
    finally:
        for path in planted:
            path.unlink(missing_ok=True)
    (own / "ilap_early.dll").unlink()
    [variant] = windows.quick("own\\target.dll", code=3).variants
    assert "needs ilap_early.dll, which is missing" in variant["error"]


def test_directml_is_a_provider_and_never_passes_the_cpu_off_as_a_gpu(windows):
    model = models.products(windows.folder / "m.onnx").name
    flags = "--runtime", windows_path(FOREIGN / "directml"), "--provider=directml"
    [variant] = windows.quick(model, *flags, code=3).variants
    assert variant["error"].startswith("the dml provider cannot start")
    outcome = windows.quick(model, model, *flags, "--allow-fallback")
    assert outcome.variants[0]["fallback"]["asked"] == "dml" and verdicts(outcome) == ["match"]
    assert "onnxruntime-directml" in windows.quick(model, "--provider=dml", code=3).err


def test_a_batch_file_is_not_run(windows):
    windows.write("python.bat", "echo %* > ran")
    said = windows.refuses(
        windows.write("t.py", "def load(ctx): return int"), "--python=python.bat"
    )
    assert "batch file" in said and not (windows.folder / "ran").exists()
