"""Thompson sampling, which pulls the arm whose drawn mean is the largest.

Run: ratecheck run examples/my_policy.py:Thompson --problem arms:k=5,gap=0.2 --budget 1e4 --runs 100 --claim "O(sqrt(T))"
"""

import numpy as np


class Thompson:
    def __init__(self, arms, seed):
        self.wins, self.losses = np.ones((2, arms))
        self.rng = np.random.default_rng(seed)

    def ask(self):
        return self.rng.beta(self.wins, self.losses).argmax()

    def tell(self, arm, reward):
        self.wins[arm] += reward
        self.losses[arm] += 1 - reward

    def recommend(self):
        return np.argmax(self.wins + self.losses)
