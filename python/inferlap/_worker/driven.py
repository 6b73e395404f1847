"""A model's file, run by an engine that is a Python module.

The engine's folder has NAME_driver.py, whose class `Driver` is described below. It imports nothing
of inferlap's, and gets what it needs from a `Session`.
"""

from __future__ import annotations

import contextlib
import json
import os
import runpy
from collections.abc import Callable, Iterable
from types import TracebackType
from typing import Any, NamedTuple, NoReturn, Protocol

from . import errors, tensors
from .errors import RefusalError
from .host import Host
from .target import Target

_LONGEST_MESSAGE = 600


class Node(NamedTuple):
    start_us: float
    end_us: float
    op: str
    name: str
    device: str
    inputs: str = ""


class Session(Host):
    """The host, with what drivers share."""

    node = Node

    @property
    def is_profiling(self) -> bool:
        return self.setting("profiling") is not None

    def asked_device(self) -> str:
        name = (self.setting("device") or "auto").lower()
        return "" if name == "auto" else name

    def array_inputs(self) -> dict[str, Any]:
        return {t.name.decode("utf-8", "replace"): tensors.to_array(t) for t in self.inputs()}

    def torch_inputs(self, torch: Any) -> dict[str, Any]:
        """Copies, in memory that PyTorch has aligned. A request's text is left out."""
        copies = {
            t.name.decode("utf-8", "replace"): tensors.to_torch(torch, t) for t in self.inputs()
        }
        return {name: copy for name, copy in copies.items() if copy is not None}

    def refuse(self, message: str, hint: str = "") -> NoReturn:
        raise RefusalError(message, hint)


class Driver(Protocol):
    """Making one imports the engine, which is no part of a model's load."""

    def __init__(self, session: Session) -> None: ...
    def list_devices(self) -> Iterable[tuple[str, str]]: ...
    def load(self, path: str) -> None: ...
    def bind(self) -> None: ...
    def call(self) -> Any: ...
    def resetter(self) -> Callable[[], None] | None: ...
    def synchronizer(self) -> Callable[[], None] | None: ...
    def describe(self, returned: Any) -> None: ...
    def name_outputs(self, returned: Any) -> Any: ...
    def share(self) -> contextlib.AbstractContextManager[Driver]:
        """A loaded driver for one more thread. Without this, each stream loads its own model."""

    def profiled_calls(self) -> Iterable[tuple[float, float, Iterable[Node]]]:
        """Each call so far: its start and end in microseconds, and its nodes. Only an engine
        with a profiler needs it."""


def _event(kind: str, name: str, start_us: float, end_us: float, **details: str) -> str:
    event = {"ph": "X", "ts": start_us, "dur": end_us - start_us, "cat": kind, "name": name}
    return json.dumps({**event, "args": details}) + "\n"


class DrivenTarget(Target):
    def __init__(self, libraries: str, name: str) -> None:
        super().__init__(libraries)
        self._name, self._path = name, os.path.join(libraries, name, f"{name}_driver.py")
        self._doing = f"{name} cannot be imported"
        self._is_loaded = False

    def start(self, address: int) -> None:
        self._host = self._session = Session(address)
        self._driver: Driver = runpy.run_path(self._path)["Driver"](self._session)

    def report(self, error: BaseException, traceback: TracebackType | None) -> None:
        """The frames are the engine's and not the user's, so they go to the log."""
        if not isinstance(error, (RefusalError, KeyboardInterrupt)):
            print(errors.describe(error.with_traceback(traceback)))
            cause = " ".join(str(error).split())[:_LONGEST_MESSAGE] or type(error).__name__
            error = RefusalError(f"{self._doing}: {cause}", "--verbose shows the engine's own log.")
        super().report(error, traceback)

    def list_devices(self) -> None:
        for name, description in self._driver.list_devices():
            self._host.tell("device", name, description)

    def _prepare_stream(self) -> None:
        first, self._is_loaded = self._driver, hasattr(self._driver, "share")
        if self._is_loaded:
            self._driver = self._closing.enter_context(first.share())
        else:
            self._driver = type(first)(self._session)

    def load(self) -> Any:
        self._doing = f"{self._name} cannot load the model"
        if not self._is_loaded:
            self._driver.load(self._host.setting("model") or "")
        self._doing = "a call failed"
        return self._driver.call

    def bind(self, follows_call: int) -> None:
        self._driver.bind()

    def resetter(self) -> Any:
        return self._driver.resetter()

    def synchronizer(self) -> Callable[[], None] | None:
        return self._driver.synchronizer()

    def describe(self, returned: object) -> None:
        self._driver.describe(returned)

    def read_outputs(self, returned: object) -> None:
        for unread in tensors.send_outputs(self._host, self._driver.name_outputs(returned))[:1]:
            self._host.tell("warn", "unchecked_output", f"the output check cannot read {unread}.")

    def check(self) -> None:
        pass

    def write_profile(self, path: bytes) -> None:
        self._doing = f"{self._name} gives no profile"
        with open(path, "w") as file:
            for start_us, end_us, nodes in self._driver.profiled_calls():
                for n in nodes:
                    details = {"tensor": n.name, "device": n.device, "inputs": n.inputs}
                    file.write(_event("node", n.op, n.start_us, n.end_us, **details))
                file.write(_event("call", "call", start_us, end_us))
