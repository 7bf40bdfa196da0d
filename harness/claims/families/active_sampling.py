"""Active learning."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from ....algorithms import sample_polytope, sample_version_space
from ...core.runs import Floats
from .. import Claim, Control, Experiment, MatchesValue
from ..null_algorithms import STILL

SAMPLES = 3000


def in_orthant(dim: int, rebound: str, rng: np.random.Generator) -> Floats:
    return sample_version_space(np.eye(dim), np.ones(dim), SAMPLES, method=rebound, seed=rng)


def orthant_value(dim: float) -> float:
    """A Gaussian's direction and norm are independent, so E min |w| = E min |g| / E |g|."""
    from scipy.integrate import quad

    least = quad(lambda t: math.erfc(t / math.sqrt(2)) ** dim, 0, math.inf)[0]
    return least / (math.sqrt(2) * math.gamma((dim + 1) / 2) / math.gamma(dim / 2))


def in_simplex(dim: int, rebound: str, rng: np.random.Generator) -> Floats:
    A, b = np.vstack([-np.eye(dim), np.ones(dim)]), np.eye(dim + 1)[-1]
    points = sample_polytope(A, b, SAMPLES, start=-np.ones(dim), rebound=rebound, seed=rng)
    return b - points @ A.T


def simplex_value(dim: float) -> float:
    return 1 / (dim + 1) ** 2


def run_chains(
    sampler: Callable[..., Floats], rebound: str, dims: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    chains = [sampler(int(dim), rebound, rng) for dim in dims]
    return {
        "least coordinate": [chain.min(axis=1).mean() for chain in chains],
        "least coordinate of the centre": [chain.mean(axis=0).min() for chain in chains],
    }


BODIES = {"sphere": (in_orthant, orthant_value), "polytope": (in_simplex, simplex_value)}


@cache
def is_uniform(body: str, rebound: str) -> MatchesValue:
    sampler, value = BODIES[body]
    chains = Experiment(partial(run_chains, sampler, rebound), [3, 4, 8], 16, "dimension")
    return MatchesValue(chains["least coordinate"], value, relative=0.03)


CLAIMS = [
    *(
        Claim(
            f"active/billiard/{body}-{rebound}",
            f"With {rebound} rebounds, samples of {place} have the uniform law's mean least "
            "coordinate, within 3%.",
            "Rolet (2010), section 4.4",
            is_uniform(body, rebound),
            Control("Rebounds are uniform on the half-sphere.", is_uniform(body, "half-sphere")),
            replaces=["active/erratum/half-sphere-rebound"]
            * ((body, rebound) == ("sphere", "cosine")),
            useless={
                STILL: is_uniform(body, rebound).measure.experiment[
                    "least coordinate of the centre"
                ]
            },
        )
        for body, place in [
            ("sphere", "the sphere's positive orthant"),
            ("polytope", "a simplex, from an infeasible start,"),
        ]
        for rebound in ("specular", "cosine")
    ),
]
