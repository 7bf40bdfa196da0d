"""Which columns of a table hold the checkpoints, the values, the runs and the groups."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..checks.thresholds import MIN_RUNS
from . import names
from .names import RUN_NUMBER, plain, reads_as_error
from .sheet import Sheet, as_numbers
from .table import PATTERNS, Choices

SHORT_TABLE = 20  # checkpoints, as in a solver's table; a training log has more
NUMBERED = re.compile(r"([a-z]*)[ _=]*(\d[\d.,\s'’/]*(e[-+]?\d+)?)", re.IGNORECASE)


@dataclass(frozen=True)
class Columns:
    axes: list[str]  # the checkpoints, and then any further axes
    values: list[str]  # each gets a slope of its own, unless they are a matrix
    runs: list[str]
    groups: list[str]
    unused: list[str]
    is_matrix: bool = False
    passed_over: Sequence[str] = ()

    def __str__(self) -> str:
        values = f"values in {self.values[0]!r} to {self.values[-1]!r}"
        values = values if self.is_matrix else f"value = {' and '.join(map(repr, self.values))}"
        used = ", ".join([*(f"n = {x!r}" for x in self.axes[:1]), values])
        used += f", run = {'+'.join(self.runs)!r}" * (self.runs not in ([], ["file"]))
        used += f" (and not {', '.join(self.passed_over)})" * bool(self.passed_over)
        used += f"; further axes: {', '.join(self.axes[1:])}" * (len(self.axes) > 1)
        return used + f"; grouped by {', '.join(self.groups)}" * bool(self.groups)


def is_unnamed(column: str) -> bool:
    return "unnamed" in column.lower()


def columns_of(sheet: Sheet, choices: Choices) -> Columns:
    given_x, given_y = sheet.named(choices.x, "--x"), sheet.named(choices.y, "--y")
    runs = sheet.named(choices.run, "--run") or sheet.find(names.RUNS)[:1]
    is_grouped = choices.by and not {*choices.by.split(",")} <= {*PATTERNS}
    groups = sheet.named(choices.by, "--by") if is_grouped else sheet.find(names.GROUPS)
    groups = [column for column in groups if column not in given_x[1:]]
    is_counted = choices.checkpoints is not None
    xs = given_x[:1] or ([] if is_counted else checkpoint_columns(sheet, choices))
    taken = {*xs[:1], *given_x, *runs, *groups}
    others = [column for column in sheet.columns if column not in taken]
    errors, ys = [*filter(reads_as_error, others)], sheet.find(names.VALUES)
    ys = [y for y in ys if y not in taken]
    precisions = [] if given_x or is_counted else sheet.find(names.PRECISIONS)
    if precisions and not (xs and (given_y or errors or ys)):
        xs, ys = precisions, ys or xs  # a cost: evaluations against a precision
    cells = [c for c in others if plain(c) not in names.SUMMARIES]
    cells = [column for column in cells if not names.BOOKKEEPING.fullmatch(plain(column))]
    numbered, matrix = [*filter(NUMBERED.fullmatch, cells)], []
    are_norms = any(map(reads_as_error, numbered[:3])) and len(numbered) < 4
    if not (xs or given_y) and (not sheet.has_header or (len(numbered) > 2 and not are_norms)):
        matrix = numbered
    elif not (xs or is_counted):
        raise ValueError(
            f"{sheet.name}: name the column of checkpoints with --x; {sheet.listed}. If it has "
            "none, give --checkpoints, such as 1,1/2,1/4,... if each row halves h."
        )
    elif choices.runs_in == "columns" or not (given_y or ys or runs):
        matrix = given_y or (cells if choices.runs_in == "columns" else _run_columns(cells))
    if not (values := matrix or given_y or ys[:1] or errors):
        hint = " If each of the others is a run, give --runs-in columns." if cells[1:] else ""
        raise ValueError(
            f"{sheet.name}: name the column of values with --y; {sheet.listed}. Several, with "
            f"commas, get a slope each.{hint}"
        )
    axes, used = [*xs[:1], *given_x[1:]], {*xs[:1], *values}
    unused = [column for column in others if column not in used]
    passed_over = [y for y in dict.fromkeys(ys + errors) if y in unused and not given_y]
    return Columns(axes, values, runs, groups, unused, bool(matrix), xs[1:] + passed_over)


def checkpoint_columns(sheet: Sheet, choices: Choices) -> list[str]:
    """Find the columns that could be the checkpoints, the best first."""
    if found := sheet.find(dict.fromkeys(filter(None, [choices.letter, *names.CHECKPOINTS]))):
        return found
    if len(found := sheet.find(names.OTHER_CHECKPOINTS)) > 1:
        raise _which_axis(sheet, found)
    return found


def _which_axis(sheet: Sheet, columns: list[str]) -> ValueError:
    flags = " or ".join(f"--x {shlex.quote(column)}" for column in columns)
    return ValueError(f"{sheet.name}: several columns could be the checkpoints. Give {flags}.")


def _run_columns(others: list[str]) -> list[str]:
    """Find columns such as run_1 and run_2. L1 and L2 are norms, and p1 and p2 may be degrees."""
    if len(runs := [*filter(RUN_NUMBER.search, others)]) > 1:
        return runs
    stems = {re.sub(r"_?\d+$", "", plain(column)) for column in others}
    is_of_pandas = others == [*map(str, range(len(others)))]
    are_alike = len(others) >= MIN_RUNS and len(stems) == 1 and stems <= {*names.VALUES, ""}
    return others if is_of_pandas or are_alike else []


def refuse_doubtful_axis(sheet: Sheet, frame: Any, columns: Columns, choices: Choices) -> None:
    """In a solver's table the iterations may be an outcome, and anywhere t may be a clock."""
    if choices.x or not columns.axes:
        return
    x = columns.axes[0]
    n, name = np.unique(as_numbers(frame[x].iloc[:5000]).dropna()), plain(x)
    rivals = names.MESHES if name not in ("n", *names.MESHES) else []
    for rival in sheet.find(sorted(names.AXES) if name == "t" or len(n) == 1 else rivals):
        varies = frame[rival].iloc[:5000].nunique() >= max(3, len(n))
        if rival != x and varies and len(n) <= SHORT_TABLE:
            raise _which_axis(sheet, [x, rival])
    is_geometric = len(n) > 2 and 0 < 30 * n[0] < n[-1] and np.ptp(n[1:] / n[:-1]) < 0.1
    if name == "t" and np.any(n % 1) and not is_geometric:
        raise ValueError(
            f"{sheet.name}: {x!r} is not in whole numbers, so it may be the time on a clock and "
            f"not a count of steps. Give --x {x} to use it, or --x with another column."
        )
