"""The long table that every format yields, and what the user may say about a file."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..core.runs import Floats

# Each of these opens the name of a further column: an axis, a setting that a tool states, or
# another column of the file, which may be a setting.
AXIS, STATED, OTHER = "axis ", "stated ", "other "
EMPTY, MAX_GROUPS = "(empty)", 100
PATTERNS = {"file-pattern": "file", "run-pattern": "run"}


@dataclass(frozen=True)
class Choices:
    """`fit_rate` describes each."""

    x: str | None = None
    y: str | None = None
    run: str | None = None
    by: str | None = None
    function: Callable[[Floats], float] | None = None
    optimum: float = 0.0
    maximize: bool | None = None
    runs_in: str | None = None
    restarts: str | None = None
    checkpoints: Any = None
    letter: str | None = None  # the claim's, if it goes to 0: a column so named is the axis

    def __post_init__(self) -> None:
        for name, known in [("runs_in", ("rows", "columns")), ("restarts", ("runs", "resumed"))]:
            if (given := getattr(self, name)) not in (None, *known):
                flag = "--" + name.replace("_", "-")
                raise ValueError(f"{flag} must be {' or '.join(known)}, not {given!r}")

    def by_default(self, **usual: str | None) -> "Choices":
        return replace(self, **{name: getattr(self, name) or usual[name] for name in usual})

    def errors(self, values: Any) -> Any:
        return self.optimum - values if self.maximize else values - self.optimum


@dataclass(frozen=True)
class Table:
    """One quantity from one file, in rows that are indexed by their lines.

    The columns are group, run, n and value. `holds` may mark the last row of a run that stopped
    because its value was final.
    """

    source: str
    rows: Any
    labels: tuple[str, str]  # of the checkpoints and of the values
    notes: list[str]  # of what was done to the rows
    # A run's name holds in all files, or does so but may name a method, or holds in this file
    # alone. Or runs have no names, or each row is a run of its own.
    naming: Literal["shared", "unsure", "local", "none", "rows"] = "shared"
    grouped_by: Sequence[str] = ()
    is_described: bool = False  # it says what ran, so the file's name tells nothing apart
    are_stops_planned: bool = False
    is_timing: bool = False

    @property
    def is_best_so_far(self) -> bool:
        return "best" in self.labels[1].casefold()


def constant(name: str, count: int) -> Any:
    return pd.Categorical.from_codes(np.zeros(count, np.int8), [name])


def renamed(cells: Any, name_of: Callable[[str], str]) -> Any:
    """Give categorical cells new names, of which several may be the same."""
    codes, names = pd.factorize(np.array([*map(name_of, cells.categories)], object))
    return pd.Categorical.from_codes(codes[cells.codes], names)


def joined(frames: Sequence[Any]) -> Any:
    """Put frames one below another. Unlike pandas, this keeps categories that differ small."""
    if len(frames) == 1:
        return frames[0]
    columns = {}
    for name in dict.fromkeys(name for frame in frames for name in frame):
        parts = [f[name].array if name in f else constant(EMPTY, len(f)) for f in frames]
        if all(isinstance(part, pd.Categorical) for part in parts):
            every = np.concatenate([part.categories.astype(object) for part in parts])
            codes, names = pd.factorize(every)
            own = np.split(codes, np.cumsum([len(part.categories) for part in parts]))
            cells = [np.append(new, -1)[part.codes] for new, part in zip(own, parts, strict=False)]
            columns[name] = pd.Categorical.from_codes(np.concatenate(cells), names)
        else:
            columns[name] = np.concatenate(parts)
    return pd.DataFrame(columns, np.concatenate([frame.index for frame in frames]), copy=False)


def split(rows: Any, columns: list[str], most: int = MAX_GROUPS) -> Iterator[tuple[tuple, Any]]:
    """Give the rows at each combination of these columns' values."""
    if all((rows[column] == rows[column].iloc[0]).all() for column in columns):
        return iter([(tuple(rows[column].iloc[0] for column in columns), rows)])
    if (parts := rows.groupby(columns, sort=False, observed=True)).ngroups > most:
        names = ", ".join(column.partition(" ")[2] or column for column in columns)
        raise ValueError(f"{names} has over {most:,} values: choose others with --by or --x")
    return iter(parts)


def identities(frame: Any, columns: list[str]) -> Any:
    """Name each row by these columns' values together, so that different values differ."""

    def label(cell: Any) -> str:
        if isinstance(cell, float) and float(short := f"{cell:.15g}") == cell:
            return short
        text = EMPTY if pd.isna(cell) is True else str(cell).strip()
        return f'"{text}"' if len(columns) > 1 and ", " in text else text

    codes, names = np.zeros(len(frame), np.int64), [""]
    for column in columns:
        more, values = pd.factorize(frame[column], use_na_sentinel=False)
        codes, pairs = pd.factorize(codes * len(values) + more)
        names = [f"{names[p // len(values)]}, {label(values[p % len(values)])}" for p in pairs]
    merged, distinct = pd.factorize(np.array([name.removeprefix(", ") for name in names], object))
    return pd.Categorical.from_codes(merged[codes], distinct)
