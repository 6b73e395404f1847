"""A server of both protocols, on a thread of the test's own, to inject faults into.

`faults` maps the end of a path to a function, which gets the handler and may answer in its place.
"""

import contextlib
import http.server
import json
import ssl
import threading
import time
from typing import NamedTuple

PORT = {"name": "x", "datatype": "FP32", "shape": [-1, 4]}
# Flags for a short chat, and for a short load.
TOKENS = ("-p", "20", "-n", "8")
LOAD = ("--launches", "3", "--runs", "20", "--warmup", "1")


class Seen(NamedTuple):
    path: str
    headers: dict
    body: bytes


class Handler(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, body, status=200, headers=()):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **dict(headers)}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
        return True

    def stream(self, events, pause_s=0.0, ending="\n\n"):
        """Each is JSON, or else text or bytes to send as they are."""
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream; charset=utf-8")
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in events:
            time.sleep(pause_s)
            text = event if isinstance(event, str | bytes) else json.dumps(event)
            data = text if isinstance(text, bytes) else f"data: {text}{ending}".encode()
            self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))
        self.wfile.write(b"0\r\n\r\n")
        return True

    def send_raw(self, data):
        self.wfile.write(data)
        self.close_connection = True
        return True

    def hang(self):
        self.server.has_ended.wait()
        return self.send_raw(b"")

    def events(self, tokens=None, each=1, usage=True):
        """A chat's, with that many tokens in each. Its template has 5 tokens."""
        asked = self.asked.get("max_tokens") or self.asked["max_completion_tokens"]
        tokens = min(tokens or asked, asked)
        counts = {"prompt_tokens": 5 + len(self.prompt.split()), "completion_tokens": tokens}
        yield {"choices": [{"delta": {"role": "assistant", "content": None}}]}
        for done in range(0, tokens, each):
            yield {"choices": [{"delta": {"content": "é " * min(each, tokens - done)}}]}
        yield {"choices": [{"delta": {}, "finish_reason": "length"}]}
        if usage:
            yield {"choices": [], "usage": counts}
        yield "[DONE]"

    @property
    def asked(self):
        return json.loads(self.body)

    @property
    def prompt(self):
        return self.asked["messages"][0]["content"]

    def behave(self, path):
        if path.endswith("/chat/completions"):
            return self.stream(self.events())
        if path.endswith("/infer"):
            outputs = [port | {"name": f"{port['name']}_out"} for port in self.asked["inputs"]]
            return self.answer({"outputs": outputs})
        known = {
            "/v1/models": {"data": [{"id": "tiny"}]},
            "/v2": {"name": "double", "version": "1"},
            "/v2/models/m/ready": b"",
            "/v2/models/m": {"name": "m", "inputs": [PORT]},
        }
        return self.answer(known[path]) if path in known else self.answer(b"", 404)

    def do_GET(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.seen.append(Seen(self.path, dict(self.headers), self.body))
        path = self.path.partition("?")[0]
        faults = [fault for end, fault in self.server.faults.items() if path.endswith(end)]
        if not any(fault(self) for fault in faults):
            self.behave(path)

    do_POST = do_GET


class Server(http.server.ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, certificate=None):
        super().__init__(("127.0.0.1", 0), Handler)
        self.seen, self.faults, self.has_ended = [], {}, threading.Event()
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            self.socket = context.wrap_socket(self.socket, server_side=True)
        self.root = f"http{'s' * bool(certificate)}://127.0.0.1:{self.server_address[1]}"
        self.chat, self.model = f"{self.root}/v1/chat/completions", f"{self.root}/v2/models/m"

    def handle_error(self, *_):
        """A client that gives a request up is no fault."""

    def posted(self):
        return [json.loads(seen.body) for seen in self.seen if seen.body]


@contextlib.contextmanager
def serving(certificate=None):
    with Server(certificate) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.has_ended.set()
            server.shutdown()
