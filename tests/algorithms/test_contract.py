"""What every exported optimiser, policy and learner promises."""

import inspect
from functools import partial

import numpy as np
import pytest

from ratecheck import algorithms
from ratecheck.algorithms import (
    HCT,
    HOO,
    QBC,
    QLR,
    REDA,
    UCB,
    Algorithm,
    Arms,
    BoxBisection,
    Corner,
    FiniteBAAL,
    FiniteDifferences,
    Function,
    KSection,
    Passive,
    ProbabilisticBisection,
    Problem,
    Separator,
    Sphere,
    Threshold,
)
from ratecheck.algorithms.bandits.policy import Policy
from ratecheck.algorithms.base import BuiltIn, step
from ratecheck.algorithms.learners.boxes import BoxLearner
from ratecheck.algorithms.learners.separator_learner import SeparatorLearner
from ratecheck.algorithms.optimizers.optimizer import Optimizer
from ratecheck.algorithms.problems.arms import one_best_arm
from ratecheck.algorithms.problems.finite import FiniteTarget

# Found, not listed, so that a new algorithm is held to the contract at once.
EXPORTED = [
    kind
    for _, kind in inspect.getmembers(algorithms, inspect.isclass)
    if hasattr(kind, "ask") and kind is not Algorithm
]
FAMILIES = {  # a problem, and a number of steps
    Optimizer: (partial(Sphere, 2, p=1, c=0.1), 600),
    Policy: (partial(one_best_arm, 5), 2000),
    SeparatorLearner: (partial(Separator, 3), 8),
    BoxLearner: (partial(Corner, 1), 8),
    FiniteBAAL: (FiniteTarget, 6),
    ProbabilisticBisection: (Threshold, 30),
}
OPTIONS = {
    "BAAL": {"horizon": 8, "walks": 16, "candidates": 100},
    "DecayingGreedy": {"gap": 0.5},
    "FiniteBAAL": {"horizon": 6, "walks": 16},
    "OUCT": {"simulations": 8, "particles": 50},
}
every_algorithm = pytest.mark.parametrize("kind", EXPORTED, ids=lambda kind: kind.__name__)


def start(kind):
    problems, steps = next(case for base, case in FAMILIES.items() if issubclass(kind, base))
    problem = problems(seed=1)
    seed = {"seed": 0} if kind not in (BoxBisection, KSection) else {}
    return kind(**problem.space, **seed, **OPTIONS.get(kind.__name__, {})), problem, steps


def assert_same(first, first_problem, second, second_problem):
    assert np.array_equal(first.ask(), second.ask())
    guess = first.recommend()
    assert np.array_equal(guess, second.recommend())
    assert first_problem.score(guess) == pytest.approx(second_problem.score(guess))
    assert first_problem.rng.random() == second_problem.rng.random()


@pytest.mark.slow
@every_algorithm
def test_both_sides_meet_the_protocols(kind):
    algorithm, problem, _ = start(kind)
    assert isinstance(algorithm, Algorithm)
    assert isinstance(algorithm, BuiltIn)
    assert isinstance(problem, Problem)
    assert problem.usage.startswith("ask() returns ")


@pytest.mark.slow
@every_algorithm
def test_running_equals_stepping(kind):
    (stepped, stepped_on, steps), (run, run_on, _) = start(kind), start(kind)
    step(stepped, stepped_on, steps)
    run.run(run_on, 3)
    run.ask()
    run.run(run_on, 0)
    run.run(run_on, steps - 3)
    assert_same(stepped, stepped_on, run, run_on)


@every_algorithm
def test_a_problem_that_is_not_built_in_is_stepped_through(kind):
    (stepped, stepped_on, steps), (run, hidden, _) = start(kind), start(kind)
    step(stepped, stepped_on, steps)
    run.run(lambda query: hidden(query), steps)
    assert_same(stepped, stepped_on, run, hidden)
    assert not run.can_jump(lambda query: hidden(query))


