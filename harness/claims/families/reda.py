"""R-EDA on noisy spheres."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from ....algorithms import REDA, Sphere
from ....algorithms.bandits.race import ARMS, RaceRule
from ....algorithms.optimizers.reda import kept_fraction
from ....bounds import noisy
from ...checks.curve import slope_weights
from ...core.figure import Panel, Table
from ...core.runs import Floats
from ...core.stored import ClaimRecord
from ...core.words import span
from ...runner.evidence import Evidence
from ...runner.experiment import SPENT, Measure
from .. import (
    Claim,
    Control,
    Experiment,
    FailsRarely,
    FollowsRate,
    StaysAbove,
    StaysBelow,
    errata,
    geometric,
)
from ..claim import Exhibit
from ..spheres import sphere_formula
from .race import BERNSTEIN, hasty, stand_ins

DELTA = 0.05
Spheres = Callable[..., Sphere]


def is_lost(problem: Sphere, box: Floats) -> bool:
    return bool(np.any((problem.optimum < box[:, 0]) | (problem.optimum > box[:, 1])))


def box_measures(costs: list[float], lost: list[bool]) -> dict[str, Floats]:
    """A cost counts only while the box holds the optimum, or cutting blindly would be cheapest."""
    counted = np.where(lost, np.inf, costs)
    return {"evaluations": counted, "optimum lost": np.array(lost), "failed": np.isinf(counted)}


def run_reda(
    spheres: Spheres, rule: RaceRule, inverse_precisions: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    problem = spheres(seed=rng)
    optimizer = REDA(problem.bounds, DELTA, race=rule, audit=False)
    costs, lost = [], []
    for inverse_precision in inverse_precisions:
        reached = optimizer.jump(problem, precision=1 / inverse_precision)
        costs.append(optimizer.evaluations if reached else math.inf)
        lost.append(is_lost(problem, optimizer.box))
    return box_measures(costs, lost) | {SPENT: np.array(float(optimizer.evaluations))}


def run_blind_cuts(
    spheres: Spheres, decides: bool, inverse_precisions: Floats, rng: np.random.Generator
) -> dict[str, Floats]:
    """Each race names two arms at random after one round, or the box never moves."""
    problem = spheres(seed=rng)
    box, evaluations, costs, lost = problem.bounds.copy(), 0, [], []
    for precision in 1 / inverse_precisions:
        while (is_wide := math.dist(*box.T) > precision) and decides:
            axis, (good, bad, _) = np.diff(box).argmax(), rng.permutation(ARMS).tolist()
            box[axis] = np.interp(kept_fraction(good, bad), (0, 1), box[axis])
            evaluations += ARMS
        costs.append(math.inf if is_wide else evaluations)
        lost.append(is_lost(problem, box))
    return box_measures(costs, lost)


def run_cuts(cuts: Floats, rng: np.random.Generator) -> dict[str, Floats]:
    problem = Sphere(1, p=1, seed=rng)
    optimizer = REDA(problem.bounds, DELTA, audit=False)
    diagonals = []
    for _ in cuts:
        optimizer.jump(problem, precision=0.99 * optimizer.diagonal)
        diagonals.append(optimizer.diagonal)
    return {"diagonal": np.array(diagonals), SPENT: np.array(float(optimizer.evaluations))}


@dataclass(frozen=True)
class Case:
    """One sphere, followed down to a diagonal of 1/reach. Counts must stay below 1e16 a race."""

    p: float
    c: float
    reach: float
    dim: int = 2

    @property
    def name(self) -> str:
        return f"p{self.p}-c{self.c:g}-d{self.dim}"

    @property
    def formula(self) -> str:
        if isinstance(self.p, int):
            return sphere_formula(self.p, self.c)
        return f"γ‖x − x*‖^{self.p} + {self.c}"

    @property
    def setting(self) -> str:
        return f"On {self.formula} in dimension {self.dim}"

    @property
    def is_stepped(self) -> bool:
        return (self.dim == 5 and self.exponent == 2) or self.p == 2.5

    @property
    def exponent(self) -> float:
        return noisy.reda_rate(self.p, self.c).exponent

    @property
    def theorem(self) -> str:
        return f"Rolet (2010), Theorem {11 if self.c else 12}"

    @property
    def slack(self) -> int:
        """About twice the factor by which the upper bound's constants exceed the cost."""
        return ({1: 4, 2: 25, 5: 80} if self.p == 1 else {1: 5, 2: 12, 5: 20})[self.dim]

    @property
    def spheres(self) -> Spheres:
        return partial(Sphere, self.dim, p=self.p, c=self.c)

    def upper_bound(self, inverse_precision: float) -> float:
        return noisy.reda_evaluations(1 / inverse_precision, DELTA, self.dim, self.p, self.c)

    # The box's centre is within half its diagonal of the optimum. Stopped at its 1 - delta
    # quantile of cost, R-EDA is a fixed-budget algorithm that fails with probability 2 delta.
    def theorem_5(self, inverse_precision: float) -> float:
        return noisy.sphere_evaluations(0.5 / inverse_precision, 2 * DELTA, self.dim, self.p)

    def hellinger(self, inverse_precision: float) -> float:
        return noisy.hellinger_evaluations(0.5 / inverse_precision, 2 * DELTA, self.p, self.c)


