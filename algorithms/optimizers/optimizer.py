"""The ask/tell protocol and its checks, shared by every optimiser."""

from abc import ABC, abstractmethod

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Seed, as_box, as_count, as_number, as_point, as_range
from ..problems.problem import Problem


class Optimizer(ABC):
    """Alternate `ask` and `tell`, and call `recommend` at any time.

    Asking twice gives the same point. A refused `tell` changes nothing, and can be repeated.
    Subclasses always minimise, and see losses scaled to [0, 1] if there is a `loss_range`.
    """

    _chunk = 100_000  # evaluations between two returns to Python, where Ctrl-C is heard

    def __init__(
        self, bounds: ArrayLike, loss_range: ArrayLike | None, maximize: bool, seed: Seed
    ) -> None:
        self.bounds = as_box(bounds)
        self.evaluations = 0
        self._rng = np.random.default_rng(seed)
        self._asked: Floats | None = None
        unbounded = loss_range is None
        low, high = (0.0, 1.0) if unbounded else as_range("loss_range", loss_range)
        self._loss_range = (-np.inf, np.inf) if unbounded else (low, high)
        self._scaling = (high, low - high) if maximize else (low, high - low)

    @abstractmethod
    def _ask(self) -> Floats: ...

    @abstractmethod
    def _tell(self, loss: float) -> None: ...

    @abstractmethod
    def _advance(self, problem: Problem, evaluations: int) -> None:
        """Do what that many rounds of ask and tell would do, compiled."""

    @abstractmethod
    def recommend(self) -> Floats:
        """The current estimate of the optimum."""

    def ask(self) -> Floats:
        """The point to evaluate next."""
        if self._asked is None:
            self._asked = self._ask()
        return self._asked.copy()

    def tell(self, x: ArrayLike, loss: float) -> None:
        """Report the value observed at the point that was asked."""
        if self._asked is None:
            raise ValueError("this tell matches no ask: call ask() first, and tell() once for it")
        if type(x) is not np.ndarray or x.tobytes() != self._asked.tobytes():
            self._check_is_asked(as_point("x", x, len(self.bounds)), self._asked)
        loss = as_number("the loss", loss)
        low, high = self._loss_range
        if not low <= loss <= high:
            raise ValueError(
                f"the loss {loss} lies outside [{low:g}, {high:g}]: "
                "state the range of your losses with loss_range=(low, high)"
            )
        origin, span = self._scaling
        self._tell((loss - origin) / span)
        self._asked = None
        self.evaluations += 1

    def run(self, problem: Problem, evaluations: int) -> None:
        """Spend more evaluations on a built-in problem: as ask and tell do, at compiled speed."""
        end = self.evaluations + as_count("evaluations", evaluations, least=0)
        self._check_fits(problem)
        if self._asked is not None and self.evaluations < end:
            self.tell(self._asked, problem(self._asked))
        while self.evaluations < end:
            chunk = min(self._chunk, end - self.evaluations)
            self._advance(problem, chunk)
            self.evaluations += chunk

    def _check_is_asked(self, x: Floats, asked: Floats) -> None:
        # A point may come back through text or single precision.
        if not np.allclose(x, asked, rtol=1e-6, atol=1e-6 * np.diff(self.bounds).min()):
            raise ValueError(f"this tell matches no ask: x is {x}, but ask() gave {asked}")

    def _check_fits(self, problem: Problem) -> None:
        if not isinstance(problem, Problem):
            raise ValueError("this needs a built-in problem: use ask and tell on your own function")
        if not np.array_equal(problem.bounds, self.bounds):
            raise ValueError("the optimiser and the problem must have the same bounds")
        (low, high), (lowest, highest) = self._loss_range, problem.loss_range
        if lowest < low - 1e-12 or highest > high + 1e-12:
            raise ValueError(
                f"{type(self).__name__} needs losses in [{low:g}, {high:g}], "
                f"but this problem's lie in [{lowest:g}, {highest:g}]"
            )
