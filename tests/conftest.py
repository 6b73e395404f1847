import os

import models
import pytest
from harness import BUILD, SANITIZED, Tool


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
def encoder(tmp_path):
    return models.encoder(tmp_path / "encoder.onnx").name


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
