"""Claims of a user's own."""

from ratecheck.harness.claims import Claim, Control, Experiment, FollowsRate, StaysBelow, geometric


def decay(n, rng):
    return {"error": rng.uniform(0.95, 1.05, len(n)) / n}


ERROR = Experiment(decay, geometric(10, 1e4, whole=True)[::2], runs=12)["error"]
CLAIMS = [
    Claim(
        "mine/rate",
        "The error is of order 1/n.",
        "Folklore",
        FollowsRate(ERROR, "Theta(1/n)"),
        Control("It is of order 1/n^2.", FollowsRate(ERROR, "O(n^-2)")),
    ),
    Claim(
        "mine/envelope",
        "The error is at most 2/n.",
        "Folklore",
        StaysBelow(ERROR, lambda n: 2 / n),
        Control("It is at most 1/(2n).", StaysBelow(ERROR, lambda n: 0.5 / n)),
    ),
]
