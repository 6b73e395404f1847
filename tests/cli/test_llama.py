"""GGUF models, on conda-forge's llama.cpp."""

import json
import os
import random
import shlex
import shutil

import gguf_models
import numpy as np
import pytest
from harness import CONDA_LLAMAS, QUICK, build_double, samples

TINY = ("-p", "0", "-n", "4")
VULKAN = {"GGML_VK_VISIBLE_DEVICES": "0"}


def effective(variant, *names):
    return [variant["settings"][name]["effective"] for name in names]


def test_the_default_tests_and_their_token_figures(llama):
    outcome = llama.quick("m.gguf")
    prompt, generation = outcome.variants
    assert [(v["test"], v["tokens"]) for v in outcome.variants] == [("pp512", 512), ("tg128", 128)]
    assert "speedup" not in generation
    assert generation["tokens_per_second"]["value"] == pytest.approx(
        128e9 / np.median(samples(generation))
    )
    tokens = np.array([t for b in generation["launches"][0]["blocks"] for t in b["token_ns"]])
    assert tokens.shape == (5, 128)
    assert all(tokens.sum(1) <= samples(generation))
    assert generation["first_token_ns"]["median"] == np.median(tokens[:, 0])
    assert generation["token_ns"]["p99"] == pytest.approx(np.percentile(tokens[:, 1:], 99))
    assert "token_ns" not in prompt
    assert prompt["placement"] == [{"device": "cpu", "nodes": 3, "unit": "layers"}]
    assert "tokens/s" in outcome.out
    assert "first token" in outcome.out
    assert ("missing_vectors" in outcome.warnings) == ("avx2" in outcome.result["host"]["features"])


@pytest.mark.long
def test_a_llama_bench_line(llama):
    gguf_models.llama(llama.folder / "h.gguf", dtype=np.float16)
    line = (
        "-m m.gguf,h.gguf -p 8-16*2 -n 0 -pg 4,2 -d 0 -d 5 -b 8 -ub 4 -fa 1 "
        "-ctk q8_0 -ctv q8_0 -mmp 0 -nkvo 1 "
        "-sm none -mg 0 -ts 1/0 -ngl 0 --numa distribute -r 2 -o json"
    )
    variants = json.loads(llama.raw(*shlex.split(line)).out)["variants"]
    tests = [f"{test}{depth}" for depth in ("", " @ d5") for test in ("pp8", "pp16", "pp4+tg2")]
    assert [v["test"] for v in variants] == tests * 2
    assert [v["speedup"]["baseline"] for v in variants[6:]] == [f"m {test}" for test in tests]
    assert effective(variants[1], "batch_size", "ubatch_size", "flash_attn", "mmap") == [
        8,
        4,
        True,
        False,
    ]
    assert all(len(samples(v)) == 2 and v["output"]["cosine"] > 0.99 for v in variants[6:])


@pytest.mark.long
def test_two_builds_each_run_the_threads_asked_for(plain_tool):
    gguf_models.llama(plain_tool.folder / "m.gguf")
    variants = [
        f"m.gguf --runtime {prefix} -t {t}"
        for prefix, t in zip(CONDA_LLAMAS.values(), (1, 3), strict=True)
    ]
    wrong_libraries = {"LD_LIBRARY_PATH": f"{CONDA_LLAMAS['9222']}/lib"}
    new, old = plain_tool.quick(*variants, *TINY, env=wrong_libraries).variants
    assert (new["runtime"]["version"], old["runtime"]["version"]) == ("9222", "7423")
    assert effective(new, "threads") + effective(old, "threads") == [1, 3]
    assert old["output"]["cosine"] > 0.999
    assert "has no -sm tensor" in plain_tool.quick(variants[1], *TINY, "-sm", "tensor", code=3).err


def test_settings_are_read_back(llama):
    [variant] = llama.quick("m.gguf", *TINY, "-c", "100", "-b", "4096", "-fa", "auto").variants
    assert effective(variant, "ctx_size", "batch_size", "flash_attn", "n_gpu_layers", "device") == [
        256,
        100,
        True,
        0,
        "none",
    ]
    assert variant["settings"]["flash_attn"]["requested"] == "auto"


