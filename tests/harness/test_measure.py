"""`measure_rate`, and running until decided."""

import re
import sys
import time

import cloudpickle
import numba
import numpy as np
import pytest

from ratecheck import measure_rate, run_rate

cloudpickle.register_pickle_by_value(sys.modules[__name__])


@pytest.mark.slow
def test_a_lambda_gets_integers_and_the_same_result_on_any_number_of_workers():
    def result(jobs):
        run = lambda n, rng: abs(rng.normal(size=n).mean())  # noqa: E731
        return measure_rate(run, {"n": (10, 1e4)}, "Theta(1/sqrt(n))", jobs=jobs, fresh=True)

    assert result(1) == (both := result(2))
    assert both.verdict == "consistent"
    assert np.mean(both.data.value * np.sqrt(both.data.n)) == pytest.approx(0.798, rel=0.05)


@pytest.mark.slow
def test_a_jitted_path():
    @numba.njit
    def path(n, rng):
        return np.abs(rng.standard_normal(n[-1]).cumsum()[n - 1]) / n

    assert measure_rate(path, {"n": (10, 1e4)}, "O(n^-1/2)", along="n", runs=200).runs == 200


@pytest.mark.slow
def test_an_exact_function_of_a_step():
    def trapezoid(h):
        x = np.linspace(0, 1, round(1 / h) + 1)
        return abs(np.trapezoid(np.exp(x), x) - (np.e - 1))

    assert measure_rate(trapezoid, {"h": [1 / 4, 1 / 8, 1 / 16, 1 / 32]}, "Θ(h^2)", exact=True)


def test_time_stops_it_and_it_says_so():
    result = measure_rate(lambda n, rng: time.sleep(100), {"n": (10, 1e4)}, "O(1/n)", seconds=1)
    assert (result.verdict, "cheapest checkpoints finished in the 1 s" in result.reason) == (
        "inconclusive",
        True,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (lambda: 1 / 0, "raised ZeroDivisionError"),
        (lambda: np.nan, "NaN"),
        (lambda: [1, 2], "shape"),
    ],
)
def test_a_fault_comes_with_the_call_that_repeats_it(fault, words):
    def run(n, rng):
        return fault() if rng.random() < 0.01 else 1 / n

    with pytest.raises(ValueError, match=words) as error:
        measure_rate(run, {"n": (10, 1e4)}, "O(1/n)")
    seed = re.match(r"run\(n=\d+, rng=np.random.default_rng\((\d+)\)\)", str(error.value))[1]
    assert np.random.default_rng(int(seed)).random() < 0.01


@pytest.mark.parametrize(
    ("over", "claim", "words"),
    [
        ({"n": (10, 100)}, "O(d/n)", "d is no axis: the axes are n"),
        ({"n": 100}, "O(1/n)", "list of two or more"),
        ({"n": (10, 100), "d": [2, 4]}, "O(1/n)", r"must take \(n, d, rng\)"),
        ({"n": range(1, 3000), "d": range(1, 3000)}, None, "too large"),
    ],
)
def test_a_slip_is_refused_before_any_run(over, claim, words):
    with pytest.raises(ValueError, match=words):
        measure_rate(lambda n, rng: 1 / 0, over, claim)


@pytest.mark.slow
def test_run_rate_goes_past_the_budget_until_ucb_is_logarithmic():
    result = run_rate("UCB", "arms:k=2,gap=0.3", 1e3, "O(log T)", runs="auto")
    assert (result.verdict, result.window[1] > 1e3) == ("consistent", True)


def test_the_command_says_so_if_time_ends_before_any_run(ratecheck):
    effort = ["--budget", "1e7", "--runs", "auto", "--seconds", "0.01"]
    done = ratecheck("run", "UCB", "--problem", "arms", "--claim", "O(log T)", *effort)
    assert (done.returncode, "Not even a first run" in done.stdout) == (3, True)
