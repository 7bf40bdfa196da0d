"""UH-CMA."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

from ....algorithms import UHCMA, Sphere
from ...checks.statistic import Statistic, point_estimate
from ...core.figure import Panel, panel
from ...core.stored import ClaimRecord
from ...panels.lines import with_run_band
from ...runner.evidence import Evidence
from ...runner.experiment import Measure
from ...runner.trial import Trial
from .. import Beats, Claim, Control, Experiment, FollowsRate, StaysAbove, errata, geometric
from ..claim import Exhibit

SOURCE = "Rolet (2010), section 10.1.1"
OWN_BAND = f"Our own description of the runs, in a setting of {SOURCE}"
# As in the thesis, runs start within 1 of the optimum on each axis, with a step of 0.5.
STRATEGY = partial(UHCMA, step=0.05)
SPHERES = partial(Sphere, 2, gamma=1, bounds=[(-5, 5)] * 2, spread=0.2)


def distances(last: float, runs: int = 200, **noise: Any) -> Measure:
    spheres = partial(SPHERES, **noise)
    run, grid = (
        Trial(STRATEGY, spheres, jumps=True, shares_rng=True),
        geometric(10, last, 13, whole=True),
    )
    return Experiment(run, grid, 48, "evaluations", nightly_runs=runs)["distance"]


SETTINGS = {
    "gaussian": ("‖x − x*‖² + N(0, 0.1)", distances(1e4, noise="gaussian", sigma=math.sqrt(0.1))),
    "uniform": ("‖x − x*‖² + U[0, 1]", distances(1e4, noise="uniform", c=0.5, sigma=12**-0.5)),
    "bernoulli": ("B(‖x − x*‖²)", distances(1e4, clip=True)),
    "bernoulli-offset": ("B(‖x − x*‖² + 0.5)", distances(1e4, clip=True, c=0.5)),
}
RELATIVE_NOISE = {"noise": "multiplicative", "sigma": math.sqrt(0.1)}
MULTIPLICATIVE = distances(1000, **RELATIVE_NOISE)
LONG = distances(1e6, runs=48, noise="gaussian", sigma=math.sqrt(0.1))


def escapes(c: float, repeats: int, budget: int) -> StaysAbove:
    strategies, spheres = partial(STRATEGY, max_repeats=repeats), partial(SPHERES, clip=True, c=c)
    trial = Trial(strategies, spheres, jumps=True, shares_rng=True)
    return StaysAbove(Experiment(trial, [budget], 160, "evaluations")["distance"], 1, 0.7)


STAYS = Control("The offset is 0, and up to 1,000 repeats are averaged.", escapes(0, 1000, 3000))


CLAIMS = [
    Claim(
        "uhcma/multiplicative",
        "Under multiplicative noise, ‖x − x*‖² (1 + N(0, 0.1)), UH-CMA converges log-linearly.",
        "Rolet (2010), section 7.3",
        FollowsRate(MULTIPLICATIVE, "O(exp(-c n))", "geometric"),
        Control(
            "The distance falls as exp(-c n^2).",
            FollowsRate(MULTIPLICATIVE, "O(exp(-c n^2))", "geometric"),
        ),
    ),
    Claim(
        "uhcma/slow/gaussian",
        f"On {SETTINGS['gaussian'][0]}, UH-CMA slows down to a crawl: up to 1e6 evaluations, the "
        "geometric mean of its distance falls no faster than n^(-1/4), half the best exponent.",
        OWN_BAND,
        FollowsRate(LONG, "Ω(n^-1/4)", "geometric"),
        Control(
            "The noise is multiplicative.", FollowsRate(MULTIPLICATIVE, "Ω(n^-1/4)", "geometric")
        ),
    ),
    Beats(
        SETTINGS["gaussian"][1].between(1e4),
        SETTINGS["gaussian"][1].between(1000, 1000),
        ("1e4", "1e3"),
    ).claimed(
        "uhcma/progress",
        f"On {SETTINGS['gaussian'][0]}, UH-CMA is nearer after 1e4 evaluations than after 1e3.",
        OWN_BAND,
        replaces=["uhcma/slow/uniform", "uhcma/slow/bernoulli"],
    ),
    Claim(
        "uhcma/diverges/bernoulli-offset",
        f"On {SETTINGS['bernoulli-offset'][0]}, UH-CMA diverges: after 1e4 evaluations, at least "
        "30% of runs are beyond distance 1, on the plateau where every loss is 1.",
        SOURCE,
        escapes(0.5, 1000, 10_000),
        STAYS,
        replaces=["uhcma/slow/bernoulli-offset"],
    ),
    Claim(
        "uhcma/diverges/bernoulli",
        f"On {SETTINGS['bernoulli'][0]} it does so too within 1e3 evaluations, if no repeats are "
        "averaged, which is the default of the cma package.",
        SOURCE,
        escapes(0, 1, 1000),
        STAYS,
    ),
    Claim(
        "uhcma/erratum/log-linear",
        "Under additive Gaussian noise UH-CMA converges log-linearly, so that its distance is "
        "O(1/n) in particular.",
        SOURCE,
        FollowsRate(SETTINGS["gaussian"][1], "O(1/n)", "geometric"),
        Control("The noise is multiplicative.", FollowsRate(MULTIPLICATIVE, "O(1/n)", "geometric")),
        expected="violated",
        finding=errata.LOG_LINEAR,
    ),
]


def distance_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    def curves(*named: tuple[str, Measure]) -> list:
        runs = {name: evidence[measure] for name, measure in named}
        median = Statistic.parse("median")
        return [
            with_run_band(name, each, point_estimate(each.values, median), explained=False)
            for name, each in runs.items()
        ]

    gaussian, uniform, *bernoulli = SETTINGS.values()
    groups = {
        "Bernoulli noise": curves(*bernoulli),
        "Additive noise": curves(gaussian, uniform),
        "Multiplicative noise": curves(("‖x − x*‖² (1 + N(0, 0.1))", MULTIPLICATIVE)),
    }
    return [
        panel("evaluations", "median distance", lines, title=title, x_log=False, y_log=True)
        for title, lines in groups.items()
    ]


EXHIBITS = [
    Exhibit(
        "uhcma/figure-10.1",
        "UH-CMA under five kinds of noise",
        "Figure 10.1 of Rolet (2010), regenerated; bands hold 80% of runs. Log-linear convergence, "
        "a straight line here, appears only under multiplicative noise. Up to 1,000 repeats are "
        "averaged and the box is bounded, so runs that diverge wander within it.",
        distance_panels,
        [MULTIPLICATIVE.experiment, *(measure.experiment for _, measure in SETTINGS.values())],
    )
]
