"""What is wrong with a set of results. Every page and file takes its colour from here."""

from dataclasses import dataclass
from typing import Literal

from ..core.stored import Results
from ..core.words import counted, sentences
from .overview import change_text, crashes_text, verdict_text

Tone = Literal["good", "doubtful", "bad"]


@dataclass(frozen=True)
class Concern:
    id: str
    tone: Tone
    label: str
    words: str


def concerns(results: Results) -> list[Concern]:
    """List what is wrong, with the gravest first."""

    def claims(status: str, tone: Tone) -> list[Concern]:
        chosen = (claim for claim in results.claims if claim.status == status)
        return [Concern(claim.id, tone, verdict_text(claim), claim.reason) for claim in chosen]

    return [
        *claims("unexpected", "bad"),
        *claims("error", "bad"),
        *(Concern(e.id, "bad", "could not be made", e.error or "") for e in results.crashed),
        *(Concern(c.id, "bad", change_text(c), c.words) for c in results.changes),
        *claims("inconclusive", "doubtful"),
    ]


def tone(results: Results) -> Tone:
    if found := concerns(results):
        return found[0].tone
    return "good"


def status_text(results: Results) -> str:
    def told(count: int, one: str, several: str = "") -> str:
        words = several if several and count > 1 else one
        return f"{counted(count, 'claim')} {words}." if count else ""

    count = [claim.status for claim in results.claims].count
    moved = {change.id for change in results.changes if change.direction != "different"}
    incomparable = {change.id for change in results.changes} - moved
    trouble = sentences(
        told(count("unexpected"), "has an unexpected verdict", "have unexpected verdicts"),
        told(count("error"), "ended in an error"),
        crashes_text(results),
        told(len(moved), "left the baseline"),
        told(len(incomparable), "cannot be compared with the baseline"),
        told(count("inconclusive"), "is inconclusive", "are inconclusive"),
    )
    foreseen = sum(
        c.status == "as expected" and c.verdict == "inconclusive" for c in results.claims
    )
    claims = counted(foreseen, "other claim" if count("inconclusive") else "claim")
    foresight = f"It was foreseen that {claims} would be inconclusive." if foreseen else ""
    return sentences(trouble or "Nothing is wrong.", foresight)
