"""What the page, the summary and the terminal all say about a set of results."""

import shlex
from collections import Counter
from typing import get_args

from ..core.figure import Table
from ..core.stored import Change, ClaimRecord, NotReproduced, Origin, Results, family_of, file_stem
from ..core.verdict import Verdict
from ..core.words import counted, number, sentences

OUTCOMES = (
    "consistent",
    "weak",
    "erratum shown",
    "not reproduced",
    "refuted",
    "inconclusive",
    "unexpected",
    "error",
)


def outcome(claim: ClaimRecord) -> str:
    """Give one of OUTCOMES. Inconclusive keeps its name even where it was foreseen."""
    if claim.status in ("unexpected", "error"):
        return claim.status
    if claim.verdict == Verdict.VIOLATED and claim.control is None:
        return "refuted"
    if claim.verdict == Verdict.VIOLATED:
        return "not reproduced" if isinstance(claim.finding, NotReproduced) else "erratum shown"
    return "weak" if claim.weak else str(claim.verdict)


def verdict_text(claim: ClaimRecord) -> str:
    if claim.status == "unexpected":
        return f"{claim.verdict} (unexpected)"
    if outcome(claim) in ("not reproduced", "refuted"):
        return outcome(claim)
    if claim.weak:
        return f"{claim.verdict} (weak)"
    if claim.status == "as expected" and claim.verdict != Verdict.CONSISTENT:
        return f"{claim.verdict} ({'erratum' if claim.verdict == Verdict.VIOLATED else 'foreseen'})"
    return str(claim.verdict)


def slope_text(claim: ClaimRecord) -> str:
    if claim.interval is None:
        return ""
    return f"{claim.slope:.3f} ± {abs(claim.interval[1] - claim.interval[0]) / 2:.3f}"


def sharpness_text(claim: ClaimRecord) -> str:
    if not claim.sharpness:
        return ""
    value = claim.sharpness.value
    return f"{claim.sharpness.kind} {'∞' if value is None else number(value, 2)}"


def useless_text(claim: ClaimRecord) -> str:
    judged = {name: verdict for name, verdict in claim.useless.items() if verdict != "error"}
    if not judged:
        return "No useless algorithm was tried in its place."
    return " ".join(f"With {name}, the check is {verdict}." for name, verdict in judged.items())


def control_text(claim: ClaimRecord) -> str:
    if claim.control is None:
        return ""
    if claim.expected == Verdict.VIOLATED:
        name = "our finding" if isinstance(claim.finding, NotReproduced) else "correction"
        return f"{name} {'holds' if claim.control_is_caught else claim.control}"
    return "caught" if claim.control_is_caught else f"not caught ({claim.control})"


def by_family(results: Results) -> dict[str, list[ClaimRecord]]:
    families: dict[str, list[ClaimRecord]] = {}
    for claim in results.claims:
        families.setdefault(family_of(claim.id), []).append(claim)
    return families


def counts(claims: list[ClaimRecord]) -> dict[str, int]:
    """Count each outcome that occurs."""
    found = Counter(map(outcome, claims))
    return {name: found[name] for name in OUTCOMES if found[name]}


def outcome_name(name: str, count: int) -> str:
    plurals = {"erratum shown": "errata shown", "error": "errors"}
    return plurals.get(name, name) if count > 1 else name


def _tally(claims: list[ClaimRecord], noun: str) -> str:
    parts = [f"{n} {outcome_name(name, n)}" for name, n in counts(claims).items()]
    return f"{counted(len(claims), noun)}: {', '.join(parts) or 'none judged'}."


def counts_text(results: Results) -> str:
    return _tally(results.claims, "claim")


def origins_text(results: Results) -> list[str]:
    """Count each kind of statement apart, since a pass on our own description says less."""
    kinds = {kind: [c for c in results.claims if c.origin == kind] for kind in get_args(Origin)}
    return [_tally(claims, kind) for kind, claims in kinds.items() if claims]


def crashes_text(results: Results) -> str:
    count = len(results.crashed)
    noun = "table or figure" if count == 1 else "tables or figures"
    return f"{count} {noun} could not be made." if count else ""


def headline(results: Results) -> str:
    return sentences(counts_text(results), *origins_text(results), crashes_text(results))


def change_text(change: Change) -> str:
    relation = (
        "not comparable with" if change.direction == "different" else f"{change.direction} than"
    )
    return f"{relation} the baseline"


def baseline_text(results: Results) -> str:
    if not (comparison := results.comparison):
        return ""
    changed = len({change.id for change in results.changes})
    lacking = f" It lacks {counted(len(comparison.new), 'claim')}." if comparison.new else ""
    return (
        f"Of {counted(comparison.compared, 'curve')}, {changed or 'none'} changed since the "
        f"baseline of {comparison.created[:10]}.{lacking}"
    )


def run_text(results: Results) -> str:
    run = results.provenance
    work = (
        f"{number(run.evaluations, 2)} evaluations made or simulated, " if run.evaluations else ""
    )
    what = (
        "A run of pytest" if run.profile == "pytest" else f"Profile {run.profile}, seed {run.seed}"
    )
    return f"{what}, {run.created[:10]}: {work}{run.seconds:.0f} s on {counted(run.jobs, 'core')}."


def command(results: Results, identifier: str) -> str:
    """Write the command that repeats one claim or exhibit, in a folder of its own."""
    if own := next((claim.command for claim in results.claims if claim.id == identifier), None):
        return own
    run = results.provenance
    words = ["ratecheck", "verify", identifier, "--profile", run.profile, "--seed", str(run.seed)]
    if run.claims_file:
        words += ["--claims", run.claims_file]
    if results.comparison and results.comparison.file and results.changes_of(identifier):
        words += ["--baseline", results.comparison.file]
    folder = f"ratecheck-again/{run.profile}-{run.seed}/{file_stem(identifier)}"
    return shlex.join([*words, "--out", folder])


def families_table(results: Results) -> Table:
    rows, shown = [], counts(results.claims)
    for family, claims in by_family(results).items():
        cells = [str(counts(claims).get(name, "")) for name in shown]
        rows.append([f"{family}/", results.families.get(family, ""), *cells])
    return Table(header=["Family", "Subject", *map(str.capitalize, shown)], rows=rows)


def claims_table(claims: list[ClaimRecord]) -> Table:
    rows = [
        [c.id, c.rate or c.kind, slope_text(c), sharpness_text(c), verdict_text(c), control_text(c)]
        for c in claims
    ]
    return Table(header=["Claim", "Check", "Slope", "Sharpness", "Verdict", "Control"], rows=rows)
