"""Opens a Tenstorrent card exactly as inferlap does when it measures.

    with device_session(profile="p150") as device:
        model = Model(device, core_grid(device))

Settings are resolved by the inferlap program itself, so the two cannot disagree. Importing this
module imports no ttnn and reads nothing.
"""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
import json
import os
import subprocess
import sys
import warnings
from collections.abc import Iterator, Mapping
from types import MappingProxyType
from typing import Any

from ._program import find_program, flags

ENV_PREFIX = "INFERLAP"
_SIZES = ("l1_small_size", "trace_region_size", "worker_l1_size")


class DeviceError(RuntimeError):
    """The device cannot be opened as asked. `hint` may give a next step."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


class DispatchFallbackWarning(RuntimeWarning):
    """ETH dispatch failed, and the device was opened with WORKER dispatch."""


def _ttnn() -> Any:
    try:
        return importlib.import_module("ttnn")
    except ImportError as error:
        raise DeviceError(
            f"{sys.executable} cannot import ttnn: {error}",
            "Use the interpreter that has it, with --python.",
        ) from error


def _dispatches() -> dict[int, str]:
    """What each open device really has, by id(). Devices take no attributes, and a worker has a
    copy of this module of its own, so it is kept on ttnn."""
    known: dict[int, str] = vars(_ttnn()).setdefault("_inferlap_dispatches", {})
    return known


def _cause(error: Exception) -> str:
    """ttnn's messages hold a source line, "info:", the cause, and a C++ backtrace."""
    text = str(error).partition("backtrace:")[0]
    return " ".join((text.partition("info:")[2] or text).split()) or type(error).__name__


@dataclasses.dataclass(frozen=True)
class DeviceConfig:
    """How to open a card. Sizes are bytes, and None leaves one to ttnn."""

    device_id: int = 0
    dispatch: str = "worker"
    num_command_queues: int = 1
    l1_small_size: int | None = None
    trace_region_size: int | None = None
    worker_l1_size: int | None = None
    dispatch_fallback: bool = False
    grid: str | None = None  # the compute grid that it must have, such as "12x10"

    def __post_init__(self) -> None:
        if self.dispatch not in ("eth", "worker"):
            raise ValueError(f"dispatch is 'eth' or 'worker', not {self.dispatch!r}")
        if self.num_command_queues not in (1, 2):
            raise ValueError(f"num_command_queues is 1 or 2, not {self.num_command_queues!r}")
        for name in _SIZES:
            if not isinstance(getattr(self, name), (int, type(None))):
                raise ValueError(f"{name} is a number of bytes here; device_config() takes units")
        if isinstance(self.grid, (tuple, list)):
            object.__setattr__(self, "grid", "x".join(map(str, self.grid)))

    @classmethod
    def from_env(
        cls,
        profile: str | os.PathLike[str] | None = None,
        *,
        environ: Mapping[str, str] | None = None,
        **overrides: object,
    ) -> DeviceConfig:
        """From the defaults, the profile, the environment and any overrides that are not None.

        A bad value raises ValueError, which names its source.
        """
        for name in overrides.keys() - DEVICE_DEFAULTS.keys():
            raise TypeError(f"{name!r} is not one of the settings: {', '.join(DEVICE_DEFAULTS)}")
        if isinstance(overrides.get("grid"), (tuple, list)):
            overrides["grid"] = "x".join(map(str, overrides["grid"]))  # type: ignore[call-overload]
        given = flags({"device": "tenstorrent", "device_profile": profile, **overrides})
        done = subprocess.run(
            [find_program(), "devices", "--no-probe", "--color=never", "--json=-", *given],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=environ,
        )
        if done.returncode:
            raise ValueError(done.stderr.removeprefix("error: ").strip())
        settings = json.loads(done.stdout)["settings"]
        values = {name: settings[name]["effective"] for name in DEVICE_DEFAULTS if name in settings}
        for name, value in values.items():
            if isinstance(value, list):
                raise ValueError(f"{settings[name]['origin']} sweeps, and a device takes one value")
        return cls(**values)

    def _create(self, ttnn: Any, dispatch: str) -> Any:
        # Not open_device, which in some versions takes no queue count. The type goes alone, since
        # naming an axis can throw.
        device = ttnn.CreateDevice(
            device_id=self.device_id,
            num_command_queues=self.num_command_queues,
            dispatch_core_config=ttnn.DispatchCoreConfig(
                getattr(ttnn.DispatchCoreType, dispatch.upper())
            ),
            **{name: getattr(self, name) for name in _SIZES if getattr(self, name) is not None},
        )
        _dispatches()[id(device)] = dispatch
        return device

    def _explain(self, dispatch: str, error: Exception) -> DeviceError:
        cause = _cause(error)
        if "no chips" in cause.lower():
            return DeviceError(
                f"there is no Tenstorrent card: {cause}",
                "Check that the driver is loaded, and that /dev/tenstorrent lists a card.",
            )
        return DeviceError(
            f"cannot open Tenstorrent device {self.device_id} with {dispatch} dispatch: {cause}",
            "ETH dispatch on Blackhole needs a patched tt-metal. --dispatch-fallback then uses "
            "WORKER dispatch, and says so."
            if dispatch == "eth"
            else "",
        )

    def open(self) -> Any:
        """The ttnn device, to be given to close_device. Raises DeviceError."""
        ttnn, eth_failure = _ttnn(), None
        for dispatch in (self.dispatch, "worker"):
            try:
                device = self._create(ttnn, dispatch)
                break
            except Exception as error:
                if dispatch != "eth" or not self.dispatch_fallback:
                    raise self._explain(dispatch, error) from error
                eth_failure = _cause(error)
        # A warning can be made an error, and must not leave the card open then.
        with contextlib.ExitStack() as on_failure:
            on_failure.callback(close_device, device)
            grid = "{}x{}".format(*compute_grid(device))
            if self.grid is not None and grid != self.grid:
                raise DeviceError(
                    f"the compute grid is {grid} under {dispatch} dispatch, and {self.grid} was "
                    "expected" + (f"; ETH dispatch failed: {eth_failure}" if eth_failure else "")
                )
            if eth_failure:
                message = f"ETH dispatch failed ({eth_failure}), so it uses WORKER dispatch"
                warnings.warn(message, DispatchFallbackWarning, stacklevel=2)
            on_failure.pop_all()
        return device


