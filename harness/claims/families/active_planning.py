"""Active learning."""

import copy
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ....algorithms import FiniteBAAL, optimal_query
from ...core.runs import Floats
from ...runner.experiment import Measure
from .. import Claim, Control, Experiment, MatchesValue

Table = NDArray[np.int64]  # (hypotheses, instances) of labels
Tables = Callable[[np.random.Generator], Table]
QUERIES = 2
RATIO = "error over the optimum"


def trap(rng: np.random.Generator) -> Table:
    """Six hypotheses on four instances. To a greedy learner the best first query looks worst."""
    rows = ["1100", "1010", "0001", "0101", "0011", "1111"]
    return np.array([[int(label) for label in row] for row in rows])


def random_trap(rng: np.random.Generator) -> Table:
    """Eight hypotheses on five instances, on which any greedy first query costs a tenth more."""
    while True:
        table = rng.integers(2, size=(8, 5))
        greedy, best = optimal_query(table, 1), optimal_query(table, QUERIES)
        if best.errors[np.isclose(greedy.errors, greedy.error)].min() > 1.1 * best.error > 0:
            return table


def policy_error(learner: FiniteBAAL, table: Table) -> float:
    """Exact over the targets: each branch of the policy is played once."""

    def total(learner: FiniteBAAL, targets: Table, left: int) -> float:
        if left == 0:
            return float(np.mean(targets != learner.recommend(), axis=1).sum())
        x, mistakes = learner.ask(), 0.0
        for label in np.unique(targets[:, x]):
            branch = copy.deepcopy(learner)
            branch.tell(x, label)
            mistakes += total(branch, targets[targets[:, x] == label], left - 1)
        return mistakes

    return total(learner, table, QUERIES) / len(table)


def run_planner(
    tables: Tables, horizon: int, sign: float, walks: Floats, rng: np.random.Generator
) -> dict[str, Any]:
    table = tables(rng)
    learners = [FiniteBAAL(table, horizon, count, widening=1, seed=rng) for count in walks]
    for learner in learners:
        learner.search = replace(learner.search, sign=sign)
    errors = np.array([policy_error(learner, table) for learner in learners])
    return {RATIO: errors / optimal_query(table, QUERIES).error}


def run_unplanned(tables: Tables, walks: Floats, rng: np.random.Generator) -> dict[str, Any]:
    """With one walk, BAAL asks at random."""
    return run_planner(tables, QUERIES, 1.0, np.ones(len(walks)), rng)


def ratios(run: Callable[..., Any]) -> Measure:
    return Experiment(run, [8192, 16_384], 24, "walks", nightly_runs=96)[RATIO]


def reaches_optimum(tables: Tables, horizon: int = QUERIES, sign: float = 1.0) -> MatchesValue:
    return MatchesValue(ratios(partial(run_planner, tables, horizon, sign)), 1, relative=0.05)


def optimum_claim(name: str, setting: str, tables: Tables) -> Claim:
    return Claim(
        f"active/baal/{name}",
        f"On {setting} where greedy queries are not optimal, BAAL's policy has the error of the "
        "exact Bellman optimum, within 5%.",
        "Rolet (2010), Theorem 1",
        reaches_optimum(tables),
        Control("It is greedy: it plans one query at a time.", reaches_optimum(tables, horizon=1)),
        useless={"random queries": ratios(partial(run_unplanned, tables))},
    )


CLAIMS = [
    optimum_claim("reaches-optimum", "a small class", trap),
    optimum_claim("reaches-optimum-on-random-classes", "random classes", random_trap),
    Claim(
        "active/baal/reward-sign",
        "With 1 - error as its reward, BAAL converges to the optimal policy. Algorithm 2 prints "
        "the error itself, which is a slip.",
        "Rolet (2010), Algorithm 2",
        reaches_optimum(trap),
        Control("The reward is the error, as printed.", reaches_optimum(trap, sign=-1)),
        useless={"random queries": ratios(partial(run_unplanned, trap))},
        replaces=["active/erratum/reward-sign"],
    ),
]
