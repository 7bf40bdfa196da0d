"""What every built-in function to minimise offers."""

from abc import ABC, abstractmethod
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Seed, as_box, as_point
from ..jit import uncompiled
from .landscape import Landscape, mean_at
from .noise import Noise, observe, observed_range

MAX_DIM = 1000
NO_STRETCH = np.zeros((0, 0))
_observe = uncompiled(observe)


class Problem(ABC):
    """A noisy function on a box. Calling it draws an observation; scoring draws nothing.

    Unless given, the optimum is drawn uniformly from the middle `spread` of each side: at the
    centre, algorithms that never move would converge by luck. `cumulative_regret` sums the true
    regret of every evaluation so far.
    """

    _landscape: Landscape | None = None  # None where only Python can compute the mean

    def __init__(
        self, bounds: ArrayLike, noise: Noise, optimum: ArrayLike | None, spread: float, seed: Seed
    ) -> None:
        self.bounds = as_box(bounds)
        self.cumulative_regret = 0.0
        self._noise = noise
        self._rng = np.random.default_rng(seed)
        low, high = self.bounds.T
        if not 0 <= spread <= 1:
            raise ValueError(f"spread must lie in [0, 1], not {spread}")
        drawn = low + (high - low) * (0.5 + spread * (self._rng.random(len(low)) - 0.5))
        self.optimum = as_point("optimum", drawn if optimum is None else optimum, len(low))
        if np.any(self.optimum < low) or np.any(self.optimum > high):
            raise ValueError(f"the optimum {self.optimum} lies outside the bounds")

    @abstractmethod
    def _highest_mean(self) -> float:
        """An upper bound on the mean over the box."""

    def _mean(self, x: Floats) -> float:
        assert self._landscape is not None
        return mean_at(self._landscape, x)

    def mean(self, x: ArrayLike) -> float:
        return self._mean(as_point("x", x, len(self.bounds)))

    def __call__(self, x: ArrayLike) -> float:
        mean = self.mean(x)
        self.cumulative_regret += mean - self.minimum
        return _observe(self._noise, mean, self._rng)

    def regret(self, x: ArrayLike) -> float:
        return max(0.0, self.mean(x) - self.minimum)

    def distance(self, x: ArrayLike) -> float:
        return float(np.linalg.norm(as_point("x", x, len(self.bounds)) - self.optimum))

    @cached_property
    def minimum(self) -> float:
        return self._mean(self.optimum)

    @cached_property
    def loss_range(self) -> tuple[float, float]:
        """An interval that holds every observation made inside the box."""
        return observed_range(self._noise, self.minimum, self._highest_mean())
