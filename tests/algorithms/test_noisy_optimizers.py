import itertools
from functools import partial

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import special, stats
from scipy.stats import binom

from ratecheck.algorithms import (
    CLOP,
    OUCT,
    QLR,
    UHCMA,
    FiniteDifferences,
    GreedyPosterior,
    Sphere,
    optimal_squared_distance,
)
from ratecheck.algorithms.optimizers.logistic import (
    PRIOR_VARIANCE,
    quadratic_features,
    refit,
    start_fit,
)
from ratecheck.algorithms.optimizers.qlr import _candidates, _pick_design
from ratecheck.algorithms.planning.posterior import SAMPLERS, Posterior, clipped_square


def step(optimizer, function, steps):
    for _ in range(steps):
        x = optimizer.ask()
        optimizer.tell(x, function(x))
    return optimizer.recommend()


def test_the_logistic_fit_agrees_with_statsmodels():
    rng = np.random.default_rng(0)
    features, trials = quadratic_features(rng.uniform(-1, 1, (40, 2))), np.full(40, 50.0)
    losses = 1.0 * rng.binomial(50, special.expit(features @ [-1, 0.5, -1, 2, 0.3, 1]))
    fit = start_fit(6)
    refit(fit, features, trials, losses)
    model = sm.GLM(np.column_stack([losses, trials - losses]), features, sm.families.Binomial())
    peer = model.fit_regularized(alpha=1 / (40 * PRIOR_VARIANCE), L1_wt=0)
    assert fit.theta == pytest.approx(peer.params, abs=1e-3)
    precision = np.eye(6) / PRIOR_VARIANCE - model.hessian(fit.theta)
    assert fit.covariance == pytest.approx(np.linalg.inv(precision), rel=1e-6)


def test_qlr_picks_what_a_plain_greedy_design_does():
    rng, (_, features, columns) = np.random.default_rng(0), _candidates(2)
    theta, picks = rng.normal(size=6), np.zeros(12, np.int64)
    precision = np.eye(6) + np.cov(rng.normal(size=(6, 20)))
    _pick_design(
        columns, theta, np.linalg.inv(precision), np.full(12, 5), picks, np.empty((4, 441))
    )
    slopes = special.expit(features @ theta) * special.expit(-features @ theta)
    for pick in picks:
        variances = np.sum(features @ np.linalg.inv(precision) * features, axis=1)
        assert pick == np.argmax(slopes**2 * variances)
        precision += 5 * slopes[pick] * np.outer(features[pick], features[pick])


@pytest.mark.slow
@pytest.mark.parametrize("make", [QLR, CLOP, UHCMA, FiniteDifferences])
@pytest.mark.parametrize("dim", [1, 3, 5])
def test_a_logistic_quadratic_is_solved_in_any_small_dimension(make, dim):
    optimum, optimizer = np.linspace(0.3, 0.6, dim), make([(0, 1)] * dim, seed=0)
    found = step(optimizer, lambda x: special.expit(4 * np.sum((x - optimum) ** 2) - 1), 6000)
    assert found == pytest.approx(optimum, abs=0.08)


@pytest.mark.parametrize(
    "make", [QLR, CLOP, UHCMA, FiniteDifferences, partial(OUCT, simulations=20)]
)
@pytest.mark.parametrize("loss", [lambda x: 0, lambda x: 1, lambda x: 1 - x @ x / 2])
def test_equal_losses_and_a_concave_function_give_a_usable_point(make, loss):
    assert np.all(np.abs(step(make([(-1, 1)] * 2, seed=0), loss, 3000)) <= 1)


def test_uhcma_survives_convergence_and_a_plateau():
    converged = step(UHCMA([(0, 1)] * 2, seed=0), lambda x: np.sum((x - 0.3) ** 2), 5000)
    assert converged == pytest.approx(0.3, abs=1e-12)
    problem = Sphere(2, gamma=1e6, clip=True, seed=0)
    lost = UHCMA(problem.bounds, max_repeats=1, seed=0)
    lost.run(problem, 10_000)
    assert np.isfinite(problem.distance(lost.recommend()))


