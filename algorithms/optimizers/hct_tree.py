"""HCT's tree and its compiled steps (Azar, Lazaric and Brunskill 2014).

    U = mean reward + radius + diameter        radius = c sqrt(ln(t+ / delta) / count)
    B = min(U, max(B of the children))

Here t+ is the first power of two above the rounds so far, so all the U change only when those
double. A node counts the plays of its own centre, and is passed once its radius is within its
diameter. Nodes know their parents, so that rewards can be counted at any of them.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from ..bandits.race_jump import MAX_BLOCK, binomial
from ..inputs import Floats, Ints
from ..jit import inlined, kernel, template
from ..problems.landscape import mean_at
from ..problems.noise import observe
from .hoo_cells import Cells, coin, locate, turn_towards

NODE = np.dtype(
    [
        ("bound", "f8"),  # B
        ("total", "f8"),  # of the rewards at the centre
        ("count", "i8"),
        ("parent", "i4"),
        ("left", "i4"),  # the right child comes next; a leaf has ROOT, which is nobody's child
        ("level", "i8"),  # the cell's index into `diameters`, once it has been chosen
    ]
)
ROOT = 0
ROUNDS, DOUBLING, EPISODES, SIZE, CHOSEN, PLAYS_LEFT = range(6)


class HctTree(NamedTuple):
    nodes: Any  # (capacity,) of NODE, parents first
    counters: Ints  # (6,) ROUNDS told, t+, EPISODES begun, SIZE, the node CHOSEN, its PLAYS_LEFT
    spread: Floats  # (2,) the radius of a node that was played once, and the diameters' factor
    sides: Ints  # (deepest,) 1 where the path to the chosen node turns right
    point: Floats  # (dim,) its centre
    cells: Cells
    c: float
    delta: float
    has_episodes: bool
    is_growing: bool  # the smoothness is unknown, so the diameters grow with ln(t+)
    key: int  # of the coins that break ties


@inlined
def _is_resolved(tree: HctTree, index: int) -> bool:
    """Whether more plays of this centre would say less than the cell's size leaves open."""
    node = tree.nodes[index]
    return (
        node.count * (tree.spread[1] * tree.cells.diameters[node.level]) ** 2 >= tree.spread[0] ** 2
    )


@inlined
def _refresh(tree: HctTree, index: int) -> None:
    """Compute a node's B from its children's."""
    nodes = tree.nodes
    node, bound = nodes[index], math.inf
    if node.count > 0:
        radius = tree.spread[0] / math.sqrt(node.count)
        bound = node.total / node.count + radius + tree.spread[1] * tree.cells.diameters[node.level]
    if node.left != ROOT:
        bound = min(bound, max(nodes[node.left].bound, nodes[node.left + 1].bound))
    node.bound = bound


@inlined
def _split(tree: HctTree, index: int) -> None:
    tree.nodes[index].left = left = tree.counters[SIZE]
    for child in range(left, left + 2):
        tree.nodes[child].parent = index
        tree.nodes[child].bound = math.inf
    tree.counters[SIZE] += 2


@inlined
def _double(tree: HctTree) -> None:
    """Move t+ on, which widens every radius."""
    tree.counters[DOUBLING] = max(1, 2 * tree.counters[DOUBLING])
    tree.spread[0] = tree.c * math.sqrt(math.log(tree.counters[DOUBLING]) - math.log(tree.delta))
    tree.spread[1] = max(1.0, tree.is_growing * math.log(tree.counters[DOUBLING]) / 2)
    for index in range(tree.counters[SIZE] - 1, ROOT, -1):
        _refresh(tree, index)


@kernel
def _choose(tree: HctTree) -> None:
    """Follow the larger B to a leaf, or to a node that is not resolved, and begin its episode."""
    nodes, counters, index, depth = tree.nodes, tree.counters, ROOT, 0
    if counters[ROUNDS] == counters[DOUBLING]:
        _double(tree)
    while index == ROOT or (nodes[index].left != ROOT and _is_resolved(tree, index)):
        left = nodes[index].left
        side = int(nodes[left + 1].bound > nodes[left].bound)
        if nodes[left + 1].bound == nodes[left].bound:
            side = coin(tree.key, counters[EPISODES], depth)
        tree.sides[depth] = side
        index, depth = left + side, depth + 1
    nodes[index].level = locate(tree.cells, tree.sides, depth, tree.point)
    plays = max(1, nodes[index].count) if tree.has_episodes else 1
    counters[CHOSEN] = index
    counters[PLAYS_LEFT] = min(plays, counters[DOUBLING] - counters[ROUNDS])
    counters[EPISODES] += 1


