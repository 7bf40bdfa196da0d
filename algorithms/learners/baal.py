"""BAAL, the bandit-based active learner (Rolet 2010, Algorithm 2), on linear separators.

It plays the remaining queries against surrogates drawn from the version space, and asks what
worked best. The reward is 1 - error: as printed it is the error, which UCB would maximise.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints, as_choice, as_count
from ..jit import inlined, kernel
from ..planning.tree_search import History, Search, SearchTree, best_scored, run_walks
from ..vectors import dot
from . import sphere_billiard as billiard
from .committee import COMMITTEE, most_uncertain
from .noisy_world import MAX_LOOKAHEAD, MEMBERS, committee_after, noisy_walker, noisy_world
from .rebound import SPECULAR
from .separator_learner import SeparatorLearner
from .sphere_billiard import SphereBall
from .version_space import VersionSpace

MAX_HORIZON = 10_000
LEAF_FLIGHTS = 12  # a rough Bayes point ranks the queries as well as a fine one
Criterion = Callable[[Floats, Floats], ArrayLike]


class SeparatorWorld(NamedTuple):
    candidates: Floats  # (actions, dim) unit instances
    walls: Floats  # (known + horizon, dim) the real labels, then those of the walk
    known: int
    ball: SphereBall  # its point is the surrogate
    length: float


@inlined
def _draw(world: SeparatorWorld, rng: np.random.Generator) -> None:
    billiard.move(world.ball, world.walls[: world.known], SPECULAR, world.length, rng)


@inlined
def _respond(world: SeparatorWorld, depth: int, action: int, rng: np.random.Generator) -> int:
    x = world.candidates[action]
    label = 1 if dot(x, world.ball.point) >= 0.0 else -1
    for axis in range(len(x)):
        world.walls[world.known + depth, axis] = label * x[axis]
    return label


@inlined
def _loss(world: SeparatorWorld, depth: int, rng: np.random.Generator) -> float:
    for later in range(depth, len(world.walls) - world.known):
        _respond(world, later, int(rng.random() * len(world.candidates)), rng)
    billiard.average_path(world.ball, world.walls, LEAF_FLIGHTS, rng)
    return math.acos(max(-1.0, min(1.0, dot(world.ball.integral, world.ball.point)))) / math.pi


@kernel
def _walker(tree: SearchTree, end: int, world: SeparatorWorld, rng: np.random.Generator) -> None:
    run_walks(tree, end, world, rng, _draw, _respond, _loss)


def _committee_after(world: SeparatorWorld, history: History, rng: np.random.Generator) -> Floats:
    # The walk's surrogate fits its history, so the committee's chain can start there. Each
    # label about halves the cell, and shorter moves suffice below the root.
    shrinking = 0.5 ** (1 + len(history) / (len(world.ball.point) - 1)) if history else 1.0
    walls = world.walls[: world.known + len(history)]
    space = VersionSpace(walls, world.ball.point, shrinking * world.length, world.ball.axes)
    return space.sample(COMMITTEE, rng)


class BAAL(SeparatorLearner):
    """Minimises the error that is expected after `horizon` queries; past it, after the next one.

    Args:
        walks: simulated games for each query.
        widening: a state that was visited n times considers n^widening instances. The default
            is the thesis's, and allows 5 after 1024 walks; 1/2 does much better.
        criterion: the order in which instances are considered: "uniform", "qbc" (which gives
            QBC-BAAL), or a function of the candidates and of a committee of unit normals, both
            as rows, that scores each candidate, the highest first.
    """

    def __init__(
        self,
        dim: int,
        horizon: int,
        walks: int = 1024,
        *,
        widening: float = 0.25,
        criterion: str | Criterion = "uniform",
        **options: Any,
    ) -> None:
        super().__init__(dim, **options)
        self._horizon = as_count("horizon", horizon, most=MAX_HORIZON)
        self._search = Search.checked(walks, widening)
        if not callable(criterion):
            as_choice("criterion", criterion, dict.fromkeys(["uniform", "qbc"]))
        self._criterion = criterion

    def _choose(self, candidates: Floats, size: int) -> Ints:
        space, left = self.version_space, max(self._horizon - self.queries, size.bit_length())
        dim = candidates.shape[1]
        if isinstance(space, VersionSpace):
            walls = np.concatenate([space.walls, np.zeros((left, dim))])
            world = SeparatorWorld(candidates, walls, len(space.walls), space.ball(), space.length)
            walker, committee = _walker, partial(_committee_after, world)
            work = walls.size * (LEAF_FLIGHTS + 2 * dim)  # a move takes about 2 dim flights
        else:
            left = min(left, MAX_LOOKAHEAD)
            world = noisy_world(candidates, space.sample(MEMBERS, self._rng), space.flip, left)
            walker, committee = noisy_walker, partial(committee_after, world)
            work = left * world.members.size
        is_guided = self._criterion != "uniform"
        propose = partial(self._rank, candidates, committee) if is_guided else None
        return self._search.best_actions(
            walker, world, work, len(candidates), left, self._rng, size, propose
        )

    def _rank(
        self, candidates: Floats, committee_of: Callable[..., Floats], history: History, size: int
    ) -> Ints:
        committee = committee_of(history, self._rng)
        if callable(self._criterion):
            return best_scored(self._criterion(candidates.copy(), committee), len(candidates), size)
        return most_uncertain(committee, candidates, size)
