"""The puppet's clock moves only when a target calls `take`: times are exact."""

import pytest
from harness import QUICK, write_target

pytestmark = pytest.mark.quick


@pytest.fixture
def phases(exact):
    def run(source, *arguments, variants=("t.py",), counts=QUICK, **options):
        write_target(exact, source)
        return exact("phases", *variants, *arguments, *counts, **options)

    return run


def rows(variant):
    return [
        ("/".join([*row.get("within", []), row["name"]]), row["kind"], row["median_ns"] / 1000)
        for row in variant["phases"]
    ]


def test_spans_gaps_and_marks(phases):
    outcome = phases("""
        def load(ctx):
            ctx.note("segments", 3)
            def call():
                take(10)
                with ctx.phase("exec"):
                    take(100)
                    ctx.mark("inside")
                    for _ in range(3):
                        with ctx.phase("kernel"):
                            take(200)
                take(20)
                ctx.mark("after")
                take(10)
                with ctx.phase("read"):
                    take(250)
                    ctx.mark("named", since="exec")
                    take(5)
                take(5)
            return call
    """)
    [variant] = outcome.variants
    assert rows(variant) == [
        ("before exec", "gap", 10),
        ("exec", "span", 700),
        ("exec/kernel", "span", 600),
        ("inside", "mark", 0),
        ("exec to read", "gap", 30),
        ("after", "mark", 720),
        ("read", "span", 255),
        ("named", "mark", 980),
        ("after read", "gap", 5),
    ]
    assert variant["latency_ns"]["median"] == 1_000_000
    assert [row.get("since") for row in variant["phases"][3::2]] == ["kernel", "exec", "exec"]
    for text in ("3 times a call", "70.0%", "segments: 3", "end to end", "█", "exec is 70.0%"):
        assert text in outcome.out


def test_a_mark_takes_a_reading_made_earlier(python):
    source = """
        import time
        stale = time.perf_counter()
        def load(ctx):
            def call():
                with ctx.phase("exec"):
                    time.sleep(0.01)
                    at = time.perf_counter()
                with ctx.phase("read"):
                    time.sleep(0.2)
                ctx.mark("band", at=at, since="exec")
                ctx.mark("stale", at=stale)
            return call
    """
    outcome = python(
        "phases", python.write("t.py", source), "--launches=1", "--warmup=0", "--runs=5"
    )
    times = {name: us for name, _, us in rows(outcome.variants[0])}
    assert 9900 < times["band"] < times["exec"] + 100_000 and "stale" not in times
    assert "stray_mark" in outcome.warnings


def test_wrapping_needs_no_edit(phases):
    source = """
        class Decoder:
            @staticmethod
            def step(depth):
                take(10)
                return depth and Decoder.step(depth - 1)
        class Model:
            def __init__(self, ctx): self.parts = [Decoder]
            def _launch(self, *, us): take(us)
            def stream(self):
                for _ in range(2): yield take(7)
            def __call__(self):
                self._launch(us=300)
                self.parts[0]().step(2)
                for _ in self.stream(): take(1)
        load = Model
    """
    wraps = ("--wrap=exec=_launch", "--wrap=exec=parts.0.step", "--wrap=stream=stream")
    expected = [("exec", "span", 330), ("stream", "span", 14), ("stream to stream", "gap", 2)]
    assert rows(phases(source, *wraps).variants[0]) == expected
    assert "Did you mean '_launch'?" in phases(source, "--wrap=exec=launch", code=3).err
    assert "--wrap PHASE=METHOD" in phases(source).warnings["no_phases"]


def test_other_threads_and_missing_phases(phases):
    source = """
        def load(ctx):
            calls = itertools.count()
            def call():
                began, may_end = threading.Event(), threading.Event()
                def prefetch():
                    with ctx.phase("prefetch"):
                        began.set()
                        may_end.wait()
                thread = threading.Thread(target=prefetch)
                thread.start()
                began.wait()
                take(30)
                with ctx.phase("exec"):
                    take(50)
                    may_end.set()
                    thread.join()
                    take(20)
                if next(calls) % 5 == 0:
                    with ctx.phase("evict"):
                        take(500)
            return call
    """
    outcome = phases(source)
    prefetch, run, evict = outcome.variants[0]["phases"]
    assert (prefetch["median_ns"], prefetch["overlap_ns"]) == (80_000, 50_000)
    assert prefetch["other_thread"] and (evict["calls"], evict["median_ns"]) == (1, 500_000)
    assert [row["share"] for row in (prefetch, run, evict)] == pytest.approx([0.15, 0.35, 0.5])
    assert "in 20% of calls" in outcome.out


