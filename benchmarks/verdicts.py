import numpy as np

from ratecheck.harness import check_rate


class Verdicts:
    params, param_names = [[30, 200, 2000], ["mean", "median"]], ["runs", "statistic"]

    def setup(self, runs, statistic):
        self.n = np.geomspace(10, 1e5, 17)
        self.errors = self.n**-0.5 * np.random.default_rng(0).lognormal(0, 0.5, (runs, 17))
        self.time_tight_claim(runs, statistic)

    def time_tight_claim(self, runs, statistic):
        check_rate(self.n, self.errors, "Theta(n^-1/2)", statistic)
