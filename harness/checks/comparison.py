"""Several groups side by side: who is ahead, and from which checkpoint on."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.figure import Panel, panel, series
from ..core.remarks import remark, say
from ..core.runs import VALUE, Floats, Runs
from ..core.standing import Span, Standing
from ..core.words import at_place
from ..result import Result, worst_of
from .axis import Axis, parsed, read_claim
from .grid_claim import axes_of
from .grids import GRID_POINTS
from .limits import Estimate, difference_of, estimate_of, exact
from .options import RateOptions
from .prepare import as_errors, in_order
from .statistic import MEAN
from .thresholds import MIN_RUNS

ALPHA = 0.05  # the chance of naming a wrong leader anywhere in one comparison
MOST_POINTS = 4 * GRID_POINTS


def compared(members: Sequence[Result], options: RateOptions) -> Result:
    """One result for the groups, each of which gets its standing against the first."""
    members = [_titled(member) for member in members]
    if len(members) == 1:
        return members[0]
    deciding = worst_of(members)
    whole = Result(
        deciding.verdict,
        **{name: getattr(deciding, name) for name in ("cause", "claim", "problem", "seed")},
        runs=min(member.runs for member in members),
        members=members,
        panels=[each for member in members for each in member.panels],
    )
    measured = [member.measured for member in members if member.measured]
    if len(measured) < len(members):
        return whole
    curves, axis, place = _along_one_axis(measured, whole.claim, options)
    if not curves:
        return replace(whole, notes=["The groups share no place on their further axes."])
    curves = [_as_judged(each, axis, options) for each in curves]
    named = dict(zip((member.name for member in members), curves, strict=True))
    whole = replace(whole, panels=[_overlay(named, members, axis, options, place)])
    if not len(x := _shared_checkpoints(curves)):
        return replace(whole, notes=["The groups share no range, so none is ahead."])
    standings = _standings({name: _on(runs, x) for name, runs in named.items()}, axis, options)
    members = [replace(m, standing=s) for m, s in zip(members, standings, strict=True)]
    notes = [f"The groups are compared at {at_place(place)}."] if place else []
    if not all(_has_all(runs.n, x) for runs in curves):
        notes.append("Their checkpoints differ, so runs were interpolated to compare them.")
    return replace(whole, members=members, notes=notes)


def _titled(member: Result) -> Result:
    titles = (". ".join(filter(None, [member.name, each.title])) for each in member.panels)
    return replace(
        member, panels=[replace(p, title=t) for p, t in zip(member.panels, titles, strict=True)]
    )


def _along_one_axis(
    groups: list[Runs], claim: str | None, options: RateOptions
) -> tuple[list[Runs], Axis, dict[str, float]]:
    """Hold each further axis at the farthest value that all groups have."""
    if len(groups[0].axes) == 1:
        names = list(groups[0].axes) if groups[0].are_axes_named else []
        return (
            groups,
            read_claim(parsed(claim, names, options.given) if claim else None, groups[0])[0],
            {},
        )
    (main, axis), *others = axes_of(groups[0].axes, options).items()
    place = {}
    for name, other in others:
        grid = groups[0].axes[name].tolist()
        if not (
            shared := [x for x in grid if all(x in runs.axes.get(name, ()) for runs in groups)]
        ):
            return [], axis, {}
        place[name] = (min if other.shrinks else max)(shared)

    def curve(runs: Runs) -> Runs:
        at = (
            x.tolist().index(place[k]) if k in place else slice(None) for k, x in runs.axes.items()
        )
        return replace(runs, axes={main: runs.axes[main]}, values=runs.values[:, *at])

    return [*map(curve, groups)], axis, place


def _as_judged(runs: Runs, axis: Axis, options: RateOptions) -> Runs:
    """Give the size of the error, against a size that grows, where the group has values."""
    runs = in_order(
        runs.at(np.flatnonzero(~np.isnan(runs.values).all(axis=0))), {runs.axis: axis}, options
    )
    if len(runs.n) > MOST_POINTS:
        runs = runs.at(np.unique(np.geomspace(1, len(runs.n), MOST_POINTS).round().astype(int) - 1))
    values = as_errors(runs, options).values
    if options.optimum != "unknown":  # signed errors have a mean that is the quantity
        is_negative = np.sum(values, axis=0, where=np.isfinite(values)) < 0
        is_turned = np.isfinite(values) & (is_negative if options.statistic == MEAN else values < 0)
        values = np.where(is_turned, -values, values)
    return replace(runs, axes={runs.axis: axis.turned(runs.n)}, values=values)


def _estimate(values: Floats, options: RateOptions) -> Estimate:
    return exact(values[0]) if options.exact else estimate_of(values, options.statistic)


def _difference(runs: Runs, reference: Runs, options: RateOptions) -> tuple[Estimate, bool]:
    """Also say whether it is paired, which needs runs of the same names, such as a seed."""
    first, second = runs.values, reference.values
    if options.exact:
        with np.errstate(invalid="ignore"):
            return exact(first[0] - second[0]), False
    fewer, more = sorted([set(runs.names), set(reference.names)], key=len)
    if is_paired := len(fewer) > 1 and fewer <= more:
        rows = [{name: row for row, name in enumerate(r.names)} for r in (runs, reference)]
        shared = [name for name in runs.names if name in fewer]
        first, second = first[[rows[0][n] for n in shared]], second[[rows[1][n] for n in shared]]
        is_missing = np.isnan(first) | np.isnan(second)
        first, second = (np.where(is_missing, np.nan, each) for each in (first, second))
    return difference_of(first, second, options.statistic, is_paired), is_paired


def _shared_checkpoints(groups: list[Runs]) -> Floats:
    """Those of the first group, within the range that all reach."""
    if not all(len(runs.n) for runs in groups):
        return np.zeros(0)
    low, high = max(runs.n[0] for runs in groups), min(runs.n[-1] for runs in groups)
    x = groups[0].n
    return np.append(x[(x >= low) & (x < high * (1 - 1e-9))], [high] if low <= high else [])


def _has_all(grid: Floats, x: Floats) -> bool:
    return bool(np.isclose(grid, x[:, None], rtol=1e-9, atol=0).any(axis=1).all())


def _on(runs: Runs, x: Floats) -> Runs:
    """Between checkpoints, each run is interpolated on log-log scales, or linearly through zero."""
    spots = np.interp(np.log(x), np.log(runs.n), np.arange(len(runs.n))).round(7)
    before, after = (runs.values[:, ends(spots).astype(int)] for ends in (np.floor, np.ceil))
    share = spots % 1
    with np.errstate(all="ignore"):
        linear = (1 - share) * before + share * after
        between = np.where(
            np.minimum(before, after) > 0, before ** (1 - share) * after**share, linear
        )
    return replace(runs, axes={runs.axis: x}, values=np.where(share == 0, before, between))


def _standings(groups: dict[str, Runs], axis: Axis, options: RateOptions) -> list[Standing]:
    (first, reference), *_ = groups.items()
    x, standings = axis.turned(reference.n).tolist(), []
    for name, runs in groups.items():
        estimate = _estimate(runs.values[:, -1:], options)
        standing = Standing(x[-1], _known(estimate.value[0]), _span(*estimate.interval))
        if name != first:
            difference, is_paired = _difference(runs, reference, options)
            low, high = (difference.limit(s, ALPHA / 2 / (len(groups) - 1)) for s in (-1, 1))
            standing = replace(
                standing,
                difference=_known(difference.value[-1]),
                difference_interval=None if difference.is_exact else _span(low, high),
                is_paired=is_paired,
            )
            # Going back from the end until a test fails needs no further share of the error rate.
            leads = low > 0 if low[-1] > 0 else high < 0
            fewest = min(len(runs.values), len(reference.values))
            if fewest < MIN_RUNS and not difference.is_exact:
                obstacle = f"a group has fewer than {MIN_RUNS} runs"
            elif standing.difference is None:
                obstacle = "runs failed or are missing at the end"
            else:
                obstacle = "" if leads[-1] else "their difference at the end is within the noise"
            found = remark("no-leader", name=name, first=first, why=obstacle)
            if not obstacle:
                ahead, behind = (first, name) if low[-1] > 0 else (name, first)
                since = x[np.flatnonzero(~leads).max(initial=-1) + 1]
                standing = replace(standing, ahead=ahead, since=since)
                start = {axis.name: since} if since != x[-1] else {}
                found = remark("leads", ahead=ahead, behind=behind, place=start)
            standing = replace(standing, words=say(found))
        standings.append(replace(standing, final_interval=None) if estimate.is_exact else standing)
    return standings


def _known(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


def _span(low: Floats, high: Floats) -> Span | None:
    return (float(low[-1]), float(high[-1])) if np.isfinite([low[-1], high[-1]]).all() else None


def _overlay(
    groups: dict[str, Runs],
    members: Sequence[Result],
    axis: Axis,
    options: RateOptions,
    place: dict[str, float],
) -> Panel:
    lines = []
    for member, runs in zip(members, groups.values(), strict=True):
        estimate = _estimate(runs.values, options)
        label = member.name if member.slope is None else f"{member.name} (slope {member.slope:.3g})"
        band = None if estimate.is_exact else estimate.interval
        lines.append(series(label, "measured", axis.turned(runs.n), estimate.value, band))
    if not place:  # the claim's slope, through the first group's curve
        lines += [line for line in members[0].panels[0].series if line.style == "curve"]
    first = next(iter(groups.values()))
    y_label = (
        first.label(VALUE) if options.exact else f"{options.statistic.name} {first.label(VALUE)}"
    )
    is_positive = options.optimum != "unknown"
    scales = {"x_log": all(each.x_log for each in members[0].panels[:1])} | (
        {"y_log": True} if is_positive else {}
    )
    title = f"At {at_place(place)}" if place else ""
    return panel(first.label(first.axis), y_label, lines, title=title, **scales)
