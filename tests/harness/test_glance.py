"""What printing a result shows."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecheck import check_rate
from ratecheck.harness.core.words import plus_minus

N = np.geomspace(10, 1e5, 17)
VALUES = np.random.default_rng(0).lognormal(0, 0.1, (40, len(N))) / np.sqrt(N)
STEPS = np.arange(1.0, 80)


@pytest.mark.parametrize(
    ("result", "headline", "words"),
    [
        (check_rate(N, VALUES, "Theta(1/sqrt(n))"), "consistent", "for n = 1e3..1e5, from 40 runs"),
        (check_rate(N, VALUES, "O(1/n)"), "violated", "suggested  Theta(1/sqrt(n))"),
        (check_rate(N, VALUES + 0.05, "O(n^-1/2)"), "violated", "a floor near 0.05"),
        (check_rate(N, VALUES[:3], "O(1/n)"), "inconclusive", "too few runs"),
        (check_rate(N, VALUES * np.log(N)), "estimate", "Theta(log(n)/sqrt(n))"),
        (check_rate(N, VALUES, "<= 0.5/sqrt(n)"), "violated", " against "),
        (check_rate(STEPS, 0.9**STEPS, "O(rho^k)", exact=True), "consistent", "c = 0.105 for k"),
    ],
    ids=range(7),
)
def test_one_axis_takes_a_headline_and_at_most_45_words(result, headline, words):
    printed = str(result)
    assert printed.splitlines()[0] == headline
    assert words in printed
    assert len(printed.split()) <= 45
    assert "could have been missed" not in printed


@given(st.floats(-1e9, 1e9).filter(lambda value: abs(value) > 1e-9), st.floats(1e-5, 10))
def test_a_value_keeps_the_digits_that_its_interval_can_tell(value, share):
    reach = abs(value) * share
    shown = [*map(float, plus_minus(value, (value - reach, value + reach / 2)).split(" ± "))]
    assert shown == pytest.approx([value, reach], abs=reach / 2)
