"""A recommendation for optimisers that have none which is fit for noise."""

import math
from typing import Any

import numpy as np

from ...algorithms.inputs import Floats

CENTRES = 200  # of the neighbourhoods that are compared, spread evenly over the run
POOLED = (
    "The recommendation pools the trials: it is the centre of the neighbourhood whose mean loss "
    "has the lowest upper confidence bound."
)


class History:
    """The points that an optimiser tried, and their losses."""

    def __init__(self, bounds: Any) -> None:
        self._bounds = np.array(bounds, float)
        self._points: list[Floats] = []
        self._losses: list[float] = []

    def __len__(self) -> int:
        return len(self._losses)

    def add(self, x: Floats, loss: float) -> None:
        self._points.append(np.array(x, float))
        self._losses.append(loss)

    def luckiest(self) -> Floats:
        """Give the first point with the lowest loss, or the box's centre if there is none yet."""
        return self._points[np.argmin(self._losses)] if self else self._bounds.mean(axis=1)

    def pooled(self) -> Floats:
        """A neighbourhood is the k trials nearest to one of them, for any k.

        It fits no model, so it adds nothing to what the optimiser knows of the function's shape.
        """
        if len(self) < 2:
            return self.luckiest()
        points, losses = np.array(self._points), np.array(self._losses)
        scaled = points / np.diff(self._bounds).ravel()
        centres = np.linspace(0, len(self) - 1, min(CENTRES, len(self))).astype(int)
        # Neighbours differ by little but noise. The less of it, the smaller the pools.
        gaps = losses[centres] - losses[[_neighbour(scaled, centre) for centre in centres]]
        noise = math.sqrt(np.mean(gaps**2) / 2)
        sizes = np.arange(1, len(self) + 1)
        margins = noise * np.sqrt(2 * math.log(len(self)) / sizes)

        def best_around(centre: int) -> tuple[float, Floats]:
            order = _squared_distances(scaled, centre).argsort()
            bounds = losses[order].cumsum() / sizes + margins
            return bounds.min(), points[order[: bounds.argmin() + 1]].mean(axis=0)

        return min(map(best_around, centres), key=lambda pool: pool[0])[1]


def _squared_distances(points: Floats, centre: int) -> Floats:
    offsets = points - points[centre]
    return np.einsum("ij,ij->i", offsets, offsets)


def _neighbour(points: Floats, centre: int) -> int:
    """Find the nearest other trial. Among repeats of one point, that is the nearest in time."""
    distances = _squared_distances(points, centre)
    distances[centre] = np.inf
    tied = np.flatnonzero(distances == distances.min())
    return int(tied[np.abs(tied - centre).argmin()])
