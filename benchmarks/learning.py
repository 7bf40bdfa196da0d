import numpy as np

from ratecheck.algorithms import (
    BAAL,
    QBC,
    BoxSampling,
    Corner,
    FiniteBAAL,
    MaxUncertainty,
    ProbabilisticBisection,
    Separator,
    Threshold,
    sample_polytope,
    sample_version_space,
)


def polytope(dim=8, walls=20):
    """A cube with some corners cut off."""
    cuts = np.random.default_rng(0).normal(size=(walls - 2 * dim, dim))
    A = np.vstack([np.eye(dim), -np.eye(dim), cuts / np.linalg.norm(cuts, axis=1, keepdims=True)])
    return A, np.ones(walls)


def labelled(count, dim):
    X = np.random.default_rng(0).normal(size=(count, dim))
    return X, Separator(dim, seed=1)(X)


class Billiards:
    params, param_names = [4, 8, 32], ["dim"]

    def setup(self, dim):
        self.body, self.labels = polytope(dim, 2 * dim + 4), labelled(5 * dim, dim)
        sample_polytope(*self.body, 1)
        sample_version_space(*self.labels, 1)

    def time_polytope_1e4_samples(self, dim):
        sample_polytope(*self.body, 10**4, seed=0)

    def time_sphere_1e3_samples(self, dim):
        sample_version_space(*self.labels, 10**3, seed=0)

    def peakmem_sphere_1e3_samples(self, dim):
        sample_version_space(*self.labels, 10**3, seed=0)


class Flights:
    params, param_names = [10**3, 10**4, 10**5], ["samples"]

    def setup(self, samples):
        self.body = polytope(8, 20)
        sample_polytope(*self.body, 1)

    def time_polytope(self, samples):
        sample_polytope(*self.body, samples, seed=0)


class Qbc:
    params, param_names = [10**4, 10**5, 10**6], ["candidates"]

    def setup(self, candidates):
        QBC(2, seed=0).run(Separator(2), 2)

    def time_20_queries(self, candidates):
        QBC(8, candidates=candidates, seed=0).run(Separator(8, seed=1), 20)

    def peakmem_20_queries(self, candidates):
        self.time_20_queries(candidates)


class Baal:
    params, param_names = [[10**3, 10**4, 10**5], [4, 32]], ["walks", "dim"]

    def setup(self, walks, dim):
        self.time_query(20, dim)

    def time_query(self, walks, dim):
        BAAL(dim, 15, walks, initial=labelled(5, dim), seed=0).ask()

    def peakmem_query(self, walks, dim):
        self.time_query(walks, dim)


class Finite:
    params, param_names = [10**3, 10**4], ["walks"]

    def setup(self, walks):
        self.time_query(20)

    def time_query(self, walks):
        FiniteBAAL(np.random.default_rng(0).integers(3, size=(200, 30)), 3, walks, seed=0).ask()

    def peakmem_query(self, walks):
        self.time_query(walks)


class Batches:
    params, param_names = [[1, 100, 1000, 3000, 10_000], ["boxes", "sphere"]], ["size", "concept"]

    def setup(self, size, concept):
        self.time_three_rounds(2, concept)

    def time_three_rounds(self, size, concept):
        learners, problems = (
            (BoxSampling, Corner) if concept == "boxes" else (MaxUncertainty, Separator)
        )
        learner, problem = learners(8, seed=0), problems(8, seed=1)
        for _ in range(3):
            batch = learner.ask_batch(size)
            learner.tell_batch(batch, problem(batch))

    def peakmem_three_rounds(self, size, concept):
        self.time_three_rounds(size, concept)


class NoisyLabels:
    def setup(self):
        QBC(2, flip=0.1).run(Separator(2), 1)
        ProbabilisticBisection().run(Threshold(), 1)

    def time_100_qbc_queries(self):
        QBC(4, flip=0.1, seed=0).run(Separator(4, 0.1, seed=1), 100)

    def time_1e5_bisections(self):
        ProbabilisticBisection(flip=0.49).run(Threshold(0, 2, seed=0), 10**5)
