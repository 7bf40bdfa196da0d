"""The worst ratio to a claim over the other axes, as one line that the model can judge."""

from dataclasses import replace

import numpy as np

from ..core.runs import Floats
from .prepare import Cells, State


def envelope(cells: Cells, claimed: Floats, name: str, side: int) -> Cells:
    """Give the logarithm of that ratio along one axis, as a line through its last point.

    Each half of the runs chooses the point that the other half measures. Otherwise noise alone
    would make the largest ratio rise.
    """
    position = list(cells.axes).index(name)

    def rows(array: np.ndarray, first: int = 0) -> np.ndarray:
        moved = np.moveaxis(array, first + position, first)
        return moved.reshape(*moved.shape[: first + 1], -1)

    states = rows(np.where(np.isnan(claimed), State.HOLE, cells.states))
    is_usable, pulls, along = states == State.USABLE, rows(cells.pulls, 1), np.arange(len(states))
    ratios = np.where(is_usable, rows(np.nan_to_num(cells.logs) - claimed), -side * np.inf)
    shift = 2 * pulls[::2].sum(axis=0)  # the even runs' estimate, less that of all the runs
    by_even, by_odd = ((side * (ratios + sign * shift)).argmax(axis=1) for sign in (1, -1))
    logs = ((ratios - shift)[along, by_even] + (ratios + shift)[along, by_odd]) / 2
    is_even = np.arange(len(pulls))[:, None] % 2 == 0
    breaking = (State.FAILED,) if side > 0 else (State.ZERO, State.THIN)
    is_open = is_usable.any(axis=1) & ~np.isin(states, breaking).any(axis=1)
    last = int(np.flatnonzero(is_open).max(initial=0))
    worst = np.unravel_index((side * ratios[last]).argmax(), np.delete(cells.logs.shape, position))
    return replace(
        cells.line(name, worst),
        logs=logs,
        pulls=np.where(is_even, pulls[:, along, by_odd], pulls[:, along, by_even]),
        counts=rows(cells.counts)[along, by_even],
        states=np.where(is_open, State.USABLE, states.max(axis=1)),
        values=None,
    )
