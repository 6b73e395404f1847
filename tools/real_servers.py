"""Real servers, on a free port of 127.0.0.1."""

import contextlib
import os
import signal
import socket
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

TOOLS = Path(__file__).resolve().parent
BUILD = TOOLS.parent / "build"
WAIT = ("--wait", "2min")


class Running(NamedTuple):
    root: str
    process: subprocess.Popen[bytes]

    def signal(self, number: int) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, number)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextlib.contextmanager
def started(
    port: int, command: Sequence[object], folder: Path, env: dict[str, str]
) -> Iterator[Running]:
    """It may still be starting, which inferlap is to wait for."""
    with open(Path(folder) / f"server-{port}.log", "w") as log:
        process = subprocess.Popen(
            list(map(str, command)),
            stdout=log,
            stderr=log,
            env=os.environ | env,
            start_new_session=True,
        )
    running = Running(f"http://127.0.0.1:{port}", process)
    try:
        yield running
    finally:
        running.signal(signal.SIGINT)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(10)
        running.signal(signal.SIGKILL)
        process.wait()


def llama_server(
    folder: Path, model: Path, *flags: object
) -> contextlib.AbstractContextManager[Running]:
    port, program = free_port(), BUILD / "conda/llama-9222/bin/llama-server"
    command = [program, "-m", model, "--host", "127.0.0.1", "--port", port, *flags]
    return started(port, command, folder, {"GGML_VK_VISIBLE_DEVICES": ""})


def triton(
    folder: Path, threads: int = 1, **models: Path
) -> contextlib.AbstractContextManager[Running]:
    port, python = free_port(), BUILD / "venv-triton/bin/python"
    # Triton's Python backend needs libpython.
    asking = "import sysconfig; print(sysconfig.get_config_var('LIBDIR'))"
    libraries = subprocess.check_output([python, "-c", asking], text=True).strip()
    named = [f"{name}={path}" for name, path in models.items()]
    env = {"LD_LIBRARY_PATH": libraries, "ORT_DISABLE_TELEMETRY": "1", "PYTRITON_HOME": str(folder)}
    return started(port, [python, TOOLS / "serve_onnx.py", port, threads, *named], folder, env)
