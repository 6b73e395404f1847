"""Inputs with no flags."""

import models
import numpy as np
import pytest
from models import node, port
from onnx import TensorProto, helper

TABLE = np.ones((40, 4), np.float32)


def inputs_of(variant):
    return {tensor["name"]: tensor for tensor in variant["inputs"]}


def shapes_of(variant):
    return {tensor["name"]: tensor["shape"] for tensor in variant["inputs"]}


def branch(name):
    lookup = node("Gather", ["table", "ids"], [name])
    return helper.make_graph([lookup], name, [], [port(name, np.float32, None)])


@pytest.mark.parametrize(
    ("nodes", "constants", "largest"),
    [
        pytest.param(
            [
                node("Cast", ["ids"], ["narrow"], to=TensorProto.INT32),
                node("Reshape", ["narrow", "flat"], ["row"]),
                node("Gather", ["table", "row"], ["y"]),
            ],
            {"table": TABLE, "flat": [-1]},
            39,
            id="cast and reshape",
        ),
        pytest.param(
            [
                node("DequantizeLinear", ["packed", "scale"], ["table"]),
                node("Gather", ["table", "ids"], ["y"]),
            ],
            {"packed": TABLE.astype(np.int8), "scale": np.float32(1)},
            39,
            id="quantized table",
        ),
        pytest.param(
            [node("Gather", ["table", "ids"], ["y"], axis=-1)], {"table": TABLE}, 3, id="last axis"
        ),
        pytest.param(
            [node("Add", ["two", "ids"], ["shifted"]), node("Gather", ["table", "shifted"], ["y"])],
            {"table": TABLE, "two": 2},
            37,
            id="offset",
        ),
        pytest.param(
            [
                node("Constant", [], ["small"], value=helper.make_tensor("", 1, [7], range(7))),
                node("Gather", ["table", "ids"], ["unused"]),
                node("Gather", ["small", "ids"], ["y"]),
            ],
            {"table": TABLE},
            6,
            id="the smaller of two",
        ),
        pytest.param(
            [node("OneHot", ["ids", "depth", "off_on"], ["y"])],
            {"depth": 12, "off_on": np.float32([0, 1])},
            11,
            id="one-hot",
        ),
        pytest.param(
            [node("If", ["true"], ["y"], then_branch=branch("a"), else_branch=branch("b"))],
            {"table": TABLE, "true": True},
            39,
            id="subgraph",
        ),
    ],
)
def test_an_index_spans_its_table(tool, nodes, constants, largest):
    models.save(tool.folder / "m.onnx", nodes, [port("ids", np.int64, [8, 128])], ["y"], constants)
    [ids] = tool.quick("m.onnx").variants[0]["inputs"]
    assert (ids["origin"], ids["min"], ids["max"]) == ("random", 0, largest)


@pytest.mark.parametrize(("name", "dtype"), [("masked_input_ids", np.int64), ("ids", np.float32)])
def test_the_graph_outranks_names_and_types(tool, name, dtype):
    nodes = [
        node("Cast", ["packed"], ["wide"], to=TensorProto.FLOAT),
        node("Mul", ["scale", "wide"], ["scaled"]),
        node("Transpose", ["scaled"], ["table"]),
        node("Cast", [name], ["rows"], to=TensorProto.INT64),
        node("Gather", ["table", "rows"], ["y"]),
    ]
    constants = {"packed": TABLE.astype(np.int8), "scale": np.float32(2)}
    models.save(tool.folder / "m.onnx", nodes, [port(name, dtype, [1, 128])], ["y"], constants)
    [ids] = tool.quick("m.onnx").variants[0]["inputs"]
    assert (ids["min"], ids["max"]) == (0, 3)


def test_an_image_mask_and_bare_audio(tool):
    inputs = [
        port("image", "f4", [None, 3, None, None]),
        port("mask", "f4", [None] * 3),
        port("audio", "f4", ["samples"]),
    ]
    models.save(tool.folder / "m.onnx", [node("Mul", ["image", "mask"], ["y"])], inputs, ["y"])
    shapes = shapes_of(tool.quick("m.onnx").variants[0])
    assert (shapes["mask"], shapes["audio"]) == ([1, 224, 224], [16000])


def test_a_fixed_model_is_not_swept_over_sizes(tool, encoder):
    models.encoder(tool.folder / "static.onnx", shape=(1, 32))
    outcome = tool.quick("static.onnx", encoder, "--dim", "sequence_length=16,64")
    assert outcome.names == ["static", "encoder sequence_length=16", "encoder sequence_length=64"]


def test_all_variants_get_the_same_values(tool, encoder):
    models.encoder(tool.folder / "small.onnx", vocabulary=10)
    first, second = tool.quick(encoder, "small.onnx").variants
    assert second["output"]["max_abs"] == 0
    assert inputs_of(first)["input_ids"]["max"] == 9


