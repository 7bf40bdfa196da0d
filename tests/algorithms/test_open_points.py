"""Many open points, told in any order, cancelled, or given beforehand."""

import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.algorithms import CLOP, HCT, HOO, OUCT, QLR, REDA, UHCMA, FiniteDifferences, Sphere

BOX = [(-1.0, 0.0), (2.0, 3.0)]
BEST = [-0.85, 2.2]
KINDS = [CLOP, QLR, FiniteDifferences, UHCMA, HOO, HCT]
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.__name__)


def sphere():
    return Sphere(
        2, c=0.1, gamma=0.6, noise="uniform", sigma=0.02, bounds=BOX, optimum=BEST, seed=1
    )


def in_parallel(optimizer, problem, evaluations, lost=0.05, workers=32):
    rng, running = np.random.default_rng(0), list(optimizer.ask_batch(workers))
    for place in rng.integers(workers, size=evaluations):
        if rng.random() < lost:
            optimizer.cancel(running[place])
        else:
            optimizer.tell(running[place], problem(running[place]))
        running[place] = optimizer.ask()
    return running


def counted(points):
    return Counter(map(tuple, points))


@every_kind
def test_a_batch_stays_the_same_until_a_tell_or_a_cancel(kind):
    optimizer = kind(BOX, seed=0)
    batch = optimizer.ask_batch(9)
    assert np.array_equal(optimizer.ask_batch(12)[:9], batch)
    assert np.array_equal(optimizer.ask(), batch[0])
    assert len(optimizer.open_points) == 12
    optimizer.tell(batch[4].astype(np.float32).tolist(), 0.5)
    optimizer.cancel(batch[0])
    optimizer.ask_batch(3)
    assert (len(optimizer.open_points), optimizer.evaluations) == (13, 1)


@every_kind
def test_it_converges_with_many_open_and_some_lost(kind):
    problem, optimizer = sphere(), kind(BOX, seed=0)
    running = in_parallel(optimizer, problem, 3000)
    assert counted(optimizer.open_points) == counted(running)
    assert problem.distance(optimizer.recommend()) < 0.4 * problem.distance(np.mean(BOX, axis=1))


@every_kind
@settings(max_examples=15)
@given(st.lists(st.tuples(st.sampled_from("atcr"), st.integers(1, 20)), max_size=25))
def test_the_open_points_are_those_asked_and_not_closed(kind, actions):
    problem, optimizer, told = sphere(), kind(BOX, seed=0), 0
    for action, number in actions:
        before = optimizer.open_points
        some = before[::-1][:number]
        if action == "a":
            batch = optimizer.ask_batch(number)
            assert counted(optimizer.open_points) >= counted(before) | counted(batch)
            assert np.all((batch >= np.transpose(BOX)[0]) & (batch <= np.transpose(BOX)[1]))
        elif action == "r":
            optimizer.run(problem, number)
            told += number
        else:
            if action == "t":
                optimizer.tell_batch(some, [problem(x) for x in some])
                told += len(some)
            for x in some if action == "c" else ():
                optimizer.cancel(x)
            assert counted(optimizer.open_points) == counted(before) - counted(some)
    assert optimizer.evaluations == told
    assert np.isfinite(optimizer.recommend()).all()


@every_kind
def test_a_refused_batch_loses_nothing_and_a_pickle_keeps_the_open_points(kind):
    problem, optimizer = sphere(), kind(BOX, seed=0)
    running = np.array(in_parallel(optimizer, problem, 100))
    copy, losses = pickle.loads(pickle.dumps(optimizer)), [problem(x) for x in running]
    for points, values in [
        (running, [*losses[1:], np.nan]),
        (running, losses[1:]),
        ([*running, running[0]], [*losses, 0.5]),
        ([*running[1:], [-0.123, 2.456]], losses),
    ]:
        with pytest.raises(ValueError, match=r"losses|matches no ask"):
            optimizer.tell_batch(points, values)
    with pytest.raises(ValueError, match="this cancel matches no ask"):
        optimizer.cancel([-0.123, 2.456])
    for each in (optimizer, copy):
        each.tell_batch(running, losses)
        each.run(sphere(), 500)
    assert np.array_equal(optimizer.recommend(), copy.recommend())
    assert np.array_equal(optimizer.ask_batch(5), copy.ask_batch(5))


