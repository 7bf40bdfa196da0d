"""Does this algorithm fit this problem, and how is it built?"""

import copy
import inspect
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...algorithms.protocols import Problem
from .names import Factory, options_of, signature_of, takes_any_keyword

# A problem to suggest, by the first parameter of the algorithm.
_SUITED = {
    "bounds": "sphere:d=2",
    "arms": "arms:k=5,gap=0.1",
    "dim": "separator:d=4 or corner:d=2",
    "table": "finite",
}


@dataclass(frozen=True)
class Plug:
    """How an algorithm is called."""

    budget_name: str | None  # None if it can be stopped at any time
    seed_name: str | None = "seed"
    is_function: bool = False  # it runs its own loop: f(objective, *space, budget, seed)

    def arguments(self, problem: Problem, budget: int, seed: Any) -> dict[str, Any]:
        arguments = space_of(problem)
        if self.seed_name:
            arguments[self.seed_name] = seed
        if self.budget_name:
            arguments[self.budget_name] = budget
        return arguments


def space_of(problem: Problem) -> dict[str, Any]:
    """Give an algorithm its space, as a copy, since it may change a start point in place."""
    return {
        key: copy.copy(value) if isinstance(value, np.ndarray | list | dict) else value
        for key, value in problem.space.items()
    }


def plug_into(algorithm: Factory, problem: Problem, name: str, problem_name: str) -> Plug:
    if not callable(algorithm):
        raise ValueError(
            f"the algorithm must be a class or a function, so that each run can build its own, "
            f"and not {algorithm!r:.60}"
        )
    signature, parameters = signature_of(algorithm), options_of(algorithm)
    space, order = list(problem.space), list(signature.parameters)
    if space and order[1:2] == space[:1] and order[0] not in ("seed", "budget", "horizon"):
        plug = Plug("budget", is_function=True)
        positional, keywords = [None] * (len(space) + 3), {}
    else:
        if {*space, "seed"} <= set(order):  # its base class's budget is then its own business
            parameters = {name: each for name, each in parameters.items() if name in order}
        plug = Plug(_budget_name(parameters), _seed_name(algorithm))
        positional, keywords = [], plug.arguments(problem, 0, None)
    try:
        signature.bind(*positional, **keywords)
    except TypeError:
        raise misfit(name, problem_name, problem, _unbound(algorithm, space)) from None
    if clash := [key for key in space if key in getattr(algorithm, "keywords", {})]:
        raise ValueError(f"{name} gets {clash[0]} from the problem, so set it there")
    return plug


def _seed_name(factory: Factory) -> str | None:
    """Left at its default, a `random_state=0` would give every run the same draws."""
    parameters, chosen = options_of(factory), getattr(factory, "keywords", {})
    if "seed" in parameters:
        return "seed"
    for name in ("random_state", "random_seed"):
        if name in parameters and name not in chosen:
            return name
    return "seed" if takes_any_keyword(factory) else None


def _budget_name(parameters: dict[str, inspect.Parameter]) -> str | None:
    if "budget" in parameters:
        return "budget"
    if "horizon" in parameters and parameters["horizon"].default is inspect.Parameter.empty:
        return "horizon"
    return None


def _unbound(algorithm: Factory, space: list[str]) -> str:
    parameters = options_of(algorithm)
    required = [name for name, each in parameters.items() if each.default is each.empty]
    lacking = [name for name in required if name not in (*space, "seed", "budget", "horizon")]
    if lacking and all(key in parameters for key in space):
        return f"it needs {lacking[0]}, which can follow its name, as in NAME:{lacking[0]}=VALUE"
    fault = f"it takes ({', '.join(required or parameters)}), and the problem gives "
    fault += ", ".join(space) or "nothing"
    suited = next((_SUITED[name] for name in lacking if name in _SUITED), None)
    return f"{fault}. It would suit a problem such as {suited}" if suited else fault


def misfit(algorithm: str, problem_name: str, problem: Problem, fault: str) -> ValueError:
    """Make an error that names both sides, and shows what would work."""
    space = "".join(f"{key}, " for key in problem.space)
    usage = getattr(problem, "usage", "it needs ask(), tell(query, answer) and recommend()")
    return ValueError(
        f"{algorithm} cannot run on {problem_name}: {fault}. On this problem, an algorithm must "
        f"take ({space}seed) or ({space}budget, seed); {usage}"
    )


def draw_problem(problems: Any, seed: Any) -> Problem:
    if not inspect.isclass(problems) and isinstance(problems, Problem):
        if not hasattr(problems, "restarted"):
            raise ValueError(
                "every run would meet the same noise in this problem: give its class, or a "
                "function from a seed to a problem"
            )
        return getattr(problems, "restarted")(seed)  # noqa: B009 (it is optional in the protocol)
    if not callable(problems):
        raise _no_problem(problems)
    seed_name = _seed_name(problems)
    try:
        problem = problems(**{seed_name: seed} if seed_name else {})
    except SystemExit as error:  # which would end the command in silence, perhaps as a success
        raise ValueError(f"the problem called exit({error.code!r}) while it was made") from None
    if not isinstance(problem, Problem):
        raise _no_problem(problem)
    return problem


def _no_problem(thing: Any) -> ValueError:
    return ValueError(
        f"{thing!r:.60} is no problem. A problem has a mapping `space`, answers a query when it "
        "is called, and has a method score(recommendation)"
    )