@pytest.mark.parametrize(
    ("flags", "requested", "used"),
    [
        ("", "auto", True),
        ("-fa off", False, False),
        ("-fa enabled", True, True),
        ("-fa -1", "auto", True),
    ],
)
def test_flash_attention_is_automatic_unless_it_is_set(llama, flags, requested, used):
    recorded = llama.quick("m.gguf", *TINY, *flags.split()).variants[0]["settings"]["flash_attn"]
    assert (recorded["requested"], recorded["effective"]) == (requested, used)


def test_load_modes_and_the_flags_that_they_replace(llama):
    flags = "-lm auto,none,mmap+mlock", "-mmp 0", "--mlock"
    outcome = llama.quick(*[f"m.gguf {flag}" for flag in flags], *TINY)
    modes = [effective(variant, "load_mode")[0] for variant in outcome.variants]
    locked = "mmap" if "mlock_failed" in outcome.warnings else "mmap+mlock"
    assert modes == ["mmap", "none", locked, "none", locked]
    for mode, variant in zip(modes, outcome.variants, strict=True):
        assert ("CPU_Mapped" in variant["notes"]["weights"]) == ("mmap" in mode)


@pytest.mark.long
def test_direct_reads_and_a_build_without_them(plain_tool):
    gguf_models.llama(plain_tool.folder / "m.gguf")
    variants = [f"m.gguf --runtime {prefix}" for prefix in CONDA_LLAMAS.values()]
    outcome = plain_tool.quick(*variants, *TINY, "-lm", "dio", "-lzm", "off", code=3)
    new, old = outcome.variants
    try:
        os.close(os.open(plain_tool.folder / "m.gguf", os.O_RDONLY | os.O_DIRECT))
        assert effective(new, "load_mode", "lazy_mode") == ["dio", "off"]
    except OSError:
        assert effective(new, "load_mode") == ["none"] and "unused_setting" in outcome.warnings
    assert "this llama.cpp has no -lm dio" in old["error"]


def test_repacking_can_be_turned_off(llama):
    """This build has no kernel to repack for, but its log shows whether it tried."""
    logs = [llama.quick("m.gguf", *TINY, "-v", "--repack", value).err for value in "10"]
    assert ["CPU_REPACK" in log for log in logs] == [True, False]


def test_metadata_is_overridden(llama):
    gguf_models.llama(llama.folder / "moe.gguf", experts=4)
    overrides = (
        "llama.expert_used_count=int:2",
        "llama.expert_used_count=int:1",
        "llama.attention.layer_norm_rms_epsilon=float:0.5",
        "llama.expert_usde_count=int:1",
    )
    outcome = llama.quick("moe.gguf", *[f"moe.gguf --override-kv {o}" for o in overrides], *TINY)
    assert [v["output"]["max_abs"] > 0 for v in outcome.variants[1:]] == [False, True, True, False]
    unused = [w["message"] for w in outcome.result["warnings"] if w["code"] == "unused_setting"]
    assert len(unused) == 1 and "no effect on 'llama.expert_usde_count'" in unused[0]


def test_no_setting_in_llama_benchs_rows_is_lost(tool):
    row = {"model_filename": "m.gguf", "n_prompt": 8, "n_gen": 0, "avg_ns": 5, "samples_ns": [4, 6]}
    row |= {"flash_attn": -1, "load_mode": "auto", "lazy_mode": "auto", "repack": True, "next": 1}
    rows = [row, row | {"flash_attn": 0, "load_mode": "dio", "repack": False, "next": 2}]
    outcome = tool("report", tool.write("theirs.json", json.dumps(rows)))
    assert outcome.names == ["m fa=auto lm=auto repack=1 next=1", "m fa=0 lm=dio repack=0 next=2"]
    names = "flash_attn", "load_mode", "lazy_mode", "repack", "next"
    assert effective(outcome.variants[0], *names) == ["auto", "auto", "auto", True, 1]
    crowded = [row | {f"field{i}": i for i in range(200)}]
    assert "more than 200 settings" in tool.refuses(
        "report", tool.write("c.json", json.dumps(crowded))
    )


