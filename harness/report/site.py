"""The nightly site: a front page of trends, and a page for each recent night."""

import warnings
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from ..core.stored import Results, holds_results, load_results
from .concerns import Concern, concerns, tone
from .ownership import replace_files, require_ours
from .pages import fill, report_page
from .trends import NIGHTS_SHOWN, fading, trails, trend
from .write import files_in

__all__ = ["add_night", "fading"]

NIGHTS_KEPT, NIGHTS_LISTED = 400, 7


def add_night(results: Results, history: Path, folder: Path) -> list[Results]:
    """Add these results to the history, and write the site. Return the nights, the oldest first.

    The pages are made and both folders are checked first, so that a failure harms neither.
    """
    claims = [claim.model_copy(update={"panels": [], "curve": None}) for claim in results.claims]
    night = results.model_copy(update={"claims": claims, "exhibits": results.crashed})
    name = _file_name(night)
    if holds_results(folder / "results.json"):
        raise ValueError(f"{folder} holds a report: the site belongs in the folder above it")
    require_ours(history, [name])
    known = sorted((_read_history(history) | {name: night}).items())
    nights = [each for _, each in known[-NIGHTS_KEPT:]]
    report = _report_in(folder / "report")
    pages = _pages(nights, report, has_timings=(folder / "asv/index.html").exists())
    require_ours(folder, pages)
    # A night under another name is a copy that the user made.
    outdated = [file for file, each in known[:-NIGHTS_KEPT] if file == _file_name(each)]
    replace_files(history, {name: night.model_dump_json().encode()}, outdated)
    replace_files(folder, pages, [f"nights/{path.name}" for path in folder.glob("nights/*.html")])
    if report:
        _link_back(report, folder / "report")
    return nights


def _file_name(night: Results) -> str:
    return f"{night.provenance.night}.json"


def _read_history(history: Path) -> dict[str, Results]:
    nights = {}
    for path in history.glob("night-*.json"):
        try:
            nights[path.name] = load_results(path)
        except (OSError, ValueError) as error:
            warnings.warn(f"{error}. The site leaves that file out.", stacklevel=2)
    return nights


def _report_in(folder: Path) -> Results | None:
    with suppress(OSError, ValueError):
        return load_results(folder / "results.json") if (folder / "index.html").exists() else None


def _link_back(report: Results, folder: Path) -> None:
    page = report_page(report, files_in(folder), is_in_site=True)
    try:
        replace_files(folder, {"index.html": page})
    except ValueError as error:
        warnings.warn(f"The report gets no link back to the site: {error}", stacklevel=2)


def _pages(
    nights: Sequence[Results], report: Results | None, has_timings: bool
) -> dict[str, bytes]:
    shown = nights[-NIGHTS_SHOWN:]
    pages = {_own_page(night): report_page(night, (), is_in_site=True) for night in shown}
    links = [_link(night, report) for night in shown]
    front = fill(
        "site.html",
        nights=shown,
        links=links,
        labels=_labels(shown),
        folded=[
            index for index, night in enumerate(shown[:-NIGHTS_LISTED]) if tone(night) != "bad"
        ],
        trails=trails(shown),
        trend=trend,
        standing=_standing(shown),
        fading=fading(nights),
        has_timings=has_timings,
    )
    return pages | {"index.html": front}


def _labels(nights: Sequence[Results]) -> dict[str, str]:
    """Name each night by its date, and by its time too if that day has several."""
    times = {night.provenance.night: night.provenance.created.replace("T", " ") for night in nights}
    days = Counter(time[:10] for time in times.values())
    return {night: time[: 19 if days[time[:10]] > 1 else 10] for night, time in times.items()}


def _own_page(night: Results) -> str:
    return f"nights/{night.provenance.night}.html"


def _link(night: Results, report: Results | None) -> str:
    """Link to the report if it is this night's.

    If a later run replaces it, the night's name in the link leads the reader on.
    """
    if report and report.provenance == night.provenance:
        return f"report/index.html?night={night.provenance.night}"
    return _own_page(night)


def _standing(nights: Sequence[Results]) -> list[tuple[int, Concern]]:
    """List the failures of claims that have not run since, each with the index of its night."""
    latest = {claim.id: index for index, night in enumerate(nights) for claim in night.claims}
    current = trails(nights)
    return [
        (index, concern)
        for index, night in enumerate(nights[:-1])
        for concern in concerns(night)
        if concern.tone == "bad" and concern.id in current and latest[concern.id] == index
    ]
