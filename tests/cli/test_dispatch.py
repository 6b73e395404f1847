import json
import re
import shlex
import shutil

import numpy as np
import pytest
from harness import CONDA_LLAMAS
from scipy import stats

SHORT = ("--ops", "4,16,64")
VULKAN = {"GGML_VK_VISIBLE_DEVICES": "0"}


@pytest.fixture
def ggml(plain_tool):
    plain_tool.env |= {"INFERLAP_RUNTIME": str(CONDA_LLAMAS["9222"]), "GGML_VK_VISIBLE_DEVICES": ""}
    return plain_tool


def double(tool, part):
    return "--env", f"LD_PRELOAD={tool.build}/tests/gpu_tools.so", "--env", f"GPU_DOUBLE={part}"


def nodes_in(variant):
    [path] = [c["path"] for c in variant["captures"] if c["kind"] == "timeline"]
    with open(path) as file:
        return [event for event in json.load(file) if event.get("cat", "").lower() == "node"]


@pytest.mark.long
def test_the_default_sweep_and_its_fit(llama):
    outcome = llama("dispatch", "--launches", "3", "--warmup", "1", "--runs", "5", "--verbose")
    [cpu] = outcome.variants
    points = cpu["dispatch"]["points"]
    assert [point["nodes"] for point in points] == [2 * 2**power + 1 for power in range(4, 13)]
    assert {point["latency_ns"]["count"] for point in points} == {15}
    assert "result: " + " ".join(["42"] * 64) in outcome.out
    assert "left out: BLAS cannot run the graph: it has no MUL_MAT for 8x8 f32" in outcome.out

    lines, orders = [], set()
    for launch in cpu["launches"]:
        blocks = launch["blocks"] + launch["other_blocks"]
        times = np.array(
            [
                np.median([b["samples_ns"][0] for b in blocks if b["steps"] == p["steps"]])
                for p in points
            ]
        )
        lines.append(times)
        orders.add(tuple(block["steps"] for block in launch["other_blocks"]))
    assert len(orders) == 3
    nodes, weights = [p["nodes"] for p in points], 1 / np.mean(lines, axis=0)
    medians = np.array([p["latency_ns"]["median"] for p in points])
    line = np.polyfit(nodes, medians, 1, w=1 / medians)
    if line[1] < 0:
        line = np.sum(nodes / medians) / np.sum((nodes / medians) ** 2), 0
    lines = np.transpose([np.polyfit(nodes, times, 1, w=weights) for times in lines])
    for key, value, values in zip(("per_node_ns", "per_graph_ns"), line, lines, strict=True):
        low, high = stats.ttest_1samp(values, 0).confidence_interval()
        low, high = min(low, value), max(high, value)
        expected = [value, max(low, 0), max(high, (high - low) / 2)]
        assert list(cpu["dispatch"][key].values()) == pytest.approx(expected, rel=1e-6, abs=1e-3)


def test_threads_devices_and_the_wait(ggml):
    outcome = ggml.quick("dispatch", "-t", "1,2", "--verbose", *SHORT, env=VULKAN)
    assert outcome.names == ["CPU threads=1", "CPU threads=2", "Vulkan0"]
    assert outcome.variants[2]["speedup"]["baseline"] == "CPU threads=1"
    point = outcome.variants[2]["dispatch"]["points"][-1]
    assert point["submit_ns"]["mean"] + point["wait_ns"]["mean"] == pytest.approx(
        point["latency_ns"]["mean"]
    )
    assert point["wait_ns"]["median"] > 10_000
    assert "submit" in outcome.out
    assert [variant["notes"].get("copies") for variant in outcome.variants] == [None, None, "none"]


@pytest.mark.long
def test_builds_and_sizes_are_variants_and_ggml_alone_is_enough(ggml):
    old, alone = CONDA_LLAMAS["7423"], ggml.folder / "alone"
    for folder, pattern in [("build/src", "lib/libggml*.so*"), ("include", "include/gg*.h")]:
        (alone / folder).mkdir(parents=True)
        for path in old.glob(pattern):
            shutil.copy(path, alone / folder)
    (alone / "CMakeLists.txt").touch()
    env = {"LD_LIBRARY_PATH": f"{old}/lib", "XDG_CACHE_HOME": str(ggml.folder / "cache")}
    outcome = ggml.quick(
        "dispatch", "cpu --size 3,20", "--runtime alone --device CPU", *SHORT, env=env
    )
    assert outcome.names == ["cpu size=3", "cpu size=20", "CPU"]
    assert outcome.variants[2]["runtime"]["library"].startswith(str(alone.resolve()))
    [listed] = ggml("devices", "--runtime", "alone", env=env).result["runtimes"]
    assert (listed["name"], {p["name"] for p in listed["providers"]}) == ("ggml", {"CPU", "BLAS"})


