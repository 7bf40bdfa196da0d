import numpy as np
import pytest

from ratecheck.algorithms import (
    EDA,
    OUCT,
    EvolutionStrategy,
    GreedyPosterior,
    Sphere,
    optimal_query,
    planned_errors,
)


def plain_generations(parents, offspring, kind, loss, rng, dim=2):
    """Yield each point to evaluate, on the unit cube and with no resampling."""
    centre, spread, kept = np.full(dim, 0.5), np.full(dim, 0.25), []
    while True:
        drawn = []
        for _ in range(offspring):
            step = spread * (1 if kind == "eda" else np.exp(rng.normal() / np.sqrt(2 * dim)))
            x = np.abs((centre + step * rng.normal(size=dim) + 1) % 2 - 1)
            yield x
            drawn.append((loss(x), x, step))
        best = sorted(drawn + kept, key=lambda each: each[0])[:parents]
        _, points, steps = map(np.array, zip(*best, strict=True))
        spread = np.sqrt(np.mean((points - centre) ** 2, 0)) if kind == "eda" else steps.mean(0)
        centre, kept = points.mean(axis=0), best * (kind == "plus")


@pytest.mark.parametrize("kind", ["comma", "plus", "eda"])
def test_the_points_are_those_of_a_plain_version(kind):
    def loss(x):
        return float(np.sum((x - [0.2, 0.9]) ** 2))

    make, options = (EDA, {}) if kind == "eda" else (EvolutionStrategy, {"plus": kind == "plus"})
    optimizer = make([(0, 1)] * 2, 3, 8, growth=0, seed=np.random.default_rng(1), **options)
    plain = plain_generations(3, 8, kind, loss, np.random.default_rng(1))
    for _ in range(160):
        x = optimizer.ask()
        assert x == pytest.approx(next(plain))
        optimizer.tell(x, loss(x))


def test_generation_g_repeats_each_point_as_often_as_was_asked():
    optimizer, points = EvolutionStrategy([(0, 1)], 1, 2, resamples=2, growth=1, seed=0), []
    for _ in range(2 * (2 + 4 + 6)):
        points.append((x := optimizer.ask())[0])
        optimizer.tell(x, x[0])
    assert [points.count(each) for each in dict.fromkeys(points)] == [2, 2, 4, 4, 6, 6]


def test_ouct_with_one_simulation_and_the_greedy_order_is_greedy():
    problem = Sphere(2, gamma=1, clip=True, bounds=[(0, 1)] * 2, seed=0)
    guided = OUCT(problem.bounds, simulations=1, criterion="greedy", seed=3)
    greedy = GreedyPosterior(problem.bounds, seed=3)
    for _ in range(6):
        x = guided.ask()
        assert x.tolist() == greedy.ask().tolist()
        loss = problem(x)
        guided.tell(x, loss), greedy.tell(x, loss)


def test_a_skewed_sphere_is_flatter_on_the_negative_side():
    problem = Sphere(1, gamma=1, skew=0.5, bounds=[(-1, 1)], optimum=[0], seed=0)
    assert [problem.mean([x]) for x in (-0.4, 0.4)] == pytest.approx([0.04, 0.16])
    assert problem.gradient([-0.4]) == pytest.approx([-0.2])


@pytest.mark.parametrize("seed", range(10))
def test_each_plan_is_best_by_its_own_measure(seed):
    rng = np.random.default_rng(seed)
    table, prior = rng.integers(2, size=(10, 5)), rng.dirichlet(np.ones(10))
    usual, careful = (planned_errors(table, 2, prior=prior, worst_case=w) for w in (False, True))
    assert usual @ prior == pytest.approx(optimal_query(table, 2, prior=prior).error)
    assert careful.max() <= usual.max()
    assert careful @ prior >= usual @ prior - 1e-12
