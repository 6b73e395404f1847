"""--sweep, and holding like against like."""

import json

import models
import pytest
from harness import write_target
from results import save, variant

COUNTS = ("--launches=2", "--warmup=0", "--runs=5")
SCALING = """
    def scales(ctx):
        us = 4000 // ctx.threads
        return lambda: take(us)

    def flat(ctx):
        return lambda: take(4000) if ctx.threads else None
"""


def baselines(outcome):
    return [v["measures"]["median"].get("change", {}).get("baseline") for v in outcome.variants]


def test_a_sweep_of_a_key(tool):
    puppet = tool.puppet().replace(" --param call_us=500", "")
    outcome = tool(puppet, "--sweep", "param.call_us=100,300", "--sweep=param.call_us=200", *COUNTS)
    assert [v["latency_ns"]["median"] for v in outcome.variants] == [100e3, 300e3, 200e3]
    assert baselines(outcome) == [None, *[outcome.names[0]] * 2]
    assert outcome.variants[1]["sweep"] == {"argument": 0, "point": ["param.call_us=300"]}


def test_sweeps_multiply_and_a_value_may_hold_a_comma(python):
    source = """
        import os
        def load(ctx):
            ctx.note("seen", f"{os.environ['WAY']} {ctx.threads}")
            return lambda: None
    """
    outcome = python.quick(python.write("t.py", source), r"--sweep=env.WAY=a\,b,c", "-t", "1,2")
    assert {v["notes"]["seen"] for v in outcome.variants} == {"a,b 1", "a,b 2", "c 1", "c 2"}


def test_a_sweep_of_profiles_and_in_a_suite(tool, encoder):
    for threads in (1, 2):
        tool.write(f"p{threads}.yaml", f"threads: {threads}")
    outcome = tool.quick(encoder, "--sweep=device-profile=p1.yaml,p2.yaml")
    assert [v["settings"]["threads"]["effective"] for v in outcome.variants] == [1, 2]
    job = {"variants": encoder, "sweep": {"shape.input_ids": ["1x4", "1x8"]}, "launches": 1}
    tool.write("s.yaml", json.dumps({"jobs": {"j": job | {"runs": 2}}}))
    [done] = tool("suite", "s.yaml").result["jobs"]
    assert [v["inputs"][0]["shape"] for v in done["result"]["variants"]] == [[1, 4], [1, 8]]


@pytest.mark.parametrize(
    ("sweep", "said"),
    [
        ("thraeds=1,2", "Did you mean 'threads'"),
        ("widgets=1,2", "write param.widgets"),
        ("time=1s,2s", "for the whole command"),
        ("param=1,2", "write param.KEY=A,B"),
        ("threads=1,x", "'x'"),
    ],
)
def test_a_mistaken_sweep_is_refused(tool, sweep, said):
    assert said in tool.refuses(tool.puppet(), "--sweep", sweep)


def test_each_variant_is_held_against_the_first_model_at_its_own_point(exact):
    write_target(exact, SCALING)
    gate = ("--fail-slower=5%", *COUNTS)
    outcome = exact("t.py:scales", "t.py:flat", "-t", "1,2", *gate, code=1)
    assert baselines(outcome) == [None, None, *outcome.names[:2]]
    assert [(c["slowdown"]["value"], c["verdict"]) for c in outcome.result["gate"]["checks"]][
        :2
    ] == [(1, "pass"), (2, "fail")]
    # The released field is still against the first of all.
    assert outcome.variants[3]["speedup"]["baseline"] == outcome.names[0]
    exact("t.py:scales", "t.py:scales --name again", "-t", "2,1", *gate)


def test_a_failed_baseline_is_not_replaced_by_one_at_another_point(tool):
    first, second = tool.puppet("a", fault="fail"), tool.puppet("b")
    outcome = tool(first, second, "--sweep=param.at=never,load", *COUNTS, code=3)
    *_, at_never, at_load = outcome.variants
    assert at_never["measures"]["median"]["change"]["baseline"] == outcome.names[0]
    assert "change" not in at_load["measures"]["median"]


def saved(tool, name, *arguments):
    tool.raw(*arguments, f"--json={name}.json")
    return f"{name}.json"


def assert_unlike(tool, old, new):
    """Whether the new one is faster or not, no gate may pass it."""
    outcome = tool("diff", old, new, "--fail-slower=100000%", code=4)
    assert "different_work" in outcome.warnings


def test_diff_does_not_pass_other_shapes_or_an_unrelated_model(tool, encoder):
    long, short = (
        saved(tool, size, encoder, f"--dim=sequence_length={size}", *COUNTS) for size in (128, 8)
    )
    assert_unlike(tool, long, short)
    other = models.identity(tool.folder / "other.onnx").name
    assert_unlike(tool, long, saved(tool, "other", other, *COUNTS))
    assert "different_work" not in tool("diff", long, long).warnings


def test_diff_does_not_pass_other_pauses(tool):
    old, new = (
        saved(tool, pause, "idle", tool.puppet(), f"--pause=0,{pause}", "--launches=3")
        for pause in ("1s", "10ms")
    )
    assert_unlike(tool, old, new)


def test_diff_does_not_pass_other_sizes_of_dispatch(llama):
    old, new = (
        saved(llama, size, "dispatch", "CPU", "--ops=4,8", f"--size={size}", *COUNTS)
        for size in (16, 8)
    )
    outcome = llama("diff", old, new, "--fail-slower=100000%", code=4)
    assert "their size is 8 and 16" in outcome.warnings["different_work"]


def test_a_saved_sweep_that_does_not_record_its_points(tool):
    def at(name, ns, threads):
        settings = {"threads": {"requested": threads, "effective": threads, "source": "flag"}}
        return variant(f"{name} threads={threads}", ns, settings=settings)

    rows = [at("a", 4000, 1), at("a", 2000, 2), at("b", 4000, 1), at("b", 4000, 2)]
    outcome = tool("report", save(tool.folder / "r.json", *rows), "--limit=median=+5%", code=1)
    assert [(c["baseline"], c["verdict"]) for c in outcome.result["gate"]["checks"]] == [
        ("a threads=1", "pass"),
        ("a threads=2", "fail"),
    ]


def test_profiles_that_differ_are_no_sweep(exact):
    write_target(exact, SCALING)
    for threads in (1, 2):
        exact.write(f"p{threads}.yaml", f"threads: {threads}")
    variants = [
        f"t.py:scales --name {name} --device-profile p{threads}.yaml"
        for name, threads in {"a": 2, "b": 1, "c": 2, "d": 1}.items()
    ]
    result = exact(*variants, "--fail-slower=5%", *COUNTS, code=1).result
    for own in result["variants"]:
        del own["sweep"], own["measures"]
    exact.write("r.json", json.dumps(result))
    assert baselines(exact("report", "r.json", "--fail-slower=5%", code=1)) == [None, "a", "a", "a"]


def test_a_point_with_no_counterpart_is_named(tool):
    sweeps = [
        f"{tool.puppet(n)} --sweep param.load_ms={v}" for n, v in (("a", "1,2"), ("b", "1,3"))
    ]
    outcome = tool(*sweeps, "--limit=median=+5%", *COUNTS)
    assert "b load_ms=3 has no counterpart" in outcome.warnings["different_work"]
    assert "though not all did the same work" in outcome.out
