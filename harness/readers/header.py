"""Which row of a table is its header, and what the columns are then called."""

import re
from collections import Counter
from typing import Any

import pandas as pd

from .names import USUAL, plain

_NUMBER = re.compile(r"\s*[-+]?([\d.,]*\d\.?([eEdD][-+]?\d+)?(/\d+)?|nan|inf)\s*", re.IGNORECASE)


def is_number(cell: Any) -> bool:
    return bool(_NUMBER.fullmatch(str(cell)))


def is_header(row: Any) -> bool:
    """Say whether a row holds words, or the 0, 1, 2 with which pandas heads an array."""
    cells = [str(cell).strip().removesuffix(".0") for cell in row]
    return cells == [*map(str, range(len(cells)))] or not all(map(is_number, cells))


def header_row(rows: list[list[Any]]) -> int:
    """Find the first row with two usual names, or else the fullest before the numbers start.

    In a table with no header, it is the first row of numbers.
    """
    rows = [[cell for cell in row[:500] if not pd.isna(cell) and str(cell).strip()] for row in rows]
    for index, row in enumerate(rows):
        if sum(plain(str(cell)) in USUAL for cell in row) >= 2 and not is_number(row[1]):
            return index
    filled = [*map(len, rows)]
    widest = Counter(count for count in filled if count > 1).most_common(1)
    if not widest:
        raise ValueError("it holds no table of two columns or more")
    wide = [index for index, count in enumerate(filled) if count >= max(2, 0.6 * widest[0][0])]
    numeric = {index for index in wide if any(map(is_number, rows[index]))}
    # A title may hold numbers too, but fewer cells than a row of the table does.
    start = min((index for index in numeric if filled[index] >= widest[0][0]), default=len(rows))
    wordy = [index for index in wide if index < start and index not in numeric]
    return max(wordy[::-1], key=filled.__getitem__) if wordy else wide[0]


def column_names(header: Any) -> list[str]:
    """Names that repeat, as "order" does in a convergence table, get numbers."""
    cells = ["" if pd.isna(cell) else str(cell).strip() for cell in header]
    counts, seen, names = Counter(cells), Counter[str](), []
    for index, cell in enumerate(cells):
        seen[cell] += 1
        numbered = f"{cell} ({seen[cell]})" if counts[cell] > 1 else cell
        names.append(numbered if cell else f"unnamed {index}")
    return names
