import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.algorithms import HOO, HiddenPeak, Peak, Sphere, TwoSines
from ratecheck.algorithms.optimizers.hoo_cells import coin


class PlainHOO:
    """The published algorithm on the unit cube, with every B computed again in every round."""

    def __init__(self, dim, diameter, key, horizon=None, last_depth=math.inf):
        self.dim, self.diameter, self.key = dim, diameter, key
        self.horizon, self.last_depth = horizon, last_depth
        self.rewards = {}

    def b_value(self, path):
        if path not in self.rewards:
            return math.inf
        rewards, rounds = self.rewards[path], self.horizon or len(self.rewards[()])
        bonus = math.sqrt(2 * math.log(rounds) / len(rewards))
        u = sum(rewards) / len(rewards) + self.diameter(len(path)) + bonus
        return min(u, max(self.b_value((*path, 0)), self.b_value((*path, 1))))

    def step(self, loss_at):
        path, low, high = (), np.zeros(self.dim), np.ones(self.dim)
        while path in self.rewards and len(path) < self.last_depth:
            left, right = self.b_value((*path, 0)), self.b_value((*path, 1))
            tied = left == right
            side = coin(self.key, len(self.rewards[()]), len(path)) if tied else int(right > left)
            axis = np.argmax(high - low)
            (low if side else high)[axis] = (low[axis] + high[axis]) / 2
            path = (*path, side)
        loss = loss_at((low + high) / 2)
        for depth in range(len(path) + 1):
            self.rewards.setdefault(path[:depth], []).append(1 - loss)


def assert_same_choices(fast, plain, problem, rounds):
    def loss_at(x):
        assert fast.ask().tolist() == x.tolist()
        loss = problem(x)
        fast.tell(x, loss)
        return loss

    for _ in range(rounds):
        plain.step(loss_at)


@pytest.mark.slow
@settings(max_examples=12)
@given(st.integers(1, 3), st.sampled_from([0, 0.3, 1, 4]), st.floats(0.2, 0.9), st.integers(0, 99))
def test_every_choice_is_that_of_the_plain_algorithm(dim, nu, rho, seed):
    fast = HOO([(0, 1)] * dim, nu, rho, seed=seed)
    plain = PlainHOO(dim, lambda depth: nu * rho**depth, fast.tree.key)
    assert_same_choices(fast, plain, Peak(dim, alpha=1, seed=seed), 300)


@pytest.mark.slow
def test_a_long_run_with_a_dissimilarity_makes_the_plain_choices():
    fast = HOO([(0, 1)], dissimilarity=lambda x, y: 2 * abs(x - y) ** 1.5, seed=0)
    plain = PlainHOO(1, lambda depth: 2 * 0.5 ** (1.5 * depth), fast.tree.key)
    assert_same_choices(fast, plain, TwoSines(seed=0), 1500)


def test_the_truncated_variant_stops_at_the_papers_depth():
    fast = HOO([(0, 1)], 1, 0.5, horizon=600, seed=0)
    depth = math.ceil(math.log(600) / 2 / math.log(2))
    plain = PlainHOO(1, lambda depth: 0.5**depth, fast.tree.key, 600, depth)
    assert_same_choices(fast, plain, Peak(seed=0), 600)
    assert max(level for level, _, _ in fast.cells()) == depth


def test_ties_fall_evenly():
    assert np.mean([coin(5, rounds, 3) for rounds in range(4000)]) == pytest.approx(0.5, abs=0.03)


def test_prices_several_product_lines():
    rng, best_prices, margins = np.random.default_rng(0), [3, 8, 5], [0.5, 0.9, 0.6]
    optimizer = HOO([(0, 10), (0, 2)], rho=0.25, categorical=[1], maximize=True, seed=0)
    lines = set()
    for _ in range(10_000):
        price, line = x = optimizer.ask()
        lines.add(line)
        chance = margins[int(line)] * max(0, 1 - abs(price - best_prices[int(line)]) / 5)
        optimizer.tell(x, rng.random() < chance)
    assert lines == {0, 1, 2}
    assert optimizer.recommend() == pytest.approx([8, 1], abs=0.4)


def test_cells_stop_at_float_resolution():
    optimizer = HOO([(1, 1 + 2**-46)], seed=0)
    for _ in range(500):
        optimizer.tell(optimizer.ask(), 0.5)
    assert all(box[0, 0] < box[0, 1] for _, box, _ in optimizer.cells())


def test_a_sampled_recommendation_has_the_average_regret():
    problem = Peak(alpha=1, seed=0)
    optimizer = HOO(problem.bounds, seed=0)
    optimizer.run(problem, 500)
    sampled = np.mean([problem.regret(optimizer.recommend("sampled")) for _ in range(3000)])
    assert sampled == pytest.approx(problem.cumulative_regret / 500, rel=0.07)
    assert problem.regret(optimizer.recommend()) < sampled


def test_a_python_transform_runs_like_its_compiled_twin():
    def recommendation(**shape):
        problem = Sphere(1, seed=0, **shape)
        optimizer = HOO(problem.bounds, seed=0)
        optimizer.run(problem, 500)
        return optimizer.recommend()

    assert recommendation(transform=lambda r: r) == recommendation(p=1, gamma=1)


@pytest.mark.parametrize("problem", [Peak(seed=0), HiddenPeak(seed=0), TwoSines()])
def test_problems_know_their_optimum(problem):
    x = np.linspace(0, 1, 20_001)
    means = np.array([problem.mean([each]) for each in x])
    assert problem.distance([x[means.argmin()]]) <= 5e-5
    assert 0 <= problem.minimum <= means.min() <= means.max() <= 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rho": 1}, "rho"),
        ({"rho": 0}, "rho"),
        ({"nu": -1}, "nu"),
        ({"nu": 1, "dissimilarity": max}, "either"),
        ({"categorical": [1]}, "categorical axis"),
        ({"categorical": [0]}, "whole numbers"),
        ({"loss_range": (1, 1)}, "low < high"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        HOO([(0, 0.5)], **options)
