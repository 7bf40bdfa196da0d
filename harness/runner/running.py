"""The slope and verdict of an algorithm on a problem."""

import inspect
import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, Literal, cast

from ...algorithms.base import BuiltIn
from ...algorithms.inputs import as_choice, as_count, as_positive
from ...algorithms.protocols import Problem
from ..call_record import remembering_call
from ..checks.axis import axis_named
from ..checks.checkpoints import geometric
from ..checks.comparison import compared
from ..checks.options import RateOptions
from ..result import Result
from .batches import Subject
from .design import Range, design_of, read_axis
from .experiment import Experiment
from .instances import OnInstances, Space, read_space
from .names import ALGORITHMS, Factory, describe, find_algorithm, find_problem, option_named
from .search import Search
from .signatures import draw_problem, misfit, plug_into
from .spending import Cost
from .study import DEFAULT_SECONDS, Claims, Effort, claims_for, study
from .sweep import BUDGET, Sweep
from .trial import Trial
from .workers import Progress

MAX_BUDGET, MAX_RUNS = 10**10, 10**5
Algorithm = str | Factory


def algorithm_runs(
    algorithm: str | Factory,
    problem: Any,
    budget: float,
    runs: int = 30,
    time_limit: float = 600,
    start: int = 10,
    *,
    over: Mapping[str, Any] | None = None,
) -> Experiment:
    """Make an experiment whose measures are the problem's scores, such as "simple regret"."""
    return _prepared(algorithm, problem, budget, runs, time_limit, start, over or {}, {})[0]


def _prepared(
    algorithm: str | Factory,
    problem: Any,
    budget: float,
    runs: int,
    time_limit: float,
    start: int,
    over: Mapping[str, Any],
    space: Space,
) -> tuple[Experiment, Problem]:
    """Make the experiment and one instance of its problem, so that a slip shows at once."""
    last = as_count("the budget", budget, least=2 * as_count("start", start), most=MAX_BUDGET)
    if clash := [name for name in over if axis_named(name, [BUDGET])]:
        raise ValueError(f"{clash[0]} stands for the budget, so it cannot be in over")
    axes = {name: read_axis(name, given) for name, given in over.items() if not callable(given)}
    further = design_of(
        {BUDGET: Range(start, last), **axes}, BUDGET, None, RateOptions.of()
    ).further
    trial = Trial(
        find_algorithm(algorithm) if isinstance(algorithm, str) else algorithm,
        find_problem(problem) if isinstance(problem, str) else problem,
        names=(describe(algorithm), describe(problem)),
    )
    if isinstance(trial.problem, Problem) and not inspect.isclass(trial.problem):
        # With a known random state, so that the store can recognise it.
        trial = replace(trial, problem=draw_problem(trial.problem, 1))
    sweep = Sweep.of(trial, {**over, **dict.fromkeys(space, ())})
    middle = {name: each.value(each.at(0.5)) for name, each in space.items()}
    corners = itertools.product(*(grid[[0, -1]].tolist() for grid in further.values()))
    drawn = [
        _matched(sweep.at({BUDGET: start, **middle, **dict(zip(further, c, strict=True))}))
        for c in corners
    ]
    experiment = Experiment(
        OnInstances(sweep, space) if space else sweep if sweep.settings else trial,
        geometric(start, last, whole=True),
        as_count("runs", runs, most=MAX_RUNS),
        getattr(drawn[0], "unit", "steps"),
        time_limit=as_positive("the time limit", time_limit),
        over=further,
    )
    return experiment, drawn[0]


def _matched(trial: Trial) -> Problem:
    names = trial.names or ("", "")
    try:
        drawn = draw_problem(trial.problem, 1)
    except ValueError:
        raise
    except Exception as error:
        raise ValueError(f"cannot make {names[1]}: {type(error).__name__}: {error}") from None
    plug = plug_into(trial.algorithm, drawn, *names)
    if getattr(trial.algorithm, "func", trial.algorithm) in ALGORITHMS.values():
        built: BuiltIn = trial.algorithm(**plug.arguments(drawn, 10, 1))
        try:
            built.check_fits(drawn)
        except ValueError as error:
            raise misfit(*names, drawn, error.args[-1]) from None
    return drawn


