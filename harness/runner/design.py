"""Where runs are measured: a fixed list for each axis, or a range that can be lengthened."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from ..checks.arrays import as_floats, require_small_grid
from ..checks.axis import Claim, goes_to_zero, parsed
from ..checks.checkpoints import GRID_POINTS
from ..checks.grid_claim import goes_to_one, rate_on_main_axis, with_distances
from ..checks.options import RateOptions
from ..core.runs import Floats
from ..core.words import from_to, listed

FARTHEST = 1e15
EXACT_POINTS, EXACT_PATH_POINTS = 9, 2000


@dataclass(frozen=True)
class Range:
    """From `start` toward the limit."""

    start: float
    end: float
    points: int | None = GRID_POINTS  # None for one in each doubling, as suits a short axis
    spacing: Literal["geometric", "even"] = "geometric"
    farthest: float = FARTHEST
    is_whole: bool = False
    is_from_one: bool = False  # the ends are distances from 1, as for a discount factor
    step: float | None = None  # the factor between the steps of a staircase, each of which gets one
    lengthenings: int = 0  # each doubles the range, or adds one step of a staircase

    @property
    def _factor(self) -> float:
        factor = self.step ** math.ceil(math.log(2, self.step) - 0.01) if self.step else 2.0
        return factor if self.start < self.end else 1 / factor

    def grid(self) -> Floats:
        """A longer range keeps all the checkpoints, so that no run is lost."""
        space = np.geomspace if self.spacing == "geometric" else np.linspace
        doublings = round(abs(math.log2(self.end / self.start)))
        grid = space(self.start, self.end, self.points or min(max(3, doublings), 12) + 1)
        scaled = np.log if self.spacing == "geometric" else np.array
        spacing, added = (np.ptp(scaled(x)) for x in (grid[:2], [self.end, self.end * 2]))
        each = max(1, round(added / spacing / 2))  # further checkpoints are dear, so half as dense
        if self.step:
            steps = np.arange(int(abs(math.log(self.end / self.start, self.step)) + 0.01) + 1)
            signed = -steps if self.start < self.end else steps
            grid = self.end * np.power(self.step, signed, dtype=np.float64)
            each = round(abs(math.log(self._factor, self.step)))
        further = self.end * self._factor ** (np.arange(1, each * self.lengthenings + 1) / each)
        grid = np.concatenate([grid, further])
        return np.unique(
            np.round(grid) if self.is_whole else 1 - grid if self.is_from_one else grid
        )

    def lengthened(self) -> "Range | None":
        longer = replace(self, lengthenings=self.lengthenings + 1)
        end = self.end * self._factor**longer.lengthenings
        return longer if 1 / self.farthest <= end <= self.farthest else None


@dataclass(frozen=True)
class Design:
    """The first axis is the one that a run goes along."""

    axes: Mapping[str, Range | Floats]

    def __post_init__(self) -> None:
        require_small_grid(self.grids)

    @cached_property
    def grids(self) -> dict[str, Floats]:
        return {
            name: axis.grid() if isinstance(axis, Range) else axis
            for name, axis in self.axes.items()
        }

    @property
    def further(self) -> dict[str, Floats]:
        return dict(list(self.grids.items())[1:])

    @property
    def lengthenings(self) -> int:
        return sum(axis.lengthenings for axis in self.axes.values() if isinstance(axis, Range))

    def without(self, name: str | None) -> "Design":
        return Design({k: axis for k, axis in self.axes.items() if k != name}) if name else self

    def covers(self, place: Mapping[str, float]) -> bool:
        return all(
            grid[0] <= place.get(name, grid[0]) <= grid[-1] for name, grid in self.grids.items()
        )

    def lengthened(self, name: str) -> "Design | None":
        axis = self.axes[name]
        longer = axis.lengthened() if isinstance(axis, Range) else None
        if longer is None:
            return None
        try:
            return Design({**self.axes, name: longer})
        except ValueError:
            return None

    def __str__(self) -> str:
        return listed(from_to(name, grid[0], grid[-1]) for name, grid in self.grids.items())


def read_axes(over: Any) -> dict[str, Range | Floats]:
    if not (isinstance(over, Mapping) and over and all(isinstance(name, str) for name in over)):
        raise ValueError(f'over must name each axis, as {{"n": (100, 10_000)}}, not {over!r:.60}')
    return {name: read_axis(name, given) for name, given in over.items()}


def read_axis(name: str, given: Any) -> Range | Floats:
    """A tuple of two ends is a range, and any other sequence is fixed."""
    if callable(given):
        raise ValueError(f"{name} follows the axes, so compute it inside your function, from them")
    values = as_floats(f"the axis {name}", given).filled(np.inf)
    if values.ndim != 1 or len(values) < 2 or not np.all(np.isfinite(values) & (values > 0)):
        raise ValueError(
            f"the axis {name} must be a list of two or more positive numbers, or a range such as "
            f"(100, 10_000), and not {given!r:.60}"
        )
    if len(np.unique(values)) < len(values):
        raise ValueError(f"the axis {name} has a value twice")
    if not (isinstance(given, tuple) and len(given) == 2):
        return np.sort(values)
    if goes_to_one(values):
        return Range(1 - values.min(), 1 - values.max(), farthest=1e9, is_from_one=True)
    start, end = sorted(values.tolist(), reverse=goes_to_zero(name, values))
    return Range(start, end, is_whole=start < end and not np.any(values % 1))


def design_of(
    axes: Mapping[str, Range | Floats],
    path: str | None,
    claim: Claim | None,
    options: RateOptions,
    is_searched: bool = False,
) -> Design:
    """Lay out checkpoints that suit the claim. One run gives all the values along `path`."""
    grids, read = Design(axes).grids, None if claim is None else parsed(claim, axes, options.given)
    reach = {name: math.log(grid[-1] / grid[0]) for name, grid in grids.items()}
    if len(reach) > 1:
        reach[options.failure or ""] = 0.0  # a chance of failure is never the main axis
    first = path or max(reach, key=reach.__getitem__)
    main = first if reach[first] >= max(reach.values()) / 2 else max(reach, key=reach.__getitem__)
    main = next((name for name in axes if name == options.asymptotic), main)
    suited = {first: axes[first], **axes}
    for name, axis in suited.items():
        if isinstance(axis, Range) and name != main:
            suited[name] = replace(axis, points=None)
    rate = rate_on_main_axis(read, with_distances(Design(suited).grids), options)
    if isinstance(axis := suited[main], Range):
        if options.window:  # a longer range would leave the window where it is
            axis = replace(axis, farthest=1.0)
        if options.exact:
            is_dense = main == path and not is_searched
            axis = replace(axis, points=EXACT_PATH_POINTS if is_dense else EXACT_POINTS)
        if rate and rate.exponential:
            spacing = "even" if rate.speed or options.exact else "geometric"
            axis = replace(axis, spacing=spacing)
        if base := options.step_base:
            axis = replace(axis, step=float(base))
        suited[main] = axis
    return Design(suited)
