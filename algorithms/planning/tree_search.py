"""Monte-Carlo tree search with UCB-Tuned and progressive widening (Rolet 2010, 4.3 and 4.5).

BAAL and OUCT share it. Actions and their outcomes are whole numbers, and a *world* gives them
meaning through three kernels:

    draw(world, rng)                     pick the surrogate truth of a new walk
    respond(world, depth, action, rng)   note the walk's action at this depth; return its outcome
    loss(world, depth, rng)              finish the walk at random, and score it in [0, 1]
"""

import heapq
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..bandits.ucb_tuned import tuned_index
from ..inputs import Ints, as_array, as_count, as_positive
from ..interrupts import at_once
from ..jit import inlined, template

# States and arms alternate down the tree. A node's children form a list, linked by `next`.
NODE = np.dtype(
    [
        ("label", "i4"),
        ("first", "i4"),
        ("next", "i4"),
        ("visits", "i4"),
        ("sum", "f8"),
        ("squares", "f8"),
    ]
)
NONE = ROOT = 0  # the root is no one's child
SIZE, WALKS, WAITING, DEPTH = range(4)
MAX_WALKS = 10**7

History = list[tuple[int, int]]  # actions and their outcomes, from the root
Proposer = Callable[[History, int], Ints]  # the best few actions after a history, best first


class SearchTree(NamedTuple):
    nodes: Any  # of NODE; `label` is an arm's action, or a state's outcome
    counters: Ints  # SIZE, WALKS done; whether a walk is WAITING for proposals, and at what DEPTH
    path: Ints  # (2 horizon + 1,) the walk's nodes
    births: Ints  # the visit at which a state gets its next arm
    actions: int
    is_guided: bool  # new arms come from a Proposer, and not at random
    sign: float


@inlined
def _append(tree: SearchTree, parent: int, last: int, label: int) -> int:
    node = tree.counters[SIZE]
    tree.counters[SIZE] += 1
    tree.nodes[node].label = label
    if last == NONE:
        tree.nodes[parent].first = node
    else:
        tree.nodes[last].next = node
    return node


@inlined
def _child(tree: SearchTree, parent: int, label: int) -> tuple[int, int]:
    """The child with this label, if any, and the one before it."""
    last, node = NONE, tree.nodes[parent].first
    while node != NONE and tree.nodes[node].label != label:
        last, node = node, tree.nodes[node].next
    return node, last


@inlined
def _select(tree: SearchTree, state: int, rng: np.random.Generator) -> int:
    """Eq 4.15, or a new arm when one is due. NONE asks for proposals."""
    visits, arms = tree.nodes[state].visits + 1, 0
    arm = tree.nodes[state].first
    if arm != NONE and (len(tree.births) == 1 or visits < tree.births[1]):
        return arm  # most states have a single arm, which needs no index
    log_visits, best, best_index = math.log(visits), NONE, -math.inf
    while arm != NONE and tree.nodes[arm].visits > 0:
        node = tree.nodes[arm]
        index = tuned_index(node.visits, node.sum, node.squares, log_visits)
        if index > best_index:
            best, best_index = arm, index
        arm, arms = node.next, arms + 1
    if arms == len(tree.births) or visits < tree.births[arms]:
        return best
    while arm == NONE and not tree.is_guided:
        action = int(rng.random() * tree.actions)
        twin, last = _child(tree, state, action)
        if twin == NONE:
            arm = _append(tree, state, last, action)
    return arm


@template
def run_walks(
    tree: SearchTree, end: int, world: Any, rng: Any, draw: Any, respond: Any, loss: Any
) -> None:
    """Walk until `end` walks are done, or one has to wait for proposals."""
    nodes, path, counters = tree.nodes, tree.path, tree.counters
    while counters[WALKS] < end:
        if not counters[WAITING]:
            draw(world, rng)
            counters[DEPTH] = 0
        depth, counters[WAITING] = counters[DEPTH], 0
        while 2 * depth + 1 < len(path) and (depth == 0 or nodes[path[2 * depth]].visits > 0):
            arm = _select(tree, path[2 * depth], rng)
            if arm == NONE:
                counters[WAITING], counters[DEPTH] = 1, depth
                return
            outcome = respond(world, depth, nodes[arm].label, rng)
            state, last = _child(tree, arm, outcome)
            path[2 * depth + 1] = arm
            path[2 * depth + 2] = state if state != NONE else _append(tree, arm, last, outcome)
            depth += 1
        reward = 0.5 + tree.sign * (0.5 - loss(world, depth, rng))
        for step in range(2 * depth + 1):
            node = nodes[path[step]]
            node.visits += 1
            node.sum += reward
            node.squares += reward * reward
        counters[WALKS] += 1


