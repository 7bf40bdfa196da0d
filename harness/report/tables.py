"""Tables in Markdown, in which no cell can hold markup."""

import re

from ..core.figure import Table
from .text import printable


def markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~&$#@]", r"\\\g<0>", " ".join(printable(text).split()))


def markdown_table(table: Table) -> str:
    header, *rows = (
        f"| {' | '.join(map(markdown_text, row))} |" for row in (table.header, *table.rows)
    )
    return "\n".join([header, "|---" * len(table.header) + "|", *rows])
