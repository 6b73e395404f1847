"""Models whose names do not say what their inputs must be, run with no flags."""

import shlex

import models
import numpy as np
import onnxruntime
import pytest
from models import node, port
from onnx import TensorProto, helper

IMAGE = ["batch", 3, "height", "width"]


def ones(*shape):
    return np.ones(shape, np.float32)


def save(tool, nodes, inputs, constants=None, outputs=("y",), name="m.onnx"):
    return models.save(tool.folder / name, nodes, inputs, list(outputs), constants).name


def run(tool, nodes, inputs, constants=None, flags=(), code=0, **options):
    outcome = tool.quick(save(tool, nodes, inputs, constants, **options), *flags, code=code)
    outcome.inputs = {tensor["name"]: tensor for tensor in outcome.variants[0]["inputs"]}
    outcome.shapes = {name: tensor["shape"] for name, tensor in outcome.inputs.items()}
    return outcome


def sources(outcome):
    return {dim["source"] for dim in outcome.variants[0]["dims"]}


def span(tensor):
    return tensor["min"], tensor["max"]


@pytest.mark.parametrize("length", ["samples", "n"])
def test_a_filter_bank_shows_that_it_takes_audio(tool, length):
    nodes = [
        node("Unsqueeze", ["input", "axis"], ["mono"]),
        node("Conv", ["mono", "filters"], ["y"], strides=[160]),
    ]
    inputs = [port("input", "f4", ["batch_size", length])]
    outcome = run(tool, nodes, inputs, {"axis": [1], "filters": ones(4, 1, 512)})
    assert outcome.shapes["input"] == [1, 16000]


def test_windows_and_strides_set_a_least_size(tool):
    nodes = [
        node("Conv", ["x", "w"], ["a"], strides=[4], dilations=[2]),
        node("Relu", ["a"], ["b"]),
        node("MaxPool", ["b"], ["y"], kernel_shape=[70]),
    ]
    outcome = run(tool, nodes, [port("x", "f4", [1, 2, "n"])], {"w": ones(2, 2, 3)})
    assert "n=512 (its windows need 281)" in outcome.out and sources(outcome) == {"default"}


def test_a_state_shares_the_batch(tool):
    nodes = [
        node("Transpose", ["x"], ["steps"], perm=[1, 0, 2]),
        node("GRU", ["steps", "w", "r", "", "", "memory"], ["y"], hidden_size=8),
    ]
    inputs = [port("x", "f4", [None, None, 4]), port("memory", "f4", [1, None, 8])]
    outcome = run(tool, nodes, inputs, {"w": ones(1, 24, 4), "r": ones(1, 24, 8)})
    assert outcome.shapes == {"x": [1, 128, 4], "memory": [1, 1, 8]}
    assert "trial" not in sources(outcome)


def test_a_recurrence_may_have_its_steps_first(tool):
    nodes = [node("RNN", ["x", "w", "r", "", "counts"], ["y"], hidden_size=8)]
    inputs = [port("x", "f4", [None, None, None]), port("counts", "i4", [None])]
    outcome = run(tool, nodes, inputs, {"w": ones(1, 8, 4), "r": ones(1, 8, 8)})
    assert outcome.shapes["x"] == [128, 1, 4] and span(outcome.inputs["counts"]) == (128, 128)


@pytest.mark.parametrize(("name", "value"), [("sr", 16000), ("mode", 7)])
def test_an_input_takes_the_constant_that_it_is_tested_for(tool, name, value):
    def branch(weight):
        product = node("MatMul", ["x", weight], [f"by_{weight}"])
        return helper.make_graph([product], weight, [], [port(f"by_{weight}", "f4", None)])

    nodes = [
        node("Equal", [name, "usual"], ["wide"]),
        node("If", ["wide"], ["y"], then_branch=branch("big"), else_branch=branch("small")),
    ]
    inputs = [port("x", "f4", [4, 8]), port(name, "i8", [])]
    outcome = run(tool, nodes, inputs, {"usual": value, "big": ones(8, 16), "small": ones(8, 2)})
    assert f"invented: {name}={value} (change with --input)" in outcome.out
    assert outcome.variants[0]["outputs"][0]["shape"] == [4, 16]
    assert "data_dependent" not in outcome.warnings


