"""Theorems that promise one constant for all parameters or instances, each with a false twin.

Where the law of the error is known in closed form, a run draws from that law.
"""

import math

import numpy as np
from numpy.random import Generator
from scipy.linalg import eigvalsh_tridiagonal
from scipy.special import gammainccinv, ndtri

from studies.textbook.case import theorem


def private_mean(n: int, d: int, eps: float, rng: Generator) -> float:
    """Error of a mean with the Gaussian mechanism's noise."""
    return math.sqrt((1 / n + d / (n * eps) ** 2) * rng.chisquare(d))


def covariance_edge(n: int, d: int, rng: Generator) -> float:
    """How far the largest eigenvalue of a sample covariance is from 1, by a bidiagonal model."""
    few, many = sorted([n, d])
    a, b = rng.chisquare(many - np.arange(few)), rng.chisquare(np.arange(few - 1, 0, -1))
    last = {"select": "i", "select_range": (few - 1, few - 1)}
    return abs(eigvalsh_tridiagonal(a + np.r_[0, b], np.sqrt(a[:-1] * b), **last)[0] / n - 1)


def hodges(n: int, theta: float, rng: Generator) -> float:
    """Squared error of a sample mean that is set to 0 when it is below n^-1/4."""
    mean = theta + rng.normal() / math.sqrt(n)
    return (mean * (abs(mean) > n**-0.25) - theta) ** 2


def soft_threshold(n: int, d: int, rng: Generator) -> float:
    """Squared error on a large coordinate, with the universal threshold for d coordinates."""
    return (rng.normal() - math.sqrt(2 * math.log(d))) ** 2 / n


def least_squares(n: int, d: int, rng: Generator) -> float:
    """Excess risk of least squares with a Gaussian design."""
    return rng.chisquare(d) / rng.chisquare(n - d + 1)


def constant_step_sgd(T: int, eta: float, rng: Generator) -> float:
    """Squared distance to the optimum of a quadratic in 20 dimensions, after T steps."""
    memory = (1 - eta) ** T
    spread = math.sqrt(eta / (2 - eta) * (1 - memory**2))
    return float(np.mean(rng.normal(memory, spread, 20) ** 2))


def huber_descent(k: int, width: float) -> float:
    """The loss after k steps of gradient descent on a Huber function, with L = R = 1."""
    x = 1.0
    for _ in range(k):
        x -= min(x, width)
    return x * x / 2 if x <= width else width * (x - width / 2)


def gaussian_mean(n: int, rng: Generator) -> float:
    return abs(rng.normal()) / math.sqrt(n)


def one_large_draw(n: int, rng: Generator) -> float:
    """An error with a finite variance, whose tail falls only as the power 2.2."""
    return abs(rng.standard_t(2.2)) / math.sqrt(n)


def uniform_maximum(n: int, rng: Generator) -> float:
    return rng.beta(1, n)


def coin(n: int, p: float, rng: Generator) -> float:
    """Squared error of the share of heads."""
    return (rng.binomial(n, p) / n - p) ** 2


def largest_gaussian(n: int, d: int, rng: Generator) -> float:
    """Largest error among d sample means."""

    return -ndtri(rng.beta(1, d) / 2) / math.sqrt(n)


def value_iteration(k: int, gamma: float) -> float:
    """The error of k steps of value iteration, each of which is off by 1/sqrt(k)."""
    return (1 - gamma**k) / (1 - gamma) / math.sqrt(k)


def explore_then_commit(T: int, gap: float, rng: Generator) -> float:
    """Regret on two Gaussian arms, after exploring each for T^(2/3) / 4 rounds."""
    rounds = math.ceil(T ** (2 / 3) / 4)
    is_wrong = rng.normal(gap, math.sqrt(2 / rounds), 25) < 0
    return gap * (rounds + (T - 2 * rounds) * is_wrong.mean())


