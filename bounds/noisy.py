"""Bounds on the evaluations that noisy optimisation needs.

A sphere has the mean `gamma * |x - x*|^p + c` on a cube of diagonal 1, and losses in [0, 1].
"""

import math

import numpy as np
from scipy.special import betainc

from ._tools import (
    least_integer,
    require,
    require_between,
    require_positive,
    require_whole,
    within_floats,
)
from .rate import Rate

__all__ = [
    "box_diagonal",
    "gaussian_evaluations",
    "hellinger_evaluations",
    "kl_evaluations",
    "min_evaluations",
    "min_evaluations_closed_form",
    "race_gap",
    "race_mean_rounds",
    "race_rounds",
    "reda_evaluations",
    "reda_rate",
    "sphere_evaluations",
    "van_trees_error",
]


def _require_theorem_5(epsilon: float, delta: float, points: int) -> None:
    require_whole(2, points=points)
    require_between(0, 1, epsilon=epsilon)
    require_between(0, 1 / (2 * points), delta=delta)


def _require_sphere(p: float, c: float, gamma: float) -> None:
    require_positive(gamma=gamma)
    require(1 <= p <= 100, f"1 <= p <= 100, not p = {p}")
    require(c >= 0 and gamma + c < 1, f"c >= 0 and gamma + c < 1, not c = {c}, gamma = {gamma}")


def _require_two_points(epsilon: float, delta: float) -> None:
    require_between(0, 0.5, epsilon=epsilon, delta=delta)


def min_evaluations(epsilon: float, delta: float, points: int) -> int:
    """Lower bound: the least N with P(Binomial(N, epsilon) >= ceil(log2 D)) >= 1 - delta D.

    Assumes Bernoulli noise, and D = `points` optima whose functions differ pairwise by epsilon
    in the sup norm. N is a fixed budget that reaches epsilon / 2, in that norm, with
    probability 1 - delta for every optimum; delta < 1 / (2 D).
    Source: Rolet (2010), Theorem 5. Its order is tight for p = 1, c = 0 only.
    The source's logarithm has base 2.
    """
    _require_theorem_5(epsilon, delta, points)
    halvings = (int(points) - 1).bit_length()
    return least_integer(
        lambda n: betainc(halvings, float(n - halvings + 1), epsilon) >= 1 - delta * points,
        start=halvings,
    )


@within_floats
def min_evaluations_closed_form(epsilon: float, delta: float, points: int) -> float:
    """Lower bound: log2(D) / (3 epsilon) evaluations, with D = `points`.

    Assumes what `min_evaluations` does, and is weaker.
    Source: Rolet (2010), eq 8.2, with the constant from its proof.
    """
    _require_theorem_5(epsilon, delta, points)
    return math.log2(points) / (3 * epsilon)


def sphere_evaluations(epsilon: float, delta: float, dim: int, p: float, gamma: float = 0.4) -> int:
    """Lower bound: Theorem 5 on a sphere, for a distance below epsilon to the optimum.

    Assumes Bernoulli noise, a fixed budget and confidence 1 - delta. The optima are the corners
    of a regular simplex of edge 2 epsilon, where the functions differ by at most
    2 epsilon gamma p. The best admissible number of corners is taken.
    Source: Rolet (2010), Theorem 5 and section 8.3. Its order is tight for p = 1, c = 0 only.
    """
    _require_sphere(p, 0.0, gamma)
    require_whole(1, 1000, dim=dim)
    require_between(0, 0.25, delta=delta)
    # The simplex lies within the cube's inscribed ball, and the functions differ by less than 1.
    require_between(0, min(1 / math.sqrt(8 * dim), 1 / (2 * gamma * p)), epsilon=epsilon)
    admissible = [points for points in range(2, int(dim) + 2) if delta < 1 / (2 * points)]
    return max(min_evaluations(2 * epsilon * gamma * p, delta, points) for points in admissible)


