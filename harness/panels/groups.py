"""The figure of a comparison, with a curve for each group."""

from ..checks.axis import Axis
from ..checks.comparison import estimate_for
from ..checks.options import RateOptions
from ..core.figure import Panel, panel
from ..core.runs import VALUE, Runs
from ..core.words import at_place
from ..result import Result
from .lines import with_interval


def overlay(
    result: Result, curves: list[Runs], axis: Axis, options: RateOptions, place: dict[str, float]
) -> list[Panel]:
    lines, first, own = [], curves[0], result.members[0].panels[0]
    for member, runs in zip(result.members, curves, strict=True):
        label = member.name if member.slope is None else f"{member.name} (slope {member.slope:.3g})"
        lines.append(with_interval(label, axis.turned(runs.n), estimate_for(runs.values, options)))
    if not place:  # the claim's slope, through the first group's curve
        lines += [line for line in own.series if line.style == "curve"]
    y_label = "gap in " * bool(options.known_optimum) + first.label(VALUE)
    y_label = f"{options.statistic.name} " * (not options.exact) + y_label
    scales = {"x_log": own.x_log} | ({} if options.optimum == "unknown" else {"y_log": True})
    title = f"At {at_place(place)}" if place else ""
    return [panel(first.label(first.axis), y_label, lines, title=title, **scales)]
