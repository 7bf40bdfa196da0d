"""Runs against limits that keep their constants: a bound, a band, a value, a chance or an order."""

from dataclasses import replace
from functools import partial

import numpy as np

from ..core.figure import series
from ..core.runs import Curve, Floats, Runs
from ..core.verdict import Cause
from ..result import Result
from .axis import Axis
from .curve import stretch_of
from .grid_claim import GridClaim, point_at
from .limits import Estimate, estimate_of, exact, proportion_of
from .options import RateOptions
from .panels import mean_series, panel_of, ratio_panel, with_interval, with_run_band
from .prepare import as_errors, in_order, levels_of, summarised, without_repeats
from .statistic import MEAN, WORST
from .thresholds import LOOSE, PASSING_ALPHA
from .within import Held, Limits, sharpness_of_difference, sharpness_of_limits


def judge_bound(runs: Runs, claim: GridClaim, options: RateOptions) -> Result:
    """Judge a claim such as "<= L R^2 / (4k + 2)" at every point of the grid."""
    if options.optimum == "unknown":
        raise ValueError("a bound with its constants needs the optimum as a number")
    claim.checked(runs.axes)
    runs, is_exact, notes = without_repeats(in_order(runs, claim.axes, options), options)
    runs, side = as_errors(runs, options), 1 if claim.statement.kind == "upper" else -1
    bound = claim.values(runs.mesh())
    result = judge_limits(
        runs, {side: bound}, replace(options, statistic=WORST) if is_exact else options
    )
    if result and result.constant is not None:
        result = result.remarking("constant", constant=result.constant, place=result.worst)
    return replace(result, notes=[*filter(None, notes), *result.notes], axis_to_extend=runs.axis)


def judge_limits(runs: Runs, limits: Limits, options: RateOptions) -> Result:
    """Hold the statistic to limits that have the grid's shape."""
    is_measured = ~np.isnan(runs.values).all(axis=0) & ~np.isnan(sum(limits.values()))
    if not is_measured.any():
        raise ValueError("no point has both a value and a bound")
    flat, indices = (
        {side: limit[is_measured] for side, limit in limits.items()},
        np.argwhere(is_measured),
    )
    values, statistic = runs.values[:, is_measured], options.statistic
    if statistic == WORST:
        excess = np.max([side * (values - limit) for side, limit in flat.items()], axis=0)
        estimate = exact(values[np.nanargmax(excess, axis=0), np.arange(len(indices))])
    elif len(values) < 2:
        raise ValueError("a single run gives no error bar: pass 8 or more, one in each row")
    else:
        levels = np.broadcast_to(
            0.0 if (level := levels_of(runs, options)) is None else level, is_measured.shape
        )
        estimate = estimate_of(values, statistic, levels[is_measured])
    held = Held(
        statistic.name if len(values) > 1 else "value",
        estimate,
        values,
        lambda at: point_at(runs.axes, indices[at]),
    )
    result = held.within(flat, options)
    if result.cause == Cause.NOISE and not options.tolerance and len(limits) == 1:
        result = result.remarking("may-be-tight")
    centre = np.full(is_measured.shape, np.nan)
    centre[is_measured] = estimate.value
    result = replace(result, sharpness=sharpness_of_limits(estimate, flat), measured=runs)
    side, bound = max(limits.items(), key=lambda pair: pair[0])
    with np.errstate(all="ignore"):
        ratios = np.where(bound > 0, centre / bound, np.nan)
    if len(limits) == 1 and not np.isnan(ratios).all():
        at = np.unravel_index(np.nanargmax(side * ratios), ratios.shape)
        is_loose = ratios[at] < 1 / LOOSE if side > 0 else ratios[at] > LOOSE
        result = replace(
            result,
            constant=float(ratios[at]),
            worst=point_at(runs.axes, at),
            is_loose=bool(is_loose),
        )
    if len(runs.axes) > 1:
        return replace(
            result,
            panels=[ratio_panel(runs, runs.axes, ratios, f"{statistic.name} over the bound")],
        )
    lines = [
        series(f"{'upper' if s > 0 else 'lower'} bound", "bound", runs.n, limits[s])
        for s in sorted(limits)
    ]
    lines = [with_run_band(statistic.name, runs, centre), *lines]
    return replace(result, curve=mean_curve(runs), panels=[panel_of(runs, lines)])


