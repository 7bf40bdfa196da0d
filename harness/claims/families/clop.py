"""CLOP."""

import numpy as np

from ....algorithms import CLOP
from ...core.runs import Floats
from ...runner.experiment import SPENT
from .. import Beats, Claim, Control, Experiment, FollowsRate
from ..null_algorithms import blind
from ..spheres import CASES, Case, budgets

RUNS = {
    case: case.runs(CLOP, budgets(1e6), 40, nightly_grid=budgets(1e10, 3), nightly_runs=48)
    for case in CASES
}
QUADRATIC = CASES[2]


def converges(case: Case) -> Claim:
    regret = RUNS[case]["simple regret"].between(100)
    # The claim leaves room on purpose, so the control starts from the slope that CLOP comes near:
    # -1 without an offset, and -1/2 with one. It asks for a quarter more.
    too_fast = "-3/4" if case.c else "-5/4"
    return Claim(
        f"clop/converges/{case.name}",
        f"On {case.formula} with the optimum off-centre, CLOP's simple regret falls at least as "
        "fast as n^(-1/3). The nightly's range was lengthened after an inconclusive result.",
        "Our own rate, chosen to rule out a floor; the method is that of Coulom (2011)",
        FollowsRate(regret, "O(n^-1/3)"),
        Control(f"The exponent is {too_fast}.", FollowsRate(regret, f"O(n^{too_fast})")),
    )


def run_in_parallel(grid: Floats, rng: np.random.Generator) -> dict:
    """Evaluations end in a random order, and a lost one is charged to the budget too."""
    problem, budget = QUADRATIC.spheres()(seed=rng), int(grid[0])
    shared, *alone = (CLOP(problem.bounds, seed=rng) for _ in range(4))
    for each in alone:  # these are cheap, and their mean is less noisy
        each.run(problem, budget)
    running = list(shared.ask_batch(32))
    for place, is_lost in zip(
        rng.integers(32, size=budget), rng.random(budget) < 0.05, strict=True
    ):
        if is_lost:
            shared.cancel(running[place])
        else:
            shared.tell(running[place], problem(running[place]))
        running[place] = shared.ask()
    sequential = np.mean([problem.regret(each.recommend()) for each in alone])
    scaled = {f"{factor:g} times sequential": factor * sequential for factor in (0.67, 1.5)}
    return {"simple regret": problem.regret(shared.recommend()), **scaled, SPENT: 4 * budget}


PARALLEL = Experiment(run_in_parallel, [10_000], 200, "evaluations")


def within(factor: float) -> Beats:
    name = f"{factor:g} times sequential"
    return Beats(PARALLEL["simple regret"], PARALLEL[name], ("32 at once, 5% lost", name))


CLAIMS = [
    *map(converges, CASES),
    Claim(
        "clop/parallel",
        f"On {QUADRATIC.formula}, with 32 evaluations open and 5% of them lost, CLOP's mean simple "
        "regret after 10,000 is within 1.5 times that of one evaluation at a time.",
        "Our own",
        within(1.5),
        Control("The factor is 0.67.", within(0.67)),
        useless=blind(PARALLEL["simple regret"], QUADRATIC.spheres()),
    ),
]
