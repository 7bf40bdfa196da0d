"""An algorithm on a problem, with options of either as further axes."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from ...algorithms.protocols import Problem
from ...bounds.formula import Formula, NotationError, symbols_of, value_of
from ...bounds.notation import read_statement
from ..checks.axis import axis_named
from ..core.runs import Floats
from .experiment import SPENT
from .names import option_named, options_of
from .trial import Trial

SIDES = ("problem", "algorithm")
BUDGET = "n"


@dataclass(frozen=True)
class _Follower:
    """An option's value as a formula or a function of the axes."""

    rule: Formula | Callable[..., Any]
    axes: Mapping[str, str]  # by symbol or parameter

    def __call__(self, place: Mapping[str, float]) -> Any:
        values = {symbol: place[axis] for symbol, axis in self.axes.items()}
        if isinstance(self.rule, str):  # a choice may be of any kind
            return values[self.rule]
        return self.rule(**values) if callable(self.rule) else float(value_of(self.rule, values))


@dataclass(frozen=True)
class Sweep:
    """Calling it makes one run, at one value of each further axis."""

    trial: Trial
    axes: tuple[str, ...]
    settings: Mapping[tuple[str, str], _Follower]  # by side and option

    @classmethod
    def of(cls, trial: Trial, over: Mapping[str, Any]) -> "Sweep":
        """`over` has the values of each axis; or, for an option that follows them, a function."""
        axes = (BUDGET, *(name for name, given in over.items() if not callable(given)))
        settings = {}
        for side in SIDES:
            for option, given in getattr(getattr(trial, side), "keywords", {}).items():
                if follower := _formula_in(given, axes):
                    settings[side, option] = follower
        if inspect.isfunction(trial.problem):  # such as lambda k, T, seed: Arms(...)
            for option, parameter in options_of(trial.problem).items():
                if parameter.default is parameter.empty and _axis_for(option, axes) == BUDGET:
                    settings["problem", option] = _Follower(BUDGET, {BUDGET: BUDGET})
        used = {axis for follower in settings.values() for axis in follower.axes.values()}
        for name, given in sorted(over.items(), key=lambda pair: not callable(pair[1])):
            follower = (
                _function_of(given, axes) if callable(given) else _Follower(name, {name: name})
            )
            if owner := _owner(trial, name, may_be_none=name in used):
                settings[owner] = follower
            used |= set(follower.axes.values()) if callable(given) else set()
        return cls(trial, axes, settings)

    def __str__(self) -> str:
        return f"{self.trial}, over {' and '.join(self.axes)}"

    @property
    def parts(self) -> tuple[Any, Any]:
        return self.trial.parts

    def at(self, place: Mapping[str, float]) -> Trial:
        factories = {}
        for (side, option), follower in self.settings.items():
            value = follower(place)
            value = int(value) if isinstance(value, float) and value.is_integer() else value
            factories[side] = partial(
                factories.get(side, getattr(self.trial, side)), **{option: value}
            )
        return replace(self.trial, **factories)

    def __call__(self, budgets: Floats, rng: np.random.Generator, **cell: Any) -> dict[str, Any]:
        if not any(BUDGET in follower.axes.values() for follower in self.settings.values()):
            return self.at(cell)(budgets, rng)
        # An instance that moves with the budget needs a run for each.
        rows = [self.at({**cell, BUDGET: int(n)})(np.array([n]), rng) for n in budgets]
        scores = {name: np.ravel([row[name] for row in rows]) for name in rows[0]}
        return scores | {SPENT: scores[SPENT].sum()}


def _axis_for(symbol: str, axes: tuple[str, ...]) -> str | None:
    return BUDGET if symbol in ("budget", "horizon") else axis_named(symbol, list(axes))


def _formula_in(text: Any, axes: tuple[str, ...]) -> _Follower | None:
    """Read a formula such as gap=sqrt(k/T). Any other text is an ordinary option."""
    try:
        formula = read_statement(f"O({text})", axes).formula if isinstance(text, str) else 0.0
    except NotationError:
        return None
    named = {symbol: _axis_for(symbol, axes) or "" for symbol in symbols_of(formula)}
    return _Follower(formula, named) if named and all(named.values()) else None


def _function_of(function: Callable[..., Any], axes: tuple[str, ...]) -> _Follower:
    named = {name: _axis_for(name, axes) or "" for name in options_of(function)}
    if unknown := [name for name, axis in named.items() if not axis]:
        raise ValueError(
            f"a function in over takes {unknown[0]}, but the axes are {', '.join(axes)}"
        )
    return _Follower(function, named)


def _owner(trial: Trial, name: str, may_be_none: bool) -> tuple[str, str] | None:
    factories = {side: getattr(trial, side) for side in SIDES}
    if isinstance(trial.problem, Problem) and not inspect.isclass(trial.problem):
        del factories["problem"]  # a finished problem has no options
    owners = [(s, option) for s, each in factories.items() if (option := option_named(each, name))]
    # An algorithm's `dim` or `arms` comes from the problem, so only its own options can clash.
    if (
        len(owners) > 1
        and options_of(trial.algorithm)[owners[1][1]].default is not inspect.Parameter.empty
    ):
        raise ValueError(
            f"both the algorithm and the problem have the option {name}: wrap one of them"
        )
    if not (owners or may_be_none):
        listed = "; ".join(f"the {s} has {', '.join(options_of(f))}" for s, f in factories.items())
        raise ValueError(f"{name} is no option of {trial}: {listed}")
    return owners[0] if owners else None
