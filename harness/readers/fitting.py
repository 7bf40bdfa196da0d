"""The slope and verdict of runs that were made elsewhere."""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain
from typing import Any

from ..checks.axis import check_claim, parsed
from ..checks.comparison import compared
from ..checks.grids import first_checkpoint
from ..checks.judge import judge_rate
from ..checks.options import Optimum, RateOptions
from ..core.verdict import Cause
from ..repeating import remembering_call
from ..result import Result
from .align import Aligned, align
from .apart import PATTERNS, refuse_stray_groups, split_by_patterns
from .records import Choices, Place, Records
from .sources import read_sources
from .stack import stack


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
    maximize: bool = False,
    runs_in: str | None = None,
    restarts: str | None = None,
    **options: Any,
) -> Result:
    """Fit the runs in a DataFrame, a file, a folder or a list of paths, as `ratecheck fit` does.

    `x`, `y`, `run` and `by` name columns, several with commas. `runs_in` says whether a matrix
    has its runs in "rows" or "columns", and `restarts` whether a fall of n starts new "runs" or
    shows one that was "resumed". Where a file leaves either in doubt, an error asks for it.
    `function` gives the true value of a point in a log of
    optuna or pycma. Errors are taken from `optimum`. Other options are those of `check_rate`.
    """
    settings = RateOptions.of(statistic, optimum=optimum, **options)
    known = 0.0 if optimum == "unknown" else optimum
    if optimum != "unknown":
        settings = replace(settings, optimum=0.0)  # the readers subtract it, or subtract from it
    is_on_one_axis = "," not in (x or "")
    rate = check_claim(parsed(claim, (), settings.given)) if claim and is_on_one_axis else None
    groups: dict[str, dict[Place, list[Records]]] = {}
    keys = by.split(",") if by else []
    by = ",".join(key for key in keys if key not in PATTERNS) or None
    choices = replace(
        Choices(x, y, run, by, function, known, maximize, runs_in, restarts),
        patterns=tuple(key for key in keys if key in PATTERNS),
        letter=rate.letter if rate and rate.shrinks else None,
    )
    for records in split_by_patterns(read_sources(sources, choices), choices.patterns):
        groups.setdefault(records.group, {}).setdefault(records.place, []).append(records)
    is_any_welcome = settings.exact or settings.window is not None or bool(rate and rate.shrinks)

    def aligned_runs(parts: list[Records]) -> Aligned:
        is_small = all(records.n.max() <= 1 for records in parts)
        first = first_checkpoint(rate, is_any_welcome or is_small or not is_on_one_axis)
        return align(parts, choices, first, keeps_all=settings.step_base is not None)

    refuse_stray_groups({name: [*chain(*cells.values())] for name, cells in groups.items()})
    results, are_planned = [], []
    for name, group in groups.items():
        cells = {place: aligned_runs(parts) for place, parts in group.items()}
        aligned = cells[()] if () in cells else stack(cells, settings.planned_stops)
        are_planned.append(is_planned := settings.planned_stops or aligned.are_stops_planned)
        runs = replace(aligned.runs, subtracted=known * (-1 if maximize else 1))
        result = judge_rate(
            runs, claim, replace(settings, planned_stops=is_planned or aligned.dwindles)
        )
        if result and aligned.dwindles and not is_planned:
            result = result.withheld(Cause.CENSORED, "rows-dwindle")
        results.append(replace(result, name=name, notes=[*aligned.notes, *result.notes]))
    return compared(results, replace(settings, planned_stops=all(are_planned)))
