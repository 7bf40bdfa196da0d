"""How each of a source's main results has fared."""

from typing import NamedTuple

from ..core.stored import ClaimRecord, Results
from .overview import OUTCOMES, outcome


class Answer(NamedTuple):
    words: str
    claims: list[ClaimRecord]  # those that ran, with the one to draw first
    missing: list[str]

    @property
    def worst(self) -> ClaimRecord | None:
        return max(self.claims, key=lambda claim: OUTCOMES.index(outcome(claim)), default=None)


def answers(results: Results) -> dict[str, list[Answer]]:
    ran, by_source = {claim.id: claim for claim in results.claims}, {}
    for each in results.main_results:
        claims = [ran[identifier] for identifier in each.claims if identifier in ran]
        missing = [identifier for identifier in each.claims if identifier not in ran]
        by_source.setdefault(each.source, []).append(Answer(each.words, claims, missing))
    return by_source
