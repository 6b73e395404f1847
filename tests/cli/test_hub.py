import hashlib
import http.server
import threading

import models
import pytest
from harness import CONDA_ONNXRUNTIMES

COMMIT = "c0ffee" + "0" * 34


@pytest.fixture
def hub(tool):
    """A hub on loopback with one repository, for the real client to download from."""
    served, requests = tool.folder / "served", []
    options = {"save_as_external_data": True, "location": "m.data", "size_threshold": 100}
    models.encoder(served / "onnx" / "m.onnx", **options)

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_HEAD(self):
            requests.append(self.path)
            file = served / "/".join(self.path.split("/")[5:])
            found = self.path.startswith("/owner/repo/resolve/") and file.is_file()
            content = file.read_bytes() if found else b""
            self.send_response(200 if found else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", f'"{hashlib.sha256(content).hexdigest()}"')
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        tool.env = {k: v for k, v in tool.env.items() if not k.startswith(("HF_", "HUGGING"))} | {
            "HF_HOME": str(tool.folder / "home"),
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HUB_DISABLE_UPDATE_CHECK": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
        }
        yield requests
        server.shutdown()


def test_a_model_and_its_data_are_downloaded_once(tool, hub):
    model = tool.quick("hf:owner/repo/onnx/m.onnx").variants[0]["model"]
    assert (
        model["path"]
        == f"{tool.folder}/home/hub/models--owner--repo/snapshots/{COMMIT}/onnx/m.onnx"
    )
    assert f"/owner/repo/resolve/{COMMIT}/onnx/m.data" in hub
    hub.clear()
    tool.quick("hf:owner/repo/onnx/m.onnx", f"hf:owner/repo@{COMMIT}/onnx/m.onnx")
    assert not hub


def test_a_revision(tool, hub):
    tool.quick("hf:owner/repo@refs%2Fpr%2F1/onnx/m.onnx")
    assert "/owner/repo/resolve/refs%2Fpr%2F1/onnx/m.onnx" in hub


def test_what_cannot_be_had(tool, hub):
    assert "HF_HUB_OFFLINE" in tool.refuses("hf:owner/repo/m.onnx", env={"HF_HUB_OFFLINE": "1"})
    for name in ["hf:owner/repo", "hf:owner/repo/../x", "hf:owner/repo@/m", "hf:owner/repo/--help"]:
        assert "hf:OWNER/REPO[@REVISION]/PATH" in tool.refuses(name)
    assert not hub
    assert "cannot download hf:owner/repo/no.onnx" in tool.refuses("hf:owner/repo/no.onnx")


def test_the_real_minilm_pair_on_a_wheel_and_on_conda(plain_tool, hub_file):
    files = ["onnx/model.onnx", "onnx/model_quantized.onnx"]
    pair = [hub_file("Xenova/all-MiniLM-L6-v2", name) for name in files]
    for runtime in [(), ("--runtime", CONDA_ONNXRUNTIMES["1.24.2"])]:
        fp32, int8 = plain_tool.quick(*pair, *runtime).variants
        assert int8["speedup"]["baseline"] == "model"
        assert fp32["peak_rss_bytes"] > max(fp32["model"]["size_bytes"], int8["peak_rss_bytes"])
        assert int8["output"]["verdict"] == "close"
        assert 20000 < int8["inputs"][0]["max"] < 30522
        assert [tensor["shape"] for tensor in int8["inputs"]] == [[1, 128]] * 3
