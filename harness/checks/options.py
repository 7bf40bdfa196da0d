"""How a rate is judged. Every entry point takes these as keywords, and the commands as flags."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from numbers import Real
from typing import Any, Literal

from .statistic import Statistic
from .thresholds import DEFAULT_ALPHA, PASSING_ALPHA, require_alpha

DEFAULT_MAX_BLIND = 0.25
Optimum = float | Literal["unknown"]


@dataclass(frozen=True)
class RateOptions:
    """`check_rate` describes each."""

    statistic: Statistic
    floor: float = 0.0
    cap: float = math.inf
    step_base: float | None = None
    planned_stops: bool = False
    max_blind: float = DEFAULT_MAX_BLIND
    alpha: float = DEFAULT_ALPHA
    exact: bool = False
    optimum: Optimum = 0.0
    window: tuple[float, float] | None = None
    given: Mapping[str, float] | None = None
    where: str | None = None
    asymptotic: str | None = None
    failure: str | None = None
    tolerance: float = 0.0
    timing: bool = False
    # The chance of a false pass. It is no option, but repeated looks must share it.
    passing_alpha: float = field(default=PASSING_ALPHA, kw_only=True)
    # While more runs or a longer range can still be had, a verdict must meet more conditions.
    may_add_runs: bool = field(default=False, kw_only=True)
    open_axes: tuple[str, ...] = field(default=(), kw_only=True)

    @property
    def known_optimum(self) -> float:
        return 0.0 if isinstance(self.optimum, str) else self.optimum

    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in fields(cls) if not each.kw_only]

    @classmethod
    def of(cls, statistic: str | float = "mean", **options: Any) -> "RateOptions":
        if unknown := [name for name in options if name not in cls.names()]:
            known = ", ".join(cls.names())
            raise TypeError(f"there is no option {unknown[0]!r}: a rate takes {known}")
        return cls(Statistic.parse(statistic), **options)

    def __post_init__(self) -> None:
        require_alpha(self.alpha)
        if not 0 <= self.floor < self.cap:
            raise ValueError(
                f"floor and cap must satisfy 0 <= floor < cap, not {self.floor} and {self.cap}"
            )
        if not self.max_blind > 0:
            raise ValueError(f"max_blind must be positive, not {self.max_blind}")
        if self.step_base is not None and not 1.1 <= self.step_base < math.inf:
            raise ValueError(f"step_base must be at least 1.1, not {self.step_base}")
        if self.optimum != "unknown" and not _is_finite(self.optimum):
            raise ValueError(f'the optimum must be finite or "unknown", not {self.optimum!r}')
        given = {} if self.given is None else self.given
        if not (isinstance(given, Mapping) and all(map(_is_finite, given.values()))):
            raise ValueError(f'given must hold numbers by name, as {{"L": 1}}, not {given!r:.60}')
        if not 0 <= self.tolerance < 1:
            raise ValueError(f"tolerance is a share of the bound, below 1, not {self.tolerance}")
        ends = self.window if isinstance(self.window, tuple | list) else ()
        is_pair = len(ends) == 2 and all(isinstance(end, Real) and end >= 0 for end in ends)
        if self.window is not None and not is_pair:
            raise ValueError(f"the window must be its two ends, as (100, 1e4), not {self.window}")


def _is_finite(value: Any) -> bool:
    return isinstance(value, Real) and math.isfinite(value)
