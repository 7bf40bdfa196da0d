"""A hidden linear separator through the origin."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Seed, as_count, as_point
from ..learners.version_space import MAX_DIM, disagreement, uniform_on_sphere, unit_rows


class Separator:
    """Calling it labels an instance, or each row of a batch, +1 or -1. The target is uniform."""

    def __init__(self, dim: int, *, seed: Seed = None) -> None:
        dim = as_count("dim", dim, least=2, most=MAX_DIM)
        self.target = uniform_on_sphere(1, dim, np.random.default_rng(seed))[0]

    def __call__(self, x: ArrayLike) -> np.ndarray:
        return 2 * (np.asarray(x) @ self.target >= 0) - 1

    def error(self, normal: ArrayLike) -> float:
        """The share of the sphere that this hypothesis labels wrongly."""
        unit = unit_rows(as_point("the normal", normal, len(self.target))[None])[0]
        return float(disagreement(unit, self.target))
