"""Bandits with finitely many arms."""

import math
from functools import partial

import numpy as np

from ....algorithms import KLUCB, MOSS, UCB, Arms, Thompson, Uniform
from ....algorithms.problems.arms import one_best_arm
from ....bounds import regret
from ...core.runs import Floats
from ...runner.experiment import SPENT, Measure
from ...runner.trial import Trial
from .. import Beats, Claim, Control, Experiment, FollowsRate, MatchesValue, StaysBetween, geometric
from .bandit import Policies

MEANS = [0.8, 0.5, 0.3]
THREE = "After 100,000 pulls of Bernoulli arms with means 0.8, 0.5 and 0.3"
MINIMAX = "Auer, Cesa-Bianchi, Freund and Schapire (2002) from below; Audibert and Bubeck (2009)"


def three_arms(seed: np.random.Generator) -> Arms:
    return Arms(seed.permutation(MEANS), seed=seed)


def regrets(policies: Policies, runs: int = 60) -> Measure:
    trial = Trial(policies, three_arms, shares_rng=True)
    return Experiment(trial, [100_000], runs, "pulls", 4 * runs)["cumulative regret"]


def nears_the_limit(measure: Measure) -> MatchesValue:
    constant = regret.lai_robbins_constant(MEANS)
    return MatchesValue(measure, lambda pulls: constant * math.log(pulls), relative=0.25)


def run_worst(has_moss: bool, horizons: Floats, rng: np.random.Generator, K: int = 4) -> dict:
    """The hardest gap is as hard for any policy. The wide one catches those that learn nothing."""

    def regret_at(gap: float, pulls: int) -> float:
        arms = one_best_arm(K, min(gap, 0.5), seed=rng)
        (MOSS(K, pulls) if has_moss else Uniform(K)).run(arms, pulls)
        return arms.cumulative_regret

    worst = [
        max(
            regret_at(gap, pulls)
            for gap in (regret.hardest_gap(pulls, K), 2 * (K / pulls) ** 0.5, 0.4)
        )
        for pulls in horizons.astype(int).tolist()
    ]
    return {"worst regret": worst, SPENT: 3 * horizons.sum()}


def worst(has_moss: bool, horizons: Floats, runs: int, **over: list[int]) -> Measure:
    return Experiment(partial(run_worst, has_moss), horizons, runs, "pulls", over=over)[
        "worst regret"
    ]


def floor(factor: float, pulls: float) -> float:
    return factor * regret.minimax_regret(int(pulls), 4)


KL_REGRET = regrets(KLUCB)
FEW, MANY = geometric(300, 30_000, 3, whole=True), geometric(1000, 1e5, 7, whole=True)
ON_FOUR, OVER_ARMS = worst(True, FEW, 40), worst(True, MANY, 120, K=[4, 8, 16, 32])

CLAIMS = [
    Claim(
        "bandit/kl-ucb/lai-robbins",
        f"{THREE}, KL-UCB's regret over ln n is within a quarter of Lai and Robbins's constant. It "
        "comes from below, since their lower bound holds only in the limit.",
        "Lai and Robbins (1985); Garivier and Cappé (2011)",
        nears_the_limit(KL_REGRET),
        Control("The policy is UCB1.", nears_the_limit(regrets(UCB, 16))),
    ),
    Beats(regrets(Thompson), KL_REGRET, ("Thompson", "KL-UCB")).claimed(
        "bandit/thompson-beats-kl-ucb",
        f"{THREE}, Thompson sampling has a smaller regret than KL-UCB. Both have the same limit.",
        "Kaufmann, Korda and Munos (2012)",
    ),
    Claim(
        "bandit/moss/envelope",
        "On four arms, MOSS's regret at the worst of three gaps lies between the least that any "
        "policy can have, 0.14 √(Kn), and 10 times that.",
        MINIMAX,
        StaysBetween(ON_FOUR, partial(floor, 1), partial(floor, 10)),
        Control(
            "The lower bound is 10 times too large.",
            StaysBetween(ON_FOUR, partial(floor, 10), partial(floor, 100)),
        ),
        useless={"choosing at random": worst(False, FEW, 8)},
    ),
    Claim(
        "bandit/moss/minimax",
        "At the worst of three gaps, MOSS's regret on K arms is of order √(Kn), which no policy "
        "can beat.",
        MINIMAX,
        FollowsRate(OVER_ARMS, "Θ(sqrt(K n))"),
        Control("The exponent of n is 0.3.", FollowsRate(OVER_ARMS, "Θ(sqrt(K) n^0.3)")),
        useless={"choosing at random": worst(False, MANY, 8, K=[4, 8, 16, 32])},
    ),
]
