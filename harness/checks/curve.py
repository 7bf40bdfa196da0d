"""The stretch of one line of cells that can be used, as a curve on the log scale."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ...bounds.rate import Rate
from ..core.remarks import Remark, remark
from ..core.runs import Curve, Floats
from .checkpoints import GRID_POINTS, MAX_GRID_POINTS, chosen_checkpoints, first_on, straightened
from .differences import turns
from .model import steadied
from .options import RateOptions
from .prepare import Cells, State
from .round_off import peaks_of
from .thresholds import MIN_CHECKPOINTS
from .timing import with_caches

_VANISHED = (State.ZERO, State.THIN, State.UNCLEAR)


@dataclass(frozen=True)
class Stretch:
    whole: Cells  # the line, before the data could cut it
    used: Cells
    curve: Curve
    hides: set[int]  # the sides, +1 for upper, on which the lost part might break a claim
    remarks: list[Remark]

    @property
    def is_cut(self) -> bool:
        return bool(np.any(self.whole.states != State.USABLE))

    @property
    def typical_runs(self) -> int:
        """Give the geometric mean of the numbers of runs in the later half."""
        counts = self.used.counts[window_start(len(self.used.counts)) :]
        return round(math.exp(np.log(counts).mean()))

    def steady(self, options: RateOptions) -> Curve:
        """Give the curve with the covariance that the model is to assume."""
        if options.timing:
            return with_caches(self.curve)
        covariance = steadied(self.curve.covariance, self.used.counts)
        return replace(self.curve, covariance=covariance, runs=self.typical_runs)


def stretch_of(line: Cells, rate: Rate | None, options: RateOptions) -> Stretch:
    """Take the longest stretch of usable points, and say what the others may hide."""
    options = replace(options, exact=line.is_exact)
    first = first_on(line.axis, rate, options)
    line = line.at({line.name: np.flatnonzero((line.states != State.HOLE) & (line.x >= first))})
    states, shown, remarks = line.states, line.grids[line.name], []
    if line.is_exact and len(states) > 2 * MAX_GRID_POINTS:  # an oscillation may touch zero
        is_touch = (states == State.ZERO) & np.append(states[1:] == State.USABLE, False)
        line = line.at({line.name: np.flatnonzero(~is_touch)})
        states, shown = line.states, line.grids[line.name]
    gaps = np.concatenate([[-1], np.flatnonzero(states != State.USABLE), [len(states)]])
    longest = len(gaps) - 2 - int(np.diff(gaps)[::-1].argmax())
    start, end = int(gaps[longest]) + 1, int(gaps[longest + 1])
    for name, index in [("starts-late", start - 1), ("ends-early", end)]:
        if 0 <= index < len(states):
            cause = State(states[index]).name.lower()
            remarks.append(remark(name, cause=cause, at=shown[index], floor=options.floor))
    lost, hides = states[min(end, len(states) // 2) :], set()
    if np.isin(lost, _VANISHED).any():  # unless it ends at the bottom, it could hold a stall too
        hides = {-1} if lost[-1] in (State.ZERO, State.ROUND_OFF) else {-1, +1}
    hides |= {+1} if State.FAILED in lost or State.RAGGED in lost else set()

    used = line.at({line.name: slice(start, end)})
    if line.is_exact or len(used.x) > MAX_GRID_POINTS:
        spread = chosen_checkpoints(line.axis, shown[start:end], rate, options)
        is_thinned = len(used.x) > max(len(spread), GRID_POINTS)
        oscillates = is_thinned and turns(used.logs[len(used.x) // 4 :]) > 1
        used = _peaks(used, rate) if oscillates else used.at({line.name: spread})
        remarks += [remark("peaks")] * oscillates
    is_vanishing = end < len(states) and states[end] in (State.ZERO, State.THIN)
    curve = Curve(
        "exact" if line.is_exact else line.statistic.name,
        used.x,
        used.logs,
        used.pulls.T @ used.pulls,
        int(used.counts.min(initial=line.counts.max(initial=0))),
        float(np.exp(line.logs[end])) if is_vanishing else None,
    )
    return Stretch(line, used, curve, hides, remarks)


def _peaks(line: Cells, rate: Rate | None) -> Cells:
    """In each of a few blocks, take the point that stands highest above the curve's trend."""
    x = straightened(line.x, rate)
    later = peaks_of(x, line.logs)[GRID_POINTS // 3 :]
    heights = line.logs - np.polyfit(x[later], line.logs[later], 1)[0] * x
    peaks = peaks_of(x, heights, GRID_POINTS // 2 + 1)
    # Each slides along the trend to an even grid, which keeps the points well apart.
    middles = np.searchsorted(x, np.linspace(x[0], x[-1], 2 * len(peaks) + 1)[1::2])
    middles, first = np.unique(middles, return_index=True)
    logs = line.logs[middles] + heights[peaks[first]] - heights[middles]
    return replace(line.at({line.name: middles}), logs=logs)


def window_start(points: int) -> int:
    """Say where the later half begins. A searched window would hide a stall."""
    return (points - 1) // 2 if points >= MIN_CHECKPOINTS else 0


def slope_weights(x: Floats, first: int = 0, last: int | None = None) -> Floats:
    """Give weights whose product with y is the least-squares slope of y on a part of x."""
    weights, kept = np.zeros(len(x)), slice(first, last and last + 1)
    weights[kept] = x[kept] - x[kept].mean()
    return weights / (weights @ weights)


def later_slope(
    x: Floats, y: Floats, covariance: Floats, share: float = 0.5
) -> tuple[float, float]:
    """Give the least-squares slope on the last share of a curve, and its standard error."""
    weights = slope_weights(x, min(int((1 - share) * (len(x) - 1)), len(x) - 2))
    return float(weights @ y), math.sqrt(abs(weights @ covariance @ weights))
