"""The servers that the benchmarks of load meet."""

import contextlib
import grp
import json
import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from program import ROOT, measure

sys.path.append(str(ROOT / "tools"))
import real_servers
from real_servers import WAIT, Running

TENSOR = {"datatype": "FP32", "shape": [1]}
ANSWERS = {
    "/v2": {"name": "nginx", "version": "1", "extensions": ["binary_tensor_data"]},
    "/v2/models/m/ready": {},
    "/v2/models/m": {
        "name": "m",
        "inputs": [{"name": "x", **TENSOR}],
        "outputs": [{"name": "y", **TENSOR}],
    },
    "/v2/models/m/config": {
        "name": "m",
        "max_batch_size": 0,
        "input": [{"name": "x"}],
        "output": [{"name": "y"}],
    },
    "/v2/models/m/stats": {"model_stats": []},
    "/v2/models/m/infer": {
        "id": "0",
        "model_name": "m",
        "outputs": [{"name": "y", **TENSOR, "data": [1]}],
    },
}
NGINX = """
user nobody {group}; daemon off; master_process off; pid {folder}/pid; error_log stderr; events {{}}
http {{
    access_log off; keepalive_requests 1000000000; default_type application/json;
    {temporary}
    server {{ listen 127.0.0.1:{port}; {locations} }}
}}
"""


@contextlib.contextmanager
def nginx() -> Iterator[Running]:
    """It answers as the model `m` would, at once."""
    with tempfile.TemporaryDirectory() as folder:
        port, settings = real_servers.free_port(), Path(folder) / "nginx.conf"
        locations = "".join(
            f"location = {path} {{ return 200 '{json.dumps(answer)}'; }}"
            for path, answer in ANSWERS.items()
        )
        uses = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
        temporary = "".join(f"{use}_temp_path {folder};" for use in uses)
        settings.write_text(
            NGINX.format(
                group=grp.getgrgid(os.getgid()).gr_name,
                folder=folder,
                port=port,
                locations=locations,
                temporary=temporary,
            )
        )
        with real_servers.started(
            port,
            [ROOT / "build/conda/nginx/sbin/nginx", "-e", "stderr", "-c", settings],
            Path(folder),
            {},
        ) as server:
            measure(f"{server.root}/v2/models/m", "--launches=1", "--runs=1", *WAIT)
            yield server


@contextlib.contextmanager
def triton(model: str) -> Iterator[Running]:
    """With this file as the model `m`, on one thread."""
    with (
        tempfile.TemporaryDirectory() as folder,
        real_servers.triton(Path(folder), m=Path(model)) as server,
    ):
        measure(model, f"{server.root}/v2/models/m", "--launches=1", "--runs=1", *WAIT)
        yield server
