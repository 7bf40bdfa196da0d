"""From the arrays that users pass to runs, or to a message that says what is wrong with them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.runs import Floats, Runs

MAX_AXES = 4
MAX_CELLS = 1_000_000
MAX_SETTINGS = 2000  # combinations of all axes but the longest


def as_floats(name: str, values: ArrayLike) -> np.ma.MaskedArray:
    try:
        array = np.ma.array(values, dtype=np.float64, copy=True)  # the caller may reuse its own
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


def require_small_grid(axes: Mapping[str, Floats]) -> None:
    lengths = [len(grid) for grid in axes.values()]
    if not 1 <= len(axes) <= MAX_AXES:
        raise ValueError(f"there may be 1 to {MAX_AXES} axes, and there are {len(axes)}")
    cells = math.prod(lengths)
    if cells > MAX_CELLS or cells > MAX_SETTINGS * max(lengths):
        raise ValueError(
            f"a grid of {' by '.join(map(str, lengths))} is too large: the limits are "
            f"{MAX_CELLS:,} points, and {MAX_SETTINGS:,} combinations of the shorter axes"
        )


def with_axis(values: Any, grids: Mapping[str, Floats], name: str | None) -> Any:
    """Repeat runs along an axis that they do not depend on, if one is named."""
    if name is None:
        return values
    position = 1 + list(grids).index(name)
    return np.expand_dims(values, position).repeat(len(grids[name]), position)


def as_named_runs(
    axes: Mapping[str, ArrayLike], values: ArrayLike, is_one_enough: bool, failure: str | None
) -> Runs:
    grids = {str(name): as_floats(str(name), grid).filled(np.inf) for name, grid in axes.items()}
    for name, grid in grids.items():
        is_flat = grid.ndim == 1 and len(np.unique(grid)) == len(grid) > 0
        if not (is_flat and np.isfinite(grid).all() and grid.min() >= 0):
            raise ValueError(f"the axis {name} must be a flat list of distinct values, 0 or more")
    require_small_grid(grids)
    if failure in grids and np.ndim(values) == len(grids):  # one set of runs serves every chance
        values = with_axis(np.ma.asarray(values), grids, failure)
    if len(grids) == 1:
        runs = as_runs(next(iter(grids.values())), values, is_one_enough=is_one_enough)
        return Runs(grids, runs.values, are_axes_named=True)
    table, shape = np.ma.asarray(values), tuple(len(grid) for grid in grids.values())
    table = table[None] if table.shape == shape else table
    if table.shape[1:] != shape or len(table) < (1 if is_one_enough else 2):
        raise ValueError(
            f"values must have shape (runs, {', '.join(map(str, shape))}) for the axes "
            f"{', '.join(grids)}, and has {np.shape(values)}. A single run needs exact=True"
        )
    if table.dtype.kind == "f":  # a cell that is NaN in every run is a hole in the grid
        is_hole = np.isnan(table.filled(np.nan)).all(axis=0)
        table = np.ma.masked_where(np.broadcast_to(is_hole, table.shape), table)
    return Runs(grids, as_floats("values", table).filled(np.nan), are_axes_named=True)


def as_runs(n: ArrayLike, values: ArrayLike, *, is_one_enough: bool = False) -> Runs:
    grid, table = as_floats("n", n).filled(np.inf), as_floats("values", values).filled(np.nan)
    if grid.ndim != 1 or len(grid) == 0 or not np.isfinite(grid).all() or grid.min() < 0:
        raise ValueError("n must be a flat list of finite checkpoints, none of them negative")
    if not (np.all(np.diff(grid) > 0) or np.all(np.diff(grid) < 0)):
        raise ValueError("n must increase strictly, or decrease strictly if it goes to 0")
    if table.ndim == 1:
        table = table[None]
    if table.ndim != 2 or table.shape[1] != len(grid) or _looks_transposed(table):
        is_transposed = table.ndim == 2 and table.shape[0] == len(grid)
        hint = ": it looks transposed, so pass values.T" if is_transposed else ""
        raise ValueError(
            f"values must have shape (runs, {len(grid)}), a row for each run, "
            f"and has {table.shape}{hint}"
        )
    if len(table) < (1 if is_one_enough else 2):
        raise ValueError(
            f"{'a single run' if len(table) else 'an empty table'} gives no error bar, so no "
            "verdict: pass 8 independent runs or more, one in each row; or exact=True, if "
            "the method is deterministic"
        )
    return Runs({"n": grid}, table)


def _looks_transposed(table: Floats) -> bool:
    """A square table whose trend runs down the rows, and not along them."""
    if table.shape[0] != table.shape[1] or len(table) < 8:
        return False

    def trend(table: Floats) -> float:
        signs = 1.0 * (table[:, 1:] > table[:, :-1]) - (table[:, 1:] < table[:, :-1])
        return abs(float(signs.mean())) * math.sqrt(signs.size)

    return trend(table.T) > 3 and trend(table.T) > 2 * trend(table)
