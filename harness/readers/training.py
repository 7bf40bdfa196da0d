"""The logs of training tools, as tables with a row for each step of a run."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from ..checks.thresholds import MIN_RUNS
from .kinds import kinds_of
from .names import RUNS
from .records import Choices
from .sheet import Sheet, frame_sheet, reading

_EXPORTED = re.compile(r"(.+) - (.+)")  # W&B names a column after its run and its metric
_NO_METRIC = re.compile(r".*__(MIN|MAX)|_step")


def as_long_table(sheet: Sheet, choices: Choices) -> tuple[Sheet, Choices, list[str]]:
    """The table, what to read in it, and a note. Any other table stays as it is."""
    if sheet.columns[:3] == ["r", "l", "t"]:
        return _monitor(sheet, choices)
    is_export = len(sheet.columns) > 1 and all(map(_EXPORTED.fullmatch, sheet.columns[1:]))
    if is_export and choices.y not in sheet.columns:
        return _export(sheet, choices)
    return _with_hyperparameters(sheet), choices, []


def _with_hyperparameters(sheet: Sheet) -> Sheet:
    """Lightning saves a run's settings beside its metrics, one to a line."""
    path = Path(sheet.name)
    if path.name != "metrics.csv" or not (beside := path.with_name("hparams.yaml")).is_file():
        return sheet
    text = reading(beside, lambda: beside.read_text(encoding="utf-8"))
    pairs = re.findall(r"^(\w+): (.+)$", text, re.MULTILINE)
    settings = {f"hparams.{key}": value for key, value in pairs if key not in RUNS}

    def load(wanted: Sequence[str], as_typed: Collection[str]) -> Any:
        own = [[name for name in each if name not in settings] for each in (wanted, as_typed)]
        return sheet.load(*own).assign(**settings)[list(wanted)]

    return replace(sheet, columns=[*sheet.columns, *settings], read=load)


def _monitor(sheet: Sheet, choices: Choices) -> tuple[Sheet, Choices, list[str]]:
    """Stable-Baselines3 logs each episode's reward r, its length l, and the seconds t so far."""
    if choices.y in (None, "r") and not choices.maximize:
        raise ValueError(
            f"{sheet.name} is a monitor file of Stable-Baselines3, whose rewards rise. Give "
            "--maximize, and the best reward with --optimum, which may be unknown."
        )
    rows = sheet.load(sheet.columns).dropna(how="all")
    rows = rows.assign(
        timesteps=sheet.numbers(rows["l"]).cumsum(), episode=np.arange(len(rows)) + 1
    )
    note = (
        "Read as a monitor file of Stable-Baselines3. The timesteps are the sum of the episodes' "
        "lengths; --x episode counts the episodes instead."
    )
    filled = replace(choices, x=choices.x or "timesteps", y=choices.y or "r")
    return frame_sheet(sheet.name, rows, rows.index), filled, [note]


def _export(sheet: Sheet, choices: Choices) -> tuple[Sheet, Choices, list[str]]:
    x, *columns = sheet.columns
    rows, curves = sheet.load(sheet.columns), {}
    for column in columns:
        run, metric = _EXPORTED.findall(column)[0]
        if not _NO_METRIC.fullmatch(metric):
            curves.setdefault(run, {})[metric] = sheet.numbers(rows[column])
    metrics = list(dict.fromkeys(metric for each in curves.values() for metric in each))
    if not metrics:
        raise ValueError(f"{sheet.name} is an export of W&B, but it holds no metric")
    # A few names with nothing in common, such as adam and sgd, are no runs of one thing.
    are_unlike = 1 < len(curves) == len({*kinds_of(curves).values()}) < MIN_RUNS
    steps = sheet.numbers(rows[x])
    frames = (
        pd.DataFrame({x: steps, "run": run, **each}, rows.index) for run, each in curves.items()
    )
    long = pd.concat(frames)
    filled = replace(
        choices,
        x=choices.x or x,
        y=choices.y or (metrics[0] if len(metrics) == 1 else None),
        by=choices.by or ("run" if are_unlike and not choices.run else None),
    )
    table = replace(frame_sheet(sheet.name, long, long.index), is_sparse=True)
    return table, filled, ["Read as an export of W&B, without its columns of minima and maxima."]
