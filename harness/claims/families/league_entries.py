"""Who runs in the league, and on what."""

import math
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ....algorithms import (
    CLOP,
    HCT,
    HOO,
    OUCT,
    QLR,
    REDA,
    UHCMA,
    FiniteDifferences,
    GreedyPosterior,
    Sphere,
    TwoSines,
)
from ...core.runs import Floats
from ...runner.experiment import Experiment
from ...runner.names import Factory, find_algorithm
from ...runner.trial import Trial
from ..spheres import CASES, Case, budgets
from . import clop, gradient, qlr

FIXED, SHRINKING = "Differences, fixed", "Differences, shrinking"
# By peer, the last budget and the runs: as many as ten minutes buy for all of them together.
PEER_PLANS = {
    "nevergrad:TBPSA": (1e4, 5),
    "PyXAB:HCT": (1e4, 5),
    "cma:CMA": (1e3, 8),
    "PyXAB:POO": (1e3, 6),
    "PyXAB:StoSOO": (1e3, 8),
    "optuna:TPE": (1e3, 4),
}
CLAIMS = []


@dataclass(frozen=True)
class Entry:
    name: str
    runs: Experiment
    fitted_from: float | None = 10  # None for those too slow to show a slope


@dataclass(frozen=True, eq=False)
class Contest:
    title: str
    measure: str
    ours: list[Entry]
    peers: list[Entry]
    centre: Entry  # what doing nothing scores


class RelativeSphere(Sphere):
    """Losses are cut to [0, 1], which several optimisers need. Hardly any near the optimum is."""

    def __call__(self, x: ArrayLike) -> float:
        return min(1.0, max(0.0, super().__call__(x)))


def true_profile(case: Case, distances: Floats) -> Floats:
    """The box has the side 2."""
    return np.minimum(1, case.gamma * (2 * distances) ** case.p + case.c)


def on_sphere(case: Case) -> list[Entry]:
    smoothness = {"nu": 2**case.p * case.gamma, "rho": 2 ** (-case.p / 2)}
    profile = partial(true_profile, case)
    ouct, greedy = (
        partial(OUCT, horizon=10, profile=profile),
        partial(GreedyPosterior, profile=profile),
    )

    def stepped(optimizers: Factory, nightly_runs: int) -> Experiment:
        """No claim rests on these, so the quick profile spends little on them."""
        return case.runs(optimizers, budgets(1e5), 8, nightly_runs=nightly_runs)

    return [
        Entry(FIXED, gradient.FIXED_WIDTH[case], 100),
        Entry(SHRINKING, case.runs(FiniteDifferences, budgets(gradient.LAST[case]), 32), 100),
        Entry("CLOP", clop.RUNS[case], 100),
        Entry("QLR", qlr.OFF_CENTRE[case], 1000),
        Entry("HOO, told p", stepped(partial(HOO, **smoothness), 48)),
        Entry("HCT, told p", stepped(partial(HCT, **smoothness), 48)),
        Entry("UH-CMA", stepped(UHCMA, 64)),
        Entry("R-EDA", case.runs(REDA, budgets(1e15, per_decade=2), 16, nightly_runs=96), 1e7),
        Entry("OUCT, told f", case.runs(ouct, [10], 16, nightly_runs=64), None),
        Entry("Greedy, told f", case.runs(greedy, [10], 100), None),
    ]


def on_any(problems: Factory, last: float) -> list[Entry]:
    """Those that need not be told the function's form. The quick profile stops a decade early."""
    optimizers = {
        FIXED: partial(FiniteDifferences, decay=0),
        SHRINKING: FiniteDifferences,
        "CLOP": CLOP,
        "QLR": QLR,
        "HOO": HOO,
        "HCT": HCT,
        "UH-CMA": UHCMA,
    }

    def runs(optimizer: Factory) -> Experiment:
        trial = Trial(optimizer, problems, jumps=True, shares_rng=True)
        grid, longer = budgets(last / 10, per_decade=2), budgets(last, per_decade=2)
        return Experiment(trial, grid, 10, "evaluations", nightly_runs=32, nightly_grid=longer)

    return [Entry(name, runs(optimizer)) for name, optimizer in optimizers.items()]


def pooled_scores(peer: Any, problem: Any, rng: np.random.Generator) -> dict[str, float]:
    return {f"pooled {name}": x for name, x in problem.score(peer.history.pooled()).items()}


def run_peer(
    reference: str, release: str, problems: Factory, grid: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    """`release` is there for the store, whose key is made of the arguments."""
    # Drawn from the run's generator first, the instance is the one that our optimisers meet.
    problem = problems(seed=rng)
    return Trial(find_algorithm(reference), problem, pooled_scores)(grid, rng)


def peers_on(problems: Factory) -> list[Entry]:
    """Those that are installed."""

    def entry(reference: str, last: float, runs: int) -> Entry:
        run = partial(run_peer, reference, version(reference.partition(":")[0]), problems)
        grid, fitted_from = (budgets(last, per_decade=2), 10) if last > 1e3 else ([10, last], None)
        return Entry(reference, Experiment(run, grid, runs, "evaluations"), fitted_from)

    installed = (name for name in PEER_PLANS if find_spec(name.partition(":")[0]))
    return [entry(name, *PEER_PLANS[name]) for name in installed]


def stay_at_centre(problems: Factory, grid: Floats, rng: np.random.Generator) -> dict[str, Any]:
    problem = problems(seed=rng)
    scores = problem.score(problem.bounds.mean(axis=1))
    return {name: np.full(len(grid), score) for name, score in scores.items()}


def contest(title: str, measure: str, problems: Factory, ours: list[Entry]) -> Contest:
    still = Experiment(partial(stay_at_centre, problems), budgets(1e5, 1), 100, "evaluations")
    return Contest(title, measure, ours, peers_on(problems), Entry("The box's centre", still, None))


RELATIVE = partial(
    RelativeSphere, 2, **CASES[2].spheres().keywords, noise="multiplicative", sigma=math.sqrt(0.1)
)
SPHERES = {
    case: contest(case.formula, "distance", case.spheres(), on_sphere(case)) for case in CASES
}
CONTESTS = [
    *SPHERES.values(),
    contest("Multiplicative noise", "distance", RELATIVE, on_any(RELATIVE, 1e4)),
    contest("Several peaks", "simple regret", TwoSines, on_any(TwoSines, 1e5)),
]
