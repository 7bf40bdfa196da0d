"""Running until a claim is decided. The cause of each inconclusive look chooses the next step.

The steps depend on the data alone. Time can only stop them, and the result then says so.
"""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..checks.options import RateOptions
from ..core.paths import without_folders
from ..core.runs import Runs
from ..core.verdict import Cause, Verdict
from ..core.words import counted
from ..result import Result, undecided
from .design import Design
from .evidence import ExperimentError
from .workers import DeathError, FatalError

FIRST_RUNS, MAX_RUNS = 32, 2**17
ENOUGH_TO_GIVE_UP = 2048  # runs, where a longer range would help more but cannot be had
MAX_LENGTHENINGS = 10
CONFIRMATIONS = 2  # lengthenings that a violation must survive, if there is time
NARROW = 0.05  # the width of a slope's interval that ends a measurement without a claim
WANT_RUNS = (Cause.NOISE, Cause.TOO_FEW_RUNS)
WANT_RANGE = (Cause.DRIFT, Cause.GREY_ZONE, Cause.ROUGH, Cause.BLIND_ZONE, Cause.SHORT_RANGE)
MAY_USE_RUNS = (Cause.DRIFT, Cause.GREY_ZONE, Cause.ROUGH, Cause.RARE_RUNS, Cause.RANGE_CUT)


class Sample(NamedTuple):
    runs: Runs | None  # fewer than were asked for, if time ran out
    notes: list[str]
    pace: float  # seconds of waiting for each run; 0 if all were stored
    judge: Callable[..., Result]  # from the runs and the options
    memory: float = 0.0  # what the runs added to a worker's peak, as a share of its room


Sampler = Callable[[Design, int, float], Sample]  # from a design, a number of runs and a deadline


@dataclass(frozen=True)
class Step:
    design: Design
    runs: int
    lengthenings: int = 0


@dataclass
class _Looks:
    """What the looks so far have shown."""

    latest: Result
    standing: Result | None = None  # a violation that a longer range has yet to overturn
    count: int = 0
    violations: int = 0
    passes: int = 0  # in a row

    def add(self, result: Result) -> None:
        self.latest, self.passes = result, self.passes + 1 if result else 0
        if result.verdict == Verdict.VIOLATED:
            self.standing, self.violations = result, self.violations + 1
        elif result.cause not in (*WANT_RUNS, Cause.RARE_RUNS, Cause.RANGE_CUT):
            self.standing, self.violations = None, 0

    @property
    def is_decided(self) -> bool:
        is_final = self.latest is self.standing and self.latest.axis_to_extend is None
        return is_final or self.passes > 1 or self.violations > CONFIRMATIONS

    def ended(self, name: str | None, is_cut_short: bool = False, **numbers: Any) -> Result:
        result = self.latest if self.standing is None else self.standing
        if is_cut_short and result.verdict in (Verdict.CONSISTENT, Verdict.VIOLATED):
            result = result.withheld(Cause.UNCONFIRMED, "not-confirmed", verdict=result.verdict)
        return result.remarking(name, **numbers) if name else result

    def out_of_time(self, seconds: float, step: Step, pace: float) -> Result:
        numbers = {"runs": step.runs, "design": str(step.design), "needed": pace * step.runs}
        return self.ended("out-of-time", not self.is_decided, seconds=seconds, **numbers)


