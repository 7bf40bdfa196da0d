from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecheck.bounds import batch


@given(st.integers(1, 10**6), st.integers(1, 40))
def test_minimax_rounds_are_exact_at_the_boundary(size, rounds):
    on_line, on_circle = (
        Fraction(1, 2 * first * (size + 1) ** (rounds - 1)) for first in (size + 1, size)
    )
    finer = 1 - Fraction(1, 10**300)
    assert batch.threshold_rounds(on_line, size) == rounds
    assert batch.threshold_rounds(on_line * finer, size) == rounds + 1
    assert batch.circle_rounds(on_circle, size) == rounds
    assert batch.circle_rounds(on_circle * finer, size) == rounds + 1


def test_decimal_precisions_mean_what_they_say():
    assert batch.threshold_rounds(5e-7, 9) == 6
    assert batch.threshold_rounds(0.5, 3) == 0


@given(st.integers(1, 12), st.integers(1, 10**6), st.integers(1, 9))
def test_the_depth_inverts_the_batch_size(depth, size, vc_dimension):
    machines = batch.speculative_batch_size(depth, size, vc_dimension)
    if machines < 1e300:
        assert batch.speculation_depth(machines, size, vc_dimension) == depth
        if depth > 1:
            assert batch.speculation_depth(machines - 1, size, vc_dimension) == depth - 1
    assert batch.speculative_batch_size(depth) == 2**depth - 1


@given(st.floats(1e-12, 0.4), st.integers(1, 3000), st.integers(1, 12))
def test_the_bounds_are_in_order(epsilon, size, dim):
    (option,) = batch.batch_plan(dim, epsilon, [size])
    linear = batch.linear_rounds(epsilon, size, dim)
    assert linear <= option.least_rounds <= min(option.most_rounds, option.rounds_on_boxes)
    assert size > dim or linear == option.least_rounds


@pytest.mark.parametrize("dim", [1, 2, 4, 8, 16])
def test_theorem_4_halves_each_axis_once_a_round(dim):
    halvings = next(n for n in range(99) if 1 - (1 - 2.0 ** -(n + 1)) ** dim <= 1e-6)
    assert batch.box_rounds(1e-6, dim, dim) == halvings
    assert batch.box_rounds(1e-6, 3 * dim, dim) == -(-halvings // 2)
