"""Every format, live and from a saved result."""

import copy
import csv
import io
import json
import random
import sys
from html.parser import HTMLParser

import models
import pytest
import results
from harness import CONDA_LLAMAS, QUICK, ROOT, SCHEMA
from markdown_it import MarkdownIt
from results import HOSTILE

SHOWN = HOSTILE.replace("\x1b", "\\x1b")
FORMATS = ("html", "markdown", "csv", "trace")
EXPERIMENTS = ("run", "idle", "throughput", "tune", "phases", "profile", "dispatch", "devices")
SAMPLES = ROOT / "tests/formats/1"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        assert all(value.startswith("#") for name, value in attributes if name in ("href", "src"))

    def handle_data(self, data):
        self.text += data


def to_files(prefix, formats):
    return [f"--{kind}={prefix}.{kind}" for kind in formats]


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_a_saved_result_gives_the_live_reports_and_text_stays_text(plain_tool, experiment):
    tool, formats = plain_tool, FORMATS[:3] if experiment == "devices" else FORMATS
    if experiment == "dispatch":
        tool.env["INFERLAP_RUNTIME"] = str(CONDA_LLAMAS["9222"])
    code, *command = results.commands(tool, HOSTILE)[experiment]
    live = tool.raw(*command, *to_files("live", ("json", *formats)), code=code)
    again = tool.raw("report", "live.json", *to_files("again", ("json", *formats)))
    assert (again.out, "\x1b" in live.out + live.err) == (live.out, False)
    for kind in ("json", *formats):
        live_bytes = (tool.folder / f"live.{kind}").read_bytes()
        assert live_bytes == (tool.folder / f"again.{kind}").read_bytes() and 0x1B not in live_bytes

    def read(kind):
        return (tool.folder / f"live.{kind}").read_text(encoding="utf-8-sig")

    SCHEMA.validate(json.loads(read("json")))
    html = Page(read("html"))
    assert SHOWN in html.text and not html.tags & {"script", "link", "img"}
    markdown = Page(MarkdownIt("js-default", {"html": True}).render(read("markdown")))
    assert markdown.text.count(SHOWN) > (experiment != "devices") and "table" in markdown.tags
    assert not markdown.tags & {"script", "a", "em"}
    heading, *rows = csv.reader(io.StringIO(read("csv")))
    assert rows and all(len(row) == len(heading) for row in rows)
    if experiment != "devices":
        assert f"'{SHOWN}" in [row[0] for row in rows]
        events = json.loads(read("trace"))["traceEvents"]
        assert HOSTILE in [e["args"]["name"] for e in events if e["name"] == "process_name"]


def test_the_csv_has_the_results_figures(tool):
    out = tool.raw(tool.puppet(), tool.puppet("b", call_us=250), *QUICK, "--csv", "-").out
    first, second = csv.DictReader(io.StringIO(out))
    assert (first["median_ns"], second["speedup"], second["verdict"]) == ("500000", "2", "faster")


def test_the_trace_nests_operators_in_phases_in_a_call(llama):
    out = llama.raw("profile", "m.gguf", "-p4", "-n0", *QUICK, "--trace", "-").out
    events = [e for e in json.loads(out)["traceEvents"] if e["ph"] == "X" and e["tid"] == 2]
    call, prompt = events[:2]
    assert (call["name"], prompt["name"]) == ("profiled call", "prompt")
    operators = [e for e in events if e["cat"] == "operator"]
    assert "MUL_MAT" in {e["name"] for e in operators}
    assert all(prompt["ts"] <= e["ts"] <= call["ts"] + call["dur"] for e in operators)


def test_a_million_samples_make_a_small_page(plain_tool):
    many = [results.variant(name, 5000, 10, 0.3, 50, 1000) for name in "ab"]
    page = plain_tool.raw("report", results.save(plain_tool.folder / "r.json", *many), "--html=-")
    assert len(page.out) < 2_000_000 and "Over time" in page.out


