"""From a sheet, long or wide, to the long table of each quantity in it."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.thresholds import MIN_RUNS
from .columns import Columns, columns_of, is_unnamed, refuse_doubtful_axis
from .header import is_number
from .matrices import counted_checkpoints, read_matrix
from .names import BOOKKEEPING, PRECISIONS, SUMMARIES, kinds_of, plain, reads_as_error
from .restarts import forward
from .sheet import FAILED_CELLS, Sheet, as_numbers
from .table import AXIS, OTHER, STATED, Choices, Table, constant, identities, renamed

SAMPLED_ROWS = 5000  # enough to see that a column changes too often to be a setting


def read_table(sheet: Sheet, choices: Choices, *notes: str, **facts: Any) -> list[Table]:
    """A tool's reader says how it read the sheet, and adds the facts that its format states."""
    columns, said = columns_of(sheet, choices), [*notes]
    frame = _filled_rows(sheet, columns, said)
    refuse_doubtful_axis(sheet, frame, columns, choices)
    doubtful = columns.unused if sheet.doubtful is None else {*sheet.doubtful} & {*columns.unused}
    others = [c for c in doubtful if c not in sheet.settings and _may_be_setting(frame[c])]
    if columns.axes and not (choices.by or columns.runs):
        schemes = [c for c in others if _names_schemes(sheet, frame[c], frame[columns.axes[0]])]
        columns = replace(columns, groups=[*columns.groups, *schemes])
    cells = {"group": identities(frame, columns.groups), "run": identities(frame, columns.runs)}
    cells |= {AXIS + axis: sheet.checkpoints(frame[axis]) for axis in columns.axes[1:]}
    cells |= {OTHER + c: identities(frame, [c]) for c in others}
    for column in (c for c in sheet.settings if c in columns.unused):
        names = identities(frame, [column])  # pandas writes 1 as 1.0 beside an empty cell
        cells[STATED + column] = renamed(names, lambda name: name.removesuffix(".0"))
    facts = {"naming": "shared" if columns.runs else "none", "grouped_by": columns.groups} | facts
    rows = pd.DataFrame(cells, frame.index)
    table = Table(sheet.name, rows, ("n", "value"), [*said, f"Columns: {columns}."], **facts)
    if columns.is_matrix:
        return [_against_size(read_matrix(sheet, frame, columns, table, choices))]
    tables = [_curves(sheet, frame, columns, table, y, choices) for y in columns.values]
    if not (tables := [_against_size(each) for each in tables if len(each.rows)]):
        raise ValueError(f"{sheet.name} has no value in {', '.join(columns.values)}")
    return tables


def _curves(
    sheet: Sheet, frame: Any, columns: Columns, table: Table, y: str, choices: Choices
) -> Table:
    rows, is_logged = table.rows, _is_logged(sheet, frame, columns, y)
    if not is_logged.all():
        rows, frame = rows[is_logged], frame[is_logged]
    if columns.axes:
        x, n = columns.axes[0], sheet.checkpoints(frame[columns.axes[0]])
    else:
        x, n = counted_checkpoints(rows, choices)
    for step in () if columns.runs else {*sheet.find(["step", "global_step"])} - {x}:
        if np.any(np.diff(n) == 0) and np.all(np.diff(sheet.numbers(frame[step])) > 0):
            raise ValueError(f"it is one run, with several rows for each {x}. Give --x {step}.")
    rows = rows.assign(n=n, value=sheet.numbers(frame[y]))
    if len(columns.values) > 1:
        rows["group"] = renamed(rows["group"].array, lambda name: f"{name}, {y}".removeprefix(", "))
    return replace(table, rows=rows, labels=(x, y if len(columns.values) == 1 else "value"))


def _against_size(table: Table) -> Table:
    if plain(table.labels[0]) not in PRECISIONS:
        return table
    if not table.rows.n.all():
        raise ValueError(f"{table.source}, column {table.labels[0]!r}: a precision cannot be 0")
    rows = table.rows.assign(n=1 / table.rows.n)
    return replace(table, rows=rows, labels=("1/eps", table.labels[1]))


