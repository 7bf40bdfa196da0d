"""Several groups side by side: who is ahead, and from which checkpoint on."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ..core.figure import Panel, panel, series
from ..core.runs import VALUE, Floats, Runs
from ..core.standing import Span, Standing
from ..core.words import number, sentences
from ..result import Result
from .axis import Axis, read_claim
from .confidence import MIN_RUNS
from .gaps import difference_of, estimate_of
from .grid_claim import axis_of, main_axis
from .grids import GRID_POINTS
from .options import RateOptions

ALPHA = 0.05  # the chance of naming a wrong leader anywhere in one comparison
MOST_POINTS = 4 * GRID_POINTS


def compared(members: Sequence[Result], options: RateOptions) -> Result:
    """One result for the groups, each of which gets its standing against the first."""
    whole = Result.of_groups(members)
    measured = [member.measured for member in members if member.measured]
    if len(members) < 2 or len(measured) < len(members):
        return whole
    curves, place = _along_one_axis(measured)
    if not curves:
        return replace(whole, notes=["The groups share no place on their further axes."])
    axis = axis_of(curves[0].axis, curves[0].n) if place else read_claim(whole.claim, curves[0])[0]
    curves = [_as_judged(each, axis, options) for each in curves]
    named = dict(zip((member.name for member in members), curves, strict=True))
    is_log = all(each.x_log for each in members[0].panels[:1])
    draw = partial(_overlay, named, members, axis, options, place, is_log)
    x = _shared_checkpoints(curves)
    if not len(x):
        return replace(whole, draw=draw, notes=["The groups share no range, so none is ahead."])
    standings = _standings({name: _on(runs, x) for name, runs in named.items()}, axis, options)
    members = [replace(m, standing=s) for m, s in zip(members, standings, strict=True)]
    notes = [f"The groups are compared at {place}."] if place else []
    if not all(_has_all(runs.n, x) for runs in curves):
        notes.append("Their checkpoints differ, so runs were interpolated to compare them.")
    reason = "\n".join([sentences(*(standing.words for standing in standings)), whole.reason])
    return replace(whole, members=members, reason=reason, notes=notes, draw=draw)


def _along_one_axis(groups: list[Runs]) -> tuple[list[Runs], str]:
    """Each further axis is held at the farthest value that all groups have."""
    main, place = main_axis(groups[0].axes), {}
    for name, grid in groups[0].axes.items():
        shared = [x for x in grid.tolist() if all(x in runs.axes.get(name, ()) for runs in groups)]
        if name != main and not shared:
            return [], ""
        if name != main:
            place[name] = (min if axis_of(name, grid).shrinks else max)(shared)

    def curve(runs: Runs) -> Runs:
        at = (
            x.tolist().index(place[k]) if k in place else slice(None) for k, x in runs.axes.items()
        )
        return replace(runs, axes={main: runs.axes[main]}, values=runs.values[:, *at])

    words = ", ".join(f"{name} = {number(value)}" for name, value in place.items())
    return ([*map(curve, groups)] if place else groups), words


def _as_judged(runs: Runs, axis: Axis, options: RateOptions) -> Runs:
    """The size of the error, toward the limit, where the group has values."""
    is_measured = (runs.n > 0) & ~np.isnan(runs.values).all(axis=0)
    runs = runs.within(options.window) if options.window else runs.at(np.flatnonzero(is_measured))
    runs = axis.growing(runs)
    if len(runs.n) > MOST_POINTS:
        runs = runs.at(np.unique(np.geomspace(1, len(runs.n), MOST_POINTS).round().astype(int) - 1))
    values = runs.values
    if options.optimum != "unknown":
        values = values - options.optimum
        if options.statistic.name == "mean":  # of signed errors, whose mean is the quantity
            values = values * np.where(np.sum(values, axis=0, where=np.isfinite(values)) < 0, -1, 1)
            values = np.where(np.isinf(values), np.inf, values)
        else:
            values = np.abs(values)
    is_censored = (values >= options.cap) | (np.isnan(values) & (not options.planned_stops))
    return replace(runs, values=np.where(is_censored, np.inf, values))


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
        estimate = estimate_of(runs.values[:, -1:], options)
        standing = Standing(x[-1], _known(estimate.value[0]), _span(*estimate.interval))
        if name != first:
            difference, is_paired = difference_of(runs, reference, options)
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
            words = f"It is unclear whether {name} or {first} is ahead, because {obstacle}."
            if not obstacle:
                ahead, behind = (first, name) if low[-1] > 0 else (name, first)
                since = x[np.flatnonzero(~leads).max(initial=-1) + 1]
                standing = replace(standing, ahead=ahead, since=since)
                start = (
                    f"from {axis.name} = {number(since)} on"
                    if since != x[-1]
                    else "at the last checkpoint"
                )
                words = f"{ahead} is ahead of {behind} {start}."
            standing = replace(standing, words=words)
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
    place: str,
    is_log: bool,
) -> list[Panel]:
    lines = []
    for member, runs in zip(members, groups.values(), strict=True):
        estimate = estimate_of(runs.values, options)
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
    scales = {"x_log": is_log} | ({"y_log": True} if is_positive else {})
    return [panel(first.label(first.axis), y_label, lines, title=place and f"At {place}", **scales)]
