"""`history`, on results with known figures and on real runs."""

import csv
import io
import json
import os
import re
import shutil
import signal
import subprocess

import nights
import pytest
import results
from harness import QUICK, ROOT, state_of, wait_until
from nights import MIB, noisy, save, save_series, variant

SAMPLES = ROOT / "tests/formats/1"
MS = 1e6
STEP = [10 * MS] * 7 + [11.5 * MS] * 5


@pytest.fixture
def folder(tool):
    return tool.folder / "nightly"


def series_of(outcome, measure="median", **fields):
    wanted = {"measure": measure} | fields
    [found] = [s for s in outcome.result["series"] if all(s.get(k) == wanted[k] for k in wanted)]
    return found


def changes(outcome):
    every = outcome.result["series"]
    return {(s["name"], s["measure"], c["index"]) for s in every for c in s["changes"]}


def checks(outcome):
    return {(c["name"], c["measure"]): c["verdict"] for c in outcome.result["gate"]["checks"]}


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


def paired_nights(folder, baseline, ratios, changed_from=None):
    for i, (ns, ratio) in enumerate(zip(baseline, ratios, strict=True)):
        is_new = changed_from is not None and i >= changed_from
        main = variant("main", ns, model={"sha256": ("b" if is_new else "a") * 64})
        save(folder, i, main, variant("new", ns * ratio, against=main))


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


@pytest.mark.parametrize(("device", "fields"), [("cuda:0", set()), ("cuda:1", {"placement"})])
def test_more_nodes_on_the_same_device_are_no_other_placement(tool, folder, device, fields):
    for night, ns in enumerate(noisy(STEP)):
        part = {"device": device, "nodes": 12} if night >= 7 else {"device": "cuda:0", "nodes": 9}
        save(folder, night, variant("model", ns, placement=[part]))
    [change] = series_of(tool("history", "nightly"))["changes"]
    assert {entry["field"] for entry in change.get("differences", [])} == fields


def test_a_variant_that_is_no_longer_measured_is_not_gated(tool, folder):
    for i, ns in enumerate(noisy([10 * MS] * 12)):
        gone = [variant("old", 10 * MS, memory=(100 + 100 * (i == 8)) * MIB)] * (i < 9)
        save(folder, i, variant("model", ns), *gone)
    outcome = tool("history", "nightly", "--limit=memory=+5%")
    assert checks(outcome) == {("model", "memory"): "pass"}
    assert "old is not among the newest" in outcome.warnings["not_gated"]


def test_other_files_are_named_and_skipped(tool, folder):
    first, *_ = save_series(folder, noisy(STEP))
    shutil.copy(first, folder / "latest.json")
    shutil.copy(SAMPLES / "diff.json", folder)
    (folder / "loop").symlink_to(folder)
    (folder / "index.html").write_text("<html>")
    os.mkfifo(folder / "pipe.json")
    saved = json.loads(first.read_text())
    others = {
        "package.json": '{"name": "x"}',
        "cut.json": (SAMPLES / "run.json").read_text()[:9000],
        "empty.json": "",
        "newer.json": json.dumps(saved | {"format": 2}),
        "undated.json": json.dumps(saved | {"created": "yesterday"}),
    }
    for name, text in others.items():
        (folder / name).write_text(text)
    outcome = tool("history", "nightly", "--verbose")
    skipped = {*others, "diff.json", "pipe.json"}
    assert {os.path.basename(path) for path in outcome.result["skipped"]} == skipped
    assert all(name in outcome.err for name in skipped)
    assert changes(outcome) == {("model", "median", 7)}
    assert outcome.result["history"]["results"] == 12


def test_what_cannot_be_a_history_is_refused(tool, folder):
    assert "takes saved results" in tool.refuses("history")
    assert "nightly does not exist" in tool.refuses("history", "nightly")
    folder.mkdir()
    assert "there is no result in nightly" in tool.refuses("history", "nightly")
    [path] = save_series(folder, [MS])
    before = path.read_text()
    assert "a file that this command reads" in tool.refuses("history", "nightly", "--csv", path)
    assert path.read_text() == before
    for _ in range(2):
        assert not tool.raw("history", "nightly", "--json=nightly/history.json").err


def test_a_history_past_its_limit_is_refused(plain_tool):
    for night in range(41):
        many = [variant(f"m{night}-{i}", MS) for i in range(250)]
        save(plain_tool.folder / "nightly", night, *many)
    assert "limit of 20000 series" in plain_tool.refuses("history", "nightly")


def test_ctrl_c_ends_it_and_leaves_an_earlier_report(tool, folder):
    save_series(folder, [MS])
    os.mkfifo(tool.folder / "pipe")
    tool.write("page.html", "old")
    process = tool.start("history", "nightly", "pipe", "--html=page.html")
    with open(tool.folder / "pipe", "w"):
        wait_until(lambda: state_of(process.pid) == "S")
        process.send_signal(signal.SIGINT)
        process.wait(60)
    tool.finish(process, 130)
    assert (tool.folder / "page.html").read_text() == "old"


