"""Learning from labels that may be wrong."""

import math
from functools import cache, partial

import numpy as np

from ....algorithms import QBC, ProbabilisticBisection, Separator, Threshold
from ....bounds import labels
from ...core.runs import Floats
from ...runner.experiment import SPENT, Measure
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate, StaysBetween, geometric
from ..null_algorithms import blind

FLIP = 0.1
PACKING = "The sphere-packing bound, which sharpens Shannon's capacity; the upper side is our own"
CASTRO = "Castro and Nowak (2008)"


def within(errors: Measure, floor: partial[float], factor: float) -> StaysBetween:
    return StaysBetween(errors, floor, lambda queries: factor * floor(queries), "median")


def run_bisection(kappa: float, budgets: Floats, rng: np.random.Generator) -> dict:
    """It trusts each label only as much as it can where the budget lets it end."""
    problem, risks = Threshold(0, kappa, seed=rng), []
    for budget in budgets.astype(int).tolist():
        learner = ProbabilisticBisection(flip=0.5 - math.sqrt(math.log(budget) / budget))
        learner.run(problem, budget)
        risks.append(problem.score(learner.recommend())["excess risk"])
    return {"excess risk": risks, SPENT: budgets.sum()}


def run_passive(kappa: float, budgets: Floats, rng: np.random.Generator) -> dict:
    """The threshold with the least training error, on uniform points."""
    problem, risks = Threshold(0, kappa, seed=rng), []
    for budget in budgets.astype(int).tolist():
        points = np.sort(rng.random(budget))[:, None]
        risks.append(problem.score(points[problem(points).cumsum().argmax()])["excess risk"])
    return {"excess risk": risks, SPENT: budgets.sum()}


def threshold_claims(kappa: float) -> list[Claim]:
    budgets, thresholds = geometric(100, 1e4, 7, whole=True), partial(Threshold, 0, kappa)
    active, passive = (
        Experiment(partial(run, kappa), budgets, runs, "labels", 2 * runs)["excess risk"]
        for run, runs in [(run_bisection, 1000), (run_passive, 4000)]
    )
    fast, slow = labels.active_threshold_rate(kappa), labels.passive_threshold_rate(kappa)
    setting = f"On a threshold whose noise grows near it, with the exponent κ = {kappa:g}"
    is_fast = partial(FollowsRate, rate=f"Θ~(n^{fast.exponent})")
    is_slow = partial(FollowsRate, rate=f"Θ(n^{slow.exponent})")
    return [
        Claim(
            f"labels/threshold/active-k{kappa:g}",
            f"{setting}, probabilistic bisection's excess risk falls as n^{fast.exponent:.3g} up "
            "to a log factor. No learner has a better exponent.",
            CASTRO,
            is_fast(active),
            Control("The points are drawn at random.", is_fast(passive)),
            useless=blind(active, thresholds),
        ),
        Claim(
            f"labels/threshold/passive-k{kappa:g}",
            f"{setting}, the excess risk from random points falls as n^{slow.exponent:.3g}.",
            CASTRO,
            is_slow(passive),
            Control("The points are chosen.", is_slow(active)),
            useless=blind(passive, thresholds),
        ),
    ]


@cache
def with_flips(learners: type, runs: int) -> Measure:
    trial = Trial(partial(learners, flip=FLIP), partial(Separator, 4, FLIP), jumps=True)
    return Experiment(trial, range(10, 41, 10), runs, "labels", 4 * runs)["error"]


BISECTION = Experiment(Trial(ProbabilisticBisection, Threshold), [10, 20, 30, 40], 1500, "labels")
THRESHOLD_FLOOR = partial(labels.flipped_threshold_floor, flip=FLIP)
SPHERE_FLOOR = partial(labels.flipped_error_floor, dim=4, flip=FLIP)


def near(floor: partial[float]) -> StaysBetween:
    low, high = (lambda n, factor=factor: factor * floor(n) for factor in (0.7, 3))
    return StaysBetween(with_flips(QBC, 64), low, high, "median")


CLAIMS = [
    Claim(
        "labels/capacity/bisection",
        "With 10% of labels flipped, no learner of a threshold has a median error below the floor "
        "that a label's capacity sets. Probabilistic bisection stays within 10 times that floor.",
        PACKING,
        within(BISECTION["error"], THRESHOLD_FLOOR, 10),
        Control(
            "The floor is that for 15% of flips.",
            within(BISECTION["error"], partial(THRESHOLD_FLOOR, flip=0.15), 10),
        ),
    ),
    Claim(
        "labels/capacity/qbc",
        "With 10% of labels flipped in dimension 4, from 10 to 40 labels, the median error of QBC "
        "with a posterior is between 0.7 and 3 times the floor that a label's capacity sets. It "
        "nearly attains that floor, so the lower end leaves room for sampling.",
        PACKING,
        near(SPHERE_FLOOR),
        Control("The floor is that for 15% of flips.", near(partial(SPHERE_FLOOR, flip=0.15))),
    ),
    *threshold_claims(1.5),
    *threshold_claims(2),
]