def test_a_phase_that_outlasts_calls_is_in_each(phases):
    source = """
        def load(ctx):
            began = threading.Event()
            @ctx.phase("prefetch")
            def prefetch():
                began.set()
                time.sleep(1000)
            threading.Thread(target=prefetch, daemon=True).start()
            began.wait()
            return lambda: take(50)
    """
    [row] = phases(source).variants[0]["phases"]
    assert (row["name"], row["calls"], row["share"]) == ("prefetch", 5, 1)


def test_any_phases_add_up_to_each_call_exactly(phases):
    source = """
        from concurrent.futures import ThreadPoolExecutor
        def load(ctx):
            dice, pools = random.Random(1), [ThreadPoolExecutor(1), ThreadPoolExecutor(1), None]
            def call():
                take(1)
                for _ in range(dice.randrange(14)):
                    phase, pool = ctx.phase(dice.choice("abc")), dice.choice(pools)
                    step = dice.choice([phase.__enter__, phase.__enter__, phase.__exit__])
                    pool.submit(step).result() if pool else step()
                    take(dice.randrange(4))
            return call
    """
    [variant] = phases(source, counts=("--launches=1", "--warmup=0", "--runs=400")).variants
    for block in variant["launches"][0]["blocks"]:
        top = [part for part in block["phases"] if "within" not in part]
        for call, total in enumerate(block["samples_ns"]):
            overlaps = sum(part["overlap_ns"][call] for part in top if "overlap_ns" in part)
            assert sum(part["samples_ns"][call] or 0 for part in top) - overlaps == total
    assert sum(row["share"] for row in variant["phases"] if "within" not in row) == pytest.approx(1)


def test_the_phase_that_made_the_difference_is_named(phases):
    source = """
        def load(ctx):
            def call():
                with ctx.phase("exec"):
                    take(400)
                with ctx.phase("read"):
                    take(int(ctx.param("read", 100)))
            return call
    """
    counts = ("--launches=2", "--warmup=0", "--runs=5")
    outcome = phases(source, variants=("t.py", "t.py --name slow --param read=300"), counts=counts)
    run, read = outcome.variants[1]["phase_changes"]
    assert (run["verdict"], read["verdict"]) == ("same", "slower")
    assert read["change_ns"] == {"value": 200_000, "low": 200_000, "high": 200_000}
    assert "slow: in the median, the largest change is in read, +200 µs [200, 200]." in outcome.out


@pytest.mark.parametrize(
    ("loop", "said"), [("'a' for i in range(40000)", "32768 phases"), ("range(2000)", "1024 names")]
)
def test_too_many_phases_fail_and_are_not_dropped(phases, loop, said):
    source = f"""
        def load(ctx):
            def call():
                for name in ({loop}):
                    with ctx.phase(name): pass
            return call
    """
    assert said in phases(source, code=3).err


def test_the_built_in_adapters_have_phases(llama):
    [variant] = llama("phases", "m.gguf", "-p0", "-n0", "-pg", "4,3", *QUICK).variants
    spans = [row for row in variant["phases"] if row["kind"] == "span"]
    assert [(row["name"], row["repeats"]) for row in spans] == [
        *[("prompt", 1), ("submit", 1), ("wait", 1)],
        *[("generate", 1), ("submit", 3), ("wait", 3)],
    ]


def test_onnx_runtime_has_phases_only_here(tool, encoder):
    [variant] = tool("phases", encoder, *QUICK).variants
    assert [r["name"] for r in variant["phases"] if r["kind"] == "span"] == ["run"]
    assert "phases" not in tool.quick(encoder).variants[0]["launches"][0]["blocks"][0]


STALLING = """
    def load(ctx):
        calls, stall_us = itertools.count(1), int(ctx.param("stall_us", 100))
        def call():
            with ctx.phase("steady"):
                take(1000)
            with ctx.phase("work"):
                take(100 if next(calls) % 10 else stall_us)
        return call
"""


def test_a_phase_that_stalls_changes_in_the_mean(phases):
    variants = ("t.py", "t.py --name new --param stall_us=17100")
    outcome = phases(
        STALLING, variants=variants, counts=("--launches=3", "--warmup=0", "--runs=200")
    )
    work = {change["name"]: change for change in outcome.variants[1]["phase_changes"]}["work"]
    assert (work["verdict"], work["mean"]["verdict"]) == ("same", "slower")
    assert work["mean"]["change_ns"]["value"] == 1700e3
    assert "in the mean, the largest change is in work" in outcome.out
    assert "new against t, in the median" in outcome.out and "no phase has" not in outcome.out


def test_a_share_that_rose_is_named_though_nothing_is_sure(phases):
    variants = ("t.py", "t.py --name new --param stall_us=17100")
    outcome = phases(
        STALLING, variants=variants, counts=("--launches=1", "--warmup=0", "--runs=10")
    )
    assert "the share of work rose from 9.1% to 64.3%" in outcome.out
