from ratecheck.algorithms import CLOP, OUCT, QLR, UHCMA, FiniteDifferences, Sphere

OPTIMIZERS = {"QLR": QLR, "CLOP": CLOP, "UH-CMA": UHCMA, "finite differences": FiniteDifferences}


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
    params, param_names = [10**3, 10**4], ["simulations"]

    def setup(self, simulations):
        self.time_query(20)

    def time_query(self, simulations):
        OUCT([(0, 1)] * 2, 12, simulations, seed=0).ask()

    def peakmem_query(self, simulations):
        self.time_query(simulations)
