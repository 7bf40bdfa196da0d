"""UH-CMA (Hansen, Niederberger, Guzzella and Koumoutsakos 2009), through Hansen's `cma` package.

After each generation a few points are evaluated again. If their ranks change much, the step size
and the number of evaluations for each point both grow. `cma`'s noise handler wants to call the
function itself and draws from numpy's global state, so its steps are driven from here.
"""

import math
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints, Seed, as_count, as_point, as_positive
from .design import DesignOptimizer

RESOLUTION = 1e-14  # a smaller step only feeds rounding errors to the strategy


class _Gaussians:
    """Unlike a lambda, it can be pickled."""

    def __init__(self, rng: np.random.Generator) -> None:
        self.rng = rng

    def __call__(self, *shape: int) -> Floats:
        return self.rng.standard_normal(shape)


class UHCMA(DesignOptimizer):
    """Takes losses of any size. Every evaluation, repeated or not, goes through ask and tell.

    Args:
        start: the first mean; by default the box's centre.
        step: the first step size, as a share of each side.
        max_repeats: the most evaluations that are averaged for one point. With 1, which is the
            default of `cma`, noise can only raise the step size.
    """

    def __init__(
        self,
        bounds: ArrayLike,
        *,
        start: ArrayLike | None = None,
        step: float = 0.25,
        max_repeats: int = 1000,
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, None, maximize, seed)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            import cma  # it imports matplotlib, which takes half a second

        (low, high), dim = self.bounds.T, as_count("the dimension", len(self.bounds), most=1000)
        mean = np.zeros(max(dim, 2))  # `cma` needs two axes: a second one may stay unused
        if start is not None:
            mean[:dim] = 2 * (as_point("start", start, dim) - low) / (high - low) - 1
        if np.abs(mean).max() > 1:
            raise ValueError("start must lie within the bounds")
        options = {"seed": np.nan, "randn": _Gaussians(self._rng), "verbose": -9, "CMA_mirrors": 0}
        self._strategy: Any = cma.CMAEvolutionStrategy(mean, 2 * as_positive("step", step), options)
        self._handler: Any = cma.NoiseHandler(
            len(mean), [1, 1, as_count("max_repeats", max_repeats)]
        )
        self._is_frozen = False
        self._plan_generation()

    def recommend(self) -> Floats:
        """The mean of the search distribution."""
        return self._in_box(self._folded(self._strategy.mean))

    def _folded(self, points: ArrayLike) -> Floats:
        """Mirror the plane into the box, so that the strategy needs no bounds."""
        points = np.asarray(points)[..., : len(self.bounds)]
        return np.where(np.abs(points) <= 1, points, np.abs((points - 1) % 4 - 2) - 1)

    def _plan_points(self, points: ArrayLike) -> None:
        design = self._folded(points)
        self._plan(design, np.full(len(design), int(self._handler.evaluations)))

    def _plan_generation(self) -> None:
        strategy = self._strategy
        spreads = strategy.stds
        self._is_frozen = self._is_frozen or not spreads[: len(self.bounds)].max() > RESOLUTION
        self._is_frozen = self._is_frozen or not strategy.condition_number < 1e14
        if self._is_frozen:
            self._plan(self._folded([strategy.mean]), np.array([10**6]))
            return
        # Steps beyond the box gain nothing, and on a plateau they would grow without end.
        strategy.sigma /= max(1.0, spreads[: len(self.bounds)].max())
        self._population, self._fitness = strategy.ask(), None
        self._plan_points(self._population)

    def _learn(self, design: Floats, repeats: Ints, sums: Floats) -> None:
        handler, means = self._handler, (sums / repeats).tolist()
        if self._is_frozen:
            self._plan_generation()
        elif self._fitness is None:
            self._fitness, handler.idx = means, self._to_repeat(means)
            self._plan_points([self._population[index] for index in handler.idx])
        else:
            handler.fit, handler.fitre = self._fitness, list(self._fitness)
            for index, again in zip(handler.idx, means, strict=True):
                handler.fitre[index] = again
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about flat fitness, which wins and losses give
                self._strategy.tell(self._population, self._fitness)
            handler.update_measure()
            self._strategy.sigma *= handler.treat()
            self._plan_generation()

    def _to_repeat(self, fitness: list[float]) -> Ints:
        """The handler's rule: of 2 + population / 20 points, half are random and half the best."""
        count = math.floor(2 + len(fitness) / 20 + self._rng.random())
        first = math.ceil(count / 2)
        return np.append(np.arange(first), first + np.argsort(fitness[first:])[: count - first])
