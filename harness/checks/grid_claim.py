"""A claim in several parameters, and what it says along each axis of a grid."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...bounds.conditions import read_conditions
from ...bounds.formula import Formula, Node, NotationError, renamed, symbols_of, value_of, without
from ...bounds.growth import UnknownSymbolError
from ...bounds.notation import Statement
from ...bounds.rate import Rate, reading
from ..core.runs import Floats, mesh_of
from ..result import Result
from .axis import Axis, axis_named, check_claim, goes_to_zero
from .options import RateOptions
from .prepare import Cells
from .thresholds import MIN_CHECKPOINTS

Place = Mapping[str, Any]  # a value, or an array of them, on each axis


def axes_of(grids: Mapping[str, Floats], options: RateOptions) -> dict[str, Axis]:
    """Say which way each axis goes. The main one comes first."""
    # It is the one that goes farthest toward its limit: the first, unless that is short.
    names = [name for name in grids if name != options.failure] or list(grids)
    reach = {k: np.ptp(np.log(grids[k][grids[k] > 0])) * (len(grids[k]) - 1) for k in names}
    main = options.asymptotic or max(names, key=lambda k: reach[k] * (2 if k == names[0] else 1))
    axes = {}
    for name in (main, *grids):
        shrinks = name == options.failure or (name[:2] != "1/" and goes_to_zero(name, grids[name]))
        axes[name] = Axis(name, shrinks, name != main or len(grids[name]) < MIN_CHECKPOINTS)
    return axes


def goes_to_one(grid: Floats) -> bool:
    """Say whether these look like the values of a discount factor or a momentum."""
    return bool(grid.min() >= 0.5 and 0.9 <= grid.max() < 1)


def with_distances(grids: Mapping[str, Floats]) -> dict[str, Floats]:
    """Replace an axis that goes to 1, such as gamma, by 1-gamma."""
    near_one = {name for name, grid in grids.items() if goes_to_one(grid)}
    return {
        f"1-{k}" if k in near_one else k: 1 - v if k in near_one else v for k, v in grids.items()
    }


def value_of_symbol(name: str, value: Any) -> Any:
    """An axis called 1/eps or 1-gamma holds that function of its symbol."""
    return 1 / value if name.startswith("1/") else 1 - value if name.startswith("1-") else value


def point_at(grids: Mapping[str, Floats], indices: Iterable[Any]) -> dict[str, float]:
    """Give a point in the user's terms, with whole numbers as integers."""
    point = {}
    for (name, grid), index in zip(grids.items(), indices, strict=True):
        value = float(f"{1 - grid[index] if name.startswith('1-') else grid[index]:.12g}")
        point[name.removeprefix("1-")] = int(value) if value.is_integer() else value
    return point


def with_constant(result: Result, ratios: Floats, side: int, grids: Mapping[str, Floats]) -> Result:
    """Add the worst of the statistic's ratios to the claim, and its point if none is set."""
    if np.isnan(ratios).all():
        return result
    at = np.unravel_index(np.nanargmax(side * ratios), ratios.shape)
    return replace(result, constant=float(ratios[at]), worst=result.worst or point_at(grids, at))


def allowed_points(grids: Mapping[str, Floats], options: RateOptions) -> np.ndarray:
    """Mark the points of a grid that meet the conditions in `where`."""
    allowed = np.ones([len(grid) for grid in grids.values()], bool)
    if options.where is None:
        return allowed
    names, mesh = list(grids), mesh_of(grids)
    try:
        for condition in read_conditions(options.where, names, options.given):
            axes = {s: axis_named(s, names) for side in condition[:2] for s in symbols_of(side)}
            if unknown := [symbol for symbol, name in axes.items() if name is None]:
                raise NotationError(f"{unknown[0]} is no axis: the axes are {', '.join(names)}")
            allowed &= condition.holds(
                {s: value_of_symbol(n, mesh[n]) for s, n in axes.items() if n}
            )
    except NotationError as error:
        raise ValueError(f"cannot read the condition {options.where!r:.80}: {error}") from None
    if not allowed.any():
        raise ValueError(f"no point of the grid meets the condition {options.where!r}")
    return allowed


