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
    """Space checkpoints evenly on the log scale. With `whole`, they are distinct integers."""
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
    is_any_welcome = axis.shrinks or axis.is_further or options.exact or options.timing
    return first_checkpoint(rate, is_any_welcome or bool(options.window))


def straightened(n: Floats, rate: Rate | None) -> Floats:
    """Give the scale on which the rate's logarithm is a straight line."""
    return n**rate.stretch if rate and rate.exponential else np.log(n)


def chosen_checkpoints(axis: Axis, n: Floats, rate: Rate | None, options: RateOptions) -> Indices:
    """Choose among checkpoints that are in order toward their limit."""
    x = axis.turned(n)
    kept = np.flatnonzero((x >= first_on(axis, rate, options)) & (x > 0))
    if options.step_base is not None and not axis.is_further and len(kept) > 1:
        return kept[_on_staircase(x[kept], options.step_base)]
    is_even = rate and (rate.speed or (rate.exponential and options.exact))
    if is_even and len(kept) <= MAX_GRID_POINTS:
        return kept
    return kept[evenly_spaced(x[kept] if is_even else np.log(x[kept]))]


def _nearest(x: Floats, targets: Floats) -> Indices:
    return np.searchsorted((x[1:] + x[:-1]) / 2, targets)


def evenly_spaced(x: Floats) -> Indices:
    """Keep a short grid that is about even, and thin any other."""
    steps = np.diff(x)
    if len(steps) < 2 or (len(x) <= MAX_GRID_POINTS and steps.max() <= 2 * steps.min()):
        return np.arange(len(x))
    return np.unique(_nearest(x, np.linspace(x[0], x[-1], GRID_POINTS)))


def _on_staircase(n: Floats, step_base: float) -> Indices:
    """Take one checkpoint in each step of a doubling trick, at the phase of the last."""
    targets = n[-1] / step_base ** np.arange(
        int(math.log(n[-1] / n[0], step_base) + 0.01), -1, -1.0
    )
    chosen = _nearest(np.log(n), np.log(targets))
    off_phase = np.abs(np.log(n[chosen] / targets)) > 0.1 * math.log(step_base)
    if off_phase.any():
        raise ValueError(
            f"step_base={step_base:g} needs a checkpoint at the same phase of every step, "
            f"but none is near n = {number(targets[off_phase][-1])}"
        )
    return chosen
