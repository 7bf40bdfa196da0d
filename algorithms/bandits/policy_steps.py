"""The compiled steps of the arm policies (Auer, Cesa-Bianchi and Fischer 2002; Rolet 2010, 2.3)."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..inputs import Floats, Ints
from ..jit import inlined, kernel, pick
from ..kinetic import Line, height, overtaking, sooner
from ..problems.noise import Noise, observe

ROUND_ROBIN, GREEDY, DECAYING_GREEDY, UCB, UCB_TUNED = range(5)
NODE = np.dtype([("base", "f8"), ("slope", "f8"), ("expiry", "f8"), ("arm", "i8")])
ROOT = 1  # node i has the children 2 i and 2 i + 1; the second half of the nodes are the arms


class PolicyState(NamedTuple):
    rule: int
    setting: float  # epsilon; n epsilon_n; or UCB's p
    counts: Ints  # (arms,)
    sums: Floats  # (arms,) of rewards
    squares: Floats  # (arms,) of squared rewards
    tree: Any  # (2 * leaves,) of NODE: the kinetic tournament, with each node's winner


def start_policy(rule: int, setting: float, arms: int) -> PolicyState:
    leaves = 1 << (arms - 1).bit_length()
    tree = np.array([(-np.inf, 0.0, np.inf, 0)], NODE).repeat(2 * leaves)
    return PolicyState(
        rule, setting, np.zeros(arms, np.int64), np.zeros(arms), np.zeros(arms), tree
    )


@inlined
def clock_after(state: PolicyState, pulls: int) -> float:
    """The clock of the round that follows: eq 2.8 for p = 1. Greedy policies stay at 0."""
    return math.sqrt(2.0 * state.setting * math.log(pulls + 1.0)) if state.rule == UCB else 0.0


@inlined
def _line(tree: Any, node: np.uint64) -> Line:
    return tree[node].base, tree[node].slope


@inlined
def _replay_from(tree: Any, node: int, clock: float) -> None:
    """Compare again on the way from a node to the root. Ties go to the lowest arm."""
    one = np.uint64(1)  # unsigned, to spare each lookup the test for < 0
    place = winner = np.uint64(node)
    index, expiry = height(_line(tree, place), clock), tree[place].expiry
    while place > ROOT:
        rival = place ^ one
        rival_index = height(_line(tree, rival), clock)
        # A tie goes to the left, whose arms are lower. Knowing the side early shortens the chain.
        stays = (index > rival_index) | ((index == rival_index) & (place & one == 0))
        # Swapping node numbers needs no branch on any processor; swapping their lines would.
        swap = (winner ^ rival) * np.uint64(stays)
        winner, loser = rival ^ swap, winner ^ swap
        index, line = pick(index > rival_index, index, rival_index), _line(tree, winner)
        flip = overtaking(line, _line(tree, loser), clock)
        expiry = sooner(expiry, sooner(tree[rival].expiry, flip))
        place >>= one
        parent = tree[place]
        parent.base, parent.slope = line
        parent.expiry, parent.arm = expiry, tree[winner].arm


@kernel
def _repair(tree: Any, clock: float) -> None:
    while tree[ROOT].expiry < clock:
        node = ROOT
        while True:
            if tree[2 * node].expiry < clock:
                node = 2 * node
            elif tree[2 * node + 1].expiry < clock:
                node = 2 * node + 1
            else:
                break
        _replay_from(tree, 2 * node, clock)


@inlined
def _tuned_choice(state: PolicyState, pulls: int) -> int:
    best, best_index, log_round = 0, -np.inf, math.log(pulls + 1.0)
    for arm in range(len(state.counts)):
        index = tuned_index(state.counts[arm], state.sums[arm], state.squares[arm], log_round)
        if index > best_index:
            best, best_index = arm, index
    return best


@inlined
def tuned_index(count: float, total: float, squares: float, log_round: float) -> float:
    """Eq 2.9, with the minimum under the root."""
    mean, share = total / count, log_round / count
    variance = squares / count - mean * mean + math.sqrt(2.0 * share)
    return mean + math.sqrt(share * min(0.25, variance))


@inlined
def choose(state: PolicyState, pulls: int, rng: np.random.Generator) -> int:
    arms = len(state.counts)
    if pulls < arms or state.rule == ROUND_ROBIN:
        return pulls % arms
    if state.rule == UCB_TUNED:
        return _tuned_choice(state, pulls)
    if state.rule != UCB:
        epsilon = state.setting if state.rule == GREEDY else state.setting / (pulls + 1.0)
        if rng.random() < epsilon:
            return int(rng.random() * arms)
    return state.tree[ROOT].arm


@inlined
def learn(state: PolicyState, pulls: int, arm: int, reward: float) -> None:
    """Count a reward in [0, 1], after `pulls` earlier ones."""
    state.counts[arm] += 1
    state.sums[arm] += reward
    state.squares[arm] += reward * reward
    if state.rule in (ROUND_ROBIN, UCB_TUNED):
        return
    tree, count, clock = state.tree, state.counts[arm], clock_after(state, pulls + 1)
    leaf = len(tree) // 2 + arm
    tree[leaf].base, tree[leaf].arm = state.sums[arm] / count, arm
    tree[leaf].slope = 1.0 / math.sqrt(count) if state.rule == UCB else 0.0
    _replay_from(tree, leaf, clock)
    if tree[ROOT].expiry < clock:
        _repair(tree, clock)


@kernel
def play(
    state: PolicyState,
    first: int,
    end: int,
    rng: np.random.Generator,
    means: Floats,
    noise: Noise,
    mapping: tuple[float, float],
    noise_rng: np.random.Generator,
) -> None:
    origin, span = mapping
    for pulls in range(first, end):
        arm = choose(state, pulls, rng)
        learn(state, pulls, arm, (observe(noise, means[arm], noise_rng) - origin) / span)
