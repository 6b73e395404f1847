"""A result: the saved JSON as a dictionary, with types for its most used parts."""

from __future__ import annotations

import html
import json
import os
import subprocess
from typing import Any, Literal, TypedDict

from ._program import find_program


class Estimate(TypedDict, total=False):
    value: float
    low: float
    high: float


class Speedup(Estimate, total=False):
    baseline: str
    verdict: Literal["faster", "slower", "same", "unclear"]
    launches: int
    level: float


class Change(Estimate, total=False):
    baseline: str
    verdict: Literal["better", "worse", "same", "unclear"]
    launches: int
    level: float


class Measure(Estimate, total=False):
    unit: str
    asked: bool
    change: Change


class Latency(TypedDict, total=False):
    median: float
    low: float
    high: float
    mean: float
    stddev: float
    min: float
    max: float
    p90: float
    p99: float
    count: int


class Variant(TypedDict, total=False):
    name: str
    status: Literal["ok", "failed"]
    error: str
    test: str
    tokens: int
    load_ns: float
    first_call_ns: float
    peak_rss_bytes: int
    latency_ns: Latency
    speedup: Speedup
    tokens_per_second: Estimate
    measures: dict[str, Measure]
    sweep: dict[str, Any]
    model: dict[str, Any]
    runtime: dict[str, Any]
    settings: dict[str, dict[str, Any]]
    notes: dict[str, str]
    inputs: list[dict[str, Any]]
    outputs: list[dict[str, Any]]
    output: dict[str, Any]
    drift: dict[str, Any]
    placement: list[dict[str, Any]]
    launches: list[dict[str, Any]]
    throughput: dict[str, Any]
    idle: dict[str, Any]
    phases: list[dict[str, Any]]
    phase_changes: list[dict[str, Any]]
    profile: dict[str, Any]
    operator_changes: list[dict[str, Any]]
    dispatch: dict[str, Any]


class Result(dict[str, Any]):
    """Every field of docs/reference/results.md.

    `str()` gives the table, and a notebook shows the page.
    """

    exit_code = 0

    @property
    def variants(self) -> list[Variant]:
        return list(self.get("variants", []))

    @property
    def best(self) -> Variant | None:
        """The variant that `tune` says to ship."""
        name = self.get("tune", {}).get("best")
        return None if name is None else self.variant(name)

    def variant(self, name: str) -> Variant:
        for variant in self.variants:
            if variant["name"] == name:
                return variant
        raise KeyError(f"no variant {name!r} among {[v['name'] for v in self.variants]}")

    def _report(self, *flags: str) -> str:
        command = [find_program(), "report", "-", "--color=never", *flags]
        done = subprocess.run(command, input=json.dumps(self).encode(), capture_output=True)
        if done.returncode:
            raise ValueError(done.stderr.decode().strip())
        return done.stdout.decode()

    def report(self, kind: Literal["html", "markdown", "csv", "bmf", "trace", "json"]) -> str:
        return self._report(f"--{kind}=-")

    def save(self, path: str | os.PathLike[str]) -> None:
        self._report(f"--json={os.fspath(path)}")

    def __str__(self) -> str:
        return self._report()

    def _repr_html_(self) -> str:
        page = html.escape(self.report("html"))
        return f'<iframe srcdoc="{page}" style="width:100%;height:40rem;border:0"></iframe>'
