"""Holding an estimate within limits at every point.

It is violated if a confidence bound at alpha, shared among the points, is outside; and consistent
if every 95% bound is inside.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.remarks import remark, say
from ..core.runs import Floats
from ..core.sharpness import Sharpness
from ..core.verdict import Cause, Verdict
from ..core.words import sentences
from ..result import Result, decided, undecided
from .copies import Copies, find_copies
from .limits import Estimate
from .options import RateOptions
from .thresholds import MIN_RUNS, PASSING_ALPHA

ROUNDING = 1e-9  # relative; a bound that is attained must not fail by its last digits
Limits = dict[int, Floats]  # +1 for the most that the estimate may be, and -1 for the least


@dataclass(frozen=True)
class Held:
    """An estimate of the `subject` from these values, with a column for each point."""

    subject: str
    estimate: Estimate
    values: Floats
    place: Callable[[int], dict[str, Any]] = lambda _: {}
    grounds: tuple[str, str] = ("within", "beyond")

    def within(self, limits: Limits, options: RateOptions) -> Result:
        copies = Copies(1) if self.estimate.is_exact else find_copies(self.values)
        estimate, subject = self.estimate.widened(math.sqrt(copies.inflation)), self.subject
        points, count = len(estimate.value), len(self.values)
        broken, unsure = np.zeros(points, bool), np.zeros(points, bool)
        overshoot = np.full(points, -np.inf)
        for side, limit in limits.items():
            edge = side * limit + ROUNDING * np.abs(limit)
            broken |= side * estimate.limit(-side, options.alpha / points / len(limits)) > edge
            reach = side * estimate.limit(side, options.passing_alpha)
            unsure |= reach > edge + options.tolerance * np.abs(limit)
            overshoot = np.fmax(overshoot, _relative(side * estimate.value, side * limit))

        among, where = np.ones(points, bool), {"subject": subject, "points": points}
        if (count < MIN_RUNS or 1 < copies.distinct < MIN_RUNS) and not estimate.is_exact:
            result = undecided(Cause.TOO_FEW_RUNS, "few-runs", needed=MIN_RUNS)
        elif (among := broken).any():
            result = decided(Verdict.VIOLATED, self.grounds[1], broken=int(broken.sum()), **where)
            result = result.remarking("check-constants")
        elif not np.isfinite(estimate.value[among := unsure]).all():
            result = undecided(Cause.CENSORED, "unknown-value", subject=subject)
        elif unsure.any():
            result = undecided(Cause.NOISE, "near-limit")
        else:
            among = ~unsure
            result = decided(
                Verdict.CONSISTENT, self.grounds[0], tolerance=options.tolerance, **where
            )
        at = int(np.flatnonzero(among)[overshoot[among].argmax()])
        return replace(result, runs=count, notes=[*filter(None, [copies.note])]).remarking(
            "limits",
            subject=subject,
            value=float(estimate.value[at]),
            interval=None
            if estimate.is_exact
            else tuple(float(end[at]) for end in estimate.interval),
            allowed={side: float(limit[at]) for side, limit in limits.items()},
            place=self.place(at) if points > 1 else {},
            runs=count,
        )


def _relative(value: Floats, limit: Floats) -> Floats:
    """Say how far a value exceeds its limit, on one scale for limits that span many decades."""
    with np.errstate(invalid="ignore"):
        relative = (value - limit) / (np.abs(value) + np.abs(limit))
    return np.where(limit == 0, value, np.where(np.isinf(value), np.sign(value), relative))


def sharpness_of_limits(estimate: Estimate, limits: Limits) -> Sharpness:
    """Give the factor at which a bound is nearest. Of two bounds, the farther one counts."""
    names = {-1: "lower bound", +1: "upper bound"} if len(limits) > 1 else {}
    sides = [
        _nearest(estimate, side, limits[side], names.get(side, "bound")) for side in sorted(limits)
    ]
    farther = max(sides, key=lambda side: np.inf if side.value is None else side.value)
    return replace(farther, words=sentences(*(side.words for side in sides)))


def _nearest(estimate: Estimate, side: int, bound: Floats, name: str) -> Sharpness:
    is_zero = estimate.value == 0
    values = np.where(is_zero, estimate.limit(+1, PASSING_ALPHA), estimate.value)
    if not (usable := (bound > 0) & (values >= 0)).any():
        gap = abs(float(np.min(side * (bound - estimate.value))))
        return Sharpness(
            "difference", gap if np.isfinite(gap) else None, say(remark("distance", distance=gap))
        )
    with np.errstate(divide="ignore", invalid="ignore"):
        factors = np.where(usable, (bound / values) ** side, np.inf)
    if not 0 < factors[at := int(factors.argmin())] < np.inf:
        return Sharpness("factor", None, say(remark("no-factor")))
    how = {"is_larger": bound[at] >= values[at], "is_least": bool(is_zero[at] and side > 0)}
    found = remark("factor", name=name, factor=factors[at], has_places=len(bound) > 1, **how)
    return Sharpness("factor", factors[at], say(found))


def sharpness_of_difference(name: str, sizes: Floats, levels: Floats) -> Sharpness:
    """Give the difference that would show, where it is the largest share of its level."""
    if not np.isfinite(sizes).all():
        return Sharpness("difference", None, say(remark("no-lead")))
    if not sizes.any() and name == "difference":
        return Sharpness("difference", 0.0, say(remark("any-difference")))
    shares = sizes / np.abs(levels) if levels.all() else sizes
    size, share = sizes[shares.argmax()], shares.max() if levels.all() else None
    return Sharpness("difference", size, say(remark(name, size=size, share=share)))
