import copy
import pickle
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecheck.algorithms import BAAL, QBC, MaxUncertainty, Passive, PrincipalAxis, Separator
from ratecheck.algorithms.learners.committee import most_uncertain
from ratecheck.algorithms.learners.version_space import uniform_on_sphere

LEARNERS = {
    "passive": Passive,
    "qbc": QBC,
    "max-uncertainty": MaxUncertainty,
    "axis": PrincipalAxis,
    "baal": partial(BAAL, horizon=8, walks=100),
    "qbc-baal": partial(BAAL, horizon=8, walks=40, criterion="qbc"),
}
ORACLE = Separator(3, seed=99)


@pytest.fixture(params=LEARNERS)
def make(request):
    return LEARNERS[request.param]


def test_a_run_equals_ask_and_tell_across_a_pickle_and_recommendations(make):
    stepped, whole = make(3, seed=0), make(3, seed=0)
    for _ in range(25):
        stepped.recommend()
        x = stepped.ask()
        stepped = pickle.loads(pickle.dumps(stepped))
        stepped.tell(stepped.ask(), ORACLE(x))
    whole.run(ORACLE, 25)
    assert stepped.recommend().tolist() == whole.recommend().tolist()
    assert ORACLE.error(whole.recommend()) < 0.12


def test_a_pool_with_duplicates_is_used_up_once(make):
    pool = 5 * np.random.default_rng(0).normal(size=(8, 3))[[0, 1, 2, 2, 3, 4, 5, 6, 7, 7]]
    learner, asked = make(3, pool=pool[1:], initial=(pool[:1], ORACLE(pool[:1])), seed=0), []
    for _ in range(9):
        asked.append(learner.ask().tolist())
        learner.tell(asked[-1], ORACLE(asked[-1]))
    assert sorted(asked) == sorted(pool[1:].tolist())
    assert np.all(pool @ learner.recommend() * ORACLE(pool) > 0)
    with pytest.raises(ValueError, match="exhausted"):
        learner.ask()


@pytest.mark.parametrize("dim", [2, 3])
@pytest.mark.parametrize("pooled", [False, True])
def test_batches_hold_distinct_instances(make, dim, pooled):
    pool = np.random.default_rng(0).normal(size=(60, dim)).repeat(3, axis=0) if pooled else None
    learner, oracle = make(dim, pool=pool, seed=0), Separator(dim, seed=1)
    for size in (1, 7, 16, 5):
        batch = learner.ask_batch(size)
        assert np.unique(batch, axis=0).shape == (size, dim)
        learner.tell_batch(batch, oracle(batch))


@pytest.mark.parametrize(
    ("x", "label", "message"),
    [
        ([1, 1, 0], -1, "no separator"),
        ([1, 0, 0], -1, "no separator"),
        ([0, 0, 0], 1, "zero vector"),
        ([1, 0], 1, "shape"),
        ([1, 0, np.nan], 1, "finite"),
        ([1, 0, 0], 0, r"\+1 or -1"),
        ([1, 0, 0], "yes", r"\+1 or -1"),
    ],
)
def test_a_refused_label_keeps_the_earlier_ones(x, label, message):
    learner = QBC(3, initial=(np.eye(3), [1, 1, 1]), seed=0)
    with pytest.raises(ValueError, match=message):
        learner.tell(x, label)
    assert learner.recommend() == pytest.approx(np.full(3, 3**-0.5), abs=0.05)


def test_learning_goes_on_down_to_float_resolution_and_then_says_so():
    learner = PrincipalAxis(3, seed=0)
    with pytest.raises(ValueError, match="float resolution"):
        learner.run(ORACLE, 200)
    assert ORACLE.error(learner.recommend()) < 1e-12


def test_an_unlikely_label_in_a_narrow_version_space_is_followed():
    learner = PrincipalAxis(2, seed=0)
    learner.tell_batch([[1, 0], [0, 1]], [1, 1])
    for power in range(3, 13, 3):
        learner.tell([10.0**-power, -1], 1)
    assert learner.recommend()[1] == pytest.approx(5e-13, rel=0.1, abs=0)


@given(st.integers(0, 999), st.floats(-4, 0), st.integers(1, 9), st.sampled_from([7, 100]))
def test_the_shortcuts_of_the_vote_change_nothing(seed, log_spread, size, members):
    rng = np.random.default_rng(seed)
    committee = np.eye(4)[0] + 10**log_spread * rng.normal(size=(members, 4))
    candidates = uniform_on_sphere(500, 4, rng)
    imbalance = np.abs(np.sign(candidates @ committee.T).sum(axis=1))
    scores = imbalance + (imbalance == members) * np.abs(candidates @ committee.mean(axis=0))
    plain = np.argsort(scores, kind="stable")[:size]
    assert most_uncertain(committee, candidates, size).tolist() == plain.tolist()


def test_baal_considers_only_what_a_criterion_ranks_first():
    pool = uniform_on_sphere(200, 3, np.random.default_rng(0))
    learner = BAAL(3, 4, 256, criterion=lambda x, committee: x[:, 0], pool=pool, seed=0)
    assert learner.ask()[0] in np.sort(pool[:, 0])[-4:]


def test_a_batch_of_baal_starts_with_its_query_and_covers_the_next():
    learner = BAAL(3, 6, 4096, widening=0.5, initial=(np.eye(3), [1, 1, 1]), seed=0)
    batch = copy.deepcopy(learner).ask_batch(3)
    assert batch[0].tolist() == learner.ask().tolist()
    assert np.all((batch.min(axis=1) < 0) & (batch.max(axis=1) > 0))  # each cuts the orthant


def test_baal_works_in_dimension_32():
    learner, oracle = BAAL(32, horizon=40, walks=32, seed=0), Separator(32, seed=1)
    learner.run(oracle, 40)
    assert oracle.error(learner.recommend()) < 0.35
