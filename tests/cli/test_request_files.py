"""Requests as people save them: text, tables, arrays, images and audio."""

import json

import gguf_models
import models
import numpy as np
import pytest
import soundfile
from harness import write_target
from models import node, port
from onnx import numpy_helper
from PIL import Image

WORDS = ["[UNK]", "[CLS]", "[SEP]", "[PAD]", "the", "cat", "sat", "café", ",", '"']
TEXTS = ["the cat", 'the "café", the cat', "sat"]

RECORDER = """\
import json
def load(ctx):
    def call():
        with open("seen", "a") as file:
            print(json.dumps({k: ctx.inputs[k].tolist() for k in ctx.inputs}), file=file)
    return call
"""


def write_tokenizer(tool, name="tokenizer.json", **options):
    specials = {"cls": ["[CLS]", 1], "sep": ["[SEP]", 2]}
    config = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "post_processor": {"type": "BertProcessing", **specials},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "max_input_chars_per_word": 100,
            "vocab": {word: i for i, word in enumerate(WORDS)},
        },
    }
    return tool.write(name, json.dumps(config | options))


def chat(text):
    first, _, rest = text.partition(" ")
    messages = [
        {"role": "system", "content": first},
        {"role": "user", "content": [{"type": "text", "text": rest}]},
        {"role": "assistant", "content": "the answer"},
    ]
    return {"model": "small", "messages": messages}


def sizes(outcome):
    return [timed["size"] for timed in outcome.variants[0]["requests"]["timed"]]


def seen(python, *arguments):
    """What a target gets, once for each request, the typical one first."""
    python.quick(python.write("t.py", RECORDER), "--requests", *arguments)
    lines = dict.fromkeys((python.folder / "seen").read_text().splitlines())
    (python.folder / "seen").unlink()
    return [json.loads(line) for line in lines]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.txt", "\n".join(TEXTS) + "\n"),
        ("r.jsonl", "".join(json.dumps({"id": 1, "prompt": t}) + "\n" for t in TEXTS)),
        ("r.jsonl", "".join(json.dumps(t, ensure_ascii=False) + "\n" for t in TEXTS)),
        ("r.json", json.dumps([{"body": t} for t in TEXTS], indent=1)),
        ("r.jsonl", json.dumps([{"body": t} for t in TEXTS], indent=1)),
        ("r.jsonl", "".join(json.dumps({"url": "/v1", "body": chat(t)}) + "\n" for t in TEXTS)),
        ("r.jsonl", "".join(json.dumps({"input": "", "instruction": t}) + "\n" for t in TEXTS)),
        ("r.csv", ',Text,label\n0,the cat,a\n1,"the ""café"",\nthe cat",b\n2,sat,c\n'),
        ("r.csv", 'sep=;\nn;sentence\n1,5;the cat\n2;"the ""café"", the cat"\n3; sat\n;\n'),
        ("r.tsv", 'sentence\tn\nthe cat\t1\nthe "café", the cat\t2\nsat\t3\n'),
    ],
)
def test_text_gives_the_same_result_however_it_was_saved(tool, encoder, name, text):
    write_tokenizer(tool)
    hashes = set()
    for saved in (
        text.encode(),
        text.replace("\n", "\r\n").encode("utf-8-sig"),
        (text + "\n \n").replace("\n", "\r\n").encode("utf-16"),
        text.rstrip("\n").replace("\n", "\r").encode("utf-16-be"),
    ):
        (tool.folder / name).write_bytes(saved)
        outcome = tool.quick(encoder, "--requests", name)
        assert sizes(outcome) == [4, 9, 3]
        hashes.add(outcome.variants[0]["requests"]["sha256"])
    assert len(hashes) == 1


def test_a_line_that_spans_the_readers_chunks(python):
    texts = ["é😀" * 20_000 + str(i) for i in range(3)]
    (python.folder / "r.txt").write_bytes("\r\n".join(texts).encode("utf-16"))
    assert sorted(request["text"][0] for request in seen(python, "r.txt")) == texts


