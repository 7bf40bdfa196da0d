"""Checks on what users pass in, made before it reaches a kernel."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Seed = int | np.random.Generator | np.random.SeedSequence | None
Choice = TypeVar("Choice")
Function = TypeVar("Function", bound=Callable[..., Any])
MAX_BATCH = 10**6
YES, NO = ("true", "yes", "on", "1", "1.0"), ("false", "no", "off", "0", "0.0", "none")


def as_number(name: str, value: Any) -> float:
    try:
        number = float(value)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a number, not {value!r}") from None
    except OverflowError:
        raise ValueError(f"{name} is too large for a float") from None
    if not math.isfinite(number):
        raise ValueError(f"{name} must be finite, not {number}")
    return number


def as_positive(name: str, value: Any, *, or_zero: bool = False) -> float:
    number = as_number(name, value)
    if number < 0 or (number == 0 and not or_zero):
        wanted = "positive or zero" if or_zero else "positive"
        raise ValueError(f"{name} must be {wanted}, not {value}")
    return number


def as_fraction(name: str, value: Any) -> float:
    number = as_number(name, value)
    if not 0 < number < 1:
        raise ValueError(f"{name} must lie strictly between 0 and 1, not {value}")
    return number


def as_flip(value: Any) -> float:
    """The chance of a wrong label."""
    if not 0 <= (flip := as_number("flip", value)) < 0.5:
        raise ValueError(f"flip must be at least 0 and below 0.5, not {value}")
    return flip


def as_count(name: str, value: Any, *, least: int = 1, most: float = 1e18) -> int:
    """A whole number, which may be written as a float such as 1e6."""
    if type(value) is int and least <= value <= most:
        return value
    if not as_number(name, value).is_integer() or not least <= int(value) <= most:
        raise ValueError(f"{name} must be a whole number from {least} to {most:g}, not {value}")
    return int(value)


def as_choice(name: str, value: str, choices: Mapping[str, Choice]) -> Choice:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    return choices[value]


def as_flag(name: str, value: Any) -> bool:
    """Unlike `bool`, it does not take "no" for true."""
    if (word := str(value).lower()) not in YES + NO:
        raise ValueError(f"{name} must be True or False, not {value!r}")
    return word in YES


def as_pair(name: str, value: Any, parts: str) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be a pair: {parts}") from None
    return first, second


def as_function(name: str, value: Function) -> Function:
    if not callable(value):
        raise ValueError(f"{name} must be a function, not {value!r}")
    return value


def as_rng(seed: Any) -> np.random.Generator:
    """A whole number may be written as a float such as 1e3."""
    try:
        if isinstance(seed, float | np.floating):
            seed = as_count("seed", seed, least=0, most=math.inf)
        return np.random.default_rng(seed)
    except (TypeError, ValueError):
        raise ValueError(
            f"seed must be a whole number of 0 or more, or a numpy Generator, not {seed!r}"
        ) from None


def spawn(rng: np.random.Generator, count: int) -> list[np.random.Generator]:
    """Independent streams."""
    try:
        return rng.spawn(count)
    except TypeError:  # one that was made from a RandomState has no seed sequence
        return np.random.default_rng(rng.integers(2**63, size=4)).spawn(count)


def spawn_later(seed: Any, count: int) -> list[Callable[[], np.random.Generator]]:
    """Give a maker for each of the streams that `spawn` would give."""
    if type(seed) is int and seed >= 0:
        return [partial(_child_of, seed, index) for index in range(count)]
    return [partial(as_rng, rng) for rng in spawn(as_rng(seed), count)]


def _child_of(seed: int, index: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(index,)))


def as_array(name: str, value: ArrayLike) -> Floats:
    """A finite, contiguous copy."""
    try:
        array = np.array(value, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError):
        raise ValueError(f"{name} must be a rectangular array of numbers") from None
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite, but holds NaN or infinity")
    return array


def as_point(name: str, value: ArrayLike, dim: int) -> Floats:
    is_plain = type(value) is np.ndarray and value.shape == (dim,) and value.dtype == float
    if is_plain and dim < 30 and math.isfinite(sum(value.tolist())):  # type: ignore
        return value.copy()  # type: ignore
    point = np.atleast_1d(as_array(name, value))
    if point.shape != (dim,):
        raise ValueError(f"{name} must have shape ({dim},), not {point.shape}")
    return point


def as_box(bounds: ArrayLike) -> Floats:
    """A (dim, 2) array of lower and upper ends."""
    box = as_array("bounds", bounds)
    if box.ndim != 2 or box.shape[1] != 2 or len(box) == 0:
        raise ValueError("bounds must hold one (low, high) pair for each axis, such as [(0, 1)]")
    for axis, (low, high) in enumerate(box.tolist()):
        if not 0 < high - low < math.inf:
            raise ValueError(
                f"bounds on axis {axis} must have low < high and a finite width, "
                f"not ({low:g}, {high:g})"
            )
    return box
