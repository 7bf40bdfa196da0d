"""What is taken over the runs at each checkpoint: a mean, a geometric mean or a quantile."""

from dataclasses import dataclass
from functools import lru_cache
from numbers import Real

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr, stdtrit

from ..core.runs import Floats


@dataclass(frozen=True)
class Statistic:
    name: str
    level: float | None = None  # set for a quantile

    @classmethod
    def parse(cls, statistic: str | float) -> "Statistic":
        if isinstance(statistic, str | Real) and statistic in _NAMED:
            return _NAMED[statistic]
        if isinstance(statistic, Real) and 0 < float(statistic) < 1:
            return cls(f"{statistic:g} quantile", float(statistic))
        raise ValueError(
            'statistic must be "mean", "geometric", "median" or a quantile level such as 0.9, '
            f"not {statistic!r}"
        )


MEAN = Statistic("mean")
WORST = Statistic("worst value")  # for limits that every single run must keep
IN_PROBABILITY = Statistic("0.9 quantile", 0.9)
_NAMED: dict[object, Statistic] = {"mean": MEAN, "all": WORST}
_NAMED |= dict.fromkeys(["geometric", "geometric mean"], Statistic("geometric mean"))
_NAMED |= dict.fromkeys(["median", 0.5], Statistic("median", 0.5))


@lru_cache(maxsize=1024)
def t_quantile(degrees: float, alpha: float) -> float:
    """Give the value that Student's t exceeds with probability alpha."""
    return -float(stdtrit(degrees, alpha))


def confidence_rank(level: float, runs: int, side: int, alpha: float) -> int:
    """Give the rank of a one-sided bound on a quantile, for any law: above it for side +1.

    Ranks count from 1. It is 0 or runs + 1 where the runs are too few for that confidence.
    """
    if side > 0:
        return runs + 1 - confidence_rank(1 - level, runs, -1, alpha)
    return int(np.searchsorted(bdtr(np.arange(runs), runs, level), alpha))


def counts_of(values: Floats) -> NDArray[np.intp]:
    return np.sum(~np.isnan(values), axis=0)


def totals_of(values: Floats) -> Floats:
    return np.sum(values, axis=0, where=np.isfinite(values))


def _quantile(ordered: Floats, level: float | Floats) -> Floats:
    ranks = np.maximum(1, np.ceil(level * counts_of(ordered) - 1e-9)).astype(np.intp)
    return np.take_along_axis(ordered, ranks[None] - 1, axis=0)[0]


def quantiles_of(values: Floats, levels: tuple[float, ...]) -> list[Floats]:
    ordered = np.sort(values, axis=0)
    return [_quantile(ordered, level) for level in levels]


def point_estimate(values: Floats, statistic: Statistic) -> Floats:
    """Take the statistic over the first axis, leaving out what is missing."""
    if statistic.level is not None:
        return _quantile(np.sort(values, axis=0), statistic.level)
    with np.errstate(all="ignore"):
        if statistic != MEAN:
            return np.exp(point_estimate(np.log(values), MEAN))
        counts = counts_of(values)
        return np.sum(values / counts, axis=0, where=~np.isnan(values)) * (counts / counts)


def linearised(values: Floats, level: Floats | float | None) -> tuple[Floats, Floats]:
    """Give a mean or a quantile, and each run's pull on it. The pulls' products are its covariance.

    This is the delta method. A quantile's density comes from the runs on either side of it.
    """
    counts = counts_of(values)
    with np.errstate(all="ignore"):
        if level is None:
            pulls = values - (centre := point_estimate(values, MEAN))
        else:
            ordered = np.sort(values, axis=0)
            centre, finite = _quantile(ordered, level), np.where(np.isinf(values), np.nan, values)
            step = 0.6 * counts**-0.2 * np.sqrt(level * (1 - level))
            step = np.minimum(step, 0.95 * np.minimum(level, 1 - level))
            low = np.fmax(_quantile(ordered, level - step), np.fmin.reduce(finite))
            high = np.fmin(_quantile(ordered, level + step), np.fmax.reduce(finite))
            is_above = np.where(np.isnan(values), np.nan, values > centre)
            pulls = (is_above - point_estimate(is_above, MEAN)) * (high - low) / (2 * step)
        pulls /= np.sqrt(counts * (counts - 1.0))
    return centre, np.where(np.isfinite(pulls), pulls, 0.0)


def linearised_log(
    values: Floats, statistic: Statistic, level: Floats | float | None
) -> tuple[Floats, Floats]:
    """Give the logarithm of the statistic's size, and each run's pull on that."""
    with np.errstate(all="ignore"):
        if statistic != MEAN:
            return linearised(np.log(values), level)
        mean, pulls = linearised(values, None)
        return np.log(np.abs(mean)), np.where(pulls == 0, 0.0, pulls / mean)


def evening_out(
    statistic: Statistic, level: Floats | float | None, counts: NDArray[np.intp], pulls: Floats
) -> Floats:
    """Give what a logarithm lacks because its point has fewer runs than the best one.

    The logarithm of a mean of few runs is too low, and so is the run that is taken for a quantile.
    That would tilt a curve whose number of runs changes along it.
    """
    runs, most = np.maximum(counts, 1), max(1, counts.max(initial=0))
    variances = np.sum(pulls**2, axis=0)
    if level is None:
        return variances / 2 * (1 - runs / most) * (statistic == MEAN)
    own, best = ((np.ceil(level * n - 1e-9) - 1 / 3) / (n + 1 / 3) for n in (runs, most))
    return (best - own) * np.sqrt(variances * runs / (level * (1 - level)))
