"""The slope and verdict of runs that were made elsewhere."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..call_record import remembering_call
from ..checks.axis import check_claim, parsed
from ..checks.checkpoints import first_checkpoint
from ..checks.comparison import compared
from ..checks.judge import judge_rate
from ..checks.options import Optimum, RateOptions
from ..core.remarks import note
from ..result import Result
from .grouping import groups_of
from .sources import read_sources
from .table import Choices
from .to_runs import to_runs


@remembering_call
def fit_rate(
    sources: Any,
    claim: str | None = None,
    *,
    x: str | None = None,
    y: str | None = None,
    run: str | None = None,
    by: str | None = None,
    statistic: str | float = "mean",
    function: Callable[[Any], float] | None = None,
    optimum: Optimum = 0.0,
    maximize: bool | None = None,
    runs_in: str | None = None,
    restarts: str | None = None,
    checkpoints: Sequence[float] | str | None = None,
    **options: Any,
) -> Result:
    """Fit the runs in a DataFrame, a file, a folder or a list of paths, as `ratecheck fit` does.

    `x`, `y`, `run` and `by` name columns, several with commas. `checkpoints` gives them where the
    file has none. `runs_in` says whether a matrix has its runs in "rows" or "columns", and
    `restarts` whether a fall of n starts new "runs" or shows one that was "resumed". `maximize`
    says whether the values rise to the `optimum`, and `function` gives the true value of a point
    in a log of optuna or pycma. Where a file leaves one of these in doubt, an error asks for it.
    Other options are those of `check_rate`.
    """
    settings, known = RateOptions.of(statistic, optimum=optimum, **options), 0.0
    if optimum != "unknown":  # runs are interpolated as errors, so it is subtracted here
        settings, known = replace(settings, optimum=0.0), optimum
    if x and checkpoints is not None:
        raise ValueError("give either --x or --checkpoints")
    is_on_one_axis = "," not in (x or "")
    rate = check_claim(parsed(claim, (), settings.given)) if claim and is_on_one_axis else None
    letter = rate.letter if rate and rate.shrinks else None
    reading = (function, known, maximize, runs_in, restarts, checkpoints)
    choices, results = Choices(x, y, run, by, *reading, letter), []
    is_any_welcome = bool(settings.exact or settings.window or letter or not is_on_one_axis)
    judging = replace(settings, planned_stops=True)  # a crash has become an infinite value by then
    for name, table in groups_of(read_sources(sources, choices), choices):
        table.notes.extend([note("best-so-far")] * table.is_best_so_far)
        if (known or maximize) and optimum != "unknown":
            table = replace(table, labels=(table.labels[0], f"gap in {table.labels[1]}"))
        if table.is_timing or settings.timing:  # each size has as many repeats as the timer chose
            settings, judging = (
                replace(o, timing=True, planned_stops=True) for o in (settings, judging)
            )
        is_small = settings.timing or table.rows.n.max() <= 1
        runs = to_runs(table, choices, settings, first_checkpoint(rate, is_any_welcome or is_small))
        sign = -1 if maximize else 1
        if maximize is not None and optimum != "unknown" and np.nanmax(runs.values) < 0:
            raise ValueError(
                f"all values lie {'above' if maximize else 'below'} the optimum {optimum:g}, but "
                f"they should {'rise' if maximize else 'fall'} to it: give the best possible value "
                "as --optimum, which may be unknown"
            )
        result = judge_rate(replace(runs, subtracted=sign * known, sign=sign), claim, judging)
        notes = [*dict.fromkeys(table.notes), *result.notes]
        results.append(replace(result, name=name, notes=notes))
    return compared(results, judging)
