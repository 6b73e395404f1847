"""`history --limit`: the newest results against the level before them."""

import os
import re

import nights
import pytest
from nights import (
    MIB,
    MS,
    changes,
    checks,
    noisy,
    paired_nights,
    save,
    save_series,
    series_of,
    variant,
)


@pytest.fixture
def folder(tool):
    return tool.folder / "nightly"


@pytest.mark.parametrize(
    ("newest_ms", "limit", "code"),
    [
        (10, "median=+5%", 0),
        (12, "median=+5%", 1),
        (10.5, "median=+5%", 4),
        (12, "median=13ms", 0),
        (12, "median=11ms", 1),
        (12, "memory=+1%", 0),
        (12, "p99=+5%", 2),
    ],
)
def test_the_gate_holds_the_newest_against_the_level_before_it(
    tool, folder, newest_ms, limit, code
):
    save_series(folder, [*noisy([20 * MS] * 6 + [10 * MS] * 9), newest_ms * MS])
    outcome = tool("history", "nightly", "--limit", limit, code=code)
    assert outcome.out.startswith("The gate")


def test_a_gate_with_little_behind_it_does_not_pass(tool, folder):
    save_series(folder, [10 * MS])
    assert "no earlier result" in tool("history", "nightly", "--limit=median=+5%", code=4).out
    save_series(folder, [10 * MS] * 2)
    assert "cannot show the noise" in tool("history", "nightly", "--limit=median=+5%", code=4).out
    save_series(folder, noisy([10 * MS] * 9))
    save(folder, 9, variant("model", 5 * MS), host={"cpu": "Other CPU"})
    save(folder, 9, variant("other", MS), minutes=1)
    outcome = tool("history", "nightly", "--limit=median=+5%", code=4)
    assert "first on this machine" in outcome.out and "not_gated" in outcome.warnings
    assert "does not follow output" in tool.refuses("history", "nightly", "--limit=output=match")


def test_a_slow_machine_does_not_fail_a_paired_gate_and_a_slow_baseline_does(tool, folder):
    main = [*noisy([10 * MS] * 9), 14 * MS]
    paired_nights(folder, main, noisy([1] * 10, 0.005))
    outcome = tool("history", "nightly", "--limit=median=+5%")
    assert checks(outcome) == {("new", "median"): "pass"} and "baseline_moved" in outcome.warnings
    paired_nights(folder, main, noisy([1] * 10, 0.005), changed_from=9)
    outcome = tool("history", "nightly", "--limit=median=+5%", code=1)
    assert set(checks(outcome).values()) == {"fail"}


@pytest.mark.parametrize(
    ("spoil", "code", "said"),
    [
        (lambda own: own.update(status="failed", error="it crashed"), 3, "failed in the newest"),
        (lambda own: own.update(doubt="answers from a cache"), 4, "may mislead"),
        (lambda own: own["measures"]["median"].update(low=5e6, high=2e7), 4, "may or may not"),
        (
            lambda own: own.update(inputs=[{"name": "x", "type": "f32", "shape": [1]}]),
            4,
            "other inputs",
        ),
        (lambda own: own["measures"].pop("memory"), 4, "the newest result lacks it"),
    ],
)
def test_a_newest_result_that_cannot_be_trusted_does_not_pass(tool, folder, spoil, code, said):
    save_series(folder, noisy([10 * MS] * 9))
    newest = variant("model", 10 * MS)
    spoil(newest)
    save(folder, 9, newest)
    limits = "--limit=median=+10%", "--limit=memory=+10%"
    assert said in tool("history", "nightly", *limits, code=code).out
    tool("history", "nightly")


def test_a_recent_file_that_is_damaged_does_not_pass_on_the_one_before(tool, folder):
    first, *others, last = save_series(folder, noisy([10 * MS] * 9))
    save(folder, 8, variant("later job", MS), minutes=5)
    first.write_text(first.read_text()[:200])
    tool("history", "nightly", "--limit=median=+9%")
    last.write_text(last.read_text()[:200])
    assert "recent, and damaged" in tool("history", "nightly", "--limit=median=+9%", code=4).out
    last.write_text("")
    for path in others:
        os.utime(path, (0, 0))
    assert "recent, and damaged" in tool("history", "nightly", "--limit=median=+9%", code=4).out


def test_every_command_of_a_night_is_gated(tool, folder):
    """Both have the reference, and each has its own commit."""
    for i, ns in enumerate(noisy([10 * MS] * 9)):
        for minutes, name in enumerate("ab"):
            main = variant("main", ns)
            own = variant(name, ns * (3 if (i, name) == (8, "a") else 1), against=main)
            save(folder, i, main, own, minutes=minutes, commit=f"{i}{name}")
    outcome = tool("history", "nightly", "--limit=median=+10%", code=1)
    assert checks(outcome) == {("a", "median"): "fail", ("b", "median"): "pass"}