WINDOWS = {
    "the table first": [
        node("GreaterOrEqual", ["bins", "a"], ["above"]),
        node("LessOrEqual", ["bins", "b"], ["below"]),
    ],
    "the bound first": [
        node("Less", ["a", "bins"], ["above"]),
        node("Greater", ["b", "bins"], ["below"]),
    ],
    "a clip": [
        node("Clip", ["bins", "a", "b"], ["clipped"]),
        node("Equal", ["clipped", "bins"], ["above"]),
        node("Identity", ["above"], ["below"]),
    ],
}


@pytest.mark.parametrize("window", WINDOWS)
def test_a_pair_of_bounds_lets_values_through(tool, window):
    nodes = [
        *WINDOWS[window],
        node("And", ["above", "below"], ["inside"]),
        node("Cast", ["inside"], ["kept"], to=1),
        node("Mul", ["x", "kept"], ["masked"]),
        node("Div", ["masked", "kept"], ["y"]),
    ]
    inputs = [port("x", "f4", [1, 3]), port("a", "f4", []), port("b", "f4", [])]
    outcome = run(tool, nodes, inputs, {"bins": np.float32([50, 440, 2000])})
    assert "invented: a=0, b=65504" in outcome.out and "nan_output" not in outcome.warnings


def test_a_height_that_must_pool_down_to_one_is_found_by_trial(tool):
    nodes = [
        node("AveragePool", ["x"], ["rows"], kernel_shape=[48, 4], strides=[48, 4]),
        node("ReduceMean", ["rows"], ["line"], axes=[2]),
        node("Concat", ["line", "rows"], ["y"], axis=1),
    ]
    outcome = run(tool, nodes, [port("x", "f4", ["n", 3, None, "w"])])
    assert outcome.shapes["x"] == [1, 3, 48, 224] and "x[2]=48 (224 failed)" in outcome.out


def detector(tool, keep, name="m.onnx"):
    nodes = [
        node("Conv", ["images", "w"], ["grid"], strides=[32, 32]),
        node("Flatten", ["grid"], ["scores"]),
        node("TopK", ["scores", "keep"], ["y", "which"]),
    ]
    constants = {"w": ones(3, 3, 3, 3), "keep": [keep]}
    return save(tool, nodes, [port("images", "f4", IMAGE)], constants, name=name)


@pytest.mark.parametrize("command", [("run",), ("profile",), ("idle", "--pause", "0")])
def test_every_variant_takes_the_size_that_one_needs(tool, command):
    outcome = tool.quick(*command, detector(tool, 10, "few.onnx"), detector(tool, 300))
    assert [v["inputs"][0]["shape"] for v in outcome.variants] == [[1, 3, 640, 640]] * 2
    assert "height=640 (224 failed)" in outcome.out


def test_a_size_that_the_user_gave_is_never_changed(tool):
    outcome = tool.quick(detector(tool, 300), "--shape", "images=1x3x64x64", code=3)
    assert outcome.variants[0]["inputs"][0]["shape"] == [1, 3, 64, 64]


def test_where_no_size_works_the_input_is_named(tool):
    outcome = tool.quick(detector(tool, 10**6), code=3)
    assert "the size of 'images' had to be invented" in outcome.err
    assert "--shape images=1x3x224x224" in outcome.err


