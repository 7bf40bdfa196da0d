"""From a catalogue to its results: run, judge, and confirm what is unexpectedly violated."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ..checks.confidence import NIGHTLY_ERROR_BUDGET
from ..core.figure import Panel, Table
from ..core.paths import without_folders
from ..core.provenance import environment
from ..core.stored import (
    ClaimRecord,
    ExhibitRecord,
    NotReproduced,
    Outcome,
    PartRecord,
    Provenance,
    Results,
    StoredCurve,
    family_of,
)
from ..core.verdict import Cause, Verdict
from ..core.words import sentences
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


def verify(
    catalogue: Catalogue, profile: str, seed: int, workers: Workers, store: Store
) -> Results:
    started = time.monotonic()
    gatherer = Gatherer(workers, store, is_users=bool(catalogue.file))

    def run(stage: str, experiments: Iterable[Experiment], confirming: bool = False) -> Evidence:
        plans = {each: each.plan(profile, seed, confirming=confirming) for each in experiments}
        return gatherer.gather(stage, plans)

    items = (*catalogue.claims, *catalogue.exhibits)
    evidence = run("Running", (experiment for item in items for experiment in item.experiments))
    records = {claim.id: _judge(claim, evidence, catalogue.alpha) for claim in catalogue.claims}

    suspects = [claim for claim in catalogue.claims if _needs_confirming(records[claim.id])]
    measures = (measure for claim in suspects for measure in claim.check.measures)
    fresh = run("Confirming", (measure.experiment for measure in measures), confirming=True)
    records |= {claim.id: _confirm(claim, records[claim.id], fresh) for claim in suspects}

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
    )


def _cause(error: Exception) -> str:
    return str(error) if isinstance(error, ExperimentError) else Failure.of(error).cause


def _find(check: Check, evidence: Evidence, alpha: float) -> Result:
    try:
        result = check.judge(evidence, alpha)
    except Exception as error:  # one broken claim must not cost the others their verdicts
        return Result(None, _cause(error), cause=Cause.ERROR)
    notes = dict.fromkeys(
        note for each in check.measures for note in evidence.notes(each.experiment)
    )
    return replace(result, reason=sentences(result.reason, *result.notes, *notes))


def _outcome(result: Result) -> Outcome:
    return result.verdict or "error"


def _panels(result: Result, title: str) -> list[Panel]:
    return [
        replace(each, title=f"{title}: {each.title or result.verdict}") for each in result.panels
    ]


def _part_record(part: Result) -> PartRecord:
    curve = StoredCurve.of(part.curve) if part.curve else None
    return PartRecord(verdict=part.verdict, slope=part.slope, interval=part.interval, curve=curve)


def _judge(claim: Claim, evidence: Evidence, alpha: float) -> ClaimRecord:
    is_erratum = claim.expected == Verdict.VIOLATED
    titles = ("As printed", "Corrected") if is_erratum else ("Claim", "Control")
    if isinstance(claim.finding, NotReproduced):
        titles = ("As reported", "As found")
    main, control = (_find(check, evidence, alpha) for check in (claim.check, claim.control.check))
    makers = (measure.experiment.run for measure in claim.check.measures)
    ran = (str(run) for run in makers if isinstance(run, Trial | Sweep))
    record = ClaimRecord(
        id=claim.id,
        kind=claim.check.kind,
        statement=claim.statement,
        source=claim.source,
        ran=list(dict.fromkeys(map(without_folders, ran))),
        failed_runs=sum(
            len(evidence.outcomes[experiment].failures)
            for experiment in {measure.experiment for measure in claim.check.measures}
        ),
        expected=Verdict(claim.expected),
        verdict=_outcome(main),
        cause=main.cause,
        reason=main.reason,
        control=_outcome(control),
        control_statement=claim.control.statement,
        control_reason=control.reason,
        rate=main.claim,
        curve=StoredCurve.of(main.curve) if main.curve else None,
        panels=_panels(main, titles[0]) + _panels(control, titles[1]),
        slope=main.slope,
        interval=main.interval,
        window=main.window,
        parts={name: _part_record(part) for name, part in main.parts.items()},
        sharpness=main.sharpness,
        useless={
            name: _outcome(_find(check, evidence, alpha))
            for name, check in claim.useless_checks.items()
        },
        finding=claim.finding,
        replaces=list(claim.replaces),
    )
    if record.control_is_caught or record.status in ("unexpected", "error"):
        return record
    if control.cause == Cause.ERROR:
        preface = f"The control could not be judged: {control.reason}"
        return _amended(record, "error", preface, cause=Cause.ERROR)
    control_is = "the corrected statement" if is_erratum else "a case that is false on purpose"
    remedy = "The control's own reason says what to change."
    if control:
        remedy = "Make the check sharper, or the control more clearly false."
    return _amended(
        record,
        Verdict.INCONCLUSIVE,
        f"This check has not shown that it can tell true from false, because its control, "
        f"{control_is}, came out {control.verdict}. {remedy} Without the control, the verdict "
        f"would be {main.verdict}.",
        cause=main.cause or Cause.WEAK_CONTROL,
    )


def _amended(record: ClaimRecord, verdict: Outcome, preface: str, **changes: Any) -> ClaimRecord:
    reason = f"{preface} {record.reason}"
    return record.model_copy(update={"verdict": verdict, "reason": reason, **changes})


def _needs_confirming(record: ClaimRecord) -> bool:
    return record.verdict == Verdict.VIOLATED and record.expected != Verdict.VIOLATED


def _confirm(claim: Claim, record: ClaimRecord, fresh: Evidence) -> ClaimRecord:
    second = _find(claim.check, fresh, NIGHTLY_ERROR_BUDGET)
    is_longer = any(measure.experiment.stretch > 1 for measure in claim.check.measures)
    rerun = (
        f"a second experiment, with fresh seeds on {'a longer' if is_longer else 'the same'} grid,"
    )
    verdict, cause = _outcome(second), second.cause
    if verdict == Verdict.VIOLATED:
        preface = f"The claim failed, and {rerun} confirms the violation."
    elif verdict == "error":
        preface = (
            f"The claim failed once, but {rerun} could not be judged: {second.reason} The "
            "first experiment follows."
        )
    else:
        preface = (
            f"The claim failed once, but {rerun} was {verdict}, so the violation does not "
            "stand. If this recurs with other seeds, extend the range. The first experiment "
            "follows."
        )
        verdict, cause = Verdict.INCONCLUSIVE, Cause.UNCONFIRMED
    panels = record.panels + _panels(second, "Confirmation")
    return _amended(
        record, verdict, preface, cause=cause, confirmation=_outcome(second), panels=panels
    )


def _build(
    exhibit: Exhibit, evidence: Evidence, records: Mapping[str, ClaimRecord]
) -> ExhibitRecord:
    record = ExhibitRecord(id=exhibit.id, title=exhibit.title, caption=exhibit.caption)
    try:
        content = exhibit.build(evidence, records)
    except Exception as error:
        return record.model_copy(update={"error": _cause(error)})
    return record.model_copy(update={"table" if isinstance(content, Table) else "panels": content})
