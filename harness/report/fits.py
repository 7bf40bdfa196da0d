"""The files of `ratecheck fit` and `ratecheck run`."""

import csv
import io
import json
from pathlib import Path
from typing import TYPE_CHECKING

from ..results import Table
from ..words import span
from .figures import render
from .tables import latex_table, markdown_table
from .write import replace_files, require_writable, svg_url, templates

if TYPE_CHECKING:
    from ..fitting import Fits


def fits_table(fits: "Fits") -> Table:
    rows = [
        [
            name or "All runs",
            str(fit.runs),
            "" if fit.slope is None else f"{fit.slope:.4g}",
            "{:.4g} to {:.4g}".format(*fit.interval) if fit.interval else "",
            span(*fit.window) if fit.window else "",
            fit.verdict or "",
        ]
        for name, fit in fits.groups.items()
    ]
    return Table(header=["Group", "Runs", "Slope", "95% interval", "Window", "Verdict"], rows=rows)


def _csv(fits: "Fits") -> str:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["group", "runs", "slope", "low", "high", "verdict"])
    for name, fit in fits.groups.items():
        # A spreadsheet would run a name that looks like a formula.
        cell = "'" + name if name.lstrip().startswith(("=", "+", "-", "@")) else name
        writer.writerow([cell, fit.runs, fit.slope, *(fit.interval or ("", "")), fit.verdict])
    return text.getvalue()


def write_fits(fits: "Fits", folder: Path) -> None:
    require_writable(folder)
    if (folder / "results.json").exists():
        raise ValueError(f"{folder} holds a report of `ratecheck verify`: choose another folder")
    panels = [fit._panel for fit in fits.groups.values()]
    if 1 < len(panels) <= 8:
        curves = [panel.series[0].model_copy(update={"label": panel.title}) for panel in panels]
        together = {"title": "All groups", "series": curves, "window": None}
        panels.insert(0, panels[0].model_copy(update=together))
    figure, table = render(panels), fits_table(fits)
    page = templates().get_template("fit.html")
    texts = {
        "index.html": page.render(fits=fits, table=table, figure=svg_url(figure["svg"])),
        "fit.json": json.dumps(fits.as_json(), indent=2),
        "fit.md": markdown_table(table) + "\n",
        "fit.tex": latex_table(table),
        "fit.csv": _csv(fits),
    }
    files = {f"fit.{extension}": content for extension, content in figure.items()}
    replace_files(folder, files | {name: text.encode() for name, text in texts.items()}, set())
