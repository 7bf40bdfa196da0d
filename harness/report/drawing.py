"""One stored panel on one pair of axes. The style is whichever is in force."""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..core.figure import Panel, Series, Values
from ..core.runs import Floats

Look = dict[str, Any]
# Their numbers share no factor, so curves differ in print without colour, however many there are.
MARKERS = "os^Dv<>PXp*"
DASHES = ["-", (0, (4, 1.5)), (0, (1, 1.2)), (0, (5, 1.5, 1, 1.5))]
BOUNDS = [("#B2182B", "--"), ("#1B7837", "-."), ("#762A83", ":"), ("#555555", (0, (8, 2)))]
MOST_MARKERS = 20
LEAST_RATIO = 5  # between the ends of a logarithmic axis, so that a flat curve looks flat


def places_of(panels: Iterable[Panel]) -> dict[str, int]:
    """Number each measured curve's label, so that the curve looks the same in every panel."""
    places: dict[str, int] = {}
    for panel in panels:
        labels = [line.label for line in panel.series if line.style == "measured"]
        taken = {places[label] for label in labels if label in places}
        free = (place for place in range(2 * len(labels) + len(taken)) if place not in taken)
        places |= {label: next(free) for label in labels if label not in places}
    return places


def draw(
    axes: Axes, panel: Panel, places: Mapping[str, int], colour: Callable[[int], Any]
) -> list[tuple[Line2D, Series]]:
    """Return the entries of its legend. `colour` gives that of a place, or None for the next."""
    axes.set_xscale("log" if panel.x_log else "linear")
    axes.set_yscale("log" if panel.y_log else "linear")
    entries, bounds, last = [], 0, colour(0)
    for line in panel.series:
        if line.style == "bound":
            shade, dashes = BOUNDS[bounds % len(BOUNDS)]
            look, bounds = {"color": shade, "linestyle": dashes}, bounds + 1
        elif line.style == "fit":
            look = {"color": colour(1) or last, "linewidth": 4.5, "alpha": 0.5, "zorder": 1.8}
        elif line.style == "curve":
            look = {"color": axes.xaxis.label.get_color(), "linewidth": 0.8, "zorder": 2.5}
        elif line.style == "points":
            look = {"color": colour(0), "linestyle": "", "marker": "."}
        elif line.style == "segments":
            look = {"color": colour(0), "linewidth": 0.25}
        else:
            look = _measured(line, places[line.label]) | {"color": colour(places[line.label])}
        handle = _plot(axes, line, look, panel.y_log)
        last = handle.get_color() if line.style == "measured" else last
        entries += [(handle, line)] if line.label else []
    if panel.y_log and (low := axes.get_ylim()[0]) * LEAST_RATIO > (high := axes.get_ylim()[1]):
        middle = math.sqrt(low) * math.sqrt(high)
        axes.set_ylim(middle / math.sqrt(LEAST_RATIO), middle * math.sqrt(LEAST_RATIO))
    if panel.window:
        axes.axvspan(*panel.window, color="grey", alpha=0.1, linewidth=0, zorder=0)
    return entries


def _measured(line: Series, place: int) -> Look:
    return {
        "marker": MARKERS[place % len(MARKERS)],
        "linestyle": DASHES[place % len(DASHES)],
        "markevery": math.ceil(len(line.x) / MOST_MARKERS) or 1,
    }


def _array(values: Values, positive: bool = False) -> Floats:
    array = np.array(values, dtype=float)
    return np.where(array > 0, array, np.nan) if positive else array


def _plot(axes: Axes, line: Series, look: Look, y_log: bool) -> Line2D:
    x = _array(line.x)
    is_single = len(x) == 1
    if is_single and line.style == "bound":  # a stretch of the axes, since a line needs two points
        handle = axes.axhline(_array(line.y, y_log)[0], 0.3, 0.7, **look)
    else:
        (handle,) = axes.plot(x, _array(line.y, y_log), **look)
    if line.low and line.high:
        low, high, colour = _array(line.low, y_log), _array(line.high, y_log), handle.get_color()
        if is_single:
            width = 30 if line.style == "bound" else 5
            axes.vlines(x, low, high, color=colour, alpha=0.25, linewidth=width)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.18, linewidth=0)
    return handle
