"""The build for Apple silicon, which nothing here can run."""

import struct
import subprocess

import pytest
from harness import BUILD, CONDA_LLAMAS, ROOT

TREE = BUILD / "macos"
LIBEXEC = TREE / "libexec/inferlap"
ARM64, NO_UNDEFINED_SYMBOLS, LOAD_LIBRARY = 0x0100000C, 1, 0xC


def libraries_of(path):
    """Checks that it is for arm64 and wholly linked, and gives the libraries that it names."""
    data = path.read_bytes()
    magic, cpu, _, _, count, _, flags, _ = struct.unpack_from("<8I", data)
    assert (magic, cpu, flags & NO_UNDEFINED_SYMBOLS) == (0xFEEDFACF, ARM64, 1)
    names, at = [], 32
    for _ in range(count):
        kind, size, name_at = struct.unpack_from("<3I", data, at)
        if kind == LOAD_LIBRARY:
            names.append(data[at + name_at : at + size].rstrip(b"\0").decode())
        at += size
    return names


def test_the_whole_program_links():
    assert any("libjansson" in name for name in libraries_of(TREE / "bin/inferlap"))
    parts = {path.name for path in LIBEXEC.glob("*.so")}
    assert parts == {path.name for path in (BUILD / "libexec/inferlap").glob("*.so")}
    for name in parts - {"server.so"} | {"inferlap-worker"}:
        assert libraries_of(LIBEXEC / name) == ["/usr/lib/libSystem.B.dylib"]


@pytest.mark.parametrize("adapter", ["llama", "ggml"])
def test_the_adapters_that_ship_as_source_compile(adapter, tmp_path):
    folders = [LIBEXEC / name for name in (adapter, "ggml-common", "kit-common", "native")]
    includes = [f"-I{f}" for f in (*folders, ROOT / "include", CONDA_LLAMAS["9222"] / "include")]
    flags = "-std=gnu11 -Wall -Werror -DHEADER_HAS_flash_attn_type -DHEADER_HAS_use_direct_io"
    sources = [path for folder in folders for path in folder.glob("*.c")]
    command = [BUILD / "cross/macos/bin/cc", *flags.split(), *includes, "-shared", *sources]
    subprocess.run([*command, "-undefined", "dynamic_lookup", "-o", tmp_path / "a.so"], check=True)
    assert (tmp_path / "a.so").read_bytes()[:8] == struct.pack("<2I", 0xFEEDFACF, ARM64)
