"""One result as a table to read, as a table to compute with, and as its raw runs."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..core.figure import Table
from ..core.runs import Runs
from ..core.standing import Span, Standing
from ..core.words import between, number, plus_minus, span
from ..result import Result
from .spreadsheet import as_cell, csv_text

FIT_HEADER = "group,runs,slope,low,high,verdict"
STANDING_HEADER = (
    "at,final,final_low,final_high,difference,difference_low,difference_high,ahead,since"
)
MOST_VALUES, FEWEST_CHECKPOINTS = 250_000, 40  # of the raw runs, which a log can have millions of


def rows_of(result: Result) -> dict[str, Result]:
    """Give a result for each group, and for each axis if there are several."""
    return {
        ", ".join(filter(None, [name, axis and f"in {axis}"])): part
        for name, group in result.groups.items()
        for axis, part in (group.parts or {"": group}).items()
    }


def tables_of(result: Result, is_for_paper: bool = False) -> list[Table]:
    """Give one table, or two if each group of a comparison has slopes along several axes.

    A table for a paper has only what fits one column.
    """
    if not any(member.standing for member in result.members):
        return [_slopes(result)]
    has_parts = any(member.parts for member in result.members)
    standings = _standings(result, not has_parts, is_for_paper)
    return [standings, *([_slopes(result)] if has_parts else [])]


def _slopes(result: Result) -> Table:
    fits = {
        ", ".join(filter(None, [name, place])): each
        for name, fit in rows_of(result).items()
        for place, each in (fit.slices or {"": fit}).items()
    }
    return _filled(
        {
            "Group": [*fits],
            "Runs": [between(fit.fewest_runs, fit.runs) * bool(fit.runs) for fit in fits.values()],
            "Slope": [_with_interval(fit.slope, fit.interval) for fit in fits.values()],
            "Window": [span(*fit.window) if fit.window else "" for fit in fits.values()],
            "Verdict": [fit.verdict or "" for fit in fits.values()],
        }
    )


def _filled(columns: dict[str, list[str]]) -> Table:
    """Leave out the columns that are empty."""
    filled = {name: cells for name, cells in columns.items() if any(cells)}
    return Table(list(filled), [list(row) for row in zip(*filled.values(), strict=True)])


def _standings(result: Result, has_slopes: bool, is_narrow: bool) -> Table:
    members = [(member, member.standing) for member in result.members if member.standing]
    first, standing = members[0]
    columns = {
        "Group": [member.name for member, _ in members],
        "Runs": [between(member.fewest_runs, member.runs) for member, _ in members],
        "Slope": [_with_interval(m.slope, m.interval) if has_slopes else "" for m, _ in members],
        f"Value at {number(standing.at)}": [
            _with_interval(each.final, each.final_interval) for _, each in members
        ],
        f"Difference from {first.name}": [
            _with_interval(each.difference, each.difference_interval) for _, each in members
        ],
        "Ahead": ["", *(_leader(each) for _, each in members[1:])],
        "Verdict": [member.verdict or "" for member, _ in members],
    }
    wide = ("Runs", f"Difference from {first.name}", "Ahead") if is_narrow else ()
    return _filled({name: cells for name, cells in columns.items() if name not in wide})


def _with_interval(value: float | None, interval: Span | None) -> str:
    return "" if value is None else plus_minus(value, interval)


def _leader(standing: Standing) -> str:
    if standing.since is None:
        return "cannot be told"
    return f"{standing.ahead}, from {number(standing.since)}"


def slopes_csv(result: Result) -> str:
    standings = {member.name: member.standing for member in result.members if member.standing}
    header = f"{FIT_HEADER},{STANDING_HEADER}" if standings else FIT_HEADER
    rows: list[list[Any]] = [header.split(",")]
    for name, group in result.groups.items():
        more = _standing_cells(standings[name]) if standings else []
        for label, fit in rows_of(group).items():
            ends = fit.interval or ("", "")
            rows.append([as_cell(label), fit.runs, fit.slope, *ends, fit.verdict, *more])
    return csv_text(rows)


def _standing_cells(each: Standing) -> list[Any]:
    final, difference = (
        ends or ("", "") for ends in (each.final_interval, each.difference_interval)
    )
    ahead = as_cell(each.ahead or "")
    return [each.at, each.final, *final, each.difference, *difference, ahead, each.since]


def runs_csv(result: Result) -> tuple[str, bool]:
    """Write a row for each value, and say whether some had to be left out."""
    groups = {name: group.measured for name, group in result.groups.items() if group.measured}
    total = sum(runs.values.size for runs in groups.values())
    thinned = {name: _thinned(runs, MOST_VALUES / total) for name, runs in groups.items()}
    has_groups, rows = len(groups) > 1, []
    for name, runs in thinned.items():
        numbers, *columns = (column.tolist() for column in runs.columns().values())
        names = [as_cell(str(each)) for each in runs.names]
        cells = zip((names[run] if names else run for run in numbers), *columns, strict=True)
        rows += [(as_cell(name), *row) for row in cells] if has_groups else cells
    first = next(iter(groups.values()), None)
    axes = [as_cell(name) for name in first.axes] if first else []
    header = [*(["group"] if has_groups else []), "run", *axes, "value"]
    is_thinned = total > sum(runs.values.size for runs in thinned.values())
    return csv_text([header, *rows]), is_thinned


def _thinned(runs: Runs, share: float) -> Runs:
    """Keep this share of the values, by leaving out checkpoints and then, if need be, runs."""
    room, count = share * runs.values.size, max(FEWEST_CHECKPOINTS, int(share * len(runs.n)))
    if count < len(runs.n):
        kept = np.unique(np.geomspace(1, len(runs.n), count).round().astype(np.intp) - 1)
        runs = runs.at(kept)
    first = slice(max(1, int(room / runs.values[0].size)))
    return replace(runs, values=runs.values[first], names=runs.names[first])
