"""The changes that `history` finds, in results with known figures and in real runs."""

import json
import shutil
import subprocess

import nights
import pytest
from harness import QUICK
from nights import (
    MIB,
    MS,
    STEP,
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


@pytest.mark.quick
def test_a_step_has_its_place_its_size_and_what_else_changed(tool, folder):
    for i, ns in enumerate(noisy(STEP)):
        own = variant("model", ns, runtime={"name": "ort", "version": "1.2" if i < 7 else "1.3"})
        save(folder, i, own, commit=f"{i:x}" * 40, label=f"v{i}")
    outcome = tool("history", "nightly")
    assert changes(outcome) == {("model", "median", 7)}
    series = series_of(outcome)
    [change] = series["changes"]
    assert change["change"]["low"] < 1.15 < change["change"]["high"] < 1.18
    assert change["differences"] == [
        {"name": "model", "field": "runtime.version", "old": "1.2", "new": "1.3"}
    ]
    assert [point["label"] for point in series["points"]] == [f"v{i}" for i in range(12)]
    assert outcome.out.startswith("model got slower on 2026-01-08: its median changed by +1")
    assert "result 8 of 12 (v7), in commits 6666666..7777777" in outcome.out
    assert "Also changed then: the runtime." in outcome.out and "▇" in outcome.out


@pytest.mark.parametrize("after, is_doubted", [(163, True), (174, True), (200, False)])
def test_a_small_step_in_memory_may_be_the_file_cache(tool, folder, after, is_doubted):
    for i, ns in enumerate(noisy([10 * MS] * 12)):
        save(folder, i, variant("model", ns, memory=(168 if i < 7 else after) * MIB))
    outcome = tool("history", "nightly")
    assert changes(outcome) == {("model", "memory", 7)}
    assert ("file cache" in outcome.answer) == is_doubted


def test_twelve_runs_of_the_program_keep_their_order_and_show_one_change(tool, folder):
    folder.mkdir()
    for i in range(12):
        puppet = tool.puppet(call_us=1000 if i < 7 else 1150)
        tool.raw(puppet, *QUICK, "--label", f"run {i}", "--json", f"nightly/{(5 * i) % 12}.json")
    outcome = tool("history", "nightly")
    series = series_of(outcome)
    assert [point["label"] for point in series["points"]] == [f"run {i}" for i in range(12)]
    assert [change["index"] for change in series["changes"]] == [7]
    assert series["changes"][0]["change"]["value"] == pytest.approx(1.15)
    assert "the setting param" in outcome.out and "So did its mean" in outcome.out


def test_a_run_records_its_commit(tool):
    def git(*words):
        names = "-c", "user.name=test", "-c", "user.email=test@localhost"
        return subprocess.check_output(["git", *names, *words], cwd=tool.folder, text=True).strip()

    assert "commit" not in tool.quick(tool.puppet()).result
    assert tool.quick(tool.puppet(), env={"GITHUB_SHA": "b" * 40}).result["commit"] == "b" * 40
    git("init", "-q")
    assert "commit" not in tool.quick(tool.puppet()).result
    git("add", tool.write("a.txt", "a"))
    git("commit", "-qm", "first")
    result = tool.quick(tool.puppet(), env={"GITHUB_SHA": "b" * 40}).result
    assert (result["commit"], result.get("uncommitted")) == (git("rev-parse", "HEAD"), None)
    tool.write("a.txt", "b")
    assert tool.quick(tool.puppet()).result["uncommitted"]
    result = tool.quick(tool.puppet(), "--commit=r1234").result
    assert (result["commit"], result.get("uncommitted")) == ("r1234", None)


def test_times_are_compared_as_times(tool, folder):
    times = ["2026-01-01T12:00:00+09:00", "2026-01-01T04:00:00Z", "2026-01-01 00:00:00-05:00"]
    for i, created in enumerate(times):
        save(folder, i, variant("model", (i + 1) * MS), created=created)
    assert [p["value"] / MS for p in series_of(tool("history", "nightly"))["points"]] == [1, 2, 3]


def test_a_paired_ratio_shows_a_step_that_the_machine_hides(tool, folder):
    paired_nights(folder, noisy([10 * MS] * 12, 0.25), noisy([1] * 7 + [1.08] * 5, 0.005, 1))
    outcome = tool("history", "nightly")
    assert changes(outcome) == {("new", "median", 7)}
    assert series_of(outcome, name="new")["baseline"] == "main" and "against main" in outcome.out


def test_a_baseline_that_gains_is_no_loss_of_the_other(tool, folder):
    main = noisy([10 * MS] * 7 + [8 * MS] * 5, 0.005)
    paired_nights(folder, main, noisy([1] * 7 + [1.25] * 5, 0.005, 1), changed_from=7)
    assert changes(tool("history", "nightly")) == {("main", "median", 7)}


def test_what_moves_both_with_no_recorded_cause_is_told_as_the_machines(tool, folder):
    paired_nights(folder, noisy(STEP), noisy([1] * 12, 0.005, 1))
    outcome = tool("history", "nightly")
    assert not changes(outcome) and "moved together on 2026-01-08, by +1" in outcome.answer
    assert [change["index"] for change in series_of(outcome, name="main")["shared_changes"]] == [7]
    paired_nights(folder, noisy(STEP), noisy([1] * 12, 0.005, 1), changed_from=7)
    assert changes(tool("history", "nightly")) == {("main", "median", 7), ("new", "median", 7)}
    paired_nights(folder, noisy(STEP), noisy([10 * MS / ns for ns in STEP], 0.005, 1))
    assert changes(tool("history", "nightly")) == {("main", "median", 7)}


def test_a_sweep_of_one_model_is_followed_by_its_own_times(tool, folder):
    for i, ns in enumerate(noisy(STEP)):
        one = variant("m threads=1", ns, sweep={"argument": 0})
        save(folder, i, one, variant("m threads=2", ns / 2, against=one, sweep={"argument": 0}))
    assert {name for name, _, _ in changes(tool("history", "nightly"))} == {
        "m threads=1",
        "m threads=2",
    }


@pytest.mark.parametrize("other", [{"cpu": "Other CPU"}, {"name": "twin"}, {"logical_cpus": 4}])
def test_machines_are_kept_apart(tool, folder, other):
    save_series(folder, noisy([10 * MS] * 12))
    save_series(folder, noisy([2 * ns for ns in STEP]), minutes=5, host=nights.HOST | other)
    outcome = tool("history", "nightly")
    medians = [s for s in outcome.result["series"] if s["measure"] == "median"]
    assert sorted((len(s["points"]), len(s["changes"])) for s in medians) == [(12, 0), (12, 1)]
    assert all(s["host"] in outcome.out for s in medians)


def test_runners_that_change_their_name_are_one_machine(tool, folder):
    for i, ns in enumerate(noisy(STEP)):
        save(folder, i, variant("model", ns), host=nights.HOST | {"name": f"runner-{i}"})
    outcome = tool("history", "nightly")
    assert changes(outcome) == {("model", "median", 7)}
    assert "Nothing else that is recorded changed" in outcome.out


def test_two_commands_with_one_name_are_two_series(tool, folder):
    for i, ns in enumerate(noisy([10 * MS] * 8)):
        for threads in (1, 4):
            settings = {"threads": {"effective": threads, "source": "flag"}}
            save(folder, i, variant("model", ns / threads, settings=settings), minutes=threads)
    outcome = tool("history", "nightly", "--limit=median=+10%")
    assert checks(outcome) == {(f"model (threads={n})", "median"): "pass" for n in (1, 4)}


def test_what_is_no_lasting_step_is_not_called_one(tool, folder):
    levels = [10 * MS] * 20
    levels[5] = levels[19] = 20 * MS
    paths = save_series(folder, noisy(levels))
    outcome = tool("history", "nightly")
    assert not changes(outcome) and paths[5].name in outcome.out
    assert outcome.out.startswith("The newest median of model stands out")
    shutil.rmtree(folder)
    save_series(folder, noisy([10 * MS * 1.02 ** max(i - 20, 0) for i in range(40)]))
    out = tool("history", "nightly").out
    assert "gradually got slower" in out and "That is result" not in out


def test_how_a_result_was_saved_or_where_its_model_lay_is_no_change(tool, folder):
    for i, ns in enumerate(noisy([10 * MS] * 9 + [14 * MS])):
        settings = {name: {"effective": 2, "source": "flag"} for name in ("threads", "batch")}
        model = {"path": f"/builds/{i}/m.onnx", "sha256": "a" * 64}
        main = variant("main", ns, settings=settings, model=model)
        path = save(folder, i, main, variant("new", ns, against=main))
    again = json.loads(path.read_text(), parse_int=float)
    path.write_text(json.dumps(again, sort_keys=True))
    assert checks(tool("history", "nightly", "--limit=median=+5%")) == {("new", "median"): "pass"}


def test_too_few_results_rule_nothing_out(tool, folder):
    save_series(folder, [10 * MS, 10 * MS, 20 * MS, 20 * MS])
    assert tool("history", "nightly").out.startswith("Too few results to find a change")


@pytest.mark.parametrize(("device", "fields"), [("cuda:0", set()), ("cuda:1", {"placement"})])
def test_more_nodes_on_the_same_device_are_no_other_placement(tool, folder, device, fields):
    for night, ns in enumerate(noisy(STEP)):
        part = {"device": device, "nodes": 12} if night >= 7 else {"device": "cuda:0", "nodes": 9}
        save(folder, night, variant("model", ns, placement=[part]))
    [change] = series_of(tool("history", "nightly"))["changes"]
    assert {entry["field"] for entry in change.get("differences", [])} == fields
