"""More random algorithms, from several fields."""

import math

import numpy as np
from numba import njit
from numpy.random import Generator

from studies.textbook.case import Case, logarithmic, power
from studies.textbook.estimators import BLOCK, blocks, running_mean


def hill(n: int, rng: Generator) -> float:
    """Absolute error of Hill's estimate from the top n^(2/3) draws, for a tail of 1/(1 + x)."""
    k = round(n ** (2 / 3))
    arrivals = np.cumsum(rng.standard_exponential(k + 1))
    largest = (arrivals[-1] + rng.gamma(n - k)) / arrivals - 1
    return abs(np.log(largest[:-1] / largest[-1]).mean() - 1)


def good_turing(n: int, rng: Generator) -> float:
    """Absolute error of the Good-Turing estimate of the missing mass, for p(j) = 1/(j (j + 1))."""
    common = np.arange(1, math.isqrt(n) + 1)
    first_rare = len(common) + 1
    counts = rng.multinomial(n, np.append(1 / (common * (common + 1)), 1 / first_rare))
    rare, repeats = np.unique(first_rare // (1 - rng.random(counts[-1])), return_counts=True)
    seen = np.concatenate([common[counts[:-1] > 0], rare])
    singletons = np.sum(counts[:-1] == 1) + np.sum(repeats == 1)
    return abs(singletons / n - (1 - np.sum(1 / (seen * (seen + 1)))))


def entropy_bias(n: int, rng: Generator) -> float:
    """True entropy less its plug-in estimate, of either sign, for 20 letters with p(j) ∝ 10 + j."""
    p = np.arange(11, 31) / 410
    counts = rng.multinomial(n, p)
    shares = counts[counts > 0] / n
    return shares @ np.log(shares) - p @ np.log(p)


def unit_root(n: np.ndarray, rng: Generator) -> np.ndarray:
    """Absolute error of the least-squares autoregression coefficient of a Gaussian random walk."""
    out = []
    position = cross = squares = 0.0
    for more in np.diff(n, prepend=0):
        for size in blocks(more):
            steps = rng.standard_normal(size)
            before = position + np.cumsum(steps) - steps
            cross += np.sum(before * steps)
            squares += np.sum(before * before)
            position = before[-1] + steps[-1]
        out.append(abs(cross / squares))
    return np.array(out)


def overfitted_mixture(n: int, rng: Generator) -> float:
    """Moment estimate of m in an even mixture of N(±m, 1) when m is 0: in half the runs it is 0."""
    return math.sqrt(max(0.0, rng.chisquare(n) / n - 1))


def gaussian_wasserstein(n: int, rng: Generator) -> float:
    """Squared quadratic Wasserstein distance from a normal sample to its distribution."""
    from scipy.special import ndtri

    x = rng.standard_normal(n)
    x.sort()
    total = 0.0
    for start in range(0, n, BLOCK):
        part = x[start : start + BLOCK]
        edges = ndtri(np.arange(start, start + len(part) + 1) / n)
        density = np.exp(-0.5 * edges**2) / math.sqrt(2 * math.pi)
        total += np.sum(part * (part / n + 2 * np.diff(density)))
    return total + 1


@njit(cache=True)
def oja(k: np.ndarray, rng: Generator) -> np.ndarray:
    """Squared sine of the angle from Oja's iterate to the top eigenvector of diag(2, 1, 1, 1)."""
    out = np.empty(len(k))
    w, x = rng.standard_normal(4), np.empty(4)
    t = 0
    for i in range(len(k)):
        while t < k[i]:
            t += 1
            along = norm = 0.0
            for j in range(4):
                x[j] = rng.standard_normal() * (math.sqrt(2) if j == 0 else 1.0)
                along += w[j] * x[j]
            for j in range(4):
                w[j] += 2 / (t + 10) * along * x[j]
                norm += w[j] ** 2
            w /= math.sqrt(norm)
        out[i] = np.sum(w[1:] ** 2)
    return out


@njit(cache=True)
def q_learning(k: np.ndarray, rng: Generator) -> np.ndarray:
    """Largest error of Q-learning with steps 1/k and discount 0.7, on one state and two actions."""
    out = np.empty(len(k))
    good = bad = 0.0
    t = 0
    for i in range(len(k)):
        while t < k[i]:
            t += 1
            future = 0.7 * max(good, bad)
            good += ((rng.random() < 0.6) + future - good) / t
            bad += ((rng.random() < 0.3) + future - bad) / t
        out[i] = max(abs(good - 2.0), abs(bad - 1.7))
    return out


@njit(cache=True)
def exp3(T: int, rng: Generator) -> float:
    """Pseudo-regret of Exp3, tuned to the horizon, on Bernoulli losses with means 0.35 and 0.65."""
    step = math.sqrt(math.log(2) / T)
    lead, mistakes = 0.0, 0
    for _ in range(T):
        odds = math.exp(-step * lead)
        worse = odds / (1 + odds)
        if rng.random() < worse:
            mistakes += 1
            lead += (rng.random() < 0.65) / worse
        else:
            lead -= (rng.random() < 0.35) / (1 - worse)
    return 0.3 * mistakes


def infinitely_many_arms(T: int, rng: Generator) -> float:
    """Failures of the sqrt(T)-run strategy, on Bernoulli arms whose means are drawn uniformly."""
    m = math.isqrt(T)
    failure = 1 - rng.random(m)
    runs = np.minimum(rng.geometric(failure) - 1, m)
    kept = runs.argmax()
    failed = kept if runs[kept] == m else m
    spent = runs[: failed + 1].sum() + failed
    return float(failed + rng.binomial(T - spent, failure[kept]))


def krichevsky_trofimov(T: np.ndarray, rng: Generator) -> np.ndarray:
    """Log loss of the add-half predictor less that of the source, of either sign, for p = 0.3."""
    ones = np.cumsum(rng.binomial(np.diff(T, prepend=0), 0.3))
    lengths = [
        math.lgamma(t + 1) + math.log(math.pi) - math.lgamma(s + 0.5) - math.lgamma(t - s + 0.5)
        for t, s in zip(T, ones, strict=True)
    ]
    return np.array(lengths) + ones * math.log(0.3) + (T - ones) * math.log(0.7)


def particle_filter(n: int, rng: Generator) -> float:
    """Absolute error of a bootstrap filter with n particles, after ten steps of a binary chain."""
    exact = estimate = 0.5
    for seen in (1, 1, 0, 1, 0, 0, 0, 1, 0, 1):
        ratio = 3 if seen else 1 / 3
        priors = 0.1 + 0.8 * exact, rng.binomial(n, 0.1 + 0.8 * estimate) / n
        exact, estimate = (ratio * p / (ratio * p + 1 - p) for p in priors)
    return abs(estimate - exact)


def nested_monte_carlo(n: int, rng: Generator) -> float:
    """Squared error for E max(E[Y | X], 0), with a budget of n and n^(1/3) inner draws."""
    inner = round(n ** (1 / 3))
    means = rng.normal(rng.standard_normal(n // inner), 2 / math.sqrt(inner))
    return (np.maximum(means, 0).mean() - 1 / math.sqrt(2 * math.pi)) ** 2


def brownian_minimum(n: np.ndarray, rng: Generator) -> np.ndarray:
    """Minimum of one Brownian path over n equal steps of [0, 1], with its limit not subtracted."""
    path = np.append(0.0, np.cumsum(rng.standard_normal(n[-1]))) / math.sqrt(n[-1])
    return np.array([path[:: n[-1] // steps].min() for steps in n])


def stochastic_rounding(n: np.ndarray, rng: Generator) -> np.ndarray:
    """Absolute error of a sum of n uniform terms, kept to 8 binary places by random rounding."""

    def errors(size: int) -> np.ndarray:
        terms = 256 * rng.random(size)
        return (np.floor(terms + rng.random(size)) - terms) / 256

    return np.abs(n * running_mean(n, errors))


CASES = [
    Case("hill", "Hall 1982", hill, {"n": (100, 100_000)}, "Theta(n^(-1/3))", power("n", -1 / 3)),
    Case(
        "good-turing",
        "Karlin 1967; Ben-Hamou, Boucheron and Ohannessian 2017",
        good_turing,
        {"n": (100, 100_000)},
        "O(n^(-3/4))",
        power("n", -3 / 4),
    ),
    Case("entropy", "Miller 1955", entropy_bias, {"n": (50, 5_000)}, "Theta(1/n)", power("n", -1)),
    Case(
        "unit-root",
        "Dickey and Fuller 1979",
        unit_root,
        {"n": (25, 10_000)},
        "O_p(1/n)",
        power("n", -1, upper="O_p"),
        along="n",
    ),
    Case(
        "overfitted-mixture",
        "Chen 1995; Wu and Yang 2020",
        overfitted_mixture,
        {"n": (100, 100_000)},
        "Theta(n^(-1/4))",
        power("n", -1 / 4),
    ),
    Case(
        "gaussian-wasserstein",
        "Bobkov and Ledoux 2019",
        gaussian_wasserstein,
        {"n": (20, 5_000)},
        "Theta(log(log(n))/n)",
        power("n", -1, times="log(log(n))"),
    ),
    Case(
        "oja",
        "Jain, Jin, Kakade, Netrapalli and Sidford 2016",
        oja,
        {"k": (10, 10_000)},
        "O(1/k)",
        power("k", -1),
        along="k",
    ),
    Case(
        "q-learning",
        "Szepesvári 1997",
        q_learning,
        {"k": (10, 10_000)},
        "O(k^-0.3)",
        power("k", -0.3),
        along="k",
    ),
    # The regret is of order sqrt(T) even at a fixed gap, since the step is of order 1/sqrt(T).
    Case(
        "exp3",
        "Auer, Cesa-Bianchi, Freund and Schapire 2002",
        exp3,
        {"T": (100, 10_000)},
        "O(sqrt(T))",
        power("T", 1 / 2),
    ),
    Case(
        "infinitely-many-arms",
        "Berry, Chen, Zame, Heath and Shepp 1997",
        infinitely_many_arms,
        {"T": (100, 100_000)},
        "Theta(sqrt(T))",
        power("T", 1 / 2),
    ),
    Case(
        "krichevsky-trofimov",
        "Krichevsky and Trofimov 1981; Clarke and Barron 1990",
        krichevsky_trofimov,
        {"T": (10, 10_000)},
        "Theta(log T)",
        logarithmic("T"),
        along="T",
    ),
    Case(
        "particle-filter",
        "Del Moral 2004",
        particle_filter,
        {"n": (10, 10_000)},
        "O(1/sqrt(n))",
        power("n", -1 / 2),
    ),
    Case(
        "nested-monte-carlo",
        "Gordy and Juneja 2010",
        nested_monte_carlo,
        {"n": (100, 100_000)},
        "Theta(n^(-2/3))",
        power("n", -2 / 3),
    ),
    # Each grid must lie within the finest, so the range is fixed.
    Case(
        "brownian-minimum",
        "Asmussen, Glynn and Pitman 1995",
        brownian_minimum,
        {"n": [2**m for m in range(2, 13)]},
        "Theta(1/sqrt(n))",
        power("n", -1 / 2),
        along="n",
        options={"optimum": "unknown"},
    ),
    Case(
        "stochastic-rounding",
        "Connolly, Higham and Mary 2021",
        stochastic_rounding,
        {"n": (10, 10_000)},
        "O(sqrt(n))",
        power("n", 1 / 2),
        along="n",
    ),
]
