"""Opening a file by its format. Each format's own library does the reading."""

import itertools
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from pydantic_core import from_json

from ..core.extras import require_extra
from .delimited import HEAD_LINES, read_delimited
from .header import header_row, is_header
from .names import plain
from .sheet import FAILED_CELLS, Sheet, frame_sheet
from .table import Choices

MAX_BYTES = 4 * 10**9
MAX_WORKBOOK_BYTES = 100 * 10**6
SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".parquet", ".jsonl", ".ndjson", ".npy", ".npz")


def open_sheet(path: Path, choices: Choices) -> Sheet:
    suffix = path.suffix.lower()
    if suffix in (".xls", ".ods", ".pkl", ".pickle", ".pt", ".mat", ".h5"):
        raise ValueError(f"{path}: save it as one of {', '.join(SUFFIXES)}")
    readers = {".xlsx": _workbook, ".parquet": _parquet, ".json": _exported_scalars}
    read = (readers | dict.fromkeys([".jsonl", ".ndjson"], _lines)).get(suffix)
    wanted = f"{choices.x or ''},{choices.y or ''}".split(",")
    return read(path) if read else read_delimited(path, {plain(name) for name in wanted} - {""})


def _workbook(path: Path) -> Sheet:
    require_extra("openpyxl", "tables")
    if path.stat().st_size > MAX_WORKBOOK_BYTES:
        raise ValueError(f"it is over the limit of {MAX_WORKBOOK_BYTES // 10**6} MB for a workbook")
    sheets = pd.read_excel(
        path, sheet_name=None, header=None, dtype=object, keep_default_na=False, na_values=[""]
    )
    tables = {name: sheet for name, sheet in sheets.items() if min(sheet.shape) > 1}
    if len(tables) != 1:
        raise ValueError(f"it must have one sheet with a table, and has {list(tables)}")
    (cells,) = tables.values()
    header = header_row(cells.head(HEAD_LINES).to_numpy().tolist())
    has_header = is_header(cells.iloc[header].fillna(""))
    frame = cells.iloc[header + has_header :].set_axis(cells.iloc[header], axis=1)
    sheet = frame_sheet(str(path), frame, frame.index + 1, has_header)

    def load(as_typed: Collection[str]) -> Any:
        whole = sheet.load(())
        failed = {name: FAILED_CELLS for name in whole if name not in as_typed}
        return whole.mask(whole.isin(failed)).infer_objects()

    return replace(sheet, load=load)


def _parquet(path: Path) -> Sheet:
    require_extra("pyarrow", "tables")
    return frame_sheet(str(path), pd.read_parquet(path))


def _lines(path: Path) -> Sheet:
    parts = []
    with path.open(encoding="utf-8-sig") as file:
        numbered = enumerate(file, start=1)
        while batch := list(itertools.islice(numbered, 100_000)):
            parts.append(pd.DataFrame([_record(path, *line) for line in batch]))
    return frame_sheet(str(path), pd.concat(parts or [pd.DataFrame()]))


def _record(path: Path, number: int, line: str) -> dict[str, Any]:
    try:
        record = from_json(line) if line.strip() else {}
    except ValueError as error:
        raise ValueError(f"{path}, line {number}: not JSON ({error})") from None
    if not isinstance(record, dict):
        raise ValueError(f"{path}, line {number}: each line must be one JSON object")
    return record


def _exported_scalars(path: Path) -> Sheet:
    """Read TensorBoard's download of one curve, a list of [wall time, step, value]."""
    rows = from_json(path.read_bytes())
    if not (isinstance(rows, list) and all(isinstance(r, list) and len(r) == 3 for r in rows)):
        raise ValueError("no tool that ratecheck knows wrote it: save it as CSV or JSON Lines")
    return frame_sheet(str(path), pd.DataFrame(rows, columns=["Wall time", "Step", "Value"]))