@every_algorithm
def test_a_problem_of_another_family_is_refused_by_name(kind):
    algorithm, own, _ = start(kind)
    for problem in (problems() for problems, _ in FAMILIES.values()):
        if type(problem) is not type(own):
            with pytest.raises(ValueError, match=f"{kind.__name__} .* {type(problem).__name__}"):
                algorithm.run(problem, 1)


@pytest.mark.parametrize(
    ("algorithm", "problem", "message"),
    [
        (FiniteDifferences([(0, 1)]), Sphere(1, oracle="gradient"), "gives gradients"),
        (HOO([(0, 2)]), Sphere(1), "same bounds"),
        (HOO([(0, 1)]), Sphere(1, noise="gaussian"), "needs each loss in"),
        (UCB(3), Arms([0, 1]), "3 arms, not 2"),
        (UCB(2), Arms([0, 1], noise="gaussian"), "needs each reward in"),
        (QBC(2), Separator(2, flip=0.1), "flip is 0.1"),
        (QBC(2), Separator(3), "dimension 2, not 3"),
        (KSection(), Corner(2), "dimension 1, not 2"),
        (FiniteBAAL([[0, 1]], 1), FiniteTarget(), "same table"),
    ],
)
def test_a_problem_that_does_not_fit_is_refused(algorithm, problem, message):
    with pytest.raises(ValueError, match=message):
        algorithm.check_fits(problem)


@pytest.mark.parametrize("kind", [HCT, HOO, REDA])
def test_losses_of_unknown_range_are_checked_one_by_one(kind):
    optimizer = kind([(0, 1)], seed=0)
    optimizer.run(Function(lambda x: x[0], [(0, 1)], [0], noise="none"), 30)
    assert optimizer.evaluations == 30
    with pytest.raises(ValueError, match="lies outside"):
        optimizer.run(Function(lambda x: x[0] + 2, [(0, 1)], [0], noise="none"), 30)


def test_only_simulators_jump_and_only_on_their_problems():
    box = [(0, 1)]
    for optimizer in (REDA(box), QLR(box), HCT(box)):
        assert optimizer.can_jump(Sphere(1))
        assert not optimizer.can_jump(Sphere(1, c=0.3, noise="uniform"))
    assert not REDA(box, maximize=True).can_jump(Sphere(1))
    assert not QLR(box).can_jump(Sphere(1, transform=lambda r: r))
    assert not HOO(box).can_jump(Sphere(1))
    assert not QBC(2).can_jump(Separator(2))
    assert not Passive(2).can_jump(Separator(2, flip=0.1))


def test_the_passive_learner_jumps_by_one_batch():
    problem, jumped, batched = Separator(3, seed=1), Passive(3, seed=0), Passive(3, seed=0)
    assert jumped.can_jump(problem)
    for budget in (10, 10, 50):
        jumped.jump(problem, budget=budget)
    for size in (10, 40):
        batch = batched.ask_batch(size)
        batched.tell_batch(batch, problem(batch))
    assert jumped.queries == 50
    assert np.array_equal(jumped.recommend(), batched.recommend())


def test_an_algorithm_needs_no_base_class():
    class Sgd:
        x = np.zeros(2)

        def ask(self):
            return self.x

        def tell(self, x, gradient):
            self.x = x - gradient

        def recommend(self):
            return self.x

    sgd, problem = Sgd(), Sphere(gamma=0.25, oracle="gradient", noise="none", optimum=[0.3, 0.4])
    assert isinstance(sgd, Algorithm)
    step(sgd, problem, 3)  # each step halves the distance
    expected = {
        "simple regret": 0.25 / 16**2,
        "distance": 1 / 16,
        "cumulative regret": 0.25 * (1 / 4 + 1 / 16 + 1 / 64),
    }
    assert problem.score(sgd.recommend()) == pytest.approx(expected)
