"""Finding work that a call handed back instead of doing: generators, coroutines and futures."""

from __future__ import annotations

import collections
import gc
import inspect
import itertools
import types
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from .errors import RefusalError

# A result may lead to a whole model. The search is by breadth, so it sees what is nearest.
_MOST_OBJECTS = 20_000
_PLAIN = frozenset((type(None), bool, int, float, complex, str, bytes))
_NO_DATA = (type, types.ModuleType, types.FunctionType, types.MethodType)
_CALL_LATER = (map, filter, itertools.starmap, itertools.filterfalse, itertools.accumulate)


def _is_ready(value: Any) -> bool | None:
    """Whether a future has its answer; None for anything else."""
    kind = type(value)
    names = {parent.__name__ for parent in kind.__mro__}
    if "Future" in names and hasattr(kind, "done"):
        return bool(value.done())
    if "ApplyResult" in names:  # multiprocessing's
        return bool(value.ready())
    if hasattr(kind, "block_until_ready") and hasattr(kind, "is_ready"):  # JAX's arrays
        return bool(value.is_ready())
    return None


def _is_lazy(value: Any, is_attribute: bool) -> bool:
    """An object may keep an iterator for its own use, so there only an unstarted one counts."""
    if inspect.isgenerator(value):
        state = inspect.getgeneratorstate(value)
        return state == inspect.GEN_CREATED or (state != inspect.GEN_CLOSED and not is_attribute)
    if inspect.iscoroutine(value):
        return inspect.getcoroutinestate(value) == inspect.CORO_CREATED or not is_attribute
    if is_attribute:
        return False
    return isinstance(value, _CALL_LATER) or inspect.isasyncgen(value) or inspect.isawaitable(value)


def _contents(value: Any) -> tuple[Iterable[Any], bool]:
    """What it holds, and whether as the attributes of an object that is more than a container."""
    if isinstance(value, Mapping):
        return value.values(), False
    if isinstance(value, (tuple, list, set, frozenset, collections.deque)):
        return value, False
    if isinstance(value, _NO_DATA) or inspect.isgenerator(value) or inspect.iscoroutine(value):
        return (), False
    if type(value).__name__ == "ndarray":
        return value.flat if value.dtype.kind == "O" else (), False
    is_wrapper = isinstance(value, Iterator) and type(value).__module__ in ("builtins", "itertools")
    is_record = type(value) is types.SimpleNamespace or hasattr(type(value), "__dataclass_fields__")
    return gc.get_referents(value), not (is_wrapper or is_record)


class Findings(NamedTuple):
    has_future: bool  # one that has finished
    suspect: str | None  # unfinished, but among an object's attributes, so perhaps no output


def _name(value: object) -> str:
    kind = type(value).__name__
    return f"{'an' if kind[0] in 'AEIOUaeiou' else 'a'} {kind}"


def check_finished(returned: object) -> Findings:
    """Refuses a result with unfinished work at any depth of its containers."""
    waiting = collections.deque([(returned, False)])
    seen = {id(returned): returned}
    has_future, suspect = False, None
    while waiting:
        value, is_attribute = waiting.popleft()
        ready = _is_ready(value)
        has_future |= bool(ready)
        is_unfinished = _is_lazy(value, is_attribute) if ready is None else not ready
        if is_unfinished and is_attribute:
            suspect = suspect or _name(value)
        elif is_unfinished:
            raise RefusalError(
                f"the call returned {'' if value is returned else 'a result that holds '}"
                f"{_name(value)}, so its work was never done",
                "Run it to its end within the call, with list() or an event loop."
                if ready is None
                else "Wait for it, with result() or block_until_ready(), within the call or in "
                "the target's synchronize().",
            )
        items, as_attributes = ((), False) if ready is not None else _contents(value)
        for item in list(items):
            if type(item) not in _PLAIN and id(item) not in seen and len(seen) < _MOST_OBJECTS:
                seen[id(item)] = item
                waiting.append((item, is_attribute or as_attributes))
    return Findings(has_future, suspect)
