"""Directions, and how a billiard ball leaves a wall."""

import math

import numpy as np

from ..inputs import Floats
from ..jit import inlined

SPECULAR, COSINE, HALF_SPHERE = range(3)
# The uniform half-sphere of Rolet (2010, section 4.4) favours the walls. It is kept as an erratum.
REBOUNDS = {"specular": SPECULAR, "cosine": COSINE, "half-sphere": HALF_SPHERE}
MAX_FLIGHTS = 20_000  # in one move; a longer one is undone, which keeps the law uniform
PILOT_FLIGHTS = 60


@inlined
def dot(first: Floats, second: Floats) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@inlined
def assign(target: Floats, source: Floats) -> None:
    for index in range(len(target)):
        target[index] = source[index]


@inlined
def add_multiple(target: Floats, factor: float, source: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * source[index]


@inlined
def normalise(vector: Floats) -> None:
    scale = 1.0 / math.sqrt(dot(vector, vector))
    for index in range(len(vector)):
        vector[index] *= scale


@inlined
def fill_gaussian(vector: Floats, rng: np.random.Generator) -> None:
    for index in range(len(vector)):
        vector[index] = rng.standard_normal()


@inlined
def rebound(rule: int, velocity: Floats, inward: Floats, rng: np.random.Generator) -> None:
    """Turn the velocity away from a wall with this unit normal. Random rules do not scale it."""
    if rule == SPECULAR:
        add_multiple(velocity, -2.0 * dot(velocity, inward), inward)
        return
    fill_gaussian(velocity, rng)
    along = dot(velocity, inward)
    # A Rayleigh normal component gives Knudsen's cosine law in any dimension.
    wanted = math.sqrt(2.0 * rng.standard_exponential()) if rule == COSINE else abs(along)
    add_multiple(velocity, wanted - along, inward)
