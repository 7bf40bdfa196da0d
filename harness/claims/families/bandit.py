"""Bandits with finitely many arms."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....algorithms import UCB, Arms, DecayingGreedy, EpsilonGreedy, UCBTuned, Uniform
from ....algorithms.bandits.policy import RECOMMENDATIONS, Policy
from ....bounds import regret
from ...core.figure import Panel, panel, series
from ...core.stored import ClaimRecord
from ...panels.lines import mean_series
from ...runner.evidence import Evidence
from ...runner.trial import Trial
from .. import (
    Beats,
    Claim,
    Control,
    Experiment,
    FollowsRate,
    StaysBelow,
    algorithm_runs,
    errata,
    geometric,
)
from ..claim import Exhibit
from ..null_algorithms import SIMPLE, blind

AUER = "Auer, Cesa-Bianchi and Fischer (2002)"
MEANS = [0.9, 0.8, 0.7, 0.6, 0.5]
Policies = Callable[..., Policy]


def five_arms(seed: np.random.Generator) -> Arms:
    return Arms(seed.permutation(MEANS), seed=seed)


def near_half(seed: np.random.Generator) -> Arms:
    return Arms(seed.uniform(0.45, 0.55, 300), seed=seed)


def expected_regrets(policy: Policy, problem: Arms, rng: np.random.Generator) -> dict[str, Any]:
    return {
        f"{rule} regret": policy.recommendation_chances(rule) @ problem.gaps
        for rule in RECOMMENDATIONS
    }


def trial(policies: Policies, problems: Callable[..., Arms]) -> Trial:
    return Trial(policies, problems, expected_regrets, shares_rng=True)


def on_five_arms(policies: Policies) -> Experiment:
    run, grid = trial(policies, five_arms), geometric(100, 1e6, whole=True)
    return Experiment(run, grid, 16, "pulls", nightly_runs=100, stretch=10)


def in_the_study(policies: Policies) -> Experiment:
    """Many short runs, since the differences are a few thousandths."""
    return Experiment(trial(policies, near_half), [800, 1600, 3200, 6400], 2500, "pulls")


def for_the_figures(study: Experiment) -> Experiment:
    doubling = 100 * 2 ** np.arange(14)
    return replace(study, grid=doubling[:10], runs=100, nightly_grid=doubling, nightly_runs=200)


def ucb1_bound(pulls: float) -> float:
    return regret.ucb1_regret(int(pulls), MEANS)


def uniform_bound(pulls: float) -> float:
    return regret.uniform_simple_regret(int(pulls), MEANS)


CUMULATIVE = {
    name: on_five_arms(policies)["cumulative regret"]
    for name, policies in {
        "UCB1": UCB,
        "UCB-Tuned": UCBTuned,
        "ε-greedy": EpsilonGreedy,
        "εₙ-greedy": partial(DecayingGreedy, gap=0.1),
    }.items()
}
ROUND_ROBIN = Experiment(
    trial(Uniform, five_arms), geometric(10, 3000, 9, whole=True), 400, "pulls"
)
STUDY = {
    "Uniform": in_the_study(Uniform),
    **{f"UCB_{p:g}": in_the_study(partial(UCB, p=p)) for p in (10, 1, 0.1)},
}
FIGURES = {name: for_the_figures(study) for name, study in STUDY.items()}


def beats(better: str, worse: str, first: float, last: float = 6400) -> Beats:
    """Each side names a policy and a recommendation, as in "UCB_1 + EBA"."""
    sides = (name.split(" + ") for name in (better, worse))
    lower, higher = (STUDY[policy][f"{rule} regret"].between(first, last) for policy, rule in sides)
    return Beats(lower, higher, (better, worse))


def ordering(better: str, worse: str, rule: str, figure: str) -> Claim:
    check = beats(f"{better} + {rule}", f"{worse} + {rule}", 1600)
    return check.claimed(
        f"bandit/study/{rule}/{better}-beats-{worse}".lower(),
        f"On 300 synthetic arms near 1/2, from 1,600 to 6,400 pulls, {better} has a smaller "
        f"simple regret than {worse}, both with {rule}.",
        f"Rolet (2010), Figure {figure}",
        useless=blind(check.lower, score=SIMPLE),
    )


def logarithmic(name: str, words: str, policy: str, theorem: str) -> Claim:
    """A wide gap ends the transient, which lasts about ln(n) / gap^2 pulls, early in the range."""
    regrets = algorithm_runs(policy, "arms:k=5,gap=0.4", 1e6, 100, start=1000)["cumulative regret"]
    return Claim(
        f"bandit/{name}",
        f"On five Bernoulli arms, of which one leads by 0.4, the regret of {words} grows as log n.",
        f"{AUER}, {theorem}, from above; Lai and Robbins (1985) from below",
        FollowsRate(regrets, "Θ(log n)"),
        Control("The regret grows as n^0.25.", FollowsRate(regrets, "Θ(n^0.25)")),
    )


TUNED_FIRST = Beats(
    CUMULATIVE["UCB-Tuned"].between(1000), CUMULATIVE["UCB1"].between(1000), ("UCB-Tuned", "UCB1")
)
CLAIMS = [
    Claim(
        "bandit/ucb1/envelope",
        "On five Bernoulli arms from 0.5 to 0.9, UCB1's mean regret stays below its bound.",
        f"{AUER}, Theorem 1",
        StaysBelow(CUMULATIVE["UCB1"], ucb1_bound),
        Control(
            "The bound loses its factor 8.",
            StaysBelow(CUMULATIVE["UCB1"], lambda pulls: ucb1_bound(pulls) / 8),
        ),
    ),
    logarithmic("ucb1/rate", "UCB1", "UCB", "Theorem 1"),
    logarithmic("greedy/rate", "εₙ-greedy", "DecayingGreedy:gap=0.4", "Theorem 3"),
    Claim(
        "bandit/greedy/linear",
        "With a constant ε = 0.1, ε-greedy's regret is linear.",
        "Rolet (2010), section 2.3.3",
        FollowsRate(CUMULATIVE["ε-greedy"], "Θ(n)"),
        Control("The exponent is 0.8.", FollowsRate(CUMULATIVE["ε-greedy"], "O(n^0.8)")),
    ),
    TUNED_FIRST.claimed(
        "bandit/ucb-tuned-beats-ucb1",
        "From 1,000 pulls on, UCB-Tuned has a smaller regret than UCB1.",
        f"{AUER}; Rolet (2010), eq 2.9",
    ),
    Claim(
        "bandit/uniform/simple-regret",
        "Uniform sampling with the empirical best arm stays below its exponential bound.",
        "Bubeck, Munos and Stoltz (2009)",
        StaysBelow(ROUND_ROBIN["EBA regret"], uniform_bound),
        Control(
            "The arm is drawn from the plays.", StaysBelow(ROUND_ROBIN["EDP regret"], uniform_bound)
        ),
        useless=blind(ROUND_ROBIN["EBA regret"], score=SIMPLE),
    ),
    ordering("UCB_1", "Uniform", "EBA", "10.3"),
    *(
        ordering(better, worse, rule, figure)
        for rule, figure in [("EBA", "10.3"), ("MPA", "10.4"), ("EDP", "10.5")]
        for better, worse in [("UCB_0.1", "UCB_1"), ("UCB_1", "UCB_10")]
    ),
    beats("UCB_0.1 + EDP", "Uniform + EBA", 1600).claimed(
        "bandit/not-reproduced/recommendations",
        "Under each rule for recommending an arm, UCB is at least as good as uniform sampling. "
        "Tried with the distribution of plays and the best UCB, on 300 synthetic arms near 1/2.",
        "Rolet (2010), Figures 10.3 to 10.5 and section 10.2.3",
        expected="violated",
        finding=errata.RECOMMENDATIONS,
        replaces=[f"bandit/erratum/{n}" for n in ("figure-10.4", "figure-10.5", "most-played-arm")],
    ),
]


def study_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    def curves(rule: str) -> list:
        uniform = mean_series("Uniform + EBA", evidence[FIGURES["Uniform"]["EBA regret"]])
        others = list(FIGURES.items())[1:]
        return [uniform, *(mean_series(p, evidence[runs[f"{rule} regret"]]) for p, runs in others)]

    return [
        panel(
            "pulls", "mean simple regret", curves(rule), title=f"Figure 10.{n}: {rule}", y_log=False
        )
        for n, rule in enumerate(RECOMMENDATIONS, start=3)
    ]


def regret_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    pulls = evidence[CUMULATIVE["UCB1"]].n
    limit = [regret.lai_robbins_constant(MEANS) * math.log(n) for n in pulls]
    lines = [
        *(mean_series(name, evidence[measure]) for name, measure in CUMULATIVE.items()),
        series("UCB1's bound", "bound", pulls, [*map(ucb1_bound, pulls)]),
        series("Lai and Robbins's limit", "bound", pulls, limit),
    ]
    return [panel("pulls", "mean cumulative regret", lines)]


EXHIBITS = [
    Exhibit(
        "bandit/figures-10.3-10.5",
        "Uniform sampling against UCB on 300 arms",
        "Figures 10.3 to 10.5 of Rolet (2010), regenerated as simple regret, with 95% intervals. "
        "The MoGo data are not public, so the arms are synthetic: Bernoulli, with means drawn "
        "from [0.45, 0.55] in each run. Uniform can only use the empirical best arm.",
        study_panels,
        list(FIGURES.values()),
    ),
    Exhibit(
        "bandit/cumulative-regret",
        "Cumulative regret on five arms",
        "Bernoulli arms from 0.5 to 0.9. Lai and Robbins's lower bound holds only in the limit.",
        regret_panels,
        [measure.experiment for measure in CUMULATIVE.values()],
    ),
]
