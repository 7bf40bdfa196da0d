"""Finite differences."""

from functools import partial

from ....algorithms import FiniteDifferences
from .. import Claim, Control, FollowsRate
from ..spheres import CASES, budgets
from .qlr import OFF_CENTRE

QUESTION = "The open question of Rolet (2010), section 11.1"
# One setting serves all four cases. The flattest one has a long transient, and needs the range.
FIXED_WIDTH = {
    case: case.runs(partial(FiniteDifferences, decay=0), budgets(last), 64, stretch=10)
    for case, last in zip(CASES, (1e6, 1e6, 1e6, 1e7), strict=True)
}
SHRINKING = {case: case.runs(FiniteDifferences, budgets(1e6), 32, stretch=10) for case in CASES}
SHARP = FIXED_WIDTH[CASES[0]]["distance"].between(100)

CLAIMS = [
    *(
        Claim(
            f"gradient/rate/{case.name}",
            f"On {case.formula} with the optimum off-centre, finite differences of a fixed width "
            "reach a distance ε in 1/ε² evaluations. This rests on the function's symmetry.",
            QUESTION,
            FollowsRate(runs["distance"].between(100), "O(n^-1/2)"),
            Control(
                "QLR runs instead.",
                FollowsRate(OFF_CENTRE[case]["distance"].between(1000), "O(n^-1/2)"),
            ),
        )
        for case, runs in FIXED_WIDTH.items()
    ),
    Claim(
        "gradient/misses-the-sharp-case",
        f"On {CASES[0].formula} they do no better than 1/ε², where R-EDA needs only 1/ε. So one "
        "setting is optimal in three of the four cases, and not in all.",
        QUESTION,
        FollowsRate(SHARP, "Ω(n^-1/2)"),
        Control("They match R-EDA.", FollowsRate(SHARP, "O~(1/n)")),
    ),
    Claim(
        "gradient/shrinking-width",
        f"On {CASES[3].formula}, Kiefer and Wolfowitz's shrinking width, which needs no symmetry, "
        "costs the rate: the distance falls no faster than n^(-1/3).",
        "Kiefer and Wolfowitz (1952); Fabian (1967)",
        FollowsRate(SHRINKING[CASES[3]]["distance"].between(100), "Ω(n^-1/3)"),
        Control(
            "The width is fixed.",
            FollowsRate(FIXED_WIDTH[CASES[2]]["distance"].between(100), "Ω(n^-1/3)"),
        ),
    ),
]
