"""What pytest-benchmark saves. Without the single rounds, it still has their lower quartile."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...table import Choices
from .sizes import Timing, from_name

NAME = "pytest-benchmark"
_UNSAVED = re.compile(r"UNSERIALIZABLE\[<\w+ '?([\w.<>]+).*\]")  # a function or a class


def wrote(content: dict[str, Any]) -> bool:
    return {"machine_info", "benchmarks"} <= content.keys()


def timings(content: dict[str, Any], path: Path, choices: Choices) -> Iterator[Timing]:
    for each in content["benchmarks"]:
        stats, name = each["stats"], each.get("fullname", each["name"])
        # A quick function gets many thousands of rounds, which all say the same.
        rounds = stats.get("data") or [stats.get("q1", stats["min"])]
        seconds, parameters = rounds[:: 1 + len(rounds) // 200], each.get("params") or {}
        if any(type(value) in (int, float) for value in parameters.values()):
            texts = {key: _UNSAVED.sub(r"\1", str(value))[:60] for key, value in parameters.items()}
            yield Timing(name.partition("[")[0], texts, seconds)
        else:
            yield from_name(name, seconds)
