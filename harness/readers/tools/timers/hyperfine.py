"""hyperfine's exports, as JSON or as CSV."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...names import plain
from ...sheet import Sheet
from ...table import Choices, Table
from .sizes import Timing, from_name, table_of

NAME = "hyperfine"


def wrote(content: dict[str, Any]) -> bool:
    results = content.get("results")
    return isinstance(results, list) and all("command" in each for each in results)


def timings(content: dict[str, Any], path: Path | None, choices: Choices) -> Iterator[Timing]:
    """Group the commands, which it saves with their values filled in, by how they were typed."""
    results = [(each, each.get("parameters") or {}) for each in content["results"]]
    # A value may equal a constant in its command by chance, so the commonest fitting one wins.
    patterns = Counter(_pattern(result["command"], values) for result, values in results)
    for result, values in results:
        seconds = result.get("times") or [result["min"]]
        codes = result.get("exit_codes") or [0] * len(seconds)
        seconds = [math.inf if c != 0 else s for s, c in zip(seconds, codes, strict=True)]
        command = result["command"]
        fitting = (each for each, _ in patterns.most_common() if _filled(each, values) == command)
        yield (
            Timing(next(fitting, command), values, seconds)
            if values
            else from_name(command, seconds)
        )


def _pattern(command: str, values: dict[str, str]) -> str:
    for key, value in values.items():
        command = re.sub(rf"(?<![\w.]){re.escape(value)}", f"{{{key}}}", command)
    return command


def _filled(pattern: str, values: dict[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda hole: values.get(hole[1], hole[0]), pattern)


def wrote_sheet(sheet: Sheet) -> bool:
    return {"command", "mean", "stddev", "user", "system", "min"} <= {*map(plain, sheet.columns)}


def read_sheet(sheet: Sheet, choices: Choices) -> list[Table]:
    command, least = sheet.find(["command", "min"])
    keys = [column for column in sheet.columns if plain(column).startswith("parameter_")]
    frame = sheet.load({command, *keys}).dropna(subset=[command, *keys])
    results = [
        {
            "command": row[command].strip(),
            "min": seconds,
            "parameters": {
                key[len("parameter_") :]: _as_typed(row[key], row[command]) for key in keys
            },
        }
        for row, seconds in zip(frame.to_dict("records"), sheet.numbers(frame[least]), strict=True)
    ]
    return [table_of(sheet.name, NAME, [*timings({"results": results}, None, choices)], choices)]


def _as_typed(cell: Any, command: str) -> str:
    """Undo the decimals that a spreadsheet may give a whole number."""
    text = str(cell).strip()
    return text if text in command else text.removesuffix(".0")
