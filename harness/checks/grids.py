"""Which checkpoints are used. The values play no part in that."""

import math

import numpy as np
from numpy.typing import NDArray

from ...bounds.rate import Rate
from ..core.runs import Floats
from ..core.words import number
from .axis import Axis
from .options import RateOptions

FIRST_CHECKPOINT = 10  # below it, ln n is too small for log factors to mean anything
GRID_POINTS = 17
MAX_GRID_POINTS = 25
Indices = NDArray[np.intp]


def geometric(first: float, last: float, points: int = 17, *, whole: bool = False) -> Floats:
    """Checkpoints evenly spaced on the log scale; with `whole`, rounded to distinct integers."""
    grid = np.geomspace(first, last, points)
    return np.unique(np.round(grid)) if whole else grid


def first_checkpoint(rate: Rate | None, is_any_welcome: bool) -> float:
    """Where small values are welcome, a claim's logarithms must still be positive."""
    if not (is_any_welcome or (rate and rate.exponential)):
        return FIRST_CHECKPOINT
    if rate and rate.loglog_power:
        return 4
    return 2 if rate and (rate.log_power or rate.soft) else 0


def first_on(axis: Axis, rate: Rate | None, options: RateOptions) -> float:
    is_any_welcome = axis.shrinks or axis.is_further or options.exact or bool(options.window)
    return first_checkpoint(rate, is_any_welcome)


def chosen_checkpoints(axis: Axis, n: Floats, rate: Rate | None, options: RateOptions) -> Indices:
    """Choose among checkpoints that are in order toward their limit."""
    x, first = axis.turned(n), first_on(axis, rate, options)
    if options.step_base is not None and not axis.is_further:
        return on_staircase(x, first, options.step_base)
    is_even = rate and (rate.speed or (rate.exponential and options.exact))
    return on_even_grid(x, first) if is_even else on_geometric_grid(x, first)


def nearest(x: Floats, targets: Floats) -> Indices:
    return np.searchsorted((x[1:] + x[:-1]) / 2, targets)


def _nearest(n: Floats, targets: Floats) -> Indices:
    return nearest(np.log(n), np.log(targets))


def on_even_grid(n: Floats, first: float) -> Indices:
    kept = np.flatnonzero((n >= first) & (n > 0))
    if len(kept) <= MAX_GRID_POINTS:
        return kept
    return kept[np.unique(nearest(n[kept], np.linspace(*n[kept[[0, -1]]], num=GRID_POINTS)))]


def on_geometric_grid(n: Floats, first: float) -> Indices:
    """Keep a near-geometric grid from `first` on, and thin any other."""
    kept = np.flatnonzero((n >= first) & (n > 0))
    steps = np.diff(np.log(n[kept]))
    if len(steps) < 2 or (len(kept) <= MAX_GRID_POINTS and steps.max() <= 2 * steps.min()):
        return kept
    return kept[np.unique(_nearest(n[kept], np.geomspace(*n[kept[[0, -1]]], num=GRID_POINTS)))]


def on_staircase(n: Floats, first: float, step_base: float) -> Indices:
    """One checkpoint in each step of a doubling trick, at the phase of the last."""
    kept = np.flatnonzero((n >= first) & (n > 0))
    if len(kept) < 2:
        return kept
    steps = int(math.log(n[-1] / n[kept[0]], step_base) + 0.01)
    targets = n[-1] / step_base ** np.arange(steps, -1, -1.0)
    chosen = kept[_nearest(n[kept], targets)]
    off_phase = np.abs(np.log(n[chosen] / targets)) > 0.1 * math.log(step_base)
    if off_phase.any():
        raise ValueError(
            f"step_base={step_base:g} needs a checkpoint at the same phase of every step, "
            f"but none is near n = {number(targets[off_phase][-1])}"
        )
    return chosen
