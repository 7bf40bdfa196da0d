"""Does a curve follow its claimed rate?"""

import math
from collections.abc import Mapping
from typing import Any

from numpy.typing import ArrayLike

from ..core.watching import watched
from ..result import Result
from .arrays import as_runs
from .axis import Claim
from .judge import judge_rate
from .options import DEFAULT_MAX_BLIND, Optimum, RateOptions
from .statistic import Statistic
from .thresholds import DEFAULT_ALPHA


@watched
def check_rate(
    n: ArrayLike | Mapping[str, ArrayLike],
    values: ArrayLike,
    claim: Claim | None = None,
    statistic: str | float = "mean",
    *,
    floor: float = 0.0,
    cap: float = math.inf,
    step_base: float | None = None,
    planned_stops: bool = False,
    max_blind: float = DEFAULT_MAX_BLIND,
    alpha: float = DEFAULT_ALPHA,
    exact: bool = False,
    optimum: Optimum = 0.0,
    window: tuple[float, float] | None = None,
    given: Mapping[str, float] | None = None,
    where: str | None = None,
    asymptotic: str | None = None,
    failure: str | None = None,
    tolerance: float = 0.0,
    timing: bool = False,
) -> Result:
    """Judge whether errors or costs follow a claimed rate, such as "O(n^-1/2)".

    The result's `verdict` is "consistent", "violated" or "inconclusive", and its `reason` says what
    was found and what to do next. It is true only if the verdict is consistent.

    Args:
        n: the checkpoints at which the values were taken. They are sizes that grow, or steps such
            as h that go to 0. For the cost of reaching a precision eps, give 1/eps. It is best to
            space them by a constant factor, over four factors of ten. For up to four parameters,
            name each, as in {"n": n, "d": d}. For single runs on no grid, these and `values` are
            flat arrays of one length.
        values: a row for each independent run and a column for each checkpoint, with one more
            dimension for each further parameter. Use +inf for a run that crashed or was cut off,
            and mask a missing entry with `numpy.ma`. NaN is refused. Values may have both signs,
            if the claim is about their mean.
        claim: O, Omega or Theta of a formula, as a book writes it; or a bound with its constants,
            which starts with <= or >=. Without a claim, the rate is named in `formulas`.
        statistic: what is taken over the runs: "mean", "geometric", "median" or a quantile level
            such as 0.9.
        floor: the level at or below which values mean nothing, such as the precision of floats.
        cap: values from this one up count as cut off, as at a limit on time.
        step_base: if the curve is a staircase, how many times longer each step is than the last.
        planned_stops: whether values are missing because runs were stopped at times fixed in
            advance. Otherwise a missing value counts as a crash.
        max_blind: if an exponent that is wrong by more than this would pass too, the verdict is
            inconclusive instead of consistent.
        alpha: the accepted chance of calling a true claim violated.
        exact: whether the method is deterministic, so that `values` is its one curve.
        optimum: the limit of the values, which is subtracted from them. With "unknown", the check
            judges how fast they approach their own limit.
        window: the two ends of the range to fit. The default is the later half of the checkpoints.
        given: the values of the claim's constants, as in {"L": 1, "R": 2}.
        where: the theorem's conditions, such as "n >= 4 d". Other points are not judged.
        asymptotic: an axis such as "n", if the claim is only about the limit in which it grows.
            By default one constant must serve every point of the grid.
        failure: an axis such as "delta" that is a chance of failure. The 1 - delta quantile is
            then judged, and the values need no dimension for that axis.
        tolerance: for a bound with its constants, the share of it by which the confidence
            interval may cross it in a pass.
        timing: whether the values are running times. Only their class is then judged, which tells
            n from n^2 and not from n log n. Any number of repeats will do.
    """
    options = RateOptions(
        Statistic.parse(statistic),
        *(floor, cap, step_base, planned_stops, max_blind, alpha, exact, optimum, window),
        *(given, where, asymptotic, failure, tolerance, timing),
    )
    return judge_rate(as_runs(n, values, exact or timing, failure), claim, options)


def assert_rate(
    n: ArrayLike | Mapping[str, ArrayLike],
    values: ArrayLike,
    claim: Claim,
    statistic: str | float = "mean",
    **options: Any,
) -> Result:
    """Check a rate in a test, with the arguments of `check_rate`, and return the result.

    Raises:
        AssertionError: if the verdict is violated or inconclusive. Its message gives the reason.
    """
    __tracebackhide__ = True  # pytest then points at the caller
    result = check_rate(n, values, claim, statistic, **options)
    if not result:
        lines = [f"{claim} is {result.headline}: {result.reason}", *result.notes]
        raise AssertionError("\n".join(lines))
    return result
