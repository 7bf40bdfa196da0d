"""Each named guard, on a curve whose truth is known and which the model alone would misjudge."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck import check_rate
from ratecheck.harness.checks.model import fit
from studies.calibration import HARD, verdict_shares
from studies.textbook.guards import SWITCHES

N = np.geomspace(10, 1e5, 17)
LONG, FAR, STEPS = N**3, 1e12 * N, np.arange(1.0, 61)
JAGGED, ONE_LARGE = np.exp(0.3 * np.sin(7 * np.arange(17) ** 2)), np.r_[1e3, np.ones(199)][:, None]


def noisy(curve, spread=0.1, runs=200, seed=0):
    return curve * np.random.default_rng(seed).lognormal(0, spread, (runs, len(curve)))


def with_failures(share):
    values = noisy(N**-0.5)
    values[: round(share * len(values))] = 1.0
    return values


def stuck_runs():
    values = noisy(N**-0.5)
    values[5:, -3:] = 0
    return values


# By name: the data, the claim and the options, and then the verdict without the guard.
GUARDS = {
    "later-half": (N, noisy(N**-0.5 + 3 * N**-0.75, 0.3, 12, 3), "Theta(n^-0.5)", {}, "violated"),
    "rough-exact": (N, JAGGED / N, "O(n^-0.5)", {"exact": True}, "consistent"),
    "logarithm-likely": (FAR, noisy(FAR**-0.5 * np.log(FAR), 0.02), "O(n^-0.5)", {}, "consistent"),
    "nears-zero": (STEPS, np.cos(STEPS / 39), "O(rho^k)", {"exact": True}, "consistent"),
    "rare-runs": (N, noisy(N**-0.5) * ONE_LARGE, "O(n^-0.5)", {}, "consistent"),
    "quantile-jumps": (N, with_failures(0.11), "O(n^-0.5)", {"statistic": 0.9}, "violated"),
    "flat-passes": (N, noisy(N**0), "O(n^-0.02)", {}, "consistent"),
}


@pytest.mark.parametrize("name", SWITCHES)
def test_a_guard_withholds_what_the_model_alone_would_say(name, monkeypatch):
    n, values, claim, options, unguarded = GUARDS[name]
    result = check_rate(n, values, claim, **options)
    assert result.verdict == "inconclusive"
    assert name in [each.name for each in (result.ground, *result.details)]
    monkeypatch.setattr(*SWITCHES[name])
    assert check_rate(n, values, claim, **options).verdict == unguarded


GROUNDS = {
    "logarithm-missing": (LONG, noisy(LONG**-0.5 * np.log(LONG)), "O(n^-0.5)", {}),
    "stalls": (STEPS, np.maximum(0.8**STEPS, 0.01), "O(rho^k)", {"exact": True}),
    "pace": (STEPS, STEPS**-2, "O(rho^k)", {"exact": True}),
    "cut-hides": (N, stuck_runs(), "O(n^-0.5)", {}),
    "blind": (N, noisy(N**-0.5), "O(log(n)^3 n^-0.5)", {}),
}


@pytest.mark.parametrize("name", GROUNDS)
def test_a_claim_that_the_curve_does_not_show_fails_on_its_own_ground(name):
    n, values, claim, options = GROUNDS[name]
    result = check_rate(n, values, claim, **options)
    assert not result
    assert result.ground.name == name


def test_the_slopes_law_covers_the_truth_as_often_as_it_says():
    x, rng = np.log(N), np.random.default_rng(0)
    slopes = [
        fit(x, 0.3 * x + rng.normal(0, 0.05, 17), 0.05**2 * np.eye(17), 200) for _ in x.repeat(6)
    ]
    chances = np.array([slope.above(0.3) for slope in slopes])
    assert np.mean(abs(chances - 0.5) < 0.475) >= 0.9
    assert np.median([slope.error for slope in slopes]) < 0.02


def test_the_model_sees_the_slope_beyond_a_transient():
    x, y = np.log(N), np.log(N**-0.5 + 10 / N)
    assert np.polyfit(x[8:], y[8:], 1)[0] < -0.54
    assert fit(x, y, 1e-4 * np.eye(17), 200).estimate == pytest.approx(-0.5, abs=0.025)


@settings(max_examples=25)
@given(st.floats(-1.2, 0), st.integers(-40, 40), st.booleans())
def test_no_verdict_depends_on_the_units(exponent, power, is_exact):
    values = N**exponent + 3 / N if is_exact else noisy(N**exponent, 0.5, 30)
    plain, scaled = (
        check_rate(N, values * unit, "Theta(n^-0.5)", exact=is_exact) for unit in (1, 10.0**power)
    )
    assert (plain.verdict, plain.cause) == (scaled.verdict, scaled.cause)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
@pytest.mark.parametrize("optimum", [1.0, 1e4])
def test_round_off_beside_an_optimum_is_no_stall(kind, optimum):
    steps = np.arange(1.0, 301)
    loss = (optimum + optimum * 0.8**steps).astype(kind)
    assert check_rate(steps, loss, "O(rho^k)", exact=True, optimum=optimum)


@pytest.mark.parametrize("end", [lambda n: 0 * n + 1e-3, lambda n: 1e-3 * (n / 1e3) ** 2])
@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_a_stall_or_a_divergence_is_violated(end, unit):
    curve = unit * np.where(N < 1e3, 1 / N, end(N))
    assert check_rate(N, curve, "O(1/n)", exact=True).verdict == "violated"
    assert check_rate(N, noisy(curve), "O(1/n)").verdict == "violated"


@pytest.mark.parametrize("failed", [1, 2, 5])
def test_a_failed_point_is_never_dropped(failed):
    curve = 1 / N
    curve[-failed:] = np.inf
    assert not check_rate(N, curve, "O(1/n)", exact=True)
    assert not check_rate(N, noisy(curve), "O(1/n)")


def test_points_may_have_different_numbers_of_runs():
    is_unplanned = np.arange(200)[:, None] >= np.geomspace(200, 20, 17)
    values = np.ma.array(noisy(N**-0.5, 0.3), mask=is_unplanned)
    assert check_rate(N, values, "Theta(n^-0.5)", planned_stops=True)
    assert check_rate(N, values, "O(n^-0.75)", planned_stops=True).verdict == "violated"


@pytest.mark.parametrize("is_exact", [True, False])
def test_one_more_checkpoint_never_turns_a_refutation_into_a_pass(is_exact):
    n = np.geomspace(10, 1e9, 33)
    curve = np.log(n) ** 2 / n
    values = curve[None] if is_exact else noisy(curve, 0.05)
    verdicts = [
        check_rate(n[:end], values[:, :end], "O(1/n)", exact=is_exact).verdict
        for end in range(9, 34)
    ]
    assert "violated" in verdicts
    assert "consistent" not in verdicts


def test_few_noisy_runs_of_a_slow_transient_seldom_refute_a_true_claim():
    (case,) = (each for cases in HARD.values() for each in cases if each.shape == "n^-0.5 + 30/n")
    assert verdict_shares(case, 30, 100)["violated"] <= 0.12
