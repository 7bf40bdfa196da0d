"""Active learning."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ....algorithms import BAAL, QBC, Passive, PrincipalAxis, Separator
from ....algorithms.learners.separator_learner import SeparatorLearner
from ....algorithms.learners.version_space import disagreement
from ....bounds import covering
from ...core.figure import Panel, panel, series
from ...core.runs import Floats
from ...core.stored import ClaimRecord
from ...panels.lines import mean_series
from ...runner.evidence import Evidence
from ...runner.experiment import Measure
from ...runner.trial import Trial
from .. import Beats, Claim, Control, Experiment, FollowsRate, StaysBetween, errata, geometric
from ..claim import Exhibit
from ..null_algorithms import blind

Learners = Callable[..., SeparatorLearner]
HORIZONS = {4: 15, 8: 20}  # by dimension, as in the thesis


def posterior_error(
    learner: SeparatorLearner, problem: Separator, rng: np.random.Generator
) -> dict[str, float]:
    """It has the mean of the error on the target, with far less variance."""
    members = learner.version_space.sample(60, rng)
    return {"posterior error": float(disagreement(members, learner.recommend()).mean())}


def trial(learners: Learners, dim: int) -> Trial:
    return Trial(learners, partial(Separator, dim), posterior_error, jumps=True, shares_rng=True)


def run_walks(criterion: str, dim: int, walks: Floats, rng: np.random.Generator) -> dict[str, Any]:
    """BAAL at each number of walks, and its baselines. Uniform draws need only a small pool."""
    target, horizon = Separator(dim, seed=int(rng.integers(2**62))), HORIZONS[dim]

    def error(learners: Learners) -> float:
        on_target = Trial(learners, target, posterior_error, shares_rng=True)
        return on_target(np.array([horizon]), rng)["posterior error"][0]

    candidates = 10_000 if criterion == "qbc" else 2000
    planner = partial(BAAL, horizon=horizon, criterion=criterion, candidates=candidates)
    return {
        "posterior error": [error(partial(planner, walks=count)) for count in walks],
        "passive": np.full(len(walks), error(Passive)),
        "QBC": np.full(len(walks), np.mean([error(QBC) for _ in range(2)])),
    }


def curve(learners: Learners, dim: int, queries: Any, runs: int) -> Experiment:
    return Experiment(trial(learners, dim), queries, runs, "queries", 2 * runs)


def floor(dim: int, queries: float) -> float:
    return covering.error_floor(int(queries), dim)


QUERIES = geometric(4, 64, 13, whole=True)
CURVES = {
    "passive": curve(Passive, 8, QUERIES, 256),
    "qbc": curve(QBC, 8, QUERIES, 48),
    "principal-axis": curve(PrincipalAxis, 8, QUERIES, 48),
}
PASSIVE = replace(curve(Passive, 4, geometric(10, 1000, 9, whole=True), 400), stretch=10)
WALKS = {
    dim: Experiment(
        partial(run_walks, "uniform", dim),
        [1, 64, 256, 1024],
        runs,
        "walks",
        nightly_runs=128,
        nightly_grid=[1, 16, 64, 256, 1024, 4096],
    )
    for dim, runs in [(4, 96), (8, 10)]
}
GUIDED = {
    dim: Experiment(
        partial(run_walks, "qbc", dim), [1, 64], 8, "walks", 24, nightly_grid=[1, 64, 256, 1024]
    )
    for dim in HORIZONS
}
GUIDED_AT_256 = Experiment(partial(run_walks, "qbc", 4), [256], 150, "walks")
GUIDED_IN_8 = Experiment(partial(run_walks, "qbc", 8), [256], 128, "walks")
CLOSE_IN_8 = replace(GUIDED_IN_8, runs=320)  # its lead over QBC is about 1%


def guessing(measure: Measure, dim: int) -> Mapping[str, Measure]:
    """Where the runs draw their target in a way of their own, the guesses meet other targets."""
    return blind(measure, partial(Separator, dim), "error")


def ordering(
    name: str,
    statement: str,
    dim: int,
    lower: Measure,
    higher: Measure,
    *names: str,
    **options: Any,
) -> Claim:
    check, source = Beats(lower, higher, (names[0], names[1])), "Rolet (2010), section 6.1.3"
    source = options.pop("source", source)
    return check.claimed(
        f"active/{name}", statement, source, useless=guessing(lower, dim), **options
    )


def floor_claim(name: str, words: str, *others: str) -> Claim:
    errors = CURVES[name]["posterior error"]

    def within(scale: float) -> StaysBetween:
        return StaysBetween(
            errors, lambda n: scale * floor(8, n), lambda n: 2 * scale * floor(8, n)
        )

    return Claim(
        f"active/floor/{name}",
        f"In dimension 8, the mean error of {words} stays above the information floor. That it "
        "stays within twice the floor, up to 64 queries, is our own statement.",
        "Counting outputs, as in Kulkarni, Mitter and Tsitsiklis (1993)",
        within(1),
        Control("The floor is 25% higher.", within(1.25)),
        useless=guessing(errors, 8),
        replaces=[f"active/floor/{other}" for other in others],
    )


def baal_claims(dim: int) -> list[Claim]:
    errors, passive = WALKS[dim]["posterior error"], WALKS[dim]["passive"]
    setting, suffix = f"In dimension {dim} with {HORIZONS[dim]} queries", "-d8" if dim == 8 else ""
    return [
        ordering(
            f"baal/beats-passive{suffix}",
            f"{setting}, BAAL beats passive learning from 256 walks on.",
            dim,
            errors.between(256),
            passive.between(256),
            "BAAL",
            "passive",
        ),
        ordering(
            f"baal/improves-with-walks{suffix}",
            f"{setting}, BAAL does better with 1,024 walks than with 64.",
            dim,
            errors.between(1024, 1024),
            errors.between(64, 64),
            "1,024 walks",
            "64 walks",
        ),
    ]


CLAIMS = [
    Claim(
        "active/passive/rate",
        "In dimension 4, the passive learner's error falls as 1/n.",
        "Rolet (2010), section 3.1",
        FollowsRate(PASSIVE["posterior error"], "Θ(1/n)"),
        Control("The exponent is -1.2.", FollowsRate(PASSIVE["posterior error"], "O(n^-1.2)")),
        useless=guessing(PASSIVE["posterior error"], 4),
    ),
    Claim(
        "active/qbc/rate",
        "In dimension 8, QBC's error falls exponentially, until its pool is too coarse.",
        "Freund, Seung, Shamir and Tishby (1997)",
        FollowsRate(
            CURVES["qbc"]["posterior error"],
            "Θ(exp(-c n))",
            "geometric",
            drawn={"information floor": partial(floor, 8)},
        ),
        Control(
            "The learner is passive.",
            FollowsRate(CURVES["passive"]["posterior error"], "Θ(exp(-c n))", "geometric"),
        ),
        useless=guessing(CURVES["qbc"]["posterior error"], 8),
    ),
    floor_claim("qbc", "QBC", "passive", "baal"),
    floor_claim("principal-axis", "the principal-axis cut"),
    ordering(
        "principal-axis-beats-qbc",
        "In dimension 8, from 20 queries on, the principal-axis cut has a smaller error than QBC.",
        8,
        CURVES["principal-axis"]["posterior error"].between(20),
        CURVES["qbc"]["posterior error"].between(20),
        "principal axis",
        "QBC",
        source="Not in the sources",
    ),
    *baal_claims(4),
    *baal_claims(8),
    ordering(
        "qbc-baal/beats-qbc",
        "In dimension 4 with 15 queries and 256 walks, QBC-BAAL beats QBC.",
        4,
        GUIDED_AT_256["posterior error"],
        GUIDED_AT_256["QBC"],
        "QBC-BAAL",
        "QBC",
    ),
    ordering(
        "qbc-baal/beats-baal-d8",
        "In dimension 8 with 20 queries and 256 walks, QBC-BAAL beats plain BAAL.",
        8,
        GUIDED_IN_8["posterior error"],
        WALKS[8]["posterior error"].between(256, 256),
        "QBC-BAAL",
        "BAAL",
    ),
    ordering(
        "qbc-baal/beats-qbc-d8",
        "In dimension 8 with 20 queries and 256 walks, QBC-BAAL beats QBC.",
        8,
        CLOSE_IN_8["posterior error"],
        CLOSE_IN_8["QBC"],
        "QBC-BAAL",
        "QBC",
    ),
    ordering(
        "not-reproduced/baal-overtakes-qbc",
        "In dimension 8 with 20 queries, BAAL overtakes QBC by 4,096 walks.",
        8,
        WALKS[8]["posterior error"].between(4096),
        WALKS[8]["QBC"].between(4096),
        "BAAL",
        "QBC",
        expected="violated",
        finding=errata.BAAL_OVERTAKES_QBC,
        replaces=["active/erratum/baal-overtakes-qbc"],
    ),
]


def walks_panels(
    name: str, by_dim: dict[int, Experiment], evidence: Evidence, records: Mapping[str, ClaimRecord]
) -> list[Panel]:
    panels = []
    for dim, runs in by_dim.items():
        planned = evidence[runs["posterior error"]]
        least = np.full(len(planned.n), floor(dim, HORIZONS[dim]))
        lines = [
            mean_series(name, planned),
            mean_series("QBC", evidence[runs["QBC"]]),
            series("information floor", "bound", planned.n, least),
        ]
        title = f"d = {dim}, {HORIZONS[dim]} queries"
        panels.append(panel("walks", "mean error", lines, title=title, y_log=False))
    return panels


EXHIBITS = [
    Exhibit(
        f"active/figure-{figure}",
        f"{name} against the number of walks",
        f"Figure {figure} of Rolet (2010), regenerated, with 95% intervals. With one walk, "
        f"{name} is {baseline}. The error is that of the Bayes point "
        "against 60 samples of the version space, which has the mean of the error on the target.",
        partial(walks_panels, name, runs),
        list(runs.values()),
    )
    for figure, name, baseline, runs in [
        ("6.1", "BAAL", "passive", WALKS),
        ("6.2", "QBC-BAAL", "QBC", GUIDED),
    ]
]
