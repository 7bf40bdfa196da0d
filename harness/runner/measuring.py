"""The rate of a function that makes one run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from ..call_record import remembering_call
from ..checks.axis import Claim
from ..checks.comparison import compared
from ..checks.options import RateOptions
from ..core.numbers import as_count
from ..core.runs import VALUE
from ..result import Result
from .batches import Subject
from .calls import Calls, parameters_of
from .deciding import MAX_RUNS
from .design import design_of, read_axes
from .experiment import Experiment
from .instances import OnInstances, read_space
from .search import Search
from .spending import Cost
from .study import DEFAULT_SECONDS, Claims, Effort, claims_for, study, with_measure
from .workers import Progress

Run = Callable[..., Any]
RUNS_IN_A_CALL = 32


@remembering_call
def measure_rate(
    run: Run | Mapping[str, Run],
    over: Mapping[str, Any],
    claim: Claims = None,
    *,
    along: str | None = None,
    vectorized: bool | int = False,
    worst: Mapping[str, Any] | None = None,
    statistic: str | float = "mean",
    cost: str | None = None,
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
        run: `run(n, rng)` makes one run, and returns one number. It draws from `rng`. It may
            return several measures in a dict, and several functions may be given by name. The
            result's `groups` then has each.
        over: each axis by name. A list is fixed. A tuple such as (100, 10_000) is a range, which
            may be lengthened toward the limit; between whole numbers, it is passed as integers.
        claim: a rate in those names, such as "O(1/sqrt(n))". Without one, the rate is named.
            A dict gives each function its own; or, if there is one function, each measure.
        along: an axis that `run` gets as an increasing array, to return a value for each.
        vectorized: `run(n, rng, size)` makes `size` independent runs, and returns a value or a row
            for each. With True that is 32 runs; a number gives another size.
        worst: further parameters of `run`, each with a range or a list of choices. At each
            checkpoint the hardest instance is searched for, and fresh runs there are judged.
        cost: what one run costs, such as "n^3", so that cheap checkpoints get more runs. By default
            it is n, or 1/h.
        runs: makes exactly so many, on the range as it was given.
        seconds: the time after which it stops, decided or not, unless `runs` is given.
        options: those of `check_rate`, such as `exact=True` for a deterministic function.
    """
    settings = RateOptions.of(statistic, **options)
    axes = read_axes(over)
    if along is not None and along not in over:
        raise ValueError(f"along must be one of the axes {', '.join(over)}, not {along!r}")
    space = read_space(worst, list(axes))
    size = RUNS_IN_A_CALL if vectorized is True else vectorized or 0
    size = as_count("vectorized", size, least=0, most=MAX_RUNS)
    if size and settings.exact:
        raise ValueError("exact is for one deterministic run, so it cannot be vectorized")

    costs, templates = Cost(cost, settings, along is not None), {}

    def subject_of(name: str, function: Run, own: Claim | None) -> Subject:
        search = Search(space, own, settings)
        design = design_of(axes, along, own, search.at_middle(axes), bool(space))
        is_ignored = settings.failure not in parameters_of(function) and len(axes) > 1
        ignored = settings.failure if is_ignored else None
        first, *_ = grids = design.without(ignored).grids
        whole = frozenset(axis for axis, grid in grids.items() if not np.any(grid % 1))
        names = [axis for axis in over if axis != ignored]
        calls = Calls.of(function, names, first, along is not None, whole, list(space), size)
        template = Experiment(OnInstances(calls, space) if space else calls, grids[first], 1, first)
        if not space:  # measures on one grid then share their runs
            template = templates.setdefault((name, repr(design)), template)
        return Subject(
            name, template, itemgetter(0), calls.written, design, search, costs, ignored, size or 1
        )

    functions = run if isinstance(run, Mapping) else {"": run}
    if not (functions and all(isinstance(name, str) for name in functions)):
        raise ValueError('give one function, or several by name, as {"ours": f, "SGD": g}')
    are_measures = isinstance(claim, Mapping) and functions is not run
    if isinstance(claim, Mapping) and are_measures:
        subjects = [with_measure(subject_of("", functions[""], claim[k]), k) for k in claim]
    else:
        subjects = [subject_of(k, functions[k], c) for k, c in claims_for(functions, claim).items()]
    if not subjects:
        raise ValueError("the dict of claims is empty")
    effort = Effort("auto" if runs is None else runs, seconds, seed, jobs, fresh, progress)
    results = study(subjects, effort, len(functions) > 1, has_all_measures=not are_measures)
    names = [getattr(each, "__name__", type(each).__name__) for each in functions.values()]
    whole = compared(results, settings)
    if len(results) > len(functions):  # measures are no rivals, so only the first has a leader
        label = [each.measured and each.measured.label(VALUE) for each in results]
        first = [each for each, own in zip(results, label, strict=True) if own == label[0]]
        whole = replace(whole, members=results, contest=compared(first, settings).contest)
    return replace(whole, algorithm=", ".join(names))
