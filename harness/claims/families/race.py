"""Races between three arms."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

import numpy as np

from ....algorithms.bandits.race import ARMS, RULES, RaceResult, RaceRule
from ....algorithms.bandits.race_jump import simulate_race
from ....bounds import noisy
from ...core.runs import Floats
from ...runner.experiment import SPENT, Measure, RunFunction
from .. import (
    Beats,
    Claim,
    Control,
    Experiment,
    FailsRarely,
    FollowsRate,
    MatchesValue,
    StaysBelow,
    geometric,
)
from ..null_algorithms import RANDOM, STILL

ETA = 0.05
BERNSTEIN, HOEFFDING = RULES["bernstein"], RULES["hoeffding"]
Means = Callable[[float], tuple[float, float, float]]


def hasty(rule: RaceRule, divisor: int) -> RaceRule:
    """The radius is generous, so it takes a large divisor to make errors common."""
    return rule._replace(width=1 / divisor)


def near_half(gap: float) -> tuple[float, float, float]:
    return 0.5, 0.5 + gap / 2, 0.5 + gap


def near_zero(gap: float) -> tuple[float, float, float]:
    return gap / 2, 0.0, gap


def two_tied(gap: float) -> tuple[float, float, float]:
    """The hardest case for errors, since setting the tied arms apart is one."""
    return 0.5, 0.5, 0.5 + gap


def one_noisy(gap: float) -> tuple[float, float, float]:
    return 0.0, 0.0, gap


def race_measures(arms: list[tuple[float, ...]], results: list[RaceResult]) -> dict[str, Floats]:
    """A race has failed, and its rounds never end, unless it sets a better arm against a worse."""
    pairs = zip(arms, results, strict=True)
    is_right = np.array([race.decided and each[race.good] < each[race.bad] for each, race in pairs])
    rounds = np.array([race.rounds for race in results], dtype=float)
    return {"rounds": np.where(is_right, rounds, np.inf), "wrong decision": ~is_right}


def run_races(
    means: Means, rule: RaceRule, inverse_gaps: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    arms = [means(1 / inverse_gap) for inverse_gap in inverse_gaps]
    results = [simulate_race(each, rule, ETA, rng) for each in arms]
    spent = np.array([ARMS * race.rounds for race in results], dtype=float)
    return race_measures(arms, results) | {SPENT: spent}


def run_blind_races(
    means: Means, decides: bool, inverse_gaps: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    """After one round it names two arms at random, or it never decides."""
    arms = [means(1 / inverse_gap) for inverse_gap in inverse_gaps]
    orders = [rng.permutation(ARMS).tolist() for _ in arms]
    results = [RaceResult(good=a, bad=b, rounds=1, decided=decides) for a, b, _ in orders]
    return race_measures(arms, results)


def stand_ins(
    measure: Measure, run: RunFunction, problem: Callable[..., object]
) -> dict[str, Measure]:
    """The measure of `run(problem, decides, ...)`, which decides at random or not at all."""
    return {
        name: replace(measure, experiment=_rerun(measure.experiment, run, problem, name == RANDOM))
        for name in (RANDOM, STILL)
    }


@cache
def _rerun(experiment: Experiment, run: RunFunction, *arguments: object) -> Experiment:
    return replace(experiment, run=partial(run, *arguments))


def races(means: Means, rule: RaceRule, grid: Floats, runs: int) -> Experiment:
    run = partial(run_races, means, rule)
    return Experiment(run, grid, runs, "1/gap", nightly_runs=4 * runs, stretch=10)


def rounds_allowed(inverse_gap: float) -> float:
    return noisy.race_rounds(1 / inverse_gap, ETA)


def rounds_allowed_near_zero(inverse_gap: float) -> float:
    return noisy.race_rounds(1 / inverse_gap, ETA, top_mean=1 / inverse_gap)


GAPS, FEW_GAPS = geometric(10, 1e5), geometric(10, 1e3, 5)
HALF = races(near_half, BERNSTEIN, GAPS, 100)["rounds"]
ZERO = races(near_zero, BERNSTEIN, GAPS, 100)["rounds"]
ZERO_HOEFFDING = races(near_zero, HOEFFDING, GAPS, 100)["rounds"]
BERNSTEIN_FIRST = Beats(ZERO.between(100), ZERO_HOEFFDING.between(100), ("Bernstein", "Hoeffding"))


def errs_rarely(name: str, rule: RaceRule, divisor: int, source: str) -> Claim:
    def errors(rule: RaceRule) -> FailsRarely:
        runs = replace(races(two_tied, rule, FEW_GAPS, 1000), runs=500)
        return FailsRarely(runs["wrong decision"], ETA)

    check = errors(rule)
    return Claim(
        f"race/error/{name.lower()}",
        f"A {name} race at eta = {ETA} fails to set a better arm against a worse one in at most "
        "a fraction eta of races, also when two arms are tied.",
        source,
        check,
        Control(f"The race stops at 1/{divisor} of its radius.", errors(hasty(rule, divisor))),
        useless=stand_ins(check.measure, run_blind_races, two_tied),
    )


@cache
def exact_length(inverse_gap: float) -> float:
    return noisy.race_mean_rounds(1 / inverse_gap, ETA)


def mean_length(rule: RaceRule) -> MatchesValue:
    run = partial(run_races, one_noisy, rule)
    rounds = Experiment(run, [2, 5, 10, 20], 2000, "1/gap")["rounds"]
    return MatchesValue(rounds, exact_length, relative=0.01)


MEAN_LENGTH = mean_length(BERNSTEIN)
BLIND_HALF = stand_ins(HALF, run_blind_races, near_half)
BLIND_ZERO = stand_ins(ZERO, run_blind_races, near_zero)

CLAIMS = [
    errs_rarely("Bernstein", BERNSTEIN, 5, "Rolet (2010), eq 7.2"),
    errs_rarely("Hoeffding", HOEFFDING, 3, "Hoeffding (1963); Rolet (2010), section 7.4"),
    Claim(
        "race/halting/rate",
        "With means near 1/2, a Bernstein race lasts 1/gap² rounds, up to a log factor.",
        "Rolet (2010), eq 7.3",
        FollowsRate(HALF, "Θ~(1/gap^2)", drawn={"upper bound": rounds_allowed}),
        Control("The exponent is 1.8.", FollowsRate(HALF, "Θ~(1/gap^1.8)")),
        useless=BLIND_HALF,
    ),
    Claim(
        "race/halting/rate-small-means",
        "With means no larger than the gap, it lasts 1/gap rounds, up to a log factor.",
        "Rolet (2010), eq 7.5",
        FollowsRate(ZERO, "Θ~(1/gap)", drawn={"upper bound": rounds_allowed_near_zero}),
        Control("The exponent is 0.8.", FollowsRate(ZERO, "Θ~(1/gap^0.8)")),
        useless=BLIND_ZERO,
    ),
    Claim(
        "race/halting/envelope",
        "With means near 1/2, a share 1 - eta of Bernstein races stop within the computed bound.",
        "Rolet (2010), eq 7.3, with constants",
        StaysBelow(HALF, rounds_allowed, 1 - ETA),
        Control(
            "The bound is half as large.",
            StaysBelow(HALF, lambda x: rounds_allowed(x) / 2, 1 - ETA),
        ),
        useless=BLIND_HALF,
    ),
    Claim(
        "race/halting/exact-mean",
        "On means (0, 0, gap), the simulated races' mean length is within 1% of the exact one.",
        "Rolet (2010), eq 7.1",
        MEAN_LENGTH,
        Control("The logarithm has an extra ln 3.", mean_length(RULES["bernstein-strict"])),
        useless=stand_ins(MEAN_LENGTH.measure, run_blind_races, one_noisy),
    ),
    BERNSTEIN_FIRST.claimed(
        "race/bernstein-beats-hoeffding",
        "With small means and a gap up to 1/100, Bernstein's race is shorter than Hoeffding's.",
        "Rolet (2010), section 7.4",
        useless=stand_ins(BERNSTEIN_FIRST.lower, run_blind_races, near_zero),
    ),
]
