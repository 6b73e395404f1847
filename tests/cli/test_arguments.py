import re
import shlex
import shutil

import models
import pytest

pytestmark = pytest.mark.quick


def setting(variant, name):
    return variant["settings"][name]["effective"], variant["settings"][name]["source"]


def test_help_and_version(tool):
    assert re.fullmatch(r"inferlap \d+\.\d+\.\d+\n", tool.raw("--version").out)
    text = tool.raw("--help").out
    assert "history" in text and "Exit codes:" in text
    assert "-t, --threads N" in tool.raw("model.onnx", "--bad-flag", "-h").out


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--thraeds 2", "Did you mean '--threads'?"),
        ("--no-exclusiv", "Did you mean '--no-exclusive'?"),
        ("--frobnicate", "--help"),
        ("--dim seq_len=8", "Did you mean 'sequence_length'?"),
        ("--dim width=8", "are batch_size, sequence_length."),
        ("--shape input_id=1x8", "Did you mean 'input_ids'?"),
        ("--shape input_ids=1x8x3", "expects int64[batch_size,sequence_length]"),
        ("--shape input_ids=1xa", "not a shape"),
        ("--shape input_ids=1x8 --dim sequence_length=9", "contradicts --dim"),
        ("--dim sequence_length", "takes NAME=N"),
        ("--dim batch_size=1,sequence_length=8", "once for each name"),
        ("--dim sequence_length=-1", "too small"),
        ("--dim sequence_length=99999999999", "limit for one tensor"),
        ("--threads", "needs a value"),
        ("--threads 0", "the least is 1"),
        ("--threads 1,,2", "empty"),
        ("--threads two", "not a whole number"),
        ("--time 1,5s", "point for decimals"),
        ("--color sometimes", "auto, always, never"),
        ("--cpus 1023", "CPU 1023 is not one"),
        ("--param a=b", "does not apply"),
        ("--runtime nowhere", "--runtime nowhere does not exist"),
        ("--runtime .", "holds no libonnxruntime"),
        ("'encoder.onnx --time 1s'", "outside the quotes"),
        ("'encoder.onnx --name a b'", "'b' is neither a flag"),
        ("'encoder.onnx --runtime $UNSET_HERE'", "$UNSET_HERE is not set"),
        (f"-t {'1,' * 16}1 --dim batch_size={'1,' * 16}1", "more than 256 variants"),
    ],
)
def test_bad_usage_names_its_cause(tool, encoder, flags, message):
    assert message in tool.refuses(encoder, *shlex.split(flags))


def test_no_model_and_mistyped_command(tool):
    assert "no model" in tool.refuses()
    assert "Did you mean 'run'?" in tool.refuses("rnu", "model.onnx")


def test_the_strongest_source_wins(tool, encoder):
    env = {"INFERLAP_THREADS": "3", "INFERLAP_TIMEOUT": "90s"}
    first, second = tool.quick("run", encoder, "-t1", f"{encoder} --threads=2", env=env).variants
    assert setting(first, "threads") == (1, "flag")
    assert setting(second, "threads") == (2, "variant")
    assert setting(first, "timeout") == (90e9, "environment")
    assert setting(first, "cpus") == ("auto", "default")
    assert "INFERLAP_THREADS: 'x'" in tool.refuses(encoder, env={"INFERLAP_THREADS": "x"})


def test_lists_sweep_but_never_split_text(tool, encoder):
    outcome = tool.quick(encoder, "-t", "1,2", "--name", "a,b", "--env", "LIST=1,2")
    assert outcome.names == ["a,b threads=1", "a,b threads=2"]
    assert setting(outcome.variants[1], "env") == ({"LIST": "1,2"}, "flag")


def test_a_size_sweep_compares_like_with_like(tool, encoder):
    models.encoder(tool.folder / "other.onnx")
    outcome = tool.quick(encoder, "other.onnx", "--dim", "sequence_length=8,16")
    assert [v.get("speedup", {}).get("baseline") for v in outcome.variants] == [
        None,
        None,
        "encoder sequence_length=8",
        "encoder sequence_length=16",
    ]
    alone = tool.quick(encoder, "--dim", "sequence_length=8,16")
    assert alone.variants[1]["speedup"]["baseline"] == "encoder sequence_length=8"


def test_names_show_what_differs(tool, encoder):
    for folder in ("old", "new"):
        models.encoder(tool.folder / folder / "onnx" / "m.onnx")
    variants = ["old/onnx/m.onnx", "new/onnx/m.onnx", encoder, encoder, f"{encoder} -t 3"]
    assert tool.quick(*variants).names == [
        "old/m",
        "new/m",
        "encoder",
        "encoder #2",
        "encoder threads=3",
    ]


def test_a_file_name_is_never_split_or_expanded(tool, encoder):
    name = 'Zoë\'s $HOME -t 9, "final".onnx'
    shutil.copy(tool.folder / encoder, tool.folder / name)
    outcome = tool.quick(
        name, f"{name} --name b", f"~/{encoder} --name c", env={"HOME": str(tool.folder)}
    )
    assert outcome.names == [name.removesuffix(".onnx"), "b", "c"]
    assert shlex.split(outcome.result["command"])[1] == name
