"""nevergrad's optimisers behind ask, tell and recommend."""

import difflib
import gc
import io
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache, partial
from typing import Any

import numpy as np

from ...algorithms.inputs import Floats
from ..core.extras import require_extra
from .history import History

ANYTIME = {
    "TBPSA",
    "NaiveTBPSA",
    "NoisyBandit",
    "OnePlusOne",
    "NoisyOnePlusOne",
    "OptimisticNoisyOnePlusOne",
}


class _Nevergrad:
    recommendation = "The recommendation is nevergrad's own, for a function declared noisy."

    def __init__(self, name: str, bounds: Any, seed: int, budget: int | None = None) -> None:
        self._dim, self.history = len(bounds), History(bounds)
        if self._dim == 1 and _needs_two_axes(name):
            bounds = [*bounds, *bounds]  # the loss ignores the second
        self._optimizer = _build(name, bounds, seed, budget)

    def ask(self) -> Floats:
        self._candidate = self._optimizer.ask()
        return self._candidate.value[: self._dim]

    def tell(self, x: Floats, loss: float) -> None:
        self.history.add(x, loss)
        self._optimizer.tell(self._candidate, loss)

    def recommend(self) -> Floats:
        return self._optimizer.recommend().value[: self._dim]


class _AnytimeNevergrad(_Nevergrad):
    def __init__(self, name: str, bounds: Any, seed: int) -> None:
        super().__init__(name, bounds, seed)


def _build(name: str, bounds: Any, seed: int, budget: int | None) -> Any:
    nevergrad, (low, high) = require_extra("nevergrad", "peers"), np.transpose(bounds)
    library = nevergrad.optimizers
    # Its metamodel calls float() on an array of one element, which NumPy refuses from 2.4 on.
    nevergrad.optimization.metamodel.float = lambda value: np.asarray(value, float).item()
    # A run on one axis switches these shared settings to fcmaes, for every later run too.
    for settings in (*library.registry.values(), *vars(library).values()):
        if isinstance(settings, library.ParametrizedCMA):
            settings.fcmaes = settings.config()["fcmaes"]
    space = nevergrad.p.Array(init=(low + high) / 2, lower=low, upper=high)
    space.random_state = np.random.RandomState(seed)
    space.function.deterministic = False  # or it recommends its luckiest observation
    return library.registry[name](space, budget=budget)


def _try_out(name: str, dim: int, budget: int, steps: int) -> None:
    optimizer = _build(name, [(-1.0, 1.0)] * dim, 1, budget)
    for _ in range(steps):
        candidate = optimizer.ask()
        optimizer.tell(candidate, float(np.sum((candidate.value - 0.3) ** 2)))
    optimizer.recommend()


@cache
def _fault(name: str, dim: int, budget: int, steps: int) -> str:
    """Say what goes wrong in a short run, since the registry does not say what each needs."""
    legacy: Any = np.random
    state = legacy.get_state()
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            _try_out(name, dim, budget, steps)
    except Exception as error:
        return " ".join(f"{type(error).__name__}: {error}".split())
    finally:
        legacy.set_state(state)
        gc.collect()  # some run in a thread, which ends only when they are collected
    return ""


def _needs_two_axes(name: str) -> bool:
    """Some choose their method by the budget, and all budgets must be treated alike."""
    trials = [(12, 12), (300, 2), (10_000, 2)]
    return name not in ANYTIME and any(_fault(name, 1, *trial) for trial in trials)


def nevergrad_factory(name: str) -> Callable[..., Any]:
    """Make an optimiser, which runs anew for each budget unless it is known to ignore that."""
    # One of the registry's names ends in a space.
    known = {key.strip(): key for key in require_extra("nevergrad", "peers").optimizers.registry}
    if name not in known:
        close = difflib.get_close_matches(name, known, n=2) or ["TBPSA", "NoisyOnePlusOne"]
        raise ValueError(f"nevergrad has no optimiser {name!r}; try {' or '.join(close)}")
    if name in ANYTIME:
        return partial(_AnytimeNevergrad, name)
    if _fault(known[name], 2, 12, 12) and (fault := _fault(known[name], 2, 100, 100)):
        raise ValueError(f"nevergrad's {name} cannot run here. A short trial ended with {fault}")
    return partial(_Nevergrad, known[name])
