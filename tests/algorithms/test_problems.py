import numpy as np
import pytest

from ratecheck.algorithms import Sphere


@pytest.mark.parametrize(
    ("noise", "deviation"),
    [
        ("bernoulli", 0.24**0.5),
        ("gaussian", 0.1),
        ("uniform", 0.1),
        ("multiplicative", 0.04),
        ("none", 0),
    ],
)
def test_observations_have_the_stated_mean_and_spread(noise, deviation):
    problem = Sphere(2, p=2, c=0.3, noise=noise, optimum=[0.1, 0.1], seed=0)
    draws = np.array([problem([0.4, 0.5]) for _ in range(10_000)])
    assert draws.mean() == pytest.approx(0.4 * 0.5**2 + 0.3, abs=0.04 * deviation + 1e-12)
    assert draws.std() == pytest.approx(deviation, rel=0.03, abs=1e-12)
    assert problem.loss_range[0] <= draws.min() <= draws.max() <= problem.loss_range[1]


def test_scoring_draws_no_noise():
    scored, plain = (Sphere(1, c=0.5, noise="gaussian", optimum=[0.25], seed=0) for _ in range(2))
    assert scored.regret([0.75]) == pytest.approx(0.1)
    assert scored.distance([0.75]) == 0.5
    assert scored([0.5]) == plain([0.5])


def test_the_optimum_moves_with_the_seed():
    optima = np.array([Sphere(1, seed=seed).optimum for seed in range(300)])
    assert optima.std() == pytest.approx(12**-0.5, rel=0.1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gamma": 0.8, "c": 0.5}, "clip=True"),
        ({"transform": lambda r: 1 - r}, "must increase"),
        ({"noise": "pink"}, "one of none, bernoulli"),
        ({"optimum": [2, 2]}, "outside"),
        ({"dim": 0}, "whole number"),
        ({"stretch": [[1, 1], [1, 1]]}, "invertible"),
    ],
)
def test_bad_spheres_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        Sphere(**options)