@pytest.mark.parametrize("experiment", [*EXPERIMENTS, "diff", "history"])
def test_format_1_opens_whole(tool, experiment):
    path = SAMPLES / f"{experiment}.json"
    assert tool("report", path, *to_files("r", FORMATS[:3])).result == json.loads(path.read_text())


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_the_fields_of_a_later_version_survive(tool, sample):
    def add_fields(value, key=None):
        if isinstance(value, list):
            return [add_fields(item) for item in value]
        if not isinstance(value, dict) or key in (
            "notes",
            "operators_ns",
            "requested",
            "effective",
        ):
            return value
        if key in ("profile", "settings") and all(isinstance(v, str) for v in value.values()):
            return value  # those of `tune` are maps of text too
        later = (
            {}
            if key in ("settings", "measures")
            else {"later": {"x": [1.5, None, "é"], "no": False}}
        )
        return later | {name: add_fields(member, name) for name, member in value.items()}

    later = add_fields(json.loads(sample.read_text()))
    tool.write("r.json", json.dumps(later))
    back = json.loads(tool.raw("report", "r.json", "--json=-", code=(0, 3)).out)
    assert json.dumps(back) == json.dumps(later)


def test_the_first_suite_profile_and_suite_result_open(tool):
    saved = SAMPLES / "suite.json"
    assert tool("report", saved, "--csv=r.csv", code=3).result == json.loads(saved.read_text())
    settings = tool("devices", "--no-probe", "--device-profile", SAMPLES / "profile.yaml").result
    assert settings["settings"]["trace_region_size"]["effective"] == 192 << 20
    models.identity(tool.folder / "resnet18.onnx")
    tool.write("suite.yaml", (SAMPLES / "suite.yaml").read_text())
    assert len(tool("suite", "suite.yaml", "--dry-run").result["jobs"]) == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_result_saved_by_a_windows_shell_opens(tool, encoding):
    text = (SAMPLES / "run.json").read_text()
    (tool.folder / "r.json").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert tool.raw("report", "r.json").out == tool.raw("report", SAMPLES / "run.json").out


@pytest.mark.parametrize("sample", sorted(SAMPLES.glob("*.json")), ids=lambda path: path.stem)
def test_a_result_with_its_numbers_in_quotes_is_the_same_result(tool, sample):
    quoted = json.loads(sample.read_text(), parse_int=str, parse_float=str)
    tool.write("r.json", json.dumps(quoted))
    assert tool("report", "r.json", code=(0, 3)).result == json.loads(sample.read_text())


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda text: text[: len(text) // 2], "is cut short"),
        (lambda text: text.replace('"format": 1', '"format": 2'), "format 2"),
        (lambda text: text.replace('"run"', '"teleport"', 1), "newer inferlap"),
        (lambda text: text.replace('"name"', '"nom"'), "variants[0].inputs[0].name is missing"),
        (lambda text: text + text, "holds 2 results"),
        (lambda text: "warning: x\n" + text, "is not JSON, at line 1"),
        (lambda text: '{"a": 1}', "JSON, but not a result"),
        (lambda text: "", "is empty"),
        (lambda text: "<!doctype html><html>", "saved web page"),
        (lambda text: "\x08\x07\x00\x00\x12", "binary file"),
    ],
)
def test_what_is_no_whole_result_is_named(tool, change, said):
    (tool.folder / "r.json").write_text(change((SAMPLES / "run.json").read_text()))
    assert said in tool.refuses("report", "r.json")


def places(value):
    children = value.items() if isinstance(value, dict) else enumerate(value[:2])
    for key, child in children:
        yield value, key
        if isinstance(child, dict | list):
            yield from places(child)


@pytest.mark.parametrize("experiment", [*EXPERIMENTS, "diff", "requests", "history"])
def test_a_damaged_result_is_refused_or_shown_and_never_crashes(tool, experiment):
    original, dice = json.loads((SAMPLES / f"{experiment}.json").read_text()), random.Random(1)
    for _ in range(12):
        damaged = copy.deepcopy(original)
        for owner, key in dice.sample(list(places(damaged)), 2):
            if isinstance(owner[key], int | float):
                owner[key] = dice.choice([0, -1, 1e18, sys.float_info.max])
            elif isinstance(owner, dict):
                del owner[key]
        (tool.folder / "r.json").write_text(json.dumps(damaged))
        process = tool.start("report", "r.json", *to_files("r", FORMATS[:3]))
        out, err = process.communicate()
        assert process.returncode in (0, 2) and "(null)" not in out, err


def test_output_paths_cannot_collide(tool):
    name = results.save(tool.folder / "r.json", results.variant("a", 1000))
    assert "both write to stdout" in tool.refuses("report", name, "--html=-", "--csv=-")
    assert "both write to" in tool.refuses("report", name, "--html=x", "--csv=./x")
    assert "a file that this command reads" in tool.refuses("report", name, "--html", name)
