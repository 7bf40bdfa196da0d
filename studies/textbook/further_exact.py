"""More deterministic methods."""

import math

import numpy as np
from numpy.random import Generator

from studies.textbook.case import EXACT, Case, geometric, power
from studies.textbook.numerics import halvings


def gauss_logarithm(n: int, rng: Generator) -> float:
    """Error of n-point Gauss-Legendre quadrature for log on [0, 1], which is singular at 0."""
    nodes, weights = np.polynomial.legendre.leggauss(n)
    return abs(weights @ np.log((nodes + 1) / 2) / 2 + 1)


def verlet_energy(h: float, rng: Generator) -> float:
    """Largest error in the energy of a pendulum under the Störmer-Verlet method, up to time 20."""
    angle, speed, largest = 2.0, 0.0, 0.0
    for _ in range(round(20 / h)):
        speed -= h / 2 * math.sin(angle)
        angle += h * speed
        speed -= h / 2 * math.sin(angle)
        largest = max(largest, abs(speed**2 / 2 - math.cos(angle) + math.cos(2)))
    return largest


def frank_wolfe(k: np.ndarray, rng: Generator) -> np.ndarray:
    """Excess of |x|² under Frank-Wolfe with line search, in a triangle with 0 on its base."""
    out = []
    x, y = 0.0, 1.0
    for more in np.diff(k, prepend=0):
        for _ in range(more):
            across = (-1.0 if x > 0 else 1.0) - x  # the best corner is (-1, 0) or (1, 0)
            step = (y * y - x * across) / (across * across + y * y)
            x, y = x + step * across, y - step * y
        out.append(x * x + y * y)
    return np.array(out)


def van_der_corput(n: int, rng: Generator) -> float:
    """Star discrepancy of n van der Corput points, by a formula in the binary digits of n."""
    scaled = n / 2.0 ** np.arange(1, 100)
    return np.abs(scaled - np.round(scaled)).sum() / n


def chebyshev_runge(n: int, rng: Generator) -> float:
    """Largest error of Chebyshev interpolation of 1/(1 + 25x²), at round-off from degree 180."""
    nodes = np.cos(np.pi * np.arange(n + 1) / n)
    weights = (-1.0) ** np.arange(n + 1)
    weights[[0, -1]] /= 2
    x = (np.arange(400) + 0.5) / 400  # the error is even
    terms = weights / (x[:, None] - nodes)
    fitted = (terms / (1 + 25 * nodes**2)).sum(axis=1) / terms.sum(axis=1)
    return np.abs(fitted - 1 / (1 + 25 * x**2)).max()


def ritz_eigenvalue(h: float, rng: Generator) -> float:
    """Least eigenvalue of -((1 + x) u')' on [0, 1] by linear elements, its limit not subtracted."""
    cells = round(1 / h)
    slopes = np.diff(np.eye(cells + 1)[:, 1:-1], axis=0)
    coefficient = 1 + h * (np.arange(cells) + 0.5)
    stiffness = slopes.T @ (coefficient[:, None] * slopes) / h
    mass = h * (np.eye(cells - 1) - slopes.T @ slopes / 6)
    whiten = np.linalg.inv(np.linalg.cholesky(mass))
    return np.linalg.eigvalsh(whiten @ stiffness @ whiten.T)[0]


CASES = [
    Case(
        "gauss-logarithm",
        "Lubinsky and Rabinowitz 1984; Sidi 2009",
        gauss_logarithm,
        {"n": [2**m for m in range(1, 7)]},
        "Theta(n^-2)",
        power("n", -2, EXACT),
        options={"exact": True},
    ),
    Case(
        "verlet-energy",
        "Hairer, Lubich and Wanner 2006",
        verlet_energy,
        {"h": halvings(1 / 2, 5)},
        "O(h^2)",
        power("h", 2, EXACT),
        options={"exact": True},
    ),
    Case(
        "frank-wolfe",
        "Frank and Wolfe 1956; from below, Canon and Cullum 1968",
        frank_wolfe,
        {"k": (10, 5_000)},
        "O(1/k)",
        power("k", -1, EXACT),
        along="k",
        options={"exact": True},
    ),
    # The discrepancy swings between 1/n, at powers of two, and the bound.
    Case(
        "van-der-corput",
        "Béjian and Faure 1977",
        van_der_corput,
        {"n": (10, 10_000)},
        "O(log(n)/n)",
        power("n", -1, EXACT, times="log(n)"),
        options={"exact": True},
    ),
    # The poles at ±i/5 give a ratio of 5 / (1 + sqrt(26)) = 0.8198.
    Case(
        "chebyshev-runge",
        "Trefethen 2013",
        chebyshev_runge,
        {"n": list(range(20, 241, 20))},
        "O(0.82^n)",
        geometric("n", 5 / (1 + math.sqrt(26)), EXACT),
        options={"exact": True},
    ),
    Case(
        "ritz-eigenvalue",
        "Strang and Fix 1973",
        ritz_eigenvalue,
        {"h": halvings(1 / 2, 5)},
        "Theta(h^2)",
        power("h", 2, EXACT),
        options={"exact": True, "optimum": "unknown"},
    ),
]
