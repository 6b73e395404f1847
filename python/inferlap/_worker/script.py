"""Importing the user's file."""

from __future__ import annotations

import importlib.machinery
import importlib.util
import os
import sys
from collections.abc import Callable
from typing import Any

from .errors import RefusalError


def import_function(path: str, name: str) -> Callable[..., Any]:
    """As `python FILE` would find its imports, but not as __main__."""
    sys.argv[:] = [path]
    sys.path.insert(0, os.path.dirname(os.path.realpath(path)))
    # Under its own name, by which pickle and a spawned child can find it again.
    module_name = os.path.splitext(os.path.basename(path))[0].replace(".", "_")
    if module_name in sys.modules:
        module_name = "__inferlap_target__"
    loader = importlib.machinery.SourceFileLoader(module_name, os.path.abspath(path))
    spec = importlib.machinery.ModuleSpec(module_name, loader, origin=loader.path)
    spec.has_location = True
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    # From the source: cached bytecode can outlive an edit made within the same second.
    exec(loader.source_to_code(loader.get_data(loader.path), loader.path), vars(module))

    function: Callable[..., Any] | None = getattr(module, name, None)
    if callable(function):
        return function
    own = [
        key
        for key, value in vars(module).items()
        if callable(value) and getattr(value, "__module__", None) == module_name
    ]
    raise RefusalError(
        f"{path} has no function '{name}'",
        "It needs load(ctx), which returns the call to time."
        + (f" {path}:NAME names another; it has {', '.join(own)}." if own else ""),
    )
