"""Python targets."""

import hashlib
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import models
import numpy as np
import pytest
from harness import OLDEST_PYTHON, QUICK, wait_until
from PIL import Image

SEVEN_CALLS = ("--launches=1", "--warmup=0", "--runs=6")
NOTHING = "def load(ctx):\n    return lambda: None\n"
JOURNALLED = """
    import time

    def log(event):
        with open("events", "a") as events:
            print(event, file=events)

    class Model:
        def __init__(self, ctx):
            self.fault, self.calls = ctx.param("fault", ""), 0
        def reset(self): log("reset")
        def synchronize(self): log("synchronize")
        def close(self): log("close")
        def __call__(self):
            log("call")
            self.calls += 1
            if self.calls == 3 and self.fault == "raise":
                self.divide()
            if self.calls == 3 and self.fault == "exit":
                raise SystemExit(0)
            if self.calls == 3 and self.fault == "hang":
                log("hang")
                while True:  # Python misses a signal that comes just before one long sleep.
                    time.sleep(0.1)
        def divide(self):
            return 1 / 0

    load = Model
"""


def events(tool):
    path = tool.folder / "events"
    return path.read_text().split() if path.exists() else []


def test_hooks_run_in_order(python):
    python(python.write("t.py", JOURNALLED), *SEVEN_CALLS)
    assert events(python) == ["reset", "synchronize", "call", "synchronize"] * 7 + ["close"]


def test_an_exception_shows_the_users_traceback_and_still_closes(python):
    outcome = python.quick(python.write("t.py", JOURNALLED), "--param", "fault=raise", code=3)
    error = outcome.variants[0]["error"]
    assert error.startswith("ZeroDivisionError: division by zero\nTraceback")
    assert "in divide\n    return 1 / 0" in error and "_worker" not in error
    assert "return 1 / 0" in outcome.err and events(python)[-1] == "close"


@pytest.mark.parametrize(("fault", "said"), [("exit", "SystemExit"), ("hang", "time.sleep(0.1)")])
def test_an_exit_or_a_timeout_still_closes(python, fault, said):
    target = python.write("t.py", JOURNALLED)
    outcome = python.quick(target, "--param", f"fault={fault}", "--timeout", "5s", code=3)
    assert said in outcome.err and events(python)[-1] == "close"


@pytest.mark.parametrize(
    "command", [("run", "--param", "fault=hang"), ("idle", "--pause", "100s", "--warmup", "0")]
)
def test_ctrl_c_in_a_call_or_a_pause_still_closes(python, command):
    process = python.start(*command, python.write("t.py", JOURNALLED))
    wait_until(lambda: "hang" in events(python) or events(python).count("call") > 3)
    process.send_signal(signal.SIGINT)
    python.finish(process, 130)
    assert events(python)[-1] == "close"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        ("def build(ctx): pass", "t.py has no function 'load'"),
        ("def load(ctx): pass", "returned NoneType, which cannot be called"),
        ("def load(ctx:", "SyntaxError"),
        ("import absent_module", "--python names another"),
        ("def load(ctx): ctx.param('size')", "needs --param size=VALUE"),
        ("def load(ctx): ctx.inputs['image']", "give --input image="),
        ("def load(ctx): return lambda: (i for i in [1])", "returned a generator"),
        ("def load(ctx): return lambda: map(print, [1])", "returned a map"),
        ("async def call(): pass\ndef load(ctx): return call", "returned a coroutine"),
    ],
)
def test_a_mistaken_target_is_told_why(python, source, said):
    assert said in python.quick(python.write("t.py", source), code=3).err


def test_it_is_imported_as_python_would(python):
    python.write("my project/helper.py", "VALUE = 'beside'")
    source = """
        import pickle, sys, helper
        class Weights: pass
        def fast(ctx):
            pickle.loads(pickle.dumps(Weights()))
            seen = helper.VALUE, sys.argv[1:], ctx.threads, ctx.device, repr(ctx.param("n"))
            ctx.note("seen", " ".join(map(str, seen)))
            return lambda: print("noise " * 20000)
        if __name__ == "__main__":
            raise SystemExit("ran as a program")
    """
    target = python.write("my project/model.py", source)
    outcome = python.quick(f"{target}:fast", "-t", "1", "--device", "npu", "--param", "n=1,2")
    assert outcome.names == ["model:fast"] and "noise" not in outcome.out + outcome.err
    assert outcome.variants[0]["notes"] == {"seen": "beside [] 1 npu '1,2'"}
    assert "placement" not in outcome.variants[0]


