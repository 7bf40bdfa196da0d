"""The verdict on one side of a rate: subtract it, fit the model, and hold the excess to margins."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...bounds.rate import Rate
from ..core.remarks import remark
from ..core.runs import Curve, Floats
from ..core.verdict import Cause, Verdict
from ..result import Result, decided, undecided
from . import thresholds
from .curve import later_slope, slope_weights, window_start
from .differences import increments, is_logarithmic, rate_of_differences
from .model import Slope, fit
from .options import RateOptions
from .statistic import t_quantile
from .thresholds import DEFAULT_ALPHA, FLAT, PACE, PASSING_ALPHA, Margins

SPAN = 7.0  # of ln n, to which the range of a claim such as 0.9^n is stretched for the model
MORE_RUNS = 32  # the largest factor by which more runs are advised


@dataclass(frozen=True)
class Question:
    """Does this curve keep to this rate, on the side +1 for an upper bound or -1 for a lower?"""

    curve: Curve
    rate: Rate
    margins: Margins
    options: RateOptions

    def _data(self, side: int) -> tuple[Floats, Floats, Floats]:
        """For a given ratio such as 0.9, slopes are shares of the claimed one."""
        n, y = self.curve.n, self.curve.logs - self.rate.log_shape(self.curve.n, side)
        if not self.rate.speed:
            return np.log(n), y, self.curve.covariance
        x = abs(self.rate.speed) * n**self.rate.stretch
        scale = SPAN / np.ptp(x)
        return scale * x, scale * y, scale**2 * self.curve.covariance

    def _fit(self, side: int) -> Slope:
        x, y, covariance = self._data(side)
        logarithm = None if self.rate.speed else np.log(np.maximum(x, 0.5))
        return fit(x, y, covariance, self.curve.runs, logarithm)

    @cached_property
    def _slopes(self) -> dict[int, Slope]:
        sides = self.rate.sides
        if self.rate.soft:
            return {side: self._fit(side) for side in sides}
        return dict.fromkeys(sides, self._fit(0))

    def allowance(self, side: int) -> float:
        """Give the slope that the claim's logarithms add on this side."""
        n, rate = self.curve.n, self.rate
        if rate.exponential:
            return 0.0
        return side * later_slope(np.log(n), rate.logarithms.log_shape(n, side), np.eye(len(n)))[0]

    def resolution(self, side: int) -> float:
        resolution = self.margins.resolution
        is_coarse = resolution > PACE.resolution
        return (
            min(resolution, thresholds.HALF_ORDER - self.allowance(side))
            if is_coarse
            else resolution
        )

    def blind_zone(self, side: int) -> float:
        is_by_pace = self.rate.exponential and not self.rate.speed
        return PACE.resolution if is_by_pace else self.resolution(side) + self.allowance(side)

    def answer(self, side: int) -> Result:
        half = len(self.curve.n) // 2
        if self.curve.runs == 1 and half >= thresholds.MIN_CHECKPOINTS and self._is_rough(side):
            # One dip, as at a change of sign, is no reason to doubt all that follows it.
            return replace(self, curve=self.curve.after(half)).answer(side)
        slope, resolution, options = self._slopes[side], self.resolution(side), self.options
        # Another term of a sum may still be the larger one, and excuses its own slope.
        others = (side * (each - self.rate.exponent) for each in self.rate.other_exponents)
        tolerance = self.margins.tolerance + max([0.0, *others])
        excess, error = side * slope.estimate, slope.error
        noise = min(error, later_slope(*self._data(side))[1])
        # Alpha is about noise. The model's own doubts would never get as small as a night's share.
        runs, share = self.curve.runs, thresholds.DOUBT / DEFAULT_ALPHA / len(self.rate.sides)
        strict = t_quantile(runs - 1, options.alpha * share) if runs > 1 else 0.0
        careful = t_quantile(slope.degrees, options.passing_alpha) if runs > 1 else 0.0
        is_outside = slope.above(tolerance, side) > 1 - thresholds.DOUBT
        is_outside &= excess - strict * noise > tolerance
        is_inside = slope.above(resolution, side) < PASSING_ALPHA
        is_inside &= excess + careful * error < resolution
        odds, y = math.exp(min(slope.log_odds.get(side, -math.inf), 700)), self._data(side)[1]
        numbers = {"side": side, "excess": excess, "error": error, "share": bool(self.rate.speed)}
        has_risen = (
            side * (y[-1] - y[0]) > math.log(thresholds.RISE) and not self.rate.other_exponents
        )
        if (is_outside or is_inside) and self._is_ragged(side, 1 if is_outside else -1):
            result = undecided(Cause.ROUGH, "rough-exact")
        elif is_outside and self._later_half(side) > tolerance:
            result = decided(Verdict.VIOLATED, "outside", **numbers)
        elif odds > thresholds.SURE_LOG_ODDS * DEFAULT_ALPHA / options.alpha and has_risen:
            result = decided(Verdict.VIOLATED, "logarithm-missing", side=side)
        elif is_outside:
            result = self._advice(side, tolerance, numbers).remarking("later-half")
        elif resolution <= 0:
            result = undecided(Cause.BLIND_ZONE, "logarithm-hides")
        elif odds > thresholds.LOG_ODDS and (is_inside or has_risen or error < resolution / 8):
            result = undecided(Cause.GREY_ZONE, "logarithm-likely", side=side)
        elif is_inside and excess <= self.margins.leeway:
            result = decided(Verdict.CONSISTENT, "inside")
            result = replace(result, is_loose=slope.above(resolution, -side) > 1 - DEFAULT_ALPHA)
        else:
            result = self._advice(side, tolerance, numbers)
        return replace(result, excess=(excess, error), lacks_logarithm=odds > thresholds.LOG_ODDS)

    def _is_rough(self, side: int) -> bool:
        noise = math.sqrt(np.mean(np.diag(self._data(side)[2])))
        return self._slopes[side].bumps > max(3 * noise, thresholds.ROUGH)

    def _halves(self, side: int) -> tuple[float, float, float]:
        """Give the later half's excess, its error, and its change from the earlier half."""
        x, y, covariance = self._data(side)
        late, error = later_slope(x, side * y, covariance)
        return late, error, late - side * float(slope_weights(x, 0, len(x) // 2) @ y)

    def _later_half(self, side: int) -> float:
        """Give the least excess that the later half suggests, if its bend goes on."""
        late, error, change = self._halves(side)
        return late + thresholds.BENDING * min(change, 0) - thresholds.AGREEING * error

    def _is_ragged(self, side: int, direction: int) -> bool:
        """An exact curve's bumps are no noise that averages out, so every step must agree."""
        if self.curve.runs > 1 or not self._is_rough(side):
            return False
        x, y, _ = self._data(side)
        steps = side * (np.diff(y) / np.diff(x))[-max(4, len(x) // 3) :]
        return bool(np.any(direction * (steps - self.margins.leeway) < 0))

    def _advice(self, side: int, tolerance: float, numbers: dict) -> Result:
        """Name more runs only where the model expects them to remove most of its doubt."""
        slope, (x, y, covariance) = self._slopes[side], self._data(side)
        finer = fit(x, y, covariance / MORE_RUNS, self.curve.runs)
        now, then = (math.exp(slope.weights @ np.log(each.errors)) for each in (slope, finer))
        excess, resolution = side * slope.estimate, self.resolution(side)
        wanted = max(resolution, excess - slope.error - tolerance, resolution - excess) / 4
        if self._is_rough(side):
            return undecided(Cause.ROUGH, "rough" if self.curve.runs > 1 else "rough-exact")
        if slope.error < resolution / 8 and excess < resolution:
            return undecided(Cause.GREY_ZONE, "border", **numbers)
        _, error, change = self._halves(side)
        if abs(change) > 4 * error + self.margins.tolerance or then > now / 2:
            return undecided(Cause.DRIFT, "unsettled", **numbers)
        shrinkage = math.log(now / then) / math.log(MORE_RUNS)  # 1/2, if all doubt is noise
        factor = np.clip((slope.error / wanted) ** (1 / shrinkage), 2, MORE_RUNS)
        runs = 10 * math.ceil(factor * self.curve.runs / 10)
        is_enough = bool(factor < MORE_RUNS)
        return undecided(Cause.NOISE, "noisy", error=slope.error, runs=runs, is_enough=is_enough)

    def answers(self) -> dict[int, Result]:
        """Answer for each side, on the scale on which the claim is a straight line."""
        if self.rate.exponential and not self.rate.speed:
            return self._by_pace()
        levels = {side: self.answer(side) for side in self.rate.sides}
        is_slow = is_logarithmic(self.rate) and self.rate.log_power >= 0
        is_slow = (is_slow or 0 < self.rate.exponent <= thresholds.SLOW) and len(
            self.curve.n
        ) >= thresholds.MIN_CHECKPOINTS
        return self._by_growth(levels) if is_slow else levels

    def _by_pace(self) -> dict[int, Result]:
        """Under exp(-c n^beta), the fall for each step is a power of n, whatever c is."""
        curve, sides = self.curve, self.rate.sides
        pace = increments(curve, -curve.logs, np.ones(len(curve.n)), curve.n**self.rate.stretch)
        if (has_stalled := self._has_stalled()) or len(pace.n) < min(3, len(curve.n) - 1):
            why = (Cause.NOISE, "no-decay") if curve.runs > 1 else (Cause.ROUGH, "rough-exact")
            above = decided(Verdict.VIOLATED, "stalls") if has_stalled else undecided(*why)
            return {+1: above, -1: undecided(*why)}
        # A slow start has a pace near 0, whose logarithm would swamp the rest.
        begun = curve.n[np.argmax(curve.logs <= curve.logs.max() - FLAT * np.ptp(curve.logs))]
        pace = pace.after(min(np.searchsorted(pace.n, begun), max(0, len(pace.n) - 4)))
        time = replace(pace, n=pace.n**self.rate.stretch, logs=-pace.logs)  # for each fall by e
        question = Question(time, Rate(self.rate.kind, 0.0), PACE, self.options)
        answers = {side: question.answer(side) for side in sides}
        fall = curve.logs[np.searchsorted(curve.n, curve.n[-1] / 2) - 1] - curve.logs[-1]
        for side, answer in answers.items():
            may_be_dip = answer.is_loose or self.options.optimum == "unknown"
            if answer.verdict == Verdict.VIOLATED:
                # The pace of a sum of exponentials changes too, but only by so much.
                has_changed = side * (time.logs[-1] - time.logs[0]) > math.log(thresholds.RISE)
                answer = replace(answer, ground=remark("pace", side=side))
                answers[side] = (
                    answer if has_changed else answer.withheld(Cause.DRIFT, "pace-changes")
                )
            elif answer and side > 0 and may_be_dip and fall < math.log(thresholds.FAR_FALL):
                answers[side] = answer.withheld(Cause.DRIFT, "nears-zero")
        return answers

    def _has_stalled(self) -> bool:
        """Say whether the curve ends flat or rising, or with a sliver of its earlier pace."""
        n, logs = self.curve.n, self.curve.logs
        slope, error = later_slope(n, logs, self.curve.covariance, share=0.3)
        fastest = t_quantile(max(1, self.curve.runs - 1), self.options.alpha) * error - slope
        usual = max(np.ptp(logs), 1.0 if self.curve.runs > 1 else 0.0) / np.ptp(n)
        return bool(fastest <= FLAT**2 * usual or (error > 0 and fastest * n[-1] < FLAT))

    def _by_growth(self, levels: dict[int, Result]) -> dict[int, Result]:
        """The constant in a + b log n never fades, but it cancels in the increments."""
        size = np.exp(self.curve.logs - self.curve.logs.max())
        growth = increments(self.curve, size, size, np.log(self.curve.n))
        is_clear = len(growth.n) >= len(self.curve.n) - window_start(len(size)) - 2
        question = replace(self, curve=growth, rate=rate_of_differences(self.rate))
        answers, border = dict(levels), (self.margins.leeway + self.margins.resolution) / 2
        for side, level in levels.items():
            if is_clear:
                excess, error = (change := question.answer(side)).excess or (0.0, 0.0)
                answers[side] = level or change
                if level and excess - min(error, border) > border:
                    answers[side] = replace(level, excess=change.excess).withheld(
                        Cause.DRIFT, "growth-outside"
                    )
            elif level.verdict == Verdict.VIOLATED and side > 0 and self.curve.runs > 1:
                answers[side] = level.withheld(Cause.NOISE, "constant-or-growth")
        return answers
