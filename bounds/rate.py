"""A rate in one variable, such as `O(1/sqrt(n))`, `Θ~(1/eps^2)`, `O(h^2)` or `O(0.9^k)`."""

import math
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .formula import (
    Formula,
    NotationError,
    power_text,
    powers_of,
    symbols_in_exponents,
    symbols_of,
    terms_of,
)
from .growth import Limit, UnknownSymbolError
from .notation import Kind, Statement, head_text, read_statement
from .spelling import GREEK, plain_name

PRECISIONS = {"eps", "gap", "delta"}
SHRINKING = {*PRECISIONS, "h", "dt", "dx"}  # by custom, these go to 0
_COUNTERS = ("n", "k", "t", "m", "i", "j", "h")
_USUAL_AXES = {"n", "N", "t", "T", "k", "K", "m", "M", "x", "h", "dt", "dx", "eps"}
_COUNTED = r"(evaluation|budget|sample|step|iter(ation)?|round|epoch|episode|size|time|dim|dof)s?"


@dataclass(frozen=True)
class Rate:
    """O, Ω or Θ of `x^exponent (ln x)^log_power`, or of an exponential in x.

    x is the `variable`, which grows: n, or for a symbol that goes to 0, its inverse. A tilde sets
    `soft`, which allows one more power of the logarithm on each side that the claim has.
    """

    kind: Kind
    exponent: float
    log_power: float = 0.0
    soft: bool = False
    exponential: bool = False
    variable: str = "n"
    loglog_power: float = 0.0
    speed: float | None = None  # c in exp(-c x^stretch), if it is given
    stretch: float = 1.0
    in_probability: bool = False
    order: float = 1.0  # q in rho^(q^x)
    symbol: str = field(default="", compare=False)  # as it was written
    other_exponents: tuple[float, ...] = field(default=(), compare=False)  # of a sum's terms

    @classmethod
    def parse(cls, text: str) -> "Rate":
        with reading(text):
            statement = read_statement(text)
            require_axis_name(symbol := only_axis(statement.formula))
            return cls.along(statement, symbol, shrinks_by_custom(symbol))

    @classmethod
    def along(
        cls, statement: Statement, symbol: str, shrinks: bool, values: Mapping[str, float] = {}
    ) -> "Rate":
        """What a statement says about one symbol, with the others held at these values."""
        limit = Limit(symbol, shrinks, values)
        growth = limit.growth(statement.formula)
        powers = growth.power, growth.log, growth.loglog
        if growth.sign < 0:
            raise NotationError("it is negative")
        if not all(abs(power) <= 100 for power in powers) or math.isinf(growth.speed):
            raise NotationError("its powers must lie between -100 and 100")
        is_unknown = math.isnan(growth.speed)
        exponent, log_power, loglog_power = (0.0 if is_unknown else each + 0.0 for each in powers)
        terms = [limit.growth(term) for term in terms_of(statement.formula)]
        name = "n" if plain_name(symbol) in ("n", "t") else symbol
        return cls(
            statement.kind,
            exponent,
            log_power,
            soft=statement.soft and not is_unknown,
            exponential=bool(growth.speed),
            variable=f"1/{plain_name(symbol)}" if shrinks else name,
            loglog_power=loglog_power,
            speed=growth.speed if growth.speed and not is_unknown else None,
            stretch=growth.stretch or 1.0,
            in_probability=statement.in_probability,
            order=growth.order,
            symbol=symbol,
            other_exponents=tuple(
                -math.inf if term.speed else term.power
                for term in terms
                if term.rank != growth.rank
            ),
        )

    @property
    def sides(self) -> tuple[int, ...]:
        """+1 for the upper bound that the rate claims, and -1 for the lower."""
        return {"upper": (1,), "lower": (-1,), "tight": (1, -1)}[self.kind]

    @property
    def shrinks(self) -> bool:
        return self.variable.startswith("1/")

    @property
    def letter(self) -> str:
        return self.symbol or self.variable.removeprefix("1/")

    @property
    def logarithms(self) -> "Rate":
        """Its logarithmic factors alone."""
        return Rate(self.kind, 0.0, self.log_power, self.soft, loglog_power=self.loglog_power)

    def log_power_on(self, side: int) -> float:
        return self.log_power + side * self.soft

    def log_shape(self, x: NDArray[np.float64], side: int = 0) -> NDArray[np.float64]:
        """The logarithm of the rate at x. A side of +1 or -1 includes what a tilde allows."""
        shape = self.exponent * np.log(x) - (self.speed or 0.0) * x**self.stretch
        if log_power := self.log_power_on(side):
            shape = shape + log_power * np.log(np.log(x))
        if self.loglog_power:
            shape = shape + self.loglog_power * np.log(np.log(np.log(x)))
        return shape

    def __str__(self) -> str:
        x = f"1/{self.letter}" if self.shrinks else self.letter
        # 1/eps^2 reads well, and 1/eps^-2 does not.
        is_turned = self.shrinks and self.exponent < 0
        power = (self.letter, -self.exponent) if is_turned else (x, self.exponent)
        powers = [power, (f"log({x})", self.log_power), (f"log(log({x}))", self.loglog_power)]
        factors = [_raised(base, exponent) for base, exponent in powers if exponent]
        if self.exponential:
            factors.append(self._exponential_text(_raised(x, self.stretch)))
        return f"{head_text(self.kind, self.soft, self.in_probability)}({' * '.join(factors) or 1})"

    def _exponential_text(self, x: str) -> str:
        if self.order > 1:
            return f"rho^({self.order:.6g}^{x})"
        if self.speed is None:
            return f"exp(-c {x})" if not self.shrinks else f"exp(-c * {x})"
        if x.isalpha() and 1e-3 < abs(self.speed) < 5:
            return f"{math.exp(-self.speed):.6g}^{x}"
        return f"exp({-self.speed:.6g} * {x})"


