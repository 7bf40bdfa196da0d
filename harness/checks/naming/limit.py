"""The limit of values whose changes fall, by Richardson's extrapolation."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...core.named import Forecast
from ...core.runs import Floats, Runs
from ..curve import later_slope
from ..differences import turns
from ..intervals import estimate_of
from ..round_off import resolution_of
from ..statistic import MEAN, point_estimate
from .line import NamedLine

SAFETY = 1.25  # Roache's factor for three grids, in the grid convergence index
CAUTION = 2.0  # by which the spread between the plausible shapes is widened
Gap = Callable[[float], float]  # from ln n to the logarithm of the distance to the limit


@dataclass(frozen=True)
class Limit:
    """The value at the last checkpoint, `end`, plus any share of the way that is left."""

    last: Forecast
    forecast: Forecast
    end: float
    gap: Gap
    order: float | None = None  # if three grids gave it

    def at(self, n: float) -> Forecast:
        left = math.exp(min(self.gap(math.log(n)) - self.gap(self.end), 700))
        estimate = left * self.last.estimate + (1 - left) * self.forecast.estimate
        reach = [each.high - each.low for each in (self.last, self.forecast)]
        half = (left * reach[0] + abs(1 - left) * reach[1]) / 2
        return Forecast(estimate, estimate - half, estimate + half)


def limit_of(runs: Runs, changes: NamedLine) -> Limit | None:
    """Estimate the limit of values that are in order toward it, or give None if they show none."""
    runs = runs.at(np.flatnonzero(np.isfinite(point_estimate(runs.values, MEAN))))
    if len(runs.n) < 3:
        return None
    x, is_exact = np.log(changes.cells.axis.turned(runs.n)), changes.cells.is_exact
    if is_exact and len(x) == 3:
        return _of_three_grids(x, runs.values[0])
    if not (gaps := _plausible_gaps(changes)):
        return None
    if is_exact and turns(runs.values[0, len(x) // 2 :]) > 1:  # it swings around its limit
        late = runs.values[0, -max(2, len(x) // 20) :]
        middle = Forecast(float(late[-2:].mean()), float(late.min()), float(late.max()))
        return Limit(middle, middle, x[-1], gaps[0])
    first = len(x) - (2 if is_exact else 1 + max(1, len(x) // 3))

    def extrapolated(share: float) -> Forecast:
        earlier, last = runs.values[:, [first]], runs.values[:, -1:]
        if is_exact:
            value = float(last.item() + share * (last - earlier).item())
            blur = (1 + 2 * share) * abs(value) * resolution_of(runs.values)
            return Forecast(value, value - blur, value + blur)
        estimate = estimate_of(last + share * (last - earlier), changes.cells.statistic)
        return Forecast(*(float(each[0]) for each in (estimate.value, *estimate.interval)))

    falls = [gap(x[first]) - gap(x[-1]) for gap in gaps]
    if min(falls) <= 0:
        return None
    best, *others = (extrapolated(1 / math.expm1(min(fall, 700))) for fall in falls)
    spread = CAUTION * max(abs(each.estimate - best.estimate) for each in others)
    reach = math.hypot(spread, (best.high - best.low) / 2)
    forecast = Forecast(best.estimate, best.estimate - reach, best.estimate + reach)
    return Limit(extrapolated(0), forecast, x[-1], gaps[0])


def _plausible_gaps(changes: NamedLine) -> list[Gap]:
    """Give the likeliest shape first, and then those that bound it."""
    curve = changes.stretch.curve
    if len(curve.n) < 2 or (changes.misfit and changes.misfit.name == "no-limit"):
        return []
    x, share = np.log(curve.n), 0.0 if changes.cells.is_exact else 0.5
    slope, error = later_slope(x, curve.logs, curve.covariance, share)
    powers = [slope, slope - error, slope + error]
    if len(x) > 2:  # the slope may move as far again as its last point moved it
        earlier, _ = later_slope(x[:-1], curve.logs[:-1], curve.covariance[:-1, :-1], share)
        powers.append(2 * slope - earlier)
    named = [factor.logs_at for factor, _ in changes.factors[:1] if factor.order == 1]
    return [*named, *((lambda at, power=power: power * at) for power in powers)]


def _of_three_grids(x: Floats, values: Floats) -> Limit | None:
    """Follow Celik et al. (2008), whose grids need not be refined by equal factors."""
    from scipy.optimize import brentq  # most verdicts need not wait for this import

    (coarse, fine), (first, second) = np.diff(values), np.diff(x)

    def mismatch(order: float) -> float:
        return math.expm1(order * first) / -math.expm1(-order * second) - coarse / fine

    if not fine or not mismatch(1e-3) < 0 < mismatch(most := 50 / max(first, 1)):
        return None
    order, last = float(brentq(mismatch, 1e-3, most)), float(values[-1])  # type: ignore
    left = float(fine / math.expm1(order * second))
    forecast = Forecast(last + left, last - SAFETY * abs(left), last + SAFETY * abs(left))
    return Limit(Forecast(last, last, last), forecast, x[-1], lambda at: -order * at, order)
