"""From runs to the statistic at each point of their grid, once for every source and check.

Nothing is patched or dropped. A point that cannot be used is marked with the cause.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...bounds.rate import Rate
from ..core.remarks import note
from ..core.runs import Floats, Runs, mesh_of
from .axis import Axis
from .checkpoints import chosen_checkpoints, first_on, straightened
from .copies import find_copies
from .differences import changes_of
from .options import RateOptions
from .round_off import before_round_off, is_explained, resolution_of
from .statistic import MEAN, Statistic, counts_of, evening_out, linearised_log, totals_of
from .thresholds import CLEAR, MIN_NONZERO_RUNS, MIN_RUNS


class State(IntEnum):
    USABLE = 0
    HOLE = 1  # nothing was to be measured here
    SPARSE = 2  # too few runs were planned to get here
    ROUND_OFF = 3
    ZERO = 4  # the statistic and most runs are at zero, or at the floor
    THIN = 5  # many runs are at zero, but others may have stalled
    UNCLEAR = 6  # a mean of both signs is lost in its noise
    FAILED = 7
    RAGGED = 8  # a floor that looks like round-off, but lies higher than the precision explains


@dataclass(frozen=True)
class Cells:
    """The statistic on a grid whose axes are in order toward their limits, the main one first."""

    axes: Mapping[str, Axis]
    grids: Mapping[str, Floats]  # with the user's values
    statistic: Statistic
    is_exact: bool
    logs: Floats  # (*grid,)
    pulls: Floats  # (runs, *grid) of each run on the logs
    counts: NDArray[np.intp]  # (*grid,) of the runs that are evidence
    states: NDArray[np.intp]  # (*grid,)
    values: Floats | None = None  # (runs, *grid), unless the logs were derived from other cells
    notes: list[str] = field(default_factory=list)
    fixed: Mapping[str, float] = field(default_factory=dict)  # the axes that it lies across

    @property
    def name(self) -> str:
        return next(iter(self.axes))

    @property
    def axis(self) -> Axis:
        return self.axes[self.name]

    @property
    def x(self) -> Floats:
        """Give the first axis's checkpoints, as a size that grows."""
        return self.axis.turned(self.grids[self.name])

    @property
    def usable_logs(self) -> Floats:
        return np.where(self.states == State.USABLE, self.logs, np.nan)

    @property
    def mesh(self) -> dict[str, Any]:
        return {**self.fixed, **mesh_of(self.grids)}

    def edge(self, name: str) -> "Cells":
        """Give the line nearest to the other axes' limits on which this one is almost whole."""
        counts = np.sum(self.states != State.HOLE, axis=list(self.axes).index(name))
        full = np.argwhere(counts >= 0.8 * counts.max())
        return self.line(name, full[(full / counts.shape).sum(axis=1).argmax()])

    def line(self, name: str, indices: Iterable[Any]) -> "Cells":
        """Give the line along one axis, at these indices of the others."""
        others = [other for other in self.axes if other != name]
        return self.at(dict(zip(others, map(int, indices), strict=True)))

    def slices(self, names: Sequence[str]) -> list["Cells"]:
        """Give the cells at each combination of these axes' values, the farthest first."""
        indices = product(*(range(len(self.grids[name]))[::-1] for name in names))
        return [self.at(dict(zip(names, at, strict=True))) for at in indices]

    def at(self, place: Mapping[str, Any]) -> "Cells":
        """Index some axes. One that gets a single index is left out, and one may get an array."""
        index = tuple(place.get(name, slice(None)) for name in self.axes)
        grids = {name: self.grids[name][at] for name, at in zip(self.axes, index, strict=True)}
        return replace(
            self,
            axes={name: axis for name, axis in self.axes.items() if grids[name].ndim},
            grids={name: grid for name, grid in grids.items() if grid.ndim},
            fixed={**self.fixed, **{name: x.item() for name, x in grids.items() if not x.ndim}},
            logs=self.logs[index],
            pulls=self.pulls[:, *index],
            counts=self.counts[index],
            states=self.states[index],
            values=None if self.values is None else self.values[:, *index],
        )


