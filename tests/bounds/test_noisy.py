import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from ratecheck.algorithms.bandits.race import RULES
from ratecheck.algorithms.bandits.race_jump import simulate_race
from ratecheck.bounds import noisy


@given(st.floats(1e-6, 0.9), st.floats(0.01, 0.99), st.integers(2, 40))
def test_theorem_5_is_the_least_budget_that_satisfies_eq_8_1(epsilon, share, points):
    delta, halvings = share / (2 * points), math.ceil(math.log2(points))
    least = noisy.min_evaluations(epsilon, delta, points)
    chances = stats.binom.sf(halvings - 1, [least - 1, least], epsilon)
    assert chances[0] < 1 - delta * points <= chances[1]
    assert noisy.min_evaluations_closed_form(epsilon, delta, points) <= least


def test_theorem_5_has_its_closed_form_for_two_points_and_its_gamma_limit():
    assert noisy.min_evaluations(1e-4, 0.05, 2) == math.ceil(math.log(0.1) / math.log1p(-1e-4))
    limit = stats.gamma.ppf(1 - 0.01 * 11, 4)
    assert 1e-12 * noisy.min_evaluations(1e-12, 0.01, 11) == pytest.approx(limit)


@pytest.mark.parametrize(("p", "c"), [(1, 0), (1, 0.5), (2, 0), (2, 0.5), (3, 0.1)])
def test_two_point_bounds_follow_from_the_worst_query(p, c):
    epsilon, delta, x = 1e-3, 0.05, np.linspace(0, 1, 100_001)
    first, second = (0.4 * np.abs(x - 0.5 + shift) ** p + c for shift in (epsilon, -epsilon))
    affinity = np.min(np.sqrt(first * second) + np.sqrt((1 - first) * (1 - second)))
    hellinger = noisy.hellinger_evaluations(epsilon, delta, p, c, reach=0.5 + epsilon)
    assert affinity ** (2 * hellinger) == pytest.approx(4 * delta * (1 - delta), rel=1e-3)
    if c:
        divergence = special.rel_entr(first, second) + special.rel_entr(1 - first, 1 - second)
        sharp = stats.entropy([delta, 1 - delta], [1 - delta, delta]) / divergence.max()
        assert sharp / 4 < noisy.kl_evaluations(epsilon, delta, p, c, reach=0.5 + epsilon) <= sharp


def test_gaussian_bound_follows_from_the_farthest_query():
    divergence = ((2 + 0.01) ** 2 - (2 - 0.01) ** 2) ** 2 / (2 * 0.3**2)
    needed = stats.entropy([0.05, 0.95], [0.95, 0.05]) / divergence
    assert noisy.gaussian_evaluations(0.01, 0.05, sigma=0.3, reach=2) == pytest.approx(needed)


@pytest.mark.parametrize(("dim", "p"), list(itertools.product([1, 2, 3], [1, 1.5, 2, 3])))
def test_lemma_10_is_the_least_gap_over_all_optima(dim, p):
    optima = np.array(list(itertools.product(np.linspace(0, 0.2, 21), repeat=dim)))
    arms = np.full((3, dim), 0.1)
    arms[:, 0] = 0, 0.1, 0.2
    means = 0.4 * np.linalg.norm(optima[:, None] - arms, axis=2) ** p
    assert noisy.race_gap(0.2, dim, p) == pytest.approx(np.ptp(means, axis=1).min())


@pytest.mark.parametrize(
    "means", [(0, 0, 0.5), (0.4, 0.5, 0.6), (0, 1e-4, 1e-4), (0.9, 0.9, 0.901)]
)
def test_races_end_before_the_bound_but_not_long_before(means):
    rng = np.random.default_rng(0)
    rounds = [simulate_race(means, RULES["bernstein"], 0.05, rng).rounds for _ in range(200)]
    bound = noisy.race_rounds(np.ptp(means), 0.05, max(means))
    assert bound / 6 < np.quantile(rounds, 0.95) <= bound


def test_exact_race_length_without_noise():
    first = next(t for t in itertools.count(1) if t >= 6 * math.log(math.pi**2 * t**2 / 0.1))
    assert noisy.race_mean_rounds(1, 0.05) == first


@pytest.mark.parametrize(("p", "c", "exponent"), [(1, 0, 1), (1, 0.5, 2), (2, 0, 2), (2, 0.5, 4)])
def test_the_bound_with_constants_has_the_order_of_theorems_11_and_12(p, c, exponent):
    near, far = (noisy.reda_evaluations(epsilon, 0.05, 2, p, c) for epsilon in (1e-11, 1e-12))
    assert noisy.reda_rate(p, c).exponent == exponent
    assert 0 < math.log10(far / near) - exponent < 0.04


@pytest.mark.parametrize(
    ("bound", "arguments"),
    [
        (noisy.min_evaluations, (0.1, 0.25, 2)),
        (noisy.min_evaluations, (0.1, 0.01, 1)),
        (noisy.min_evaluations, (0.1, 0.01, 2.5)),
        (noisy.min_evaluations, (math.nan, 0.01, 2)),
        (noisy.min_evaluations_closed_form, (0, 0.01, 2)),
        (noisy.sphere_evaluations, (0.4, 0.05, 2, 1)),
        (noisy.hellinger_evaluations, (0.01, 0.5, 1, 0)),
        (noisy.hellinger_evaluations, (0.01, 0.05, 1, 0.5, 2)),
        (noisy.kl_evaluations, (0.01, 0.05, 1, 0)),
        (noisy.gaussian_evaluations, (0.01, 0.05, 0)),
        (noisy.box_diagonal, (-1, 2)),
        (noisy.race_gap, (1, 2, 0.5)),
        (noisy.race_rounds, (0, 0.05)),
        (noisy.reda_rate, (0.5, 0)),
        (noisy.reda_evaluations, (0.01, 0.05, 2, 1, 0.7)),
    ],
)
def test_bounds_refuse_parameters_outside_their_hypotheses(bound, arguments):
    with pytest.raises(ValueError, match="this bound needs"):
        bound(*arguments)
