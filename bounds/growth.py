"""The leading term of a formula, as one of its symbols goes to its limit."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from .formula import Formula, Node, NotationError, symbols_of, value_of


@dataclass(frozen=True)
class Growth:
    """factor * x^power * (ln x)^log * (ln ln x)^loglog * exp(-speed * x^stretch), as x grows."""

    factor: float = 1.0  # NaN if it is unknown, but positive
    power: float = 0.0
    log: float = 0.0
    loglog: float = 0.0
    speed: float = 0.0  # NaN likewise
    stretch: float = 0.0
    sign: float = 1.0
    order: float = 1.0  # above 1, the exponential is rho^(order^x) instead

    @property
    def rank(self) -> tuple[float, ...]:
        """Larger for what ends up larger."""
        speed = 1.0 if math.isnan(self.speed) else self.speed
        exponential = -self.order, -math.copysign(self.stretch, speed), -speed
        return *exponential, round(self.power, 9), self.log, self.loglog

    def times(self, other: "Growth") -> "Growth":
        if self.speed and other.speed and self.stretch != other.stretch:
            raise NotationError("it multiplies two kinds of exponential")
        speed = self.speed + other.speed
        return Growth(
            self.factor * other.factor,
            self.power + other.power,
            self.log + other.log,
            self.loglog + other.loglog,
            speed,
            max(self.stretch, other.stretch) if speed else 0.0,
            self.sign * other.sign,
            max(self.order, other.order),
        )

    def raised(self, exponent: float) -> "Growth":
        if self.sign < 0 or (math.isnan(self.speed) and exponent < 0):
            raise NotationError("only a positive term that is known can be raised to this power")
        power, log, loglog, speed = (
            exponent * each for each in (self.power, self.log, self.loglog, self.speed)
        )
        factor = float(value_of(Node("power", (self.factor, exponent)), {}))
        stretch, order = (self.stretch, self.order) if exponent else (0.0, 1.0)
        return Growth(factor, power, log, loglog, speed, stretch, order=order)


@dataclass(frozen=True)
class Limit:
    """x is the symbol; or its inverse, if it goes to 0. The other symbols have fixed `values`."""

    symbol: str
    shrinks: bool
    values: Mapping[str, float]

    def growth(self, formula: Formula, may_be_unknown: bool = False) -> Growth:
        if self.symbol not in symbols_of(formula):
            return self._constant(formula, may_be_unknown)
        if not isinstance(formula, Node):
            return Growth(power=-1.0 if self.shrinks else 1.0)
        if formula.operation == "power":
            return self._power(*formula.operands, may_be_unknown=may_be_unknown)
        parts = [self.growth(part, may_be_unknown) for part in formula.operands]
        if formula.operation == "log":
            is_shared = bool(set(symbols_of(formula)) & set(self.values) - {self.symbol})
            return self._logarithm(parts[0], is_shared)
        if formula.operation in ("ceil", "floor"):
            if parts[0].rank <= Growth().rank:
                raise NotationError("only a term that grows can be rounded")
            return parts[0]
        if formula.operation == "product":
            product = Growth()
            for part in parts:
                product = product.times(part)
            return product
        choose = min if formula.operation == "min" else max
        leading = choose(parts, key=lambda part: part.rank)
        peers = [part for part in parts if part.rank == leading.rank]
        if any(part.sign < 0 for part in peers) and len(peers) > 1:
            raise NotationError("its leading terms may cancel: write the term that is left")
        if self.shrinks and leading.rank == Growth().rank and any(part.sign < 0 for part in parts):
            raise NotationError(
                f"1 - {self.symbol} matters as {self.symbol} nears 1: make that difference the "
                "axis, and call it delta"
            )
        add = sum if formula.operation == "sum" else choose
        return replace(leading, factor=add([part.factor for part in peers]))

    def _constant(self, formula: Formula, may_be_unknown: bool) -> Growth:
        if unknown := [name for name in symbols_of(formula) if name not in self.values]:
            if not (may_be_unknown or self._is_in_exponents(formula, unknown)):
                raise UnknownSymbolError(unknown[0])
            sign = value_of(formula, dict.fromkeys(unknown, 0.5) | dict(self.values))
            return Growth(math.nan, sign=math.copysign(1.0, sign))
        value = float(value_of(formula, self.values))
        if value == 0 and symbols_of(formula):  # as exp(-mu T) does, it has underflowed
            value = math.ulp(0.0)
        if value == 0 or not math.isfinite(value):
            raise NotationError("a constant factor cannot be zero or infinite")
        return Growth(abs(value), sign=math.copysign(1.0, value))

    def _is_in_exponents(self, formula: Formula, unknown: list[str]) -> bool:
        """As c in the factor exp(-c n) or rho in rho^n, when another symbol goes to its limit."""
        if not isinstance(formula, Node) or formula.operation != "power":
            return False
        base, exponent = map(symbols_of, formula.operands)
        return not set(base) - set(unknown) and bool(set(exponent) - set(unknown))

    def _power(self, base: Formula, exponent: Formula, *, may_be_unknown: bool) -> Growth:
        if self.symbol not in symbols_of(exponent):
            if unknown := [name for name in symbols_of(exponent) if name not in self.values]:
                raise UnknownSymbolError(unknown[0])
            return self.growth(base, may_be_unknown).raised(float(value_of(exponent, self.values)))
        inner = self.growth(exponent, may_be_unknown=True)
        if inner.speed < 0 and inner.stretch == 1 and self.symbol not in symbols_of(base):
            if not math.isnan(self.growth(base, may_be_unknown=True).factor * inner.factor):
                raise NotationError("an order of convergence needs an unknown base, as rho^(2^k)")
            return Growth(speed=math.nan, stretch=1.0, order=math.exp(-inner.speed))
        is_plain = inner.power > 0 and not (inner.log or inner.loglog or inner.speed)
        if self.symbol in symbols_of(base) or not is_plain:
            raise NotationError("an exponential looks like exp(-c n), rho^n, 0.9^n or rho^(2^n)")
        ratio = self.growth(base, may_be_unknown=True)
        if math.isnan(ratio.factor):  # such as rho^k or rho^-k: either is meant to fall
            return Growth(speed=math.nan, stretch=inner.power)
        direction = -inner.sign * math.log(ratio.factor)
        if ratio.sign < 0 or direction == 0 or (math.isnan(inner.factor) and direction < 0):
            raise NotationError("an exponential with an unknown constant must fall, as exp(-c n)")
        return Growth(speed=direction * inner.factor, stretch=inner.power)

    def _logarithm(self, argument: Growth, is_shared: bool) -> Growth:
        if argument.sign > 0 and not argument.speed:
            if argument.power > 0 or (argument.power < 0 and self.shrinks):
                return Growth(abs(argument.power), log=1.0)
            if argument.power == 0 and argument.log > 0:
                return Growth(argument.log, loglog=1.0)
            if is_shared:  # log(n/d) hardly moves with d, while n is far larger
                return Growth(math.nan)
        raise NotationError("a logarithm must be of a power that grows, as n or 1/h, or of its log")


class UnknownSymbolError(NotationError):
    pass
