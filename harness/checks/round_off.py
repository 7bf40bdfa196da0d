"""Telling round-off from a stall, in any units."""

import numpy as np

from ..core.runs import Floats

TINY = 1e-11  # of the curve's peak, below which even a smooth floor is round-off
FAR = 1e-4  # of the peak, below which a ragged floor is
HALF_DIGITS = 1e-7  # of the peak: a method in double precision may lose half of its digits
CLEARANCE = 30.0  # a value this many times the floor is hardly touched by it
BLOCKS = 20  # of a curve that is given at every step
_EPSILON = float(np.finfo(np.float64).eps)


def resolution_of(values: Floats) -> float:
    """Give the share of their size below which differences between these values mean nothing."""
    sample = np.abs(values.ravel()[:: max(1, values.size // 500)])
    sample = sample[(sample > 1e-30) & (sample < 1e30)]
    mantissas = sample / 10 ** np.floor(np.log10(sample))

    def are_kept(rounded: np.ndarray, exact: Floats) -> bool:
        return bool(len(sample)) and np.allclose(rounded, exact, rtol=8 * _EPSILON, atol=0)

    if are_kept(sample.astype(np.float32), sample):
        return 4 * float(np.finfo(np.float32).eps)
    printed = (10.0**-n for n in range(5, 13) if are_kept(mantissas.round(n), mantissas))
    return max(next(printed, 0.0), 100 * _EPSILON)  # a long sum gathers many roundings


def peaks_of(x: Floats, logs: Floats, blocks: int = BLOCKS) -> np.ndarray:
    edges = np.searchsorted(x, np.linspace(x[0], x[-1], blocks + 1)[1:-1])
    return np.array([b[logs[b].argmax()] for b in np.split(np.arange(len(x)), edges) if len(b)])


def before_round_off(x: Floats, logs: Floats, floor: float, is_exact: bool, shrinks: bool) -> int:
    """Count the points before round-off sets in. `floor` is the level that the precision gives.

    An average hides raggedness, so only an exact curve can show round-off by that.
    """
    peak, end = np.max(logs, where=np.isfinite(logs), initial=-np.inf), len(x)
    if floor and (is_below := logs <= np.log(floor)).any():
        end = is_below.argmax() if np.max(logs[is_below.argmax() :]) < np.log(4 * floor) else end
    end = _before_last_digits(logs[:end], peak) if is_exact else end
    finite = np.flatnonzero(np.isfinite(logs[:end]))
    if len(finite) < 4 or logs[finite].min() > peak + np.log(FAR if is_exact else TINY):
        return int(end)
    if np.isposinf(logs[len(x) // 2 :]).any():
        return int(end)
    kept = finite[peaks_of(x[finite], logs[finite])] if len(finite) > 2 * BLOCKS else finite
    x, y = x[kept], logs[kept]
    falls = -np.diff(y) / np.diff(x)
    for knee in range(2, len(falls)):
        usual, tail = np.median(falls[max(0, knee - 3) : knee]), y[knee + 1 :]
        later = max(falls[knee], (y[knee] - y[-1]) / (x[-1] - x[knee]))
        is_tiny = tail.max() <= peak + np.log(TINY)
        is_far = is_exact and tail[0] <= peak + np.log(FAR) and tail.max() < peak
        has_slowed = usual > 0 and later < (0.8 if is_tiny else 0.5) * usual
        if has_slowed and (is_tiny or (is_far and _is_ragged(x[knee:], y[knee:], shrinks))):
            clear = np.flatnonzero(y[: knee + 1] >= tail[0] + np.log(CLEARANCE))
            return int(kept[max(min(3, knee), clear.max(initial=0))]) + 1
    return int(kept[-1]) + 1 if finite[-1] < end - 1 and y[-1] <= peak + np.log(TINY) else int(end)


def is_explained(logs: Floats, end: int, floor: float) -> bool:
    """Tell whether the level of the points from `end` on is one that the precision can explain."""
    tail, known = logs[end:][~np.isposinf(logs[end:])], logs[np.isfinite(logs)]
    if not (len(tail) and len(known)):
        return True
    is_single = resolution_of(np.exp(np.minimum(known, 700))) > HALF_DIGITS
    highest = max(4 * floor, (FAR if is_single else HALF_DIGITS) * np.exp(min(known.max(), 700)))
    return bool(np.median(tail[len(tail) // 2 :]) <= np.log(highest))


def _before_last_digits(logs: Floats, peak: float) -> int:
    """A superlinear method meets round-off within one step, which then falls short of its order."""
    with np.errstate(all="ignore"):
        falls = -np.diff(logs)
        orders = np.where(falls[:-1] > 0, falls[1:] / falls[:-1], np.nan)
        is_short = (orders[:-1] > 1.3) & (orders[1:] < 0.9 * orders[:-1]) & (falls[1:-1] > 3)
    is_short &= (logs[3:] < peak + np.log(TINY)) & (logs[3:] > peak + np.log(_EPSILON / 1e3))
    return int(is_short.argmax()) + 3 if is_short.any() else len(logs)


def _is_ragged(x: Floats, y: Floats, shrinks: bool) -> bool:
    """A stall, a lower order and a divergence all end smoothly, even after a dip."""
    if len(y) <= 4 and shrinks:  # dividing by h makes round-off rise before it looks ragged
        return bool(np.diff(y).max() > 0.1)
    bends = np.diff(np.diff(y) / np.diff(x)) * np.mean(np.diff(x))
    return len(bends) > 1 and bends.min() < -0.1 < 0.1 < min(bends.max(), abs(bends[-3:]).max())