DEVICE_DEFAULTS: Mapping[str, Any] = MappingProxyType(dataclasses.asdict(DeviceConfig()))


def device_config(profile: str | os.PathLike[str] | None = None, **overrides: Any) -> DeviceConfig:
    """The settings that `inferlap devices --device-profile PROFILE` shows."""
    return DeviceConfig.from_env(profile, **overrides)


def open_device(
    device_id: int | None = None, *, profile: str | os.PathLike[str] | None = None, **overrides: Any
) -> Any:
    return device_config(profile, device_id=device_id, **overrides).open()


def close_device(device: Any) -> None:
    """Waits for the device, and closes it even if that fails. None is ignored."""
    if device is None:
        return
    _dispatches().pop(id(device), None)
    try:
        _ttnn().synchronize_device(device)
    finally:
        _ttnn().close_device(device)


@contextlib.contextmanager
def device_session(
    device_id: int | None = None, *, profile: str | os.PathLike[str] | None = None, **overrides: Any
) -> Iterator[Any]:
    device = open_device(device_id, profile=profile, **overrides)
    try:
        yield device
    finally:
        close_device(device)


def compute_grid(device: Any) -> tuple[int, int]:
    """Columns and rows, as the device gives them: they depend on the dispatch."""
    size = device.compute_with_storage_grid_size()
    return int(size.x), int(size.y)


def core_grid(device: Any) -> Any:
    x, y = compute_grid(device)
    return _ttnn().CoreGrid(x=x, y=y)


def full_core_range_set(device: Any) -> Any:
    ttnn, (x, y) = _ttnn(), compute_grid(device)
    return ttnn.CoreRangeSet({ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(x - 1, y - 1))})


def describe_device(device: Any) -> dict[str, Any]:
    """Its `arch`, `grid` and `cores`, and its `dispatch` if it was opened here."""
    x, y = compute_grid(device)
    return {
        "arch": str(device.arch()).rpartition(".")[2].lower(),
        "grid": (x, y),
        "cores": x * y,
        "dispatch": _dispatches().get(id(device)),
    }
