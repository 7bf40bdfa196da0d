"""The folder that one result is saved in, and the same result in a notebook."""

import json
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ...bounds.typeset import typeset_claim
from ..core.figure import Panel
from ..core.paths import without_folders
from ..core.stored import holds_results
from ..result import Result
from .figures import render
from .latex import latex_table, latex_text
from .method import method_of, plain_claim
from .ownership import replace_files, require_ours
from .pages import fill, svg_url
from .result_tables import runs_csv, slopes_csv, tables_of
from .tables import markdown_table
from .text import printable

# Each file, and what the page says that it is.
FILES = {
    "fit.pdf": "the figure, for a paper",
    "fit.svg": "the figure, for a page",
    "fit-groups.pdf": "each group's own fit",
    "fit.tex": "the table, in LaTeX",
    "fit.md": "the table, in Markdown",
    "fit.csv": "the table, for a spreadsheet",
    "fit-runs.csv": "the raw curves",
    "fit-method.txt": "the sentences of method",
    "fit-method.tex": "the same, in LaTeX",
    "fit.json": "the result, for a program",
    "index.html": "",
}
MOST_GROUPS_DRAWN_APART = 24
FIGURE_FILES = (".pdf", ".svg", ".png")


def check_fit_folder(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse before the work, if the result could not be saved here."""
    if _is_figure(folder):
        require_ours(folder.parent, [folder.name])
        return
    targets = [folder / name for name in FILES if (folder / name).exists()]
    for path in inputs:
        if path.exists() and any(map(path.samefile, targets)):
            raise ValueError(f"{path} is an input, and would be replaced: choose another folder")
    if holds_results(folder / "results.json"):
        raise ValueError(f"{folder} holds a report of `ratecheck verify`: choose another folder")
    require_ours(folder, FILES)


def _is_figure(path: Path) -> bool:
    return path.suffix.lower() in FIGURE_FILES and not path.is_dir()


def save_result(result: Result, panels: list[Panel], folder: Path, width: float | None) -> None:
    check_fit_folder(folder)
    if _is_figure(folder):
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


def for_publishing(result: Result) -> Result:
    texts = ("command", "name", "algorithm", "problem")
    return replace(
        result,
        notes=[*map(without_folders, result.notes)],
        members=[*map(for_publishing, result.members)],
        **{name: without_folders(text) for name in texts if (text := getattr(result, name))},
    )


def notebook_html(result: Result) -> str:
    figure = svg_url(render(result.panels, formats=["svg"])["svg"]) if result.panels else ""
    tables = tables_of(result) if result.members else []
    claim = result.claim and typeset_claim(result.claim, _axes_of(result))
    shown = {"tables": tables, "figure": figure, "claim": claim, "glance": repr(result)}
    return fill("notebook.html", result=result, **shown).decode()
