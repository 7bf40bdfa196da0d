"""Noise laws: from a true mean to one observation."""

import math
from typing import NamedTuple

import numpy as np

from ..inputs import as_choice, as_positive
from ..jit import inlined

NONE, BERNOULLI, GAUSSIAN, UNIFORM, MULTIPLICATIVE = range(5)
LAWS = {
    "none": NONE,
    "bernoulli": BERNOULLI,
    "gaussian": GAUSSIAN,
    "uniform": UNIFORM,
    "multiplicative": MULTIPLICATIVE,
}


class Noise(NamedTuple):
    law: int
    sigma: float  # the standard deviation; relative to the mean for multiplicative noise


def named_noise(name: str, sigma: float = 0.1) -> Noise:
    return Noise(as_choice("noise", name, LAWS), as_positive("sigma", sigma))


@inlined
def observe(noise: Noise, mean: float, rng: np.random.Generator) -> float:
    if noise.law == BERNOULLI:
        return 1.0 * (rng.random() < mean)  # a branch here would be mispredicted
    if noise.law == GAUSSIAN:
        return mean + noise.sigma * rng.standard_normal()
    if noise.law == UNIFORM:
        return mean + noise.sigma * math.sqrt(3.0) * (2.0 * rng.random() - 1.0)
    if noise.law == MULTIPLICATIVE:
        return mean * (1.0 + noise.sigma * rng.standard_normal())
    return mean


def observed_range(noise: Noise, lowest_mean: float, highest_mean: float) -> tuple[float, float]:
    """An interval that holds every observation."""
    if noise.law == BERNOULLI:
        return 0.0, 1.0
    reach = {NONE: 0.0, UNIFORM: noise.sigma * math.sqrt(3.0)}.get(noise.law, math.inf)
    return lowest_mean - reach, highest_mean + reach
