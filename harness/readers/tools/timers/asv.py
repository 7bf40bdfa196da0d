"""asv's results for one commit on one machine, in version 2 of its format."""

import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from ...table import Choices
from .sizes import Timing

NAME = "asv"


def wrote(content: dict[str, Any]) -> bool:
    return {"commit_hash", "result_columns", "results"} <= content.keys()


def describes(path: Path, content: dict[str, Any]) -> bool:
    """Recognise the two files beside the results, which hold no timing."""
    return path.name in ("machine.json", "benchmarks.json") and "version" in content


def timings(content: dict[str, Any], path: Path, choices: Choices) -> Iterator[Timing]:
    index = path.resolve().parent.parent / "benchmarks.json"
    described = from_json(index.read_bytes()) if index.exists() else {}
    for name, row in content["results"].items():
        if not name.rpartition(".")[2].lower().startswith("time"):
            continue
        own = dict(zip(content["result_columns"], row, strict=False))  # empty ones are left off
        grids, keys = own.get("params") or [], described.get(name, {}).get("param_names", [])
        keys = keys if len(keys) == len(grids) else [f"param{k + 1}" for k in range(len(grids))]
        for place, values in enumerate(product(*grids)):
            result = (own.get("result") or [None] * (place + 1))[place]
            samples = (own.get("samples") or [None] * (place + 1))[place]
            if result is None or not math.isnan(result):  # null has failed, and NaN was skipped
                parameters = dict(zip(keys, (each.strip("'") for each in values), strict=True))
                yield Timing(
                    name, parameters, [math.inf] if result is None else samples or [result]
                )
