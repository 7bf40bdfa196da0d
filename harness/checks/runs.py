"""Runs as the checks take them, and which of their checkpoints are used."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..words import number

Floats = NDArray[np.float64]

FIRST_CHECKPOINT = 10  # below it, ln n is too small for log factors to mean anything
GRID_POINTS = 17
MAX_GRID_POINTS = 25


@dataclass(frozen=True)
class Runs:
    n: Floats  # (checkpoints,) increasing
    values: Floats  # (runs, checkpoints); +inf is censored, and here NaN is missing

    def at(self, checkpoints: NDArray[np.intp] | slice) -> "Runs":
        return Runs(self.n[checkpoints], self.values[:, checkpoints])


def as_floats(name: str, values: ArrayLike) -> np.ma.MaskedArray:
    try:
        array = np.ma.asarray(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a rectangular array of numbers; "
            "where runs differ in length, mask the missing entries with numpy.ma"
        ) from None
    if (is_nan := np.isnan(array.filled(0.0))).any():
        raise ValueError(
            f"{name}{np.argwhere(np.atleast_1d(is_nan))[0].tolist()} is NaN: use +inf for a "
            "crashed or censored run, and a masked entry (numpy.ma) for a missing value"
        )
    return array


def as_runs(n: ArrayLike, values: ArrayLike, *, least_runs: int = 2) -> Runs:
    grid, table = as_floats("n", n).filled(np.inf), as_floats("values", values).filled(np.nan)
    if grid.ndim != 1 or len(grid) == 0 or not np.isfinite(grid).all() or grid.min() < 0:
        raise ValueError("n must be a flat list of finite checkpoints, none of them negative")
    if np.any(np.diff(grid) <= 0):
        raise ValueError("n must increase strictly; for a cost, n is 1/eps")
    if table.ndim == 1:
        table = table[None]
    if table.ndim != 2 or table.shape[1] != len(grid) or _looks_transposed(table):
        is_transposed = table.ndim == 2 and table.shape[0] == len(grid)
        raise ValueError(
            f"values must have shape (runs, {len(grid)}), a row for each run, and has {table.shape}"
            + ": it looks transposed, so pass values.T" * is_transposed
        )
    if len(table) < least_runs:
        raise ValueError(
            f"{'a single run' if len(table) else 'an empty table'} gives no error bar, so no "
            "verdict: pass 8 independent runs or more, one in each row"
        )
    if (is_negative := table < 0).any():
        run, checkpoint = np.argwhere(is_negative)[0].tolist()
        raise ValueError(
            f"values[{run}, {checkpoint}] is negative ({table[run, checkpoint]:g}): a rate needs "
            "errors or costs, so subtract the optimum and leave the noise out"
        )
    return Runs(grid, table)


def _looks_transposed(table: Floats) -> bool:
    """A square table whose trend runs down the rows, and not along them."""
    if table.shape[0] != table.shape[1] or len(table) < 8:
        return False

    def trend(table: Floats) -> float:
        signs = 1.0 * (table[:, 1:] > table[:, :-1]) - (table[:, 1:] < table[:, :-1])
        return abs(float(signs.mean())) * math.sqrt(signs.size)

    return trend(table.T) > 3 and trend(table.T) > 2 * trend(table)


def nearest_checkpoints(n: Floats, targets: Floats) -> NDArray[np.intp]:
    logs = np.log(n)
    return np.searchsorted((logs[1:] + logs[:-1]) / 2, np.log(targets))


def on_geometric_grid(runs: Runs, first: float) -> Runs:
    """Keep a near-geometric grid from `first` on, and thin any other. Values play no part."""
    runs = runs.at(np.flatnonzero((runs.n >= first) & (runs.n > 0)))
    steps = np.diff(np.log(runs.n))
    if len(steps) < 2 or (len(runs.n) <= MAX_GRID_POINTS and steps.max() <= 2 * steps.min()):
        return runs
    targets = np.geomspace(runs.n[0], runs.n[-1], GRID_POINTS)
    return runs.at(np.unique(nearest_checkpoints(runs.n, targets)))


def on_staircase(runs: Runs, step_base: float) -> Runs:
    """One checkpoint in each step of a doubling trick, at the phase of the last."""
    if not 1.1 <= step_base < math.inf:
        raise ValueError(f"step_base must be at least 1.1, not {step_base}")
    runs = runs.at(np.flatnonzero(runs.n >= FIRST_CHECKPOINT))
    if len(runs.n) < 2:
        return runs
    steps = int(math.log(runs.n[-1] / runs.n[0], step_base) + 0.01)
    targets = runs.n[-1] / step_base ** np.arange(steps, -1, -1.0)
    chosen = nearest_checkpoints(runs.n, targets)
    off_phase = np.abs(np.log(runs.n[chosen] / targets)) > 0.1 * math.log(step_base)
    if off_phase.any():
        raise ValueError(
            f"step_base={step_base:g} needs a checkpoint at the same phase of every step, "
            f"but none is near n = {number(targets[off_phase][-1])}"
        )
    return runs.at(chosen)