@pytest.mark.long
def test_a_named_device_that_cannot_run(llama):
    outcome = llama.quick("dispatch", "--device", "BLAS,CUDA0,CPU", *SHORT, code=3)
    blas, cuda, cpu = outcome.variants
    assert blas["error"] == "BLAS cannot run the graph: it has no MUL_MAT for 8x8 f32"
    assert "no device named CUDA0 (it has: BLAS, CPU)" in cuda["error"]
    assert cpu["status"] == "ok"


def test_a_wrong_result_fails_the_variant(ggml):
    outcome = ggml.quick("dispatch", "--device", "CPU", *SHORT, *double(ggml, "wrong"), code=3)
    assert "the result is wrong: element 5 is 41" in outcome.variants[0]["error"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--ops 0", "not between 1 and"),
        ("--ops 1-999", "at most 64"),
        ("--size 0", "too small"),
        ("--launcher perf", "needs --capture"),
        ("--capture out --launcher 'nothere record'", "no program 'nothere'"),
        ("--capture m.gguf", "cannot make the folder"),
        ("-p 8", "does not apply"),
    ],
)
def test_bad_usage(llama, flags, message):
    assert message in llama.refuses("dispatch", "--device", "CPU", *shlex.split(flags))


@pytest.mark.long
def test_a_timeline_on_every_device_and_none_written_over(ggml):
    runs = [ggml.quick("dispatch", "--ops", "4", "--capture", "out/new", env=VULKAN) for _ in "12"]
    for variant in runs[0].variants:
        assert [node["name"] for node in nodes_in(variant)] == (
            ["MUL_MAT", "SCALE"] * 4 + ["SCALE"]
        ) * 3
    assert runs[0].variants[0]["captures"] != runs[1].variants[0]["captures"]
    assert "ui.perfetto.dev" in runs[0].out


@pytest.mark.long
def test_a_real_launcher_wraps_only_the_capturing_worker(ggml):
    launcher = "strace -f -e trace=execve -o calls.log"
    outcome = ggml.quick("dispatch", "CPU", *SHORT, "--capture", "out", "--launcher", launcher)
    log = ggml.folder / "out" / "CPU" / "calls.log"
    assert log.read_text().count("execve(") == 1
    assert str(log.resolve()) in outcome.out

    failed = ggml.quick(
        "dispatch", "CPU", *SHORT, "--capture", "out", "--launcher", "false", code=3
    )
    assert "exited with status 1" in failed.variants[0]["capture_error"]
    assert "per_node_ns" in failed.variants[0]["dispatch"]


def test_cuda_calls_are_bracketed_after_the_timing(ggml):
    flags = "--ops", "1", "--capture", "out", "--capture-count", "2"
    outcome = ggml.quick("dispatch", "CPU", *flags, *double(ggml, "cuda"))
    events = [event for _, _, event in ggml.journal()]
    start = events.index("start")
    assert events[start : start + 4] == ["start", "compute", "compute", "stop"]
    assert events.count("start") == 1
    assert ggml.journal()[start][0] != ggml.journal()[0][0]
    assert "cudaProfilerApi" in outcome.out


def test_each_metal_capture_is_kept(ggml):
    outcome = ggml.quick("dispatch", "CPU", *SHORT, "--capture", "out", *double(ggml, "metal"))
    kept = sorted(path.name for path in (ggml.folder / "out" / "CPU").glob("*.gputrace"))
    assert kept == [f"compute-{i}.gputrace" for i in (1, 2, 3)]
    assert len(re.findall(r" open (?:\\ )?\S+\.gputrace", outcome.out.flat)) == 3


def test_run_captures_too(llama, encoder):
    [variant] = llama.quick("m.gguf", "-p", "0", "-n", "2", "--capture", "out").variants
    assert "MUL_MAT" in {node["name"] for node in nodes_in(variant)}
    plain = {"INFERLAP_RUNTIME": "", "INFERLAP_ENV": ""}
    [variant] = llama.quick(encoder, "--capture", "out", env=plain).variants
    assert "Gather" in {node["args"]["op_name"] for node in nodes_in(variant)}
