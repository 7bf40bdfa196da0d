"""Rates with a logarithm or an exponential, for naming. The second list did not shape the prior."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.spatial import ConvexHull, KDTree

from studies.textbook.case import Case


def gaussian_maximum(n: np.ndarray, rng: Generator) -> np.ndarray:
    return np.maximum.accumulate(abs(rng.normal(size=n[-1])))[n - 1]


def longest_run(n: int, rng: Generator) -> float:
    return np.diff(np.flatnonzero(np.r_[True, rng.random(n) < 0.5, True])).max()


def hull_in_a_square(n: int, rng: Generator) -> float:
    return len(ConvexHull(rng.random((n, 2))).vertices)


def loneliest_point(n: int, rng: Generator) -> float:
    points = rng.random((n, 2))
    return KDTree(points, boxsize=1).query(points, 2)[0].max()


def planar_walk(steps: int, rng: Generator) -> np.ndarray:
    return rng.choice([1, -1, 2**20, -(2**20)], steps).cumsum()


def sites_visited(n: np.ndarray, rng: Generator) -> np.ndarray:
    firsts = np.sort(np.unique(planar_walk(n[-1], rng), return_index=True)[1])
    return np.searchsorted(firsts, n)


def gossip(k: np.ndarray, rng: Generator) -> np.ndarray:
    x, spreads = rng.normal(size=20), []
    for first, shift in zip(rng.integers(20, size=k[-1]), rng.integers(1, 20, k[-1]), strict=True):
        pair = [first, (first + shift) % 20]
        x[pair] = x[pair].mean()
        spreads.append(x.var())
    return np.array(spreads)[k - 1]


def random_bisection(k: np.ndarray, rng: Generator) -> np.ndarray:
    """The cut is uniform, and the root is more often in the longer part."""
    return np.sqrt(rng.random(k[-1])).cumprod()[k - 1]


def planar_returns(n: np.ndarray, rng: Generator) -> np.ndarray:
    return 1 + np.cumsum(planar_walk(n[-1], rng) == 0)[n - 1]


def uniform_histogram_error(n: int, rng: Generator) -> float:
    bins = round(3 * (n / np.log(n)) ** (1 / 3))
    return abs(rng.multinomial(n, np.full(bins, 1 / bins)) * bins / n - 1).max()


def smallest_product(n: int, rng: Generator) -> float:
    return rng.random((2, n)).prod(axis=0).min()


def search_tree_depth(n: int, rng: Generator) -> float:
    """The comparisons that it takes to find one key in a random search tree."""
    left, depth = n, 0
    while left > 0:
        pivot, key = rng.integers(left, size=2)
        left, depth = 0 if key == pivot else pivot if key < pivot else left - 1 - pivot, depth + 1
    return depth


def slowest_of_many(n: np.ndarray, rng: Generator) -> np.ndarray:
    return np.maximum.accumulate(rng.standard_exponential(n[-1]))[n - 1]


def random_fibonacci(k: np.ndarray, rng: Generator) -> np.ndarray:
    pair, sizes = rng.normal(size=2), []
    for sign in rng.choice([-1, 1], k[-1]):
        pair = np.array([pair[1], pair[1] + sign * pair[0]])
        sizes.append(np.hypot(*pair))
    return np.array(sizes)[k - 1]


def heterozygosity(k: np.ndarray, rng: Generator) -> np.ndarray:
    """Its mean over 2,000 genes, in a population of 30."""
    shares, means = np.full(2000, 0.5), []
    for _ in range(k[-1]):
        shares = rng.binomial(30, shares) / 30
        means.append(np.mean(shares * (1 - shares)))
    return np.array(means)[k - 1]


def _case(
    run: Callable, source: str, claim: str, over: dict, along: str | None = None, **options: str
) -> Case:
    return Case(run.__name__.replace("_", "-"), source, run, over, claim, {}, along, options)


SIZES, STEPS = {"n": (10, 10_000)}, {"k": [*range(10, 151, 10)]}
FIRST = [
    _case(gaussian_maximum, "Cramér (1946)", "Theta(sqrt(log(n)))", SIZES, "n"),
    _case(longest_run, "Erdős and Rényi (1970)", "Theta(log(n))", SIZES),
    _case(hull_in_a_square, "Rényi and Sulanke (1963)", "Theta(log(n))", SIZES),
    _case(loneliest_point, "Penrose (1997)", "Theta(sqrt(log(n)/n))", {"n": (10, 5000)}),
    _case(sites_visited, "Dvoretzky and Erdős (1951)", "Theta(n/log(n))", SIZES, "n"),
    _case(gossip, "Boyd, Ghosh, Prabhakar and Shah (2006)", "Theta(rho^k)", STEPS, "k"),
    _case(random_bisection, "a product of draws", "Theta(rho^k)", STEPS, "k", statistic="median"),
]
HELD_OUT = [
    _case(planar_returns, "Erdős and Taylor (1960)", "Theta(log(n))", SIZES, "n"),
    _case(uniform_histogram_error, "Stone (1982)", "Theta((log(n)/n)^(1/3))", {"n": (100, 1e6)}),
    _case(smallest_product, "the law of a product of two uniforms", "Theta(1/(n log(n)))", SIZES),
    _case(search_tree_depth, "Hibbard (1962)", "Theta(log(n))", {"n": (10, 1e6)}),
    _case(slowest_of_many, "the harmonic numbers", "Theta(log(n))", SIZES, "n"),
    _case(random_fibonacci, "Viswanath (2000)", "Theta(1.132^k)", STEPS, "k", statistic="median"),
    _case(heterozygosity, "Wright (1931)", "Theta(0.9667^k)", STEPS, "k"),
]
