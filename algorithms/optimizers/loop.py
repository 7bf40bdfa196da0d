"""The compiled loop of optimisers that choose one point at a time."""

from typing import Any

from ..jit import template
from ..problems.landscape import mean_at
from ..problems.noise import observe


@template
def play_rounds(learn: Any, state: Any, rounds: int, observing: Any) -> float:
    """`learn(state, loss)` moves `state.point` on. Returns the sum of the true means played."""
    landscape, noise, (origin, span), rng = observing
    total = 0.0
    for _ in range(rounds):
        mean = mean_at(landscape, state.point)
        total += mean
        learn(state, (observe(noise, mean, rng) - origin) / span)
    return total
