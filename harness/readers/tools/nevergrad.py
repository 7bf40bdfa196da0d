"""nevergrad's benchmark table, in which each row is one run at one budget."""

import re
from dataclasses import replace

import numpy as np

from ...core.words import counted
from ..long import read_table
from ..sheet import FAILED_CELLS, Sheet
from ..table import Choices, Table

_NAMES = ["optimizer_name", "name", "dimension", "noise_level", "num_workers"]
# Every other column describes the problem or the optimiser. A run that crashes early lacks
# num_objectives, so that is an outcome too.
_OUTCOMES = r"loss|error|elapsed_\w+|(pseudo)?time|num_objectives|info/.*|seed|run|unnamed.*"


def wrote(sheet: Sheet) -> bool:
    return {"optimizer_name", "budget", "loss"} <= set(sheet.columns)


def read(sheet: Sheet, choices: Choices) -> list[Table]:
    cells, notes = sheet.load(()), ["Read as a log of nevergrad."]
    # A run that crashed has an exception's name in this column, and the loss that it had then.
    errors = cells.reindex(columns=["error"])["error"].dropna().astype(str).str.strip()
    if len(errors := errors[errors.str.match("[A-Za-z_]") & ~errors.isin(FAILED_CELLS)]):
        lines = ", ".join(map(str, errors.index[:10])) + ", ..." * (len(errors) > 10)
        crashed = f"{counted(len(errors), 'run')} crashed with {' or '.join(errors.unique())}"
        notes.append(f"In {sheet.name}, {crashed} (line{'s' * (len(errors) > 1)} {lines}).")
    own = choices.by_default(x="budget", y="loss", run="file", by=",".join(sheet.find(_NAMES)))
    settings = [column for column in cells if not re.fullmatch(_OUTCOMES, column, re.IGNORECASE)]
    if "index" in settings and cells["index"].is_unique:
        settings.remove("index")  # pandas' row numbers, and not the index of a function
    sheet = replace(sheet, settings=settings, doubtful=())
    tables = read_table(sheet, own, *notes, naming="rows", is_described=True)
    for table in tables:
        table.rows.loc[table.rows.index.isin(errors.index), "value"] = np.inf
    return tables
