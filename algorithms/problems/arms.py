"""Finitely many arms."""

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Seed, as_array, as_count
from ..jit import uncompiled
from .noise import BERNOULLI, named_noise, observe, observed_range

_observe = uncompiled(observe)


class Arms:
    """Arms with these mean rewards. Calling it with an arm draws a reward.

    `cumulative_regret` sums the gaps of all arms pulled so far.
    """

    def __init__(
        self, means: ArrayLike, *, noise: str = "bernoulli", sigma: float = 0.1, seed: Seed = None
    ) -> None:
        self.means = as_array("means", means)
        if self.means.ndim != 1 or len(self.means) == 0:
            raise ValueError("means must be a flat list, with a mean for each arm")
        self._noise = named_noise(noise, sigma)
        lowest, highest = float(self.means.min()), float(self.means.max())
        if self._noise.law == BERNOULLI and (lowest < 0 or highest > 1):
            raise ValueError(
                f"Bernoulli means must lie in [0, 1], not in [{lowest:g}, {highest:g}]"
            )
        self.gaps = highest - self.means
        self.reward_range = observed_range(self._noise, lowest, highest)
        self.cumulative_regret = 0.0
        self._rng = np.random.default_rng(seed)

    def __call__(self, arm: int) -> float:
        self.cumulative_regret += self.regret(arm)
        return float(_observe(self._noise, self.means[int(arm)], self._rng))

    def regret(self, arm: int) -> float:
        return float(self.gaps[as_count("arm", arm, least=0, most=len(self.means) - 1)])
