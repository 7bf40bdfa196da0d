import math

import numpy as np
import pytest
from scipy import stats

from ratecheck.algorithms import bernstein_race, hoeffding_race
from ratecheck.algorithms.bandits.race import RULES, pull_one_by_one, race_result, start_race
from ratecheck.algorithms.bandits.race_jump import MAX_ROUNDS, binomial, simulate_race
from ratecheck.algorithms.problems.noise import named_noise


def plain_race(losses, radius):
    for rounds in range(1, len(losses) + 1):
        means = losses[:rounds].mean(axis=0)
        if np.ptp(means) >= 2 * radius(rounds, losses[:rounds].std(axis=0).max()):
            return means.argmin(), means.argmax(), rounds
    raise AssertionError("too few losses")


def equation_7_1(rounds, deviation):
    log = math.log(3 * math.pi**2 * rounds**2 / (6 * 0.05))
    return 3 * log / rounds + deviation * math.sqrt(2 * log / rounds)


def hoeffding_radius(rounds, deviation):
    return math.sqrt(math.log(math.pi**2 * rounds**2 / 0.05) / (2 * rounds))


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(
    ("race", "radius"), [(bernstein_race, equation_7_1), (hoeffding_race, hoeffding_radius)]
)
def test_race_stops_where_the_plain_formula_does(race, radius, seed):
    rng = np.random.default_rng(seed)
    losses = rng.beta(rng.permutation([1, 3, 9]), 3, size=(3000, 3))
    stream = iter(losses.ravel())
    result = race(lambda arm: next(stream), eta=0.05)
    assert (result.good, result.bad, result.rounds) == plain_race(losses, radius)


@pytest.mark.parametrize(("eta", "rounds"), [(0.1, 76), (0.05, 81), (0.01, 92)])
def test_without_variance_the_race_ends_when_rounds_reach_six_logs(eta, rounds):
    assert bernstein_race(lambda arm: arm // 2, eta).rounds == rounds
    assert (
        simulate_race([0, 0, 1], RULES["bernstein"], eta, np.random.default_rng()).rounds == rounds
    )


def test_strict_race_is_the_printed_one_at_a_third_of_eta():
    strict = bernstein_race(lambda arm: arm // 2, 0.03, strict=True)
    assert strict == bernstein_race(lambda arm: arm // 2, 0.01)


@pytest.mark.slow
@pytest.mark.parametrize("rule", ["bernstein", "hoeffding"])
@pytest.mark.parametrize(
    "means",
    [(0.3, 0.5, 0.7), (0.5, 0.53, 0.56), (0.02, 0.0, 0.04), (0.96, 1.0, 0.99), (0.1, 0.1, 0.2)],
)
def test_jumping_has_the_law_of_the_one_by_one_race(means, rule):
    rng, bernoulli = np.random.default_rng(0), named_noise("bernoulli")

    def one_by_one():
        race = start_race(RULES[rule], 0.05)
        decided = pull_one_by_one(race, np.array(means), bernoulli, (0.0, 1.0), rng, 10**9)
        return race_result(race, decided)

    slow = [one_by_one() for _ in range(1000)]
    fast = [simulate_race(means, RULES[rule], 0.05, rng) for _ in range(4000)]
    assert stats.ks_2samp(*([race.rounds for race in each] for each in (slow, fast))).pvalue > 1e-3
    winners = [np.mean([race.good for race in each]) for each in (slow, fast)]
    assert winners[0] == pytest.approx(winners[1], abs=0.06)


@pytest.mark.parametrize("chance", [1e-17, 1e-3, 0.4, 1 - 2**-20])
def test_binomial_keeps_tiny_chances(chance):
    rng, rare = np.random.default_rng(0), min(chance, 1 - chance)
    trials = int(10 / rare)
    draws = np.array([binomial(trials, chance, rng) for _ in range(10_000)])
    assert draws.mean() - trials * chance == pytest.approx(0, abs=0.13)
    assert draws.var() == pytest.approx(10 * (1 - rare), rel=0.06)


@pytest.mark.parametrize("mean", [0.0, 1e-12, 0.5, 1.0])
def test_equal_arms_end_undecided(mean):
    race = simulate_race([mean] * 3, RULES["bernstein"], 0.05, np.random.default_rng(0))
    assert (race.decided, race.rounds) == (False, MAX_ROUNDS)
    assert not bernstein_race(lambda arm: mean, max_rounds=100).decided


@pytest.mark.parametrize("loss", [-0.1, 1.5, math.nan, None, "high"])
def test_a_bad_loss_is_refused(loss):
    with pytest.raises(ValueError, match="arm 0"):
        bernstein_race(lambda arm: loss)
