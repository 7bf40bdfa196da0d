"""Default settings give the right answer, or none."""

import warnings

import numpy as np
import pytest

from ratecheck.algorithms import CLOP, HCT, REDA, HiddenPeak, Sphere, TwoSines

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("problems", [TwoSines, lambda seed: HiddenPeak(width=0.02, seed=seed)])
def test_hct_finds_a_steep_peak(problems):
    for seed in range(10):
        problem = problems(seed=seed)
        (optimizer := HCT(problem.bounds, seed=seed)).jump(problem, budget=10**9)
        assert problem.regret(optimizer.recommend()) < 1e-3


@pytest.mark.parametrize(("p", "most"), [(1, 1e-5), (2, 5e-8)])
def test_clop_goes_on_converging(p, most):
    problem = Sphere(2, p=p, spread=0.5, seed=0)
    (optimizer := CLOP(problem.bounds, seed=0)).jump(problem, budget=10**9)
    assert problem.regret(optimizer.recommend()) < most


def test_no_run_of_clop_falls_far_behind_where_losses_are_rare():
    """Under Coulom's rule for ending a fit, a quarter of these runs end above 3e-6."""
    for seed in range(8):
        problem = Sphere(2, p=1, spread=0.5, seed=seed)
        (optimizer := CLOP(problem.bounds, seed=seed)).jump(problem, budget=10**9)
        assert problem.regret(optimizer.recommend()) < 2e-6


def test_clops_interval_covers_at_a_sharp_tip():
    lows = []
    for seed in range(10):
        problem = Sphere(2, p=1, c=0.02, seed=seed)
        (optimizer := CLOP(problem.bounds, seed=seed)).jump(problem, budget=10_000)
        lows.append(optimizer.intervals().value[0])
    assert sum(low <= 0.02 for low in lows) >= 9


def boxes_that_hold(**shape):
    held = warned = 0
    for seed in range(40):
        problem = Sphere(2, seed=seed, **shape)
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            (optimizer := REDA(problem.bounds)).jump(problem, precision=0.01)
        low, high = optimizer.box.T
        held += np.all((low <= problem.optimum) & (problem.optimum <= high))
        warned += bool(caught)
        assert bool(caught) == optimizer.is_contradicted
    return held, warned


def test_reda_withholds_its_box_on_a_tilted_ellipse():
    assert min(boxes_that_hold(stretch=[[0.7, 0.7], [-0.1, 0.1]])) >= 35


@pytest.mark.parametrize("shape", [{}, {"p": 1, "c": 0.5}, {"stretch": np.diag([1, 0.3])}])
def test_reda_keeps_its_box_where_its_cuts_are_sound(shape):
    assert boxes_that_hold(**shape) == (40, 0)
