"""The verdict on one side of a rate: subtract it, fit the model, and hold the excess to margins."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ...bounds.rate import Rate
from ..core.runs import Curve, Floats
from ..core.verdict import Cause, Verdict
from ..result import Result, decided, undecided
from . import thresholds as limit
from .curve import later_slope, slope_weights
from .model import Slope, fit
from .options import RateOptions
from .statistic import t_quantile

SPAN = 7.0  # of ln n, to which the range of a claim such as 0.9^n is stretched for the model
MORE_RUNS = 32  # the largest factor by which more runs are advised


@dataclass(frozen=True)
class Question:
    """Does this curve keep to this rate, on the side +1 for an upper bound or -1 for a lower?"""

    curve: Curve
    rate: Rate
    side: int
    margins: limit.Margins
    options: RateOptions
    may_lengthen: bool = False
    fits: dict[bytes, Slope] = field(default_factory=dict)  # which both sides usually share

    @cached_property
    def _data(self) -> tuple[Floats, Floats, Floats]:
        """For a given ratio such as 0.9, slopes are shares of the claimed one."""
        n, y = self.curve.n, self.curve.logs - self.rate.log_shape(self.curve.n, self.side)
        if not self.rate.speed:
            return np.log(n), y, self.curve.covariance
        x = abs(self.rate.speed) * n**self.rate.stretch
        scale = SPAN / np.ptp(x)
        return scale * x, scale * y, scale**2 * self.curve.covariance

    @cached_property
    def _slope(self) -> Slope:
        x, y, covariance = self._data
        if (key := y.tobytes()) not in self.fits:
            is_blind = self.rate.speed or self.options.timing
            logarithm = None if is_blind else np.log(np.maximum(x, 0.5))
            self.fits[key] = fit(x, y, covariance, self.curve.runs, logarithm)
        return self.fits[key]

    @property
    def allowance(self) -> float:
        """Give the slope that the claim's logarithms add."""
        n, side = self.curve.n, self.side
        shape = 0 * n if self.rate.exponential else self.rate.logarithms.log_shape(n, side)
        return side * later_slope(np.log(n), shape, self.curve.covariance)[0]

    @property
    def tolerance(self) -> float:
        """Another term of a sum may still be the larger one, and excuses its own slope."""
        others = (self.side * (each - self.rate.exponent) for each in self.rate.other_exponents)
        return self.margins.tolerance + max([0.0, *others])

    @cached_property
    def resolution(self) -> float:
        is_coarse = self.margins.resolution > limit.PACE.resolution and not self.options.timing
        return min(self.margins.resolution, limit.HALF_ORDER - self.allowance if is_coarse else 1)

    @property
    def blind_zone(self) -> float:
        if self.rate.order > 1:
            return limit.ORDER.resolution
        is_by_pace = self.rate.exponential and not self.rate.speed
        return limit.PACE.resolution if is_by_pace else self.resolution + self.allowance

    def answer(self) -> Result:
        answer = self._answer()
        return self._if_ripe(answer) if self.options.may_add_runs and not answer.cause else answer

    def _if_ripe(self, answer: Result) -> Result:
        """Cheap runs can settle a slope before the end of the range has had its say."""
        x, y, covariance = self._data
        first = np.searchsorted(x, x[-1] - min(limit.END, np.ptp(x) / 2))
        weights = slope_weights(x, min(int(first), len(x) - 2))
        end, error = self.side * float(weights @ y), math.sqrt(abs(weights @ covariance @ weights))
        lead = limit.FAR * self.resolution - end if answer else end - self.tolerance
        needed = error * (limit.END_HOLDS if answer else limit.END_BREAKS)
        if -needed < lead <= needed:
            return answer.withheld(Cause.NOISE, "end-noisy")
        if lead <= needed or (not answer and self.may_lengthen and self._may_turn):
            return answer.withheld(Cause.DRIFT, "may-turn", verdict=answer.verdict)
        return answer

    @property
    def _may_turn(self) -> bool:
        """Whether the excess is small, or small beside the bend, so that it may be a transient."""
        (x, y, _), late = self._data, self._halves[0]
        early = self.side * float(slope_weights(x, 0, max(1, len(x) // 4)) @ y)
        slow = self.tolerance + limit.SLOW_FADE * self.resolution
        is_large = self._slope.above(slow, self.side) > 1 - limit.DOUBT
        return not is_large or late - limit.FURTHER_BENDS * abs(late - early) < slow

    def _answer(self) -> Result:
        slope, side, runs, alpha = self._slope, self.side, self.curve.runs, self.options.alpha
        half = len(self.curve.n) // 2
        if runs == 1 and self._is_rough and not self.options.exact:  # perhaps a seed was fixed
            return undecided(Cause.ROUGH, "rough-exact")
        if runs == 1 and self._is_rough and half >= limit.MIN_CHECKPOINTS:
            # One dip, as at a change of sign, is no reason to doubt all that follows it.
            return replace(self, curve=self.curve.after(half)).answer()
        excess, error, y = side * slope.estimate, slope.error, self._data[1]
        # Alpha is about noise. The model's own doubts would never get as small as a night's share.
        share = alpha * limit.DOUBT / limit.DEFAULT_ALPHA / len(self.rate.sides)
        strict = t_quantile(runs - 1, share) if runs > 1 else 0.0
        careful = t_quantile(slope.degrees, self.options.passing_alpha) if runs > 1 else 0.0
        is_outside = slope.above(self.tolerance, side) > 1 - limit.DOUBT
        is_outside &= excess - strict * min(error, self._halves[1]) > self.tolerance
        is_inside = slope.above(self.resolution, side) < limit.PASSING_ALPHA
        is_inside &= excess + careful * error < self.resolution
        odds = math.exp(min(slope.log_odds.get(side, -math.inf), 700))
        numbers = {"side": side, "excess": excess, "error": error, "share": bool(self.rate.speed)}
        has_risen = side * (y[-1] - y[0]) > math.log(limit.RISE) and not self.rate.other_exponents
        if (is_outside or is_inside) and self._is_ragged(1 if is_outside else -1):
            result = undecided(Cause.ROUGH, "rough-exact")
        elif is_outside and self._later_half() > self.tolerance:
            result = decided(Verdict.VIOLATED, "outside", **numbers)
        elif odds > limit.SURE_LOG_ODDS * limit.DEFAULT_ALPHA / alpha and has_risen:
            result = decided(Verdict.VIOLATED, "logarithm-missing", side=side)
        elif is_outside:
            result = self._advice(numbers).remarking("later-half")
        elif self.resolution <= 0:
            result = undecided(Cause.BLIND_ZONE, "logarithm-hides")
        elif odds > limit.LOG_ODDS and (is_inside or has_risen or error < self.resolution / 8):
            result = undecided(Cause.GREY_ZONE, "logarithm-likely", side=side)
        elif is_inside and excess <= self.margins.leeway:
            is_loose = slope.above(self.resolution, -side) > 1 - limit.DEFAULT_ALPHA
            result = replace(decided(Verdict.CONSISTENT, "inside"), is_loose=is_loose)
        else:
            result = self._advice(numbers)
        return replace(result, excess=(excess, error), lacks_logarithm=odds > limit.LOG_ODDS)

    @property
    def _is_rough(self) -> bool:
        return self._slope.bumps > max(3 * math.sqrt(np.diag(self._data[2]).mean()), limit.ROUGH)

    @cached_property
    def _halves(self) -> tuple[float, float, float]:
        """Give the later half's excess, its error, and its change from the earlier half."""
        x, y, covariance = self._data
        late, error = later_slope(x, self.side * y, covariance)
        return late, error, late - self.side * float(slope_weights(x, 0, len(x) // 2) @ y)

    def _later_half(self) -> float:
        """Give the least excess that the later half suggests, if its bend goes on."""
        late, error, change = self._halves
        return late + limit.BENDING * min(change, 0) - limit.AGREEING * error

    def _is_ragged(self, direction: int) -> bool:
        """An exact curve's bumps are no noise that averages out, so every step must agree."""
        x, y, _ = self._data
        steps = self.side * (np.diff(y) / np.diff(x))[-max(4, len(x) // 3) :]
        disagree = bool(np.any(direction * (steps - self.margins.leeway) < 0))
        return self.curve.runs == 1 and self._is_rough and disagree

    def _advice(self, numbers: dict) -> Result:
        """Name more runs only where the model expects them to remove most of its doubt."""
        slope, (x, y, covariance), excess = self._slope, self._data, numbers["excess"]
        if self.options.timing:
            return undecided(Cause.DRIFT, "caches-or-growth", **numbers)
        if self._is_rough:
            return undecided(Cause.ROUGH, "rough" if self.curve.runs > 1 else "rough-exact")
        if slope.error < self.resolution / 8 and excess < self.resolution:
            ground = "border" if excess > self.margins.leeway else "late-doubt"
            return undecided(Cause.GREY_ZONE, ground, **numbers)
        finer, (_, error, change) = fit(x, y, covariance / MORE_RUNS, self.curve.runs), self._halves
        now, then = (math.exp(slope.weights @ np.log(each.errors)) for each in (slope, finer))
        if abs(change) > 4 * error + self.margins.tolerance or then > now / 2:
            return undecided(Cause.DRIFT, "unsettled", **numbers)
        room = max(self.resolution, excess - slope.error - self.tolerance, self.resolution - excess)
        shrinkage = math.log(now / then) / math.log(MORE_RUNS)  # 1/2, if all doubt is noise
        factor = float(np.clip((4 * slope.error / room) ** (1 / shrinkage), 2, MORE_RUNS))
        runs, is_enough = 10 * math.ceil(factor * self.curve.runs / 10), factor < MORE_RUNS
        return undecided(Cause.NOISE, "noisy", error=slope.error, runs=runs, is_enough=is_enough)
