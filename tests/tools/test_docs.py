import re
import shutil

import check_layers
import pytest
from harness import ROOT


@pytest.mark.parametrize(
    ("path", "name", "said"),
    [
        ("src/stats/x.c", '"runner/budget.h"', "src/stats/x.c may not include runner/budget.h"),
        ("src/base/x.h", "<cli/help.h>", "src/base/x.h may not include cli/help.h"),
        ("adapters/llama/x.c", '"../../src/base/text.h"', "adapters/llama/x.c may not include"),
        ("src/new/x.c", "<stdio.h>", "'new' should be both"),
    ],
)
def test_an_include_against_the_order_is_found(tmp_path, path, name, said):
    for folder in ("src", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text(f"#include {name}\n")
    [fault] = check_layers.faults(tmp_path)
    assert said in fault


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
    files = [f for top in ("src", "adapters", "python") for f in (ROOT / top).rglob("*.[cp]*")]
    source = "".join(f.read_text() for f in files if f.suffix in (".c", ".py"))
    starts = r'ilap_warn\(\s*\w+,|>warn\(|ILAP_FACT_WARNING,|"warn",|yield'
    raised = set(re.findall(rf'(?:{starts})\s*"(\w+)",', source))
    cells = re.findall(r"^\| (`.*?) \|", (ROOT / "docs/warnings.md").read_text(), re.MULTILINE)
    assert raised == set(re.findall(r"\w+", " ".join(cells)))
