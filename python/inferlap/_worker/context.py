"""The `ctx` that a target's load function gets."""

from __future__ import annotations

import contextlib
import functools
import inspect
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from typing import Any

from . import tensors
from .errors import RefusalError
from .host import Host, encode

_REQUIRED: Any = object()
Hooks = Callable[[bytes], tuple[Callable[[], None], Callable[[], None]]]


class Inputs(Mapping[str, Any]):
    """Arrays are made when first asked for, so that a target which takes none needs no NumPy."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._tensors = {tensor.name.decode("utf-8", "replace"): tensor for tensor in host.inputs()}
        self._arrays: dict[str, Any] = {}
        self.read: set[str] = set()
        self.is_request_read = False

    def take_request(self) -> None:
        """Makes the arrays now, outside the timing. They are copies, so a target may keep them."""
        arrays = (tensors.to_array(tensor).copy() for tensor in self._host.inputs())
        self._arrays = dict(zip(self._tensors, arrays))
        self.is_request_read = False

    def __getitem__(self, name: str) -> Any:
        if name not in self._arrays:
            if name not in self._tensors:
                has = ", ".join(self._tensors) or "none"
                raise KeyError(f"no input {name!r} (there are: {has}); give --input {name}=...")
            self._arrays[name] = tensors.to_array(self._tensors[name])
        self.read.add(name)
        self.is_request_read = True
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)


class _Phases(dict[str, Any]):
    """A class for each name, so that `with` calls the two C functions and no Python."""

    def __init__(self, hooks: Hooks) -> None:
        self._hooks = hooks

    def __missing__(self, name: str) -> Any:
        begin, end = self._hooks(encode(name))
        members = {"__enter__": begin, "__exit__": end, "__call__": _timed, "__slots__": ()}
        self[name] = type("Phase", (), members)()
        return self[name]


def _child(owner: Any, key: str, attribute: str) -> Any:
    if isinstance(owner, Mapping) and key in owner:
        return owner[key]
    try:
        return owner[int(key)] if key.isdigit() and not hasattr(owner, key) else getattr(owner, key)
    except (AttributeError, LookupError, TypeError):
        raise _lacks(owner, key, attribute) from None


class Context:
    def __init__(self, host: Host, hooks: Hooks, device: Any) -> None:
        self.device = device
        self._phases = _Phases(hooks)
        self._origins: set[str] = set()
        self._wraps: dict[str, list[bool]] = {}
        self.inputs = Inputs(host)
        self.phase: Callable[[str], AbstractContextManager[None]] = self._phases.__getitem__
        self._mark = host.table.mark
        self._threads = int(host.setting("threads") or 1)
        self._params = host.pairs("param")
        self.params_read: set[str] = set()
        self.threads_read = False
        self.notes: dict[str, object] = {}

    @property
    def threads(self) -> int:
        self.threads_read = True
        return self._threads

    def param(self, name: str, default: Any = _REQUIRED) -> Any:
        """The text of --param NAME=VALUE, or else the default as it is."""
        self.params_read.add(name)
        if name not in self._params and default is _REQUIRED:
            raise RefusalError(f"the target needs --param {name}=VALUE")
        return self._params.get(name, default)

    def note(self, key: str, value: object) -> None:
        """A fact to show and save with the result."""
        self.notes[key] = value

    def mark(self, name: str, at: float | None = None, since: str | None = None) -> None:
        """A moment in the call: now, or an earlier reading of time.perf_counter()."""
        texts = encode(name), None if since is None else encode(since)
        if since is not None:
            self._origins.add(since)
        ago_s = 0 if at is None else max(-1e9, min(time.perf_counter() - at, 1e9))
        self._mark(*texts, int(ago_s * 1e9))

    def doubts(self) -> Iterator[tuple[str, str]]:
        """Warnings, as code and message, about phases that came to nothing."""
        for attribute, [called] in self._wraps.items():
            if not called:
                yield "unused_wrap", f"'{attribute}' was wrapped, and never called by that name."
        for origin in sorted(self._origins - self._phases.keys()):
            yield "stray_mark", f"there is no phase '{origin}', so its marks count from the call."

    def wrap(self, owner: Any, attribute: str, phase: str | None = None) -> None:
        """Makes a phase of each call of a method, named by a dotted path from `owner`."""
        *path, name = attribute.split(".")
        for step in path:
            owner = _child(owner, step, attribute)
        method = _child(owner, name, attribute)
        # A module is wrapped at its forward, which leaves it a module.
        if hasattr(method, "_modules") and callable(getattr(method, "forward", None)):
            owner, name, method = method, "forward", method.forward
        if not callable(method):
            raise RefusalError(f"cannot wrap '{attribute}': it is not callable")
        if name == "__call__" and not isinstance(owner, type):
            owner, method = type(owner), type(owner).__call__
        called = self._wraps[attribute] = [False]
        wrapper: Any = _timed(self.phase(phase or attribute), method, called)
        if isinstance(owner, type) and isinstance(
            inspect.getattr_static(owner, name), (staticmethod, classmethod)
        ):
            wrapper = staticmethod(wrapper)
        try:
            if isinstance(owner, list):
                owner[int(name)] = wrapper
            elif isinstance(owner, dict):
                owner[name] = wrapper
            else:
                setattr(owner, name, wrapper)
        except (AttributeError, TypeError) as error:
            raise RefusalError(
                f"cannot wrap '{attribute}': {error}", "Put ctx.phase() round the call instead."
            ) from None


def _timed(span: Any, method: Callable[..., Any], called: list[bool] | None = None) -> Any:
    """A generator is timed only while it runs, and not while its consumer does."""
    called = called or [False]

    def wrapper(*arguments: Any, **keywords: Any) -> Any:
        called[0] = True
        with span:
            return method(*arguments, **keywords)

    async def awaited(*arguments: Any, **keywords: Any) -> Any:
        called[0] = True
        with span:
            return await method(*arguments, **keywords)

    def iterated(*arguments: Any, **keywords: Any) -> Any:
        called[0], sent = True, None
        with contextlib.closing(method(*arguments, **keywords)) as generator:
            while True:
                try:
                    with span:
                        item = generator.send(sent)
                except StopIteration as stop:
                    return stop.value
                sent = yield item

    async def streamed(*arguments: Any, **keywords: Any) -> Any:
        called[0], generator = True, method(*arguments, **keywords)
        while True:
            try:
                with span:
                    item = await generator.__anext__()
            except StopAsyncIteration:
                return
            yield item

    kinds = (
        (inspect.iscoroutinefunction, awaited),
        (inspect.isgeneratorfunction, iterated),
        (inspect.isasyncgenfunction, streamed),
    )
    return functools.wraps(method)(next((fit for test, fit in kinds if test(method)), wrapper))


def _lacks(owner: object, step: str, attribute: str) -> RefusalError:
    import difflib

    hint = "".join(f"Did you mean '{n}'?" for n in difflib.get_close_matches(step, dir(owner), 1))
    if inspect.isfunction(owner):
        hint = "--wrap starts from what load returned. Return an object, or use ctx.wrap()."
    return RefusalError(
        f"cannot wrap '{attribute}': the {type(owner).__name__} has no attribute '{step}'", hint
    )
