"""The one way from runs to a result: read the claim, prepare the runs, and judge them."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.notation import Statement
from ...bounds.rate import Rate
from ..core.remarks import note, remark
from ..core.runs import VALUE, Runs
from ..core.verdict import Cause
from ..result import Result
from .axis import Axis, ByAxis, Claim, check_claim, only_axis_of, parsed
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
    with_constant,
    with_distances,
)
from .line import judge_line
from .naming.describing import described
from .naming.product import Product
from .options import RateOptions
from .prepare import State, prepare
from .scattered import judge_scattered
from .statistic import IN_PROBABILITY, MEAN, WORST, Statistic
from .thresholds import RUNS_BEYOND_QUANTILE
from .timing import LOWER_QUARTILE


def judge_rate(runs: Runs, claim: Claim | None, options: RateOptions) -> Result:
    """Take the one way from runs to a result. Without a claim, it names the rate."""
    if np.isneginf(runs.values).any():
        raise ValueError("a value is minus infinity: use +inf for a crashed or censored run")
    names = list(runs.axes) if runs.are_axes_named or len(runs.axes) > 1 else []
    read, notes = None if claim is None else parsed(claim, names, options.given), []
    if options.failure:
        if read and read.kind == "lower":
            raise ValueError("failure is for a claim that bounds the values from above")
        options = replace(options, statistic=Statistic(f"1 - {options.failure} quantile", 0.5))
    elif read and read.in_probability and options.statistic == MEAN:
        options, notes = replace(options, statistic=IN_PROBABILITY), [note("in-probability")]
    elif options.timing and not (read and read.has_constants):
        statistic = LOWER_QUARTILE if options.statistic == MEAN else options.statistic
        options = replace(options, statistic=statistic, exact=False)
    written = claim.text if isinstance(claim, Statement) else claim and str(claim)
    if runs.is_scattered:
        result = judge_scattered(runs, read, options)
        return replace(result, claim=written, runs=len(runs.n), measured=runs)
    measured, runs, axes, rate = _on_their_axes(runs, read, options)
    formula = read and GridClaim.of(read, axes)
    if formula and formula.statement.has_constants:
        result = judge_bound(runs, formula, options)
    else:
        result = _judge_growth(runs, axes, formula, rate, options)
    if result and result.constant is not None:
        result = result.remarking("constant", constant=result.constant, place=result.worst)
    result = replace(result, claim=written, runs=len(runs.values), measured=measured)
    return replace(result, notes=notes + result.notes)


def _on_their_axes(
    runs: Runs, claim: Statement | None, options: RateOptions
) -> tuple[Runs, Runs, dict[str, Axis], Rate | None]:
    """Give the runs as they are shown and as they are judged, their axes, and the main rate."""
    if len(runs.axes) == 1 and not (runs.are_axes_named and goes_to_one(runs.n)):
        axis = only_axis_of(runs, claim)
        if not runs.are_axes_named and axis.name != runs.axis:
            labels = {**runs.labels, axis.name: runs.labels.get(runs.axis, axis.name)}
            runs = replace(runs, axes={axis.name: runs.n}, labels=labels)
        rate = claim and check_claim(claim, runs.axis, axis.shrinks)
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
    naming, label = (
        Product(runs, axes, options, bool(rate and rate.in_probability)),
        runs.label(VALUE),
    )
    cells = prepare(runs, axes, rate, options) if claim else naming.cells
    if options.optimum == "unknown":
        label, rate = f"change in {label}", rate and rate_of_differences(rate)
    elif options.optimum:
        label = f"gap in {label}"
    runs = replace(runs, labels={**runs.labels, VALUE: label})
    if len(axes) == 1:
        drawn = None if options.optimum == "unknown" else claim
        figure = remark("line", cells=cells, claim=drawn, rate=rate, runs=runs)
        result = replace(judge_line(cells, rate, options, label), figure=figure, notes=cells.notes)
    else:
        grid = claim and Grid(cells, claim, options, label)
        result = grid.judge() if grid else measure_grid(cells, options, label)
        shown = {"cells": cells, "claim": claim, "runs": runs}
        figures = {name: remark("axis", name=name, **shown) for name in runs.axes}
        parts = ByAxis({k: replace(result.parts[k], figure=figures[k]) for k in figures})
        holes = np.argwhere((cells.states == State.HOLE) & allowed_points(cells.grids, options))
        places = [point_at(cells.grids, at) for at in holes[:4]]
        notes = cells.notes + [note("holes", places=places, count=len(holes))] * bool(places)
        result = replace(result, parts=parts, figure=remark("grid", **shown), notes=notes)
    result = replace(result if claim else described(result, naming), naming=naming)
    if options.failure and claim and not cells.is_exact:
        needed = math.ceil(RUNS_BEYOND_QUANTILE / cells.grids[options.failure].min())
        if cells.counts[cells.counts > 0].min(initial=needed) < needed:
            result = result.withheld(Cause.TOO_FEW_RUNS, "few-runs", needed=needed)
    if not claim or claim.unknowns or options.optimum == "unknown":
        return result
    return with_constant(result, claim.ratios(cells), claim.side, cells.grids)
