"""Runs an ExecuTorch program. inferlap._worker.driven describes a driver."""

from __future__ import annotations

import collections
import importlib.metadata
import json
import os
import struct
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inferlap._worker.driven import Node, Session

# Field positions from etdump_schema_flatcc.fbs.
DUMP_RUNS, RUN_EVENTS, EVENT_PROFILE = 1, 3, 0
NAME, INSTRUCTION, DELEGATE_NAME, START_NS, END_NS = 0, 2, 4, 6, 7


def device_of(backend: str) -> str:
    """ "vulkan", from "VulkanBackend"."""
    name = backend.lower().removesuffix("backend")
    return "cpu" if name == "xnnpack" else name


class Table:
    """One of a FlatBuffer's."""

    def __init__(self, data: bytes, pointer: int) -> None:
        self.data = data
        self.at = pointer + self.read("<I", pointer)
        self.offsets = self.at - self.read("<i", self.at)

    def read(self, kind: str, at: int) -> int:
        return int(struct.unpack_from(kind, self.data, at)[0])

    def place(self, field: int) -> int:
        entry = 4 + 2 * field
        offset = (
            self.read("<H", self.offsets + entry) if entry < self.read("<H", self.offsets) else 0
        )
        return offset and self.at + offset

    def number(self, field: int, kind: str, otherwise: int = 0) -> int:
        return self.read(kind, at) if (at := self.place(field)) else otherwise

    def span(self, field: int) -> tuple[int, int]:
        """Where a vector's items start, and their number."""
        at = self.place(field) and self.place(field) + self.number(field, "<I")
        return at + 4, at and self.read("<I", at)

    def text(self, field: int) -> str:
        start, size = self.span(field)
        return self.data[start : start + size].decode(errors="replace")

    def tables(self, field: int) -> Iterator[Table]:
        start, count = self.span(field)
        return (Table(self.data, start + 4 * i) for i in range(count))


class Driver:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.options = session.pairs("engine_option")
        for key in self.options.keys() - {"data"}:
            session.refuse(
                f"ExecuTorch has no option '{key}'",
                "Options are fixed at export. data=FILE names the .ptd weights.",
            )
        import torch
        from executorch.extension.pybindings import portable_lib

        self.torch, self.library = torch, portable_lib
        session.tell("runtime", "executorch", importlib.metadata.version("executorch"))
        # A kernel's name, or a backend's after "@".
        self.instructions = list(session.values("instruction"))

    def list_devices(self) -> Iterator[tuple[str, str]]:
        yield "cpu", "its own kernels"
        for backend in self.library._get_registered_backend_names():
            yield device_of(backend), backend

    def load(self, path: str) -> None:
        session, library = self.session, self.library
        backends = {name[1:] for name in self.instructions if name.startswith("@")}
        for backend in sorted(backends - set(library._get_registered_backend_names())):
            session.refuse(
                f"the program was exported for {backend}, which this ExecuTorch lacks",
                "Build ExecuTorch with it, and name that environment with --runtime.",
            )
        library._unsafe_reset_threadpool(int(session.setting("threads") or 1))
        data = {"data_path": self.options["data"]} if self.options else {}
        self.program = library._load_program(path, enable_etdump=session.is_profiling, **data)
        self.method = self.program.load_method(session.setting("entry"))

    def bind(self) -> None:
        """An argument is a constant, or the order of a tensor's axes in memory."""
        tensors = iter(self.session.torch_inputs(self.torch).values())
        self.inputs = [json.loads(text) for text in self.session.values("argument")]
        for index, order in enumerate(self.inputs):
            if isinstance(order, list):
                back = sorted(range(len(order)), key=order.__getitem__)
                self.inputs[index] = next(tensors).permute(order).contiguous().permute(back)

    def call(self) -> Any:
        return self.method.call(self.inputs, False)  # the outputs are not copied

    def resetter(self) -> None:
        return None

    def synchronizer(self) -> None:
        return None

    def describe(self, returned: Any) -> None:
        session = self.session
        counts = collections.Counter(
            name[1:] if name[0] == "@" else "" for name in self.instructions if name
        )
        for backend, count in counts.items():
            session.table.placement(device_of(backend or "xnnpack").encode(), count)
        devices = [
            device_of(backend) for backend in counts if device_of(backend or "xnnpack") != "cpu"
        ]
        asked = device_of(session.asked_device()) or next(iter(devices), "cpu")
        session.tell("asked_for", asked)
        if asked != "cpu" and asked not in devices:
            own = " and ".join(devices) or "the CPU"
            reason = f"the program was exported for {own}, not for {asked}"
            session.tell("note", "fallback_reason", reason)
        if asked == "cpu":
            parts = [f"XNNPACK {counts['XnnpackBackend']}"] * bool(counts["XnnpackBackend"])
            parts += [f"own kernels {counts['']}"] * bool(counts[""])
            session.tell("note", "hardware", ", ".join(parts))
        if not any(counts.keys() - {""}):
            remark = (
                "no backend took the graph, and ExecuTorch's own kernels are far slower than one"
            )
            session.tell("note", "remark", remark)
        session.tell("effective", "threads", self.library._threadpool_get_thread_count())
        weights = session.setting("weights") or ""
        session.tell("effective", "dtype", weights if weights in ("f32", "f16", "bf16") else "")
        if session.setting("dtype"):
            session.tell("note", "dtype_reason", "a program's precision is fixed as it is exported")

    def name_outputs(self, returned: Any) -> Any:
        return dict(zip(self.session.values("output"), returned))

    def read_nodes(self, events: list[Table]) -> Iterator[Node]:
        """A backend's own operators come before its call, and stand in its place."""
        inner: list[Table] = []
        for event in events:
            name, number = event.text(NAME), event.number(INSTRUCTION, "<i", -1)
            if event.text(DELEGATE_NAME):
                inner.append(event)
            if name not in ("OPERATOR_CALL", "DELEGATE_CALL"):
                continue
            called = self.instructions[number]
            device = device_of(called[1:]) if called.startswith("@") else "cpu"
            for index, part in enumerate(inner or [event]):
                op = part.text(DELEGATE_NAME).partition(" #")[0] or called.lstrip("@").removeprefix(
                    "aten::"
                )
                times_us = part.number(START_NS, "<Q") / 1e3, part.number(END_NS, "<Q") / 1e3
                yield self.session.node(
                    *times_us, op, f"{number}.{index}" if inner else str(number), device
                )
            inner = []

    def profiled_calls(self) -> Iterator[tuple[float, float, Iterator[Node]]]:
        path = os.path.join(self.session.setting("profiling") or "", "run.etdp")
        if not self.program.has_etdump():
            self.session.refuse("this ExecuTorch was built without its event tracer")
        self.program.write_etdump_result_to_file(path, None)
        with open(path, "rb") as file:
            dump = Table(file.read(), 4)  # after its size
        os.remove(path)
        for run in dump.tables(DUMP_RUNS):
            places = (event.place(EVENT_PROFILE) for event in run.tables(RUN_EVENTS))
            events = [Table(dump.data, at) for at in places if at]
            for whole in (event for event in events if event.text(NAME) == "Method::execute"):
                start_ns, end_ns = whole.number(START_NS, "<Q"), whole.number(END_NS, "<Q")
                yield start_ns / 1e3, end_ns / 1e3, self.read_nodes(events)
