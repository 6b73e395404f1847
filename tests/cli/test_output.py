import contextlib
import json
import os
import pty
import resource
import shutil

import pytest
from harness import QUICK

pytestmark = pytest.mark.quick


def on_terminal(tool, *arguments, env=None):
    ours, theirs = pty.openpty()
    process = tool.start(*arguments, stdout=theirs, stderr=theirs, env=env)
    os.close(theirs)
    shown = b""
    with contextlib.suppress(OSError):
        while chunk := os.read(ours, 4096):
            shown += chunk
    os.close(ours)
    tool.finish(process, 0)
    return shown.decode()


def test_verbose_has_every_figure(tool, encoder):
    out = tool(encoder, encoder, "--launches", "2", "--warmup", "1", "--runs", "150", "-v").out
    for heading in [
        "load",
        "first",
        "median",
        "mean",
        "stddev",
        "min",
        "p90",
        "p99",
        "max",
        "memory",
    ]:
        assert f" {heading}" in out
    assert "input_ids[1,128], attention_mask[1,128]" in out
    assert "by default: batch_size=1, sequence_length=128" in out
    assert "\033" not in out


def test_colour_and_progress_are_for_terminals(tool):
    arguments = tool.puppet(), "--time", "1min", "--launches", "2", "--warmup", "0", "--runs", "5"
    shown = on_terminal(tool, *arguments)
    assert "\033[1m" in shown
    assert "s left · launch 1" in shown
    assert "\r\033[KIn the median" in shown
    assert "\033[0m" not in on_terminal(tool, *arguments, env={"NO_COLOR": "1"})
    assert "\033" not in on_terminal(tool, *arguments, "--no-progress", "--color", "never")
    assert "\033" not in on_terminal(tool, *arguments, env={"TERM": "dumb"})
    assert "\033[1m" in tool(*arguments, "--color", "always").out


def test_a_name_stays_text(tool, encoder):
    name = os.fsdecode(b"\x1b]0;%n\x07\xff.onnx")
    shutil.copy(tool.folder / encoder, tool.folder / name)
    outcome = tool.quick(name)
    assert outcome.names == ["\x1b]0;%n\x07\ufffd"]
    assert "\\x1b]0;%n\\x07\ufffd takes" in outcome.out


def test_json_on_stdout_is_all_of_stdout(tool):
    outcome = tool.raw(tool.puppet(fault="chat", at="1"), *QUICK, "--json", "-", "--verbose")
    result = json.loads(outcome.out)
    assert (result["format"], result["experiment"], result["seed"]) == (1, "run", 0)
    assert "log line 1" in outcome.err


@pytest.mark.parametrize(
    ("path", "message"),
    [
        ("no/such/r.json", "folder does not exist"),
        (".", "names a folder"),
        ("encoder.onnx", "write over a model"),
    ],
)
def test_output_paths_are_checked_before_measuring(tool, encoder, path, message):
    before = (tool.folder / encoder).read_bytes()
    assert message in tool.raw("--json", path, tool.puppet(journal="journal"), code=2).err
    assert not tool.journal()
    assert (tool.folder / encoder).read_bytes() == before


def test_saving_goes_through_links_and_keeps_permissions(tool):
    real = tool.folder / "real.json"
    real.write_text("old")
    real.chmod(0o640)
    (tool.folder / "link.json").symlink_to(real)
    tool.raw(tool.puppet(), *QUICK, "--json", "link.json")
    assert json.loads(real.read_text())["format"] == 1
    assert real.stat().st_mode & 0o777 == 0o640


def test_a_failed_save_leaves_the_old_file_and_prints_the_table(tool):
    (tool.folder / "r.json").write_text("old")

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))

    outcome = tool.raw(tool.puppet(), *QUICK, "--json", "r.json", code=2, preexec_fn=limit)
    assert "cannot write r.json" in outcome.err
    assert "puppet takes 500 µs" in outcome.out
    assert (tool.folder / "r.json").read_text() == "old"
    assert sorted(path.name for path in tool.folder.iterdir()) == ["r.json", "scratch"]


def test_a_result_that_cannot_be_saved_is_rescued(tool):
    outcome = tool.raw(tool.puppet(), *QUICK, "--json", "/dev/full", code=2)
    [rescued] = tool.scratch.iterdir()
    assert str(rescued) in outcome.err
    assert json.loads(rescued.read_text())["format"] == 1
