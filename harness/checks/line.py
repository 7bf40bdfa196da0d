"""The result along one line of cells: its fitted slope, and the verdict on a rate."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.rate import Rate
from ..core.remarks import remark
from ..core.runs import Curve
from ..core.sharpness import Sight
from ..core.verdict import Verdict
from ..result import Result, worst_of
from .checkpoints import straightened
from .curve import Stretch, later_slope, slope_weights, stretch_of, window_start
from .decide import Question
from .guards import guarded_answer, rare_runs, too_little_data
from .options import RateOptions
from .prepare import Cells
from .statistic import t_quantile
from .thresholds import FLAT, MIN_FURTHER_CHECKPOINTS, PASSING_ALPHA, TIMING, margins_of


def judge_line(line: Cells, rate: Rate | None, options: RateOptions, label: str) -> Result:
    """`label` names the quantity, such as "error"."""
    stretch = stretch_of(line, rate, options)
    result = too_little_data(stretch, rate, options)
    if rate is None:
        result = Result(ground=None if result is None else result.ground)
    elif result is None:
        result = _verdict(stretch, rate, options)
    remarks = stretch.remarks + [remark("edge", place=line.fixed)] * bool(line.fixed)
    result = replace(result, details=[*result.details, *remarks], axis_to_extend=line.name)
    result = replace(result, is_timing=options.timing)
    result = replace(result, doubted=[line.fixed] if result.cause else [])
    has_slope = len(stretch.curve.n) > 1
    return _with_slope(result, stretch, rate, options, label) if has_slope else result


def _verdict(stretch: Stretch, rate: Rate, options: RateOptions) -> Result:
    line, curve = stretch.whole, stretch.curve
    decades = math.log10(line.x[-1] / line.x[0]) if line.axis.is_further else None
    margins = margins_of(line.is_exact and not rate.speed, decades)
    margins, steady = TIMING if options.timing else margins, stretch.steady(options)
    is_open = line.name.removeprefix("1-") in options.open_axes
    first = Question(steady, rate, rate.sides[0], margins, options, is_open)
    questions = [replace(first, side=side) for side in rate.sides]
    if (result := rare_runs(stretch)) is None:
        result = worst_of(guarded_answer(stretch, question) for question in questions)
    zones = {question.side: question.blind_zone for question in questions}
    ruled_out = remark("ruled-out", rate=rate, sign=line.axis.sign, zones=zones)
    details = result.details
    if result:
        unseen = float(f"{1 - PASSING_ALPHA ** (1 / curve.runs):.2g}")
        caveat = remark("caches") if options.timing else remark("unseen", share=unseen)
        details = [ruled_out, *([] if line.is_exact else [caveat])]
    elif result.verdict == Verdict.VIOLATED:
        has_stalled = _has_stalled(curve, rate, options)
        details = [remark("levels-off" if has_stalled else "check-assumptions")]
        is_small = rate.exponent >= 1 and (result.excess or [1])[0] < TIMING.tolerance
        details += [remark("if-timing")] * (
            is_small and rate.kind != "lower" and not options.timing
        )
    sight = Sight("exponent", max(zones.values()), ruled_out)
    return replace(result, details=details, sights=[sight])


def _has_stalled(curve: Curve, rate: Rate, options: RateOptions) -> bool:
    """A stall breaks a claim, but a limit that was not subtracted looks just the same."""
    slope, _ = later_slope(np.log(curve.n), curve.logs, curve.covariance, share=0.3)
    should_fall = 1 in rate.sides and (rate.exponential or rate.exponent < 0)
    return should_fall and options.optimum != "unknown" and abs(slope) < 3 * FLAT


def _with_order(result: Result, curve: Curve, rate: Rate, label: str) -> Result:
    """The order of convergence is the factor by which the fall of the logarithm grows in a step."""
    with np.errstate(all="ignore"):
        paces = np.log(-np.diff(curve.logs) / np.diff(curve.n))
        orders = np.exp(np.diff(paces) / np.diff(curve.n[1:] + curve.n[:-1]) * 2)
    orders = orders[np.isfinite(orders)].tolist()
    finding = remark("order", label=label, orders=orders, rate=rate) if orders else None
    return replace(result, finding=finding, orders=orders, curve=curve)


def _with_slope(
    result: Result, stretch: Stretch, rate: Rate | None, options: RateOptions, label: str
) -> Result:
    """Add the least-squares slope in the window, which describes the curve but decides nothing."""
    if rate and rate.order > 1:
        return _with_order(result, stretch.curve, rate, label)
    curve, axis, is_exact = stretch.curve, stretch.whole.axis, stretch.whole.is_exact
    is_exponential = bool(rate and rate.exponential)
    x, sign = straightened(curve.n, rate), 1 if is_exponential else axis.sign
    first = 0 if options.window else window_start(len(x))
    if axis.is_further:
        first = max(0, min(len(x) // 2, len(x) - MIN_FURTHER_CHECKPOINTS))
    elif is_exact and remark("peaks") not in stretch.remarks:
        first = len(x) - 2
    weights, local = slope_weights(x, first), np.diff(curve.logs) / np.diff(x)
    slope = float(weights @ curve.logs)
    if options.timing:
        reach = 2 * math.sqrt(weights @ stretch.steady(options).covariance @ weights)
    elif is_exact:  # the slope may move as far again as it did of late
        reach = float(np.ptp(local[-2:] if first == len(x) - 2 else local[first:]))
    else:  # bumps that noise does not explain count as noise too
        misses = np.eye(len(x))[first:] - 1 / (len(x) - first) * (np.arange(len(x)) >= first)
        misses -= np.outer(x[first:] - x[first:].mean(), weights)
        unexplained = np.outer(curve.logs, curve.logs) - curve.covariance
        bumps = max(0.0, np.sum(misses @ unexplained * misses)) / max(1, len(misses) - 2)
        variance = weights @ curve.covariance @ weights + bumps * weights @ weights
        reach = t_quantile(stretch.typical_runs - 1, 0.025) * math.sqrt(abs(variance))
    interval = (sign * slope - reach, sign * slope + reach) if math.isfinite(reach) else None
    ends, orders = tuple(axis.turned(curve.n[[first, -1]]).tolist()), (sign * local).tolist()
    shared = {"slope": sign * slope, "axis": axis.name, "rate": rate}
    runs = int(min(counts := stretch.used.counts[first:])), int(max(counts))
    fitted = [remark("fitted", interval=interval, ends=ends, runs=runs, **shared)]
    fitted += [remark("orders", orders=orders, are_ratios=is_exponential)] * is_exact
    statistic = curve.statistic if curve.runs > 1 else ""
    return replace(
        result,
        finding=remark("trend", statistic=statistic, label=label, sign=sign, **shared),
        details=[*result.details[:1], *fitted, *result.details[1:]],
        slope=sign * slope,
        interval=interval,
        window=(min(ends), max(ends)),
        orders=orders if is_exact else [],
        curve=curve,
    )
