"""What saving one result writes, and what is refused before any work is done."""

from collections.abc import Iterable
from numbers import Real
from pathlib import Path

from ..core.stored import holds_results
from .ownership import require_ours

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
FIGURE_FILES = (".pdf", ".svg", ".png")
OTHER_FILES = (".eps", ".ps", ".jpg", ".jpeg", ".tif", ".tiff", ".csv", ".json", ".tex", ".html")
NARROWEST, WIDEST = 1.5, 30  # inches


def require_width(width: float | None) -> None:
    if width is not None and not (isinstance(width, Real) and NARROWEST <= width <= WIDEST):
        raise ValueError(f"the width is in inches, from {NARROWEST} to {WIDEST}, not {width!r}")


def check_fit_folder(folder: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse before the work, if the result could not be saved here."""
    if is_figure(folder):
        require_ours(folder.parent, [folder.name])
        return
    if folder.suffix.lower() in OTHER_FILES and not folder.is_dir():
        raise ValueError(f"{folder.name} cannot be written: name a .pdf, .svg or .png, or a folder")
    targets = [folder / name for name in FILES if (folder / name).exists()]
    for path in inputs:
        if path.exists() and any(map(path.samefile, targets)):
            raise ValueError(f"{path} is an input, and would be replaced: choose another folder")
    if holds_results(folder / "results.json"):
        raise ValueError(f"{folder} holds a report of `ratecheck verify`: choose another folder")
    require_ours(folder, FILES)


def is_figure(path: Path) -> bool:
    return path.suffix.lower() in FIGURE_FILES and not path.is_dir()
