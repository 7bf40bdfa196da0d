"""How many runs each point gets. It follows from a formula for their cost, and never the clock."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..checks.axis import parsed
from ..checks.grid_claim import GridClaim, axes_of, with_distances
from ..checks.options import RateOptions
from ..core.runs import Floats, mesh_of

Counts = NDArray[np.intp]  # of runs, with the grid's shape
Grids = Mapping[str, Floats]
Places = Sequence[Mapping[str, float]]  # each fixes some of the axes

TAPER = 16  # the most runs at a cheap point for each at the dearest, since every call has overhead
ASIDE = 0.25  # the share of its runs that a point gets if the verdict does not hang on it
POWER = 1 / 3  # of the ratio of costs, by which a cheap point gets more runs


@dataclass(frozen=True)
class Cost:
    """What one run costs at each point. A path costs as much as its dearest point."""

    formula: str | None  # by default it is the size of the first axis: n, or 1/h
    options: RateOptions
    is_path: bool

    def at(self, grids: Grids) -> Floats:
        grids = with_distances(grids)
        mesh, axes = mesh_of(grids), axes_of(grids, RateOptions.of())
        if self.formula is None:
            first = next(iter(grids))
            return axes[first].turned(mesh[first]) * np.ones([*map(len, grids.values())])
        try:
            read = GridClaim.of(parsed(f"O({self.formula})", grids, self.options.given), axes)
        except ValueError:
            read = None
        if read is None or read.unknowns or np.isnan(logs := read.logs(mesh)).any():
            raise ValueError(
                f'cost must be a positive formula in {", ".join(grids)}, such as "n^3", and not '
                f"{self.formula!r:.60}"
            )
        return np.exp(np.clip(logs, -300, 300))

    def of(self, counts: Counts, costs: Floats) -> float:
        if not self.is_path:
            return float(np.sum(counts * costs))
        order = np.argsort(costs, axis=0, kind="stable")
        steps = np.diff(np.take_along_axis(costs, order, 0), axis=0, prepend=0)
        return float(np.sum(np.take_along_axis(counts, order, 0) * steps))


def along_paths(counts: Counts, costs: Floats) -> Counts:
    """Give each checkpoint the runs of the dearer ones too, since their paths pass through it."""
    order = np.argsort(costs, axis=0, kind="stable")[::-1]
    passing = np.maximum.accumulate(np.take_along_axis(counts, order, 0))
    return np.take_along_axis(passing, np.argsort(order, axis=0), 0)


def shares_of(costs: Floats, grids: Grids, doubted: Places) -> Floats:
    """Give each point's runs for each one at the dearest.

    A slope is a weighted sum of the curve, so its variance is least for its cost where the runs go
    as 1/sqrt(cost), as in multilevel Monte Carlo (Giles, 2008). The model gives the early points
    less weight, since they may be a transient, so the power here is smaller.
    """
    mesh, matters = mesh_of(grids), np.full(costs.shape, not doubted)
    for place in doubted:
        is_there = np.ones(costs.shape, bool)
        for name in mesh.keys() & place.keys():
            is_there &= np.isclose(mesh[name], place[name], 1e-9, 0)
        matters |= is_there
    return np.minimum((np.nanmax(costs) / costs) ** POWER, TAPER) * np.where(matters, 1, ASIDE)
