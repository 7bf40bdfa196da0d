"""An export of W&B, which names each column after its run and its metric."""

import re
from dataclasses import replace

import pandas as pd

from ...checks.thresholds import MIN_RUNS
from ..long import read_table
from ..names import kinds_of
from ..sheet import Sheet, frame_sheet
from ..table import Choices, Table

_EXPORTED = re.compile(r"(.+) - (.+)")


def wrote(sheet: Sheet) -> bool:
    return len(sheet.columns) > 1 and all(map(_EXPORTED.fullmatch, sheet.columns[1:]))


def read(sheet: Sheet, choices: Choices) -> list[Table]:
    if choices.y in sheet.columns:
        return read_table(sheet, choices)
    (x, *columns), rows, curves = sheet.columns, sheet.load(()), {}
    for column in (c for c in columns if not re.search(r"(__MIN|__MAX|- _step)$", c)):
        run, metric = _EXPORTED.findall(column)[0]
        curve = curves.setdefault(run, {x: sheet.numbers(rows[x]), "run": run})
        curve[metric] = sheet.numbers(rows[column])
    if not curves:
        raise ValueError(f"{sheet.name} is an export of W&B, but it holds no metric")
    long = pd.concat(pd.DataFrame(curve, rows.index) for curve in curves.values())
    # A few names with nothing in common, such as adam and sgd, each get a slope without a question.
    are_unlike = 1 < len(curves) == len({*kinds_of(curves, True).values()}) < MIN_RUNS
    by = "run" if are_unlike and not choices.run else None
    own = choices.by_default(x=x, y=long.columns[2] if long.shape[1] == 3 else None, by=by)
    sheet = replace(frame_sheet(sheet.name, long, long.index), is_sparse=True)
    return read_table(sheet, own, "Read as an export of W&B.", naming="unsure")
