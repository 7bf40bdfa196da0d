"""The reasons to withhold a verdict that the model cannot see."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.rate import Rate
from ..core.verdict import Cause, Verdict
from ..result import Result, undecided
from . import thresholds as least
from .curve import Stretch, later_slope
from .decide import Question
from .options import RateOptions
from .prepare import State
from .statistic import MEAN, confidence_rank, linearised_log
from .straighten import answer_to
from .thresholds import PASSING_ALPHA, RANDOM
from .timing import as_for_timings


def too_little_data(stretch: Stretch, rate: Rate | None, options: RateOptions) -> Result | None:
    line, curve, axis = stretch.whole, stretch.curve, stretch.whole.axis
    if line.counts.max(initial=0) == 1 and not (line.is_exact or options.timing):
        return undecided(Cause.TOO_FEW_RUNS, "one-curve")
    if (is_unclear := line.states[len(line.states) // 2 :] == State.UNCLEAR).any():
        variance = np.sum(line.pulls[:, len(line.states) // 2 :][:, is_unclear] ** 2, axis=0).max()
        runs = line.counts.max() * (2 * least.CLEAR) ** 2 * min(1.0, variance)
        return undecided(Cause.NOISE, "mean-unclear", runs=runs)
    points, decades = least.MIN_CHECKPOINTS, least.MIN_DECADES
    if axis.is_further or options.timing:
        points, decades = least.MIN_FURTHER_CHECKPOINTS, least.MIN_FURTHER_DECADES
    elif line.is_exact or axis.shrinks or options.window:
        points = least.MIN_CHOSEN_CHECKPOINTS
        decades = 0.0 if line.is_exact else least.MIN_CHOSEN_DECADES
    elif rate and abs(rate.exponent) >= 2:
        decades = least.MIN_DECADES_IF_STEEP
    if len(curve.n) < (points := points if rate else 2):
        cause = Cause.RANGE_CUT if stretch.is_cut else Cause.SHORT_RANGE
        return undecided(cause, "few-checkpoints", needed=points, found=len(curve.n))
    if rate is None:
        return None
    runs, level = least.MIN_RUNS, line.statistic.level or 0.5
    runs = max(runs, math.ceil(math.log(PASSING_ALPHA, max(level, 1 - level))))
    if curve.runs < runs and not (line.is_exact or options.timing):
        return undecided(Cause.TOO_FEW_RUNS, "few-runs", needed=runs)
    if (found := math.log10(line.x[-1] / line.x[0])) < decades - 0.05 and not rate.exponential:
        return undecided(Cause.SHORT_RANGE, "few-decades", needed=decades, found=found)
    return None


def rare_runs(stretch: Stretch) -> Result | None:
    """If rare runs dominate the mean, a sample that misses them has a falsely narrow interval."""
    line = stretch.used
    if line.statistic != MEAN or line.is_exact or line.values is None:
        return None
    late = slice(3 * (len(line.x) - 1) // 4, None)
    sizes = np.nan_to_num(np.abs(line.values[:, late]))
    effective, runs = 1 / np.sum((sizes / sizes.sum(axis=0)) ** 2, axis=0), line.counts[late]
    if np.median(effective / np.minimum(least.EFFECTIVE_RUNS, least.EFFECTIVE_SHARE * runs)) >= 1:
        return None
    numbers = {"effective": float(np.median(effective)), "runs": int(np.median(runs))}
    return undecided(Cause.RARE_RUNS, "rare-runs", **numbers)


def guarded_answer(stretch: Stretch, question: Question) -> Result:
    answer, side = answer_to(question), question.side
    if question.options.timing:
        answer = as_for_timings(answer, question.curve, question.rate, side)
    elif answer.verdict == Verdict.VIOLATED and _quantile_may_jump(stretch, question):
        return answer.withheld(Cause.NOISE, "quantile-jumps")
    if not answer:
        return answer
    if side in stretch.hides:
        return answer.withheld(Cause.RANGE_CUT, "cut-hides", side=side)
    blind, most = question.blind_zone, question.options.max_blind
    is_fine = question.margins == RANDOM and not question.rate.exponential
    if blind > most and is_fine and not stretch.whole.axis.is_further:
        return answer.withheld(Cause.BLIND_ZONE, "blind", blind=blind, most=most)
    if _flat_would_pass(question):
        return answer.withheld(Cause.BLIND_ZONE, "flat-passes")
    return answer


def _quantile_may_jump(stretch: Stretch, question: Question) -> bool:
    """If about its share of the runs fails, a quantile jumps from one sample to the next."""
    level, values, runs = stretch.used.statistic.level, stretch.used.values, stretch.used.counts
    if level is None or values is None or stretch.used.is_exact:
        return False
    ranks = [confidence_rank(level, each, -question.side, PASSING_ALPHA) for each in runs]
    logs, _ = linearised_log(values, stretch.used.statistic, np.clip(ranks, 1, runs - 1) / runs)
    if not np.isfinite(logs).all():
        return True
    excess = answer_to(replace(question, curve=replace(question.curve, logs=logs))).excess
    return excess is not None and excess[0] - excess[1] < question.margins.tolerance


def _flat_would_pass(question: Question) -> bool:
    """A claim that the curve moves says nothing, if the curve need not have moved to pass."""
    rate, curve, side = question.rate, question.curve, question.side
    claimed = -side * rate.exponent - question.allowance
    must_move = side * (rate.exponent or rate.log_power_on(side) or rate.loglog_power) < 0
    if rate.exponential or not must_move or claimed >= question.resolution:
        return False
    moved, error = later_slope(np.log(curve.n), -side * curve.logs, curve.covariance)
    return moved - 2 * error <= abs(claimed) / 3
