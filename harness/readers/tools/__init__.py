"""Recognising the tool that wrote a file. docs/peer-logs.md says how each one's log is read."""

from collections.abc import Collection
from functools import partial
from pathlib import Path

from ..arrays import read_arrays
from ..formats import open_sheet
from ..long import read_table
from ..sheet import Sheet, reading
from ..table import Choices, Table
from . import benchopt, nevergrad, optuna, pycma, sb3, tensorboard, wandb
from .lightning import with_hyperparameters
from .timers import google, hyperfine, read_json
from .traces import is_index, read_traces


def read_files(files: list[Path], choices: Choices, named: Collection[Path]) -> list[Table]:
    """Read logs that may be spread over several files. The user gave the `named` ones singly."""
    indexes, events = [*filter(is_index, files)], [*filter(tensorboard.is_event_file, files)]
    tables, monitors, taken = read_traces(indexes, choices), [], {*indexes, *events}
    for path in (path for path in files if path not in taken):
        if path.name.endswith((pycma.MEANS, pycma.BEST)):
            tables += reading(path, partial(pycma.read, path, choices, path in named))
        elif path.suffix.lower() in (".npy", ".npz"):
            tables += reading(path, partial(read_arrays, path, choices))
        elif (timed := reading(path, partial(_timings, path, choices))) is not None:
            tables += timed
        elif sb3.wrote(sheet := reading(path, partial(open_sheet, path, choices))):
            monitors.append(sheet)
        elif path.name == "metrics.csv":
            tables += read_sheet(with_hyperparameters(sheet, path.parent), choices)
        else:
            tables += read_sheet(sheet, choices)
    for sheet in tensorboard.sheets_of(events):
        tables += read_table(with_hyperparameters(sheet, Path(sheet.name)), choices)
    return tables + sb3.read(monitors, choices)


def _timings(path: Path, choices: Choices) -> list[Table] | None:
    if path.suffix.lower() == ".json":
        return read_json(path, choices)
    return google.read_text(path, choices) if path.is_file() else None


def read_sheet(sheet: Sheet, choices: Choices) -> list[Table]:
    for timer in (google, hyperfine):
        if timer.wrote_sheet(sheet):
            return reading(Path(sheet.name), partial(timer.read_sheet, sheet, choices))
    for tool in (optuna, nevergrad, benchopt, wandb):
        if tool.wrote(sheet):
            return tool.read(sheet, choices)
    return sb3.read([sheet], choices) if sb3.wrote(sheet) else read_table(sheet, choices)
