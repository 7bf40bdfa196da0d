"""The kinds of check that a claim can name. Each joins measures to a check, and draws it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal

import numpy as np

from ...bounds.rate import Rate
from ..checks.contrasts import check_envelope, check_ordering, check_probability, check_value
from ..checks.rate import check_rate
from ..checks.runs import Floats
from ..checks.speed_up import check_speed_up
from ..checks.verdict import Result, Verdict
from ..panels import (
    mean_series,
    panel,
    rate_panel,
    series,
    speed_up_series,
    with_interval,
    with_run_band,
)
from ..results import Panel
from ..runner.evidence import Evidence
from ..runner.experiment import Measure
from .claim import Claim, Control

# A constant, a function of the checkpoint, or the mean of a bound that each run computed for its
# own problem instance.
Level = float | Callable[[float], float] | Measure


def _along(n: Floats, level: Level, evidence: Evidence) -> Floats:
    if isinstance(level, Measure):
        return evidence[level].values.mean(axis=0)
    return np.array([level(x) if callable(level) else level for x in n.tolist()], dtype=float)


@dataclass(frozen=True)
class _OnOneMeasure:
    measure: Measure

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(part for part in vars(self).values() if isinstance(part, Measure))

    @property
    def _labels(self) -> tuple[str, str]:
        return self.measure.experiment.axis, self.measure.name


@dataclass(frozen=True)
class FollowsRate(_OnOneMeasure):
    """`options` go to `check_rate`. `drawn` names bounds to show in the figure.

    `envelope` is the theorem's own upper bound at finite n. While the runs stay below it, a steep
    slope is a transient that the theorem allows: inconclusive, and no violation.
    """

    kind: ClassVar[str] = "rate"
    rate: str | Rate
    statistic: str | float = "mean"
    options: Mapping[str, Any] = field(default_factory=dict)
    drawn: Mapping[str, Level] = field(default_factory=dict)
    envelope: Level | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.rate, Rate):
            Rate.parse(self.rate)  # a typing slip should not wait for the runs

    def judge(self, evidence: Evidence, alpha: float) -> tuple[Result, Panel]:
        runs = evidence[self.measure]
        result = check_rate(
            runs.n, runs.values, self.rate, self.statistic, alpha=alpha, **self.options
        )
        drawn = {name: _along(runs.n, level, evidence) for name, level in self.drawn.items()}
        if self.envelope is not None:
            drawn["envelope"] = bound = _along(runs.n, self.envelope, evidence)
            if not result and check_envelope(runs.n, runs.values, bound, "upper", self.statistic):
                reason = (
                    "The runs stay below the theorem's envelope, constants included, but this "
                    f"range does not show its rate. The slope alone is {result}"
                )
                result = replace(result, verdict=Verdict.INCONCLUSIVE, reason=reason)
        bounds = [series(name, "bound", runs.n, bound) for name, bound in drawn.items()]
        return result, rate_panel(result._fit, result._rate, runs, *self._labels, bounds)


@dataclass(frozen=True)
class _Envelope(_OnOneMeasure):
    kind: ClassVar[str] = "envelope"
    side: ClassVar[Literal["upper", "lower"]]
    bound: Level
    statistic: str | float = "mean"

    def judge(self, evidence: Evidence, alpha: float) -> tuple[Result, Panel]:
        runs = evidence[self.measure]
        bound = _along(runs.n, self.bound, evidence)
        result = check_envelope(runs.n, runs.values, bound, self.side, self.statistic, alpha=alpha)
        lines = [
            with_run_band(result._subject, runs, result._estimate.value),
            series(f"{self.side} bound", "bound", runs.n, bound),
        ]
        return result, panel(*self._labels, lines)


class StaysBelow(_Envelope):
    """The statistic is at most the bound, constants included, at every checkpoint."""

    side = "upper"


class StaysAbove(_Envelope):
    """The statistic is at least the bound, constants included, at every checkpoint."""

    side = "lower"


@dataclass(frozen=True)
class MatchesValue(_OnOneMeasure):
    """The mean, or with `is_exact` each run, is within `tolerance` plus `relative` of `target`."""

    kind: ClassVar[str] = "value"
    target: Level
    tolerance: float = 0.0
    relative: float = 0.0
    is_exact: bool = False

    def judge(self, evidence: Evidence, alpha: float) -> tuple[Result, Panel]:
        runs = evidence[self.measure]
        target = _along(runs.n, self.target, evidence)
        margin = self.tolerance + self.relative * np.abs(target)
        result = check_value(
            runs.values, target, margin, n=runs.n, is_exact=self.is_exact, alpha=alpha
        )
        label = "measured" if self.is_exact else "mean; band: 95% interval"
        lines = [
            with_interval(label, runs.n, result._estimate),
            series(
                "target and tolerance", "bound", runs.n, target, (target - margin, target + margin)
            ),
        ]
        return result, panel(*self._labels, lines)


@dataclass(frozen=True)
class FailsRarely(_OnOneMeasure):
    """The measure, true for a failed run, is true in at most a fraction `delta` of runs."""

    kind: ClassVar[str] = "probability"
    delta: Level

    def judge(self, evidence: Evidence, alpha: float) -> tuple[Result, Panel]:
        runs = evidence[self.measure]
        allowed = _along(runs.n, self.delta, evidence)
        result = check_probability(runs.values, allowed, n=runs.n, alpha=alpha)
        lines = [
            with_interval("share of runs; band: 95% interval", runs.n, result._estimate),
            series("allowed", "bound", runs.n, allowed),
        ]
        return result, panel(*self._labels, lines, y_log=False)


@dataclass(frozen=True)
class Beats:
    """`lower` has a smaller mean than `higher`, on the same instances, at every checkpoint."""

    kind: ClassVar[str] = "ordering"
    lower: Measure
    higher: Measure
    names: tuple[str, str] = ("first", "second")

    @property
    def measures(self) -> tuple[Measure, ...]:
        return self.lower, self.higher

    def claimed(self, identifier: str, statement: str, source: str, **options: Any) -> Claim:
        """The claim of this order. Its control, or an erratum's correction, is the reverse one."""
        reverse = Beats(self.higher, self.lower, (self.names[1], self.names[0]))
        control = Control("The order is the reverse.", reverse)
        return Claim(identifier, statement, source, self, control, **options)

    def judge(self, evidence: Evidence, alpha: float) -> tuple[Result, Panel]:
        first, second = evidence[self.lower], evidence[self.higher]
        if not np.array_equal(first.n, second.n) and len(first.n) + len(second.n) > 2:
            raise ValueError("an ordering needs both measures on one grid, or each at one point")
        result = check_ordering(first.values, second.values, n=first.n, alpha=alpha)
        lines = [mean_series(*named) for named in zip(self.names, (first, second), strict=True)]
        y_label = f"mean {self.lower.name}, with 95% interval"
        return result, panel(self.lower.experiment.axis, y_label, lines)


@dataclass(frozen=True)
class SpeedsUp(_OnOneMeasure):
    """The measure is the rounds between two tolerances, on a grid of batch sizes."""

    kind: ClassVar[str] = "speed-up"
    regime: Literal["linear", "logarithmic"]
    vc_dimension: int

    def judge(self, evidence: Evidence, alpha: float) -> tuple[Result, Panel]:
        runs = evidence[self.measure]
        result = check_speed_up(runs.n, runs.values, self.regime, self.vc_dimension, alpha=alpha)
        is_linear = self.regime == "linear"
        window = (1, self.vc_dimension) if is_linear else (self.vc_dimension, runs.n[-1])
        linear = series("linear", "bound", runs.n, runs.n / runs.n[0])
        lines = [speed_up_series("measured", runs), linear]
        return result, panel(self._labels[0], "speed-up", lines, window=window)
