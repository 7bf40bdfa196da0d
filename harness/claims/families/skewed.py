"""Which rates survive on a function that is not symmetric."""

from functools import partial

from ....algorithms import CLOP, HCT, QLR, FiniteDifferences
from ...core.runs import Floats
from ...runner.experiment import Measure
from ...runner.names import Factory
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FailsRarely, FollowsRate, geometric
from ..spheres import CASES, budgets
from .hct import stairs
from .hoo import sup_norm_to
from .race import BERNSTEIN, hasty, stand_ins
from .reda import DELTA, run_blind_cuts, short_runs

QUADRATIC = CASES[2]
SETTING = f"On {QUADRATIC.formula} with negative offsets halved"
SOURCE = "Our own"
SKEWED = partial(QUADRATIC.spheres(), skew=0.5)


def regrets(optimizers: Factory, grid: Floats, runs: int, skew: float = 0.5) -> Measure:
    trial = Trial(optimizers, partial(SKEWED, skew=skew), jumps=True, shares_rng=True)
    return Experiment(trial, grid, runs, "evaluations")["simple regret"]


def stalls(name: str, words: str, optimizers: Factory, spread: float) -> Claim:
    def floor(skew: float) -> FollowsRate:
        spheres = partial(SKEWED, skew=skew, spread=spread)
        trial = Trial(optimizers, spheres, jumps=True, shares_rng=True)
        runs = Experiment(trial, geometric(1e5, 1e7, 9, whole=True), 32, "evaluations")
        return FollowsRate(runs["simple regret"], "Θ(1)")

    return Claim(
        f"skewed/{name}",
        f"{SETTING}, the regret of {words} stops falling: that rate rests on symmetry.",
        SOURCE,
        floor(skew=0.5),
        Control("The function is symmetric.", floor(skew=0)),
    )


def survives(name: str, words: str, measure: Measure, rate: str, too_fast: str) -> Claim:
    check, control = FollowsRate(measure, rate), FollowsRate(measure, too_fast)
    statement = f"{SETTING}, {words} is still {rate}."
    return Claim(
        f"skewed/{name}",
        statement,
        SOURCE,
        check,
        Control(f"It is {too_fast}.", control),
    )


TREES = Trial(
    partial(HCT, dissimilarity=partial(sup_norm_to, 2), c=2.0), SKEWED, jumps=True, shares_rng=True
)
TREE_REGRET = Experiment(TREES, stairs(1e18, 16, 11), 24, "rounds")["cumulative regret"]
FAILED = short_runs(SKEWED)["failed"]

CLAIMS = [
    stalls(
        "fixed-width",
        "finite differences of a fixed width",
        partial(FiniteDifferences, decay=0),
        0.5,
    ),
    stalls("qlr", "QLR with a centred optimum", QLR, 0),
    survives(
        "shrinking-width",
        "the regret of finite differences with a shrinking width",
        regrets(FiniteDifferences, budgets(1e7)[10:], 32),
        "O(n^-1/3)",
        "O(n^-2/3)",
    ),
    survives("clop", "CLOP's regret", regrets(CLOP, budgets(1e8)[8:], 32), "O(n^-1/2)", "O(n^-1)"),
    survives("hct", "HCT's cumulative regret", TREE_REGRET, "O(sqrt(n log n))", "O(n^0.3)"),
    Claim(
        "skewed/reda",
        f"{SETTING}, R-EDA's box still holds the optimum in a share 1 - δ of runs, though its "
        "theorem does not say so.",
        SOURCE,
        FailsRarely(FAILED, DELTA),
        Control(
            "The races stop at 1/30 of their radius.",
            FailsRarely(short_runs(SKEWED, hasty(BERNSTEIN, 30))["failed"], DELTA),
        ),
        useless=stand_ins(FAILED, run_blind_cuts, SKEWED),
    ),
]
