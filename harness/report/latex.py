"""Text and tables in LaTeX. Claims and numbers become mathematics, and no text runs a command."""

import re
import textwrap
import unicodedata
from collections.abc import Collection
from functools import cache
from typing import Any

from ...bounds.typeset import typeset_claim, typeset_number
from ..core.figure import Table
from .text import printable

ROWS_ON_A_PAGE, LETTERS_ON_A_LINE = 35, 75
_NUMBER = r"-?\d+(?:,\d{3})*(?:\.\d+)?(?:e[-+]?\d+)?"
_NUMBERS = re.compile(rf"((?<![^ (]){_NUMBER}(?:(?: ± |\.\.){_NUMBER})?(?=[%),.]*(?: |$)))")
# What pdflatex can set with its default fonts and no package, of all that pylatexenc knows.
_KNOWN = re.compile("(?![«»ÐÞðþĄąĐđĘęĦħĮįĸŉŊŋŦŧŲų])[ -~¡-ſΑ-ω–—‘’“”‖…′ℓ←→∂∇∈∏∑−∓∗√∝∞∼≈≠≤≥≪≫⋅]")
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


@cache
def _encoder() -> Any:
    from pylatexenc.latexencode import UnicodeToLatexEncoder

    return UnicodeToLatexEncoder(unknown_char_policy=_code_of, unknown_char_warning=False)


def _code_of(character: str) -> str:
    return f"{{[}}U+{ord(character):04X}{{]}}"


@cache
def _escaped(character: str) -> str:
    """Give what pdflatex cannot set as its code point, so that names which differ still do."""
    kind, _, plain = unicodedata.decomposition(character).partition(" ")
    if kind in _SCRIPTS and " " not in plain:
        return f"{_SCRIPTS[kind]}{{{_escaped(chr(int(plain, 16)))}}}"
    is_known = _KNOWN.match(character)
    return _encoder().unicode_to_latex(character) if is_known else _code_of(character)


def latex_text(text: str, claim: str | None = None, names: Collection[str] = ()) -> str:
    """Write a sentence, in which this claim on these axes is set as mathematics."""
    if claim and (mathematics := typeset_claim(claim, names)):
        return f"${mathematics}$".join(map(latex_text, text.split(claim)))
    parts = _NUMBERS.split(re.sub(r"\s+", " ", printable(text)))
    parts[::2] = ("".join(map(_escaped, part)).replace("--", "-{}-") for part in parts[::2])
    parts[1::2] = map(_numbers, parts[1::2])
    return "".join(parts)


def _numbers(text: str) -> str:
    """Set a number, one with its error, or a range."""
    typeset = re.sub(_NUMBER, lambda number: typeset_number(number[0]), text)
    return "$" + typeset.replace("±", r"\pm").replace("..", r"\ldots ") + "$"


def latex_table(table: Table) -> str:
    """Write a plain `tabular`, or a `longtable` if it needs more than a page."""
    # The braces keep a row that opens with [ or * from being read as an option of the one before.
    header, *rows = (
        re.sub(r"^\s*(?=[\[*])", "{}", " & ".join(latex_text(cell, cell) for cell in row)) + r" \\"
        for row in (table.header, *table.rows)
    )
    is_long = len(rows) > ROWS_ON_A_PAGE
    environment = "longtable" if is_long else "tabular"
    lines = [
        *[r"% This table needs \usepackage{longtable}, and stands outside any float."] * is_long,
        r"{\footnotesize\setlength{\tabcolsep}{3pt}",
        rf"\begin{{{environment}}}{{{_columns(table)}}}",
        r"\hline",
        header,
        r"\hline" + r"\endhead" * is_long,
        *rows,
        r"\hline",
        rf"\end{{{environment}}}}}",
    ]
    return "\n".join(lines) + "\n"


def _columns(table: Table) -> str:
    """Let the cells wrap if a row would not fit on the line."""
    columns = [*zip(table.header, *table.rows, strict=True)]
    if sum(max(map(len, column)) for column in columns) <= LETTERS_ON_A_LINE:
        return "l" * len(columns)
    widths = [
        max(len(line) for cell in column for line in textwrap.wrap(cell, 30) or [" "]) + 3
        for column in columns
    ]
    return "".join(
        rf"p{{\dimexpr {width / sum(widths) - 0.001:.3f}\linewidth-6pt}}" for width in widths
    )
