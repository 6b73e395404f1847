import os
import subprocess
import sys

import gguf_models
import models
import pytest
from doubles.server import serving
from harness import BUILD, CONDA_LLAMAS, SANITIZED, Tool


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"A skipped test fails in CI: {report.longrepr}"
    return report


@pytest.fixture
def tool(tmp_path):
    """The program under ASan and UBSan, working in an empty folder."""
    return Tool(SANITIZED, tmp_path)


@pytest.fixture
def plain_tool(tmp_path):
    """The program as users get it. Conda's libraries need this: they bring their own libstdc++."""
    return Tool(BUILD, tmp_path)


@pytest.fixture
def server():
    """The double that speaks both protocols."""
    with serving() as running:
        yield running


@pytest.fixture
def encoder(tmp_path):
    return models.encoder(tmp_path / "encoder.onnx").name


@pytest.fixture
def llama(tool):
    """The sanitized program, compiling a sanitized adapter for conda's llama.cpp, with m.gguf."""
    prefix = CONDA_LLAMAS["9222"]
    tool.env |= {
        "INFERLAP_RUNTIME": str(prefix),
        "INFERLAP_THREADS": "1",
        "INFERLAP_ENV": f"LD_PRELOAD={prefix}/lib/libstdc++.so.6",
        "GGML_VK_VISIBLE_DEVICES": "",
        "CC": "cc -Wall -Wextra -Wshadow -Wconversion -Werror "
        "-fsanitize=address,undefined -fno-sanitize-recover=all",
    }
    gguf_models.llama(tool.folder / "m.gguf")
    return tool


@pytest.fixture
def python(tool):
    """The sanitized program, with an interpreter that can load its sanitized worker."""
    asan = subprocess.getoutput("cc -print-file-name=libasan.so")
    wrapper = tool.folder / tool.write(
        "sanitized-python",
        f"""\
        #!/bin/sh
        export LD_PRELOAD="$LD_PRELOAD {asan}" ASAN_OPTIONS="$ASAN_OPTIONS:detect_leaks=0"
        exec {sys.executable} "$@"
        """,
    )
    wrapper.chmod(0o755)
    tool.env["INFERLAP_PYTHON"] = str(wrapper)
    return tool


@pytest.fixture
def exact(python):
    """The same, with the puppet's clock, which moves only when a target calls `take`."""
    python.env["INFERLAP_ENV"] = f"LD_PRELOAD={python.build}/tests/puppet.so"
    return python


@pytest.fixture(scope="session")
def hub_file():
    """Downloads a file from Hugging Face, and gives its hf: name."""
    from huggingface_hub import hf_hub_download

    def download(repo, path):
        try:
            hf_hub_download(repo, path)
        except Exception as error:
            pytest.skip(f"cannot reach {repo}: {error}")
        return f"hf:{repo}/{path}"

    return download
