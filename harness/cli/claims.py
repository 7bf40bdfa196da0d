"""The commands `list`, `verify` and `report`."""

import secrets
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .terminal import print_json, print_table, progress_display

if TYPE_CHECKING:
    from ..results import Results

DEFAULT_OUT = Path("ratecheck-report")
COLOURS = {"inconclusive": "yellow", "unexpected": "bold red", "error": "bold red"}


class Profile(StrEnum):
    QUICK = "quick"
    NIGHTLY = "nightly"


Patterns = Annotated[
    list[str] | None,
    typer.Argument(help="Globs over claim ids, such as 'reda/*'.", metavar="[PATTERN]..."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
Jobs = Annotated[
    int | None, typer.Option(min=1, max=1024, help="Worker processes. Default: one for each core.")
]


def list_claims(patterns: Patterns = None, as_json: Json = False) -> None:
    """List the claims."""
    from ..claims.catalogue import Catalogue, built_in_modules

    catalogue = Catalogue.of(built_in_modules(), Profile.NIGHTLY).select(patterns or [])
    claims = [
        {
            "id": claim.id,
            "kind": claim.check.kind,
            "profile": Profile.NIGHTLY if claim.nightly else Profile.QUICK,
            "expected": claim.expected,
            "source": claim.source,
            "statement": claim.statement,
        }
        for claim in catalogue.claims
    ]
    if as_json:
        print_json({"claims": claims})
    else:
        columns = ["id", "kind", "profile", "expected", "source"]
        rows = [[claim[column] for column in columns] for claim in claims]
        print_table([column.capitalize() for column in columns], rows)


def verify(
    patterns: Patterns = None,
    profile: Annotated[
        Profile, typer.Option(help="Nightly has more claims and runs.")
    ] = Profile.QUICK,
    seed: Annotated[
        int | None, typer.Option(min=0, help="Default: 0, or a fresh one for the nightly profile.")
    ] = None,
    jobs: Jobs = None,
    out: Annotated[Path, typer.Option(help="The report's folder.")] = DEFAULT_OUT,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 3 if inconclusive.")] = False,
) -> None:
    """Run the claims' experiments, judge them and write the report."""
    from ..claims.catalogue import Catalogue, built_in_modules
    from ..report.write import require_writable, write_report
    from ..runner.workers import Workers
    from ..verify import verify as verify_catalogue

    catalogue = Catalogue.of(built_in_modules(), profile).select(patterns or [])
    require_writable(out)
    if seed is None:
        seed = secrets.randbelow(10**9) if profile == Profile.NIGHTLY else 0
    with progress_display() as progress, Workers(jobs, progress) as workers:
        results = verify_catalogue(catalogue, profile, seed, workers)
        write_report(results, out, workers)
    _print_results(results, out)
    raise typer.Exit(results.exit_code(strict))


def report(
    results_file: Annotated[Path, typer.Argument(metavar="RESULTS.json")],
    out: Annotated[
        Path | None, typer.Option(help="The report's folder. Default: that of the file.")
    ] = None,
) -> None:
    """Draw the report again from stored results."""
    from ..report.write import write_report
    from ..results import load_results
    from ..runner.workers import Workers

    results, out = load_results(results_file), out or results_file.parent
    with progress_display() as progress, Workers(None, progress) as workers:
        write_report(results, out, workers)
    _print_results(results, out)


def _print_results(results: "Results", out: Path) -> None:
    from ..report import overview

    table = overview.claims_table(results.claims)
    styles = [COLOURS.get(overview.outcome(claim), "") for claim in results.claims]
    print_table(table.header, table.rows, styles)
    for claim in results.claims:
        if claim.status != "as expected":
            print(f"\n{claim.id} is {overview.verdict_text(claim)}. {claim.reason}")
    for exhibit in results.exhibits:
        if exhibit.error:
            print(f"\n{exhibit.id} could not be made: {exhibit.error}")
    print(f"\n{overview.headline(results)}\n{overview.run_text(results)}")
    print(f"Report: {out / 'index.html'}")
