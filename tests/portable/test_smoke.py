"""What must work on every system: a wheel's test, and `make test`'s on macOS.

It takes the `inferlap` package that Python finds, and the program that belongs to that.
"""

import http.server
import json
import sys
import tempfile
import threading
import unittest
import wave
from pathlib import Path

import inferlap

sys.path.append(str(Path(__file__).resolve().parent.parent))
import models

QUICK = {"launches": 1, "warmup": 1, "runs": 5}


class Embeddings(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.dumps({"data": [{"id": "m", "embedding": [1.0, 2.0]}]}).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Smoke(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="mes modèles ")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)
        self.model = models.products(self.folder / "m.onnx", width=64)

    def target(self, source):
        (self.folder / "t.py").write_text(source, encoding="utf-8")
        return self.folder / "t.py"

    def test_a_comparison(self):
        saved = self.folder / "résultat.json"
        result = inferlap.run(self.model, self.model, launches=2, runs=5, json=saved)
        self.assertEqual(result.variants[1]["output"]["verdict"], "match")
        self.assertEqual(result.variants[1]["latency_ns"]["count"], 10)
        self.assertEqual(str(inferlap.load(saved)), str(result))

    def test_throughput(self):
        result = inferlap.throughput(self.model, concurrency=2, streams=2, threads=1, **QUICK)
        self.assertGreaterEqual(result.variants[0]["throughput"]["points"][0]["succeeded"], 5)

    def test_a_python_target_gets_the_models_inputs(self):
        model = models.identity(self.folder / "same.onnx")
        target = self.target("def load(ctx): return lambda: ctx.inputs['x']")
        result = inferlap.run(model, target, python=sys.executable, **QUICK)
        self.assertEqual(result.variants[1]["output"]["verdict"], "match")

    def test_a_crash_and_a_hang_each_cost_one_row(self):
        target = self.target(
            "import os, time\n"
            "def crash(ctx): return lambda: os._exit(9)\n"
            "def hang(ctx): return lambda: time.sleep(600)\n"
        )
        variants = self.model, f"{target}:crash", f"{target}:hang --timeout 5s"
        result = inferlap.run(*variants, python=sys.executable, check=False, **QUICK)
        self.assertEqual(result.exit_code, 3)
        self.assertEqual(result.variants[0]["latency_ns"]["count"], 5)
        self.assertIn("exited with status 9", result.variants[1]["error"])
        self.assertIn("timed out", result.variants[2]["error"])

    def test_sound_is_read(self):
        (self.folder / "sons").mkdir()
        with wave.open(str(self.folder / "sons/é.wav"), "wb") as sound:
            sound.setparams((1, 2, 8000, 0, "NONE", ""))
            sound.writeframes(bytes(range(200)) * 80)
        model = models.identity(self.folder / "s.onnx", shape=(1, "samples"), name="input_values")
        result = inferlap.run(model, requests=self.folder / "sons", audio_rate=16000, **QUICK)
        self.assertEqual(result.variants[0]["inputs"][0]["shape"], [1, 16000])

    def test_a_server(self):
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Embeddings)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        address = f"http://127.0.0.1:{server.server_port}/v1/embeddings"
        result = inferlap.throughput(address, concurrency=2, **QUICK)
        self.assertGreaterEqual(result.variants[0]["throughput"]["points"][0]["succeeded"], 5)
