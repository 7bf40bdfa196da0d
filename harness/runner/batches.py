"""Making a batch of a subject's runs on the workers, at the hardest instances if it has any."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.runs import Floats
from .calls import of_run
from .design import Design
from .evidence import Evidence, ExperimentError, notes_on
from .experiment import Block, Experiment
from .gather import Gatherer
from .sample import Batch
from .search import Found, Search
from .spending import Cost, Counts
from .workers import FatalError

FIRST_ATTEMPT = 3  # the earlier ones seed a fixed number of runs, a confirmation and a search
NEIGHBOURS = 2  # of a new checkpoint, which are searched with it so that it can learn from them


@dataclass(frozen=True)
class Subject:
    """What is studied."""

    name: str  # among several, which are compared
    template: Experiment  # its grid, runs and further axes are set for each batch
    measure: Callable[[list[str]], str]  # chooses among the names of the measures
    call: Callable[[Mapping[str, Any]], str]  # writes what repeats a run at one point
    design: Design
    search: Search  # with the claim and the options; its space is empty if there is one instance
    cost: Cost
    ignored: str | None  # a chance of failure that the runs do not depend on
    size: int = 1  # the runs that one call makes


class Batches:
    """It is the `Maker` of a sample. Each batch has seeds of its own."""

    def __init__(self, subject: Subject, gatherer: Gatherer, seed: int, attempt: int) -> None:
        self._subject, self._gatherer, self._seed, self._attempt = subject, gatherer, seed, attempt
        self._design, self._names = subject.design, []
        self._blocks: list[Block] = []
        self._ignores_seed = False
        self._found: dict[int, Found] = {}  # by the number of lengthenings

    def __call__(self, design: Design, more: Counts, deadline: float) -> Batch:
        size, is_longer = self._subject.size, design is not self._design
        stage = "Running" if deadline == math.inf else f"{more.max():,} more runs {design}"
        if not (made := self._gather(stage, design, -(-more // size), deadline)):
            return Batch({})
        experiment, evidence = made
        if evidence.outcomes[experiment].measures or is_longer or not self._names:
            self._names = evidence.names(experiment)[::size]
        self._design, self._attempt = design, self._attempt + 1
        self._blocks.append(evidence.outcomes[experiment])
        self._ignores_seed |= experiment in evidence.ignoring_seed
        measures = {name: self._values(evidence, experiment, name, more) for name in self._names}
        return Batch(measures, evidence.seconds, evidence.memory)

    def _values(
        self, evidence: Evidence, experiment: Experiment, name: str, more: Counts
    ) -> Floats:
        size, calls = self._subject.size, evidence.plans[experiment].runs
        values = np.full((calls, size, *more.shape), np.inf)
        for index in range(size) if evidence.outcomes[experiment].measures else ():
            values[:, index] = evidence[experiment[of_run(name, index)]].values
        values = np.concatenate(values)[: more.max()]
        # What the function itself has masked is censored, unless it leaves a hole in a grid.
        is_lost = np.isnan(values) & (not self._subject.search.options.planned_stops)
        is_lost &= ~(np.isnan(values).all(axis=0) & (more.ndim > 1))
        is_made = np.arange(len(values)).reshape(-1, *[1] * more.ndim) < more
        return np.where(is_made, np.where(is_lost, np.inf, values), np.nan)

    def _gather(
        self, stage: str, design: Design, calls: Counts, deadline: float
    ) -> tuple[Experiment, Evidence] | None:
        experiment = self._experiment(design.without(self._subject.ignored).grids)
        if self._subject.search.space:
            if not (found := self.found(design, deadline)):
                return None
            experiment = replace(experiment, instances=found.instances)
        plan = experiment.plan("quick", self._seed)
        reach = (
            None if np.all(calls == calls.max()) else np.where(calls < calls.max(), calls, np.inf)
        )
        plan = replace(plan, runs=int(calls.max()), attempt=self._attempt, reach=reach)
        is_longer = design is not self._design
        evidence = self._gatherer.gather(stage, {experiment: plan}, deadline, is_longer)
        return (experiment, evidence) if evidence.plans[experiment].runs else None

    def _experiment(self, grids: Mapping[str, Floats]) -> Experiment:
        (first, *others), options = grids, self._subject.search.options
        return replace(
            self._subject.template,
            grid=grids[first],
            over={name: grids[name] for name in others},
            name_of_axis=first,
            where=None if self._subject.ignored else options.where,
            given=options.given,
        )

    def rehearse(self, cheap: Counts, deadline: float) -> Mapping[str, Floats] | None:
        """Make the first run at its cheap points alone. Give None if time runs out.

        The checks that a run repeats, and that the workers agree with this process, then cost
        little. A path that cannot be so short gives nothing.
        """
        with suppress(*[FatalError, ExperimentError] * self._subject.cost.is_path):
            calls = (cheap > 0) * self._gatherer.jobs  # so that all workers start at once
            if not (made := self._gather("Starting", self._design, calls, deadline)):
                return None
            experiment, evidence = made
            names = (
                evidence.names(experiment)[:: self._subject.size]
                if evidence.outcomes[experiment].measures
                else []
            )
            return {name: self._values(evidence, experiment, name, cheap)[0] for name in names}
        return {}

    def found(self, design: Design, deadline: float = math.inf) -> Found | None:
        """Give the hardest instances. A longer range keeps those that it has, and so their runs."""
        if design.lengthenings not in self._found:
            grids, before = (d.without(self._subject.ignored).grids for d in (design, self._design))
            near = {
                k: _near_new(grid, before[k]) if self._found else grid for k, grid in grids.items()
            }
            experiment, search = self._experiment(near), self._subject.search
            search = replace(search, options=replace(search.options, where=experiment.where))
            found = search.find(
                self._gatherer, experiment, self._subject.measure, self._seed, deadline
            )
            if not found:
                return None
            known = self._found.get(self._design.lengthenings)
            instances = {name: np.zeros([*map(len, grids.values())]) for name in found.instances}
            for part, on in [(found, near), *([(known, before)] if known else [])]:
                for name, values in part.instances.items():
                    instances[name][np.ix_(*(np.searchsorted(grids[k], on[k]) for k in on))] = (
                        values
                    )
            tried = min(found.tried, (known or found).tried)
            self._found[design.lengthenings] = Found(found.space, instances, tried)
        return self._found[design.lengthenings]

    @property
    def notes(self) -> list[str]:
        return notes_on(self._blocks, self._ignores_seed)


def _near_new(grid: Floats, before: Floats) -> Floats:
    new = np.flatnonzero(~np.isin(grid, before))
    return grid[max(0, new[0] - NEIGHBOURS) : new[-1] + NEIGHBOURS + 1] if len(new) else grid