def test_the_seed_fixes_the_values_across_names_and_types(tool):
    models.identity(tool.folder / "a.onnx", np.float32, name="x")
    models.identity(tool.folder / "b.onnx", np.float16, name="renamed")
    runs = [tool.quick("a.onnx", "b.onnx", "--seed", seed).variants for seed in ("1", "1", "2")]
    assert runs[0][0]["inputs"] == runs[1][0]["inputs"] != runs[2][0]["inputs"]
    assert runs[0][1]["output"]["verdict"] == "match"


def test_free_dimensions_follow_a_fixed_variant(tool, encoder):
    models.encoder(tool.folder / "static.onnx", shape=(2, 512))
    outcome = tool.quick(encoder, "static.onnx")
    assert shapes_of(outcome.variants[0])["attention_mask"] == [2, 512]
    assert "sequence_length=512 as in static" in outcome.out
    assert "different_work" not in outcome.warnings

    outcome = tool.quick(encoder, "static.onnx", "--dim", "sequence_length=64")
    assert "hold 2048 and 256 values" in outcome.warnings["different_work"]
    assert outcome.variants[1]["output"]["verdict"] == "incomparable"


def test_a_size_reaches_dimensions_of_other_names(tool, encoder):
    models.encoder(tool.folder / "renamed.onnx", shape=("N", None))
    for flags in (["--dim", "sequence_length=9"], ["--shape", "input_ids=[1, 9]"]):
        for variant in tool.quick(encoder, "renamed.onnx", *flags).variants:
            assert list(shapes_of(variant).values()) == [[1, 9], [1, 9]]


@pytest.fixture
def decoder(tool):
    past = ["batch_size", 2, "past_sequence_length", 4]
    inputs = [
        port("input_ids", np.int64, ["batch_size", "sequence_length"]),
        port("attention_mask", np.int64, ["batch_size", "past_sequence_length + 1"]),
        port("position_ids", np.int64, ["batch_size", "sequence_length"]),
        port("token_type_ids", np.int32, ["batch_size", "sequence_length"]),
        port("input_lengths", np.int64, ["batch_size"]),
        port("past_key_values.0.key", np.float32, past),
        port("past_key_values.0.value", np.float32, past),
        port("use_cache_branch", bool, [1]),
    ]
    nodes = [node("Gather", ["table", "input_ids"], ["y"])]
    return models.save(tool.folder / "m.onnx", nodes, inputs, ["y"], {"table": TABLE}).name


@pytest.mark.parametrize(
    ("flags", "new", "past"),
    [
        ([], 128, 0),
        (["--dim", "sequence_length=1"], 1, 128),
        (["--dim", "past_sequence_length=7", "--dim", "sequence_length=3"], 3, 7),
        (["--shape", "attention_mask=1x200"], 128, 72),
    ],
)
def test_a_decoder_gets_consistent_inputs(tool, decoder, flags, new, past):
    outcome = tool.quick(decoder, *flags)
    got = {
        n: (t["shape"], t.get("min"), t.get("max"))
        for n, t in inputs_of(outcome.variants[0]).items()
    }
    assert got["attention_mask"] == ([1, past + new], 1, 1)
    assert got["position_ids"] == ([1, new], past, past + new - 1)
    assert got["token_type_ids"] == ([1, new], 0, 0)
    assert got["input_lengths"] == ([1], new, new)
    assert got["past_key_values.0.value"][0] == [1, 2, past, 4]
    assert got["use_cache_branch"][1] == (past > 0)
    assert "doubtful_input" not in outcome.warnings


@pytest.mark.parametrize(
    ("declared", "chosen"),
    [
        ([None] * 4, [1, 3, 224, 224]),
        (["N", "h", "w", 3], [1, 224, 224, 3]),
        (["n", "h", "w", "c"], [1, 224, 224, 3]),
        (["time", "batch", 8], [128, 1, 8]),
    ],
)
def test_defaults_suit_the_dimension(tool, declared, chosen):
    models.identity(tool.folder / "m.onnx", shape=declared)
    outcome = tool.quick("m.onnx")
    assert shapes_of(outcome.variants[0]) == {"x": chosen}
    assert "by default:" in outcome.out


def test_what_cannot_be_generated(tool):
    models.identity(tool.folder / "m.onnx", shape=None)
    assert "--shape x=" in tool.refuses("m.onnx")
    assert shapes_of(tool.quick("m.onnx", "--shape", "x=2×3").variants[0]) == {"x": [2, 3]}
    sequence = helper.make_tensor_sequence_value_info("x", TensorProto.FLOAT, [1])
    models.save(tool.folder / "m.onnx", [node("SequenceLength", ["x"], ["y"])], [sequence], ["y"])
    assert "is a sequence" in tool.refuses("m.onnx")


def test_inputs_that_a_runtime_takes_in_silence(tool, encoder):
    assert (
        "is empty" in tool.quick(encoder, "--dim", "sequence_length=0").warnings["doubtful_input"]
    )
    assert (
        "allows 0 to 49"
        in tool.quick(encoder, "--input", "input_ids=-5").warnings["doubtful_input"]
    )
