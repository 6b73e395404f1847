"""The files that `history` reads and writes."""

import csv
import io
import json
import os
import shutil
import signal

import nights
import pytest
import results
from harness import QUICK, ROOT, state_of, wait_until
from nights import (
    MS,
    STEP,
    changes,
    checks,
    noisy,
    save,
    save_series,
    series_of,
    variant,
)

SAMPLES = ROOT / "tests/formats/1"


@pytest.fixture
def folder(tool):
    return tool.folder / "nightly"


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
