"""The best values so far in the logs of COCO and IOHprofiler."""

from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from ..long import read_table
from ..sheet import frame_sheet, reading
from ..table import Choices, Table
from .coco import read_info
from .data_files import Trace
from .ioh import read_json

_NAMES = ["algorithm", "function", "dimension"]
_DEFAULT_NAMES = ("ALG", "algorithm_name", "?", "")
_NAMELESS = (
    "Several folders use the default name for their algorithm, so each is a group. If they hold "
    "the same algorithm, give --by algorithm."
)


def is_index(path: Path) -> bool:
    return path.suffix == ".info" or path.match("IOHprofiler_*.json")


def read_traces(indexes: list[Path], choices: Choices) -> list[Table]:
    groups: dict[tuple, list[tuple[Path, Trace]]] = defaultdict(list)
    for index in indexes:
        read = read_info if index.suffix == ".info" else read_json
        for trace in reading(index, partial(read, index)):
            groups[tuple(trace.settings.get(name, "?") for name in _NAMES)].append((index, trace))
    tables = []
    for (algorithm, function, dimension), group in groups.items():
        # Folders that ran the same instances under the default name may hold any two algorithms.
        ran = {(index.parent, each) for index, trace in group for each in trace.instances}
        is_apart = len(ran) > len({each for _, each in ran}) and algorithm in _DEFAULT_NAMES
        is_apart = is_apart and not choices.by and any(each.rows["run"].any() for _, each in group)
        names = {"algorithm": algorithm, "function": f"f{function}", "dimension": f"d{dimension}"}
        for index, trace in group:
            trace.settings |= names | ({"folder": str(index.parent)} if is_apart else {})
            tables.append(_best_so_far(index, trace, choices, *[_NAMELESS] * is_apart))
    return tables


def _best_so_far(index: Path, trace: Trace, choices: Choices, *notes: str) -> Table:
    if trace.maximizes and not choices.maximize:
        raise ValueError(f"{index} maximises: give --maximize, and the best value with --optimum")
    # The last row of a run is its last evaluation, which need not be its best.
    sign, rows, y = -1 if choices.maximize else 1, trace.rows, "best-so-far value"
    best = sign * (sign * rows.pop("value")).fillna(np.inf).groupby(rows["run"]).cummin()
    doubtful = [*rows.columns[2:]]  # an attribute of a run may be a setting, or an outcome
    rows = rows.assign(**trace.settings | {"file": str(index), y: best.to_numpy()})
    sheet = frame_sheet(str(trace.path), rows, rows.index)
    sheet = replace(sheet, settings=[*trace.settings], doubtful=doubtful)
    by = ",".join(dict.fromkeys([*_NAMES, *(choices.by or "none").split(",")]))
    own = replace(choices, run="run", by=by).by_default(x="evaluations", y=y)
    said = f"Read as a log of {trace.tool}."
    (table,) = read_table(sheet, own, said, *notes, naming="local", is_described=True)
    # A value far below 0 means that the optimum is not 0, and says nothing of a target.
    table.rows["holds"] = choices.errors(table.rows.value).abs() <= trace.target
    return table