def test_the_folders_of_a_suite_give_a_series_for_each_job(tool):
    jobs = [{"name": name, "variants": [tool.puppet()]} for name in ("a", "b")]
    tool.write("s.yaml", json.dumps({"jobs": jobs}))
    for night, out in enumerate(["nightly/1", "nightly/2", "nightly/2"]):
        tool.raw("suite", "s.yaml", *QUICK, "--out", out, "--label", f"night {night}")
    outcome = tool("history", "nightly", "--limit=median=+5%")
    for job in "ab":
        labels = [point["label"] for point in series_of(outcome, job=job)["points"]]
        assert labels == ["night 0", "night 1", "night 2"]
    assert checks(outcome) == {(f"{job}/puppet", "median"): "pass" for job in "ab"}


def test_the_files_of_llama_bench_make_a_series(tool, folder):
    folder.mkdir()
    for i, ns in enumerate(noisy(STEP)):
        row = {"n_prompt": 0, "n_gen": 16, "avg_ns": ns, "samples_ns": [round(ns)] * 3}
        row |= {"model_filename": "m.gguf", "test_time": nights.when(i), "build_commit": str(i > 6)}
        (folder / f"{12 - i}.jsonl").write_text(json.dumps(row) + "\n")
    outcome = tool("history", "nightly")
    [change] = series_of(outcome, "tokens_per_second")["changes"]
    assert (change["index"], change["verdict"]) == (7, "worse")
    assert "m tg16 got slower" in outcome.out and "the runtime" in outcome.out


@pytest.mark.parametrize(
    ("experiment", "measure", "at"),
    [
        ("run", "median", None),
        ("throughput", "requests_per_second", "within p90=50ms"),
        ("idle", "median", "after 300 ms"),
        ("dispatch", "median", "at 1024 steps"),
        ("phases", "memory", None),
        ("profile", "median", None),
        ("tune", "median", None),
        ("suite", "median", None),
    ],
)
def test_every_kind_of_result_is_followed(tool, experiment, measure, at):
    found = tool("history", SAMPLES / f"{experiment}.json").result["series"]
    assert (measure, at) in {(series["measure"], series.get("at")) for series in found}
    # Calls that were made alone say nothing of a server under load.
    assert experiment != "throughput" or "median" not in {series["measure"] for series in found}


def test_a_measure_that_was_not_saved_comes_from_the_samples(tool, folder):
    folder.mkdir()
    for i in range(8):
        own = results.variant("model", MS, calls=20, seed=i)
        own = results.with_tail(own, 10, 5 * MS) if i > 3 else own
        results.save(folder / f"{i}.json", own, created=nights.when(i))
    assert ("model", "p95", 4) in changes(tool("history", "nightly", "--measure=p95"))


def test_a_saved_history_gives_the_same_reports_and_text_stays_text(tool, folder):
    for i, ns in enumerate(noisy(STEP)):
        own = variant(results.HOSTILE, ns, model={"path": results.HOSTILE + str(i > 6)})
        save(folder, i, own, label=results.HOSTILE, commit=results.HOSTILE + str(i))
    kinds = "json", "html", "markdown", "csv", "bmf"
    live = tool.raw("history", "nightly", *(f"--{kind}=live.{kind}" for kind in kinds))
    again = tool.raw("report", "live.json", *(f"--{kind}=again.{kind}" for kind in kinds))
    assert live.out == again.out and "\x1b" not in live.out
    for kind in kinds:
        text = (tool.folder / f"live.{kind}").read_text()
        assert text == (tool.folder / f"again.{kind}").read_text() and "\x1b" not in text
        assert "<script" not in text or kind not in ("html", "markdown")
    rows = list(csv.DictReader(io.StringIO((tool.folder / "live.csv").read_text("utf-8-sig"))))
    assert len(rows) == 24 and rows[0]["label"].startswith("'=")


def test_bmf_has_each_variant_that_ran(tool):
    broken = tool.puppet("broken", fault="fail", at="load")
    flags = "--launches=2", "--warmup=1", "--runs=5", "--measure=first", "--bmf=out.json"
    [ran, _] = tool(tool.puppet(), broken, *flags, code=3).variants
    metrics = json.loads((tool.folder / "out.json").read_text())
    assert list(metrics) == ["puppet"]
    assert list(metrics["puppet"]) == ["latency", "load", "first", "mean", "memory"]
    memory = ran["measures"]["memory"]
    assert metrics["puppet"]["latency"]["value"] == 500_000
    assert metrics["puppet"]["memory"] == {
        "value": memory["value"],
        "lower_value": memory["low"],
        "upper_value": memory["high"],
    }
    served = json.loads(tool.raw("report", SAMPLES / "throughput.json", "--bmf=-").out)
    assert served["minilm within p90=50ms"]["throughput"]["value"] == pytest.approx(109.4, 1e-3)
    jobs = json.loads(tool.raw("report", SAMPLES / "suite.json", "--bmf=-", code=3).out)
    assert "fusion/resnet18" in jobs
    assert "no figures to follow" in tool.refuses("report", SAMPLES / "diff.json", "--bmf=b.json")
