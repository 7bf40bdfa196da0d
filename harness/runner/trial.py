"""The one loop: any algorithm on any problem. The problem owns the noise and keeps the score."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from ...algorithms.base import BuiltIn, step
from ...algorithms.problems.base import BuiltInProblem
from ...algorithms.protocols import Problem
from ..core.runs import Floats
from .budget import counting
from .experiment import SPENT
from .names import Factory, describe
from .signatures import Plug, draw_problem, misfit, plug_into, space_of

Scores = Mapping[str, float]


@dataclass(frozen=True)
class Trial:
    """An algorithm on a problem, as data. Calling it makes one run.

    Attributes:
        algorithm: builds the algorithm from the problem's space and a seed.
        problem: builds the problem from a seed; or a built-in problem, whose noise is drawn anew.
        observe: gives further measures from the algorithm, the problem and the run's generator.
        jumps: lets a built-in algorithm be simulated ahead, which keeps only the run's law.
        names: what the user called the two, for messages.
        shares_rng: both draw from the run's generator, in place of whole-number seeds.
    """

    algorithm: Factory
    problem: Any
    observe: Callable[[Any, Any, np.random.Generator], Scores] | None = None
    jumps: bool = False
    shares_rng: bool = False
    names: tuple[str, str] | None = None

    def __str__(self) -> str:
        return " on ".join(self._names)

    @property
    def parts(self) -> tuple[Any, Any]:
        return self.algorithm, self.problem

    @property
    def _names(self) -> tuple[str, str]:
        return self.names or (describe(self.algorithm), describe(self.problem))

    def seeds(self, rng: np.random.Generator) -> list[Any]:
        """Draw the problem's seed and the algorithm's.

        Those of 31 bits, and never 0, suit every library.
        """
        return [rng, rng] if self.shares_rng else [*map(int, rng.integers(1, 2**31, size=2))]

    def __call__(self, budgets: Floats, rng: np.random.Generator) -> dict[str, Any]:
        rows, spent = [], 0
        for algorithm, problem, recommendation, steps in self._play(budgets, *self.seeds(rng)):
            scores = self._score(problem, recommendation)
            rows.append(
                {**scores, **(self.observe(algorithm, problem, rng) if self.observe else {})}
            )
            spent += steps
        return {name: np.array([row[name] for row in rows]) for name in rows[0]} | {SPENT: spent}

    def _play(self, budgets: Floats, problem_seed: Any, seed: Any) -> Iterator[tuple]:
        """Make one run through all budgets, or one for each if the algorithm must know it."""
        problem = draw_problem(self.problem, problem_seed)
        plug = plug_into(self.algorithm, problem, *self._names)
        algorithm, done = None, 0
        for budget in map(int, budgets):
            if plug.budget_name and done:
                problem, algorithm, done = draw_problem(self.problem, problem_seed), None, 0
            if plug.is_function:
                space = space_of(problem).values()
                with counting(self._guarded(problem), budget) as oracle:
                    recommendation = self.algorithm(oracle, *space, budget, seed)
            else:
                if algorithm is None:
                    algorithm = self._build(plug, problem, budget, seed)
                self._advance(algorithm, problem, done, budget)
                recommendation = algorithm.recommend()
            if recommendation is None:
                raise ValueError(f"it recommended None after {budget} steps: see --start")
            yield algorithm, problem, recommendation, budget - done
            done = budget

    def _build(self, plug: Plug, problem: Problem, budget: int, seed: Any) -> Any:
        algorithm = self.algorithm(**plug.arguments(problem, budget, seed))
        for method in ("ask", "tell", "recommend"):
            if not callable(getattr(algorithm, method, None)):
                raise self._misfit(problem, f"it has no method {method}()")
        return algorithm

    def _advance(self, algorithm: Any, problem: Problem, done: int, budget: int) -> None:
        if not isinstance(algorithm, BuiltIn):
            only_reads = isinstance(problem, BuiltInProblem) and not problem.overrides()
            step(algorithm, self._guarded(problem), budget - done, only_reads)
        elif self.jumps and algorithm.can_jump(problem):
            cast(Any, algorithm).jump(problem, budget=budget)
        else:
            algorithm.run(problem, budget - done)

    def _guarded(self, problem: Problem) -> Callable[[Any], Any]:
        call = problem.answering() if isinstance(problem, BuiltInProblem) else problem

        def answer(query: Any) -> Any:
            try:
                return call(query)
            except (ValueError, TypeError, LookupError) as error:
                raise self._misfit(problem, f"it asked for {query!r:.60} ({error})") from None

        return answer

    def _score(self, problem: Problem, recommendation: Any) -> Scores:
        try:
            scores = problem.score(recommendation)
        except (ValueError, TypeError, LookupError) as error:
            fault = f"it recommended {recommendation!r:.60} ({error})"
            raise self._misfit(problem, fault) from None
        return scores if isinstance(scores, Mapping) else {"error": scores}

    def _misfit(self, problem: Problem, fault: str) -> ValueError:
        return misfit(*self._names, problem, fault)
