"""A user's function that makes one run, called at each point of the grid."""

import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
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
    searched: tuple[str, ...] = ()  # the parameters that are passed as they come

    @classmethod
    def of(
        cls,
        function: Any,
        axes: Sequence[str],
        axis: str,
        is_path: bool,
        whole: frozenset[str],
        searched: Sequence[str],
    ) -> "Calls":
        roles, by_place = _roles(function, axes, searched)
        return cls(function, roles, by_place, axis, is_path, whole, tuple(searched))

    @property
    def parts(self) -> tuple[Any]:
        return (self.function,)

    def __call__(self, grid: Floats, rng: np.random.Generator, **fixed: Any) -> dict[str, Floats]:
        instance = {name: fixed.pop(name) for name in self.searched}
        fixed = {name: int(x) if name in self.whole else float(x) for name, x in fixed.items()}
        fixed |= instance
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

    def written(self, point: Mapping[str, Any], seed: int = 0) -> str:
        """Write the call that makes a run at this point."""
        shown = {
            role: getattr(value, "__name__", None) or repr(value) for role, value in point.items()
        }
        if self.is_path:
            points = np.atleast_1d(point[self.axis]).tolist()
            shown[self.axis] = f"np.array({points})" if len(points) < 40 else "its checkpoints"
        shown |= {"seed": str(seed), "rng": f"np.random.default_rng({seed})"}
        placed = [shown[self.roles[name]] for name in self.by_place]
        named = [f"{n}={shown[role]}" for n, role in self.roles.items() if n not in self.by_place]
        return f"{getattr(self.function, '__name__', 'run')}({', '.join([*placed, *named])})"

    def _error(self, point: dict[str, Any], seed: int, fault: str) -> FatalError:
        place = {name: np.max(x) for name, x in point.items() if name not in self.searched}
        return FatalError(f"{self.written(point, seed)} {fault}", place)


def parameters_of(function: Any) -> Mapping[str, inspect.Parameter]:
    if not callable(function):
        raise ValueError(f"run must be a function that makes one run, not {function!r:.60}")
    return inspect.signature(function).parameters


def _roles(
    function: Any, axes: Sequence[str], searched: Sequence[str]
) -> tuple[dict[str, str], tuple[str, ...]]:
    """Say what each parameter gets, and which must be given by position."""
    kinds = {parameter.kind for parameter in parameters_of(function).values()}
    parameters = {name: p for name, p in parameters_of(function).items() if p.kind not in _OPEN}
    takes_any_place, takes_any_name = (kind in kinds for kind in _OPEN)
    if kinds and not parameters:  # a decorator hides the real ones
        is_order_clear = takes_any_place and (len(axes) + len(searched) == 1 or not takes_any_name)
        roles = {role: role for role in (*axes, *searched, "rng")}
        return roles, tuple(roles) if is_order_clear else ()
    if stray := [name for name in searched if name not in parameters and not takes_any_name]:
        raise ValueError(f"{stray[0]} in worst is no parameter of run({', '.join(parameters)})")
    roles = {name: name for name in parameters if name in (*axes, *RANDOMNESS)}
    roles |= {name: name for name in searched}
    left = [name for name, p in parameters.items() if name not in roles and p.default is p.empty]
    unplaced = [role for role in axes if role not in roles]
    # With one axis and other names, the order leaves no doubt: the axis, then the generator.
    if len(axes) == 1 and unplaced and left:
        roles[left.pop(0)] = unplaced.pop()
    if len(left) == 1 == list(parameters)[-1:].count(left[0]) and not {*RANDOMNESS} & {*roles}:
        roles[left.pop()] = "rng"
    if left or (unplaced and not takes_any_name):
        raise ValueError(
            f"run takes ({', '.join(parameters)}), but for these axes it must take "
            f"({', '.join([*axes, *searched])}, rng)"
        )
    roles = {name: roles[name] for name in parameters if name in roles} | roles
    by_place = [name for name, p in parameters.items() if p.kind is p.POSITIONAL_ONLY]
    return roles | {role: role for role in unplaced}, tuple(n for n in by_place if n in roles)


def _as_numbers(returned: Any) -> Floats | None:
    """Give real numbers of any type, such as fractions, as floats; and 0 for masked ones."""
    with suppress(TypeError, ValueError, OverflowError):
        is_masked = isinstance(returned, np.ma.MaskedArray)
        values = np.asarray(returned.filled(0) if is_masked else returned)
        is_real = values.dtype == object and all(hasattr(x, "__float__") for x in values.flat)
        if is_real or values.dtype.kind in "biuf":
            return values.astype(np.float64)
    return None
