"""The kinds of check that a claim can name. Each joins measures to a check, and draws it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, Self

import numpy as np

from ...bounds.rate import Rate
from ..checks.arrays import as_floats
from ..checks.axis import check_claim, parsed
from ..checks.bounds import judge_limits, judge_ordering, judge_probability, judge_value
from ..checks.grid_claim import rate_on_main_axis
from ..checks.judge import judge_rate
from ..checks.options import RateOptions
from ..checks.speed_up import judge_speed_up
from ..core.figure import Series, series
from ..core.runs import Floats, Runs
from ..core.verdict import Cause
from ..core.words import number
from ..result import Result
from ..runner.evidence import Evidence, ExperimentError
from ..runner.experiment import Measure
from ..runner.gather import Gatherer
from ..runner.instances import OnInstances, read_space
from ..runner.search import Found, Search
from .claim import Claim, Control
from .looks import Look

# A constant, a function of the checkpoint, or the mean of a bound that each run computed for its
# own problem instance. A measure that serves as a bound needs every checkpoint that is judged.
Level = float | Callable[[float], float] | Measure


def _along(n: Floats, level: Level, evidence: Evidence) -> Floats:
    if isinstance(level, Measure):
        runs = evidence[level]
        is_same = np.isclose(n[:, None], runs.n, rtol=1e-9, atol=0)  # (wanted, measured)
        if len(lacking := n[~is_same.any(axis=1)]):
            raise ExperimentError(
                f"The bound {level.name!r} was not measured at {number(lacking[0])}. A measure "
                "that serves as a bound needs the grid of the measure that it bounds."
            )
        return runs.values.mean(axis=0)[is_same.argmax(axis=1)]
    return np.array([level(x) if callable(level) else level for x in n.tolist()], dtype=float)


def _line(name: str, n: Floats, level: Level, evidence: Evidence) -> Series:
    """A measure is drawn on its own grid."""
    grid = evidence[level].n if isinstance(level, Measure) else n
    return series(name, "bound", grid, _along(grid, level, evidence))


def _runs(measure: Measure, evidence: Evidence) -> Runs:
    runs = evidence[measure]
    as_floats("values", runs.values, has_holes=bool(measure.experiment.where))  # refuses NaN
    return runs


def _limit(runs: Runs, level: Level, evidence: Evidence) -> Floats:
    """Give a level at each point. It follows the first axis, and is the same along any others."""
    along = as_floats("the bound", _along(runs.n, level, evidence)).filled()
    return along.reshape(runs.mesh()[runs.axis].shape) * np.ones(runs.values.shape[1:])


@dataclass(frozen=True)
class _OnOneMeasure:
    measure: Measure

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(part for part in vars(self).values() if isinstance(part, Measure))

    @property
    def subject(self) -> Measure:
        return self.measure

    def about(self, subject: Measure) -> Self:
        return replace(self, measure=subject)


@dataclass(frozen=True)
class FollowsRate(_OnOneMeasure):
    """The measure follows a rate, as `check_rate` judges it.

    `options` go to `check_rate`. `drawn` names bounds to show in the figure. `worst` names further
    parameters of the experiment's function, among which the hardest instance is searched for.

    `envelope` is the theorem's own upper bound at finite n. While the runs stay below it, a steep
    slope is a transient that the theorem allows: inconclusive, and no violation.
    """

    kind: ClassVar[str] = "rate"
    rate: str | Rate
    statistic: str | float = "mean"
    options: Mapping[str, Any] = field(default_factory=dict)
    drawn: Mapping[str, Level] = field(default_factory=dict)
    envelope: Level | None = None
    worst: Mapping[str, Any] | None = None
    found: Found | None = None  # what the search in `worst` gave

    def __post_init__(self) -> None:
        # A typing slip should not wait for the runs.
        options = RateOptions.of(self.statistic, **self.options)
        if self.worst is not None:
            options = self._search(options).at_middle(self.measure.experiment.grids)
        if isinstance(self.measure, Measure) and self.measure.experiment.over:
            grids = self.measure.experiment.grids
            rate_on_main_axis(parsed(self.rate, grids, options.given), grids, options)
            if self.drawn or self.envelope is not None:
                raise ValueError("drawn and envelope are for a rate on one axis")
        else:
            check_claim(parsed(self.rate, (), options.given))

    @property
    def measures(self) -> tuple[Measure, ...]:
        drawn = (level for level in self.drawn.values() if isinstance(level, Measure))
        return *super().measures, *drawn

    def _search(self, options: RateOptions) -> Search:
        return Search(
            read_space(self.worst, list(self.measure.experiment.grids)), self.rate, options
        )

    def on_hardest(self, gatherer: Gatherer, profile: str, seed: int) -> Self:
        """Search, and give the same check on the instances that were found."""
        search, given = (
            self._search(RateOptions.of(self.statistic, **self.options)),
            self.measure.experiment,
        )
        plan = given.plan(profile, seed)
        settings = {
            "grid": plan.grid,
            "runs": plan.runs,
            "nightly_grid": None,
            "nightly_runs": None,
        }
        experiment = replace(given, run=OnInstances(given.run, search.space), stretch=1, **settings)
        found = search.find(gatherer, experiment, lambda _: self.measure.name, seed, math.inf)
        assert found is not None
        measure = replace(experiment, instances=found.instances)[self.measure.name]
        return replace(self, measure=measure, found=found)

    def judge(self, evidence: Evidence, look: Look) -> Result:
        runs = _runs(self.measure, evidence)
        options = look.options(self.statistic, **self.options)
        if self.found:
            result = self._search(options).judge(
                runs, self.found, lambda _: "the claim's experiment"
            )
        else:
            result = judge_rate(runs, self.rate, options)
        bounds = [_line(name, runs.n, level, evidence) for name, level in self.drawn.items()]
        if self.envelope is not None:
            bound = _limit(runs, self.envelope, evidence)
            bounds.append(series("envelope", "bound", runs.n, bound))
            if not result and judge_limits(runs, {+1: bound}, RateOptions.of(self.statistic)):
                result = result.withheld(Cause.DRIFT, "below-envelope")
        return replace(result, drawn=bounds)


@dataclass(frozen=True)
class _Envelope(_OnOneMeasure):
    kind: ClassVar[str] = "envelope"
    side: ClassVar[int]
    bound: Level
    statistic: str | float = "mean"
    tolerance: float = 0.0

    def judge(self, evidence: Evidence, look: Look) -> Result:
        runs = _runs(self.measure, evidence)
        options = look.options(self.statistic, tolerance=self.tolerance)
        return judge_limits(runs, {self.side: _limit(runs, self.bound, evidence)}, options)


class StaysBelow(_Envelope):
    """The statistic is at most the bound, constants included, at every checkpoint."""

    side = +1


class StaysAbove(_Envelope):
    """The statistic is at least the bound, constants included, at every checkpoint."""

    side = -1


@dataclass(frozen=True)
class StaysBetween(_OnOneMeasure):
    """The statistic lies between two bounds, constants included, at every checkpoint."""

    kind: ClassVar[str] = "band"
    low: Level
    high: Level
    statistic: str | float = "mean"

    def judge(self, evidence: Evidence, look: Look) -> Result:
        runs = _runs(self.measure, evidence)
        limits = {-1: _limit(runs, self.low, evidence), +1: _limit(runs, self.high, evidence)}
        return judge_limits(runs, limits, look.options(self.statistic))


@dataclass(frozen=True)
class MatchesValue(_OnOneMeasure):
    """The mean, or with `is_exact` each run, is within `tolerance` plus `relative` of `target`."""

    kind: ClassVar[str] = "value"
    target: Level
    tolerance: float = 0.0
    relative: float = 0.0
    is_exact: bool = False

    def judge(self, evidence: Evidence, look: Look) -> Result:
        runs = _runs(self.measure, evidence)
        target = _limit(runs, self.target, evidence)
        options = look.options("all" if self.is_exact else "mean")
        return judge_value(runs, target, self.tolerance + self.relative * np.abs(target), options)


@dataclass(frozen=True)
class FailsRarely(_OnOneMeasure):
    """The measure, true for a failed run, is true in at most a fraction `delta` of runs."""

    kind: ClassVar[str] = "probability"
    delta: Level

    def judge(self, evidence: Evidence, look: Look) -> Result:
        runs, options = _runs(self.measure, evidence), look.options()
        return judge_probability(runs, _limit(runs, self.delta, evidence), options)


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

    @property
    def subject(self) -> Measure:
        return self.lower

    def about(self, subject: Measure) -> Self:
        return replace(self, lower=subject)

    def claimed(self, identifier: str, statement: str, source: str, **options: Any) -> Claim:
        """Make the claim of this order.

        Its control, or an erratum's correction, is the reverse one.
        """
        reverse = Beats(self.higher, self.lower, (self.names[1], self.names[0]))
        control = Control("The order is the reverse.", reverse)
        return Claim(identifier, statement, source, self, control, **options)

    def judge(self, evidence: Evidence, look: Look) -> Result:
        first, second = _runs(self.lower, evidence), _runs(self.higher, evidence)
        if not np.array_equal(first.n, second.n) and len(first.n) + len(second.n) > 2:
            raise ValueError("an ordering needs both measures on one grid, or each at one point")
        result = judge_ordering(first, second, look.options(), self.names)
        if self.names == Beats.names:
            return result
        return result.remarking("names", first=self.names[0], second=self.names[1])


@dataclass(frozen=True)
class SpeedsUp(_OnOneMeasure):
    """The measure is the rounds between two tolerances, on a grid of batch sizes."""

    kind: ClassVar[str] = "speed-up"
    regime: Literal["linear", "logarithmic"]
    vc_dimension: int

    def judge(self, evidence: Evidence, look: Look) -> Result:
        runs = _runs(self.measure, evidence)
        return judge_speed_up(runs, self.regime, self.vc_dimension, look.options())
