"""Learn a separator from a slow labelling function, one at a time and on a pool of processes."""

import time
from concurrent.futures import ProcessPoolExecutor

import numpy as np

from ratecheck.algorithms import PrincipalAxis

TRUTH = np.array([0.5, -0.5, 0.5, 0.5])


def slow_label(x):
    time.sleep(0.1)  # stands for a simulation on another machine
    return 1 if x @ TRUTH >= 0 else -1


def learn(machines, precision=1e-3):
    learner, rounds = PrincipalAxis(dim=4, seed=0), 0
    with ProcessPoolExecutor(machines) as pool:
        learner.run(slow_label, 1)  # compiles, before the clock starts
        started = time.perf_counter()
        while np.linalg.norm(learner.recommend() - TRUTH) > precision:
            batch = learner.ask_batch(machines)
            learner.tell_batch(batch, list(pool.map(slow_label, batch)))
            rounds += 1
        return rounds, time.perf_counter() - started


if __name__ == "__main__":
    results = {machines: learn(machines) for machines in (1, 3, 12)}
    for machines, (rounds, seconds) in results.items():
        gain = results[1][1] / seconds
        print(f"{machines:2} at once: {rounds:2} rounds, {seconds:.1f} s, {gain:.1f} times as fast")
