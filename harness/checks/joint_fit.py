"""Single runs at points on no grid, as in a scaling law E + A/N^a + B/D^b.

No line of checkpoints exists there for the model of a curve, so all exponents are fitted at once.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations_with_replacement

import numpy as np
from scipy.special import fdtrc

from ..core.named import Forecast
from ..core.runs import Floats
from .statistic import t_quantile
from .thresholds import ROUGH

MISFIT_ALPHA = 1e-3
RESTRAINT = 1e-3  # pulls a coefficient that the data leave open, so that its error is large


@dataclass(frozen=True)
class Term:
    """A constant times exp(logs), times a free power of each of its axes."""

    logs: Floats | float
    axes: Sequence[str]


@dataclass(frozen=True)
class JointFit:
    """The values as a limit plus a sum of terms. An axis has one free power in all of them."""

    sizes: Mapping[str, Floats]  # the logarithm of each axis's size that grows, at each point
    values: Floats
    terms: Sequence[Term]
    has_limit: bool
    straight: "JointFit | None" = None  # if this one's powers may change along their axes

    @property
    def may_bend(self) -> bool:
        return self.straight is not None

    @cached_property
    def names(self) -> list[str]:
        return [name for name in self.sizes if any(name in term.axes for term in self.terms)]

    @cached_property
    def bending(self) -> "JointFit":
        """Give the same terms with powers that may change, and are then those at the axes' ends."""
        return replace(self, straight=self)

    def _term_logs(self, theta: Floats, sizes: Mapping[str, Floats]) -> Floats:
        """The parameters are the terms' constants, the powers, any bends, and any limit."""
        constants, powers, bends = np.split(theta, np.cumsum([len(self.terms), len(self.names)]))
        factors = {}
        for index, name in enumerate(self.names):
            x = sizes[name] - self.sizes[name].max()
            factors[name] = powers[index] * x + (bends[index] * x**2 if self.may_bend else 0)
        parts = (term.logs + sum(factors[name] for name in term.axes) for term in self.terms)
        return np.array([constant + part for constant, part in zip(constants, parts, strict=True)])

    def _fitted(self, theta: Floats, sizes: Mapping[str, Floats]) -> Floats:
        gap = np.exp(np.minimum(np.logaddexp.reduce(self._term_logs(theta, sizes)), 300))
        return gap + self.has_limit * theta[-1] * np.ptp(self.values)

    @cached_property
    def _scale(self) -> Floats:
        """Errors count relative to the values, or with a limit of either sign, to their spread."""
        lowest = self.values.min()
        return self.values if lowest > 0 else self.values - lowest + np.ptp(self.values)

    @cached_property
    def _solution(self) -> tuple[Floats, Floats, Floats]:
        """Give the parameters, their covariance, and the relative residuals."""
        from scipy.optimize import least_squares  # most verdicts need not wait for this import

        lowest, spread, count = self.values.min(), np.ptp(self.values), len(self.values)

        def start(limit: float, power: float) -> Floats:
            powers = [power * self._direction(name) for name in self.names]
            rest = [limit / spread] * self.has_limit
            theta = np.array([*[0.0] * len(self.terms), *powers, *rest])
            share = np.log((self.values - limit) / len(self.terms))
            theta[: len(self.terms)] = np.median(share - self._term_logs(theta, self.sizes), axis=1)
            return theta

        def misses(theta: Floats, first: Floats) -> Floats:
            relative = (self._fitted(theta, self.sizes) - self.values) / self._scale
            return np.append(relative, RESTRAINT**2 * (theta - first))

        limits = [lowest - share * spread for share in (0.01, 0.3)] if self.has_limit else [0.0]
        if self.straight:
            at = len(self.terms) + len(self.names)
            starts = [np.insert(self.straight._solution[0], at, np.zeros(len(self.names)))]
        else:
            starts = [start(limit, power) for limit in limits for power in (0.0, -0.3, 0.3, 1.0)]
        fits = [least_squares(misses, first, args=(first,), max_nfev=200) for first in starts]
        best = min(fits, key=lambda each: each.cost)
        # The sandwich estimate HC3 allows for noise whose size changes from point to point.
        pulls, left = np.linalg.pinv(best.jac, rcond=1e-14), best.fun[:count]
        leverage = np.minimum(np.einsum("ij,ji->i", best.jac, pulls)[:count], 0.99)
        sizes = np.append(left / (1 - leverage), np.full(len(best.x), left.std() + RESTRAINT**2))
        return best.x, (pulls * sizes**2) @ pulls.T, left

    def _direction(self, name: str) -> float:
        return float(np.sign(np.cov(self.sizes[name], self.values)[0, 1]))

    @property
    def degrees(self) -> int:
        return len(self.values) - len(self._solution[0])

    def power(self, name: str) -> tuple[float, float]:
        """Give an axis's free power, and its standard error."""
        (theta, covariance, _), index = self._solution, len(self.terms) + self.names.index(name)
        return float(theta[index]), math.sqrt(covariance[index, index])

    @property
    def constants(self) -> list[float]:
        """Give each term's factor."""
        ends = {name: self.power(name)[0] * self.sizes[name].max() for name in self.names}
        pairs = zip(self._solution[0], self.terms, strict=False)
        return [math.exp(min(c - sum(ends[k] for k in term.axes), 700)) for c, term in pairs]

    @property
    def limit(self) -> Forecast:
        theta, covariance, _ = self._solution
        reach = t_quantile(self.degrees, 0.025) * math.sqrt(covariance[-1, -1])
        spread = self.has_limit * float(np.ptp(self.values))
        return Forecast(*(float(theta[-1] + each) * spread for each in (0, -reach, reach)))

    @property
    def score(self) -> float:
        """Give the logarithm of its evidence, by Schwarz's criterion."""
        theta, _, left = self._solution
        return -len(left) / 2 * math.log(left @ left + 1e-20) - len(theta) / 2 * math.log(len(left))

    @cached_property
    def is_misfit(self) -> bool:
        """Say whether a smooth surface explains a large part of what the terms leave."""
        left, gaps = self._solution[2], abs(self.values - self.limit.estimate)
        columns = [np.ones(len(left)), *((x - x.mean()) / x.std() for x in self.sizes.values())]
        surface = np.transpose([a * b for a, b in combinations_with_replacement(columns, 2)])
        smooth = surface @ np.linalg.lstsq(surface, left)[0]
        if (rest := self.degrees - surface.shape[1]) < 1:
            return True
        ratio = smooth @ smooth / surface.shape[1] / (np.sum((left - smooth) ** 2) / rest + 1e-30)
        is_large = np.quantile(abs(smooth) * self._scale / (gaps + 1e-300), 0.95) > ROUGH / 2
        return bool(is_large and fdtrc(surface.shape[1], rest, ratio) < MISFIT_ALPHA)

    def at(self, sizes: Mapping[str, Floats]) -> tuple[Floats, Floats]:
        """Give the fitted values at these points, and their standard errors."""
        theta, covariance, _ = self._solution
        value, steps = self._fitted(theta, sizes), 1e-6 * np.eye(len(theta))
        slopes = np.array([(self._fitted(theta + step, sizes) - value) / 1e-6 for step in steps])
        return value, np.sqrt(abs(np.einsum("ip,ij,jp->p", slopes, covariance, slopes)))
