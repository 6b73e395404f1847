"""The user's own inputs. An identity model and --expect show what the runtime really got."""

import io
import pickle
import random
import zipfile

import models
import numpy as np
import pytest
from onnx import helper, numpy_helper

TYPES = ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "?", "U"]
EXACT = ("--rtol", "0", "--atol", "0")


def sample(kind, shape=(2, 3, 4)):
    values = np.random.default_rng(0).integers(0, 100, shape)
    if kind == "U":
        return np.char.add(values.astype(str), "é模😀")
    if kind[0] in "iu":
        return np.asarray(np.iinfo(kind).max - values.astype(kind))
    return np.asarray(values % 2 if kind == "?" else values / 7 - 5).astype(kind)


def model_for(tool, array):
    dtype = object if array.dtype.kind == "U" else array.dtype
    return models.identity(tool.folder / "m.onnx", dtype, array.shape).name


def save_proto(path, array, name="", raw=True):
    array = array.astype(object) if array.dtype.kind == "U" else array
    element = helper.np_dtype_to_tensor_dtype(array.dtype)
    tensor = (
        numpy_helper.from_array(array, name)
        if raw
        else helper.make_tensor(name, element, array.shape, array.ravel())
    )
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(tensor.SerializeToString())


def arrives_as(tool, array, *variants):
    """Runs each variant's flags, and checks that the model got exactly this array."""
    save_proto(tool.folder / "want" / "output_0.pb", array)
    model = model_for(tool, array)
    outcome = tool.quick(*[f"{model} {flags}" for flags in variants], "--expect", "want", *EXACT)
    assert {variant["expect"]["verdict"] for variant in outcome.variants} == {"match"}
    return outcome


@pytest.mark.parametrize("kind", TYPES)
def test_every_type_in_every_form(tool, kind):
    array, folder = sample(kind), tool.folder
    odd = np.asfortranarray(array.astype(array.dtype.newbyteorder(">")))
    np.save(folder / "plain.npy", array)
    np.savez_compressed(folder / "odd.npz", x=odd)
    save_proto(folder / "typed.pb", array, raw=False)
    save_proto(folder / "set" / "input_0.pb", array)
    arrives_as(
        tool, array, "--input x=plain.npy", "--inputs odd.npz", "--input x=typed.pb", "--inputs set"
    )


@pytest.mark.parametrize("kind", ["f4", "U"])
@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3)])
def test_scalars_and_empty_tensors(tool, kind, shape):
    array = np.asarray(sample(kind, shape))
    np.save(tool.folder / "x.npy", array)
    save_proto(tool.folder / "x.pb", array)
    arrives_as(tool, array, "--input x=x.npy", "--input x=x.pb")


def test_sets_as_people_save_them(tool):
    array, folder = sample("f4"), tool.folder
    np.savez(folder / "nameless.npz", array)
    np.savez(folder / "labelled.npz", labels=[1], x=array)
    (folder / "arrays").mkdir()
    with open(folder / "arrays" / "x.npy", "wb") as file:
        np.lib.format.write_array(file, array, version=(3, 0))
    with zipfile.ZipFile(folder / "finder.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/arrays/._x.npy", "junk")
        archive.write(folder / "arrays" / "x.npy", "arrays/x.npy")
        archive.comment = b"a comment"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(zipfile, "ZIP64_LIMIT", 10)
        np.savez(folder / "large.npz", other=array, x=array)
    (folder / "case").mkdir()
    save_proto(folder / "case" / "test_data_set_0" / "input_0.pb", array, "x")
    sets = ["nameless.npz", "labelled.npz", "arrays", "finder.zip", "large.npz", "case"]
    arrives_as(tool, array, *[f"--inputs {name}" for name in sets])


@pytest.mark.parametrize(
    ("spec", "array"),
    [
        ("ones", np.ones(3, "f2")),
        ("zeros", np.zeros(3, "i8")),
        ("True", np.ones(3, bool)),
        ("-0.1", np.full(3, -0.1, "f2")),
        ("18446744073709551615", np.full(2, 2**64 - 1, "u8")),
        ("0.5,1,2", np.float32([[0.5, 1, 2]] * 2)),
        ("'[1, -2]'", np.int32([1, -2])),
        ("7..7", np.int8([7, 7])),
        ("'a, b'", np.array(["a, b"] * 2)),
    ],
)
def test_typed_values(tool, spec, array):
    arrives_as(tool, array, f"--input x={spec}")


