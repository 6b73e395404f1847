import os
import subprocess

from harness import BUILD, ROOT


def test_the_worker_and_the_platform_layer_build_for_arm64_macos(tmp_path):
    folders = ("core/base", "core/platform", "measuring/protocol", "measuring/worker")
    sources = [
        path
        for folder in folders
        for path in (ROOT / "src" / folder).glob("*.c")
        if path.name != "linux.c"
    ]
    flags = ["-std=gnu11", "-Wall", "-Wextra", "-Werror", "-Wno-missing-field-initializers"]
    command = [
        BUILD / "conda/zig/bin/zig",
        "cc",
        "-target",
        "aarch64-macos",
        *flags,
        "-Iinclude",
        "-Isrc",
    ]
    env = os.environ | {"ZIG_GLOBAL_CACHE_DIR": str(BUILD / "cache" / "zig")}
    subprocess.run([*command, *sources, "-o", tmp_path / "worker"], cwd=ROOT, env=env, check=True)
    assert (tmp_path / "worker").read_bytes()[:8] == bytes.fromhex("cffaedfe0c000001")
