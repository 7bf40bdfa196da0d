"""Running a user's optimiser. The harness owns the noise, and counts the evaluations."""

import copy
import inspect
import random
from collections.abc import Callable
from typing import Any

import numpy as np

from ...algorithms.optimizers.optimizer import Optimizer
from ...algorithms.problems.problem import Problem
from ..checks.runs import Floats
from .experiment import SPENT

MEASURES = ("simple regret", "distance", "cumulative regret")
Problems = Problem | Callable[..., Problem]


class BudgetExceeded(BaseException):
    """Not an Exception, which the algorithm might catch."""


def call_style(algorithm: Callable[..., Any]) -> str:
    """ "anytime", "function", or the name of the parameter that takes the horizon."""
    if not callable(algorithm):
        raise ValueError(f"the algorithm must be a class or a function, not {algorithm!r:.60}")
    signature = inspect.signature(algorithm)
    parameters = signature.parameters
    if list(parameters)[1:2] == ["bounds"]:
        style, arguments = "function", ((None,) * 4, {})
    else:
        is_required = "horizon" in parameters and parameters["horizon"].default is signature.empty
        style = "budget" if "budget" in parameters else "horizon" if is_required else "anytime"
        arguments = (), dict.fromkeys({"bounds", "seed", style} - {"anytime"})
    try:
        signature.bind(*arguments[0], **arguments[1])
    except TypeError as error:
        raise ValueError(
            "the algorithm must take (bounds, seed), (bounds, budget, seed) or "
            f"(objective, bounds, budget, seed), with `bounds` so named: {error}"
        ) from None
    return style


def draw_problem(problems: Problems, seed: int) -> Problem:
    if isinstance(problems, Problem):
        problem = copy.copy(problems)
        problem._rng, problem.cumulative_regret = np.random.default_rng(seed), 0.0
        return problem
    problem = problems(seed=seed)
    if not isinstance(problem, Problem):
        raise ValueError(f"the problem must be a Function or a built-in one, not {problem!r:.60}")
    return problem


def run_algorithm(
    algorithm: Callable[..., Any], problems: Problems, budgets: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    """One run to every budget; or, for an algorithm that needs its horizon, one run for each."""
    # Seeds of 31 bits, and never 0, suit every library.
    problem_seed, seed = rng.integers(1, 2**31, size=2).tolist()
    style, problem = call_style(algorithm), draw_problem(problems, problem_seed)
    bounds = [tuple(side) for side in problem.bounds.tolist()]
    # This is a worker's process: seeding it makes code that uses the global state reproducible.
    random.seed(seed)
    np.random.seed(seed)  # noqa: NPY002
    optimizer = algorithm(bounds=bounds, seed=seed) if style == "anytime" else None
    rows, spent = [], 0
    for budget in map(int, budgets):
        if style == "anytime":
            x = _step(optimizer, problem, budget - spent)
            spent = budget
        else:
            problem.cumulative_regret = 0.0
            if style == "function":
                x = algorithm(_counting(problem, budget), bounds, budget, seed)
            else:
                x = _step(algorithm(bounds=bounds, seed=seed, **{style: budget}), problem, budget)
            spent += budget
        if x is None:
            raise ValueError(f"it recommended None after {budget} evaluations: see --start")
        rows.append((problem.regret(x), problem.distance(x), problem.cumulative_regret))
    return dict(zip(MEASURES, np.transpose(rows), strict=True)) | {SPENT: spent}


def _step(optimizer: Any, problem: Problem, evaluations: int) -> Any:
    if isinstance(optimizer, Optimizer) and problem._landscape is not None:
        optimizer.run(problem, evaluations)
    else:
        for _ in range(evaluations):
            x = optimizer.ask()
            optimizer.tell(x, problem(x))
    return optimizer.recommend()


def _counting(problem: Problem, budget: int) -> Callable[[Any], float]:
    calls = iter(range(budget))

    def objective(x: Any) -> float:
        if next(calls, None) is None:
            raise BudgetExceeded(f"it called the objective more than its budget of {budget} times")
        return problem(x)

    return objective
