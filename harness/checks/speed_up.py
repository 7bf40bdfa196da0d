"""Is the gain from batches linear up to the VC dimension, and logarithmic beyond?

The gain is measured in bits of precision for each round, between two tolerances several rounds
apart. Counting the rounds from the start would mostly measure rounding.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from ..words import number
from .contrasts import judge_estimate
from .curve import RESAMPLES
from .limits import Estimate
from .runs import Floats, as_runs
from .verdict import DEFAULT_ALPHA, Result, Verdict, t_quantile

LEAST_EFFICIENCY = 0.5  # "linear" is an order of magnitude: enough runs would refute exactly 1
STEP = 4  # between the batch sizes of the logarithmic test
LARGEST_RATIO = 2.0  # of successive gains: 1 if logarithmic, 2 for a square root, 4 if linear
MIN_ROUNDS = 3


def bootstrapped(rounds: Floats, of_mean_rounds: Callable[[Floats], Floats]) -> Estimate:
    rng, runs = np.random.default_rng(0), len(rounds)
    resamples = [rounds[rng.integers(runs, size=runs)].mean(axis=0) for _ in range(RESAMPLES)]
    error = np.std([of_mean_rounds(np.maximum(means, 1e-9)) for means in resamples], axis=0, ddof=1)
    value = of_mean_rounds(rounds.mean(axis=0))
    return Estimate(value, lambda side, alpha: value + side * t_quantile(runs - 1, alpha) * error)


def check_speed_up(
    batch_sizes: ArrayLike,
    rounds: ArrayLike,
    regime: Literal["linear", "logarithmic"],
    vc_dimension: int,
    *,
    alpha: float = DEFAULT_ALPHA,
) -> Result:
    """`rounds` is (runs, batch sizes): the rounds from one tolerance to a finer one.

    With D the VC dimension, "linear" needs the sizes 1 and D, and at least half of D times the
    sequential speed at D. "logarithmic" needs D, 4 D, 16 D and perhaps more: each step must gain,
    but less than twice what the step before it did.
    """
    if regime not in ("linear", "logarithmic"):
        raise ValueError(f'regime must be "linear" or "logarithmic", not {regime!r}')
    runs = as_runs(batch_sizes, rounds)
    known, steps = runs.n.tolist(), [vc_dimension * STEP**step for step in range(20)]
    sizes = (
        [1, vc_dimension]
        if regime == "linear"
        else steps[:3] + [s for s in steps[3:] if s in known]
    )
    if missing := [size for size in sizes if size not in known]:
        raise ValueError(f"the {regime} test needs a batch size of {missing[0]}")
    table = runs.values[:, [known.index(size) for size in sizes]]
    if not np.isfinite(table).all():
        return Result(Verdict.INCONCLUSIVE, "Some runs never reached the finer tolerance.")
    if (fewest := table.mean(axis=0).min()) < MIN_ROUNDS:
        reason = f"Only {number(fewest)} rounds lie between the tolerances: set them farther apart."
        return Result(Verdict.INCONCLUSIVE, reason)

    def efficiency(means: Floats) -> Floats:
        return means[:1] / (vc_dimension * means[1:])

    def margins(means: Floats) -> Floats:
        gains = np.diff(means[0] / means)
        return np.concatenate([gains, LARGEST_RATIO * gains[:-1] - gains[1:]])

    if regime == "linear":
        estimate, least, subject = bootstrapped(table, efficiency), LEAST_EFFICIENCY, "efficiency"
    else:
        estimate, least, subject = bootstrapped(table, margins), 0.0, "margin"
    limits = {-1: np.full(len(estimate.value), least)}
    result = judge_estimate(estimate, limits, subject, None, len(table), alpha)
    speeds = table.mean(axis=0)[0] / table.mean(axis=0)
    words = (
        f"Batches of {', '.join(map(str, sizes))} have the speeds {', '.join(map(number, speeds))}."
    )
    if regime == "logarithmic":
        words += " The margins are each gain, then twice each gain less the next."
        if result and estimate.value.min() <= 0:
            return Result(Verdict.INCONCLUSIVE, f"{words} One of them is exactly zero.")
    return Result(result.verdict, f"{words} {result.reason}")
