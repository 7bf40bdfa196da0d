"""What commands show."""

import json
from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..report.text import printable


def print_json(content: Any) -> None:
    print(json.dumps(content, indent=2, allow_nan=False))


def print_text(*lines: str) -> None:
    print(printable("\n".join(filter(None, lines))))


def print_verdict(text: str, verdict: str | None) -> None:
    """Print a result, with its first line in the verdict's colour if this is a terminal."""
    headline, *rest = printable(text).splitlines()
    colours = {"consistent": "green", "violated": "red", "inconclusive": "yellow"}
    Console(soft_wrap=True).print(Text(headline, f"bold {colours.get(verdict or '', '')}"))
    for line in rest:
        print(line)


def print_table(
    header: Sequence[str], rows: Sequence[Sequence[str]], styles: Sequence[str] | None = None
) -> None:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for index, name in enumerate(header):
        table.add_column(Text(name), overflow="fold", no_wrap=index == 0)
    for index, row in enumerate(rows):
        table.add_row(
            *(Text(printable(cell)) for cell in row), style=styles[index] if styles else None
        )
    console = Console()
    if not console.is_terminal:
        console.width = 200  # in a log, a row should be one line
    console.print(table)