@pytest.mark.parametrize(
    ("nodes", "shape", "weight", "expected"),
    [
        ([node("Conv", ["x", "w"], ["y"])], ["n", "c", "h", "w"], (8, 4, 3, 3), [1, 4, 224, 224]),
        ([node("Conv", ["x", "w"], ["y"], group=5)], [1, "c", "t"], (5, 2, 3), [1, 10, 128]),
        ([node("MatMul", ["x", "w"], ["y"])], ["n", "t", "d"], (24, 2), [1, 128, 24]),
        ([node("Gemm", ["x", "w"], ["y"], transB=1)], ["n", "d"], (2, 24), [1, 24]),
        ([node("Add", ["x", "w"], ["y"])], ["n", "t", 4], (1, 197, 4), [1, 197, 4]),
        ([node("Conv", ["x", "w"], ["y"])], None, (4, 3, 3, 3), [1, 3, 224, 224]),
        ([node("MatMul", ["x", "w"], ["y"])], None, (24, 2), [1, 24]),
    ],
)
def test_weights_fix_an_axis_and_a_missing_rank(tool, nodes, shape, weight, expected):
    outcome = run(tool, nodes, [port("x", "f4", shape)], {"w": ones(*weight)})
    assert outcome.shapes["x"] == expected and "(as its weights need)" in outcome.out


def test_an_axis_that_is_fixed_after_a_stride_is_a_whole_multiple(tool):
    nodes = [
        node("Conv", ["x", "w"], ["half"], strides=[2], pads=[1, 1]),
        node("Add", ["half", "places"], ["y"]),
    ]
    constants = {"w": ones(2, 2, 3), "places": ones(2, 150)}
    assert run(tool, nodes, [port("x", "f4", [1, 2, "t"])], constants).shapes["x"] == [1, 2, 300]


@pytest.mark.parametrize(
    "positions",
    [
        [node("Slice", ["all", "zero", "length", "one"], ["positions"])],
        [
            node("Squeeze", ["length", "zero"], ["end"]),
            node("Range", ["start", "end", "step"], ["positions"]),
        ],
    ],
    ids=["sliced", "counted"],
)
def test_a_table_of_positions_caps_the_length(tool, positions):
    nodes = [
        node("Gather", ["words", "input_ids"], ["embedded"]),
        node("Shape", ["input_ids"], ["length"], start=1),
        *positions,
        node("Gather", ["places", "positions"], ["placed"]),
        node("Add", ["embedded", "placed"], ["y"]),
    ]
    constants = {"words": ones(100, 8), "places": ones(50, 8), "all": np.arange(50)[None]}
    constants |= {"zero": [0], "one": [1], "start": 0, "step": 1}
    outcome = run(tool, nodes, [port("input_ids", "i8", ["batch", "length"])], constants)
    assert "length=50 (the most that" in outcome.out
    tool.write("long.jsonl", f'{{"input_ids": [1]}}\n{{"input_ids": {[1] * 51}}}\n')
    message = tool.refuses("m.onnx", "--requests", "long.jsonl")
    assert "long.jsonl:2: it has 51 tokens, and m.onnx takes at most 50" in message


@pytest.mark.parametrize(("flags", "largest"), [((), 0), (("--batch", "3"), 2)])
def test_an_index_into_the_batch(tool, flags, largest):
    nodes = [node("Gather", ["words", "ids"], ["cache"]), node("Gather", ["cache", "beam"], ["y"])]
    inputs = [port("ids", "i8", [None, None]), port("beam", "i4", [64])]
    outcome = run(tool, nodes, inputs, {"words": ones(100, 8)}, flags)
    assert span(outcome.inputs["beam"]) == (0, largest) and "invented" not in outcome.out


@pytest.mark.parametrize(
    ("lookup", "shape", "table", "largest"),
    [
        (node("GatherND", ["table", "i"], ["y"]), [64, 2], (5, 4, 8), 3),
        (node("GatherND", ["table", "i"], ["y"]), [64, 1], (5, 4, 8), 4),
        (node("ScatterND", ["table", "i", "values"], ["y"]), [64, 2], (3, 6), 2),
        (node("ScatterElements", ["table", "i", "values"], ["y"]), [64], (3,), 2),
        (node("NegativeLogLikelihoodLoss", ["table", "i"], ["y"]), [64], (64, 4), 3),
    ],
)
def test_every_operator_that_indexes(tool, lookup, shape, table, largest):
    constants = {"table": ones(*table), "values": ones(64)}
    outcome = run(tool, [lookup], [port("i", "i8", shape)], constants)
    assert span(outcome.inputs["i"]) == (0, largest)


