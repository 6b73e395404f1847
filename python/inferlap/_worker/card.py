"""Opening a Tenstorrent card for a target, as inferlap.tenstorrent does for serving code."""

from __future__ import annotations

import functools
import sys
import warnings
from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from .. import tenstorrent
from .errors import RefusalError
from .host import Host


def open_card(host: Host, closing: ExitStack) -> tuple[Any, Callable[[], None]]:
    """The device, and a function that waits for it. `closing` will close it."""
    values: dict[str, Any] = {}
    for name in tenstorrent.DEVICE_DEFAULTS:
        text = host.setting(name)
        if text is not None:
            values[name] = {"true": True, "false": False}.get(
                text, int(text) if text.isdigit() else text
            )
    config = tenstorrent.DeviceConfig(**values)
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", tenstorrent.DispatchFallbackWarning)
            device = config.open()
    except tenstorrent.DeviceError as error:
        raise RefusalError(str(error), error.hint) from None
    closing.callback(tenstorrent.close_device, device)

    facts = tenstorrent.describe_device(device)
    grid = "{}x{}".format(*facts["grid"])
    host.tell("asked_for", "tenstorrent")
    host.place_on("tenstorrent")
    host.tell("note", "hardware", f"{facts['arch']}, {facts['dispatch']} dispatch, {grid}")
    host.tell("note", "arch", facts["arch"])
    host.tell("effective", "dispatch", facts["dispatch"])
    host.tell("effective", "grid", grid)
    for warning in caught:
        if isinstance(warning.message, tenstorrent.DispatchFallbackWarning):
            host.tell("note", "fallback_reason", warning.message)
    return device, functools.partial(sys.modules["ttnn"].synchronize_device, device)
