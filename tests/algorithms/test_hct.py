import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ratecheck.algorithms import HCT, Peak, Sphere, TwoSines
from ratecheck.algorithms.optimizers import hct
from ratecheck.algorithms.optimizers.hoo_cells import coin


class PlainHCT:
    """The algorithm on the unit cube, with every B computed again for every choice."""

    def __init__(self, dim, nu, rho, c, delta, episodes, key):
        self.dim, self.nu, self.rho, self.c, self.delta = dim, nu, rho, c, delta
        self.episodes, self.key = episodes, key
        self.rewards, self.rounds, self.choices = {(0,): [], (1,): []}, 0, 0

    def log_term(self):
        return math.log(2 ** self.rounds.bit_length()) - math.log(self.delta)

    def threshold(self, path):
        return self.c**2 * self.log_term() / (self.nu * self.rho ** len(path)) ** 2

    def b_value(self, path):
        if not (rewards := self.rewards.get(path)):
            return math.inf
        radius = self.c * math.sqrt(self.log_term()) / math.sqrt(len(rewards))
        u = sum(rewards) / len(rewards) + radius + self.nu * self.rho ** len(path)
        return min(u, max(self.b_value((*path, 0)), self.b_value((*path, 1))))

    def is_passed(self, path):
        return (*path, 0) in self.rewards and len(self.rewards[path]) >= self.threshold(path)

    def episode(self, loss_at):
        path, low, high = (), np.zeros(self.dim), np.ones(self.dim)
        while not path or self.is_passed(path):
            left, right = self.b_value((*path, 0)), self.b_value((*path, 1))
            side = coin(self.key, self.choices, len(path)) if left == right else int(right > left)
            axis = np.argmax(high - low)
            (low if side else high)[axis] = (low[axis] + high[axis]) / 2
            path = (*path, side)
        rewards, threshold = self.rewards[path], self.threshold(path)
        goal = 2 * len(rewards) if self.episodes else 0
        while True:
            rewards.append(1 - loss_at((low + high) / 2))
            self.rounds += 1
            if len(rewards) >= goal or self.rounds.bit_count() == 1:
                break
        self.choices += 1
        if len(rewards) >= threshold:
            self.rewards.setdefault((*path, 0), [])
            self.rewards.setdefault((*path, 1), [])


def assert_same_choices(problem, rounds, nu, rho, c, delta, episodes, seed):
    fast = HCT(problem.bounds, nu, rho, c=c, delta=delta, episodes=episodes, seed=seed)
    plain = PlainHCT(len(problem.bounds), nu, rho, c, delta, episodes, fast.tree.key)

    def loss_at(x):
        assert fast.ask().tolist() == x.tolist()
        loss = problem(x)
        fast.tell(x, loss)
        return loss

    while plain.rounds < rounds:
        plain.episode(loss_at)
    assert fast.size == 1 + len(plain.rewards)
    played = Counter((len(path), len(each)) for path, each in plain.rewards.items() if each)
    assert Counter((depth, plays) for depth, _, plays in fast.cells()) == played


@settings(max_examples=12)
@given(
    st.integers(1, 3),
    st.sampled_from([0.3, 1, 4]),
    st.floats(0.4, 0.9),
    st.sampled_from([0.1, 0.5, 2]),
    st.booleans(),
    st.integers(0, 99),
)
def test_every_choice_is_that_of_the_plain_algorithm(dim, nu, rho, c, episodes, seed):
    assert_same_choices(Peak(dim, alpha=1, seed=seed), 400, nu, rho, c, 0.05, episodes, seed)


def test_a_long_run_makes_the_plain_choices():
    assert_same_choices(TwoSines(seed=0), 20_000, 2, 0.5, 0.3, 0.01, True, 0)


def test_a_compiled_run_without_episodes_equals_ask_and_tell():
    def cells_after(wrap):
        optimizer = HCT([(0, 1)] * 2, c=0.1, episodes=False, seed=0)
        optimizer.run(wrap(Peak(2, seed=0)), 3000)
        return [(box.tolist(), plays) for _, box, plays in optimizer.cells()]

    assert cells_after(lambda problem: problem) == cells_after(lambda problem: problem.__call__)


def outcomes(advance, seeds, **options):
    rows = []
    for seed in seeds:
        problem = Peak(alpha=1, optimum=[0.3], seed=seed)
        optimizer = HCT(problem.bounds, seed=seed, **options)
        for budget in (700, 20_000):  # the first ends within an episode
            advance(optimizer, problem, budget)
        assert optimizer.evaluations == 20_000
        rows.append([problem.cumulative_regret, optimizer.size, *optimizer.recommend()])
    return np.array(rows)


def run_to(optimizer, problem, budget):
    optimizer.run(problem, budget - optimizer.evaluations)


def jump_to(optimizer, problem, budget):
    optimizer.jump(problem, budget=budget)


