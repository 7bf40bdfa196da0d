"""From rows to a table of runs by checkpoints. docs/logs.md states the rule."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from ..checks.grids import GRID_POINTS, evenly_spaced
from ..core.runs import VALUE, Floats, Runs
from ..core.words import counted, from_to, number
from .merge import Rows, merge
from .records import Choices, Records


@dataclass(frozen=True)
class Aligned:
    runs: Runs
    notes: list[str]
    are_stops_planned: bool  # no missing value can stem from a crash
    dwindles: bool = False  # each row is a run, and there are fewer toward the end


def align(parts: list[Records], choices: Choices, first: float, keeps_all: bool) -> Aligned:
    """`parts` are one group's records, from any number of files. `keeps_all` shared checkpoints."""
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    merged = merge(parts, choices, notes)
    rows = merged.rows
    is_stepwise = parts[0].is_best_so_far
    grid = rows.n[: len(rows.n) // len(rows.starts)]
    if np.array_equal(rows.n, np.tile(grid, len(rows.starts))) and np.all(np.diff(grid) > 0):
        table = rows.values.reshape(-1, len(grid))  # nothing to align
        is_exact = np.ones(table.shape, bool)
    else:
        grid = _grid(rows, first, is_stepwise, keeps_all)
        table, is_exact = _values_at(rows, grid, is_stepwise)
    if merged.are_independent:
        table[~is_exact] = np.nan
    elif not (is_exact | np.isnan(table)).all():
        rule = "holds its last value" if is_stepwise else "is interpolated on log-log scales"
        shared = from_to("n", grid[0], grid[-1])
        notes.append(f"Checkpoints differ between the runs, so {shared} each run {rule}.")
    present = np.sum(~np.isnan(table), axis=0)
    if present.min() < len(table):
        counts = ", ".join(
            f"{count} at {number(x)}" for x, count in zip(grid, present, strict=True)
        )
        notes.append(f"Of {len(table)} runs, there are {counts}.")
    if grid[-1] < 0.95 * (longest := rows.n.max()):
        early = int(np.sum(rows.ends < 0.95 * longest))
        notes.append(
            f"The range ends at {number(grid[-1])}, since {counted(early, 'run')} "
            f"ended before the longest, at {number(longest)}. Check that they did not crash."
        )
    # Rows that dwindle may be runs that crashed, unless each row is known to be a run.
    dwindles = present[-1] < present[0] and bool(np.all(np.diff(present) <= 0))
    is_planned = merged.is_certain or (merged.are_independent and not dwindles)
    x, y = parts[0].labels
    axis = x if x == "1/eps" else "n"
    runs = Runs({axis: grid}, table, {axis: x, VALUE: y}, names=merged.names)
    return Aligned(
        runs, list(dict.fromkeys(notes)), is_planned, merged.are_independent and dwindles
    )


def _grid(rows: Rows, first: float, is_stepwise: bool, keeps_all: bool) -> Floats:
    starts, distinct = rows.starts, np.sort(pd.unique(rows.n))
    lengths, ends = np.diff(starts, append=len(rows.n)), rows.ends
    # Runs that end within a factor of 2 count as finished. Shorter ones are missing later on.
    last = ends[ends >= ends.max() / 2].min()
    if len(distinct) == lengths.max():
        grid = distinct[(distinct >= first) & (distinct > 0)]
        grid = grid[evenly_spaced(np.log(grid))]
        return grid if len(grid) and not keeps_all else distinct
    start = max(
        first, rows.n[starts][ends >= last].max(), distinct[distinct > 0].min(initial=np.inf)
    )
    if not start < last:
        return np.array([last])
    grid = np.geomspace(start, last, GRID_POINTS)
    return np.unique(np.round(grid)) if is_stepwise else grid


def _values_at(rows: Rows, grid: Floats, is_stepwise: bool) -> tuple[Floats, Any]:
    """NaN outside a run's own range; and whether each value was logged at exactly that n."""
    starts = rows.starts
    ends = np.append(starts[1:], len(rows.n))
    table, is_exact = np.empty((len(starts), len(grid))), np.empty((len(starts), len(grid)), bool)
    for column, x in enumerate(grid):
        passed = np.add.reduceat(rows.n <= x * (1 + 1e-12), starts, dtype=np.intp)
        before, after = starts + np.maximum(passed, 1) - 1, np.minimum(starts + passed, ends - 1)
        (n0, n1), (y0, y1) = rows.n[[before, after]], rows.values[[before, after]]
        is_exact[:, column] = is_here = np.isclose(n0, x, rtol=1e-12, atol=0)
        with np.errstate(all="ignore"):
            between = y0 * (y1 / y0) ** (np.log(x / n0) / np.log(n1 / n0))
        holds = is_here | is_stepwise | ~np.isfinite(between) | (y1 == 0)
        is_inside = is_here | ((passed > 0) & (n1 > x)) | ((passed > 0) & np.isinf(y0))
        table[:, column] = np.where(is_inside, np.where(holds, y0, between), np.nan)
    return table, is_exact
