"""The checks that keep their constants: envelope, value, probability and ordering.

Values have a row for each run, and may have a column for each checkpoint.
"""

from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..core.runs import Floats, Runs
from ..core.watching import watched
from ..result import Result
from .arrays import as_floats
from .bounds import judge_limits, judge_ordering, judge_probability, judge_value
from .options import RateOptions
from .statistic import MEAN, WORST, Statistic
from .thresholds import DEFAULT_ALPHA


@watched
def check_envelope(
    n: ArrayLike,
    values: ArrayLike,
    bound: ArrayLike,
    side: Literal["upper", "lower"] = "upper",
    statistic: str | float = "mean",
    *,
    alpha: float = DEFAULT_ALPHA,
    tolerance: float = 0.0,
) -> Result:
    """Check that a statistic of the runs stays below, or above, a bound with known constants.

    Args:
        n: the checkpoints, such as sample sizes.
        values: a row for each independent run, and a column for each checkpoint.
        bound: one number, or one for each checkpoint.
        side: "upper" if the values should stay below the bound, and "lower" if above.
        statistic: "mean", "geometric", "median" or a quantile level such as 0.9. With "all",
            every single run must keep the bound, which suits exact values and sure bounds.
        alpha: the accepted chance of calling a true claim violated.
        tolerance: the share of the bound, such as 0.05, by which the confidence interval may cross
            it in a pass. A bound that is exactly tight needs one, or it stays inconclusive.
    """
    if side not in ("upper", "lower"):
        raise ValueError(f'side must be "upper" or "lower", not {side!r}')
    runs, limit = _as_runs("values", values, n), 1 if side == "upper" else -1
    options = RateOptions(Statistic.parse(statistic), alpha=alpha, tolerance=tolerance)
    return judge_limits(runs, {limit: _as_row("bound", bound, runs)}, options)


@watched
def check_value(
    values: ArrayLike,
    target: ArrayLike,
    tolerance: ArrayLike,
    *,
    n: ArrayLike | None = None,
    is_exact: bool = False,
    alpha: float = DEFAULT_ALPHA,
) -> Result:
    """Check that the mean of the runs is within `tolerance` of `target`.

    Args:
        values: one value for each independent run, or a row of them with one for each checkpoint.
        target: one number, or one for each checkpoint.
        tolerance: the largest difference allowed, in the units of the values.
        n: the checkpoints, if there are several.
        is_exact: every single value must be within the tolerance, and not only their mean.
        alpha: the accepted chance of calling a true claim violated.
    """
    runs = _as_runs("values", values, n)
    centre, margin = _as_row("target", target, runs), _as_row("tolerance", tolerance, runs)
    return judge_value(runs, centre, margin, RateOptions(WORST if is_exact else MEAN, alpha=alpha))


@watched
def check_probability(
    failed: ArrayLike, delta: ArrayLike, *, n: ArrayLike | None = None, alpha: float = DEFAULT_ALPHA
) -> Result:
    """Check that a run fails with a probability of at most `delta`.

    Args:
        failed: true or false for each independent run, or a row with one for each checkpoint.
        delta: the probability allowed, as one number or one for each checkpoint.
        n: the checkpoints, if there are several.
        alpha: the accepted chance of calling a true claim violated.
    """
    runs = _as_runs("failed", failed, n)
    return judge_probability(runs, _as_row("delta", delta, runs), RateOptions(MEAN, alpha=alpha))


@watched
def check_ordering(
    lower: ArrayLike, higher: ArrayLike, *, n: ArrayLike | None = None, alpha: float = DEFAULT_ALPHA
) -> Result:
    """Check that `lower` has a smaller mean than `higher`, at every checkpoint.

    Args:
        lower: one value for each independent run, or a row of them with one for each checkpoint.
        higher: the same for the other method. Runs are compared in pairs, so row i of both must
            come from the same problem instance.
        n: the checkpoints, if there are several.
        alpha: the accepted chance of calling a true claim violated.
    """
    first, second = _as_runs("lower", lower, n), _as_runs("higher", higher, n)
    return judge_ordering(first, second, RateOptions(MEAN, alpha=alpha))


def _as_runs(name: str, values: ArrayLike, n: ArrayLike | None) -> Runs:
    table = as_floats(name, values).filled(np.inf)  # a missing value counts as censored
    grid, shape = as_floats("n", [] if n is None else n).filled(np.inf).ravel(), table.shape
    if table.ndim < 2:
        table = table.reshape((1, -1) if len(grid) > 1 else (-1, 1))
    if table.ndim != 2 or table.size == 0 or len(grid) not in (0, table.shape[1]):
        hint = ": it looks transposed" * (len(table) == len(grid) > 0)
        columns = len(grid) or "checkpoints"
        raise ValueError(f"{name} must have shape (runs, {columns}), and has {shape}{hint}")
    return Runs({"n": grid} if len(grid) else {"column": np.arange(1.0 * table.shape[1])}, table)


def _as_row(name: str, values: ArrayLike, runs: Runs) -> Floats:
    row = as_floats(name, values).filled(np.inf).ravel()
    if len(row) not in (1, len(runs.n)) or not np.isfinite(row).all():
        raise ValueError(f"{name} must be one finite number, or one for each checkpoint")
    return np.broadcast_to(row, len(runs.n))
