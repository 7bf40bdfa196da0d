"""The exact optimum of noisy optimisation on a grid, by Bellman's equation."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import as_array, as_count
from .posterior import Profile, clipped_square, loss_chances

MAX_WORK = 10**8  # final states times optima


def optimal_squared_distance(
    pool: ArrayLike, optima: ArrayLike, horizon: int, profile: Profile = clipped_square
) -> float:
    """The least mean squared distance to the optimum after `horizon` wins or losses.

    Queries come from `pool`, and the optimum is uniform on `optima`; both are rows in the unit
    cube. The order of observations does not matter, so a state counts each query's two outcomes.
    """
    points, targets = (as_array("the grid", rows).reshape(len(rows), -1) for rows in (pool, optima))  # type: ignore
    horizon, outcomes = as_count("horizon", horizon, least=0, most=1000), 2 * len(points)
    states = math.comb(horizon + outcomes - 1, horizon)
    if states * len(targets) > MAX_WORK or (horizon + 1) ** outcomes >= 2**63:
        raise ValueError(f"this grid has {states:,} final states: shrink the pool or the horizon")
    chances = loss_chances(profile, points, targets)
    digits = (horizon + 1) ** np.arange(outcomes)  # a state is a number in base horizon + 1
    levels = [np.zeros(1, np.int64)]
    for _ in range(horizon):
        levels.append(np.unique(levels[-1][:, None] + digits))

    counts = levels[-1][:, None] // digits % (horizon + 1)
    weights = np.exp(counts @ np.log(np.vstack([chances, 1 - chances]))) / len(targets)
    mass = np.maximum(weights.sum(axis=1), 1e-300)
    values = weights @ np.sum(targets**2, axis=1) - np.sum((weights @ targets) ** 2, axis=1) / mass
    for earlier, later in zip(levels[-2::-1], levels[:0:-1], strict=True):
        after = values[np.searchsorted(later, earlier[:, None] + digits)]
        values = after.reshape(len(earlier), 2, -1).sum(axis=1).min(axis=1)
    return float(values[0])
