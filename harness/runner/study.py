"""From something that makes runs to a result: with a fixed number of runs, or until decided."""

import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from ..checks.arrays import with_axis
from ..checks.axis import Claim
from ..checks.judge import judge_rate
from ..checks.options import RateOptions
from ..core.numbers import as_count, as_positive
from ..core.remarks import note
from ..core.runs import VALUE, Runs
from ..result import Result
from .batches import FIRST_ATTEMPT, Batches, Subject
from .deciding import MAX_RUNS, until_decided, until_ranked
from .gather import Gatherer
from .pool import StaleError
from .progress import progress_display
from .sample import Sample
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


class _Study:
    """The runs of one function, which serve each of its measures."""

    def __init__(self, subject: Subject, gatherer: Gatherer, seed: int, count: int | None) -> None:
        self._count = count
        self._batches = Batches(subject, gatherer, seed, 0 if count else FIRST_ATTEMPT)
        rehearse = None if subject.search.space else self._batches.rehearse
        self.sample = Sample(
            subject.design, subject.cost, self._batches, rehearse, subject.ignored, subject.size
        )

    def measured(self, subject: Subject) -> Runs:
        name = subject.measure([*self.sample.measures])
        if name not in self.sample.measures:
            raise ValueError(f"the runs return {[*self.sample.measures]}, and no {name!r}")
        axis = next(iter(subject.design.axes))
        return self.sample.runs(name, {axis: subject.template.axis, VALUE: name})

    def judge(self, subject: Subject, options: RateOptions) -> Result:
        runs, search, design = self.measured(subject), subject.search, self.sample.design
        if search.space and (found := self._batches.found(design)):
            spread = partial(with_axis, grids=design.grids, name=subject.ignored)
            instances = {k: spread(v[None])[0] for k, v in found.instances.items()}
            found = replace(found, instances=instances)
            result = replace(search, options=options).judge(runs, found, subject.call)
        else:
            result = judge_rate(runs, search.claim, options)
        return replace(result, notes=[*self._batches.notes, *result.notes])

    def result(self, subject: Subject, seconds: float) -> Result:
        sample, claim, judge = self.sample, subject.search.claim, partial(self.judge, subject)
        if self._count is None:
            result = replace(until_decided(sample, judge, seconds), is_open_ended=True)
        else:
            sample.add(sample.design, (self._count - sample.counts) * sample.allowed(sample.design))
            result = judge(subject.search.options)
        return replace(result, claim=None if claim is None else str(claim), name=subject.name)


def study(
    subjects: Sequence[Subject], effort: Effort, are_rivals: bool, has_all_measures: bool = False
) -> list[Result]:
    """Study each in turn, with one pool of workers and an equal share of the time that is left.

    With `has_all_measures`, each further measure that a subject's runs return is studied too.
    """
    with suppress(StaleError):  # which ends the workers, so that the second try gets new ones
        return _studied(subjects, effort, are_rivals, has_all_measures)
    return _studied(subjects, effort, are_rivals, has_all_measures)


def _studied(
    subjects: Sequence[Subject], effort: Effort, are_rivals: bool, has_all_measures: bool
) -> list[Result]:
    seed, seconds = (
        as_count("the seed", effort.seed, least=0),
        as_positive("seconds", effort.seconds),
    )
    count = None if effort.runs == "auto" else as_count("runs", effort.runs, most=MAX_RUNS)
    for subject in subjects:
        subject.cost.at(subject.design.grids)
    store, results, deadline = Store(fresh=effort.fresh), [], time.monotonic() + seconds
    display = nullcontext(effort.progress) if effort.progress else progress_display(in_logs=False)
    with display as progress, Workers(effort.jobs, progress, are_kept=True) as workers:
        gatherer = Gatherer(workers, store, is_users=True)
        studies = {each.template: _Study(each, gatherer, seed, count) for each in subjects}
        if count is None and are_rivals:
            pairs = [(studies[each.template], each) for each in subjects]
            until_ranked(
                [(own.sample, partial(own.measured, each)) for own, each in pairs], seconds / 2
            )
        waiting, share, reused = [*subjects], seconds, 0
        while waiting:
            subject = waiting.pop(0)
            own = studies[subject.template]
            if results or len(subjects) > 1:
                share = max(0.0, deadline - time.monotonic()) / (1 + len(waiting))
            result = own.result(subject, share)
            is_given = any(subject is each for each in subjects)
            if has_all_measures and is_given and len(own.sample.measures) > 1:
                subject, *others = (with_measure(subject, name) for name in own.sample.measures)
                waiting[:0] = others
            notes = [note("reused", runs=earlier)] if (earlier := store.reused - reused) else []
            reused = store.reused
            results.append(
                replace(result, seed=seed, name=subject.name, notes=result.notes + notes)
            )
    store.prune()
    return results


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
