import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from ratecheck.algorithms import (
    QBC,
    BoxBisection,
    BoxSampling,
    Corner,
    FiniteBAAL,
    KSection,
    Separator,
    Speculative,
)


def play(learner, oracle, size, rounds):
    for _ in range(rounds):
        batch = learner.ask_batch(size)
        assert len(np.unique(batch, axis=0)) == size
        learner.tell_batch(batch, oracle(batch))


def test_k_section_cuts_evenly():
    learner = KSection()
    play(learner, Corner(1, target=[0.3]), 3, 1)
    assert learner.ask_batch(4).ravel() == pytest.approx([0.3, 0.35, 0.4, 0.45])


@given(st.integers(1, 5), st.integers(1, 40), st.integers(0, 99))
def test_box_learners_keep_the_target_and_close_in(dim, size, seed):
    problem = Corner(dim, seed=seed)
    for learner in (BoxBisection(dim), BoxSampling(dim, seed=seed + 1)):
        play(learner, problem, size, 5)
        assert np.all((learner.low <= problem.target) & (problem.target <= learner.high))


def test_draws_are_uniform_on_the_uncertainty_region():
    rng, problem, learner = np.random.default_rng(0), Corner(3, seed=1), BoxSampling(3, seed=2)
    X = rng.random((40, 3))
    learner.tell_batch(X, problem(X))
    hull, z = X[problem(X) > 0].max(axis=0), rng.random((40_000, 3))
    implied = (z <= hull).all(axis=1)
    for negative in X[problem(X) < 0]:
        implied |= (negative <= np.maximum(z, hull)).all(axis=1)
    drawn = learner.ask_batch(10_000)
    for feature in (*np.eye(3), np.ones(3)):
        assert stats.ks_2samp(drawn @ feature, z[~implied] @ feature).pvalue > 1e-3


def test_labels_that_fit_no_box_are_refused():
    learner = KSection()
    learner.tell_batch([0.2, 0.6], [1, -1])
    for x, label in [(0.1, -1), (0.7, 1), (0.6, 1)]:
        with pytest.raises(ValueError, match="no box"):
            learner.tell(x, label)
    assert learner.recommend() == pytest.approx([0.4])


def test_a_refused_batch_leaves_a_box_learner_as_it_was():
    learner = BoxSampling(2, seed=0)
    learner.tell_batch([[0.2, 0.2], [0.6, 0.6]], [1, -1])
    with pytest.raises(ValueError, match="no box"):
        learner.tell_batch([[0.9, 0.1], [0.4, 0.4], [0.3, 0.3]], [-1, 1, -1])
    assert (learner.low.tolist(), learner.high.tolist()) == ([0.2, 0.2], [1, 1])
    learner.tell([0.7, 0.1], 1)  # now the first negative leaves the hull along one axis only
    assert (learner.low.tolist(), learner.high.tolist()) == ([0.7, 0.2], [1, 0.6])


def test_a_batch_beyond_float_resolution_is_refused():
    with pytest.raises(ValueError, match="float resolution"):
        play(KSection(), Corner(1, seed=0), 1000, 10)


class Guesser:
    """A user's own learner, which remembers its path."""

    def __init__(self):
        self.path = []

    def ask(self):
        return f"question {hash(tuple(label for _, label in self.path)) % 7}"

    def tell(self, x, label):
        self.path.append((x, label))

    def recommend(self):
        return self.path


TABLE = np.random.default_rng(0).integers(3, size=(40, 15))


@pytest.mark.slow
@settings(max_examples=5)
@given(st.integers(1, 4))
@pytest.mark.parametrize(
    ("make", "oracle", "labels"),
    [
        (KSection, Corner(1, seed=0), (1, -1)),
        (lambda: QBC(3, candidates=200, seed=0), Separator(3, seed=1), (1, -1)),
        (lambda: FiniteBAAL(TABLE, 3, 30, seed=0), lambda x: TABLE[5, x], (0, 1, 2)),
        (Guesser, lambda x: int(x[-1]) % 2, (0, 1)),
    ],
)
def test_speculation_follows_the_sequential_path(make, oracle, labels, depth):
    sequential, parallel = make(), Speculative(make(), depth, labels)
    for _ in range(3):
        batch = parallel.ask_batch()
        assert (
            len({str(x) for x in batch})
            == len(batch)
            <= sum(len(labels) ** k for k in range(depth))
        )
        parallel.tell_batch(batch, [oracle(x) for x in batch])
        for _ in range(depth):
            x = sequential.ask()
            sequential.tell(x, oracle(x))
        assert np.array_equal(parallel.recommend(), sequential.recommend())


def test_speculation_names_the_batch_that_it_would_need():
    with pytest.raises(ValueError, match="1,073,741,823 instances"):
        Speculative(KSection(), 30)
    with pytest.raises(ValueError, match=r"2\^1000000000000 - 1"):
        Speculative(KSection(), 1e12)


def test_speculation_notices_a_learner_that_is_not_deterministic():
    class Fickle(Guesser):
        def ask(self):
            return random.random()

    learner = Speculative(Fickle(), 2)
    with pytest.raises(ValueError, match="not deterministic"):
        learner.tell_batch(learner.ask_batch(), [1, 1, 1])
