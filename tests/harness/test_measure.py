"""`measure_rate`, and running until decided."""

import re
import sys
import time
from functools import partial

import cloudpickle
import numba
import numpy as np
import pytest

from ratecheck import measure_rate, run_rate
from ratecheck.harness.checks.judge import judge_rate
from ratecheck.harness.checks.options import RateOptions
from ratecheck.harness.checks.statistic import MEAN
from ratecheck.harness.core.runs import Runs
from ratecheck.harness.runner.deciding import Sample, until_decided
from ratecheck.harness.runner.design import Design, read_axis

cloudpickle.register_pickle_by_value(sys.modules[__name__])


def decided(curve, claim, over, seed=0, sigma=0.8, looks=1000):
    """Without workers, and with time for so many looks."""
    left = iter(range(looks))

    def sample(design, runs, deadline):
        if next(left, None) is None:
            return Sample(None, [], 0.0, judge_rate)
        mean = curve(*np.meshgrid(*design.grids.values(), indexing="ij"))
        noise = np.random.default_rng(seed).lognormal(0, sigma, (runs, *mean.shape))
        return Sample(
            Runs(design.grids, mean * noise, are_axes_named=True),
            [],
            0.0,
            partial(judge_rate, claim=claim),
        )

    design = Design({name: read_axis(name, given) for name, given in over.items()})
    return until_decided(sample, design, RateOptions(MEAN), 1e9)


def test_repeated_looks_keep_the_error_rates():
    for claim, wrong in [("Theta(n^-1/2)", "violated"), ("O(n^-0.6)", "consistent")]:
        verdicts = [
            decided(lambda n: n**-0.5, claim, {"n": (10, 1e4)}, s).verdict for s in range(40)
        ]
        assert wrong not in verdicts
        assert verdicts.count("inconclusive") <= 2


@pytest.mark.parametrize(
    ("claim", "looks", "verdict"), [("O(n^-1/2)", 2, "consistent"), ("O(1/n)", 3, "violated")]
)
def test_a_verdict_that_time_cut_short_is_unconfirmed(claim, looks, verdict):
    judged = partial(decided, lambda n: n**-0.5, claim, {"n": (10, 1e4)}, sigma=0.1)
    assert judged(looks=looks).verdict == verdict
    assert judged(looks=looks - 1).cause == "unconfirmed"


def test_a_longer_range_keeps_its_start():
    result = decided(lambda n: n**-0.5, "O(1/n)", {"n": (10, 1e4)})
    assert result.measured.n[[0, -1]] == pytest.approx([10, 16e4])


def test_a_transient_gets_range_and_a_fixed_list_says_so():
    def late(n):
        return (1 + n / 1e5) ** -0.5

    result = decided(late, "O(n^-1/2)", {"n": (10, 1e4)}, sigma=0.1)
    assert (result.verdict, result.window[1] > 1e6) == ("consistent", True)
    fixed = decided(late, "O(n^-1/2)", {"n": list(np.geomspace(10, 1e5, 17))}, sigma=0.1)
    assert (fixed.cause, "checkpoints are fixed" in fixed.reason) == ("drift", True)


def test_the_axis_that_is_undecided_is_the_one_that_grows():
    over = {"n": (10, 1e4), "d": (2, 8)}
    result = decided(lambda n, d: (d + 6) / n, "Theta(d/n)", over, sigma=0.1)
    assert result.verdict == "consistent"
    assert (result.data.n.max(), result.data.d.max() > 8) == (1e4, True)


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
    assert (result.verdict, "time limit of 1 s" in result.reason) == ("inconclusive", True)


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
    assert (done.returncode, "first run finished in time" in done.stdout) == (3, True)
