"""The rate of a function that makes one run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, Literal

import numpy as np

from ..checks.axis import Claim
from ..checks.options import RateOptions
from ..core.runs import VALUE
from ..repeating import remembering_call
from ..result import Result
from .calls import Calls, parameters_of
from .design import design_of, read_axis
from .experiment import Experiment
from .instances import OnInstances, read_space
from .search import Search
from .study import DEFAULT_SECONDS, Effort, Subject, study
from .workers import Progress


@remembering_call
def measure_rate(
    run: Callable[..., Any],
    over: Mapping[str, Any],
    claim: Claim | None = None,
    *,
    along: str | None = None,
    worst: Mapping[str, Any] | None = None,
    statistic: str | float = "mean",
    runs: int | Literal["auto"] | None = None,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    jobs: int | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Run a function in worker processes, adding runs or range until the claim is decided.

    Args:
        run: `run(n, rng)` makes one run, and returns one number. It draws from `rng`.
        over: each axis by name. A list is fixed. A tuple such as (100, 10_000) is a range, which
            may be lengthened toward the limit; between whole numbers, it is passed as integers.
        claim: a rate in those names, such as "O(1/sqrt(n))". Without one, the slope is measured.
        along: an axis that `run` gets as an increasing array, to return a value for each.
        worst: further parameters of `run`, each with a range or a list of choices. At each
            checkpoint the hardest instance is searched for, and fresh runs there are judged.
        runs: makes exactly so many, on the range as it was given.
        seconds: the time after which it stops, decided or not, unless `runs` is given.
        options: those of `check_rate`, such as `exact=True` for a deterministic function.
    """
    settings = RateOptions.of(statistic, **options)
    if not (isinstance(over, Mapping) and over and all(isinstance(name, str) for name in over)):
        raise ValueError(f'over must name each axis, as {{"n": (100, 10_000)}}, not {over!r:.60}')
    if along is not None and along not in over:
        raise ValueError(f"along must be one of the axes {', '.join(over)}, not {along!r}")
    axes = {name: read_axis(name, given) for name, given in over.items()}
    space = read_space(worst, list(axes))
    known = Search(space, claim, settings).at_middle(axes)
    design = design_of(axes, along, claim, known, bool(space))
    is_ignored = settings.failure not in parameters_of(run) and len(axes) > 1
    ignored = settings.failure if is_ignored else None
    first, *_ = grids = design.without(ignored).grids
    whole = frozenset(name for name, grid in grids.items() if not np.any(grid % 1))
    names = [name for name in over if name != ignored]
    calls = Calls.of(run, names, first, along is not None, whole, list(space))
    template = Experiment(OnInstances(calls, space) if space else calls, grids[first], 1, first)
    subject = Subject(template, lambda names: VALUE, calls.written, space, ignored)
    effort = Effort("auto" if runs is None else runs, seconds, seed, jobs, fresh, progress)
    result = study(subject, design, claim, settings, effort)
    return replace(result, algorithm=getattr(run, "__name__", type(run).__name__))
