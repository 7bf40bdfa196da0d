"""From one group's rows as they were saved to one row for each run and checkpoint, in order."""

import shlex
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.axis import goes_to_zero
from ..core.words import counted
from .grouping import refuse_unlike_runs
from .restarts import with_restarts
from .table import OTHER, Choices, Table


def merged(table: Table, choices: Choices, is_exact: bool) -> Table:
    table = table if is_exact else _without_unlogged(table)
    rows, is_repeat = _in_order(with_restarts(table, choices))
    is_certain = table.naming == "rows" or len(rows) == rows.run.nunique() > 1
    if is_certain or (table.naming == "none" and is_repeat.mean() >= 0.5):
        if not table.is_timing:
            table.notes.append("Rows with the same n count as independent runs.")
        refuse_unlike_runs(table := replace(table, rows=rows, naming="rows"), choices)
        # Rows at different n are independent, so any pairing of them will do.
        rows, _ = _in_order(rows.assign(run=pd.Categorical(rows.groupby("n").cumcount())))
        # If they become ever fewer, that may be by crashes, unless each is known to be a run.
        counts = rows.groupby("n").size()
        dwindles = counts.is_monotonic_decreasing and counts.nunique() > 1
        return replace(table, rows=rows, are_stops_planned=is_certain or not dwindles)
    if is_repeat.any():
        values = rows.value.fillna(np.inf).to_numpy()
        if (differs := is_repeat & (values != np.roll(values, 1))).any():
            raise _two_values(rows.iloc[differs.argmax() - 1], rows.iloc[differs.argmax()], table)
        count, file = counted(int(is_repeat.sum()), "duplicate row"), rows.file[is_repeat].iloc[0]
        table.notes.append(f"{count} were left out, the first in {file}.")
        rows = rows[~is_repeat]
    refuse_unlike_runs(table := replace(table, rows=rows), choices)
    return table


def _without_unlogged(table: Table) -> Table:
    """A checkpoint that is empty in every run, while later ones are not, was never measured."""
    n, is_filled = table.rows.n.to_numpy(), table.rows.value.notna().to_numpy()
    if is_filled.all() or not is_filled.any():
        return table
    x = -n if goes_to_zero(table.labels[0], n) else n
    if not (is_kept := np.isin(x, x[is_filled]) | (x > x[is_filled].max())).all():
        table.notes.append(f"{np.sum(~is_kept):,} rows lie where no run has a value.")
    return replace(table, rows=table.rows[is_kept])


def _in_order(rows: Any) -> tuple[Any, Any]:
    """Sort by run and then by n, and mark each row that has both of them from the row before."""
    run, n = rows.run.array.codes, rows.n.to_numpy()
    if not np.all((run[1:] > run[:-1]) | ((run[1:] == run[:-1]) & (n[1:] >= n[:-1]))):
        rows, run, n = rows.iloc[order := np.lexsort((n, run))], run[order], n[order]
    return rows, np.append(False, (run[1:] == run[:-1]) & (n[1:] == n[:-1]))


def _two_values(a: Any, b: Any, table: Table) -> ValueError:
    names = [c.removeprefix(OTHER) for c in a.index if c.startswith(OTHER) and a[c] != b[c]]
    by = shlex.quote(",".join([*table.grouped_by, *names[:1]]))
    remedy = (
        f"They differ in {names[0]!r}. Give --by {by} for a slope at each of its values, or add it "
        "to --run if they are runs of one thing, or to --x if it is a second axis."
        if names
        else "If they are different algorithms, give --by with their column, or --by file. If each "
        "file numbers its own runs, give --run file,COLUMN. If the run was resumed, give "
        "--restarts resumed. If n is the wrong column, or needs a second axis, give --x."
    )
    places = f"{a.file}, line {a.name} and {b.file}, line {b.name}"
    return ValueError(f"{places} give one run two values at n = {a.n:g}. {remedy}")
