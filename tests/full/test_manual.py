"""Every command of the README and of the task pages, through a shell and as it is written."""

import contextlib
import json
import os
import re
import shutil
import subprocess

import models
import nights
import numpy as np
import pytest
import soundfile
import yaml
from harness import BUILD, CONDA_LLAMAS, MODELS, ROOT
from models import node, port
from PIL import Image
from real_servers import llama_server

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
PAGES = [page for page in PAGES if page.stem not in ("architecture", "development")]
# Lines that install, download, convert or serve. The fixtures stand in for what they make.
SET_UP = r"(make|pip|hf|cp onnx/|git clone|cmake|conda|python -m onnxruntime_genai|llama-server)\b"
SERVER = "http://127.0.0.1:8080"
MINILM = "Xenova/all-MiniLM-L6-v2"
VOICE = "rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"

# Makes each command brief, and points the manual's address at the test's own server.
WRAPPER = f"""\
#!/bin/bash
echo "$*" >> "$CALLS"
counts=(--launches 1 --warmup 0 --runs 2)
case $1 in
history | diff | report | devices | generate | help) counts=() ;;
tune) counts+=(--time 2s) ;;
throughput) counts=(--time 1s) ;;
idle) counts=(--launches 1 --runs 1) ;;
esac
[[ $* != *{SERVER}* ]] || counts=(--launches 1 --warmup 0 --runs 1 --wait 2min)
exec "{BUILD}/inferlap" "${{@/#"{SERVER}"/$SERVER}}" "${{counts[@]}}"
"""
TARGET = """
    import time

    def load(ctx):
        ctx.param("stall_ms", 0), ctx.param("tile", 16)

        def call():
            with ctx.phase("compute"):
                time.sleep(0.001)
            return 1

        return call
    """


def blocks(page, kinds):
    fenced = re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [text for kind, text in fenced if re.fullmatch(kinds, kind)]


def commands_of(page):
    """What a reader types, in order. In a sample, that is what follows the prompt."""
    for block in blocks(page, "sh|console"):
        lines = re.findall(r"(?:.*\\\n)*.+", block)
        typed = [line[2:] for line in lines if line.startswith("$ ")] or lines
        yield from (line for line in typed if not re.match(SET_UP, line))


def put_in_cache(cache, repository, path, source):
    folder, commit = cache / f"models--{repository.replace('/', '--')}", "0" * 40
    (folder / "snapshots" / commit / path).parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, folder / "snapshots" / commit / path)
    (folder / "refs").mkdir(exist_ok=True)
    (folder / "refs/main").write_text(commit)


def write_text_models(tool):
    folder = tool.folder
    for name, noise in ("model", 0), ("main", 0), ("reference", 0), ("model_int8", 0.05):
        models.encoder(folder / f"{name}.onnx", noise=noise)
    put_in_cache(folder / "hub", MINILM, "onnx/model.onnx", folder / "model.onnx")
    put_in_cache(folder / "hub", MINILM, "onnx/model_quantized.onnx", folder / "model_int8.onnx")
    words = {"type": "WordLevel", "vocab": {"?": 0, "rain": 1, "falls": 2}, "unk_token": "?"}
    tokenizer = {"version": "1.0", "pre_tokenizer": {"type": "Whitespace"}, "model": words}
    tool.write("tokenizer.json", json.dumps(tokenizer))
    texts = ["rain falls " * count for count in range(1, 41)]
    tool.write("sentences.txt", "\n".join(texts))
    tool.write("log.jsonl", "\n".join(json.dumps({"body": {"input": text}}) for text in texts))


def write_speech_models(folder):
    waveform = port("input_values", np.float32, [1, "samples"])
    models.save(folder / "wav2vec2.onnx", [node("Abs", ["input_values"], ["y"])], [waveform], ["y"])
    speaks = [node("Tile", ["x", "repeats"], ["output"])]
    ports = [port("x", np.float32, [1, 16])], [port("output", np.float32, [1, "samples"])]
    voice = models.save(folder / "voice.onnx", speaks, *ports, {"repeats": [1, 2000]})
    put_in_cache(folder / "hub", *VOICE, voice)
    (folder / "clips").mkdir()
    for seconds in 1, 2:
        soundfile.write(folder / f"clips/{seconds}.wav", np.full(8000 * seconds, 0.1), 8000)


