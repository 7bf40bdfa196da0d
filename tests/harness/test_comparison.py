"""Several algorithms side by side."""

import csv
import json
import re

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from ratecheck import Result, fit_rate, run_rate
from ratecheck.harness.checks.arrays import as_runs
from ratecheck.harness.checks.comparison import compared
from ratecheck.harness.checks.options import RateOptions

N = np.geomspace(10, 1e5, 17)


def table(curves, names=None, n=None):
    """`curves` has (runs, checkpoints) for each group."""
    frames = [
        pd.DataFrame(
            {
                "algorithm": group,
                "seed": np.repeat((names or {}).get(group, range(len(values))), values.shape[1]),
                "n": np.tile((n or {}).get(group, N), len(values)),
                "error": values.ravel(),
            }
        )
        for group, values in curves.items()
    ]
    return pd.concat(frames)


def noise(seed, runs=20, spread=0.1):
    return np.random.default_rng(seed).lognormal(0, spread, (runs, len(N)))


def standing(curves, group="b", names=None, n=None, **options):
    return fit_rate(table(curves, names, n), by="algorithm", **options).groups[group].standing


def test_runs_of_the_same_name_are_paired_in_any_order():
    instances = np.random.default_rng(0).lognormal(0, 1, (20, 1))
    a, b = instances * noise(1, spread=0.01) / N, 1.1 * instances * noise(2, spread=0.01) / N
    found = standing({"a": a, "b": b[::-1]}, names={"b": range(19, -1, -1)})
    assert (found.is_paired, found.ahead, found.since) == (True, "a", 10)
    expected = stats.ttest_rel(b[:, -1], a[:, -1]).confidence_interval()
    assert found.difference_interval == pytest.approx(tuple(expected))
    assert found.final_interval == pytest.approx(
        tuple(stats.ttest_1samp(b[:, -1], 0).confidence_interval())
    )

    apart = standing({"a": a, "b": b[:15]}, names={"b": range(100, 115)})
    assert (apart.is_paired, apart.ahead) == (False, None)
    expected = stats.ttest_ind(b[:15, -1], a[:, -1], equal_var=False).confidence_interval()
    assert apart.difference_interval == pytest.approx(tuple(expected))


@pytest.mark.parametrize("statistic", ["mean", "median", "geometric"])
def test_a_lead_starts_where_the_curves_cross(statistic):
    curves = {"a": noise(1) * N**-0.5, "b": noise(2) * 40 / N}  # equal at n = 1600
    found = standing(curves, statistic=statistic)
    assert found.ahead == "b"
    assert 1600 < found.since < 3200


@pytest.mark.slow
@pytest.mark.parametrize("statistic", ["mean", "median"])
def test_equal_groups_seldom_get_a_leader(statistic):
    def has_leader(seed):
        runs = (noise([seed, i], spread=0.5)[:, :3] / N[:3] for i in range(4))
        members = [Result(name=str(i), measured=as_runs(N[:3], v)) for i, v in enumerate(runs)]
        whole = compared(members, RateOptions.of(statistic))
        return bool(whole.leader) or any(each.standing.ahead for each in whole.members)

    trials = 300 if statistic == "mean" else 30
    assert sum(map(has_leader, range(trials))) <= stats.binom.ppf(0.99, trials, 0.05)


@pytest.mark.parametrize("order", ["abc", "bca", "cab"])
def test_the_leader_and_its_margin_do_not_depend_on_the_order(order):
    curves = {"a": 2 * noise(1) / N, "b": noise(2) / N, "c": 1.5 * noise(3) / N}
    result = fit_rate(table({name: curves[name] for name in order}), by="algorithm")
    gaps = curves["c"][:, -1] - curves["b"][:, -1]
    expected = gaps.mean(), *stats.ttest_1samp(gaps, 0).confidence_interval()
    assert (result.leader, result.margin) == ("b", pytest.approx(expected))
    assert re.search("b leads at n = 1e5, by .* over c", str(result))


def test_two_that_tie_ahead_of_a_third_leave_no_leader():
    result = fit_rate(table({"a": 2 * noise(1) / N, "b": noise(2) / N, "c": noise(2)[::-1] / N}))
    assert (result.leader, result.margin) == (None, None)
    assert "No group is shown to lead." in str(result)


