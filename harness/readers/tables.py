"""From a table, long or wide, to the records of each of its groups."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.arrays import MAX_SETTINGS
from ..checks.thresholds import MIN_RUNS
from .axis import refuse_rival_axis, refuse_wall_time
from .columns import Columns, columns_of, find, is_unnamed
from .kinds import kinds_of
from .names import PRECISIONS, RUNS, plain, reads_as_error
from .records import BEST_SO_FAR, Choices, Place, Records
from .restarts import falls_in
from .rows import checkpoints_in, identities_in, load_rows
from .sheet import Sheet, as_numbers
from .training import as_long_table
from .wide import from_table, numbered_columns, read_arrays, read_matrix

MAX_GROUPS = 100
SAMPLED_ROWS = 5000  # enough to see that a column has too many values to be a setting


def read_table(sheet: Sheet, choices: Choices) -> list[Records]:
    is_axis_given = bool(choices.x)
    if sheet.arrays:
        found, notes = read_arrays(sheet.name, sheet.arrays, choices), []
    else:
        sheet, choices, notes = as_long_table(sheet, choices)
        columns = columns_of(sheet, choices)
        found = (_read_curves if columns.axes else _read_matrices)(sheet, columns, choices, notes)
    for part, _ in [] if is_axis_given else found:
        refuse_wall_time(part)
    return [_finished(part, choices, [*notes, f"Columns: {words}."]) for part, words in found]


def _read_matrices(
    sheet: Sheet, columns: Columns, choices: Choices, notes: list[str]
) -> list[tuple[Records, str]]:
    numbered = numbered_columns(sheet, columns)
    frame = load_rows(sheet, replace(columns, values=numbered), notes)
    labels, groups, found = sorted({*columns.values} - {*numbered}), columns.groups, []
    for name, rows in _grouped(frame, groups):
        runs = identities_in(rows, columns.runs) if set(columns.runs) - {"file"} else None
        records, words = read_matrix(sheet, rows, numbered, runs, choices)
        doubts = _possible_settings(rows, labels)
        at = rows.index.get_indexer(records.lines) if doubts else None
        doubts = {name: cells[at] for name, cells in doubts.items()}
        words += f"; grouped by {', '.join(groups)}" if groups else ""
        found.append((replace(records, group=name, unused=doubts, grouped_by=(*groups,)), words))
    return found


def _read_curves(
    sheet: Sheet, columns: Columns, choices: Choices, notes: list[str]
) -> list[tuple[Records, str]]:
    frame, (x, *further) = load_rows(sheet, columns, notes), columns.axes
    used = {*columns.axes, *columns.values, *columns.runs, *columns.groups}
    unused = [column for column in sheet.columns if column not in used and not is_unnamed(column)]
    if not choices.x:
        refuse_rival_axis(sheet, frame, x, unused)
    if not (choices.by or columns.runs):
        columns = replace(columns, groups=[*columns.groups, *_schemes(sheet, frame, x, unused)])
    found = []
    for name, rows in _grouped(frame, columns.groups):
        for y in [None] if columns.are_values_runs else columns.values:
            group = ", ".join(filter(None, [name, y if len(columns.values) > 1 else ""]))
            logged = rows if y is None else _logged(sheet, rows, y, [*unused, *columns.values])
            for place, cell in _cells(sheet, logged, further) if len(logged) else ():
                records = _long(sheet, cell, columns, y) if y else _wide(sheet, cell, columns)
                doubts = _possible_settings(cell, unused if y else [])
                records = replace(records, group=group, grouped_by=(*columns.groups,))
                found.append((replace(records, place=place, unused=doubts), str(columns)))
    if not found:
        raise ValueError(f"{sheet.name} has no value in {', '.join(columns.values)}")
    return found


def _schemes(sheet: Sheet, frame: Any, x: str, unused: list[str]) -> list[str]:
    """The columns with a few words, which change only where the checkpoints start again."""
    texts = _possible_settings(frame, unused)
    falls = falls_in(sheet.numbers(frame[x])) if texts else []
    return [
        name
        for name, cells in texts.items()
        if 1 < len(cells.categories) < MIN_RUNS
        and len({*kinds_of(cells.categories).values()}) > 1
        and as_numbers(cells.categories).isna().any()
        and np.isin(np.flatnonzero(np.diff(cells.codes)) + 1, falls).all()
    ]


def _possible_settings(frame: Any, unused: list[str]) -> dict[str, Any]:
    head = frame.iloc[:SAMPLED_ROWS]

    def is_measured(column: str) -> bool:  # "norm" and "loss_fn" may also hold words
        return reads_as_error(column) and as_numbers(head[column].dropna()).notna().all()

    named = (column for column in unused if plain(column) not in RUNS and not is_measured(column))
    few = (column for column in named if head[column].astype(str).nunique() <= MAX_GROUPS)
    return {column: identities_in(frame, [column]) for column in few}


def _logged(sheet: Sheet, frame: Any, y: str, others: list[str]) -> Any:
    """Without the rows in which another metric was logged and this one was not."""
    is_empty = frame[y].isna().to_numpy()
    if sheet.is_sparse or not is_empty.any():
        return frame[~is_empty] if is_empty.any() else frame
    is_elsewhere = np.zeros(len(frame), bool)
    for column in others:
        values = as_numbers(frame[column])
        is_filled = values.notna().to_numpy()
        # Unlike a clock, a metric is missing from rows that have y. An exit code is whole.
        is_metric = reads_as_error(column) or bool((values % 1 > 0).any())
        takes_turns = (
            not is_filled[~is_empty].all() or np.sum(is_empty & is_filled) > len(frame) / 2
        )
        if is_metric and takes_turns:
            is_elsewhere |= is_filled
    return frame[~(is_empty & is_elsewhere)]


def _grouped(frame: Any, columns: list[str]) -> Iterator[tuple[str, Any]]:
    groups = identities_in(frame, columns)
    if len(groups.categories) > MAX_GROUPS:
        raise ValueError(f"{', '.join(columns)} gives over {MAX_GROUPS} groups: choose with --by")
    for code, name in enumerate(groups.categories):
        yield name, frame if len(groups.categories) == 1 else frame[groups.codes == code]


def _cells(sheet: Sheet, frame: Any, axes: list[str]) -> list[tuple[Place, Any]]:
    """The rows at each combination of the further axes' values."""
    if not axes:
        return [((), frame)]
    cells = frame.groupby([checkpoints_in(sheet, frame[axis]) for axis in axes])
    if cells.ngroups > MAX_SETTINGS:
        raise ValueError(
            f"{', '.join(axes)} has over {MAX_SETTINGS:,} values: name it first in --x"
        )
    return [(tuple(zip(axes, map(float, values), strict=True)), cell) for values, cell in cells]


