"""Stored results, bent into the cases that the report and the site must show."""

from datetime import date, timedelta
from pathlib import Path

from ratecheck.harness.core.figure import Table
from ratecheck.harness.core.stored import (
    Change,
    ClaimRecord,
    Comparison,
    ExhibitRecord,
    load_results,
)
from ratecheck.harness.report.write import write_report

SOUND = load_results(Path(__file__).parents[1] / "released/data/afb4a1f/results.json")
HOSTILE = '</script><img src=x onerror="document.title=1"> & $(ls)'
MOVED = "From 100 to 1e4, the level of the mean changed by a factor of 1.57."
CRASHED = ExhibitRecord(id="mine/plot", title="A plot", caption="", error="KeyError: 'regret'")
WIDE = ExhibitRecord(
    id="mine/table",
    title=HOSTILE,
    caption=HOSTILE,
    table=Table([f"Column{i}" for i in range(12)], [[f"some text in cell{i}" for i in range(12)]]),
)


def night(day, moved=(), results=SOUND, **changes):
    created = f"{date(2030, 1, 1) + timedelta(day - 1)}T03:00:00+00:00"
    left = [Change(id=e, aspect="level", direction="worse", size=0.45, words=MOVED) for e in moved]
    dated = {
        "provenance": results.provenance.model_copy(update={"created": created, "seed": day}),
        "comparison": Comparison(created="2029-12-01", compared=2, new=[], changes=left),
    }
    return results.model_copy(update=dated | changes)


def claim(name, **changes):
    return ClaimRecord(**dict(SOUND.claims[0]) | {"id": f"mine/{name}", "panels": []} | changes)


def report(results, folder):
    write_report(results, folder, lambda drawings: [draw() for draw in drawings], has_pdfs=True)
    return (folder / "index.html").read_text(encoding="utf-8")