def test_what_hides_a_leader_is_named():
    crashed = noise(2) / N / 2
    crashed[3, -1] = np.inf
    assert "runs failed" in standing({"a": noise(1) / N, "b": crashed}).words
    assert "fewer than 8 runs" in standing({"a": noise(1, 4) / N, "b": noise(2, 4) / N / 2}).words


def test_groups_with_other_checkpoints_are_compared_where_both_reach():
    curves = {"a": noise(1) / N, "b": 2 * noise(2, spread=0.001) / (N / 3)}
    found = standing(curves, n={"b": N / 3}, group="a")
    assert found.at == pytest.approx(1e5 / 3)
    assert found.final == pytest.approx(3e-5, rel=0.1)


def test_exact_schemes_are_compared_toward_small_steps():
    h = 2.0 ** -np.arange(1, 8)
    rows = pd.DataFrame(
        {"scheme": np.repeat(["Euler", "Heun"], 7), "h": [*h, *h], "error": [*h, *(10 * h**2)]}
    )
    found = fit_rate(rows, x="h", y="error", by="scheme", exact=True).groups["Heun"].standing
    assert (found.at, found.ahead, found.since, found.difference_interval) == (
        1 / 128,
        "Heun",
        1 / 16,
        None,
    )


def test_the_overlay_holds_every_group(tmp_path):
    curves = {f"g{i}": noise(i) * (1 + i) / N for i in range(12)}
    result = fit_rate(table(curves), by="algorithm")
    (overlay,) = result.panels
    assert [line.label.split()[0] for line in overlay.series] == list(curves)


@pytest.mark.slow
def test_algorithms_meet_the_same_instances():
    result = run_rate(
        {"one": "UCB", "two": "UCB", "tuned": "UCBTuned"}, "arms:k=3,gap=0.2", 3000, runs=10
    )
    two, tuned = (result.groups[name].standing for name in ("two", "tuned"))
    assert (two.difference, two.ahead, tuned.is_paired, tuned.ahead) == (0, None, True, "tuned")
    alone = run_rate("UCBTuned", "arms:k=3,gap=0.2", 3000, runs=10)
    assert result.groups["tuned"].slope == alone.slope


@pytest.mark.slow
def test_a_comparison_over_two_axes_is_made_at_the_end_of_the_second(tmp_path):
    result = run_rate(["UCBTuned", "UCB"], "arms:gap=0.2", 3000, over={"k": [2, 4, 8]}, runs=10)
    assert result.notes == ["The groups are compared at k = 8."]
    final = result.data.query("group == 'UCB' and k == 8 and n == 3000").value.mean()
    assert result.groups["UCB"].standing.final == pytest.approx(final)
    result.save(tmp_path)


@pytest.mark.parametrize(
    ("algorithms", "words"),
    [(["UCB", "UCB"], "same name"), ({}, "several by name"), (["UCB", "CLOP"], "CLOP cannot run")],
)
def test_a_slip_in_any_algorithm_is_refused_before_the_runs(algorithms, words):
    with pytest.raises(ValueError, match=words):
        run_rate(algorithms, "arms", 1e10)


def test_the_command_compares_and_its_page_repeats_it(ratecheck, tmp_path):
    line = [
        "run",
        "UCBTuned",
        "UCB",
        "--problem",
        "arms:k=3,gap=0.2",
        "--budget",
        "3e3",
        "--seed",
        "7",
    ]
    done = ratecheck(*line, "--out", "out", "--json")
    assert json.loads(done.stdout)["groups"]["UCB"]["standing"]["ahead"] == "UCBTuned"
    page = (tmp_path / "out/index.html").read_text(encoding="utf-8")
    assert f"ratecheck {' '.join(line)}" in page
    assert "UCB ran on arms:k=3,gap=0.2, with the seed 7." in page
    with (tmp_path / "out/fit.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))

    again = json.loads(ratecheck("fit", "out/fit-runs.csv", "--by", "group", "--json").stdout)
    assert again["groups"]["UCB"]["slope"] == pytest.approx(float(rows[1]["slope"]))
    low = again["groups"]["UCB"]["standing"]["difference_interval"][0]
    assert low == pytest.approx(float(rows[1]["difference_low"]))
