import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import special, stats

from ratecheck.algorithms import Sphere
from ratecheck.algorithms.bandits.race import RULES
from ratecheck.algorithms.bandits.race_jump import simulate_race
from ratecheck.algorithms.optimizers.reda import kept_fraction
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


@pytest.mark.parametrize(("dim", "p"), list(itertools.product([1, 2, 3], [1, 1.5, 2, 2.5])))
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


def test_eq_8_2_worked_on_paper():
    assert noisy.min_evaluations_closed_form(0.01, 0.01, 8) == pytest.approx(100)


@pytest.mark.parametrize(
    ("dim", "p", "delta", "points"),
    [(1, 1, 0.01, 2), (1, 3, 0.2, 2), (2, 1, 0.01, 3), (3, 2, 0.01, 3), (4, 1, 0.01, 5)],
)
def test_theorem_5_on_a_sphere_takes_the_best_simplex(dim, p, delta, points):
    # The functions differ most where they are steepest, at a distance of 1.
    epsilon = 1e-7
    gap = np.diff([Sphere(1, p=p, optimum=[x]).mean([1]) for x in (2 * epsilon, 0)])[0]
    limit = stats.gamma.ppf(1 - delta * points, math.ceil(math.log2(points)))
    assert gap * noisy.sphere_evaluations(epsilon, delta, dim, p) == pytest.approx(limit, rel=1e-5)


def test_theorem_5_on_a_sphere_uses_every_admissible_simplex():
    # Three corners are admissible below 1/6, but do better than two only for a smaller delta.
    for delta in np.linspace(0.005, 0.245, 25).tolist():
        each = [noisy.min_evaluations(0.008, delta, n) for n in range(2, 11) if 2 * n * delta < 1]
        assert noisy.sphere_evaluations(0.01, delta, 9, 1) == max(each)


@pytest.mark.parametrize(("p", "c"), [(1, 0), (1.02, 0), (1.5, 0), (1.9, 0), (2, 0.5), (3, 0.1)])
@pytest.mark.parametrize("epsilon", [1e-6, 0.1])
def test_the_hellinger_bound_finds_the_best_query_at_any_scale(p, c, epsilon):
    nearer = (1 - 2 * epsilon) * np.append(0, np.geomspace(1e-18, 1, 20_000))
    first, second = (0.4 * r**p + c for r in (nearer, nearer + 2 * epsilon))
    squares = (first**0.5 - second**0.5) ** 2 + ((1 - first) ** 0.5 - (1 - second) ** 0.5) ** 2
    needed = math.log(4 * 0.1 * 0.9) / (2 * math.log1p(-squares.max() / 2))
    assert noisy.hellinger_evaluations(epsilon, 0.1, p, c) == pytest.approx(needed, rel=1e-5)


@pytest.mark.parametrize(("p", "c", "reach"), [(1, 0.1, 1), (1, 0.5, 1), (3, 0.5, 0.7)])
def test_the_kl_bound_is_exact_where_the_steepest_query_has_the_least_variance(p, c, reach):
    epsilon, options = 1e-5, {"reach": reach} if reach < 1 else {}
    nearer = np.array([0, reach - 2 * epsilon])
    first, second = (0.4 * r**p + c for r in (nearer, nearer + 2 * epsilon))
    divergence = special.rel_entr(first, second) + special.rel_entr(1 - first, 1 - second)
    sharp = stats.entropy([0.1, 0.9], [0.9, 0.1]) / divergence.max()
    assert noisy.kl_evaluations(epsilon, 0.1, p, c, **options) == pytest.approx(sharp, rel=1e-3)


def test_the_gaussian_bound_reaches_to_1_by_default():
    assert noisy.gaussian_evaluations(0.1, 0.1, 2) == noisy.gaussian_evaluations(0.1, 0.1, 2, 1)


def test_lemma_8_spans_all_sequences_of_cuts():
    shares = [np.ptp(kept_fraction(*arms)) for arms in itertools.permutations(range(3), 2)]
    lengths = [math.prod(cuts) for cuts in itertools.product(shares, repeat=3)]
    assert noisy.box_diagonal(3, 1) == (min(lengths), max(lengths))
    assert noisy.box_diagonal(7, 2)[1] == max(lengths)


