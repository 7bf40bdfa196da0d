"""hyperfine's exports, as JSON or as CSV."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...sheet import Sheet
from ...table import Choices, Table
from .sizes import Timing, from_name, table_of

NAME = "hyperfine"


def wrote(content: dict[str, Any]) -> bool:
    results = content.get("results")
    return isinstance(results, list) and all("command" in each for each in results)


def timings(content: dict[str, Any], path: Path | None, choices: Choices) -> Iterator[Timing]:
    """It saves each command with its values filled in, and runs the commands in turn for each."""
    by_values, by_turn = defaultdict(int), defaultdict(list)
    for result in content["results"]:
        values = repr(result.get("parameters"))
        by_turn[by_values[values]].append(result)
        by_values[values] += 1
    for results in by_turn.values():
        last, name = results[-1].get("parameters") or {}, results[-1]["command"]
        for key, value in last.items():
            name = re.sub(rf"(?<![\w.]){re.escape(value)}", f"{{{key}}}", name)
        for result in results:
            seconds = result.get("times") or [result["min"]]
            codes = result.get("exit_codes") or [0] * len(seconds)
            seconds = [math.inf if c != 0 else s for s, c in zip(seconds, codes, strict=True)]
            named = Timing(name, result.get("parameters", {}), seconds)
            yield named if last else from_name(result["command"], seconds)


def wrote_sheet(sheet: Sheet) -> bool:
    return {"command", "mean", "stddev", "user", "system", "min"} <= {*sheet.columns}


def read_sheet(sheet: Sheet, choices: Choices) -> list[Table]:
    keys = [column for column in sheet.columns if column.startswith("parameter_")]
    frame = sheet.load({"command", *keys}).dropna(subset="command")
    results = [
        {
            "command": row["command"],
            "min": least,
            "parameters": {key.removeprefix("parameter_"): str(row[key]) for key in keys},
        }
        for row, least in zip(frame.to_dict("records"), sheet.numbers(frame["min"]), strict=True)
    ]
    return [table_of(sheet.name, NAME, [*timings({"results": results}, None, choices)], choices)]
