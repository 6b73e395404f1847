import models
import numpy as np
import pytest
from models import node, port
from onnx import helper, numpy_helper
from scipy import special, stats

VALUES = np.random.default_rng(0).normal(size=200).astype(np.float32)
NOISE = np.random.default_rng(1).normal(size=200).astype(np.float32)
WITH_NAN = np.where(np.arange(200) == 3, np.nan, VALUES)
LABELS = np.arange(1000, 1100)


def giving(tool, name, **outputs):
    """A model with no inputs whose outputs are these arrays."""
    nodes = [
        node("Constant", [], [k], value=numpy_helper.from_array(np.asarray(v)))
        for k, v in outputs.items()
    ]
    return models.save(tool.folder / f"{name}.onnx", nodes, [], list(outputs)).name


@pytest.mark.parametrize(
    ("first", "second", "verdict"),
    [
        pytest.param(VALUES, VALUES * 1.0005, "match", id="within tolerance"),
        pytest.param(WITH_NAN, WITH_NAN, "match", id="NaN matches NaN"),
        pytest.param(0 * VALUES, 0 * VALUES, "match", id="zeros"),
        pytest.param(VALUES, VALUES + 0.1 * NOISE, "close", id="quantized"),
        pytest.param(VALUES, NOISE, "differs", id="broken"),
        pytest.param(VALUES, 1.5 * VALUES, "differs", id="scaled, with cosine 1"),
        pytest.param(VALUES - 80, NOISE - 80, "differs", id="broken under a common offset"),
        pytest.param([0.9], [0.2], "differs", id="one value"),
        pytest.param(VALUES, 0 * VALUES, "differs", id="all zero"),
        pytest.param(WITH_NAN, VALUES, "differs", id="NaN in the baseline alone"),
        pytest.param(VALUES, np.nan_to_num(WITH_NAN, nan=np.inf), "differs", id="overflow"),
        pytest.param(VALUES, VALUES * np.inf, "differs", id="nothing finite"),
        pytest.param(LABELS, LABELS + 1, "differs", id="labels that are near"),
        pytest.param(LABELS, LABELS * (LABELS > 1001), "close", id="two labels in a hundred"),
        pytest.param(["a", "b"], ["a", "c"], "differs", id="text"),
        pytest.param(VALUES, VALUES[:100], "incomparable", id="shape"),
    ],
)
def test_verdicts_are_no_failure(tool, first, second, verdict):
    outcome = tool.quick(giving(tool, "a", y=first), giving(tool, "b", renamed=second))
    assert outcome.variants[1]["output"]["verdict"] == verdict
    words = {"match": "outputs match", "close": "is close", "differs": "but its output differs"}
    assert words.get(verdict, "cannot be compared") in outcome.answer


def test_the_worst_output_gives_the_figures(tool):
    changed = VALUES + 3 * NOISE
    outcome = tool.quick(
        giving(tool, "a", p=NOISE, q=VALUES), giving(tool, "b", q=changed, p=NOISE)
    )
    output = outcome.variants[1]["output"]
    cosine = VALUES @ changed / np.linalg.norm(VALUES) / np.linalg.norm(changed)
    assert (output["cosine"], output["max_abs"]) == pytest.approx(
        (cosine, 3 * abs(NOISE).max()), rel=1e-5
    )
    assert f"differs (cosine {np.floor(1000 * cosine) / 1000:.3f}" in outcome.out


def test_min_cosine(tool):
    trio = [
        giving(tool, n, y=y) for n, y in [("a", VALUES), ("b", NOISE), ("c", VALUES + 0.1 * NOISE)]
    ]
    outcome = tool.quick(*trio, giving(tool, "d", y=[1.0]), "--min-cosine", "0.99", code=3)
    assert [variant["status"] for variant in outcome.variants] == ["ok", "failed", "ok", "failed"]
    assert "below --min-cosine 0.99" in outcome.variants[1]["error"]
    assert "speedup" not in outcome.variants[1]
    assert "only one" in tool.refuses("a.onnx", "--min-cosine", "0.99")


@pytest.mark.parametrize("size", [200, 100])
def test_nan_where_the_baseline_has_none_fails(tool, size):
    outcome = tool.quick(giving(tool, "a", y=VALUES), giving(tool, "b", y=WITH_NAN[:size]), code=3)
    assert "1 NaN where that of a has none" in outcome.out


