"""The built-in functions' means, in the one form that compiled loops read."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, as_point
from ..jit import inlined, uncompiled

FEW_AXES = 12  # up to which Python takes less time than a call to compiled code
SPHERE, PEAK, HIDDEN_PEAK, TWO_SINES = range(4)


class Landscape(NamedTuple):
    """The mean is min(ceiling, gamma * r^p + c), where the shape says what the radius r is."""

    shape: int
    optimum: Floats  # (dim,)
    stretch: Floats  # (dim, dim), or (0, 0) for none
    p: float
    c: float
    gamma: float
    ceiling: float = math.inf
    skew: float = 0.0  # the share by which an offset counts less on the negative side


@inlined
def radius(landscape: Landscape, x: Floats) -> float:
    optimum, stretch, total = landscape.optimum, landscape.stretch, 0.0
    for axis in range(len(x)):
        offset = x[axis] - optimum[axis]
        if len(stretch):
            offset = 0.0
            for other in range(len(x)):
                offset += stretch[axis, other] * (x[other] - optimum[other])
        if landscape.skew and offset < 0.0:
            offset *= 1.0 - landscape.skew
        total = total + offset * offset if landscape.shape == SPHERE else max(total, abs(offset))
    return math.sqrt(total) if landscape.shape == SPHERE else total


@inlined
def profile(landscape: Landscape, r: float) -> float:
    # The usual powers are spared a call to pow.
    if landscape.p == 1.0:
        raised = r
    elif landscape.p == 2.0:
        raised = r * r
    else:
        raised = r**landscape.p
    return min(landscape.ceiling, landscape.gamma * raised + landscape.c)


@inlined
def _decoy(landscape: Landscape, x: Floats) -> float:
    """A broad, smooth basin half a box away from the optimum."""
    farthest = 0.0
    for axis in range(len(x)):
        farthest = max(farthest, abs(x[axis] - (landscape.optimum[axis] + 0.5) % 1.0))
    return min(1.0, 0.4 + 2.4 * farthest**2)


@inlined
def mean_at(landscape: Landscape, x: Floats) -> float:
    if landscape.shape == TWO_SINES:
        return 0.5 - 0.5 * math.sin(13.0 * x[0]) * math.sin(27.0 * x[0])
    mean = profile(landscape, radius(landscape, x))
    return min(mean, _decoy(landscape, x)) if landscape.shape == HIDDEN_PEAK else mean


_plain_mean: Any = uncompiled(mean_at)


def mean_in_python(landscape: Landscape) -> Callable[[ArrayLike], float]:
    """Give `mean_at` for a point that is yet to be checked, by whichever way is quicker."""
    dim = len(landscape.optimum)
    is_simple = dim <= FEW_AXES and not len(landscape.stretch) and landscape.p < 10
    in_floats = landscape._replace(optimum=landscape.optimum.tolist(), stretch=())

    def mean(x: Any) -> float:
        if not (type(x) is np.ndarray and x.shape == (dim,) and x.dtype == float):
            x = as_point("x", x, dim)
        # Python's floats would raise where they overflow.
        if is_simple and math.hypot(*(values := x.tolist())) < 1e20:
            return float(_plain_mean(in_floats, values))
        return mean_at(landscape, as_point("x", x, dim))

    return mean
