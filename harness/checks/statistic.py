"""What is taken over the runs at each checkpoint: a mean, a geometric mean or a quantile."""

import math
from dataclasses import dataclass
from numbers import Real

import numpy as np
from scipy.special import bdtr

from ..core.runs import Floats


@dataclass(frozen=True)
class Statistic:
    name: str
    level: float | None = None  # set for a quantile

    @classmethod
    def parse(cls, statistic: str | float) -> "Statistic":
        if statistic == "mean":
            return cls("mean")
        if statistic in ("geometric", "geometric mean"):
            return cls("geometric mean")
        if statistic in ("median", 0.5):
            return cls("median", 0.5)
        if isinstance(statistic, Real) and 0 < float(statistic) < 1:
            return cls(f"{statistic:g} quantile", float(statistic))
        raise ValueError(
            'statistic must be "mean", "geometric", "median" or a quantile level such as 0.9, '
            f"not {statistic!r}"
        )


MEAN = Statistic("mean")


def quantile_rank(level: float, runs: int) -> int:
    """Ranks count from 1."""
    return max(1, math.ceil(level * runs - 1e-9))


def confidence_rank(level: float, runs: int, side: int, alpha: float) -> int:
    """The rank of a one-sided bound on a quantile, for any law: above it for side +1.

    It is 0 or runs + 1 where the runs are too few for that confidence.
    """
    if side > 0:
        return runs + 1 - confidence_rank(1 - level, runs, -1, alpha)
    return int(np.searchsorted(bdtr(np.arange(runs), runs, level), alpha))


def order_statistic(values: Floats, rank: int) -> Floats:
    if not 1 <= rank <= len(values):
        return np.full(values.shape[1], -np.inf if rank < 1 else np.inf)
    return np.partition(values, rank - 1, axis=0)[rank - 1].copy()  # a view holds them all
