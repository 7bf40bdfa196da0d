"""benchopt's results, in which stop_val is a count of iterations or a tolerance."""

from dataclasses import replace

from ..long import read_table
from ..sheet import Sheet
from ..table import Choices, Table

# Older versions write data_name, and stopping_strategy or stop_strategy.
_PROBLEMS = ["dataset_name", "data_name", "objective_name"]
_STRATEGIES = ["sampling_strategy", "stopping_strategy", "stop_strategy"]
# These are benchopt's own constants. It asks for the starting point with a tolerance of 3e38.
INFINITE_TOLERANCE, LEAST_TOLERANCE, PATIENCE, PROGRESS = 1e30, 1e-15, 3, 1e-10
INVERTED = "Here stop_val is a tolerance, so n is 1/tolerance. The starting point is left out."


def wrote(sheet: Sheet) -> bool:
    return {"solver_name", "stop_val", "idx_rep"} <= set(sheet.columns)


def read(sheet: Sheet, choices: Choices) -> list[Table]:
    if not choices.y and "objective_value" not in sheet.columns:
        metrics = [c for c in sheet.columns if c.startswith("objective_") and c not in _PROBLEMS]
        raise ValueError(
            f"{sheet.name} is benchopt's log, and has no objective_value: name the column of "
            f"errors with --y; it has {', '.join(metrics or sheet.columns)}"
        )
    problems, strategies, cells = sheet.find(_PROBLEMS), sheet.find(_STRATEGIES), sheet.load(())
    notes = ["Read as a log of benchopt, which may itself stop a repetition early."]
    if problems and not choices.y and len(cells[problems].drop_duplicates()) > 1:
        notes.append(
            f"All problems in {sheet.name} are measured from one optimum. If each has its own, fit "
            "them one by one with --optimum, or name a column of gaps with --y."
        )
    by = ",".join(["solver_name", *problems])
    own = choices.by_default(x="stop_val", y="objective_value", run="idx_rep", by=by)
    settings = [*strategies, *(column for column in sheet.columns if column.startswith("p_"))]
    facts = {"naming": "local", "is_described": True, "are_stops_planned": True}
    is_stated = (cells[strategies].astype(str).map(str.casefold) == "tolerance").any(axis=1)
    found = []
    for table in read_table(replace(sheet, settings=settings, doubtful=()), own, *notes, **facts):
        rows = table.rows
        curves = rows.groupby([c for c in rows if c not in ("n", "value")], observed=True).ngroup()
        best = choices.errors(rows.value).groupby(curves).cummin()
        rows = rows.assign(holds=best.groupby(curves).shift(PATIENCE) - best < PROGRESS)
        has_start = rows.n.groupby(curves).transform("max") >= INFINITE_TOLERANCE
        is_tolerance = (has_start | is_stated[rows.index]) & (table.labels[0] == "stop_val")
        # A tolerance falls as the effort grows, so n is its inverse.
        is_repeat = (rows.n.groupby(curves).diff() == 0) & (rows.n <= LEAST_TOLERANCE)
        inverted = rows[is_tolerance & rows.n.between(1e-300, INFINITE_TOLERANCE) & ~is_repeat]
        labels, inverted = ("1/tolerance", table.labels[1]), inverted.assign(n=1 / inverted.n)
        found.append(replace(table, rows=inverted, labels=labels, notes=[*table.notes, INVERTED]))
        found.append(replace(table, rows=rows[~is_tolerance]))
    return [table for table in found if len(table.rows)]
