"""The thesis's open problems."""

import math

import numpy as np

from ....algorithms import planned_errors
from ....bounds import covering
from ...core.runs import Floats
from .. import Beats, Claim, Control, Experiment, FollowsRate, StaysBetween, geometric
from .batch.bisection import worst_rounds

QUESTION = "The open question of Rolet (2010), section"
CLASSES = "On random classes of 12 hypotheses over 6 instances, with 2 queries planned exactly"
BITS = 44


def run_middle(ratios: Floats, rng: np.random.Generator, d: int) -> dict:
    sizes = (d * ratios).astype(int).tolist()
    speeds = [worst_rounds(d, 2**-BITS, 1) / worst_rounds(d, 2**-BITS, size) for size in sizes]
    sauer = [math.log2(covering.sauer(size, d)) for size in sizes]
    return {"speed-up over log₂ of Sauer's sum": np.divide(speeds, sauer)} | {
        "speed-up over the batch size": np.divide(speeds, sizes)
    }


def random_class(rng: np.random.Generator) -> tuple[np.ndarray, Floats]:
    return rng.integers(2, size=(12, 6)), rng.dirichlet(np.full(12, 5.0))


def run_wrong_prior(inverse_divergences: Floats, rng: np.random.Generator) -> dict:
    """The prior is tilted at random, by as much as gives each divergence to second order."""
    table, truth = random_class(rng)
    tilt, least = rng.normal(size=12), planned_errors(table, 2, prior=truth) @ truth
    tilt = (tilt - tilt @ truth) / math.sqrt((tilt - tilt @ truth) ** 2 @ truth)
    priors = (truth * np.exp(tilt * math.sqrt(2 / each)) for each in inverse_divergences)
    losses = [planned_errors(table, 2, prior=prior) @ truth - least for prior in priors]
    return {"added error": np.maximum(losses, 0)}


def run_worst_case(grid: Floats, rng: np.random.Generator) -> dict:
    table, prior = random_class(rng)
    usual, careful = (
        planned_errors(table, 2, prior=prior, worst_case=each) for each in (False, True)
    )
    rise, fall = (careful - usual) @ prior, usual.max() - careful.max()
    return {"rise of the mean error": rise, "fall of the worst error": fall}


MIDDLE = Experiment(run_middle, [1, 2, 4, 8, 16], 1, "batch size over d", over={"d": [2, 4, 8, 16]})
WRONG = Experiment(run_wrong_prior, geometric(10, 1000, 7), 3000, "1/KL")["added error"]
CAREFUL = Experiment(run_worst_case, [2], 600, "queries")

CLAIMS = [
    Claim(
        "open/speed-up",
        "On boxes in dimensions 2 to 16, with batches of λ from d to 16 d, bisection's speed-up is "
        "between half and all of log₂ of Sauer's sum, which is about d log₂(e λ / d).",
        f"{QUESTION} 11.2",
        StaysBetween(MIDDLE["speed-up over log₂ of Sauer's sum"], 0.5, 1, "all"),
        Control(
            "The speed-up stays between λ/2 and λ.",
            StaysBetween(MIDDLE["speed-up over the batch size"], 0.5, 1, "all"),
        ),
    ),
    Claim(
        "open/wrong-prior",
        f"{CLASSES}, a wrong prior adds a mean error of the order of its Kullback-Leibler "
        "divergence from the true one.",
        f"{QUESTION} 11.3",
        FollowsRate(WRONG, "Θ(1/n)"),
        Control("It adds the divergence's square root.", FollowsRate(WRONG, "Θ(n^-1/2)")),
    ),
    Beats(
        CAREFUL["rise of the mean error"],
        CAREFUL["fall of the worst error"],
        ("rise of the mean", "fall of the worst"),
    ).claimed(
        "open/worst-case",
        f"{CLASSES}, planning for the worst case lowers the worst error by more than it raises the "
        "mean error.",
        f"{QUESTION} 11.3",
    ),
]
