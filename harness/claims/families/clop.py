"""CLOP."""

from ....algorithms import CLOP
from .. import Claim, Control, FollowsRate
from ..spheres import CASES, budgets
from .qlr import OFF_CENTRE

RATE = "O(n^-1/3)"  # CLOP has no proved rate: this one only says that there is no floor
RUNS = {case: case.runs(CLOP, budgets(1e6), 40, stretch=10) for case in CASES}

CLAIMS = [
    Claim(
        f"clop/converges/{case.name}",
        f"On {case.formula} with the optimum off-centre, CLOP's simple regret keeps falling, at "
        "least as fast as n^(-1/3).",
        "Coulom (2011)",
        FollowsRate(RUNS[case]["simple regret"].between(100), RATE),
        Control(
            f"QLR runs instead, on {CASES[0].formula}.",
            FollowsRate(OFF_CENTRE[CASES[0]]["simple regret"].between(1000), RATE),
        ),
    )
    for case in CASES
]
