"""HCT on a box: √n regret whatever the dimension."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....algorithms import HCT, Peak, Sphere
from ....bounds import regret
from ...core.figure import Panel, Table, panel, series
from ...core.runs import Floats
from ...core.stored import ClaimRecord
from ...runner.evidence import Evidence
from ...runner.experiment import Measure
from ...runner.sweep import Sweep
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate
from ..claim import Exhibit
from ..null_algorithms import RANDOM, SAMPLED, point_in
from .hoo import sup_norm_to

SOURCE = (
    "The talk by Bubeck, Munos, Stoltz and Szepesvári, on the algorithm of Azar, Lazaric and "
    "Brunskill (2014). The lower side is our own"
)
REGRET = "cumulative regret"
ROOT_N = "Θ(sqrt(n log n))"
SLOWER = "Θ(n^(2/3) log(n)^(1/3))"  # d = D/2 = 1
SETTLED = 1.5  # the factor around its last value within which the constant counts as reached


def tree_size(optimizer: HCT, *_: object) -> dict[str, float]:
    return {"nodes": optimizer.size}


def on_quadratic_peaks(
    beta: float, dims: Sequence[int], rounds: Floats, runs: int, **nightly: Any
) -> Experiment:
    optimizers = partial(HCT, dissimilarity=partial(sup_norm_to, beta), c=2.0)
    trial, over = Trial(optimizers, Peak, tree_size, jumps=True), {"D": dims}
    return Experiment(Sweep.of(trial, over), rounds, runs, "rounds", over=over, **nightly)


def in_the_plane(beta: float, rounds: Floats) -> Measure:
    optimizers = partial(HCT, dissimilarity=partial(sup_norm_to, beta), c=2.0)
    return Experiment(Trial(optimizers, partial(Peak, 2), jumps=True), rounds, 16, "rounds")[REGRET]


def stairs(last: float, ratio: float, count: int) -> Floats:
    """Regret is a staircase, so its checkpoints must all have the same place on their steps.

    `ratio` is the growth of the rounds while every side is halved: 2^(2β + D (1 - β/2)).
    """
    return np.round(last / ratio ** np.arange(count - 1.0, -1, -1))


ROUNDS = stairs(1e18, 16, 14)
LOW = on_quadratic_peaks(2, [1, 2, 3], ROUNDS, 12, nightly_runs=32)
# With no more runs than checkpoints, noise often looks like a bend.
HIGH = on_quadratic_peaks(2, [1, 2, 4, 6], ROUNDS, 32)
# These trees grow as a power of n, so their range is shorter.
UNDERESTIMATED = in_the_plane(1, stairs(2.4e14, 8, 8))
# At D = 2 its exponent is 0.6: about the least excess that the check is sure to see.
FOUR_THIRDS = on_quadratic_peaks(4 / 3, [1, 2], stairs(2.5e14, 2 ** (10 / 3), 13), 8)


def bumps(height: float) -> Callable[..., Sphere]:
    """The loss is 1 everywhere but on a cone of slope 1."""
    return partial(Sphere, 1, p=1, gamma=1, c=1 - height, clip=True)


def run_on_bump(rounds: Floats, rng: np.random.Generator, height: float) -> dict:
    return Trial(partial(HCT, nu=1.0), bumps(height), jumps=True, shares_rng=True)(rounds, rng)


def run_blind_on_bump(rounds: Floats, rng: np.random.Generator, height: float) -> dict:
    problem = bumps(height)(seed=rng)
    points = (point_in(problem, is_random=True, rng=rng) for _ in range(SAMPLED))
    return {REGRET: rounds * np.mean([*map(problem.regret, points)])}


PRECISE = replace(LOW, runs=32, nightly_runs=64)
BUMPS = Experiment(run_on_bump, stairs(1e9, 8, 7), 24, "rounds", nightly_grid=stairs(1e11, 8, 8))
HEIGHTS = {"height": (1e-4, 0.5)}


def known_claim(name: str, runs: Experiment, dims: str) -> Claim:
    return Claim(
        f"hct/known/{name}",
        f"On a quadratic peak of known smoothness in dimensions {dims}, HCT's cumulative regret "
        "grows as √(n ln n), out to 1e18 rounds. Each dimension has its own constant.",
        SOURCE,
        FollowsRate(runs[REGRET].between(1e5), ROOT_N),
        Control("HCT is told β = 4/3, not 2.", FollowsRate(FOUR_THIRDS[REGRET], ROOT_N)),
    )


CLAIMS = [
    known_claim("to-d6", HIGH, "1, 2, 4 and 6"),
    known_claim("to-d3", LOW, "1, 2 and 3"),
    Claim(
        "hct/precision",
        "On a quadratic peak of known smoothness in dimensions 1, 2 and 3, the regret of HCT's "
        "recommendation falls as 1/√n up to a logarithm, as in the talk. Each dimension has its "
        "own constant. A first claim with √(ln n) for that logarithm stayed undecided.",
        SOURCE,
        FollowsRate(PRECISE["simple regret"].between(1e5), "O~(1/sqrt(n))"),
        Control(
            "The exponent is 0.25 lower.",
            FollowsRate(PRECISE["simple regret"].between(1e5), "O~(n^-0.75)"),
        ),
    ),
    Claim(
        "hct/minimax",
        "On the hardest Lipschitz bump that a search finds for each n, in dimension 1, HCT's "
        "cumulative regret is of order n^(2/3) up to a logarithm. So its precision is n^(-1/3), "
        "the minimax rate, and not 1/√n.",
        SOURCE,
        FollowsRate(BUMPS[REGRET], "Θ~(n^(2/3))", worst=HEIGHTS),
        Control(
            "The regret is of order √n.", FollowsRate(BUMPS[REGRET], "O(sqrt(n))", worst=HEIGHTS)
        ),
        useless={RANDOM: replace(BUMPS, run=run_blind_on_bump)[REGRET]},
    ),
    Claim(
        "hct/underestimated",
        "Told β = 1 on a quadratic peak in dimension 2, HCT's cumulative regret has the worse "
        "exponent (d + 1)/(d + 2), with d = 1, and no better one. A first claim, on checkpoints "
        "that ignored the staircase, stayed undecided.",
        SOURCE,
        FollowsRate(UNDERESTIMATED, SLOWER),
        Control("HCT is told β = 2, not 1.", FollowsRate(in_the_plane(2, ROUNDS[3:]), SLOWER)),
    ),
]


def mean_runs(evidence: Evidence, name: str) -> tuple[Floats, Floats, Floats]:
    """The rounds, the dimensions, and a row of means for each, as far as the profile goes."""
    runs = evidence[(HIGH if HIGH in evidence.plans else LOW)[name]]
    return runs.n, runs.axes["D"], runs.values.mean(axis=0).T


def constants(evidence: Evidence) -> tuple[Floats, Floats, Floats]:
    """As `mean_runs`, for the regret over its rate."""
    n, dims, regrets = mean_runs(evidence, REGRET)
    return n, dims, regrets / np.exp(regret.hoo_rate(1, 2, 2).log_shape(n))


def settled_from(n: Floats, ratios: Floats) -> float:
    is_off = np.abs(np.log(ratios / ratios[-1])) > np.log(SETTLED)
    return float(n[np.flatnonzero(is_off).max(initial=-1) + 1])


def headline_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    n, dims, ratios = constants(evidence)
    curves = [series(f"D = {d:g}", "measured", n, row) for d, row in zip(dims, ratios, strict=True)]
    growth, start = np.polyfit(dims, np.log(ratios[:, -1]), 1)
    by_dimension = [
        series("after 1e18 rounds", "measured", dims, ratios[:, -1]),
        series(f"× {np.exp(growth):.1f} a dimension", "fit", dims, np.exp(start + growth * dims)),
    ]
    y_label = "mean regret / √(n ln n)"
    return [
        panel("rounds", y_label, curves, title="The rate holds where a curve is flat"),
        panel("dimension D", y_label, by_dimension, title="Its constant", x_log=False, y_log=True),
    ]


def onset_table(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> Table:
    (n, dims, ratios), (*_, nodes) = constants(evidence), mean_runs(evidence, "nodes")
    rows = [
        [f"{dim:g}", f"{settled_from(n, row):.0e}", f"{row[-1]:,.1f}", f"{sizes[-1]:,.0f}"]
        for dim, row, sizes in zip(dims, ratios, nodes, strict=True)
    ]
    return Table(["D", "The rate holds from n", "Regret / √(n ln n)", "Nodes"], rows)


EXHIBITS = [
    Exhibit(
        "hct/headline",
        "√n regret in every dimension, and its price",
        "HCT with c = 2 on a quadratic peak of known smoothness. The talk's headline is true: in "
        "each dimension the regret settles on √(n ln n). But its constant is exponential in the "
        "dimension, and the rate sets in ever later: the range that shows it in all dimensions is "
        "far beyond any real budget.",
        headline_panels,
        [LOW],
        nightly_experiments=[HIGH],
    ),
    Exhibit(
        "hct/onset",
        "From which n on the √n rate holds",
        f"From this checkpoint on, the mean regret over √(n ln n) stays within a factor of "
        f"{SETTLED} of its last value. Checkpoints are a factor of 16 apart. The constant and the "
        "size of the tree are those after 1e18 rounds.",
        onset_table,
        [LOW],
        nightly_experiments=[HIGH],
    ),
]
