"""Which way an axis goes. The rules see only an x that grows; the user sees what they wrote."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ...bounds.formula import factors_of, powers_of, renamed, symbols_of
from ...bounds.notation import Statement, read_statement
from ...bounds.rate import (
    PRECISIONS,
    Rate,
    only_axis,
    reading,
    require_axis_name,
    shrinks_by_custom,
)
from ...bounds.spelling import plain_name
from ..core.runs import Floats, Runs

Claim = str | Rate | Statement
COUNTS = ("n", "k", "m", "d")  # by custom, these grow
_BUDGETS = ("n", "t", "evaluations", "budget", "samples", "step", "steps", "iteration", "round")
_ALSO_CALLED: dict[str, tuple[str, ...]] = {"n": _BUDGETS, "t": _BUDGETS}
_ALSO_CALLED |= {"d": ("dim", "dimension"), "k": ("arms",), "delta": ("gap",)}


@dataclass(frozen=True)
class Axis:
    name: str
    shrinks: bool = False  # its values go to 0, so x is their inverse
    is_further: bool = False  # it is not a grid's long main axis, so a few values will do

    @property
    def sign(self) -> int:
        """A slope against x, times this, is the slope against the user's values."""
        return -1 if self.shrinks else 1

    def turned(self, values: Floats) -> Floats:
        """Turn the user's values into a size that grows, or back."""
        return 1 / values if self.shrinks else values


def goes_to_zero(name: str, grid: Floats) -> bool:
    is_small = grid.max() <= 1 or (grid.max() < 10 and 0 < grid.min() * grid.max() < 1)
    return shrinks_by_custom(name) or bool(plain_name(name) not in COUNTS and is_small)


def axis_named(symbol: str, axes: list[str]) -> str | None:
    """Letter case matters only where it tells two axes apart. n, t and T all mean the budget."""
    if symbol in axes:
        return symbol
    plain = {axis: plain_name(axis.removeprefix("1/").removeprefix("1-")) for axis in axes}
    wanted = [plain_name(symbol), *_ALSO_CALLED.get(plain_name(symbol), ())]
    return next((axis for name in wanted for axis in axes if plain[axis] == name), None)


class ByAxis(dict[str, Any]):
    """Results by axis. The claim's letter for an axis is a key too, such as T for n."""

    def __missing__(self, symbol: str) -> Any:
        if name := axis_named(symbol, list(self)):
            return self[name]
        raise KeyError(symbol)


def parsed(claim: Claim, axes: Collection[str], given: Mapping[str, float] | None) -> Statement:
    """Read a claim once. A constant such as C or c_1 is 1 inside O, and "<= C f" is O(f)."""
    if isinstance(claim, Statement):
        return claim
    claim = str(claim) if isinstance(claim, Rate) else claim
    with reading(claim, axes):
        statement = read_statement(claim, [name.removeprefix("1/") for name in axes], given)
    powers = [power for power in powers_of(statement.formula) if symbols_of(power[1])]
    unknown = {name for power in powers for part in power for name in symbols_of(part)}
    factors = [
        name
        for name in symbols_of(statement.formula)
        if re.fullmatch(r"[cC](_\w+)?", name) and not (name in unknown or name in axes)
    ]
    if statement.has_constants and not set(factors) & set(factors_of(statement.formula)):
        return statement
    formula = renamed(statement.formula, dict.fromkeys(factors, 1.0))
    return replace(statement, formula=formula, has_constants=False)


def check_claim(claim: Statement, axis: str | None = None, shrinks: bool = False) -> Rate | None:
    """Give the rate on one axis, which needs no runs. If it has no name, any one letter will do."""
    with reading(claim, [axis] if axis else []):
        symbol = _symbol_of(claim, axis)
        shrinks = shrinks or shrinks_by_custom(symbol)
        return None if claim.has_constants else Rate.along(claim, symbol, shrinks)


def _symbol_of(claim: Statement, axis: str | None) -> str:
    if axis is None:
        return only_axis(claim.formula)
    return next((each for each in symbols_of(claim.formula) if axis_named(each, [axis])), axis)


def only_axis_of(runs: Runs, claim: Statement | None) -> Axis:
    """Name the one axis of these runs, and say which way it goes."""
    grid, label = runs.n, runs.label(runs.axis)
    if claim is None:
        shrinks = len(grid) > 1 and goes_to_zero(label, grid)
        return Axis(label if shrinks else runs.axis, shrinks)
    with reading(claim):
        symbol = _symbol_of(claim, runs.axis if runs.are_axes_named else None)
        if not runs.are_axes_named:
            require_axis_name(symbol, label)
            symbol = symbol if symbols_of(claim.formula) or grid.max() > 1 else "h"  # for O(1)
    is_named = runs.are_axes_named or plain_name(runs.labels.get(runs.axis, "")) == plain_name(
        symbol
    )
    falls = grid[0] > grid[-1]
    if shrinks_by_custom(symbol) and not (is_named or falls) and grid.max() > 1:
        if plain_name(symbol) in PRECISIONS:
            return Axis(f"1/{symbol}")  # a cost is given against the inverse precision
        if grid.min() >= 1:
            raise ValueError(
                f"the claim is in {symbol}, which goes to 0, but the checkpoints grow from "
                f"{grid[0]:g}: give the values of {symbol}, or write the claim in n"
            )
    axis = Axis(symbol, goes_to_zero(symbol, grid))
    if not axis.shrinks and len(grid) > 1 and (grid.max() <= 1 or (falls and not is_named)):
        raise ValueError(
            f"the claim is in {symbol}, so the checkpoints must increase, and pass 1. If they are "
            "step sizes or precisions, write the claim in h or eps, as O(h^2)"
        )
    return axis
