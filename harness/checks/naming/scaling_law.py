"""The formula for scattered runs: a sum of one power of each axis, or their product."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from statistics import NormalDist

import numpy as np

from ...core.named import Forecast, NamedRate
from ...core.remarks import Remark, remark
from ...core.runs import Floats
from ..axis import Axis
from ..joint_fit import JointFit, Term
from ..statistic import t_quantile
from .place import sizes_at
from .shapes import simple_fractions
from .writing import Factor, likeliest, rounded, text_of

ANY_LAW = 1.0  # the prior weight of exponents that are no fractions, as in most scaling laws


@dataclass(frozen=True)
class ScalingLaw:
    axes: Mapping[str, Axis]
    sizes: Mapping[str, Floats]
    values: Floats  # less any known optimum
    has_limit: bool
    sign: int = 1  # that turns the values back into the user's
    is_plain = True

    @cached_property
    def fit(self) -> JointFit:
        forms = [Term(0.0, [name]) for name in self.axes], [Term(0.0, list(self.axes))]
        fits = (JointFit(self.sizes, self.values, terms, self.has_limit) for terms in forms)
        return max(fits, key=lambda each: each.score)

    @cached_property
    def _floor(self) -> Forecast | None:
        """Find a limit that the data clearly show, though the values were said to go to 0."""
        fit = self.fit if self.has_limit else replace(self, has_limit=True).fit
        is_clear = fit.score - self.fit.score > -math.log(1e-3) and fit.limit.low > 0
        return fit.limit if is_clear and fit.limit.estimate > 0.1 * self.values.min() else None

    @property
    def formulas(self) -> list[NamedRate]:
        if self._floor or self.fit.is_misfit:
            return []
        # Either a theorem gives all the exponents, or none is a simple fraction.
        choices = product(*map(self._fractions, self.axes))
        weighed = [(math.prod(w for _, w in each), [f for f, _ in each]) for each in choices]
        weighed.append((ANY_LAW, list(self._measured.values())))
        total = sum(weight for weight, _ in weighed)
        totals = defaultdict[tuple[Factor, ...], float](float)
        for weight, factors in weighed:
            totals[*factors] += weight / total
        return [
            self._named(f, weight) for weight, f in likeliest([(w, f) for f, w in totals.items()])
        ]

    @property
    def _measured(self) -> dict[str, Factor]:
        return {name: Factor(a, rounded(*self.fit.power(name))) for name, a in self.axes.items()}

    def _fractions(self, name: str) -> list[tuple[Factor, float]]:
        power, error = self.fit.power(name)
        law = NormalDist(power, error)
        near = {p: prior for p, prior in simple_fractions(power).items() if abs(law.zscore(p)) < 4}
        return [(Factor(self.axes[name], p), prior * law.pdf(p)) for p, prior in near.items()]

    def _named(self, factors: tuple[Factor, ...], weight: float) -> NamedRate:
        is_sum = len(self.fit.terms) > 1
        logs = np.array([each.power * self.sizes[each.axis.name] for each in factors])
        logs = np.logaddexp.reduce(logs) if is_sum else logs.sum(axis=0)
        gaps = self.fit.at(self.sizes)[0] - self.fit.limit.estimate
        return NamedRate(
            " + ".join(text_of([each]) for each in factors) if is_sum else text_of(factors),
            "sum" if is_sum else "power",
            {each.axis.name: each.axis.sign * each.power + 0.0 for each in factors},
            dict.fromkeys(self.axes, 0.0),
            weight,
            float(np.exp(np.mean(np.log(gaps) - logs))),
        )

    @property
    def remarks(self) -> list[Remark]:
        if not self.formulas:
            floor = self._floor and [remark("floor", level=self._floor[0]), remark("levels-off")]
            return floor or [remark("no-law")]
        texts = [text_of(self._measured[name] for name in term.axes) for term in self.fit.terms]
        terms = list(zip(self.fit.constants, texts, strict=True))
        return [remark("named", formulas=self.formulas), remark("law", terms=terms)]

    @property
    def limit(self) -> Forecast | None:
        return self.fit.limit.times(self.sign) if self.has_limit and self.formulas else None

    def predict(self, place: Mapping[str, float]) -> Forecast:
        sizes = {name: np.log([size]) for name, size in sizes_at(place, self.axes).items()}
        if not self.formulas:
            raise ValueError("no value can be foreseen, because no formula fits")
        # The fit whose powers may bend gives the interval, which so allows for a wrong formula.
        (value, _), (other, error) = (f.at(sizes) for f in (self.fit, self.fit.bending))
        ends = other + t_quantile(self.fit.degrees, 0.025) * error * [-1, 1]
        forecast = Forecast(*map(float, [*value, min(*ends, *value), max(*ends, *value)]))
        return forecast.times(self.sign if self.has_limit else 1)
