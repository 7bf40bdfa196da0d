"""The formula inside a claim, as a tree. It is never run as code."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, Literal

import numpy as np

Operation = Literal["sum", "product", "power", "log", "min", "max", "ceil", "floor"]
_COMBINE = {
    "sum": np.add,
    "product": np.multiply,
    "power": np.power,
    "min": np.minimum,
    "max": np.maximum,
}
_NAMED = {math.e: "e", math.pi: "pi"}


class NotationError(Exception):
    pass


@dataclass(frozen=True)
class Node:
    operation: Operation
    operands: tuple["Formula", ...]


Formula = float | str | Node  # a number, a symbol, or an operation on formulas


def node(operation: Operation, *operands: Formula) -> Formula:
    if operation in ("sum", "product") and len(operands) == 1:
        return operands[0]
    return Node(operation, operands)


def symbols_of(formula: Formula) -> list[str]:
    if isinstance(formula, Node):
        return list(dict.fromkeys(name for part in formula.operands for name in symbols_of(part)))
    return [formula] if isinstance(formula, str) else []


def terms_of(formula: Formula) -> tuple[Formula, ...]:
    """The terms of a sum, a minimum or a maximum; or the formula alone."""
    if isinstance(formula, Node) and formula.operation in ("sum", "min", "max"):
        return formula.operands
    return (formula,)


def factors_of(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, Node) and formula.operation == "product":
        return tuple(factor for part in formula.operands for factor in factors_of(part))
    return (formula,)


def powers_of(formula: Formula) -> Iterator[tuple[Formula, ...]]:
    """The base and the exponent of every power."""
    if isinstance(formula, Node):
        if formula.operation == "power":
            yield formula.operands
        for part in formula.operands:
            yield from powers_of(part)


def symbols_in_exponents(formula: Formula) -> set[str]:
    return {name for _, exponent in powers_of(formula) for name in symbols_of(exponent)}


def without(formula: Formula, is_dropped: Callable[[Node], bool]) -> Formula:
    """With 1 in place of each operation that is dropped."""
    if not isinstance(formula, Node):
        return formula
    if is_dropped(formula):
        return 1.0
    return Node(formula.operation, tuple(without(part, is_dropped) for part in formula.operands))


def renamed(formula: Formula, replacements: Mapping[str, Formula]) -> Formula:
    if isinstance(formula, Node):
        return Node(formula.operation, tuple(renamed(p, replacements) for p in formula.operands))
    return replacements.get(formula, formula) if isinstance(formula, str) else formula


def value_of(formula: Formula, values: Mapping[str, Any]) -> Any:
    """A number or an array, as the values are. NaN where a symbol has no value."""
    if not isinstance(formula, Node):
        return values.get(formula, math.nan) if isinstance(formula, str) else formula
    operands = [np.float64(1) * value_of(part, values) for part in formula.operands]
    with np.errstate(all="ignore"):
        if formula.operation == "log":
            return np.abs(np.log(operands[0]))  # as in h^2 |log h|
        if formula.operation in ("ceil", "floor"):
            return getattr(np, formula.operation)(operands[0])
        return reduce(_COMBINE[formula.operation], operands)


def power_text(value: float) -> str:
    """2, -0.5, or (1/3) where decimals would not be exact."""
    fraction = Fraction(value).limit_denominator(50)
    if float(f"{value:.4g}") != value and math.isclose(fraction, value):
        return f"({fraction})" if fraction.denominator > 1 else str(fraction)
    return np.format_float_positional(value, precision=4, fractional=False, trim="-")


def text_of(formula: Formula) -> str:
    """With every bracket and product sign, so that a misreading shows."""
    if not isinstance(formula, Node):
        return formula if isinstance(formula, str) else _NAMED.get(formula, f"{formula:g}")
    operands = formula.operands
    if formula.operation == "sum":
        return " + ".join(map(text_of, operands)).replace("+ -", "- ")
    if formula.operation == "product":
        if operands[0] == -1:
            return "-" + _bracketed(node("product", *operands[1:]), "sum")
        factors = [part for part in operands if part != 1]
        above = [_bracketed(part, "sum") for part in factors if not _divisor(part)]
        below = [_bracketed(each, "sum", "product") for part in factors if (each := _divisor(part))]
        return " / ".join([" * ".join(above) or "1", *below])
    if formula.operation == "power":
        base, exponent = (_bracketed(part, "sum", "product", "power") for part in operands)
        if not symbols_of(operands[1]) and math.isfinite(number := value_of(operands[1], {})):
            exponent = power_text(number)
        return f"{base}^{exponent}"
    return f"{formula.operation}({', '.join(map(text_of, operands))})"


def _divisor(formula: Formula) -> Formula | None:
    is_power = isinstance(formula, Node) and formula.operation == "power"
    return formula.operands[0] if is_power and formula.operands[1] == -1 else None  # type: ignore


def _bracketed(formula: Formula, *operations: Operation) -> str:
    is_loose = isinstance(formula, Node) and formula.operation in operations
    return f"({text_of(formula)})" if is_loose else text_of(formula)
