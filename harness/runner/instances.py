"""The instances that `worst` allows: a range or some choices for each parameter."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from ..core.runs import Floats

MAX_PARAMETERS, MAX_CHOICES = 6, 100
DEPTH = 10.0  # a range that holds 0 is searched down to about exp(-DEPTH) of its width


@dataclass(frozen=True)
class Interval:
    """Hard instances usually move as a power of n, so it is searched on a log scale."""

    low: float
    high: float
    is_whole: bool
    depth: float = DEPTH

    @property
    def _unit(self) -> float:
        """Give the size below which the scale is linear."""
        sizes = abs(self.low), abs(self.high)
        return (
            min(sizes) / 10 if self.low * self.high > 0 else max(sizes) * 2 / math.exp(self.depth)
        )

    def at(self, share: float) -> float:
        low, high = np.arcsinh(np.array([self.low, self.high]) / self._unit)
        value = float(f"{self._unit * math.sinh(low + share * (high - low)):.6g}")
        value = min(max(value, self.low), self.high)
        return float(round(value)) if self.is_whole else value

    def evenly(self, share: float) -> float:
        """Give the share, on the log scale, of the point at this share of the linear one."""
        ends = self.low, self.low + share * (self.high - self.low), self.high
        low, value, high = np.arcsinh(np.array(ends) / self._unit)
        return float((value - low) / (high - low))

    def value(self, number: float) -> Any:
        return int(number) if self.is_whole else float(number)


@dataclass(frozen=True)
class Choices:
    """Plans hold only numbers, so a choice travels as its index."""

    items: Sequence[Any]

    def at(self, share: float) -> float:
        return float(min(int(share * len(self.items)), len(self.items) - 1))

    def evenly(self, share: float) -> float:
        return share

    def value(self, number: float) -> Any:
        return self.items[int(number)]


Space = Mapping[str, Interval | Choices]


def deepened(space: Space, size: float) -> Space:
    """Reach well below 1/sqrt(size), where the hard instances of such a size often lie."""
    depth = max(DEPTH, math.log(size) / 2 + 4)
    return {k: replace(v, depth=depth) if isinstance(v, Interval) else v for k, v in space.items()}


def read_space(worst: Any, axes: Sequence[str]) -> Space:
    """Read a tuple of two numbers as a range, and a list as choices of any kind."""
    if worst is None:
        return {}
    if not (isinstance(worst, Mapping) and 1 <= len(worst) <= MAX_PARAMETERS):
        raise ValueError(
            f'worst must name 1 to {MAX_PARAMETERS} parameters, as {{"gap": (0.01, 0.5)}}, and not '
            f"{worst!r:.60}"
        )
    if clash := [name for name in worst if name in axes]:
        raise ValueError(f"{clash[0]} is an axis, so it cannot be in worst too")
    return {name: _read_parameter(name, given) for name, given in worst.items()}


def _read_parameter(name: str, given: Any) -> Interval | Choices:
    if isinstance(given, tuple) and len(given) == 2 and all(isinstance(x, Real) for x in given):
        low, high = map(float, given)
        if not -math.inf < low < high < math.inf:
            raise ValueError(
                f"the range of {name} must go from a lower end to a higher one: {given}"
            )
        return Interval(low, high, high - low > 1 and all(isinstance(x, int) for x in given))
    if not (isinstance(given, list | tuple | range | np.ndarray) and 0 < len(given) <= MAX_CHOICES):
        raise ValueError(
            f"{name} in worst must be a range such as (0.0, 1.0), or a list of 1 to {MAX_CHOICES} "
            f"choices, and not {given!r:.60}"
        )
    return Choices(
        given.tolist() if isinstance(given, np.ndarray) and given.ndim == 1 else list(given)
    )


@dataclass(frozen=True)
class OnInstances:
    """A run that gets the searched parameters as the user gave them, and not as numbers."""

    run: Callable[..., Any]
    space: Space

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.run, *getattr(self.run, "parts", ())

    def __call__(self, grid: Floats, rng: np.random.Generator, **cell: float) -> Any:
        instance = {name: each.value(cell.pop(name)) for name, each in self.space.items()}
        return self.run(grid, rng, **cell, **instance)
