"""A profile looks at a claim after a share of its planned runs, and stops once it is decided."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from ..checks.options import RateOptions
from ..checks.thresholds import MIN_RUNS, PASSING_ALPHA
from ..runner.experiment import Plan

AS_PLANNED = (1.0,)
SHARES = {"quick": (0.25, 0.5, 1.0, 2.0), "nightly": (1.0, 2.0, 4.0)}  # for the built-in claims
PLANNED_RISK = 0.6  # of each error rate goes to the look at the planned runs


class Look(NamedTuple):
    alpha: float
    passing_alpha: float = PASSING_ALPHA
    share: float = 1.0

    def options(self, statistic: str | float = "mean", **options: Any) -> RateOptions:
        given = RateOptions.of(statistic, **{"alpha": self.alpha, **options})
        return replace(given, passing_alpha=self.passing_alpha, may_add_runs=self.share < 1)


def scaled(plan: Plan, share: float) -> Plan:
    """Give a share of the plan's runs. One with few runs is exact or dear, and stays as it is."""
    runs = plan.runs if plan.runs < MIN_RUNS else max(MIN_RUNS, round(share * plan.runs))
    return replace(plan, runs=runs)


def looks_at(plans: Iterable[Plan], shares: Sequence[float], alpha: float) -> list[Look]:
    """Give the looks that differ in their runs. Together they keep to the error rates of one."""
    plans, by_runs = [*plans], {}
    for share in sorted(shares, key=lambda share: share == 1):  # so that the planned one stays
        by_runs[tuple(scaled(plan, share).runs for plan in plans)] = share
    others = len(by_runs) - 1
    risks = {
        share: (1 - PLANNED_RISK) / others if share != 1 else PLANNED_RISK if others else 1.0
        for share in sorted(by_runs.values())
    }
    return [Look(risk * alpha, risk * PASSING_ALPHA, share) for share, risk in risks.items()]