def test_logits_are_compared_on_seeded_tokens(llama):
    gguf_models.llama(llama.folder / "other.gguf", seed=1)
    runs = [
        llama.quick("m.gguf", "m.gguf -ub 3", "other.gguf", "-p", "20", "-n", "0", "--seed", s)
        for s in "112"
    ]
    same, other = (variant["output"] for variant in runs[0].variants[1:])
    assert (same["top1_agreement"], same["kl_divergence"]) == pytest.approx((1, 0), abs=1e-4)
    assert other["verdict"] == "differs"
    assert other["top1_agreement"] < 0.5
    assert "KL" in runs[0].out
    divergences = [run.variants[2]["output"]["kl_divergence"] for run in runs]
    assert divergences[0] == divergences[1] != divergences[2]


def test_logits_are_compared_at_the_depth_and_a_clamp_is_told(llama):
    outcome = llama.quick(
        "m.gguf", *TINY, "-d", "0,40", "-ctk", "f16,q4_0", "-b", "16", "-ub", "64"
    )
    assert outcome.variants[1]["output"]["cosine"] != outcome.variants[3]["output"]["cosine"]
    assert "Raise -b" in outcome.warnings["clamped"]


def test_the_cache_is_cleared_between_calls(llama):
    """100 calls would fill a context of 256 many times over."""
    outcome = llama(
        "m.gguf",
        "-p",
        "0",
        "-n",
        "30",
        "-d",
        "0,200",
        "--launches",
        "1",
        "--warmup",
        "0",
        "-r",
        "100",
    )
    assert [len(samples(variant)) for variant in outcome.variants] == [100, 100]


@pytest.mark.parametrize(("flag", "asked"), [("-ngl 99", "gpu"), ("-dev CUDA0", "CUDA0")])
def test_a_gpu_that_is_not_there(llama, flag, asked):
    assert "asks for a GPU" in llama.quick(f"m.gguf {flag}", *TINY, code=3).out
    outcome = llama(f"m.gguf {flag}", *TINY, "--allow-fallback", "--launches", "2", "-r", "2")
    assert f"cpu (asked: {asked})" in outcome.out


@pytest.mark.long
def test_layers_on_software_vulkan(plain_tool):
    gguf_models.llama(plain_tool.folder / "m.gguf")
    flags = "--runtime", CONDA_LLAMAS["9222"], *TINY, "-t", "1"
    outcome = plain_tool.quick(
        "m.gguf -ngl 0,2,99", "m.gguf -dev CUDA0", *flags, env=VULKAN, code=3
    )
    placed = [{p["device"]: p["nodes"] for p in v["placement"]} for v in outcome.variants[:3]]
    assert placed == [{"cpu": 3}, {"cpu": 1, "Vulkan0": 2}, {"Vulkan0": 3}]
    assert effective(outcome.variants[0], "device") == ["none"]
    assert outcome.variants[2]["output"]["cosine"] > 0.999
    assert "Vulkan0 (llvmpipe)" in outcome.out
    assert [v["notes"].get("copies") for v in outcome.variants[:3]] == [None, "both", "both"]
    assert "cpu_operators" not in outcome.warnings
    assert "(it has: Vulkan0)" in outcome.variants[3]["error"]

    gguf_models.llama(plain_tool.folder / "moe.gguf", experts=4)
    moved = plain_tool.quick(
        "moe.gguf", "moe.gguf -ncmoe 2", "moe.gguf -ot exps=CPU", *flags, env=VULKAN
    )
    whole, by_count, by_pattern = (variant["notes"]["weights"] for variant in moved.variants)
    assert whole != by_count == by_pattern
    assert "moved_tensors" in moved.warnings

    listed = plain_tool("devices", "--runtime", CONDA_LLAMAS["9222"], env=VULKAN).result["runtimes"]
    assert {provider["name"] for provider in listed[0]["providers"]} == {"CPU", "BLAS", "Vulkan0"}


