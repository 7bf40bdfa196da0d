"""Theorems in several parameters. The sequential algorithms are here; arm 0 is always the best."""

import math

import numpy as np
from numba import njit
from numpy.random import Generator

from studies.textbook import several_axes_direct
from studies.textbook.case import Case
from studies.textbook.numerics import halvings
from studies.textbook.several_axes_direct import SHORT


@njit(cache=True)
def moss(T: int, K: int, rng: Generator) -> float:
    """Pseudo-regret of MOSS on K Bernoulli arms, with the hardest gap, sqrt(K/T)."""
    gap = math.sqrt(K / T)
    pulls, wins, index = np.zeros(K), np.zeros(K), np.full(K, math.inf)
    for _ in range(T):
        arm = index.argmax()
        pulls[arm] += 1
        wins[arm] += rng.random() < (0.5 + gap / 2 if arm == 0 else 0.5 - gap / 2)
        bonus = max(0.0, math.log(T / (K * pulls[arm]))) / pulls[arm]
        index[arm] = wins[arm] / pulls[arm] + math.sqrt(bonus)
    return gap * (T - pulls[0])


@njit(cache=True)
def exp3(T: int, K: int, rng: Generator) -> float:
    """Pseudo-regret of Exp3 on K Bernoulli losses, with its hardest gap, sqrt(K log K / T) / 2."""
    gap = math.sqrt(K * math.log(K) / T) / 2
    step = math.sqrt(2 * math.log(K) / (K * T))
    weights, mistakes = np.ones(K), 0
    for _ in range(T):
        total = weights.sum()
        arm, left = 0, rng.random() * total
        while arm < K - 1 and left >= weights[arm]:
            left -= weights[arm]
            arm += 1
        mistakes += arm > 0
        if rng.random() < (0.5 - gap / 2 if arm == 0 else 0.5 + gap / 2):
            weights[arm] *= math.exp(-step * total / weights[arm])
        if total < 1e-30:
            weights /= total
    return gap * mistakes


@njit(cache=True)
def ucb1(T: np.ndarray, K: int, gap: float, rng: Generator) -> np.ndarray:
    """Pseudo-regret of UCB1 on K Bernoulli arms, of which the best leads all others by the gap."""
    out = np.empty(len(T))
    pulls, means, widths = np.zeros(K), np.zeros(K), np.zeros(K)
    t = 0
    for i in range(len(T)):
        while t < T[i]:
            arm = t
            if t >= K:
                best, scale = -1.0, math.sqrt(2 * math.log(t))
                for a in range(K):
                    index = means[a] + scale * widths[a]
                    if index > best:
                        arm, best = a, index
            won = rng.random() < (0.5 + gap / 2 if arm == 0 else 0.5 - gap / 2)
            pulls[arm] += 1
            means[arm] += (won - means[arm]) / pulls[arm]
            widths[arm] = 1 / math.sqrt(pulls[arm])
            t += 1
        out[i] = gap * (t - pulls[0])
    return out


def ucb1_arms(T: np.ndarray, K: int, rng: Generator) -> np.ndarray:
    """Pseudo-regret of UCB1 on K arms, with a gap of 0.5."""
    return ucb1(T, K, 0.5, rng)


def ucb1_gap(T: np.ndarray, gap: float, rng: Generator) -> np.ndarray:
    """Pseudo-regret of UCB1 on two arms."""
    return ucb1(T, 2, gap, rng)


@njit(cache=True)
def phased_elimination(T: int, K: int, gap: float, rng: Generator) -> float:
    """Pseudo-regret of elimination in phases that halve a tolerance, on K unit Gaussian arms."""
    active, means = np.arange(K), np.zeros(K)
    means[0] = gap
    left, tolerance, regret = float(T), 1.0, 0.0
    while left > 0:
        pulls = math.ceil(16 * math.log(T) / tolerance**2)
        spent = left if len(active) == 1 else min(left, pulls * len(active))
        regret += spent * np.mean(gap - means[active])
        left -= spent
        estimates = means[active] + rng.standard_normal(len(active)) / math.sqrt(pulls)
        active = active[estimates + tolerance >= estimates.max()]
        tolerance /= 2
    return regret


@njit(cache=True)
def minibatch_sgd(k: np.ndarray, b: int, rng: Generator) -> np.ndarray:
    """Squared error of SGD on batches of b, for regression on one Gaussian feature."""
    out = np.empty(len(k))
    error, t = 1.0, 0
    for i in range(len(k)):
        while t < k[i]:
            t += 1
            squares = rng.chisquare(b)
            gradient = (squares * error + math.sqrt(squares) * rng.standard_normal()) / b
            error -= 2 / (t + 4) * gradient
        out[i] = error**2
    return out


CASES = [
    *several_axes_direct.CASES,
    Case(
        "moss-arms",
        "Audibert and Bubeck 2009",
        moss,
        {"T": (200, 4_000), "K": SHORT},
        "Theta(sqrt(K T))",
        {0.5: ("O(K^0 sqrt(T))", "Omega(K sqrt(T))")},
        short="K",
    ),
    Case(
        "exp3-arms",
        "Auer, Cesa-Bianchi, Freund and Schapire 2002",
        exp3,
        {"T": (200, 4_000), "K": SHORT},
        "O(sqrt(K T log K))",
        {0.5: ("O(sqrt(T log K))", "Omega(K sqrt(T log K))")},
        short="K",
    ),
    Case(
        "ucb1-arms",
        "Auer, Cesa-Bianchi and Fischer 2002; from below, Lai and Robbins 1985",
        ucb1_arms,
        {"T": (1_000, 30_000), "K": SHORT},
        "O(K log T)",
        {0.5: ("O(sqrt(K) log T)", "Omega(K^1.5 log T)")},
        along="T",
        short="K",
    ),
    Case(
        "ucb1-gap",
        "Auer, Cesa-Bianchi and Fischer 2002; from below, Lai and Robbins 1985",
        ucb1_gap,
        {"T": (1_000, 50_000), "gap": halvings(0.8, 3)},
        "O(log T / gap)",
        {0.5: ("O(log T / sqrt(gap))", "Omega(log T / gap^1.5)")},
        along="T",
        short="gap",
    ),
    # The shortest horizon lets the hardest instance finish its phases.
    Case(
        "phased-elimination",
        "Auer and Ortner 2010; Lattimore and Szepesvári 2020",
        phased_elimination,
        {"T": (10**7, 10**10), "K": SHORT, "gap": halvings(0.8, 3)},
        "O(K log T / gap)",
        {0.5: ("O(K log T / sqrt(gap))", "Omega(K log T / gap^1.5)")},
        short="gap",
    ),
    Case(
        "minibatch-sgd",
        "Bottou, Curtis and Nocedal 2018",
        minibatch_sgd,
        {"k": (10, 10_000), "b": SHORT},
        "Theta(1/(b k))",
        {0.5: ("O(1/(b^1.5 k))", "Omega(1/(sqrt(b) k))")},
        along="k",
        short="b",
        # The error at the start does not shrink with b. This was added after a run showed that.
        options={"asymptotic": "k"},
    ),
]
