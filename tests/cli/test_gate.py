"""--fail-slower, live and between saved results."""

import json
import subprocess

import pytest
from harness import CONDA_LLAMAS
from results import save, variant

COUNTS = ("--warmup=0", "--runs=5", "--fail-slower=5%")


@pytest.mark.parametrize(
    ("call_us", "launches", "code"),
    [(530, 3, 1), (520, 3, 0), (300, 3, 0), (530, 1, 4), (500, 1, 4), (600, 1, 1), (450, 1, 0)],
)
def test_the_live_gate(tool, call_us, launches, code):
    variants = (tool.puppet(), tool.puppet("new", call_us=call_us))
    outcome = tool(*variants, f"--launches={launches}", *COUNTS, code=code)
    assert outcome.result["gate"]["verdict"] == {0: "pass", 1: "fail", 4: "undecided"}[code]
    assert "The gate" in outcome.out


def test_a_failed_variant_outranks_the_gate_and_one_variant_has_none(tool):
    broken = tool.puppet("broken", fault="fail", at="load")
    outcome = tool(tool.puppet(), broken, "--launches=2", *COUNTS, code=3)
    assert outcome.result["gate"]["verdict"] == "undecided"
    assert "inferlap diff" in tool.refuses(tool.puppet(), "--fail-slower=5%")


def test_a_saved_result_can_be_gated_later(tool):
    variants = (tool.puppet(), tool.puppet("new", call_us=550))
    tool.raw(*variants, "--launches=2", *COUNTS, "--json=r.json", code=1)
    assert "The gate failed" in tool.raw("report", "r.json").out
    assert "The gate passed" in tool.raw("report", "r.json", "--fail-slower=20%").out


@pytest.mark.parametrize(
    ("ns", "spread", "code"), [(1080, 0.003, 1), (1020, 0.003, 0), (1050, 0.05, 4)]
)
def test_diff_gates_on_the_whole_interval(tool, ns, spread, code):
    old = save(tool.folder / "old.json", variant("before", 1000, spread=spread))
    new = save(tool.folder / "new.json", variant("after", ns, spread=spread))
    outcome = tool("diff", old, new, "--fail-slower=5", code=code)
    [row] = outcome.result["comparisons"]
    assert row["speedup"]["low"] < 1000 / ns < row["speedup"]["high"]
    assert "before → after" in outcome.out and "weaker evidence" in outcome.err


def test_diff_matches_by_name_and_lists_what_differs(tool):
    def described(threads, version):
        settings = {"threads": {"effective": threads, "source": "flag"}}
        return {"settings": settings, "runtime": {"version": version}}

    old = [variant("a", 1000, **described(2, "1")), variant("b", 2000), variant("gone", 1)]
    new = [variant("b", 1000), variant("a", 1000, seed=1, **described(4, "2")), variant("new", 1)]
    files = [
        save(tool.folder / f"{name}.json", *variants, host={"cpu": name})
        for name, variants in (("old", old), ("new", new))
    ]
    result = tool("diff", *files, "--fail-slower=5%", code=4).result
    assert [
        (r["name"], r["status"], r.get("speedup", {}).get("verdict")) for r in result["comparisons"]
    ] == [
        ("a", "ok", "same"),
        ("b", "ok", "faster"),
        ("gone", "removed", None),
        ("new", "added", None),
    ]
    assert [(d["field"], d["old"], d["new"]) for d in result["differences"]] == [
        ("host.cpu", "old", "new"),
        ("runtime.version", "1", "2"),
        ("settings.threads", "2", "4"),
    ]


def test_diff_of_unlike_or_failed_results(tool):
    prompt = save(tool.folder / "pp.json", variant("m", 1000, test="pp512", tokens=512))
    tokens = save(tool.folder / "tg.json", variant("m", 1000, test="tg128", tokens=128))
    assert "m (pp512), and the new one m (tg128)" in tool.refuses("diff", prompt, tokens)
    failed = {"name": "m", "status": "failed", "error": "it crashed"}
    both = save(tool.folder / "b.json", variant("m", 1000), failed | {"name": "added"})
    assert "it crashed" in tool("diff", prompt, both, "--fail-slower=5%", code=3).out
    assert "it crashed" in tool("diff", prompt, save(tool.folder / "f.json", failed), code=3).out


@pytest.mark.long
def test_diff_gates_on_the_idle_penalty(tool):
    for name, cliff_us in (("old", 1000), ("new", 2000)):
        puppet = tool.puppet(cliff_ms=500, cliff_us=cliff_us)
        tool.raw("idle", puppet, "--pause=0,100ms,1s", "--launches=3", f"--json={name}.json")
    checks = tool("diff", "old.json", "new.json", "--fail-slower=5%", code=1).result["gate"][
        "checks"
    ]
    assert [(check["measure"], check["verdict"]) for check in checks] == [
        ("latency", "pass"),
        ("latency after 100 ms", "pass"),
        ("latency after 1 s", "fail"),
        ("penalty after 1 s", "fail"),
    ]
    gained = tool.puppet(call_us=100, cliff_ms=500, cliff_us=900)
    tool.raw("idle", gained, "--pause=0,100ms,1s", "--launches=3", "--json=new.json")
    answer = tool("diff", "old.json", "new.json", "--fail-slower=5%").answer
    assert "from 2.00x to 9.00x" in answer, "three gains must not crowd out the one loss"


def test_diff_of_dispatch_is_by_length(llama):
    llama.raw("dispatch", "--ops=4,8", "--launches=2", "--runs=5", "--warmup=0", "--json=d.json")
    rows = llama("diff", "d.json", "d.json").result["comparisons"]
    assert [(row["measure"], row["speedup"]["value"]) for row in rows] == [
        ("latency at 4 steps", 1),
        ("latency at 8 steps", 1),
    ]


def test_llama_benchs_own_files(llama):
    tests = ["-m", "m.gguf", "-p", "8", "-n", "2", "-t", "1", "-r", "3"]
    for kind in ("json", "jsonl"):
        command = [CONDA_LLAMAS["9222"] / "bin/llama-bench", *tests, "-o", kind]
        with open(llama.folder / f"theirs.{kind}", "w") as file:
            subprocess.run(command, cwd=llama.folder, env=llama.env, stdout=file, check=True)
    llama.raw(*tests, "--json=ours.json")
    for other in ("theirs.jsonl", "ours.json"):
        outcome = llama("diff", "theirs.json", other)
        assert [row["name"] for row in outcome.result["comparisons"]] == ["m pp8", "m tg2"]
        assert "one process" in outcome.warnings["llama_bench"] and "one_launch" in outcome.warnings
    [first, _] = llama("report", "theirs.json", "--html=r.html").variants
    theirs = json.loads((llama.folder / "theirs.json").read_text())[0]
    assert first["latency_ns"]["median"] == sorted(theirs["samples_ns"])[1]


@pytest.mark.parametrize("limit", ["p99=50ms", "mean=50ms", "p90=+50%", "items_per_second=10"])
def test_a_limit_is_looked_at_while_the_run_decides_whether_to_go_on(tool, limit):
    variants = [tool.puppet(name, call_us=500, instant=1) for name in "ab"]
    outcome = tool(*variants, "--limit", limit, "--precision", "10%", "--time", "1min")
    assert outcome.result["sampling"]["stopped_by"] == "precision"
    assert outcome.result["gate"]["verdict"] == "pass"
