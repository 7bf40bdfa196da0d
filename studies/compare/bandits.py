import math
import time
from collections.abc import Callable
from functools import cache, partial

import numpy as np

from benchmarks.bandits import compiled_hoo, compiled_ucb, near_half
from benchmarks.timing import cpu_seconds
from ratecheck.algorithms import HCT, HOO, UCB, Peak
from ratecheck.algorithms.problems.arms import one_best_arm

from .pair import Pair

ROUNDS = 10_000


def python_peak() -> Callable[[float], float]:
    rng = np.random.default_rng(0)
    return lambda x: float(rng.random() < 0.1 + 0.9 * (x - 0.6) ** 2)


@cache
def pyxab_round(is_hct: bool = False) -> float:
    from PyXAB.algos import HCT, HOO

    options, loss = {"nu": 1, "rho": 0.25, "domain": [[0, 1]]}, python_peak()
    peer = HCT.HCT(**options) if is_hct else HOO.T_HOO(rounds=ROUNDS, **options)
    started = time.process_time()
    for t in range(1, ROUNDS + 1):
        peer.receive_reward(t, 1 - loss(peer.pull(t)[0]))
    return (time.process_time() - started) / ROUNDS


def stepped_hoo() -> None:
    optimizer, loss = HOO([(0, 1)], nu=1.0, rho=0.25, seed=0), python_peak()
    for _ in range(ROUNDS):
        x = optimizer.ask()
        optimizer.tell(x, loss(x[0]))


def numpy_ucb(pulls: int) -> None:
    truth, rng = near_half(300), np.random.default_rng(0)
    counts, means = np.ones(300), 1.0 * (rng.random(300) < truth)
    for t in range(301, pulls + 301):
        arm = np.argmax(means + np.sqrt(2 * math.log(t) / counts))
        counts[arm] += 1
        means[arm] += ((rng.random() < truth[arm]) - means[arm]) / counts[arm]


def compiled_hct() -> None:
    """With PyXAB's default c and delta, and a new choice in every round, as it makes."""
    problem = Peak(1, alpha=2, optimum=[0.6], seed=0)
    HCT(problem.bounds, 1, 0.25, c=0.1, delta=0.01, episodes=False, seed=0).run(problem, ROUNDS)


def vectorised_ucb(pulls: int = 10_000, runs: int = 256) -> tuple[float, float]:
    def ours() -> None:
        for seed in range(runs):
            UCB(10, seed=seed).run(one_best_arm(10, 0.1, seed=seed), pulls)

    def theirs() -> None:
        truth, rng, rows = (
            np.append(np.full(9, 0.5), 0.6),
            np.random.default_rng(0),
            np.arange(runs),
        )
        counts, sums = np.ones((runs, 10)), 1.0 * (rng.random((runs, 10)) < truth)
        for t in range(11, pulls + 1):
            arms = np.argmax(sums / counts + np.sqrt(2 * math.log(t) / counts), axis=1)
            counts[rows, arms] += 1
            sums[rows, arms] += rng.random(runs) < truth[arms]

    return cpu_seconds(ours) / (pulls * runs), cpu_seconds(theirs, 1) / (pulls * runs)


PAIRS = [
    Pair(
        "HCT, compiled and step by step: n = 1e4",
        "PyXAB's HCT",
        500,
        lambda: (cpu_seconds(compiled_hct, 20) / ROUNDS, pyxab_round(is_hct=True)),
        "round",
    ),
    *(
        Pair(
            f"UCB1 on 10 arms, 256 runs of {pulls:,} pulls",
            "NumPy, vectorised over the runs",
            target,
            partial(vectorised_ucb, pulls),
            "pull",
        )
        for pulls, target in [(10**4, 4), (10**5, 6)]
    ),
    Pair(
        "HOO, compiled: n = 1e4, nu = 1, rho = 1/4",
        "PyXAB's T-HOO",
        2000,
        lambda: (cpu_seconds(lambda: compiled_hoo(ROUNDS), 20) / ROUNDS, pyxab_round()),
        "round",
    ),
    Pair(
        "HOO, by ask and tell from Python",
        "PyXAB's T-HOO",
        100,
        lambda: (cpu_seconds(stepped_hoo) / ROUNDS, pyxab_round()),
        "round",
    ),
    Pair(
        "UCB1 on 300 arms, 1e5 pulls",
        "a NumPy argmax in each round",
        100,
        lambda: (
            cpu_seconds(lambda: compiled_ucb(10**5), 10) / 1e5,
            cpu_seconds(lambda: numpy_ucb(10**5)) / 1e5,
        ),
        "pull",
    ),
]
