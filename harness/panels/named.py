"""The figures that show a formula which was named from the data, or a limit."""

from dataclasses import replace

import numpy as np

from ...bounds.typeset import typeset_claim
from ..checks.intervals import estimate_of
from ..checks.naming.product import Product
from ..checks.naming.scaling_law import ScalingLaw
from ..core.figure import Panel, Series, panel, series
from ..core.runs import VALUE, Runs
from ..result import Result
from .lines import with_interval


def formula_series(naming: Product) -> list[Series]:
    """Draw the likeliest formula through the end of the curve."""
    line = naming.main
    if not (line.weighing and line.factors):
        return []
    logs = line.logs_of_best
    n = line.cells.axis.turned(line.stretch.curve.n)
    opening, claim = "changes of " * line.is_change, str(naming.formulas[0])
    values = np.exp(np.minimum(logs - logs[-1] + line.at_end, 700))
    drawn = series(opening + claim.replace("Theta", "Θ"), "fit", n, values)
    mathematics = typeset_claim(claim, [line.cells.name])
    return [replace(drawn, typeset=mathematics and f"{opening}${mathematics}$")]


def limit_panels(naming: Product) -> list[Panel]:
    """Draw the values themselves, with their fit and the limit that it leads to."""
    if not ((limit := naming.extrapolation) and naming.limit):
        return []
    runs, cells = naming.values, naming.cells
    values = runs.sign * runs.values
    if cells.is_exact:
        lines = [series("measured", "measured", runs.n, values[0])]
    else:
        label = f"{cells.statistic.name}; band: 95% interval"
        lines = [with_interval(label, runs.n, estimate_of(values, cells.statistic))]
    n = np.geomspace(runs.n[(len(runs.n) - 1) // 3], runs.n[-1], 30)
    fitted = [runs.sign * limit.at(float(size)).estimate for size in cells.axis.turned(n)]
    estimate, *ends = (np.full(2, each) for each in naming.limit)
    lines.append(series("fit", "fit", n, fitted))
    lines.append(series(f"limit: {estimate[0]:.6g}", "bound", runs.n[[0, -1]], estimate, ends))
    return [panel(runs.label(runs.axis), runs.label(VALUE), lines, x_log=True, y_log=False)]


def scattered(result: Result, runs: Runs) -> list[Panel]:
    """Draw the runs along each axis, moved by the fit to where the other axes end."""
    law = result.naming
    assert isinstance(law, ScalingLaw)
    fitted, panels = law.fit.at(law.sizes)[0], []
    sign, label = (runs.sign if law.has_limit else 1), runs.label(VALUE)
    for name, x in runs.axes.items():
        order = np.argsort(x)[:: 1 + len(x) // 2000]
        ends = {k: s if k == name else np.full(len(x), s.max()) for k, s in law.sizes.items()}
        along = law.fit.at(ends)[0]
        moved = along * law.values / fitted if np.all(fitted > 0) else law.values - fitted + along
        lines = [series("runs, moved to the ends of the other axes", "points", x, sign * moved)]
        lines += [series("fit", "fit", x[order], sign * along[order])] * bool(law.formulas)
        panels.append(panel(runs.label(name), label, lines, title=f"In {name}", x_log=True))
    return panels