@pytest.mark.parametrize("name", ["num_patches", None])
def test_a_first_axis_that_is_no_batch(tool, name):
    nodes = [node("Reshape", ["x", "fours"], ["merged"]), node("MatMul", ["merged", "w"], ["y"])]
    outcome = run(tool, nodes, [port("x", "f4", [name, 12])], {"fours": [-1, 48], "w": ones(48, 8)})
    assert outcome.shapes["x"] == [128, 12]


def test_a_convolutions_state_is_not_the_past(tool):
    inputs = [
        port("input_ids", "i8", ["batch_size", "sequence_length"]),
        port("attention_mask", "i8", ["batch_size", "total_sequence_length"]),
        port("past_conv.0", "f4", ["batch_size", 2048, 3]),
        port("past_key_values.1.key", "f4", ["batch_size", 1, "past_sequence_length", 8]),
    ]
    outcome = run(tool, [node("Neg", ["past_conv.0"], ["y"])], inputs)
    assert outcome.shapes["attention_mask"] == [1, 128] and "past_sequence_length=0" in outcome.out


def test_a_size_to_resize_to_is_the_images_own(tool):
    nodes = [
        node("Concat", ["leading", "wanted"], ["sizes"], axis=0),
        node("Resize", ["image", "", "", "sizes"], ["y"]),
    ]
    inputs = [port("image", "f4", [1, 3, 48, 64]), port("wanted", "i8", [2])]
    outcome = run(tool, nodes, inputs, {"leading": [1, 3]})
    assert outcome.variants[0]["outputs"][0]["shape"] == [1, 3, 48, 64]
    assert "invented: wanted=48,64" in outcome.out


def test_group_query_attention_attends_to_every_token(tool):
    names = ["query", "key", "value", "past_key", "past_value", "seqlens_k", "total"]
    attention = node(
        "GroupQueryAttention",
        names,
        ["y", "k", "v"],
        domain="com.microsoft",
        num_heads=4,
        kv_num_heads=2,
    )
    inputs = [
        port(n, "f4", ["batch", "length", w]) for n, w in zip(names, (64, 32, 32), strict=False)
    ]
    inputs += [port(name, "f4", ["batch", 2, "past", 16]) for name in names[3:5]]
    inputs += [port("seqlens_k", "i4", ["batch"]), port("total", "i4", [1])]
    outputs = [port(name, "f4", None) for name in "ykv"]
    assert "seqlens_k=127, total=128" in run(tool, [attention], inputs, outputs=outputs).out


def test_a_target_shape_holds_the_values(tool):
    inputs = [port("x", "f4", [2, 3, 4]), port("target", "i8", [2])]
    assert "target=6,4" in run(tool, [node("Reshape", ["x", "target"], ["y"])], inputs).out
    nodes = [
        node("Concat", ["x", "x"], ["both"], axis=0),
        node("Reshape", ["both", "target"], ["y"]),
    ]
    message = run(tool, nodes, inputs, code=3).err
    assert "which are a shape, of 'target'" in message and "--input target=" in message


def test_finding_nothing_is_no_measure_of_finding_something(tool):
    nodes = [
        node("NonMaxSuppression", ["boxes", "scores", "most", "overlap", "least"], ["y"]),
    ]
    inputs = [port("boxes", "f4", [1, 9, 4]), port("scores", "f4", [1, 1, 9])]
    constants = {"most": [5], "overlap": ones(1), "least": 2 * ones(1)}
    warning = run(tool, nodes, inputs, constants).warnings["data_dependent"]
    assert "NonMaxSuppression" in warning and "its output 'y' is empty" in warning
    given = ("--input", "boxes=ones", "--input", "scores=3")
    assert "data_dependent" not in run(tool, nodes, inputs, constants, given).warnings


