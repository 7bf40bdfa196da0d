"""OUCT."""

from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np

from ....algorithms import OUCT, GreedyPosterior, Sphere, optimal_squared_distance
from ....algorithms.optimizers.ouct import BayesianOptimizer
from ....algorithms.planning.posterior import SAMPLERS, Posterior, as_weights, clipped_square, mcmc
from ...core.figure import Panel, panel, series
from ...core.runs import Floats
from ...core.stored import ClaimRecord
from ...panels.lines import mean_series
from ...runner.evidence import Evidence
from ...runner.trial import Trial
from .. import Beats, Claim, Control, Experiment, MatchesValue, StaysBelow, errata
from ..claim import Exhibit

SOURCE = "Rolet (2010), section 10.3.3"
HORIZON = 12
GRID_POOL, GRID_OPTIMA, GRID_HORIZON = np.linspace(0, 1, 5), (np.arange(64) + 0.5) / 64, 4
ERROR, RANDOM_QUERIES = "squared distance", "random queries"


def episode(
    optimizers: Callable[..., BayesianOptimizer],
    optimum: Floats,
    horizon: int,
    rng: np.random.Generator,
) -> float:
    """The squared distance expected under the final posterior: steadier than the real one."""
    box = [(0, 1)] * len(optimum)
    problem = Sphere(len(box), gamma=1, clip=True, bounds=box, optimum=optimum, seed=rng)
    trial = Trial(optimizers, problem, expected_error, shares_rng=True)
    return trial(np.array([horizon]), rng)[ERROR][0]


def expected_error(
    optimizer: BayesianOptimizer, problem: Sphere, rng: np.random.Generator
) -> dict[str, float]:
    return {ERROR: optimizer.expected_squared_distance()}


def run_episodes(dim: int, simulations: Floats, rng: np.random.Generator) -> dict[str, Any]:
    optimum, planner = rng.random(dim), partial(OUCT, horizon=HORIZON, estimate="likeliest")

    def error(count: float) -> float:
        return episode(partial(planner, simulations=int(count)), optimum, HORIZON, rng)

    random = np.mean([error(1) for _ in range(3)])
    greedy = episode(GreedyPosterior, optimum, HORIZON, rng)
    return {
        ERROR: [error(count) if count > 1 else random for count in simulations],
        "random": np.full(len(simulations), random),
        "greedy": np.full(len(simulations), greedy),
    }


def run_guided(simulations: Floats, rng: np.random.Generator) -> dict[str, Any]:
    optimum, planner = (
        rng.random(2),
        partial(OUCT, horizon=HORIZON, simulations=int(simulations[0])),
    )
    return {
        name: episode(partial(planner, criterion=name), optimum, HORIZON, rng)
        for name in ("uniform", "greedy")
    }


def run_on_grid(simulations: Floats, rng: np.random.Generator) -> dict[str, Any]:
    planner = partial(OUCT, horizon=GRID_HORIZON, pool=GRID_POOL, particles=GRID_OPTIMA)
    optimum = rng.choice(GRID_OPTIMA, 1)
    planners = (partial(planner, simulations=count) for count in simulations)
    return {ERROR: [episode(each, optimum, GRID_HORIZON, rng) for each in planners]}


def observed(dim: int, count: int = 6) -> Posterior:
    """The first so many of six observations that point to the cube's low corner."""
    points = np.outer([0.1, 0.3, 0.5, 0.7, 0.9, 1.0][:count], np.ones(dim))
    losses = np.array([0.0, 0, 0, 1, 1, 1][:count])
    return Posterior(clipped_square, points, np.ones(count), losses)


def by_quadrature(dim: float) -> float:
    axes = np.meshgrid(*[(np.arange(400) + 0.5) / 400] * int(dim))
    optima = np.column_stack([axis.ravel() for axis in axes])
    return float(as_weights(observed(int(dim)).log_likelihood(optima)) @ optima[:, 0])


