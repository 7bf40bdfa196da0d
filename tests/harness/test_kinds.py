"""Checks that join several measures."""

import numpy as np
import pytest

from ratecheck.harness.claims import Experiment, FollowsRate, MatchesValue, StaysBelow, geometric
from ratecheck.harness.claims.looks import Look
from ratecheck.harness.runner.evidence import Evidence


def run(n, rng):
    return {"error": rng.lognormal(0, 0.01, len(n)) / n, "bound": 2 / n}


LONG, SHORT = (Experiment(run, geometric(10, top), runs=12) for top in (1e5, 1e3))


def judged(check):
    plans = {measure.experiment: measure.experiment.plan("quick", 0) for measure in check.measures}
    blocks = {each: plan.make_runs(range(plan.runs)) for each, plan in plans.items()}
    return check.judge(Evidence(plans, blocks, set()), Look(0.01))


def test_a_drawn_measure_is_run_and_keeps_its_own_grid():
    result = judged(FollowsRate(LONG["error"], "O(1/n)", drawn={"other": SHORT["bound"]}))
    line = result.panels[0].series[-1]
    assert line.x == pytest.approx(SHORT.grid)
    assert line.y == pytest.approx(2 / np.array(line.x), rel=1e-5)


@pytest.mark.parametrize(
    "check",
    [
        StaysBelow(LONG["error"], SHORT["bound"]),
        MatchesValue(LONG["error"], SHORT["bound"]),
        FollowsRate(LONG["error"], "O(1/n)", envelope=SHORT["bound"]),
    ],
)
def test_a_bound_on_another_grid_is_refused(check):
    with pytest.raises(ValueError, match=r"'bound' was not measured at"):
        judged(check)


def test_a_bound_may_have_more_checkpoints_than_are_judged():
    assert judged(MatchesValue(LONG["bound"].between(1e3), LONG["bound"], relative=1e-9))
