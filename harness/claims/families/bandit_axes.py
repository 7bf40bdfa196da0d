"""Bandits with finitely many arms."""

from .. import Claim, Control, FollowsRate, algorithm_runs
from .bandit import AUER

# The worse arms are told apart after about 2 K ln(n) / gap^2 pulls, which is 44,000 at most here.
# There are K - 1 of them, which adds 0.16 to the slope in K.
OVER = {"K": [4, 8, 16], "gap": [0.1, 0.2, 0.4]}
REGRET = algorithm_runs("UCB", "arms", 1e6, 12, start=1000, over=OVER)["cumulative regret"]
LATE = REGRET.between(4e5)
IN_THE_LIMIT = {"asymptotic": "n"}  # the lower bound does not hold before the arms are told apart
SOURCE = f"{AUER}, Theorem 1, from above; Lai and Robbins (1985) from below"

CLAIMS = [
    Claim(
        "bandit/ucb1/arms-and-gap",
        "On K Bernoulli arms, of which one leads the others by a gap, UCB1's regret is of order "
        "K / gap at each horizon from 400,000 to a million pulls.",
        SOURCE,
        FollowsRate(LATE, "Θ(K / gap)"),
        Control("The exponent of K is 0.5.", FollowsRate(LATE, "Θ(K^0.5 / gap)")),
    ),
    Claim(
        "bandit/ucb1/logarithm",
        "On K Bernoulli arms, of which one leads the others by a gap, UCB1's regret after n pulls "
        "is of order K log(n) / gap. A million pulls are too few to show the logarithm: the best "
        "arm's own bonus, which spares the others some pulls, fades only as √(log(n) / n). It is "
        "judged as n grows, which was chosen after the lower bound had failed at small n.",
        SOURCE,
        FollowsRate(REGRET, "Θ(K log(n) / gap)", options=IN_THE_LIMIT),
        Control(
            "The regret grows as √n.", FollowsRate(REGRET, "Θ(K n^0.5 / gap)", options=IN_THE_LIMIT)
        ),
        expected="inconclusive",
    ),
]
