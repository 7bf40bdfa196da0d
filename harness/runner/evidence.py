"""Running experiments, and holding what they measured."""

import math
import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..checks.runs import Floats, Runs
from .experiment import SPENT, Block, Experiment, Measure, Plan
from .store import Store
from .user_code import Stamps, loaded_stamps
from .workers import Failure, Workers

BLOCKS = 16  # an experiment's runs are handed out, and stored, in this many parts


class ExperimentError(Exception):
    pass


@dataclass(frozen=True)
class Evidence:
    plans: Mapping[Experiment, Plan]
    outcomes: Mapping[Experiment, Block]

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
        """A measure of any shape, with a first axis over the runs. A failed run is +inf."""
        measures = self.outcomes[measure.experiment].measures
        if not measures:
            raise ExperimentError(self.failures(measure.experiment))
        if measure.name not in measures:
            raise ExperimentError(f"the runs return {list(measures)}, and no {measure.name!r}")
        return measures[measure.name]

    def failures(self, experiment: Experiment) -> str:
        """In words; empty if no run failed."""
        causes = Counter(self.outcomes[experiment].failures.values())
        listed = "; ".join(f"{cause} ({count})" for cause, count in causes.most_common(3))
        return f"{causes.total()} of {self.plans[experiment].runs} runs failed: {listed}." * bool(
            causes
        )

    @property
    def evaluations(self) -> float:
        spent = (block.measures.get(SPENT, np.zeros(0)) for block in self.outcomes.values())
        return sum(float(np.sum(each, where=np.isfinite(each))) for each in spent)


def _make_block(plan: Plan, runs: range, is_users: bool) -> tuple[Block, Stamps | None]:
    return plan.make_runs(runs), loaded_stamps() if is_users else None


def gather(
    plans: Mapping[Experiment, Plan], workers: Workers, store: Store, stage: str, is_users: bool
) -> Evidence:
    """With `is_users`, stored runs are reused only while every imported module is unchanged."""
    imported_here = loaded_stamps() if is_users else {}
    keys = {experiment: store.key(plan, is_users) for experiment, plan in plans.items()}
    parts = [(experiment, runs) for experiment, plan in plans.items() for runs in _split(plan)]
    names = [f"{keys[experiment]}-{runs.start}" for experiment, runs in parts]
    blocks = {index: block for index, name in enumerate(names) if (block := store.load(name))}
    due = [index for index in range(len(parts)) if index not in blocks]
    # Mixed, so that workers do not all compile the same kernel, and progress is even.
    random.Random(0).shuffle(due)
    tasks = [partial(_make_block, plans[parts[i][0]], parts[i][1], is_users) for i in due]
    for position, outcome in workers.complete(stage, tasks):
        index = due[position]
        if isinstance(outcome, Failure):
            blocks[index] = Block({}, dict.fromkeys(parts[index][1], outcome.cause))
            continue
        blocks[index], stamps = outcome
        if not blocks[index].failures:
            store.save(names[index], blocks[index], stamps and stamps | imported_here)
    by_experiment: dict[Experiment, list[tuple[range, Block]]] = {each: [] for each in plans}
    for index, (experiment, runs) in enumerate(parts):
        by_experiment[experiment].append((runs, blocks[index]))
    return Evidence(plans, {each: _joined(part) for each, part in by_experiment.items()})


def _split(plan: Plan) -> list[range]:
    # A run that has to be killed takes its whole block with it.
    size = 1 if plan.time_limit else math.ceil(plan.runs / BLOCKS)
    return [range(start, min(start + size, plan.runs)) for start in range(0, plan.runs, size)]


def _joined(parts: list[tuple[range, Block]]) -> Block:
    failures = {run: cause for _, block in parts for run, cause in block.failures.items()}
    runs = parts[-1][0].stop
    finished = [block.measures for _, block in parts if block.measures]
    measures = {}
    try:
        for name in finished[0] if finished else ():
            rows = np.concatenate([each[name] for each in finished])
            measures[name] = np.full((runs, *rows.shape[1:]), np.inf)
            measures[name][np.setdiff1d(range(runs), list(failures))] = rows
    except (KeyError, ValueError):
        return Block({}, dict.fromkeys(range(runs), "their measures differ in names or lengths"))
    return Block(measures, failures)
