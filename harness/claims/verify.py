"""From a catalogue to its results: run, judge, and confirm what is unexpectedly violated."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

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
from ..runner.evidence import Evidence, ExperimentError
from ..runner.experiment import Experiment
from ..runner.gather import Gatherer
from ..runner.store import Store
from ..runner.sweep import Sweep
from ..runner.trial import Trial
from ..runner.workers import Failure, Workers
from .catalogue import Catalogue
from .claim import Check, Claim, Exhibit
from .kinds import FollowsRate
from .records import outcome_of, reason_of, stored, titled_panels


def verify(
    catalogue: Catalogue, profile: str, seed: int, workers: Workers, store: Store
) -> Results:
    started = time.monotonic()
    gatherer = Gatherer(workers, store, is_users=bool(catalogue.file))

    def run(stage: str, experiments: Iterable[Experiment], confirming: bool = False) -> Evidence:
        plans = {each: each.plan(profile, seed, confirming=confirming) for each in experiments}
        return gatherer.gather(stage, plans)

    claims = [_on_hardest(claim, gatherer, profile, seed) for claim in catalogue.claims]
    catalogue = replace(catalogue, claims=claims)
    items = (*catalogue.claims, *catalogue.exhibits)
    evidence = run("Running", (experiment for item in items for experiment in item.experiments))
    found = {claim.id: _find(claim.check, evidence, catalogue.alpha) for claim in catalogue.claims}

    suspects = [claim for claim in catalogue.claims if _needs_confirming(claim, found[claim.id])]
    measures = (measure for claim in suspects for measure in claim.check.measures)
    fresh = run("Confirming", (measure.experiment for measure in measures), confirming=True)
    seconds = {claim.id: _find(claim.check, fresh, NIGHTLY_ERROR_BUDGET) for claim in suspects}
    records = {
        claim.id: _record(claim, found[claim.id], seconds.get(claim.id), evidence, catalogue.alpha)
        for claim in catalogue.claims
    }
    store.prune()

    exhibits = [_build(exhibit, evidence, records) for exhibit in catalogue.exhibits]
    provenance = {
        "profile": profile,
        "seed": seed,
        "alpha": catalogue.alpha,
        "seconds": round(time.monotonic() - started, 1),
        "evaluations": evidence.evaluations + fresh.evaluations,
        "jobs": workers.jobs,
        "claims_file": catalogue.file and without_folders(catalogue.file),
    }
    shown = {family_of(item.id) for item in items}
    return Results(
        provenance=Provenance.model_validate(provenance | environment()),
        families={name: title for name, title in catalogue.titles.items() if name in shown},
        claims=list(records.values()),
        exhibits=exhibits,
        main_results=list(catalogue.main_results),
    )


def _on_hardest(claim: Claim, gatherer: Gatherer, profile: str, seed: int) -> Claim:
    """Give the claim on the hardest instances, if its check or its control searches for them."""
    check, control = (
        each.on_hardest(gatherer, profile, seed)
        if isinstance(each, FollowsRate) and each.worst
        else each
        for each in (claim.check, claim.control.check)
    )
    if check is claim.check and control is claim.control.check:
        return claim
    return replace(claim, check=check, control=replace(claim.control, check=control), useless={})


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, ExperimentError) else Failure.of(error).cause


def _find(check: Check, evidence: Evidence, alpha: float) -> Result:
    try:
        result = check.judge(evidence, alpha)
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


def _record(
    claim: Claim, first: Result, second: Result | None, evidence: Evidence, alpha: float
) -> ClaimRecord:
    titles = (
        ("As printed", "Corrected") if claim.expected == Verdict.VIOLATED else ("Claim", "Control")
    )
    if isinstance(claim.finding, NotReproduced):
        titles = ("As reported", "As found")
    control = _find(claim.control.check, evidence, alpha)
    panels = titled_panels(first, titles[0]) + titled_panels(control, titles[1])
    result = (
        _controlled(claim, first, control) if second is None else _confirmed(claim, first, second)
    )
    experiments = dict.fromkeys(measure.experiment for measure in claim.check.measures)
    ran = (str(each.run) for each in experiments if isinstance(each.run, Trial | Sweep))
    useless = {name: _find(check, evidence, alpha) for name, check in claim.useless_checks.items()}
    about = {
        **{
            name: getattr(claim, name)
            for name in ("id", "statement", "source", "expected", "finding", "origin")
        },
        "kind": claim.check.kind,
        "replaces": list(claim.replaces),
        "ran": list(dict.fromkeys(map(without_folders, ran))),
        "failed_runs": sum(len(evidence.outcomes[each].failures) for each in experiments),
        "verdict": outcome_of(result),
        "reason": reason_of(result),
        "rate": result.claim,
        "control": outcome_of(control),
        "control_statement": claim.control.statement,
        "control_reason": reason_of(control),
        "confirmation": None if second is None else outcome_of(second),
        "useless": {name: outcome_of(each) for name, each in useless.items()},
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
