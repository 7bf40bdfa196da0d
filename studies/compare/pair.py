from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Pair:
    """`measure` returns the cost of a unit of work, in seconds: ours, theirs, and any notes."""

    work: str
    beside: str
    target: float  # the least speed-up, which is their cost over ours
    measure: Callable[[], tuple]
    unit: str
