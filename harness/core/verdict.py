"""The three verdicts, and why one can be inconclusive."""

from enum import StrEnum


class _Word(StrEnum):
    def __repr__(self) -> str:
        return repr(self.value)


class Verdict(_Word):
    CONSISTENT = "consistent"
    VIOLATED = "violated"
    INCONCLUSIVE = "inconclusive"


class Cause(_Word):
    """Why there is no decided verdict. docs/verdicts.md says what to do about each."""

    TOO_FEW_RUNS = "too-few-runs"
    NOISE = "noise"
    RARE_RUNS = "rare-runs"
    SHORT_RANGE = "short-range"
    RANGE_CUT = "range-cut"
    DRIFT = "drift"
    ROUGH = "rough"
    GREY_ZONE = "grey-zone"
    BLIND_ZONE = "blind-zone"
    CENSORED = "censored"
    TIE = "tie"
    WEAK_CONTROL = "weak-control"
    UNCONFIRMED = "unconfirmed"
    ERROR = "error"


WORST_FIRST = (Verdict.VIOLATED, Verdict.INCONCLUSIVE, Verdict.CONSISTENT, None)
