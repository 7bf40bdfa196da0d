"""The checks that keep their constants: envelope, value, probability and ordering.

Each holds an estimate within limits at every checkpoint. It is violated if a confidence bound at
alpha, shared among the checkpoints, is outside; and consistent if every 95% bound is inside.
Values have a row for each run, and may have a column for each checkpoint.
"""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..words import counted, number
from .limits import Estimate, exact, geometric_mean_of, mean_of, proportion_of, quantile_of
from .runs import Floats, as_floats
from .statistic import Statistic
from .verdict import DEFAULT_ALPHA, MIN_RUNS, PASSING_ALPHA, Result, Verdict, require_alpha

ROUNDING = 1e-12  # relative; a bound that is attained must not fail by its last digit


@dataclass(frozen=True)
class ContrastResult(Result):
    _estimate: Estimate = field(repr=False, compare=False)
    _subject: str = field(repr=False, compare=False)


def check_envelope(
    n: ArrayLike,
    values: ArrayLike,
    bound: ArrayLike,
    side: Literal["upper", "lower"] = "upper",
    statistic: str | float = "mean",
    *,
    alpha: float = DEFAULT_ALPHA,
) -> ContrastResult:
    """Does the statistic stay on the right side of a bound, given at each checkpoint of `n`?

    Besides the statistics of `check_rate`, "all" holds every run to the bound: for exact values,
    and for bounds that hold surely.
    """
    if side not in ("upper", "lower"):
        raise ValueError(f'side must be "upper" or "lower", not {side!r}')
    sign = 1 if side == "upper" else -1
    table = _as_table("values", values, n)
    if statistic == "all":
        subject, estimate = "worst value", exact(sign * np.max(sign * table, axis=0))
    else:
        chosen = Statistic.parse(statistic)
        subject, estimate = chosen.name, _estimate_of(table, chosen)
    limits = {sign: _as_row("bound", bound, table)}
    return judge_estimate(
        estimate, limits, subject, n, len(table), alpha, is_exact=statistic == "all"
    )


