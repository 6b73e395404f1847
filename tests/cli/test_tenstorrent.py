"""Opening a card, on the stand-in for ttnn."""

import json
import subprocess
import sys
import warnings

import pytest
from harness import ROOT
from inferlap import tenstorrent

P150 = {"device_id": 0, "num_command_queues": 1, "l1_small_size": 32768}
P150 |= {"trace_region_size": 192 << 20, "dispatch_core_config": "ETH"}
TWICE = ("--launches=2", "--warmup=0", "--runs=1")


@pytest.fixture
def card(python):
    python.env |= {"PYTHONPATH": str(ROOT / "tests/doubles"), "INFERLAP_DEVICE_PROFILE": "p150"}
    source = """
        import ttnn
        from inferlap.tenstorrent import compute_grid
        def load(ctx):
            ctx.note("seen", compute_grid(ctx.device))
            1 / int(ctx.param("divisor", 1))
            return lambda: ttnn._record("call")
    """
    python.write("t.py", source)
    return python


@pytest.fixture
def served(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(ROOT / "tests/doubles")


def calls(folder):
    return [json.loads(line) for line in (folder / "ttnn-calls").read_text().splitlines()]


def names(folder):
    return [call["call"] for call in calls(folder)]


def opened(folder):
    return [
        {key: value for key, value in call.items() if key not in ("call", "pid")}
        for call in calls(folder)
        if call["call"] == "open"
    ]


def test_dispatch_is_an_exclusive_a_b(card):
    outcome = card("t.py", "--dispatch", "eth,worker", *TWICE)
    assert [v["settings"]["grid"]["effective"] for v in outcome.variants] == ["12x10", "11x10"]
    assert outcome.variants[0]["notes"] == {"arch": "blackhole", "seen": "(12, 10)"}
    assert P150 in opened(card.folder) and outcome.result["sampling"]["exclusive"]
    call = ["synchronize", "call", "synchronize"]
    assert names(card.folder) == ["open", *call, *call, "synchronize", "close"] * 4


def test_a_fallback_is_labelled_and_later_launches_keep_to_it(card):
    outcome = card("t.py", *TWICE, env={"FAKE_TTNN": "stock"})
    dispatch = outcome.variants[0]["settings"]["dispatch"]
    assert dispatch == {"requested": "eth", "effective": "worker", "source": "profile"}
    assert "No core coordinate found" in outcome.warnings["fallback"]
    assert "worker dispatch, 11x10) (asked: eth dispatch)" in outcome.out
    assert [o["dispatch_core_config"] for o in opened(card.folder)] == ["ETH", "WORKER", "WORKER"]


def test_allow_fallback_is_another_matter(card):
    flags = ("--no-dispatch-fallback", "--allow-fallback")
    outcome = card.quick("t.py", *flags, env={"FAKE_TTNN": "stock"}, code=3)
    assert "with eth dispatch: No core coordinate found" in outcome.err


@pytest.mark.parametrize(
    ("flag", "said"),
    [("--grid=13x10", "grid is 12x10"), ("--param=divisor=0", "ZeroDivisionError")],
)
def test_a_failure_closes_the_card(card, flag, said):
    assert said in card.quick("t.py", flag, code=3).err
    assert names(card.folder) == ["open", "synchronize", "close"]


def test_a_crash_or_no_ttnn_is_explained(card):
    assert "no Tenstorrent card" in card.quick("t.py", env={"FAKE_TTNN": "crash"}, code=3).err
    bare = card.write("bare.py", "def load(ctx): pass")
    assert "cannot import ttnn" in card.quick(bare, env={"PYTHONPATH": ""}, code=3).err


def test_serving_code_opens_it_as_the_command_does(card, served, monkeypatch):
    card.write("p.yaml", "device: tenstorrent\nenv_prefix: APP\ndispatch: eth\nl1_small_size: 1MiB")
    env = {"APP_TRACE_REGION": "1.5GB", "APP_NUM_CQS": "2", "TT_DEVICE_ID": "1"}
    card.quick("t.py", "--device-profile=p.yaml", "--worker-l1-size=4096", env=env)
    for name, value in env.items():
        monkeypatch.setenv(name, value)
    with tenstorrent.device_session(profile="p.yaml", worker_l1_size=4096, dispatch=None) as device:
        facts = tenstorrent.describe_device(device)
    assert facts == {"arch": "blackhole", "grid": (12, 10), "cores": 120, "dispatch": "eth"}
    by_command, by_module = opened(card.folder)
    assert by_command == by_module and by_module["trace_region_size"] == 1_500_000_000
    assert names(card.folder)[-1] == "close"


def test_the_modules_fallback_warns_and_never_leaks_the_card(served, tmp_path, monkeypatch):
    monkeypatch.setenv("FAKE_TTNN", "stock")
    with pytest.warns(RuntimeWarning, match="WORKER"):
        device = tenstorrent.open_device(2, profile="p150")
    assert tenstorrent.describe_device(device)["dispatch"] == "worker"
    assert opened(tmp_path)[1] == P150 | {"device_id": 2, "dispatch_core_config": "WORKER"}
    with warnings.catch_warnings(), pytest.raises(RuntimeWarning):
        warnings.simplefilter("error")
        tenstorrent.open_device(profile="p150")
    assert names(tmp_path)[-1] == "close"


def test_the_modules_defaults_and_errors():
    assert tenstorrent.DeviceConfig.from_env(environ={}) == tenstorrent.DeviceConfig()
    with pytest.raises(ValueError, match=f"{tenstorrent.ENV_PREFIX}_DISPATCH: 'noc'"):
        tenstorrent.DeviceConfig.from_env(environ={"INFERLAP_DISPATCH": "noc"})
    with pytest.raises(ValueError, match="sweeps"):
        tenstorrent.device_config(dispatch="eth,worker")
    with pytest.raises(TypeError, match="queues"):
        tenstorrent.device_config(queues=2)


def test_importing_the_module_has_no_side_effects(tmp_path):
    script = "import os, sys; e = dict(os.environ); import inferlap.tenstorrent; "
    script += "assert 'ttnn' not in sys.modules and e == os.environ"
    env = {"PYTHONPATH": f"{ROOT}/python:{ROOT}/tests/doubles", "INFERLAP_DISPATCH": "bad"}
    subprocess.run([sys.executable, "-B", "-c", script], env=env, cwd=tmp_path, check=True)
