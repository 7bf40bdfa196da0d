"""How running times are read. They differ from errors in three ways.

Noise only adds, so a low quantile is judged. Caches bend the curve, which counts as doubt and
widens the margins. And each call has a fixed cost, which can hide the growth.
"""

import math
from dataclasses import replace

import numpy as np

from ...bounds.rate import Rate
from ..core.runs import Curve, Floats
from ..core.verdict import Cause, Verdict
from ..result import Result, decided
from .statistic import Statistic
from .thresholds import TIMING

LOWER_QUARTILE = Statistic("lower quartile", 0.25)
JITTER, WANDER = 0.08, 0.1  # of each logarithm, and of their random walk over a unit of ln n
AS_IF_RUNS = 100  # this doubt is assumed and not measured, so its tails are normal
GROWN = 3.0  # the factor by which a cost must rise, to stand clear of its fixed part
FIXED_SHARE = 0.8  # of the least cost, which is taken off to see the growth at the end
RISING = 0.23  # an excess at the end that may be the start of a square, if it still grows
SUSTAINED = 6.0  # the last factor of n, over which a higher power must show
LARGE = 1e5  # a size at which no fixed cost hides a square


def with_caches(curve: Curve) -> Curve:
    x = np.log(curve.n / curve.n[0])
    own = np.minimum(np.diag(curve.covariance), 0.3**2) + JITTER**2
    walk = WANDER**2 * np.minimum.outer(x, x)
    return replace(curve, covariance=np.diag(own) + walk, runs=AS_IF_RUNS)


def as_for_timings(answer: Result, curve: Curve, rate: Rate, side: int) -> Result:
    """Allow for a fixed cost, and for a small square that takes over only at the end."""
    x, logs = np.log(curve.n), curve.logs - curve.logs.min()
    if logs[-1] < math.log(GROWN):
        is_hiding = bool(answer) and side > 0 and rate.exponent > 0 and curve.n[-1] < LARGE
        is_hiding |= answer.verdict == Verdict.VIOLATED and side < 0
        return answer.withheld(Cause.DRIFT, "fixed-cost") if is_hiding else answer
    if side < 0 or rate.exponential:
        return answer

    def excesses(y: Floats, factor: float) -> Floats:
        first = max(0, int(np.searchsorted(x, x[-1] - math.log(factor) + 1e-9)) - 1)
        return (np.diff(y - rate.log_shape(curve.n, side)) / np.diff(x))[first:]

    last, every = excesses(logs, 2), excesses(logs, math.inf)
    is_rising = last.mean() > RISING and last[-1] > every[-max(2, len(last)) :][0]
    is_behind = excesses(np.log(np.exp(logs) - FIXED_SHARE), 3).mean() > TIMING.resolution
    if answer and (is_rising or is_behind):
        return answer.withheld(Cause.DRIFT, "may-turn", verdict=answer.verdict)
    # A cache gives way within a step or two, while a higher power keeps every step steep.
    steps = excesses(logs, SUSTAINED)
    is_steep = (
        len(steps) > 1 and steps.min() > TIMING.tolerance and steps.mean() > TIMING.resolution
    )
    if answer.cause and is_steep:
        found = decided(Verdict.VIOLATED, "steep-end", excess=float(steps.mean()))
        return replace(found, excess=answer.excess)
    return answer
