"""Functions whose running time has a known class, and twins that are quadratic by accident."""

import bisect
import copy
import heapq
import itertools
import json
import re
import statistics
from collections import Counter, deque
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from numpy.random import Generator
from scipy import linalg, signal, sparse, spatial, stats


class Known(NamedTuple):
    name: str
    rate: str
    setup: Callable[[int, Generator], Any]
    function: Callable[[Any], Any]
    sizes: tuple[int, int] = (100, 100_000)


def array(n: int, rng: Generator) -> np.ndarray:
    return rng.random(n)


def floats(n: int, rng: Generator) -> list[float]:
    return rng.random(n).tolist()


def words(n: int, rng: Generator) -> list[str]:
    return [f"w{each}" for each in rng.integers(n, size=n)]


def matrix(n: int, rng: Generator) -> np.ndarray:
    return rng.random((n, n))


def points(n: int, rng: Generator) -> np.ndarray:
    return rng.random((n, 2))


def drained(queue: Any, pop: Callable[[Any], Any]) -> None:
    while queue:
        pop(queue)


def grown(items: Any, start: Any, add: Callable[[Any, Any], Any]) -> Any:
    for item in items:
        start = add(start, item)
    return start


def _twin(name: str, setup: Callable, function: Callable, most: int = 5000) -> Known:
    return Known(name, "n^2", setup, function, (50, most))


FUNCTIONS = [
    Known("len", "1", floats, len),
    Known("a view of an array", "1", array, lambda x: x[::2].T),
    Known(
        "bisect", "log(n)", lambda n, rng: np.sort(rng.random(n)), lambda x: bisect.bisect(x, 0.3)
    ),
    Known("sum", "n", floats, sum),
    Known("set", "n", floats, set),
    Known("Counter", "n", words, Counter),
    Known("str.join", "n", words, " ".join),
    Known("json.dumps", "n", floats, json.dumps),
    Known("re.findall", "n", lambda n, rng: "ab 12 " * n, re.compile(r"\d+").findall),
    Known("heapify", "n", floats, lambda x: heapq.heapify([*x])),
    Known("a deque, drained", "n", floats, lambda x: drained(deque(x), deque.popleft)),
    Known("accumulate", "n", floats, lambda x: [*itertools.accumulate(x)]),
    Known("numpy.cumsum", "n", array, np.cumsum),
    Known("numpy.median", "n", array, np.median),
    Known("a sparse product", "n", lambda n, rng: sparse.eye(n, format="csr"), lambda x: x @ x),
    Known("sorted", "n log(n)", floats, sorted),
    Known("statistics.median", "n log(n)", floats, statistics.median),
    Known("a heap, drained", "n log(n)", floats, lambda x: drained(sorted(x), heapq.heappop)),
    Known("numpy.argsort", "n log(n)", array, np.argsort),
    Known("rankdata", "n log(n)", array, stats.rankdata),
    Known("fftconvolve", "n log(n)", array, lambda x: signal.fftconvolve(x, x)),
    Known("KDTree", "n log(n)", points, spatial.KDTree),
    Known("pdist", "n^2", points, spatial.distance.pdist, (30, 3000)),
    Known("solve", "n^3", matrix, lambda a: linalg.solve(a, a), (20, 600)),
]
TWINS = [
    _twin("distinct, in a list", floats, lambda x: [v for k, v in enumerate(x) if v not in x[:k]]),
    _twin("list.count for each", words, lambda x: {word: x.count(word) for word in x}),
    _twin("a list, drained in front", floats, lambda x: drained([*x], lambda q: q.pop(0)), 50_000),
    _twin("insort", floats, lambda x: grown(x, [], lambda s, v: bisect.insort(s, v) or s), 50_000),
    _twin("sum of lists", floats, lambda x: sum(([v] for v in x), [])),  # noqa: RUF017
    _twin("text, joined in front", words, lambda x: grown(x, "", lambda s, w: w + s), 50_000),
    _twin("sums of prefixes", floats, lambda x: [sum(x[:k]) for k in range(len(x))]),
    _twin("numpy.append", array, lambda x: grown(x, x[:0], np.append), 20_000),
    _twin("numpy.convolve", array, lambda x: np.convolve(x, x), 20_000),
    _twin("a regex that retries", lambda n, rng: " " * n + "x", re.compile(r"\s+$").search),
]
LATER_FUNCTIONS = [
    Known("dict.fromkeys", "n", words, dict.fromkeys),
    Known("copy.deepcopy", "n", floats, copy.deepcopy, (50, 5000)),
    Known("a Fraction for each", "n", floats, lambda x: [*map(Fraction, x)], (50, 5000)),
    Known("numpy.clip for each", "n", array, lambda x: [v.clip(0, 0.5) for v in x], (50, 5000)),
    Known("numpy.unique", "n log(n)", array, np.unique),
    Known("ConvexHull", "n log(n)", points, spatial.ConvexHull),
]
LATER_TWINS = [
    _twin("numpy.vstack", points, lambda x: grown(x, x[:0], lambda s, v: np.vstack([s, v]))),
    _twin("numpy.delete", array, lambda x: grown(x[1:], x, lambda s, _: np.delete(s, 0))),
    _twin("a tuple, extended", floats, lambda x: grown(x, (), lambda s, v: (*s, v))),
    _twin("a dict, merged", words, lambda x: grown(x, {}, lambda s, w: s | {w: 1})),
    _twin("bytes, cut in front", words, lambda x: grown(x, bytes(len(x)), lambda s, _: s[1:])),
    _twin("means of prefixes", array, lambda x: [x[: k + 1].mean() for k in range(len(x))]),
]
