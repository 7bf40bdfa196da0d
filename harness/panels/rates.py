"""The figures of rates, on one axis or on a grid."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ...bounds.rate import Rate
from ...bounds.typeset import typeset, typeset_claim
from ..checks.checkpoints import straightened
from ..checks.grid_claim import GridClaim, point_at
from ..checks.naming.product import Product
from ..checks.prepare import Cells
from ..checks.statistic import MEAN
from ..core.figure import Panel, panel, series
from ..core.runs import VALUE, Floats, Runs
from ..core.verdict import Verdict
from ..core.words import at_place
from ..result import Result
from .lines import mean_series, panel_of, with_run_band
from .named import formula_series, limit_panels

MOST_CURVES, MOST_POINTS = 6, 40


def _some(count: int, most: int) -> np.ndarray:
    return (
        np.unique(np.geomspace(1, max(1, count), most).round().astype(np.intp) - 1)
        if count > most
        else np.arange(count)
    )


def line(
    result: Result, cells: Cells, claim: GridClaim | None, rate: Rate | None, runs: Runs
) -> list[Panel]:
    """Draw the curve, its fitted slope in the window, and the claim's slope beside it."""
    line, curve = cells.at({cells.name: _some(len(cells.x), 2000)}), result.curve
    runs = replace(runs, axes=line.grids, values=line.values)
    if line.statistic == MEAN and np.any(runs.values < 0):  # a log axis cannot show such runs
        lines = [mean_series("mean; band: 95% interval", runs)]
    else:
        lines = [
            with_run_band(
                "measured" if line.is_exact else line.statistic.name, runs, np.exp(line.logs)
            )
        ]
    is_exponential = bool(rate and rate.exponential)
    naming, is_named = result.naming, rate is None and not result.finding
    assert isinstance(naming, Product)
    if is_named:
        lines += formula_series(naming)
        is_exponential = any(each.kind != "power" for each in naming.formulas[:1])
    elif curve and result.window and result.slope is not None:
        shown = line.axis.turned(curve.n)
        first = (
            0
            if line.is_exact
            else int(np.argmax(np.isclose(shown[:, None], result.window, atol=0).any(axis=1)))
        )
        n, logs = curve.n[first:], curve.logs[first:]
        label = "the points that were judged"
        if not line.is_exact:
            x = straightened(n, rate) * (1 if is_exponential else line.axis.sign)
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
            guide = series(f"slope of {rate}", "curve", shown[first:], claimed)
            formula = typeset(claim.statement) if claim else typeset_claim(str(rate), [cells.name])
            lines.append(replace(guide, typeset=formula and f"slope of ${formula}$"))
    scales = {"x_log": not is_exponential, "y_log": True}
    window = None if line.is_exact or is_named else result.window
    return [*limit_panels(naming), panel_of(runs, lines, window=window, **scales)]


def grid(result: Result, cells: Cells, claim: GridClaim | None, runs: Runs) -> list[Panel]:
    """Give each axis a panel, and add one in which the curves are divided by the claim."""
    panels = [part.panels[0] for part in result.parts.values()]
    if not claim or claim.unknowns:
        return panels
    return [*panels, replace(divided(cells, claim, runs), title="Divided by the claim")]


def divided(cells: Cells, claim: GridClaim, runs: Runs) -> Panel:
    measured = runs.label(VALUE) if cells.is_exact else cells.statistic.name
    return ratio_panel(runs, cells.grids, claim.ratios(cells), f"{measured} over the claim")


def one_axis(
    part: Result, cells: Cells, claim: GridClaim | None, runs: Runs, name: str
) -> list[Panel]:
    slices = cells.slices([next(other for other in cells.axes if other != name)])
    shown, lines, guide = _some(len(cells.grids[name]), MOST_POINTS), [], []
    x = cells.grids[name][shown]
    for index in np.unique(np.linspace(0, len(slices) - 1, MOST_CURVES).round().astype(int))[::-1]:
        edge = slices[index].edge(name)
        place, logs = edge.fixed, edge.logs[shown]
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
    is_speed = bool(claim and claim.unknowns)  # its slopes are not those of the curves drawn
    has_slope = part.slope is not None and not is_speed and not part.slices
    title = f"In {name}: slope {part.slope:.3g}" if has_slope else f"In {name}"
    labels = runs.label(name), f"{cells.statistic.name} {runs.label(VALUE)}"
    scales = {"x_log": not (is_speed and name == cells.name), "y_log": True}
    return [panel(*labels, lines + guide, title=title, window=part.window, **scales)]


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
