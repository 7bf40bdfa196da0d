"""The commands `fit` and `run`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .options import Fresh, Jobs, Json
from .terminal import print_json, print_table, print_text, progress_display

if TYPE_CHECKING:
    from ..fitting import Fits

DEFAULT_OUT = Path("ratecheck-fit")
EXIT_CODES = {"violated": 1, "inconclusive": 3}

Claim = Annotated[
    str | None, typer.Option(help="A rate such as 'O(n^-1/2)'. Else, only the slope.")
]
Statistic = Annotated[str, typer.Option(help="mean, geometric, median, or a quantile's level.")]
Floor = Annotated[float, typer.Option(help="A level at or below which the curve means nothing.")]
Out = Annotated[
    Path | None, typer.Option(help=f"For the figure. Default: {DEFAULT_OUT}, or none with --json.")
]


def _column(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="COL", help=f"The column of {what}.")


def fit(
    paths: Annotated[
        list[Path], typer.Argument(help="Tables, logs or folders.", metavar="PATH...")
    ],
    claim: Claim = None,
    x: Annotated[str | None, _column("checkpoints")] = None,
    y: Annotated[str | None, _column("errors")] = None,
    run: Annotated[str | None, _column("runs; several with commas, or 'file'")] = None,
    by: Annotated[str | None, _column("groups to compare; several with commas, or 'file'")] = None,
    statistic: Statistic = "mean",
    floor: Floor = 0.0,
    optimum: Annotated[float, typer.Option(help="The best value; errors are taken from it.")] = 0.0,
    maximize: Annotated[bool, typer.Option("--maximize", help="Values rise to it.")] = False,
    function: Annotated[
        str | None, typer.Option(metavar="MODULE:NAME", help="The true value of a logged point.")
    ] = None,
    planned_stops: Annotated[
        bool, typer.Option("--planned-stops", help="Short runs were meant to stop early.")
    ] = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Fit the slope of runs that were made elsewhere."""
    from ..fitting import fit_rate
    from ..runner.user_code import import_object

    with redirect_stdout(sys.stderr):
        fits = fit_rate(
            paths,
            claim,
            x=x,
            y=y,
            run=run,
            by=by,
            statistic=_level(statistic),
            function=import_object(function) if function else None,
            optimum=optimum,
            maximize=maximize,
            floor=floor,
            planned_stops=planned_stops,
        )
    _finish(fits, out, as_json)


def run(
    algorithm: Annotated[
        str,
        typer.Argument(metavar="MODULE:FACTORY", help="Or a name such as CLOP or nevergrad:TBPSA."),
    ],
    problem: Annotated[str, typer.Option(help="Such as sphere:d=2,p=2,c=0.5, or MODULE:NAME.")],
    budget: Annotated[float, typer.Option(help="Evaluations in each run.")],
    runs: int = 30,
    seed: int = 0,
    claim: Claim = None,
    measure: Annotated[
        str, typer.Option(help="simple-regret, distance or cumulative-regret.")
    ] = "simple-regret",
    statistic: Statistic = "mean",
    floor: Floor = 0.0,
    time_limit: Annotated[float, typer.Option(help="Seconds for each run.")] = 600,
    start: Annotated[int, typer.Option(help="The first checkpoint.")] = 10,
    jobs: Jobs = None,
    fresh: Fresh = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Run an optimiser on a problem, and fit its slope."""
    from ..running import run_rate

    with redirect_stdout(sys.stderr), progress_display() as progress:
        fits = run_rate(
            algorithm,
            problem,
            budget,
            claim,
            runs=runs,
            seed=seed,
            measure=measure,
            statistic=_level(statistic),
            time_limit=time_limit,
            start=start,
            jobs=jobs,
            fresh=fresh,
            progress=progress,
            floor=floor,
        )
    _finish(fits, out, as_json)


def _level(statistic: str) -> str | float:
    return float(statistic) if statistic.replace(".", "", 1).isdecimal() else statistic


def _finish(fits: "Fits", out: Path | None, as_json: bool) -> None:
    if out := out or (None if as_json else DEFAULT_OUT):
        fits.save(out)
    if as_json:
        print_json(fits.as_json())
    else:
        from ..report.fits import fits_table

        if len(fits.groups) > 1:
            table = fits_table(fits)
            print_table(table.header, table.rows)
        for name, each in fits.groups.items():
            print_text(
                f"\n{name}" * bool(name),
                *each.notes,
                f"{each.verdict or 'estimate'}: {each.reason}",
            )
        print_text(f"\nFigure and tables: {out}")
    raise typer.Exit(EXIT_CODES.get(fits.verdict or "", 0) if fits.claim else 0)
