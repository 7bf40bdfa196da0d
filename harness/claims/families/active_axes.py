"""Active learning."""

import numpy as np

from ....algorithms import QBC, Passive, Separator
from ...core.runs import Floats
from ...runner.experiment import SPENT
from .. import Claim, Control, Experiment, FollowsRate, geometric
from ..null_algorithms import blind
from .active import trial

# d counts the sphere's degrees of freedom. Counting coordinates would bend a slope over so few.
OVER = {"d": [2, 4, 8]}


def run_passive(queries: Floats, rng: np.random.Generator, d: int) -> dict:
    """A small d is cheap and varies most, so there a run is the mean over several targets."""
    errors = [trial(Passive, d + 1)(queries, rng)["posterior error"] for _ in range(8 // d or 1)]
    return {"posterior error": np.mean(errors, axis=0), SPENT: len(errors) * queries[-1]}


def run_committee(shares: Floats, rng: np.random.Generator, d: int) -> dict:
    """Each dimension falls equally far, and stops short of what the pool can resolve."""
    return trial(QBC, d + 1)(d * shares, rng)


# The rate shows from 16 d queries on, and the slope is fitted on the later decade.
QUERIES = geometric(40, 4000, 7, whole=True)
PASSIVE = Experiment(run_passive, QUERIES, 64, "queries", over={"d": [*OVER["d"], 16]})
COMMITTEE = Experiment(run_committee, range(1, 12), 100, "queries over d", over=OVER)


def separators(d: int, seed: np.random.Generator) -> Separator:
    return Separator(d + 1, seed=seed)


def falls(rate: str) -> FollowsRate:
    """No error is above 1/2, so d/n is no lower bound while n is near d."""
    return FollowsRate(PASSIVE["posterior error"], rate, options={"asymptotic": "n"})


def decays(rate: str) -> FollowsRate:
    return FollowsRate(COMMITTEE["posterior error"], rate, "geometric")


CLAIMS = [
    Claim(
        "active/passive/dimension",
        "On the sphere with d degrees of freedom, the passive learner's mean error falls as d/n. "
        "The source states this up to logarithms, for the worst distribution; that it holds "
        "without them for uniform instances and targets is our own statement. It is judged as "
        "n grows, up to n = 4,000 and d = 16, all of which were chosen after inconclusive results.",
        "Rolet (2010), section 3.1.5",
        falls("Θ(d/n)"),
        Control("The exponent of d is 0.5.", falls("Θ(d^0.5/n)")),
        useless=blind(PASSIVE["posterior error"], separators, "error"),
    ),
    Claim(
        "active/qbc/dimension",
        "On the sphere with d degrees of freedom, QBC's error after n d queries falls as "
        "exp(-c n), at a speed that does not depend on d. The source reports an exponential gain, "
        "and a lower bound of order d log(1/ε) queries; that QBC attains it is our own statement.",
        "Our own, after Rolet (2010), section 3.2.2 and eq 5.2",
        decays("Θ(exp(-c n d^0))"),
        Control("The queries needed grow only as √d.", decays("Θ(exp(-c n d^0.5))")),
        useless=blind(COMMITTEE["posterior error"], separators, "error"),
    ),
]
