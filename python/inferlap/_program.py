"""Finding and running the inferlap program."""

from __future__ import annotations

import os
import shutil
import sysconfig
from collections.abc import Iterator, Mapping
from pathlib import Path


def _candidates() -> Iterator[Path]:
    name = "inferlap" + (sysconfig.get_config_var("EXE") or "")
    # The program that was installed or built with this very package comes first.
    for folder in list(Path(__file__).resolve().parents)[1:6]:
        yield from (folder / below / name for below in ("bin", "Scripts", ".", "build"))
    yield Path(shutil.which("inferlap") or "")


def find_program() -> str:
    for path in _candidates():
        if path.is_file() and os.access(path, os.X_OK):
            return str(path)
    raise FileNotFoundError("the inferlap program is neither beside this package nor on the PATH")


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, (list, tuple, range)):
        return ",".join(map(_text, value))
    return os.fsdecode(value) if isinstance(value, os.PathLike) else str(value)


def _escape_commas(values: object) -> object:
    if isinstance(values, (list, tuple)):
        return [_text(value).replace(",", "\\,") for value in values]
    return values


def flags(settings: Mapping[str, object]) -> list[str]:
    """Settings as flags. A list sweeps, a mapping gives KEY=VALUE pairs, and None is left out."""
    words = []
    for name, value in settings.items():
        flag = "--" + name.replace("_", "-")
        value = getattr(value, "tolist", lambda own=value: own)()  # from NumPy
        if name == "sweep" and isinstance(value, Mapping):
            value = {key: _escape_commas(item) for key, item in value.items()}
        if isinstance(value, Mapping):
            words += [
                f"{flag}={key}={_text(item)}" for key, item in value.items() if item is not None
            ]
        elif isinstance(value, (list, tuple, range)):
            words += [f"{flag}={_text(item)}" for item in value]
        elif value is not None:
            words.append(f"{flag}={_text(value)}")
    return words
