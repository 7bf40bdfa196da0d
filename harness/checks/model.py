"""The one model of a curve, which gives a distribution for the slope that the curve ends with.

    local slope = a limit + a part that fades + a part that emerges + bumps + sampling noise

Given the parts' sizes and shapes, all is Gaussian. Those are unknown, so fixed draws from a prior
are weighted by how well each explains the curve. Gauss-Richardson extrapolation (Oates, Karvonen,
Teckentrup, Strocchi and Niederer, 2024) is a near relative.
"""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtr

from ..core.runs import Floats

DRAWS = 256
FINEST = 1e-3  # no logarithm counts as more exact than this, or one draw would take all the weight
SKEW = 3  # errors are skewed, so it takes this many runs to make one degree of freedom
STEADYING_RUNS = 100  # with so many runs, half of the covariance is the sample's own


class _Part(NamedTuple):
    """Sizes are slopes, and rates are per unit of ln n. Both are uniform on a log scale."""

    chance: float
    drawn: float  # its share of the draws, which is larger so that its many shapes are covered
    sizes: tuple[float, float]
    rates: tuple[float, float] = (1.0, 1.0)
    lengths: tuple[float, float] = (1.0, 1.0)  # over which it may stray from its shape


# These were chosen on the textbook study's first set, the calibration's curves and the catalogue.
FADING = _Part(0.95, 0.5, sizes=(0.0075, 4.0), rates=(0.3, 12.0), lengths=(1.4, 5.0))
KNEE = _Part(0.05, 0.5, sizes=(0.55, 1.4), rates=(0.4, 3.5), lengths=(8.5, 30.0))  # flat at first
EMERGING = _Part(0.025, 0.25, sizes=(0.005, 2.0), rates=(0.3, 4.0))
BUMPS = _Part(0.3, 0.25, sizes=(0.002, 1.0))
KNEE_BEYOND = 1.0  # a knee may lie so far beyond the range

# A Kronecker sequence fills the cube evenly, and is the same with every version of NumPy.
_CUBE = (np.arange(1, DRAWS + 1) * np.sqrt([[2], [3], [5], [7], [11], [13], [17]]) % 1)[..., None]
_NORMAL = ndtri((np.arange(9) + 0.5) / 9)


@dataclass(frozen=True)
class Slope:
    """The slope that is left when the fading part is gone, as a normal law for each draw."""

    weights: Floats
    means: Floats
    errors: Floats
    degrees: float  # of freedom, which give the tails of an error that few runs have measured
    bumps: float  # the likely size of the bumps, in the logarithm
    log_odds: dict[int, float]  # by side, for the other shape against a slope of 0 or inside it

    @cached_property
    def _middle(self) -> Floats:
        """Give the median and the interval that holds 68%, which a few wild draws do not move."""
        values = (self.means[:, None] + self.errors[:, None] * _NORMAL).ravel()
        order = np.argsort(values)
        shares = np.cumsum(np.repeat(self.weights, len(_NORMAL))[order]) / len(_NORMAL)
        return np.interp([0.16, 0.5, 0.84], shares, values[order])

    @property
    def estimate(self) -> float:
        return float(self._middle[1])

    @property
    def error(self) -> float:
        return float(self._middle[2] - self._middle[0]) / 2

    def above(self, level: float, side: int = 1) -> float:
        """Give the chance that side times the slope is above a level."""
        return float(self.weights @ stdtr(self.degrees, (side * self.means - level) / self.errors))


class _Prior(NamedTuple):
    log_weights: Floats  # (draws,)
    kernels: Floats  # (draws, slopes, slopes)
    emerging: Floats  # (draws, slopes) its shape, with a size that is standard normal
    bumps: Floats  # (draws,)
    to_slopes: Floats  # (slopes, points)


def _between(ends: tuple[float, float], share: Floats) -> Floats:
    return ends[0] * (ends[1] / ends[0]) ** (share % 1)


