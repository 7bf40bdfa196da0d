"""junit.xml, for CI services. An inconclusive claim is skipped, so that it never shows green."""

from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from ..core.stored import Results, family_of
from ..core.words import sentences
from .overview import change_text, command, outcome, verdict_text
from .text import printable

_TAGS = {"unexpected": "failure", "error": "error", "inconclusive": "skipped"}
_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


class _Case(NamedTuple):
    id: str
    tag: str | None  # None if it passed
    message: str
    details: dict[str, str]


def junit(results: Results) -> bytes:
    cases = list(_cases(results))
    totals = _counts(cases) | {"time": f"{results.provenance.seconds:.1f}"}
    del totals["skipped"]  # Jenkins's schema allows it only in a suite
    suites = Element("testsuites", {"name": "ratecheck"} | totals)
    for family in dict.fromkeys(family_of(case.id) for case in cases):
        members = [case for case in cases if family_of(case.id) == family]
        suite = SubElement(suites, "testsuite", {"name": family} | _counts(members))
        for case in members:
            element = SubElement(suite, "testcase", classname=family, name=case.id)
            message = printable(case.message).replace("\n", " ")
            if case.tag:
                details = case.details | {"Reproduce": command(results, case.id)}
                lines = [case.message, "", *(f"{name}: {text}" for name, text in details.items())]
                SubElement(element, case.tag, message=message).text = printable("\n".join(lines))
            else:
                SubElement(element, "system-out").text = message
    indent(suites)
    return tostring(suites, encoding="utf-8", xml_declaration=True)


def _counts(cases: list[_Case]) -> dict[str, str]:
    tags = [case.tag for case in cases]
    return {"tests": str(len(tags))} | {name: str(tags.count(tag)) for name, tag in _COUNTS.items()}


def _cases(results: Results) -> Iterator[_Case]:
    for claim in results.claims:
        changes = [f"{change_text(c)}. {c.words}" for c in results.changes_of(claim.id)]
        details = {
            "Claim": claim.statement,
            "Source": claim.source,
            "Expected": claim.expected,
        }
        if claim.control:
            words = sentences(claim.control_statement, claim.control_reason)
            details[f"Control ({claim.control})"] = words
        message = sentences(*changes, f"{verdict_text(claim)}: {claim.reason}")
        yield _Case(claim.id, "failure" if changes else _TAGS.get(outcome(claim)), message, details)
    for exhibit in results.crashed:
        message = f"could not be made: {exhibit.error}"
        yield _Case(exhibit.id, "error", message, {"Title": exhibit.title})
