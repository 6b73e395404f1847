"""Runs a .tflite model in LiteRT's Interpreter. inferlap._worker.driven describes a driver."""

from __future__ import annotations

import importlib.metadata
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inferlap._worker.driven import Session

KERNEL_MODES = {
    "delegate": "AUTO",
    "builtin": "BUILTIN_WITHOUT_DEFAULT_DELEGATES",
    "reference": "BUILTIN_REF",
}


class Driver:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.kernel_mode = "delegate"
        for key, value in session.pairs("engine_option").items():
            if key.removeprefix("cpu.") != "kernel_mode" or value not in KERNEL_MODES:
                session.refuse(
                    f"LiteRT's Interpreter has no option '{key}={value}'",
                    "It takes kernel_mode=delegate, builtin or reference.",
                )
            self.kernel_mode = value
        from ai_edge_litert import interpreter

        self.library = interpreter
        session.tell("runtime", "tflite", importlib.metadata.version("ai-edge-litert"))

    def list_devices(self) -> Iterator[tuple[str, str]]:
        yield "cpu", "LiteRT's Interpreter"

    def load(self, path: str) -> None:
        self.interpreter = self.library.Interpreter(
            path,
            num_threads=int(self.session.setting("threads") or 1),
            experimental_op_resolver_type=self.library.OpResolverType[
                KERNEL_MODES[self.kernel_mode]
            ],
        )
        # A signature's runner would copy the tensors and prepare the graph anew in every call.
        self.native = self.interpreter._interpreter
        if key := self.session.setting("entry"):
            self.graph = self.native.GetSubgraphIndexFromSignature(key)
            signature = self.native.GetSignatureDefs()[key]
            self.inputs, self.outputs = signature["inputs"], signature["outputs"]
        else:
            self.graph = 0
            self.inputs = {d["name"]: d["index"] for d in self.interpreter.get_input_details()}
            self.outputs = {d["name"]: d["index"] for d in self.interpreter.get_output_details()}
        # The file's own shapes may be placeholders that the graph cannot take.
        self.read_inputs()
        self.resize()

    def read_inputs(self) -> None:
        given = self.session.array_inputs()
        self.arrays = {index: given[name] for name, index in self.inputs.items()}

    def bind(self) -> None:
        """Other engines meet a new shape within their call, so here too it is left for the call."""
        self.read_inputs()
        self.needs_resizing = any(
            tuple(self.native.TensorSize(index, self.graph)) != array.shape
            for index, array in self.arrays.items()
        )
        if not self.needs_resizing:
            self.write_inputs()

    def write_inputs(self) -> None:
        for index, array in self.arrays.items():
            self.native.SetTensor(index, array, self.graph)

    def resize(self) -> None:
        import numpy

        for index, array in self.arrays.items():
            self.native.ResizeInputTensor(index, numpy.int32(array.shape), False, self.graph)
        self.native.AllocateTensors(self.graph)
        self.needs_resizing = False
        self.write_inputs()

    def call(self) -> None:
        if self.needs_resizing:
            self.resize()
        self.native.Invoke(self.graph)

    def resetter(self) -> None:
        return None

    def synchronizer(self) -> None:
        return None

    def describe(self, returned: None) -> None:
        session = self.session
        session.place_on("cpu")
        session.tell("asked_for", session.asked_device() or "cpu")
        session.tell("effective", "dtype", "f32")
        if session.asked_device() not in ("", "cpu"):
            session.tell("note", "fallback_reason", "LiteRT's Interpreter has only the CPU")
        if self.kernel_mode != "delegate":
            session.tell("note", "hardware", "no XNNPACK")
        if session.setting("dtype"):
            session.tell("note", "dtype_reason", "LiteRT's Interpreter cannot change it")
        if session.setting("sizes_outputs_late"):
            remark = (
                "LiteRT's Interpreter runs it, through Python, since an output's size is computed"
                " in the call, which its C interface cannot handle"
            )
            session.tell("note", "remark", remark)

    def name_outputs(self, returned: None) -> Any:
        return {name: self.native.GetTensor(at, self.graph) for name, at in self.outputs.items()}
