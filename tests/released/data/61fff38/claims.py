"""Claims of a user's own."""

from ratecheck.harness.claims import (
    Claim,
    Control,
    Erratum,
    Experiment,
    FollowsRate,
    StaysBelow,
    geometric,
)


def decay(n, rng, d=1):
    return {"error": rng.uniform(0.95, 1.05, len(n)) * d / n}


GRID = geometric(10, 1e4, whole=True)[::2]
ERROR = Experiment(decay, GRID, runs=12)["error"]
IN_TWO = Experiment(decay, GRID, runs=12, over={"d": [1, 2, 4, 8]})["error"]
CLAIMS = [
    Claim(
        "mine/rate",
        "The error is of order d/n.",
        "Folklore",
        FollowsRate(IN_TWO, "Theta(d/n)"),
        Control("It is of order d/n^2.", FollowsRate(IN_TWO, "O(d/n^2)")),
        replaces=["mine/order"],
    ),
    Claim(
        "mine/envelope",
        "The error is at most 2/n.",
        "Folklore",
        StaysBelow(ERROR, lambda n: 2 / n),
        Control("It is at most 1/(2n).", StaysBelow(ERROR, lambda n: 0.5 / n)),
    ),
    Claim(
        "mine/erratum",
        "The error is of order 1/n^2.",
        "A misprint",
        FollowsRate(ERROR, "O(n^-2)"),
        Control("It is of order 1/n.", FollowsRate(ERROR, "O(1/n)")),
        expected="violated",
        finding=Erratum("1/n^2", "1/n", "The square is a slip."),
    ),
]
