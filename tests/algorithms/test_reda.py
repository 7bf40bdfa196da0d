import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from ratecheck.algorithms import REDA, Sphere
from ratecheck.bounds import noisy


def cut_once(optimizer, good, bad):
    cuts = optimizer.cuts
    for arm in itertools.cycle(range(3)):
        optimizer.tell(optimizer.ask(), {good: 0.0, bad: 1.0}.get(arm, 0.5))
        if optimizer.cuts > cuts:
            return


@pytest.mark.parametrize(
    ("good", "bad", "kept"),
    [
        (0, 1, [0, 1]),
        (0, 2, [0, 2]),
        (1, 2, [0, 3]),
        (1, 0, [1, 4]),
        (2, 0, [2, 4]),
        (2, 1, [3, 4]),
    ],
)
def test_a_cut_keeps_what_is_nearer_to_the_good_arm(good, bad, kept):
    optimizer = REDA([(0, 1), (0, 4)])
    cut_once(optimizer, good, bad)
    assert optimizer.box.tolist() == [[0, 1], kept]


@given(
    st.lists(st.floats(0.1, 10), min_size=1, max_size=4),
    st.lists(st.permutations(range(3)), max_size=8),
)
def test_any_cuts_obey_lemma_8(widths, orders):
    optimizer = REDA([(0, width) for width in widths])
    first = optimizer.diagonal
    for good, bad, _ in orders:
        cut_once(optimizer, good, bad)
    least, most = noisy.box_diagonal(len(orders), len(widths))
    assert least * (1 - 1e-12) <= optimizer.diagonal / first <= most * (1 + 1e-12)


@pytest.mark.slow
@pytest.mark.parametrize("c", [0, 0.5])
def test_jumping_costs_what_running_does(c):
    def cost(seed, jumps):
        problem = Sphere(2, p=1, c=c, seed=seed)
        optimizer = REDA(problem.bounds)
        optimizer.run(problem, 100)  # so that the jump starts within a round
        if jumps:
            optimizer.jump(problem, precision=0.5)
        while optimizer.diagonal > 0.5:
            optimizer.run(problem, 600)
        return optimizer.evaluations

    slow, fast = [cost(s, False) for s in range(200)], [cost(s, True) for s in range(200, 800)]
    assert stats.ks_2samp(slow, fast).pvalue > 1e-3


def test_jumping_stops_at_the_budget_and_resumes():
    problem = Sphere(2, c=0.5, seed=0)
    optimizer = REDA(problem.bounds)
    assert not optimizer.jump(problem, precision=1e-2, budget=10**9)
    assert 10**9 - 3 < optimizer.evaluations <= 10**9
    assert optimizer.jump(problem, precision=1e-2)
    assert problem.distance(optimizer.recommend()) < 5e-3


def test_a_flat_top_does_not_hang():
    problem = Sphere(1, gamma=1e6, clip=True, optimum=[0.3], seed=0)
    optimizer = REDA(problem.bounds)
    assert not optimizer.jump(problem, precision=0.1)
    assert optimizer.cuts == 0


def test_unbounded_noise_is_refused():
    problem = Sphere(noise="gaussian")
    with pytest.raises(ValueError, match=r"needs each loss in \[0, 1\]"):
        REDA(problem.bounds).run(problem, 10)
