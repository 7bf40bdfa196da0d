"""Numbers as they appear in reasons, tables and figures."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


def number(value: float, digits: int = 3) -> str:
    """Write a number briefly, as in 0.25, 4096, 1e3 and 2.5e-7."""
    if not math.isfinite(value):
        return str(value)
    if value == 0 or 1e-3 <= abs(value) < 999.5:
        return f"{float(f'{value:.{digits}g}'):g}"
    if 1e3 < abs(value) < 1e4 and round(value) % 1000:
        return f"{value:.0f}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}"


def plus_minus(value: float, interval: Sequence[float] | None) -> str:
    """Write "-1.01 ± 0.04", with the distance to the interval's farther end and no idle digit."""
    reach = max(abs(end - value) for end in interval) if interval else 0
    if not (math.isfinite(value) and 1e-6 * abs(value) < reach < math.inf):
        return number(value)
    places = -math.floor(math.log10(reach / 3))  # two digits for a reach that starts with 1 or 2
    if 0 <= places <= 5:
        return f"{value:z.{places}f} ± {reach:.{places}f}"
    digits = max(1, places + 1 + math.floor(math.log10(abs(value) or reach)))
    return f"{number(value, digits)} ± {number(reach, 2)}"


def span(first: float, last: float) -> str:
    """Write a range for a table's cell."""
    return f"{number(first)}..{number(last)}"


def from_to(name: str, first: float, last: float) -> str:
    """Write a range for a sentence."""
    return f"from {name} = {number(first)} to {number(last)}"


def listed(items: Iterable[str]) -> str:
    """Join items as in "a, b and c"."""
    *others, last = [*items] or [""]
    return f"{', '.join(others)} and {last}" if others else last


def percent(fraction: float) -> str:
    return f"{number(100 * fraction)}%"


def between(fewest: int, most: int) -> str:
    """Write "30 to 1,200", or "30" if the two are equal."""
    return f"{fewest:,} to {most:,}" if fewest < most else f"{most:,}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def sentences(*parts: str | None) -> str:
    """Join the parts that are not empty into one paragraph."""
    return " ".join(filter(None, parts))


def at_place(place: Mapping[str, Any]) -> str:
    """Write a point of a grid, or an instance, as "n = 10, d = 256"."""
    shown = {name: number(x) if isinstance(x, int | float) else x for name, x in place.items()}
    return ", ".join(f"{name} = {value}" for name, value in shown.items())
