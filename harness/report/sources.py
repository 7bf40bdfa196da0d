"""An index from each cited work, and each theorem in it, to the claims that check it."""

import re
from collections.abc import Iterable, Iterator

from ..core.stored import ClaimRecord

_NAME = r"[^\W\d_a-z][\w'’-]*"
_WORK = re.compile(rf"\b({_NAME}(?:(?:,? and |,? & |,? ){_NAME})*(?: et al\.)? \(\d{{4}}[a-z]?\))")
_KINDS = (
    "Theorem",
    "Proposition",
    "Corollary",
    "Lemma",
    "Algorithm",
    "Eq",
    "Table",
    "Figure",
    "Section",
)
_NUMBER = r"(?:[A-Z]\.?)?\d+(?:\.\d+)*"
_PLACE = re.compile(rf"\b((?i:{'|'.join(_KINDS)}))s?\.? ({_NUMBER}(?:(?:, | and | to ){_NUMBER})*)")
IN_GENERAL = "In general"


def citations(source: str) -> Iterator[tuple[str, str]]:
    """Give pairs such as ("Rolet (2010)", "Theorem 2").

    A source without a year is a work by itself.
    """
    before, *rest = _WORK.split(source)
    if not rest:
        yield source, IN_GENERAL
    for work, after in zip(rest[::2], rest[1::2], strict=True):
        places = [
            f"{kind.capitalize()} {number}"
            for kind, numbers in _PLACE.findall(f"{before}; {after}")
            for number in re.split(", | and ", numbers)
        ]
        yield from ((work, place) for place in dict.fromkeys(places or [IN_GENERAL]))
        before = ""


def by_source(claims: Iterable[ClaimRecord]) -> dict[str, dict[str, list[ClaimRecord]]]:
    """The most cited work comes first, and in each work the theorems."""
    works: dict[str, dict[str, list[ClaimRecord]]] = {}
    for claim in claims:
        for work, place in citations(claim.source):
            works.setdefault(work, {}).setdefault(place, []).append(claim)
    order = sorted(works, key=lambda work: -sum(map(len, works[work].values())))
    return {work: {p: works[work][p] for p in sorted(works[work], key=_rank)} for work in order}


def _rank(place: str) -> tuple[int, list[int]]:
    kind = len(_KINDS) if place == IN_GENERAL else _KINDS.index(place.split()[0])
    return kind, [int(digits) for digits in re.findall(r"\d+", place)]
