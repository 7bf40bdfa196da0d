import time
from functools import cache, partial

import numpy as np

from benchmarks.optimizers import one_by_one, sphere
from benchmarks.timing import cpu_seconds

from .pair import Pair

STUDY_RUNS, STUDY_BUDGET = 30, 10**5


@cache
def tbpsa(evaluations: int, seed: int = 0) -> tuple[float, float]:
    """Seconds, and the final distance."""
    import nevergrad

    problem, space = sphere(seed), nevergrad.p.Array(shape=(2,), lower=-1, upper=1)
    space.random_state = np.random.RandomState(seed)
    optimizer = nevergrad.optimizers.registry["TBPSA"](space, budget=evaluations)
    started = time.process_time()
    for _ in range(evaluations):
        candidate = optimizer.ask()
        optimizer.tell(candidate, problem(candidate.value))
    return time.process_time() - started, problem.distance(optimizer.recommend().value)


def evaluation(name: str, evaluations: int) -> tuple[float, float]:
    return cpu_seconds(lambda: one_by_one(name, evaluations), 5) / evaluations, tbpsa(10**4)[
        0
    ] / 10**4


def rate_study(peer_runs: int = 3) -> tuple[float, float, str]:
    """The peer's runs are alike and take half a minute each, so a few stand for the thirty."""

    def ours() -> list[float]:
        runs = range(STUDY_RUNS)
        return [one_by_one("finite differences", STUDY_BUDGET, seed, decay=0) for seed in runs]

    seconds, distance = np.mean([tbpsa(STUDY_BUDGET, seed) for seed in range(peer_runs)], axis=0)
    note = (
        f"mean distance {np.mean(ours()):.3f} against {distance:.3f}, from {peer_runs} of its runs"
    )
    return cpu_seconds(ours), STUDY_RUNS * seconds, note


PAIRS = [
    *(
        Pair(
            f"{name}, {size:.0e} evaluations".replace("+0", ""),
            "nevergrad's TBPSA",
            100,
            partial(evaluation, name, size),
            "evaluation",
        )
        for name in ("QLR", "CLOP")
        for size in (10**4, 10**6)
    ),
    Pair("30 runs of finite differences to 1e5", "nevergrad's TBPSA", 1000, rate_study, "study"),
]
