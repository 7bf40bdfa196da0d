"""Nothing is pooled that the files tell apart. Where it might be either, the user is asked."""

import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from .names import kinds_of, plain
from .table import OTHER, PATTERNS, STATED, Choices, Table, constant, joined, renamed, split


def groups_of(tables: Sequence[Table], choices: Choices) -> Iterator[tuple[str, Table]]:
    """Join all tables, and give one for each group, with its name."""
    frames = []
    for index, table in enumerate(tables):
        rows, runs = table.rows, table.rows.run.array
        if table.naming not in ("shared", "unsure"):
            runs = renamed(runs, f"{index} ".__add__)
        file, holds = constant(table.source, len(rows)), rows.get("holds", False)
        frames.append(rows.assign(run=runs, table=np.int32(index), file=file, holds=holds))
    rows, patterns = joined(frames), [by for by in (choices.by or "").split(",") if by in PATTERNS]
    for by in patterns:
        cells = rows[PATTERNS[by]].array
        rows[by] = renamed(cells, kinds_of(cells.categories, stars_last=True).__getitem__)
    for names, group in split(rows, ["group", *patterns]):
        stated = [c for c in group if c.startswith(STATED) and group[c].nunique() > 1]
        stated = [] if choices.by else stated
        settings = [column.removeprefix(STATED) for column in stated]
        for values, own in split(group, stated):
            name = ", ".join(filter(None, [*names, *map("{}={}".format, settings, values)]))
            table = _as_one([tables[index] for index in own.table.unique()])
            if len(own) == 1 < len(rows) / 2 and not table.is_described:
                raise ValueError(
                    f"{table.source}, line {own.index[0]}: the group {name!r} has only this row. "
                    "If it is a total, or a slip in a name, remove or correct it."
                )
            grouped_by = [*table.grouped_by, *patterns, *settings]
            yield name, replace(table, rows=own, grouped_by=grouped_by)


def _as_one(tables: list[Table]) -> Table:
    first, notes = tables[0], [note for table in tables for note in table.notes]
    for table in tables:
        if [*map(plain, table.labels)] != [*map(plain, first.labels)]:
            raise ValueError(
                f"{first.source} gives {' and '.join(first.labels)}, but {table.source} gives "
                f"{' and '.join(table.labels)}: name the columns with --x and --y"
            )
    is_mixed = any(table.naming != first.naming for table in tables)
    return replace(first, naming="local" if is_mixed else first.naming, notes=notes)


def refuse_unlike_runs(table: Table, choices: Choices) -> None:
    """The rows are in order of their runs. With --by, what is pooled is only noted."""
    settings = [c for c in table.rows if c.startswith((OTHER, STATED)) and _is_setting(table, c)]
    found = {column.partition(" ")[2]: {*table.rows[column].unique()} for column in settings}
    if not found and not table.is_described:  # a setting that each file holds explains its name too
        found = _unlike_names(table, "file", choices) | _unlike_names(table, "run", choices)
    if not found or choices.by == "none":
        return
    subjects = {by: f"the {name}s' names" for by, name in [*PATTERNS.items(), ("file", "file")]}
    differences = ", and in ".join(
        f"{subjects.get(by, repr(by))} (such as {' and '.join(sorted(kinds)[:2])})"
        for by, kinds in found.items()
    )
    remedy = f"Give --by {shlex.quote(','.join([*table.grouped_by, *found]))} for a slope of each"
    if not choices.by:
        raise ValueError(
            f"{table.source}: the runs differ in {differences}. {remedy}, or --by "
            f"{shlex.quote(','.join(table.grouped_by) or 'none')} if they are runs of one thing."
        )
    table.notes.append(f"Runs that differ in {differences} were pooled. {remedy}.")


def _is_setting(table: Table, column: str) -> bool:
    """A column is a setting if it stays the same along each run, and differs between runs."""
    if table.naming == "rows":  # it must then do more than restate n
        return not table.rows.drop_duplicates(["n", column]).n.is_unique
    changes = np.diff(table.rows[column].array.codes) != 0
    return bool(changes.any() and np.all(np.diff(table.rows.run.array.codes)[changes]))


def _unlike_names(table: Table, column: str, choices: Choices) -> dict[str, set[str]]:
    """Only a word such as seed, or a column of runs, says that a number in a name is a run's."""
    pattern, given = f"{column}-pattern", f"{choices.run},{choices.by}".split(",")
    has_names = column == "file" or (table.naming in ("shared", "unsure") and not choices.run)
    if not has_names or column in given or pattern in given:
        return {}
    names = [*table.rows[column].unique()]
    stated, kinds = ({*kinds_of(names, stars_last).values()} for stars_last in (False, True))
    if 1 < len(kinds) < len(names):
        return {pattern: kinds}
    if column == "file" and 1 == len(kinds) < len(names) and table.naming == "shared":
        pairs = table.rows[["file", "run"]].drop_duplicates().to_numpy()
        stated = kinds if all(run in re.findall(r"\d+", file) for file, run in pairs) else stated
    if len(stated) > 1 and (column == "file" or table.naming == "unsure"):
        return {pattern if len(kinds) > 1 and column == "run" else column: stated}
    if len(kinds) > 1 and not re.search(r"\d", "".join(names)):
        table.notes.append(f"Runs with names such as {names[0]} and {names[1]} were pooled.")
    return {}
