"""Which columns of a table hold the checkpoints, the values, the runs and the groups."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from ..checks.thresholds import MIN_RUNS
from . import names
from .names import names_a_run, plain, reads_as_error
from .records import Choices
from .sheet import Sheet


@dataclass(frozen=True)
class Columns:
    axes: list[str]  # the checkpoints, and then any further axes; empty in a matrix
    values: list[str]  # each gets a slope of its own, unless they are runs
    runs: list[str]
    groups: list[str]
    are_values_runs: bool = False
    passed_over: Sequence[str] = ()

    def __str__(self) -> str:
        first, last = self.values[0], self.values[-1]
        used = f"n = {self.axes[0]!r}, value = {' and '.join(map(repr, self.values))}"
        if self.are_values_runs:
            used = f"n = {self.axes[0]!r}, and a run in each of {first!r} to {last!r}"
        if self.runs not in ([], ["file"]):
            used += f", run = {'+'.join(self.runs)!r}"
        if self.passed_over:
            used += f" (and not {', '.join(self.passed_over)})"
        if self.axes[1:]:
            used += f"; further axes: {', '.join(self.axes[1:])}"
        return used + (f"; grouped by {', '.join(self.groups)}" if self.groups else "")


def find(sheet: Sheet, usual: Sequence[str]) -> list[str]:
    return [column for name in usual for column in sheet.by_plain_name.get(name, ())]


def named(sheet: Sheet, given: str | None, flag: str) -> list[str]:
    """The columns that the user named."""
    found = []
    for name in [given] if given in sheet.columns else given.split(",") if given else []:
        matches = [name] if name in sheet.columns else find(sheet, [plain(name)])
        if not matches and (name, flag) == ("none", "--by"):
            continue
        if not (matches or (name == "file" and flag in ("--by", "--run"))):
            raise ValueError(f"{sheet.name} has no column {name!r} for {flag}: {listed(sheet)}")
        found.append(matches[0] if matches else name)
    return found


def listed(sheet: Sheet) -> str:
    more = ", ..." if len(sheet.columns) > 12 else ""
    return f"its columns are {', '.join(sheet.columns[:12])}{more}"


def is_unnamed(column: str) -> bool:
    return "unnamed" in column.lower()


def columns_of(sheet: Sheet, choices: Choices) -> Columns:
    given_x, given_y = named(sheet, choices.x, "--x"), named(sheet, choices.y, "--y")
    runs = named(sheet, choices.run, "--run") or find(sheet, names.RUNS)[:1]
    groups = named(sheet, choices.by, "--by") if choices.by else find(sheet, names.GROUPS)
    groups = [column for column in groups if column not in given_x[1:]]
    xs, ys = given_x[:1] or checkpoint_columns(sheet, choices), find(sheet, names.VALUES)
    taken = {*xs[:1], *given_x, *runs, *groups}
    others = [c for c in sheet.columns if c not in taken and not is_unnamed(c)]
    errors = [column for column in others if reads_as_error(column)]
    ys = [y for y in ys if y not in taken]
    if (
        not given_x
        and (precisions := find(sheet, names.PRECISIONS))
        and not (xs and (given_y or errors or ys))
    ):
        xs, ys = precisions, ys or xs  # a cost: evaluations against a precision
    if not xs:
        return Columns([], given_y or others, runs, groups)
    axes = [xs[0], *given_x[1:]]
    if given_y or (ys and choices.runs_in != "columns"):
        are_runs = len(given_y) > 1 and choices.runs_in == "columns"
        passed_over = [] if given_y else [y for y in dict.fromkeys(ys + errors) if y != ys[0]]
        return Columns(axes, given_y or ys[:1], runs, groups, are_runs, xs[1:] + passed_over)
    if not runs and (run_columns := _run_columns(others, choices)):
        return Columns(axes, run_columns, runs, groups, are_values_runs=True)
    if not errors:
        hint = " If each of the others is a run, give --runs-in columns." if others[1:] else ""
        raise ValueError(
            f"{sheet.name}: name the column of values with --y; {listed(sheet)}. Several, with "
            f"commas, get a slope each.{hint}"
        )
    return Columns(axes, errors, runs, groups, passed_over=xs[1:])


def checkpoint_columns(sheet: Sheet, choices: Choices) -> list[str]:
    """The best first."""
    usual = dict.fromkeys(filter(None, [choices.letter, *names.CHECKPOINTS]))
    if found := find(sheet, list(usual)):
        return found
    if len(found := find(sheet, names.OTHER_CHECKPOINTS)) > 1:
        flags = " or ".join(f"--x {shlex.quote(column)}" for column in found)
        raise ValueError(f"{sheet.name}: several columns could be the checkpoints. Give {flags}.")
    return found


def _run_columns(others: list[str], choices: Choices) -> list[str]:
    """Such as run_1, run_2; but L1, L2 are norms, and p1, p2 may be degrees."""
    others = [column for column in others if plain(column) not in names.SUMMARIES]
    if choices.runs_in == "columns":
        return others
    runs = [column for column in others if names_a_run(column)]
    if len(runs) > 1:
        return runs
    stems = {re.sub(r"_?\d+$", "", plain(column)) for column in others}
    if stems == {""} and [*map(int, others)] in ([*range(k, k + len(others))] for k in (0, 1)):
        return others  # as pandas numbers the columns of an array
    return (
        others
        if len(others) >= MIN_RUNS and len(stems) == 1 and stems <= {*names.VALUES, ""}
        else []
    )
