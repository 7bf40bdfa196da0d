import math
import time
from collections.abc import Callable
from functools import cache

import numpy as np

from benchmarks.bandits import compiled_hoo, compiled_ucb, near_half
from benchmarks.timing import cpu_seconds
from ratecheck.algorithms import HOO

from .pair import Pair

ROUNDS = 10_000


def python_peak() -> Callable[[float], float]:
    rng = np.random.default_rng(0)
    return lambda x: float(rng.random() < 0.1 + 0.9 * (x - 0.6) ** 2)


@cache
def pyxab_round() -> float:
    from PyXAB.algos.HOO import T_HOO

    peer, loss = T_HOO(nu=1, rho=0.25, rounds=ROUNDS, domain=[[0, 1]]), python_peak()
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


PAIRS = [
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
