import functools
import re
import shlex
import shutil
import subprocess

import check_layers
import pytest
from harness import BUILD, ROOT

pytestmark = pytest.mark.quick
PRODUCT = ("src", "engines", "experiments")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *ROOT.glob("examples/*/*.md")]
# llama-bench's own spellings, which the help names in a heading.
ALIASES = {"-m", "-r", "-o", "--no-warmup"}


@pytest.fixture
def copied(tmp_path):
    for folder in (*PRODUCT, "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


@pytest.mark.parametrize(
    ("path", "name", "said"),
    [
        ("src/core/stats/x.c", '"plan/engine.h"', "core/stats/x.c may not include plan/engine.h"),
        ("src/core/base/x.h", "<cli/help.h>", "src/core/base/x.h may not include cli/help.h"),
        ("src/cli/x.c", '"experiments/idle/figures.h"', "src/cli/x.c may not include"),
        ("experiments/run/x.c", '"experiments/idle/figures.h"', "run/x.c may not include"),
        ("engines/c/x.c", '"suite/file.h"', "engines/c/x.c may not include"),
        ("engines/python/adapter/x.c", '"core/base/text.h"', "adapter/x.c may not include"),
        ("engines/python/adapter/x.c", '"../engine.h"', "adapter/x.c may not include"),
        ("src/new/x.c", "<stdio.h>", "'new' should be both"),
        ("src/core/base/arena.c", '"core/base/buffer.h"', "in a circle: src/core/base/"),
        ("engines/onnxruntime/adapter/library.c", '"session.h"', "in a circle: engines/onnx"),
        ("engines/ggml/x.c", '"engines/llama/settings.h"', "in a circle: engines/"),
    ],
)
def test_an_include_against_the_order_is_found(copied, path, name, said):
    (copied / path).parent.mkdir(parents=True, exist_ok=True)
    with open(copied / path, "a") as file:
        file.write(f"#include {name}\n")
    [fault] = check_layers.faults(copied)
    assert said in fault


@pytest.mark.parametrize("code", ["ilap_openvino", '"openvino"', "ilap_openvino_ir_format"])
def test_an_engine_that_shared_code_names_is_found(copied, code):
    (copied / "src/cli/x.c").write_text(code)
    [fault] = check_layers.faults(copied)
    assert "shared code may not name openvino: src/cli/x.c" in fault


@pytest.mark.long
@pytest.mark.parametrize("line", ["#ifdef _WIN32", "#if defined(__APPLE__)", "#ifndef __linux__"])
def test_a_condition_on_the_system_is_found(copied, line):
    (copied / "src/plan/other.c").write_text(f"{line}\n#endif\n")
    [fault] = check_layers.faults(copied)
    assert "asks which system" in fault


def test_an_engine_that_experiments_keep_naming_is_found(copied):
    for i, code in enumerate(["ilap_onnxruntime", '"onnxruntime"', "ilap_onnxruntime_settings"]):
        assert not list(check_layers.faults(copied))
        (copied / f"experiments/run/{i}.c").write_text(code)
    [fault] = check_layers.faults(copied)
    assert "too many files name onnxruntime" in fault


def test_the_published_schema_is_that_of_the_forms():
    made = subprocess.check_output([BUILD / "write_schema"], text=True)
    assert made == (ROOT / "schema/result.schema.json").read_text(), "run 'make format'"


def test_every_link_and_source_file_in_the_docs_exists():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), f"{page.name}: {file}"
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert anchor in anchors, f"{page.name}: {file}#{anchor}"
    named = re.findall(r"`([\w/]+/\w+\.[ch])`", (ROOT / "docs/architecture.md").read_text())
    assert named and all((ROOT / name).exists() or (ROOT / "src" / name).exists() for name in named)


def test_the_page_of_warnings_lists_the_codes_in_the_source():
    files = [f for top in (*PRODUCT, "python") for f in (ROOT / top).rglob("*.[cp]*")]
    source = "".join(f.read_text() for f in files if f.suffix in (".c", ".py"))
    starts = r'ilap_warn\(\s*[\w>-]+,|[>.]warn\(|ILAP_FACT_WARNING,|"warn",|yield(?= "\w+_)'
    starts += r"|->warnings,\s*\{"
    raised = set(re.findall(rf'(?:{starts})\s*"(\w+)",', source))
    page = (ROOT / "docs/reference/warnings.md").read_text()
    cells = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    assert raised == set(re.findall(r"\w+", " ".join(cells)))


@functools.cache
def printed(*words):
    return subprocess.check_output([BUILD / "inferlap", *words], text=True, env={})


def commands():
    return re.findall(r"^  ([a-z]+)  ", printed("-h"), re.MULTILINE)


def flags_of(command):
    flags, text = {"-h", "--help"}, printed(command, "--help")
    for engines in re.findall(r"'inferlap help ENGINE' has the flags of ([^.]*)", text):
        text += "".join(printed("help", engine) for engine in re.findall(r"\w+", engines))
    entry = r"^  (?:(-\w+), )?--(\[no-\])?([\w-]+)"
    for short, negates, name in re.findall(entry, text, re.MULTILINE):
        flags |= {short, f"--{name}", negates and f"--no-{name}"}
    return flags | (ALIASES if "--n-prompt" in flags else set())


def calls_in(script):
    """The arguments of each call of the program."""
    start = r"(?:^|\$ |run: |[(|&] ?)\s*(?:build/)?inferlap (.*)"
    for rest in re.findall(start, script.replace("\\\n", " "), re.MULTILINE):
        yield shlex.split(re.split(r" \||\)$| #", rest)[0])


def calls_on(page):
    block = r"^```(sh|console|yaml|powershell)\n(.*?)^```"
    for kind, text in re.findall(block, page, re.MULTILINE | re.DOTALL):
        typed = re.findall(r"^\$ (?:.*\\\n)*.*", text, re.MULTILINE)
        yield from calls_in("\n".join(typed) if kind == "console" else text)
    yield from calls_in("\n".join(re.findall(r"`(inferlap [^`\n]*)`", page)))


def faults_in(arguments):
    first = arguments[0]
    if re.fullmatch("[a-z]+", first) and first not in (*commands(), "help"):
        return [first]
    # A quoted variant has flags of its own. A quoted value, as of --launcher, is not ours.
    pairs = zip(["", *arguments], arguments, strict=False)
    words = [w for before, a in pairs if before != "--launcher" for w in a.split()]
    flags = {word.partition("=")[0] for word in words if re.match(r"--?[a-z]", word)}
    return sorted(flags - flags_of(first if first in commands() else "run"))


def test_the_docs_and_the_help_use_only_commands_and_flags_that_exist():
    calls = [(page.name, call) for page in PAGES for call in calls_on(page.read_text())]
    assert len(calls) > 100
    for words in [["-h"], *([command, "-h"] for command in commands())]:
        examples = list(calls_in(printed(*words)))
        assert examples, words
        calls += [("the help", call) for call in examples]
    assert [(where, call, faults_in(call)) for where, call in calls if faults_in(call)] == []


@pytest.mark.parametrize(
    ("block", "fault"),
    [
        ("sh\ninferlap tuen m.onnx", "tuen"),
        ("sh\ninferlap history d/ --threads 2  # --other", "--threads"),
        ("console\n$ inferlap m.onnx \\\n    'm.onnx --provder cuda'", "--provder"),
        ("yaml\n  - run: inferlap m.onnx --rate=5 || code=$?", "--rate"),
    ],
)
def test_a_command_or_flag_that_does_not_exist_is_found(block, fault):
    assert [faults_in(call) for call in calls_on(f"```{block}\n```")] == [[fault]]
