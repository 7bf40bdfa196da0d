"""The point for which a forecast is asked."""

import math
from collections.abc import Mapping
from numbers import Real

from ..axis import Axis, axis_named


def sizes_at(place: Mapping[str, float], axes: Mapping[str, Axis]) -> dict[str, float]:
    """Turn a point in the user's terms into the size that grows on each axis."""
    given = {axis_named(name, list(axes)): value for name, value in place.items()}
    if len(axes) == len(place) == 1:  # as in a claim, any letter will do
        given = dict(zip(axes, place.values(), strict=True))
    if given.keys() != axes.keys():
        names = ", ".join(f"{name.removeprefix('1/').removeprefix('1-')}=..." for name in axes)
        raise ValueError(f"give one value for each axis, as in predict({names})")
    sizes = {}
    for name, axis in axes.items():
        value = given[name]
        if isinstance(value, Real) and name.startswith("1-"):
            value = 1 - value
        if not (isinstance(value, Real) and 0 < value < math.inf):
            raise ValueError(f"{name} must be a positive number, not {value!r:.40}")
        is_turned = axis.shrinks or (name.startswith("1/") and value < 1)
        sizes[name] = 1 / float(value) if is_turned else float(value)
    return sizes
