"""UCB (Auer, Cesa-Bianchi and Fischer 2002; Rolet 2010, section 2.3)."""

import math
from typing import Any, NamedTuple

import numpy as np

from ..inputs import Floats, Ints, Seed, as_positive
from ..jit import inlined, kernel
from ..problems.noise import observe
from .policy import UNIT, Policy, Steps, count_reward, empty_tally
from .tournament import leader, rivals_bound, set_index, start_tournament

LOOKAHEAD = 256  # rounds, over which the other arms' indices are bounded
ROUNDING = 1e-9  # a lead this small is left to the tournament


class UcbState(NamedTuple):
    p: float
    counts: Ints  # (arms,)
    sums: Floats  # (arms,) of rewards
    tree: Any  # the tournament of the indices


@inlined
def choose(state: UcbState, pulls: int, rng: np.random.Generator) -> int:
    return leader(state.tree)


@inlined
def learn(state: UcbState, pulls: int, arm: int, reward: float) -> float:
    """The index of eq 2.8, for p = 1, is the line mean + clock / sqrt(count). Returns the clock."""
    count_reward(state, arm, reward)
    count, next_round = state.counts[arm], pulls + 2.0
    clock = math.sqrt(2.0 * state.p * math.log(next_round))
    set_index(state.tree, arm, (state.sums[arm] / count, 1.0 / math.sqrt(count)), clock)
    return clock


@inlined
def _is_above(total: float, count: int, clock: float, level: float) -> bool:
    """Whether mean + clock / sqrt(count) > level. Squaring spares the root and the division."""
    lead = total - level * count
    return lead * abs(lead) + clock * clock * count > 0.0


@kernel
def _play(state: UcbState, first: int, end: int, rng: Any, noise_rng: Any, arms: Any) -> None:
    """As `play_pulls`. But while an arm surely stays ahead, the tournament is left alone."""
    means, noise, (origin, span) = arms
    pulls, clock = first, 0.0
    while pulls < end:
        arm = pulls if pulls < len(means) else leader(state.tree)
        reward = (observe(noise, means[arm], noise_rng) - origin) / span
        if pulls > len(means) and clock > 0.0:
            pace = state.p / (pulls * clock)  # the clock gains less than this in a round
            rival, until = rivals_bound(state.tree, arm, clock + LOOKAHEAD * pace)
            last = min(end - 1, pulls + int((until - clock) / pace))
            count, total = state.counts[arm], state.sums[arm]
            while pulls < last and _is_above(total + reward, count + 1, clock, rival + ROUNDING):
                count, total, pulls = count + 1, total + reward, pulls + 1
                reward = (observe(noise, means[arm], noise_rng) - origin) / span
            state.counts[arm], state.sums[arm] = count, total
        clock = learn(state, pulls, arm, reward)
        pulls += 1


class UCB(Policy):
    """Pulls the arm with the largest mean + sqrt(2 p ln t / count). With p = 1 it is UCB1."""

    _steps = Steps(choose, learn, _play)
    _draws = False

    def __init__(
        self,
        arms: int,
        p: float = 1.0,
        *,
        reward_range: tuple[float, float] = UNIT,
        seed: Seed = None,
    ) -> None:
        counts, sums = empty_tally(arms)
        state = UcbState(as_positive("p", p), counts, sums, start_tournament(len(counts)))
        super().__init__(state, reward_range, seed)