def test_the_oldest_python_needs_nothing_installed(plain_tool):
    source = """
        def load(ctx):
            def call():
                with ctx.phase("a"): return [1.5, 2]
            return call
    """
    target = plain_tool.write("t.py", source)
    outcome = plain_tool("phases", f"{target} --python {OLDEST_PYTHON}", target, *QUICK)
    old, new = outcome.variants
    assert old["runtime"]["version"].startswith("3.9.")
    assert new["runtime"]["version"] == "{}.{}.{}".format(*sys.version_info)
    assert new["output"]["verdict"] == "match" and old["phases"][1]["name"] == "a"


def test_a_wrong_interpreter_is_refused(tool):
    target = tool.write("t.py", NOTHING)
    assert "neither an interpreter" in tool.refuses(target, "--python", "no/python")
    assert "does not run as a Python" in tool.refuses(target, "--python", "/bin/true")
    assert "missing.py" in tool.refuses("missing.py:load")
    assert "would write over" in tool.raw("--json", target, target, code=2).err


def test_it_gets_the_inputs_of_an_onnx_baseline_and_is_checked_against_it(python, encoder):
    source = """
        import numpy as np
        table = np.random.default_rng(0).normal(size=(50, 16)).astype("float32")
        def load(ctx):
            ids, mask = ctx.inputs.values()
            return lambda: table[ids] * mask[..., None] * float(ctx.param("gain", 1))
    """
    target = python.write("t.py", source)
    outcome = python.quick(
        f"{encoder} --dim sequence_length=9", target, f"{target} --param gain=-1"
    )
    onnx, same, negated = outcome.variants
    assert same["inputs"] == onnx["inputs"] and same["inputs"][0]["shape"] == [1, 9]
    assert (same["output"]["verdict"], negated["output"]["verdict"]) == ("match", "differs")
    swept = python.quick(encoder, target, "--dim", "sequence_length=3,5").variants
    assert [v["output"]["verdict"] for v in swept[2:]] == ["match", "match"]


def test_inputs_of_its_own_come_back_whole(python):
    arrays = {
        "half": np.arange(6, dtype="float16").reshape(2, 3),
        "words": np.array(["é", "b"]),
        "scalar": np.array(7, "uint64"),
        "empty": np.zeros((0, 2), "int8"),
    }
    np.savez(python.folder / "in.npz", **arrays)
    Image.new("RGB", (5, 4), "red").save(python.folder / "red.png")
    target = python.write("t.py", "def load(ctx): return lambda: dict(ctx.inputs)")
    given = ["image=red.png", "ids=0..9", "rate=0.5"]
    flags = [f"--input={text}" for text in given] + ["--shape=ids=1x8", "--shape=noise=2"]
    [variant] = python.quick(target, "--inputs=in.npz", "--expect=in.npz", *flags).variants
    assert variant["expect"]["verdict"] == "match" and variant["expect"]["compared"] == 4
    seen = {output["name"]: (output["type"], output["shape"]) for output in variant["outputs"]}
    assert seen["image"] == ("float32", [1, 3, 4, 5]) and seen["ids"] == ("int64", [1, 8])
    assert seen["rate"] == ("float32", []) and seen["noise"] == ("float32", [2])


def test_a_setting_that_was_never_read_is_pointed_out(python):
    model = models.identity(python.folder / "m.onnx")
    target = python.write("t.py", NOTHING)
    outcome = python.quick(model, target, "--param", "tokns=3", "--input", "imge=ones")
    assert "--param tokns, --input imge" in outcome.warnings["unused_setting"]


def test_cuda_is_synchronised_unasked_once_torch_has_it(python):
    """A stand-in for PyTorch on a GPU, which first uses it in the first call."""
    source = """
        import sys, types
        log = lambda event: print(event, file=open("events", "a"))
        used = []
        sys.modules["torch"] = types.SimpleNamespace(cuda=types.SimpleNamespace(
            is_initialized=lambda: bool(used), device_count=lambda: 3, current_device=lambda: 0,
            memory_reserved=lambda index: index == 2, synchronize=log))
        def load(ctx):
            return lambda: used.append(log("call"))
    """
    [variant] = python(python.write("t.py", source), *SEVEN_CALLS).variants
    assert events(python) == ["call", "0", "2"] + ["0", "2", "call", "0", "2"] * 6
    assert variant["placement"] == [{"device": "cuda"}]


