import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st

from ratecheck.harness import assert_rate, check_rate
from studies import calibration

N = np.geomspace(10, 1e5, 17)


def noisy(curve, runs=200, sigma=0.3, seed=0):
    return curve * np.random.default_rng(seed).lognormal(0, sigma, (runs, len(curve)))


@pytest.mark.slow
@pytest.mark.parametrize("case", calibration.TARGETED, ids=str)
def test_calibration_meets_its_targets(case):
    assert calibration.meets_target(case, calibration.verdict_shares(case, runs=200, studies=100))


@pytest.mark.parametrize(
    ("curve", "claim", "verdict", "words"),
    [
        (N**-1.0, "O(n^-1/2)", "consistent", "rules out exponents of -0.40 or more"),
        (N**-1.0, "Theta(n^-1/2)", "violated", "outside the claimed lower bound"),
        (N**-0.5 * np.log(N), "O~(n^-1/2)", "consistent", "-0.29 or more"),
        (N**-0.5 * np.log(N), "O(n^-1/2)", "violated", "on this range breaks the claim"),
        (N**-0.4, "O(n^-1/2)", "violated", "on this range breaks the claim"),
        (np.log(N), "Theta(log n)", "consistent", "from n = 1e3 to 1e5"),
        (N**-1.0 * np.log(N) ** 2, "O(log(n)^2 / n)", "inconclusive", "would pass too"),
        (N**0.0, "O~(n^-0.1)", "inconclusive", "flat curve"),
        (np.minimum(N, 3e4) ** -0.5, "O(n^-1/2)", "violated", "outside the claimed upper"),
        ((1 + N / 1e5) ** -0.5, "O(n^-1/2)", "inconclusive", "range"),
        (N**-0.5 * (1 + 3 * (np.arange(17) % 2)), "O(n^-1/2)", "inconclusive", "has bumps"),
        (np.exp(-N / 5e3), "Theta(exp(-c n))", "consistent", "c = 2e-4"),
        (N**-3.0, "O(exp(-c n))", "violated", "more slowly"),
        (np.exp(-((N / 2e4) ** 2)), "O(exp(-c n))", "consistent", "as slow as exp(-c n^0.75)"),
        (np.exp(-((N / 2e4) ** 2)), "Theta(exp(-c n))", "violated", "faster"),
        (N**0.0, "O(exp(-c n))", "violated", "stopped falling"),
    ],
)
def test_known_curves_get_their_verdict_and_reason(curve, claim, verdict, words):
    result = check_rate(N, noisy(curve, sigma=0.1), claim)
    assert result.verdict == verdict
    assert words in result.reason
    assert "window" in result.reason


def test_geometric_mean_agrees_with_clustered_least_squares():
    values = noisy(N**-0.5, runs=30) * N ** np.random.default_rng(1).normal(0, 0.1, (30, 1))
    x, groups = np.tile(np.log(N[8:]), 30), np.repeat(np.arange(30), 9)
    oracle = sm.OLS(np.log(values[:, 8:]).ravel(), sm.add_constant(x)).fit(
        cov_type="cluster", cov_kwds={"groups": groups}, use_t=True
    )
    result = check_rate(N, values, "O(n^-1/2)", "geometric")
    assert result.slope == pytest.approx(oracle.params[1])
    assert result.interval == pytest.approx(tuple(oracle.conf_int()[1]), abs=2e-3)


@pytest.mark.parametrize("statistic", ["mean", "geometric"])
def test_the_interval_covers_on_correlated_checkpoints(statistic):
    rng = np.random.default_rng(0)
    studies = (N**-0.5 * calibration.running_mean(rng, 30) for _ in range(600))
    intervals = np.array([check_rate(N, each, "O(1)", statistic).interval for each in studies])
    assert 0.93 < np.mean((intervals[:, 0] < -0.5) & (intervals[:, 1] > -0.5)) < 0.985


@given(st.floats(-2, 2), st.floats(-100, 100), st.integers(0, 99), st.sampled_from(["mean", 0.7]))
def test_units_and_a_shared_power_do_not_change_the_verdict(power, decades, seed, statistic):
    values = noisy(N**0.04, runs=30, seed=seed)
    plain = check_rate(N, values, "Theta(1)", statistic)
    moved = check_rate(N, 10**decades * values * N**power, f"Theta(n^{power:.12f})", statistic)
    assert moved.slope == pytest.approx(plain.slope + power, abs=1e-9)
    assert moved.verdict == plain.verdict or "flat curve" in moved.reason


def test_scattered_zeros_go_into_the_mean():
    values = noisy(N**-0.5) * (np.random.default_rng(1).random((200, 17)) > 0.2)
    assert assert_rate(N, values, "Theta(n^-1/2)").slope == pytest.approx(-0.5, abs=0.02)


def test_a_floor_cuts_the_range_and_withholds_a_lower_bound():
    values = np.maximum(noisy(1 / N), 1e-4)
    assert check_rate(N, values, "O(1/n)").verdict == "violated"
    assert check_rate(N, values, "O(1/n)", floor=2e-4).verdict == "consistent"
    assert "range ends early" in check_rate(N, values, "Omega(1/n)", floor=2e-4).reason