@lru_cache(maxsize=32)
def _prior(points: tuple[float, ...], ahead: tuple[float, ...] = ()) -> _Prior:
    """`ahead` are points beyond the range, to which its parts are continued."""
    x, last = np.array(points + ahead) - points[0], len(points) - 1
    u, to_slopes = (x[1:] + x[:-1]) / 2, np.diff(np.eye(len(x)), axis=0) / np.diff(x)[:, None]
    size, rate, length, knee, emerges, bumpy, late_rate = _CUBE
    knee, emerges, bumpy = knee / KNEE.drawn, emerges / EMERGING.drawn, bumpy / BUMPS.drawn
    log_weights = sum(
        np.log(np.where(share < 1, part.chance / part.drawn, (1 - part.chance) / (1 - part.drawn)))
        for part, share in [(KNEE, knee), (EMERGING, emerges), (BUMPS, bumpy)]
    )
    # A second term that fades as n^-r can change the slope by r at most.
    rates = np.where(knee < 1, _between(KNEE.rates, rate), _between(FADING.rates, rate))
    past_knee = np.logaddexp(0, rates * (u - knee * (x[last] + KNEE_BEYOND)))
    fading = rates * np.where(
        knee < 1,
        _between(KNEE.sizes, size) * np.exp(-past_knee),
        _between(FADING.sizes, size) * np.exp(-rates * u),
    )
    lengths = np.where(knee < 1, _between(KNEE.lengths, length), _between(FADING.lengths, length))
    emerging = np.exp(_between(EMERGING.rates, late_rate) * np.minimum(u - u[last - 1], 0.5))
    emerging *= _between(EMERGING.sizes, emerges) * (emerges < 1)
    bumps = np.hypot(FINEST, _between(BUMPS.sizes, bumpy) * (bumpy < 1))
    smooth = np.exp(-0.5 * ((u[:, None] - u) / lengths[..., None]) ** 2)
    kernels = fading[..., None] * fading[:, None] * smooth + emerging[..., None] * emerging[:, None]
    kernels += bumps[..., None] ** 2 * (to_slopes @ to_slopes.T)
    return _Prior(np.ravel(log_weights), kernels, emerging, bumps.ravel(), to_slopes)


def fit(x: Floats, y: Floats, covariance: Floats, runs: int, other: Floats | None = None) -> Slope:
    """Fit the curve y against x. `other` is a shape, such as a logarithm, that y may also hold."""
    prior, count = _prior(tuple(x.tolist())), len(x) - 1
    last = prior.emerging[:, -1]
    # One factorisation of the bordered kernel whitens all four columns.
    bordered = np.zeros((DRAWS, count + 4, count + 4))
    bordered[:, :count, :count] = prior.kernels + prior.to_slopes @ covariance @ prior.to_slopes.T
    shape = prior.to_slopes @ (0 * x if other is None else other)
    bordered[:, count:-1, :count] = [prior.to_slopes @ y, np.ones(count), shape]
    bordered[:, -1, :count] = prior.emerging * last[:, None]
    bordered[:, range(count, count + 4), range(count, count + 4)] = 1e100
    factor = np.linalg.cholesky(bordered)
    slopes, ones, shape, at_end = factor[:, count:, :count].transpose(1, 0, 2)

    level = prior.log_weights - np.log(factor.diagonal(0, 1, 2)[:, :count]).sum(axis=1)
    precision = np.vecdot(ones, ones)
    limit = np.vecdot(slopes, ones) / precision  # its prior is flat
    misfit = slopes - limit[:, None] * ones
    evidence = level - 0.5 * (np.vecdot(misfit, misfit) + np.log(precision / (2 * np.pi)))
    variance = last**2 - np.vecdot(at_end, at_end) + (1 - np.vecdot(at_end, ones)) ** 2 / precision
    weights = np.exp(evidence - np.logaddexp.reduce(evidence))

    def exactly(multiple: float) -> float:
        left = slopes - multiple * shape
        return np.logaddexp.reduce(level - 0.5 * np.vecdot(left, left))

    def log_odds(side: int) -> float:
        inside = np.log(ndtr(-side * limit * np.sqrt(precision)) + 1e-300)
        holds = np.logaddexp(exactly(0), np.logaddexp.reduce(evidence + inside))
        return float(np.logaddexp(exactly(side), exactly(side / 2)) - np.log(2) - holds)

    return Slope(
        weights,
        means=limit + np.vecdot(at_end, misfit),
        errors=np.sqrt(np.maximum(variance, 1e-12)),
        degrees=runs / SKEW if runs > 1 else 1e3,
        bumps=float(weights @ prior.bumps),
        log_odds={} if other is None else {side: log_odds(side) for side in (1, -1)},
    )


