"""Finite differences."""

from functools import partial

from ....algorithms import FiniteDifferences
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate
from ..spheres import CASES, budgets
from .es import SETTING, SPHERES

QUESTION = "The open question of Rolet (2010), section 11.1"
# The flattest case has a long transient, and needs the range.
LAST = dict(zip(CASES, (1e6, 1e6, 1e6, 1e7), strict=True))
# One setting serves all four cases.
FIXED_WIDTH = {
    case: case.runs(partial(FiniteDifferences, decay=0), budgets(last), 64, stretch=10)
    for case, last in LAST.items()
}
FIXED = {case: runs["distance"].between(100) for case, runs in FIXED_WIDTH.items()}
SHARP = CASES[0]
SHRINKING = Experiment(Trial(FiniteDifferences, SPHERES), budgets(1e6), 200, "evaluations")

CLAIMS = [
    *(
        Claim(
            f"gradient/rate/{case.name}",
            f"On {case.formula} with the optimum off-centre, finite differences of a fixed width "
            "reach a distance ε in 1/ε² evaluations. This rests on the function's symmetry.",
            QUESTION,
            FollowsRate(distance, "O(n^-1/2)"),
            Control("The exponent is -3/4.", FollowsRate(distance, "O(n^-3/4)")),
        )
        for case, distance in FIXED.items()
    ),
    Claim(
        "gradient/misses-the-sharp-case",
        f"On {SHARP.formula} they need 1/ε² evaluations, no more and no fewer, where R-EDA needs "
        "only 1/ε. So one setting is optimal in three of the four cases, and not in all.",
        QUESTION,
        FollowsRate(FIXED[SHARP], "Θ(n^-1/2)"),
        Control("The exponent is -1/4.", FollowsRate(FIXED[SHARP], "Θ(n^-1/4)")),
    ),
    Claim(
        "gradient/shrinking-width",
        f"{SETTING}, Kiefer and Wolfowitz's shrinking width, which needs no symmetry, "
        "costs the rate: the distance falls as n^(-1/3), and no faster. This function was "
        "chosen after a flatter one had stayed in its transient.",
        "Kiefer and Wolfowitz (1952); Fabian (1967)",
        FollowsRate(SHRINKING["distance"].between(100), "Θ(n^-1/3)"),
        Control(
            "The exponent is -0.55.", FollowsRate(SHRINKING["distance"].between(100), "O(n^-0.55)")
        ),
    ),
]