@pytest.mark.parametrize(("gap", "top"), [(0.5, 1), (0.2, 0.3), (0.1, 0.1), (0.2, 0.24)])
def test_the_races_bound_agrees_with_a_scan_in_summed_losses(gap, top):
    rounds, eta, options = np.arange(1.0, 1e5), 0.05, {"top_mean": top} if top < 1 else {}
    # Bernstein's inequality, for four deviations of a sum whose terms have at most this variance.
    tail, variance = -math.log(eta / 4), min(top, 1 / 4)
    stray = np.sqrt(2 * rounds * variance * tail) + tail / 1.5
    log_term = np.log(3 * np.pi**2 * rounds**2 / (6 * eta))
    scatter = np.minimum(top * rounds + stray, rounds / 4)
    has_stopped = gap * rounds - 2 * stray >= 6 * log_term + np.sqrt(8 * log_term * scatter)
    assert noisy.race_rounds(gap, eta, **options) == rounds[has_stopped][0]


def test_the_exact_race_length_agrees_with_a_plain_recursion():
    mean, chances, length = 0.8, {0: 1.0}, 0.0
    for rounds in range(1, 400):
        length += sum(chances.values())
        log_term, after = math.log(math.pi**2 * rounds**2 / 0.1), {}
        for ones in range(rounds + 1):
            chance = mean * chances.get(ones - 1, 0) + (1 - mean) * chances.get(ones, 0)
            share = ones / rounds
            radius = math.sqrt(2 * share * (1 - share) * log_term / rounds) + 3 * log_term / rounds
            if share < 2 * radius:
                after[ones] = chance
        chances = after
    assert noisy.race_mean_rounds(mean, 0.05) == pytest.approx(length, rel=1e-11)


@pytest.mark.parametrize(
    ("dim", "p", "c"), [(1, 1, 0), (1, 3, 0), (2, 1, 0), (3, 2, 0.1), (2, 1, 0.5)]
)
def test_redas_bound_sums_the_races_of_the_slowest_cuts(dim, p, c):
    # Eq 7.4's constant, by trying every optimum in a unit box.
    optima = np.array(list(itertools.product(np.linspace(0, 1, 13), repeat=dim)))
    arms = np.full((3, dim), 0.5)
    arms[:, 0] = 0, 0.5, 1
    means = np.linalg.norm(optima[:, None] - arms, axis=2) ** p
    share = np.min(np.ptp(means, axis=1) / means.max(axis=1))
    diagonals = list(itertools.takewhile(lambda x: x < 1, (0.01 / 0.75**n for n in range(99))))
    eta = 0.05 / special.zeta(2) / (dim * len(diagonals)) ** 2
    gaps = [noisy.race_gap(diagonal / dim**0.5, dim, p) for diagonal in diagonals]
    rounds = sum(noisy.race_rounds(gap, eta, c + gap / share) for gap in gaps)
    assert noisy.reda_evaluations(0.01, 0.05, dim, p, c) == pytest.approx(3 * dim * rounds)


@pytest.mark.parametrize(("dim", "slope", "side"), [(1, 0.3, 2.0), (3, 0.2, 0.5)])
def test_van_trees_bound_adds_the_information_of_the_prior_and_the_losses(dim, slope, side):
    x = np.linspace(-side / 2, side / 2, 20_001)
    prior = 2 / side * np.cos(np.pi * x / side) ** 2
    of_prior = 4 * np.trapezoid(np.gradient(np.sqrt(prior), x) ** 2, x)
    of_loss = sum(slope**2 / chance for chance in (0.3, 0.7))  # of a loss with the mean 0.3
    on_each_axis = 1 / (500 * of_loss / dim + of_prior)
    bound = noisy.van_trees_error(500, dim, slope, 0.3 * 0.7, side)
    assert bound == pytest.approx(dim * on_each_axis, rel=1e-4)
