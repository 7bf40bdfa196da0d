"""Arithmetic on vectors for kernels, which cannot allocate."""

import math

import numpy as np

from .inputs import Floats
from .jit import inlined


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
