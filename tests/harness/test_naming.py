"""With no claim: formulas, forecasts, limits, orders of convergence and scaling laws."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratecheck import check_rate, fit_rate, measure_rate
from ratecheck.bounds.rate import Rate
from ratecheck.harness.checks.axis import Axis
from ratecheck.harness.checks.naming.writing import Factor, text_of

N, K = np.geomspace(10, 1e6, 21), np.arange(1.0, 200)


def noisy(curve, runs=400, spread=0.3, seed=0):
    factors = np.random.default_rng(seed).lognormal(-(spread**2) / 2, spread, (runs, *curve.shape))
    return curve * factors


@pytest.mark.parametrize(
    ("n", "curve", "text"),
    [
        (N, 3 / np.sqrt(N), "Theta(1/sqrt(n))"),
        (N, 3 * np.log(N) / N, "Theta(log(n)/n)"),
        (N, 3 * np.log(N), "Theta(log(n))"),
        (N, 3 * np.sqrt(np.log(N) / N), "Theta(sqrt(log(n)/n))"),
        (N, 3 * N ** (-2 / 3) + 30 / N**2, "Theta(1/n^(2/3))"),
        (K, 3 * 0.9**K, "Theta(0.9^n)"),
        (K, 3 * 1.5**K, "Theta(1.5^n)"),
        (K, 3 * np.exp(-2 * np.sqrt(K)), "Theta(exp(-2 sqrt(n)))"),
    ],
)
def test_the_formula_is_named_with_its_constant_and_holds_as_a_claim(n, curve, text):
    result = check_rate(n, values := noisy(curve))
    best = result.formulas[0]
    assert (str(best), best.constant) == (text, pytest.approx(3, rel=0.05))
    assert text.replace("Theta", "Θ") in result.reason
    assert check_rate(n, values, str(best))
    assert result.as_json()["formulas"][0]["claim"] == text


@pytest.mark.parametrize("seed", range(3))
def test_a_short_exponential_with_a_slow_start_is_no_steep_power(seed):
    n, rng = np.arange(1, 15), np.random.default_rng(seed)
    falls = 0.69 - 0.4 * 0.45**n + 0.15 * rng.normal(size=(100, len(n)))
    assert check_rate(n, np.exp(-falls.cumsum(axis=1))).formulas[0].kind == "exponential"
    assert check_rate(n, noisy(n**-8.0, 100, seed=seed)).formulas[0].text == "1/n^8"


def test_a_formula_has_its_parts_as_numbers():
    best = check_rate(N, noisy(np.log(N) / N)).formulas[0]
    assert (best.kind, best.powers, best.log_powers) == ("power", {"n": -1}, {"n": 1})
    h = 2.0 ** -np.arange(2, 9)
    assert check_rate({"h": h}, h**2, exact=True).formulas[0].powers == {"h": 2}
    assert check_rate(K, 0.8**K, exact=True).formulas[0].ratio == pytest.approx(0.8)


def test_an_exponent_that_is_no_simple_fraction_is_a_number():
    best = check_rate(N, noisy(N**-0.72)).formulas[0]
    assert best.powers["n"] == pytest.approx(-0.72, abs=0.005)


@pytest.mark.parametrize("curve", [np.log(N) / N, 1 / N + 1e-5, 1 / N + 0.003 / np.sqrt(N)])
def test_no_narrow_interval_is_given_for_a_curve_that_is_no_power(curve):
    for claim in (None, "O(n^-2)"):
        assert "95% interval" not in check_rate(N, noisy(curve), claim).reason
    assert np.ptp(check_rate(N, noisy(curve)).interval) > 0.08


@pytest.mark.parametrize(
    ("n", "curve", "name", "key", "value"),
    [
        (N, 1 / N + 1e-5, "floor", "level", 1e-5),
        (K, 0.8**K + 1e-3, "floor", "level", 1e-3),
        (N, 1 / N + 0.003 / np.sqrt(N), "regime", "place", {"n": 1.1e5}),
        (N, np.minimum(N**-0.5, 200 / N), "regime", "place", {"n": 4e4}),
    ],
)
def test_it_says_why_no_formula_fits(n, curve, name, key, value):
    result = check_rate(n, noisy(curve))
    found = result.naming.remarks[0]
    assert (result.formulas, found.name) == ([], name)
    assert found.numbers[key] == pytest.approx(value, rel=0.1 if name == "floor" else 0.4)


def test_few_runs_leave_several_formulas_and_a_range_that_would_separate_them():
    n = np.geomspace(100, 1e4, 9)
    result = check_rate(n, noisy(np.log(n) / n, 30))
    assert "Theta(log(n)/n)" in map(str, result.formulas)
    assert len(result.formulas) > 1
    assert 0.7 < sum(each.weight for each in result.formulas) <= 1
    assert "apart" in result.reason


def test_a_violated_claim_says_what_would_have_held():
    assert "suggest Θ(log(n)/n)" in check_rate(N, noisy(np.log(N) / N), "O(1/n)").reason


@given(
    st.sampled_from([0, 1, -1, 0.5, -0.5, -2 / 3, 1.5, -0.34, 2, 12]),
    st.sampled_from([0, 1, 0.5, 2, -1, 1 / 3]),
    st.sampled_from([0, 1, 0.5]),
    st.sampled_from([(0, 0), (-math.log(0.9), 1), (1e-5, 1), (7, 1), (2, 0.5), (-0.3, 1 / 3)]),
    st.sampled_from([Axis("n"), Axis("h", True), Axis("1/eps"), Axis("step size", True)]),
)
def test_every_formula_reads_back_as_itself(power, log, loglog, exponential, axis):
    if any([power, log, loglog, exponential[0]]):
        rate = Rate.parse(f"Theta({text_of([Factor(axis, power, log, loglog, *exponential)])})")
        read = rate.exponent, rate.log_power, rate.loglog_power, rate.speed or 0
        assert read == pytest.approx((power, log, loglog, exponential[0]), rel=1e-4)


def test_several_parameters_give_a_product_and_a_forecast():
    axes = {"n": N, "d": 2.0 ** np.arange(1, 8)}
    result = check_rate(axes, values := noisy(2 * np.sqrt(axes["d"] / N[:, None])))
    best = result.formulas[0]
    assert (str(best), best.powers) == ("Theta(sqrt(d/n))", {"n": -0.5, "d": 0.5})
    assert best.constant == pytest.approx(2, rel=0.03)
    assert check_rate(axes, values, str(best))
    _, low, high = result.predict(n=1e7, d=1000)
    assert low < 0.02 < high < 1.5 * low
    with pytest.raises(ValueError, match="one value for each axis"):
        result.predict(n=1e7)


def test_a_rate_that_is_no_product_is_not_named_as_one():
    axes = {"n": N, "d": np.array([1.0, 2, 4, 8])}
    assert not check_rate(axes, noisy(N[:, None] ** (-1 / axes["d"]))).formulas


def test_forecasts_cover_and_are_narrow():
    truth, found = math.log(1e7) / 1e7, []
    for seed in range(20):
        found.append(check_rate(N, noisy(np.log(N) / N, 50, seed=seed)).predict(n=1e7))
    assert sum(low < truth < high for _, low, high in found) >= 18
    assert np.median([high / low for _, low, high in found]) < 1.3


@pytest.mark.parametrize("n", [0, -1, math.inf, math.nan, "many", 2])
def test_a_forecast_needs_a_size_that_makes_sense(n):
    with pytest.raises(ValueError, match=r"positive number|before the start"):
        check_rate(N, noisy(1 / N)).predict(n=n)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_unknown_limit_is_estimated(sign):
    n, covered = np.geomspace(10, 1e4, 17), 0
    for seed in range(20):
        result = check_rate(n, 5 + sign * noisy(2 / np.sqrt(n), 100, seed=seed), optimum="unknown")
        low, high = result.optimum_interval
        covered += low < 5 < high
        assert (high - low) / 2 < 0.02  # the last value is that far from the limit
    assert covered >= 18
    assert str(result.formulas[0]) == "Theta(1/sqrt(n))"
    assert result.formulas[0].constant == pytest.approx(2, rel=0.15)
    assert result.predict(n=1e6).estimate == pytest.approx(5 + sign * 0.002, abs=0.005)
    assert result.panels[0].series[-1].label.startswith("limit")


@pytest.mark.parametrize(
    ("n", "values", "limit"),
    [
        (K, np.cumsum(K**-2), math.pi**2 / 6),
        (K, np.cumsum((-1) ** (K + 1) / K), math.log(2)),
        (K[:40], 2 - 0.8 ** K[:40], 2),
        (2 ** K[:8], (1 + 2 ** -K[:8]) ** (2 ** K[:8]), math.e),
    ],
)
def test_the_limits_of_known_sequences(n, values, limit):
    result = check_rate(n, values, exact=True, optimum="unknown")
    low, high = result.optimum_interval
    assert low <= limit <= high
    assert abs(result.optimum - limit) < abs(values[-1] - limit) / 5


def test_a_sum_that_diverges_has_no_limit():
    result = check_rate(K, np.cumsum(1 / K), exact=True, optimum="unknown")
    assert (result.optimum, result.formulas) == (None, [])


def test_a_limit_that_is_maximised_keeps_its_sign():
    table = pd.DataFrame({"n": K, "accuracy": 0.9 - 0.5 / K})
    result = fit_rate(table, y="accuracy", exact=True, optimum="unknown", maximize=True)
    assert result.optimum == pytest.approx(0.9, abs=1e-4)


def test_three_grids_follow_celik_et_al():
    """Their Table 1 has p = 1.53, the limit 6.1685 and an index of 2.2%."""
    axes, values = {"h": [2, 1.5, 1]}, [5.863, 5.972, 6.063]
    result = check_rate(axes, values, exact=True, optimum="unknown")
    assert result.slope == pytest.approx(1.53, abs=0.01)
    assert result.optimum == pytest.approx(6.1685, abs=0.001)
    assert result.optimum_interval[1] / 6.063 - 1 == pytest.approx(0.022, abs=0.001)
    assert check_rate(axes, values, "O(h)", exact=True, optimum="unknown").verdict == "inconclusive"


def errors_of(step, points, root=2 ** (1 / 3)):
    while abs(points[-1] - root) > 1e-15 and len(points) < 40:
        points.append(step(*points[-2:]))
    return np.arange(1, len(points)), abs(np.array(points[1:]) - root)


def newton(_, x):
    return x - (x**3 - 2) / (3 * x**2)


def secant(a, b):
    return b - (b**3 - 2) * (b - a) / (b**3 - a**3)


@pytest.mark.parametrize("start", [1.8, 2.0, 2.5, 3.0, 5.0])
def test_orders_of_convergence(start):
    quadratic, golden = (errors_of(step, [start + 0.3, start]) for step in (newton, secant))
    assert check_rate(*quadratic, exact=True).formulas[0].order == 2
    assert check_rate(*golden, exact=True).formulas[0].order == pytest.approx(1.618, abs=0.03)
    assert check_rate(*quadratic, "O(rho^(2^k))", exact=True)
    assert check_rate(*quadratic, "O(rho^(3^k))", exact=True).verdict == "violated"
    assert check_rate(*golden, "O(rho^(1.618^k))", exact=True)
    assert not check_rate(*golden, "O(rho^(2^k))", exact=True)


def test_linear_convergence_is_not_quadratic():
    assert check_rate(K[:30], 0.5 ** K[:30], "O(rho^(2^k))", exact=True).verdict == "violated"
    with pytest.raises(ValueError, match="unknown base"):
        Rate.parse("O(0.5^(2^k))")


def scaling_law(seed=0, a=0.34, noise=0.004):
    rng = np.random.default_rng(seed)
    axes = {"N": 10 ** rng.uniform(7.7, 10.3, 200), "D": 10 ** rng.uniform(9, 11.6, 200)}
    gap = 1.1 * (axes["N"] / 4e7) ** -a + 1500 * axes["D"] ** -0.28
    return axes, (1.7 + gap) * rng.lognormal(0, noise, 200)


def test_scattered_runs_get_a_joint_fit(tmp_path):
    axes, losses = scaling_law()
    result = fit_rate(pd.DataFrame({**axes, "loss": losses}), x="N,D", optimum="unknown")
    assert result.formulas[0].kind == "sum"
    assert result.formulas[0].powers == pytest.approx({"N": -0.34, "D": -0.28}, abs=0.03)
    assert result.optimum_interval[0] < 1.7 < result.optimum_interval[1]
    _, low, high = result.predict(N=1e11, D=4e12)
    assert low < 1.7 + 1.1 * 2500**-0.34 + 1500 * 4e12**-0.28 < high
    result.save(tmp_path)
    assert len(pd.read_csv(tmp_path / "fit-runs.csv")) == len(result.data) == 200
    assert check_rate(axes, losses).naming.remarks[0].numbers["level"] == result.optimum


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("optimum", [1.7, "unknown"])
def test_a_claim_on_scattered_runs_gets_a_verdict(seed, optimum):
    def verdict(claim):
        return check_rate(*scaling_law(seed), claim, optimum=optimum).verdict

    assert verdict("Theta(N^-0.34 + D^-0.28)") == "consistent"
    assert verdict("O(N^-0.5 + D^-0.28)") == "violated"
    assert verdict("O(N^-0.34 D^-0.28)") != "consistent"
    assert verdict("O(N^-0.34)") != "consistent"


def test_measuring_goes_on_until_one_formula_stands_out():
    def run(n, rng):
        return rng.gamma(10) * math.log(n) / n

    result = measure_rate(run, {"n": (100, 3000)}, seconds=1e4, jobs=1)
    assert [str(each) for each in result.formulas] == ["Theta(log(n)/n)"]
    assert result.measured.n[-1] > 3000
