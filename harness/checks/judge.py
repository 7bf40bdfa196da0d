"""The one way from runs to a result: read the claim, prepare the runs, and judge them."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.notation import Statement
from ...bounds.rate import Rate
from ..core.runs import VALUE, Runs, mesh_of
from ..core.verdict import Cause
from ..core.words import at_place
from ..result import Result
from .axis import Axis, Claim, parsed, read_claim
from .bounds import judge_bound
from .differences import rate_of_differences
from .grid import Grid, measure_grid
from .grid_claim import (
    GridClaim,
    allowed_points,
    axes_of,
    goes_to_one,
    point_at,
    rate_on_main_axis,
    with_distances,
)
from .line import judge_line
from .options import RateOptions
from .panels import line_panel, with_grid_panels
from .prepare import Cells, State, prepare
from .statistic import MEAN, WORST, Statistic
from .thresholds import RUNS_BEYOND_QUANTILE

IN_PROBABILITY = Statistic.parse(0.9)


def judge_rate(runs: Runs, claim: Claim | None, options: RateOptions) -> Result:
    """Take the one way from runs to a result. Without a claim, it gives the slope alone."""
    if np.isneginf(runs.values).any():
        raise ValueError("a value is minus infinity: use +inf for a crashed or censored run")
    names = list(runs.axes) if runs.are_axes_named or len(runs.axes) > 1 else []
    read = None if claim is None else parsed(claim, names, options.given)
    notes = []
    if options.failure:
        if read and read.kind == "lower":
            raise ValueError("failure is for a claim that bounds the values from above")
        options = replace(options, statistic=Statistic(f"1 - {options.failure} quantile", 0.5))
    elif read and read.in_probability and options.statistic == MEAN:
        options = replace(options, statistic=IN_PROBABILITY)
        notes.append("A rate in probability is judged on the 0.9 quantile.")
    measured, runs, axes, rate = _on_their_axes(runs, read, options)
    formula = read and GridClaim.of(read, axes)
    if formula and formula.statement.has_constants:
        result = judge_bound(runs, formula, options)
    else:
        result = _judge_growth(runs, axes, formula, rate, options)
    written = claim.text if isinstance(claim, Statement) else claim and str(claim)
    notes = [*notes, *result.notes]
    return replace(result, claim=written, runs=len(runs.values), measured=measured, notes=notes)


def _on_their_axes(
    runs: Runs, claim: Statement | Rate | None, options: RateOptions
) -> tuple[Runs, Runs, dict[str, Axis], Rate | None]:
    """Give the runs as they are shown and as they are judged, their axes, and the main rate."""
    if len(runs.axes) == 1 and not (runs.are_axes_named and goes_to_one(runs.n)):
        axis, rate = read_claim(claim, runs)
        if not runs.are_axes_named and axis.name != runs.axis:
            labels = {**runs.labels, axis.name: runs.labels.get(runs.axis, axis.name)}
            runs = replace(runs, axes={axis.name: runs.n}, labels=labels)
        rate_on_main_axis(None, runs.axes, options)
        is_allowed = allowed_points(runs.axes, options)
        judged = runs if is_allowed.all() else runs.at(np.flatnonzero(is_allowed))
        return runs, judged, {runs.axis: axis}, rate
    if any(np.sum(grid > 0) < 2 for grid in runs.axes.values()):
        raise ValueError("each axis needs two or more positive values: leave a constant one out")
    grids = with_distances(runs.axes)
    rate = rate_on_main_axis(claim, grids, options)
    values = np.where(allowed_points(grids, options), runs.values, np.nan)
    return runs, replace(runs, axes=grids, values=values), axes_of(grids, options), rate


def _judge_growth(
    runs: Runs,
    axes: dict[str, Axis],
    claim: GridClaim | None,
    rate: Rate | None,
    options: RateOptions,
) -> Result:
    if options.statistic == WORST:
        raise ValueError('the statistic "all" is for a bound with its constants, such as "<= 1/n"')
    cells, label = prepare(runs, axes, rate, options), runs.label(VALUE)
    if options.optimum == "unknown":
        label, rate = f"change in {label}", rate and rate_of_differences(rate)
    elif options.optimum:
        label += " minus the optimum"
    if len(axes) == 1:
        result = judge_line(cells, rate, options, label)
        result = replace(result, panels=[line_panel(cells, result, rate, runs)])
    else:
        result = (
            Grid(cells, claim, options, label).judge()
            if claim
            else measure_grid(cells, options, label)
        )
        result = with_grid_panels(result, cells, claim, runs)
    if options.failure and claim and not cells.is_exact:
        needed = math.ceil(RUNS_BEYOND_QUANTILE / cells.grids[options.failure].min())
        if len(runs.values) < needed:
            result = result.withheld(Cause.TOO_FEW_RUNS, "few-runs", needed=needed)
    if claim and not claim.unknowns and options.optimum != "unknown":
        result = _with_constant(result, cells, claim)
    return replace(result, notes=[*cells.notes, *_holes(cells, options)])


def _with_constant(result: Result, cells: Cells, claim: GridClaim) -> Result:
    side, logs = -1 if claim.statement.kind == "lower" else 1, claim.logs(mesh_of(cells.grids))
    ratios = side * np.where(cells.states == State.USABLE, cells.logs, np.nan) - side * logs
    if np.isnan(ratios).all():
        return result
    at = np.unravel_index(np.nanargmax(ratios), ratios.shape)
    constant, worst = math.exp(np.clip(side * ratios[at], -700, 700)), point_at(cells.grids, at)
    result = replace(result, constant=constant, worst=worst)
    return result.remarking("constant", constant=constant, place=worst) if result else result


def _holes(cells: Cells, options: RateOptions) -> list[str]:
    is_hole = (cells.states == State.HOLE) & allowed_points(cells.grids, options)
    if len(cells.axes) == 1 or not len(missing := np.argwhere(is_hole)):
        return []
    listed = "; ".join(at_place(point_at(cells.grids, at)) for at in missing[:4])
    more = f"; and {len(missing) - 4:,} more" if len(missing) > 4 else ""
    return [f"The grid has no values at {listed}{more}. The rest was used."]
