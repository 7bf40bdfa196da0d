"""Benchmark tools' results. Each module lists a file's timings, and `sizes` finds their axis."""

from pathlib import Path

from pydantic_core import from_json

from ...table import Choices, Table
from . import asv, google, hyperfine, pytest_benchmark
from .sizes import table_of


def read_json(path: Path, choices: Choices) -> list[Table] | None:
    """Give None if no such tool wrote it."""
    content = from_json(path.read_bytes().removeprefix(b"\xef\xbb\xbf"))
    if not isinstance(content, dict):
        return None
    if asv.describes(path, content):
        return []
    for tool in (asv, google, hyperfine, pytest_benchmark):
        if tool.wrote(content):
            try:
                timings = [*tool.timings(content, path, choices)]
            except KeyError as key:
                raise ValueError(f"it lacks the entry {key}, which {tool.NAME} writes") from None
            return [table_of(str(path), tool.NAME, timings, choices)]
    return None