@pytest.mark.parametrize(("other", "code"), [({}, 0), ({"cpu": "Other CPU"}, 3)])
def test_only_a_later_result_of_its_own_machine_clears_a_failure(tool, folder, other, code):
    save_series(folder, noisy([10 * MS] * 9), minutes=5)
    failed = {"name": "model", "status": "failed", "error": "it crashed"}
    save(folder, 8, failed, host=nights.HOST | other)
    tool("history", "nightly", "--limit=median=+10%", code=code)


def test_a_date_in_the_future_does_not_turn_the_gate_off(tool, folder):
    save_series(folder, noisy([10 * MS] * 9 + [20 * MS]))
    save(folder, 20, variant("model", 10 * MS), created="2950-01-01")
    assert "future_result" in tool("history", "nightly", "--limit=median=+10%", code=4).warnings


@pytest.mark.parametrize("earlier", [4, 12])
def test_a_slowdown_fails_until_it_is_a_change_at_its_own_date(tool, folder, earlier):
    for slow in (1, 2, 3):
        save_series(folder, noisy([10 * MS] * earlier + [15 * MS] * slow))
        outcome = tool("history", "nightly", "--limit=median=+10%", code=1)
        assert changes(outcome) == ({("model", "median", earlier)} if slow == 3 else set())
        assert ("stands out" in outcome.answer) == (slow < 3)


@pytest.mark.parametrize("ratio", [1, 0.6])
def test_where_the_baseline_changed_a_variants_own_figure_tells(tool, folder, ratio):
    main = noisy([10 * MS] * 7 + [20 * MS] * 5, 0.005)
    paired_nights(folder, main, noisy([1] * 7 + [ratio] * 5, 0.005, 1), changed_from=7)
    [change] = series_of(tool("history", "nightly"), name="new")["changes"]
    assert change["change"]["value"] == pytest.approx(2 * ratio, rel=0.02)
    assert (change["index"], change["verdict"], change.get("paired")) == (7, "worse", None)


def with_tail(name, median_ns, has_tail, against=None):
    made = variant(name, median_ns, against=against)
    if has_tail:
        made["measures"]["p99"] = nights.figure(2 * median_ns)
        if against:
            made["measures"]["p99"]["change"] = made["measures"]["median"]["change"]
    return made


@pytest.mark.parametrize("nights_with_tail", [0, 4, 8])
def test_a_variant_that_got_too_slow_to_have_its_tail_never_passes(tool, folder, nights_with_tail):
    for night, ns in enumerate(noisy([10 * MS] * 9)):
        slow = with_tail("slow", ns, night < nights_with_tail)
        save(folder, night, with_tail("quick", ns, True), slow)
    outcome = tool("history", "nightly", "--limit=p99=+20%", code=4)
    assert checks(outcome) == {("quick", "p99"): "pass", ("slow", "p99"): "undecided"}
    assert "--measure p99" in outcome.warnings["too_few_calls"]
    assert ("its last figure" in outcome.out) == bool(nights_with_tail)
    if nights_with_tail:
        assert re.search(
            f"p99 +[▁-█]{{{nights_with_tail}}}·{{{9 - nights_with_tail}}} ", outcome.out
        )


def test_a_baseline_is_a_yardstick_in_a_time_that_the_other_lacks(tool, folder):
    for night, ns in enumerate(noisy([10 * MS] * 8 + [20 * MS])):
        main = with_tail("main", ns, True)
        save(folder, night, main, with_tail("new", ns, night < 8, against=main))
    outcome = tool("history", "nightly", "--limit=p99=+20%", code=4)
    assert checks(outcome) == {("new", "p99"): "undecided"}


def test_a_gate_fails_on_the_night_that_a_change_is_found(tool, folder):
    save_series(folder, [ratio * MS for ratio in (9.77, 9.67, 10.55, 9.65, 17.8, 18.4, 17.5)])
    outcome = tool("history", "nightly", "--limit=median=+20%", code=1)
    assert [change["index"] for change in series_of(outcome)["changes"]] == [4]


def test_a_handful_of_results_has_the_noise_that_its_gate_goes_by(tool, folder):
    save_series(folder, [14 * MS, 10 * MS, 10.02 * MS, 10.01 * MS])
    outcome = tool("history", "nightly", "--limit=median=+10%", code=4)
    assert series_of(outcome)["noise"] > 0.1 and "so few results" in outcome.out


def test_the_newest_results_are_not_said_to_have_passed(tool, folder):
    save_series(folder, noisy([10 * MS] * 8 + [22 * MS] * 2))
    outcome = tool("history", "nightly")
    assert "x its level" in outcome.out and "not for long" not in outcome.out


def test_a_variant_that_is_no_longer_measured_is_not_gated(tool, folder):
    for i, ns in enumerate(noisy([10 * MS] * 12)):
        gone = [variant("old", 10 * MS, memory=(100 + 100 * (i == 8)) * MIB)] * (i < 9)
        save(folder, i, variant("model", ns), *gone)
    outcome = tool("history", "nightly", "--limit=memory=+5%")
    assert checks(outcome) == {("model", "memory"): "pass"}
    assert "old is not among the newest" in outcome.warnings["not_gated"]
