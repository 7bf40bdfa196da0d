"""What the experiments measured."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..core.runs import VALUE, Floats, Runs
from .experiment import SPENT, Block, Experiment, Measure, Plan


class ExperimentError(ValueError):
    pass


@dataclass(frozen=True)
class Evidence:
    plans: Mapping[Experiment, Plan]
    outcomes: Mapping[Experiment, Block]
    ignoring_seed: set[Experiment]
    seconds: float = 0.0  # of waiting for the runs, apart from each worker's first
    memory: float = 0.0  # what the runs added to a worker's peak, as a share of its room

    def __getitem__(self, measure: Measure) -> Runs:
        plan, values = self.plans[measure.experiment], self.recorded(measure)
        n = plan.grid
        if values.shape[1:] != (len(n), *map(len, plan.over.values())):
            raise ExperimentError(
                f"{measure.name!r} needs a value for each of {len(n)} checkpoints"
            )
        slack = 1e-9 * np.abs(n)  # geometric grids miss round numbers by a little
        kept = (n + slack >= measure.first) & (n - slack <= measure.last)
        first = measure.experiment.first_axis
        labels = {first: measure.experiment.axis, VALUE: measure.name}
        return Runs({first: n, **plan.over}, values, labels).at(np.flatnonzero(kept))

    def names(self, experiment: Experiment) -> list[str]:
        """Give the measures that the runs returned."""
        measures = self.outcomes[experiment].measures
        if not measures:
            raise ExperimentError(_failures([self.outcomes[experiment]]))
        return [name for name in measures if name != SPENT]

    def recorded(self, measure: Measure) -> Floats:
        """Give a measure of any shape, with a first axis over the runs. A failed run is +inf."""
        block, names = self.outcomes[measure.experiment], self.names(measure.experiment)
        if measure.name not in block.measures:
            raise ExperimentError(f"the runs return {names}, and no {measure.name!r}")
        rows = block.measures[measure.name]
        values = np.full((self.plans[measure.experiment].runs, *rows.shape[1:]), np.inf)
        values[block.indices] = rows
        return values

    def notes(self, experiment: Experiment) -> list[str]:
        return notes_on([self.outcomes[experiment]], experiment in self.ignoring_seed)

    def spent(self, experiment: Experiment) -> float:
        counts = self.outcomes[experiment].measures.get(SPENT, np.zeros(0))
        return float(np.sum(counts, where=np.isfinite(counts)))


def _failures(blocks: Sequence[Block]) -> str:
    causes = Counter(cause for block in blocks for cause in block.failures.values())
    runs = causes.total() + sum(len(block.indices) for block in blocks)
    listed = "; ".join(f"{cause} ({count})" for cause, count in causes.most_common(3))
    return f"{causes.total()} of {runs} runs failed: {listed}." if causes else ""


def notes_on(blocks: Sequence[Block], ignores_seed: bool) -> list[str]:
    notes = [_failures(blocks), "The same seed gave two different runs." * ignores_seed]
    return [note for note in notes if note]