def test_ranges(tool):
    for dtype, spec, ends in [("i8", "-3..3", (-3, 3)), ("f4", "-1.5:2.5", (-1.5, 2.5))]:
        models.identity(tool.folder / "m.onnx", dtype, [4000])
        [x] = tool.quick("m.onnx", "--input", f"x={spec}").variants[0]["inputs"]
        assert x["origin"] == "range"
        assert (x["min"], x["max"]) == pytest.approx(ends, abs=0.02)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("1.5", "uint8 cannot hold 1.5"),
        ("-1..3", "uint8 cannot hold -1"),
        ("9..3", "up to another"),
        ("0,5", "takes 3 values, but the list has 2"),
        ("onse", "neither a value nor a file"),
        ("gone.npy", "gone.npy does not exist"),
        ("m.onnx", "not a NumPy array"),
    ],
)
def test_bad_values(tool, spec, message):
    models.identity(tool.folder / "m.onnx", "u1", [3])
    assert message in tool.refuses("m.onnx", "--input", f"x={spec}")


def test_conversions_are_exact_or_refused(tool):
    np.save(tool.folder / "x.npy", [0.1, 2.0])
    assert (
        "float64 to float32, with rounding"
        in arrives_as(tool, np.float32([0.1, 2]), "--input x=x.npy").out
    )
    np.save(tool.folder / "x.npy", [1, 2048])
    assert (
        "int64 to float16, with no value changed"
        in arrives_as(tool, np.float16([1, 2048]), "--input x=x.npy").out
    )

    for given, dtype, why in [
        ([1, 2**40], "i4", "change the value 1099511627776, at index 1"),
        ([1, 2**53 + 1], "f8", "would change"),
        ([-1, 0], "u8", "would change"),
        (np.float32([0.1, 1]), "f2", "would change"),
        ([1e300, 0], "f4", "would change"),
        (["a", "b"], "f4", "takes float32[2], but x.npy has string[2]"),
        (np.zeros((1, 2), "f4"), "f4", "expects float32[2], but got float32[1,2]"),
    ]:
        np.save(tool.folder / "x.npy", given)
        models.identity(tool.folder / "m.onnx", dtype, [2])
        assert why in tool.refuses("m.onnx", "--input", "x=x.npy")


def test_a_file_sets_the_shapes_of_the_other_inputs(tool, encoder):
    np.savez(tool.folder / "in.npz", input_ids=np.ones((2, 5), int))
    outcome = tool.quick(encoder, "--inputs", "in.npz")
    assert "attention_mask[2,5]" in outcome.out
    assert "not in in.npz, so generated: attention_mask" in outcome.out
    assert "contradicts" in tool.refuses(encoder, "--inputs", "in.npz", "--dim", "batch_size=3")
    np.savez(tool.folder / "in.npz", input_id=np.ones((2, 5), int))
    assert "Did you mean 'input_ids'?" in tool.refuses(encoder, "--inputs", "in.npz")
    assert "Did you mean 'input_ids'?" in tool.refuses(encoder, "--input", "inputids=ones")


def test_an_initializer_listed_as_an_input_is_fed_only_when_asked(tool):
    inputs = [models.port(name, "f4", [1]) for name in "xw"]
    models.save(
        tool.folder / "m.onnx",
        [models.node("Mul", ["x", "w"], ["y"])],
        inputs,
        ["y"],
        {"w": np.float32([2])},
    )
    first, second = tool.quick("m.onnx", "m.onnx --input w=5", "--input", "x=1").variants
    assert (len(first["inputs"]), second["output"]["max_abs"]) == (1, 3)


def test_pickles_are_refused(tool):
    model, objects = model_for(tool, sample("f4")), np.array([{}], object)
    np.save(tool.folder / "x.npy", objects)
    np.savez(tool.folder / "x.npz", x=objects)
    (tool.folder / "x.pkl").write_bytes(pickle.dumps(sample("f4")))
    with zipfile.ZipFile(tool.folder / "x.pt", "w") as archive:
        archive.writestr("x/data.pkl", pickle.dumps(1))
    for name in ("x.npy", "x.npz", "x.pkl", "x.pt"):
        assert "never loads a pickle" in tool.refuses(model, "--input", f"x={name}")


@pytest.mark.parametrize("save", [np.save, np.savez, np.savez_compressed, None])
def test_truncation_is_refused_and_damage_never_crashes(tool, save):
    array, buffer = sample("U", (2, 2)), io.BytesIO()
    if save:
        save(buffer, np.asfortranarray(array))
    whole = buffer.getvalue() or numpy_helper.from_array(array.astype(object)).SerializeToString()
    arguments = model_for(tool, array), "--input", "x=data", "--runtime", "m.onnx"
    seeded = random.Random(0)
    for trial in range(40):
        damaged = bytearray(whole)
        damaged[seeded.randrange(len(whole))] = seeded.randrange(256)
        (tool.folder / "data").write_bytes(
            damaged if trial % 4 else whole[: seeded.randrange(len(whole))]
        )
        process = tool.start(*arguments, errors="replace")
        _, err = process.communicate()
        assert process.returncode in ((2, 3) if trial % 4 else (2,)), err