def check_value(
    values: ArrayLike,
    target: ArrayLike,
    tolerance: ArrayLike,
    *,
    n: ArrayLike | None = None,
    is_exact: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> ContrastResult:
    """Is the mean within `tolerance` of `target`? With `is_exact`, every value must be."""
    table = _as_table("values", values, n)
    centre, margin = _as_row("target", target, table), _as_row("tolerance", tolerance, table)
    if np.any(margin < 0):
        raise ValueError("tolerance cannot be negative")
    if is_exact:
        farthest = np.abs(table - centre).argmax(axis=0)
        subject, estimate = "worst value", exact(table[farthest, np.arange(len(centre))])
    else:
        subject, estimate = "mean", _estimate_of(table, Statistic("mean"))
    limits = {+1: centre + margin, -1: centre - margin}
    return judge_estimate(estimate, limits, subject, n, len(table), alpha, is_exact)


def check_probability(
    failed: ArrayLike, delta: ArrayLike, *, n: ArrayLike | None = None, alpha: float = DEFAULT_ALPHA
) -> ContrastResult:
    """Does at most a fraction `delta` of runs fail? `failed` is true for those that did."""
    table = _as_table("failed", failed, n)
    allowed = _as_row("delta", delta, table)
    if np.any((table != 0) & (table != 1)):
        raise ValueError("failed must hold only true and false")
    if np.any((allowed <= 0) | (allowed >= 1)):
        raise ValueError("delta must lie strictly between 0 and 1")
    return judge_estimate(proportion_of(table), {+1: allowed}, "failure rate", n, len(table), alpha)


def check_ordering(
    lower: ArrayLike, higher: ArrayLike, *, n: ArrayLike | None = None, alpha: float = DEFAULT_ALPHA
) -> ContrastResult:
    """Has `lower` the smaller mean? Row i of both comes from the same problem instance."""
    first, second = _as_table("lower", lower, n), _as_table("higher", higher, n)
    if first.shape != second.shape:
        raise ValueError(f"paired runs need one shape, not {first.shape} and {second.shape}")
    with np.errstate(invalid="ignore"):
        estimate = _estimate_of(first - second, Statistic("mean"))
    limits = {+1: np.zeros(first.shape[1])}
    result = judge_estimate(estimate, limits, "mean paired difference", n, len(first), alpha)
    if result and np.any(estimate.value == 0):
        tie = f"A tie: the two are equal in every run. {result.reason}"
        return replace(result, verdict=Verdict.INCONCLUSIVE, reason=tie)
    return result


def _as_table(name: str, values: ArrayLike, n: ArrayLike | None) -> Floats:
    array = as_floats(name, values)
    if np.ma.is_masked(array):
        raise ValueError(f"{name} has missing entries, which this check cannot use")
    table = array.filled()
    checkpoints = None if n is None else as_floats("n", n).size
    if table.ndim < 2:
        table = table.reshape((1, -1) if checkpoints and checkpoints > 1 else (-1, 1))
    if table.ndim != 2 or table.size == 0 or checkpoints not in (None, table.shape[1]):
        raise ValueError(
            f"{name} must have shape (runs, {checkpoints or 'checkpoints'}), and has {array.shape}"
            + ": it looks transposed" * (len(table) == checkpoints)
        )
    return table


def _as_row(name: str, values: ArrayLike, table: Floats) -> Floats:
    row = as_floats(name, values).filled(np.inf).ravel()
    if len(row) not in (1, table.shape[1]) or not np.isfinite(row).all():
        raise ValueError(f"{name} must be one finite number, or one for each checkpoint")
    return np.broadcast_to(row, table.shape[1])


def _estimate_of(table: Floats, statistic: Statistic) -> Estimate:
    if len(table) < 2:
        raise ValueError("a single run gives no error bar: pass 8 or more, one in each row")
    if statistic.level is not None:
        return quantile_of(table, statistic.level)
    return mean_of(table) if statistic.name == "mean" else geometric_mean_of(table)


def judge_estimate(
    estimate: Estimate,
    limits: dict[int, Floats],
    subject: str,
    n: ArrayLike | None,
    runs: int,
    alpha: float,
    is_exact: bool = False,
) -> ContrastResult:
    """`limits` maps +1 to the most that the estimate may be, and -1 to the least."""
    require_alpha(alpha)
    points = len(estimate.value)
    share = alpha / (points * len(limits))
    broken, unsure = np.zeros(points, bool), np.zeros(points, bool)
    overshoot = np.full(points, -np.inf)
    for side, limit in limits.items():
        edge = side * limit + ROUNDING * np.abs(limit)
        broken |= side * estimate.limit(-side, share) > edge
        unsure |= side * estimate.limit(side, PASSING_ALPHA) > edge
        overshoot = np.fmax(overshoot, _relative(side * estimate.value, side * limit))

    if runs < MIN_RUNS and not is_exact:
        verdict, among = Verdict.INCONCLUSIVE, np.ones(points, bool)
        opening = f"Too few runs: a verdict needs {MIN_RUNS}."
    elif broken.any():
        verdict, among = Verdict.VIOLATED, broken
        opening = f"Broken at {broken.sum()} of {points} checkpoints." * (points > 1)
    elif unsure.any():
        verdict, among = Verdict.INCONCLUSIVE, unsure
        is_censored = not np.isfinite(estimate.value[unsure]).all()
        opening = "Censored runs leave it unknown." if is_censored else "Too noisy to decide."
    else:
        verdict, among = Verdict.CONSISTENT, np.ones(points, bool)
        opening = f"Holds at all {points} checkpoints." * (points > 1)

    at = int(np.flatnonzero(among)[overshoot[among].argmax()])
    place = f"column {at}" if n is None else number(np.ravel(n)[at])
    where = f"At the worst one ({place}), the" if points > 1 else "The"
    low, high = (number(end[at]) for end in estimate.interval)
    interval = "" if is_exact else f" (95% interval {low} to {high})"
    ends = [number(limits[side][at]) for side in sorted(limits)]
    allowed = f"at {'most' if +1 in limits else 'least'} {ends[0]}"
    if len(ends) > 1:
        allowed = ends[0] if ends[0] == ends[1] else " to ".join(ends)
    reason = (
        f"{opening} {where} {subject} over {counted(runs, 'run')} is "
        f"{number(estimate.value[at])}{interval}, where the claim allows {allowed}."
    )
    return ContrastResult(verdict, reason.strip(), estimate, subject)


def _relative(value: Floats, limit: Floats) -> Floats:
    """How far a value exceeds its limit, on one scale for limits that span many decades."""
    with np.errstate(invalid="ignore"):
        relative = (value - limit) / (np.abs(value) + np.abs(limit))
    return np.where(limit == 0, value, np.where(np.isinf(value), np.sign(value), relative))