@cache
def cost(case: Case) -> Measure:
    # These costs are staircases whose steps are 3/8 of a decade apart.
    points = round(1 + 8 / 3 * math.log10(case.reach / 10)) if case.is_stepped else 17
    run, grid = partial(run_reda, case.spheres, BERNSTEIN), geometric(10, case.reach, points)
    stretch = 10 if case.upper_bound(10 * case.reach) < 1e17 else 1
    return Experiment(run, grid, 64, "1/ε", nightly_runs=400, stretch=stretch)["evaluations"]


@cache
def blind_costs(case: Case) -> dict[str, Measure]:
    return stand_ins(cost(case), run_blind_cuts, case.spheres)


def rate_claim(case: Case) -> Claim:
    # A steep cost allows only a short range, whose wider blind zone is small beside its exponent.
    options: dict = {"max_blind": 0.35} if case.exponent >= 3 else {}
    options |= {"window": (10, case.reach)} if case.p == 2.5 else {}
    # A short range, or the coarse staircase of dimension 1, cannot show a smaller shift.
    shift = 0.5 if case.exponent >= 3 or (case.exponent, case.dim) == (2, 1) else 0.25
    drawn = {
        "upper bound": case.upper_bound,
        "two-point lower bound": case.hellinger,
        "Theorem 5": case.theorem_5,
    }
    check = FollowsRate(cost(case), f"Θ~(1/eps^{case.exponent:g})", options=options, drawn=drawn)
    too_strong = replace(check, rate=f"Θ~(1/eps^{case.exponent - shift:g})", drawn={})
    return Claim(
        f"reda/rate/{case.name}",
        f"{case.setting}, R-EDA shrinks its box around the optimum to a diagonal of ε in "
        f"{power(case.exponent)} evaluations, up to a log factor.",
        f"{case.theorem} and Table 10.1",
        check,
        Control(f"The exponent is {shift} smaller.", too_strong),
        useless=blind_costs(case),
    )


def upper_claim(case: Case) -> Claim:
    too_strong = StaysBelow(cost(case), lambda x: case.upper_bound(x) / case.slack, 1 - DELTA)
    return Claim(
        f"reda/upper/{case.name}",
        f"{case.setting}, a share 1 - δ of runs keep the optimum and stay within the upper bound, "
        "constants included.",
        f"{case.theorem}, with the constants of Lemmas 8 and 10 corrected",
        StaysBelow(cost(case), case.upper_bound, 1 - DELTA),
        Control(f"The bound is divided by {case.slack}.", too_strong),
        useless=blind_costs(case),
    )


def short_runs(spheres: Spheres, rule: RaceRule = BERNSTEIN) -> Experiment:
    run = partial(run_reda, spheres, rule)
    return Experiment(run, geometric(10, 300, 4), 100, "1/ε", nightly_runs=1000)


def keeps_optimum(spheres: Spheres) -> FailsRarely:
    return FailsRarely(short_runs(spheres)["optimum lost"], DELTA)


def consistency_claim(name: str, statement: str, spheres: Spheres, divisor: int) -> Claim:
    failed = short_runs(spheres)["failed"]
    hastily = short_runs(spheres, hasty(BERNSTEIN, divisor))["failed"]
    return Claim(
        f"reda/keeps-optimum/{name}",
        statement,
        "Rolet (2010), Theorem 9",
        FailsRarely(failed, DELTA),
        Control(f"The races stop at 1/{divisor} of their radius.", FailsRarely(hastily, DELTA)),
        useless=stand_ins(failed, run_blind_cuts, spheres),
    )


def saturating(distance: float) -> float:
    return 0.2 + 0.7 * math.tanh(2 * math.sqrt(distance))


def ellipses(angle: float) -> Spheres:
    """Quadratics of condition number 10."""
    turn = np.array([[math.cos(angle), math.sin(angle)], [-math.sin(angle), math.cos(angle)]])
    return partial(Sphere, 2, p=2, stretch=np.diag([1, 10**-0.5]) @ turn)


def power(exponent: float) -> str:
    return "1/ε" + {1: "", 2: "²", 3: "³", 4: "⁴", 5: "⁵"}[round(exponent)]


