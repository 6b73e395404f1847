"""One target, from its import to its close. The Python adapter calls these methods."""

from __future__ import annotations

import atexit
import contextlib
import copy
import ctypes
import faulthandler
import numbers
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any

from . import errors, script, tensors
from .context import Context
from .cuda import Cuda
from .errors import RefusalError
from .host import Host
from .unfinished import check_finished

READ_IN_CALL = "Read ctx.inputs in every call, or in its reset(): it holds the current request."


def _is_seconds(value: object) -> bool:
    return isinstance(value, numbers.Real) and 0 <= float(value) < 1e9


def _leave_anyway(status: int) -> None:
    """Python waits for ever for the threads and processes that a target leaves running."""
    time.sleep(1)
    if any(not thread.daemon and thread.is_alive() for thread in threading.enumerate()):
        cleanup = threading.Thread(target=atexit._run_exitfuncs, daemon=True)
        cleanup.start()
        cleanup.join(3)
    elif not getattr(sys.modules.get("multiprocessing"), "active_children", list)():
        return
    os._exit(status)


class Target:
    def __init__(self, libraries: str) -> None:
        self._worker = ctypes.PyDLL(os.path.join(libraries, "inferlap-worker.so"))
        self._worker.ilap_serve.restype = ctypes.c_bool
        self._cuda = Cuda(os.path.join(libraries, "inferlap-worker.so"))
        self._hooks = ctypes.PyDLL(os.path.join(libraries, "python.so")).ilap_python_hooks
        self._hooks.argtypes, self._hooks.restype = [ctypes.py_object], ctypes.py_object
        self._closing = contextlib.ExitStack()
        self._call: Any = None
        self._synchronize_card: Callable[[], None] | None = None
        self._pid = os.getpid()
        self._thread_failure: BaseException | None = None
        self._may_interrupt = True
        self._returns_future = False
        self._has_warned_of_outputs = self._has_warned_of_work = False

    def serve(self) -> int:
        faulthandler.enable()
        for stream in (sys.stdout, sys.stderr):
            stream.reconfigure(line_buffering=True, encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
        signal.signal(signal.SIGINT, self._interrupt)
        threading.excepthook = self._note_thread_failure
        try:
            with contextlib.suppress(KeyboardInterrupt):
                self._worker.ilap_serve()
                self._may_interrupt = False
        finally:
            self._may_interrupt = False
            status = self.close()
        threading.Thread(target=_leave_anyway, args=(status,), daemon=True).start()
        return status

    def close(self) -> int:
        try:
            self._closing.close()
        except BaseException as error:
            print(errors.describe(error), file=sys.stderr)
            return 1
        return 0

    def _note_thread_failure(self, failure: threading.ExceptHookArgs) -> None:
        self._thread_failure = self._thread_failure or failure.exc_value
        if failure.exc_value:
            print(errors.describe(failure.exc_value), file=sys.stderr)

    def _interrupt(self, *_: object) -> None:
        """The runner's request to give up a load or a call. It never breaks into close."""
        if self._may_interrupt or os.getpid() != self._pid:
            self._may_interrupt = False
            raise KeyboardInterrupt

    def report(self, error: BaseException, traceback: TracebackType | None) -> None:
        text = errors.describe(error.with_traceback(traceback))
        hint = error.hint if isinstance(error, RefusalError) else ""
        if isinstance(error, ModuleNotFoundError):
            hint = f"It ran in {sys.executable}; --python names another interpreter."
        # The runner has stopped listening, and the log should show where the target was.
        if isinstance(error, KeyboardInterrupt):
            print(text.partition("\n")[2], file=sys.stderr)
        self._host.tell("fail", text, hint)

    def start(self, address: int) -> None:
        host = self._host = Host(address)
        host.tell("runtime", "python", "{}.{}.{}".format(*sys.version_info))
        self._device = None if host.setting("device") == "auto" else host.setting("device")
        self._load = script.import_function(
            host.setting("script") or "", host.setting("function") or "load"
        )
        device = self._open_card() if self._device == "tenstorrent" else self._device
        self._context = Context(host, self._hooks, device)

    def open_stream(self) -> Target:
        """A further target, which is then loaded on its own thread, with a `ctx` of its own."""
        stream = copy.copy(self)
        stream._closing = contextlib.ExitStack()
        stream._prepare_stream()
        return stream

    def _prepare_stream(self) -> None:
        self._context = Context(self._host, self._hooks, self._context.device)

    def _open_card(self) -> Any:
        from . import card

        device, self._synchronize_card = card.open_card(self._host, self._closing)
        return device

    def load(self) -> Any:
        call = self._call = self._load(self._context)
        if callable(getattr(call, "close", None)):
            self._closing.callback(call.close)
        if not callable(call):
            raise RefusalError(
                f"{self._host.setting('function') or 'load'}(ctx) returned "
                f"{type(call).__name__}, which cannot be called",
                "It should return the function or object whose call is to be timed.",
            )
        for pair in self._host.values("wrap"):
            phase, _, attributes = pair.partition("=")
            for attribute in attributes.split(","):
                self._context.wrap(call, attribute.strip(), phase)
        self._has_requests = self._host.setting("has_requests") is not None
        self._read_in_load = set(self._context.inputs.read)
        if self._has_requests:
            self._context.inputs.read.clear()
        return call

    def bind(self, follows_call: int) -> None:
        if not self._has_requests:
            return
        if follows_call:
            self._check_read_request()
        self._context.inputs.take_request()

    def _check_read_request(self) -> None:
        """A target that kept its first inputs would be timed on those alone."""
        if not self._context.inputs.is_request_read:
            raise RefusalError(
                "a call did not read ctx.inputs, so it cannot meet requests", READ_IN_CALL
            )

    def _check_meets_requests(self) -> None:
        self._check_read_request()
        if kept := sorted(self._read_in_load - self._context.inputs.read):
            self._host.tell(
                "warn",
                "unused_setting",
                f"it read '{kept[0]}' only as it loaded, so that never changes. {READ_IN_CALL}",
            )

    def resetter(self) -> Any:
        reset = getattr(self._call, "reset", None)
        return reset if callable(reset) else None

    def synchronizer(self) -> Callable[[], None] | None:
        own = [getattr(self._call, "synchronize", None), self._synchronize_card]
        steps: list[Callable[[], None]] = [step for step in own if callable(step)]
        if self._cuda.is_in_use():
            steps.append(self._cuda.wait)

        def synchronize() -> None:
            for step in steps:
                step()

        return synchronize if len(steps) > 1 else next(iter(steps), None)

    def device_time(self, *addresses: int) -> None:
        report = getattr(self._call, "device_time", None)
        answer = report() if callable(report) else None
        times = answer if isinstance(answer, tuple) else (answer,)
        if len(times) > len(addresses) or not all(t is None or _is_seconds(t) for t in times):
            raise RefusalError(
                f"device_time() returned {answer!r}",
                "It should return seconds, or a pair: those of the work, and of the copies.",
            )
        for address, seconds in zip(addresses, times):
            if seconds is not None:
                ctypes.c_uint64.from_address(address).value = round(float(seconds) * 1e9)

    def _check_finished(self, returned: object) -> None:
        has_future, suspect = check_finished(returned)
        self._returns_future |= has_future
        if suspect and not self._has_warned_of_work:
            self._has_warned_of_work = True
            self._host.tell(
                "warn",
                "unfinished_work",
                f"an object that the call returned holds {suspect} that has not run to its end. "
                "If that is the call's own work, it was not timed: finish it within the call.",
            )

    def _look_at_once(self) -> None:
        """A future may have finished only while its call was being reported."""
        reset, synchronize = self.resetter(), self.synchronizer()
        if reset:
            reset()
        returned = self._call()
        if synchronize:
            synchronize()
        self._check_finished(returned)

    def describe(self, returned: object) -> None:
        self._check_finished(returned)
        if self._has_requests:
            self._check_meets_requests()
        outputs = [value for _, value in tensors.leaves(returned) if tensors.is_torch(value)]
        if any(output.requires_grad for output in outputs):
            self._host.tell(
                "warn",
                "requires_grad",
                "an output requires gradients, so autograd's records are timed too. "
                "Run the model under torch.inference_mode().",
            )
        self._describe_device({output.device.type for output in outputs})
        if hasattr(sys.modules.get("torch"), "get_num_threads") and outputs:
            self._host.tell("effective", "threads", sys.modules["torch"].get_num_threads())
        elif not self._context.threads_read and not self._host.was_given("threads"):
            self._host.tell("effective", "threads", "")
        for key, value in self._context.notes.items():
            self._host.tell("note", key, value)

    def _describe_device(self, output_devices: set[str]) -> None:
        """Only what there is evidence of: nothing shows where most Python code computes."""
        if self._synchronize_card:
            return
        if not self._device:
            self._host.tell("effective", "device", "")
        devices = {"cuda"} if self._cuda.is_in_use() else output_devices - {"cpu"}
        # Outputs on the CPU may have been brought there.
        if (self._device or "cpu").lower() == "cpu":
            devices = devices or output_devices
        if (self._device or "").lower().startswith("cuda") and not self._cuda.has_driver():
            self._host.tell("asked_for", "cuda")
            if "cuda" not in devices:
                self._host.tell("note", "fallback_reason", "it never loaded the CUDA driver")
        for device in sorted(devices):
            self._host.place_on(device)

    def read_outputs(self, returned: object) -> None:
        self._check_finished(returned)
        unread = tensors.send_outputs(self._host, returned)
        if unread and not self._has_warned_of_outputs:
            self._has_warned_of_outputs = True
            more = f" and {len(unread) - 1} more" if len(unread) > 1 else ""
            self._host.tell(
                "warn",
                "unchecked_output",
                f"the output check cannot read {unread[0]}{more}. "
                "Return arrays, tensors, numbers or text, in dicts, lists or dataclasses.",
            )

    def _list_unread(self) -> Iterator[str]:
        """A misspelt name would otherwise time the defaults under the wrong label."""
        context, host = self._context, self._host
        yield from (
            f"--param {key}" for key in host.pairs("param") if key not in context.params_read
        )
        for name in context.inputs:
            flag = next((flag for flag in ("input", "shape") if name in host.pairs(flag)), None)
            is_read = name in context.inputs.read or name in self._read_in_load
            if not is_read and (flag or host.was_given("inputs")):
                yield f"--{flag} {name}" if flag else f"'{name}' of --inputs"

    def check(self) -> None:
        context, host = self._context, self._host
        if self._returns_future:
            self._look_at_once()
        unread = list(self._list_unread())
        for doubt in context.doubts():
            host.tell("warn", *doubt)
        if self._thread_failure:
            summary = errors.describe(self._thread_failure).partition("\n")[0]
            host.tell("warn", "thread_failed", f"one of its threads died of {summary}")
        if unread:
            host.tell("warn", "unused_setting", f"the target never read {', '.join(unread)}.")
