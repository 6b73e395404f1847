"""Tensors in, as NumPy arrays, and out, from whatever a call returns."""

from __future__ import annotations

import ctypes
import dataclasses
import itertools
import numbers
import struct
import sys
from collections.abc import Iterator, Mapping
from typing import Any

from .errors import RefusalError
from .host import MAX_RANK, Host, Tensor, encode

# In the order of ilap_type, from 1.
_TYPES = (
    *("float32", "uint8", "int8", "uint16", "int16", "int32", "int64", "str", "bool", "float16"),
    *("float64", "uint32", "uint64", "complex64", "complex128", "bfloat16"),
)
_DEEPEST = 8
_MOST_OUTPUTS = 1000


def to_array(tensor: Tensor) -> Any:
    try:
        import numpy
    except ImportError:
        raise RefusalError(
            f"ctx.inputs holds NumPy arrays, and {sys.executable} has no NumPy",
            "Install it there, or name another interpreter with --python.",
        ) from None
    kind, shape = _TYPES[tensor.type - 1], tensor.shape[: tensor.rank]
    # No copy: the worker changes the values in place, to see whether answers are cached.
    memory = (ctypes.c_char * tensor.size_bytes).from_address(tensor.data or 0)
    array = numpy.frombuffer(memory, "uint8") if tensor.size_bytes else numpy.empty(0, "uint8")
    if kind == "str":
        texts = array.tobytes().decode("utf-8", "surrogateescape").split("\0")[:-1]
        return numpy.array(texts, dtype=object).reshape(shape)
    if kind == "bfloat16":  # NumPy has none, and float32 holds every value
        return (array.view("uint16").astype("uint32") << 16).view("float32").reshape(shape)
    return array.view(kind).reshape(shape)


def to_torch(torch: Any, tensor: Tensor) -> Any:
    """None for text."""
    kind = _TYPES[tensor.type - 1]
    if kind == "str":
        return None
    copy = torch.empty(tensor.shape[: tensor.rank], dtype=getattr(torch, kind))
    ctypes.memmove(copy.data_ptr(), tensor.data, tensor.size_bytes)
    return copy


def _is_tensor_of(module: str, value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), "Tensor", ()))


def is_torch(value: object) -> bool:
    return _is_tensor_of("torch", value)


def _as_numbers(value: Any) -> tuple[list[int], list[Any]] | None:
    """The shape and the numbers of a number, or of lists of them that are all as long."""
    shape: list[int] = []
    items = [value]
    while items and all(isinstance(item, (tuple, list)) for item in items):
        if len(shape) == _DEEPEST or len({len(item) for item in items}) > 1:
            return None
        shape.append(len(items[0]))
        items = [inner for item in items for inner in item]
    return (shape, items) if all(isinstance(item, numbers.Real) for item in items) else None


def leaves(value: Any, name: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """What a result's containers hold, named by keys and positions. One too deep comes whole."""
    items: Any = None
    if isinstance(value, Mapping):
        # OpenVINO's results are keyed by port.
        items = [(getattr(key, "any_name", key), item) for key, item in value.items()]
        if isinstance(value, dict):  # a subclass may hold more as attributes
            attributes = getattr(value, "__dict__", {}).items()
            items += [(key, item) for key, item in attributes if key not in value and key[0] != "_"]
    elif dataclasses.is_dataclass(value):
        items = [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]
    elif isinstance(value, tuple) and hasattr(value, "_fields"):
        items = zip(value._fields, value)
    elif isinstance(value, (tuple, list)) and _as_numbers(value) is None:
        name = name or "output"
        items = enumerate(value)
    if items is None or depth == _DEEPEST:
        yield name or "output", value
        if isinstance(value, getattr(sys.modules.get("numpy.ma"), "MaskedArray", ())):
            yield f"{name or 'output'}.mask", sys.modules["numpy.ma"].getmaskarray(value)
    else:
        for key, item in items:
            yield from leaves(item, f"{name}.{key}" if name else str(key), depth + 1)


def _from_torch(tensor: Any) -> tuple[str, Any, bytes]:
    tensor = tensor.detach()
    tensor = (tensor.dequantize() if tensor.is_quantized else tensor.to_dense()).cpu()
    if str(tensor.dtype).removeprefix("torch.") not in _TYPES:
        tensor = tensor.float()
    tensor = tensor.resolve_conj().contiguous()
    data = ctypes.string_at(tensor.data_ptr(), tensor.numel() * tensor.element_size())
    return str(tensor.dtype).removeprefix("torch."), tensor.shape, data


def _from_array(array: Any) -> tuple[str, Any, bytes] | None:
    if array.dtype.kind in "UO" and all(isinstance(item, str) for item in array.flat):
        return "str", array.shape, b"".join(encode(item) + b"\0" for item in array.flat)
    if array.dtype.name not in _TYPES:
        return None
    array = array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))
    return array.dtype.name, array.shape, array.tobytes()


def _flatten(value: Any) -> tuple[str, Any, bytes] | None:
    """Its type, shape and bytes; None for what is no tensor."""
    if _is_tensor_of("ttnn", value):
        value = sys.modules["ttnn"].to_torch(value) if "torch" in sys.modules else value.to_numpy()
    if is_torch(value):
        return _from_torch(value)
    if isinstance(value, str):
        return "str", (), encode(value) + b"\0"
    if isinstance(value, (bytes, bytearray)):
        return "uint8", (len(value),), bytes(value)
    listed = None if hasattr(value, "__array__") else _as_numbers(value)
    if listed:
        shape, items = listed
        whole = all(isinstance(item, numbers.Integral) and abs(int(item)) < 2**63 for item in items)
        kind, code = ("int64", "q") if whole else ("float64", "d")
        return kind, shape, struct.pack(f"={len(items)}{code}", *items)
    if hasattr(value, "__cuda_array_interface__") and hasattr(value, "get"):
        value = value.get()
    if hasattr(value, "__array__") and "numpy" in sys.modules:
        return _from_array(sys.modules["numpy"].asarray(value))
    return None


def _why_unread(value: Any) -> str:
    if isinstance(value, (Mapping, tuple, list)):
        return f"nested more than {_DEEPEST} deep"
    if isinstance(value, Iterator):
        return f"{type(value).__name__}, an iterator, whose work may not have been done"
    return type(value).__name__


def send_outputs(host: Host, returned: object) -> list[str]:
    """Returns the names of those that it cannot read, each with the reason."""
    found = (leaf for leaf in leaves(returned) if leaf[1] is not None)
    unread = []
    for name, value in itertools.islice(found, _MOST_OUTPUTS):
        flat = _flatten(value)
        if flat is None or len(flat[1]) > MAX_RANK:
            reason = f"more than {MAX_RANK} dimensions" if flat else _why_unread(value)
            unread.append(f"'{name}' ({reason})")
            continue
        kind, shape, data = flat
        tensor = Tensor(encode(name), _TYPES.index(kind) + 1, len(shape), tuple(shape))
        tensor.data, tensor.size_bytes = (
            ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p),
            len(data),
        )
        host.table.output(tensor)
    return (
        [f"the outputs after the first {_MOST_OUTPUTS}", *unread] if next(found, None) else unread
    )
