"""The .info index that COCO writes, and that IOHprofiler wrote before it turned to JSON."""

import re
from pathlib import Path

import pandas as pd

from .data_files import Trace, data_file, read_rows

_SETTING = re.compile(r"""(\w+)\s*=\s*(?:'([^']*)'|"([^"]*)"|([^,]*))""")
_NAMES = {"algId": "algorithm", "funcId": "function", "DIM": "dimension", "dim": "dimension"}
# These tell how a log was kept, and not what was run.
_BOOKKEEPING = {"Precision", "coco_version", "logger", "data_format", "folder", "maximization"}


def read_info(index: Path) -> list[Trace]:
    listings: dict[str, tuple[dict, list]] = {}  # each data file's settings and runs
    settings: dict[str, str] = {}
    for line in index.read_text(encoding="utf-8-sig", errors="replace").splitlines():
        if line.lstrip().startswith("%"):
            settings = settings | {"comment": line.strip("% \t")}
            continue
        found = {_NAMES.get(k) or k: "".join(value).strip() for k, *value in _SETTING.findall(line)}
        settings, runs = found if "algorithm" in found else settings | found, []
        for cell in map(str.strip, _SETTING.sub("", line).split(",")):
            if cell.endswith(".dat"):
                runs = listings.setdefault(cell, (settings, []))[1]
            runs += re.findall(r"^(\d+):(\d+)\|", cell)  # the instance and its evaluations
    if not listings:
        raise ValueError(f"{index} is no index of COCO or IOHprofiler: it names no .dat file")
    return [_trace(index, name, *listing) for name, listing in listings.items()]


def _trace(index: Path, name: str, settings: dict[str, str], runs: list[tuple[str, str]]) -> Trace:
    # .dat has rows only at fixed targets. .tdat has them on a grid of evaluations.
    name = f"{settings['folder']}/{name}" if settings.get("folder") else name
    path, header = data_file(index, name, (".tdat", ".dat", ".cdat"))
    stated = {key: value for key, value in settings.items() if key not in _BOOKKEEPING}
    trace = Trace("COCO", path, None, stated, {instance for instance, _ in runs})
    trace.target = float(settings.get("Precision") or trace.target)
    if "indicator" in settings:
        trace.tool, trace.rows = "COCO, with the gap in hypervolume", read_rows(path, 1)
    elif not header.startswith('"'):  # cocopp counts the evaluations of the constraints too
        trace.rows = read_rows(path, 2, counts=2 if "g evaluations" in header else 1)
    else:
        names = re.findall(r'"([^"]*)"', header)
        rows = read_rows(path, next((i for i, n in enumerate(names) if n.startswith("best")), 1))
        # The oldest indexes do not say, but a best so far moves only one way.
        said, rises = settings.get("maximization"), rows.groupby("run")["value"].diff().sum() > 0
        trace.maximizes = said.upper() in ("T", "TRUE", "1") if said else rises
        # Rows are written only at improvements. The index says how long each run went on.
        last, ends = rows.groupby("run").tail(1), [int(count) for _, count in runs if int(count)]
        if len(ends) == len(last):
            rows = pd.concat([rows, last.assign(evaluations=ends)[last["evaluations"] < ends]])
        trace.tool, trace.rows = "IOHprofiler", rows.sort_values("run", kind="stable")
    return trace