def in_order(runs: Runs, axes: Mapping[str, Axis], options: RateOptions) -> Runs:
    """Put the axes in this order, each toward its limit, and keep the first within the window."""
    values = runs.values.transpose(0, *(1 + list(runs.axes).index(name) for name in axes))
    grids = {}
    for position, (name, axis) in enumerate(axes.items(), start=1):
        kept = np.flatnonzero(runs.axes[name] > 0)
        order = kept[np.argsort(axis.turned(runs.axes[name][kept]))]
        grids[name] = runs.axes[name][order]
        if not np.array_equal(order, np.arange(values.shape[position])):
            values = values.take(order, axis=position)
    runs = replace(runs, axes=grids, values=values)
    return runs.within(options.window) if options.window else runs


def as_errors(runs: Runs, options: RateOptions) -> Runs:
    """Subtract the optimum, and set each value that is censored or lost in a crash to +inf."""
    is_missing = np.isnan(runs.values)
    is_lost = is_missing & (not (options.planned_stops or runs.are_gaps_planned))
    if len(runs.axes) > 1:  # a grid may have holes, and fewer runs at some settings
        is_lost &= ~(is_missing.all(axis=0) | is_missing.all(axis=1, keepdims=True))
    optimum = options.known_optimum
    errors = runs.values - optimum
    errors[is_lost | (errors >= options.cap)] = np.inf
    return replace(runs, values=errors, subtracted=runs.subtracted + optimum)


