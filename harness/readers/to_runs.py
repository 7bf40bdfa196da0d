"""From one group's long table to its runs at common checkpoints. docs/logs.md states the rule."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.arrays import MAX_SCATTERED, MAX_SETTINGS, require_small_grid
from ..checks.checkpoints import GRID_POINTS, evenly_spaced
from ..checks.copies import find_copies
from ..checks.options import RateOptions
from ..checks.thresholds import MIN_CHECKPOINTS, SCATTERED
from ..core.runs import VALUE, Floats, Runs
from ..core.words import counted, from_to, number
from .merge import merged
from .table import AXIS, Choices, Table, split

SAME_END = 0.95  # of the longest run, from where one with steps of its own did not stop early


def to_runs(table: Table, choices: Choices, options: RateOptions, first: float) -> Runs:
    """`first` is the least checkpoint of any use. What stays NaN was not planned to be run."""
    further, curves = [column for column in table.rows if column.startswith(AXIS)], {}
    names = [table.labels[0], *(column.removeprefix(AXIS) for column in further)]
    if further and _is_scattered(table.rows[["n", *further]]):
        places = dict(zip(names, table.rows[["n", *further]].to_numpy(float).T, strict=True))
        values = choices.errors(table.rows.value.fillna(np.inf).to_numpy())[None]
        return Runs(places, values, {VALUE: table.labels[1]}, True, is_scattered=True)
    for place, rows in split(table.rows, further, MAX_SETTINGS):
        own = merged(replace(table, rows=rows), choices, options.exact)
        own = replace(own, rows=own.rows.assign(value=choices.errors(own.rows.value)))
        curves[place] = runs = _aligned(own, first, keeps_all=bool(options.step_base))
        if (present := np.sum(~np.isnan(runs.values), axis=0)).min() < len(runs.values):
            counts = ", ".join(map("{} at {}".format, present, map(number, runs.n)))
            is_planned = options.planned_stops or own.are_stops_planned
            hint = "" if is_planned else " The others count as crashed, without --planned-stops."
            said = f"Of {len(runs.values)} runs, there are {counts}.{hint}"
            table.notes.extend([said] * (not options.timing))
            runs.values[np.isnan(runs.values)] = np.nan if is_planned else np.inf
    if not further:
        return curves[()]
    n = np.unique(np.concatenate([runs.n for runs in curves.values()]))
    grids = [np.unique(values) for values in zip(*curves, strict=True)]
    require_small_grid(axes := dict(zip(names, [n, *grids], strict=True)))
    most = max(len(runs.values) for runs in curves.values())
    values = np.full((most, *map(len, axes.values())), np.nan)
    for place, runs in curves.items():
        line = values[:, :, *map(int, map(np.searchsorted, grids, place))]
        line[: len(runs.values), np.searchsorted(n, runs.n)] = runs.values
    return Runs(axes, values, {VALUE: table.labels[1]}, are_axes_named=True)


def _is_scattered(places: pd.DataFrame) -> bool:
    """Say whether these are single runs, and not the curves of a few settings."""
    settings = places.iloc[:, 1:].drop_duplicates()
    if len(places) > MAX_SCATTERED or len(places) >= MIN_CHECKPOINTS * len(settings):
        return False
    return len(places) < SCATTERED * math.prod(places.nunique().tolist())


def _aligned(table: Table, first: float, keeps_all: bool) -> Runs:
    rows, notes, (x, y) = table.rows, table.notes, table.labels
    run, n, values = rows.run.array.codes, rows.n.to_numpy(), rows.value.to_numpy(copy=True)
    values[is_failed := ~np.isfinite(values)] = np.inf
    if failed := int(is_failed.sum()) if table.naming == "rows" else len({*run[is_failed]}):
        notes.append(f"{counted(failed, 'run')} failed, with an empty or infinite value: censored.")
    starts = np.flatnonzero(np.append(True, run[1:] != run[:-1]))
    lasts = np.append(starts[1:], len(n)) - 1
    if np.array_equal(n, np.tile(grid := n[: lasts[0] + 1], min(len(starts), len(n) // len(grid)))):
        cells = values.reshape(-1, len(grid))  # nothing to align
    else:
        if (holds := rows.holds.to_numpy()[lasts] & (n[lasts] < n.max())).any():
            early = counted(int(holds.sum()), "run")
            notes.append(f"{early} stopped at a target or a standstill, and each stays there.")
        ends = np.where(holds | np.isinf(values[lasts]), n.max(), n[lasts])
        grid = _grid(n, starts, ends, first, keeps_all)
        grid = np.unique(np.round(grid)) if table.is_best_so_far and not np.any(n % 1) else grid
        cells = _values_at(grid, n, values, starts, ends, table)
    is_named = table.naming in ("shared", "unsure")
    if not is_named and 1 < (distinct := find_copies(cells).distinct) < len(cells):
        notes.append(f"{counted(len(cells) - distinct, 'duplicate run')} were left out.")
        cells = pd.DataFrame(cells).drop_duplicates().to_numpy(copy=True)
    axis, names = x if x == "1/eps" else "n", [*rows.run.array[starts]] if is_named else []
    return Runs({axis: grid}, cells, {axis: x, VALUE: y}, names=names)


def _grid(n: Floats, starts: Any, ends: Floats, first: float, keeps_all: bool) -> Floats:
    distinct = np.sort(pd.unique(n))
    usable = distinct[(distinct >= first) & (distinct > 0)]
    is_shared = len(distinct) == np.diff(starts, append=len(n)).max()
    if is_shared or not len(usable):
        return distinct if keeps_all or not len(usable) else usable[evenly_spaced(np.log(usable))]
    last = ends[ends >= SAME_END * ends.max()].min()
    start = max(first or usable[0], n[starts][ends >= last].max())
    return np.geomspace(start, last, GRID_POINTS) if start < last else np.array([last])


def _values_at(
    grid: Floats, n: Floats, values: Floats, starts: Any, ends: Floats, table: Table
) -> Floats:
    """Give each run's value at each point of the grid, and NaN outside its own range."""
    lasts = np.append(starts[1:], len(n))[:, None] - 1
    passed = np.transpose([np.add.reduceat(n <= x * (1 + 1e-12), starts, dtype=int) for x in grid])
    after = starts[:, None] + passed
    pair = [np.maximum(after - 1, starts[:, None]), np.minimum(after, lasts)]
    (n0, n1), (y0, y1) = n[pair], values[pair]
    is_logged = np.isclose(n0, grid, rtol=1e-12, atol=0)
    is_between = (passed > 0) & (grid <= ends[:, None]) & ~is_logged & (table.naming != "rows")
    with np.errstate(all="ignore"):
        between = y0 * (y1 / y0) ** (np.log(grid / n0) / np.log(n1 / n0))
    stays = is_logged | table.is_best_so_far | ~np.isfinite(between) | (y1 == 0) | (n1 <= grid)
    cells = np.where(is_logged | is_between, np.where(stays, y0, between), np.nan)
    cells[np.isinf(values[lasts[:, 0]]) & (n[lasts[:, 0]] > grid[-1]), -1] = np.inf
    if (is_between & (n1 > grid)).any():
        rule = "holds its last value" if table.is_best_so_far else "is interpolated in logarithms"
        shared = from_to("n", grid[0], grid[-1])
        table.notes.append(f"Checkpoints differ between the runs, so {shared} each run {rule}.")
    return cells
