"""One function for each command."""

from __future__ import annotations

import contextlib
import json
import os
import shlex
import signal
import subprocess
from collections.abc import Mapping, Sequence
from typing import Union

from ._program import find_program, flags
from ._result import Result

Path = Union[str, "os.PathLike[str]"]


class Error(Exception):
    """`result` holds what was measured, if anything was."""

    def __init__(self, message: str, result: Result | None = None) -> None:
        super().__init__(message)
        self.result = result


class UsageError(Error, ValueError):
    """Bad usage or input."""


class VariantError(Error):
    """A variant or a job failed."""


class GateError(Error, AssertionError):
    """The gate failed, or could not decide."""


def variant(model: Path, **settings: object) -> str:
    """A model with settings of its own."""
    return shlex.join([os.fspath(model), *flags(settings)])


def _call(
    command: str, operands: Sequence[Path], check: bool, settings: Mapping[str, object]
) -> Result:
    save_to = settings.get("json")
    if isinstance(save_to, (str, os.PathLike)) and not os.access(
        os.path.dirname(save_to) or ".", os.W_OK
    ):
        raise UsageError(f"cannot write {save_to}")
    words = [command, *flags({**settings, "json": "-", "color": "never"})]
    words += ["--", *(os.fspath(operand) for operand in operands)]
    pipe = subprocess.PIPE
    with subprocess.Popen([find_program(), *words], stdout=pipe, stderr=pipe) as process:
        try:
            out, err = process.communicate()
        except BaseException:
            # It then closes its devices, and cancels what it has submitted.
            # Windows has no such signal, and gives Ctrl-C to all programs of a console.
            with contextlib.suppress(ValueError):
                process.send_signal(signal.SIGINT)
            process.communicate()
            raise
    code, said = process.returncode, err.decode(errors="replace").strip()
    result = Result(json.loads(out)) if out and code >= 0 else None
    if result is None or code not in (0, 1, 3, 4):
        if code == 2 and result is not None:  # a gate that nothing could be held against
            said = f"{result}\n{said}".strip()
        raise (UsageError if code == 2 else Error)(said or f"inferlap ended with {code}", result)
    result.exit_code = code
    if isinstance(save_to, (str, os.PathLike)):
        result.save(save_to)
    if check and code:
        raise VariantError(said, result) if code == 3 else GateError(str(result), result)
    return result


def run(*variants: Path, check: bool = True, **settings: object) -> Result:
    """The latency of each variant, and its speedup against the first."""
    return _call("run", variants, check, settings)


def throughput(*variants: Path, check: bool = True, **settings: object) -> Result:
    """Latency under load, and the most requests a second within the limits."""
    return _call("throughput", variants, check, settings)


def tune(*variants: Path, check: bool = True, **settings: object) -> Result:
    """The best settings for a goal within the limits, and their gain over the default."""
    return _call("tune", variants, check, settings)


def idle(*variants: Path, check: bool = True, **settings: object) -> Result:
    """Latency after pauses."""
    return _call("idle", variants, check, settings)


def phases(*variants: Path, check: bool = True, **settings: object) -> Result:
    """Where the time of one call goes, on the host."""
    return _call("phases", variants, check, settings)


def profile(*variants: Path, check: bool = True, **settings: object) -> Result:
    """Time and placement by operator."""
    return _call("profile", variants, check, settings)


def dispatch(*devices: str, check: bool = True, **settings: object) -> Result:
    """What one graph node costs on a ggml device."""
    return _call("dispatch", devices, check, settings)


def devices(**settings: object) -> Result:
    """The runtimes found, their devices, and the settings."""
    return _call("devices", (), True, settings)


def suite(path: Path, *, check: bool = True, **settings: object) -> Result:
    """Runs or resumes a suite."""
    return _call("suite", [path], check, settings)


def diff(old: Path, new: Path, *, check: bool = True, **settings: object) -> Result:
    """Compares two saved results."""
    return _call("diff", [old, new], check, settings)


def history(*paths: Path, check: bool = True, **settings: object) -> Result:
    """The series of saved results over time, and where they changed."""
    return _call("history", paths, check, settings)


def load(path: Path) -> Result:
    """Reads a saved result, llama-bench's, or a suite's folder, however it was saved."""
    return _call("report", [path], False, {})