def hellinger_evaluations(
    epsilon: float, delta: float, p: float, c: float, gamma: float = 0.4, reach: float = 1.0
) -> float:
    """Lower bound: ln(1 / (4 delta (1 - delta))) / (-2 ln cos theta) evaluations.

    Assumes Bernoulli noise on a sphere, and a fixed budget that ends within epsilon of the
    optimum with probability 1 - delta, for two optima 2 epsilon apart. No query is farther than
    `reach` from either. theta is the largest gap in arcsin sqrt(mean) between the two.
    Source: Le Cam's two-point method. It is of order 1/epsilon for p = 1, c = 0, and otherwise
    1/epsilon^2, the order that Rolet (2010, section 8.3) conjectures for c > 0.
    """
    _require_two_points(epsilon, delta)
    _require_sphere(p, c, gamma)
    require(2 * epsilon <= reach <= 1, f"2 epsilon <= reach <= 1, not reach = {reach}")
    # The two distances differ by at most 2 epsilon. The gap can peak sharply near the optimum.
    nearer = (reach - 2 * epsilon) * np.append(np.linspace(0, 1, 2049), np.logspace(-15, 0, 2049))
    near, far = (gamma * radius**p + c for radius in (nearer, nearer + 2 * epsilon))
    theta = np.max(np.arcsin(np.sqrt(far)) - np.arcsin(np.sqrt(near)))
    require(theta > 1e-13, f"an epsilon that double precision can resolve, not {epsilon}")
    return math.log(4 * delta * (1 - delta)) / math.log1p(-(math.sin(theta) ** 2))


def _decision_divergence(delta: float) -> float:
    return (1 - 2 * delta) * math.log((1 - delta) / delta)


@within_floats
def kl_evaluations(
    epsilon: float, delta: float, p: float, c: float, gamma: float = 0.4, reach: float = 1.0
) -> float:
    """Lower bound: v kappa / (2 L^2 epsilon^2) evaluations on average, with any stopping rule.

    Assumes what `hellinger_evaluations` does, and c > 0. Here v is the least variance,
    L = gamma p reach^(p - 1), and kappa = (1 - 2 delta) ln((1 - delta) / delta).
    Source: Le Cam's two-point method, with the Kullback-Leibler divergence. Its order is tight.
    It fails for a sphere clipped at 1, whose rim has no variance.
    """
    _require_two_points(epsilon, delta)
    _require_sphere(p, c, gamma)
    require_positive(c=c)
    require(2 * epsilon <= reach <= 1, f"2 epsilon <= reach <= 1, not reach = {reach}")
    variance = min(mean * (1 - mean) for mean in (c, c + gamma * reach**p))
    slope = gamma * p * reach ** (p - 1)
    return variance * _decision_divergence(delta) / (2 * (slope * epsilon) ** 2)


@within_floats
def gaussian_evaluations(epsilon: float, delta: float, sigma: float, reach: float = 1.0) -> float:
    """Lower bound: sigma^2 kappa / (8 reach^2 epsilon^2) evaluations on average.

    Assumes |x - x*|^2 plus Gaussian noise of standard deviation sigma, two optima 2 epsilon
    apart, and queries within `reach` of their midpoint. kappa is that of `kl_evaluations`.
    Source: Le Cam's two-point method. Its order is tight.
    """
    require_between(0, 0.5, delta=delta)
    require_positive(epsilon=epsilon, sigma=sigma, reach=reach)
    return sigma**2 * _decision_divergence(delta) / (8 * (reach * epsilon) ** 2)


def van_trees_error(
    evaluations: float, dim: int, slope: float, variance: float, side: float
) -> float:
    """Lower bound: the mean squared distance to the optimum is d^2 / (n I + 4 pi^2 d / side^2).

    Assumes Bernoulli losses whose mean depends on x - x* alone, has a gradient of length at most
    `slope`, and gives a variance of at least `variance`. Then I = slope^2 / variance bounds the
    trace of one evaluation's Fisher information, for any algorithm. The bound is on the worst
    optimum in a cube of this side.
    Source: the van Trees inequality (Gill and Levit 1995), with a squared cosine as the prior.
    """
    require_whole(1, dim=dim)
    require_positive(evaluations=evaluations, slope=slope, variance=variance, side=side)
    return dim**2 / (evaluations * slope**2 / variance + dim * (2 * math.pi / side) ** 2)