@pytest.mark.long
def test_flash_attention_that_the_gpu_lacks(plain_tool):
    """Vulkan has none for heads of four values."""
    gguf_models.llama(plain_tool.folder / "m.gguf", keys={"attention.head_count": 16})
    flags = "--runtime", CONDA_LLAMAS["9222"], *TINY, "-t", "1", "-fa", "auto,1"
    outcome = plain_tool.quick("m.gguf", *flags, env=VULKAN)
    assert [(p["device"], p["nodes"]) for p in outcome.variants[0]["placement"]] == [("Vulkan0", 3)]
    assert [effective(variant, "flash_attn") for variant in outcome.variants] == [[False], [True]]
    [warning] = [w for w in outcome.result["warnings"] if w["code"] == "cpu_operators"]
    assert warning["message"].startswith("m fa=1: ")


@pytest.mark.long
def test_a_split_that_cannot_be_had_is_said(plain_tool):
    gguf_models.llama(plain_tool.folder / "m.gguf")
    flags = "--runtime", CONDA_LLAMAS["9222"], *TINY, "-t", "1"
    outcome = plain_tool.quick("m.gguf -sm row", "m.gguf -ts 1/1", *flags, env=VULKAN)
    assert effective(outcome.variants[0], "split_mode") == ["layer"]
    assert "-sm row had no effect" in outcome.err and "-ts has 2 shares" in outcome.err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-p 0 -n 0", "leaves no test"),
        ("-c 100", "pp512 needs a context of 512 tokens"),
        ("-p 99999999999", "too large"),
        ("-b 0", "too small"),
        ("-p 8-4", "never reaches its end"),
        ("-p 0-8*2", "never reaches its end"),
        ("-pg 8", "such as 512,128"),
        ("-fa 2", "neither true nor false"),
        ("-ctk q9", "It takes f32"),
        ("--prio 2", "--prio is a flag of llama-bench that inferlap does not have"),
        ("-dio 1", "Give -lm dio."),
        ("-lm fast", "It takes auto"),
        ("-lm none -mmp 1", "--load-mode and --mmap both say how the file is read"),
        ("--override-kv a=4", "'4' is not such as int:4"),
        ("--override-kv a=int:4k", "is not such as int:4"),
        ("--override-kv a=bool:1", "neither true nor false"),
        ("--override-kv a=str:x,b=int:1", "once for each name"),
        (f"--override-kv {'k' * 128}=int:1", "at most 127 bytes"),
        ("-o sql", "-o sql is a format"),
        ("--dim n=1", "does not apply"),
        ("--pause 1s", "does not apply to 'inferlap run'"),
    ],
)
def test_bad_usage(llama, flags, message):
    assert message in llama.refuses("m.gguf", *shlex.split(flags))


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("-ctv q4_0 -fa 0", "Add -fa 1."),
        ("-ot exps=GPU", "no buffer type named 'GPU' (it has: CPU)"),
        ("-lzm on", "this llama.cpp has no -lzm on"),
        ("-ctk f8_e4m3", "this llama.cpp has no -ctk f8_e4m3"),
        (
            "--override-kv llama.block_count=str:1",
            "wrong type for 'llama.block_count', expected int",
        ),
        ("--override-kv llama.attention.causal=bool:false -p 32 -ub 16", "-ub is 16"),
        ("-ot exps", "PATTERN=BUFFER"),
        ("-ts 1/x", "shares such as 3/1"),
    ],
)
def test_what_llama_cpp_cannot_do(llama, flags, message):
    assert message in llama.quick("m.gguf", *TINY, *shlex.split(flags), code=3).err