def test_a_tokenizers_own_padding_is_off_and_its_cuts_are_told(tool, encoder):
    padding = {"strategy": {"Fixed": 32}, "direction": "Right", "pad_to_multiple_of": None}
    padding |= {"pad_id": 3, "pad_type_id": 0, "pad_token": "[PAD]"}
    cuts = {"direction": "Right", "max_length": 6, "strategy": "LongestFirst", "stride": 0}
    write_tokenizer(tool, "t/tokenizer.json", padding=padding, truncation=cuts)
    arguments = encoder, "--requests", tool.write("r.txt", "\n".join(TEXTS))
    assert "no tokenizer.json beside" in tool.refuses(*arguments)
    outcome = tool.quick(*arguments, "--tokenizer", "t")
    assert sizes(outcome) == [4, 6, 3] and "1 is cut to 6 tokens" in outcome.out
    assert sizes(tool.quick(*arguments, "--tokenizer", "t", "--max-tokens", "4")) == [4, 4, 3]
    assert "cannot be used as a tokenizer" in tool.refuses(*arguments, "--tokenizer", "r.txt")


def test_a_batch_of_pairs_has_its_mask_types_and_padding(python):
    python.write("r.csv", "question,context\nthe cat,sat\ncat,sat\n")
    [batch] = seen(python, "r.csv", "--tokenizer", write_tokenizer(python), "--batch", "2")
    names = "question", "input_ids", "attention_mask", "token_type_ids"
    assert sorted(zip(*(batch[name] for name in names), strict=True)) == [
        ("cat", [1, 5, 2, 6, 2, 3], [1, 1, 1, 1, 1, 0], [0, 0, 0, 1, 1, 0]),
        ("the cat", [1, 4, 5, 2, 6, 2], [1] * 6, [0, 0, 0, 0, 1, 1]),
    ]


def test_a_target_beside_a_model_gets_its_tensors_and_the_text(python, encoder):
    write_tokenizer(python)
    requests = python.write("r.txt", "the cat\n")
    assert seen(python, requests, encoder) == [
        {"input_ids": [[1, 4, 5, 2]], "attention_mask": [[1] * 4], "text": ["the cat"]}
    ]


def test_a_model_that_takes_strings_needs_no_tokenizer(tool):
    models.identity(tool.folder / "m.onnx", object, ("n", 1))
    outcome = tool.quick("m.onnx", "--requests", tool.write("r.txt", "a\nbcd\n"), "--batch", "2")
    assert outcome.variants[0]["outputs"][0]["shape"] == [2, 1]


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2,3\n4,5,6\n",
        "a,b,c\n1.5,2,3\n4,5,6\n",
        "a;b;c\n1,5;2;3\n4;5;6\n",
        'x\n"[1.5,2,3]"\n"[4,5,6]"',
    ],
)
def test_a_table_of_numbers(tool, text):
    models.identity(tool.folder / "m.onnx", shape=("n", 3))
    [variant] = tool.quick(
        "m.onnx", "--requests", tool.write("r.csv", text), "--batch", "2"
    ).variants
    assert (variant["requests"]["count"], variant["inputs"][0]["min"]) == (2, 1.5)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.txt", b"", "r.txt holds no requests"),
        ("r.txt", b"the cat\n\ncaf\xe9\n", "r.txt:3: it is not UTF-8"),
        ("r.parquet", b"PAR1\x15\x04\0\0", "r.parquet:1: it is a binary file"),
        ("r.jsonl", b'{"text": "a"}\n{"text": "b\n', "r.jsonl:2: it is not valid JSON"),
        (
            "r.jsonl",
            b'{"text": "a"}\n\n{"text": null}\n',
            "r.jsonl:3: its field 'text' is not text",
        ),
        ("r.jsonl", b'{"text": "a"}\n{"label": 1}\n', "r.jsonl:2: it has no field 'text'"),
        ("r.jsonl", b'{"a": "the", "b": "cat"}\n', "Choose one with --field"),
        (
            "r.jsonl",
            b'{"input_ids": [1]}\n{"input_ids": [50]}',
            "r.jsonl:2: its 'input_ids' has the value 50",
        ),
        (
            "r.jsonl",
            b'{"input_ids": [1]}\n{"input_ids": [1.5]}',
            "r.jsonl:2: its field 'input_ids': 1.5 is no int64",
        ),
        (
            "r.jsonl",
            b'{"input_ids": [[1], [1, 2]]}',
            "r.jsonl:1: its field 'input_ids': its rows differ",
        ),
        ("r.jsonl", b'{"input_ids": [1]}\n{"input_ids": []}', "r.jsonl:2: it is empty"),
        ("r.jsonl", b'{"input_id": [1]}', "Did you mean 'input_ids'?"),
        ("r.jsonl", b'{"model": "m", "input": ["the cat"]}', "fields: 'input.0', 'model'"),
        ("r.json", b'{"data": [{"text": "a"}, {"text": "b"}]}', "has its text in a list"),
        ("r.csv", b'text\n"a\nb"\nthe, cat\n', "r.csv:4: it has 2 cells"),
        ("r.csv", b'text\na\n"b\nc\n', "r.csv:3: a quote opens here"),
        ("r.csv", b"the cat\nsat\n", "may be a heading or a request"),
        ("r.txt", b"version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer"),
    ],
)
def test_a_bad_request_is_named_before_measuring(tool, encoder, name, content, message):
    write_tokenizer(tool)
    (tool.folder / name).write_bytes(content)
    assert message in tool.refuses(encoder, "--requests", name)


