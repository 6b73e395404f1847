"""The Python API."""

import inferlap
import models
import pytest
from harness import BUILD, Tool

pytestmark = pytest.mark.quick

COUNTS = {"launches": 2, "warmup": 0, "runs": 5}


def test_run_save_and_load(tmp_path):
    model = models.encoder(tmp_path / "it's a $model.onnx")
    own = inferlap.variant(model, name="- plain", optimization="none", io_binding=True)
    settings = {"threads": [1], "dim": {"sequence_length": 5}, "json": tmp_path / "r.json"}
    result = inferlap.run(model, own, **settings, **COUNTS)
    plain = result.variant("- plain")
    assert plain["settings"]["io_binding"]["effective"] and plain["inputs"][0]["shape"] == [1, 5]
    assert inferlap.load(tmp_path / "r.json") == result and result.exit_code == 0
    assert "speedup" in str(result) and "&lt;svg" in result._repr_html_()
    assert len(inferlap.diff(tmp_path / "r.json", tmp_path / "r.json")["comparisons"]) == 2
    assert inferlap.phases(model, **COUNTS).variants[0]["phases"]


def test_failures_are_exceptions_that_keep_the_result(tmp_path):
    puppet = Tool(BUILD, tmp_path).puppet
    with pytest.raises(inferlap.UsageError, match="Did you mean '--threads'"):
        inferlap.run(puppet(), threds=2)
    with pytest.raises(inferlap.VariantError, match="planted failure") as failure:
        inferlap.run(puppet(), puppet("b", fault="fail", at="load"), **COUNTS)
    assert failure.value.result.variants[0]["latency_ns"]["median"] == 500_000
    slower = (puppet(), puppet("b", call_us=600))
    with pytest.raises(AssertionError, match="The gate failed"):
        inferlap.run(*slower, fail_slower="5%", **COUNTS)
    assert inferlap.run(*slower, fail_slower=5, check=False, **COUNTS).exit_code == 1


def test_limits_and_sweeps(tmp_path):
    puppet = Tool(BUILD, tmp_path).puppet()
    settings = {"sweep": {"param.load_ms": [10, 30]}, "limit": {"load": ["1s", "+50%"]}}
    with pytest.raises(inferlap.GateError, match=r"load=\+50% is broken") as failure:
        inferlap.run(puppet, measure=["mean", "first"], **settings, **COUNTS)
    assert failure.value.result.variants[1]["measures"]["load"]["change"]["value"] == 3
    swept = inferlap.run(puppet, sweep={"env.WAY": ["a,b", "c"]}, **COUNTS).variants
    assert [own["sweep"]["point"] for own in swept] == [["env.WAY=a,b"], ["env.WAY=c"]]
    with pytest.raises(inferlap.UsageError, match="no outputs to compare"):
        inferlap.run(puppet, puppet, limit={"output": "match"}, **COUNTS)


def test_tune_names_the_variant_to_ship(tmp_path):
    puppet = Tool(BUILD, tmp_path).puppet
    variants = puppet("usual", instant=1), puppet("good", call_us=200, instant=1)
    result = inferlap.tune(*variants, save_profile=tmp_path / "p.yaml", **COUNTS)
    assert result.best["name"] == "good" and "call_us: 200" in (tmp_path / "p.yaml").read_text()
