"""Checks on the numbers that users pass, for entry points that need no compiled code."""

from numbers import Real
from typing import Any, cast


def as_count(name: str, value: Any, *, least: int = 1, most: float = 1e18) -> int:
    """Read a whole number, which may be written as a float such as 1e6."""
    if not (isinstance(value, Real) and least <= float(value) <= most and float(value) % 1 == 0):
        raise ValueError(f"{name} must be a whole number from {least} to {most:g}, not {value!r}")
    return int(cast(Any, value))


def as_positive(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and float(value) > 0):
        raise ValueError(f"{name} must be a positive number, not {value!r}")
    return float(value)
