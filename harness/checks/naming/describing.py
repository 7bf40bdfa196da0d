"""A result with no claim, whose slope must not mislead where the curve is no power."""

from dataclasses import replace

import numpy as np

from ...result import Result
from ..axis import ByAxis
from .line import NamedLine
from .product import Product


def described(result: Result, naming: Product) -> Result:
    if (limit := naming.extrapolation) and limit.order:
        slope = -naming.cells.axis.sign * limit.order
        return replace(result, slope=slope, interval=None, orders=[slope], finding=None, details=[])
    if not result.parts:
        return _with_fair_slope(result, naming.main)
    parts = {
        name: _with_fair_slope(part, naming.lines[name]) for name, part in result.parts.items()
    }
    vaguest = naming.vaguest.cells.name
    whole = {"interval": parts[naming.cells.name].interval, "axis_to_extend": vaguest}
    return replace(result, parts=ByAxis(parts), **whole)


def _with_fair_slope(result: Result, line: NamedLine) -> Result:
    """Widen the interval to the formula's exponent; or with none, to all the late slopes."""
    if not (result.interval and line.weighing):
        return result
    x, y, sign = line.weighing.x, line.weighing.y, line.cells.axis.sign
    best = line.factors[0][0] if line.factors else None
    is_power = best is not None and not best.speed and best.order == 1
    slopes = np.array([best.power]) if best and is_power else (np.diff(y) / np.diff(x))
    ends = [*result.interval, *(sign * slopes[len(slopes) // 2 :]).tolist()]
    interval = min(ends), max(ends)
    if line.is_plain and np.allclose(interval, result.interval, atol=0.005):
        return replace(result, interval=interval)
    dropped = ["fitted", *["orders"] * (best is not None and not is_power)]
    details = [each for each in result.details if each.name not in dropped]
    finding = result.finding if line.is_plain else None
    return replace(result, interval=interval, finding=finding, details=details)
