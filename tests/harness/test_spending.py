"""Running until decided: which runs are made, and when that stops."""

import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.harness.checks.axis import Axis
from ratecheck.harness.checks.judge import judge_rate
from ratecheck.harness.checks.options import RateOptions
from ratecheck.harness.checks.prepare import summarised
from ratecheck.harness.checks.statistic import point_estimate
from ratecheck.harness.core.runs import Runs
from ratecheck.harness.runner.deciding import until_decided, until_ranked
from ratecheck.harness.runner.design import Design, read_axis
from ratecheck.harness.runner.sample import Batch, Sample
from ratecheck.harness.runner.spending import Cost

N = {"n": (10, 1e4)}


def sample_of(curve, over=N, seed=0, sigma=0.8, batches=1000, cost=None, is_path=False, **options):
    """It needs no workers, and has time for so many batches."""
    rng, left = np.random.default_rng(seed), itertools.count(batches, -1)

    def make(design, more, deadline):
        if next(left) <= 0:
            return Batch({})
        mean = curve(*np.meshgrid(*design.grids.values(), indexing="ij"))
        values = mean * rng.lognormal(-(sigma**2) / 2, sigma, (more.max(), *mean.shape))
        is_made = np.arange(more.max()).reshape(-1, *[1] * more.ndim) < more
        return Batch({"value": np.where(is_made, values, np.nan)})

    design = Design({name: read_axis(name, axis) for name, axis in over.items()})
    return Sample(design, Cost(cost, RateOptions.of(**options), is_path), make)


def decide(sample, claim):
    return until_decided(sample, lambda o: judge_rate(sample.runs("value", {}), claim, o), 1e9)


def decided(curve, claim, *arguments, **options):
    return decide(sample_of(curve, *arguments, **options), claim)


def root(n):
    return n**-0.5


@pytest.mark.parametrize("statistic", ["mean", "median"])
@pytest.mark.parametrize(
    ("claim", "right"), [("Θ(n^-1/2)", "consistent"), ("O(n^-.75)", "violated")]
)
def test_repeated_looks_keep_the_error_rates(claim, right, statistic):
    assert {decided(root, claim, seed=s, statistic=statistic).verdict for s in range(20)} == {right}


def test_a_plainly_false_claim_costs_a_few_dozen_runs_and_no_range():
    sample = sample_of(root, sigma=0.3)
    assert decide(sample, "O(1/n)").verdict == "violated"
    assert (sample.spent < 40 * 1e4, sample.design.grids["n"][-1]) == (True, 1e4)


@pytest.mark.parametrize("statistic", ["mean", "median", 0.9])
def test_unequal_numbers_of_runs_do_not_tilt_the_curve(statistic):
    values = np.random.default_rng(0).chisquare(1, (400, 6000))
    values[12:, 3000:] = np.nan
    options, runs = RateOptions.of(statistic), Runs({"n": np.arange(1.0, 6001)}, values)
    evened = summarised(runs, {"n": Axis("n")}, False, options).logs
    plain = np.log(point_estimate(values, options.statistic))
    tilts = [abs(logs[3000:].mean() - logs[:3000].mean()) for logs in (evened, plain)]
    assert tilts[0] < tilts[1] / 3


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.booleans(),
    st.sampled_from([None, "n^3", "1", "100 + n"]),
    st.lists(st.booleans(), max_size=5),
)
def test_every_run_is_kept_and_each_step_spends_its_budget(is_path, cost, lengthenings):
    sample = sample_of(root, cost=cost, is_path=is_path)
    sample.add(sample.design, sample.plan(sample.design, 8, 0.0))
    for is_longer in lengthenings:
        design = sample.design.lengthened("n") if is_longer else sample.design
        before, spent = pd.DataFrame(sample.runs("value", {}).columns()), sample.spent
        sample.add(design, more := sample.plan(design, 8, spent / 2))
        after = pd.DataFrame(sample.runs("value", {}).columns())
        assert len(after) == len(before) + more.sum() == sample.counts.sum()
        assert len(before.merge(after, on=["n", "value"])) == len(before)
        assert sample.spent >= 1.5 * spent * (1 - 1e-9)
        assert sample.fewest >= 8
        assert not is_path or np.all(np.diff(more) <= 0)


