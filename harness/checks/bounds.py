"""Runs against limits that keep their constants: a bound, a band, a value, a chance or an order."""

from dataclasses import replace

import numpy as np

from ..core.remarks import remark
from ..core.runs import Curve, Floats, Runs
from ..core.verdict import Cause
from ..result import Result
from .axis import Axis
from .curve import stretch_of
from .grid_claim import GridClaim, with_constant
from .intervals import estimate_of, exact, proportion_of
from .options import RateOptions
from .prepare import as_errors, in_order, levels_of, summarised, without_repeats
from .statistic import MEAN, WORST
from .thresholds import LOOSE, PASSING_ALPHA
from .within import Limits, least_difference, nearest_factors, within

ONE_RUN = "a single run gives no error bar: pass 8 or more, one in each row"


def judge_bound(runs: Runs, claim: GridClaim, options: RateOptions) -> Result:
    """Judge a claim such as "<= L R^2 / (4k + 2)" at every point of the grid."""
    if options.optimum == "unknown":
        raise ValueError("a bound with its constants needs the optimum as a number")
    claim.checked(runs.axes)
    runs, is_exact, notes = without_repeats(in_order(runs, claim.axes, options), options)
    options = replace(options, statistic=WORST) if is_exact else options
    limits = {claim.side: claim.values(runs.mesh())}
    result = judge_limits(as_errors(runs, options), limits, options)
    return replace(result, notes=[*notes, *result.notes])


def judge_limits(runs: Runs, limits: Limits, options: RateOptions, kind: str = "bound") -> Result:
    """Hold the statistic to limits that have the grid's shape."""
    runs = replace(runs, values=np.where(np.isnan(sum(limits.values())), np.nan, runs.values))
    if not (is_measured := ~np.isnan(runs.values).all(axis=0)).any():
        raise ValueError("no point has both a value and a bound")
    flat = {side: limit[is_measured] for side, limit in limits.items()}
    values, statistic = runs.values[:, is_measured], options.statistic
    if statistic == WORST:
        excess = np.max([side * (values - limit) for side, limit in flat.items()], axis=0)
        estimate = exact(values[np.nanargmax(excess, axis=0), np.arange(values.shape[1])])
    elif len(values) < 2:
        raise ValueError(ONE_RUN)
    else:
        levels = np.asarray(levels_of(runs, options))[is_measured] if options.failure else None
        estimate = estimate_of(values, statistic, levels)
    result = within(statistic.name if len(values) > 1 else "value", estimate, runs, flat, options)
    centre = np.full(is_measured.shape, np.nan)
    centre[is_measured] = estimate.value
    result = replace(
        result,
        sights=[*nearest_factors(estimate, flat)],
        figure=remark(kind, runs=runs, name=statistic.name, centre=centre, limits=limits),
        curve=mean_curve(runs) if kind == "bound" and len(runs.axes) == 1 else None,
    )
    if len(limits) > 1:
        return result
    if result.cause == Cause.NOISE and not options.tolerance:
        result = result.remarking("may-be-tight")
    ((side, bound),) = limits.items()
    result = with_constant(result, centre / np.where(bound > 0, bound, np.nan), side, runs.axes)
    constant = 1.0 if result.constant is None else result.constant
    return replace(result, is_loose=constant < 1 / LOOSE if side > 0 else constant > LOOSE)


def judge_value(runs: Runs, target: Floats, margin: Floats, options: RateOptions) -> Result:
    if np.any(margin < 0):
        raise ValueError("tolerance cannot be negative")
    result = judge_limits(runs, {-1: target - margin, +1: target + margin}, options, "value")
    return replace(result, sights=[least_difference("difference", margin, target)])


def judge_probability(runs: Runs, allowed: Floats, options: RateOptions) -> Result:
    if np.any((runs.values != 0) & (runs.values != 1)):
        raise ValueError("failed must hold only true and false")
    if np.any((allowed <= 0) | (allowed >= 1)):
        raise ValueError("delta must lie strictly between 0 and 1")
    estimate, figure = proportion_of(runs.values), remark("probability", runs=runs, allowed=allowed)
    result = within("failure rate", estimate, runs, {+1: allowed}, options)
    return replace(result, sights=[*nearest_factors(estimate, {+1: allowed})], figure=figure)


def judge_ordering(
    first: Runs, second: Runs, options: RateOptions, names: tuple[str, str] = ("lower", "higher")
) -> Result:
    a, b = first.values, second.values
    if a.shape != b.shape:
        raise ValueError(f"paired runs need one shape, not {a.shape} and {b.shape}")
    if len(a) < 2:
        raise ValueError(ONE_RUN)
    gaps = np.subtract(a, b, np.full(a.shape, np.inf), where=np.isfinite(a) & np.isfinite(b))
    subject, estimate = "mean of the first minus the second", estimate_of(gaps)
    runs, limits = replace(first, values=gaps), {+1: np.zeros(len(first.n))}
    result = within(subject, estimate, runs, limits, options, ("ahead", "behind"))
    if result and np.any(estimate.value == 0):
        result = result.withheld(Cause.TIE, "tie")
    with np.errstate(invalid="ignore"):
        seen = least_difference(
            "lead", estimate.limit(1, PASSING_ALPHA) - estimate.value, b.mean(0)
        )
    figure = remark("ordering", pair=(first, second), names=names)
    return replace(result, sights=[seen], figure=figure, curve=mean_curve(first))


def mean_curve(runs: Runs) -> Curve | None:
    """Give what a baseline compares, where the values have logarithms."""
    if np.any(runs.values < 0) or runs.n.min() <= 0:
        return None
    options = RateOptions(MEAN)
    cells = summarised(runs, {runs.axis: Axis(runs.axis, is_further=True)}, False, options)
    curve = stretch_of(cells, None, options).curve
    return curve if len(curve.n) else None