def test_jumping_has_the_law_of_running():
    def distance(seed, jumps):
        problem = Sphere(2, c=0.2, seed=seed)
        optimizer = QLR(problem.bounds)
        optimizer.jump(problem, budget=3000) if jumps else optimizer.run(problem, 3000)
        return problem.distance(optimizer.recommend())

    samples = [distance(s, False) for s in range(200)], [distance(s, True) for s in range(200, 400)]
    assert stats.ks_2samp(*samples).pvalue > 1e-3


def test_a_fixed_width_is_biased_without_symmetry_and_fabians_scheme_is_not():
    def cubic(x):
        return (x[0] - 0.5) ** 2 + (x[0] - 0.5) ** 3

    biased = np.roots([3, 2, 0.25**2]).max()  # where the central difference vanishes
    fixed, fabian = (FiniteDifferences([(0, 1)], decay=0, order=order) for order in (1, 2))
    assert step(fixed, cubic, 4000) - 0.5 == pytest.approx(biased, abs=1e-4)
    assert step(fabian, cubic, 4000) == pytest.approx(0.5, abs=1e-6)


@pytest.mark.parametrize(("dim", "order", "maximize"), [(1, 1, False), (5, 2, True)])
def test_finite_differences_can_stop_anywhere_in_a_step(dim, order, maximize):
    stepped_on, run_on = (Sphere(dim, noise="gaussian", seed=0) for _ in range(2))
    stepped, compiled = (
        FiniteDifferences(run_on.bounds, order=order, maximize=maximize) for _ in range(2)
    )
    for evaluations in range(60, 0, -1):
        compiled.run(run_on, evaluations)
        assert np.array_equal(step(stepped, stepped_on, evaluations), compiled.recommend())
        assert np.array_equal(stepped.ask(), compiled.ask())


def test_the_bellman_optimum_is_the_best_of_all_policies():
    pool, optima = np.array([0, 0.4, 1]), np.linspace(0, 1, 9)
    chances = (pool[:, None] - optima) ** 2

    def risk(first, after_loss, after_win):
        branches = [(chances[first], chances[after_loss]), (1 - chances[first], chances[after_win])]
        weights = [one * two / 9 for one, chance in branches for two in (chance, 1 - chance)]
        return sum(w @ (optima - w @ optima / w.sum()) ** 2 for w in weights)

    best = min(risk(*policy) for policy in itertools.product(range(3), repeat=3))
    assert optimal_squared_distance(pool, optima, 2) == pytest.approx(best)


@pytest.mark.parametrize("horizon", [0, 10, 1000])
def test_the_bellman_optimum_does_not_underflow(horizon):
    # With one query there is nothing to choose, and the losses are binomial.
    first, second = (binom.logpmf(np.arange(horizon + 1), horizon, p) for p in (0.1**2, 0.7**2))
    risk = 0.6**2 / 2 * np.exp(first + second - np.logaddexp(first, second)).sum()
    assert optimal_squared_distance([0.2], [0.3, 0.9], horizon) == pytest.approx(risk, 1e-6, 0)


def test_planning_one_step_agrees_with_the_greedy_rule():
    options = {"pool": [0.1, 0.5, 0.75], "particles": np.linspace(0, 1, 30), "seed": 0}
    planned = OUCT([(0, 1)], 1, 50_000, widening=1, **options).ask()
    assert planned == GreedyPosterior([(0, 1)], **options).ask() == 0.1


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_samplers_give_a_known_posterior(sampler):
    # One loss at 0 makes the density 3 x^2.
    posterior = Posterior(clipped_square, np.zeros((1, 1)), np.ones(1), np.ones(1))
    optima, weights = SAMPLERS[sampler](posterior, 5000, np.random.default_rng(0))
    assert weights @ optima[:, 0] == pytest.approx(0.75, abs=0.01)
    found = step(OUCT([(0, 1)], 4, 100, sampler=sampler, seed=0), lambda x: x[0] < 0.5, 6)
    assert found > 0.6
