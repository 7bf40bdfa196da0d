"""Filling the templates."""

import base64
from collections.abc import Collection
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

from ..core.stored import Results, family_of, file_stem
from ..core.words import counted
from . import concerns, overview, terms
from .answers import answers
from .layout import file_name
from .sources import by_source
from .tables import markdown_table, markdown_text
from .text import printable


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        family=family_of,
        stem=file_stem,
        file=file_name,
        counted=counted,
        by_source=by_source,
        markdown=markdown_text,
        markdown_table=markdown_table,
    )
    environment.globals.update(overview=overview, concerns=concerns, terms=terms, answers=answers)
    return environment


def fill(template: str, **content: object) -> bytes:
    return printable(_environment().get_template(template).render(content)).encode()


def svg_url(svg: bytes) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def report_page(results: Results, files: Collection[str], is_in_site: bool = False) -> bytes:
    """Make the page, which offers only these files. A site's front page is in the folder above."""
    has_pdfs = any(name.endswith(".pdf") for name in files)
    return fill(
        "index.html", results=results, files=files, has_pdfs=has_pdfs, is_in_site=is_in_site
    )