def test_asking_for_cuda_and_not_using_it_is_a_fallback(python):
    outcome = python.quick(python.write("t.py", NOTHING), "--device", "cuda:0", code=3)
    assert "never loaded the CUDA driver" in outcome.err


def test_its_threads_run_through_a_pause(python):
    source = """
        import threading, time
        def beat():
            while True:
                beats.append(time.monotonic())
                time.sleep(0.001)
        beats, calls = [], []
        class Model:
            def __call__(self): calls.append(time.monotonic())
            def close(self):
                before, after = max(zip(calls, calls[1:]), key=lambda pair: pair[1] - pair[0])
                print(sum(before < at < after for at in beats), file=open("events", "w"))
        def load(ctx):
            threading.Thread(target=beat).start()
            return Model()
    """
    flags = ("--pause", "1s", "--runs", "1", "--launches", "1", "--warmup", "1")
    outcome = python("idle", python.write("t.py", source), *flags)
    assert int(events(python)[0]) > 5 and "unclean_exit" not in outcome.warnings


def test_doubtful_things_are_pointed_out(python):
    source = """
        import atexit, threading, time
        class Model:
            def __init__(self, ctx):
                self.ctx = ctx
                atexit.register(lambda: print("atexit", file=open("events", "w"), flush=True))
                threading.Thread(target=time.sleep, args=(1000,)).start()
            def unused(self): pass
            def __call__(self):
                self.ctx.mark("m", since="exce")
                thread = threading.Thread(target=lambda: 1 / 0)
                thread.start()
                thread.join()
                return [[1, 2.5], [3, 4]]
        load = Model
    """
    outcome = python.quick(python.write("t.py", source), "--wrap=u=unused", "--device=npu")
    codes = {"unused_wrap", "stray_mark", "thread_failed", "unconfirmed_device"}
    assert codes <= set(outcome.warnings) and events(python) == ["atexit"]
    sha256 = hashlib.sha256(struct.pack("4d", 1, 2.5, 3, 4)).hexdigest()
    assert outcome.variants[0]["outputs"] == [
        {"name": "output", "type": "float64", "shape": [2, 2], "sha256": sha256}
    ]


def state_of(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0]
    except OSError:
        return "Z"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_its_processes_are_stopped_and_ended_with_it(python, ending):
    source = """
        import subprocess, time
        def load(ctx):
            for alone in (False, True):
                child = subprocess.Popen(["sleep", "1000"], start_new_session=alone)
                print(child.pid, file=open("events", "a"))
            return lambda: time.sleep(0.01)
    """
    other = python.puppet(call_us=100000)
    process = python.start(python.write("t.py", source), other, "--launches=1", "--runs=1000")
    try:
        wait_until(lambda: [state_of(pid) for pid in events(python)] == ["T", "T"])
        process.send_signal(ending)
        wait_until(lambda: [state_of(pid) for pid in events(python)] == ["Z", "Z"])
    finally:
        process.kill()
        process.communicate()


def test_a_c_target_builds_against_an_installed_tree(plain_tool):
    prefix, example = plain_tool.folder / "prefix", Path(__file__).parents[2] / "examples/c-target"
    subprocess.run(["cmake", "--install", plain_tool.build, "--prefix", prefix], check=True)
    command = ["cc", "-O2", "-shared", "-fPIC", f"-I{prefix}/include", example / "matvec.c"]
    subprocess.run([*command, "-o", plain_tool.folder / "matvec.so"], check=True)
    plain_tool.build = Path(os.path.relpath(prefix / "bin", plain_tool.folder))
    [variant] = plain_tool("phases", "./matvec.so", "--shape", "x=64", *QUICK).variants
    named = [phase["name"] for phase in variant["phases"] if phase["kind"] != "gap"]
    assert named == ["multiply", "first row", "relu"] and variant["outputs"][0]["shape"] == [64]
