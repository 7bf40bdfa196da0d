"""One-sided confidence limits on a statistic of the runs, at each checkpoint."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import stdtrit

from ..core.runs import Floats
from .statistic import MEAN, Statistic, confidence_rank, counts_of, linearised


@dataclass(frozen=True)
class Estimate:
    """`limit(side, alpha)` is above the truth for +1, and below for -1, but for a chance alpha."""

    value: Floats  # (checkpoints,)
    limit: Callable[[int, float], Floats]
    is_exact: bool = False

    @property
    def interval(self) -> tuple[Floats, Floats]:
        return self.limit(-1, 0.025), self.limit(+1, 0.025)


def exact(value: Floats) -> Estimate:
    return Estimate(value, lambda side, alpha: value, is_exact=True)


def with_error(value: Floats, error: Floats, degrees: np.ndarray | int) -> Estimate:
    """Give Student's limits. A value that is not finite, or rests on one run, has none."""
    is_known = np.isfinite(value) & (np.asarray(degrees) > 0)

    def limit(side: int, alpha: float) -> Floats:
        reach = -stdtrit(np.maximum(degrees, 1), alpha) * error
        return np.where(is_known, np.nan_to_num(value) + side * reach, side * np.inf)

    return Estimate(value, limit)


def estimate_of(
    values: Floats, statistic: Statistic = MEAN, levels: Floats | None = None
) -> Estimate:
    """Leave out missing values. A censored one leaves a mean unknown."""
    if statistic.level is not None:
        own = np.full(values.shape[1], statistic.level)
        return _quantile_of(values, own if levels is None else levels)
    if statistic == MEAN:
        mean, pulls = linearised(values, None)
        return with_error(mean, np.linalg.norm(pulls, axis=0), counts_of(values) - 1)
    if np.any(values <= 0):
        raise ValueError("a geometric mean needs positive values")
    logs = estimate_of(np.log(values))
    return Estimate(np.exp(logs.value), lambda side, alpha: np.exp(logs.limit(side, alpha)))


def _quantile_of(values: Floats, levels: Floats) -> Estimate:
    """Take the limits from order statistics, which hold for any law."""
    ordered, counts, rank_of = np.sort(values, axis=0), counts_of(values), cache(confidence_rank)

    def limit(side: int, alpha: float) -> Floats:
        pairs = zip(levels.tolist(), counts.tolist(), strict=True)
        ranks = np.array([rank_of(level, count, side, alpha) for level, count in pairs])
        found = ordered[np.clip(ranks - 1, 0, len(values) - 1), np.arange(len(ranks))]
        return np.where((ranks < 1) | (ranks > counts), side * np.inf, found)

    return Estimate(linearised(values, levels)[0], limit)


def difference_of(first: Floats, second: Floats, statistic: Statistic, is_paired: bool) -> Estimate:
    """Estimate the first's statistic less the second's. Means get Student's or Welch's limits."""
    with np.errstate(all="ignore"):
        (a, of_a), (b, of_b) = (_with_pulls(values, statistic) for values in (first, second))
        m, n = counts_of(first), counts_of(second)
        if is_paired:
            return with_error(a - b, np.linalg.norm(of_a - of_b, axis=0), np.minimum(m, n) - 1)
        u, v = np.sum(of_a**2, axis=0), np.sum(of_b**2, axis=0)
        degrees = np.nan_to_num((u + v) ** 2 / (u**2 / (m - 1) + v**2 / (n - 1)), nan=1.0)
        return with_error(a - b, np.sqrt(u + v), degrees * (np.minimum(m, n) > 1))


def _with_pulls(values: Floats, statistic: Statistic) -> tuple[Floats, Floats]:
    if statistic == MEAN or statistic.level is not None:
        return linearised(values, statistic.level)
    logs, pulls = linearised(np.log(values), None)
    return np.exp(logs), np.exp(logs) * pulls


def proportion_of(events: Floats) -> Estimate:
    """Give Clopper and Pearson's limits."""
    from statsmodels.stats.proportion import proportion_confint  # a second to import

    def limit(side: int, alpha: float) -> Floats:
        ends = proportion_confint(events.sum(axis=0), len(events), 2 * alpha, method="beta")
        return np.atleast_1d(np.asarray(ends[side > 0], dtype=np.float64))

    return Estimate(events.mean(axis=0), limit)
