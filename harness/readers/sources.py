"""Recognising what a path holds."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from ..core.stored import MANIFEST
from .archives import Unpacker, is_archive, is_compressed, is_hidden
from .events import is_event_file, open_events
from .formats import SUFFIXES, open_sheet
from .peers import read_any_table
from .peers.coco import read_indexed
from .peers.groups import told_apart
from .peers.ioh import read_ioh
from .peers.pycma import BEST, MEANS, read_pycma
from .peers.traces import held_at_target, nameless_apart
from .records import Choices, Records
from .sheet import frame_sheet, reading

MAX_NESTING = 3
_PROSE = ("readme", "license", "licence", "notes", "requirements")
_INDEX_READERS = {"IOHprofiler_*.json": read_ioh, "*.info": read_indexed}


def read_sources(sources: Any, choices: Choices) -> list[Records]:
    """`sources` is a DataFrame, a path, or several paths."""
    if isinstance(sources, pd.DataFrame):
        return told_apart(read_any_table(frame_sheet("the DataFrame", sources), choices))
    paths: Sequence[Any] = [sources] if isinstance(sources, str | PathLike) else list(sources)
    if not paths or not all(isinstance(path, str | PathLike) for path in paths):
        raise ValueError("give a DataFrame, a path or a list of paths; arrays go to check_rate")
    parts = _read_paths([Path(path).expanduser() for path in paths], choices)
    return held_at_target(told_apart(nameless_apart(parts)))


def _read_paths(paths: list[Path], choices: Choices) -> list[Records]:
    with ExitStack() as cleanup:
        scratch = cache(lambda: Path(cleanup.enter_context(TemporaryDirectory("-ratecheck"))))
        unpacker, given = Unpacker(scratch), set(paths)
        try:
            files = [file for path in paths for file in _unpacked_files(path, unpacker)]
            others = (file for file in files if not is_event_file(file))
            parts = [part for file in others for part in _read_file(file, choices, file in given)]
            for sheet in open_events([*filter(is_event_file, files)]):
                parts += read_any_table(sheet, choices)
        except ValueError as error:
            if not unpacker.names:
                raise
            raise ValueError(unpacker.shown(str(error))) from None
        notes = list(dict.fromkeys(unpacker.notes))
        return [unpacker.shown(replace(part, notes=[*part.notes, *notes])) for part in parts]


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


def _is_index(path: Path) -> bool:
    return any(map(path.match, _INDEX_READERS))


def _is_table(path: Path) -> bool:
    """Spreadsheets' lock files, packed copies and notes for readers are left out."""
    if is_compressed(path):
        return _is_table(plain := path.with_suffix("")) and not plain.exists()
    is_data = path.suffix.lower() in SUFFIXES or is_event_file(path)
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
    below = (file for file in folder.rglob("*") if not is_hidden(file.relative_to(folder).parts))
    ours = _our_output(folder)
    files = sorted(file for file in below if not file.is_dir() and file not in ours)
    logs = [file for file in files if _is_index(file) or file.name.endswith(MEANS)]
    loose, archives = logs or [*filter(_is_table, files)], [*filter(is_archive, files)]
    if loose and archives:  # an archive beside loose files is often the same data again
        more = f" and {len(archives) - 1:,} more" * (len(archives) > 1)
        notes.append(f"Archives beside other data are read only if named: {archives[0]}{more}.")
    if not (loose or archives):  # elsewhere, a .json file is more likely a run's settings
        loose = [file for file in files if file.suffix == ".json"]
    if not (loose or archives):
        raise ValueError(f"{folder} holds no table, and no log of IOHprofiler, COCO or pycma")
    return loose or archives


def _files_at(path: Path, notes: list[str]) -> list[Path]:
    if path.is_dir():
        return _files_in(path, notes)
    is_data = path.suffix in (".dat", ".tdat", ".mdat") and not path.name.endswith((MEANS, BEST))
    if is_data and path.exists():
        if means := sorted(path.parent.glob(f"*{MEANS}")):
            return means
        if indexes := sorted(filter(_is_index, path.resolve().parent.parent.glob("*"))):
            raise ValueError(f"{path} is only a part of a log: give its index, {indexes[0].name}")
    return [path]


def _read_file(path: Path, choices: Choices, is_named: bool) -> list[Records]:
    if path.name.endswith((MEANS, BEST)):
        return reading(path, partial(read_pycma, path, choices, is_named))
    for pattern, reader in _INDEX_READERS.items():
        if path.match(pattern):
            return reading(path, partial(reader, path, choices))
    return read_any_table(open_sheet(path), choices)
