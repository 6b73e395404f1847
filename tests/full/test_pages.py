"""Every kind of page, in Chromium. The screenshots are left in build/screenshots."""

import shutil

import nights
import pytest
import results
from harness import BUILD, ROOT
from playwright.sync_api import sync_playwright

SAMPLES = sorted((ROOT / "tests/formats/1").glob("*.json"))
VIEWS = {"wide": (1100, "light"), "narrow": (375, "dark")}
CLIPPED = """[...document.querySelectorAll('svg text')].filter(text => {
    const box = text.getBoundingClientRect(), card = text.closest('figure').getBoundingClientRect();
    const next = text.nextElementSibling?.getBoundingClientRect();
    const collides = next?.top == box.top && next.left < box.right;
    return collides || box.left < card.left || box.right > card.right;
}).map(text => text.textContent)"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


def inspect(browser, path, name, plots):
    for view, (width, scheme) in VIEWS.items():
        size = {"width": width, "height": 800}
        page = browser.new_page(viewport=size, color_scheme=scheme, offline=True)
        noise = []
        for event in ("console", "pageerror", "dialog", "request"):
            page.on(event, lambda what, noise=noise: noise.append(getattr(what, "url", what)))
        page.goto(path.as_uri())
        page.screenshot(path=BUILD / "screenshots" / f"{name}-{view}.png", full_page=True)
        assert noise == [path.as_uri()]
        assert page.evaluate("document.documentElement.scrollWidth") == width
        assert page.evaluate(CLIPPED) == []
        assert plots <= set(page.locator("figure h2").all_inner_texts())
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (int(paper[4:].split(",")[0]) < 128) == (scheme == "dark")
        page.close()


PLOTS = {
    "run": {"Speedup", "Every call", "Over time"},
    "requests": {"Time against size"},
    "idle": {"After a pause"},
    "throughput": {"p90 under load", "mean under load"},
    "tune": {"Which settings mattered", "Latency against throughput", "Latency against memory"},
    "phases": {"Where a call goes", "What changed, by phase"},
    "profile": {"Time by operator", "What changed, by operator"},
    "dispatch": {"The fit"},
    "diff": {"Speedup"},
    "history": {"model: median", "reference: median"},
}


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_a_page_fits_and_needs_nothing_else(plain_tool, browser, sample):
    plain_tool.raw("report", sample, "--html", "page.html", code=3 * (sample.stem == "suite"))
    inspect(browser, plain_tool.folder / "page.html", sample.stem, PLOTS.get(sample.stem, set()))


def test_tails_and_limits(plain_tool, browser):
    old, new = (results.variant(name, 1e6, calls=100) for name in ("main", results.HOSTILE))
    saved = results.save(plain_tool.folder / "r.json", old, results.with_tail(new, 20, 3e7))
    plain_tool.raw("report", saved, "--limit=p99.5=+20%", "--html", "page.html", code=1)
    inspect(browser, plain_tool.folder / "page.html", "tails", {"Tails"})


def test_hostile_and_long_names(plain_tool, browser):
    code, *command = results.commands(plain_tool, results.HOSTILE + "x" * 150)["phases"]
    plain_tool.raw(*command, "--html", "page.html", code=code)
    inspect(browser, plain_tool.folder / "page.html", "hostile", PLOTS["phases"])


def test_the_curves_of_a_sweep(plain_tool, browser, encoder):
    sweeps = "--dim=sequence_length=8,32,128,256", "--threads=1,2", "--items=1"
    plain_tool.quick(encoder, *sweeps, "--html", "page.html")
    plots = {"median by sequence_length", "items_per_second by sequence_length"}
    inspect(browser, plain_tool.folder / "page.html", "sweep", plots)


def test_a_long_history(plain_tool, browser):
    nights.save_series(
        plain_tool.folder / "nightly", nights.noisy([1e7] * 200 + [12e6] * 100, 0.03)
    )
    plain_tool.raw("history", "nightly", "--html", "page.html")
    inspect(browser, plain_tool.folder / "page.html", "nights", {"model: median"})
