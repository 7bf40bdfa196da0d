import json
import sys
from pathlib import Path

import cloudpickle
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck import check_rate, fit_rate, run_rate
from ratecheck.algorithms import Arms
from ratecheck.harness.claims.baseline import compare
from ratecheck.harness.core.stored import load_results

cloudpickle.register_pickle_by_value(sys.modules[__name__])
AXES = {"n": np.geomspace(10, 1e5, 17), "d": 2.0 ** np.arange(1, 6)}
N, D = AXES["n"][:, None], AXES["d"]
HOLDS, FAILS, OPEN = "consistent", "violated", "inconclusive"


def noisy(mean, seed=0):
    return mean * np.random.default_rng(seed).lognormal(0, 0.3, (200, *np.shape(mean)))


@pytest.mark.parametrize(
    ("mean", "claim", "in_n", "in_d"),
    [
        (D / N, "Theta(d/n)", HOLDS, HOLDS),
        (D / N, "O(sqrt(D)/n)", HOLDS, FAILS),
        (D / N, "O(d/n^1.25)", FAILS, HOLDS),
        (D / N, "Theta(1/n)", HOLDS, None),
        (D / N, "O(d^0/n)", HOLDS, FAILS),
        ((D - 1) * np.log(N), "Theta(d log T)", HOLDS, HOLDS),
        (np.sqrt(D * N), "O(sqrt(dT log d))", HOLDS, HOLDS),
        (np.sqrt(D) * N**0, "O(log d * n^0)", HOLDS, OPEN),
        (D / N + 0.02 * N**-0.5, "O(d/n)", FAILS, OPEN),
        (N ** (-2 / (D + 2)), "Theta(n^(-2/(d+2)))", HOLDS, HOLDS),
        (N ** (-2 / (D + 2)), "Theta(n^(-1/d))", FAILS, FAILS),
        (D / N + N**-0.5, "Theta(d/n + 1/sqrt(n))", HOLDS, HOLDS),
        (D / N, "Theta(d/n + 1/sqrt(n))", OPEN, HOLDS),
        (D / N + 300 / N**2, "O(sqrt(d)/n + 1/n^2)", HOLDS, FAILS),
        (np.exp(-N / D / 300), "Theta(exp(-c n/d))", HOLDS, HOLDS),
        (np.exp(-N / D / 300), "O(exp(-c n/sqrt(d)))", HOLDS, FAILS),
        (D**2 * np.exp(-N / D / 300), "O(sqrt(d) exp(-c n/d))", HOLDS, OPEN),
        (np.exp(-N / 3000) * D**0, "Theta(exp(-c n d^0))", HOLDS, HOLDS),
        (2**D / N, "Theta(2^d/n)", HOLDS, HOLDS),
        (3**D / N, "O(2^d/n)", HOLDS, FAILS),
        (D**0.5 * N ** (-1 / D), "Theta(sqrt(d) n^(-1/d))", HOLDS, HOLDS),
        (D**2 * N ** (-1 / D), "O(sqrt(d) n^(-1/d))", HOLDS, FAILS),
        (D * np.log1p(N / D) / N, "O(d log(1 + n/d)/n)", HOLDS, HOLDS),
        (D**2 * np.log1p(N / D) / N, "O(d log(n/d)/n)", HOLDS, FAILS),
        (D / N**0.5, "O(sqrt(d/n) + d/n)", HOLDS, FAILS),
    ],
)
def test_the_axis_that_fails_is_named(mean, claim, in_n, in_d):
    result = check_rate(AXES, noisy(mean), claim)
    assert (result.parts["n"].verdict, result.parts["d"].verdict) == (in_n, in_d)
    assert bool(result) == ({in_n, in_d} <= {HOLDS, None})


H = 2.0 ** -np.arange(3, 9)
DT = H[:, None]


@pytest.mark.parametrize(
    ("error", "claim", "verdict"),
    [
        (H**2 + DT**2, "O(h^2 + dt^2)", HOLDS),
        (H + DT**2, "O(h^2 + dt^2)", FAILS),
        (H**2 + DT, "O(h^4 + dt)", OPEN),  # the term in h never shows
        (abs(H**2 - DT / 10), "O(h^2 + dt)", OPEN),  # true, but its ratio rises as errors cancel
        (H * DT, "O(h^2 + dt^2)", HOLDS),  # true, though it breaks each term alone
    ],
)
def test_a_sum_over_two_step_sizes(error, claim, verdict):
    assert check_rate({"dt": H, "h": H}, error, claim, exact=True).verdict == verdict


