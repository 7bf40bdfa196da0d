"""Running until a claim is decided. The cause of each inconclusive look chooses the next step.

The steps depend on the data alone. Time can only stop them, and the result then says so.
"""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..checks.comparison import compared
from ..checks.curve import later_slope
from ..checks.options import RateOptions
from ..checks.thresholds import MIN_RUNS, TO_DECIDE, TO_LENGTHEN
from ..core.paths import without_folders
from ..core.runs import Runs
from ..core.verdict import Cause, Verdict
from ..result import Result, undecided
from .design import Design, Range
from .evidence import ExperimentError
from .sample import Sample
from .spending import Counts
from .workers import DeathError, FatalError

MAX_RUNS = 2**17
ENOUGH_TO_GIVE_UP = 2048  # runs, where a longer range would help more but cannot be had
MAX_LENGTHENINGS = 20
GROWTH = 0.5  # each step costs this share of all the earlier ones
PATIENCE = 4  # lengthenings, until which a small excess may be a slow transient
RANKING_RUNS = (8, 16, 32, 64)  # at the looks that ask who is ahead
NARROW = 0.0125  # the standard error of the slope that a measurement without a claim needs
WANT_RUNS = (Cause.NOISE, Cause.TOO_FEW_RUNS)
WANT_RANGE = (Cause.DRIFT, Cause.GREY_ZONE, Cause.ROUGH, Cause.BLIND_ZONE, Cause.SHORT_RANGE)
MAY_USE_RUNS = (Cause.DRIFT, Cause.GREY_ZONE, Cause.ROUGH, Cause.RARE_RUNS, Cause.RANGE_CUT)
Judge = Callable[[RateOptions], Result]


class Step(NamedTuple):
    design: Design
    more: Counts


def until_decided(sample: Sample, judge: Judge, seconds: float) -> Result:
    """Add runs to the sample until `judge`, which looks at it, gives a verdict."""
    given, deadline = sample.design, time.monotonic() + seconds
    if not sample.start(deadline):
        return undecided(Cause.TOO_FEW_RUNS, "no-start", seconds=seconds)
    least, budget = (1, None) if sample.cost.options.exact else (MIN_RUNS, 0.0)
    step, look = Step(given, sample.plan(given, least, budget)), 0
    while True:
        try:
            is_whole = sample.add(*step, deadline)
        except (FatalError, ExperimentError, DeathError) as error:
            # Only a range that was never asked for, and has never worked, may be out of reach.
            is_asked_for = isinstance(error, FatalError) and given.covers(error.place)
            if is_asked_for or step.design is sample.design:
                raise
            result = _look(sample, judge, look, is_range_final=True)
            return result.remarking("range-failed", error=without_folders(str(error)))
        result = _look(sample, judge, look := look + 1)
        if result.verdict in (Verdict.CONSISTENT, Verdict.VIOLATED):
            return result
        if (step := _next_step(sample, result) if is_whole else step) is None:
            return _given_up(result, sample.design)
        needed, is_longer = sample.pace * sample.cost_of(*step), step.design is not sample.design
        if not is_whole or (is_longer and time.monotonic() + needed / 2 > deadline):
            return result.remarking("out-of-time", seconds=seconds, needed=needed)
        # What the first range took may be a fixed cost. What a longer one added is not.
        if is_longer and sample.memory * (4 if sample.design.lengthenings else 2) > 1:
            return _look(sample, judge, look, is_range_final=True).remarking("out-of-memory")


def _look(sample: Sample, judge: Judge, look: int, is_range_final: bool = False) -> Result:
    if not sample.measures:
        return undecided(Cause.TOO_FEW_RUNS, "no-run")
    options, design = sample.cost.options, sample.design
    alphas = {name: getattr(options, name) * share_of(look) for name in ("alpha", "passing_alpha")}
    open_axes = tuple(
        name
        for name, axis in design.axes.items()
        if isinstance(axis, Range) and axis.lengthenings < PATIENCE and design.lengthened(name)
    )
    open_axes = () if is_range_final else open_axes
    result = judge(replace(options, may_add_runs=True, open_axes=open_axes, **alphas))
    if result.verdict in (Verdict.CONSISTENT, Verdict.VIOLATED) and _end_error(result) > TO_DECIDE:
        result = result.withheld(Cause.NOISE, "end-noisy")
    counts = {"fewest": sample.fewest, "most": int(sample.counts.max())}
    return result.remarking("reached", design=str(design), **counts)