def test_an_output_with_no_counterpart_is_never_passed_over(tool):
    first = giving(tool, "a", scores=VALUES, aux=LABELS)
    renamed = giving(tool, "b", scores_q=NOISE, aux=LABELS, debug=[1])
    lacking = giving(tool, "c", aux=LABELS)
    outcome = tool.quick(first, renamed, lacking)
    assert outcome.variants[1]["output"]["verdict"] == "differs"
    assert "1 of 2 outputs: match" in outcome.out
    assert "'scores'" in outcome.warnings["unchecked_output"]
    assert (
        "'scores'" in tool.quick(first, lacking, "--min-cosine", "0.9", code=3).variants[1]["error"]
    )
    np.savez(tool.folder / "want.npz", scores=VALUES, aux=LABELS)
    assert "has no output 'scores'" in tool.quick(lacking, "--expect", "want.npz", code=3).err
    assert "NaN" in tool.quick(lacking, giving(tool, "d", aux=LABELS, more=WITH_NAN), code=3).err


def test_min_cosine_needs_the_real_baseline(tool):
    good, bad = giving(tool, "a", y=VALUES), giving(tool, "b", y=NOISE)
    outcome = tool.quick(f"{good} --provider cuda", bad, good, "--min-cosine", "0.99", code=3)
    assert outcome.variants[2]["status"] == "ok"
    assert "was not applied" in outcome.warnings["unchecked_output"]


def test_logits_match_scipy(tool):
    first, second = 3 * VALUES.reshape(10, 20), (3 * VALUES + NOISE).reshape(10, 20)
    output = tool.quick(giving(tool, "a", logits=first), giving(tool, "b", logits=second)).variants[
        1
    ]["output"]
    divergence = stats.entropy(special.softmax(first, 1), special.softmax(second, 1), axis=1)
    assert output["kl_divergence"] == pytest.approx(divergence.mean(), rel=1e-4)
    assert output["top1_agreement"] == np.mean(first.argmax(1) == second.argmax(1))


def test_nan_in_the_baseline_is_a_warning(tool):
    assert "nan_output" in tool.quick(giving(tool, "a", y=WITH_NAN)).warnings


def test_expect(tool):
    np.savez(tool.folder / "want.npz", y=WITH_NAN.astype(np.float64))
    wrong, right = giving(tool, "a", y=WITH_NAN * 1.002), giving(tool, "b", y=WITH_NAN * 1.0009)
    outcome = tool.quick(
        wrong, right, giving(tool, "c", y=WITH_NAN), "--expect", "want.npz", code=3
    )
    assert "199 of the 200 values of 'y' are out of tolerance" in outcome.variants[0]["error"]
    assert (
        outcome.variants[2]["output"]["against"]
        == outcome.variants[2]["speedup"]["baseline"]
        == "b"
    )
    assert (
        "its output is as expected"
        in tool.quick(wrong, "--expect", "want.npz", "--rtol", "0.01").out
    )

    np.savez(tool.folder / "want.npz", y=VALUES[None])
    assert (
        "float32[200], against float32[1,200]"
        in tool.quick(right, "--expect", "want.npz", code=3).err
    )
    np.savez(tool.folder / "want.npz", logits=VALUES)
    assert "has no output" in tool.refuses(right, "--expect", "want.npz")


def test_sequences_are_compared_part_by_part(tool):
    for name, split in [("a", "x"), ("b", "negated")]:
        nodes = [
            node("Neg", ["x"], ["negated"]),
            node("SequenceConstruct", ["x", split], ["parts"]),
        ]
        parts = helper.make_tensor_sequence_value_info("parts", 1, None)
        models.save(tool.folder / f"{name}.onnx", nodes, [port("x", "f4", [9])], [parts])
    output = tool.quick("a.onnx", "b.onnx").variants[1]["output"]
    assert output["cosine"] == pytest.approx(-1)
    assert "parts[1]" in output["detail"]


def test_random_outputs_are_explained(tool):
    for name, seed in [("a", 1.0), ("b", 2.0)]:
        models.save(
            tool.folder / f"{name}.onnx",
            [node("RandomNormal", [], ["y"], shape=[50], seed=seed)],
            [],
            ["y"],
        )
    assert "draws random numbers" in tool.quick("a.onnx", "b.onnx").warnings["random_outputs"]