def heat_error(dt: float, dx: float) -> float:
    """Error of one Fourier mode at time 1, with implicit Euler and central differences."""
    speed = (2 * math.sin(dx * math.pi / 2) / dx) ** 2 / 10
    return abs((1 + dt * speed) ** (-1 / dt) - math.exp(-(math.pi**2) / 10))


def minibatch(T: int, b: int, rng: Generator) -> float:
    """Squared error of averaged SGD on a quadratic: the start is forgotten, the noise is not."""
    return float(np.mean(rng.normal(3 / T, 1 / math.sqrt(b * T), 10) ** 2))


def histogram_distance(n: int, K: int, rng: Generator) -> float:
    """Total variation between the uniform law on K points and its sample."""
    return float(np.abs(rng.multinomial(n, np.full(K, 1 / K)) / n - 1 / K).sum() / 2)


CHANCES = [0.3, 0.1, 0.03, 0.01, 0.003]
STEPS = (0.25, 0.004)


def gaussian_norm(n: int, d: int, rng: Generator) -> float:
    return math.sqrt(rng.chisquare(d) / n)


def double_dixie_cup(n: int, m: int, rng: Generator) -> float:
    """The time until each of n coupons was drawn m times, with draws at Poisson times."""
    return n * gammainccinv(m, rng.beta(1, n))


