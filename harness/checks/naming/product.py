"""The formulas for a whole grid, as products of one factor for each axis."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product

import numpy as np

from ....bounds.rate import Rate
from ...core.named import Forecast, NamedRate
from ...core.remarks import Remark, remark
from ...core.runs import Runs
from ..axis import Axis
from ..checkpoints import chosen_checkpoints
from ..grid_claim import point_at
from ..options import RateOptions
from ..prepare import Cells, as_errors, in_order, prepare
from ..thresholds import CLEAR, MOST_LISTED, RISE
from .limit import Limit, limit_of
from .line import NamedLine
from .place import sizes_at
from .writing import Factor, likeliest, text_of


@dataclass(frozen=True)
class Product:
    """It never sees the claim, so the same runs get the same formulas whatever was claimed."""

    runs: Runs
    axes: Mapping[str, Axis]
    options: RateOptions
    is_in_probability: bool = False

    @cached_property
    def cells(self) -> Cells:
        sizes = Rate("tight", 0.0, in_probability=True) if self.is_in_probability else None
        return prepare(self.runs, self.axes, sizes, self.options)

    @property
    def is_plain(self) -> bool:
        return self.main.is_plain

    @cached_property
    def lines(self) -> dict[str, NamedLine]:
        return {name: NamedLine(self.cells.edge(name), self.options) for name in self.cells.axes}

    @property
    def main(self) -> NamedLine:
        return self.lines[self.cells.name]

    @cached_property
    def _interaction(self) -> tuple[float, bool, dict[str, float]]:
        """Give the largest factor by which no product fits, whether that is late, and its place."""
        logs = self.cells.usable_logs
        left = logs - np.nanmean(logs)
        for _ in range(20):  # take out each axis's own part, which holes make an iteration
            for position in range(logs.ndim):
                others = tuple(k for k in range(logs.ndim) if k != position)
                counts = np.maximum(np.sum(~np.isnan(left), others, keepdims=True), 1)
                left = left - np.nansum(left, others, keepdims=True) / counts
        errors = np.linalg.norm(self.cells.pulls, axis=0)
        # A corner that is off by a factor leaves about half of it, on the log scale.
        sizes = np.nan_to_num(2 * (abs(left) - CLEAR * errors))
        at = np.unravel_index(sizes.argmax(), sizes.shape)
        late = np.nan_to_num(left[len(left) // 2 :] - left[-1], nan=0.0)
        noise = CLEAR * np.hypot(errors[len(left) // 2 :], errors[-1])
        spread = np.max(late - noise, axis=tuple(range(1, late.ndim)))
        spread -= np.min(late + noise, axis=tuple(range(1, late.ndim)))
        is_late = spread.max() > math.log(RISE) / 2
        return math.exp(min(sizes.max(), 700)), bool(is_late), point_at(self.cells.grids, at)

    @cached_property
    def misfit(self) -> Remark | None:
        is_mixed = len(self.lines) > 1 and not self.vaguest.misfit and self._interaction[1]
        return remark("no-product") if is_mixed else self.vaguest.misfit

    @cached_property
    def formulas(self) -> list[NamedRate]:
        if self.misfit:
            return []
        choices = product(*(line.factors[:MOST_LISTED] for line in self.lines.values()))
        weighed = [(math.prod(weight for _, weight in each), each) for each in choices]
        return [self._named([f for f, _ in each], weight) for weight, each in likeliest(weighed)]

    def _named(self, factors: list[Factor], weight: float) -> NamedRate:
        main, end = factors[0], float(np.log(self.main.stretch.curve.n[-1]))
        sizes = {k: x ** self.cells.axes[k].sign for k, x in self.main.cells.fixed.items()}
        logs = self.main.at_end - main.logs_at(end)
        logs -= sum(each.logs_at(math.log(sizes[each.axis.name])) for each in factors[1:])
        if self.main.is_change and main.order == 1:  # a gap changes by its own size times its slope
            logs -= math.log(abs(main.logs_at(end + 1e-3) - main.logs_at(end)) / 1e-3)
        kind, ratio = ("exponential", math.exp(-main.speed)) if main.speed else ("power", None)
        if main.order > 1:
            kind, ratio, logs = "superlinear", math.exp(logs / main.order ** math.exp(end)), 0.0
        return NamedRate(
            text_of(factors),
            kind,
            {each.axis.name: each.axis.sign * each.power + 0.0 for each in factors},
            {each.axis.name: float(each.log) for each in factors},
            weight,
            math.exp(min(logs, 700)),
            ratio,
            main.order,
        )

    @property
    def vaguest(self) -> NamedLine:
        """Give the axis whose formula is most in doubt."""
        return min(self.lines.values(), key=lambda line: line.factors[0][1] if line.factors else 0)

    @cached_property
    def remarks(self) -> list[Remark]:
        if (limit := self.extrapolation) and limit.order:
            return [remark("three-grids", order=limit.order)]
        found = [self.misfit or remark("named", formulas=self.formulas)]
        found += [remark("levels-off")] * (found[0].name == "floor")
        if self.vaguest.misfit and len(self.lines) > 1:
            found.append(remark("along", axis=self.vaguest.cells.name))
        if self.formulas and self.options.timing:
            found.append(remark("caches"))
        elif len(self.formulas) > 1:
            line = self.vaguest
            found.append(remark("separating", axis=line.cells.name, end=line.separating))
        if self.formulas and len(self.lines) > 1 and self._interaction[0] > RISE:
            found.append(remark("late-product", axis=self.cells.name, place=self._interaction[2]))
        return found

    @cached_property
    def values(self) -> Runs:
        """Give the runs in order toward their limit. The cells hold only their changes."""
        runs = as_errors(in_order(self.runs, self.axes, self.options), self.options)
        if self.cells.is_exact:
            return replace(runs, values=runs.values[:1])
        return runs.at(chosen_checkpoints(self.cells.axis, runs.n, None, self.options))

    @cached_property
    def extrapolation(self) -> Limit | None:
        is_wanted = self.main.is_change and len(self.axes) == 1
        return limit_of(self.values, self.main) if is_wanted else None

    @property
    def limit(self) -> Forecast | None:
        return self.extrapolation and self.extrapolation.forecast.times(self.runs.sign)

    def predict(self, place: Mapping[str, float]) -> Forecast:
        sizes = sizes_at(place, self.cells.axes)
        if self.main.is_change:
            if not (limit := self.extrapolation):
                raise ValueError("no value can be foreseen, because the limit is not known")
            return limit.at(sizes[self.cells.name]).times(self.runs.sign)
        if self.misfit and self.misfit.name == "no-product":
            raise ValueError("no value can be foreseen, because the rate is no product")
        middle, below, above = 0.0, 0.0, 0.0
        for name, line in self.lines.items():
            if (weighing := line.weighing) is None:
                raise ValueError(f"there are too few usable runs or checkpoints along {name}")
            if (at := math.log(sizes[name])) < weighing.x[0] - 1e-9:
                raise ValueError(f"{name} lies before the start of the range that was fitted")
            estimate, low, high = weighing.forecast(at)
            below, above = math.hypot(below, estimate - low), math.hypot(above, high - estimate)
            if line is not self.main:  # it moves the value from where the main axis was measured
                size = line.cells.axis.turned(np.array(self.main.cells.fixed[name]))
                estimate -= weighing.forecast(float(np.log(size)), [0.5])[0]
            middle += estimate
        return Forecast(*(math.exp(min(middle + each, 700)) for each in (0, -below, above)))
