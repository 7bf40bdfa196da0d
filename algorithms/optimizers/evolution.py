"""Evolution strategies and a Gaussian EDA, with resampling (Rolet 2010, Algorithm 5).

The thesis leaves the operators open. Here each generation is drawn from a Gaussian around the mean
of the parents, who are the best of the last one. All of it happens on the unit cube.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints, Seed, as_count, as_flag, as_positive
from ..jit import inlined, kernel
from ..problems.box import BoxProblem
from .loop import play_rounds
from .optimizer import Optimizer

GENERATION, MEMBER, REPEATS, LEFT = range(4)
LEAST_STEP = 1e-15  # a smaller one moves no float


class Population(NamedTuple):
    """Each array has a row for each offspring, and then one for each parent that may survive."""

    members: Floats  # (rows, dim)
    steps: Floats  # (rows,) with which they were drawn
    losses: Floats  # (rows,) their means so far
    order: Ints  # (rows,) scratch
    best: Floats  # (parents, dim + 2) scratch: each parent, its step and its loss
    centre: Floats  # (dim,)
    spread: Floats  # (dim,) the step on each axis
    counters: Ints  # the GENERATION, from 1; the MEMBER in turn; its REPEATS, and those LEFT
    offspring: int
    resamples: int
    growth: float
    learning_rate: float  # of self-adaptation; 0 refits the spread instead, as an EDA does
    bounds: Floats  # (dim, 2)
    point: Floats  # (dim,) to evaluate next, in the user's box
    rng: Any


@inlined
def _draw(state: Population) -> None:
    """Draw the member whose turn it is. A step that leaves the box is mirrored back."""
    index, factor = state.counters[MEMBER], 1.0
    if state.learning_rate:
        factor = math.exp(state.learning_rate * state.rng.standard_normal())
    state.steps[index], state.losses[index] = factor * state.spread[0], 0.0
    state.counters[LEFT] = state.counters[REPEATS]
    for axis in range(len(state.point)):
        x = state.centre[axis] + factor * state.spread[axis] * state.rng.standard_normal()
        state.members[index, axis] = x = x if 0.0 <= x <= 1.0 else abs((x + 1.0) % 2.0 - 1.0)
        low, high = state.bounds[axis, 0], state.bounds[axis, 1]
        state.point[axis] = min(high, low + (high - low) * x)


@inlined
def _select(state: Population) -> None:
    """Copy the best to `best`. In a tie the earlier row wins, so an offspring beats its parent."""
    order, dim = state.order, len(state.point)
    for row in range(len(order)):
        place = row
        while place > 0 and state.losses[order[place - 1]] > state.losses[row]:
            order[place], place = order[place - 1], place - 1
        order[place] = row
    for rank in range(len(state.best)):
        for axis in range(dim):
            state.best[rank, axis] = state.members[order[rank], axis]
        state.best[rank, dim] = state.steps[order[rank]]
        state.best[rank, dim + 1] = state.losses[order[rank]]


@inlined
def _breed(state: Population) -> None:
    best, dim = state.best, len(state.point)
    _select(state)
    for axis in range(dim):
        total = squares = steps = 0.0
        for parent in best:
            total, steps = total + parent[axis], steps + parent[dim]
            # Around the old centre, so that the spread does not collapse on a slope.
            squares += (parent[axis] - state.centre[axis]) ** 2
        spread = steps / len(best) if state.learning_rate else math.sqrt(squares / len(best))
        state.centre[axis], state.spread[axis] = (
            total / len(best),
            min(1.0, max(LEAST_STEP, spread)),
        )
    for rank in range(len(state.order) - state.offspring):
        row = state.offspring + rank
        for axis in range(dim):
            state.members[row, axis] = best[rank, axis]
        state.steps[row], state.losses[row] = best[rank, dim], best[rank, dim + 1]
    state.counters[GENERATION] += 1
    repeats = state.resamples * float(state.counters[GENERATION]) ** state.growth
    state.counters[REPEATS] = math.ceil(min(repeats, 1e15))


@kernel
def start(state: Population) -> None:
    _draw(state)


@inlined
def _count(state: Population, loss: float) -> None:
    counters = state.counters
    state.losses[counters[MEMBER]] += loss / counters[REPEATS]
    counters[LEFT] -= 1
    if counters[LEFT] == 0:
        counters[MEMBER] += 1
        if counters[MEMBER] == state.offspring:
            counters[MEMBER] = 0
            _breed(state)
        _draw(state)


@kernel
def learn(state: Population, loss: float) -> None:
    _count(state, loss)


@kernel
def _play(state: Population, rounds: int, total: float, *observing: Any) -> float:
    return play_rounds(_count, state, rounds, total, observing)


class _Evolving(Optimizer):
    _allows_many_open = False

    def _populate(
        self,
        parents: int,
        offspring: int,
        resamples: int,
        growth: float,
        step: float,
        learning_rate: float,
        keeps_parents: bool,
    ) -> None:
        offspring, dim = as_count("offspring", offspring, most=10_000), len(self.bounds)
        parents = as_count("parents", parents, most=offspring)
        rows, resamples = offspring + parents * keeps_parents, as_count("resamples", resamples)
        self._state = Population(
            members=np.full((rows, dim), 0.5),
            steps=np.full(rows, as_positive("step", step)),
            losses=np.full(rows, np.inf),
            order=np.zeros(rows, np.int64),
            best=np.zeros((parents, dim + 2)),
            centre=np.full(dim, 0.5),
            spread=np.full(dim, float(step)),
            counters=np.array([1, 0, resamples, 0]),
            offspring=offspring,
            resamples=resamples,
            growth=as_positive("growth", growth, or_zero=True),
            learning_rate=learning_rate,
            bounds=self.bounds,
            point=np.zeros(dim),
            rng=self._rng,
        )
        start(self._state)

    def recommend(self) -> Floats:
        """The mean of the parents."""
        low, high = self.bounds.T
        return np.minimum(high, low + (high - low) * self._state.centre)

    def _ask(self) -> Floats:
        return self._state.point

    def _tell(self, loss: float) -> None:
        learn(self._state, loss)

    def _advance(self, problem: BoxProblem, evaluations: int) -> None:
        self._play(_play, self._state, problem, evaluations)


class EvolutionStrategy(_Evolving):
    """The (mu, lambda) or (mu + lambda) strategy, whose step adapts itself. Losses may be any size.

    Under additive noise it stops at a distance from the optimum, unless the resampling grows.

    Args:
        parents, offspring: mu and lambda.
        plus: the parents compete with their offspring, with the losses that they once had.
        resamples, growth: in generation g, a loss is the mean of resamples * g^growth evaluations.
        step: the first step, as a share of each side.
    """

    def __init__(
        self,
        bounds: ArrayLike,
        parents: int = 3,
        offspring: int = 12,
        *,
        plus: bool = False,
        resamples: int = 1,
        growth: float = 1.0,
        step: float = 0.25,
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, None, maximize, seed)
        rate = 1 / math.sqrt(2 * len(self.bounds))
        self._populate(parents, offspring, resamples, growth, step, rate, as_flag("plus", plus))


class EDA(_Evolving):
    """Draws from a Gaussian whose mean and spread on each axis are refitted to the best points.

    Its options are those of `EvolutionStrategy`. With few parents, noise makes the spread collapse.
    """

    def __init__(
        self,
        bounds: ArrayLike,
        parents: int = 25,
        offspring: int = 100,
        *,
        resamples: int = 1,
        growth: float = 1.0,
        step: float = 0.25,
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, None, maximize, seed)
        self._populate(parents, offspring, resamples, growth, step, 0.0, False)
