"""Runs an exported program or a TorchScript module. inferlap._worker.driven describes a driver."""

from __future__ import annotations

import contextlib
import copy
import json
import os
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from inferlap._worker.driven import Node, Session

DTYPES = {"f32": "float32", "bf16": "bfloat16", "f16": "float16", "f64": "float64"}
COMPILE_OPTIONS = ("backend", "mode", "dynamic", "fullgraph")
OPTIONS = (*COMPILE_OPTIONS, "channels_last", "matmul_precision")
SWITCHES = ("channels_last", "dynamic", "fullgraph")
Span = tuple[str, int, int]  # a name, and when it starts and ends, in nanoseconds


def parse(text: str) -> Any:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text


def find_operators(events: list[Any]) -> tuple[list[Span], dict[int, int]]:
    """The outermost operators; and for the id of each event within one, that one's index."""
    spans: list[Span] = []
    owners: dict[int, int] = {}
    for event in events:
        name, is_within = event.name(), bool(spans) and event.start_ns() < spans[-1][2]
        # An operator's own parts come within it. What is not an operator holds several.
        if not is_within and ("::" in name or name.startswith("graph_")):
            spans.append((name, event.start_ns(), event.end_ns()))
            is_within = True
        if is_within and not event.linked_correlation_id():
            owners[event.correlation_id()] = len(spans) - 1
    return spans, owners


def find_kernels(events: list[Any], operators: list[Span], owners: dict[int, int]) -> list[Span]:
    """On the host an operator only launches its kernels, so it gets their time on the device."""
    spans: list[Span] = []
    latest = None
    for event in events:
        if event.is_user_annotation():
            continue
        owner, length_ns = owners.get(event.linked_correlation_id()), event.duration_ns()
        if owner is not None and owner == latest:
            name, start_ns, end_ns = spans.pop()
            spans.append((name, start_ns, end_ns + length_ns))
        else:
            name = event.name() if owner is None else operators[owner][0]
            spans.append((name, event.start_ns(), event.start_ns() + length_ns))
        latest = owner
    return spans