@every_kind
def test_cancelling_everything_stalls_nothing(kind):
    problem, optimizer = sphere(), kind(BOX, seed=0)
    in_parallel(optimizer, problem, 60, lost=1, workers=1)
    optimizer.run(problem, 5000)
    assert problem.distance(optimizer.recommend()) < 0.2


@pytest.mark.parametrize("kind", [FiniteDifferences, UHCMA])
def test_a_whole_step_at_once_is_the_sequential_step(kind):
    alone, batched, problem = kind(BOX, seed=0), kind(BOX, seed=0), sphere()
    size = 4 if kind is FiniteDifferences else 6
    for x in batched.ask_batch(size)[::-1]:
        batched.tell(x, problem.mean(x))
    alone.run(problem.mean, size)
    assert np.allclose(alone.ask(), batched.ask())


def test_hoos_tree_holds_the_losses_that_were_told_and_no_guess():
    problem, optimizer, rewards = sphere(), HOO(BOX, seed=0), 0.0
    for _ in range(10):
        batch = optimizer.ask_batch(20)[::-1]
        losses = [problem(x) for x in batch]
        optimizer.tell_batch(batch, losses)
        rewards += 20 - sum(losses)
    root = optimizer.tree.nodes[1]
    assert (root["count"], root["total"]) == (200, pytest.approx(rewards))


@every_kind
def test_earlier_data_give_a_start_near_the_optimum(kind):
    problem = sphere()
    points = np.random.default_rng(0).uniform(*np.transpose(BOX), (2000, 2))
    losses = np.array([problem(x) for x in points])
    optimizer = kind(BOX, initial=(points, losses), seed=0)
    assert optimizer.evaluations == 0
    assert problem.distance(optimizer.recommend()) < 0.6 * problem.distance(np.mean(BOX, axis=1))
    optimizer.run(problem, 100)
    assert optimizer.evaluations == 100
    for initial in (points, (points + 1, losses), (points, losses[1:]), (points[:, :1], losses)):
        with pytest.raises(ValueError, match=r"initial|losses"):
            kind(BOX, initial=initial)


@pytest.mark.parametrize("kind", [REDA, OUCT])
def test_a_method_that_needs_each_loss_says_so(kind):
    optimizer = kind(BOX, seed=0)
    with pytest.raises(ValueError, match="only one point can be open"):
        optimizer.ask_batch(2)
    optimizer.cancel(optimizer.ask())
    optimizer.tell_batch(optimizer.ask_batch(1), [0.5])
    assert optimizer.evaluations == 1


def test_clops_intervals_cover_a_smooth_optimum_and_narrow():
    hits, widths = [], []
    for seed in range(30):
        problem = Sphere(2, c=0.3, gamma=0.14, bounds=[(-1, 1)] * 2, spread=0.5, seed=seed)
        optimizer = CLOP(problem.bounds, seed=seed + 100)
        before = np.ptp(optimizer.intervals().place, axis=1)
        optimizer.run(problem, 10_000)
        (low, high), place = optimizer.intervals()
        assert np.ptp(place, axis=1).mean() < 0.8 * before.mean()
        widths.append(high - low)
        inside = (place[:, 0] <= problem.optimum) & (problem.optimum <= place[:, 1])
        hits.append([low <= 0.3 <= high, *inside])
    assert np.all(np.mean(hits, axis=0) >= 0.8)
    assert np.quantile(widths, 0.9) < 0.15


def test_hoo_recommends_by_the_losses_of_one_large_batch():
    problem, optimizer = sphere(), HOO(BOX, seed=0)
    batch = optimizer.ask_batch(320)
    optimizer.tell_batch(batch, [problem.mean(x) for x in batch])
    assert problem.distance(optimizer.recommend()) < 0.2


@pytest.mark.parametrize("kind", [FiniteDifferences, UHCMA])
def test_rare_wins_in_earlier_data_say_where_to_start(kind):
    points = np.random.default_rng(0).random((200, 2))
    losses = np.linalg.norm(points - 0.7, axis=1) > 0.2
    start = kind([(0, 1)] * 2, initial=(points, losses)).recommend()
    assert start == pytest.approx([0.7, 0.7], abs=0.05)