@pytest.fixture
def reader(plain):
    """A folder with the files that the pages name, and `inferlap` on the PATH."""
    folder = plain.folder
    write_text_models(plain)
    write_speech_models(folder)
    (folder / "photos").mkdir()
    for name in "red", "blue":
        Image.new("RGB", (64, 48), name).save(folder / f"photos/{name}.png")
    for name in "model.py", "kernel.py":
        plain.write(name, TARGET)
    for name, target in {
        "resnet.onnx": MODELS / "resnet18.onnx",
        "resnet.tflite": MODELS / "resnet18.tflite",
        "smol-genai": MODELS / "smollm2-genai",
        "smol.gguf": MODELS / "smollm2-f16.gguf",
        "llama-env": CONDA_LLAMAS["9222"],
    }.items():
        (folder / name).symlink_to(target)
    for name, script in {"inferlap": WRAPPER, "gh": '#!/bin/sh\necho "$@" > gh-arguments'}.items():
        (folder / plain.write(f"bin/{name}", script)).chmod(0o755)
    plain.env |= {
        "PATH": f"{folder}/bin:{plain.env['PATH']}",
        "CALLS": str(folder / "calls"),
        "HF_HUB_CACHE": str(folder / "hub"),
        "HF_HUB_OFFLINE": "1",
        "GGML_VK_VISIBLE_DEVICES": "",
        "GIT_CONFIG_GLOBAL": os.devnull,
    }
    return plain


def shell(tool, script, codes=(0,), within=".", env=None):
    done = subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=tool.folder / within,
        env=tool.env | (env or {}),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode in codes, f"{script}\n{done.stdout}\n{done.stderr}"
    return done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_commands_of_a_page_run(reader, page):
    nights.save_series(reader.folder / "nightly", nights.noisy([5e6] * 8))
    for command in commands_of(page):
        with contextlib.ExitStack() as stack:
            if SERVER in command:
                flags = "--parallel", 2, "--ctx-size", 1024, "--threads", 1
                serving = llama_server(reader.folder, reader.folder / "smol.gguf", *flags)
                reader.env["SERVER"] = stack.enter_context(serving).root
            said = shell(reader, command, (0, 1, 4) if "--limit" in command else (0,))
        assert "--audio-rate" not in command or re.search(r"real.?time.factor", said), said
    written = re.findall(r"(?m)^(?:\$ )?\S*inferlap ", "".join(blocks(page, r"\w*")))
    assert len((reader.folder / "calls").read_text().splitlines()) == len(written) > 0


def run_workflow(tool, page, env):
    """Runs its shell steps, but for installing. On a noisy machine, one with a gate may fail."""
    [text] = blocks(ROOT / "docs" / page, "yaml")
    lint = [BUILD / "conda/actionlint/bin/actionlint", tool.write("workflow.yml", text)]
    subprocess.run(lint, cwd=tool.folder, check=True)
    [job] = yaml.safe_load(text)["jobs"].values()
    context = {"${{ github.token }}": "token", "${{ github.event.number }}": "7"}
    summary = tool.folder / "step-summary"
    for step in job["steps"]:
        if "run" in step and not re.match(SET_UP, step["run"]):
            own = {name: context[value] for name, value in step.get("env", {}).items()}
            codes = (0, 1) if "--limit" in step["run"] else (0,)
            within = step.get("working-directory", ".")
            shell(tool, step["run"], codes, within, env | own | {"GITHUB_STEP_SUMMARY": summary})
    return summary.read_text()


def push_branch(tool, branch, files):
    commit = "git -c user.name=test -c user.email=test@localhost commit --allow-empty -m start"
    shell(
        tool,
        f"git init --bare origin.git; git init -b {branch}; git add {files}; {commit}; "
        f"git remote add origin origin.git; git push origin {branch}",
    )


def test_the_recipe_for_a_pull_request_posts_its_comment(reader):
    push_branch(reader, "main", "model.onnx")
    base = (reader.folder / "model.onnx").read_bytes()
    shell(reader, "rm main.onnx; cp model_int8.onnx model.onnx")
    summary = run_workflow(reader, "gate.md", {"GITHUB_BASE_REF": "main"})
    assert (reader.folder / "main.onnx").read_bytes() == base
    assert summary == (reader.folder / "comment.md").read_text() and "p99" in summary
    posted = (reader.folder / "gh-arguments").read_text()
    assert posted.startswith("pr comment 7 --body-file comment.md")


def test_the_nightly_recipe_keeps_and_gates_each_night(reader):
    push_branch(reader, "results", "sentences.txt")
    shell(reader, "git clone --branch results origin.git nightly")
    for night in "123":
        summary = run_workflow(reader, "history.md", {"GITHUB_RUN_ID": night, "GITHUB_SHA": "abc"})
    kept = shell(reader, "git -C origin.git ls-tree --name-only results").split()
    assert kept == ["1.json", "2.json", "3.json", "sentences.txt"]
    assert "3 results" in summary and (reader.folder / "history.html").exists()
