"""Full disks, closed pipes, shared folders, odd paths and other locales."""

import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import gguf_models
import models
import numpy as np
import pytest
from harness import CONDA_LLAMAS, QUICK, samples, wait_until

ODD = "mes modèles (日本) 'a' $b [1]"
GGUF = ("--runtime", CONDA_LLAMAS["9222"], "-p0", "-n2", "-t1")


def full(tool, folder):
    return {"LD_PRELOAD": str(tool.build / "tests/surroundings.so"), "FULL_FOLDER": str(folder)}


def take_rescued(said):
    paths = [Path(path) for path in re.findall(r"The result is in (\S+) instead", said)]
    texts = [path.read_text() for path in paths]
    for path in paths:
        path.unlink()
    return texts


def test_a_full_disk_loses_neither_the_old_result_nor_the_new(plain_tool):
    """The temporary folder is on that disk too."""
    tool = plain_tool
    tool.write("r.json", "old")
    flags = ["--json=r.json", "--html=r.html"]
    outcome = tool.raw(tool.puppet(), *QUICK, *flags, env=full(tool, tool.folder), code=2)
    result, page = take_rescued(outcome.err)
    assert "cannot write r.json: No space left" in outcome.err and "takes 500 µs" in outcome.out
    assert len(samples(json.loads(result)["variants"][0])) == 5 and "</html>" in page
    assert (tool.folder / "r.json").read_text() == "old"
    assert sorted(path.name for path in tool.folder.rglob("*")) == ["r.json", "scratch"]


def test_a_suite_on_a_full_disk_rescues_its_job_and_resumes(plain_tool):
    tool = plain_tool
    suite = tool.write("s.yaml", json.dumps({"jobs": {"a": {"variants": tool.puppet()}}}))
    env = full(tool, tool.folder / "s-results/jobs")
    outcome = tool.raw("suite", suite, *QUICK, env=env, code=2)
    assert json.loads(take_rescued(outcome.err)[0])["job"]["name"] == "a"
    assert not list((tool.folder / "s-results/jobs").iterdir())
    assert tool.quick("suite", suite).result["jobs"][0]["status"] == "ok"


def test_a_full_stdout_is_an_error(tool):
    with open("/dev/full", "w") as device:
        outcome = tool.quick(tool.puppet(), stdout=device, code=2)
    assert "No space left" in outcome.err and len(samples(outcome.variants[0])) == 5


def test_a_full_cache_is_named_and_keeps_no_part_of_an_adapter(plain_tool):
    tool, cache = plain_tool, plain_tool.folder / "cache"
    compiler = tool.folder / tool.write("cc", "#!/bin/sh\ncat /bin/sh >/dev/full\n")
    compiler.chmod(0o755)
    env = {"XDG_CACHE_HOME": str(cache), "CC": str(compiler)}
    said = tool.refuses(gguf_models.llama(tool.folder / "m.gguf"), *GGUF, env=env)
    assert "No space left" in said and "XDG_CACHE_HOME" in said
    assert not list((cache / "inferlap").iterdir())


@pytest.mark.parametrize("streams", [["stdout"], ["stderr"], ["stdout", "stderr"]])
def test_a_closed_pipe_loses_no_result(tool, streams):
    reader, writer = os.pipe()
    os.close(reader)
    talker = tool.puppet(fault="noise", at="2")
    pipes = dict.fromkeys(streams, writer)
    outcome = tool.quick(talker, "--verbose", "--csv=-", errors="replace", **pipes)
    os.close(writer)
    assert samples(outcome.variants[0]) == [500_000] * 5


def test_closed_descriptors_lose_no_result(tool):
    outcome = tool.quick(tool.puppet(), preexec_fn=lambda: os.closerange(0, 3))
    assert samples(outcome.variants[0]) == [500_000] * 5


def test_two_runs_share_a_cold_cache_and_one_result_path(plain_tool):
    tool, cache = plain_tool, plain_tool.folder / "cache"
    words = [gguf_models.llama(tool.folder / "m.gguf"), *GGUF, *QUICK, "--json=r.json"]
    for process in [tool.start(*words, env={"XDG_CACHE_HOME": str(cache)}) for _ in range(2)]:
        tool.finish(process, 0)
    assert len(list((cache / "inferlap").iterdir())) == 1
    assert len(samples(tool("report", "r.json").variants[0])) == 5


