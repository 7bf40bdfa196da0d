"""The folder that one result is saved in, and the same result in a notebook."""

import json
from pathlib import Path

from ...bounds.typeset import typeset_claim
from ..core.figure import Panel
from ..result import Result
from .figures import render
from .fit_files import FILES, check_fit_folder, is_figure
from .latex import latex_table, latex_text
from .method import method_of, plain_claim
from .ownership import replace_files
from .pages import fill, svg_url
from .result_tables import runs_csv, slopes_csv, tables_of
from .tables import markdown_table
from .text import printable

MOST_GROUPS_DRAWN_APART = 24


def save_result(result: Result, panels: list[Panel], folder: Path, width: float | None) -> None:
    check_fit_folder(folder)
    if is_figure(folder):
        (content,) = render(panels, width, [folder.suffix[1:].lower()]).values()
        replace_files(folder.parent, {folder.name: content})
        return
    files = {f"fit.{extension}": content for extension, content in render(panels, width).items()}
    apart = [panel for member in result.members for panel in member.panels]
    if apart != panels and 0 < len(apart) <= MOST_GROUPS_DRAWN_APART:
        files["fit-groups.pdf"] = render(apart, formats=["pdf"])["pdf"]
    tables, method = tables_of(result), method_of(result)
    runs, is_thinned = runs_csv(result)
    texts = {
        "fit.json": json.dumps(result.as_json(), indent=2),
        "fit.md": "\n\n".join(map(markdown_table, tables)) + "\n",
        "fit.tex": "\n".join(map(latex_table, tables_of(result, is_for_paper=True))),
        "fit.csv": slopes_csv(result),
        "fit-runs.csv": runs,
        "fit-method.txt": printable(method) + "\n",
        "fit-method.tex": latex_text(method, plain_claim(result.claim), _axes_of(result)) + "\n",
    }
    files |= {name: text.encode() for name, text in texts.items()}
    listed = {name: words for name, words in FILES.items() if name in files}
    if is_thinned:
        listed["fit-runs.csv"] += ", with only some of their many values"
    files["index.html"] = fill(
        "fit.html",
        result=result,
        tables=tables,
        figure=svg_url(files["fit.svg"]),
        method=method,
        files=listed,
    )
    replace_files(folder, files, outdated=list(FILES))


def _axes_of(result: Result) -> list[str]:
    runs = next(iter(result.groups.values())).measured
    return [*runs.axes] if runs else []


def notebook_html(result: Result) -> str:
    figure = svg_url(render(result.panels, formats=["svg"])["svg"]) if result.panels else ""
    tables = tables_of(result) if result.members else []
    claim = result.claim and typeset_claim(result.claim, _axes_of(result))
    shown = {"tables": tables, "figure": figure, "claim": claim, "glance": repr(result)}
    return fill("notebook.html", result=result, **shown).decode()
