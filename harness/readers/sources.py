"""Recognising what a path holds."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ..core.stored import MANIFEST
from .archives import Unpacker, is_archive, is_compressed
from .formats import SUFFIXES
from .sheet import frame_sheet
from .table import Choices, Table, renamed
from .tools import read_files, read_sheet
from .tools.pycma import MEANS
from .tools.tensorboard import is_event_file
from .tools.traces import is_index

MAX_NESTING = 3
_HIDDEN = re.compile(r"(^|/)(\.|__MACOSX/)")
_PROSE = ("readme", "license", "licence", "notes", "requirements")


def read_sources(sources: Any, choices: Choices) -> list[Table]:
    """`sources` is a DataFrame, a path, or several paths."""
    if isinstance(sources, pd.DataFrame):
        return read_sheet(frame_sheet("the DataFrame", sources), choices)
    given = [*sources] if pd.api.types.is_list_like(sources) else [sources]
    if not given or not all(isinstance(path, str | PathLike) for path in given):
        raise ValueError("give a DataFrame, a path or a list of paths; arrays go to check_rate")
    paths = [Path(path).expanduser() for path in given]
    with ExitStack() as cleanup:
        scratch = cache(lambda: Path(cleanup.enter_context(TemporaryDirectory("-ratecheck"))))
        unpacker = Unpacker(scratch)
        try:
            files = [file for path in paths for file in _unpacked_files(path, unpacker)]
            return [_as_shown(each, unpacker) for each in read_files(files, choices, set(paths))]
        except ValueError as error:
            raise ValueError(unpacker.shown(str(error))) from None


def _as_shown(table: Table, unpacker: Unpacker) -> Table:
    names = table.rows.select_dtypes("category") if unpacker.names else ()
    rows = table.rows.assign(**{c: renamed(table.rows[c].array, unpacker.shown) for c in names})
    notes = [unpacker.shown(note) for note in (*table.notes, *unpacker.notes)]
    return replace(table, source=unpacker.shown(table.source), rows=rows, notes=notes)


def _unpacked_files(path: Path, unpacker: Unpacker, depth: int = 0) -> Iterator[Path]:
    for file in _files_at(path, unpacker.notes):
        if not (is_archive(file) or is_compressed(file)):
            if not depth:  # what was unpacked has been counted
                unpacker.count(file, 1, file.stat().st_size)
            yield file
        elif depth < MAX_NESTING:
            yield from _unpacked_files(unpacker.unpack(file), unpacker, depth + 1)
        else:
            raise ValueError(f"{file} lies within {MAX_NESTING} archives: unpack the outer ones")


def _is_table(path: Path) -> bool:
    """Spreadsheets' lock files, packed copies and notes for readers are left out."""
    if is_compressed(path):
        return _is_table(plain := path.with_suffix("")) and not plain.exists()
    is_twin = path.with_name("metrics.csv").exists()  # as two of Lightning's loggers write them
    is_data = path.suffix.lower() in SUFFIXES or (is_event_file(path) and not is_twin)
    return is_data and path.name[0] != "~" and path.stem.lower() not in _PROSE


def _our_output(folder: Path) -> set[Path]:
    """Find the tables that ratecheck saved below this folder, and nobody has changed since."""
    ours = set()
    for manifest in folder.rglob(MANIFEST):
        for line in manifest.read_text(encoding="utf-8", errors="replace").splitlines():
            checksum, _, name = line.partition("  ")
            with suppress(OSError):
                if hashlib.sha256((manifest.parent / name).read_bytes()).hexdigest() == checksum:
                    ours.add(manifest.parent / name)
    return ours


def _files_in(folder: Path, notes: list[str]) -> list[Path]:
    below = (f for f in folder.rglob("*") if not _HIDDEN.search(f.relative_to(folder).as_posix()))
    files = sorted({file for file in below if not file.is_dir()} - _our_output(folder))
    logs = [file for file in files if is_index(file) or file.name.endswith(MEANS)]
    loose, archives = logs or [*filter(_is_table, files)], [*filter(is_archive, files)]
    if loose and archives:  # an archive beside loose files is often the same data again
        notes.append(f"Archives beside other data, such as {archives[0]}, are read only if named.")
    # Beside any of those, a .json file is more likely a run's settings.
    if not (found := loose or archives or [file for file in files if file.suffix == ".json"]):
        raise ValueError(f"{folder} holds no table, and no log of IOHprofiler, COCO or pycma")
    return found


def _files_at(path: Path, notes: list[str]) -> list[Path]:
    if path.is_dir():
        return _files_in(path, notes)
    is_data = path.suffix in (".dat", ".tdat", ".mdat") and path.exists()
    if is_data and (indexes := sorted(filter(is_index, path.resolve().parent.parent.glob("*")))):
        raise ValueError(f"{path} is only a part of a log: give its index, {indexes[0].name}")
    return [path]
