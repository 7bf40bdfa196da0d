"""The commands `list`, `verify` and `report`."""

import sys
from contextlib import nullcontext
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.paths import without_folders
from .options import Fresh, Jobs, Json, ResultsFile
from .terminal import print_json, print_table, print_text

if TYPE_CHECKING:
    from ..core.stored import Results

DEFAULT_OUT = Path("ratecheck-report")
COLOURS = {"inconclusive": "yellow", "unexpected": "bold red", "error": "bold red"}


class Profile(StrEnum):
    QUICK = "quick"
    NIGHTLY = "nightly"


Patterns = Annotated[
    list[str] | None,
    typer.Argument(help="Globs over claim ids, such as 'reda/*'.", metavar="[PATTERN]..."),
]
ClaimsFile = Annotated[
    Path | None, typer.Option("--claims", metavar="FILE.py", help="Use this file's claims instead.")
]


def list_claims(
    patterns: Patterns = None, claims_file: ClaimsFile = None, as_json: Json = False
) -> None:
    """List the claims."""
    from ..claims.catalogue import load_catalogue

    catalogue = load_catalogue(claims_file, Profile.NIGHTLY).select(patterns or [])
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
    claims_file: ClaimsFile = None,
    baseline: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Earlier results to compare with.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    fresh: Fresh = False,
) -> None:
    """Run the claims' experiments, judge them and write the report."""
    from ..claims.baseline import compare, load_baseline
    from ..claims.catalogue import load_catalogue
    from ..claims.verify import verify as verify_catalogue
    from ..report.write import check_report_folder, write_report
    from ..runner.cluster import Cluster
    from ..runner.progress import progress_display
    from ..runner.store import Store
    from ..runner.workers import Workers, fork_workers

    fork_workers(jobs)
    catalogue = load_catalogue(claims_file, profile).select(patterns or [])
    ids = [claim.id for claim in catalogue.claims]
    former = [old for claim in catalogue.claims for old in claim.replaces]
    earlier = load_baseline(baseline, profile, [*ids, *former]) if baseline else None
    check_report_folder(out, [*ids, *(exhibit.id for exhibit in catalogue.exhibits)])
    store = Store(fresh=fresh, claims_file=claims_file)
    draws_seed = seed is None and profile == Profile.NIGHTLY
    seed = store.open_seed() if draws_seed else seed or 0
    with progress_display() as progress, Workers(jobs, progress) as workers:
        print(f"Profile {profile}, seed {seed}", file=sys.stderr)
        with Cluster(scheduler, progress) if scheduler else nullcontext(workers) as engine:
            results = verify_catalogue(catalogue, profile, seed, engine, store)
        if baseline and earlier:
            comparison = compare(results, earlier, without_folders(baseline.as_posix()))
            results = results.model_copy(update={"comparison": comparison})
        write_report(results, out, partial(workers.map, "Drawing"))
    if draws_seed:
        store.close_seed()
    if store.reused:
        print(f"{store.reused:,} stored runs were reused.", file=sys.stderr)
    _print_results(results, out)
    raise typer.Exit(results.exit_code(strict))


def report(
    results_file: ResultsFile,
    out: Annotated[
        Path | None, typer.Option(help="The report's folder. Default: that of the file.")
    ] = None,
) -> None:
    """Draw the report again from stored results, and add its figures as PDF."""
    from ..core.stored import load_results
    from ..report.write import write_report
    from ..runner.progress import progress_display
    from ..runner.workers import Workers

    results, out = load_results(results_file), out or results_file.parent
    is_in_place = (out / "results.json").exists() and results_file.samefile(out / "results.json")
    with progress_display() as progress, Workers(None, progress) as workers:
        write_report(results, out, partial(workers.map, "Drawing"), is_in_place, has_pdfs=True)
    _print_results(results, out)


def _print_results(results: "Results", out: Path) -> None:
    from ..report import overview

    table = overview.claims_table(results.claims)
    styles = [COLOURS.get(overview.outcome(claim), "") for claim in results.claims]
    print_table(table.header, table.rows, styles)
    for claim in results.claims:
        if claim.status != "as expected":
            print_text(f"\n{claim.id} is {overview.verdict_text(claim)}. {claim.reason}")
    for exhibit in results.crashed:
        print_text(f"\n{exhibit.id} could not be made: {exhibit.error}")
    for change in results.changes:
        print_text(f"\n{change.id} is {overview.change_text(change)}. {change.words}")
    print(f"\n{overview.headline(results)}")
    print_text(overview.baseline_text(results), overview.run_text(results))
    print(f"Report: {out / 'index.html'}")
