import re
import shutil
import subprocess

import check_layers
import pytest
from harness import BUILD, ROOT

pytestmark = pytest.mark.quick
PRODUCT = ("src", "engines", "experiments")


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
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/*.md")]:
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
    starts = r'ilap_warn\(\s*\w+,|[>.]warn\(|ILAP_FACT_WARNING,|"warn",|yield(?= "\w+_)'
    raised = set(re.findall(rf'(?:{starts})\s*"(\w+)",', source))
    cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/warnings.md").read_text(), re.MULTILINE)
    assert raised == set(re.findall(r"\w+", " ".join(cells)))
