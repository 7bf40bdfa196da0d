import sys

import numpy as np
import pytest

from ratecheck.algorithms import Sphere
from ratecheck.harness.adapters import PEERS
from ratecheck.harness.adapters.history import History
from ratecheck.harness.runner.names import find_algorithm
from ratecheck.harness.runner.trial import Trial

pytestmark = pytest.mark.filterwarnings("ignore")


def recommended(peer, name, dim, budget, offset=0.0):
    optimizer = PEERS[peer](name)([(0, 1)] * dim, seed=1, budget=budget)
    for _ in range(budget):
        x = optimizer.ask()
        assert x.shape == (dim,)
        optimizer.tell(x, offset + float(np.abs(x - 0.3).sum()))
    return optimizer.recommend()


@pytest.mark.parametrize("budget", [10, 23, 40])
def test_stosoo_recommends_the_same_point_whatever_is_added_to_the_loss(budget):
    points = [recommended("pyxab", "StoSOO", 1, budget, offset) for offset in (0, 5)]
    assert points[0] == points[1]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["CMA", "DiagonalCMA", "ChainCMAPowell", "VoronoiDE", "Cobyla"])
def test_nevergrad_works_on_one_axis_and_that_changes_no_later_run(name):
    before = recommended("nevergrad", name, 2, 20)
    assert recommended("nevergrad", name, 1, 20).shape == (1,)
    after = recommended("nevergrad", name, 2, 20)
    assert name == "VoronoiDE" or np.array_equal(before, after)  # it draws from the global state


def test_a_nevergrad_name_that_cannot_run_is_refused_at_once(monkeypatch):
    monkeypatch.setitem(sys.modules, "fcmaes", None)
    with pytest.raises(ValueError, match=r"FCMA cannot run here.*install fcmaes"):
        PEERS["nevergrad"]("FCMA")
    assert PEERS["nevergrad"]("UltraSmoothDiscreteLognormalOnePlusOne")


def history_of(points, losses, bounds):
    history = History(bounds)
    for x, loss in zip(points, losses, strict=True):
        history.add(x, loss)
    return history


def test_pooling_prefers_many_good_trials_to_one_lucky_one():
    points = [[0.9]] + [[0.2]] * 40 + [[0.6]] * 40
    losses = [0] + [0, 0, 0, 1] * 10 + [1, 1, 1, 0] * 10
    history = history_of(points, losses, [(0, 1)])
    assert history.luckiest() == [0.9]
    assert history.pooled() == pytest.approx([0.2], abs=0.02)


def test_pooling_picks_a_peak_and_not_the_ground_between_two():
    rng = np.random.default_rng(0)
    points = rng.random((2000, 1))
    means = np.minimum(1, np.minimum(5 * abs(points - 0.85), 0.4 + 5 * abs(points - 0.15)))
    history = history_of(points, 1.0 * (rng.random(2000) < means[:, 0]), [(0, 1)])
    assert history.pooled() == pytest.approx([0.85], abs=0.03)


def test_pooling_does_not_depend_on_the_units_of_axes_or_losses():
    rng = np.random.default_rng(0)
    points = rng.random((300, 2))
    losses = np.abs(points - 0.3).sum(axis=1) + rng.normal(size=300) / 4
    plain = history_of(points, losses, [(0, 1)] * 2).pooled()
    scaled = history_of(points * [1, 1000], 7 * losses - 3, [(0, 1), (0, 1000)]).pooled()
    assert scaled == pytest.approx(plain * [1, 1000])


def test_a_history_starts_at_the_centre_and_then_has_its_one_trial():
    assert History([(2, 4)]).pooled() == [3]
    assert history_of([[2.5]], [1], [(2, 4)]).pooled() == [2.5]


@pytest.mark.parametrize("name", ["pyxab:StoSOO", "pyxab:POO", "pyxab:HCT", "optuna:TPE"])
def test_a_peer_finds_a_cone_from_wins_and_losses(name):
    """The box's centre is 0.3 away, and the first win is about as far."""
    cone = Sphere(1, p=1, gamma=1.2, bounds=[(0, 1)], optimum=[0.2])
    trial = Trial(find_algorithm(name), cone)
    runs = [trial(np.array([200.0]), np.random.default_rng(seed)) for seed in range(4)]
    assert np.mean([run["distance"] for run in runs]) < 0.1


def test_pyxab_draws_from_its_seed_alone():
    np.random.seed(1)  # noqa: NPY002
    first = recommended("pyxab", "POO", 3, 60)
    np.random.seed(2)  # noqa: NPY002
    assert np.array_equal(first, recommended("pyxab", "POO", 3, 60))
