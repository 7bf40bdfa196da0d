import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.algorithms import FiniteBAAL, optimal_query

TRAP = [list(row) for row in ["1100", "1010", "0001", "0101", "0011", "1111"]]


def test_the_optimal_query_of_the_trap_looks_worst_to_greedy():
    assert 24 * optimal_query(TRAP, 1).errors == pytest.approx([5, 6, 6, 7])
    assert 24 * optimal_query(TRAP, 2).errors == pytest.approx([3, 3, 3, 2])
    assert optimal_query(TRAP, 3).error == pytest.approx(0)


@settings(max_examples=15)
@given(st.integers(0, 999))
def test_the_optimum_is_the_best_of_all_policies_and_baal_finds_it(seed):
    rng = np.random.default_rng(seed)
    table, prior = rng.integers(3, size=(9, 4)), rng.dirichlet(np.full(9, 5))

    def error(first, seconds):
        seen = np.array([3 * row[first] + row[seconds[row[first]]] for row in table])
        right = [
            max(prior @ ((seen == answers) & (column == label)) for label in range(3))
            for answers in set(seen)
            for column in table.T
        ]
        return 1 - sum(right) / 4

    policies = itertools.product(range(4), itertools.product(range(4), repeat=3))
    best = optimal_query(table, 2, prior=prior)
    assert best.error == pytest.approx(min(error(*policy) for policy in policies))
    query = FiniteBAAL(table, 2, 30_000, widening=1, prior=prior, seed=seed).ask()
    assert best.errors[query] < best.error + 0.01


@pytest.mark.parametrize(("walks", "arms"), [(15, 1), (17, 2), (80, 2), (82, 3), (300, 4)])
def test_progressive_widening_adds_arms_at_fourth_powers(walks, arms):
    sizes = []

    def in_order(rows):
        return -np.arange(rows.shape[1])

    learner = FiniteBAAL(np.eye(9), 1, walks, criterion=in_order, seed=0)
    rank = learner._rank
    learner._rank = lambda criterion, history, size: (
        sizes.append(size) or rank(criterion, history, size)
    )
    assert learner.ask() < arms
    assert max(sizes) == arms


def test_labels_that_fit_no_row_are_refused():
    learner = FiniteBAAL(TRAP, 2, seed=0)
    learner.tell_batch([0, 1], ["0", "1"])
    for x, label, message in [(2, "1", "no hypothesis"), (2, "x", "none of"), (4, "1", "instance")]:
        with pytest.raises(ValueError, match=message):
            learner.tell(x, label)
    assert learner.recommend().tolist() == TRAP[3]
    assert learner.ask() in (2, 3)
