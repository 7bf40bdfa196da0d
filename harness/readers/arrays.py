"""NumPy's files, which hold one array or several named ones."""

import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .columns import checkpoint_columns
from .formats import MAX_BYTES
from .long import read_table
from .names import RUNS, plain
from .sheet import frame_sheet
from .table import Choices, Table, renamed


def read_arrays(path: Path, choices: Choices) -> list[Table]:
    """Each matrix is a group, and an array of checkpoints tells which way its runs lie."""
    name, stored = str(path), _stored_in(path)
    if len(stored) == 1 and (only := next(iter(stored.values()))).dtype.names:
        return read_table(frame_sheet(name, pd.DataFrame(only)), choices)
    arrays = {key: a for key, a in stored.items() if np.size(a) > 1 and a.dtype.kind in "fiub"}
    if not arrays or max(array.ndim for array in arrays.values()) > 2:
        raise ValueError("save numbers, with one matrix for each setting in an .npz file")
    lines = {key: array for key, array in arrays.items() if array.ndim == 1}
    if len(arrays) == 1:
        return read_table(frame_sheet(name, pd.DataFrame(*arrays.values()), None, False), choices)
    if len(lines) == len(arrays) and len({*map(len, lines.values())}) == 1:
        return read_table(frame_sheet(name, pd.DataFrame(lines)), choices)
    keys = frame_sheet(name, pd.DataFrame(columns=[*arrays]))
    ys = keys.named(choices.y, "--y") or [key for key in arrays if key not in lines] or [*lines][1:]
    usual = [x for x in checkpoint_columns(keys, choices) if x in lines]
    xs = keys.named(choices.x, "--x") or usual
    doubtful = [key for key in lines if key not in ys and plain(key).removesuffix("s") not in RUNS]
    if doubtful and not xs and choices.checkpoints is None:
        raise ValueError(f"name the array of checkpoints with --x, such as {doubtful[0]}")
    own = replace(choices, x=None, y=None, checkpoints=arrays[xs[0]] if xs else choices.checkpoints)
    tables = []
    for y in ys:
        (table,) = read_table(frame_sheet(name, pd.DataFrame(arrays[y]), None, False), own)
        groups = renamed(table.rows["group"].array, lambda group, y=y: f"{group}, {y}".strip(", "))
        rows = table.rows.assign(group=groups) if len(ys) > 1 else table.rows
        tables.append(replace(table, rows=rows, labels=(xs[0] if xs else table.labels[0], "value")))
    return tables


def _stored_in(path: Path) -> dict[str, Any]:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
                raise ValueError(f"it unpacks to over the limit of {MAX_BYTES // 10**9} GB")
    try:
        with path.open("rb") as file:
            stored = np.load(file, allow_pickle=False)
            return {"": stored} if isinstance(stored, np.ndarray) else dict(stored)
    except ValueError as error:
        if "pickle" not in str(error):
            raise
        raise ValueError(
            "it holds Python objects, or is no NumPy file. Objects are never unpickled, since that "
            "can run code: save plain numbers, with NaN after the end of a short run"
        ) from None
