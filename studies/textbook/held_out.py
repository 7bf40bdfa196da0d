"""Cases that were written after the model was fixed. Nothing in it was fitted to them."""

import bisect
import math

import numpy as np
from numpy.random import Generator
from scipy.linalg import eigvalsh_tridiagonal
from scipy.signal import lfilter
from scipy.spatial import ConvexHull, KDTree

from studies.textbook.case import EXACT, Case, geometric, logarithmic, power


def sample_variance(n: int, rng: Generator) -> float:
    return abs(rng.standard_exponential(n).var(ddof=1) - 1)


def midrange(n: int, rng: Generator) -> float:
    x = rng.random(n)
    return abs((x.min() + x.max()) / 2 - 0.5)


def smallest_spacing(n: int, rng: Generator) -> float:
    return np.diff(np.sort(rng.random(n))).min()


def triangular_end(n: int, rng: Generator) -> float:
    return 1 - rng.triangular(0, 0, 1, n).max()


def coupon_collector(n: int, rng: Generator) -> float:
    return rng.geometric(np.arange(1, n + 1) / n).sum()


def birthday(n: int, rng: Generator) -> float:
    """The number of draws until one repeats."""
    drawn = np.arange(min(n + 1, 10 * math.isqrt(n) + 10))
    return 1 + np.argmax(rng.random(len(drawn)) < drawn / n)


def returns_to_zero(n: np.ndarray, rng: Generator) -> np.ndarray:
    return np.cumsum(rng.choice([-1, 1], n[-1]).cumsum() == 0)[n - 1]


def range_of_walk(n: np.ndarray, rng: Generator) -> np.ndarray:
    walk = rng.standard_t(5, n[-1]).cumsum()
    return (np.maximum.accumulate(walk) - np.minimum.accumulate(walk))[n - 1]


def increasing_subsequence(n: np.ndarray, rng: Generator) -> np.ndarray:
    """The length of the longest one, by patience sorting."""
    piles, lengths = [], []
    for card in rng.random(n[-1]).tolist():
        place = bisect.bisect(piles, card)
        piles[place : place + 1] = [card]
        lengths.append(len(piles))
    return np.array(lengths)[n - 1]


def quicksort(n: int, rng: Generator) -> float:
    """The number of comparisons, counted level by level."""
    sizes, comparisons = np.array([n]), 0
    while len(sizes := sizes[sizes > 1]):
        comparisons += (sizes - 1).sum()
        left = rng.integers(sizes)
        sizes = np.concatenate([left, sizes - 1 - left])
    return comparisons


def hull_vertices(n: int, rng: Generator) -> float:
    points = np.sqrt(rng.random(n)) * np.exp(2j * np.pi * rng.random(n))
    return len(ConvexHull(np.column_stack([points.real, points.imag])).vertices)


def neighbour_graph(n: int, rng: Generator) -> float:
    """The total length of the edges from each point of a square to its nearest one."""
    points = rng.random((n, 2))
    return KDTree(points).query(points, 2)[0][:, 1].sum()


def matching_on_a_line(n: int, rng: Generator) -> float:
    return np.mean((np.sort(rng.random(n)) - np.sort(rng.random(n))) ** 2)


def histogram(n: int, rng: Generator) -> float:
    """Integrated squared error for the density 2x, with about n^(1/3) bins."""
    bins = round(2 * n ** (1 / 3))
    chances = np.diff(np.linspace(0, 1, bins + 1) ** 2)
    return bins * np.sum((rng.multinomial(n, chances) / n - chances) ** 2) + 1 / (3 * bins**2)


def wigner_edge(n: int, rng: Generator) -> float:
    """The distance of the largest eigenvalue from 2, by a tridiagonal model."""
    beside = np.sqrt(rng.chisquare(np.arange(n - 1, 0, -1)))
    last = {"select": "i", "select_range": (n - 1, n - 1)}
    return abs(eigvalsh_tridiagonal(rng.normal(0, 2**0.5, n), beside, **last)[0] / n**0.5 - 2)


def polya_urn(n: np.ndarray, rng: Generator) -> np.ndarray:
    limit = rng.random()
    return np.abs((1 + np.cumsum(rng.random(n[-1]) < limit)[n - 1]) / (n + 2) - limit)


