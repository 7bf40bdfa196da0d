"""From something that makes runs to a result: with a fixed number of runs, or until decided."""

import math
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Literal

from ..checks.axis import Claim
from ..checks.options import RateOptions
from ..checks.rate import judge_rate
from ..core.numbers import as_count, as_positive
from ..core.runs import Runs
from ..core.words import counted
from ..result import Result
from .deciding import MAX_RUNS, Sample, until_decided
from .design import Design
from .experiment import Experiment
from .gather import Gatherer
from .progress import progress_display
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


def study(
    experiment_on: Callable[[Design, int], Experiment],
    choose_measure: Callable[[list[str]], str],
    design: Design,
    claim: Claim | None,
    options: RateOptions,
    effort: Effort,
) -> Result:
    seed, seconds = (
        as_count("the seed", effort.seed, least=0),
        as_positive("seconds", effort.seconds),
    )
    count = None if effort.runs == "auto" else as_count("runs", effort.runs, most=MAX_RUNS)
    store = Store(fresh=effort.fresh)
    display = nullcontext(effort.progress) if effort.progress else progress_display(in_logs=False)
    with display as progress, Workers(effort.jobs, progress) as workers:
        gatherer = Gatherer(workers, store, is_users=True)

        def sample(design: Design, runs: int, deadline: float) -> Sample:
            experiment = experiment_on(design, runs)
            stage = "Running" if count else f"{runs:,} runs {design}"
            evidence = gatherer.gather(
                stage, {experiment: experiment.plan("quick", seed)}, deadline
            )
            if not evidence.plans[experiment].runs:
                return Sample(None, [], 0.0)
            read = evidence[experiment[choose_measure(evidence.names(experiment))]]
            labels = {**read.labels, next(iter(design.axes)): experiment.axis}
            measured = Runs(design.grids, read.values, labels, True, range(len(read.values)))
            return Sample(measured, evidence.notes(experiment), evidence.paces[experiment])

        if count is None:
            result = until_decided(sample, design, claim, options, seconds)
        else:
            runs, notes, _ = sample(design, count, math.inf)
            assert runs is not None
            result = judge_rate(runs, claim, options)
            result = replace(result, notes=[*notes, *result.notes])
    store.prune()
    if store.reused:
        reuse = f"The store gave {counted(store.reused, 'earlier run')} of the same code and seed."
        result = replace(result, notes=[*result.notes, reuse])
    return replace(result, seed=seed, claim=None if claim is None else str(claim))
