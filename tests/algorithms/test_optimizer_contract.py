"""What every optimiser promises."""

import math
import pickle
from functools import partial

import numpy as np
import pytest

from ratecheck.algorithms import (
    CLOP,
    EDA,
    HCT,
    HOO,
    OUCT,
    QLR,
    REDA,
    UHCMA,
    EvolutionStrategy,
    FiniteDifferences,
    GreedyPosterior,
    Sphere,
)

BOX = [(-1.0, 0.0), (2.0, 3.0)]
STEPS = 3000
BOUNDED = {
    "REDA": REDA,
    "HOO": HOO,
    "HCT": HCT,
    "QLR": QLR,
    "CLOP": CLOP,
    "OUCT": partial(OUCT, simulations=20, particles=100),
    "greedy": partial(GreedyPosterior, particles=100),
}
OPTIMIZERS = BOUNDED | {"UH-CMA": UHCMA, "finite differences": FiniteDifferences}
OPTIMIZERS |= {"ES": EvolutionStrategy, "plus": partial(EvolutionStrategy, plus=True), "EDA": EDA}


@pytest.fixture(params=OPTIMIZERS)
def make(request):
    return OPTIMIZERS[request.param]


def sphere(noise="bernoulli"):
    return Sphere(
        2, p=1, c=0.1, gamma=0.55, noise=noise, sigma=0.05, bounds=BOX, optimum=[-0.9, 2.2], seed=1
    )


def step(optimizer, function, steps):
    for _ in range(steps):
        x = optimizer.ask()
        optimizer.tell(x, function(x))
    return optimizer


def same_state(first, second):
    return np.array_equal([first.recommend(), first.ask()], [second.recommend(), second.ask()])


@pytest.mark.slow
@pytest.mark.parametrize("noise", ["bernoulli", "uniform"])
def test_compiled_run_equals_ask_and_tell(make, noise):
    stepped_on, run_on = sphere(noise), sphere(noise)
    stepped, compiled = step(make(BOX, seed=0), stepped_on, STEPS), make(BOX, seed=0)
    compiled.run(run_on, 7)
    compiled.ask()
    compiled.run(run_on, STEPS - 7)
    assert same_state(stepped, compiled)
    assert compiled.evaluations == STEPS
    assert run_on.cumulative_regret == pytest.approx(stepped_on.cumulative_regret)
    assert stepped_on.rng.random() == run_on.rng.random()
    assert run_on.regret(compiled.recommend()) < run_on.regret(np.mean(BOX, axis=1))


def test_a_pickle_resumes_mid_run(make):
    problem = sphere()
    optimizer = step(make(BOX, seed=0), problem, 101)
    optimizer.ask()
    copy, problem_copy = pickle.loads(pickle.dumps((optimizer, problem)))
    optimizer.run(problem, STEPS)
    copy.run(problem_copy, STEPS)
    assert same_state(optimizer, copy)


def test_recommending_changes_nothing_and_global_state_is_untouched(make):
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    curious, problem = make(BOX, seed=0), sphere()
    for _ in range(30):
        assert np.all(np.isfinite(curious.recommend()))
        step(curious, problem, 10)
    assert same_state(curious, step(make(BOX, seed=0), sphere(), 300))
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_points_stay_in_the_box(make):
    low, high = np.transpose(BOX)

    def best_in_a_corner(x):
        assert np.all((low <= x) & (x <= high))
        return float(np.mean(x - low))

    best_in_a_corner(step(make(BOX, seed=0), best_in_a_corner, STEPS).recommend())


def test_maximising_a_reward_is_minimising_its_loss(make):
    problem = sphere()
    flip = (lambda x: 1 - problem(x)) if make in BOUNDED.values() else (lambda x: -problem(x))
    maximiser = step(make(BOX, maximize=True, seed=0), flip, STEPS)
    assert same_state(maximiser, step(make(BOX, seed=0), sphere(), STEPS))


@pytest.mark.parametrize("name", BOUNDED)
def test_losses_in_another_range_can_be_stated(name):
    problem, make = sphere(), BOUNDED[name]
    scaled = step(make(BOX, loss_range=(-4, 4), seed=0), lambda x: 8 * problem(x) - 4, STEPS)
    assert same_state(scaled, step(make(BOX, seed=0), sphere(), STEPS))
    with pytest.raises(ValueError, match="loss_range"):
        scaled.tell(scaled.ask(), 4.5)


def test_a_refused_tell_loses_nothing(make):
    optimizer = make(BOX, seed=0)
    with pytest.raises(ValueError, match="matches no ask"):
        optimizer.tell([-0.5, 2.5], 0.5)
    x = optimizer.ask()
    for point, loss in [(x + 0.1, 0.5), (x[:1], 0.5), (x, math.nan), (x, math.inf), (x, None)]:
        with pytest.raises(ValueError, match=r"matches no ask|shape|the loss"):
            optimizer.tell(point, loss)
    assert same_state(step(optimizer, sphere(), 500), step(make(BOX, seed=0), sphere(), 500))


@pytest.mark.parametrize(
    "bounds", [[], [(1, 0)], [(1, 1)], [0, 1], [(0, math.inf)], [(0, 1), (0,)]]
)
def test_a_bad_box_is_refused(make, bounds):
    with pytest.raises(ValueError, match="bounds"):
        make(bounds)
