"""The exact rounds of bisection and of speculation, and the errata that they show."""

import math
from functools import partial
from typing import Any

import numpy as np

from .....algorithms import BoxBisection, Corner, Speculative
from .....algorithms.problems.corner import box_distance
from .....bounds import batch, covering
from ....core.runs import Floats
from ... import Claim, Control, Experiment, MatchesValue, StaysAbove, StaysBetween, errata
from .rounds import MAX_ROUNDS, guessing, rounds_until

PRECISION = 1e-9


def worst_rounds(dim: int, epsilon: float, size: float) -> float:
    """Bisection's cells are all alike, and the error is largest at the cube's far corner."""
    learner, problem = BoxBisection(dim), Corner(dim, target=np.ones(dim))
    return rounds_until([epsilon], learner, problem, partial(learner.ask_batch, int(size)))[0]


def run_bisection(dim: int, sizes: Floats, rng: np.random.Generator) -> dict[str, Any]:
    variants = {"rounds": sizes, "rounds, one cut short": sizes - 1}
    return {
        name: [worst_rounds(dim, PRECISION, max(1, size)) for size in used]
        for name, used in variants.items()
    }


def run_linear(dims: Floats, rng: np.random.Generator) -> dict[str, Any]:
    def share(dim: int, used: float) -> float:
        return worst_rounds(dim, PRECISION, 1) / worst_rounds(dim, PRECISION, used * dim) / dim

    shares = {"speed-up over D": 1.0, "with waste": 0.75}
    return {name: [share(int(dim), used) for dim in dims] for name, used in shares.items()}


def minimax_rounds(size: float) -> float:
    return batch.threshold_rounds(PRECISION, int(size))


def run_trisection(inverse_epsilons: Floats, rng: np.random.Generator) -> dict[str, Any]:
    return {"rounds": [worst_rounds(1, 1 / x, 2) for x in inverse_epsilons]}


def run_speculation(depths: Floats, rng: np.random.Generator) -> dict[str, Any]:
    problem = Corner(2, seed=rng)

    def rounds(depth: float) -> float:
        learner = Speculative(BoxBisection(2), int(depth))
        # The guaranteed error never rises again, so no round can step over the tolerance.
        for count in range(MAX_ROUNDS):
            if box_distance(learner.learner.low, learner.learner.high) <= 1e-6:
                return count
            instances = learner.ask_batch()
            learner.tell_batch(instances, problem(instances).tolist())
        return math.inf

    sequential = rounds(1)
    promised = np.ceil(sequential / depths)
    return {
        "rounds over ⌈sequential / b⌉": [*map(rounds, depths)] / promised,
        "sequential over ⌈sequential / b⌉": sequential / promised,
    }


def run_distances(dims: Floats, rng: np.random.Generator) -> dict[str, Any]:
    pairs = [rng.uniform(0.5, 1, (2, int(dim))) for dim in dims]
    return {"error over ‖x − y‖₁": [box_distance(x, y) / np.abs(x - y).sum() for x, y in pairs]}


BISECTION = {
    dim: Experiment(partial(run_bisection, dim), [1, 2, 3, 4, 8, 16, 64, 1024], 1, "batch size")
    for dim in (1, 4)
}
LINEAR = Experiment(run_linear, [2, 4, 8, 16, 32, 64], 1, "dimension")
TRISECTION = Experiment(run_trisection, [1 / 0.06, 100, 1e4, 1e6], 1, "1/ε")["rounds"]
SPECULATION = Experiment(run_speculation, [2, 3, 4, 5], 8, "depth b")
DISTANCES = Experiment(run_distances, [2, 4, 8], 1000, "dimension")["error over ‖x − y‖₁"]


def theorem_2(dim: int, scale: float, size: float) -> float:
    packing = covering.box_numbers(2 * PRECISION, dim)[0]
    if dim == 1:
        packing = covering.threshold_packing(2 * PRECISION)
    return scale * batch.rounds_to_separate(packing, int(size), dim)