def test_sizes_that_would_abort(llama):
    gguf_models.llama(llama.folder / "narrow.gguf", keys={"attention.head_count": 4})
    assert "does not divide" in llama.quick("narrow.gguf", *TINY, "-ctk", "q8_0", code=3).err
    gguf_models.llama(llama.folder / "both.gguf", keys={"attention.causal": False})
    assert "-ub is 16" in llama.quick("both.gguf", "-p", "32", "-n", "0", "-ub", "16", code=3).err
    gguf_models.bert(llama.folder / "bert.gguf")
    assert "has only 64" in llama.refuses("bert.gguf", "-p", "65")
    outcome = llama.quick("bert.gguf", "-embd", "1", "-p", "16,64", "-n", "4", "-ub", "32", code=3)
    fits, too_long, generates = outcome.variants
    assert fits["outputs"][0]["name"] == "embeddings"
    assert "-ub is 32" in too_long["error"]
    assert "generates no tokens" in generates["error"]


def test_a_failed_load_gives_the_cause_from_the_log(llama):
    gguf_models.llama(llama.folder / "new.gguf", architecture="newfangled")
    assert "unknown model architecture: 'newfangled'" in llama.quick("new.gguf", *TINY, code=3).err


def test_split_files(llama):
    gguf_models.llama(llama.folder / "s.gguf", split_max_tensors=8)
    first, second, third = sorted(llama.folder.glob("s-*.gguf"))
    variant = llama.quick("m.gguf", first.name, *TINY).variants[1]
    assert (variant["name"], variant["output"]["max_abs"], len(variant["model"]["data_files"])) == (
        "s",
        0,
        2,
    )
    assert variant["notes"]["weights"].count("CPU_Mapped") == 1
    assert f"Name {first.name}" in llama.refuses(second.name)
    third.write_bytes(third.read_bytes()[:-100])
    assert f"{third.name} is truncated" in llama.refuses(first.name)
    third.unlink()
    assert "is missing" in llama.refuses(first.name)