def test_one_run_at_zero_does_not_hide_a_stall_of_the_others():
    values = noisy(np.maximum(1 / N, 1e-3), runs=8, sigma=0.05)
    values[0, 9:] = 0
    assert check_rate(N, values, "O(1/n)").verdict == "inconclusive"


def test_censoring_never_passes_an_upper_bound():
    costs = noisy(N)
    censored = np.where(costs > 2e4, np.inf, costs)
    for statistic in ("mean", "median"):
        assert "range ends early" in check_rate(N, censored, "O(1/eps)", statistic).reason
    assert check_rate(N, censored, "Omega(1/eps)", "median").verdict == "consistent"
    capped = check_rate(N, np.minimum(costs, 2e4), "Omega(1/eps)", "median", cap=2e4)
    assert capped.verdict == "consistent"


def test_a_quantile_bears_a_few_crashed_runs():
    values = noisy(N**-0.5)
    values[:5, 4:] = np.inf
    assert check_rate(N, values, "O(n^-1/2)", 0.9).verdict == "consistent"
    assert "range ends early" in check_rate(N, values, "O(n^-1/2)").reason


def test_ragged_runs_are_averaged_only_if_their_stops_were_planned():
    values = np.ma.array(noisy(N**-0.5))
    values[:60, 12:] = np.ma.masked
    assert check_rate(N, values, "O(n^-1/2)").verdict == "inconclusive"
    for statistic in ("mean", "geometric", "median"):
        planned = assert_rate(N, values, "Theta(n^-1/2)", statistic, planned_stops=True)
        assert planned.window[1] == 1e5


def test_the_guard_spares_a_quantile_next_to_the_failure_rate():
    values = noisy(N**-0.5, sigma=0.05)
    values[:25] = 1.0  # 12.5%, which 200 runs cannot tell from 10%
    assert check_rate(N, values, "O(n^-1/2)", 0.9).verdict == "inconclusive"
    values[:60] = 1.0
    assert check_rate(N, values, "O(n^-1/2)", 0.9).verdict == "violated"


def test_a_staircase_is_measured_better_with_its_step_base():
    n = 2.0 ** np.arange(4, 23, 0.5)
    values = noisy(4 ** -np.floor(np.log2(n) / 2), sigma=0.1)
    plain, aligned = (check_rate(n, values, "Theta(1/n)", step_base=base) for base in (None, 4))
    assert aligned.verdict == "consistent"
    assert np.ptp(aligned.interval) < np.ptp(plain.interval) / 5


def test_a_linear_grid_is_thinned_to_a_geometric_one():
    n = np.arange(10_001)
    result = assert_rate(n, noisy((n + 1.0) ** -0.5, runs=100), "Theta(n^-1/2)")
    assert result.window == (316, 10_000)


@pytest.mark.parametrize(
    ("runs", "n", "statistic", "words"),
    [
        (5, N, "mean", "too few runs"),
        (20, N, 0.9, "needs 29"),
        (50, np.geomspace(10, 200, 17), "mean", "1.3 decades"),
        (50, N[:5], "mean", "runs have 5"),
        (50, np.arange(1, 9), "mean", "runs have 0"),
    ],
)
def test_too_little_data_is_inconclusive(runs, n, statistic, words):
    result = check_rate(n, noisy(1 / n, runs), "O(1/n)", statistic)
    assert result.verdict == "inconclusive"
    assert words in result.reason


def test_only_consistent_passes_an_assertion():
    assert not check_rate(N, noisy(N**-0.5, runs=4), "O(n^-1/2)")
    with pytest.raises(AssertionError, match="inconclusive: There are too few runs"):
        assert_rate(N, noisy(N**-0.5, runs=4), "O(n^-1/2)")
    with pytest.raises(AssertionError, match="violated"):
        assert_rate(N, noisy(N**-0.5), "O(1/n)")


@pytest.mark.parametrize(
    ("n", "values", "message"),
    [
        (N, noisy(1 / N).T, "transposed"),
        (N, noisy(1 / N, runs=17).T, "transposed"),
        (N, 1 / N, "single run"),
        (N, [1 / N], "single run"),
        (N, np.where(N > 20, 1, np.nan) * noisy(1 / N), r"values\[0, 0\] is NaN"),
        (N, noisy(1 / N) - 1e-3, "negative"),
        (N, [[1, 2], [1]], "differ in length"),
        (N[::-1], noisy(1 / N), "increase"),
    ],
)
def test_bad_data_gets_one_clear_message(n, values, message):
    with pytest.raises(ValueError, match=message):
        check_rate(n, values, "O(1/n)")


@pytest.mark.parametrize(("statistic", "zero_runs"), [(0.9, 100), ("mean", 195), ("geometric", 1)])
def test_runs_at_zero_do_not_hide_others_that_diverge(statistic, zero_runs):
    values = noisy(N**-0.5, sigma=0.05)
    values[:zero_runs, 8:] = 0
    values[zero_runs:, 8:] *= N[8:]
    assert check_rate(N, values, "O(n^-1/2)", statistic).verdict == "inconclusive"


def test_a_flat_curve_never_passes_as_logarithmic():
    assert not check_rate(1e6 * N, noisy(N**0.0), "Theta(log n)")
    assert not check_rate(100 * N, noisy(N**0.0), "O(1/sqrt(log n))")
