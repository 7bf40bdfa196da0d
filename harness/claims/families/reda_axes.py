"""R-EDA on noisy spheres."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from ....algorithms import REDA, Sphere
from ....bounds import noisy
from ...core.runs import Floats
from ...runner.experiment import SPENT
from .. import Claim, Control, Experiment, FollowsRate, StaysAbove, geometric
from .race import BERNSTEIN, stand_ins
from .reda import Spheres, run_blind_cuts, run_reda

SPHERES = partial(Sphere, p=2, c=0.5)
EPSILON = 0.01


def run_in_dimension(inverse_precisions: Floats, rng: np.random.Generator, d: int) -> dict:
    return run_reda(partial(SPHERES, d), BERNSTEIN, inverse_precisions, rng)


def run_blind_in_dimension(
    spheres: Spheres, decides: bool, inverse_precisions: Floats, rng: np.random.Generator, d: int
) -> dict:
    return run_blind_cuts(partial(spheres, d), decides, inverse_precisions, rng)


def run_confident(c: float, logarithms: Floats, rng: np.random.Generator) -> dict:
    """The cost at δ = 0.05 is taken off, since it would hide the logarithm behind a constant."""
    problem, costs = Sphere(2, p=1, c=c, seed=rng), []
    for logarithm in (0, *logarithms):
        optimizer = REDA(problem.bounds, 0.05 * math.exp(-logarithm), audit=False)
        optimizer.jump(problem, precision=EPSILON)
        costs.append(optimizer.evaluations)
    return {"added evaluations": np.subtract(costs[1:], costs[0]), SPENT: sum(costs)}


def run_heedless(c: float, logarithms: Floats, rng: np.random.Generator) -> dict:
    return run_confident(c, 0 * logarithms, rng)


def confidence_claim(c: float) -> Claim:
    runs = Experiment(partial(run_confident, c), geometric(20, 640, 6), 100, "ln(0.05/δ)")
    follows = partial(FollowsRate, runs["added evaluations"], options={"window": (20, 640)})
    return Claim(
        f"reda/confidence/p1-c{c:g}",
        f"On γ‖x − x*‖ + {c:g} at ε = {EPSILON}, lowering δ adds evaluations in proportion to "
        "ln(1/δ), down to δ = 1e-279.",
        f"Rolet (2010), Theorem {11 if c else 12}",
        follows("Θ(n)"),
        Control("They grow as its power 0.75.", follows("O(n^0.75)")),
        useless={"ignoring δ": replace(runs, run=partial(run_heedless, c))["added evaluations"]},
    )


def run_elimination(counts: Floats, rng: np.random.Generator) -> dict:
    """The mean loss is 0 at the optimum and ε at the other candidates, so a loss rules one out."""
    rounds = [rng.geometric(EPSILON, int(count) - 1) for count in counts]
    return {"evaluations": [each.sum() + each.max() for each in rounds]}


def theorem_5(factor: float, count: float) -> float:
    return count**factor * noisy.min_evaluations(EPSILON, 1 / 300, int(count))


# A side is ε/√d, so a race has a gap of order ε²/d and costs d²/ε⁴; and each of d sides needs one.
# At d = 32 no run can be simulated over enough decades of ε, which reda/rate judges instead.
RUNS = Experiment(run_in_dimension, [10, 15, 20], 48, "1/eps", over={"d": [4, 8, 16, 32]})
COST = RUNS["evaluations"]
ELIMINATION = Experiment(run_elimination, [2, 4, 16, 128], 12_000, "candidates")["evaluations"]

CLAIMS = [
    Claim(
        "reda/dimension/p2-c0.5",
        "On γ‖x − x*‖² + 0.5 at a fixed ε, R-EDA's cost grows as d³ with the dimension. The "
        "theorem holds d fixed, so this order is our own.",
        "Our own, from Rolet (2010), Lemma 10 and Theorem 11",
        FollowsRate(COST, "Θ(d^3)"),
        Control("The exponent of d is 2.5.", FollowsRate(COST, "Θ(d^2.5)")),
        useless=stand_ins(COST, run_blind_in_dimension, SPHERES),
    ),
    *map(confidence_claim, (0, 0.5)),
    Claim(
        "lower/theorem-5/dimension",
        "Among 2 to 128 equidistant candidates, trying each until it loses takes no fewer "
        "evaluations than Theorem 5 allows. That cost grows as their number, and the bound only as "
        "its logarithm.",
        "Rolet (2010), Theorem 5",
        StaysAbove(ELIMINATION, partial(theorem_5, 0), 1 - 1 / 300),
        Control(
            "The bound is D times larger.",
            StaysAbove(ELIMINATION, partial(theorem_5, 1), 1 - 1 / 300),
        ),
    ),
]
