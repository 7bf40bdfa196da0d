"""From a result to the record of it that a report stores."""

import hashlib
import re
from dataclasses import replace
from typing import Any

from ..core.figure import Panel
from ..core.paths import without_folders
from ..core.stored import ClaimRecord, Outcome, StoredCurve
from ..core.words import sentences
from ..publishing import for_publishing
from ..result import Result


def outcome_of(result: Result) -> Outcome:
    return result.verdict or "error"


def reason_of(result: Result) -> str:
    return without_folders(sentences(result.reason, *result.notes))


def titled_panels(result: Result, title: str) -> list[Panel]:
    return [
        replace(each, title=": ".join(filter(None, [title, each.title]))) for each in result.panels
    ]


def stored(result: Result) -> dict[str, Any]:
    """Give what `fit` would print as JSON, with the curves that a baseline compares."""
    result = for_publishing(result)
    parts = {name: stored(part) for name, part in result.parts.items()}
    # A timing's level depends on the machine, so only its verdict guards it.
    curve = None if result.is_timing else result.curve
    return result.as_json() | {"curve": curve and StoredCurve.of(curve), "parts": parts}


def id_of(family: str, name: str) -> str:
    """Make an id of any two texts. A checksum keeps those apart that lose a character."""

    def part(text: str, allowed: str, most: int) -> str:
        plain = re.sub(f"[^A-Za-z0-9{allowed}]+", "-", text).strip("_.-")
        if plain == text and len(text) <= most:
            return text
        return f"{plain[: most - 7]}-{hashlib.sha256(text.encode()).hexdigest()[:6]}".lstrip("-")

    return f"{part(family, '_-', 48)}/{part(name, '_.-', 70)}"


def record_of(result: Result, identifier: str, source: str, **about: Any) -> ClaimRecord:
    """Store a result that has no control. It is expected to hold, unless `about` says otherwise."""
    own = {
        "id": identifier,
        "kind": "rate" if result.claim else "check",
        "statement": f"The claim is {result.claim}." if result.claim else "A check with constants.",
        "source": source,
        "expected": "consistent",
        "reason": reason_of(result),
        "rate": result.claim,
        "panels": titled_panels(result, "Claim"),
        "is_open_ended": result.is_open_ended,
    }
    return ClaimRecord.model_validate(stored(result) | own | about)