@kernel
def _settle(tree: HctTree, index: int) -> None:
    """Act on a node's new rewards: split it if it is time, and correct each B up to the root."""
    node = tree.nodes[index]
    if node.left == ROOT and node.level < tree.cells.last_level and _is_resolved(tree, index):
        _split(tree, index)
    while index != ROOT:
        before = tree.nodes[index].bound
        _refresh(tree, index)
        if tree.nodes[index].bound == before:
            break
        index = tree.nodes[index].parent


@inlined
def _count(tree: HctTree, plays: int, total: float) -> None:
    """Count plays of the chosen node, whose rewards now sum to `total`."""
    counters = tree.counters
    node = tree.nodes[counters[CHOSEN]]
    node.count += plays
    node.total = total
    counters[ROUNDS] += plays
    counters[PLAYS_LEFT] -= plays
    if counters[PLAYS_LEFT] == 0:
        _settle(tree, counters[CHOSEN])
        _choose(tree)


@kernel
def start(tree: HctTree) -> None:
    """The root is split at once, and never played."""
    tree.counters[SIZE] = 1
    _split(tree, ROOT)
    _choose(tree)


@kernel
def learn(tree: HctTree, loss: float) -> None:
    """Count a loss in [0, 1] at `tree.point`, and move that on if its episode is over."""
    _count(tree, 1, tree.nodes[tree.counters[CHOSEN]].total + (1.0 - loss))


@kernel
def amend(tree: HctTree, index: int, change: float) -> None:
    """Change a reward that was counted at a node."""
    tree.nodes[index].total += change
    _settle(tree, index)


@kernel
def aim(tree: HctTree, x: Floats) -> None:
    """Make the next loss count for the cell that holds x, whose diameter covers the difference."""
    nodes, index, depth = tree.nodes, ROOT, 0
    while index == ROOT or (nodes[index].left != ROOT and _is_resolved(tree, index)):
        index = nodes[index].left + turn_towards(tree.cells, tree.sides, depth, x, tree.point)
        depth += 1
    nodes[index].level = locate(tree.cells, tree.sides, depth, tree.point)
    tree.counters[CHOSEN], tree.counters[PLAYS_LEFT] = index, 1


@inlined
def _one_by_one(total: float, plays: int, mean: float, observing: Any) -> float:
    _, noise, (origin, span), rng = observing
    for _ in range(plays):
        total += 1.0 - (observe(noise, mean, rng) - origin) / span
    return total


@inlined
def _all_at_once(total: float, plays: int, mean: float, observing: Any) -> float:
    """Bernoulli losses are summed in binomial blocks, which is exact."""
    _, _, (origin, span), rng = observing
    ones, block = 0, int(MAX_BLOCK)
    for done in range(0, plays, block):
        ones += binomial(min(block, plays - done), mean, rng)
    return total + (plays - (ones - plays * origin) / span)


@template
def _play_episodes(
    add_rewards: Any, tree: HctTree, end: int, episodes: int, minimum: float, observing: Any
) -> float:
    """Play up to round `end`, while episodes and room last. Returns the regret."""
    counters, regret = tree.counters, 0.0
    for _ in range(episodes):
        plays = min(counters[PLAYS_LEFT], end - counters[ROUNDS])
        if plays == 0 or counters[SIZE] + 2 > len(tree.nodes):
            break
        mean = mean_at(observing[0], tree.point)
        regret += plays * (mean - minimum)  # a difference of two sums would round it away
        _count(tree, plays, add_rewards(tree.nodes[counters[CHOSEN]].total, plays, mean, observing))
    return regret


@kernel
def play(tree: HctTree, end: int, episodes: int, minimum: float, *observing: Any) -> float:
    return _play_episodes(_one_by_one, tree, end, episodes, minimum, observing)


@kernel
def jump(tree: HctTree, end: int, episodes: int, minimum: float, *observing: Any) -> float:
    return _play_episodes(_all_at_once, tree, end, episodes, minimum, observing)
