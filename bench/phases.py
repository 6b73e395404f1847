"""What recording a phase costs, and how true its reported length is. Also its own target."""

import sys
import time
from collections.abc import Callable
from typing import Any

from program import measure

PYTHON = ("--python", sys.executable)
PHASES = 200
LENGTHS_US = (20, 100, 1000, 10000)


class Model:
    def step(self) -> None:
        pass


def empty(ctx: Any) -> Callable[[], None]:
    how, model = ctx.param("how"), Model()
    if how == "wrap":
        ctx.wrap(model, "step", "read back")

    def plain() -> None:
        for _ in range(PHASES):
            model.step()

    def phased() -> None:
        for _ in range(PHASES):
            with ctx.phase("read back"):
                model.step()

    return phased if how == "with" else plain


def known(ctx: Any) -> Callable[[], None]:
    def call() -> None:
        for length_us in LENGTHS_US:
            with ctx.phase(str(length_us)):
                end = time.perf_counter() + length_us / 1e6
                while time.perf_counter() < end:
                    pass

    return call


def costs_ns(*variants: str, flags: tuple[str, ...] = ()) -> list[float]:
    """Of one phase in each variant, over the first, which has none."""
    result = measure("phases", *variants, "--launches", 6, *flags)
    base, *others = (variant["latency_ns"]["median"] for variant in result["variants"])
    return [(other - base) / PHASES for other in others]


def main() -> int:
    from subjects import compiled  # here, since a target imports this file too

    library = compiled("phase_cost", "-shared", "-fPIC")
    [from_c] = costs_ns(*(f"{library} --param phases={count}" for count in (0, PHASES)))
    ways = ("none", "with", "wrap")
    by_with, by_wrap = costs_ns(
        *(f"{__file__}:empty --param how={how}" for how in ways), flags=PYTHON
    )
    print(f"a phase from C: {from_c:.0f} ns (target: under 100)")
    print(f"from Python: {by_with:.0f} ns by ctx.phase, {by_wrap:.0f} ns by wrap (under 1000)")

    errors = []
    for phase in measure("phases", f"{__file__}:known", *PYTHON)["variants"][0]["phases"]:
        if phase["kind"] == "span":
            errors.append(phase["median_ns"] / 1e3 / int(phase["name"]) - 1)
            print(f"a busy wait of {phase['name']} µs: {errors[-1]:+.2%} (target: within 3%)")
    return int(from_c >= 100 or max(by_with, by_wrap) >= 1000 or max(map(abs, errors)) > 0.03)


if __name__ == "__main__":
    sys.exit(main())
