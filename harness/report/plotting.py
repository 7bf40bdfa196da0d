"""A result on the user's own axes, in the user's own style."""

from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes

from ..core.figure import Panel
from .drawing import draw, places_of
from .latex import latex_text
from .text import printable


def plot(panels: Sequence[Panel], given: Any) -> Any:
    if given is None:
        from matplotlib import pyplot

        given = pyplot.gca()
    every = list(np.ravel(given))
    if not every or not all(isinstance(axes, Axes) for axes in every):
        raise ValueError(f"plot takes matplotlib's axes, or several of them, not {given!r:.60}")
    for axes, panel in zip(every, panels, strict=False):
        _plot_panel(axes, panel, is_titled=len(every) > 1)
    return given


def _plot_panel(axes: Axes, panel: Panel, is_titled: bool) -> None:
    # Curves that are on these axes already, perhaps of another result, keep their own markers.
    earlier = sum(line.get_marker() != "None" for line in axes.lines)
    places = {label: place + earlier for label, place in places_of([panel]).items()}
    for handle, line in draw(axes, panel, places, lambda place: None):
        is_read = matplotlib.rcParams["text.parse_math"] or matplotlib.rcParams["text.usetex"]
        handle.set_label(line.typeset if line.typeset and is_read else _as_text(line.label))
    axes.set_xlabel(axes.get_xlabel() or _as_text(panel.x_label))
    axes.set_ylabel(axes.get_ylabel() or _as_text(panel.y_label))
    if is_titled:
        axes.set_title(axes.get_title() or _as_text(panel.title))
    if axes.get_legend_handles_labels()[0]:
        axes.legend()


def _as_text(label: str) -> str:
    if matplotlib.rcParams["text.usetex"]:
        return latex_text(label)
    text = printable(label)
    text = text.replace("$", r"\$") if matplotlib.rcParams["text.parse_math"] else text
    return f" {text}" if text.startswith("_") else text  # which a legend would leave out