CASES = [
    theorem(
        "private-mean",
        "Kamath and Ullman (2020), a primer on private statistics",
        private_mean,
        {"n": (100, 1e6), "d": [4, 16, 64, 256], "eps": [1, 0.3, 0.1, 0.03]},
        "O(d/(n eps) + sqrt(d/n))",
        ("dropped term", "O(sqrt(d/n) eps^0)", "eps"),
    ),
    theorem(
        "covariance",
        "Vershynin (2018), Theorem 4.7.1",
        covariance_edge,
        {"n": (10, 1e5), "d": [4, 16, 64, 256, 1024]},
        "O(sqrt(d/n) + d/n)",
        ("dropped term", "O(sqrt(d/n))", "d"),
    ),
    theorem(
        "hodges",
        "van der Vaart (1998), Example 8.1",
        hodges,
        {"n": (100, 1e6)},
        "Theta(1/sqrt(n))",
        ("not uniform", "O(1/n)", None),
        worst={"theta": (0.0, 1.0)},
    ),
    theorem(
        "soft-threshold",
        "Donoho and Johnstone (1994), Theorem 1",
        soft_threshold,
        {"n": (100, 1e5), "d": (16, 1e6)},
        "Theta(log(d)/n)",
        ("dropped logarithm", "O(d^0/n)", "d"),
    ),
    theorem(
        "least-squares",
        "Breiman and Freedman (1983), Theorem 1.1",
        least_squares,
        {"n": (10, 1e6), "d": [4, 16, 64, 256]},
        "Theta(d/n)",
        ("not uniform", "O(sqrt(d)/n)", "d"),
        where="n >= 4 d",
    ),
    theorem(
        "constant-step-sgd",
        "Bottou, Curtis and Nocedal (2018), Theorem 4.6",
        constant_step_sgd,
        {"T": (10, 1e5), "eta": [0.1, 0.03, 0.01, 0.003]},
        "O((1-eta)^T + eta)",
        ("not uniform", "O((1-eta)^T + eta^2)", "eta"),
    ),
    theorem(
        "huber-descent",
        "Drori and Teboulle (2014), Theorems 3.1 and 3.2",
        huber_descent,
        {"k": (1, 300)},
        "<= L R^2 / (4k + 2)",
        ("small constant", "<= 0.8 L R^2 / (4k + 2)", None),
        worst={"width": (1e-5, 1.0)},
        given={"L": 1, "R": 1},
        exact=True,
    ),
    theorem(
        "sub-gaussian-mean",
        "Wainwright (2019), Proposition 2.5",
        gaussian_mean,
        {"n": (10, 1e4), "delta": CHANCES},
        "O(sqrt(log(2/delta)/n))",
        ("heavy tail", one_large_draw, "delta"),
        failure="delta",
    ),
    theorem(
        "uniform-maximum",
        "The exact law of the largest of n uniform draws",
        uniform_maximum,
        {"n": [10, 100, 1000], "delta": [0.3, 0.1, 0.01]},
        "<= log(1/delta)/n",
        ("small constant", "<= 0.8 log(1/delta)/n", None),
        failure="delta",
        tolerance=0.05,
    ),
    theorem(
        "coin",
        "The variance of a binomial share",
        coin,
        {"n": [10, 100, 1000]},
        "<= 1/(4n)",
        ("small constant", "<= 1/(5n)", None),
        worst={"p": (0.0, 1.0)},
        tolerance=0.05,
    ),
    theorem(
        "largest-gaussian",
        "Boucheron, Lugosi and Massart (2013), Section 2.5",
        largest_gaussian,
        {"n": (10, 1e4), "d": (2, 1e6)},
        "Theta(sqrt(log(2d)/n))",
        ("dropped logarithm", "O(d^0/sqrt(n))", "d"),
    ),
    theorem(
        "discounted-errors",
        "Bertsekas and Tsitsiklis (1996), Section 6.5.3",
        value_iteration,
        {"k": (10, 1e6), "gamma": (0.8, 0.999)},
        r"\lesssim \frac{1}{(1-\gamma)\sqrt{k}}",
        ("not uniform", r"\lesssim \frac{1}{\sqrt{(1-\gamma) k}}", "gamma"),
        exact=True,
    ),
    theorem(
        "explore-then-commit",
        "Lattimore and Szepesvári (2020), Exercise 6.5",
        explore_then_commit,
        {"T": (100, 1e6)},
        "O(T^(2/3))",
        ("not uniform", "O(sqrt(T))", None),
        worst={"gap": (0.0, 1.0)},
    ),
    theorem(
        "heat-equation",
        "LeVeque (2007), Section 9.1",
        heat_error,
        {"dt": STEPS, "dx": STEPS},
        "O(dt + dx^2)",
        ("not uniform", "O(dt^2 + dx^2)", None),  # it fails on the ridge dt = dx
        exact=True,
    ),
    theorem(
        "minibatch-averaging",
        "Jain, Kakade, Kidambi, Netrapalli and Sidford (2018), Theorem 1",
        minibatch,
        {"T": (10, 1e6), "b": (1, 4096)},
        "O(1/T^2 + 1/(b T))",
        ("dropped term", "O(1/(b T))", "b"),
    ),
    theorem(
        "histogram",
        "Canonne (2020), Theorem 1",
        histogram_distance,
        {"n": (10, 1e6), "K": [4, 16, 64, 256, 1024]},
        "Theta(1 ∧ sqrt(K/n))",
        ("dropped term", "Omega(sqrt(K/n))", "K"),
    ),
    theorem(
        "rare-coin",
        "The variance of a binomial share",
        coin,
        {"n": (10, 1e5)},
        "O(p/n)",
        ("not uniform", "<= p^2/n", None),
        worst={"p": (0.01, 0.5)},
    ),
    theorem(
        "gaussian-norm",
        "Laurent and Massart (2000), Lemma 1",
        gaussian_norm,
        {"n": (10, 1e4), "d": [1, 4, 16, 64], "delta": CHANCES},
        "O(sqrt((d + log(1/delta))/n))",
        ("dropped term", "O(sqrt(d/n) delta^0)", "delta"),
        failure="delta",
    ),
    theorem(
        "double-dixie-cup",
        "Newman and Shepp (1960)",
        double_dixie_cup,
        {"n": (10, 1e7), "m": [1, 4, 16, 64]},
        "Theta(n (log(n) + m))",
        ("dropped logarithm", "O(n m)", "n"),
    ),
]
