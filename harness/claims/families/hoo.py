"""HOO on a box."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np

from ....algorithms import HOO, HiddenPeak, Peak, TwoSines
from ....algorithms.inputs import Seed
from ....bounds import regret
from ....bounds.rate import Rate
from ...core.figure import Panel, panel, series
from ...core.runs import Floats
from ...core.stored import ClaimRecord
from ...runner.evidence import Evidence
from ...runner.experiment import SPENT, Measure
from ...runner.trial import Trial
from .. import Beats, Claim, Control, Experiment, FollowsRate, StaysBelow, geometric
from ..claim import Exhibit
from ..null_algorithms import blind

SOURCE = "Bubeck, Munos, Stoltz and Szepesvári (2011)"
ALPHA = 2


def sup_norm_to(beta: float, x: Floats, y: Floats) -> float:
    return float(np.abs(x - y).max()) ** beta


def corner_peak(dim: int, alpha: float, seed: Seed) -> Peak:
    """Near a corner, playing at random costs most and the envelope counts the fewest cells."""
    rng = np.random.default_rng(seed)
    return Peak(dim, alpha=alpha, optimum=rng.uniform(0, 0.1, dim), seed=rng)


def run_envelope(
    peaks: Callable[..., Peak],
    alpha: float,
    beta: float,
    slack: float,
    rounds: Floats,
    rng: np.random.Generator,
) -> dict[str, Any]:
    """Run i draws the same peak as run i of HOO."""
    envelope = regret.hoo_envelope(rounds, peaks(seed=rng).optimum, alpha, beta)
    return {"envelope": envelope, "lowered": envelope / slack}


def run_packing(
    dim: int, beta: float, inverse_epsilons: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    optimum = rng.uniform(0.3, 0.7, dim)
    estimate = regret.estimate_near_optimality(
        lambda points: np.abs(points - optimum).max(axis=1) ** ALPHA,
        [(0, 1)] * dim,
        beta,
        1 / inverse_epsilons,
        vectorized=True,
        seed=rng,
    )
    return {"packing number": estimate.packings}


def run_tree(rounds: Floats, rng: np.random.Generator) -> dict[str, Any]:
    problem = TwoSines(seed=rng)
    optimizer = HOO(problem.bounds, nu=1, rho=0.5, seed=rng)
    trees = {}
    for checkpoint in rounds:
        optimizer.run(problem, checkpoint - optimizer.evaluations)
        trees[f"{checkpoint:.0f}"] = [(depth, box.mean()) for depth, box, _ in optimizer.cells()]
    return trees


@dataclass(frozen=True)
class Case:
    dim: int
    beta: int
    alpha: int = ALPHA
    longest: float = 1e6  # rounds of the nightly profile, for the envelope
    quick: float = 1e5  # the same for the quick profile
    slack: int = 25  # the envelope is loose, and a control must lower it by more than that

    @property
    def name(self) -> str:
        if self.alpha != ALPHA:
            return f"alpha{self.alpha}-d{self.dim}"
        return f"{'known' if self.beta == ALPHA else 'underestimated'}-d{self.dim}"

    def setting(self, place: str = "") -> str:
        told = "known" if self.beta == self.alpha else f"underestimated as β = {self.beta}"
        peak = f"a peak with α = {self.alpha} {place}"
        return f"On {peak}in dimension {self.dim}, with the smoothness {told}"

    def on(self, peaks: Callable[..., Peak], longest: float) -> tuple[Measure, Experiment]:
        """HOO's regret, and its bounds."""
        quick, nightly = (geometric(100, last, whole=True) for last in (self.quick, longest))
        optimizers = partial(HOO, dissimilarity=partial(sup_norm_to, self.beta))
        trial = Trial(optimizers, peaks, shares_rng=True)
        runs = Experiment(trial, quick, 10, "rounds", nightly_grid=nightly, stretch=3)
        bounds = partial(run_envelope, peaks, self.alpha, self.beta, self.slack)
        return runs["cumulative regret"], replace(runs, run=bounds)


def run_truncated(case: Case, horizons: Floats, rng: np.random.Generator) -> dict[str, Any]:
    """Each horizon has a run of its own, on the same peak."""
    optimum, scores = Peak(case.dim, seed=rng).optimum, []
    for n in horizons.astype(int).tolist():
        problem = Peak(case.dim, alpha=case.alpha, optimum=optimum, seed=rng)
        diameters = partial(sup_norm_to, case.beta)
        optimizer = HOO(problem.bounds, dissimilarity=diameters, horizon=n, seed=rng)
        optimizer.run(problem, n)
        scores.append(problem.score(optimizer.recommend()))
    return {name: [each[name] for each in scores] for name in scores[0]} | {SPENT: horizons.sum()}


