"""Every hook of an adapter, under every experiment, with a target built for the first release."""

import json
import re

import gguf_models
import pytest
from harness import CONDA_LLAMAS, ROOT

pytestmark = pytest.mark.quick

EXPERIMENTS = sorted(path.name for path in (ROOT / "experiments").iterdir())
OF_EVERY_LAUNCH = ["start", "open", "bind", "choose", "reset", "synchronize", "run", "check"]
OF_THE_FIRST_LAUNCH = ["describe", "read_outputs"]


@pytest.fixture
def hooked(tool):
    """Runs an experiment on tests/doubles/hooks.c: as a target, or else as a compiled adapter."""
    library = tool.build / "tests/hooks.so"
    compiler = tool.write("compiler", f'#!/bin/sh\nfor last; do :; done\ncp {library} "$last"\n')
    (tool.folder / compiler).chmod(0o755)
    gguf_models.llama(tool.folder / "m.gguf")
    tool.env |= {"CC": f"./{compiler}", "XDG_CACHE_HOME": str(tool.folder)}
    tool.env["HOOKS"] = str(tool.folder / "journal")
    runtime = ("--runtime", CONDA_LLAMAS["9222"])
    own = {
        "idle": (library, "--pause", "1ms"),
        "tune": (library, "--sweep=param.x=1,2", "--time=3s"),
        "profile": ("m.gguf", "-p", "2", "-n", "0", *runtime),
        "dispatch": ("--ops", "4", *runtime),
    }

    def run(experiment, *flags, launches=1, fail_at="", code=0):
        arguments = (*own.get(experiment, (library,)), f"--launches={launches}", *flags)
        counts = ("--warmup=0", "--runs=1")
        outcome = tool(experiment, *arguments, *counts, env={"FAIL_AT": fail_at}, code=code)
        workers = {}
        for pid, hook in tool.journal():
            workers.setdefault(pid, []).append(hook)
        return outcome, list(workers.values())

    return run


@pytest.mark.parametrize("experiment", sorted(set(EXPERIMENTS) - {"tune"}))
def test_each_timed_worker_goes_through_every_step_in_order(hooked, experiment):
    _, workers = hooked(experiment, launches=2)
    first, second = [hooks for hooks in workers if "run" in hooks and "profiling" not in hooks]
    for hooks in (first, second):
        steps = [hook for hook in dict.fromkeys(hooks) if hook in OF_EVERY_LAUNCH]
        assert steps == OF_EVERY_LAUNCH
        assert [hook for hook in hooks if hook != "waiting"][-2:] == ["check", "close"]
        assert "waiting" in hooks
        assert ("with_phases" in hooks) == (experiment == "phases")
    for hook in ("inspect", *OF_THE_FIRST_LAUNCH):
        assert (first.count(hook), second.count(hook)) == (1, 0)
    twins = [hooks for hooks in workers if "profiling" in hooks]
    assert [hooks.count("profile") for hooks in twins] == [1, 1] * (experiment == "profile")
    assert any("list_devices" in hooks for hooks in workers) == (experiment == "dispatch")


def test_so_does_each_of_a_search_and_its_confirming_run(hooked):
    _, workers = hooked("tune")
    for hooks in workers:
        assert [hook for hook in dict.fromkeys(hooks) if hook in OF_EVERY_LAUNCH] == OF_EVERY_LAUNCH
    for hook in OF_THE_FIRST_LAUNCH:
        assert sum(hook in hooks for hooks in workers) == 4


@pytest.mark.parametrize("hook", OF_EVERY_LAUNCH + OF_THE_FIRST_LAUNCH)
@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_a_hook_that_fails_fails_the_variant(hooked, experiment, hook):
    named = ["CPU"] if experiment == "dispatch" else []
    [variant] = hooked(experiment, *named, fail_at=hook, code=3)[0].variants
    assert "the planted failure" in variant["error"]
    assert "latency_ns" not in variant


@pytest.mark.parametrize("hook", ["capture", "timeline"])
@pytest.mark.parametrize("experiment", sorted(set(EXPERIMENTS) - {"idle", "throughput"}))
def test_a_failed_capture_leaves_the_times(hooked, experiment, hook):
    outcome, workers = hooked(experiment, "--capture=out", fail_at=hook, code=3)
    assert "the planted failure" in outcome.variants[0]["capture_error"]
    assert outcome.variants[0]["latency_ns"]["count"] == 1
    assert [hook in hooks for hooks in workers] == ["capturing" in hooks for hooks in workers]


def test_a_failed_profile_leaves_the_times(hooked):
    [variant] = hooked("profile", fail_at="profile", code=3)[0].variants
    assert "the planted failure" in variant["profile_error"]
    assert variant["latency_ns"]["count"] == 1


def test_the_released_header_is_a_prefix_of_todays():
    def members(path, table):
        code = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
        return re.search(rf"struct {table} {{(.*?)}}", code, re.DOTALL)[1].split()

    for table in ("ilap_host", "ilap_adapter", "ilap_tensor"):
        released = members(ROOT / "tests/abi/released/inferlap/adapter.h", table)
        assert members(ROOT / "include/inferlap/adapter.h", table)[: len(released)] == released


def test_idle_ends_where_a_variant_reaches_the_limit_on_samples(tool):
    """The variants share the limit, so those that fail at once make the other's part small."""
    library = tool.build / "tests/hooks.so"
    others = [f"{library} --env FAIL_AT=start"] * 39
    flags = ("--pause=0,1ms", "--launches=1", "--runs=5", "--warmup=0", "--json=r.json")
    outcome = tool.raw("idle", f"{library} --env TOKENS=20000", *others, *flags, code=3)
    result = json.loads((tool.folder / "r.json").read_text())
    assert result["sampling"]["stopped_by"] == "samples"
    assert 1 <= sum(p["latency_ns"]["count"] for p in result["variants"][0]["idle"]["points"]) < 10
    assert "reached the limit on samples" in outcome.err
