from ratecheck.algorithms import (
    CLOP,
    EDA,
    HCT,
    HOO,
    OUCT,
    QLR,
    UHCMA,
    EvolutionStrategy,
    FiniteDifferences,
    Peak,
    Sphere,
)

OPTIMIZERS = {"QLR": QLR, "CLOP": CLOP, "UH-CMA": UHCMA, "finite differences": FiniteDifferences}
OPTIMIZERS |= {"ES": EvolutionStrategy, "EDA": EDA}


def sphere(seed):
    return Sphere(2, p=2, c=0.5, gamma=0.1, bounds=[(-1, 1)] * 2, spread=0.5, seed=seed)


def one_by_one(name, evaluations, seed=0, **options):
    problem = sphere(seed)
    optimizer = OPTIMIZERS[name](problem.bounds, seed=seed, **options)
    optimizer.run(problem, evaluations)
    return problem.distance(optimizer.recommend())


class Optimizers:
    params, param_names = [list(OPTIMIZERS), [10**4, 10**5, 10**6]], ["optimizer", "evaluations"]

    def setup(self, name, evaluations):
        one_by_one(name, 100)

    def time_run(self, name, evaluations):
        one_by_one(name, evaluations)

    def peakmem_run(self, name, evaluations):
        one_by_one(name, evaluations)


class Ouct:
    params, param_names = [10**3, 10**4, 10**5], ["simulations"]

    def setup(self, simulations):
        self.time_query(20)

    def time_query(self, simulations):
        OUCT([(0, 1)] * 2, 12, simulations, seed=0).ask()

    def peakmem_query(self, simulations):
        self.time_query(simulations)


class Hct:
    params, param_names = [[True, False], [10**4, 10**5, 10**6]], ["episodes", "rounds"]

    def setup(self, episodes, rounds):
        self.time_run(episodes, 100)

    def time_run(self, episodes, rounds):
        HCT([(0, 1)] * 2, episodes=episodes, seed=0).run(Peak(2, seed=0), rounds)

    def peakmem_run(self, episodes, rounds):
        self.time_run(episodes, rounds)


class HctJump:
    params, param_names = [1, 2, 4], ["dim"]

    def setup(self, dim):
        HCT([(0, 1)], seed=0).jump(Peak(seed=0), budget=100)

    def time_1e18_rounds(self, dim):
        optimizer = HCT([(0, 1)] * dim, nu=2, rho=0.25 ** (1 / dim), c=2, seed=0)
        optimizer.jump(Peak(dim, seed=0), budget=10**18)


class OpenPoints:
    KINDS = OPTIMIZERS | {"HOO": HOO, "HCT": HCT}
    del KINDS["ES"], KINDS["EDA"]  # they allow only one open point
    params, param_names = list(KINDS), ["optimizer"]

    def setup(self, name):
        self.time_100_batches_of_32(name, 2)

    def time_100_batches_of_32(self, name, batches=100):
        problem = sphere(0)
        optimizer = self.KINDS[name](problem.bounds, seed=0)
        for _ in range(batches):
            points = optimizer.ask_batch(32)
            optimizer.tell_batch(points, [problem(x) for x in points])
