"""Reports and help at a glance. The harness holds every report of every test to its width."""

import json
import re
import subprocess

import pytest
import results
from harness import BUILD, ROOT, too_wide, write_target

SAMPLES = sorted((ROOT / "tests/formats/1").glob("*.json"))
REFERENCE = (ROOT / "docs/reference/commands.md").read_text()
COMMANDS = re.findall(r"^\| `(\w+)", REFERENCE.partition("## Exit")[0], re.MULTILINE)
SCREEN_LINES = 23


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_every_report_fits_any_width_and_verbose_loses_no_figure(plain_tool, sample):
    figures = []
    for columns in ("40", "80", "1000"):
        for flags in ([], ["--verbose"]):
            shown = plain_tool.raw("report", sample, *flags, env={"COLUMNS": columns}, code=(0, 3))
        figures.append(set(re.findall(r"\d+\.\d+(?= [µm]?s\b)", shown.out.flat)))
    assert figures[1] == figures[2]


def test_help_is_one_screen_and_then_only_a_commands_own_flags(plain_tool):
    assert len(plain_tool.raw("-h").out.splitlines()) <= SCREEN_LINES
    listed = set()
    for command in COMMANDS:
        short, whole = (plain_tool.raw(command, flag).out for flag in ("-h", "--help"))
        assert len(short.splitlines()) <= SCREEN_LINES
        assert whole == plain_tool.raw("help", command).out
        flags = set(re.findall(r"^  (?:-\w+, )?--(?:\[no-\])?([\w-]+)", whole, re.MULTILINE))
        assert set(re.findall(r"^  (?:-\w+, )?--([\w-]+)", short, re.MULTILINE)) <= flags
        assert ("goal" in flags, "slurm" in flags) == (command == "tune", command == "suite")
        assert "threads" not in flags or command not in ("history", "diff", "report", "suite")
        listed |= flags
    topics = re.search(r"one engine: (.*?)\.", plain_tool.raw("--help").out.flat)[1].split(", ")
    for topic in topics:
        listed |= set(re.findall(r"--(?:\[no-\])?([\w-]+)", plain_tool.raw("help", topic).out))
    assert set(re.findall(r"^\| `(?:-\w+, )?--(?:\[no-\])?([\w-]+)", REFERENCE, re.M)) <= listed
    assert "realtime_factor" in plain_tool.raw("help", "measures").out
    assert "Did you mean 'history'" in plain_tool.raw("help", "histroy", code=2).err


def test_the_reference_is_that_of_the_tables():
    made = subprocess.check_output([BUILD / "inferlap", "generate", "markdown"], text=True)
    assert made == REFERENCE, "run 'make format'"


def test_the_answer_comes_first_and_then_one_table_with_the_median(tool):
    out = tool.quick(tool.puppet("a"), tool.puppet("b", call_us=250)).out
    answer, table, conditions = out.split("\n\n")
    assert answer.startswith("In the median, b is 2.00x faster than a")
    assert table.split()[0] == "median" and "launch" in conditions and "stddev" not in out


def test_a_sweep_has_its_settings_as_columns_a_short_answer_and_a_curve(tool):
    sweeps = "--sweep=param.call_us=100,200,400,800", "--sweep=env.MODE=a,b"
    puppet = f"{tool.build}/tests/puppet.so"
    flags = f"--env=LD_PRELOAD={puppet}", "--launches=2", "--warmup=1", "--runs=3"
    out = tool(puppet, *sweeps, *flags, "--html=page.html").out
    answer, table, _ = out.split("\n\n")
    title, heading, *rows = table.splitlines()
    assert len(answer.splitlines()) <= 4 and "6 slower, 1 the same" in out
    assert (title, set(heading.split()[:2]), len(rows)) == ("puppet", {"call_us", "MODE"}, 8)
    page = (tool.folder / "page.html").read_text()
    assert "<h2>median by call_us</h2>" in page and page.count(' curve"') == 6


def test_a_sweep_over_sizes_names_no_fastest(tool, encoder):
    out = tool.quick(encoder, "--dim=sequence_length=8,16,32,64").out
    assert out.startswith("In the median, a call takes from") and "fastest" not in out


def test_two_models_in_a_sweep_have_one_table(tool, encoder):
    twin = f"{encoder} --name a_longer_name"
    outcome = tool.quick(encoder, twin, "--threads=1,2", "--dim=sequence_length=8,16")
    assert "Against encoder at the same settings" in outcome.answer
    assert len(outcome.out.split("\n\n")) == 3


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "The outputs match."),
        ({"output": {"verdict": "differs", "against": "v0"}}, "The output differs in v3."),
        ({"drift": {"verdict": "close", "against": "v3"}}, "drifts after the first call in v3."),
    ],
)
def test_many_variants_do_not_hide_one_whose_output_is_off(tool, fields, said):
    many = [results.variant(f"v{i}", 1e6) for i in range(6)]
    for own in many[1:]:
        own["output"] = {"verdict": "match", "against": "v0"}
    many[3] |= fields
    answer = tool.raw("report", results.save(tool.folder / "r.json", *many)).answer
    assert said in answer and ("match" in answer) == (not fields)


