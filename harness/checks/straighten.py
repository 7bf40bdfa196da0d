"""Exponential and logarithmic claims are judged on the scale on which they are straight lines."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.rate import Rate
from ..core.remarks import remark
from ..core.verdict import Cause, Verdict
from ..result import Result, decided, undecided
from .curve import later_slope, window_start
from .decide import Question
from .differences import increments, is_logarithmic, rate_of_differences
from .statistic import t_quantile
from .thresholds import FAR_FALL, FLAT, MIN_CHECKPOINTS, ORDER, PACE, RISE, SLOW


def answer_to(question: Question) -> Result:
    rate = question.rate
    if rate.exponential and not rate.speed:
        return _by_pace(question)
    is_slow = 0 < rate.exponent <= SLOW or (is_logarithmic(rate) and rate.log_power >= 0)
    is_long = len(question.curve.n) >= MIN_CHECKPOINTS and not question.options.timing
    return _by_growth(question) if is_slow and is_long else question.answer()


def _by_pace(question: Question) -> Result:
    """Under exp(-c n^beta), the fall for each step is a power of n, whatever c is."""
    curve, rate, side = question.curve, question.rate, question.side
    pace = increments(curve, -curve.logs, np.ones(len(curve.n)), curve.n**rate.stretch)
    if (has_stalled := _has_stalled(question)) and side > 0:
        return decided(Verdict.VIOLATED, "stalls")
    if has_stalled or len(pace.n) < min(3, len(curve.n) - 1):
        why = (Cause.NOISE, "no-decay") if curve.runs > 1 else (Cause.ROUGH, "rough-exact")
        return undecided(*why)
    # A slow start has a pace near 0, whose logarithm would swamp the rest.
    begun = curve.n[np.argmax(curve.logs <= curve.logs.max() - FLAT * np.ptp(curve.logs))]
    pace = pace.after(min(np.searchsorted(pace.n, begun), max(0, len(pace.n) - 4)))
    if rate.order > 1:  # the stretch for each fall by e then shrinks by that factor in each step
        steps = (curve.n[1:] + curve.n[:-1]) / 2 if curve.runs == 1 else pace.n
        time = replace(pace, n=steps[-len(pace.n) :], logs=-pace.logs)
        shrinking = Rate(rate.kind, 0.0, exponential=True, speed=math.log(rate.order))
        answer = replace(question, curve=time, rate=shrinking, margins=ORDER).answer()
        is_violated = answer.verdict == Verdict.VIOLATED
        return replace(answer, ground=remark("pace", side=side)) if is_violated else answer
    time = replace(pace, n=pace.n**rate.stretch, logs=-pace.logs)  # for each fall by e
    answer = replace(question, curve=time, rate=Rate(rate.kind, 0.0), margins=PACE).answer()
    if answer.verdict == Verdict.VIOLATED:
        # The pace of a sum of exponentials changes too, but only by so much.
        if side * (time.logs[-1] - time.logs[0]) <= math.log(RISE):
            return answer.withheld(Cause.DRIFT, "pace-changes")
        return replace(answer, ground=remark("pace", side=side))
    fall = curve.logs[np.searchsorted(curve.n, curve.n[-1] / 2) - 1] - curve.logs[-1]
    may_be_dip = side > 0 and (answer.is_loose or question.options.optimum == "unknown")
    is_dip = answer and may_be_dip and fall < math.log(FAR_FALL)
    return answer.withheld(Cause.DRIFT, "nears-zero") if is_dip else answer


def _has_stalled(question: Question) -> bool:
    """Say whether the curve ends flat or rising, or with a sliver of its earlier pace."""
    n, logs, runs = question.curve.n, question.curve.logs, question.curve.runs
    slope, error = later_slope(n, logs, question.curve.covariance, share=0.3)
    fastest = t_quantile(max(1, runs - 1), question.options.alpha) * error - slope
    usual = max(np.ptp(logs), 1.0 if runs > 1 else 0.0) / np.ptp(n)
    return bool(fastest <= FLAT**2 * usual or (error > 0 and fastest * n[-1] < FLAT))


def _by_growth(question: Question) -> Result:
    """The constant in a + b log n never fades, but it cancels in the increments."""
    curve, level = question.curve, question.answer()
    size = np.exp(curve.logs - curve.logs.max())
    growth = increments(curve, size, size, np.log(curve.n))
    if len(growth.n) < len(size) - window_start(len(size)) - 2:
        is_unsure = level.verdict == Verdict.VIOLATED and question.side > 0 and curve.runs > 1
        return level.withheld(Cause.NOISE, "constant-or-growth") if is_unsure else level
    change = replace(question, curve=growth, rate=rate_of_differences(question.rate)).answer()
    (excess, error), border = change.excess or (0, 0), sum(question.margins[1:]) / 2
    if level and excess - min(error, border) > border:
        return replace(level, excess=change.excess).withheld(Cause.DRIFT, "growth-outside")
    return level or change
