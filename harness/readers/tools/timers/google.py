"""Google Benchmark's JSON, its CSV, and the table that it prints."""

import math
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...names import plain
from ...sheet import Sheet
from ...table import Choices, Table
from .sizes import Timing, from_name, table_of

NAME = "Google Benchmark"
UNITS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1.0}
_HEADER = re.compile(rb"^Benchmark +Time +CPU +Iterations", re.M)
_ROW = re.compile(r"^(\S.*?) +([\d.e+]+) (\w?s) +([\d.e+]+) \3 +\d+|^(\S.*?) +ERROR OCCURRED", re.M)
_AGGREGATE = re.compile(r"(.*)_(mean|median|stddev|cv|min|max|BigO|RMS)")
_SETTING = re.compile(r"/(min_time|min_warmup_time|iterations|repeats):[\d.]+")


def wrote(content: dict[str, Any]) -> bool:
    return {"context", "benchmarks"} <= content.keys()


def timings(content: dict[str, Any], path: Path | None, choices: Choices) -> Iterator[Timing]:
    """Where only the aggregates of some repetitions were saved, their median stands for them."""
    rows = [row for row in content["benchmarks"] if not row.get("skipped")]
    singles = {row["name"] for row in rows if not _AGGREGATE.fullmatch(row["name"])}
    for row in rows:
        name, aggregate = row["name"], _AGGREGATE.fullmatch(row["name"])
        if aggregate and (aggregate[2] != "median" or (name := aggregate[1]) in singles):
            continue
        clock = "real_time" if re.search("/(real|manual)_time", name) else "cpu_time"
        asked = plain(choices.y or "")
        clock = {"cpu": "cpu_time", "time": "real_time"}.get(asked.removeprefix("real_"), clock)
        has_failed = str(row.get("error_occurred")).lower() == "true"
        seconds = math.inf if has_failed else float(row[clock]) * _unit_of(row)
        yield from_name(_SETTING.sub("", name), [seconds])


def _unit_of(row: dict[str, Any]) -> float:
    if (unit := plain(str(row["time_unit"]))) not in UNITS:
        raise ValueError(f"{row['name']} has the unit {unit!r}, and not one of {', '.join(UNITS)}")
    return UNITS[unit]


def _table(source: str, rows: list[Any], choices: Choices) -> list[Table]:
    return [table_of(source, NAME, [*timings({"benchmarks": rows}, None, choices)], choices)]


def wrote_sheet(sheet: Sheet) -> bool:
    return {"name", "iterations", "real_time", "cpu_time", "time_unit"} <= {
        *map(plain, sheet.columns)
    }


def read_sheet(sheet: Sheet, choices: Choices) -> list[Table]:
    frame = sheet.load(sheet.find(["name"])).rename(columns=plain)
    frame = frame.assign(**{key: sheet.numbers(frame[key]) for key in ("real_time", "cpu_time")})
    frame = frame.dropna(
        subset=frame.columns.intersection(["time_unit", "error_occurred"]), how="all"
    )
    return _table(sheet.name, frame.dropna(subset="name").to_dict("records"), choices)


def read_text(path: Path, choices: Choices) -> list[Table] | None:
    """Read the table that it prints."""
    with path.open("rb") as file:
        if not _HEADER.search(file.read(10_000)):
            return None
    text = re.sub(r"\x1b\[[\d;]*m", "", path.read_text(encoding="utf-8"))
    keys = ("name", "real_time", "time_unit", "cpu_time")
    rows = [
        {"name": failed, "error_occurred": True} if failed else dict(zip(keys, cells, strict=True))
        for *cells, failed in _ROW.findall(text)
    ]
    return _table(str(path), rows, choices)
