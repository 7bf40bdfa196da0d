"""Theorems with one constant for all, which were written after the method was fixed."""

import math

import numpy as np
from numpy.random import Generator

from studies.textbook.case import theorem
from studies.textbook.for_all import CHANCES


def rare_share(n: int, p: float, rng: Generator) -> float:
    """Mean absolute error of the share of heads, over 50 repetitions."""
    return float(np.abs(rng.binomial(n, p, 50) / n - p).mean())


def proximal_point(k: int, slope: float) -> float:
    """The loss after k proximal steps of length 1 on slope |x|, from x = 1."""
    return slope * max(0.0, 1 - k * slope)


def quadratic_descent(k: int, curvature: float, start: float) -> float:
    return curvature * (start * (1 - curvature) ** k) ** 2 / 2


def halpern(k: int, angle: float) -> float:
    """The residual of Halpern's iteration on a rotation of the plane."""
    turn, x = complex(math.cos(angle), math.sin(angle)), 1.0
    for step in range(k):
        x = (1 + (step + 1) * turn * x) / (step + 2)
    return abs(x - turn * x)


def selected_mean(n: int, theta: float, rng: Generator) -> float:
    """Squared error of a mean that the Bayesian information criterion may set to 0."""
    means = theta + rng.normal(size=20) / math.sqrt(n)
    return float(np.mean((means * (n * means**2 > math.log(n)) - theta) ** 2))


def randomised_response(n: int, eps: float, rng: Generator) -> float:
    """Squared error of a share of 0.3, estimated from answers that are flipped for privacy."""
    flip = 1 / (1 + math.exp(eps))
    share = rng.binomial(n, 0.3 * (1 - flip) + 0.7 * flip) / n
    return ((share - flip) / (1 - 2 * flip) - 0.3) ** 2


def exponential_mean(n: int, rng: Generator) -> float:
    return abs(rng.gamma(n) / n - 1)


def pareto_mean(n: int, rng: Generator) -> float:
    return abs(rng.pareto(2.1, n).mean() - 1 / 1.1)


def shrunk_mean(n: int, tau: float, rng: Generator) -> float:
    """Squared error of a posterior mean, in 10 coordinates whose prior has the deviation tau."""
    truth, noise = rng.normal(size=(2, 10)) * [[tau], [n**-0.5]]
    return float(np.mean(((truth + noise) * n / (n + tau**-2) - truth) ** 2))


def resolvent(k: int, angle: float) -> float:
    """The squared length of the k-th proximal step, for a monotone rotation of the plane."""
    step = 1 / complex(1, math.tan(angle))
    return abs(step**k - step ** (k - 1)) ** 2


def first_arrival(n: int, rng: Generator) -> float:
    return rng.exponential(1 / n)


def relative_share(n: int, p: float, rng: Generator) -> float:
    return float(np.mean((rng.binomial(n, p, 20) / (n * p) - 1) ** 2))


CASES = [
    theorem(
        "rare-share",
        "Berend and Kontorovich (2013), Theorem 1",
        rare_share,
        {"n": (10, 1e6), "p": (0.25, 1e-4)},
        "Theta(p ∧ sqrt(p/n))",
        ("dropped term", "Omega(sqrt(p/n))", "p"),
    ),
    theorem(
        "proximal-point",
        "Taylor, Hendrickx and Glineur (2017), Theorem 4.1",
        proximal_point,
        {"k": (1, 1000)},
        "<= R^2/(4k)",
        ("small constant", "<= R^2/(5k)", None),
        worst={"slope": (0.0, 10.0)},
        given={"R": 1},
        exact=True,
    ),
    theorem(
        "quadratic-descent",
        "The maximum of x (1 - x)^(2k), by calculus",
        quadratic_descent,
        {"k": (1, 1000)},
        "<= 1/(4 e k)",
        ("small constant", "<= 1/(5 e k)", None),
        worst={"curvature": (1e-6, 1.0), "start": (-1.0, 1.0)},
        exact=True,
    ),
    theorem(
        "halpern",
        "Lieder (2021), Theorem 2.1",
        halpern,
        {"k": (1, 300)},
        "<= 2/(k + 1)",
        ("small constant", "<= 1.6/(k + 1)", None),
        worst={"angle": (0.0, 3.1416)},
        exact=True,
    ),
    theorem(
        "selected-mean",
        "Yang (2005), Theorem 1",
        selected_mean,
        {"n": (10, 1e7)},
        "O(log(n)/n)",
        ("dropped logarithm", "O(1/n)", None),
        worst={"theta": (0.0, 1.0)},
    ),
    theorem(
        "randomised-response",
        "Duchi, Jordan and Wainwright (2018), Corollary 1",
        randomised_response,
        {"n": (100, 1e6), "eps": (1.0, 0.01)},
        "Theta(1/(n eps^2))",
        ("not uniform", "O(1/(n eps))", "eps"),
    ),
    theorem(
        "bernstein",
        "Vershynin (2018), Corollary 2.8.3",
        exponential_mean,
        {"n": (10, 1e3), "delta": CHANCES},
        "O(sqrt(log(2/delta)/n) + log(2/delta)/n)",
        ("heavy tail", pareto_mean, "delta"),
        failure="delta",
    ),
    theorem(
        "shrunk-mean",
        "Lehmann and Casella (1998), Example 4.2.2",
        shrunk_mean,
        {"n": (10, 1e5), "tau": (0.5, 1e-3)},
        "Theta(tau^2 ∧ 1/n)",
        ("dropped term", "Omega(tau^0/n)", "tau"),
    ),
    theorem(
        "resolvent",
        "Gu and Yang (2020)",
        resolvent,
        {"k": (2, 500)},
        "<= (1 - 1/k)^(k - 1) / k",
        ("small constant", "<= 0.8 (1 - 1/k)^(k - 1) / k", None),
        worst={"angle": (0.0, 1.57)},
        exact=True,
    ),
    theorem(
        "first-arrival",
        "The quantile of an exponential law",
        first_arrival,
        {"n": (10, 1e4), "delta": CHANCES},
        "O(log(1/delta)/n)",
        ("dropped logarithm", "O(delta^0/n)", "delta"),
        failure="delta",
    ),
    theorem(
        "relative-share",
        "The variance of a binomial law",
        relative_share,
        {"n": (1000, 1e6), "p": (0.25, 1e-3)},
        "Theta(1/(n p))",
        ("not uniform", "O(log(1/p)/n)", "p"),
    ),
]