def test_many_variants_do_not_hide_the_stalls_of_the_fastest(exact):
    source = """
        def load(ctx):
            calls, us = itertools.count(), int(ctx.param("us"))
            return lambda: take(50 * us if us < 500 and next(calls) % 5 == 0 else us)
    """
    sweep = "--sweep=param.us=500,400,300,200,100"
    answer = exact(write_target(exact, source), sweep, "--launches=4", "--runs=100").answer
    assert answer.startswith("us=100 is the fastest") and "us=100: its" in answer


def test_the_bar_of_a_phase_is_as_long_as_its_share(exact):
    """One is seldom slow, and one repeats around it: neither's share is its median's span."""
    source = """
        def load(ctx):
            calls = itertools.count()
            def call():
                with ctx.phase("often"): take(100)
                with ctx.phase("seldom"): take(3000 if next(calls) % 10 == 0 else 30)
                with ctx.phase("often"): take(100)
            return call
    """
    out = exact("phases", write_target(exact, source), "--launches=1", "--runs=40").out
    bars = re.findall(r"^(often|seldom) .* ([\d.]+)% +(█+)$", out, re.MULTILINE)
    assert len(bars) == 2 and all(abs(len(bar) - float(share) / 4) <= 0.5 for _, share, bar in bars)


def test_long_and_wide_names_are_broken_and_not_lost(tool):
    names = ["模型" * 30, "x" * 150, "a name with many words " * 5 + "end"]
    saved = results.save(tool.folder / "r.json", *(results.variant(name, 1e6) for name in names))
    out = tool.raw("report", saved).out
    table = next(part for part in out.split("\n\n") if " 1.00 ms" in part)
    assert (table.count("模型") >= 28, table.count("x"), table.count("words")) == (True, 150, 5)


def test_warnings_fit_and_an_error_in_a_log_stays_on_one_line(tool):
    warning = {"code": "other_load", "message": "a long warning " * 20}
    broken = {"name": "b", "status": "failed", "error": "a long error " * 20}
    name = results.save(tool.folder / "r.json", broken, warnings=[warning])
    assert too_wide(tool.raw("report", name).err) == [f"error: b: {broken['error']}".strip()]


def test_a_broken_line_of_code_still_runs(tool):
    saved = json.loads((ROOT / "tests/formats/1/tune.json").read_text())
    pairs = ", ".join(f'"key {i}": "a, b # {i}"' for i in range(9))
    long_name = "a_name_" * 9
    saved["tune"]["code"] = [f"found = dict({{{pairs}}})", f"{long_name} = 'a b' + 'c d' + 'e f'"]
    saved["tune"]["code"] += ["# a remark " * 12]
    saved["tune"]["code"] += [f"odd = [{long_name[:30]} for {long_name[:30]} in range(9) if 1 < 2]"]
    saved["tune"]["code"] += [f'path = str.upper("{"/a folder" * 9}")', f'n = len("{"a " * 33}")']
    tool.write("r.json", json.dumps(saved))
    shown = tool.raw("report", "r.json").out.split("\n\n")[1].splitlines()
    whole, broken = {}, {}
    exec("\n".join(saved["tune"]["code"]), {}, whole)
    exec("\n".join(line[4:] for line in shown), {}, broken)
    assert len(shown) > 5 and whole == broken


def test_a_long_path_is_parted_from_its_flag(tool):
    saved = json.loads((ROOT / "tests/formats/1/tune.json").read_text())
    words = ["--threads", "2", "--python", "/folder" * 12, "--param", "a=1"]
    saved["tune"]["code"] = ["echo " + " ".join(words)]
    tool.write("r.json", json.dumps(saved))
    shown = tool.raw("report", "r.json").out.split("\n\n")[1]
    assert subprocess.getoutput(shown).split() == words


def test_a_report_has_one_hint_at_more_time(tool):
    saved = json.loads((ROOT / "tests/formats/1/speedup.json").read_text())
    saved["sampling"]["stopped_by"] = "time"
    tool.write("r.json", json.dumps(saved))
    out = tool.raw("report", "r.json", "--limit=median=+20%", "--measure=mean", code=4).out
    assert out.count("--time") == 1 and "decide it" in out
