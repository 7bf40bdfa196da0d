"""The curves that checks draw."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ...bounds.rate import Rate
from ..core.figure import Panel, Series, panel, series
from ..core.runs import VALUE, Floats, Runs, mesh_of
from ..core.verdict import Verdict
from ..core.words import at_place
from ..result import Result
from .grid import ByAxis, edge_of, place_of, slices_of
from .grid_claim import GridClaim, point_at
from .limits import Estimate, estimate_of
from .prepare import Cells, State
from .statistic import MEAN, quantiles_of

MOST_CURVES, MOST_POINTS = 6, 40


def with_run_band(label: str, runs: Runs, centre: ArrayLike, explained: bool = True) -> Series:
    """Draw a statistic inside the band that holds the middle 80% of the runs."""
    if len(runs.values) == 1:
        return series(label, "measured", runs.n, centre)
    label += "; band: 80% of runs" * explained
    return series(label, "measured", runs.n, centre, quantiles_of(runs.values, (0.1, 0.9)))


def with_interval(label: str, n: ArrayLike, estimate: Estimate) -> Series:
    return series(label, "measured", n, estimate.value, estimate.interval)


def mean_series(label: str, runs: Runs) -> Series:
    """Draw the mean with its 95% interval."""
    return with_interval(label, runs.n, estimate_of(runs.values))


def panel_of(runs: Runs, lines: list[Series], **options: object) -> Panel:
    return panel(runs.label(runs.axis), runs.label(VALUE), lines, **options)


def _some(count: int, most: int) -> np.ndarray:
    return (
        np.unique(np.geomspace(1, max(1, count), most).round().astype(np.intp) - 1)
        if count > most
        else np.arange(count)
    )


def line_panel(line: Cells, result: Result, rate: Rate | None, given: Runs) -> Panel:
    """Draw the curve, its fitted slope in the window, and the claim's slope beside it."""
    line, curve = line.at({line.name: _some(len(line.x), 2000)}), result.curve
    runs = replace(given, axes=line.grids, values=line.values)
    if line.statistic == MEAN and np.any(runs.values < 0):  # a log axis cannot show such runs
        lines = [mean_series("mean; band: 95% interval", runs)]
    else:
        lines = [
            with_run_band(
                "measured" if line.is_exact else line.statistic.name, runs, np.exp(line.logs)
            )
        ]
    is_exponential = bool(rate and rate.exponential)
    if curve and result.window and result.slope is not None:
        shown = line.axis.turned(curve.n)
        first = (
            0
            if line.is_exact
            else int(np.argmax(np.isclose(shown[:, None], result.window, atol=0).any(axis=1)))
        )
        n, logs = curve.n[first:], curve.logs[first:]
        label = "the points that were judged"
        if not line.is_exact:
            x = n**rate.stretch if rate and rate.exponential else line.axis.sign * np.log(n)
            logs = logs.mean() + result.slope * (x - x.mean())
            label = (
                f"fit: c = {-result.slope:.3g}"
                if is_exponential
                else f"fit: slope {result.slope:.3f}"
            )
        lines.append(series(label, "fit", shown[first:], np.exp(logs)))
        if rate and (rate.speed or not is_exponential):  # it has no constant, so it meets the curve
            is_broken = result.verdict == Verdict.VIOLATED
            shape, anchor = rate.log_shape(n), -1 if line.is_exact and not is_broken else 0
            claimed = np.exp(np.minimum(logs[anchor] + shape - shape[anchor], 700))
            lines.append(series(f"slope of {rate}", "curve", shown[first:], claimed))
    window = None if line.is_exact else result.window
    return panel_of(runs, lines, window=window, x_log=not is_exponential, y_log=True)


def with_grid_panels(result: Result, cells: Cells, claim: GridClaim | None, runs: Runs) -> Result:
    """Give each axis a panel, and add one in which the curves are divided by the claim."""
    parts = ByAxis()
    for name in runs.axes:
        part = result.parts[name]
        parts[name] = replace(part, panels=[_along(cells, name, claim, part, runs)])
    panels = [part.panels[0] for part in parts.values()]
    if claim and not claim.unknowns:
        logs = np.where(cells.states == State.USABLE, cells.logs, np.nan) - claim.logs(
            mesh_of(cells.grids)
        )
        divided = ratio_panel(
            runs,
            cells.grids,
            np.exp(np.minimum(logs, 700)),
            f"{cells.statistic.name} over the claim",
        )
        panels.append(replace(divided, title=f"Divided by {claim.statement}".replace(" * ", " ")))
    return replace(result, parts=parts, panels=panels)


def _along(cells: Cells, name: str, claim: GridClaim | None, part: Result, runs: Runs) -> Panel:
    slices = list(slices_of(cells, [next(other for other in cells.axes if other != name)]))
    shown, lines, guide = _some(len(cells.grids[name]), MOST_POINTS), [], []
    x = cells.grids[name][shown]
    for index in np.unique(np.linspace(0, len(slices) - 1, MOST_CURVES).round().astype(int))[::-1]:
        some, fixed = slices[index]
        at = edge_of(some, name)
        place, logs = {**fixed, **place_of(some, at)}, some.at(at).logs[shown]
        lines.append(series(at_place(place), "measured", x, np.exp(logs)))
        if claim and claim.has_factor(name) and not claim.unknowns and np.isfinite(logs[-1]):
            shape = claim.logs({**place, name: x})
            guide = [
                series(
                    "the claim's shape",
                    "curve",
                    x,
                    np.exp(np.minimum(shape - shape[-1] + logs[-1], 700)),
                )
            ]
    is_speed = bool(
        claim and claim.unknowns
    )  # its slopes are not those of the curves that are drawn
    found = [
        f"slope {part.slope:.3g}" if part.slope is not None and not is_speed else "",
        part.verdict,
    ]
    title = ": ".join(filter(None, [f"In {name}", ", ".join(filter(None, found))]))
    labels = runs.label(name), f"{cells.statistic.name} {runs.label(VALUE)}"
    scales = {"x_log": not (is_speed and name == cells.name), "y_log": True}
    return panel(*labels, lines + guide, title=title, window=part.window, **scales)


def ratio_panel(runs: Runs, grids: Mapping[str, Floats], ratios: Floats, label: str) -> Panel:
    """Draw a few lines along the first axis, from the one that reaches highest to the lowest."""
    main, *others = grids
    shown, rows = _some(len(grids[main]), MOST_POINTS), ratios.reshape(len(ratios), -1)
    order = np.argsort(-np.max(rows, axis=0, where=~np.isnan(rows), initial=0.0), kind="stable")
    lines = []
    for column in np.unique(order[np.linspace(0, len(order) - 1, MOST_CURVES).round().astype(int)]):
        place = point_at(
            {name: grids[name] for name in others}, np.unravel_index(column, ratios.shape[1:])
        )
        lines.append(series(at_place(place), "measured", grids[main][shown], rows[shown, column]))
    return panel(runs.label(main), label, lines, y_log=True)
