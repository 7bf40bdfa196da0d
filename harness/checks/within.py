"""Holding an estimate within limits at every point.

It is violated if a confidence bound at alpha, shared among the points, is outside; and consistent
if every 95% bound is inside.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ..core.remarks import remark
from ..core.runs import Floats, Runs
from ..core.sharpness import Sight
from ..core.verdict import Cause, Verdict
from ..result import Result, decided, undecided
from .copies import Copies, find_copies
from .grid_claim import point_at
from .intervals import Estimate
from .options import RateOptions
from .statistic import counts_of
from .thresholds import MIN_RUNS, PASSING_ALPHA, ROUNDING

Limits = dict[int, Floats]  # +1 for the most that the estimate may be, and -1 for the least


def within(
    subject: str,
    estimate: Estimate,
    runs: Runs,
    limits: Limits,
    options: RateOptions,
    grounds: tuple[str, str] = ("within", "beyond"),
) -> Result:
    """The estimate and the limits are flat, with the points that the runs have measured."""
    is_measured = ~np.isnan(runs.values).all(axis=0)
    may_repeat = estimate.is_exact or options.timing  # as bytes of memory do
    copies = Copies(1) if may_repeat else find_copies(runs.values[:, is_measured])
    counts, places = counts_of(runs.values)[is_measured], np.argwhere(is_measured)
    points, count = len(estimate.value), int(counts.min())

    def reach(side: int, alpha: float) -> Floats:
        """Give a confidence bound, which is wider where runs are copies of one another."""
        plain = estimate.limit(side, alpha)
        with np.errstate(invalid="ignore"):
            wider = plain + (math.sqrt(copies.inflation) - 1) * (plain - estimate.value)
        return np.where(np.isfinite(wider), wider, plain)

    broken, unsure, overshoot = np.zeros(points, bool), np.zeros(points, bool), -np.inf
    for side, limit in limits.items():
        edge, slack = side * limit + ROUNDING * np.abs(limit), options.tolerance * np.abs(limit)
        broken |= side * reach(-side, options.alpha / points / len(limits)) > edge
        unsure |= side * reach(side, options.passing_alpha) > edge + slack
        overshoot = np.fmax(overshoot, _relative(side * estimate.value, side * limit))

    among, where = np.ones(points, bool), {"subject": subject, "points": points}
    if (count < MIN_RUNS or 1 < copies.distinct < MIN_RUNS) and not estimate.is_exact:
        result = undecided(Cause.TOO_FEW_RUNS, "few-runs", needed=MIN_RUNS)
    elif (among := broken).any():
        result = decided(Verdict.VIOLATED, grounds[1], broken=int(broken.sum()), **where)
        result = result.remarking("check-constants")
    elif not np.isfinite(estimate.value[among := unsure]).all():
        result = undecided(Cause.CENSORED, "unknown-value", subject=subject)
    elif unsure.any():
        result = undecided(Cause.NOISE, "near-limit")
    else:
        among = ~unsure
        result = decided(Verdict.CONSISTENT, grounds[0], tolerance=options.tolerance, **where)
    at = int(np.flatnonzero(among)[np.asarray(overshoot)[among].argmax()])
    doubted = [point_at(runs.axes, each) for each in places[np.flatnonzero(unsure)[:100]]]
    if result.verdict == Verdict.VIOLATED:
        result = replace(result, worst=point_at(runs.axes, places[at]))
    found = {"runs": len(runs.values), "measured": runs, "notes": [*copies.notes]}
    return replace(result, doubted=doubted, **found).remarking(
        "limits",
        subject=subject,
        value=float(estimate.value[at]),
        interval=None if estimate.is_exact else [reach(side, 0.025)[at] for side in (-1, 1)],
        allowed={side: float(limit[at]) for side, limit in limits.items()},
        place=point_at(runs.axes, places[at]) if points > 1 else {},
        runs=int(counts[at]),
    )


def _relative(value: Floats, limit: Floats) -> Floats:
    """Say how far a value exceeds its limit, on one scale for limits that span many decades."""
    with np.errstate(invalid="ignore"):
        relative = (value - limit) / (np.abs(value) + np.abs(limit))
    return np.where(limit == 0, value, np.where(np.isinf(value), np.sign(value), relative))


def nearest_factors(estimate: Estimate, limits: Limits) -> Iterator[Sight]:
    """Give the factor between each bound and the estimate, where they are nearest."""
    names = {-1: "lower bound", +1: "upper bound"} if len(limits) > 1 else {}
    is_zero = estimate.value == 0
    values = np.where(is_zero, estimate.limit(+1, PASSING_ALPHA), estimate.value)
    for side, bound in sorted(limits.items()):
        with np.errstate(divide="ignore", invalid="ignore"):
            factors = np.where(
                usable := (bound > 0) & (values >= 0), (bound / values) ** side, np.inf
            )
        if not usable.any():
            gap = abs(float(np.min(side * (bound - estimate.value))))
            yield Sight("difference", gap, remark("distance", distance=gap))
        elif not 0 < (factor := factors[at := factors.argmin()]) < np.inf:
            yield Sight("factor", math.inf, remark("no-factor"))
        else:
            how = {"is_larger": bound[at] >= values[at], "is_least": bool(is_zero[at] and side > 0)}
            how |= {"name": names.get(side, "bound"), "has_places": len(bound) > 1}
            yield Sight("factor", factor, remark("factor", factor=factor, **how))


def least_difference(name: str, sizes: Floats, levels: Floats) -> Sight:
    """Give the difference that would show, where it is the largest share of its level."""
    if not np.isfinite(sizes).all():
        return Sight("difference", math.inf, remark("no-lead"))
    shares = sizes / np.abs(levels) if levels.all() else sizes
    size, share = sizes[shares.argmax()], shares.max() if levels.all() else None
    return Sight("difference", size, remark(name, size=size, share=share))