def until_ranked(rivals: Sequence[tuple[Sample, Callable[[], Runs]]], seconds: float) -> None:
    """Give all samples the same whole runs, until one of them is clearly the leader."""
    deadline, options = time.monotonic() + seconds, rivals[0][0].cost.options
    for look, least in enumerate(() if options.exact else RANKING_RUNS, start=1):
        for sample, _ in rivals:
            more = sample.start(deadline) and sample.plan(sample.design, least, None)
            if more is False or not sample.add(sample.design, more, deadline):
                return
        # These looks are strict, so that they add next to nothing to the last one's error rate.
        strict = replace(options, passing_alpha=options.passing_alpha * share_of(look) / 2)
        groups = [Result(name=str(k), measured=runs()) for k, (_, runs) in enumerate(rivals)]
        if compared(groups, strict).leader is not None:
            return


def share_of(look: int) -> float:
    """Give a look's share of an error rate. The shares sum to 1 over any number of looks."""
    return 10 / ((look + 9) * (look + 10))


def _next_step(sample: Sample, result: Result) -> Step | None:
    design, options = sample.design, sample.cost.options
    is_exact = options.exact or bool(result.orders)
    grounds = [each.ground for each in (result, *result.parts.values()) if each.ground]
    needed = [each.numbers["needed"] for each in grounds if each.name == "few-runs"]
    least = 1 if is_exact else min(MAX_RUNS, max([MIN_RUNS, *needed]))

    def step_on(design: Design) -> Step:
        budget = None if is_exact else GROWTH * sample.spent
        return Step(design, sample.plan(design, least, budget, result.doubted))

    can_add = not is_exact and sample.counts.max() < MAX_RUNS and _is_finite(result)
    if result.verdict is None:
        errors = [_slope_error(part) for part in result.parts.values() or [result]]
        is_vague = can_add and (min(errors) > NARROW or max(errors) > 3 * NARROW)
        if not (is_vague or _wants_name(result)):
            return None
        is_vague |= can_add and _end_error(result) > TO_LENGTHEN / 2
        if not is_vague and (longer := _longer(design, result)):
            return step_on(longer)
        can_add &= is_vague or sample.fewest < ENOUGH_TO_GIVE_UP
    elif result.cause not in WANT_RUNS:
        # A further checkpoint tells little while the last ones are vague.
        is_vague = can_add and _end_error(result) > TO_LENGTHEN and result.cause in MAY_USE_RUNS
        if result.cause in WANT_RANGE and not is_vague and (longer := _longer(design, result)):
            return step_on(longer)
        chance = design.grids[options.failure][0] if options.failure else 1.0
        can_add &= result.cause in MAY_USE_RUNS
        can_add &= sample.fewest < max(ENOUGH_TO_GIVE_UP, 100 / chance)
    return step_on(design) if can_add else None


def _end_error(result: Result) -> float:
    """Give the relative error at the last checkpoints of a curve that the model has seen."""
    curve, is_seen = result.curve, result.excess or not result.verdict
    return math.sqrt(np.diag(curve.covariance)[-3:].mean()) if curve and is_seen else 0.0


def _slope_error(result: Result) -> float:
    curve = result.curve
    return later_slope(np.log(curve.n), curve.logs, curve.covariance)[1] if curve else 0.0


def _wants_name(result: Result) -> bool:
    """Say whether more data could yet single out a formula."""
    found = result.naming.remarks[0].name if result.naming else None
    return len(result.formulas) > 1 or found in ("regime", "not-settled")


def _longer(design: Design, result: Result) -> Design | None:
    first = next(iter(design.axes))
    longer = design.lengthened((result.axis_to_extend or first).removeprefix("1-"))
    # A short axis that is fixed may still look better with the first one nearer its limit.
    if longer is None and result.cause in (Cause.DRIFT, Cause.GREY_ZONE):
        return design.lengthened(first) if design.lengthenings < 4 else None
    return longer if design.lengthenings < MAX_LENGTHENINGS else None


def _is_finite(result: Result) -> bool:
    """More runs do not make up for those that crash."""
    is_censored = result.measured is not None and np.isinf(result.measured.values).any()
    return not (is_censored and result.cause == Cause.RANGE_CUT)


def _given_up(result: Result, design: Design) -> Result:
    if result.cause in WANT_RANGE and not design.lengthenings:
        return result.remarking("fixed-checkpoints")
    if result.cause in (*WANT_RANGE, *WANT_RUNS):
        return result.remarking("at-limit")
    return result.remarking("no-use") if result.cause else result