def _long(sheet: Sheet, frame: Any, columns: Columns, y: str) -> Records:
    x, runs = columns.axes[0], columns.runs
    for column in runs:
        sheet.refuse(frame[column], frame[column].isna(), "names no run")
    identities = identities_in(frame, runs) if runs else None
    n, values = checkpoints_in(sheet, frame[x]), sheet.numbers(frame[y])
    if not runs:
        _refuse_coarse_axis(sheet, frame, n, columns)
    labels = x, y if len(columns.values) == 1 else "value"
    return Records(sheet.name, "", n, values, identities, frame.index.to_numpy(), labels)


def _refuse_coarse_axis(sheet: Sheet, frame: Any, n: Any, columns: Columns) -> None:
    """The many steps of one epoch are no independent runs."""
    steps = [c for c in find(sheet, ["step", "global_step"]) if c not in columns.axes]
    if steps and np.any(np.diff(n) == 0) and np.all(np.diff(sheet.numbers(frame[steps[0]])) > 0):
        raise ValueError(
            f"{sheet.name} is one run, with several rows for each {columns.axes[0]}. Give --x "
            f"{steps[0]}."
        )


def _wide(sheet: Sheet, frame: Any, columns: Columns) -> Records:
    x, runs = columns.axes[0], pd.Categorical(columns.values)
    n, table = checkpoints_in(sheet, frame[x]), sheet.block(frame, columns.values).T
    return from_table(sheet.name, x, n, table, frame.index.to_numpy(), runs)


def _finished(records: Records, choices: Choices, notes: list[str]) -> Records:
    (x, y), n = records.labels, records.n
    if plain(x) in PRECISIONS:
        if not n.all():
            raise ValueError(f"{records.source}, column {x!r}: a precision cannot be 0")
        x, n = "1/eps", 1 / n
    if is_best := "best" in plain(y):
        notes.append(BEST_SO_FAR)
    values = np.where(np.isfinite(records.values), choices.errors(records.values), np.inf)
    return replace(records, n=n, values=values, labels=(x, y), notes=notes, is_best_so_far=is_best)
