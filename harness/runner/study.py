"""From something that makes runs to a result: with a fixed number of runs, or until decided."""

import math
from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

from ..checks.arrays import with_axis
from ..checks.axis import Claim
from ..checks.judge import judge_rate
from ..checks.options import RateOptions
from ..core.numbers import as_count, as_positive
from ..core.runs import Runs
from ..core.words import counted
from ..result import Result
from .deciding import MAX_RUNS, Sample, until_decided
from .design import Design
from .experiment import Experiment
from .gather import Gatherer
from .instances import Space
from .progress import progress_display
from .search import Found, Search
from .store import Store
from .workers import Progress, Workers

DEFAULT_SECONDS = 60


@dataclass(frozen=True)
class Effort:
    runs: int | Literal["auto"]
    seconds: float
    seed: int
    jobs: int | None
    fresh: bool
    progress: Progress | None


@dataclass(frozen=True)
class Subject:
    """What is studied."""

    template: Experiment  # its grid, runs and further axes are set for each look
    measure: Callable[[list[str]], str]  # chooses among the names of the measures
    call: Callable[[Mapping[str, Any]], str]  # writes what repeats a run at one point
    space: Space  # in which the hardest instance is searched for; empty if there is only one
    ignored: str | None  # a chance of failure that the runs do not depend on


class _Sampler:
    def __init__(self, subject: Subject, search: Search, gatherer: Gatherer, seed: int) -> None:
        self._subject, self._search, self._gatherer, self._seed = subject, search, gatherer, seed
        self._found: dict[str, Found | None] = {}  # by design

    def __call__(self, design: Design, runs: int, deadline: float) -> Sample:
        subject, options, grids = (
            self._subject,
            self._search.options,
            design.without(self._subject.ignored).grids,
        )
        first, *others = grids
        experiment = replace(
            subject.template,
            grid=grids[first],
            runs=runs,
            over={name: grids[name] for name in others},
            name_of_axis=first,
            # Conditions on the ignored axis can only be applied afterwards.
            where=None if subject.ignored else options.where,
            given=options.given,
        )
        judge = partial(judge_rate, claim=self._search.claim)
        if subject.space:
            if (found := self._find(experiment, str(design), deadline)) is None:
                return Sample(None, [], 0.0, judge)
            experiment = replace(experiment, instances=found.instances)
            judge = partial(self._judge_found, design, found)
        stage = "Running" if deadline == math.inf else f"{runs:,} runs {design}"
        plans = {experiment: experiment.plan("quick", self._seed)}
        evidence = self._gatherer.gather(stage, plans, deadline)
        if not evidence.plans[experiment].runs:
            return Sample(None, [], 0.0, judge)
        read = evidence[experiment[subject.measure(evidence.names(experiment))]]
        values = with_axis(read.values, design.grids, subject.ignored)
        measured = Runs(design.grids, values, read.labels, True, range(len(values)))
        return Sample(measured, evidence.notes(experiment), evidence.paces[experiment], judge)

    def _find(self, experiment: Experiment, key: str, deadline: float) -> Found | None:
        if key not in self._found:
            search = replace(
                self._search, options=replace(self._search.options, where=experiment.where)
            )
            self._found[key] = search.find(
                self._gatherer, experiment, self._subject.measure, self._seed, deadline
            )
        return self._found[key]

    def _judge_found(
        self, design: Design, found: Found, runs: Runs, options: RateOptions
    ) -> Result:
        ignored = self._subject.ignored
        instances = {
            k: with_axis(v[None], design.grids, ignored)[0] for k, v in found.instances.items()
        }
        search = replace(self._search, options=options)
        return search.judge(runs, replace(found, instances=instances), self._subject.call)


def study(
    subject: Subject, design: Design, claim: Claim | None, options: RateOptions, effort: Effort
) -> Result:
    seed = as_count("the seed", effort.seed, least=0)
    seconds = as_positive("seconds", effort.seconds)
    count = None if effort.runs == "auto" else as_count("runs", effort.runs, most=MAX_RUNS)
    store = Store(fresh=effort.fresh)
    display = nullcontext(effort.progress) if effort.progress else progress_display(in_logs=False)
    with display as progress, Workers(effort.jobs, progress) as workers:
        gatherer = Gatherer(workers, store, is_users=True)
        sample = _Sampler(subject, Search(subject.space, claim, options), gatherer, seed)
        if count is None:
            result = until_decided(sample, design, options, seconds)
        else:
            runs, notes, _, judge = sample(design, count, math.inf)
            assert runs is not None
            result = judge(runs, options=options)
            result = replace(result, notes=[*notes, *result.notes])
    store.prune()
    if store.reused:
        reuse = f"The store gave {counted(store.reused, 'earlier run')} of the same code and seed."
        result = replace(result, notes=[*result.notes, reuse])
    return replace(result, seed=seed, claim=None if claim is None else str(claim))