@cache
def truncated(case: Case) -> Experiment:
    horizons = 10 * 2 ** np.arange(10, 23, 2)
    run = partial(run_truncated, case)
    return Experiment(run, horizons // 4, 8, "rounds", nightly_grid=horizons)


def rate_claim(case: Case) -> Claim:
    exponent = regret.hoo_rate(case.dim, case.alpha, case.beta).exponent
    rate, faster = (Rate("upper", exponent - less, soft=True) for less in (0, 0.25))
    regrets = truncated(case)["cumulative regret"]
    return Claim(
        f"hoo/rate/{case.name}",
        f"{case.setting()}, the cumulative regret of truncated HOO is {rate}, as in the talk. This "
        "form was chosen after the anytime one had stayed undecided at 1e6 rounds.",
        SOURCE,
        FollowsRate(regrets, rate),
        Control("The exponent is 0.25 lower.", FollowsRate(regrets, faster)),
        useless=blind(regrets, partial(Peak, case.dim, alpha=case.alpha)),
    )


def run_lipschitz(alpha: float, dims: Floats, rng: np.random.Generator) -> dict[str, Any]:
    """The assumption is that f(x) - f(y) is at most the larger of x's regret and of ℓ(x, y)."""
    ratios = []
    for dim in dims.astype(int).tolist():
        problem, pairs = Peak(dim, alpha=alpha, seed=rng), rng.random((300, 2, dim))
        here, there = np.array([[*map(problem.regret, pair)] for pair in pairs]).T
        allowed = np.maximum(here, [sup_norm_to(alpha, *pair) for pair in pairs])
        ratios.append(np.max((there - here) / allowed))
    return {"fall over what is allowed": ratios}


def is_lipschitz(alpha: float) -> StaysBelow:
    runs = Experiment(partial(run_lipschitz, alpha), [1, 2, 4], 8, "dimension")
    return StaysBelow(runs["fall over what is allowed"], 1, "all")


def envelope_claim(case: Case) -> Claim:
    regrets, bounds = case.on(partial(corner_peak, case.dim, case.alpha), case.longest)
    regrets = regrets.between(1e4)  # until then, the envelope is all but linear
    return Claim(
        f"hoo/envelope/{case.name}",
        f"{case.setting('near a corner ')}, the mean cumulative regret stays below its bound, "
        "constants included.",
        f"{SOURCE}, lemma on visits",
        StaysBelow(regrets, bounds["envelope"]),
        Control(
            f"The envelope is {case.slack} times lower.",
            StaysBelow(regrets, bounds["lowered"]),
        ),
        replaces=[f"hoo/rate/{case.name}"] * (case.dim > 1),
    )


def dimension_claim(case: Case) -> Claim:
    d = regret.near_optimality_dimension(case.dim, ALPHA, case.beta)
    grid = geometric(30, 3e3 if d and case.dim > 1 else 1e5, 13)
    runs = 12 if d else 150  # a count of one or two is noisy
    packings = Experiment(partial(run_packing, case.dim, case.beta), grid, runs, "1/ε")
    norm = "‖x − y‖²" if case.beta == 2 else "‖x − y‖"
    return Claim(
        f"hoo/near-optimality/beta{case.beta}-d{case.dim}",
        f"Under {norm}, the packing numbers of a quadratic in dimension "
        f"{case.dim} give the near-optimality dimension {d:g}.",
        SOURCE,
        FollowsRate(packings["packing number"], f"Θ(1/eps^{d})"),
        Control(
            "The dimension is 0.25 larger.",
            FollowsRate(packings["packing number"], f"Θ(1/eps^{d + 0.25})"),
        ),
    )


def on_hidden_peak(nu: float, rho: float) -> Experiment:
    run = Trial(partial(HOO, nu=nu, rho=rho), HiddenPeak, shares_rng=True)
    quick, nightly = (geometric(100, last, whole=True) for last in (1e5, 1e6))
    return Experiment(run, quick, 24, "rounds", nightly_runs=40, nightly_grid=nightly)


def on_a_smooth_peak(nu: float) -> Measure:
    run = Trial(partial(HOO, nu=nu, rho=0.5), Peak, shares_rng=True)
    return Experiment(run, [10_000, 100_000], 8, "rounds")["cumulative regret"]


# Each range ends where the envelope is below the regret of staying at the centre. In dimension 4,
# HOO cannot get that far.
QUADRATIC = [
    Case(1, beta=2, longest=2e6),
    Case(1, beta=1, longest=2e6, quick=3e5),
    Case(2, beta=2, longest=2e6),
    Case(2, beta=1, longest=6e6),
    Case(4, beta=2),
    Case(4, beta=1),
]
CASES = [
    *QUADRATIC,
    Case(1, beta=1, alpha=1),
    Case(1, beta=3, alpha=3, longest=2e6, slack=50),
]
OVERESTIMATED, HONEST = on_hidden_peak(1, 0.25), on_hidden_peak(150, 0.5)
UCT = on_hidden_peak(0, 0.5)
ON_A_WIDER_PEAK = Experiment(
    Trial(partial(HOO, nu=1, rho=0.25), partial(HiddenPeak, width=0.05), shares_rng=True),
    OVERESTIMATED.grid,
    12,
    "rounds",
)
FINDS_THE_PEAK = Beats(
    HONEST["simple regret"].between(1e6),
    OVERESTIMATED["simple regret"].between(1e6),
    ("true smoothness", "overestimated"),
)
ON_A_QUADRATIC = Experiment(
    Trial(partial(HOO, nu=1, rho=0.25), Peak, shares_rng=True),
    geometric(10, 2e4, whole=True),
    400,
    "rounds",
    nightly_runs=1600,
    stretch=10,
)
RECOMMENDED = ON_A_QUADRATIC["simple regret"]
TREE = Experiment(run_tree, [1000, 10_000], 1)

CLAIMS = [
    # Beyond dimension 1 the rate sets in too late for any run, so only the envelopes are claimed.
    *(rate_claim(case) for case in CASES if case.dim == 1),
    Claim(
        "hoo/weakly-lipschitz",
        "A cone is weakly Lipschitz under ℓ = ‖x − y‖, on random pairs of points. The talk's "
        "quadratic example is not under ‖x − y‖², as the control shows.",
        SOURCE,
        is_lipschitz(alpha=1),
        Control("The peak is quadratic, with ℓ = ‖x − y‖².", is_lipschitz(alpha=2)),
    ),
    *map(envelope_claim, CASES),
    Claim(
        "hoo/simple-regret",
        "With known smoothness, the recommendation's regret on a quadratic peak falls at least "
        "as fast as √(ln n / n).",
        SOURCE,
        FollowsRate(RECOMMENDED, "O(sqrt(log(n) / n))"),
        Control("The exponent is 0.25 lower.", FollowsRate(RECOMMENDED, "O(sqrt(log n) / n^0.75)")),
    ),
    *(dimension_claim(case) for case in QUADRATIC if case.dim <= 2),
    Claim(
        "hoo/overestimated/linear-regret",
        "Told that the function is quadratic, HOO stays on a smooth decoy and misses a narrow "
        "peak: on this range its cumulative regret is linear.",
        f"{SOURCE}, which gives no guarantee",
        FollowsRate(OVERESTIMATED["cumulative regret"], "Ω(n)", "median"),
        Control(
            "The peak is 0.05 wide, not 0.002.",
            FollowsRate(ON_A_WIDER_PEAK["cumulative regret"], "Ω(n)", "median"),
        ),
    ),
    FINDS_THE_PEAK.claimed(
        "hoo/overestimated/misses-the-peak",
        "After 1e6 rounds, HOO recommends a better point if it was told the narrow peak's slope.",
        f"{SOURCE}, which gives no guarantee",
    ),
    Beats(
        HONEST["simple regret"].between(1e6), UCT["simple regret"].between(1e6), ("HOO", "UCT")
    ).claimed(
        "hoo/uct/misses-the-peak",
        "UCT is HOO without the diameters. After 1e6 rounds on a narrow, hidden peak, it "
        "recommends a worse point than HOO that was told the peak's slope.",
        f"{SOURCE}, which gives UCT no guarantee",
    ),
    Beats(on_a_smooth_peak(nu=0), on_a_smooth_peak(nu=1), ("UCT", "HOO")).claimed(
        "hoo/uct/smooth-peak",
        "The guarantee has a price: on a single quadratic peak, UCT has less cumulative regret "
        "than HOO with its default diameters.",
        "Our own",
    ),
]


def tree_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    x, problem = np.linspace(0, 1, 301), TwoSines()
    reward = series("mean reward", "curve", x, [1 - problem.mean([each]) for each in x])
    panels = []
    for rounds in (1000, 10_000):
        depth, centre = evidence.recorded(TREE[str(rounds)])[0, 1:].T
        width = 2.0**-depth
        parent = (2 * np.floor(centre / (2 * width)) + 1) * width
        gap = np.full(len(depth), np.nan)
        ends = [np.column_stack(pair) for pair in [(parent, centre, gap), (depth - 1, depth, gap)]]
        tree = series(
            "tree: one step down for each halving", "segments", ends[0], 2.2 - ends[1] / 18
        )
        scales = {"x_log": False, "y_log": False}
        panels.append(panel("x", "mean reward", [tree, reward], title=f"n = {rounds:,}", **scales))
    return panels


EXHIBITS = [
    Exhibit(
        "hoo/tree",
        "HOO's tree over a multimodal function",
        "One run with Bernoulli rewards, ν = 1 and ρ = 1/2, as in the talk by Bubeck et al. The "
        "tree grows deepest under the highest peaks.",
        tree_panels,
        [TREE],
    )
]
