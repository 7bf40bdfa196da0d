"""Writing a report. All of it is made first, so that a failure leaves the previous one whole."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from ..core.stored import Results
from .figures import render
from .junit import junit
from .latex import latex_table
from .layout import PAGES, SHAPES, file_name, own_panels, tables_of
from .ownership import replace_files, require_ours
from .pages import fill, report_page
from .spreadsheet import csv_table

Drawing = Callable[[], dict[str, bytes]]
DrawAll = Callable[[list[Drawing]], list[dict[str, bytes]]]  # perhaps in parallel


def check_report_folder(folder: Path, ids: Iterable[str], keeps_results: bool = False) -> None:
    """Refuse before the work, if a report on these claims and exhibits could not be written."""
    names = [*PAGES, file_name("claims", "tex"), file_name("claims", "csv")]
    names += [file_name(each, kind) for each in ids for kind in SHAPES]
    require_ours(folder, names if keeps_results else ["results.json", *names])


def write_report(
    results: Results,
    folder: Path,
    draw_all: DrawAll,
    keeps_results: bool = False,
    has_pdfs: bool = False,
) -> None:
    """Write the pages, tables and figures. With `keeps_results`, results.json stays as it is."""
    ids = [item.id for item in (*results.claims, *results.exhibits)]
    check_report_folder(folder, ids, keeps_results)
    files = _figures(results, draw_all, has_pdfs)
    for identifier, table in tables_of(results).items():
        files[file_name(identifier, "tex")] = latex_table(table).encode()
        # Without the byte order mark, Excel misreads Greek letters.
        files[file_name(identifier, "csv")] = csv_table(table).encode("utf-8-sig")
    files["index.html"] = report_page(results, files)
    files["summary.md"] = fill("summary.md", results=results)
    files["junit.xml"] = junit(results)
    if not keeps_results:
        files["results.json"] = results.model_dump_json().encode()
    replace_files(folder, files, outdated=files_in(folder))


def files_in(folder: Path) -> set[str]:
    """List the files that are named like a report's figures and tables, whoever wrote them."""
    paths = (path for shape in SHAPES.values() for path in folder.glob(shape.format("*")))
    return {path.relative_to(folder).as_posix() for path in paths}


def _figures(results: Results, draw_all: DrawAll, has_pdfs: bool) -> dict[str, bytes]:
    items = [item for item in (*results.exhibits, *results.claims) if item.panels]
    formats = ("svg", "pdf") if has_pdfs else ("svg",)
    drawings: list[Drawing] = [partial(render, item.panels, formats=formats) for item in items]
    names = [{kind: file_name(item.id, kind) for kind in formats} for item in items]
    for claim in results.claims if has_pdfs else ():
        if panels := own_panels(claim):
            drawings.append(partial(render, panels, formats=("pdf",)))
            names.append({"pdf": file_name(claim.id, "paper")})
    figures = draw_all(drawings)
    return {
        name: figure[extension]
        for named, figure in zip(names, figures, strict=True)
        for extension, name in named.items()
    }