@pytest.mark.long
def test_truncation_is_named_and_damage_never_crashes(llama):
    whole, seeded = (llama.folder / "m.gguf").read_bytes(), random.Random(0)
    for size in (4, 20, 300, 1500, len(whole) // 2, len(whole) - 1):
        (llama.folder / "m.gguf").write_bytes(whole[:size])
        assert "is truncated" in llama.refuses("m.gguf")
    for _ in range(60):
        damaged = bytearray(whole)
        damaged[seeded.randrange(1500)] = seeded.randrange(256)
        (llama.folder / "m.gguf").write_bytes(damaged)
        llama.refuses("m.gguf", "--runtime", "nowhere", errors="replace")


def copy_from_conda(folder, patterns):
    folder.mkdir(parents=True, exist_ok=True)
    for pattern in patterns:
        for path in CONDA_LLAMAS["7423"].glob(pattern):
            shutil.copy(path, folder)


@pytest.mark.long
def test_a_source_tree_and_what_may_be_missing(plain_tool):
    tool, tree = plain_tool, plain_tool.folder / "llama tree"
    tool.env |= {
        "XDG_CACHE_HOME": str(tool.folder / "cache"),
        "LD_LIBRARY_PATH": f"{CONDA_LLAMAS['7423']}/lib",
    }
    arguments = gguf_models.llama(tool.folder / "m.gguf"), "--runtime", tree, *TINY
    copy_from_conda(tree / "build" / "bin", ["lib/libllama.so*", "lib/libggml*.so*"])
    assert "libllama-dev" in tool.refuses(*arguments)
    copy_from_conda(tree / "include", ["include/llama.h"])
    copy_from_conda(tree / "ggml" / "include", ["include/gg*.h"])
    assert "apt install gcc" in tool.refuses(*arguments, env={"PATH": str(tree)})

    together = [tool.start(*arguments, *QUICK) for _ in range(3)]
    for process in together:
        tool.finish(process, 0)
    assert len(list((tool.folder / "cache" / "inferlap").iterdir())) == 1
    assert (
        len(tool.quick(*arguments, env={"PATH": str(tree)}).variants[0]["runtime"]["version"]) == 8
    )

    # Another build's header must be compiled for afresh, and must not pass for this library's.
    header = tree / "include" / "llama.h"
    header.write_text(
        header.read_text().replace("uint32_t n_seq_max;", "uint32_t n_seq_max, newer;")
    )
    assert "from different builds" in tool.quick(*arguments, code=3).err
    header.write_text(header.read_text().replace("llama_get_memory", "llama_memory_of"))
    assert "does not compile" in tool.refuses(*arguments)


@pytest.mark.long
def test_homebrews_kegs(plain_tool):
    """llama.cpp and ggml have a keg each, and ggml's backends are plugins in its libexec."""
    tool, brew = plain_tool, plain_tool.folder / "brew"
    llama, ggml = brew / "Cellar/llama.cpp/7423", brew / "Cellar/ggml/0.9.4"
    copy_from_conda(llama / "lib", ["lib/libllama.so*"])
    copy_from_conda(llama / "include", ["include/llama*.h"])
    copy_from_conda(llama / "bin", ["bin/llama-bench"])
    copy_from_conda(ggml / "lib", ["lib/libggml.so*", "lib/libggml-base.so*"])
    copy_from_conda(ggml / "include", ["include/gg*.h"])
    copy_from_conda(ggml / "libexec", ["lib/libggml-cpu.so.0"])
    for name in ("bin", "include", "lib"):
        (brew / name).mkdir()
        for path in brew.glob(f"Cellar/*/*/{name}/*"):
            (brew / name / path.name).symlink_to(path)
    (brew / "opt").mkdir()
    (brew / "opt/llama.cpp").symlink_to(llama)
    (brew / "opt/ggml").symlink_to(ggml)
    build_double("ggml_plugin.c", ggml / "libexec/libggml-cpu.so")
    build_double("ggml_plugin.c", tool.folder / "unlink.so", "-DHIDES_LINKED_BACKEND")
    (tool.folder / "others").mkdir()
    for path in (CONDA_LLAMAS["7423"] / "lib").iterdir():
        if not (brew / "lib" / path.name).exists():
            (tool.folder / "others" / path.name).symlink_to(path)
    tool.env |= {
        "XDG_CACHE_HOME": str(tool.folder / "cache"),
        "LD_LIBRARY_PATH": f"{ggml}/libexec:{tool.folder}/others",
        "INFERLAP_ENV": f"LD_PRELOAD={tool.folder}/unlink.so",
        "PATH": f"{brew}/bin:{os.defpath}",
    }
    model = gguf_models.llama(tool.folder / "m.gguf")
    places = [f"{model} --runtime {place}" for place in (brew, brew / "opt/llama.cpp")]
    [version] = {v["runtime"]["version"] for v in tool.quick(model, *places, *TINY).variants}
    assert tool.quick("dispatch", "CPU", "--ops", "4").variants[0]["status"] == "ok"

    # A new plugin makes another build. This one needs a library that is not installed.
    build_double("ggml_plugin.c", tool.folder / "libgpu_runtime.so")
    needs = f"-L{tool.folder}", "-Wl,--no-as-needed", "-lgpu_runtime"
    build_double("ggml_plugin.c", ggml / "libexec/libggml-cuda.so", *needs)
    on_cpu, on_gpu = tool.quick(model, f"{model} -ngl 99", *TINY, code=3).variants
    assert on_cpu["runtime"]["version"] != version
    assert "its libggml-cuda.so does not load: libgpu_runtime.so: cannot open" in on_gpu["error"]


@pytest.mark.long
def test_a_llama_cpp_that_uses_the_systems_ggml(plain_tool):
    prefix = plain_tool.folder / "prefix"
    copy_from_conda(prefix / "lib", ["lib/libllama.so*"])
    copy_from_conda(prefix / "include", ["include/llama.h"])
    plain_tool.env["XDG_CACHE_HOME"] = str(plain_tool.folder / "cache")
    arguments = gguf_models.llama(plain_tool.folder / "m.gguf"), "--runtime", prefix, *TINY
    assert "lacks libggml" in plain_tool.refuses(*arguments)
    outcome = plain_tool.quick(*arguments, env={"LD_LIBRARY_PATH": f"{CONDA_LLAMAS['7423']}/lib"})
    assert outcome.variants[0]["status"] == "ok"
