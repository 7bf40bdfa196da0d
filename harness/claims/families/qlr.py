"""QLR."""

from collections.abc import Mapping
from functools import partial

from ....algorithms import QLR, Sphere
from ...core.figure import Panel, panel
from ...core.stored import ClaimRecord
from ...panels.lines import mean_series
from ...runner.evidence import Evidence
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate, NotReproduced, geometric
from ..claim import Exhibit
from ..spheres import CASES, Case, budgets

SOURCE = "Rolet (2010), section 10.1.2"
CENTRED = {
    case: case.runs(QLR, budgets(1e7), 100 * case.p, 0, nightly_runs=200 * case.p**2, stretch=10)
    for case in CASES
}
OFF_CENTRE = {case: case.runs(QLR, budgets(1e7), 48) for case in CASES}


def has_exponent(runs: Experiment, exponent: float) -> FollowsRate:
    return FollowsRate(runs["simple regret"].between(1000), f"Θ(n^{exponent:g})")


def centred(case: Case) -> Claim:
    exponent = -case.p / 2
    return Claim(
        f"qlr/centred/{case.name}",
        f"On {case.formula} with a centred optimum, QLR's simple regret is Θ(n^{exponent:g}).",
        SOURCE,
        has_exponent(CENTRED[case], exponent),
        Control(
            f"The exponent is {exponent - 0.25:g}.", has_exponent(CENTRED[case], exponent - 0.25)
        ),
    )


QUADRATIC = CASES[2]
ANYWHERE = Claim(
    "qlr/not-reproduced/off-centre",
    f"On {QUADRATIC.formula}, QLR's simple regret is Θ(1/n) wherever the optimum lies.",
    f"{SOURCE} and Table 10.1",
    has_exponent(OFF_CENTRE[QUADRATIC], -1),
    Control("The optimum is at the centre.", has_exponent(CENTRED[QUADRATIC], -1)),
    expected="violated",
    finding=NotReproduced(
        reported="The thesis measures QLR on Bernoulli losses with the mean ‖x‖^p + c, for p = 1 "
        "or 2 and c = 0 or 1/2, and finds that it needs about 1/ε² evaluations in all four cases. "
        "Table 10.1 lists that rate, as an empirical one, for functions of ‖x − x*‖.",
        found="With the optimum at the centre of the box, our reconstruction has the reported "
        "rate in all four cases. With the optimum elsewhere, its regret levels off in all four. "
        "One quadratic logistic model cannot fit these functions over the whole box, and only "
        "symmetry cancels its bias.",
        differed="The thesis ran Coulom's program, and refers to Coulom (2010) for its details. "
        "We rebuilt the method from the thesis's short description, and did not run that program, "
        "which may not have this floor. The thesis works on the plane and cuts its means at 1, "
        "which leaves an informative region that is symmetric about the optimum. We search a grid "
        "on [-1, 1]², scale the function so that no mean exceeds 0.95, and move the optimum from "
        "the origin, which is an experiment that the thesis does not report.",
    ),
    replaces=tuple(f"qlr/erratum/off-centre-{case.name}" for case in CASES),
)


def regret_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    def curves(case: Case) -> list:
        places = {"centred optimum": CENTRED[case], "off-centre": OFF_CENTRE[case]}
        return [mean_series(name, evidence[runs["simple regret"]]) for name, runs in places.items()]

    return [panel("evaluations", "mean simple regret", curves(c), title=c.formula) for c in CASES]


CUT_AT_ONE = partial(Sphere, 2, gamma=1, clip=True, bounds=[(-1, 1)] * 2, spread=0.5)
EARLY = Experiment(
    Trial(QLR, CUT_AT_ONE, jumps=True), geometric(300, 3e4, 9, whole=True), 400, "evaluations"
)
CLIPPED = Claim(
    "qlr/clipped",
    "On the thesis's own function, min(1, ‖x − x*‖²), QLR's median regret falls as 1/n up to "
    "30,000 evaluations, though the optimum is off-centre.",
    SOURCE,
    FollowsRate(EARLY["simple regret"], "O(1/n)", "median"),
    Control("The exponent is -1.25.", FollowsRate(EARLY["simple regret"], "O(n^-1.25)", "median")),
)
CLAIMS = [*map(centred, CASES), ANYWHERE, CLIPPED]
EXHIBITS = [
    Exhibit(
        "qlr/figure-10.2",
        "QLR with a centred and an off-centre optimum",
        "Figure 10.2 of Rolet (2010), with our reconstruction of QLR and 95% intervals. It has "
        "the thesis's slopes with the optimum at the centre, as in the thesis. Elsewhere the "
        "quadratic model's bias sets a floor.",
        regret_panels,
        [*CENTRED.values(), *OFF_CENTRE.values()],
    )
]
