"""What every built-in function to minimise offers."""

from abc import abstractmethod
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Seed, as_box, as_choice, as_number, as_point, as_rng
from ..jit import uncompiled
from .base import BuiltInProblem
from .landscape import Landscape, mean_in_python
from .noise import BERNOULLI, Noise, named_noise, observe, observed_range

MAX_DIM = 1000
NO_STRETCH = np.zeros((0, 0))
DIFFERENCE = 1e-6  # the step of central differences, as a share of each side
DEFAULT_NOISE = {"value": "bernoulli", "gradient": "gaussian"}  # by oracle
_observe = uncompiled(observe)


def _noise_for(oracle: str, name: str | None, sigma: float) -> Noise:
    default = as_choice("oracle", oracle, DEFAULT_NOISE)
    noise = named_noise(default if name is None else name, sigma)
    if oracle == "gradient" and noise.law == BERNOULLI:
        raise ValueError(
            "a gradient cannot have Bernoulli noise: use gaussian, uniform, multiplicative or none"
        )
    return noise


class BoxProblem(BuiltInProblem):
    """A noisy function on a box. Calling it draws an observation; scoring draws nothing.

    Unless given, the optimum is drawn uniformly from the middle `spread` of each side: at the
    centre, algorithms that never move would converge by luck. `cumulative_regret` sums the true
    regret of every evaluation so far.

    With `oracle="value"` an observation is a loss, by default a Bernoulli one. With "gradient" it
    is the mean's gradient, with independent noise on each coordinate, by default Gaussian.
    """

    unit, measures = "evaluations", ("simple regret", "distance", "cumulative regret")
    landscape: Landscape | None = None  # None where only Python can compute the mean

    def __init__(
        self,
        bounds: ArrayLike,
        oracle: str,
        noise: str | None,
        sigma: float,
        optimum: ArrayLike | None,
        spread: float,
        seed: Seed,
    ) -> None:
        self.bounds = as_box(bounds)
        self.cumulative_regret = 0.0
        self.oracle = oracle
        self.noise = _noise_for(oracle, noise, sigma)
        self.rng = as_rng(seed)
        low, high = self.bounds.T
        if not 0 <= as_number("spread", spread) <= 1:
            raise ValueError(f"spread must lie in [0, 1], not {spread}")
        drawn = low + (high - low) * (0.5 + spread * (self.rng.random(len(low)) - 0.5))
        self.optimum = as_point("optimum", drawn if optimum is None else optimum, len(low))
        if np.any(self.optimum < low) or np.any(self.optimum > high):
            raise ValueError(f"the optimum {self.optimum} lies outside the bounds")

    @property
    def space(self) -> dict[str, Any]:
        return {"bounds": [(low, high) for low, high in self.bounds.tolist()]}

    @property
    def usage(self) -> str:
        if self.oracle == "gradient":
            told = "tell(x, gradient) gets a noisy gradient of that shape"
        else:
            told = "tell(x, loss) gets its noisy loss"
        shape = self.optimum.shape
        return f"ask() returns a point of shape {shape}, {told}, and recommend() returns a point"

    @abstractmethod
    def _highest_mean(self) -> float:
        """An upper bound on the mean over the box."""

    def unchecked_mean(self, x: Floats) -> float:
        """`mean`, for an array that is known to be a point."""
        assert self.landscape is not None
        return mean_in_python(self.landscape)(x)

    def mean(self, x: ArrayLike) -> float:
        return self.unchecked_mean(as_point("x", x, len(self.bounds)))

    def _has_users_mean(self) -> bool:
        """Then the formulas for the gradient and for the range no longer hold."""
        return self.overrides("mean", "unchecked_mean", "_profile")

    def _checked(self, value: Any, x: Floats) -> float:
        """A mean that a user's code gave."""
        mean = as_number("the function's value", np.squeeze(value))
        if self.noise.law == BERNOULLI and not 0 <= mean <= 1:
            raise ValueError(f"Bernoulli noise needs a mean in [0, 1], and at {x} it is {mean}")
        return mean

    def _mean_at(self, x: Floats) -> float:
        """`mean`, without checking the point again unless the method is a user's."""
        if self.overrides("mean", "unchecked_mean"):
            return self._checked(self.mean(x.copy()), x)
        return self.unchecked_mean(x)

    def _gradient(self, x: Floats) -> Floats:
        """By central differences, cut short at a wall: the mean may not exist beyond it."""
        gradient = np.empty(len(x))
        for axis, (low, high) in enumerate(self.bounds.tolist()):
            reach = max(DIFFERENCE * (high - low), 1e-10 * abs(x[axis]))  # well above rounding
            below, above = x.copy(), x.copy()
            below[axis] -= reach
            above[axis] += reach
            if low <= x[axis] <= high:
                below[axis], above[axis] = max(low, below[axis]), min(high, above[axis])
            rise = self._mean_at(above) - self._mean_at(below)
            gradient[axis] = rise / (above[axis] - below[axis])
        return gradient

    def gradient(self, x: ArrayLike) -> Floats:
        """The gradient of the mean, without noise."""
        return self._gradient(as_point("x", x, len(self.bounds)))

    def __call__(self, x: ArrayLike) -> Any:
        point = as_point("x", x, len(self.bounds))
        mean = self._mean_at(point)
        regret = self.regret(point.copy()) if self.overrides("regret") else mean - self.minimum
        self.cumulative_regret += regret
        if self.oracle == "value":
            return _observe(self.noise, mean, self.rng)
        slopes = np.asarray(self.gradient(point)).tolist()
        return np.array([_observe(self.noise, slope, self.rng) for slope in slopes])

    def answering(self) -> Callable[[Any], Any]:
        """The search for overridden methods would take almost half of a simple algorithm's step."""
        if self.oracle != "value" or self.landscape is None or self.overrides():
            return self
        mean_at, minimum = mean_in_python(self.landscape), self.minimum

        def answer(x: ArrayLike) -> float:
            mean = mean_at(x)
            self.cumulative_regret += mean - minimum
            return _observe(self.noise, mean, self.rng)

        return answer

    def score(self, x: ArrayLike) -> dict[str, float]:
        return {
            "simple regret": self.regret(x),
            "distance": self.distance(x),
            "cumulative regret": self.cumulative_regret,
        }

    def regret(self, x: ArrayLike) -> float:
        return max(0.0, self._mean_at(as_point("x", x, len(self.bounds))) - self.minimum)

    def distance(self, x: ArrayLike) -> float:
        return float(np.linalg.norm(as_point("x", x, len(self.bounds)) - self.optimum))

    @cached_property
    def minimum(self) -> float:
        return self._mean_at(self.optimum)

    @cached_property
    def loss_range(self) -> tuple[float, float]:
        """An interval that holds every loss observed inside the box."""
        highest = np.inf if self._has_users_mean() else self._highest_mean()
        return observed_range(self.noise, self.minimum, highest)
