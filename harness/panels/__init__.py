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
