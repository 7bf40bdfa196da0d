"""Stable-Baselines3's monitor files: each episode's reward r, its length l, and the seconds t."""

import re
from io import BytesIO
from pathlib import Path

import pandas as pd

from ..long import read_table
from ..sheet import Sheet, frame_sheet
from ..table import Choices, Table

NOTE = (
    "Read as monitor files of Stable-Baselines3. The numbered ones of a folder are one learner's, "
    "unless you give --run file. The timesteps are the sum of its episodes' lengths."
)


def wrote(sheet: Sheet) -> bool:
    return sheet.columns[:3] == ["r", "l", "t"]


def read(sheets: list[Sheet], choices: Choices) -> list[Table]:
    """A vectorised environment writes a file for each of its copies. They are merged by time."""
    if sheets and choices.y in (None, "r") and not choices.maximize:
        raise ValueError(
            f"{sheets[0].name} is a monitor file of Stable-Baselines3, whose rewards rise. Give "
            "--maximize, and the best reward with --optimum, which may be unknown."
        )
    learners, tables = {}, []
    for sheet in sheets:
        path, rows = Path(sheet.name), sheet.load(()).dropna(how="all")
        rows = rows.assign(l=sheet.numbers(rows["l"]), time=sheet.numbers(rows["t"]))
        with path.open("rb") if path.is_file() else BytesIO() as file:
            head = file.readline()
        rows["time"] += sum(map(float, re.findall(rb'"t_start": *([\d.]+)', head)))
        rows["env_id"] = b"".join(re.findall(rb'"env_id": *"(.*?)"', head)).decode()
        is_copy = re.fullmatch(r"\d+\.monitor\.csv", path.name) and choices.run != "file"
        learners.setdefault(str(path.parent) if is_copy else sheet.name, []).append(rows)
    for name, parts in learners.items():
        rows = pd.concat(parts).sort_values("time", kind="stable")
        rows = rows.assign(timesteps=rows["l"].cumsum(), episode=range(1, len(rows) + 1))
        own = choices.by_default(x="timesteps", y="r")
        tables += read_table(frame_sheet(name, rows, rows.index), own, NOTE)
    return tables
