"""The four Bernoulli spheres of Table 10.1, on which the optimisers' claims are made."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ...algorithms import REDA, Sphere
from ...algorithms.optimizers.design import DesignOptimizer
from ...algorithms.optimizers.optimizer import Optimizer
from ...algorithms.problems.noise import BERNOULLI
from ...algorithms.problems.problem import Problem
from ..checks.runs import Floats
from ..runner.experiment import SPENT, Experiment, geometric

Optimizers = Callable[..., Optimizer]


def run_optimizer(
    problems: Callable[..., Problem],
    optimizers: Optimizers,
    budgets: Floats,
    rng: np.random.Generator,
) -> dict[str, Any]:
    problem = problems(seed=rng)
    optimizer, rows = optimizers(problem.bounds, seed=rng), []
    for budget in budgets:
        if isinstance(optimizer, REDA | DesignOptimizer) and problem._noise.law == BERNOULLI:
            optimizer.jump(problem, budget=budget)
        else:
            optimizer.run(problem, budget - optimizer.evaluations)
        x = optimizer.recommend()
        rows.append((problem.distance(x), problem.regret(x), problem.cumulative_regret))
    names = ("distance", "simple regret", "cumulative regret")
    return dict(zip(names, np.transpose(rows), strict=True)) | {SPENT: optimizer.evaluations}


def sphere_formula(p: int, c: float) -> str:
    return "γ‖x − x*‖" + {1: "", 2: "²", 3: "³"}[p] + f" + {c:g}" * (c > 0)


def budgets(last: float, per_decade: int = 4) -> Floats:
    return geometric(10, last, 1 + round(per_decade * math.log10(last / 10)), whole=True)


@dataclass(frozen=True)
class Case:
    """On [-1, 1]^2, with the optimum in the middle half of each side, and no mean above 0.95."""

    p: int
    c: float

    @property
    def name(self) -> str:
        return f"p{self.p}-c{self.c:g}"

    @property
    def formula(self) -> str:
        return sphere_formula(self.p, self.c)

    @property
    def gamma(self) -> float:
        return (0.95 - self.c) / (1.5 * math.sqrt(2)) ** self.p

    def spheres(self, spread: float = 0.5) -> Callable[..., Sphere]:
        box = [(-1, 1)] * 2
        return partial(Sphere, 2, p=self.p, c=self.c, gamma=self.gamma, bounds=box, spread=spread)

    def runs(
        self,
        optimizers: Optimizers,
        grid: ArrayLike,
        runs: int,
        spread: float = 0.5,
        **options: Any,
    ) -> Experiment:
        run = partial(run_optimizer, self.spheres(spread), optimizers)
        return Experiment(run, grid, runs, "evaluations", nightly_runs=2 * runs, **options)


CASES = [Case(p, c) for p in (1, 2) for c in (0, 0.5)]
