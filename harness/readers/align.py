"""From rows to a table of runs by checkpoints. docs/your-own.md states the rule."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.runs import GRID_POINTS, Floats, Runs, on_geometric_grid
from ..words import counted, number, span
from .names import plain
from .records import Records


@dataclass(frozen=True)
class Aligned:
    runs: Runs
    labels: tuple[str, str]
    notes: list[str]
    are_stops_planned: bool  # no missing value can stem from a crash


@dataclass(frozen=True)
class _Rows:
    """Sorted by run, and then by n."""

    run: Any
    n: Floats
    values: Floats

    @property
    def starts(self) -> Any:
        return np.flatnonzero(np.append(True, self.run[1:] != self.run[:-1]))

    def where(self, kept: Any) -> "_Rows":
        return self if kept.all() else _Rows(self.run[kept], self.n[kept], self.values[kept])


def align(parts: list[Records], first: float, keeps_all: bool) -> Aligned:
    """`parts` are one group's records, from any number of files. `keeps_all` shared checkpoints."""
    notes = list(dict.fromkeys(note for part in parts for note in part.notes))
    _refuse_unusable(parts)
    parts = _without_copies([_without_unlogged(part, notes) for part in parts], notes)
    parts = [_with_sweeps_as_runs(part, notes) for part in parts]
    n, values = (np.concatenate([getattr(p, name) for p in parts]) for name in ("n", "values"))
    run = _run_numbers(parts)
    are_named_apart = len(pd.unique(run)) == len(n) > 1
    if are_independent := are_named_apart or any(map(_has_several_rows_at_each_n, parts)):
        # Rows at different n are independent, so any pairing of them is as good as another.
        run = pd.Series(n).groupby(n).cumcount().to_numpy()
        notes.append("Rows with the same n count as independent runs.")
    rows = _sorted_rows(parts, run, n, values, notes)
    if failed := len(np.unique(rows.run[np.isinf(rows.values)])):
        failed = int(np.isinf(rows.values).sum()) if are_independent else failed
        notes.append(f"{counted(failed, 'run')} failed, with an empty or infinite value: censored.")

    is_stepwise = parts[0].is_best_so_far
    grid = _grid(rows, first, is_stepwise, keeps_all)
    table, is_exact = _values_at(rows, grid, is_stepwise)
    if are_independent:
        table[~is_exact] = np.nan
    elif not (is_exact | np.isnan(table)).all():
        rule = "holds its last value" if is_stepwise else "is interpolated on log-log scales"
        notes.append(f"Checkpoints differ: on {span(grid[0], grid[-1])}, each run {rule}.")
    present = np.sum(~np.isnan(table), axis=0)
    if present.min() < len(table):
        counts = ", ".join(
            f"{count} at {number(x)}" for x, count in zip(grid, present, strict=True)
        )
        notes.append(f"Of {len(table)} runs, there are {counts}.")
    if grid[-1] < 0.95 * (longest := n.max()):
        early = int(np.sum(rows.n[np.append(rows.starts[1:], 0) - 1] < 0.95 * longest))
        notes.append(
            f"The range ends at {number(grid[-1])}, since {counted(early, 'run')} "
            f"ended before the longest, at {number(longest)}. Check that they did not crash."
        )
    # Rows that dwindle may be runs that crashed, unless each row is known to be a run.
    dwindles = present[-1] < present[0] and bool(np.all(np.diff(present) <= 0))
    is_planned = are_independent and (are_named_apart or parts[0].are_rows_runs or not dwindles)
    return Aligned(Runs(grid, table), parts[0].labels, list(dict.fromkeys(notes)), is_planned)


def _refuse_unusable(parts: list[Records]) -> None:
    for part in parts:
        if [*map(plain, part.labels)] != [*map(plain, parts[0].labels)]:
            raise ValueError(
                f"{parts[0].source} gives {' and '.join(parts[0].labels)}, but {part.source} gives "
                f"{' and '.join(part.labels)}: name the columns with --x and --y"
            )
        if (part.values < 0).any():
            row = int(np.argmax(part.values < 0))
            raise ValueError(
                f"{part.source}, line {part.lines[row]}: {part.labels[1]} is negative "
                f"({part.values[row]:g}). A rate needs noise-free errors; --optimum is subtracted"
            )


def _without_copies(parts: list[Records], notes: list[str]) -> list[Records]:
    if len(parts) == 1:
        return parts
    kept: dict[int, Records] = {}
    for index, part in enumerate(parts):
        names = [] if part.runs is None else [*part.runs.categories]
        # Runs that failed, or that are one number, can be alike without being copies.
        is_telling = np.isfinite(part.values).sum() > 1
        key = hash((part.n.tobytes(), part.values.tobytes(), *names)) if is_telling else index
        original = kept.setdefault(key, part)
        if original is not part:
            notes.append(f"{part.source} repeats {original.source}, and was left out.")
    return list(kept.values())


def _run_numbers(parts: list[Records]) -> Any:
    numbers: dict[Any, int] = {}
    columns = []
    for index, part in enumerate(parts):
        if part.runs is None:
            columns.append(np.full(len(part.n), numbers.setdefault((index, None), len(numbers))))
        else:
            scope = index if part.has_local_runs else None
            known = [
                numbers.setdefault((scope, name), len(numbers)) for name in part.runs.categories
            ]
            columns.append(np.array(known)[part.runs.codes])
    return np.concatenate(columns)