@pytest.mark.slow
@pytest.mark.parametrize("scale", [{}, {"loss_range": (-1, 2)}, {"maximize": True}])
def test_jumping_has_the_law_of_running(scale):
    run, jumped = (
        outcomes(run_to, range(500), **scale),
        outcomes(jump_to, range(500, 1000), **scale),
    )
    assert stats.ks_2samp(run, jumped, method="asymp").pvalue.min() > 1e-3


def test_that_comparison_sees_a_small_change():
    run, jumped = outcomes(run_to, range(500)), outcomes(jump_to, range(500, 1000), c=0.55)
    assert stats.ks_2samp(run, jumped, method="asymp").pvalue.min() < 1e-3


def test_a_jump_to_1e18_keeps_exact_counts_and_binomial_noise():
    scores = []
    for seed in range(12):
        problem = Peak(seed=seed)
        optimizer = HCT(problem.bounds, rho=0.25, c=2, seed=seed)
        optimizer.jump(problem, budget=10**18)
        cells, nodes = list(optimizer.cells()), optimizer.tree.nodes
        assert sum(plays for *_, plays in cells) == optimizer.evaluations == 10**18
        means = np.array([problem.mean(box.mean(axis=1)) for _, box, _ in cells])
        played = nodes[nodes["count"] > 0]
        counts = played["count"]
        assert problem.cumulative_regret == pytest.approx(counts @ (means - problem.minimum))
        assert problem.regret(optimizer.recommend()) < 1e-7
        z = (played["total"] - counts * (1 - means)) / np.sqrt(counts * means * (1 - means))
        scores += z[counts > 1e12].tolist()
    assert len(scores) > 200
    assert stats.kstest(scores, "norm").pvalue > 1e-3


def test_a_jump_forgets_the_open_point_only_if_it_moves():
    problem, optimizer = Peak(seed=0), HCT([(0, 1)], seed=0)
    x = optimizer.ask()
    optimizer.jump(problem, budget=0)
    optimizer.tell(x, 0.5)
    x = optimizer.ask()
    optimizer.jump(problem, budget=100)
    with pytest.raises(ValueError, match="matches no ask"):
        optimizer.tell(x, 0.5)


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"episodes": False}, Sphere(1)),
        ({}, Sphere(1, c=0.3, noise="uniform")),
        ({}, Sphere(1, transform=lambda r: r)),
    ],
)
def test_a_jump_that_would_change_the_law_is_refused(options, problem):
    with pytest.raises(ValueError, match="jumping needs"):
        HCT([(0, 1)], **options).jump(problem, budget=10)


def test_the_rules_of_recommendation():
    problem, optimizer = Peak(alpha=1, seed=0), HCT([(0, 1)], seed=0)
    assert optimizer.recommend() == [0.5]
    optimizer.run(problem, 5000)
    sampled = np.mean([problem.regret(optimizer.recommend("sampled")) for _ in range(3000)])
    assert sampled == pytest.approx(problem.cumulative_regret / 5000, rel=0.07)
    assert problem.regret(optimizer.recommend()) < sampled / 2
    plays = {box.mean(): plays for _, box, plays in optimizer.cells()}
    assert plays[optimizer.recommend("most-visited")[0]] == max(plays.values())


def test_prices_several_product_lines():
    rng, best_prices, margins = np.random.default_rng(0), [3, 8, 5], [0.5, 0.9, 0.6]
    optimizer = HCT([(0, 10), (0, 2)], nu=2, categorical=[1], maximize=True, seed=0)
    for _ in range(10_000):
        price, line = x = optimizer.ask()
        chance = margins[int(line)] * max(0, 1 - abs(price - best_prices[int(line)]) / 5)
        optimizer.tell(x, rng.random() < chance)
    assert optimizer.recommend() == pytest.approx([8, 1], abs=0.4)


def test_cells_stop_at_float_resolution():
    optimizer = HCT([(1, 1 + 2**-48)], nu=1e6, seed=0)
    optimizer.run(lambda x: 0.5, 500)
    assert optimizer.size == 15  # three halvings
    assert all(box[0, 0] < box[0, 1] for _, box, _ in optimizer.cells())


def test_a_full_tree_is_refused_with_its_counts_intact(monkeypatch):
    monkeypatch.setattr(hct, "MAX_NODES", 256)
    optimizer = HCT([(0, 1)] * 3, seed=0)
    with pytest.raises(ValueError, match="tree is full"):
        optimizer.jump(Peak(3, seed=0), budget=1e18)
    assert sum(plays for *_, plays in optimizer.cells()) == optimizer.evaluations > 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"nu": 0}, "must be positive"),
        ({"rho": 1}, "rho"),
        ({"c": 0}, "c must"),
        ({"delta": 1}, "delta"),
        ({"episodes": "often"}, "episodes"),
    ],
)
def test_bad_settings_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        HCT([(0, 1)], **options)