def until_decided(sample: Sampler, design: Design, options: RateOptions, seconds: float) -> Result:
    deadline = time.monotonic() + seconds
    step = Step(design, 1 if options.exact else FIRST_RUNS)
    looks = _Looks(undecided(Cause.TOO_FEW_RUNS, "no-run"))
    working, memory = design, 0
    while True:
        looks.count += 1
        try:
            runs, notes, pace, judge, added = sample(step.design, step.runs, deadline)
        except (FatalError, ExperimentError, DeathError) as error:
            # Only a range that was never asked for, and has never worked, may be out of reach.
            is_asked_for = isinstance(error, FatalError) and design.covers(error.place)
            if is_asked_for or step.design is working:
                raise
            return looks.ended("range-failed", error=without_folders(str(error)))
        memory = max(memory, added) if step.design is working else added
        made, working = len(runs.values) if runs else 0, step.design
        # A part of a look is worth judging if it may know more than the look before.
        if runs and made > min(looks.latest.runs, step.runs // 2):
            result = judge(runs, options=_shared(options, looks.count))
            reached = f"This result rests on {counted(made, 'run')} {step.design}."
            looks.add(replace(result, notes=[*notes, *result.notes, reached]))
        if made < step.runs:
            return looks.out_of_time(seconds, step, pace)
        following = None if looks.is_decided else _next_step(step, looks.latest, options)
        if following is None:
            return looks.ended(_why_not_further(step, looks.latest))
        if following.design is not step.design:
            pace *= (growth := _growth(step.design, following.design))
            # What the first range took may be a fixed cost. What a longer one added is not.
            if memory * growth ** (2 if step.lengthenings else 1) > 1:
                return looks.ended("out-of-memory")
            if time.monotonic() + pace * following.runs / 2 > deadline:
                return looks.out_of_time(seconds, following, pace)
        step = following


def _shared(options: RateOptions, look: int) -> RateOptions:
    """Each look gets a share of both error rates. The shares sum to 1 over any number of looks."""
    share = 10 / ((look + 9) * (look + 10))
    return replace(
        options, alpha=options.alpha * share, passing_alpha=options.passing_alpha * share
    )


def _next_step(step: Step, result: Result, options: RateOptions) -> Step | None:
    is_exact = options.exact or bool(result.orders)
    can_add = not is_exact and step.runs < MAX_RUNS and _is_finite(result)
    more_runs = replace(step, runs=2 * step.runs) if can_add else None
    if result.verdict is None:
        widths = [np.ptp(part.interval or 0) for part in result.parts.values() or [result]]
        return more_runs if min(widths) > NARROW or max(widths) > 3 * NARROW else None
    # An interval from few runs of a skewed quantity is too narrow, so a pass must come twice.
    if result or result.cause in WANT_RUNS:
        return more_runs
    if result.verdict == Verdict.VIOLATED or result.cause in WANT_RANGE:
        first = next(iter(step.design.axes))
        longer = step.design.lengthened((result.axis_to_extend or first).removeprefix("1-"))
        # A short axis that is fixed may still look better with the first one nearer its limit.
        may_help = result.cause in (None, Cause.DRIFT, Cause.GREY_ZONE)
        if longer is None and may_help and step.lengthenings < CONFIRMATIONS:
            longer = step.design.lengthened(first)
        if longer and step.lengthenings < MAX_LENGTHENINGS:
            return Step(
                longer, 2 if is_exact and step.runs > 1 else step.runs, step.lengthenings + 1
            )
    chance = step.design.grids[options.failure][0] if options.failure else 1.0
    is_enough = step.runs >= max(ENOUGH_TO_GIVE_UP, 100 / chance)
    return more_runs if result.cause in MAY_USE_RUNS and not is_enough else None


def _is_finite(result: Result) -> bool:
    """More runs do not make up for those that crash."""
    is_censored = result.measured is not None and np.isinf(result.measured.values).any()
    return not (is_censored and result.cause == Cause.RANGE_CUT)


def _growth(short: Design, long: Design) -> float:
    """A guess at how much longer a run will take."""
    ratios = (long.grids[name][[0, -1]] / grid[[0, -1]] for name, grid in short.grids.items())
    return math.prod(float(np.max([ratio, 1 / ratio])) for ratio in ratios)


def _why_not_further(step: Step, result: Result) -> str | None:
    if result.cause in WANT_RANGE and not step.lengthenings:
        return "fixed-checkpoints"
    if result.cause in (*WANT_RANGE, *WANT_RUNS):
        return "at-limit"
    return "no-use" if result.cause else None