def prepare(runs: Runs, axes: Mapping[str, Axis], rate: Rate | None, options: RateOptions) -> Cells:
    """`rate` is what is claimed along the first of the `axes`."""
    runs, axis = in_order(runs, axes, options), next(iter(axes.values()))
    runs, is_exact, notes = without_repeats(runs, options)
    if not is_exact:
        kept = chosen_checkpoints(axis, runs.n, rate, options)
        # The first few are too early for a slope, but a constant must serve there too.
        early = np.flatnonzero(axis.turned(runs.n) < first_on(axis, rate, options))[:10]
        is_late_enough = options.optimum == "unknown" and len(kept) > 1
        runs = _thinned(runs, kept if is_late_enough else np.union1d(early, kept))
    runs = as_errors(runs, options)
    size = abs(runs.subtracted)
    floor = size and size * resolution_of(runs.values + runs.subtracted)
    if options.optimum == "unknown":
        size = np.abs(np.nan_to_num(runs.values[:, -1:], posinf=0)).max(initial=0)
        floor, runs = size * resolution_of(runs.values), changes_of(runs, axis, rate, is_exact)
        notes.append(note("unknown-limit"))
    may_be_signed = is_exact or options.optimum == "unknown" or bool(rate and rate.in_probability)
    values = _signed(runs.values, options.statistic, is_exact, may_be_signed)
    cells = summarised(replace(runs, values=values), axes, is_exact, options)
    if not (is_exact or options.optimum == "unknown") and np.any(runs.values < 0):
        notes.append(note("signed"))
        is_clear = (np.sum(cells.pulls**2, axis=0) < CLEAR**-2) & (cells.counts > 1)
        if np.any((is_clear & (totals_of(values) < 0))[len(cells.logs) // 4 :]):
            raise ValueError(
                "the mean is clearly positive at some checkpoints and clearly negative at others: "
                "give the right optimum, or a window that starts after the change of sign"
            )
    _mark_round_off(cells, rate, floor, options.floor)
    return replace(cells, notes=[*notes, *cells.notes])


def without_repeats(runs: Runs, options: RateOptions) -> tuple[Runs, bool, list[str]]:
    first, count = runs.values[0], len(runs.values)
    are_equal = all(np.array_equal(first, row, equal_nan=True) for row in runs.values[1:])
    if options.exact and not are_equal:
        raise ValueError(f"exact is for one deterministic curve, but these {count} differ")
    is_random = not (options.exact or options.timing)
    notes = [*find_copies(runs.values).notes] if are_equal and is_random else []
    is_exact = options.exact or bool(notes)
    return replace(runs, values=runs.values[:1]) if is_exact else runs, is_exact, notes


def _thinned(runs: Runs, kept: NDArray[np.intp]) -> Runs:
    """A run that fails between two checkpoints counts as failed at the later one."""
    thinned = runs.at(kept)
    if len(kept) > 1 and np.any(np.diff(kept) > 1):
        is_failed = np.isinf(runs.values[:, : kept[-1] + 1])
        thinned.values[:, 1:][np.logical_or.reduceat(is_failed, kept[:-1] + 1, 1)] = np.inf
    return thinned


def _signed(values: Floats, statistic: Statistic, is_exact: bool, may_be_signed: bool) -> Floats:
    """Turn the values so that the statistic ends up positive."""
    if not np.any(values < 0):
        return values
    if statistic == MEAN and not is_exact:
        is_negative = np.sign(totals_of(values[:, values.shape[1] // 2 :])).sum() < 0
        return np.where(np.isfinite(values), -values, values) if is_negative else values
    if not may_be_signed:
        raise ValueError(
            f"a value is negative ({np.nanmin(values):g}), and only a mean can be taken of signed "
            "values: give their sizes, or the right optimum"
        )
    return np.abs(values)


def levels_of(runs: Runs, options: RateOptions) -> Floats | float | None:
    """Give the quantile's level, which a chance of failure sets for each point."""
    if options.failure is None:
        return options.statistic.level
    return 1 - runs.mesh()[options.failure] * np.ones(runs.values.shape[1:])


def summarised(runs: Runs, axes: Mapping[str, Axis], is_exact: bool, options: RateOptions) -> Cells:
    """Take the statistic of runs that are already in order, and are errors."""
    values, statistic, level = runs.values, options.statistic, levels_of(runs, options)
    logs, pulls = linearised_log(values, statistic, level)
    logs = logs + evening_out(statistic, level, counts_of(values), pulls)
    level = None if is_exact else level
    counts, failed, zeros = counts_of(values), np.isinf(values).sum(0), np.sum(values == 0, 0)
    with np.errstate(all="ignore"):
        is_at_floor = np.exp(logs) <= options.floor
        is_unclear = (totals_of(values) < 0) | (values < 0).any(0) & (
            np.sum(pulls**2, 0) > CLEAR**-2
        )
    is_thin = counts - zeros < np.minimum(counts, MIN_NONZERO_RUNS)
    is_thin = is_thin if level is None else zeros > level / 2 * counts
    causes = {
        State.HOLE: counts == 0,
        State.FAILED: failed > (0 if level is None else (1 - level) / 2 * counts),
        State.SPARSE: counts < min(counts.max(initial=0), 1 if options.timing else MIN_RUNS),
        State.ZERO: is_at_floor & (2 * np.sum(values > options.floor, 0) <= counts),
        State.THIN: is_at_floor | is_thin,
        State.UNCLEAR: is_unclear,
    }
    states = np.select(list(causes.values()), list(causes), State.USABLE)
    copies = find_copies(values[:1] if options.timing else values)
    if copies.distinct > 1:
        pulls, counts = pulls * np.sqrt(copies.inflation), np.minimum(counts, copies.distinct)
    notes = [*copies.notes]
    return Cells(axes, runs.axes, statistic, is_exact, logs, pulls, counts, states, values, notes)


def _mark_round_off(cells: Cells, rate: Rate | None, floor: float, given: float) -> None:
    x = straightened(cells.x, rate)
    for place in np.ndindex(cells.logs.shape[1:]):
        known = np.flatnonzero(~np.isnan(cells.logs[:, *place]))
        logs = cells.logs[known, *place]
        end = before_round_off(x[known], logs, floor, cells.is_exact, cells.axis.shrinks)
        is_known = cells.axis.shrinks or is_explained(logs, end, max(floor, given))
        cells.states[known[end:], *place] = State.ROUND_OFF if is_known else State.RAGGED
