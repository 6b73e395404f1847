"""Targets whose plain timing would be a false verdict."""

import numpy as np
import pytest
from harness import QUICK, write_target

COUNTS = ("--launches=2", "--warmup=3", "--runs=5")


def returning(tool, expression, setup=""):
    """A target whose call gives this, with its number in `n` and `--param sign` in `sign`."""
    return tool.write(
        "t.py",
        "import asyncio, concurrent.futures, dataclasses, itertools, math, types\n"
        f"{setup}\n"
        "def load(ctx):\n"
        "    calls, sign = itertools.count(), int(ctx.param('sign', 1))\n"
        f"    return lambda: (lambda n: {expression})(next(calls))\n",
    )


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("math.nan if n else 1.0", "has NaN in a later call"),
        ("{'a': 1.0, 'b': [[1.0, math.inf if n > 5 else 2.0]]}", "'b' has infinity"),
    ],
)
def test_nan_or_infinity_that_appears_later_is_a_failure(python, expression, said):
    assert said in python(returning(python, expression), *COUNTS, code=3).variants[0]["error"]


def test_an_infinity_that_was_always_there_is_none(python):
    outcome = python(returning(python, "[-math.inf, 1.0 + 1e-9 * (n > 0)]"), *COUNTS)
    assert "output_drifts" not in outcome.warnings


def test_drift_is_reported_and_the_worst_call_is_judged(python):
    target = returning(python, "[1.0, 2.0 if n == 0 or sign > 0 else -9.0]")
    variants = (target, f"{target} --name drifts --param sign=-1")
    outcome = python(*variants, "--limit=output=close", *COUNTS, code=1)
    steady, drifts = outcome.variants
    assert "drift" not in steady and outcome.warnings["output_drifts"].startswith("drifts gives")
    assert (drifts["drift"]["verdict"], drifts["output"]["verdict"]) == ("differs", "differs")


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("{'count': 1, 'box': types.SimpleNamespace(corner=sign)}", "'box' (SimpleNamespace)"),
        ("[1.0, {'in': ({sign},)}]", "'output.1.in.0' (set)"),
        ("[1.0, eval('{0: ' * 40 + str(sign) + '}' * 40)]", "nested more than"),
        ("{str(i): sign if i == 1200 else 1 for i in range(1201)}", "after the first 1000"),
    ],
)
def test_what_cannot_be_read_is_never_a_match(python, expression, said):
    target = returning(python, expression)
    outcome = python.quick(target, f"{target} --param sign=-1", "--limit=output=match", code=4)
    assert outcome.variants[1]["output"]["verdict"] == "unchecked"
    assert said in outcome.warnings["unchecked_output"] and "outputs match" not in outcome.out


@pytest.mark.parametrize(
    ("sign", "limit", "code"), [(100, "match", 0), (101, "match", 1), (101, "close", 0)]
)
def test_a_limit_on_the_output(python, sign, limit, code):
    target = returning(python, "[sign / 100, 2.0, -3.0]")
    variants = (f"{target} --param sign=100", f"{target} --name new --param sign={sign}")
    python.quick(*variants, f"--limit=output={limit}", code=code)


def test_diff_can_show_only_that_outputs_are_identical(python):
    target = returning(python, "[float(sign)]")
    for sign in (1, 2):
        python.raw(target, f"--param=sign={sign}", *QUICK, f"--json={sign}.json")
    python("diff", "1.json", "1.json", "--limit=output=match")
    python("diff", "1.json", "2.json", "--limit=output=close", code=4)


def test_first_calls_that_match_do_not_pass_where_outputs_drift(python):
    target = returning(python, "[1.0, 2.0 if n == 0 else 50.0 * sign]")
    limit = ("--limit=output=match", *COUNTS)
    outcome = python(target, f"{target} --param sign=-1", *limit, code=4)
    assert "match in the first call, but drift later" in outcome.out
    np.savez(python.folder / "first.npz", output=np.array([1.0, 2.0]))
    assert "only its first call" in python(target, "--expect=first.npz", *limit, code=1).out


def test_a_baselines_slight_drift_hides_no_large_one(python):
    target = returning(python, "[1.0, 2.0 if n == 0 else 2.02 if sign > 0 else -9.0]")
    python(target, f"{target} --param sign=-1", "--limit=output=close", *COUNTS, code=1)


@pytest.mark.parametrize(
    "expression", ["Answer(sign)", "numpy.ma.array([1.0, 2.0], mask=[sign > 0, False])"]
)
def test_attributes_of_a_dictionary_and_masks_are_outputs(python, expression):
    setup = "import numpy\nclass Answer(dict):\n    def __init__(self, y): self['x'], self.y = 1, y"
    target = returning(python, expression, setup)
    python.quick(target, f"{target} --param sign=-1", "--limit=output=close", code=1)


BOX = "@dataclasses.dataclass\nclass Box: held: object\nasync def later(): pass"


@pytest.mark.parametrize(
    ("expression", "kind"),
    [
        ("{'tokens': (i for i in [1])}", "generator"),
        ("[Box({'a': (concurrent.futures.Future(),)})]", "Future"),
        ("types.SimpleNamespace(tokens=(i for i in [1]))", "generator"),
        ("enumerate(i for i in [1])", "generator"),
        ("(1.0, map(print, [1]))", "map"),
        ("{'answer': later()}", "coroutine"),
        ("[1.0, (i for i in [1]) if n else 1.0]", "generator"),
    ],
)
def test_work_that_is_handed_back_undone_fails(python, expression, kind):
    error = python.quick(returning(python, expression, BOX), code=3).variants[0]["error"]
    assert f"holds a {kind}, so its work was never done" in error


