import tracemalloc

import numpy as np

from ratecheck.algorithms import HOO, KLUCB, MOSS, UCB, Arms, Peak, Thompson, UCBTuned

from .timing import cpu_seconds


def compiled_hoo(rounds, seed=0):
    problem = Peak(1, alpha=2, optimum=[0.6], seed=seed)
    HOO(problem.bounds, nu=1.0, rho=0.25, seed=seed).run(problem, rounds)


def near_half(arms):
    return np.random.default_rng(0).uniform(0.45, 0.55, arms)


def compiled_ucb(pulls, arms=300, policy=UCB):
    policy(arms).run(Arms(near_half(arms), seed=0), pulls)


class Hoo:
    params, param_names = [10**4, 10**5, 3 * 10**5, 10**6, 3 * 10**6], ["rounds"]

    def setup(self, rounds):
        compiled_hoo(10)

    def time_run(self, rounds):
        compiled_hoo(rounds)

    def peakmem_run(self, rounds):
        compiled_hoo(rounds)


class HooGrowth:
    def setup(self):
        compiled_hoo(10)

    def track_round_at_1e6_over_round_at_1e4(self):
        short = cpu_seconds(lambda: [compiled_hoo(10**4, seed) for seed in range(100)])
        return cpu_seconds(lambda: compiled_hoo(10**6)) / short

    def track_peak_bytes_per_round(self):
        tracemalloc.start()
        compiled_hoo(10**6)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return peak / 10**6


class Policies:
    params, param_names = [30, 300, 3000], ["arms"]

    def setup(self, arms):
        compiled_ucb(10)

    def time_ucb_1e6_pulls(self, arms):
        compiled_ucb(10**6, arms)

    def time_ucb_tuned_1e4_pulls(self, arms):
        compiled_ucb(10**4, arms, UCBTuned)

    def peakmem_ucb_1e6_pulls(self, arms):
        compiled_ucb(10**6, arms)


class Baselines:
    POLICIES = {"Thompson": Thompson, "KL-UCB": KLUCB, "MOSS": MOSS}
    params, param_names = [list(POLICIES), [10, 100]], ["policy", "arms"]

    def setup(self, policy, arms):
        compiled_ucb(10, arms, self.POLICIES[policy])

    def time_1e5_pulls(self, policy, arms):
        compiled_ucb(10**5, arms, self.POLICIES[policy])