def _filled_rows(sheet: Sheet, columns: Columns, notes: list[str]) -> Any:
    """Load every column, without empty rows and rows of totals."""
    numbers, named = {*columns.axes, *columns.values}, {*columns.runs, *columns.groups}
    frame = sheet.load(typed := {*named, *sheet.settings} & {*sheet.columns} - numbers)
    is_left = frame[[*numbers]].isna().to_numpy().all(axis=1)
    for column in typed if is_left.any() else ():  # R writes an empty row as NA in every cell
        is_left &= (frame[column].isna() | frame[column].isin(FAILED_CELLS)).to_numpy()
    # In a first column of other words, "mean" and "median" may be the methods.
    first = frame.columns[0]
    is_index = is_unnamed(first) or any(map(is_number, frame[first][:1]))
    for column in {*columns.axes[:1], *columns.runs, *[first] * is_index} & {*frame}:
        texts = () if pd.api.types.is_numeric_dtype(frame[column]) else frame[column].unique()
        words = [cell for cell in texts if str(cell).strip(" :").casefold() in SUMMARIES]
        if words and column not in columns.groups:
            is_left = is_left | frame[column].isin(words).to_numpy()
            notes.append(f"In {sheet.name}, rows of totals or means were left out.")
    if is_left.all():
        raise ValueError(f"{sheet.name} has no rows below its header")
    frame = frame[~is_left] if is_left.any() else frame
    for column in {*columns.runs} & typed:
        sheet.refuse(frame[column], frame[column].isna(), "names no run")
    return frame.assign(file=constant(sheet.name, len(frame))) if named - {*frame} else frame


def _may_be_setting(cells: Any) -> bool:
    head = cells.iloc[:SAMPLED_ROWS]
    is_steady = head.astype(str).nunique() <= max(MIN_RUNS, len(head) / 2)
    return is_steady and not BOOKKEEPING.fullmatch(plain(cells.name))


def _names_schemes(sheet: Sheet, cells: Any, checkpoints: Any) -> bool:
    """Say whether a column has a few words, which change only where n starts again."""
    codes, words = pd.factorize(cells.astype(str))
    if not (1 < len({*kinds_of(words).values()}) < MIN_RUNS and as_numbers(words).isna().any()):
        return False
    return bool(np.all(np.diff(forward(sheet.numbers(checkpoints)))[np.diff(codes) != 0] < 0))


def _is_logged(sheet: Sheet, frame: Any, columns: Columns, y: str) -> Any:
    """Mark all rows but those in which another metric was logged, and this one was not."""
    is_empty, is_elsewhere = frame[y].isna().to_numpy(), np.full(len(frame), sheet.is_sparse)
    if sheet.marks_failures or not (is_empty.any() and columns.axes):
        return frame[[y, *columns.axes]].notna().to_numpy().all(axis=1) | (not sheet.marks_failures)
    for column in (*columns.unused, *columns.values):
        is_filled = (values := as_numbers(frame[column])).notna().to_numpy()
        # Unlike a clock, a metric is missing from rows that have y. An exit code is whole.
        is_metric = reads_as_error(column) or bool((values % 1 > 0).any())
        takes_turns = 2 * np.sum(is_filled & ~is_empty) < max(np.sum(~is_empty), np.sum(is_filled))
        is_elsewhere |= is_filled & (is_metric and takes_turns)
    # Where a value is overdue in every run, they have all failed.
    ranks = np.unique(forward(sheet.numbers(frame[columns.axes[0]])), return_inverse=True)[1]
    logged = np.unique(ranks[~is_empty])
    is_overdue = ranks >= logged[-1] + np.diff(logged).max() if len(logged) > 1 else False
    return ~(is_empty & is_elsewhere) | is_overdue