def test_an_axis_that_mostly_lies_below_1_goes_to_0_and_the_result_says_so():
    mu = np.array([0.1, 0.2, 0.4, 0.8, 1.6])
    result = check_rate({"n": AXES["n"], "mu": mu}, noisy(1 / (mu**2 * N)), "O(1/(mu n))")
    assert result.parts["mu"].verdict == FAILS
    assert "mu going to 0" in result.reason


@settings(max_examples=20)
@given(st.permutations(range(3)), st.floats(-2, 2), st.floats(-2, 2))
def test_the_exponents_are_measured_in_any_order_of_the_axes(order, in_d, in_gap):
    axes = [*AXES.items(), ("gap", np.array([0.4, 0.2, 0.1, 0.05]))]
    values = noisy((D**in_d / N)[:, :, None] * axes[2][1] ** in_gap)
    result = check_rate(dict(axes[i] for i in order), values.transpose(0, *np.add(order, 1)))
    slopes = [result.parts[name].slope for name, _ in axes]
    assert slopes == pytest.approx([-1, in_d, in_gap], abs=0.08)


def test_a_table_with_holes_is_used_where_it_can_be(ratecheck, tmp_path):
    table = check_rate(AXES, noisy(D / N), "Theta(d/n)").data.query("d < 32 or n < 3e4")
    assert "no values at n = 3.16e4, d = 32" in fit_rate(table, x="n,d").notes[-1]
    table.to_csv(tmp_path / "runs.csv", index=False)
    done = ratecheck("fit", "runs.csv", "--x", "n,d", "--claim", "Θ(d/n)", "--json", "--out", "out")
    assert json.loads(done.stdout)["parts"]["d"]["slope"] == pytest.approx(1, abs=0.05)
    assert "Divided by" in (tmp_path / "out/fit.svg").read_text(encoding="utf-8")


def test_round_robin_has_its_closed_form_in_every_axis(ratecheck):
    command = (
        "run Uniform --problem arms --budget 1e4 --over K=8,16,32 --over gap=0.1,0.2,0.4 --json"
    )
    done = ratecheck(*command.split(), "--claim", "Theta(gap T k^0)", "--runs", 8)
    slopes = {name: part["slope"] for name, part in json.loads(done.stdout)["parts"].items()}
    assert slopes == pytest.approx({"n": 1, "K": np.log(31 / 28) / np.log(4), "gap": 1}, abs=0.01)


def worst_case(k, T, seed):
    return Arms([0.5 + 0.2 * (k / T) ** 0.5] + [0.5] * (k - 1), seed=seed)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "follower"),
    [
        ("arms:gap=0.2*sqrt(K/T)", {}),
        ("arms", {"gap": lambda k, n: 0.2 * (k / n) ** 0.5}),
        (worst_case, {}),
    ],
)
def test_an_option_may_follow_the_axes(problem, follower):

    over = {"k": [2, 4, 8], **follower}
    data = run_rate("Uniform", problem, 1e4, over=over, start=100, runs=2).data
    expected = 0.2 * np.sqrt(data.k * data.n) * (1 - 1 / data.k)
    assert data.value.tolist() == pytest.approx(expected.tolist(), rel=0.02)


@pytest.mark.slow
def test_an_algorithms_option_is_an_axis_too():
    assert (
        run_rate("UCB", "arms:gap=0.3", 1e4, over={"p": [0.5, 1, 2]}, runs=8).parts["p"].slope > 0.5
    )
    with pytest.raises(ValueError, match="q is no option of UCB on arms"):
        run_rate("UCB", "arms", 1e4, over={"q": [1, 2]})
    with pytest.raises(ValueError, match="the axes are n, k"):
        run_rate("UCB", "arms", 1e4, "O(d log T)", over={"k": [2, 4]})


def test_a_baseline_guards_the_axes_that_it_has_a_curve_for():
    pinned = load_results(Path(__file__).parents[2] / "reports/baseline-quick.json")
    new = next(claim for claim in pinned.claims if claim.id == "batch/rounds/small-batches")
    first, *others = new.parts

    def changes(*lacking):
        bare = {axis: new.parts[axis].model_copy(update={"curve": None}) for axis in lacking}
        old = new.model_copy(update={"parts": new.parts | bare})
        return compare(*(pinned.model_copy(update={"claims": [c]}) for c in (new, old))).changes

    assert not changes(first)
    assert changes(first, *others)
