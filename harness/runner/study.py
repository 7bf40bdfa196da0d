"""From something that makes runs to a result: with a fixed number of runs, or until decided."""

import math
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Literal

import numpy as np

from ..checks.arrays import with_axis
from ..checks.axis import Claim
from ..checks.judge import judge_rate
from ..checks.options import RateOptions
from ..core.numbers import as_count, as_positive
from ..core.runs import Runs
from ..core.words import counted
from ..result import Result
from .calls import of_run
from .deciding import MAX_RUNS, Sample, until_decided
from .design import Design
from .experiment import Experiment
from .gather import Gatherer
from .progress import progress_display
from .search import Found, Search
from .store import Store
from .workers import Progress, Workers

DEFAULT_SECONDS = 60
Claims = Claim | Mapping[str, Claim | None] | None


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

    name: str  # among several, which are compared
    template: Experiment  # its grid, runs and further axes are set for each look
    measure: Callable[[list[str]], str]  # chooses among the names of the measures
    call: Callable[[Mapping[str, Any]], str]  # writes what repeats a run at one point
    design: Design
    search: Search  # with the claim and the options; its space is empty if there is one instance
    ignored: str | None  # a chance of failure that the runs do not depend on
    size: int = 0  # the runs that one call makes, if the function is vectorised


class _Sampler:
    def __init__(self, subject: Subject, gatherer: Gatherer, seed: int) -> None:
        self._subject, self._search = subject, subject.search
        self._gatherer, self._seed = gatherer, seed
        self._found: dict[str, Found | None] = {}  # by design
        self._working = subject.design
        self.names: list[str] = []  # of the measures, once a run has returned them

    def __call__(self, design: Design, runs: int, deadline: float) -> Sample:
        subject, options, size = self._subject, self._search.options, self._subject.size or 1
        first, *others = grids = design.without(subject.ignored).grids
        experiment = replace(
            subject.template,
            grid=grids[first],
            runs=math.ceil(runs / size),
            over={name: grids[name] for name in others},
            name_of_axis=first,
            # Conditions on the ignored axis can only be applied afterwards.
            where=None if subject.ignored else options.where,
            given=options.given,
        )
        judge = partial(judge_rate, claim=self._search.claim)
        if self._search.space:
            if (found := self._find(experiment, str(design), deadline)) is None:
                return Sample(None, [], 0.0, judge)
            experiment = replace(experiment, instances=found.instances)
            judge = partial(self._judge_found, design, found)
        stage = "Running" if deadline == math.inf else f"{runs:,} runs {design}"
        plans = {experiment: experiment.plan("quick", self._seed)}
        evidence = self._gatherer.gather(stage, plans, deadline, design is not self._working)
        if not evidence.plans[experiment].runs:
            return Sample(None, [], 0.0, judge)
        self._working, self.names = design, evidence.names(experiment)[::size]
        name = subject.measure(self.names)
        parts = [evidence[experiment[of_run(name, index)]] for index in range(size)]
        values = np.stack([part.values for part in parts], axis=1)
        values = with_axis(np.concatenate(values)[:runs], design.grids, subject.ignored)
        measured = Runs(design.grids, values, parts[0].labels, True, range(len(values)))
        pace = evidence.paces[experiment] / size
        return Sample(measured, evidence.notes(experiment), pace, judge, evidence.memory)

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
    subjects: Sequence[Subject], effort: Effort, has_all_measures: bool = False
) -> list[Result]:
    """Study each in turn, with one pool of workers and an equal share of the time that is left.

    With `has_all_measures`, each further measure that a subject's runs return is studied too.
    """
    seed, left = as_count("the seed", effort.seed, least=0), as_positive("seconds", effort.seconds)
    count = None if effort.runs == "auto" else as_count("runs", effort.runs, most=MAX_RUNS)
    store, waiting, results = Store(fresh=effort.fresh), [*subjects], []
    display = nullcontext(effort.progress) if effort.progress else progress_display(in_logs=False)
    with display as progress, Workers(effort.jobs, progress) as workers:
        gatherer = Gatherer(workers, store, is_users=True)
        while waiting:
            seconds, subject, reused = max(left, 0) / len(waiting), waiting.pop(0), store.reused
            sample, started = _Sampler(subject, gatherer, seed), time.monotonic()
            result = _result(sample, subject, count, seconds)
            left -= time.monotonic() - started
            if has_all_measures and any(subject is each for each in subjects) and sample.names[1:]:
                subject, *others = (with_measure(subject, name) for name in sample.names)
                waiting[:0] = others
            if earlier := store.reused - reused:
                reuse = (
                    f"The store gave {counted(earlier, 'earlier run')} of the same code and seed."
                )
                result = replace(result, notes=[*result.notes, reuse])
            results.append(replace(result, seed=seed, name=subject.name))
    store.prune()
    return results


def _result(sample: _Sampler, subject: Subject, count: int | None, seconds: float) -> Result:
    claim, options = subject.search.claim, subject.search.options
    if count is None:
        result = until_decided(sample, subject.design, options, seconds)
    else:
        runs, notes, _, judge, _ = sample(subject.design, count, math.inf)
        result = judge(runs, options=options)
        result = replace(result, notes=[*notes, *result.notes])
    return replace(result, claim=None if claim is None else str(claim))


def with_measure(subject: Subject, measure: str) -> Subject:
    name = ", ".join(filter(None, [subject.name, measure]))
    return replace(subject, name=name, measure=lambda _: measure)


def claims_for(names: Iterable[str], claim: Claims) -> dict[str, Claim | None]:
    """Give each name its claim, from one for all or from a mapping that has each."""
    if not isinstance(claim, Mapping):
        return dict.fromkeys(names, claim)
    if {*claim} != {*(names := [*names])}:
        raise ValueError(f"there are claims for {[*claim]}, but the names are {names}")
    return {name: claim[name] for name in names}