@remembering_call
def run_rate(
    algorithm: Algorithm | Mapping[str, Algorithm] | Sequence[Algorithm],
    problem: Any,
    budget: float,
    claim: Claims = None,
    *,
    over: Mapping[str, Any] | None = None,
    worst: Mapping[str, Any] | None = None,
    runs: int | Literal["auto"] = 30,
    cost: str | None = None,
    seconds: float = DEFAULT_SECONDS,
    seed: int = 0,
    measure: str | None = None,
    statistic: str | float = "mean",
    time_limit: float = 600,
    start: int = 10,
    jobs: int | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Result:
    """Run an algorithm on a problem in worker processes and fit its slope, as `ratecheck run` does.

    Args:
        algorithm: a name such as "UCB:p=0.1"; a class with ask, tell and recommend, which is built
            from the problem's space and a seed; or a function (objective, bounds, budget, seed).
            Several, as {name: algorithm} or a list, run on the same instances and are compared
            with the first. Each gets an equal share of the `seconds`.
        problem: a name such as "arms:k=5,gap=0.1"; or a class or function of a seed that makes one.
        budget: the steps of each run.
        claim: a rate such as "O(log n)", or a dict with one for each algorithm's name.
        over: further axes, each an option of the problem or of the algorithm, as {"k": [2, 4, 8]}.
            An option may instead follow them, as {"gap": lambda k, T: (k / T) ** 0.5}.
        worst: options of either, each with a range or a list of choices. At each checkpoint the
            hardest instance is searched for, and fresh runs there are judged.
        runs: so many; or "auto", to add runs, and steps beyond the budget, until the claim is
            decided or `seconds` are spent.
        cost: what a run of n steps costs, such as "n^2", for "auto" to plan with. The default is n.
        measure: one of the problem's scores; by default its first.
        options: those of `check_rate`.
    """
    settings = RateOptions.of(statistic, **options)
    algorithms, over = _by_name(algorithm), over or {}
    space = read_space(worst, [BUDGET, *over])
    parts = [find_problem(problem) if isinstance(problem, str) else problem]
    parts += [
        find_algorithm(each) if isinstance(each, str) else each for each in algorithms.values()
    ]
    is_ignored = settings.failure and not any(_has_option(each, settings.failure) for each in parts)
    ignored = settings.failure if is_ignored else None
    swept = {name: given for name, given in over.items() if name != ignored}
    # All are matched with the problem before any runs.
    prepared = [
        _prepared(a, problem, budget, 1, time_limit, start, swept, space)
        for a in algorithms.values()
    ]
    if known := getattr(prepared[0][1], "measures", None):
        _measure_named(measure, known)
    axes = {BUDGET: Range(start, budget, farthest=MAX_BUDGET, is_whole=True)}
    axes |= {name: read_axis(name, given) for name, given in over.items() if not callable(given)}
    subjects, costs = [], Cost(cost, settings, is_path=True)
    for (name, own), (template, _) in zip(
        claims_for(algorithms, claim).items(), prepared, strict=True
    ):
        search, chosen = Search(space, own, settings), partial(_measure_named, measure)
        design = design_of(axes, BUDGET, own, search.at_middle(axes), bool(space))
        call = partial(_written, describe(algorithms[name]), describe(problem))
        subjects.append(Subject(name, template, chosen, call, design, search, costs, ignored))
    results = study(subjects, Effort(runs, seconds, seed, jobs, fresh, progress), len(subjects) > 1)
    for index, (result, subject) in enumerate(zip(results, subjects, strict=True)):
        ran = {"algorithm": describe(algorithms[subject.name]), "problem": describe(problem)}
        results[index] = replace(result, notes=[*_rule_of(subject.template), *result.notes], **ran)
    return compared(results, settings)


def _by_name(given: Any) -> Mapping[str, Algorithm]:
    if not isinstance(given, Mapping | list | tuple):
        return {"": given}
    named = given if isinstance(given, Mapping) else {describe(each): each for each in given}
    if len(named) < len(given):
        raise ValueError("two of the algorithms have the same name, so they cannot be told apart")
    if not (named and all(isinstance(name, str) and name for name in named)):
        raise ValueError(
            'give one algorithm, or several by name, as {"mine": Policy, "UCB1": "UCB"}'
        )
    return named


def _has_option(factory: Any, name: str) -> bool:
    is_finished = isinstance(factory, Problem) and not inspect.isclass(factory)
    return not is_finished and bool(option_named(factory, name))


def _written(algorithm: str, problem: str, point: Mapping[str, Any]) -> str:
    options = {name: [value] for name, value in point.items() if name != BUDGET}
    return f"run_rate({algorithm!r}, {problem!r}, {point[BUDGET]}, worst={options})"


def _rule_of(template: Experiment) -> list[str]:
    """How a peer's recommendation is chosen, if its adapter says so."""
    factory = cast(Trial, template.run).parts[-2]
    rule = getattr(getattr(factory, "func", factory), "recommendation", None)
    return [rule] if rule and isinstance(rule, str) else []


def _measure_named(typed: str | None, known: Sequence[str]) -> str:
    def plain(name: str) -> str:
        return name.lower().replace("-", " ").replace("_", " ")

    if typed is None:
        return known[0]
    return as_choice("the measure", plain(typed), {plain(name): name for name in known})
