"""The one loop of ask and tell, and what all built-in algorithms share."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from .inputs import as_count
from .interrupts import Uninterrupted
from .overrides import Overridable
from .problems.base import BuiltInProblem
from .protocols import Algorithm

Oracle = Callable[[Any], Any]  # all that a run needs of a problem


class MismatchError(ValueError):
    """Its two arguments say who does not fit, and why."""

    def __str__(self) -> str:
        return ": ".join(self.args)


def _own_copy(query: Any) -> Any:
    """For a problem, which may change its argument in place."""
    if type(query) is np.ndarray:
        return query.copy()
    return copy.copy(query) if isinstance(query, (np.ndarray, list, dict)) else query


def step(algorithm: Algorithm, problem: Oracle, steps: int, only_reads: bool = False) -> None:
    """Ask, answer and tell this many times. A problem that only reads a query needs no copy."""
    ask, tell = algorithm.ask, algorithm.tell
    for _ in range(as_count("steps", steps, least=0)):
        query = ask()
        tell(query, problem(query if only_reads else _own_copy(query)))


class BuiltIn(Overridable, ABC):
    """An algorithm of this package. It knows the built-in problems, and may have shortcuts."""

    _tell_is_brief = False  # so brief that Ctrl-C can wait for it

    @abstractmethod
    def ask(self) -> Any: ...

    @abstractmethod
    def tell(self, query: Any, answer: Any, /) -> None: ...

    @abstractmethod
    def recommend(self) -> Any: ...

    @abstractmethod
    def _check_built_in(self, problem: BuiltInProblem) -> None: ...

    def check_fits(self, problem: Oracle) -> None:
        """Raise ValueError for a built-in problem that this cannot run on. Any other passes."""
        if isinstance(problem, BuiltInProblem):
            self._check_built_in(problem)

    def can_jump(self, problem: Oracle) -> bool:
        """Whether `jump(problem, budget=total)` can stand in for `run`, with the same law."""
        return self._may_shortcut(problem) and self._jumps_on(problem)

    def run(self, problem: Oracle, steps: int, /) -> None:
        """Take more steps, with the result that ask and tell would give."""
        self.check_fits(problem)
        self._step(problem, as_count("steps", steps, least=0))

    def _may_shortcut(self, problem: Oracle) -> bool:
        """A shortcut calls neither side's methods, so it would skip whatever replaces them."""
        return isinstance(problem, BuiltInProblem) and not (problem.overrides() or self.overrides())

    def _jumps_on(self, problem: Oracle) -> bool:
        return False

    def _require_jump(self, problem: Oracle, needs: str) -> None:
        self.check_fits(problem)
        if self.can_jump(problem):
            return
        if isinstance(problem, BuiltInProblem) and not self._may_shortcut(problem):
            raise ValueError(
                "jumping would skip an open point, or a method that is overridden or patched: "
                "use run()"
            )
        raise ValueError(f"jumping needs {needs}: use run()")

    def _step(self, problem: Oracle, steps: int) -> None:
        """As `step`. Ctrl-C waits for our own `tell` to end, but never for a user's code."""
        if not self._tell_is_brief or self.overrides():
            step(self, problem, steps)
            return
        for _ in range(steps):
            query = self.ask()
            answer = problem(_own_copy(query))
            with Uninterrupted():
                self.tell(query, answer)

    def _mismatch(self, problem: BuiltInProblem, reason: str) -> ValueError:
        return MismatchError(
            f"{type(self).__name__} cannot run on {type(problem).__name__}", reason
        )
