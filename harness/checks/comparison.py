"""Several groups side by side: who is ahead, and from which checkpoint on."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..core.remarks import Remark, note, remark
from ..core.runs import Floats, Runs
from ..core.standing import Span, Standing
from ..result import Result, worst_of
from .axis import Axis, only_axis_of, parsed
from .checkpoints import GRID_POINTS
from .grid_claim import axes_of
from .intervals import Estimate, difference_of, estimate_of, exact
from .options import RateOptions
from .prepare import as_errors, in_order
from .statistic import MEAN, counts_of, totals_of
from .thresholds import MIN_RUNS

MOST_POINTS = 4 * GRID_POINTS


def compared(members: Sequence[Result], options: RateOptions) -> Result:
    """Make one result of the groups, with their leader and their standings against the first."""
    if len(members) == 1:
        return members[0]
    deciding, measured = worst_of(members), [each.measured for each in members if each.measured]
    shared = {name: getattr(deciding, name) for name in ("cause", "claim", "problem", "seed")}
    whole = Result(deciding.verdict, runs=min(m.runs for m in members), members=members, **shared)
    if len(measured) < len(members) or any(runs.is_scattered for runs in measured):
        return whole
    curves, axis, place = _along_one_axis(measured, whole.claim, options)
    if not curves:
        return replace(whole, notes=[note("no-shared-place")])
    curves = [_as_judged(each, axis, options) for each in curves]
    figure = remark("groups", curves=curves, axis=axis, options=options, place=place)
    # The checkpoints are those of the first group, within the range that all reach.
    low = max(runs.n.min(initial=np.inf) for runs in curves)
    if low > (high := min(runs.n.max(initial=0) for runs in curves)):
        return replace(whole, figure=figure, notes=[note("no-shared-range")])
    x = np.append(curves[0].n[(curves[0].n >= low) & (curves[0].n < high * (1 - 1e-9))], high)
    named = {member.name: _on(runs, x) for member, runs in zip(members, curves, strict=True)}
    alpha = options.passing_alpha / (len(members) - 1)  # for a wrong order in any pair
    standings = [_standing(name, members[0].name, named, axis, options, alpha) for name in named]
    members = [replace(m, standing=each) for m, each in zip(members, standings, strict=True)]
    notes = [note("compared-at", place=place)] if place else []
    if not all(np.isclose(runs.n, x[:, None], 1e-9, 0).any(axis=1).all() for runs in curves):
        notes.append(note("interpolated"))
    contest = _contest(named, axis, options)
    return replace(whole, members=members, figure=figure, notes=notes, contest=contest)


def _contest(groups: dict[str, Runs], axis: Axis, options: RateOptions) -> Remark:
    """Name the group with the lowest final value if it beats each other one.

    Every one of these two-sided tests must succeed, so they need not share the error rate.
    """
    finals = [estimate_for(runs.values[:, -1:], options).value[0] for runs in groups.values()]
    best, *others = ([*groups][index] for index in np.argsort(finals, kind="stable"))
    rivals = [
        _standing(name, best, groups, axis, options, options.passing_alpha) for name in others
    ]
    if unclear := [each for each in rivals if each.ahead != best]:
        return remark("no-winner", why=unclear[0].words, is_pair=len(groups) == 2)
    margin = {"margin": rivals[0].difference, "interval": rivals[0].difference_interval}
    return remark(
        "winner", leader=best, runner_up=others[0], at={axis.name: rivals[0].at}, **margin
    )


def _along_one_axis(
    groups: list[Runs], claim: str | None, options: RateOptions
) -> tuple[list[Runs], Axis, dict[str, float]]:
    """Hold each further axis at the farthest value that all groups have."""
    if len(groups[0].axes) == 1:
        names = list(groups[0].axes) if groups[0].are_axes_named else []
        read = parsed(claim, names, options.given) if claim else None
        return groups, only_axis_of(groups[0], read), {}
    (main, axis), *others = axes_of(groups[0].axes, options).items()
    place = {}
    for name, other in others:
        if not (shared := set.intersection(*({*runs.axes.get(name, ())} for runs in groups))):
            return [], axis, {}
        place[name] = float((min if other.shrinks else max)(shared))

    def curve(runs: Runs) -> Runs:
        at = ([*x].index(place[k]) if k in place else slice(None) for k, x in runs.axes.items())
        return replace(runs, axes={main: runs.axes[main]}, values=runs.values[:, *at])

    return [*map(curve, groups)], axis, place


def _as_judged(runs: Runs, axis: Axis, options: RateOptions) -> Runs:
    """Give the size of the error, against a size that grows, where the group has values."""
    runs = in_order(runs.at(np.flatnonzero(counts_of(runs.values))), {runs.axis: axis}, options)
    if len(runs.n) > MOST_POINTS:
        runs = runs.at(np.unique(np.geomspace(1, len(runs.n), MOST_POINTS).round().astype(int) - 1))
    values = as_errors(runs, options).values
    if options.optimum != "unknown":  # signed errors have a mean that is the quantity
        is_negative = (totals_of(values) if options.statistic == MEAN else values) < 0
        values = np.where(np.isfinite(values) & is_negative, -values, values)
    return replace(runs, axes={runs.axis: axis.turned(runs.n)}, values=values)


def estimate_for(values: Floats, options: RateOptions) -> Estimate:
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


def _on(runs: Runs, x: Floats) -> Runs:
    """Between checkpoints, each run is interpolated on log-log scales, or linearly through zero."""
    spots = np.interp(np.log(x), np.log(runs.n), np.arange(len(runs.n))).round(7)
    before, after = (runs.values[:, ends(spots).astype(int)] for ends in (np.floor, np.ceil))
    share = spots % 1
    with np.errstate(all="ignore"):
        linear, power = (1 - share) * before + share * after, before ** (1 - share) * after**share
    between = np.where(np.minimum(before, after) > 0, power, linear)
    return replace(runs, axes={runs.axis: x}, values=np.where(share == 0, before, between))


def _standing(
    name: str, first: str, groups: dict[str, Runs], axis: Axis, options: RateOptions, alpha: float
) -> Standing:
    runs, reference = groups[name], groups[first]
    x = axis.turned(reference.n).tolist()
    final = estimate_for(runs.values[:, -1:], options)
    at_end = x[-1], *_at_end(final, *final.interval)
    if name == first:
        return Standing(*at_end)
    difference, is_paired = _difference(runs, reference, options)
    low, high = (difference.limit(side, alpha / 2) for side in (-1, 1))
    standing = Standing(*at_end, *_at_end(difference, low, high), is_paired)
    # Going back from the end until a test fails needs no further share of the error rate.
    leads = low > 0 if low[-1] > 0 else high < 0
    has_few = min(len(runs.values), len(reference.values)) < MIN_RUNS and not options.exact
    if options.optimum == "unknown":
        return replace(standing, words=note("limits-unknown"))
    if has_few or standing.difference is None or not leads[-1]:
        why = {"needed": MIN_RUNS * has_few, "is_known": standing.difference is not None}
        return replace(standing, words=note("no-leader", name=name, first=first, **why))
    ahead, behind = (first, name) if low[-1] > 0 else (name, first)
    since = x[np.flatnonzero(~leads).max(initial=-1) + 1]
    start = {axis.name: since} if since != x[-1] else {}
    words = note("leads", ahead=ahead, behind=behind, place=start)
    return replace(standing, ahead=ahead, since=since, words=words)


def _at_end(estimate: Estimate, low: Floats, high: Floats) -> tuple[float | None, Span | None]:
    value, span = float(estimate.value[-1]), (float(low[-1]), float(high[-1]))
    has_span = np.isfinite(span).all() and not estimate.is_exact
    return value if math.isfinite(value) else None, span if has_span else None
