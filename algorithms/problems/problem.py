"""What every built-in function to minimise offers."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Seed, as_box, as_point
from .noise import Noise, observe, observed_range


class Problem(ABC):
    """A noisy function on a box. Calling it draws an observation; scoring draws nothing.

    Unless given, the optimum is drawn uniformly from the middle `spread` of each side: at the
    centre, algorithms that never move would converge by luck.
    """

    def __init__(
        self, bounds: ArrayLike, noise: Noise, optimum: ArrayLike | None, spread: float, seed: Seed
    ) -> None:
        self.bounds = as_box(bounds)
        self.noise = noise
        self.rng = np.random.default_rng(seed)
        low, high = self.bounds.T
        if not 0 <= spread <= 1:
            raise ValueError(f"spread must lie in [0, 1], not {spread}")
        drawn = low + (high - low) * (0.5 + spread * (self.rng.random(len(low)) - 0.5))
        self.optimum = as_point("optimum", drawn if optimum is None else optimum, len(low))
        if np.any(self.optimum < low) or np.any(self.optimum > high):
            raise ValueError(f"the optimum {self.optimum} lies outside the bounds")

    @abstractmethod
    def _mean(self, x: Floats) -> float: ...

    @abstractmethod
    def _highest_mean(self) -> float:
        """An upper bound on the mean over the box."""

    def mean(self, x: ArrayLike) -> float:
        return self._mean(as_point("x", x, len(self.bounds)))

    def __call__(self, x: ArrayLike) -> float:
        return observe(self.noise, self.mean(x), self.rng)

    def regret(self, x: ArrayLike) -> float:
        return self.mean(x) - self._mean(self.optimum)

    def distance(self, x: ArrayLike) -> float:
        return float(np.linalg.norm(as_point("x", x, len(self.bounds)) - self.optimum))

    @property
    def loss_range(self) -> tuple[float, float]:
        """An interval that holds every observation made inside the box."""
        return observed_range(self.noise, self._mean(self.optimum), self._highest_mean())
