"""The exact cost of the best tests between a few known optima, which lower bounds are held to.

Nothing here is simulated, or shares a formula with `bounds`. A test that cannot keep its chance
of error within delta, under every optimum, has an infinite cost.
"""

import bisect
import math
from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.special import betainc

MAX_BUDGET = 2**40


def least_budget(error: Callable[[int], float], delta: float) -> float:
    budget = bisect.bisect_left(range(MAX_BUDGET), True, lo=1, key=lambda n: error(n) <= delta)
    return budget if budget < MAX_BUDGET else math.inf


def _at_least(ones: int, draws: int, mean: float) -> float:
    """Give the upper tail of the binomial law."""
    return float(betainc(ones, draws - ones + 1, mean)) if 0 < ones <= draws else float(ones <= 0)


@cache
def likelihood_ratio_budget(means: tuple[float, float], delta: float) -> float:
    """Count the draws that tell two Bernoulli means apart. By Neyman and Pearson, no fewer do."""
    low, high = sorted(means)

    def error_under_high(draws: int) -> float:
        """It says high above a count, and tosses a coin at it, so as to err by delta under low."""
        count = bisect.bisect_left(
            range(draws), True, key=lambda ones: _at_least(ones + 1, draws, low) <= delta
        )
        false_alarms, hits = (
            [_at_least(ones, draws, mean) for ones in (count + 1, count)] for mean in (low, high)
        )
        return 1 - float(np.interp(delta, false_alarms, hits))

    return least_budget(error_under_high, delta)


def elimination_budget(mean: float, points: int, delta: float) -> float:
    """Give the draws that find the one point of mean 0, when the others have `mean`.

    The test visits the points in a random order, leaves each at its first loss, and names the one
    that it ends on. For two points it attains Theorem 5 of Rolet (2010).
    """

    def error(draws: int) -> float:
        return sum(1 - _at_least(before, draws, mean) for before in range(points)) / points

    return least_budget(error, delta)


def _wald_threshold(delta: float) -> float:
    return math.log((1 - delta) / delta)


@cache
def sequential_cost(means: tuple[float, float], delta: float) -> float:
    """Give the mean draws of Wald's test between two Bernoulli means, under the costlier one.

    The sum ends when one run in a million is left, so it errs on the low side.
    """
    low, high = sorted(means)
    if low == high:
        return math.inf
    threshold, per_draw = _wald_threshold(delta), math.log((1 - high) / (1 - low))
    per_one = math.log(high / low) - per_draw
    low_draw, high_draw = np.array([[low, 1 - low], [high, 1 - high]])  # reversed, to correlate
    under_low = under_high = np.ones(1)  # the chance of each count from `fewest` on
    alive_low = alive_high = 1.0  # their sums
    fewest = draws = 0
    cost_low = cost_high = error_low = error_high = 0.0
    while max(alive_low, alive_high) > 1e-6:
        cost_low, cost_high, draws = cost_low + alive_low, cost_high + alive_high, draws + 1
        under_low = np.correlate(under_low, low_draw, "full")
        under_high = np.correlate(under_high, high_draw, "full")
        # One draw can carry only the outermost counts over a threshold.
        ratio = draws * per_draw + fewest * per_one
        if ratio + (len(under_low) - 1) * per_one >= threshold:
            alive_low, alive_high = alive_low - under_low[-1], alive_high - under_high[-1]
            error_low += under_low[-1]
            under_low, under_high = under_low[:-1], under_high[:-1]
        if ratio <= -threshold:
            alive_low, alive_high = alive_low - under_low[0], alive_high - under_high[0]
            error_high += under_high[0]
            under_low, under_high, fewest = under_low[1:], under_high[1:], fewest + 1
    is_within = max(error_low + alive_low, error_high + alive_high) <= delta
    return float(max(cost_low, cost_high)) if is_within else math.inf


def gaussian_sequential_cost(means: tuple[float, float], sigma: float, delta: float) -> float:
    """Give the mean draws of Wald's test between two normal means.

    By symmetry it errs within delta.

    The cost from each log-likelihood ratio is 1 more than its mean after a draw: an integral
    equation, solved on nodes much closer together than a step.
    """
    step, threshold = abs(means[1] - means[0]) / sigma, _wald_threshold(delta)
    if step == 0:
        return math.inf
    nodes, weights = np.polynomial.legendre.leggauss(2 * math.ceil(2 * threshold / step) + 21)
    moves = threshold * (nodes - nodes[:, None]) / step - step / 2
    kernel = threshold * weights * np.exp(-(moves**2) / 2) / (step * math.sqrt(2 * math.pi))
    costs = np.linalg.solve(np.eye(len(nodes)) - kernel, np.ones(len(nodes)))
    return float(costs[len(nodes) // 2])