def autoregression(n: np.ndarray, rng: Generator) -> np.ndarray:
    x = lfilter([1], [1, -0.9], rng.normal(size=n[-1] + 1))
    return np.abs(np.cumsum(x[1:] * x[:-1])[n - 1] / np.cumsum(x[:-1] ** 2)[n - 1] - 0.9)


def shorth(n: int, rng: Generator) -> float:
    """The middle of the shortest interval that holds half of a Gaussian sample."""
    x = np.sort(rng.normal(size=n))
    first = np.argmin(x[n // 2 :] - x[: n - n // 2])
    return abs(x[first] + x[first + n // 2]) / 2


def change_point(n: int, rng: Generator) -> float:
    """The error of the likeliest time of a shift in the mean, as a share of the sample."""
    evidence = np.cumsum(rng.normal(size=n) + np.where(np.arange(n) < n // 2, 0.5, -0.5))
    return abs(1 + evidence.argmax() - n // 2) / n


def stratified_integral(n: int, rng: Generator) -> float:
    return abs(np.exp((np.arange(n) + rng.random(n)) / n).mean() - (math.e - 1))


def timid_steps(k: np.ndarray, rng: Generator) -> np.ndarray:
    """Squared error of SGD on x^2 / 2, with steps of 1/(4k) that are too short for the rate 1/k."""
    steps = 0.25 / np.arange(1, k[-1] + 1)
    memory = np.cumprod(1 - steps)
    return ((memory * (1 + np.cumsum(steps * rng.normal(size=k[-1]) / memory))) ** 2)[k - 1]


def records(T: np.ndarray, rng: Generator) -> np.ndarray:
    x = rng.random(T[-1])
    return np.cumsum(x == np.maximum.accumulate(x))[T - 1]


def midpoint_rule(h: float) -> float:
    return abs(h * np.sin(np.arange(h / 2, 1, h)).sum() - (1 - math.cos(1)))


def heun(h: float) -> float:
    return abs((1 - 2 * h + 2 * h * h) ** round(1 / h) - math.exp(-2))


def stirling(n: int) -> float:
    return math.lgamma(n + 1) - (n + 0.5) * math.log(n) + n - math.log(2 * math.pi) / 2


def fourier_of_a_step(n: int) -> float:
    """The error in L2 of a square wave's partial sum."""
    return math.sqrt(1 - 8 / math.pi**2 * np.sum(np.arange(1.0, n + 1, 2) ** -2))


def polygon(n: int) -> float:
    return math.pi - n * math.sin(math.pi / n)


def wallis(n: np.ndarray) -> np.ndarray:
    j = np.arange(1.0, n[-1] + 1)
    return np.cumprod(4 * j * j / (4 * j * j - 1))[n - 1]


def iterated(function: object, k: np.ndarray) -> np.ndarray:
    x = [1.0]
    for _ in range(k[-1]):
        x.append(function(x[-1]))
    return np.array(x)[k]


def iterated_cosine(k: np.ndarray) -> np.ndarray:
    return np.abs(iterated(math.cos, k) - 0.7390851332151607)


def iterated_sine(k: np.ndarray) -> np.ndarray:
    return iterated(math.sin, k)


def jacobi(k: np.ndarray) -> np.ndarray:
    """The error of Jacobi's iteration for Poisson's equation on 9 points."""
    x, sizes = np.arange(11.0) % 10, []
    for _ in range(k[-1]):
        x[1:-1] = (x[2:] + x[:-2]) / 2
        sizes.append(np.linalg.norm(x))
    return np.array(sizes)[k - 1]


def _random(
    run: object, source: str, ends: tuple, exponent: float, claim: str, **more: str
) -> Case:
    axis = run.__code__.co_varnames[0]
    along = axis if run.__annotations__[axis] is np.ndarray else None
    false = power(axis, exponent, **more) if exponent else logarithmic(axis)
    return Case(run.__name__.replace("_", "-"), source, run, {axis: ends}, claim, false, along)


def _exact(run: object, source: str, over: object, claim: str, false: dict, **more: str) -> Case:
    axis = run.__code__.co_varnames[0]
    along = axis if run.__annotations__[axis] is np.ndarray else None
    name = run.__name__.replace("_", "-")
    return Case(name, source, run, {axis: over}, claim, false, along, {"exact": True, **more})


HALVINGS = [2.0**-power_ for power_ in range(2, 8)]
CASES = [
    _random(sample_variance, "The central limit theorem", (10, 10_000), -0.5, "Theta(n^-1/2)"),
    _random(midrange, "David and Nagaraja (2003)", (10, 10_000), -1, "Theta(1/n)"),
    _random(smallest_spacing, "Pyke (1965)", (10, 10_000), -2, "Theta(n^-2)"),
    _random(triangular_end, "Gnedenko (1943)", (10, 10_000), -0.5, "Theta(1/sqrt(n))"),
    _random(coupon_collector, "Feller (1968)", (10, 10_000), 1, "Theta(n log n)", times="log(n)"),
    _random(birthday, "Feller (1968)", (10, 100_000), 0.5, "Theta(sqrt(n))"),
    _random(returns_to_zero, "Feller (1968)", (10, 10_000), 0.5, "Theta(sqrt(n))"),
    _random(range_of_walk, "Feller (1951)", (10, 10_000), 0.5, "Theta(sqrt(n))"),
    _random(increasing_subsequence, "Hammersley (1972)", (10, 10_000), 0.5, "Theta(sqrt(n))"),
    _random(quicksort, "Hoare (1962)", (10, 10_000), 1, "O(n log n)", times="log(n)"),
    _random(hull_vertices, "Rényi and Sulanke (1963)", (10, 5000), 1 / 3, "Theta(n^(1/3))"),
    _random(neighbour_graph, "Steele (1997)", (10, 2000), 0.5, "Theta(sqrt(n))"),
    _random(matching_on_a_line, "Bobkov and Ledoux (2019)", (10, 10_000), -1, "Theta(1/n)"),
    _random(histogram, "Freedman and Diaconis (1981)", (100, 100_000), -2 / 3, "O(n^(-2/3))"),
    _random(wigner_edge, "Tracy and Widom (1996)", (10, 2000), -2 / 3, "Theta(n^(-2/3))"),
    _random(polya_urn, "de Finetti's theorem", (10, 10_000), -0.5, "O(1/sqrt(n))"),
    _random(autoregression, "Mann and Wald (1943)", (20, 20_000), -0.5, "Theta(n^-1/2)"),
    _random(shorth, "Kim and Pollard (1990)", (20, 10_000), -1 / 3, "Theta(n^(-1/3))"),
    _random(change_point, "Hinkley (1970)", (50, 10_000), -1, "O(1/n)"),
    _random(stratified_integral, "Haber (1966)", (10, 10_000), -1.5, "Theta(n^(-3/2))"),
    _random(timid_steps, "Nemirovski et al. (2009)", (10, 10_000), -0.5, "Theta(k^-1/2)"),
    _random(records, "Rényi (1962)", (10, 10_000), 0, "Theta(log T)"),
    _exact(midpoint_rule, "Euler and Maclaurin", HALVINGS, "Theta(h^2)", power("h", 2, EXACT)),
    _exact(heun, "Heun (1900)", HALVINGS, "O(h^2)", power("h", 2, EXACT)),
    _exact(stirling, "Stirling's series", (2, 500), "Theta(1/n)", power("n", -1, EXACT)),
    _exact(fourier_of_a_step, "Parseval", (4, 1000), "Theta(n^-1/2)", power("n", -0.5, EXACT)),
    _exact(polygon, "Archimedes", [6, 12, 24, 48, 96], "Theta(n^-2)", power("n", -2, EXACT)),
    _exact(wallis, "Wallis", (1, 1000), "Theta(1/n)", power("n", -1, EXACT), optimum="unknown"),
    _exact(iterated_cosine, "Banach", (1, 120), "O(rho^k)", {0.5: ("Omega(k^-2)",)}),
    _exact(iterated_sine, "de Bruijn (1958)", (1, 5000), "Theta(k^-1/2)", power("k", -0.5, EXACT)),
    _exact(jacobi, "Young (1971)", (1, 300), "Theta(0.9511^k)", geometric("k", 0.9511, EXACT)),
]
