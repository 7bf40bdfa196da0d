"""Every number that a verdict on a rate depends on, apart from the model's prior.

docs/method.md explains them, and docs/textbook.md measures what the main ones are worth.
"""

from typing import NamedTuple

import numpy as np


class Margins(NamedTuple):
    """Three levels of the excess, which is the slope that goes against the claim."""

    tolerance: float  # a violation needs an excess that is surely above this
    leeway: float  # a pass needs an estimate of at most this,
    resolution: float  # and an excess that is surely below this


RANDOM = Margins(0.03, 0.045, 0.10)
EXACT = Margins(0.05, 0.15, 0.25)  # the orders of numerical methods lie half a unit apart
SHORT = Margins(0.20, 0.25, 0.40)  # lower-order terms bend an axis such as d from 2 to 32
PACE = Margins(0.20, 0.20, 0.25)  # for the power beta in exp(-c n^beta)
TIMING = Margins(0.50, 0.40, 0.70)  # caches add 0.1 to 0.3, and more over a short stretch
ORDER = Margins(0.05, 0.1, 0.2)  # as shares of ln q in rho^(q^n)
SHORT_DECADES, LONG_DECADES = 1.2, 3.0  # between these, a further axis's margins narrow evenly
HALF_ORDER = 0.47  # even a short axis must not take the square root of d for its logarithm

NIGHTLY_ERROR_BUDGET = 0.01  # the chance of any false violation, shared by a night's claims
DEFAULT_ALPHA = 0.01  # the same, for a check that stands alone
PASSING_ALPHA = 0.05  # needs no sharing, since a green night needs every claim to pass
# The model's chance that a violated claim holds after all. It counts transients that most curves
# lack, so at this level true claims of the textbook study are violated less than 1% of the time.
DOUBT = 0.025
# A violation must also show in the later half, by so many standard errors, and even if this share
# of its bend toward the claim goes on.
AGREEING, BENDING = 1.2, 0.3

# While runs can be added, the last stretch of this length in ln n must agree with a verdict. It
# must break the claim by so many standard errors, or be so many below FAR times the resolution.
END, END_BREAKS, END_HOLDS, FAR = 2.4, 2.0, 1.5, 2.5
# The relative errors at the last checkpoints that allow a verdict then, and a longer range.
TO_DECIDE, TO_LENGTHEN = 0.15, 0.1
# While the range can grow, a violation needs a further excess of this share of the resolution, and
# must outlast so many repeats of the curve's bend.
SLOW_FADE, FURTHER_BENDS = 0.7, 2.0

MIN_RUNS = 8
MIN_NONZERO_RUNS = 10
CLEAR = 4.0  # standard errors from zero, from which a logarithm can be trusted
MIN_CHECKPOINTS, MIN_DECADES, MIN_DECADES_IF_STEEP = 7, 2.0, 1.5
MIN_CHOSEN_CHECKPOINTS, MIN_CHOSEN_DECADES = 4, 0.9  # for step sizes, or in the user's window
MIN_FURTHER_CHECKPOINTS, MIN_FURTHER_DECADES = 3, 0.55
EFFECTIVE_RUNS, EFFECTIVE_SHARE = 12, 0.2  # a mean needs one of the two
LOG_ODDS, SURE_LOG_ODDS = 20.0, 1000.0  # for a missing logarithm, to stop a pass and to refute
RISE = 2.0  # the factor by which a ratio must grow, to refute without an excess along an edge
SLOW = 0.25  # an exponent up to which growth is easily taken for a logarithm plus a constant
ROUGH = 0.1  # bumps of this size in the logarithm, and well above the noise, make a curve rough
FLAT = 0.05  # a log-log slope that counts as a stall
FAR_FALL = 100.0  # the factor that tells a curve that speeds up from one that nears a zero
NEARLY_ALL = 0.9  # the share of curves that must pass, where each has a constant of its own
LEANING = 0.15  # an estimated excess with which one of an axis's two curves stops the other's pass
HIDDEN = 0.2  # the share of its full slope that a term must show somewhere on the grid
RUNS_BEYOND_QUANTILE = 10  # that a chance of failure needs
ROUNDING = 1e-9  # relative; a bound that is attained must not fail by its last digits
LOOSE = 10.0  # the factor from which a bound with its constants is not tight

LISTED, MOST_LISTED = 0.98, 8  # formulas are listed until they hold this share of the weight
ASTRAY = 0.1  # no formula fits a curve whose slope at the end is still so far from it
MIN_NAMING_RUNS = 3
SCATTERED = 0.2  # single runs that fill less than this share of their grid lie on none
POINTS_FOR_EACH_AXIS = 10  # that scattered runs need


def margins_of(is_exact: bool, decades: float | None = None) -> Margins:
    """Give the main axis's margins; or a further one's, which spans so many decades."""
    fine = EXACT if is_exact else RANDOM
    if decades is None:
        return fine
    ends = SHORT_DECADES, LONG_DECADES
    return Margins(*(float(np.interp(decades, ends, p)) for p in zip(SHORT, fine, strict=True)))


def require_alpha(alpha: float) -> None:
    if not 0 < alpha <= PASSING_ALPHA:
        raise ValueError(f"alpha must be positive and at most {PASSING_ALPHA}, not {alpha}")
