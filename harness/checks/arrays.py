"""From the arrays that users pass to runs, or to a message that says what is wrong with them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..core.runs import Floats, Runs

MAX_AXES = 4
MAX_CELLS = 1_000_000
MAX_SCATTERED = 20_000
MAX_SETTINGS = 2000  # combinations of all axes but the longest


def as_floats(name: str, values: ArrayLike, has_holes: bool = False) -> np.ma.MaskedArray:
    try:
        array = np.ma.array(values, dtype=np.float64, copy=True)  # the caller may reuse its own
    except (TypeError, ValueError):
        raise ValueError(
            f"{name} must be a rectangular array of numbers; "
            "where runs differ in length, mask the missing entries with numpy.ma"
        ) from None
    if has_holes and array.ndim:  # a cell that is NaN in every run is a hole in the grid
        array[np.broadcast_to(np.isnan(array.filled(np.nan)).all(axis=0), array.shape)] = (
            np.ma.masked
        )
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


def as_runs(
    n: ArrayLike | Mapping[str, ArrayLike],
    values: ArrayLike,
    is_one_enough: bool = False,
    failure: str | None = None,
) -> Runs:
    named = n if isinstance(n, Mapping) else {"n": n}
    if 1 < len(named) <= MAX_AXES and {*map(np.shape, named.values())} == {np.shape(values)}:
        return _scattered(named, values)
    grids = {str(name): _as_axis(str(name), grid, len(named) == 1) for name, grid in named.items()}
    if named is n:
        require_small_grid(grids)
    if failure in grids and np.ndim(values) == len(grids):  # one set of runs serves every chance
        values = with_axis(np.ma.asarray(values), grids, failure)
    table, shape = as_floats("values", values, len(grids) > 1), tuple(map(len, grids.values()))
    table = (table[None] if table.ndim == len(shape) else table).filled(np.nan)
    if table.shape[1:] != shape or _looks_transposed(table):
        hint = ": it looks transposed, so pass values.T" * (table.shape[:-1] == shape)
        raise ValueError(
            f"values must have shape (runs, {', '.join(map(str, shape))}), a row for each run, "
            f"and has {np.shape(values)}{hint}"
        )
    if len(table) < (1 if is_one_enough else 2):
        raise ValueError(
            f"{'a single run' if len(table) else 'an empty table'} gives no error bar, so no "
            "verdict: pass 8 independent runs or more, one in each row; or exact=True, if "
            "the method is deterministic"
        )
    return Runs(grids, table, are_axes_named=named is n)


def _scattered(axes: Mapping[str, ArrayLike], values: ArrayLike) -> Runs:
    places = {str(name): as_floats(str(name), x).filled(np.inf).ravel() for name, x in axes.items()}
    if np.size(values) > MAX_SCATTERED or not np.isfinite([*places.values()]).all():
        raise ValueError(f"scattered runs need finite places, and at most {MAX_SCATTERED:,}")
    row = as_floats("values", values).filled(np.inf).reshape(1, -1)
    return Runs(places, row, are_axes_named=True, is_scattered=True)


def _as_axis(name: str, values: ArrayLike, is_alone: bool) -> Floats:
    grid = as_floats(name, values).filled(np.inf)
    if grid.ndim != 1 or len(grid) == 0 or not np.isfinite(grid).all() or grid.min() < 0:
        raise ValueError(f"{name} must be a flat list of finite checkpoints, none of them negative")
    steps = np.diff(grid if is_alone else np.sort(grid))
    if not (np.all(steps > 0) or np.all(steps < 0)):
        raise ValueError(f"{name} must increase strictly, or decrease strictly if it goes to 0")
    return grid


def _looks_transposed(table: Floats) -> bool:
    """Say whether a square table's trend runs down the rows, and not along them."""
    if table.shape != (len(table), len(table)) or len(table) < 8:
        return False

    def trend(table: Floats) -> float:
        signs = 1.0 * (table[:, 1:] > table[:, :-1]) - (table[:, 1:] < table[:, :-1])
        return abs(float(signs.mean())) * math.sqrt(signs.size)

    return trend(table.T) > 3 and trend(table.T) > 2 * trend(table)
