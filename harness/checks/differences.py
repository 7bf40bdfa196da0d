"""Differences between checkpoints, which remove an additive constant.

Those of a + b log n are flat on a geometric grid, and those of f* + c/n fall as 1/n.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from ...bounds.rate import Rate
from ..core.runs import Curve, Floats, Runs
from .axis import Axis
from .thresholds import CLEAR


def changes_of(runs: Runs, axis: Axis, rate: Rate | None, is_exact: bool) -> Runs:
    """Give what shows how fast runs settle, where their limit is unknown."""
    x, is_exponential = axis.turned(runs.n), bool(rate and rate.exponential)
    if len(x) < 2:
        return runs
    is_one_curve = is_exact and len(runs.axes) == 1 and not is_exponential
    if is_one_curve and turns(runs.values[0, len(x) // 2 :]) > 1:
        # A step overstates a sequence that alternates, so take the span of each doubling.
        halvings = np.arange(np.log2(x[-1] / x[0]) // 1 + 1)[::-1]
        edges = np.unique(np.searchsorted(x, x[-1] / 2**halvings * (1 - 1e-9)))
        spans = [np.ptp(runs.values[0, first : last + 1]) for first, last in pairwise(edges)]
        return replace(runs.at(edges[:-1]), values=np.reshape(spans, (1, -1)))
    lag = 1 if is_exact else max(1, len(x) // 8)  # a long lag spares noise
    earlier, later = runs.at(slice(None, -lag)), runs.at(slice(lag, None))
    with np.errstate(invalid="ignore"):
        change = np.where(np.isinf(earlier.values), np.inf, later.values - earlier.values)
    if is_exponential:  # the earlier value dwarfs the later one
        return replace(earlier, values=change)
    lengths = np.log(x[lag:] / x[:-lag]).reshape(-1, *[1] * (len(runs.axes) - 1))
    middle = {**runs.axes, runs.axis: np.sqrt(earlier.n * later.n)}
    return replace(runs, axes=middle, values=change / lengths)


def increments(curve: Curve, z: Floats, gradient: Floats, t: Floats) -> Curve:
    """Give the curve of dz/dt, on its last stretch that is clearly positive.

    z is a function of the curve's logs, and `gradient` is its derivative.
    """
    lag = max(1, len(t) // 5) if curve.runs > 1 else 1
    steps = np.eye(len(t))[lag:] - np.eye(len(t))[:-lag]
    rises, covariance = steps @ z, (steps * gradient) @ curve.covariance @ (steps * gradient).T
    is_clear = rises > CLEAR * np.sqrt(np.abs(np.diag(covariance)))
    kept = slice(np.flatnonzero(~is_clear).max(initial=-1) + 1, None)
    steps, rises = steps[kept], rises[kept]
    middles = steps @ curve.n / (steps @ np.log(curve.n))  # where a power's increment is exact
    logs, covariance = np.log(rises / (steps @ t)), covariance[kept, kept] / np.outer(rises, rises)
    return replace(curve, n=middles, logs=logs, covariance=covariance)


def turns(values: Floats) -> int:
    """Count how often a curve changes its direction."""
    with np.errstate(invalid="ignore"):
        steps = np.diff(values)
    return int(np.count_nonzero(np.diff(np.sign(steps[np.abs(steps) > 0]))))


def is_logarithmic(rate: Rate) -> bool:
    return not (rate.exponent or rate.exponential) and bool(rate.log_power or rate.loglog_power)


def rate_of_differences(rate: Rate) -> Rate:
    """A power keeps its rate, and a power of the logarithm loses one."""
    if not is_logarithmic(rate):
        return rate
    loglog_power = rate.loglog_power if rate.log_power else rate.loglog_power - 1
    return replace(rate, log_power=rate.log_power - 1, loglog_power=loglog_power)
