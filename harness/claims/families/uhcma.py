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
from .. import Claim, Control, Experiment, FollowsRate, StaysBetween, errata, geometric
from ..claim import Exhibit

SOURCE = "Rolet (2010), section 10.1.1"
OWN_BAND = f"Our own description of the runs, in a setting of {SOURCE}"
# As in the thesis, runs start within 1 of the optimum on each axis, with a step of 0.5.
STRATEGY = partial(UHCMA, step=0.05)


def distances(last: float, **noise: Any) -> Measure:
    spheres = partial(Sphere, 2, gamma=1, bounds=[(-5, 5)] * 2, spread=0.2, **noise)
    run, grid = (
        Trial(STRATEGY, spheres, jumps=True, shares_rng=True),
        geometric(10, last, 13, whole=True),
    )
    return Experiment(run, grid, 48, "evaluations", nightly_runs=200)["distance"]


SETTINGS = {
    "gaussian": ("‖x − x*‖² + N(0, 0.1)", distances(1e4, noise="gaussian", sigma=math.sqrt(0.1))),
    "uniform": ("‖x − x*‖² + U[0, 1]", distances(1e4, noise="uniform", c=0.5, sigma=12**-0.5)),
    "bernoulli": ("B(‖x − x*‖²)", distances(1e4, clip=True)),
    "bernoulli-offset": ("B(‖x − x*‖² + 0.5)", distances(1e4, clip=True, c=0.5)),
}
RELATIVE_NOISE = {"noise": "multiplicative", "sigma": math.sqrt(0.1)}
MULTIPLICATIVE = distances(1000, **RELATIVE_NOISE)
START = 0.69  # the geometric mean of the distance from the centre of [-1, 1]² to a uniform point


def near_power(name: str, exponent: float) -> StaysBetween:
    """These runs are too short and too scattered to pin a slope, so a band describes them."""
    late = SETTINGS[name][1].between(1000)
    return StaysBetween(late, lambda n: n**exponent / 3, lambda n: 3 * n**exponent, "geometric")


def near_start(name: str) -> StaysBetween:
    return StaysBetween(SETTINGS[name][1].between(1000), START / 3, 3 * START, "geometric")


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
    *(
        Claim(
            f"uhcma/slow/{name}",
            f"On {SETTINGS[name][0]}, UH-CMA makes progress, but slowly: from 1e3 to 1e4 "
            "evaluations, the geometric mean of its distance is within a factor of 3 of n^(-1/4).",
            OWN_BAND,
            near_power(name, -1 / 4),
            Control("The exponent is 0.", near_power(name, 0)),
        )
        for name in ("gaussian", "uniform", "bernoulli")
    ),
    Claim(
        "uhcma/slow/bernoulli-offset",
        f"On {SETTINGS['bernoulli-offset'][0]}, UH-CMA does no better than standing still: from "
        "1e3 to 1e4 evaluations, the geometric mean of its distance is within a factor of 3 of "
        "that at the start.",
        OWN_BAND,
        near_start("bernoulli-offset"),
        Control("The offset is 0.", near_start("bernoulli")),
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
        "averaged and the box is bounded, so runs that lose the optimum wander, never diverge.",
        distance_panels,
        [MULTIPLICATIVE.experiment, *(measure.experiment for _, measure in SETTINGS.values())],
    )
]
