"""Batch active learning."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ....algorithms import Corner
from ...core.runs import Floats
from ...runner.experiment import Measure
from .. import Claim, Control, Experiment, FollowsRate
from ..null_algorithms import RANDOM, STILL
from .batch.bisection import worst_rounds
from .batch.rounds import run_guesses

# A slope can hardly tell a logarithm from a constant, so the logarithms themselves are the axes.
BITS = [11, 22, 44]


def run_bisection(bits: Floats, rng: np.random.Generator, d: int, b: int) -> dict:
    return {"rounds": [worst_rounds(d, 2**-m, b) for m in bits]}


def run_growing_batch(bits: Floats, rng: np.random.Generator, d: int) -> dict:
    sizes = {"rounds": d, "rounds with batches of √d": math.isqrt(d)}
    return {name: run_bisection(bits, rng, d, size)["rounds"] for name, size in sizes.items()}


def run_large_batch(bits: Floats, rng: np.random.Generator, k: int) -> dict:
    return run_bisection(bits, rng, 2, 2**k)


def run_guessing(moves: bool, bits: Floats, rng: np.random.Generator, d: int = 2, **_: int) -> dict:
    return run_guesses(partial(Corner, d), 2 ** -bits[-1], moves, bits, rng)


def guessing(runs: Experiment) -> dict[str, Measure]:
    kinds = {RANDOM: True, STILL: False}
    return {
        k: replace(runs, run=partial(run_guessing, moves))["rounds"] for k, moves in kinds.items()
    }


def exactly(runs: Experiment, rate: str, measure: str = "rounds") -> FollowsRate:
    return FollowsRate(runs[measure], rate, options={"exact": True})


SMALL = Experiment(run_bisection, BITS, 1, "m", over={"d": [4, 8, 16], "b": [1, 2, 4]})
GROWING = Experiment(run_growing_batch, BITS, 1, "m", over={"d": [4, 16, 64]})
LARGE = Experiment(run_large_batch, [12, 18, 24, 36, 45], 1, "m", over={"k": [2, 3, 4, 6, 8]})

CLAIMS = [
    Claim(
        "batch/rounds/small-batches",
        "On its worst box in dimension d, with batches of b ≤ d, bisection reaches an error of "
        "2^-m in d m / b rounds. The source proves the lower side, and the upper one at b = d; "
        "at a smaller b the upper side is our own.",
        "Rolet (2010), eq 5.3 and Theorem 4",
        exactly(SMALL, "Θ(d m / b)"),
        Control("The exponent of b is -0.5.", exactly(SMALL, "Θ(d m / b^0.5)")),
        useless=guessing(SMALL),
    ),
    Claim(
        "batch/rounds/free-of-dimension",
        "On its worst box in dimension d, with batches of d, bisection reaches an error of 2^-m "
        "in a number of rounds of order m, whatever d.",
        "Rolet (2010), Theorem 4, from above; eq 5.3 from below",
        exactly(GROWING, "Θ(d^0 m)"),
        Control(
            "The batches are of √d.", exactly(GROWING, "Θ(d^0 m)", "rounds with batches of √d")
        ),
        useless=guessing(GROWING),
    ),
    Claim(
        "batch/rounds/large-batches",
        "On its worst box in dimension 2, with batches of 2^k, bisection reaches an error of 2^-m "
        "in m / k rounds: the gain is logarithmic. The source gives this order for the best "
        "learner; that bisection attains it is our own statement.",
        "Rolet (2010), Theorems 2 and 3",
        exactly(LARGE, "Θ(m / k)"),
        Control("The exponent of k is -0.5.", exactly(LARGE, "Θ(m / k^0.5)")),
        useless=guessing(LARGE),
    ),
]
