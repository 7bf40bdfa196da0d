"""The slope and verdict of a user's algorithm on a problem."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from .. import algorithms
from ..algorithms.inputs import as_choice, as_count, as_positive
from ..algorithms.problems.problem import Problem
from ..bounds.rate import Rate
from .adapters import PEERS, bbob
from .checks.statistic import Statistic
from .fitting import Fits, fit_curve
from .runner.evidence import ExperimentError, gather
from .runner.experiment import Experiment, geometric
from .runner.store import Store
from .runner.user_algorithms import MEASURES, Problems, call_style, draw_problem, run_algorithm
from .runner.user_code import import_object
from .runner.workers import Progress, Workers

PROBLEMS: dict[str, Callable[..., Any]] = {
    "sphere": algorithms.Sphere,
    "peak": algorithms.Peak,
    "hidden-peak": algorithms.HiddenPeak,
    "two-sines": algorithms.TwoSines,
    "bbob": bbob,
}
MAX_BUDGET, MAX_RUNS = 10**10, 10**5


def find_algorithm(reference: str) -> Callable[..., Any]:
    """A built-in optimiser's name, PEER:NAME, or MODULE:NAME."""
    peer, _, name = reference.partition(":")
    if peer.lower() in PEERS and name:
        return PEERS[peer.lower()](name)
    return (
        getattr(algorithms, reference)
        if reference in algorithms.__all__
        else import_object(reference)
    )


def find_problem(text: str) -> Problems:
    """NAME:KEY=VALUE,... for a built-in problem, or MODULE:NAME."""
    name, _, settings = text.partition(":")
    if name not in PROBLEMS:
        if not settings or "=" in settings:
            raise ValueError(
                f"the problem must be {', '.join(PROBLEMS)} or MODULE:NAME, not {name!r}"
            )
        return import_object(text)
    known = inspect.signature(PROBLEMS[name]).parameters
    keys = [
        key for key in known if key not in ("seed", "transform", "stretch", "bounds", "optimum")
    ]
    options = {}
    for setting in filter(None, settings.split(",")):
        key, _, value = (part.strip() for part in setting.partition("="))
        key = "dim" if key == "d" else key
        if key not in keys or not value:
            raise ValueError(
                f"cannot use {setting!r}: {name} takes {', '.join(keys)}, as KEY=VALUE"
            )
        try:
            options[key] = {"true": True, "false": False}.get(value.lower(), value)
            options[key] = float(value) if key not in ("noise", "clip") else options[key]
        except ValueError:
            raise ValueError(f"{key} must be a number, not {value!r}") from None
    return partial(PROBLEMS[name], **options)


def algorithm_runs(
    algorithm: str | Callable[..., Any],
    problem: str | Problems,
    budget: float,
    runs: int = 30,
    time_limit: float = 600,
    start: int = 10,
) -> Experiment:
    """An experiment with the measures "simple regret", "distance" and "cumulative regret"."""
    factory = find_algorithm(algorithm) if isinstance(algorithm, str) else algorithm
    problems = find_problem(problem) if isinstance(problem, str) else problem
    call_style(factory)
    try:
        drawn = draw_problem(problems, 1)  # a slip should not wait for the workers
    except ValueError:
        raise
    except Exception as error:
        raise ValueError(f"cannot make the problem: {type(error).__name__}: {error}") from None
    if isinstance(problems, Problem):
        problems = drawn  # with a known random state, so that the store can recognise it
    last = as_count("the budget", budget, least=2 * as_count("start", start), most=MAX_BUDGET)
    grid = geometric(start, last, whole=True)
    return Experiment(
        partial(run_algorithm, factory, problems),
        grid,
        as_count("runs", runs, most=MAX_RUNS),
        "evaluations",
        time_limit=as_positive("the time limit", time_limit),
    )


def run_rate(
    algorithm: str | Callable[..., Any],
    problem: str | Problems,
    budget: float,
    claim: str | None = None,
    *,
    runs: int = 30,
    seed: int = 0,
    measure: str = "simple regret",
    statistic: str | float = "mean",
    time_limit: float = 600,
    start: int = 10,
    jobs: int | None = None,
    fresh: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> Fits:
    """Run an optimiser in worker processes and fit its slope, as `ratecheck run` does.

    `algorithm` takes (bounds, seed) or (bounds, budget, seed) and gives an object with ask, tell
    and recommend; or it takes (objective, bounds, budget, seed) and returns a point. `problem` is
    a problem, a function from a seed to one, or a text. Other options are those of `check_rate`.
    """
    rate, chosen = None if claim is None else Rate.parse(claim), Statistic.parse(statistic)
    measure = measure.replace("-", " ").replace("_", " ")
    as_choice("the measure", measure, dict.fromkeys(MEASURES))
    experiment = algorithm_runs(algorithm, problem, budget, runs, time_limit, start)
    plan = experiment.plan("quick", as_count("the seed", seed, least=0))
    # The first run's start is made twice more, to see whether the seed decides it.
    probe = replace(plan, grid=plan.grid[:5], runs=1)
    probes = {replace(experiment): replace(probe, copy=copy) for copy in (1, 2)}
    store = Store(fresh=fresh)
    with Workers(jobs, progress) as workers:
        evidence = gather({experiment: plan, **probes}, workers, store, "Running", is_users=True)
    store.prune()
    try:
        measured = evidence[experiment[measure]]
    except ExperimentError as error:
        raise ValueError(str(error)) from None
    starts = [evidence.outcomes[probe].measures.get(measure) for probe in probes]
    factory = experiment.run.args[0]  # type: ignore
    notes = [
        getattr(getattr(factory, "func", factory), "recommendation", ""),
        evidence.failures(experiment),
        "" if np.array_equal(*starts) else "The same seed gave two different runs.",  # type: ignore
    ]
    labels = "evaluations", measure
    return Fits(
        claim, {"": fit_curve(measured, labels, rate, chosen, [*filter(None, notes)], **options)}
    )