def _without_unlogged(part: Records, notes: list[str]) -> Records:
    """A checkpoint that is empty in every run, while later ones are not, was never measured."""
    is_finite = np.isfinite(part.values)
    if is_finite.all() or not is_finite.any():
        return part
    kept = np.isin(part.n, part.n[is_finite]) | (part.n > part.n[is_finite].max())
    if not kept.all():
        notes.append(f"In {part.source}, {np.sum(~kept):,} rows lie where no run has a value.")
    return part.where(kept)


def _with_sweeps_as_runs(part: Records, notes: list[str]) -> Records:
    """Where nothing names the runs, and n rises for a while and then starts again."""
    restarts = np.flatnonzero(np.diff(part.n) < 0) + 1 if part.runs is None else []
    if part.are_rows_runs or not 0 < len(restarts) < len(part.n) / 4:
        return part
    if np.mean(np.diff(part.n) == 0) > 0.25:
        return part
    notes.append("No column names the runs: a new one starts wherever n falls.")
    sweeps = np.split(part.values, restarts)
    first = {sweep.tobytes(): index for index, sweep in reversed(list(enumerate(sweeps)))}
    is_copy = [first[s.tobytes()] != i and np.isfinite(s).any() for i, s in enumerate(sweeps)]
    if len(first) == 1:
        is_copy = [False] * len(sweeps)  # a deterministic algorithm
    if any(is_copy):
        notes.append(f"In {part.source}, {counted(sum(is_copy), 'duplicate run')} were left out.")
    lengths = [len(sweep) for sweep in sweeps]
    runs = pd.Categorical(np.repeat(range(len(sweeps)), lengths))
    return replace(part, runs=runs, has_local_runs=True).where(~np.repeat(is_copy, lengths))


def _has_several_rows_at_each_n(part: Records) -> bool:
    return part.are_rows_runs or (part.runs is None and 2 * len(pd.unique(part.n)) <= len(part.n))


def _sorted_rows(
    parts: list[Records], run: Any, n: Floats, values: Floats, notes: list[str]
) -> _Rows:
    is_sorted = np.all((np.diff(run) > 0) | ((np.diff(run) == 0) & (np.diff(n) >= 0)))
    order = np.arange(len(n)) if is_sorted else np.lexsort((n, run))
    rows = _Rows(run[order], n[order], values[order])
    is_repeat = (np.diff(rows.run) == 0) & (np.diff(rows.n) == 0)
    if (differs := is_repeat & (rows.values[1:] != rows.values[:-1])).any():
        pair = order[differs.argmax() :][:2]
        raise ValueError(
            f"{' and '.join(_place(parts, row) for row in pair)} give one run two values at "
            f"n = {n[pair[0]]:g}. If they are different algorithms, name their column with --by; "
            "if each file numbers its own runs, give --run file,COLUMN; "
            "if n is the wrong column, give --x"
        )
    if is_repeat.any():
        notes.append(f"{counted(int(is_repeat.sum()), 'duplicate row')} were left out.")
    return rows.where(np.append(True, ~is_repeat))


def _place(parts: list[Records], row: int) -> str:
    for part in parts:
        if row < len(part.n):
            return f"{part.source}, line {part.lines[row]}"
        row -= len(part.n)
    raise IndexError(row)


def _grid(rows: _Rows, first: float, is_stepwise: bool, keeps_all: bool) -> Floats:
    starts, distinct = rows.starts, np.sort(pd.unique(rows.n))
    lengths, ends = np.diff(starts, append=len(rows.n)), rows.n[np.append(starts[1:], 0) - 1]
    # Runs that end within a factor of 2 count as finished. Shorter ones are missing later on.
    last = ends[ends >= ends.max() / 2].min()
    if len(distinct) == lengths.max():
        grid = on_geometric_grid(Runs(distinct, np.zeros((0, len(distinct)))), first).n
        return grid if len(grid) and not keeps_all else distinct
    start = max(
        first, rows.n[starts][ends >= last].max(), distinct[distinct > 0].min(initial=np.inf)
    )
    if not start < last:
        return np.array([last])
    grid = np.geomspace(start, last, GRID_POINTS)
    return np.unique(np.round(grid)) if is_stepwise else grid


def _values_at(rows: _Rows, grid: Floats, is_stepwise: bool) -> tuple[Floats, Any]:
    """NaN outside a run's own range; and whether each value was logged at exactly that n."""
    starts = rows.starts
    ends = np.append(starts[1:], len(rows.n))
    table, is_exact = np.empty((len(starts), len(grid))), np.empty((len(starts), len(grid)), bool)
    for column, x in enumerate(grid):
        passed = np.add.reduceat(rows.n <= x * (1 + 1e-12), starts, dtype=np.intp)
        before, after = starts + np.maximum(passed, 1) - 1, np.minimum(starts + passed, ends - 1)
        (n0, n1), (y0, y1) = rows.n[[before, after]], rows.values[[before, after]]
        is_exact[:, column] = is_here = np.isclose(n0, x, rtol=1e-12, atol=0)
        with np.errstate(all="ignore"):
            between = y0 * (y1 / y0) ** (np.log(x / n0) / np.log(n1 / n0))
        holds = is_here | is_stepwise | ~np.isfinite(between) | (y1 == 0)
        is_inside = is_here | ((passed > 0) & (n1 > x)) | ((passed > 0) & np.isinf(y0))
        table[:, column] = np.where(is_inside, np.where(holds, y0, between), np.nan)
    return table, is_exact
