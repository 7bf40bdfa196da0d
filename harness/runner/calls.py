"""A user's function that makes one run, called at each point of the grid."""

import inspect
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..core.runs import VALUE, Floats
from .experiment import SPENT
from .workers import FatalError

RANDOMNESS, SIZE = ("rng", "seed"), "size"
_OPEN = (inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD)


def of_run(measure: str, index: int) -> str:
    """Name a measure of one of the runs that a single call makes."""
    return f"{measure} #{index}" if index else measure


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
    size: int = 0  # the runs that one call makes, if the function is vectorised

    @classmethod
    def of(
        cls,
        function: Any,
        axes: Sequence[str],
        axis: str,
        is_path: bool,
        whole: frozenset[str],
        searched: Sequence[str],
        size: int,
    ) -> "Calls":
        if size and SIZE not in parameters_of(function):
            raise ValueError(
                f"a vectorized function needs the parameter {SIZE}, its number of runs"
            )
        roles, by_place = _roles(function, axes, [*searched, *[SIZE] * bool(size)])
        return cls(function, roles, by_place, axis, is_path, whole, tuple(searched), size)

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
            found = self._call({**fixed, self.axis: points}, seeds[0], points.shape)
        else:
            pairs = zip(points.tolist(), seeds, strict=True)
            calls = [self._call({**fixed, self.axis: x}, seed, ()) for x, seed in pairs]
            if any(each.keys() != calls[0].keys() for each in calls):
                first = {**fixed, self.axis: points.tolist()[0]}
                raise self._error(first, seeds[0], "returned other measures than a later call")
            found = {name: np.array([each[name] for each in calls]).T for name in calls[0]}
        if not self.size:
            return found
        return {of_run(name, i): row for name in found for i, row in enumerate(found[name])}

    def _call(self, point: dict[str, Any], seed: int, shape: tuple[int, ...]) -> dict[str, Floats]:
        given = {SIZE: self.size, **point, "seed": seed, "rng": np.random.default_rng(seed)}
        named = {name: given[role] for name, role in self.roles.items()}
        try:
            returned = self.function(*[named.pop(name) for name in self.by_place], **named)
        except Exception as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            fault = f"raised {type(error).__name__}: {error} ({place.name}, line {place.lineno})"
            raise self._error(point, seed, fault) from None
        measures = returned if isinstance(returned, Mapping) and returned else {VALUE: returned}
        if SPENT in measures:
            raise self._error(point, seed, f"returned a measure {SPENT!r}. That name is reserved")
        shape = (self.size, *shape) if self.size else shape
        try:
            return {str(name): self._checked(each, shape) for name, each in measures.items()}
        except ValueError as fault:
            raise self._error(point, seed, f"returned {fault}") from None

    def _checked(self, returned: Any, shape: tuple[int, ...]) -> Floats:
        if (values := _as_numbers(returned)) is None:
            raise ValueError(f"{returned!r:.60}, which is no real number")
        if values.shape != shape and (shape or values.size != 1):
            wanted = f'one number. If it follows a whole path, pass along="{self.axis}"'
            wanted = f"one value for each of the {shape[0]}" if shape else wanted
            raise ValueError(f"the shape {values.shape}, not {shape if self.size else wanted}")
        if np.isnan(values).any():
            raise ValueError("NaN. Return inf for a run that fails")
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
        shown |= {
            SIZE: shown.get(SIZE, str(self.size)),
            "seed": str(seed),
            "rng": f"np.random.default_rng({seed})",
        }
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
