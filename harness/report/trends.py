"""Each claim's course over the nights."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from ..core.stored import ClaimRecord, Results
from ..core.verdict import Verdict

NIGHTS_SHOWN, PATIENCE = 30, 3
Trail = Sequence[ClaimRecord | None]  # one claim's records, the oldest first


def trails(nights: Sequence[Results]) -> dict[str, Trail]:
    """Follow every claim of the recent nights, since the last night may have run only a few."""
    by_id = [{claim.id: claim for claim in night.claims} for night in nights]
    recent = sorted(by_id[-NIGHTS_SHOWN:], key=len)[::-1]  # the fullest sets the order
    replaced = {old for night in recent for claim in night.values() for old in claim.replaces}
    ids = dict.fromkeys(each for night in recent for each in night)
    current = (each for each in ids if each in by_id[-1] or each not in replaced)
    return {identifier: [night.get(identifier) for night in by_id] for identifier in current}


def fading(nights: Sequence[Results]) -> list[str]:
    """List the claims that were consistent once, and have been inconclusive for three nights."""

    def is_fading(trail: Trail) -> bool:
        known = [claim for claim in trail if claim]
        was_consistent = any(claim.verdict == Verdict.CONSISTENT for claim in known[:-PATIENCE])
        return was_consistent and all(claim.status == "inconclusive" for claim in known[-PATIENCE:])

    return [identifier for identifier, trail in trails(nights).items() if is_fading(trail)]


@dataclass(frozen=True)
class Trend:
    """Slopes in a box that is one unit wide for each night, and 100 high from its top down."""

    bottom: float
    top: float
    points: list[tuple[int, int, int, int]]  # the night; the y of its slope and its interval's ends


def trend(trail: Trail) -> Trend | None:
    """The scale ends on hundredths, so that its labels are exact."""
    fits = [(i, c.slope or 0.0, *c.interval) for i, c in enumerate(trail) if c and c.interval]
    if not fits:
        return None
    values = [value for fit in fits for value in fit[1:]]
    bottom, top = math.ceil(100 * min(values)) - 1, math.floor(100 * max(values)) + 1

    def y(value: float) -> int:
        return round(100 * (top - 100 * value) / (top - bottom))

    return Trend(bottom / 100, top / 100, [(i, y(a), y(b), y(c)) for i, a, b, c in fits])