def box_diagonal(cuts: int, dim: int) -> tuple[float, float]:
    """R-EDA's diagonal after n cuts, over the first: from (1/4)^n to (3/4)^floor(n / dim).

    Assumes nothing about the function.
    Source: Rolet (2010), Lemma 8. Both ends are attained for dim = 1.
    The source's lower end, (3/4)^n, fails at the first cut that removes a half.
    """
    require_whole(0, cuts=cuts)
    require_whole(1, dim=dim)
    return 0.25**cuts, 0.75 ** (cuts // dim)


@within_floats
def race_gap(side: float, dim: int, p: float, gamma: float = 0.4) -> float:
    """The least spread of R-EDA's three means: gamma (side/2)^p min(1, d^(p/2) - (d-1)^(p/2)).

    Assumes a sphere with any c, and the optimum in a box whose longest side is `side`.
    Source: Rolet (2010), Lemma 10. This constant is attained.
    The source's is smaller, and in terms of the diagonal it does depend on d for p >= 2.
    """
    require_positive(side=side, gamma=gamma)
    require_whole(1, dim=dim)
    require(1 <= p <= 100, f"1 <= p <= 100, not p = {p}")
    return gamma * (side / 2) ** p * (1 if p >= 2 else dim ** (p / 2) - (dim - 1) ** (p / 2))


def _race_log(rounds: float, eta: float) -> float:
    return math.log((math.pi * rounds) ** 2 / (2 * eta))


def race_rounds(gap: float, eta: float, top_mean: float = 1.0) -> int:
    """Upper bound: a Bernstein race has stopped by this round, with probability 1 - eta.

    Assumes three arms with losses in [0, 1], whose means span `gap` and are at most `top_mean`.
    Source: Rolet (2010), eqs 7.3 and 7.5, which give the order. The constants come from
    Bernstein's inequality at this one round, for three upward deviations and one downward.
    """
    require_between(0, 1, eta=eta)
    require(0 < gap <= top_mean <= 1, f"0 < gap <= top_mean <= 1, not {gap} and {top_mean}")
    tail = math.log(4 / eta)

    def has_stopped(rounds: int) -> bool:
        deviation = math.sqrt(2 * min(0.25, top_mean) * tail / rounds) + 2 * tail / (3 * rounds)
        log_rate = _race_log(rounds, eta) / rounds
        radius = 3 * log_rate + math.sqrt(2 * min(0.25, top_mean + deviation) * log_rate)
        return gap - 2 * deviation >= 2 * radius

    return least_integer(has_stopped)


def race_mean_rounds(mean: float, eta: float) -> float:
    """The exact mean length of a Bernstein race between Bernoulli arms of means 0, 0 and `mean`.

    Assumes mean >= 0.01 and eta > 1e-100, which keep the recursion over that arm's count short.
    Source: the stopping rule of Rolet (2010), eq 7.1.
    """
    require(0.01 <= mean <= 1, f"0.01 <= mean <= 1, not {mean}")
    require_between(1e-100, 1, eta=eta)
    running, expected, rounds = np.ones(1), 0.0, 0  # P(still running, with each count)
    while (alive := running.sum()) > 1e-14:
        expected += alive
        rounds += 1
        running = np.convolve(running, [1 - mean, mean])
        count, log_term = np.arange(len(running)), _race_log(rounds, eta)
        scatter = count * (rounds - count) / rounds
        running[count >= 6 * log_term + 2 * np.sqrt(2 * log_term * scatter)] = 0
        if not running.any():
            break
        running = running[: np.flatnonzero(running)[-1] + 1]
    return float(expected)


def reda_rate(p: float, c: float) -> Rate:
    """Upper bound: R-EDA's cost is O~(1/eps^(2 p)), and O~(1/eps^p) if c = 0.

    Assumes a sphere, and holds with probability 1 - delta.
    Source: Rolet (2010), Theorems 11 and 12. No algorithm has a better order for p = 1, nor for
    p = 2 with c = 0.
    """
    require(1 <= p < math.inf and 0 <= c < 1, f"p >= 1 and 0 <= c < 1, not p = {p}, c = {c}")
    return Rate("upper", 2 * p if c else p, soft=True, variable="1/eps")


@within_floats
def reda_evaluations(
    epsilon: float, delta: float, dim: int, p: float, c: float, gamma: float = 0.4
) -> int:
    """Upper bound: the evaluations within which R-EDA's diagonal falls to epsilon.

    Assumes a sphere. The chance that R-EDA keeps the optimum and yet needs more is at most delta.
    Source: Rolet (2010), Theorems 11 and 12, which give the order. The constants sum
    `race_rounds` over the slowest possible cuts, with the gaps of `race_gap`.
    """
    require_between(0, 1, epsilon=epsilon, delta=delta)
    require_whole(1, dim=dim)
    _require_sphere(p, c, gamma)
    # A side is cut only while it exceeds epsilon / sqrt(dim), and each cut takes a quarter or more.
    cuts_per_axis = math.ceil(math.log(1 / epsilon) / math.log(4 / 3))
    eta = 6 * delta / (math.pi * dim * cuts_per_axis) ** 2
    gap_share = 1 - max(1 / 9, (dim - 1) / dim) ** (p / 2)  # C of eq 7.4
    sides = [epsilon / math.sqrt(dim) * (4 / 3) ** cut for cut in range(cuts_per_axis)]
    gaps = [race_gap(side, dim, p, gamma) for side in sides]
    return 3 * int(dim) * sum(race_rounds(gap, eta, c + gap / gap_share) for gap in gaps)
