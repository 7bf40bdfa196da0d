"""Where n falls back: either another run starts, or the same one was resumed from a checkpoint."""

from typing import Any

import numpy as np
import pandas as pd

from ..core.runs import Floats
from ..core.words import counted, number
from .table import OTHER, Choices, Table, constant

LONG_LOG = 20  # rows; a shorter stretch is more likely one scheme's part of a convergence table
ASK = (
    "Give --restarts resumed if it is one run that was resumed, so that the later rows count, or "
    "--restarts runs if another run starts there."
)


def forward(n: Floats) -> Floats:
    """Turn n so that it grows along the rows. A step size is usually listed from large to small."""
    return -n if np.sum(n[1:] < n[:-1]) > np.sum(n[1:] > n[:-1]) else n


def with_restarts(table: Table, choices: Choices) -> Any:
    """Number the runs, and leave out the rows that a resumed run went back over."""
    rows, is_named = _with_files_joined(table, choices), table.naming != "none"
    if np.any(np.diff(rows.run.array.codes) < 0):
        rows = rows.iloc[np.argsort(rows.run.array.codes, kind="stable")]
    run, x, values = rows.run.array.codes, forward(rows.n.to_numpy()), rows.value.to_numpy()
    is_new = np.append(True, run[1:] != run[:-1])
    back = np.flatnonzero(~is_new[1:] & (x[1:] <= x[:-1])) + 1
    is_log = table.naming != "rows" and (choices.restarts or len(back) <= len(x) / 4)
    back = back[(x[back] < x[back - 1]) | ~np.isclose(values[back], values[back - 1], 0, 0, True)]
    if not (len(back) and is_log):
        return rows
    first = (starts := np.flatnonzero(is_new))[np.searchsorted(starts, back, "right") - 1]
    is_start = (x[back] <= np.maximum(x[first + 1], 2 * x[first])) & (x[back] < x[back - 1])
    for setting in (rows[column].array.codes for column in rows if column.startswith(OTHER)):
        changes = np.flatnonzero((np.diff(setting) != 0) & ~is_new[1:]) + 1
        is_start |= np.isin(back, changes) & np.isin(changes, back).all()
    if choices.restarts:
        is_start[:] = choices.restarts == "runs"
    elif is_named or not is_start.all():
        reach = pd.Series(x[::-1]).groupby(run[::-1]).cummax().to_numpy()[::-1]
        is_resumed = ~is_start & (back - first >= LONG_LOG) & (reach[back] >= x[back - 1])
        if is_named and not (is_resumed.all() and rows.duplicated(["run", "n"]).iloc[back].all()):
            return rows
        if len(unclear := back[~is_start & ~is_resumed]):
            a, b = rows.iloc[unclear[0] - 1], rows.iloc[unclear[0]]
            fall = f"n goes back from {number(a.n)} to {number(b.n)}, which is not its start"
            raise ValueError(f"{b.file}, line {b.name}: {fall}. {ASK}")
    if is_start.any():
        table.notes.append("A new run starts wherever n starts again.")
        is_new[back[is_start]] = True
        rows = rows.assign(run=pd.Categorical(run := is_new.cumsum()).rename_categories(str))
    if is_start.all():
        return rows
    least = pd.Series(x[::-1]).groupby(run[::-1]).cummin().groupby(run[::-1])
    is_kept = x < least.shift(fill_value=np.inf).to_numpy()[::-1]
    dropped = counted(int(np.sum(~is_kept)), "row")
    table.notes.append(f"A run was resumed, so the {dropped} that it went back over were left out.")
    return rows[is_kept]


def _with_files_joined(table: Table, choices: Choices) -> Any:
    """A resumed run often goes on in a new file."""
    rows, are_runs = table.rows, choices.restarts == "runs" or (choices.by and not choices.restarts)
    if table.naming != "none" or are_runs or rows.file.nunique() == 1:
        return rows
    steps = rows.groupby("file", observed=True).n
    starts, ends = steps.min().sort_values(), steps.max()
    first = starts.index[0]
    late = starts[starts > max(2 * starts[first], 0 if choices.restarts else ends[first] / 4)]
    if late.empty or (ends[starts.index] == starts).any():
        return rows
    found = f"{late.index[0]} starts at {number(late.iloc[0])}, long after {first}."
    if len(late) < len(starts) - 1:
        raise ValueError(
            f"{found} If it goes on with one of the other files, give their rows one name in a "
            "column of runs. If it is a run of its own, give --restarts runs."
        )
    if not choices.restarts:
        raise ValueError(f"{found} {ASK}")
    table.notes.append(f"The {len(starts)} files were joined, as one run that was resumed.")
    rows = rows.iloc[np.argsort(steps.transform("min").to_numpy(), kind="stable")]
    return rows.assign(run=constant("", len(rows)), file=constant(first, len(rows)))
