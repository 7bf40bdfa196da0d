"""The four Bernoulli spheres of Table 10.1, on which the optimisers' claims are made."""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from ...algorithms import Sphere
from ..checks.checkpoints import geometric
from ..core.runs import Floats
from ..runner.experiment import Experiment
from ..runner.names import Factory
from ..runner.trial import Trial


def sphere_formula(p: int, c: float) -> str:
    power = "γ‖x − x*‖" + {1: "", 2: "²", 3: "³"}[p]
    return f"{power} + {c:g}" if c > 0 else power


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

    def spheres(self, spread: float = 0.5) -> partial[Sphere]:
        box = [(-1, 1)] * 2
        return partial(Sphere, 2, p=self.p, c=self.c, gamma=self.gamma, bounds=box, spread=spread)

    def runs(
        self,
        optimizers: Factory,
        grid: ArrayLike,
        runs: int,
        spread: float = 0.5,
        **options: Any,
    ) -> Experiment:
        run = Trial(optimizers, self.spheres(spread), jumps=True, shares_rng=True)
        options = {"nightly_runs": 2 * runs, **options}
        return Experiment(run, grid, runs, "evaluations", **options)


CASES = [Case(p, c) for p in (1, 2) for c in (0, 0.5)]
