"""Counting the rounds that a learner, or a guesser, takes to reach a tolerance."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from ....core.runs import Floats
from ....runner.experiment import Measure
from ... import Experiment
from ...null_algorithms import RANDOM, STILL, point_in

MAX_ROUNDS = 100_000


def rounds_until(
    errors: list[float], learner: Any, problem: Any, ask: Callable[[], Any]
) -> list[float]:
    """The first round at which the true error reaches each tolerance."""
    rounds, reached = 0, []
    for tolerance in errors:
        while problem.error(learner.recommend()) > tolerance * (1 + 1e-9) and rounds < MAX_ROUNDS:
            instances = ask()
            learner.tell_batch(instances, problem(instances))
            rounds += 1
        reached.append(rounds if rounds < MAX_ROUNDS else math.inf)
    return reached


def run_guesses(
    problems: Callable[..., Any],
    tolerance: float,
    moves: bool,
    sizes: Floats,
    rng: np.random.Generator,
) -> dict[str, Any]:
    """A learner that ignores its labels, and guesses once in each of 100 rounds."""
    problem = problems(seed=rng)
    errors = np.array([problem.error(point_in(problem, moves, rng)) for _ in range(100)])
    rounds = min(np.flatnonzero(errors <= tolerance) + 1.0, default=math.inf)
    return {"rounds": np.full(len(sizes), rounds)}


def guessing(
    measure: Measure, problems: Callable[..., Any], tolerance: float
) -> dict[str, Measure]:
    def rounds(moves: bool) -> Measure:
        run = partial(run_guesses, problems, tolerance, moves)
        return Experiment(run, measure.experiment.grid, 8, "batch size")["rounds"]

    return {RANDOM: rounds(moves=True), STILL: rounds(moves=False)}
