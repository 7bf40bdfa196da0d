"""Running experiments, and holding what they measured."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..checks.runs import Floats, Runs
from .experiment import SPENT, Experiment, Measure, Plan
from .workers import Failure, Workers

BLOCKS = 16  # an experiment's runs are handed out in this many parts


class ExperimentError(Exception):
    pass


@dataclass(frozen=True)
class Evidence:
    plans: Mapping[Experiment, Plan]
    outcomes: Mapping[Experiment, dict[str, Floats] | Failure]

    def __getitem__(self, measure: Measure) -> Runs:
        n, values = self.plans[measure.experiment].grid, self.recorded(measure)
        if values.shape[1:] != n.shape:
            raise ExperimentError(
                f"{measure.name!r} needs a value for each of {len(n)} checkpoints"
            )
        slack = 1e-9 * np.abs(n)  # geometric grids miss round numbers by a little
        kept = (n + slack >= measure.first) & (n - slack <= measure.last)
        return Runs(n, values).at(np.flatnonzero(kept))

    def recorded(self, measure: Measure) -> Floats:
        """A measure of any shape, with a first axis over the runs."""
        measures = self.outcomes[measure.experiment]
        if isinstance(measures, Failure):
            raise ExperimentError(measures.cause)
        if measure.name not in measures:
            raise ExperimentError(f"the runs return {list(measures)}, and no {measure.name!r}")
        return measures[measure.name]

    @property
    def evaluations(self) -> float:
        finished = (outcome for outcome in self.outcomes.values() if isinstance(outcome, dict))
        return sum(float(np.sum(measures.get(SPENT, 0))) for measures in finished)


def gather(plans: Mapping[Experiment, Plan], workers: Workers, stage: str) -> Evidence:
    blocks = [(experiment, runs) for experiment, plan in plans.items() for runs in _split(plan)]
    tasks = [partial(plans[experiment].make_runs, runs) for experiment, runs in blocks]
    finished = dict(workers.complete(stage, tasks))
    parts: dict[Experiment, list[dict[str, Floats] | Failure]] = {key: [] for key in plans}
    for index, (experiment, _) in enumerate(blocks):
        parts[experiment].append(finished[index])
    return Evidence(plans, {experiment: _joined(part) for experiment, part in parts.items()})


def _split(plan: Plan) -> list[range]:
    size = math.ceil(plan.runs / BLOCKS)
    return [range(start, min(start + size, plan.runs)) for start in range(0, plan.runs, size)]


def _joined(parts: list[dict[str, Floats] | Failure]) -> dict[str, Floats] | Failure:
    blocks = [part for part in parts if not isinstance(part, Failure)]
    if len(blocks) < len(parts):
        return next(part for part in parts if isinstance(part, Failure))
    try:
        return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
    except (KeyError, ValueError):
        return Failure("every run must return the same measures, with the same lengths")
