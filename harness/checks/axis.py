"""Which way an axis goes. The rules see only an x that grows; the user sees what they wrote."""

from dataclasses import dataclass, replace

import numpy as np

from ...bounds.formula import symbols_of
from ...bounds.notation import read_statement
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
from ..core.words import from_to

Claim = str | Rate
COUNTS = ("n", "k", "m", "d")  # by custom, these grow
_BUDGETS = ("n", "t", "evaluations", "budget", "samples", "step", "steps", "iteration", "round")
_ALSO_CALLED = {
    "n": _BUDGETS,
    "t": _BUDGETS,
    "d": ("dim", "dimension"),
    "k": ("arms",),
    "delta": ("gap",),
}


@dataclass(frozen=True)
class Axis:
    name: str
    shrinks: bool = False  # its values go to 0, so x is their inverse

    @property
    def sign(self) -> int:
        """A slope against x, times this, is the slope against the user's values."""
        return -1 if self.shrinks else 1

    def turned(self, values: Floats) -> Floats:
        """From the user's values to x, or back."""
        return 1 / values if self.shrinks else values

    def growing(self, runs: Runs) -> Runs:
        if self.shrinks:
            runs = runs.at(np.flatnonzero(runs.n > 0))
        x = self.turned(runs.n)
        turned = replace(runs, axes={**runs.axes, runs.axis: x})
        return turned if np.all(np.diff(x) > 0) else turned.at(np.argsort(x))

    def ends(self, x: Floats) -> tuple[float, float]:
        """The two ends of a stretch of x, in the user's values, with the smaller first."""
        low, high = sorted(self.turned(x[[0, -1]]).tolist())
        return low, high

    def stretch_text(self, x: Floats) -> str:
        return from_to(self.name, *self.turned(x[[0, -1]]))


def goes_to_zero(name: str, grid: Floats) -> bool:
    is_small = grid.max() <= 1 or (grid.max() < 10 and 0 < grid.min() * grid.max() < 1)
    return shrinks_by_custom(name) or bool(plain_name(name) not in COUNTS and is_small)


def axis_named(symbol: str, axes: list[str]) -> str | None:
    """Letter case matters only where it tells two axes apart. n, t and T all mean the budget."""
    if symbol in axes:
        return symbol
    plain = {axis: plain_name(axis.removeprefix("1/")) for axis in axes}
    wanted = [plain_name(symbol), *_ALSO_CALLED.get(plain_name(symbol), ())]
    return next((axis for name in wanted for axis in axes if plain[axis] == name), None)


def check_claim(claim: Claim | None, axes: list[str] | None = None) -> Rate | None:
    """A typing slip should not wait for the runs. Without `axes`, any one letter will do."""
    if isinstance(claim, Rate) or claim is None:
        return claim
    with reading(claim, axes or ()):
        symbol = _symbol_of(claim, axes)
        return Rate.along(read_statement(claim, axes or ()), symbol, shrinks_by_custom(symbol))


def _symbol_of(claim: str, axes: list[str] | None) -> str:
    statement = read_statement(claim, axes or ())
    if axes is None:
        return only_axis(statement.formula)
    symbols = symbols_of(statement.formula)
    return next((symbol for symbol in symbols if axis_named(symbol, axes)), axes[0])


def read_claim(claim: Claim | None, runs: Runs) -> tuple[Axis, Rate | None]:
    """What a claim says about runs on one axis."""
    grid, label = runs.n, runs.label(runs.axis)
    if claim is None:
        shrinks = len(grid) > 1 and goes_to_zero(label, grid)
        return Axis(label if shrinks else runs.axis, shrinks), None
    names = [runs.axis] if runs.are_axes_named else None
    with reading(claim, names or ()):
        symbol = claim.letter if isinstance(claim, Rate) else _symbol_of(claim, names)
        if names is None:
            require_axis_name(symbol, label)
        if isinstance(claim, str) and not symbols_of(read_statement(claim).formula):
            symbol = "h" if grid.max() <= 1 else symbol  # O(1) suits an axis in either direction
        is_named = runs.are_axes_named or plain_name(runs.labels.get(runs.axis, "")) == plain_name(
            symbol
        )
        axis = _axis_of(symbol, grid, is_named)
        if isinstance(claim, Rate):
            return axis, claim
        shrinks = axis.shrinks or shrinks_by_custom(symbol)
        return axis, Rate.along(read_statement(claim, names or ()), symbol, shrinks)


def _axis_of(symbol: str, grid: Floats, is_named: bool) -> Axis:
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