def test_a_suites_folder_takes_one_run_at_a_time(tool):
    hung = tool.puppet(fault="hang", at="load", journal="journal")
    suite = tool.write("s.yaml", json.dumps({"jobs": {"a": {"variants": hung}}}))
    first = tool.start("suite", suite)
    wait_until(tool.journal)
    assert "another inferlap is running a suite" in tool.refuses("suite", suite)
    assert "another inferlap" in tool.refuses("report", "s-results", "--out=s-results")
    tool.raw("suite", suite, "--dry-run")
    first.send_signal(signal.SIGKILL)
    tool.finish(first, -9)
    tool.write(suite, json.dumps({"jobs": {"a": {"variants": tool.puppet()}}}))
    wait_until(lambda: not list(tool.scratch.iterdir()))
    tool.quick("suite", suite)


def test_every_path_may_have_spaces_and_other_letters(plain_tool):
    tool, odd = plain_tool, plain_tool.folder / ODD
    shutil.copytree(tool.build / "libexec", odd / "libexec")
    shutil.copy(tool.build / "inferlap", odd)
    tool.build = odd
    tool.env |= {"TMPDIR": str(odd), "XDG_CACHE_HOME": str(odd)}
    onnx = models.encoder(odd / "é m.onnx", save_as_external_data=True, location="poids é.bin")
    np.save(odd / "x é.npy", np.ones((1, 4), np.int64))
    script = odd / "ß t.py"
    script.write_text("def load(ctx):\n    return lambda: None\n")
    reports = [f"--{kind}={odd}/é r.{kind}" for kind in ("html", "csv", "markdown", "trace")]
    given = f"--input=input_ids={odd}/x é.npy"
    outcome = tool.quick(onnx, f"{shlex.quote(str(onnx))} -t1", script, given, *reports)
    assert outcome.names == ["é m", "é m threads=1", "ß t"] and len(list(odd.glob("é r.*"))) == 4
    assert shlex.split(outcome.result["command"])[1] == str(onnx)
    assert tool.quick("profile", onnx).variants[0]["profile"]
    gguf = odd / gguf_models.llama(odd / "ü m.gguf")
    assert tool.quick(gguf, *GGUF, "--capture", odd / "ç c").variants[0]["captures"]
    (odd / "à s.yaml").write_text("jobs: {à: {variants: [é m.onnx]}}")
    tool.quick("suite", odd / "à s.yaml")
    assert tool("report", odd / "à s-results").result["jobs"][0]["name"] == "à"


def test_a_path_need_not_be_utf_8(tool):
    name = os.fsdecode(b"mod\xe8le.onnx")
    models.identity(tool.folder / "m.onnx").rename(tool.folder / name)
    assert tool.quick(name).names == ["mod\ufffdle"]


@pytest.fixture(scope="module")
def german(tmp_path_factory):
    folder = tmp_path_factory.mktemp("locales")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", folder / "de_DE.UTF-8"], check=True)
    return {"LOCPATH": str(folder), "LC_ALL": "de_DE.UTF-8"}


def test_a_decimal_comma_changes_no_number(python, german):
    python.write(
        "t.py",
        """\
        import locale
        def load(ctx):
            locale.setlocale(locale.LC_ALL, "")
            ctx.note("half", locale.str(float(ctx.param("x"))))
            def call():
                with ctx.phase("work"):
                    pass
            return call
        """,
    )
    words = ["t.py --param x=0.5", python.puppet(call_us=1500), "--margin=2.5%", "--csv=r.csv"]
    outcome = python.quick("phases", *words, env=german)
    assert outcome.variants[0]["notes"]["half"] == "0,5" and "1.50 ms" in outcome.out
    assert outcome.result["settings"]["margin"]["effective"] == 2.5
    assert len({len(row) for row in csv.reader((python.folder / "r.csv").open())}) == 1
    python.write("r.json", json.dumps(outcome.result))
    assert python.raw("report", "r.json", env=german).out == outcome.out
    assert "a point for decimals" in python.refuses("t.py", "--time=1,5s", env=german)


def test_a_runtime_may_adopt_that_locale(plain_tool, german, encoder):
    tool = plain_tool
    adopt = [f"--env=LD_PRELOAD={tool.build}/tests/surroundings.so", "--env=ADOPT_LOCALE=1"]
    gguf = gguf_models.llama(tool.folder / "m.gguf")
    for words in ([gguf, *GGUF, "-ts", "0.5/0.5"], [encoder]):
        [variant] = tool.quick("profile", *words, *adopt, env=german).variants
        assert sum(node["ns"] for node in variant["profile"]["nodes"]) > 0