@pytest.mark.parametrize("held", ["concurrent.futures.Future()", "(i for i in [1])"])
def test_what_an_engine_holds_may_be_its_own_and_is_only_named(python, held):
    target = returning(
        python, "[1.0, engine]", f"class Engine: pass\nengine = Engine()\nengine.own = {held}"
    )
    assert "has not run to its end" in python.quick(target).warnings["unfinished_work"]


def test_a_future_that_was_waited_for_is_done(python):
    setup = "done = concurrent.futures.Future()\ndone.set_result(1)"
    python.quick(returning(python, "[done]", setup))


REMEMBERS = """
    def load(ctx):
        answers, x, forgets = {}, ctx.inputs["x"], ctx.param("forgets", "")
        def call():
            if forgets or x.tobytes() not in answers:
                take(20000)
            take(50)
            return answers.setdefault(x.tobytes(), 1.0)
        return call
"""


@pytest.mark.parametrize("given", ["--shape=x=8", "--input=x=0.5,1.5"])
def test_an_answer_from_a_cache_is_found(exact, given):
    outcome = exact.quick(write_target(exact, REMEMBERS), given)
    assert (
        "takes 20.1 ms, and the repeated one that was timed 50"
        in (outcome.warnings["cached_input"])
    )
    assert "cached_input" not in exact.quick("t.py", given, "--param=forgets=1").warnings


@pytest.mark.long
def test_a_cached_answer_passes_no_gate_on_time(exact):
    variants = (f"{write_target(exact, REMEMBERS)} --param forgets=1", "t.py --name cached")
    flags = ("--shape=x=8", *COUNTS)
    for gate in ("--fail-slower=5%", "--limit=mean=1s"):
        outcome = exact(*variants, gate, *flags, code=4)
        assert "But cached answers from a cache, so its time may mislead." in outcome.out


def test_a_target_has_its_own_inputs_back_when_it_closes(python):
    source = """
        def load(ctx):
            x = ctx.inputs["x"]
            call = lambda: None
            call.close = lambda: open("closed", "w").write(str(x.item()))
            return call
    """
    python.quick(python.write("t.py", source), "--input=x=0.5")
    assert (python.folder / "closed").read_text() == "0.5"


def test_a_cache_of_a_targets_own_input_is_suspected(exact):
    source = """
        import functools
        def load(ctx):
            answer = functools.cache(lambda: take(20000))
            return lambda: answer() or take(1)
    """
    assert "as if it kept" in exact.quick(write_target(exact, source)).warnings["cached_input"]


# `other` leaves a trace of each turn, in place of a device job that ends or a timer that trips.
DISTURBED = """
    import os

    def other(ctx):
        calls = itertools.count()
        def call():
            if next(calls) > 3:
                with open("turns", "a") as file:
                    file.write(".")
            take(int(ctx.param("us")))
        return call

    def disturbed(ctx):
        turns = lambda: os.path.getsize("turns") if os.path.exists("turns") else 0
        before, alone, in_turns = turns(), int(ctx.param("alone")), ctx.param("in_turns")
        def call():
            if turns() > before and in_turns == "hang":
                time.sleep(1000)
            take(int(in_turns) if turns() > before else alone)
        return call
"""


def disturbed(tool, other_us, alone_us, in_turns, *flags):
    write_target(tool, DISTURBED)
    own = f"t.py:disturbed --param alone={alone_us} --param in_turns={in_turns}"
    counts = ("--launches=3", "--warmup=3", "--runs=9")
    return tool(f"t.py:other --param us={other_us}", own, *counts, *flags)


@pytest.mark.parametrize(
    ("other_us", "alone_us", "in_turns"),
    [
        pytest.param(400_000, 600_000, 260_000, id="its device work ends in the other's turn"),
        pytest.param(300, 1000, 5000, id="being stopped trips its timer"),
        pytest.param(600, 1000, "hang", id="being stopped hangs it"),
    ],
)
def test_a_variant_that_turns_disturb_is_measured_alone(exact, other_us, alone_us, in_turns):
    outcome = disturbed(exact, other_us, alone_us, in_turns)
    own = outcome.variants[1]
    assert own["latency_ns"]["max"] == own["latency_ns"]["min"] == 1000 * alone_us
    assert own["speedup"]["verdict"] == "slower" and outcome.result["sampling"]["exclusive"]
    assert "--exclusive" in outcome.warnings["turns_disturb"]
    assert len(own["launches"]) == 3


def test_turns_that_were_asked_for_are_kept_with_a_warning(exact):
    outcome = disturbed(exact, 300, 1000, 5000, "--no-exclusive")
    assert "5.00 ms in turns with the others, and 1.00 ms" in outcome.warnings["turns_disturb"]
    assert not outcome.result["sampling"]["exclusive"]
    assert "in turns than alone, so its time may mislead" in outcome.out


def test_turns_that_change_nothing_go_on(exact):
    outcome = disturbed(exact, 300, 1000, 1000)
    assert "turns_disturb" not in outcome.warnings and not outcome.result["sampling"]["exclusive"]