def run_sampler(
    sampler: Callable[..., Any], count: int, dims: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    samples = (sampler(observed(int(dim), count), 2000, rng) for dim in dims)
    return {"posterior mean": [weights @ optima[:, 0] for optima, weights in samples]}


@cache
def agrees(sampler: Callable[..., Any], count: int = 6) -> MatchesValue:
    runs = Experiment(partial(run_sampler, sampler, count), [1, 2], 24, "dimension")
    return MatchesValue(runs["posterior mean"], by_quadrature, relative=0.03)


AS_PRINTED = agrees(partial(mcmc, sign=-1))
EPISODES = {
    dim: Experiment(
        partial(run_episodes, dim),
        [1, 64, 1024],
        320 if dim <= 2 else 16,
        "simulations",
        nightly_runs=600,
        nightly_grid=[1, 64, 256, 1024],
    )
    for dim in (1, 2, 3, 4)
}
GUIDED = Experiment(run_guided, [64], 80, "simulations")
ON_GRID = Experiment(run_on_grid, [1, 8192], 300, "simulations", nightly_runs=2000)[ERROR]


def at(dim: int, simulations: int, name: str = ERROR) -> Any:
    return EPISODES[dim][name].between(simulations, simulations)


def random_queries(dim: int) -> dict[str, Any]:
    return {RANDOM_QUERIES: at(dim, 1024, "random")}


def near_optimum(simulations: int) -> StaysBelow:
    def limit(_: float) -> float:
        return 1.15 * optimal_squared_distance(GRID_POOL, GRID_OPTIMA, GRID_HORIZON)

    return StaysBelow(ON_GRID.between(simulations, simulations), limit)


def ordering(
    name: str, statement: str, check: Beats, source: str = SOURCE, **options: Any
) -> Claim:
    return check.claimed(f"ouct/{name}", statement, source, **options)


def baseline_claims(dim: int) -> list[Claim]:
    setting = f"In dimension {dim}, with 12 observations and 1,024 simulations, OUCT"
    return [
        ordering(
            f"beats-random/d{dim}",
            f"{setting} beats random points with maximum likelihood.",
            Beats(at(dim, 1024), at(dim, 1), ("OUCT", "random")),
            useless=random_queries(dim),
        ),
        Claim(
            f"ouct/beats-centre/d{dim}",
            f"{setting} beats the box's centre, whose mean squared distance is d/12.",
            SOURCE,
            StaysBelow(at(dim, 1024), dim / 12),
            Control("It beats the centre tenfold.", StaysBelow(at(dim, 1024), dim / 120)),
            useless=random_queries(dim),
        ),
    ]


CLAIMS = [
    *(claim for dim in EPISODES for claim in baseline_claims(dim)),
    ordering(
        "improves-with-simulations",
        "In dimension 2, OUCT does better with 1,024 simulations than with 64.",
        Beats(at(2, 1024), at(2, 64), ("1,024 simulations", "64 simulations")),
        useless=random_queries(2),
    ),
    ordering(
        "greedy-beats-ouct",
        "In dimension 2, the one-step greedy rule with the posterior mean beats the thesis's OUCT.",
        Beats(at(2, 1024, "greedy"), at(2, 1024), ("greedy", "OUCT")),
        "Not in the sources",
        useless=random_queries(2),
    ),
    ordering(
        "heuristic",
        "In dimension 2 with 64 simulations, OUCT does better if it considers points in the order "
        "of the greedy rule than if it draws them at random.",
        Beats(GUIDED["greedy"], GUIDED["uniform"], ("guided", "plain")),
        "Rolet (2010), sections 10.3.2 and 10.3.4",
        useless=random_queries(2),
    ),
    Claim(
        "ouct/nears-the-optimum",
        "On a grid, with 4 observations and 8,192 simulations, OUCT is within 15% of the exact "
        "Bellman optimum.",
        "Rolet (2010), section 10.3.1",
        near_optimum(8192),
        Control("It asks random points.", near_optimum(1)),
        useless={RANDOM_QUERIES: near_optimum(1).measure},
    ),
    *(
        Claim(
            f"ouct/sampler/{name}",
            f"After six observations, the posterior mean by {name} is within 3% of quadrature.",
            "Rolet (2010), section 10.3.2",
            agrees(sampler),
            Control("The last observation is lost.", agrees(sampler, 5)),
            useless={"ignoring the observations": agrees(sampler, 0).measure},
        )
        for name, sampler in SAMPLERS.items()
    ),
    Claim(
        "ouct/erratum/mcmc-ratio",
        "A chain that accepts by the old posterior over the new one samples the posterior.",
        "Rolet (2010), section 10.3.2",
        AS_PRINTED,
        Control("The ratio is the new posterior over the old.", agrees(mcmc)),
        expected="violated",
        finding=errata.MCMC_RATIO,
    ),
]


def error_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    panels = []
    for dim, runs in EPISODES.items():
        planned = evidence[runs[ERROR]]
        lines = [
            mean_series("OUCT", planned),
            mean_series("greedy", evidence[runs["greedy"]]),
            series("the box's centre", "bound", planned.n, np.full(len(planned.n), dim / 12)),
        ]
        panels.append(panel("simulations", f"mean {ERROR}", lines, title=f"d = {dim}", y_log=False))
    return panels


EXHIBITS = [
    Exhibit(
        "ouct/figure-10.6",
        "OUCT against the number of simulations",
        "Figure 10.6 of Rolet (2010), regenerated with 95% intervals: 12 wins or losses, then a "
        "recommendation. One simulation is the baseline of random points with maximum likelihood.",
        error_panels,
        list(EPISODES.values()),
    )
]