def test_a_targets_field_has_one_type_in_all_requests(python):
    records = [
        {"text": "a", "speed": 1, "note": "x", "score": 2},
        {"text": "bb", "speed": 1.5, "score": "n/a", "late": 1},
    ]
    path = python.write("r.jsonl", "\n".join(map(json.dumps, records)))
    got = seen(python, path)
    assert all(sorted(request) == ["speed", "text"] for request in got)
    assert {repr(request["speed"]) for request in got} >= {"1.0", "1.5"}
    for second, message in {
        '{"ms": "n/a"}': "r.jsonl:2: it has text for 'ms', and r.jsonl:1 has a number",
        '{"ms": null}': "r.jsonl:2: it has nothing for 'ms'",
        '{"ms": 2, "n": 1}': "r.jsonl:2: it has a number for 'n', and r.jsonl:1 has nothing",
    }.items():
        python.write("r.jsonl", '{"ms": 1}\n' + second)
        assert message in python.refuses("t.py", "--requests", "r.jsonl")


def test_a_nested_field(tool, encoder):
    write_tokenizer(tool)
    flags = encoder, "--requests", tool.write("r.jsonl", '{"a": {"turns": ["the cat", "sat"]}}')
    assert sizes(tool.quick(*flags, "--field", "a.turns.1")) == [3]
    assert "--field a.turns.0" in tool.refuses(*flags, "--field", "a.turns")


def test_a_quote_between_tabs_may_be_text(python):
    rows = ['"tis so\t1', '"Hello" he said\t2', '6 ft 2"\t3', '"a\n""b"""\t4']
    got = seen(python, python.write("r.tsv", "text\tn\n" + "\n".join(rows)))
    texts = {request["text"][0] for request in got}
    assert texts == {'"tis so', '"Hello" he said', '6 ft 2"', 'a\n"b"'}


def test_columns_can_be_chosen(tool):
    models.identity(tool.folder / "m.onnx", shape=("n", 2))
    flags = "m.onnx", "--requests", tool.write("r.csv", "id,a,b,kind\n90,1,2,setosa\n")
    assert "r.csv:2: its 'kind' is 'setosa'" in tool.refuses(*flags)
    outcome = tool.quick(*flags, "--field", "b,a")
    assert outcome.variants[0]["inputs"][0]["max"] == 2 and "x is from 'b', 'a'" in outcome.out