class Driver:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.is_compiled = session.setting("compile") == "true"
        self.options = {key: parse(text) for key, text in session.pairs("engine_option").items()}
        self.check_options()
        if self.is_compiled:
            # So that the trial load is cold, and later launches find what it compiled.
            cache = os.path.join(session.setting("scratch") or "", "cache")
            os.environ["TORCHINDUCTOR_CACHE_DIR"] = cache
            os.environ.setdefault("TORCHINDUCTOR_COMPILE_THREADS", "1")
            session.tell("note", "compile_cache", "private")
        import torch

        self.torch = torch
        session.tell("runtime", "torch", torch.__version__.partition("+")[0])
        if session.setting("is_exported"):
            import torch.export.passes

            # Most of a first load is this import, which is no part of the model's.
            with contextlib.suppress(ImportError):
                import torch.export.pt2_archive._package
        self.profiler: Any = None
        self.calls: list[tuple[float, float, list[Node]]] = []

    def check_options(self) -> None:
        for key in self.options:
            is_for_compiler = key in COMPILE_OPTIONS or key.startswith("inductor.")
            if not is_for_compiler and key not in OPTIONS:
                known = f"Its options are {', '.join(OPTIONS)} and inductor.KEY."
                self.session.refuse(f"PyTorch has no option '{key}'", known)
            if key in SWITCHES and self.options[key] not in (True, False):
                self.session.refuse(f"the option '{key}' is true or false, not {self.options[key]}")
            if is_for_compiler and not (self.is_compiled and self.session.setting("is_exported")):
                message = (
                    f"the option '{key}' is for a .pt2 file with --compile, and has no effect."
                )
                self.session.tell("warn", "unused_setting", message)

    def list_devices(self) -> Iterator[tuple[str, str]]:
        torch = self.torch
        yield "cpu", torch.backends.cpu.get_cpu_capability()
        for kind in ("cuda", "xpu"):
            module = getattr(torch, kind, None)
            for index in range(module.device_count() if module and module.is_available() else 0):
                yield f"{kind}:{index}", getattr(torch, kind).get_device_name(index)
        if torch.backends.mps.is_available():
            yield "mps", "Metal"

    def choose_device(self) -> Any:
        session, name = self.session, self.session.asked_device() or "cpu"
        if name == "gpu":
            name = next((found for found, _ in self.list_devices() if found != "cpu"), "cuda")
        if name != "cpu":
            session.tell("asked_for", name.partition(":")[0])
        try:
            device = self.torch.empty(1, device=name).cpu().new_empty(1, device=name).device
        except Exception as error:
            reason = f"PyTorch has no device '{name}': {str(error).strip().splitlines()[0][:200]}"
            if session.setting("allow_fallback") != "true":
                session.refuse(reason, "'inferlap devices --engine torch' lists those that it has.")
            session.tell("note", "fallback_reason", reason)
            device = self.torch.device("cpu")
        session.tell("effective", "device", device)
        return device

    def retype_graph(self, module: Any) -> None:
        """An exported graph spells out the type of each cast and each new tensor."""
        floats = (self.torch.float32, self.torch.float16, self.torch.bfloat16)

        def retyped(value: Any) -> Any:
            return self.dtype if isinstance(value, self.torch.dtype) and value in floats else value

        for part in module.modules():
            if hasattr(part, "graph") and hasattr(part, "recompile"):
                for node in part.graph.nodes:
                    node.args = tuple(map(retyped, node.args))
                    node.kwargs = {key: retyped(value) for key, value in node.kwargs.items()}
                part.recompile()

    def load_exported(self, path: str) -> Any:
        with open(path, "rb") as file:  # by its name, it would have to end in .pt2
            program = self.torch.export.load(file)
        program = self.torch.export.passes.move_to_device_pass(program, self.device)
        module = program.module()
        if self.dtype:
            self.retype_graph(module)
        user_input = self.torch.export.graph_signature.InputKind.USER_INPUT
        self.arguments = [
            s.arg for s in program.graph_signature.input_specs if s.kind == user_input
        ]
        self.tree = program.call_spec.in_spec
        return module

    def load_script(self, path: str) -> Any:
        if not hasattr(self.torch.jit, "load"):
            self.session.refuse(
                f"PyTorch {self.torch.__version__} no longer loads TorchScript",
                "Export the model as .pt2, or name an older PyTorch with --runtime.",
            )
        module = self.torch.jit.load(path, map_location=self.device).eval()
        self.arguments, self.tree = module.forward.schema.arguments[1:], None
        return module

    def compile(self, module: Any) -> Any:
        if not self.tree:
            return self.torch.jit.optimize_for_inference(module)
        options = {key: value for key, value in self.options.items() if key in COMPILE_OPTIONS}
        inductor = {
            key.removeprefix("inductor."): value
            for key, value in self.options.items()
            if key.startswith("inductor.")
        }
        # Otherwise a second size would be compiled for in the midst of the timing.
        if self.session.setting("has_requests"):
            options.setdefault("dynamic", True)
        # Folding the weights in is what an inference build does, and is off by default.
        self.torch._inductor.config.freezing = inductor.pop("freezing", True)
        return self.torch.compile(module, **options, options=inductor or None)

    def load(self, path: str) -> None:
        session, torch = self.session, self.torch
        torch.set_num_threads(int(session.setting("threads") or 1))
        torch.set_grad_enabled(False)
        # On a GPU, convolutions would otherwise round their inputs to TF32.
        precision = self.options.get("matmul_precision", "highest")
        torch.set_float32_matmul_precision(precision)
        torch.backends.cudnn.allow_tf32 = precision != "highest"
        self.device = self.choose_device()
        self.dtype = getattr(torch, DTYPES.get(session.setting("dtype") or "", ""), None)
        module = (self.load_exported if session.setting("is_exported") else self.load_script)(path)
        if self.dtype:
            module = module.to(self.dtype)
        if self.options.get("channels_last"):
            module = module.to(memory_format=torch.channels_last)
        weights = [p for p in module.parameters() if p.is_floating_point()]
        self.weight_type = max(weights, key=torch.numel).dtype if weights else None
        self.module = self.compile(module) if self.is_compiled else module
        self.inference = torch.inference_mode(not self.is_compiled)
        self.inference.__enter__()

    @contextlib.contextmanager
    def share(self) -> Iterator[Driver]:
        """The count of threads and the mode are each thread's own."""
        self.torch.set_num_threads(int(self.session.setting("threads") or 1))
        with self.torch.inference_mode(not self.is_compiled), self.torch.no_grad():
            yield copy.copy(self)

    def prepare(self, tensor: Any) -> Any:
        tensor = tensor.to(self.device, self.dtype if tensor.is_floating_point() else None)
        is_picture = tensor.dim() == 4 and self.options.get("channels_last")
        return tensor.contiguous(memory_format=self.torch.channels_last) if is_picture else tensor

    def script_arguments(self, inputs: dict[str, Any]) -> list[Any]:
        """By name where the names fit, and otherwise in order."""
        names = [argument.name for argument in self.arguments]
        needed = [argument.name for argument in self.arguments if not argument.has_default_value()]
        if set(needed) <= inputs.keys():
            given = [inputs.get(a.name, a.default_value) for a in self.arguments]
        elif len(needed) <= len(inputs) <= len(names):
            given = list(inputs.values())
        else:
            self.session.refuse(
                f"the module takes {', '.join(needed)}, and does not say their shapes",
                f"Give them, as in --shape {needed[0]}=1x3x224x224, or use --inputs FILE.npz.",
            )
        numbers = [str(argument.type) in ("int", "float", "bool") for argument in self.arguments]
        return [
            value.item() if is_number and self.torch.is_tensor(value) else value
            for value, is_number in zip(given, numbers)
        ]

    def bind(self) -> None:
        inputs = {n: self.prepare(t) for n, t in self.session.torch_inputs(self.torch).items()}
        if not self.tree:
            self.args, self.kwargs = self.script_arguments(inputs), {}
            return
        flat = []
        for argument in self.arguments:
            if argument.name not in inputs and not hasattr(argument, "value"):
                self.session.refuse(f"the input '{argument.name}' is no tensor, and has no value")
            flat.append(inputs.get(argument.name, getattr(argument, "value", None)))
        self.args, self.kwargs = self.torch.utils._pytree.tree_unflatten(flat, self.tree)

    def call(self) -> Any:
        return self.module(*self.args, **self.kwargs)

    def synchronizer(self) -> Callable[[], None] | None:
        if self.device.type == "cpu":
            return None
        wait = getattr(self.torch, self.device.type).synchronize
        return wait if self.device.type == "mps" else lambda: wait(self.device)

    def describe(self, returned: Any) -> None:
        session, torch = self.session, self.torch
        if int(session.setting("streams") or 1) > 1:
            session.tell("note", "streams_share", "one module")
        outputs = [v for v in torch.utils._pytree.tree_leaves(returned) if torch.is_tensor(v)]
        session.place_on(self.device.type)
        if self.device.type != "cpu":
            session.tell("note", "copies", "none")
        if self.device.type in ("cuda", "xpu"):
            name = getattr(torch, self.device.type).get_device_name(self.device)
            session.tell("note", "hardware", name)
        session.tell(
            "effective", "threads", torch.get_num_threads() * (self.device.type == "cpu") or ""
        )
        kind = self.weight_type or next((v.dtype for v in outputs if v.is_floating_point()), None)
        names = {f"torch.{long}": short for short, long in DTYPES.items()}
        session.tell("effective", "dtype", names.get(str(kind), ""))
        if not self.is_compiled:
            how = "eagerly" if self.tree else "unfrozen"
            session.tell("note", "remark", f"PyTorch runs it {how} (change with --compile)")
        elif self.tree and not torch._dynamo.utils.counters["stats"]["unique_graphs"]:
            session.refuse("torch.compile compiled nothing", "Is TORCHDYNAMO_DISABLE set?")

    def name_outputs(self, returned: Any) -> Any:
        return returned

    def resetter(self) -> Callable[[], None] | None:
        return self.turn_profiler if self.session.is_profiling else None

    def turn_profiler(self) -> None:
        """Between calls, so that the profiler never holds more than one."""
        self.stop_profiler()
        if self.device.type not in ("cpu", "cuda", "xpu"):
            self.session.refuse(f"PyTorch's profiler cannot time operators on {self.device.type}")
        device = {} if self.device.type == "cpu" else {"use_device": self.device.type}
        self.profiler = self.torch.autograd.profiler.profile(use_kineto=True, **device)
        self.profiler.__enter__()

    def stop_profiler(self) -> None:
        if not self.profiler:
            return
        self.profiler.__exit__(None, None, None)
        events = sorted(
            self.profiler.kineto_results.events(), key=lambda e: (e.start_ns(), -e.end_ns())
        )
        self.profiler = None
        on_host = self.torch.autograd.DeviceType.CPU
        spans, owners = find_operators([e for e in events if e.device_type() == on_host])
        if self.device.type != "cpu":
            spans = find_kernels([e for e in events if e.device_type() != on_host], spans, owners)
        origin_ns = events[0].start_ns() if events else 0
        nodes: list[Node] = []
        end_us = 0.0
        for name, start_ns, end_ns in spans:
            op = name.removeprefix("aten::")
            start_us, end_us = (start_ns - origin_ns) / 1e3, (end_ns - origin_ns) / 1e3
            nodes.append(
                self.session.node(start_us, end_us, op, f"{op} {len(nodes)}", self.device.type)
            )
        self.calls.append((0, end_us, nodes))

    def profiled_calls(self) -> list[tuple[float, float, list[Node]]]:
        self.stop_profiler()
        return self.calls
