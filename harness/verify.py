"""From a catalogue to its results: run, judge, and confirm what is unexpectedly violated."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .checks.curve import Curve, summarise, usable_range
from .checks.rate import RateResult
from .checks.statistic import Statistic
from .checks.verdict import NIGHTLY_ERROR_BUDGET, Result, Verdict
from .claims.catalogue import Catalogue
from .claims.claim import Check, Claim, Exhibit
from .provenance import environment
from .results import (
    ClaimRecord,
    ExhibitRecord,
    Outcome,
    Panel,
    Provenance,
    Results,
    StoredCurve,
    Table,
    family_of,
)
from .runner.evidence import Evidence, ExperimentError, gather
from .runner.experiment import Experiment
from .runner.store import Store
from .runner.workers import Failure, Workers


@dataclass(frozen=True)
class _Finding:
    outcome: Outcome
    reason: str
    panels: list[Panel]
    result: Result | None = None


def verify(
    catalogue: Catalogue, profile: str, seed: int, workers: Workers, store: Store
) -> Results:
    started = time.monotonic()

    def run(stage: str, experiments: Iterable[Experiment], confirming: bool = False) -> Evidence:
        plans = {each: each.plan(profile, seed, confirming=confirming) for each in experiments}
        return gather(plans, workers, store, stage, bool(catalogue.file))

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
        "claims_file": catalogue.file,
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


def _find(check: Check, evidence: Evidence, alpha: float, title: str) -> _Finding:
    try:
        result, panel = check.judge(evidence, alpha)
    except Exception as error:  # one broken claim must not cost the others their verdicts
        return _Finding("error", _cause(error), [])
    titled = panel.model_copy(update={"title": f"{title}: {result.verdict}"})
    failures = dict.fromkeys(evidence.failures(measure.experiment) for measure in check.measures)
    values = evidence[check.measures[0]].values
    is_copied = (
        check.kind == "rate" and bool(np.all(values == values[0])) and len(np.unique(values)) > 1
    )
    notes = [*failures, "All runs are identical: do they draw from their rng?" * is_copied]
    return _Finding(
        result.verdict, " ".join(filter(None, [result.reason, *notes])), [titled], result
    )


def _judge(claim: Claim, evidence: Evidence, alpha: float) -> ClaimRecord:
    is_erratum = claim.expected == Verdict.VIOLATED
    titles = ("As printed", "Corrected") if is_erratum else ("Claim", "Control")
    main = _find(claim.check, evidence, alpha, titles[0])
    control = _find(claim.control.check, evidence, alpha, titles[1])
    record = ClaimRecord(
        id=claim.id,
        kind=claim.check.kind,
        statement=claim.statement,
        source=claim.source,
        expected=Verdict(claim.expected),
        verdict=main.outcome,
        reason=main.reason,
        control=control.outcome,
        control_statement=claim.control.statement,
        control_reason=control.reason,
        panels=main.panels + control.panels,
        **_measured(claim.check, main.result, evidence),
    )
    if record.control_is_caught or record.status in ("unexpected", "error"):
        return record
    if control.outcome == "error":
        return _amended(record, "error", f"The control could not be judged: {control.reason}")
    return _amended(
        record,
        Verdict.INCONCLUSIVE,
        f"The control came out {control.outcome}, so this check has not shown that it can tell "
        f"true from false. By itself the claim was {main.outcome}.",
    )


def _measured(check: Check, result: Result | None, evidence: Evidence) -> dict[str, Any]:
    """A rate's fit; and the curve, which a baseline compares, where lower is better."""
    if isinstance(result, RateResult):
        fit = result._fit
        if not fit.has_slope:
            return {"rate": str(result._rate)}
        fitted = {"slope": result.slope, "interval": result.interval, "window": result.window}
        return {
            "rate": str(result._rate),
            "curve": stored_curve(fit.curve, fit.statistic),
            **fitted,
        }
    if result is None or check.kind in ("value", "probability"):
        return {}
    runs, mean = evidence[check.measures[0]], Statistic("mean")
    if runs.values.min() < 0 or runs.n.min() <= 0:
        return {}
    usable, _ = usable_range(runs, mean, floor=0, cap=math.inf, planned_stops=False)
    return {"curve": stored_curve(summarise(usable, mean), mean)} if len(usable.n) else {}


def stored_curve(curve: Curve, statistic: Statistic) -> StoredCurve:
    return StoredCurve(
        statistic=statistic.name,
        runs=curve.runs,
        n=curve.n.tolist(),
        logs=curve.logs.tolist(),
        covariance=[[float(f"{value:.6g}") for value in row] for row in curve.covariance],
    )


def _amended(record: ClaimRecord, verdict: Outcome, preface: str, **changes: Any) -> ClaimRecord:
    reason = f"{preface} {record.reason}"
    return record.model_copy(update={"verdict": verdict, "reason": reason, **changes})


def _needs_confirming(record: ClaimRecord) -> bool:
    return record.verdict == Verdict.VIOLATED and record.expected != Verdict.VIOLATED


def _confirm(claim: Claim, record: ClaimRecord, fresh: Evidence) -> ClaimRecord:
    second = _find(claim.check, fresh, NIGHTLY_ERROR_BUDGET, "Confirmation")
    is_longer = any(measure.experiment.stretch > 1 for measure in claim.check.measures)
    rerun = f"A second run, with fresh seeds on {'a longer' if is_longer else 'the same'} grid,"
    if second.outcome == Verdict.VIOLATED:
        verdict, preface = second.outcome, f"{rerun} confirms the violation."
    elif second.outcome == "error":
        verdict, preface = second.outcome, f"{rerun} failed: {second.reason} First run:"
    else:
        verdict = Verdict.INCONCLUSIVE
        preface = f"{rerun} was {second.outcome}, so the violation does not stand. First run:"
    panels = record.panels + second.panels
    return _amended(record, verdict, preface, confirmation=second.outcome, panels=panels)


def _build(
    exhibit: Exhibit, evidence: Evidence, records: Mapping[str, ClaimRecord]
) -> ExhibitRecord:
    record = ExhibitRecord(id=exhibit.id, title=exhibit.title, caption=exhibit.caption)
    try:
        content = exhibit.build(evidence, records)
    except Exception as error:
        return record.model_copy(update={"error": _cause(error)})
    return record.model_copy(update={"table" if isinstance(content, Table) else "panels": content})
