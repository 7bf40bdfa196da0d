"""Moves for a cell of the sphere that is far longer than wide, where a billiard only rattles.

The uniform law on the cell is the direction of a Gaussian restricted to its cone. Slice sampling
along any fixed lines keeps that law, so the lines can follow the cell's own axes.
"""

import math

import numpy as np

from ..inputs import Floats
from ..jit import kernel
from ..vectors import add_multiple, dot, fill_gaussian, normalise

ROUND = np.zeros((0, 0))


def axes_if_thin(walls: Floats, inside: Floats, length: float) -> Floats:
    """The axes of the ellipsoid at the analytic centre, unless moves of `length` span it."""
    identity = np.eye(len(inside))

    def barrier_rows(point: Floats) -> Floats:
        return np.vstack([walls / np.maximum(walls @ point, 1e-17)[:, None], identity])

    across = barrier_rows(inside) @ (identity - np.outer(inside, inside))
    if np.linalg.svd(across, compute_uv=False)[-2] * length > 1:
        return ROUND
    point = inside * math.sqrt(len(walls))
    for _ in range(200):  # damped Newton on |x|^2 / 2 - sum of log(wall . x)
        rows = barrier_rows(point)
        step = np.linalg.lstsq(rows, np.append(np.ones(len(walls)), -point), rcond=0)[0]
        if (decrement := np.linalg.norm(rows @ step)) < 0.3:
            break
        point = point + step / (1 + decrement)
    return np.ascontiguousarray(np.linalg.svd(barrier_rows(point), full_matrices=False)[2])


@kernel
def slide(
    point: Floats, scratch: Floats, walls: Floats, axes: Floats, rng: np.random.Generator
) -> None:
    fill_gaussian(scratch, rng)
    add_multiple(point, math.sqrt(dot(scratch, scratch)) - 1.0, point)
    for turn in range(2 * len(axes)):
        axis = axes[turn % len(axes)]
        along = dot(point, axis)
        reach = math.sqrt(along**2 + 2.0 * rng.standard_exponential())
        low, high = -reach - along, reach - along
        for wall in walls:
            height, rise = max(0.0, dot(wall, point)), dot(wall, axis)
            if rise > 0.0:
                low = max(low, -height / rise)
            elif rise < 0.0:
                high = min(high, -height / rise)
        add_multiple(point, low + (high - low) * rng.random(), axis)
    normalise(point)
