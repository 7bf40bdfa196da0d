"""The one table from a result's figure, which is a name and its numbers, to the curves drawn."""

from collections.abc import Callable
from dataclasses import replace

from ..core.figure import Panel
from ..result import Result
from . import constants, groups, named, rates

PANELS: dict[str, Callable[..., list[Panel]]] = {
    "line": rates.line,
    "axis": rates.one_axis,
    "grid": rates.grid,
    "scattered": named.scattered,
    "bound": constants.bound,
    "value": constants.value,
    "probability": constants.probability,
    "ordering": constants.ordering,
    "speed-up": constants.speed_up,
    "groups": groups.overlay,
}


def panels_of(result: Result) -> list[Panel]:
    if result.figure is None:
        return [each for member in result.members for each in panels_of(member)]
    first, *others = PANELS[result.figure.name](result, **result.figure.numbers)
    return [
        replace(each, title=". ".join(filter(None, [result.name, each.title])))
        for each in (replace(first, series=[*first.series, *result.drawn]), *others)
    ]


def chosen_panels(
    result: Result, ratio: bool, x_label: str | None = None, y_label: str | None = None
) -> list[Panel]:
    """Give the figure that a user asks for. Each label replaces that of the first panel."""
    if not (panels := [_ratio_of(result)] if ratio else result.panels):
        raise ValueError("this result has no runs to draw")
    first = panels[0]
    return [
        replace(
            each,
            x_label=x_label if x_label and each.x_label == first.x_label else each.x_label,
            y_label=y_label if y_label and each.y_label == first.y_label else each.y_label,
        )
        for each in panels
    ]


def _ratio_of(result: Result) -> Panel:
    panels, lines = [], []
    for name, group in result.groups.items():
        drawn = group.figure.numbers if group.figure else {}
        if not (claim := drawn.get("claim")) or claim.unknowns:
            raise ValueError("a ratio needs a claimed rate that has no unknown, such as O(1/n)")
        panels.append(rates.divided(drawn["cells"], claim, drawn["runs"]))
        labelled = (([name, line.label], line) for line in panels[-1].series)
        lines += [replace(line, label=", ".join(filter(None, words))) for words, line in labelled]
    return replace(panels[0], series=lines)