def test_a_target_gets_arrays_by_name_whatever_their_order(python):
    (python.folder / "set").mkdir()
    np.savez(python.folder / "set/a.npz", x=[1], y=[2, 2])
    np.savez(python.folder / "set/b.npz", y=[4, 4], x=[3])
    assert sorted(request["x"] for request in seen(python, "set")) == [[1], [3]]
    np.savez(python.folder / "set/c.npz", y=[4, 4], x=[0.5])
    assert "c.npz: its 'x' is float64" in python.refuses("t.py", "--requests", "set")


def test_a_batch_takes_one_value_of_an_input_with_no_batch(tool):
    inputs = [port("x", "f4", ["n", 1]), port("s", "f4", [])]
    models.save(tool.folder / "m.onnx", [node("Mul", ["x", "s"], ["y"])], inputs, ["y"])
    flags = "m.onnx", "--batch=2", "--requests", tool.write("r.csv", "x,s\n1,1\n2,100\n")
    assert "differ in 's'" in tool.refuses(*flags)
    assert "no text is tokenized" in tool.quick(*flags, "--input=s=1", "--max-tokens=1").err


@pytest.mark.parametrize(
    ("op", "operand", "largest", "ids"), [("Sub", 1000, 1009, 1009), ("Min", 9, 9, 500)]
)
def test_an_index_that_the_graph_moves_into_its_table(tool, op, operand, largest, ids):
    nodes = [node(op, ["ids", "k"], ["rows"]), node("Gather", ["table", "rows"], ["y"])]
    constants = {"k": np.array(operand), "table": np.ones((10, 2), "f4")}
    models.save(tool.folder / "m.onnx", nodes, [port("ids", "i8", [1, "n"])], ["y"], constants)
    assert tool.quick("m.onnx").variants[0]["inputs"][0]["max"] == largest
    outcome = tool.quick("m.onnx", "--requests", tool.write("r.jsonl", f'{{"ids": [{ids}]}}'))
    assert "doubtful_input" not in outcome.warnings


def test_a_manifest_names_parts_of_recordings(python):
    soundfile.write(python.folder / "a.wav", np.arange(16000, dtype="i2"), 16000)
    part = {"audio": {"path": "a.wav"}, "text": "the cat", "offset": 0.5, "duration": 0.25}
    [request, *_] = seen(python, python.write("r.jsonl", json.dumps(part)), "--batch=1")
    assert request["audio_lengths"] == [4000] and request["audio"][0][0] == 8000 / 2**15
    assert "gone/a.wav does not exist" in python.refuses(
        "t.py", "--requests", python.write("r.txt", "gone/a.wav")
    )


def test_a_model_of_whole_samples_in_stereo(tool):
    soundfile.write(tool.folder / "a.wav", np.array([-32768, 5, 32767], "i2"), 16000)
    inputs = [port("pcm", "i2", ["batch", 2, "samples"])]
    models.save(tool.folder / "m.onnx", [node("Identity", ["pcm"], ["y"])], inputs, ["y"])
    [pcm] = tool.quick("m.onnx", "--requests", "a.wav").variants[0]["inputs"]
    assert (pcm["shape"], pcm["min"], pcm["max"]) == ([1, 2, 3], -32768, 32767)


def test_a_suite_minds_the_tokenizer_and_the_files_that_a_list_names(tool, encoder):
    models.identity(tool.folder / "m.onnx", shape=("n",))
    tool.write("r.txt", "the cat sat")
    tool.write("files.txt", "a.npy")
    jobs = [
        {"name": "text", "variants": [str(encoder)], "requests": "r.txt"},
        {"name": "files", "variants": ["m.onnx"], "requests": "files.txt"},
    ]
    tool.write("s.yaml", json.dumps({"jobs": jobs}))
    prints = []
    for size in 1, 2:
        np.save(tool.folder / "a.npy", np.ones(size, "f4"))
        write_tokenizer(tool, normalizer={"type": "Lowercase"} if size == 2 else None)
        prints += [
            job["fingerprint"] for job in tool("suite", "s.yaml", "--dry-run").result["jobs"]
        ]
    assert len(set(prints)) == 4