@dataclass(frozen=True)
class GridClaim:
    statement: Statement
    axes: Mapping[str, Axis]
    symbols: Mapping[str, str]  # for each axis that the claim names

    @classmethod
    def of(cls, statement: Statement, axes: Mapping[str, Axis]) -> "GridClaim":
        symbols, spellings = {}, {}
        for symbol in symbols_of(statement.formula):
            if name := axis_named(symbol, list(axes)):
                spellings[symbol] = symbols.setdefault(name, symbol)
        return cls(replace(statement, formula=renamed(statement.formula, spellings)), axes, symbols)

    def checked(self, grids: Mapping[str, Floats]) -> Rate | None:
        """Give the rate along the main axis, or refuse a claim that cannot be judged."""
        ends = {name: grid[0 if self.axes[name].shrinks else -1] for name, grid in grids.items()}
        with reading(self.statement, list(self.axes)):
            is_rate = self.main in self.symbols and not self.statement.has_constants
            rate = self._leading(self.main, ends) if is_rate else None
            if self.unknowns and not (rate and rate.exponential):
                raise UnknownSymbolError(self.unknowns[0])
            if not (self.symbols or self.statement.has_constants):
                raise NotationError(f"it names no axis: claim a constant as {self.main}^0")
        return rate

    @property
    def main(self) -> str:
        return next(iter(self.axes))

    @property
    def side(self) -> int:
        return -1 if self.statement.kind == "lower" else 1

    @property
    def unknowns(self) -> list[str]:
        return [s for s in symbols_of(self.statement.formula) if s not in self.symbols.values()]

    @cached_property
    def in_exponents(self) -> list[str]:
        """Give the axes that change the main one's rate, as d in n^(-1/d) or m in (1 - 1/m)^k."""
        others = [name for name in self.symbols if name != self.main]
        return [name for name in others if self._beside_main(name) != self.statement.formula]

    def has_factor(self, name: str) -> bool:
        """Say whether an axis is in the claim other than in the main one's exponent."""
        return name in self.symbols and self.symbols[name] in symbols_of(self._beside_main(name))

    def _beside_main(self, name: str) -> Formula:
        both = {self.symbols[name], self.symbols.get(self.main)}

        def is_shared(part: Node) -> bool:
            is_variable_power = part.operation == "power" and symbols_of(part.operands[1])
            return bool(is_variable_power) and both <= {*symbols_of(part)} and name != self.main

        return without(self.statement.formula, is_shared)

    @cached_property
    def is_product(self) -> bool:
        """Whether it is a product of one factor for each axis, so that every line has one shape."""

        def mixes(part: Node) -> bool:
            is_plain_power = part.operation == "power" and not symbols_of(part.operands[1])
            is_plain = part.operation == "product" or is_plain_power
            return not is_plain and len({*symbols_of(part)} & {*self.symbols.values()}) > 1

        return without(self.statement.formula, mixes) == self.statement.formula

    def _values(self, place: Place) -> dict[str, Any]:
        return {s: value_of_symbol(name, place[name]) for name, s in self.symbols.items()}

    def _leading(self, name: str, place: Place, unknown: float | None = None) -> Rate:
        values = self._values(place) | (dict.fromkeys(self.unknowns, unknown) if unknown else {})
        symbol, formula = self.symbols[name], self._beside_main(name)
        if name.startswith("1-"):  # the symbol is then near 1, and its distance from 1 shrinks
            formula, symbol = _in_distance(formula, symbol, name), name
        shrinks = self.axes[name].shrinks or name.startswith("1/")
        return Rate.along(replace(self.statement, formula=formula), symbol, shrinks, values)

    def rate_along(self, name: str, place: Place, unknown: float | None = None) -> Rate:
        """Give the leading term along an axis, or a constant where the claim has none there.

        `unknown` stands in for an exponential's constant, where it is to have a value.
        """
        try:
            return self._leading(name, place, unknown)
        except NotationError:
            return Rate(self.statement.kind, 0.0, soft=self.statement.soft)

    def with_formula(self, formula: Formula) -> "GridClaim":
        return replace(self, statement=replace(self.statement, formula=formula))

    def values(self, place: Place) -> Floats:
        """Evaluate the claim at each point of a mesh."""
        values = value_of(self.statement.formula, self._values(place))
        return values * np.ones(np.broadcast_shapes(*map(np.shape, place.values())))

    def ratios(self, cells: Cells) -> Floats:
        """Give the statistic over the claim, at each usable point."""
        return np.exp(np.clip(cells.usable_logs - self.logs(cells.mesh), -700, 700))

    def logs(self, place: Place) -> Floats:
        """Give the logarithms of `values`, and NaN where there is none."""
        with np.errstate(all="ignore"):
            logs = np.log(self.values(place))
        return np.where(np.isfinite(logs), logs, np.nan)


def _in_distance(formula: Formula, symbol: str, distance: str) -> Formula:
    if formula == Node("sum", (1.0, Node("product", (-1.0, symbol)))):
        return distance
    if isinstance(formula, Node):
        return Node(
            formula.operation, tuple(_in_distance(p, symbol, distance) for p in formula.operands)
        )
    return formula


def rate_on_main_axis(
    claim: Statement | None, grids: Mapping[str, Floats], options: RateOptions
) -> Rate | None:
    """Find a slip in the claim or its options, which should not wait for the runs."""
    for option in ("asymptotic", "failure"):
        if (name := getattr(options, option)) is not None and name not in grids:
            raise ValueError(f"{option} must be one of the axes {', '.join(grids)}, not {name!r}")
    if options.failure and grids[options.failure].max() >= 1:
        raise ValueError(f"{options.failure} is a chance of failure, so it must lie below 1")
    allowed_points(grids, options)
    if claim and len(grids) == 1 and not claim.has_constants:
        return check_claim(claim, next(iter(grids)))
    return claim and GridClaim.of(claim, axes_of(grids, options)).checked(grids)
