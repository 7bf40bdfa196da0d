"""Text with a separator between its cells, read in chunks so that millions of rows fit."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from .header import column_names, header_row, is_header, is_number
from .printed import printed_table
from .sheet import FAILED_CELLS, GROUPED, Sheet, frame_sheet, reading
from .table import joined

HEAD_LINES, HEAD_CHARACTERS = 200, 10**6
MAX_LINE, MAX_CELLS = 8 * 10**6, 250_000
SEPARATORS = ("\t", ";", ",", "|", " ")
MANY_COLUMNS = 50
LONGEST_PRINTED = 1000  # characters in a line of a table that was made to be looked at


def read_delimited(path: Path, wanted: Collection[str]) -> Sheet:
    """Of several printed tables, take the one that has the `wanted` columns."""
    lines, size = [], 0
    with path.open(encoding="utf-8-sig", newline="") as file:
        while (size < HEAD_CHARACTERS or len(lines) < 3) and (line := file.readline(MAX_LINE + 1)):
            lines.append(line)
            size += len(line)
    for index, line in enumerate(lines, start=1):
        if len(line) > MAX_LINE or max(map(line.count, "\t;,|")) > MAX_CELLS:
            raise ValueError(
                f"line {index} is over the limit of {MAX_LINE // 10**6} MB or {MAX_CELLS:,} cells: "
                "keep fewer checkpoints, or save the matrix as .npy"
            )
    head = lines[:HEAD_LINES]
    if head and all((is_number(line) and "," not in line) or not line.strip() for line in head):
        return frame_sheet(str(path), pd.read_csv(path, header=None), has_header=False)
    if any(re.match(r"\s*variables\s*=\s*\"", line, re.IGNORECASE) for line in head):
        raise ValueError(
            "it has Tecplot's layout, which is not read. Save it as CSV, with the variables' names "
            "in the first row and a column that names each row's zone"
        )

    def evenness(separator: str) -> int:
        # Each line is split alone and cut short, since the csv module refuses a long cell.
        rows = (next(_split([line[:100_000]], separator), []) for line in head)
        widths = Counter(min(len(row), MANY_COLUMNS) for row in rows if len(row) > 1)
        return max(widths.values(), default=0)

    even = {each: evenness(each) for each in SEPARATORS}
    separator = next(each for each in SEPARATORS if even[each] >= 0.8 * max(even.values()))
    if size < HEAD_CHARACTERS and separator in "| " and max(map(len, lines)) <= LONGEST_PRINTED:
        frame = printed_table(lines, wanted)
        has_header = not isinstance(frame.columns, pd.RangeIndex)
        return frame_sheet(str(path), frame, frame.index, has_header)
    rows = [*_split(head, separator)]
    header = header_row(rows)
    if separator == " " and rows[header][0] in ("#", "%"):  # as np.savetxt marks its header
        rows[header] = rows[header][1:]
    has_header = is_header(rows[header])
    names = column_names(rows[header] if has_header else range(1, len(rows[header]) + 1))
    header -= not has_header
    has_commas = any("," in c and is_number(c) for row in rows[header + 1 :] for c in row)
    # Columns that repeat themselves, as checkpoints and names do, take least room as categories.
    body = [row for row in rows[header + 1 :] if len(row) == len(names) <= MANY_COLUMNS]
    real = {names[i] for row in body for i, cell in enumerate(row) if _is_real(cell)}
    kinds = dict.fromkeys({*names} - real if len(names) <= MANY_COLUMNS else (), "category")

    def load(as_typed: Collection[str]) -> Any:
        missing = {name: [""] if name in as_typed else FAILED_CELLS for name in [*names, ""]}
        options: Any = {
            "sep": separator,
            "encoding": "utf-8-sig",
            "skiprows": header + 1,
            "names": [*names, ""],
            "index_col": False,
            "skip_blank_lines": False,
            "skipinitialspace": True,
            "decimal": "," if has_commas and separator != "," else ".",
            "dtype": kinds | dict.fromkeys(as_typed, object),  # categories may become numbers
            "keep_default_na": False,
            "na_values": missing if as_typed else FAILED_CELLS,
            "chunksize": 10**7 // len(names) + 1,
        }
        parts = []
        with pd.read_csv(path, low_memory=False, **options) as chunks:
            for chunk in chunks:
                part = chunk.copy()  # which joins thousands of columns in a block
                part.index += header + 2
                if (extra := part.pop("").dropna()).size:
                    raise ValueError(f"line {extra.index[0]}: more cells than the header has")
                parts.append(part.assign(**{c: part[c].astype("category") for c in as_typed}))
        return joined(parts)

    return Sheet(str(path), names, lambda typed: reading(path, lambda: load(typed)), has_header)


def _split(lines: list[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _is_real(cell: str) -> bool:
    return bool(re.search(r"\d[.,]\d*[1-9]", cell)) and not re.fullmatch(GROUPED, cell)
