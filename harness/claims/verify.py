"""From a catalogue to its results: run, judge, and confirm what is unexpectedly violated."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..checks.thresholds import NIGHTLY_ERROR_BUDGET
from ..core.figure import Table
from ..core.paths import without_folders
from ..core.provenance import environment
from ..core.stored import (
    ClaimRecord,
    ExhibitRecord,
    NotReproduced,
    Provenance,
    Results,
    family_of,
)
from ..core.verdict import Cause, Verdict
from ..result import Result
from ..runner.deciding import MAY_USE_RUNS, WANT_RUNS
from ..runner.evidence import Evidence, ExperimentError
from ..runner.experiment import Experiment, Plan
from ..runner.gather import Gatherer
from ..runner.store import Store
from ..runner.sweep import Sweep
from ..runner.trial import Trial
from ..runner.workers import Failure, Workers
from .catalogue import Catalogue
from .claim import Check, Claim, Exhibit
from .kinds import FollowsRate
from .looks import Look, looks_at, scaled
from .records import outcome_of, reason_of, stored, titled_panels


class _Found(NamedTuple):
    own: Result
    control: Result
    useless: dict[str, Result]
    failed_runs: int
    share: float  # of the planned runs, on which these rest


class _Runs:
    """The runs of one profile and seed. Asking for more makes only the new ones."""

    def __init__(self, gatherer: Gatherer, profile: str, seed: int) -> None:
        self.gatherer, self.profile, self.seed = gatherer, profile, seed
        self.spent: dict[tuple[Experiment, bool], float] = {}

    def plans(self, checks: Iterable[Check]) -> dict[Experiment, Plan]:
        return {each: each.plan(self.profile, self.seed) for each in _experiments(checks)}

    def gather(
        self, stage: str, experiments: Iterable[Experiment], share: float, confirming: bool = False
    ) -> Evidence:
        plans = {
            each: scaled(each.plan(self.profile, self.seed, confirming=confirming), share)
            for each in experiments
        }
        evidence = self.gatherer.gather(stage, plans)
        for each in plans:
            key = each, confirming
            self.spent[key] = max(self.spent.get(key, 0.0), evidence.spent(each))
        return evidence

    def on_hardest(self, check: Check) -> Check:
        """Give the check on the hardest instances, if it searches for them."""
        if isinstance(check, FollowsRate) and check.worst:
            return check.on_hardest(self.gatherer, self.profile, self.seed)
        return check


def verify(
    catalogue: Catalogue, profile: str, seed: int, workers: Workers, store: Store
) -> Results:
    started = time.monotonic()
    runs = _Runs(Gatherer(workers, store, is_users=bool(catalogue.file)), profile, seed)
    checks = {claim: [*map(runs.on_hardest, claim.checks)] for claim in catalogue.claims}
    found = _until_decided(checks, runs, catalogue)

    seconds = {}
    for claim, (own, *_) in checks.items():
        if _needs_confirming(claim, found[claim].own):
            share = max(1.0, found[claim].share)
            fresh = runs.gather("Confirming", _experiments([own]), share, confirming=True)
            seconds[claim] = _find(own, fresh, Look(NIGHTLY_ERROR_BUDGET))
    records = {claim.id: _record(claim, found[claim], seconds.get(claim)) for claim in checks}

    drawn = (experiment for exhibit in catalogue.exhibits for experiment in exhibit.experiments)
    evidence = runs.gather("Running for the figures", drawn, 1.0)
    store.prune()
    exhibits = [_build(exhibit, evidence, records) for exhibit in catalogue.exhibits]
    provenance = {
        "profile": profile,
        "seed": seed,
        "alpha": catalogue.alpha,
        "seconds": round(time.monotonic() - started, 1),
        "evaluations": sum(runs.spent.values()),
        "jobs": workers.jobs,
        "claims_file": catalogue.file and without_folders(catalogue.file),
    }
    shown = {family_of(item.id) for item in (*catalogue.claims, *catalogue.exhibits)}
    return Results(
        provenance=Provenance.model_validate(provenance | environment()),
        families={name: title for name, title in catalogue.titles.items() if name in shown},
        claims=list(records.values()),
        exhibits=exhibits,
        main_results=list(catalogue.main_results),
    )


def _experiments(checks: Iterable[Check]) -> list[Experiment]:
    return [*dict.fromkeys(measure.experiment for check in checks for measure in check.measures)]


def _until_decided(
    checks: Mapping[Claim, list[Check]], runs: _Runs, catalogue: Catalogue
) -> dict[Claim, _Found]:
    """Judge each claim at its own looks, so that no verdict depends on the other claims."""
    found, waiting = {}, {}
    for claim, (own, control, *_) in checks.items():
        plans = runs.plans([own, control]).values()
        waiting[claim] = looks_at(plans, catalogue.shares, catalogue.alpha)
    for share in catalogue.shares:
        due = {c: looks.pop(0) for c, looks in waiting.items() if looks and looks[0].share == share}
        stage = "Running" if share == catalogue.shares[0] else "Adding runs"
        evidence = runs.gather(stage, _experiments(e for c in due for e in checks[c]), share)
        for claim, look in due.items():
            own, control = (_find(check, evidence, look) for check in checks[claim][:2])
            if not (_wants_runs(own, look) or _wants_runs(control, look)):
                waiting[claim] = []
            if not waiting[claim]:
                # These get the whole error rates, so that a weak pass does not hide behind a look.
                useless = [
                    _find(check, evidence, Look(catalogue.alpha)) for check in checks[claim][2:]
                ]
                blocks = (evidence.outcomes[each] for each in _experiments(checks[claim][:1]))
                found[claim] = _Found(
                    own,
                    control,
                    dict(zip(claim.useless_checks, useless, strict=True)),
                    sum(len(block.failures) for block in blocks),
                    share,
                )
    return found


def _wants_runs(result: Result, look: Look) -> bool:
    """Only a doubt that more runs can remove is worth more of them than were planned."""
    is_open = result.verdict == Verdict.INCONCLUSIVE
    return is_open and (look.share < 1 or result.cause in (*WANT_RUNS, *MAY_USE_RUNS))


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, ExperimentError) else Failure.of(error).cause


def _find(check: Check, evidence: Evidence, look: Look) -> Result:
    try:
        result = check.judge(evidence, look)
    except Exception as error:  # one broken claim must not cost the others their verdicts
        return _crashed(Result(), "crashed", _cause(error))
    notes = (note for each in check.measures for note in evidence.notes(each.experiment))
    return replace(result, notes=[*result.notes, *dict.fromkeys(notes)])


def _crashed(result: Result, name: str, error: str) -> Result:
    return replace(result.withheld(Cause.ERROR, name, error=error), verdict=None)


def _needs_confirming(claim: Claim, result: Result) -> bool:
    return result.verdict == Verdict.VIOLATED and claim.expected != Verdict.VIOLATED


def _controlled(claim: Claim, result: Result, control: Result) -> Result:
    """Withhold an expected verdict, unless the check also tells its control from the claim."""
    is_erratum = claim.expected == Verdict.VIOLATED
    is_caught = control.verdict == (Verdict.CONSISTENT if is_erratum else Verdict.VIOLATED)
    is_opposite = result.verdict == (Verdict.CONSISTENT if is_erratum else Verdict.VIOLATED)
    if is_caught or is_opposite or result.verdict is None:
        return result
    if control.verdict is None:
        return _crashed(result, "control-crashed", control.reason)
    numbers = {"is_erratum": is_erratum, "control": control.verdict, "verdict": result.verdict}
    if result.cause:
        return result.remarking("weak-control", **numbers)
    return result.withheld(Cause.WEAK_CONTROL, "weak-control", **numbers)


def _confirmed(claim: Claim, result: Result, second: Result) -> Result:
    is_longer = any(measure.experiment.stretch > 1 for measure in claim.check.measures)
    grid = "a longer" if is_longer else "the same"
    if second.verdict == Verdict.VIOLATED:
        return result.remarking("confirmed", grid=grid)
    if second.verdict is None:
        return _crashed(result, "second-crashed", second.reason)
    return result.withheld(Cause.UNCONFIRMED, "not-repeated", grid=grid, verdict=second.verdict)


def _record(claim: Claim, found: _Found, second: Result | None) -> ClaimRecord:
    first, control = found.own, found.control
    titles = (
        ("As printed", "Corrected") if claim.expected == Verdict.VIOLATED else ("Claim", "Control")
    )
    if isinstance(claim.finding, NotReproduced):
        titles = ("As reported", "As found")
    panels = titled_panels(first, titles[0]) + titled_panels(control, titles[1])
    result = (
        _controlled(claim, first, control) if second is None else _confirmed(claim, first, second)
    )
    experiments = _experiments([claim.check])
    ran = (str(each.run) for each in experiments if isinstance(each.run, Trial | Sweep))
    about = {
        **{
            name: getattr(claim, name)
            for name in ("id", "statement", "source", "expected", "finding", "origin")
        },
        "kind": claim.check.kind,
        "replaces": list(claim.replaces),
        "ran": list(dict.fromkeys(map(without_folders, ran))),
        "failed_runs": found.failed_runs,
        "verdict": outcome_of(result),
        "reason": reason_of(result),
        "rate": result.claim,
        "control": outcome_of(control),
        "control_statement": claim.control.statement,
        "control_reason": reason_of(control),
        "confirmation": None if second is None else outcome_of(second),
        "useless": {name: outcome_of(each) for name, each in found.useless.items()},
        "panels": panels + ([] if second is None else titled_panels(second, "Confirmation")),
    }
    return ClaimRecord.model_validate(stored(result) | about)


def _build(
    exhibit: Exhibit, evidence: Evidence, records: Mapping[str, ClaimRecord]
) -> ExhibitRecord:
    record = ExhibitRecord(id=exhibit.id, title=exhibit.title, caption=exhibit.caption)
    try:
        content = exhibit.build(evidence, records)
    except Exception as error:
        return record.model_copy(update={"error": _cause(error)})
    return record.model_copy(update={"table" if isinstance(content, Table) else "panels": content})