def _raised(base: str, exponent: float) -> str:
    return base if exponent == 1 else f"{base}^{power_text(exponent)}"


def shrinks_by_custom(symbol: str) -> bool:
    """H is usually a horizon, and Delta a gap."""
    return plain_name(symbol) in SHRINKING and symbol != "H"


def require_axis_name(symbol: str, label: str = "") -> None:
    """Refuse to take a constant or an unknown word, such as C or const, for an axis."""
    name = plain_name(symbol)
    is_letter = re.fullmatch(r"[abd-z](_\w+)?", name) or name in {*GREEK, *SHRINKING, "lambda"}
    if not (is_letter or re.fullmatch(_COUNTED, name) or name == plain_name(label)):
        raise NotationError(f"{symbol} is no axis or function: write the axis as one letter")


def only_axis(formula: Formula) -> str:
    """The one symbol that varies. Others may stand for an exponential's unknown constant."""
    symbols = symbols_of(formula)
    if len(symbols) <= 1:
        return symbols[0] if symbols else "n"
    in_exponents = symbols_in_exponents(formula)
    counters = [name for each in _COUNTERS for name in in_exponents if name.lower() == each]
    varying = counters[:1] or [name for name in in_exponents if name.lower() != "c"]
    # h^k and n^-p are powers with an unknown exponent, and no exponentials in k or p.
    bases = {base for base, exponent in powers_of(formula) if symbols_of(exponent)}
    if len(varying) == 1 and not _USUAL_AXES.intersection(bases if counters else symbols):
        return varying[0]
    raise NotationError(
        f"it has the symbols {' and '.join(symbols)}, but the runs have one axis: leave constants "
        "out, give their values with given, or give an axis for each symbol, as --x n,d does"
    )


@contextmanager
def reading(text: object, axes: Collection[str] = ()) -> Iterator[None]:
    """Turn what is wrong with a claim into a message that quotes it."""
    text = text.text if isinstance(text, Statement) else text
    try:
        yield
    except UnknownSymbolError as error:
        listed = f": the axes are {', '.join(axes)}" if axes else ""
        raise ValueError(
            f"cannot read the rate {text!r:.80}: {error} is no axis{listed}. Leave constants out "
            "of O(...), or give their values with given"
        ) from None
    except NotationError as error:
        raise ValueError(
            f"cannot read the rate {text!r:.80}: {error}. Rates look like O(n^-1/2), O~(T^2/3), "
            "Omega(1/eps), Theta(log n), O(h^2) or O(rho^k)"
        ) from None