@dataclass(frozen=True)
class Search:
    """A state that was visited n times has floor(n^widening) arms."""

    walks: int
    widening: float
    sign: float = 1.0  # -1 maximises the loss, as Algorithm 2 does as printed

    @classmethod
    def checked(cls, walks: int, widening: float, noun: str = "walks") -> "Search":
        if as_positive("widening", widening) > 1:
            raise ValueError(f"widening must be at most 1, not {widening}")
        return cls(as_count(noun, walks, most=MAX_WALKS), float(widening))

    def best_actions(
        self,
        walker: Callable[..., None],
        world: Any,
        work: int,
        actions: int,
        horizon: int,
        rng: np.random.Generator,
        size: int = 1,
        propose: Proposer | None = None,
    ) -> Ints:
        """`walker` is `run_walks` with the world's kernels. The first action is the best one.

        `work` is roughly how many operations the world needs for one walk.
        """
        arms = np.arange(1.0, min(actions, int(self.walks**self.widening + 1e-9)) + 1)
        births = np.ceil(arms ** (1 / self.widening) - 1e-6).astype(np.int64)
        walks = self.walks if len(births) > 1 or size > 1 else 1  # one arm leaves no choice
        nodes = np.zeros((7 if propose else 2) * walks + 8, NODE)
        counters, path = np.array([1, 0, 0, 0]), np.zeros(2 * horizon + 1, np.int64)
        tree = SearchTree(nodes, counters, path, births, actions, bool(propose), self.sign)
        most = min(2000, at_once(work + 10 * len(births)))
        while counters[WALKS] < walks:
            walker(tree, min(walks, int(counters[WALKS]) + most), world, rng)
            if propose and counters[WAITING]:
                _add_proposals(tree, propose)
        chosen = list(dict.fromkeys(_top_of(tree, size)))[:size]
        if len(chosen) < size:
            spare = propose([], size) if propose else rng.choice(actions, size, replace=False)
            chosen = list(dict.fromkeys([*chosen, *spare.tolist()]))[:size]
        return np.array(chosen)


def best_scored(scores: ArrayLike, candidates: int, size: int) -> Ints:
    values = as_array("the criterion's scores", scores)
    if values.shape != (candidates,):
        raise ValueError(f"a criterion must return {candidates} scores, not shape {values.shape}")
    return np.argsort(-values, kind="stable")[:size]


def _children(tree: SearchTree, parent: int) -> Iterator[int]:
    node = int(tree.nodes["first"][parent])
    while node != NONE:
        yield node
        node = int(tree.nodes["next"][node])


def _add_proposals(tree: SearchTree, propose: Proposer) -> None:
    """Give the waiting state as many unvisited arms as it has arms, and two more."""
    path = tree.path[: 2 * tree.counters[DEPTH] + 1]
    labels, state = tree.nodes["label"][path].tolist(), int(path[-1])
    arms = list(_children(tree, state))
    known, last = set(tree.nodes["label"][arms].tolist()), arms[-1] if arms else NONE
    wanted = min(len(tree.births), 2 * len(arms) + 2)
    proposals = propose(list(zip(labels[1::2], labels[2::2], strict=True)), wanted).tolist()
    for action in [action for action in proposals if action not in known][: wanted - len(arms)]:
        last = _append(tree, state, last, action)


def _top_of(tree: SearchTree, size: int) -> Iterator[int]:
    """The best action of each state that best play reaches, the likeliest first (section 11.2)."""
    visits, totals, labels = (tree.nodes[field] for field in ("visits", "sum", "label"))
    frontier, seen = [(0, ROOT)], set()
    while frontier and len(seen) < size:
        if arms := list(_children(tree, heapq.heappop(frontier)[1])):
            best = max(arms, key=lambda arm: (visits[arm], totals[arm]))
            seen.add(labels[best])
            yield int(labels[best])
            for state in _children(tree, best):
                heapq.heappush(frontier, (-int(visits[state]), state))
