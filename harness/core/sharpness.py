"""How small an error a check would see."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from .remarks import Remark

Kind = Literal["exponent", "factor", "difference"]


class Sight(NamedTuple):
    """What one side of a check would see, before it is put in words."""

    kind: Kind
    value: float
    found: Remark


@dataclass(frozen=True)
class Sharpness:
    """One number, and a sentence that explains it.

    Attributes:
        kind: "exponent" for the least error in an exponent that a pass rules out, "factor" for the
            ratio between a bound and the measurement, or "difference" for the least one seen.
        value: None if it is infinite.
    """

    kind: Kind
    value: float | None
    words: str

    def __post_init__(self) -> None:
        if self.value is not None:
            object.__setattr__(self, "value", float(f"{self.value:.3g}"))
