"""The table that the worker offers its adapter, as adapter.h lays it out."""

from __future__ import annotations

import ctypes
import itertools
import os
from collections.abc import Iterator
from ctypes import POINTER, PYFUNCTYPE, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p

ALL_NODES = 2**64 - 1
MAX_RANK = 16


class Tensor(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", ctypes.c_int32),
        ("rank", ctypes.c_uint32),
        ("shape", c_int64 * MAX_RANK),
        ("data", c_void_p),
        ("size_bytes", c_size_t),
    )


_TwoTexts = PYFUNCTYPE(None, c_char_p, c_char_p)


class Table(ctypes.Structure):
    _fields_ = (
        ("size", c_size_t),
        ("setting", PYFUNCTYPE(c_char_p, c_char_p, c_size_t)),
        ("fail", PYFUNCTYPE(c_int, c_char_p, c_char_p)),
        ("warn", _TwoTexts),
        ("runtime", _TwoTexts),
        ("effective", _TwoTexts),
        ("placement", PYFUNCTYPE(None, c_char_p, c_uint64)),
        ("asked_for", PYFUNCTYPE(None, c_char_p)),
        ("device", _TwoTexts),
        ("note", _TwoTexts),
        ("output", PYFUNCTYPE(None, POINTER(Tensor))),
        ("token", c_void_p),
        ("captured", c_void_p),
        ("input", PYFUNCTYPE(POINTER(Tensor), c_size_t)),
        ("begin_phase", c_void_p),
        ("end_phase", c_void_p),
        ("mark", PYFUNCTYPE(None, c_char_p, c_char_p, c_int64)),
        ("mode", c_void_p),
        ("folder", c_void_p),
        ("will_describe", c_void_p),
        ("usage", c_void_p),
        ("turn_to", c_void_p),
        ("answered", c_void_p),
    )


def encode(text: object) -> bytes:
    return str(text).replace("\0", "\\0").encode("utf-8", "backslashreplace")


class Host:
    def __init__(self, address: int) -> None:
        self.table = Table.from_address(address)

    def tell(self, function: str, *texts: object) -> None:
        """Calls one of the functions that take only text."""
        getattr(self.table, function)(*map(encode, texts))

    def place_on(self, device: str) -> None:
        self.table.placement(encode(device), ALL_NODES)

    def values(self, name: str) -> Iterator[str]:
        for index in itertools.count():
            value = self.table.setting(name.encode(), index)
            if value is None:
                return
            yield os.fsdecode(value)

    def setting(self, name: str) -> str | None:
        return next(self.values(name), None)

    def pairs(self, name: str) -> dict[str, str]:
        return dict(pair.split("=", 1) for pair in self.values(name))

    def was_given(self, name: str) -> bool:
        return name in self.values("given")

    def inputs(self) -> Iterator[Tensor]:
        for index in itertools.count():
            tensor = self.table.input(index)
            if not tensor:
                return
            yield tensor.contents
