import numpy as np
import pandas as pd

from ratecheck.harness import fit_rate


class Csv:
    params, param_names = [10**5, 10**6, 10**7], ["rows"]

    def setup_cache(self):
        for rows in self.params:
            run, n = np.divmod(np.arange(rows), rows // 100)
            errors = np.random.default_rng(0).lognormal(size=rows) / np.sqrt(n + 1)
            table = pd.DataFrame({"run": run, "n": n + 1, "error": errors.astype(np.float32)})
            table.to_csv(f"{rows}.csv", index=False)

    def time_fit(self, rows):
        fit_rate(f"{rows}.csv", "O(n^-1/2)")

    def peakmem_fit(self, rows):
        fit_rate(f"{rows}.csv", "O(n^-1/2)")


class WideCsv:
    params, param_names = [10**3, 10**4, 10**5], ["columns"]

    def setup_cache(self):
        for columns in self.params:
            regrets = np.random.default_rng(0).random((5, columns)).cumsum(axis=1)
            pd.DataFrame(regrets).to_csv(f"{columns}.csv")

    def time_fit(self, columns):
        fit_rate(f"{columns}.csv", checkpoints=range(1, columns + 1))
