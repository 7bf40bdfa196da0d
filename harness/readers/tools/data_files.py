"""The data files of COCO and IOHprofiler, in which a header starts each run."""

from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from ..formats import MAX_BYTES


@dataclass
class Trace:
    """One data file's rows of run, evaluations and value, with what its index says of them."""

    tool: str
    path: Path
    rows: Any
    settings: dict[str, str]  # with the algorithm, the function and the dimension
    instances: set[str]
    maximizes: bool = False
    target: float = 1e-8  # of both tools, where the index names none


def data_file(index: Path, name: str, suffixes: tuple[str, ...] = ()) -> tuple[Path, str]:
    """Find the file that an index names, or a sibling with such a suffix, and its header."""
    relative = PureWindowsPath(name)  # which takes both kinds of slash
    if relative.anchor or ".." in relative.parts:
        raise ValueError(f"{index} names {name}, which is outside its folder")
    named = index.parent.joinpath(*relative.parts)
    for path in [*map(named.with_suffix, suffixes), named]:
        if path.is_file() and 0 < path.stat().st_size <= MAX_BYTES:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                return path, file.readline(10**5)
    raise ValueError(f"{index} names {name}, which is missing, empty or over the limit")


def read_rows(path: Path, value_column: int, counts: int = 1) -> Any:
    """The evaluations are the sum of the first `counts` columns."""
    rows, run = {}, 0
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for line, cells in enumerate(map(str.split, file), start=1):
            if cells and not cells[0][0].isdigit():
                run += 1
            elif cells:
                try:
                    rows[line] = run, sum(map(float, cells[:counts])), float(cells[value_column])
                except (ValueError, IndexError):
                    raise ValueError(f"{path}, line {line}: this is no row of numbers") from None
    if not rows:
        raise ValueError(f"{path} holds no runs")
    frame = pd.DataFrame([*rows.values()], [*rows], ["run", "evaluations", "value"])
    return frame.assign(run=pd.factorize(frame["run"])[0])
