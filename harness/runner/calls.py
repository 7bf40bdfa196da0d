"""A user's function that makes one run, called at each point of the grid."""

import inspect
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.runs import VALUE, Floats
from .workers import FatalError

RANDOMNESS = ("rng", "seed")
_OPEN = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


@dataclass(frozen=True)
class Calls:
    """Each call gets a generator of its own, so that a message can say how to repeat it."""

    function: Callable[..., Any]
    roles: dict[str, str]  # by parameter: an axis, "rng" or "seed"
    by_place: tuple[str, ...]  # the parameters that cannot be named
    axis: str
    is_path: bool  # one call gives the values at all of the axis's checkpoints
    whole: frozenset[str]  # the axes that are passed as integers

    @classmethod
    def of(
        cls, function: Any, axes: Sequence[str], axis: str, is_path: bool, whole: frozenset[str]
    ) -> "Calls":
        if not callable(function):
            raise ValueError(f"run must be a function that makes one run, not {function!r:.60}")
        parameters = dict(inspect.signature(function).parameters)
        kinds = {parameter.kind for parameter in parameters.values()}
        parameters = {name: p for name, p in parameters.items() if p.kind not in _OPEN}
        by_place = tuple(name for name, p in parameters.items() if p.kind is p.POSITIONAL_ONLY)
        if kinds & {*_OPEN} and not parameters:  # a decorator hides the real ones
            is_order_clear = _OPEN[0] in kinds and (len(axes) == 1 or _OPEN[1] not in kinds)
            by_place = (*axes, "rng") if is_order_clear else ()
            return cls(function, {r: r for r in (*axes, "rng")}, by_place, axis, is_path, whole)
        roles = {name: name for name in parameters if name in (*axes, *RANDOMNESS)}
        left = [
            name for name, p in parameters.items() if name not in roles and p.default is p.empty
        ]
        unplaced = [role for role in axes if role not in roles]
        # With one axis and other names, the order leaves no doubt: the axis, then the generator.
        if len(axes) == 1 and unplaced and left:
            roles[left.pop(0)] = unplaced.pop()
        if len(left) == 1 == list(parameters)[-1:].count(left[0]) and not {*RANDOMNESS} & {*roles}:
            roles[left.pop()] = "rng"
        if _OPEN[1] in kinds and not left:
            roles |= {role: role for role in unplaced}
        elif unplaced or left:
            raise ValueError(
                f"run takes ({', '.join(parameters)}), but for these axes it must take "
                f"({', '.join(axes)}, rng)"
            )
        return cls(function, roles, tuple(n for n in by_place if n in roles), axis, is_path, whole)

    @property
    def parts(self) -> tuple[Any]:
        return (self.function,)

    def __call__(self, grid: Floats, rng: np.random.Generator, **fixed: float) -> dict[str, Floats]:
        fixed = {name: int(x) if name in self.whole else float(x) for name, x in fixed.items()}
        points = grid.astype(np.int64) if self.axis in self.whole else grid
        seeds = rng.integers(1, 2**31 if "seed" in self.roles else 2**63, len(grid)).tolist()
        if self.is_path:
            return {VALUE: self._call({**fixed, self.axis: points}, seeds[0], points.shape)}
        pairs = zip(points.tolist(), seeds, strict=True)
        return {VALUE: np.array([self._call({**fixed, self.axis: x}, s, ()) for x, s in pairs])}

    def _call(self, point: dict[str, Any], seed: int, shape: tuple[int, ...]) -> Floats:
        given = {**point, "seed": seed, "rng": np.random.default_rng(seed)}
        named = {name: given[role] for name, role in self.roles.items()}
        try:
            returned = self.function(*[named.pop(name) for name in self.by_place], **named)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"raised {type(error).__name__}: {error} ({place.name}, line {place.lineno})"
            raise self._error(point, seed, fault) from None
        if (values := _as_numbers(returned)) is None:
            raise self._error(point, seed, f"returned {returned!r:.60}, which is no real number")
        if values.shape != shape and (shape or values.size != 1):
            wanted = f"one value for each of the {len(point[self.axis])}" if shape else "one number"
            hint = "" if shape else f'. If it follows a whole path, pass along="{self.axis}"'
            raise self._error(point, seed, f"returned the shape {values.shape}, not {wanted}{hint}")
        if np.isnan(values).any():
            raise self._error(point, seed, "returned NaN. Return inf for a run that fails")
        if isinstance(returned, np.ma.MaskedArray):
            values[np.ma.getmaskarray(returned)] = np.nan  # which is missing, among runs
        return values.reshape(shape)

    def _error(self, point: dict[str, Any], seed: int, fault: str) -> FatalError:
        shown = {role: repr(value) for role, value in point.items()}
        if self.is_path:
            points = point[self.axis].tolist()
            shown[self.axis] = f"np.array({points})" if len(points) < 40 else "its checkpoints"
        shown |= {"seed": str(seed), "rng": f"np.random.default_rng({seed})"}
        placed = [shown[self.roles[name]] for name in self.by_place]
        named = [f"{n}={shown[role]}" for n, role in self.roles.items() if n not in self.by_place]
        call = f"{getattr(self.function, '__name__', 'run')}({', '.join([*placed, *named])})"
        return FatalError(f"{call} {fault}", {name: np.max(x) for name, x in point.items()})


def _as_numbers(returned: Any) -> Floats | None:
    """Give real numbers of any type, such as fractions, as floats; and 0 for masked ones."""
    with suppress(TypeError, ValueError, OverflowError):
        is_masked = isinstance(returned, np.ma.MaskedArray)
        values = np.asarray(returned.filled(0) if is_masked else returned)
        is_real = values.dtype == object and all(hasattr(x, "__float__") for x in values.flat)
        if is_real or values.dtype.kind in "biuf":
            return values.astype(np.float64)
    return None
