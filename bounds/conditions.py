"""A theorem's conditions, such as `n >= 4 d and eps <= 1`."""

import re
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

import numpy as np

from .formula import Formula, NotationError, value_of
from .notation import MAX_LENGTH, read_formula
from .spelling import plain_text

_ROUNDING = 1e-9  # a geometric grid misses round numbers by a little


class Condition(NamedTuple):
    smaller: Formula
    larger: Formula
    is_strict: bool

    def holds(self, values: Mapping[str, Any]) -> Any:
        smaller, larger = (value_of(side, values) for side in (self.smaller, self.larger))
        slack = _ROUNDING * np.abs(larger)
        return smaller < larger - slack if self.is_strict else smaller <= larger + slack


def read_conditions(
    text: str, names: Collection[str], given: Mapping[str, float] | None
) -> list[Condition]:
    """Read inequalities that are joined by "and", commas or semicolons, or are chained."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise NotationError(f"it must be a text of at most {MAX_LENGTH} characters")
    conditions = []
    for chain in re.split(r"\band\b|[;&]|,(?![^(]*\))", plain_text(text)):
        parts = re.split("([<>]=?)", chain)
        if len(parts) < 3:
            raise NotationError("each condition must be an inequality, such as n >= 4 d")
        sides = [read_formula(part, names, given) for part in parts[::2]]
        for left, sign, right in zip(sides, parts[1::2], sides[1:], strict=False):
            smaller, larger = (left, right) if "<" in sign else (right, left)
            conditions.append(Condition(smaller, larger, "=" not in sign))
    return conditions
