"""Figures and tables as data, which results.json stores and the report draws."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

Values = list[float | None]  # null where a value is missing or infinite
Style = Literal["measured", "fit", "bound", "curve", "segments", "points"]


@dataclass(frozen=True)
class Series:
    label: str
    style: Style
    x: Values
    y: Values
    low: Values | None = None
    high: Values | None = None
    typeset: str | None = None  # the label with its formula in LaTeX, which a figure prefers

    def __post_init__(self) -> None:
        parts = [part for part in (self.y, self.low, self.high) if part is not None]
        if any(len(part) != len(self.x) for part in parts):
            raise ValueError("a series needs as many values as x")


@dataclass(frozen=True, kw_only=True)
class Panel:
    title: str = ""
    x_label: str
    y_label: str
    x_log: bool = True
    y_log: bool = True
    series: list[Series]
    window: tuple[float, float] | None = None


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]


def _values(array: ArrayLike) -> Values:
    return [float(f"{value:.7g}") if np.isfinite(value) else None for value in np.ravel(array)]


def series(
    label: str, style: Style, x: ArrayLike, y: ArrayLike, band: Sequence[ArrayLike] | None = None
) -> Series:
    low, high = map(_values, band) if band is not None else (None, None)
    return Series(label, style, _values(x), _values(y), low, high)


def panel(x_label: str, y_label: str, lines: Sequence[Series], **options: Any) -> Panel:
    """An axis is logarithmic if its values are positive and span more than a factor of 4."""

    def wants_log(values: Values) -> bool:
        known = [value for value in values if value is not None]
        return bool(known) and min(known) > 0 and max(known) > 4 * min(known)

    steps = np.diff(np.array(lines[0].x, float))
    is_evenly_spaced = len(steps) > 1 and np.allclose(steps, steps[0])
    scales: dict[str, Any] = {
        "x_log": wants_log([x for line in lines for x in line.x]) and not is_evenly_spaced,
        "y_log": wants_log([y for line in lines for y in line.y]),
    }
    return Panel(x_label=x_label, y_label=y_label, series=list(lines), **scales | options)
