"""The commands `fit` and `run`."""

import shlex
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout, suppress
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .options import Fresh, Jobs, Json
from .rate_flags import with_rate_flags
from .terminal import print_json, print_table, print_text, print_verdict

if TYPE_CHECKING:
    from ..result import Result

DEFAULT_OUT = Path("ratecheck-fit")
EXIT_CODES = {"violated": 1, "inconclusive": 3}

Claim = Annotated[str | None, typer.Option(help="A rate such as 'O(n^-1/2)'. Else, it is named.")]
Out = Annotated[
    Path | None, typer.Option(help=f"For the figure. Default: {DEFAULT_OUT}, or none with --json.")
]
Width = Annotated[
    float | None, typer.Option(metavar="INCHES", help="The figure's width, such as 3.25.")
]


def _column(what: str) -> typer.models.OptionInfo:
    return typer.Option(metavar="COL", help=f"The column of {what}.")


@with_rate_flags
def fit(
    paths: Annotated[
        list[Path], typer.Argument(help="Tables, logs or folders.", metavar="PATH...")
    ],
    claim: Claim = None,
    x: Annotated[str | None, _column("checkpoints; for several axes, several with commas")] = None,
    y: Annotated[str | None, _column("errors; several with commas get a slope each")] = None,
    run: Annotated[str | None, _column("runs; several with commas, or 'file'")] = None,
    by: Annotated[
        str | None, _column("groups to compare; several with commas, 'file', or 'none'")
    ] = None,
    runs_in: Annotated[
        str | None, typer.Option(metavar="rows|columns", help="Which way the runs lie in a matrix.")
    ] = None,
    checkpoints: Annotated[
        str | None,
        typer.Option(
            metavar="N,N,N",
            help="If the file has none: 10,100,1000 or 1,1/2,1/4,... or 10:1e5 or first.",
        ),
    ] = None,
    restarts: Annotated[
        str | None, typer.Option(metavar="runs|resumed", help="What it means where n falls back.")
    ] = None,
    maximize: Annotated[
        bool | None,
        typer.Option(
            "--maximize/--minimize", help="Whether values rise to the optimum.", show_default=False
        ),
    ] = None,
    function: Annotated[
        str | None, typer.Option(metavar="MODULE:NAME", help="The true value of a logged point.")
    ] = None,
    out: Out = None,
    width: Width = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Fit the slope of runs that were made elsewhere."""
    from ..readers.fitting import fit_rate
    from ..runner.user_code import import_object

    out = _checked_folder(out, as_json, width, paths)
    with redirect_stdout(sys.stderr):
        result = fit_rate(
            paths,
            claim,
            x=x,
            y=y,
            run=run,
            by=by,
            function=import_object(function) if function else None,
            maximize=maximize,
            runs_in=runs_in,
            restarts=restarts,
            checkpoints=checkpoints,
            **options,
        )
    _finish(result, out, width, as_json)


@with_rate_flags
def run(
    algorithms: Annotated[
        list[str],
        typer.Argument(
            help="Such as UCB, UCB:p=0.1, mine:Sgd:step=0.5 or nevergrad:TBPSA. Several are "
            "compared with the first.",
            metavar="ALGORITHM...",
        ),
    ],
    problem: Annotated[
        str,
        typer.Option(help="Such as sphere:d=2, arms:k=5,gap=0.1, separator:d=4 or MODULE:NAME."),
    ],
    budget: Annotated[float, typer.Option(help="The steps of each run.")],
    over: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=V,V,...", help="A further axis, such as k=2,4,8. May be repeated."
        ),
    ] = None,
    worst: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=LOW..HIGH",
            help="An option in which to search for the hardest instance, such as gap=0.01..0.5 or "
            "noise=gaussian,uniform. May be repeated.",
        ),
    ] = None,
    runs: Annotated[
        str, typer.Option(metavar="N|auto", help="With auto, it runs until the claim is decided.")
    ] = "30",
    seconds: Annotated[float, typer.Option(help="The time that --runs auto may take.")] = 60,
    cost: Annotated[
        str | None,
        typer.Option(help="What a run costs, such as n^2, for --runs auto."),
    ] = None,
    seed: int = 0,
    claim: Claim = None,
    measure: Annotated[
        str | None, typer.Option(help="One of the problem's scores. Default: its first.")
    ] = None,
    time_limit: Annotated[float, typer.Option(help="Seconds for each run.")] = 600,
    start: Annotated[int, typer.Option(help="The first checkpoint.")] = 10,
    jobs: Jobs = None,
    fresh: Fresh = False,
    out: Out = None,
    width: Width = None,
    as_json: Json = False,
    **options: Any,
) -> None:
    """Run algorithms on a problem, fit their slopes, and compare them."""
    from ..runner.progress import progress_display
    from ..runner.running import run_rate
    from ..runner.workers import fork_workers

    out = _checked_folder(out, as_json, width)
    fork_workers(jobs)
    with redirect_stdout(sys.stderr), progress_display() as progress:
        result = run_rate(
            algorithms if len(algorithms) > 1 else algorithms[0],
            problem,
            budget,
            claim,
            over=_axes(over or []),
            worst=_instances(worst) if worst else None,
            runs=_count_or_auto(runs),
            seconds=seconds,
            cost=cost,
            seed=seed,
            measure=measure,
            time_limit=time_limit,
            start=start,
            jobs=jobs,
            fresh=fresh,
            progress=progress,
            **options,
        )
    _finish(result, out, width, as_json)


def _axes(settings: list[str]) -> dict[str, list[float]]:
    axes = {}
    for setting in settings:
        name, _, values = (part.strip() for part in setting.partition("="))
        try:
            axes[name] = [float(Fraction(value)) for value in values.split(",")]
        except (ValueError, ArithmeticError):
            raise ValueError(f"--over must look like k=2,4,8, not {setting!r}") from None
    if len(axes) < len(settings):
        raise ValueError("--over names an axis twice")
    return axes


def _instances(settings: list[str]) -> dict[str, Any]:
    def value(text: str) -> Any:
        with suppress(ValueError):
            return int(text) if text.strip().isdigit() else float(text)
        return text.strip()

    space = {}
    for setting in settings:
        name, _, given = setting.partition("=")
        items = [*map(value, given.split(".." if ".." in given else ","))]
        if "" in items or (".." in given and any(isinstance(each, str) for each in items)):
            raise ValueError(f"--worst must look like gap=0.01..0.5 or noise=a,b, not {setting!r}")
        space[name.strip()] = tuple(items) if ".." in given else items
    return space


def _count_or_auto(text: str) -> Any:
    try:
        return "auto" if text.lower() == "auto" else float(text)
    except ValueError:
        raise ValueError(f"--runs must be a whole number or auto, not {text!r}") from None


def _checked_folder(
    out: Path | None, as_json: bool, width: float | None, inputs: Sequence[Path] = ()
) -> Path | None:
    if out is None and width is None and as_json:
        return None
    from ..report.fit_files import check_fit_folder, require_width

    require_width(width)
    check_fit_folder(out := out or DEFAULT_OUT, inputs)
    return out


def _finish(result: "Result", out: Path | None, width: float | None, as_json: bool) -> None:
    if as_json:
        print_json(result.as_json())
    else:
        _print_result(result)
    # Drawing takes as long as all the rest, so it comes last. Time may end before any run does.
    if out and result.panels:
        replace(result, command=shlex.join(["ratecheck", *sys.argv[1:]])).save(out, width)
        if not as_json:
            print_text(f"\nSaved in {out}")
    raise typer.Exit(EXIT_CODES.get(result.verdict or "", 0) if result.claim else 0)


def _print_result(result: "Result") -> None:
    from ..report.glance import closing_lines, of_groups
    from ..report.result_tables import tables_of

    texts = of_groups(result) if result.members else [repr(result)]
    for text, each in zip(texts, result.groups.values(), strict=True):
        print_verdict(text, each.verdict)
    if result.members:
        print()
        for table in tables_of(result):
            print_table(table.header, table.rows)
        print_text(*closing_lines(result))
