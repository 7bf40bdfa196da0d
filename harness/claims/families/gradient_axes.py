"""Finite differences."""

import math
from functools import partial

import numpy as np

from ....algorithms import FiniteDifferences, Sphere
from ....bounds import derivative_free
from ...core.runs import Floats
from ...runner.experiment import SPENT
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate, StaysBetween, geometric
from ..null_algorithms import blind

SIGMA = 0.1
SHAMIR = "Shamir (2013)"
# Probes 0.8 from an iterate near the centre stay in the unit ball, as the bound assumes.
DIFFERENCES = partial(FiniteDifferences, decay=0, width=0.4)


def quadratic(d: int, seed: np.random.Generator, offset: float | None = None) -> Sphere:
    optimum = (offset or 0.1 / math.sqrt(d)) * seed.choice([-1, 1], d)
    box = [(-1, 1)] * d
    return Sphere(
        d, gamma=0.5, noise="gaussian", sigma=SIGMA, bounds=box, optimum=optimum, seed=seed
    )


def run_fixed(budgets: Floats, rng: np.random.Generator, d: int) -> dict:
    return Trial(DIFFERENCES, partial(quadratic, d), shares_rng=True)(budgets, rng)


def run_hardest(budgets: Floats, rng: np.random.Generator) -> dict:
    """The worse of the bound's own instance and a far one, which never moving would fail."""
    hard = [
        Trial(
            DIFFERENCES,
            partial(quadratic, 8, offset=derivative_free.quadratic_offset(int(n), 8, SIGMA)),
            shares_rng=True,
        )(np.array([n]), rng)["simple regret"][0]
        for n in budgets
    ]
    far = run_fixed(budgets, rng, 8)["simple regret"]
    return {"simple regret": np.maximum(hard, far), SPENT: budgets.sum() + budgets[-1]}


def floor(factor: float, evaluations: float) -> float:
    return factor * derivative_free.quadratic_regret(int(evaluations), 8, SIGMA)


GRID = geometric(1000, 1e5, 9, whole=True)
REGRET = Experiment(run_fixed, GRID, 200, "evaluations", over={"d": [2, 4, 8, 16]})["simple regret"]
HARDEST = Experiment(run_hardest, GRID[::4], 30, "evaluations")["simple regret"]

CLAIMS = [
    Claim(
        "gradient/quadratic/dimension",
        "On a strongly convex quadratic in dimension d with normal noise, the simple regret of "
        "finite differences is of order d²/n, which no method without gradients can beat.",
        SHAMIR,
        FollowsRate(REGRET, "Θ(d^2/n)"),
        Control("It is d/n, as with gradients.", FollowsRate(REGRET, "Θ(d/n)")),
        useless=blind(REGRET, quadratic),
    ),
    Claim(
        "gradient/quadratic/envelope",
        "In dimension 8, their simple regret lies between the lower bound 2σ²d²/(27 n) and 30 "
        "times that.",
        f"{SHAMIR}; the constants are our own",
        StaysBetween(HARDEST, partial(floor, 1), partial(floor, 30)),
        Control(
            "The bound has d for d².",
            StaysBetween(HARDEST, partial(floor, 1 / 8), partial(floor, 30 / 8)),
        ),
        useless=blind(HARDEST, partial(quadratic, 8)),
    ),
]
