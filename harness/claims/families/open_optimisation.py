"""The thesis's open problems."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ....algorithms import REDA, EvolutionStrategy, FiniteDifferences, Sphere
from ....bounds import noisy
from ...core.runs import Floats
from ...runner.experiment import SPENT, Measure
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate, StaysBelow, geometric
from ..null_algorithms import blind, point_in
from ..spheres import CASES, Case, budgets
from .es import SPHERES
from .race import BERNSTEIN, stand_ins
from .reda import run_reda
from .reda_axes import run_blind_in_dimension

QUESTION = "The open question of Rolet (2010), section"
FIXED_WIDTH = partial(FiniteDifferences, decay=0)


def run_hedged(case: Case, most: float, grid: Floats, rng: np.random.Generator) -> dict:
    """Each method gets half of the budget, and the differences no more than `most`."""
    problem = case.spheres()(seed=rng)
    races, differences = REDA(problem.bounds), FIXED_WIDTH(problem.bounds)
    alone, distances = [], []
    for half in grid // 2:
        races.jump(problem, budget=int(half))
        differences.run(problem, int(min(half, most)) - differences.evaluations)
        distances.append(problem.distance(np.clip(differences.recommend(), *races.box.T)))
        alone.append(problem.distance(races.recommend()))
    return {"distance": distances, "distance of R-EDA": alone, SPENT: grid[-1]}


def hedged_claim(case: Case) -> Claim:
    is_sharp = case == CASES[0]
    # R-EDA overtakes near 1e8. Stopping the differences there leaves the box's diagonal as a bound.
    grid = geometric(1e8, 1e14, 13) if is_sharp else budgets(2e7 if case == CASES[3] else 2e6)[8:]
    runs = Experiment(
        partial(run_hedged, case, 1e5 if is_sharp else np.inf), grid, 64, "evaluations"
    )
    rate, wrong = ("O~(1/n)", "O~(n^-1.25)") if is_sharp else ("O(n^-1/2)", "O(n^-3/4)")
    return Claim(
        f"open/one-optimiser/{case.name}",
        f"On {case.formula}, finite differences whose answer is moved into R-EDA's box come within "
        f"{rate} of the optimum, which is the best possible order.",
        f"{QUESTION} 11.1",
        FollowsRate(runs["distance"], rate),
        Control("The exponent is 0.25 lower.", FollowsRate(runs["distance"], wrong)),
        useless=blind(runs["distance"], case.spheres()),
    )


def cubic_claim(case: Case) -> Claim:
    differences = partial(FIXED_WIDTH, gain=2 if case.c else 1)
    distance = case.runs(differences, budgets(3e7 if case.c else 1e7)[-10:], 48)["distance"]
    return Claim(
        f"open/flat-peaks/{case.name}",
        f"On {case.formula}, finite differences of a fixed width reach a distance ε in 1/ε² "
        f"evaluations, where R-EDA's bound is 1/ε^{6 if case.c else 3}.",
        f"{QUESTION} 11.1",
        FollowsRate(distance, "O(n^-1/2)"),
        Control("The exponent is -3/4.", FollowsRate(distance, "O(n^-3/4)")),
    )


def cone(d: int, seed: np.random.Generator) -> Sphere:
    """Its means lie between 0.3 and 0.7, and its slope is 0.4, in any dimension."""
    return Sphere(d, p=1, c=0.3, spread=0.5, seed=seed)


def over_bound(distance: float, d: int) -> float:
    """The budget is 1e4 d², which keeps the lower bound the same."""
    return distance**2 / noisy.van_trees_error(10_000 * d**2, d, 0.4, 0.21, 0.5 / d**0.5)


def run_on_cone(dims: Floats, rng: np.random.Generator) -> dict:
    ratios = []
    for d in dims.astype(int).tolist():
        trial = Trial(partial(FIXED_WIDTH, gain=0.2), partial(cone, d), shares_rng=True)
        ratios.append(over_bound(trial(np.array([10_000 * d**2]), rng)["distance"][0], d))
    return {"squared distance over its bound": ratios, SPENT: 1e4 * np.sum(dims**2)}


def run_blind_on_cone(cones: Callable, moves: bool, dims: Floats, rng: np.random.Generator) -> dict:
    problems = {d: cones(d, rng) for d in dims.astype(int).tolist()}
    ratios = [over_bound(p.distance(point_in(p, moves, rng)), d) for d, p in problems.items()]
    return {"squared distance over its bound": ratios}


def run_sharp(inverse_precisions: Floats, rng: np.random.Generator, d: int) -> dict:
    return run_reda(partial(Sphere, d, p=1), BERNSTEIN, inverse_precisions, rng)


def run_costly(is_averaged: bool, factors: Floats, rng: np.random.Generator) -> dict:
    """A generation costs 12 k evaluations, spent on repeats or on more points."""
    regrets = []
    for k in factors.astype(int).tolist():
        options = {"resamples": k} if is_averaged else {"parents": 3 * k, "offspring": 12 * k}
        trial = Trial(partial(EvolutionStrategy, growth=0, **options), SPHERES, shares_rng=True)
        regrets.append(trial(12 * k * np.arange(40, 61, 5), rng)["simple regret"].mean())
    return {"simple regret": regrets, SPENT: 720 * factors.sum()}


def residuals(is_averaged: bool) -> Measure:
    runs = Experiment(partial(run_costly, is_averaged), 2 ** np.arange(8), 60, "k")
    return runs["simple regret"]


def in_k(measure: Measure, rate: str) -> FollowsRate:
    return FollowsRate(measure, rate, options={"window": (1, 128)})


ON_CONES = Experiment(run_on_cone, [2, 4, 8, 16], 24, "dimension")[
    "squared distance over its bound"
]
SHARP = Experiment(run_sharp, [300, 1000, 3000], 24, "1/eps", over={"d": [4, 8, 16, 32, 64]})
AVERAGED, WIDENED = residuals(is_averaged=True), residuals(is_averaged=False)

CLAIMS = [
    *map(hedged_claim, CASES),
    *(cubic_claim(Case(3, c)) for c in (0, 0.5)),
    Claim(
        "open/dimension/offset",
        "On a cone with c > 0 in dimensions 2 to 16, no method reaches ε in fewer than order d²/ε² "
        "evaluations. Finite differences stay within 3 times that bound.",
        f"{QUESTION} 11.1; the van Trees inequality",
        StaysBelow(ON_CONES, 3),
        Control("The bound has d for d².", StaysBelow(ON_CONES, lambda d: 3 / d)),
        useless=stand_ins(ON_CONES, run_blind_on_cone, cone),
    ),
    Claim(
        "open/dimension/sharp",
        "On γ‖x − x*‖ in dimensions 4 to 64, R-EDA's cost grows at least as d², so it does not "
        "attain the d/ε that the thesis hopes for.",
        f"{QUESTION} 11.1",
        FollowsRate(SHARP["evaluations"], "Ω(d^2)"),
        Control("It grows as d at most.", FollowsRate(SHARP["evaluations"], "O(d)")),
        useless=stand_ins(SHARP["evaluations"], run_blind_in_dimension, partial(Sphere, p=1)),
    ),
    Claim(
        "open/averaging/repeats",
        "If the (3, 12) strategy averages k evaluations of each point, its residual regret falls "
        "as 1/√k.",
        f"{QUESTION} 7.3.2",
        in_k(AVERAGED, "Θ(k^-1/2)"),
        Control("It falls as 1/k.", in_k(AVERAGED, "O(1/k)")),
        useless=blind(AVERAGED, SPHERES),
    ),
    Claim(
        "open/averaging/population",
        "If it has k times the parents and offspring instead, at the same cost, its residual "
        "regret falls at least as k^(-3/4).",
        f"{QUESTION} 7.3.2",
        in_k(WIDENED, "O(k^-3/4)"),
        Control("The evaluations are repeats.", in_k(AVERAGED, "O(k^-3/4)")),
        useless=blind(WIDENED, SPHERES),
    ),
]