def test_folders_of_arrays(tool):
    models.identity(tool.folder / "m.onnx", shape=("batch", "n"))
    folder = tool.folder / "set"
    for inner in "test_data_set_0", "deeper/still":
        (folder / inner).mkdir(parents=True)
    proto = numpy_helper.from_array(np.ones((1, 5), "f4"))
    (folder / "test_data_set_0/input_0.pb").write_bytes(proto.SerializeToString())
    np.savez_compressed(folder / "a.npz", x=np.ones((1, 2)), label=1)
    np.save(folder / "b.npy", np.ones(3, "f4"))
    np.savez(folder / "deeper/still/c.npz", np.ones((1, 4), "f4"))
    for litter in ".DS_Store", "._a.npz", "notes.md":
        (folder / litter).write_text("x")
    outcome = tool.quick("m.onnx", "--requests", "set")
    assert sizes(outcome) == [2, 3, 4, 5]
    assert "1 file of another kind is left out (set/notes.md); 'label' is not used" in outcome.out
    assert "would write over" in tool.refuses("m.onnx", "--requests", "set", "--csv", "set/a.npz")
    np.savez(folder / "z.npz", x=np.ones((1, 2, 3), "f4"))
    assert "set/z.npz: the input 'x' of m.onnx takes" in tool.refuses("m.onnx", "--requests", "set")
    (folder / "z.npz").write_bytes((folder / "a.npz").read_bytes()[:99])
    assert "set/z.npz" in tool.refuses("m.onnx", "--requests", "set")


def test_images(tool):
    (tool.folder / "set/cats").mkdir(parents=True)
    Image.new("RGB", (8, 4), "white").save(tool.folder / "set/cats/a.PNG")
    Image.new("L", (6, 6), 255).save(tool.folder / "set/b.jpg")
    models.identity(tool.folder / "free.onnx", shape=("n", 3, "h", "w"))
    models.identity(tool.folder / "fixed.onnx", shape=("n", 5, 5, 3))
    assert sizes(tool.quick("free.onnx", "--requests", "set")) == [36, 32]
    tool.write("set/list.csv", "file_name,label\ncats/a.PNG,cat\nb.jpg,dog\n")
    for requests in "set", "set/list.csv":
        outcome = tool.quick(
            "fixed.onnx", "--requests", requests, "--batch", "2", "--image-scale", "raw"
        )
        [image] = outcome.variants[0]["inputs"]
        assert (image["shape"], image["min"]) == ([2, 5, 5, 3], pytest.approx(255))
        assert "unused_setting" not in outcome.warnings
    tool.write("list.txt", "set/b.jpg\nset/gone.jpg\n")
    assert "list.txt:2: set/gone.jpg does not exist" in tool.refuses(
        "free.onnx", "--requests", "list.txt"
    )


def tone(tool, name, rate, seconds, channels=1, **options):
    wave = 0.5 * np.sin(2 * np.pi * 440 * np.arange(int(rate * seconds)) / rate)
    (tool.folder / "set").mkdir(exist_ok=True)
    soundfile.write(tool.folder / "set" / name, np.stack([wave] * channels, 1), rate, **options)


@pytest.mark.parametrize(
    ("name", "rate", "options"),
    [
        ("a.wav", 16000, {}),
        ("a.wav", 44100, {"channels": 2, "subtype": "PCM_24"}),
        ("a.wav", 8000, {"subtype": "FLOAT"}),
        ("a.flac", 48000, {}),
    ],
)
def test_audio_is_converted_to_the_models_rate(python, name, rate, options):
    tone(python, name, rate, 0.1, **options)
    [wave] = seen(python, "set", "--audio-rate", "16000")[0]["audio"]
    expected = 0.5 * np.sin(2 * np.pi * 440 * np.arange(1600) / 16000)
    assert len(wave) == 1600 and np.abs(wave - expected)[100:-100].max() < 2e-3


def real_time_factor(variant):
    return variant["measures"]["realtime_factor"]["value"]


