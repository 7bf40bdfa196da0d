import math

import numpy as np
import pytest
from scipy import optimize, stats

from ratecheck.bounds import noisy
from ratecheck.harness.claims import best_tests
from ratecheck.harness.claims.families import lower
from ratecheck.harness.claims.looks import Look
from ratecheck.harness.core.runs import Runs

BOUNDS = {
    "hellinger_evaluations": "lower/hellinger/",
    "kl_evaluations": "lower/kl/",
    "gaussian_evaluations": "lower/gaussian",
    "min_evaluations": "lower/theorem-5/eq-8.1/",
    "min_evaluations_closed_form": "lower/theorem-5/eq-8.2/",
    "sphere_evaluations": "lower/theorem-5/sphere/",
}


def verdict_of(check):
    plan = check.measure.experiment.plan("quick", seed=0)
    runs = Runs({"n": plan.grid}, plan.make_runs([0]).measures[check.measure.name])
    return check.judge({check.measure: runs}, Look(1e-5)).verdict


@pytest.mark.parametrize(("bound", "prefix"), BOUNDS.items())
def test_a_bound_that_is_wrong_tenfold_breaks_each_of_its_claims(bound, prefix, monkeypatch):
    checks = [claim.check for claim in lower.CLAIMS if claim.id.startswith(prefix)]
    right = getattr(noisy, bound)
    for factor, verdict in [(1, "consistent"), (10, "violated"), (0.1, "violated")]:
        monkeypatch.setattr(noisy, bound, lambda *a, by=factor, **k: by * right(*a, **k))
        assert {verdict_of(check) for check in checks} == {verdict}


@pytest.mark.parametrize("means", [(0, 0.1), (0.5, 0.7), (0.3, 0.1)])
def test_the_likelihood_ratio_budget_is_the_least_for_which_any_test_exists(means):
    def least_error(draws):
        """Over all randomised tests, by linear programming."""
        first, second = (stats.binom.pmf(np.arange(draws + 1), draws, mean) for mean in means)
        return 1 + optimize.linprog(-second, [first], [0.05], bounds=(0, 1)).fun

    budget = int(best_tests.likelihood_ratio_budget(means, 0.05))
    assert least_error(budget) <= 0.05 < least_error(budget - 1)


def test_equal_means_cannot_be_told_apart():
    assert best_tests.likelihood_ratio_budget((0.5, 0.5), 0.05) == math.inf
    assert best_tests.sequential_cost((0.5, 0.5), 0.05) == math.inf
    assert best_tests.gaussian_sequential_cost((0.5, 0.5), 1, 0.05) == math.inf


def test_elimination_errs_as_often_as_it_is_allowed_to():
    rng, runs = np.random.default_rng(0), 100_000
    losses = rng.binomial(int(best_tests.elimination_budget(1e-3, 6, 0.05)), 1e-3, runs)
    assert np.mean(losses < rng.integers(6, size=runs)) == pytest.approx(0.05, abs=0.003)


def mean_exit_time(steps):
    has_left = np.abs(steps.cumsum(axis=1)) >= math.log(19)
    assert has_left.any(axis=1).all()
    return np.mean(has_left.argmax(axis=1) + 1)


def test_the_sequential_costs_are_those_of_simulated_tests():
    rng, shape, means = np.random.default_rng(0), (10_000, 400), (0.5, 0.8)
    ratios = np.diff(stats.bernoulli.logpmf([[0], [1]], means)).ravel()
    simulated = max(mean_exit_time(ratios[rng.binomial(1, mean, shape)]) for mean in means)
    assert best_tests.sequential_cost(means, 0.05) == pytest.approx(simulated, rel=0.03)
    draws = rng.normal(1, 2, shape)
    simulated = mean_exit_time((draws**2 - (draws - 1) ** 2) / 8)
    assert best_tests.gaussian_sequential_cost((0, 1), 2, 0.05) == pytest.approx(
        simulated, rel=0.03
    )
