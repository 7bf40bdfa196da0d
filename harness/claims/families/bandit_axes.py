"""Bandits with finitely many arms."""

import math
from functools import partial

from scipy.optimize import brentq

from .. import Claim, Control, FollowsRate, MatchesValue, algorithm_runs
from .bandit import AUER

# The worse arms are told apart after about 2 K ln(n) / gap^2 pulls, which is 44,000 at most here.
# There are K - 1 of them, which adds 0.16 to the slope in K.
OVER = {"K": [4, 8, 16], "gap": [0.1, 0.2, 0.4]}
REGRET = algorithm_runs("UCB", "arms", 1e7, 12, start=1000, over=OVER)["cumulative regret"]
LATE = REGRET.between(4e6)
EIGHT = algorithm_runs("UCB", "arms:k=8,gap=0.2", 1e6, 24, start=10_000)["cumulative regret"]
SOURCE = f"{AUER}, Theorem 1, from above; Lai and Robbins (1985) from below"


def balanced(bonus: float, n: float) -> float:
    """Give the regret if each worse arm has been pulled until its index is the best arm's."""

    def lead(pulls: float) -> float:
        return math.sqrt(bonus * math.log(n)) * (pulls**-0.5 - (n - 7 * pulls) ** -0.5) - 0.2

    return 7 * 0.2 * float(brentq(lead, 1, n / 8))  # type: ignore


CLAIMS = [
    Claim(
        "bandit/ucb1/arms-and-gap",
        "On K Bernoulli arms, of which one leads the others by a gap, UCB1's regret is of order "
        "K / gap at each horizon from 4 to 10 million pulls. Up to a million, the gap's "
        "exponent had stayed undecided.",
        SOURCE,
        FollowsRate(LATE, "Θ(K / gap)"),
        Control("The exponent of K is 0.5.", FollowsRate(LATE, "Θ(K^0.5 / gap)")),
    ),
    Claim(
        "bandit/ucb1/logarithm",
        "On 8 arms with a gap of 0.2, from 10,000 to a million pulls, UCB1's regret is within 10% "
        "of the value at which all arms' indices are equal. That value tends to 2 (K - 1) ln(n) / "
        "gap. This replaces a claim on the slope, which a million pulls had left undecided.",
        SOURCE,
        MatchesValue(EIGHT, partial(balanced, 2), relative=0.1),
        Control(
            "The bonus has 1.5 for its 2.",
            MatchesValue(EIGHT, partial(balanced, 1.5), relative=0.1),
        ),
    ),
]
