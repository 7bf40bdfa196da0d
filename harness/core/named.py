"""What the data say without a claim: formulas with their weights, forecasts, and a limit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol

from .remarks import Remark

Kind = Literal["power", "exponential", "superlinear", "sum"]


@dataclass(frozen=True, repr=False)
class NamedRate:
    """A formula that fits the data. As a string it is a claim, such as "Theta(log(n)/n)".

    Attributes:
        text: the formula alone, such as "log(n)/n".
        kind: "power", which may have logarithms; "exponential", as 0.9^n; "superlinear", as
            rho^(2^n); or "sum", for one power of each parameter.
        powers, log_powers: the exponent of each parameter, and that of its logarithm.
        weight: the model's chance that this is the right formula.
        constant: the factor by which it gives the value at the end of the range.
        ratio: the base of an exponential, or rho in a superlinear rate; otherwise None.
        order: the order of convergence, which is 2 in rho^(2^n) and otherwise 1.
    """

    text: str
    kind: Kind
    powers: Mapping[str, float]
    log_powers: Mapping[str, float]
    weight: float
    constant: float
    ratio: float | None = None
    order: float = 1.0

    def __str__(self) -> str:
        return f"Theta({self.text})"

    def __repr__(self) -> str:
        return f"<{self}, with weight {self.weight:.2f} and constant {self.constant:.3g}>"


class Forecast(NamedTuple):
    """An estimate, and the ends of its 95% interval."""

    estimate: float
    low: float
    high: float

    def times(self, sign: int) -> "Forecast":
        return Forecast(sign * self.estimate, *sorted([sign * self.low, sign * self.high]))


class Naming(Protocol):
    """It works these out when they are first asked for, which most verdicts never do."""

    @property
    def formulas(self) -> Sequence[NamedRate]: ...

    @property
    def remarks(self) -> Sequence[Remark]:
        """The first gives the formulas, or the reason why there is none."""
        ...

    @property
    def is_plain(self) -> bool:
        """Say whether a slope describes the curve, as far as can be told."""
        ...

    @property
    def limit(self) -> Forecast | None: ...

    def predict(self, place: Mapping[str, float]) -> Forecast: ...
