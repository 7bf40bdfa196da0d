"""Matrices, whose checkpoints and whose direction the file or the user must state."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from ..core.runs import Floats
from .columns import NUMBERED, Columns, is_unnamed
from .names import AXES, RUN_NUMBER, plain
from .sheet import Sheet, as_numbers
from .table import Choices, Table

HOW = (
    "Give --checkpoints with their values, as 10,100,1000; with the first three, as 1,2,3,... or "
    "1,1/2,1/4,...; with the ends of a geometric grid, as 10:1e5; or as first, if they stand in "
    "the first row or column."
)


def checkpoints_of(given: Any, count: int) -> Floats:
    """Read what --checkpoints says. A rule, unlike a list, gives as many as are needed."""
    text, steps = given if isinstance(given, str) else "", np.arange(count)
    try:
        cells = map(Fraction, text.removesuffix(",...").replace(":", ",").split(","))
        n = np.array([*map(float, cells if text else given)])
        with np.errstate(all="raise"):
            if ":" in text:
                n = np.geomspace(*n.reshape(2), num=count)
            elif text.endswith("...") and np.allclose(np.diff(n), n[2] - n[1], atol=0):
                n = n[0] + (n[1] - n[0]) * steps
            elif text.endswith("..."):
                is_geometric = np.allclose(n[1:] / n[:-1], n[1] / n[0])
                n = n[0] * (n[1] / n[0]) ** steps if is_geometric else n[:0]
    except (ValueError, TypeError, ArithmeticError, IndexError):
        n = np.zeros(0)
    if not (len(n) and np.all(np.isfinite(n) & (n >= 0)) and len(np.unique(n)) == len(n)):
        raise ValueError(f"{given!r:.60} gives no distinct checkpoints from 0 up. {HOW}")
    return n


def counted_checkpoints(rows: Any, choices: Choices) -> tuple[str, Floats]:
    """Give the rows of each curve the checkpoints in turn, and name their axis."""
    places = rows.groupby(["group", "run"], observed=True).cumcount().to_numpy()
    if len(n := checkpoints_of(choices.checkpoints, count := places.max(initial=0) + 1)) != count:
        raise ValueError(f"the longest curve has {count:,} rows, so it needs as many --checkpoints")
    return "h" if n[0] > n[-1] else "n", n[places]


def read_matrix(
    sheet: Sheet, frame: Any, columns: Columns, table: Table, choices: Choices
) -> Table:
    """`table` describes the rows of `frame`, and gets a row for each of its cells."""
    cells, rows = sheet.block(frame, columns.values), table.rows
    if columns.axes:
        way, x, n = "columns", columns.axes[0], sheet.checkpoints(frame[columns.axes[0]])
    else:
        way, n = _way_and_checkpoints(sheet, frame, columns, cells, choices)
        x = "h" if n[0] > n[-1] else "n"
    index = frame.iloc[:, 0].astype(str)  # pandas saves the rows' names in an unnamed first column
    if way == "columns":
        cells, names = cells.T, columns.values
        naming = "shared" if RUN_NUMBER.search(names[0]) else "local"
    elif columns.runs:
        names, naming = rows.run, "shared"
    elif is_unnamed(sheet.columns[0]) and index.is_unique and not index.str.isdecimal().all():
        names, naming = index, "unsure"
    else:
        names, naming = [*map(str, range(len(cells)))], "local"
    # Empty cells at a run's end are no rows, since it stopped there. If every run has gaps, each
    # was logged at steps of its own. What is empty in all runs may be a failure of all.
    is_filled = ~np.isnan(cells)
    is_kept = np.logical_or.accumulate(is_filled[:, ::-1], axis=1)[:, ::-1]
    is_kept = is_filled if np.all(np.any(is_kept & ~is_filled, axis=1)) else is_kept
    is_kept = is_kept | ~is_filled.any(axis=0) | ~is_filled.any(axis=1, keepdims=True)
    is_kept[0] &= columns.axes != [] or not np.allclose(cells[0], n, atol=0)  # that is no run
    (run, step), runs = np.nonzero(is_kept), pd.Categorical(names, [*dict.fromkeys(names)])
    rows = rows.iloc[run if way == "rows" else step]
    rows = rows.assign(run=runs[run], n=n[step], value=cells[is_kept])
    notes = [*table.notes, f"There is a run in each {way[:-1]}, with n from {n[0]:g} to {n[-1]:g}."]
    return replace(table, rows=rows, labels=(x, "value"), notes=notes, naming=naming)


def _way_and_checkpoints(
    sheet: Sheet, frame: Any, columns: Columns, cells: Floats, choices: Choices
) -> tuple[str, Floats]:
    lines, given = {"rows": cells[0], "columns": cells[:, 0]}, choices.checkpoints
    ways = [way for way, line in lines.items() if len(line) > 1]
    if columns.runs not in ([], ["file"]) or RUN_NUMBER.search(columns.values[0]):
        ways = ["columns" if RUN_NUMBER.search(columns.values[0]) else "rows"]
    if given is None or str(given) == "first":
        # The header or the index may hold them, unless it only counts from 0 or names variables.
        found = [NUMBERED.findall(column)[0] for column in columns.values if sheet.has_header]
        header = [number for word, number, _ in found if plain(word) in {"", *AXES}]
        header = sheet.numbers(pd.Series(header, [1] * len(header), object, "header"))
        index = as_numbers(frame.iloc[:, 0]).dropna() if is_unnamed(sheet.columns[0]) else []
        stated = {"rows": header, "columns": np.array(index, float)}
        stated = {way: n for way, n in stated.items() if np.any(n != range(len(n)))}
        is_plain = len(ways) > 1 and [*stated] == ["rows"] and np.any(np.diff(header) != 1)
        ways, stated = ["rows"] if is_plain else ways, lines | stated if given else stated
    else:
        tried = [choices.runs_in] if choices.runs_in else ways
        stated = {way: checkpoints_of(given, len(lines[way])) for way in tried}
    fitting = [way for way in stated if len(stated[way]) == len(lines[way])]
    ways = [way for way in ways if given is None or way in fitting] or ways[:1]
    (height, width), ways = cells.shape, [choices.runs_in] if choices.runs_in else ways
    found = f"{sheet.name} holds {height:,} rows of {width:,} numbers"
    if len(ways) != 1:
        raise ValueError(
            f"{found}, and the runs could lie either way. Give --runs-in rows for {height:,} runs, "
            f"or --runs-in columns for {width:,}. If the columns are different curves, number "
            f"them, as in --x 1 --y 2,3. {'' if fitting else HOW}"
        )
    if ways[0] not in fitting:
        raise ValueError(f"{found}, and no checkpoints that fit them. {HOW}")
    return ways[0], checkpoints_of(stated[ways[0]], 0)
