"""A formula as an author would write it, which is also a claim that can be read back."""

import math
import re
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple, TypeVar

import numpy as np

from ..axis import Axis
from ..thresholds import LISTED, MOST_LISTED
from .shapes import DENOMINATORS

Choice = TypeVar("Choice")


class Factor(NamedTuple):
    """The rate along one axis, in the size n that grows: n^power log(n)^log, and so on."""

    axis: Axis
    power: float = 0.0
    log: float = 0.0
    loglog: float = 0.0
    speed: float = 0.0  # c in exp(-c n^stretch)
    stretch: float = 0.0
    order: float = 1.0  # q in rho^(q^n)

    @property
    def is_plain(self) -> bool:
        return not any(self[2:5]) and self.order == 1

    def logs_at(self, x: float) -> float:
        """Give the logarithm at x = ln n, without the unknown constant of a superlinear rate."""
        logs = self.power * x - self.speed * math.exp(self.stretch * x)
        logs += self.log and self.log * math.log(x)
        return logs + (self.loglog and self.loglog * math.log(math.log(x)))


def rounded(value: float, error: float) -> float:
    """Keep the digits that the error leaves some meaning."""
    return round(value, max(0, -math.floor(math.log10(max(2 * error, 1e-5 * abs(value), 1e-300)))))


def likeliest(weighed: list[tuple[float, Choice]]) -> list[tuple[float, Choice]]:
    """Keep the few choices that hold nearly all the weight, with the heaviest first."""
    weighed = sorted(weighed, key=lambda each: -each[0])
    totals = np.cumsum([weight for weight, _ in weighed])
    return weighed[: min(int(np.searchsorted(totals, LISTED * totals[-1])) + 1, MOST_LISTED)]


def text_of(factors: Iterable[Factor]) -> str:
    parts = [part for factor in factors for part in _parts(factor) if part[1]]
    parts.sort(key=lambda part: part[0].startswith("log("))
    # Several square roots share one sign, as in sqrt(d/n).
    if len(parts) > 1 and all(abs(exponent) == 0.5 for _, exponent in parts):
        return f"sqrt({_quotient([(base, 2 * exponent) for base, exponent in parts])})"
    return _quotient(parts)


def _parts(factor: Factor) -> list[tuple[str, float]]:
    name, is_inverse = factor.axis.name.removeprefix("1/"), factor.axis.name.startswith("1/")
    letter = name if re.fullmatch(r"(1-)?[^\W\d]\w*", name) else "h" if factor.axis.shrinks else "n"
    letter = f"({letter})" if letter.startswith("1-") else letter
    size, sign = (f"1/{letter}", -1) if factor.axis.shrinks or is_inverse else (letter, 1)
    parts = [(letter, sign * factor.power), (f"log({size})", factor.log)]
    parts.append((f"log(log({size}))", factor.loglog))
    if factor.order > 1:
        return [(f"rho^({factor.order:.4g}^{letter})", 1)]
    if sign > 0 and factor.stretch == 1 and 0.01 < abs(factor.speed) < 5:
        return [*parts, (f"{math.exp(-factor.speed):.6g}^{letter}", 1)]
    exponent = f"{-factor.speed:.6g} {'/ ' * (sign < 0)}{_raised(letter, factor.stretch)}"
    return [*parts, (f"exp({exponent})", 1 if factor.speed else 0)]


def _quotient(parts: list[tuple[str, float]]) -> str:
    above = [_raised(base, exponent) for base, exponent in parts if exponent > 0]
    below = [_raised(base, -exponent) for base, exponent in parts if exponent < 0]
    # A number after a factor could be mistaken for its power.
    numerator = re.sub(r" (?=\d)", " * ", " ".join(above)) or "1"
    divisor = f"({' '.join(below)})" if len(below) > 1 else "".join(below)
    if divisor and re.search(r"\^[^ ()]+$", numerator) and not re.search(r"\^\d$", numerator):
        numerator = re.sub(r"\^([^ ()]+)$", r"^(\1)", numerator)
    return f"{numerator}/{divisor}" if divisor else numerator


def _raised(base: str, exponent: float) -> str:
    fraction = Fraction(exponent).limit_denominator(max(DENOMINATORS))
    if exponent in (0.5, 1):
        return base if exponent == 1 else f"sqrt({base})"
    if fraction.denominator > 1 and math.isclose(fraction, exponent):
        return f"{base}^({fraction})"
    return f"{base}^{exponent:g}"
