"""Is the gain from batches linear up to the VC dimension, and logarithmic beyond?

The gain is measured in bits of precision for each round, between two tolerances several rounds
apart. Counting the rounds from the start would mostly measure rounding.
"""

import math
from dataclasses import replace
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..core.remarks import remark
from ..core.runs import Floats, Runs
from ..core.sharpness import Sight
from ..core.verdict import Cause, Verdict
from ..core.watching import watched
from ..result import Result, undecided, worst_of
from .arrays import as_runs
from .bounds import mean_curve
from .intervals import Estimate, with_error
from .options import RateOptions
from .statistic import linearised
from .thresholds import DEFAULT_ALPHA
from .within import within

# A linear gain must beat 1 + log2(size) by this factor. No steeper logarithm stays below linear.
CLEARANCE = 1.05
STEP = 4  # between the batch sizes of the logarithmic test
LEAST_SPEED = 1.1  # at the largest batch, below which there is no gain to speak of
PASSING_EXPONENT, REFUTING_EXPONENT = 0.25, 0.5  # of the size, in the growth of the gain
MIN_ROUNDS = 3


def estimate_speeds(rounds: Floats, weights: Floats) -> Estimate:
    """Estimate weighted sums of the speeds, which are relative to the first batch size's."""
    means, pulls = linearised(rounds, None)
    means = np.maximum(means, 1e-9)
    speeds, pulls = means[0] / means, pulls[:, :1] / means[0] - pulls / means
    errors = np.linalg.norm(pulls * speeds @ weights.T, axis=0)
    return with_error(weights @ speeds, errors, len(rounds) - 1)


@watched
def check_speed_up(
    batch_sizes: ArrayLike,
    rounds: ArrayLike,
    regime: Literal["linear", "logarithmic"],
    vc_dimension: int,
    *,
    alpha: float = DEFAULT_ALPHA,
) -> Result:
    """Check how much faster a method gets when it makes a batch of queries in each round.

    Args:
        batch_sizes: the sizes that were tried, in increasing order.
        rounds: a row for each run and a column for each batch size. Each entry counts the rounds
            that it took to get from one tolerance to a finer one.
        regime: "linear" needs the sizes 1 and D. It passes if the speed-up at D is at least halfway
            from 1 to D, and more than a logarithmic gain could give. "logarithmic" needs the sizes
            D, 4 D and 16 D, and uses 64 D and so on if given. It passes if there is a gain, which
            in the end grows more slowly than the fourth root of the size.
        vc_dimension: D, the VC dimension of the problem, at which the two regimes meet.
        alpha: the accepted chance of calling a true claim violated.
    """
    options = RateOptions.of(alpha=alpha)
    return judge_speed_up(as_runs(batch_sizes, rounds), regime, vc_dimension, options)


def judge_speed_up(runs: Runs, regime: str, vc_dimension: int, options: RateOptions) -> Result:
    if regime not in ("linear", "logarithmic"):
        raise ValueError(f'regime must be "linear" or "logarithmic", not {regime!r}')
    if np.any(runs.values < 0) or runs.n[0] > runs.n[-1]:
        raise ValueError("the batch sizes must increase, and rounds cannot be negative")
    result = _judge(runs, regime, vc_dimension, options)
    window = (1, vc_dimension) if regime == "linear" else (vc_dimension, runs.n[-1])
    figure = remark("speed-up", runs=runs, window=window)
    result = replace(result, runs=len(runs.values), measured=runs)
    return replace(result, curve=mean_curve(runs), figure=figure)


def _judge(runs: Runs, regime: str, vc_dimension: int, options: RateOptions) -> Result:
    known, steps = runs.n.tolist(), [vc_dimension * STEP**step for step in range(20)]
    steps = steps[:3] + [size for size in steps[3:] if size in known]
    sizes = [1, vc_dimension] if regime == "linear" else steps
    if missing := [size for size in sizes if size not in known]:
        raise ValueError(f"the {regime} test needs a batch size of {missing[0]}")
    table = runs.values[:, [known.index(size) for size in sizes]]
    if not np.isfinite(table).all():
        return undecided(Cause.CENSORED, "unfinished")
    means = table.mean(axis=0)
    if means.min() < MIN_ROUNDS:
        return undecided(Cause.SHORT_RANGE, "few-rounds", rounds=float(means.min()))
    result = (_linear if regime == "linear" else _logarithmic)(table, sizes, options)
    return result.remarking("speeds", sizes=sizes, speeds=(means[0] / means).tolist())


def _at_least(
    table: Floats, last: list[float], least: float, subject: str, options: RateOptions
) -> Result:
    """Hold a weighted sum of the `last` speeds to a lower limit."""
    weights = np.pad(last, (table.shape[1] - len(last), 0))[None]
    runs = Runs({"size": np.arange(1.0 * table.shape[1])}, table)
    return within(subject, estimate_speeds(table, weights), runs, {-1: np.array([least])}, options)


def _linear(table: Floats, sizes: list[int], options: RateOptions) -> Result:
    """Half of the linear gain is the claim. A pass must also beat every logarithm."""
    size = sizes[-1]
    half, logarithm = (1 + size) / 2, CLEARANCE * (1 + math.log2(size))
    result = _at_least(table, [1], half, f"speed-up of a batch of {size}", options)
    if result and not (clear := _at_least(table, [1], logarithm, "speed", options)):
        result = result.withheld(clear.cause or Cause.BLIND_ZONE, "linear-or-not", speed=logarithm)
    found = remark("least-speed", speed=(least := max(half, logarithm)))
    return replace(result, sights=[Sight("difference", max(0.0, size - least), found)])


def _logarithmic(table: Floats, sizes: list[int], options: RateOptions) -> Result:
    halved = replace(options, alpha=options.alpha / 2)

    def slower_than(exponent: float) -> Result:
        subject = f"margin by which the last rise in speed stays below that of size^{exponent:g}"
        growth = STEP**exponent
        return _at_least(table, [-growth, growth + 1, -1], 0.0, subject, halved)

    gains = _at_least(table, [1], LEAST_SPEED, "speed-up of the largest batch", halved)
    refuting, passing = slower_than(REFUTING_EXPONENT), slower_than(PASSING_EXPONENT)
    if passing.verdict == Verdict.VIOLATED:
        passing = passing.withheld(Cause.DRIFT, "still-gaining", exponent=PASSING_EXPONENT)
    found = remark("most-gain", exponent=PASSING_EXPONENT, least=LEAST_SPEED - 1)
    result = worst_of([passing, refuting, gains])
    return replace(result, sights=[Sight("exponent", PASSING_EXPONENT, found)])