def trisection_bound(separation: int, outcomes: int) -> StaysAbove:
    def bound(inverse_epsilon: float) -> float:
        return math.log(covering.threshold_packing(separation / inverse_epsilon), outcomes)

    return StaysAbove(TRISECTION, bound, "all")


def theorem_2_claim(name: str, dim: int, slack: float) -> Claim:
    rounds = BISECTION[dim]["rounds"]
    most = "no more" if slack == 1 else f"at most {slack:g} times as many"

    def within(scale: float) -> StaysBetween:
        low, high = (partial(theorem_2, dim, factor) for factor in (scale, slack * scale))
        return StaysBetween(rounds, low, high, "all")

    return Claim(
        f"batch/theorem-2/{name}",
        f"On its worst target, bisection of {name} needs no fewer rounds than Theorem 2 allows "
        f"for an error of {PRECISION:g}. That it needs {most} is our own statement.",
        "Rolet (2010), Theorem 2, corrected",
        within(1),
        Control("The bound is half as large again.", within(1.5)),
        useless=guessing(rounds, partial(Corner, dim), PRECISION),
    )


CLAIMS = [
    theorem_2_claim("thresholds", 1, slack=1),
    theorem_2_claim("boxes", 4, slack=2),
    Claim(
        "batch/k-section",
        "On thresholds, k-section takes exactly the minimax number of rounds.",
        "Rolet (2010), eq 5.7, corrected",
        MatchesValue(BISECTION[1]["rounds"], minimax_rounds, is_exact=True),
        Control(
            "Each batch has one cut too few.",
            MatchesValue(BISECTION[1]["rounds, one cut short"], minimax_rounds, is_exact=True),
        ),
        useless=guessing(BISECTION[1]["rounds"], partial(Corner, 1), PRECISION),
    ),
    Claim(
        "batch/theorem-4",
        "On boxes in each dimension D from 2 to 64, batches of D make bisection between 0.9 D and "
        "D times as fast as single queries, on its worst target.",
        "Rolet (2010), Theorem 4",
        StaysBetween(LINEAR["speed-up over D"], 0.9, 1, "all"),
        Control(
            "A quarter of each batch is wasted.", StaysBetween(LINEAR["with waste"], 0.9, 1, "all")
        ),
    ),
    Claim(
        "batch/speculation",
        "Speculation to a depth b divides a sequential learner's rounds by b, on every target.",
        "Rolet (2010), Theorem 3",
        MatchesValue(SPECULATION["rounds over ⌈sequential / b⌉"], 1, is_exact=True),
        Control(
            "The learner does not speculate.",
            MatchesValue(SPECULATION["sequential over ⌈sequential / b⌉"], 1, is_exact=True),
        ),
        useless={"no speculation": SPECULATION["sequential over ⌈sequential / b⌉"]},
    ),
]

ERRATA = [
    Claim(
        "batch/erratum/eq-5.6",
        "Rounds are at least log M / log λ. Tried on thresholds with λ = 2, and M taken at 2ε.",
        "Rolet (2010), eq 5.6",
        trisection_bound(separation=2, outcomes=2),
        Control("Two queries have λ + 1 = 3 outcomes.", trisection_bound(separation=2, outcomes=3)),
        expected="violated",
        finding=errata.EQ_5_6,
    ),
    Claim(
        "batch/erratum/eq-5.7",
        "Rounds are at least log M(ε) / log K. Tried on thresholds with λ = 2.",
        "Rolet (2010), eq 5.7",
        trisection_bound(separation=1, outcomes=3),
        Control("The packing is taken at 2ε.", trisection_bound(separation=2, outcomes=3)),
        expected="violated",
        finding=errata.EQ_5_7,
    ),
    Claim(
        "batch/erratum/box-distance",
        "Boxes with corners x and y in [1/2, 1]ᴰ differ on a share of at least ‖x − y‖₁.",
        "Rolet (2010), proof of Theorem 4",
        StaysAbove(DISTANCES, 1, "all"),
        Control(
            "The share is at least 2^(1 - D) times that.",
            StaysAbove(DISTANCES, lambda dim: 2 ** (1 - dim), "all"),
        ),
        expected="violated",
        finding=errata.BOX_DISTANCE,
    ),
]