CASES = [
    *(
        Case(p, c, reach, dim)
        for dim in (2, 1, 5)
        for p, c, reach in [(1, 0, 1e5), (1, 0.5, 1e4), (2, 0, 1e4), (2, 0.5, 10**2.5)]
    ),
    Case(3, 0, 1e3),
    # With c = 0.5, p > 2 leaves too short a range. This c still dwarfs the means' spread.
    Case(2.5, 0.001, 10**2.5),
]
# In dimension 1 the steepest cost is too coarse a staircase for a slope.
RATES = {case: rate_claim(case) for case in CASES if (case.exponent, case.dim) != (4, 1)}
DIAGONAL = Experiment(run_cuts, np.arange(1, 25), 200, "cuts")["diagonal"]
OFFSET, TRANSFORMED = partial(Sphere, 2, p=1, c=0.5), partial(Sphere, 2, transform=saturating)

CLAIMS = [
    *RATES.values(),
    *map(upper_claim, CASES),
    consistency_claim(
        "sphere",
        "On γ‖x − x*‖ + 0.5, the box shrinks to each diagonal ε and still holds the optimum, in a "
        f"share 1 - δ of runs (δ = {DELTA}).",
        OFFSET,
        divisor=5,
    ),
    consistency_claim(
        "transformed",
        "So it does on an increasing transform of the distance r, 0.2 + 0.7 tanh(2 √r).",
        TRANSFORMED,
        divisor=15,
    ),
    Claim(
        "reda/erratum/rotated-ellipse",
        "R-EDA's guarantees carry over to any function of order ‖x − x*‖², such as an ellipse of "
        "condition number 10 turned by 45°.",
        "Rolet (2010), section 9.3.3",
        keeps_optimum(ellipses(math.pi / 4)),
        Control("The same ellipse lies along the axes.", keeps_optimum(ellipses(0))),
        expected="violated",
        finding=errata.ROTATED_ELLIPSE,
    ),
    Claim(
        "reda/erratum/eq-9.2",
        "After n cuts the diagonal is at least (3/4)ⁿ of the first. Tried in dimension 1.",
        "Rolet (2010), Lemma 8, eq 9.2",
        StaysAbove(DIAGONAL, lambda cuts: 0.75**cuts, "all"),
        Control(
            "A cut can remove three quarters, so the bound is (1/4)ⁿ.",
            StaysAbove(DIAGONAL, lambda cuts: noisy.box_diagonal(int(cuts), 1)[0], "all"),
        ),
        expected="violated",
        finding=errata.EQ_9_2,
    ),
]


def bound_exponent(bound: Callable[[float], float]) -> float:
    """Read off the computed bound, where its constants have settled."""
    x = geometric(1e4, 1e6, 3)
    return float(slope_weights(np.log(x)) @ np.log([bound(each) for each in x]))


def table_10_1(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> Table:
    rows = []
    for case, claim in RATES.items():
        if record := records.get(claim.id):
            measured, window = "none", "none"
            if record.interval and record.window:
                measured = "{:.3f} ({:.3f} to {:.3f})".format(record.slope, *record.interval)
                window = span(*record.window)
            lower = [bound_exponent(bound) for bound in (case.theorem_5, case.hellinger)]
            bounds = [f"Õ({power(case.exponent)})", *(f"Ω({power(each)})" for each in lower)]
            optimal = "yes" if round(max(lower)) == case.exponent else "no"
            rows.append(
                [case.formula, str(case.dim), measured, window, *bounds, optimal, record.verdict]
            )
    header = ["Function", "d", "Measured exponent (95% interval)", "Window of 1/ε", "Upper bound"]
    return Table(header=[*header, "Theorem 5", "Two-point", "Bounds meet", "Verdict"], rows=rows)


def four_rates(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    return [replace(records[RATES[case].id].panels[0], title=case.formula) for case in CASES[:4]]


EXHIBITS = [
    Exhibit(
        "reda/table-10.1",
        "R-EDA's cost against its bounds",
        "Table 10.1 of Rolet (2010), regenerated. The exponent is the slope of the mean cost "
        "against 1/ε; it exceeds the theory's by the log factor that Õ allows. The two-point "
        "bound closes the gap that Theorem 5 leaves in the second and third rows.",
        table_10_1,
        claims=list(RATES.values()),
        leads=True,
    ),
    Exhibit(
        "reda/four-rates",
        "The four rates of R-EDA",
        "Evaluations until the box's diagonal is ε, in dimension 2, with γ = 0.4 and δ = 0.05. "
        "The shaded window is the one that the slope is fitted in.",
        four_rates,
        claims=[RATES[case] for case in CASES[:4]],
        leads=True,
    ),
]
