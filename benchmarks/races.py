import numpy as np

from ratecheck.algorithms import REDA, Sphere
from ratecheck.algorithms.bandits.race import RULES, pull_one_by_one, start_race
from ratecheck.algorithms.bandits.race_jump import simulate_race
from ratecheck.algorithms.problems.noise import named_noise

from .timing import cpu_seconds


def means_with(gap):
    return np.array([0.5, 0.5 + gap / 2, 0.5 + gap])


def one_by_one(evaluations, seed=0):
    race, rng = start_race(RULES["bernstein"], 0.05), np.random.default_rng(seed)
    pull_one_by_one(race, means_with(1e-5), named_noise("bernoulli"), (0.0, 1.0), rng, evaluations)
    return race


def jumping(gap, races):
    """The evaluations that these races simulate."""
    rng, means = np.random.default_rng(0), means_with(gap)
    return sum(3 * simulate_race(means, RULES["bernstein"], 0.05, rng).rounds for _ in range(races))


class OneByOne:
    params, param_names = [10**5, 10**6, 10**7], ["evaluations"]

    def setup(self, evaluations):
        one_by_one(3)

    def time_race(self, evaluations):
        one_by_one(evaluations)

    def peakmem_race(self, evaluations):
        one_by_one(evaluations)


class Jumping:
    params, param_names = [1e-3, 1e-5, 1e-7], ["gap"]

    def setup(self, gap):
        jumping(gap, 1)

    def time_100_races(self, gap):
        jumping(gap, 100)

    def peakmem_100_races(self, gap):
        jumping(gap, 100)


class JumpingAgainstOneByOne:
    unit = "time for an evaluation, jumping over one by one"

    def track_ratio(self):
        one_by_one(3)
        each_jumped = cpu_seconds(lambda: jumping(1e-5, 200)) / jumping(1e-5, 200)
        return each_jumped / (cpu_seconds(lambda: one_by_one(10**8)) / 10**8)


class Reda:
    params, param_names = [2, 20], ["dim"]

    def setup(self, dim):
        self.time_jump_to_a_thousandth(1)

    def time_jump_to_a_thousandth(self, dim):
        problem = Sphere(dim, p=1, c=0.5, seed=0)
        REDA(problem.bounds).jump(problem, precision=1e-3)
