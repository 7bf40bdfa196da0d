"""BAAL on a finite class with any number of labels."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..inputs import Floats, Ints, Seed, as_count, as_function, as_rng
from ..jit import inlined, kernel
from ..planning.finite_class import FiniteClass
from ..planning.tree_search import History, Search, SearchTree, best_scored, run_walks
from ..problems.base import BuiltInProblem
from ..problems.finite import FiniteTarget
from .baal import MAX_HORIZON
from .learner import Learner


class TableWorld(NamedTuple):
    codes: Ints  # (alive hypotheses, instances)
    prior: Floats  # (alive hypotheses,)
    cumulative: Floats  # of the prior
    weights: Floats  # (instances,)
    free: Ints  # (actions,) the instances not yet labelled
    asked: Ints  # (horizon,) the walk's instances
    surrogate: Ints  # (1,)
    votes: Floats  # (instances, labels) scratch


@inlined
def _draw(world: TableWorld, rng: np.random.Generator) -> None:
    world.surrogate[0] = np.searchsorted(world.cumulative, rng.random() * world.cumulative[-1])


@inlined
def _respond(world: TableWorld, depth: int, action: int, rng: np.random.Generator) -> int:
    world.asked[depth] = world.free[action]
    return int(world.codes[world.surrogate[0], world.asked[depth]])


@inlined
def _loss(world: TableWorld, depth: int, rng: np.random.Generator) -> float:
    for later in range(depth, len(world.asked)):
        _respond(world, later, int(rng.random() * len(world.free)), rng)
    truth, votes = world.codes[world.surrogate[0]], world.votes
    votes[:] = 0.0
    for hypothesis, row in enumerate(world.codes):
        fits = True
        for instance in world.asked:
            fits &= row[instance] == truth[instance]
        if fits:
            for instance, code in enumerate(row):
                votes[instance, code] += world.prior[hypothesis]
    error = 0.0
    for instance, code in enumerate(truth):
        majority = 0
        for other in range(votes.shape[1]):
            majority = other if votes[instance, other] > votes[instance, majority] else majority
        error += world.weights[instance] if majority != code else 0.0
    return error


@kernel
def _walker(tree: SearchTree, end: int, world: TableWorld, rng: np.random.Generator) -> None:
    run_walks(tree, end, world, rng, _draw, _respond, _loss)


class FiniteBAAL(Learner):
    """`table[h][x]` is hypothesis h's label for instance x; `ask` returns such an x.

    `prior` weighs the hypotheses, and `weights` the instances in the error. A `criterion` gets the
    rows that are still possible, and scores each instance, the highest first. The rest is as in
    `BAAL`.
    """

    def __init__(
        self,
        table: ArrayLike,
        horizon: int,
        walks: int = 1024,
        *,
        widening: float = 0.25,
        criterion: Callable[[NDArray[Any]], ArrayLike] | None = None,
        prior: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        seed: Seed = None,
    ) -> None:
        super().__init__()
        self._class = FiniteClass.of(table, prior, weights)
        self._horizon = as_count("horizon", horizon, most=MAX_HORIZON)
        self.search = Search.checked(walks, widening)
        self._criterion = None if criterion is None else as_function("criterion", criterion)
        self._rng = as_rng(seed)
        self._alive, self._free = (np.arange(size) for size in self._class.codes.shape)

    def recommend(self) -> NDArray[Any]:
        """The majority's label for each instance."""
        return self._class.labels[self._class.votes(self._alive).argmax(axis=0)]

    def _check_built_in(self, problem: BuiltInProblem) -> None:
        if not isinstance(problem, FiniteTarget):
            raise self._mismatch(problem, "it needs the labels of a row of its table")
        if not np.array_equal(problem.table, self._class.labels[self._class.codes]):
            raise self._mismatch(problem, "the two must have the same table")

    def _propose(self, size: int) -> Ints:
        if len(self._free) < size:
            raise ValueError(f"the pool is exhausted: {len(self._free)} instances are left")
        table, left = self._class, max(self._horizon - self.queries, size.bit_length())
        prior, votes = table.prior[self._alive], np.zeros((len(table.weights), len(table.labels)))
        scratch = np.zeros(left, np.int64), np.zeros(1, np.int64), votes
        known = table.codes[self._alive], prior, prior.cumsum(), table.weights, self._free
        world = TableWorld(*known, *scratch)
        propose = partial(self._rank, self._criterion) if self._criterion else None
        actions, work = len(self._free), world.codes.size + left * len(prior) + votes.size
        return self._free[
            self.search.best_actions(_walker, world, work, actions, left, self._rng, size, propose)
        ]

    def _rank(self, criterion: Callable[..., ArrayLike], history: History, size: int) -> Ints:
        codes = self._class.codes[self._alive]
        for action, code in history:
            codes = codes[codes[:, self._free[action]] == code]
        order = best_scored(criterion(self._class.labels[codes]), codes.shape[1], codes.shape[1])
        return np.searchsorted(self._free, order[np.isin(order, self._free)][:size])

    def _learn(self, instances: Any, labels: Any) -> None:
        if len(instances) != len(labels):
            raise ValueError(f"{len(instances)} instances need as many labels, not {len(labels)}")
        alive, known = self._alive, self._class.labels.tolist()
        last = len(self._class.weights) - 1
        for instance, label in zip(instances, labels, strict=True):
            if label not in known:
                raise ValueError(f"the label {label!r} is none of the table's: {known}")
            column = self._class.codes[alive, as_count("an instance", instance, least=0, most=last)]
            alive = alive[column == known.index(label)]
        if len(alive) == 0:
            raise ValueError("no hypothesis of the table fits these labels")
        self._alive, self._free = alive, np.setdiff1d(self._free, instances)
