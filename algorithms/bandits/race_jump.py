"""Races on Bernoulli arms, simulated many rounds at a time.

A round moves the lead by at most 1 and the threshold never falls, so most rounds cannot stop the
race and need not be looked at. The jumps read the true means: they belong to the simulator, and
give the one-by-one race's law to within 1e-18 in total variation for each jump.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, as_fraction, as_point
from ..jit import inlined, kernel
from .race import (
    ARMS,
    RaceResult,
    RaceRule,
    RaceState,
    is_decided,
    lead,
    race_result,
    start_race,
    threshold,
)

MAX_ROUNDS = 2**53  # beyond it, floats no longer count exactly
MAX_BLOCK = 1e12  # binomial samplers lose variance in much longer blocks
MAX_JUMPS = 2_000_000  # a fraction of a second; a race that can be decided takes thousands
TAIL = math.log(6e18)  # six ordered pairs of arms share a probability of 1e-18


@kernel
def binomial(trials: int, chance: float, rng: np.random.Generator) -> int:
    """numba's own sampler computes log(1 - p), which rounds tiny chances away."""
    rare = min(chance, 1.0 - chance)
    if trials * rare > 30.0:
        return rng.binomial(trials, chance)
    count, mass, left = 0, math.exp(trials * math.log1p(-rare)), rng.random()
    while left > mass > 0.0 and count < trials:
        left -= mass
        count += 1
        mass *= (trials - count + 1) * rare / (count * (1.0 - rare))
    return count if chance <= 0.5 else trials - count


@inlined
def _block_length(slack: float, drift: float, variance: float) -> float:
    """The most rounds in which the lead cannot gain `slack` before the last one.

    That is `slack` rounds for certain. By Freedman's maximal inequality it is also, up to the
    tail, any m with m drift + sqrt(2 variance TAIL m) + 4 TAIL / 3 <= slack.
    """
    room = slack - 4.0 * TAIL / 3.0
    if room <= 0.0:
        return max(1.0, math.ceil(slack))
    spread = math.sqrt(2.0 * variance * TAIL)
    root = 2.0 * room / (spread + math.sqrt(spread**2 + 4.0 * drift * room))
    return min(MAX_BLOCK, max(math.ceil(slack), root**2))


@inlined
def _add(race: RaceState, arm: int, ones: float) -> None:
    race.sums[arm] += ones
    race.squares[arm] += ones


@inlined
def _skip_to_event(
    race: RaceState,
    usual: float,
    rare: tuple[float, float, float],
    rng: np.random.Generator,
    rounds_left: int,
) -> int:
    """Pass the rounds in which every arm shows the `usual` loss, and draw the first other one."""
    log_quiet = math.log1p(-rare[0]) + math.log1p(-rare[1]) + math.log1p(-rare[2])
    quiet = rng.standard_exponential() / -log_quiet if log_quiet < 0.0 else math.inf
    if quiet >= rounds_left:
        for arm in range(ARMS):
            _add(race, arm, usual * rounds_left)
        return rounds_left
    first = -math.expm1(log_quiet) * rng.random()  # picks the first arm with a rare loss
    quiet_so_far, found = 1.0, False
    for arm in range(ARMS):
        if found:
            is_rare = rng.random() < rare[arm]
        else:
            first -= quiet_so_far * rare[arm]
            quiet_so_far *= 1.0 - rare[arm]
            is_rare = found = first < 0.0
        _add(race, arm, usual * int(quiet) + (1.0 - usual if is_rare else usual))
    return int(quiet) + 1


@kernel
def jump_ahead(race: RaceState, means: Floats, rng: np.random.Generator, rounds: int) -> bool:
    """From the end of a round, play up to `rounds` more; true if the race is decided."""
    end = min(race.pulls[0] // ARMS + rounds, MAX_ROUNDS)
    a, b, c = means[0], means[1], means[2]
    drift = max(a, b, c) - min(a, b, c)
    variance = 2.0 * max(a * (1.0 - a), b * (1.0 - b), c * (1.0 - c))
    usual = 1.0 if a + b + c > 1.5 else 0.0
    rare = (abs(a - usual), abs(b - usual), abs(c - usual))
    event_rate = rare[0] + rare[1] + rare[2]
    for _ in range(MAX_JUMPS):
        left = end - race.pulls[0] // ARMS
        if left <= 0:
            break
        race.last_threshold[0] = threshold(race) if race.pulls[0] else 0.0
        slack = race.last_threshold[0] * (1.0 - 1e-9) - lead(race)  # a margin for rounding
        block = _block_length(slack, drift, variance)
        if block * event_rate < 1.0:
            played = _skip_to_event(race, usual, rare, rng, left)
        else:
            played = min(int(block), left)
            for arm in range(ARMS):
                _add(race, arm, binomial(played, means[arm], rng))
        race.pulls[0] += ARMS * played
        if is_decided(race):
            return True
    return False


def simulate_race(
    means: ArrayLike, rule: RaceRule, eta: float, rng: np.random.Generator
) -> RaceResult:
    """One whole race on Bernoulli arms."""
    chances = as_point("means", means, ARMS)
    if chances.min() < 0 or chances.max() > 1:
        raise ValueError(f"Bernoulli means must lie in [0, 1], not {chances}")
    race = start_race(rule, as_fraction("eta", eta))
    return race_result(race, jump_ahead(race, chances, rng, MAX_ROUNDS))
