"""Algorithms that learn nothing. A claim that one of them passes says little about a real one."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...algorithms import Arms, Corner, Separator, Threshold
from ...algorithms.problems.box import BoxProblem
from ..core.runs import Floats
from ..runner.experiment import Measure
from ..runner.signatures import draw_problem
from ..runner.sweep import Sweep
from ..runner.trial import Trial

RANDOM, STILL = "choosing at random", "never moving"
SAMPLED = 16  # of the random queries between two checkpoints, whose mean regret stands for all
SIMPLE, CUMULATIVE = "simple regret", "cumulative regret"


@dataclass(frozen=True)
class _Blind(Trial):
    """It ignores all answers, so a run to any budget takes only a few scores."""

    moves: bool = True
    score: str = SIMPLE

    def __call__(self, budgets: Floats, rng: np.random.Generator) -> dict[str, Any]:
        problem: Any = draw_problem(self.problem, self.seeds(rng)[0])
        name, count = (SIMPLE, SAMPLED) if self.score == CUMULATIVE else (self.score, 1)

        def mean_score(count: int) -> float:
            points = (point_in(problem, self.moves, rng) for _ in range(count))
            return float(np.mean([problem.score(point)[name] for point in points]))

        if self.moves:
            scores = np.array([mean_score(count) for _ in budgets])
        else:
            scores = np.full(len(budgets), mean_score(1))
        if self.score == CUMULATIVE:
            scores = np.cumsum(scores * np.diff(budgets, prepend=0))
        return {self.score: scores}


def point_in(problem: Any, is_random: bool, rng: np.random.Generator) -> Any:
    """Give a random point of the space, or else the one where an algorithm would start."""
    if isinstance(problem, Arms):
        return int(rng.integers(len(problem.means))) if is_random else 0
    if isinstance(problem, Separator):
        dim = len(problem.target)
        return rng.normal(size=dim) if is_random else np.ones(dim)
    if isinstance(problem, BoxProblem):
        low, high = problem.bounds.T
    elif isinstance(problem, Corner):
        low, high = np.zeros(len(problem.target)), np.ones(len(problem.target))
    elif isinstance(problem, Threshold):
        low, high = np.zeros(1), np.ones(1)
    else:
        raise ValueError("ratecheck cannot choose at random in this problem's space")
    return rng.uniform(low, high) if is_random else (low + high) / 2


def blind(measure: Measure, problem: Any = None, score: str | None = None) -> Mapping[str, Measure]:
    """Give the measure as a random algorithm, and one that never moves, would have it.

    Args:
        problem: makes the problem from a seed. It is needed if the experiment runs a function of
            one's own, which must then draw its problem first. Without it, that has no stand-ins.
        score: the problem's name for the measure, if it differs.
    """
    run, score = measure.experiment.run, score or measure.name
    if problem is not None:
        run = Trial(_Blind, problem, shares_rng=True)
        run = Sweep.of(run, measure.experiment.over) if measure.experiment.over else run
    trial = run.trial if isinstance(run, Sweep) else run
    if not isinstance(trial, Trial):
        return {}

    def stand_in(moves: bool) -> Measure:
        unseeing = _Blind(_Blind, trial.problem, None, False, trial.shares_rng, None, moves, score)
        swept = replace(run, trial=unseeing) if isinstance(run, Sweep) else unseeing
        return replace(measure, experiment=replace(measure.experiment, run=swept), name=score)

    return {RANDOM: stand_in(moves=True), STILL: stand_in(moves=False)}
