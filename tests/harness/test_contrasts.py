import numpy as np
import pytest
from scipy import stats

from ratecheck.harness import (
    check_envelope,
    check_ordering,
    check_probability,
    check_speed_up,
    check_value,
)

N = np.array([10, 100, 1000])
NOISE = np.random.default_rng(0).normal(0, 0.1, (100, 3))
NOISE -= NOISE.mean(axis=0)


@pytest.mark.parametrize(
    ("bound", "upper", "lower"),
    [
        (1.1, "consistent", "violated"),
        (1.0, "inconclusive", "inconclusive"),
        ([1.1, 0.9, 1.1], "violated", "violated"),
    ],
)
@pytest.mark.parametrize("statistic", ["mean", "median"])
def test_an_envelope_must_hold_at_every_checkpoint(bound, upper, lower, statistic):
    assert check_envelope(N, 1 + NOISE, bound, "upper", statistic).verdict == upper
    assert check_envelope(N, 1 + NOISE, bound, "lower", statistic).verdict == lower


def test_a_95_percent_quantile_needs_59_runs():
    assert check_envelope(N, 1 + NOISE[:58], 5, statistic=0.95).verdict == "inconclusive"
    assert check_envelope(N, 1 + NOISE[:59], 5, statistic=0.95).verdict == "consistent"


def test_a_sure_bound_falls_to_one_run_and_may_be_attained():
    values = np.ones((50, 3))
    assert check_envelope(N, values, 1, statistic="all").verdict == "consistent"
    values[7, 1] = 1.001
    assert "is n = 100," in check_envelope(N, values, 1, statistic="all").reason
    assert check_envelope(N, values, 1, statistic="all").verdict == "violated"


def test_a_censored_run_leaves_a_mean_unknown():
    values = 1 + NOISE
    values[0, 2] = np.inf
    assert check_envelope(N, values, 2).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("target", "tolerance", "verdict"),
    [(0, 0.05, "consistent"), (0, 0.001, "inconclusive"), (0.2, 0.05, "violated")],
)
def test_a_value_is_held_to_its_tolerance(target, tolerance, verdict):
    assert check_value(NOISE[:, 0], target, tolerance).verdict == verdict


@pytest.mark.parametrize("failures", range(25))
def test_probability_agrees_with_the_binomial_test(failures):
    too_many, few_enough = (
        stats.binom.sf(failures - 1, 200, 0.05),
        stats.binom.cdf(failures, 200, 0.05),
    )
    verdict = (
        "violated" if too_many < 1e-3 else "consistent" if few_enough < 0.05 else "inconclusive"
    )
    assert check_probability(np.arange(200) < failures, 0.05, alpha=1e-3).verdict == verdict


@pytest.mark.parametrize("shift", np.linspace(-0.06, 0.06, 13))
def test_ordering_agrees_with_the_paired_t_test(shift):
    instances = 100 * NOISE[:, 1]
    first, second = instances + NOISE[:, 0] + shift, instances
    less = stats.ttest_rel(first, second, alternative="less").pvalue
    verdict = "violated" if 1 - less < 1e-3 else "consistent" if less < 0.05 else "inconclusive"
    assert check_ordering(first, second, alpha=1e-3).verdict == verdict


def test_nothing_beats_itself():
    assert check_ordering(NOISE, NOISE).verdict == "inconclusive"


@pytest.mark.parametrize(
    ("speed", "linear", "logarithmic"),
    [
        (lambda size: size, "consistent", "violated"),
        (
            lambda size: np.minimum(size, 4 + 2 * np.log(size / 4).clip(0)),
            "consistent",
            "consistent",
        ),
        (lambda size: 1 + np.log(size) / 4, "violated", "consistent"),
        (lambda size: np.log2(1 + size), "violated", "consistent"),
        (lambda size: 1 + np.log2(size), "inconclusive", "consistent"),
        (lambda size: size**0.45, "violated", "inconclusive"),
        (lambda size: size**0, "violated", "violated"),
    ],
)
def test_speed_ups_of_known_shape(speed, linear, logarithmic):
    sizes = np.array([1, 4, 16, 64])
    rounds = 500 / speed(sizes) * np.random.default_rng(0).lognormal(0, 0.05, (40, 4))
    assert check_speed_up(sizes, rounds, "linear", 4).verdict == linear
    assert check_speed_up(sizes, rounds, "logarithmic", 4).verdict == logarithmic
    assert "farther apart" in check_speed_up(sizes, rounds / 200, "logarithmic", 4).reason


@pytest.mark.parametrize(("speed", "verdict"), [(1.05, "violated"), (1.9, "inconclusive")])
def test_a_batch_of_two_cannot_show_a_linear_gain(speed, verdict):
    rounds = 500 / np.array([1, speed]) * np.random.default_rng(0).lognormal(0, 0.05, (40, 2))
    assert check_speed_up([1, 2], rounds, "linear", 2).verdict == verdict
