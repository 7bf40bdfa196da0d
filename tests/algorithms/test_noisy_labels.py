import math
import pickle

import numpy as np
import pytest

from ratecheck.algorithms import (
    BAAL,
    QBC,
    MaxUncertainty,
    Passive,
    PrincipalAxis,
    ProbabilisticBisection,
    Separator,
    Threshold,
)
from ratecheck.algorithms.learners.version_space import uniform_on_sphere


@pytest.mark.parametrize("at_once", [True, False])
def test_the_particles_follow_the_posterior_that_weighing_gives(at_once):
    rng, problem = np.random.default_rng(0), Separator(3, 0.2, seed=1)
    X = uniform_on_sphere(25, 3, rng)
    y, normals = problem(X), uniform_on_sphere(200_000, 3, rng)

    def mistakes(normals):
        return np.sum(np.sign(normals @ X.T) != y, axis=1)

    weights = 0.25 ** mistakes(normals)
    particles = []
    for seed in range(8):
        learner = Passive(3, flip=0.2, initial=(X, y) if at_once else None, seed=seed)
        for x, label in () if at_once else zip(X, y, strict=True):
            learner.tell(x, label)
        particles.append(learner.version_space.particles)
    particles = np.concatenate(particles)
    assert particles.mean(axis=0) == pytest.approx(np.average(normals, 0, weights), abs=0.03)
    assert mistakes(particles).mean() == pytest.approx(
        np.average(mistakes(normals), weights=weights), abs=0.1
    )


@pytest.mark.slow
@pytest.mark.parametrize(("truth", "most"), [(0.05, 1e-3), (0.1, 1e-3), (0.2, 0.03)])
def test_qbc_bears_flips_also_at_half_and_twice_the_assumed_rate(truth, most):
    errors = []
    for seed in range(21 if truth > 0.1 else 7):  # a quarter of those runs go astray
        problem, learner = Separator(4, truth, seed=100 + seed), QBC(4, flip=0.1, seed=seed)
        learner.run(problem, 100)
        errors.append(problem.error(learner.recommend()))
    assert np.median(errors) < most


LEARNERS = {
    "QBC": QBC,
    "passive": Passive,
    "axis": PrincipalAxis,
    "uncertainty": MaxUncertainty,
    "BAAL": lambda *dim, **options: BAAL(*dim, 10, 32, **options),
    "QBC-BAAL": lambda *dim, **options: BAAL(*dim, 10, 32, criterion="qbc", **options),
}


@pytest.mark.parametrize("flip", [0, 0.05])
@pytest.mark.parametrize("name", LEARNERS)
def test_a_pool_in_any_units_is_learnt_by_its_rows(name, flip):
    X = np.random.default_rng(0).normal([1000, 0.01], [50, 0.001], (300, 2))
    X[7] = X[3]
    y = np.where((X[:, 0] - 1030) / 50 > (X[:, 1] - 0.01) / 0.001, 1, -1)
    learner, rows = LEARNERS[name](2, pool=X, flip=flip, intercept=True, seed=0), []
    for _ in range(40):
        rows.append(learner.ask_index())
        assert np.array_equal(X[rows[-1]], learner.ask())
        learner = pickle.loads(pickle.dumps(learner))
        learner.tell(X[rows[-1]], y[rows[-1]])
    normal = learner.recommend()
    assert len(set(rows)) == 40
    assert np.array_equal(learner.predict(X), np.sign(X @ normal[:-1] + normal[-1]))
    assert np.mean(learner.predict(X) != y) < 0.1


def test_each_copy_of_a_row_is_asked_once_and_zero_is_an_instance():
    X, rows = [[0.0], [1.0], [0.0]], []
    learner = QBC(1, pool=X, flip=0.1, intercept=True, seed=0)
    for _ in X:
        rows.append(learner.ask_index())
        learner.tell(X[rows[-1]], 1)
    assert sorted(rows) == [0, 1, 2]
    with pytest.raises(ValueError, match="needs a pool"):
        QBC(2).ask_index()


def test_a_contradiction_names_the_option_that_bears_it():
    X, y = [[1, 0], [1, 0]], [1, -1]
    with pytest.raises(ValueError, match="flip="):
        QBC(2, initial=(X, y))
    assert np.isfinite(QBC(2, initial=(X, y), flip=0.1).recommend()).all()
    for flip in (-0.1, 0.5, "often"):
        with pytest.raises(ValueError, match="flip must"):
            QBC(2, flip=flip)


@pytest.mark.parametrize("flip", [0.1, 0.45])
def test_bisection_asks_at_the_median_of_a_plain_posterior(flip):
    problem, learner = Threshold(flip, seed=0), ProbabilisticBisection(flip=flip)
    edges, masses = np.array([0.0, 1.0]), np.array([1.0])
    for _ in range(30 if flip < 0.2 else 300):
        below = np.append(0, masses.cumsum())
        median = np.interp(0.5, below, edges)
        assert learner.ask()[0] == pytest.approx(median, abs=1e-9)
        label = problem(learner.ask())
        learner.tell(learner.ask(), label)
        finer = np.union1d(edges, [median])
        masses, edges = np.diff(np.interp(finer, edges, below)), finer
        masses *= 2 * np.where((edges[1:] > median) == (label > 0), 1 - flip, flip)


def test_bisection_outlasts_the_resolution_of_floats():
    problem, learner = Threshold(0.1, seed=3), ProbabilisticBisection()
    learner.run(problem, 20_000)
    assert problem.score(learner.recommend())["error"] < 1e-9


def test_a_thresholds_excess_risk_is_that_of_its_labels():
    problem, points = Threshold(0.1, 2, target=0.3, seed=0), np.linspace(0, 1, 400_001)[:, None]
    labels = problem(points)
    risks = [np.mean(np.where(points[:, 0] <= cut, 1, -1) != labels) for cut in (0.8, 0.3)]
    expected = problem.score([0.8])["excess risk"]
    assert math.isclose(risks[0] - risks[1], expected, abs_tol=0.004)


def test_a_row_of_the_pool_is_never_taken_for_the_one_that_was_asked():
    X = 1.7e9 + np.arange(1000.0)[:, None]
    y, learner = (
        np.where(X[:, 0] > X[300, 0], 1, -1),
        QBC(1, pool=X, intercept=True, flip=0.05, seed=0),
    )
    for row in np.random.default_rng(0).permutation(1000)[:40]:
        learner.ask()
        learner.tell(X[row], y[row])
    assert np.mean(learner.predict(X) != y) < 0.1


def test_a_rounded_row_of_a_batch_is_used_up():
    X, problem, seen = np.random.default_rng(0).normal(size=(60, 3)), Separator(3, seed=1), set()
    learner = QBC(3, pool=X, flip=0.1, seed=0)
    for _ in range(8):
        for x in learner.ask_batch(5):
            learner.tell(x.round(4), problem(x))
            seen.add(x.tobytes())
    assert len(seen) == 40