def test_the_cost_decides_how_many_runs_the_cheap_checkpoints_get():
    def counts(cost):
        sample = sample_of(root, {"n": [100, 200, 800]}, cost=cost)
        return sample.plan(sample.design, 8, 0.0).tolist()

    assert [*map(counts, ["1", None, "n^3"])] == [[8, 8, 8], [16, 13, 8], [64, 32, 8]]
    for cost in ("m^2", "n - 500", "n +"):
        with pytest.raises(ValueError, match="cost must be a positive formula in n"):
            counts(cost)


def test_a_bound_gets_its_runs_where_it_is_near():
    sample = sample_of(lambda n: np.where(n == 200, 0.95, 0.1), {"n": [100, 200, 400]}, cost="1")
    assert decide(sample, "<= 1").verdict == "consistent"
    assert sample.counts[1] > 3 * sample.counts[[0, 2]].max()


def test_a_grid_gets_most_runs_on_the_line_that_is_undecided():
    over = {"n": (10, 1e4), "d": [2, 4, 8, 16, 32]}
    sample = sample_of(lambda n, d: d / n, over, sigma=1.0)
    assert decide(sample, "Theta(d/n)").verdict == "consistent"
    assert sample.counts[8, -1] > 2 * sample.counts[8, 0]


@pytest.mark.parametrize(("factor", "runs"), [(5.0, 8), (1.0, 64)])
def test_a_comparison_stops_once_it_has_a_leader(factor, runs):
    samples = [sample_of(root, sigma=0.3), sample_of(lambda n: factor * root(n), seed=1, sigma=0.3)]
    until_ranked([(each, lambda each=each: each.runs("value", {})) for each in samples], 1e9)
    assert [each.counts.max() for each in samples] == [runs, runs]


def test_a_result_that_time_cut_short_is_no_verdict():
    assert decided(root, "O(n^-1/2)", batches=100).verdict == "consistent"
    result = decided(root, "O(n^-1/2)", batches=1)
    assert (result.cause, "time limit" in result.reason) == ("noise", True)


def test_a_small_excess_is_refuted_only_on_a_longer_range():
    result = decided(root, "O(n^-0.59)", sigma=0.1)
    assert result.verdict == "violated"
    assert result.measured.n[[0, -1]] == pytest.approx([10, 16e4])


def test_a_transient_gets_range_and_a_fixed_list_says_so():
    def late(n):
        return (1 + n / 1e4) ** -0.5

    result = decided(late, "O(n^-1/2)", sigma=0.1)
    assert (result.verdict, result.window[1] > 1e5) == ("consistent", True)
    fixed = decided(late, "O(n^-1/2)", {"n": list(np.geomspace(10, 1e4, 17))}, sigma=0.1)
    assert (fixed.cause, "checkpoints are fixed" in fixed.reason) == ("drift", True)


def test_a_hump_that_looks_straight_in_a_few_runs_gets_no_wrong_verdict():
    def hump(n):
        return (20 / (n + 20)) ** 2 + (1 + 3 * n**-0.3) / (n + 30)

    for claim, wrong in [("Theta(1/n)", "violated"), ("O(n^-1.25)", "consistent")]:
        assert wrong not in {decided(hump, claim, seed=s, batches=12).verdict for s in range(10)}


def test_the_axis_that_is_undecided_is_the_one_that_grows():
    result = decided(lambda n, d: (d + 6) / n, "Theta(d/n)", N | {"d": (2, 8)}, sigma=0.1)
    assert result.verdict == "consistent"
    assert (result.data.n.max(), result.data.d.max() > 8) == (1e4, True)
