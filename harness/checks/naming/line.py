"""The formulas that fit one curve, or the reason why none does."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.remarks import Remark, remark
from ...core.runs import Floats
from ..curve import Stretch, later_slope, stretch_of
from ..guards import rare_runs
from ..options import RateOptions
from ..prepare import Cells
from ..statistic import t_quantile
from ..thresholds import ASTRAY, FAR_FALL, LISTED, MIN_NAMING_RUNS, RISE
from .shapes import ORDERS, Shape, classes, shapes_for
from .weighing import Weighing
from .writing import Factor, rounded

MOST_STEPS = 60  # within which a superlinear method reaches round-off
FURTHER = (10, 100, 1e3, 1e4, 1e6)  # the factors by which a longer range is tried
_FLAT = Shape("power", 1.0)


@dataclass(frozen=True)
class NamedLine:
    cells: Cells
    options: RateOptions

    @cached_property
    def stretch(self) -> Stretch:
        return stretch_of(self.cells, None, self.options)

    @property
    def is_change(self) -> bool:
        return self.options.optimum == "unknown"

    @cached_property
    def weighing(self) -> Weighing | None:
        """It is None if the data are too few, or cannot be trusted."""
        stretch, curve = self.stretch, self.stretch.curve
        has_runs = self.cells.is_exact or self.options.timing or curve.runs >= MIN_NAMING_RUNS
        if len(curve.n) < 3 or not has_runs or rare_runs(stretch) is not None:
            return None
        steady = stretch.steady(self.options)
        x, covariance = np.log(curve.n), steady.covariance
        if steady.runs > 1:  # this stands in for Student's tails
            covariance = covariance * (t_quantile(steady.runs / 2, 0.025) / 1.96) ** 2
        slope = float(np.clip(later_slope(x, curve.logs, covariance, 0.25)[0], -50, 50))
        is_iterated = not self.cells.axis.shrinks and curve.n[-1] < MOST_STEPS
        shapes = shapes_for(x, slope, self.is_change, is_iterated)
        return Weighing.of(x, curve.logs, covariance, classes(x) if self.options.timing else shapes)

    @cached_property
    def _ranked(self) -> list[tuple[Factor, float, int]]:
        """Give each formula that has any weight, with that weight and the index of its shape."""
        if (weighing := self.weighing) is None:
            return []
        weights, totals, indices = weighing.weights, Counter[Factor](), {}
        for index in map(int, np.argsort(-weights)[: np.sum(weights > 1e-4)]):
            if (factor := self._factor(weighing, index)) is not None:
                totals[factor] += weights[index]
                indices.setdefault(factor, index)
        return [(factor, float(weight), indices[factor]) for factor, weight in totals.most_common()]

    def _factor(self, weighing: Weighing, index: int) -> Factor | None:
        shape, (multiple, error) = weighing.shapes[index], weighing.multiple(index)
        factor = Factor(self.cells.axis, shape.power, shape.log, shape.loglog)
        if shape.kind == "power":
            power = rounded(multiple, min(error, 0.04)) if shape.is_any_power else shape.power
            power += shape.bend
            return factor._replace(power=power + 0.0) if power < 0 or not self.is_change else None
        if shape.kind == "superlinear":
            order = shape.order if shape.order in ORDERS else self._measured_order(weighing)
            return Factor(self.cells.axis, order=order)
        if shape.kind != "exponential" or (multiple < 0 and self.is_change):
            return None
        scale = math.exp(shape.stretch * weighing.x[-1])
        speed, error = multiple / scale, min(error, 0.01 * abs(multiple)) / scale
        if shape.stretch == 1 and 0.01 < abs(speed) < 5:  # it is written as a ratio
            speed = -math.log(rounded(math.exp(-speed), error * math.exp(-speed)))
        else:
            speed = rounded(speed, error)
        power = shape.power - self.is_change * shape.stretch
        return factor._replace(power=round(power, 9), speed=speed, stretch=shape.stretch)

    def _measured_order(self, weighing: Weighing) -> float:
        orders = np.array([shape.order for shape in weighing.shapes])
        return round(float(np.average(orders, weights=weighing.weights * (orders > 1))), 2)

    @property
    def factors(self) -> list[tuple[Factor, float]]:
        """Give the formulas along this axis with their weights, or none if there is a `misfit`."""
        return [] if self.misfit else [(factor, weight) for factor, weight, _ in self._ranked]

    @property
    def is_plain(self) -> bool:
        return self.weighing is None or (bool(self.factors) and self.factors[0][0].is_plain)

    @property
    def logs_of_best(self) -> Floats:
        assert self.weighing
        return self.weighing.logs_of(self._ranked[0][2], self.weighing.x)

    @cached_property
    def misfit(self) -> Remark | None:
        """Say why no formula fits."""
        if (weighing := self.weighing) is None:
            is_rare = len(self.stretch.curve.n) > 2 and rare_runs(self.stretch) is not None
            return remark("rare-runs-hide" if is_rare else "nothing-to-name")
        x, y, axis, kinds = weighing.x, weighing.y, self.cells.axis, Counter[str]()
        for shape, weight in zip(weighing.shapes, weighing.weights, strict=True):
            kinds["floor" if shape[2:] == _FLAT[2:] else shape.kind] += weight
        ends_low = y.max() - y[-1] > math.log(RISE) > np.median(y[-3:]) - np.sort(y)[:3].mean()
        if kinds["floor"] > 0.5 and ends_low and not self.is_change:
            level = math.exp(weighing.forecast(x[-1] + math.log(FAR_FALL) ** 2, [0.5])[0])
            return remark("floor", level=level)
        named = sum(weight for _, weight, _ in self._ranked)
        if named > 0.5 and not self._strays(weighing, self._ranked[0][2]):
            return None
        if self.is_change and later_slope(x, y, weighing.covariance)[0] > -ASTRAY:
            return remark("no-limit")
        turns = weighing.weights * [shape.kind in ("floor", "regime") for shape in weighing.shapes]
        shape, first = weighing.shapes[index := int(turns.argmax())], weighing.multiple(index)[0]
        if turns.sum() < 0.01 or shape.corner > x[-1]:
            slopes = (later_slope(x[:k], y[:k], weighing.covariance[:k, :k])[0] for k in _ends(x))
            return remark("not-settled", slopes=[axis.sign * slope for slope in slopes])
        slopes = [axis.sign * (first + shape.power + bend) for bend in (0, shape.bend)]
        place = {axis.name: float(f"{axis.turned(np.exp(shape.corner)):.2g}")}
        return remark("regime", place=place, slopes=slopes)

    def _strays(self, weighing: Weighing, index: int) -> bool:
        """Say whether the curve is still far from the slope of a shape, at the end of the range."""
        x, covariance, logs = weighing.x, weighing.covariance, weighing.logs_of(index, weighing.x)
        left, error = later_slope(x, weighing.y - logs, covariance, 0.2)
        size = max(1.0, abs(later_slope(x, logs, covariance, 0.2)[0]))
        allowed = ASTRAY * size * (2 if self.cells.axis.is_further or self.options.timing else 1)
        return abs(left) > allowed + 2 * error

    @cached_property
    def at_end(self) -> float:
        """Give the logarithm of the curve at its last checkpoint, with less noise than was
        measured.
        """
        assert self.weighing
        return self.weighing.forecast(self.weighing.x[-1], [0.5])[0]

    @cached_property
    def separating(self) -> float | None:
        """Say where a range must end for these runs to tell the two likeliest formulas apart."""
        if (weighing := self.weighing) is None or len(self._ranked) < 2:
            return None
        first, second = (index for _, _, index in self._ranked[:2])
        if any(weighing.shapes[index].kind != "power" for index in (first, second)):
            return None
        pair = [weighing.shapes[index]._replace(prior=1.0) for index in (first, second)]
        pair[0] = pair[0]._replace(is_any_power=False, power=self._ranked[0][0].power)
        for factor in FURTHER:
            x = weighing.x[0] + (weighing.x - weighing.x[0]) * (
                1 + math.log(factor) / np.ptp(weighing.x)
            )
            if Weighing.of(x, pair[0].fixed(x), weighing.covariance, pair).weights[0] > LISTED:
                return float(f"{self.cells.axis.turned(np.exp(x[-1])):.0e}")
        return None


def _ends(x: Floats) -> tuple[int, int]:
    return max(2, (len(x) + 1) // 2), len(x)
