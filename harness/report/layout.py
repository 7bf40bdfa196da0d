"""Where a report keeps each figure and table."""

from ..core.figure import Panel, Table
from ..core.stored import ClaimRecord, Results, file_stem
from .overview import claims_table

PAGES = ("index.html", "summary.md", "junit.xml")
SHAPES = {
    "svg": "figures/{}.svg",
    "pdf": "figures/{}.pdf",
    "paper": "paper/{}.pdf",
    "tex": "tables/{}.tex",
    "csv": "tables/{}.csv",
}


def file_name(identifier: str, kind: str) -> str:
    return SHAPES[kind].format(file_stem(identifier))


def own_panels(claim: ClaimRecord) -> list[Panel]:
    """Give a claim's panels without those of its control, or of a second run."""
    return [
        panel
        for panel in claim.panels
        if panel.title.startswith(("Claim", "As ")) and not panel.title.startswith("As found")
    ]


def tables_of(results: Results) -> dict[str, Table]:
    tables = {exhibit.id: exhibit.table for exhibit in results.exhibits if exhibit.table}
    return tables | {"claims": claims_table(results.claims)}