def test_a_loop_that_runs_until_its_data_is_small(tool):
    body = helper.make_graph(
        [node("Mul", ["value", "half"], ["next"]), node("Greater", ["next", "tiny"], ["go_on"])],
        "body",
        [port("i", "i8", []), port("go", bool, []), port("value", "f4", [])],
        [port("go_on", bool, []), port("next", "f4", [])],
    )
    constants = {"true": True, "half": np.float32(0.5), "tiny": np.float32(1e-3)}
    loop = node("Loop", ["", "true", "x"], ["y"], body=body)
    outcome = run(tool, [loop], [port("x", "f4", [])], constants)
    assert "of 'x' decide the work of its Loop" in outcome.warnings["data_dependent"]


def test_a_shape_alone_is_no_data(tool):
    nodes = [
        node("Shape", ["x"], ["shape"]),
        node("ConstantOfShape", ["shape"], ["zeros"]),
        node("Cast", ["zeros"], ["y"], to=TensorProto.FLOAT),
    ]
    assert "data_dependent" not in run(tool, nodes, [port("x", "f4", ["n", "t"])]).warnings


def test_a_declared_batch_of_zero(tool):
    outcome = run(tool, [node("Neg", ["x"], ["y"])], [port("x", "f4", [0, 3])])
    assert "declares a size of 0" in outcome.warnings["doubtful_input"]


@pytest.mark.long
def test_a_state_that_reuses_the_frames_names(tool):
    nodes = [
        node("Conv", ["src", "w"], ["features"], pads=[1] * 4, strides=[2, 2]),
        node("Shape", ["features"], ["shape"]),
        node("Expand", ["memory", "shape"], ["y"]),
    ]
    inputs = [port("src", "f4", IMAGE), port("memory", "f4", ["batch", "c", "height", "width"])]
    failed = run(tool, nodes, inputs, {"w": ones(16, 3, 3, 3)}, code=3).variants[0]
    assert "'memory'" in failed["error"]
    flags = shlex.split(failed["hint"].removeprefix("It runs with ").removesuffix("."))
    assert tool.quick("m.onnx", *flags).variants[0]["inputs"][0]["shape"] == [1, 3, 224, 224]
    shrunk = tool.quick("m.onnx", "--shape", "memory=1x1x1x1").out
    assert "height=1 in src, from the shape of memory" in shrunk


@pytest.mark.parametrize(
    ("dtype", "known"),
    [(object, {"cats_strings": ["red", "green"]}), ("i8", {"cats_int64s": [20, 30]})],
)
def test_an_encoder_gets_values_that_it_knows(tool, dtype, known):
    encode = node("OneHotEncoder", ["x"], ["y"], domain="ai.onnx.ml", zeros=0, **known)
    outcome = run(tool, [encode], [port("x", dtype, [8, 1])])
    assert outcome.inputs["x"]["detail"] == "from the values that its OneHotEncoder knows"


def test_a_shape_that_is_given_again_sweeps(tool):
    models.identity(tool.folder / "m.onnx", shape=("batch", 4))
    outcome = tool.quick("m.onnx", "--shape", "x=1x4", "--shape", "x=[64, 4]")
    assert [v["inputs"][0]["shape"] for v in outcome.variants] == [[1, 4], [64, 4]]
    assert "unused_setting" not in outcome.warnings


def test_the_ort_format(tool, encoder):
    options = onnxruntime.SessionOptions()
    options.optimized_model_filepath = str(tool.folder / "m.ort")
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    onnxruntime.InferenceSession(tool.folder / encoder, options)
    converted = tool.quick(encoder, "m.ort", "--dim", "sequence_length=9").variants[1]
    assert converted["inputs"][0]["shape"] == [1, 9] and converted["output"]["verdict"] == "match"
    (tool.folder / "cut.ort").write_bytes((tool.folder / "m.ort").read_bytes()[:200])
    assert "truncated or damaged" in tool.refuses("cut.ort")
