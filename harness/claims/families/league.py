"""Our optimisers and their peers, side by side."""

from collections.abc import Mapping

from ....bounds import noisy
from ...checks.intervals import estimate_of
from ...checks.judge import judge_rate
from ...checks.options import RateOptions
from ...core.figure import Panel, Table, panel
from ...core.stored import ClaimRecord
from ...core.words import number, span
from ...panels.lines import mean_series
from ...runner.evidence import Evidence
from ...runner.experiment import Measure
from ..claim import Exhibit
from ..spheres import Case
from .league_entries import CONTESTS, SPHERES, Contest, Entry
from .reda import bound_exponent

BUDGETS = (10, 1e3, 1e4, 1e5)


def best_exponent(case: Case) -> float:
    def cost(inverse_precision: float) -> float:
        return noisy.hellinger_evaluations(1 / inverse_precision, 0.05, case.p, case.c)

    return -1 / round(bound_exponent(cost))


def best_rule(contest: Contest, entry: Entry, evidence: Evidence) -> tuple[str, Measure]:
    """A row's name and measure. A peer gets whichever rule does better at its last budget."""
    own, pooled = entry.runs[contest.measure], entry.runs[f"pooled {contest.measure}"]
    if entry in contest.peers:
        own_mean, pooled_mean = (evidence[each].values[:, -1].mean() for each in (own, pooled))
        if pooled_mean <= own_mean:
            return f"{entry.name}, pooled", pooled
    return entry.name, own


def those_run(contest: Contest, evidence: Evidence) -> list[Entry]:
    return [entry for entry in contest.ours + contest.peers if entry.runs in evidence.plans]


def value_row(contest: Contest, entry: Entry, evidence: Evidence) -> list[str]:
    name, measure = best_rule(contest, entry, evidence)
    runs = evidence[measure]
    mean = estimate_of(runs.values)
    cells = {
        budget: f"{number(value, 2)} ± {number(round(high - value, 15), 1)}"
        for budget, value, high in zip(runs.n.tolist(), mean.value, mean.interval[1], strict=True)
    }
    return [contest.title, name, str(len(runs.values)), *(cells.get(n, "") for n in BUDGETS)]


def value_table(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> Table:
    return Table(
        header=["Problem", "Optimiser", "Runs", *(f"n = {number(n)}" for n in BUDGETS)],
        rows=[
            value_row(contest, entry, evidence)
            for contest in CONTESTS
            for entry in (*those_run(contest, evidence), contest.centre)
        ],
    )


def exponent_row(case: Case, entry: Entry, evidence: Evidence) -> list[str]:
    name, measure = best_rule(SPHERES[case], entry, evidence)
    runs = evidence[measure.between(entry.fitted_from or 0)]
    fit = judge_rate(runs, None, RateOptions.of())
    slope, (low, high) = fit.slope, fit.interval or (0, 0)
    exponent, window = f"{slope:.2f} ± {(high - low) / 2:.2f}", span(*fit.window or (0, 0))
    return [case.formula, name, str(len(runs.values)), window, exponent, f"{best_exponent(case):g}"]


def exponent_table(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> Table:
    return Table(
        header=["Function", "Optimiser", "Runs", "Window of n", "Exponent", "Lower bound"],
        rows=[
            exponent_row(case, entry, evidence)
            for case, contest in SPHERES.items()
            for entry in those_run(contest, evidence)
            if entry.fitted_from
        ],
    )


def league_panels(evidence: Evidence, records: Mapping[str, ClaimRecord]) -> list[Panel]:
    def curves(contest: Contest) -> list:
        return [
            mean_series(entry.name, evidence[entry.runs[contest.measure].between(10, 1e9)])
            for entry in contest.ours
            if entry.fitted_from
        ]

    return [panel("evaluations", f"mean {c.measure}", curves(c), title=c.title) for c in CONTESTS]


OURS = [entry.runs for contest in CONTESTS for entry in contest.ours]
CLAIMS = []
EXHIBITS = [
    Exhibit(
        "league/table",
        "The league table",
        "The mean distance to the optimum after n evaluations, with its 95% interval; for several "
        "peaks, the mean simple regret. The four spheres have Bernoulli losses on [-1, 1]², with "
        "the optimum off-centre. Multiplicative noise is γ‖x − x*‖² (1 + N(0, 0.1)) on that box, "
        "cut to [0, 1]. Several peaks is the Bernoulli reward (1 + sin 13x sin 27x) / 2 on [0, 1]. "
        "An empty cell was not run. Peers run in the nightly profile, with their default "
        "settings, on the instances of our first runs. “Pooled” recommends the centre of the "
        "neighbourhood of trials whose mean loss has the lowest upper confidence bound. TBPSA and "
        "CMA get that rule or their own, whichever does better at their last budget.",
        value_table,
        [*OURS, *(contest.centre.runs for contest in CONTESTS)],
        nightly_experiments=[entry.runs for contest in CONTESTS for entry in contest.peers],
        leads=True,
    ),
    Exhibit(
        "league/exponents",
        "The league's exponents",
        "Table 10.1 of Rolet (2010), extended. The exponent, with its 95% interval, is the slope "
        "of the mean distance to the optimum against the evaluations n. Windows differ, so compare "
        "optimisers in the league table: R-EDA has fine exponents but huge constants. No algorithm "
        "can keep a slope below the lower bound, though one that starts late can for a while.",
        exponent_table,
        [entry.runs for contest in SPHERES.values() for entry in contest.ours if entry.fitted_from],
        nightly_experiments=[
            entry.runs for each in SPHERES.values() for entry in each.peers if entry.fitted_from
        ],
        leads=True,
    ),
    Exhibit(
        "league/curves",
        "The league table's curves",
        "Our optimisers on the problems of the league table. Bands are 95% intervals of the mean.",
        league_panels,
        OURS,
        leads=True,
    ),
]
