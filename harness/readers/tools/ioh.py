"""IOHprofiler's logs with a JSON index."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..names import BOOKKEEPING, plain
from .data_files import Trace, data_file, read_rows


def read_json(index: Path) -> list[Trace]:
    try:
        return [*_traces(index, json.loads(index.read_bytes()))]
    except (KeyError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(f"{index} is no IOHprofiler index, as {error!r} shows") from None


def _traces(index: Path, meta: Any) -> Iterator[Trace]:
    stated = {key: meta.get(key, "") for key in ("suite", "function_name")}
    stated |= {"algorithm": meta["algorithm"]["name"], "info": meta["algorithm"].get("info", "")}
    for attributes in meta.get("experiment_attributes", []):
        stated |= {key: v for key, v in attributes.items() if not BOOKKEEPING.fullmatch(plain(key))}
    for scenario in meta["scenarios"]:
        (path, header), runs = data_file(index, scenario["path"]), scenario.get("runs", [])
        has_best, maximizes = "raw_y_best" in header.split(), bool(meta.get("maximization"))
        rows = read_rows(path, header.split().index("raw_y_best") if has_best else 1)
        if len(runs) == rows["run"].max() + 1:
            logged = rows.groupby("run")["value"].agg("max" if maximizes else "min")
            best = [run["best"]["y"] for run in runs]
            if not (has_best or np.allclose(logged, best, rtol=1e-5, atol=1e-9)):
                raise ValueError(
                    f"{path} lacks some runs' best values, so its trigger did not log each "
                    "improvement. Log again with the property RAWYBEST, or the default trigger."
                )
            for name in {*meta.get("run_attributes", [])} - {*rows}:
                rows[name] = np.array([str(run.get(name)) for run in runs])[rows["run"]]
        own = stated | {"function": meta["function_id"], "dimension": scenario["dimension"]}
        own, instances = {k: str(v) for k, v in own.items()}, {run["instance"] for run in runs}
        yield Trace("IOHprofiler", path, rows, own, instances, maximizes)
