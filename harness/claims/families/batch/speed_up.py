"""What batches gain for learners that draw at random, and the figures of that gain."""

import math
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from .....algorithms import BoxSampling, Corner, MaxUncertainty, Separator
from .....bounds import batch, covering
from ....core.figure import Panel, panel, series
from ....core.runs import Floats
from ....core.stored import ClaimRecord
from ....panels.lines import speed_up_series
from ....runner.evidence import Evidence
from ....runner.experiment import Measure
from ... import Claim, Control, Experiment, SpeedsUp
from ...claim import Exhibit
from .rounds import guessing, rounds_until

DIMS = (2, 4, 6, 8)


def run_speed(
    problems: Callable[..., Any],
    learners: Callable[..., Any],
    tolerances: list[float],
    sizes: Floats,
    rng: np.random.Generator,
    share: float = 1.0,
) -> dict[str, Any]:
    """Only this `share` of each batch is used."""
    problem, between = problems(seed=rng), []
    seed = int(rng.integers(2**62))  # shared by the sizes, which steadies their ratios
    for size in sizes:
        learner = learners(seed=seed)
        ask = partial(learner.ask_batch, math.ceil(share * size))
        coarse, fine = rounds_until(tolerances, learner, problem, ask)
        between.append(fine - coarse if fine < math.inf else fine)
    return {"rounds": between}


CLASSES = {
    "boxes": (Corner, BoxSampling, [1e-3, 1e-9], 48),
    "sphere": (Separator, MaxUncertainty, [1e-2, 1e-6], 24),
}


def speeds(name: str, dim: int, sizes: Any = None, runs: int = 0, share: float = 1.0) -> Measure:
    problems, learners, tolerances, usual = CLASSES[name]
    setting = partial(problems, dim), partial(learners, dim), tolerances
    sizes, runs = sizes or sorted({1, 2, 4, 16, 64, dim, 4 * dim, 16 * dim}), runs or usual
    run = partial(run_speed, *setting, share=share)
    quick = runs // 2 if dim == 8 and share == 1 else runs  # there the regimes lie far apart
    return Experiment(run, sizes, quick, "batch size", nightly_runs=2 * runs)["rounds"]


SPEEDS = {(name, dim): speeds(name, dim) for name in CLASSES for dim in DIMS}
PASSIVE_RUN = partial(run_speed, partial(Corner, 2), partial(BoxSampling, 2, passive=True))
PASSIVE = Experiment(partial(PASSIVE_RUN, [0.05, 0.005]), [1, 2, 8, 32], 48, "batch size")["rounds"]


def setting(name: str, dim: int) -> str:
    learner = {"boxes": "random draws from the uncertainty region", "sphere": "maximal uncertainty"}
    return (
        f"On {'the sphere' if name == 'sphere' else name} in dimension {dim}, with {learner[name]}"
    )


def guessing_on(name: str, dim: int, measure: Measure) -> dict[str, Measure]:
    problems, _, tolerances, _ = CLASSES[name]
    return guessing(measure, partial(problems, dim), tolerances[-1])


def linear_claim(name: str, dim: int, *smaller: int) -> Claim:
    """In the `smaller` dimensions, a logarithmic gain would pass too."""
    halved = speeds(name, dim, [1, dim], 24, share=0.5)
    return Claim(
        f"batch/linear/{name}-d{dim}",
        f"{setting(name, dim)}, a batch of {dim} gains at least {(1 + dim) / 2:g} times the bits "
        "of one query, and more than a logarithmic speed-up could.",
        "Rolet (2010), Theorem 4 and section 6.2",
        SpeedsUp(SPEEDS[name, dim], "linear", dim),
        Control("Half of each batch is wasted.", SpeedsUp(halved, "linear", dim)),
        useless=guessing_on(name, dim, SPEEDS[name, dim]),
        replaces=[f"batch/linear/{name}-d{each}" for each in smaller],
    )


def logarithmic_claim(name: str, dim: int) -> Claim:
    # On boxes the bend is so gradual that the logarithm shows only from batches of 16 D to 64 D.
    sizes = [dim * 4**step for step in range(4)]
    rounds = speeds(name, dim, sizes, 200) if name == "boxes" else SPEEDS[name, dim]
    return Claim(
        f"batch/at-most-logarithmic/{name}-d{dim}",
        f"{setting(name, dim)}, batches beyond {dim} go on gaining, but at most logarithmically.",
        "Rolet (2010), Theorem 2 and section 6.2",
        SpeedsUp(rounds, "logarithmic", dim),
        Control("A passive learner of boxes runs instead.", SpeedsUp(PASSIVE, "logarithmic", 2)),
        useless=guessing_on(name, dim, rounds),
        replaces=[f"batch/logarithmic/{name}-d{dim}"],
    )


CLAIMS = [
    linear_claim("boxes", 4, 2),
    linear_claim("boxes", 6),
    linear_claim("boxes", 8),
    linear_claim("sphere", 6, 4),
    linear_claim("sphere", 8),
    *(logarithmic_claim("boxes", dim) for dim in DIMS),
    *(logarithmic_claim("sphere", dim) for dim in DIMS[1:]),
    Claim(
        "batch/passive-stays-linear",
        "A passive learner of boxes in dimension 2 still gains linearly with batches of 32.",
        "Rolet (2010), section 5.1",
        SpeedsUp(PASSIVE, "linear", 32),
        Control("An active learner runs instead.", SpeedsUp(SPEEDS["boxes", 2], "linear", 32)),
        useless=guessing(PASSIVE, partial(Corner, 2), 0.005),
    ),
]


def speed_panels(name: str, evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    panels = []
    for dim in DIMS:
        rounds = evidence[SPEEDS[name, dim].between(1, 64)]
        sizes = range(1, 65)
        lines = [
            speed_up_series("measured", rounds),
            series("Theorem 2", "bound", sizes, [math.log2(covering.sauer(s, dim)) for s in sizes]),
            series("Theorem 3", "bound", sizes, [*map(batch.speculation_depth, sizes)]),
        ]
        panels.append(panel("batch size", "speed-up", lines, title=f"d = {dim}", x_log=True))
    return panels


EXHIBITS = [
    Exhibit(
        f"batch/figure-{figure}",
        f"Speed-up of batches on {place}",
        f"Figure {figure} of Rolet (2010), regenerated as the gain in bits of precision a round, "
        "between errors of {:g} and {:g}. Theorem 2 caps the gain over a ".format(*CLASSES[name][2])
        + "sequential learner that gets a full bit from each label; a weaker one leaves more to "
        "gain. Theorem 3's gain can be had from any learner by speculation, not used here.",
        partial(speed_panels, name),
        [SPEEDS[name, dim].experiment for dim in DIMS],
    )
    for figure, name, place in [("6.3", "boxes", "boxes"), ("6.4", "sphere", "the sphere")]
]
