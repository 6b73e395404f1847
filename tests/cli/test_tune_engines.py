"""What ONNX Runtime and llama.cpp offer to `tune`, and the lines that it hands over."""

import os
import shlex
import subprocess

import models
import onnxruntime
import pytest
from harness import CONDA_LLAMAS, SHORT_TUNING, WHEEL_LIBRARY, space_of

# There is time to try all, and any two tie.
NO_RACE = ("--time=2min", "--margin=100%", "--launches=2", "--runs=3", "--warmup=1")


def dry_run(tool, *arguments, **options):
    return tool("tune", *arguments, "--dry-run", **options)


def test_onnxruntime_offers_its_settings_and_names_the_engine_that_is_missing(tool, encoder):
    outcome = dry_run(tool, encoder, "--threads=1,2")
    space = space_of(outcome)
    assert space["optimization"] == ["all", "extended", "basic"]
    assert space["spinning"] == ["default", "false"]
    assert len(outcome.result["tune"]["candidates"]) == 3 + 3 * 2  # one thread never spins
    assert "openvino was not found" in outcome.out


def test_a_value_fixes_a_setting_and_a_list_replaces_the_offer(tool, encoder):
    outcome = dry_run(tool, encoder, "-t1", "--optimization=none,all", "--sweep=env.A=1,2")
    assert space_of(outcome) == {"env.A": ["1", "2"], "optimization": ["all", "none"]}
    assert not outcome.warnings and "openvino has no --optimization" in outcome.out


def test_the_threads_follow_the_cpus_that_it_may_use(tool, encoder):
    one = {"preexec_fn": lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])}
    assert space_of(dry_run(tool, encoder, **one)).keys() <= {"optimization", "spinning"}


def test_a_goal_of_items_adds_the_batch_where_that_is_free(tool, encoder):
    def space(*arguments):
        return space_of(dry_run(tool, *arguments, "--goal=items_per_second"))

    assert space(encoder)["batch"] == ["1", "2", "4", "8", "16", "32"]
    assert "batch" not in space(encoder, "--dim=batch_size=3")
    assert "batch" not in space(models.identity(tool.folder / "fixed.onnx"))


@pytest.mark.long
def test_a_provider_that_falls_back_is_out_even_where_that_is_allowed(tool, encoder):
    tool.env |= {"REAL_ONNXRUNTIME": str(WHEEL_LIBRARY), "JOURNAL": str(tool.folder / "journal")}
    vendor = "--runtime", tool.build / "tests/vendor_onnxruntime.so"
    space = space_of(dry_run(tool, encoder, *vendor))
    assert {"cuda", "tensorrt"} < set(space["provider"]) and "azure" not in space["provider"]
    flags = "--provider=cpu,qnn", "--allow-fallback", "-t1", "--optimization=all"
    outcome = tool("tune", encoder, *vendor, *flags, *NO_RACE)
    usual, *others = outcome.result["tune"]["candidates"]
    assert outcome.result["tune"]["best"] == usual["name"]
    assert others and all("fell back from qnn" in other["reason"] for other in others)


@pytest.mark.long
def test_a_model_whose_outputs_differ_is_out_and_a_close_one_only_on_request(tool, encoder):
    files = [
        models.encoder(tool.folder / f"{name}.onnx", noise=noise)
        for name, noise in (("close", 0.05), ("broken", 3))
    ]

    def reasons(*flags):
        fixed = "-t1", "--optimization=all", *NO_RACE
        outcome = tool("tune", encoder, *files, *fixed, *flags)
        return [c.get("reason", "") for c in outcome.result["tune"]["candidates"][1:]]

    close, broken = reasons()
    assert not close and "differs from the default's" in broken
    assert "breaks --limit output=match" in reasons("--limit=output=match")[0]
    assert "--min-cosine" in reasons("--min-cosine=0.99999")[0]


@pytest.mark.long
def test_every_candidate_gets_the_sizes_that_the_default_turned_out_to_need(tool):
    x = models.port("x", models.np.float32, ["batch", "length"])
    cut = models.node("Reshape", ["x", "shape"], ["y"])
    path = models.save(tool.folder / "m.onnx", [cut], [x], ["y"], {"shape": [-1, 256]})
    outcome = tool("tune", path, "-t1", *NO_RACE)
    assert "out" not in [c["status"] for c in outcome.result["tune"]["candidates"]]
    assert {v["inputs"][0]["shape"][1] % 256 for v in outcome.variants} == {0}


@pytest.mark.long
def test_onnxruntimes_lines_make_that_session(tool):
    path = models.encoder(tool.folder / 'the "odd" \\ name.onnx')
    flags = "-t3", "--optimization=basic", "--no-spinning", "--session-option=a.b=c'd"
    outcome = tool("tune", path, *flags, "--io-binding", *SHORT_TUNING)
    lines, names = outcome.result["tune"]["code"], {"onnxruntime": onnxruntime}
    exec("\n".join(lines), names)
    options = names["session"].get_session_options()
    assert options.intra_op_num_threads == 3
    assert options.graph_optimization_level.name == "ORT_ENABLE_BASIC"
    assert options.get_session_config_entry("session.intra_op.allow_spinning") == "0"
    assert options.get_session_config_entry("a.b") == "c'd"
    assert "--io-binding" in lines[-1]


@pytest.mark.parametrize(
    "prompt, sizes",
    [("32", None), ("128", ["512", "32", "64"]), ("700", ["512", "128", "256", "1024"])],
)
def test_llama_offers_the_sizes_that_cut_the_prompt_otherwise(llama, prompt, sizes):
    outcome = dry_run(llama, "m.gguf", "-p", prompt, "-n", "1")
    assert space_of(outcome).get("ubatch_size") == sizes
    settings = [c["settings"] for c in outcome.result["tune"]["candidates"]]
    assert {(s["flash_attn"], s["cache_type_k"], s["cache_type_v"]) for s in settings} == {
        ("false", "f16", "f16"),
        ("auto", "f16", "f16"),
        ("auto", "q8_0", "q8_0"),
    }


@pytest.mark.long
def test_llamas_lines_compile_and_its_server_takes_the_flags(llama):
    flags = "-p8", "-n2", "-fa", "1", "-ub", "4", "-b", "8", "-ctk", "f32", "-ctv", "f32"
    *lines, comment = llama("tune", "m.gguf", *flags, *SHORT_TUNING).result["tune"]["code"][:-1]
    prefix = CONDA_LLAMAS["9222"]
    assert "params.n_ubatch = 4;" in lines and "params.type_k = GGML_TYPE_F32;" in lines
    source = f"#include <llama.h>\nvoid f(struct llama_context_params params) {{{''.join(lines)}}}"
    check = ["cc", "-fsyntax-only", "-Werror", f"-I{prefix}/include", "-xc", "-"]
    subprocess.run(check, input=source, text=True, check=True)
    program, *words = shlex.split(comment.removeprefix("// or: "))
    subprocess.run([prefix / "bin" / program, *words, "--version"], check=True)
