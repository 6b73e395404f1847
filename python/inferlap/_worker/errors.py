"""Failures, as the user should see them."""

from __future__ import annotations

import os
import traceback

_OWN_FOLDER = os.path.dirname(os.path.dirname(__file__))
_LONGEST_SUMMARY, _LONGEST_TRACEBACK = 500, 3200


class RefusalError(Exception):
    """A mistake in how the target is written or named, which needs no traceback."""

    def __init__(self, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.hint = hint


def _drop_own_frames(report: traceback.TracebackException | None) -> None:
    if report is not None:
        own = (_OWN_FOLDER, "<frozen importlib")
        report.stack[:] = [frame for frame in report.stack if not frame.filename.startswith(own)]
        _drop_own_frames(report.__cause__ or report.__context__)


def describe(error: BaseException) -> str:
    """One line that names the exception, and then the user's part of its traceback."""
    if isinstance(error, RefusalError):
        return str(error)
    report = traceback.TracebackException.from_exception(error)
    _drop_own_frames(report)
    summary = ": ".join([type(error).__name__, *str(error).strip().splitlines()[:1]])
    text = "".join(report.format())
    if len(text) > _LONGEST_TRACEBACK:
        head = text[: _LONGEST_TRACEBACK // 3].rpartition("\n")[0]
        tail = text[-2 * _LONGEST_TRACEBACK // 3 :].partition("\n")[2]
        text = f"{head}\n  ...\n{tail}"
    return summary[:_LONGEST_SUMMARY] + ("" if text.strip() == summary else f"\n{text}")