def judge_value(runs: Runs, target: Floats, margin: Floats, options: RateOptions) -> Result:
    if np.any(margin < 0):
        raise ValueError("tolerance cannot be negative")
    result = judge_limits(runs, {-1: target - margin, +1: target + margin}, options)
    is_exact = options.statistic == WORST
    measured = (
        result.panels[0].series[0] if is_exact else mean_series("mean; band: 95% interval", runs)
    )
    lines = [
        measured,
        series("target and tolerance", "bound", runs.n, target, (target - margin, target + margin)),
    ]
    sharpness = sharpness_of_difference("difference", margin, target)
    return replace(
        result, sharpness=sharpness, panels=[panel_of(runs, lines)], curve=None, is_loose=False
    )


def judge_probability(runs: Runs, allowed: Floats, options: RateOptions) -> Result:
    if np.any((runs.values != 0) & (runs.values != 1)):
        raise ValueError("failed must hold only true and false")
    if np.any((allowed <= 0) | (allowed >= 1)):
        raise ValueError("delta must lie strictly between 0 and 1")
    estimate = proportion_of(runs.values)
    result = _held("failure rate", estimate, runs).within({+1: allowed}, options)
    lines = [
        with_interval("share of runs; band: 95% interval", runs.n, estimate),
        series("allowed", "bound", runs.n, allowed),
    ]
    sharpness = sharpness_of_limits(estimate, {+1: allowed})
    return replace(
        result, sharpness=sharpness, panels=[panel_of(runs, lines, y_log=False)], measured=runs
    )


def judge_ordering(
    first: Runs, second: Runs, options: RateOptions, names: tuple[str, str] = ("lower", "higher")
) -> Result:
    if first.values.shape != second.values.shape:
        raise ValueError(
            f"paired runs need one shape, not {first.values.shape} and {second.values.shape}"
        )
    if len(first.values) < 2:
        raise ValueError("a single run gives no error bar: pass 8 or more, one in each row")
    is_known = np.isfinite(first.values) & np.isfinite(second.values)
    differences = replace(
        first,
        values=np.subtract(
            first.values, second.values, np.full(is_known.shape, np.inf), where=is_known
        ),
    )
    estimate = estimate_of(differences.values)
    held = replace(
        _held("mean of the first minus the second", estimate, differences),
        grounds=("ahead", "behind"),
    )
    result = held.within({+1: np.zeros(len(first.n))}, options)
    if result and np.any(estimate.value == 0):
        result = result.withheld(Cause.TIE, "tie")
    with np.errstate(invalid="ignore"):
        seen = estimate.limit(+1, PASSING_ALPHA) - estimate.value
    lines = [mean_series(*named) for named in zip(names, (first, second), strict=True)]
    sharpness = sharpness_of_difference("lead", seen, second.values.mean(axis=0))
    return replace(
        result,
        sharpness=sharpness,
        panels=[panel_of(first, lines)],
        curve=mean_curve(first),
        measured=differences,
    )


def _held(subject: str, estimate: Estimate, runs: Runs) -> Held:
    return Held(subject, estimate, runs.values, partial(_place, runs))


def _place(runs: Runs, at: int) -> dict:
    return point_at(runs.axes, [at])


def mean_curve(runs: Runs) -> Curve | None:
    """Give what a baseline compares, where the values have logarithms."""
    if np.any(runs.values < 0) or runs.n.min() <= 0:
        return None
    options = RateOptions(MEAN)
    cells = summarised(runs, {runs.axis: Axis(runs.axis, is_further=True)}, False, options)
    curve = stretch_of(cells, None, options).curve
    return curve if len(curve.n) else None
