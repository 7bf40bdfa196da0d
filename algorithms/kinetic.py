"""Kinetic tournaments, which keep UCB and HOO exact at a logarithmic cost for each round.

An index `mean + sqrt(2 ln t / count)` changes in every round, but only as a line
`base + slope * clock`, with clock = sqrt(2 ln t). So the outcome of a comparison stands until
the clock reaches the point where the two lines cross. Each node of a tournament keeps its
winner's line and the first such expiry below it, and only expired nodes are compared again.
"""

import math

from .jit import inlined, pick

Line = tuple[float, float]  # base and slope


@inlined
def height(line: Line, clock: float) -> float:
    return line[0] + line[1] * clock


@inlined
def overtaking(winner: Line, loser: Line, clock: float) -> float:
    """The clock at which the loser may pass the winner: never before the present one."""
    gain = loser[1] - winner[1]
    # Slightly early, so that rounding can only cause a needless comparison.
    crossing = (winner[0] - loser[0]) / gain * (1.0 - 1e-12)
    return pick(gain > 0.0, pick(crossing > clock, crossing, clock), math.inf)


@inlined
def ordered(first_wins: bool, first: Line, second: Line) -> tuple[Line, Line]:
    winner = pick(first_wins, first[0], second[0]), pick(first_wins, first[1], second[1])
    loser = pick(first_wins, second[0], first[0]), pick(first_wins, second[1], first[1])
    return winner, loser


@inlined
def sooner(first: float, second: float) -> float:
    return pick(first < second, first, second)
