"""A table of any format, and what its cells say as numbers."""

import csv
import zipfile
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..core.runs import Floats
from .header import column_names
from .names import plain
from .table import PATTERNS

FAILED_CELLS = ["", "nan", "NaN", "NA", "N/A", "n/a", "null", "NULL", "None", "#N/A"]
GROUPED = r"[1-9]\d{0,2}([.,]\d{3})+"


@dataclass(frozen=True)
class Sheet:
    name: str  # for messages
    columns: list[str]
    # It gives a DataFrame, indexed by line. The columns that it is given hold names, such as 1.10.
    load: Callable[[Collection[str]], Any]
    has_header: bool = True
    is_sparse: bool = False  # an empty cell is usually a step at which nothing was logged
    marks_failures: bool = False  # as infinite, so that an empty cell is never one
    settings: Sequence[str] = ()  # the columns that a tool states to be settings
    doubtful: Sequence[str] | None = None  # those that may be, if not all the others

    def find(self, usual: Iterable[str]) -> list[str]:
        """Find the columns with these names, in the order of the names."""
        ranks = {name: rank for rank, name in enumerate(usual)}
        found = (column for column in self.columns if self.has_header and plain(column) in ranks)
        return sorted(found, key=lambda column: ranks[plain(column)])

    def named(self, given: str | None, flag: str) -> list[str]:
        """Find the columns that the user named."""
        names = [given] if given in self.columns else given.split(",") if given else []
        found = []
        for name in names:
            matches = [name] if name in self.columns else self.find([plain(name)])
            if matches or (name == "file" and flag in ("--by", "--run")):
                found.append(matches[0] if matches else name)
            elif flag != "--by" or name not in ("none", *PATTERNS):
                raise ValueError(f"{self.name} has no column {name!r} for {flag}: {self.listed}")
        return found

    @property
    def listed(self) -> str:
        more = ", ..." if len(self.columns) > 12 else ""
        return f"its columns are {', '.join(self.columns[:12])}{more}"

    def numbers(self, cells: Any) -> Floats:
        """Read cells as numbers, with NaN for an empty one."""
        if isinstance(cells.dtype, pd.CategoricalDtype):
            # Few distinct cells: read each once, from the line where it first stands.
            texts, known = cells.cat.categories, np.full(len(cells.cat.categories) + 1, np.nan)
            if all(str(text).isdecimal() for text in texts.tolist()):
                known[:-1] = texts.to_numpy(object)
            else:
                firsts = cells.dropna().drop_duplicates()
                known[firsts.cat.codes] = self.numbers(firsts.astype(object))
            return known[cells.array.codes]
        if pd.api.types.is_numeric_dtype(cells):
            return cells.to_numpy(np.float64, na_value=np.nan)
        text = cells.astype("string").str.replace(r"[\s'’]", "", regex=True).str.replace("−", "-")
        text = text.mask(text.isin(FAILED_CELLS))
        self._refuse_grouped_digits(text)
        values = as_numbers(text.str.replace(",", ".")).astype("Float64")
        if (values.isna() & text.notna()).any():  # such as 1/64, or Fortran's 1.5D-03
            parts = text.str.replace("[dD]", "e", regex=True).str.partition("/")
            divisors = as_numbers(parts[2].mask(parts[1] == "", "1"))
            values = values.fillna(as_numbers(parts[0]) / divisors)
        self.refuse(cells, values.isna() & text.notna(), "is not a number")
        return values.to_numpy(np.float64, na_value=np.nan)

    def block(self, frame: Any, columns: list[str]) -> Floats:
        """Read the numbers of many columns at once."""
        cells = frame[columns]
        texts = cells.select_dtypes(exclude=["number", "bool"])
        cells = cells.assign(**{column: self.numbers(texts[column]) for column in texts})
        return cells.to_numpy(np.float64, na_value=np.nan)

    def _refuse_grouped_digits(self, text: Any) -> None:
        """Beside 10 and 316, 1.778 is no decimal; and 1,000,000 never is."""
        marked = text[text.str.contains("[.,]", na=False)]
        is_grouped = marked.str.fullmatch(GROUPED)
        if is_grouped.all() and (len(marked) < text.count() or marked.str.contains(",000").any()):
            self.refuse(marked, is_grouped, "may have a thousands separator: save plain numbers")

    def checkpoints(self, cells: Any) -> Floats:
        n = self.numbers(cells)
        self.refuse(cells, ~(n >= 0) | np.isinf(n), "is no checkpoint, which is a number from 0 up")
        return n

    def refuse(self, cells: Any, is_wrong: Any, problem: str) -> None:
        if np.any(is_wrong):
            first = int(np.argmax(is_wrong))
            place = f"{self.name}, line {cells.index[first]}, column {cells.name!r}"
            cell = cells.iloc[first]
            shown = "an empty cell" if pd.isna(cell) else f"{str(cell)!r:.60}"
            raise ValueError(f"{place}: {shown} {problem}")


def as_numbers(cells: Any) -> Any:
    """Read cells as numbers, with NaN wherever one is none."""
    return pd.to_numeric(cells.astype(object), errors="coerce")


def frame_sheet(name: str, frame: Any, lines: Any = None, has_header: bool = True) -> Sheet:
    """Without a header, the columns are numbered from 1."""
    if lines is None and any(frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    for column in np.flatnonzero(frame.dtypes == "object") if len(frame) else ():
        if isinstance(frame.iloc[:, column].bfill().iloc[0], list | dict | np.ndarray):
            (frame := frame.copy()).isetitem(column, frame.iloc[:, column].map(str))
    header = frame.columns if has_header else range(1, frame.shape[1] + 1)
    frame = frame.set_axis(column_names(header), axis=1)
    frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1) if lines is None else lines)
    return Sheet(name, list(frame.columns), lambda _: frame, has_header)


def reading(path: Path, read: Callable[[], Any]) -> Any:
    """Put the file's name on whatever a library finds wrong with it."""
    try:
        return read()
    except UnicodeError:
        raise ValueError(f"{path} is not UTF-8 text: save it as CSV UTF-8") from None
    except MemoryError:
        raise ValueError(f"{path} does not fit in memory: keep fewer checkpoints") from None
    except (ValueError, TypeError, LookupError, EOFError, csv.Error, zipfile.BadZipFile) as error:
        message = " ".join(str(error).split())
        raise ValueError(message if str(path) in message else f"{path}: {message}") from None