def precisions(x: Floats, covariance: Floats) -> tuple[Floats, Floats]:
    """Give a level and a precision P for each draw, which say how well it explains a curve y.

    If y ends flat and has the slopes s, the logarithm of that weight is level - s P s / 2.
    """
    prior = _prior(tuple(x.tolist()))
    factor = np.linalg.cholesky(prior.kernels + prior.to_slopes @ covariance @ prior.to_slopes.T)
    level = prior.log_weights - np.log(factor.diagonal(0, 1, 2)).sum(axis=1)
    inverse = np.linalg.inv(factor)
    return level, inverse.mT @ inverse


def outlook(x: Floats, covariance: Floats, at: float) -> tuple[Floats, Floats]:
    """Give `gain` and a variance for each draw. A curve y that ends flat is gain @ y at a point."""
    ahead = np.linspace(x[-1], at, 9)[1:] if at > x[-1] + 1e-6 else x[:0]
    prior, count = _prior(tuple(x.tolist()), tuple(ahead.tolist())), len(x) - 1
    edges, to_slopes = np.append(x, ahead), prior.to_slopes[:count, : len(x)]
    way = np.clip(at, edges[:-1], edges[1:]) - np.clip(x[-1], edges[:-1], edges[1:])
    seen = prior.kernels[:, :count, :count] + to_slopes @ covariance @ to_slopes.T
    shared = (way @ prior.kernels)[:, :count] - to_slopes @ covariance[-1]
    gain = np.linalg.solve(seen, shared[..., None])[..., 0]
    variance = way @ prior.kernels @ way + covariance[-1, -1] - np.vecdot(gain, shared)
    return gain @ to_slopes + (x == x[-1]), np.maximum(variance, FINEST**2)


def steadied(covariance: Floats, counts: NDArray[np.intp]) -> Floats:
    """Pull a covariance toward a smooth one. From few runs, some directions only seem certain."""
    sharing = np.maximum.outer(counts, counts)  # times which it is that of single runs
    single, index = covariance * sharing, np.arange(len(covariance))
    variances = np.diag(single)
    if len(index) < 4 or not np.median(variances) > 0:
        return covariance
    variances = np.maximum(variances, 0.05 * np.median(variances))
    trend = np.exp(np.polyval(np.polyfit(index, np.log(variances), 2, w=counts**0.5), index))
    scale = np.sqrt(trend * np.mean(variances / trend))
    correlation = single / np.sqrt(np.outer(variances, variances))
    lags = abs(index[:, None] - index)
    near = np.clip(correlation[lags == 1].mean(), 0, 0.9999)
    far = np.clip(correlation[lags >= len(index) // 2].mean(), 0, near)
    smooth = (far + (1 - far) * ((near - far) / (1 - far)) ** lags) * np.outer(scale, scale)
    own = np.sqrt(counts / (STEADYING_RUNS + counts))
    rest = np.sqrt(1 - own**2)
    return covariance * np.outer(own, own) + smooth * np.outer(rest, rest) / sharing
