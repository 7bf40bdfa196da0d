"""Baselines, the history of nights, and stored formats."""

from pathlib import Path

import numpy as np
import pytest
from scipy import stats

from ratecheck.harness import Verdict, check_envelope, check_rate
from ratecheck.harness.claims.baseline import compare, load_baseline, pinned
from ratecheck.harness.core.stored import StoredCurve, load_results
from ratecheck.harness.report.site import add_night, fading

FORMAT_1 = Path(__file__).parent / "data/results-format-1.json"
STORED = load_results(FORMAT_1)
N = np.geomspace(10, 1e5, 17)


def results_with(values, n=N, statistic="mean", **changes):
    curve = StoredCurve.of(check_rate(n, values, None, statistic).curve)
    return STORED.model_copy(
        update={"claims": [STORED.claims[0].model_copy(update={"curve": curve, **changes})]}
    )


def noise(seed, runs=100):
    return np.random.default_rng(seed).lognormal(0, 0.5, (runs, 17))


def found(new, old):
    return [(change.aspect, change.direction) for change in compare(new, old).changes]


@pytest.mark.parametrize(
    ("factor", "changes"),
    [
        (1.05, []),
        (1.5, [("level", "worse")]),
        (0.6, [("level", "better")]),
        ((N / 1e4) ** 0.2, [("slope", "worse")]),
        ((N / 10) ** -0.2, [("slope", "better"), ("level", "better")]),
    ],
)
def test_a_change_is_named_with_its_direction(factor, changes):
    assert found(results_with(factor * noise(1) / N), results_with(noise(0) / N)) == changes


def test_unchanged_code_raises_no_alarm():
    baseline = results_with(noise(0, 200) / N)
    assert not any(found(results_with(noise(seed, 12) / N), baseline) for seed in range(1, 300))


@pytest.mark.parametrize("shift", np.linspace(0.15, 0.45, 7))
def test_the_level_agrees_with_welchs_test(shift):
    new, old = np.exp(shift) * noise(1, 12), noise(0, 40)
    levels = [np.log(values[:, 8:]).mean(axis=1) for values in (new / 1.1, old)]
    welch = stats.ttest_ind(*levels, equal_var=False, alternative="greater").pvalue
    alarms = found(*(results_with(values, statistic="geometric") for values in (new, old)))
    assert (("level", "worse") in alarms) == (welch < STORED.provenance.alpha / 4)


@pytest.mark.parametrize("points", [3, 5, 6])
def test_a_slope_is_compared_on_few_checkpoints_too(points):
    n = np.geomspace(10, 1e5, points)
    old, new = (noise(0)[:, :points] * (n / 1000) ** power for power in (-1, -0.6))
    assert found(results_with(new, n), results_with(old, n)) == [("slope", "worse")]


def test_other_grids_and_statistics_are_not_compared():
    old = results_with(noise(0))
    for new in (results_with(noise(0), n=2 * N), results_with(noise(0), statistic="median")):
        assert found(new, old) == [("setting", "different")]


def test_a_curve_that_is_lost_or_shorter_fails_and_a_longer_one_passes():
    whole, short = results_with(noise(0)), results_with(noise(0)[:, :-1], n=N[:-1])
    lost = results_with(noise(0), curve=None)
    for new, old in [(short, whole), (lost, whole), (whole, lost)]:
        assert found(new, old) == [("range", "different")]
    assert found(whole, short) == found(lost, lost) == []


@pytest.mark.parametrize(("last", "changes"), [(0.0, []), (np.inf, [("range", "different")])])
def test_a_last_checkpoint_that_few_runs_carry_may_vanish_but_not_be_censored(last, changes):
    def with_survivors(count, others):
        values = noise(count, 400)
        values[count:, -1] = others
        result = check_envelope(N, values, 10.0)
        return results_with(values[:8, :2], N[:2], curve=StoredCurve.of(result.curve))

    assert found(with_survivors(8, last), with_survivors(14, 0.0)) == changes


def test_failed_runs_fail_unless_a_curve_that_bears_them_was_pinned():
    sound, failing = (results_with(noise(0), failed_runs=count) for count in (0, 2))
    lost = results_with(noise(0), failed_runs=2, curve=None)
    assert found(failing, sound) == found(lost, lost) == [("runs", "different")]
    assert found(failing, failing) == []


def test_new_and_selected_claims_pass_but_a_baseline_of_others_is_refused():
    one = STORED.model_copy(update={"claims": STORED.claims[:1]})
    assert found(one, STORED) == found(STORED, one) == []
    profile = STORED.provenance.profile
    assert load_baseline(FORMAT_1, profile, ["new/claim", one.claims[0].id]) == STORED
    with pytest.raises(ValueError, match="none of this run's claims"):
        load_baseline(FORMAT_1, profile, ["new/claim"])


@pytest.mark.parametrize("number", ["NaN", "Infinity", "-1e999", '"nan"', "null"])
@pytest.mark.parametrize("before", ['"logs":[', '"covariance":[[', '"alpha":'])
def test_a_baseline_that_is_not_finite_is_refused(tmp_path, before, number):
    head, _, tail = results_with(noise(0)).model_dump_json().partition(before)
    (tmp_path / "b.json").write_text(f"{head}{before}{number}{tail[tail.index(',') :]}", "utf-8")
    with pytest.raises(ValueError, match=r"b\.json is damaged"):
        load_baseline(tmp_path / "b.json", STORED.provenance.profile)


def test_pinning_keeps_other_claims_and_refuses_a_red_run():
    baseline = pinned(results_with(noise(0)), STORED)
    assert [claim.id for claim in baseline.claims] == [claim.id for claim in STORED.claims]
    assert baseline.claims[0].curve != STORED.claims[0].curve
    with pytest.raises(ValueError, match="cannot pin"):
        pinned(results_with(noise(0), verdict="error"), None)


@pytest.mark.parametrize(("runs", "roughness"), [(100, 1), (8, 1), (100, 0.01)])
def test_pinning_rounds_a_curve_but_keeps_the_variance_of_its_slope(runs, roughness):
    exact = results_with(noise(0, runs)[:, :1] * noise(1, runs) ** roughness / N)
    baseline = pinned(exact, None)
    assert len(baseline.model_dump_json()) < len(exact.model_dump_json())
    assert not compare(exact, baseline).changes
    old, new = (np.array(each.claims[0].curve.covariance) for each in (exact, baseline))
    for weights in (*np.diff(np.eye(17), axis=0), np.ones(17)):
        assert weights @ new @ weights == pytest.approx(weights @ old @ weights, rel=0.021)
    assert np.linalg.eigvalsh(new)[0] >= min(np.linalg.eigvalsh(old)[0], 0)


def test_a_claim_is_flagged_on_its_third_inconclusive_night(tmp_path):
    flagged = []
    for day, verdict in enumerate(["consistent", *["inconclusive"] * 4, "consistent"], start=1):
        night = results_with(noise(0), verdict=Verdict(verdict))
        provenance = night.provenance.model_copy(update={"created": f"2030-01-0{day}T00:00:00"})
        night = night.model_copy(update={"provenance": provenance})
        nights = add_night(night, tmp_path / "history", tmp_path)
        flagged.append("three nights" in (tmp_path / "index.html").read_text(encoding="utf-8"))
        assert bool(fading(nights)) == flagged[-1]
    assert flagged == [False, False, False, True, True, False]