def test_a_rate_is_never_guessed_against_the_files(tool):
    inputs = [port("x", "f4", ["batch", "n"]), port("lengths", "i8", ["batch"])]
    models.save(tool.folder / "m.onnx", [node("Neg", ["x"], ["y"])], inputs, ["y"])
    tone(tool, "a.wav", 16000, 0.5)
    tone(tool, "b.ogg", 16000, 1.5)
    [variant] = tool.quick("m.onnx", "--requests", "set", "--batch", "2").variants
    assert (variant["inputs"][1]["min"], variant["inputs"][1]["max"]) == (8000, 24000)
    assert real_time_factor(variant) == pytest.approx(variant["latency_ns"]["mean"] / 2e9)
    tone(tool, "c.wav", 44100, 1)
    assert "set/c.wav: it is at 44100 Hz" in tool.refuses("m.onnx", "--requests", "set")
    tool.write("preprocessor_config.json", '{"sampling_rate": 8000}')
    outcome = tool.quick("m.onnx", "--requests", "set")
    assert sizes(outcome) == [4000, 12000, 8000] and "44100 Hz is converted to 8000" in outcome.out
    tool.write("set/d.wav", "not audio")
    assert "set/d.wav: it cannot be read as audio" in tool.refuses("m.onnx", "--requests", "set")


def test_audio_that_comes_out_is_counted_in_every_call(exact):
    source = """
    import numpy
    def load(ctx):
        lengths = itertools.cycle([8000, 24000])
        def call():
            take(4000)
            return {"scores": [1.0, 2.0], "speech": numpy.zeros((1, next(lengths)))}
        return call
    """
    arguments = write_target(exact, source), "--launches", "1", "--runs", "8", "--warmup", "0"
    [variant] = exact(*arguments, "--audio-rate", "16000").variants
    assert variant["audio"]["output"] == "speech" and real_time_factor(variant) == pytest.approx(
        0.004
    )
    assert "--audio-rate" in exact.refuses(*arguments, "--limit", "realtime_factor=0.1")


def test_a_spectrogram_is_not_taken_for_samples(tool):
    models.identity(tool.folder / "m.onnx", shape=(2, 80, 3000), name="features")
    assert (
        "--audio features --audio-rate 100"
        in tool.quick("m.onnx", "--audio-rate", "16000", code=3).err
    )
    [variant] = tool.quick("m.onnx", "--audio", "features", "--audio-rate", "100").variants
    assert real_time_factor(variant) == pytest.approx(variant["latency_ns"]["mean"] / 60e9)


def test_prompts(llama):
    arguments = "m.gguf", "--requests", llama.write("r.txt", "\n".join(TEXTS))
    assert "has no tokenizer" in llama.refuses(*arguments)
    assert "invent a prompt" in llama.refuses(*arguments, "-p", "8")
    outcome = llama.quick(*arguments, "m.gguf", "--tokenizer", write_tokenizer(llama), "-n", "2")
    variant = outcome.variants[1]
    assert sizes(outcome) == [4, 9, 3] and variant["test"] == "prompts+tg2"
    assert (variant["output"]["verdict"], variant["output"]["requests"]) == ("match", 3)
    rate = variant["tokens_per_second"]["value"]
    assert rate * variant["latency_ns"]["mean"] == pytest.approx(1e9 * (16 / 3 + 2))
    assert {len(call) for b in variant["launches"][0]["blocks"] for call in b["token_ns"]} == {3}


def test_an_encoder_needs_no_flags(llama):
    gguf_models.bert(llama.folder / "bert.gguf")
    [variant] = llama.quick("bert.gguf").variants
    assert (variant["test"], variant["outputs"][0]["name"]) == ("pp64", "embeddings")
    assert llama.quick("idle", "bert.gguf", "--pause", "0").variants[0]["test"] == "pp8"
    llama.write("r.jsonl", f"[1, 2]\n{[1] * 65}\n")
    assert "r.jsonl:2: it has 65" in llama.refuses("bert.gguf", "--requests", "r.jsonl")
