"""Figures as data, which results.json stores and the report draws."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..bounds.rate import Rate
from .checks.curve import point_estimate
from .checks.fit import Fit
from .checks.limits import Estimate, mean_of
from .checks.runs import Runs
from .checks.speed_up import bootstrapped
from .checks.statistic import Statistic
from .results import Panel, Series, Values


def _values(array: ArrayLike) -> Values:
    return [float(f"{value:.7g}") if np.isfinite(value) else None for value in np.ravel(array)]


def series(
    label: str, style: Any, x: ArrayLike, y: ArrayLike, band: Sequence[ArrayLike] | None = None
) -> Series:
    low, high = map(_values, band) if band is not None else (None, None)
    return Series(label=label, style=style, x=_values(x), y=_values(y), low=low, high=high)


def with_run_band(label: str, runs: Runs, centre: ArrayLike, explained: bool = True) -> Series:
    """A statistic inside the band that holds the middle 80% of the runs."""
    if len(runs.values) == 1:
        return series(label, "measured", runs.n, centre)
    band = [point_estimate(runs.values, Statistic("band", level)) for level in (0.1, 0.9)]
    return series(label + "; band: 80% of runs" * explained, "measured", runs.n, centre, band)


def with_interval(label: str, n: ArrayLike, estimate: Estimate) -> Series:
    return series(label, "measured", n, estimate.value, estimate.interval)


def mean_series(label: str, runs: Runs) -> Series:
    """The mean with its 95% interval."""
    return with_interval(label, runs.n, mean_of(runs.values))


def panel(x_label: str, y_label: str, lines: Sequence[Series], **options: Any) -> Panel:
    """An axis is logarithmic if its values are positive and span more than a factor of 4."""

    def wants_log(values: list[float | None]) -> bool:
        known = [value for value in values if value is not None]
        return bool(known) and min(known) > 0 and max(known) > 4 * min(known)

    steps = np.diff(np.array(lines[0].x, float))
    is_evenly_spaced = len(steps) > 1 and np.allclose(steps, steps[0])
    scales: dict[str, Any] = {
        "x_log": wants_log([x for line in lines for x in line.x]) and not is_evenly_spaced,
        "y_log": wants_log([y for line in lines for y in line.y]),
    }
    return Panel(x_label=x_label, y_label=y_label, series=list(lines), **scales | options)


def rate_panel(
    fit: Fit,
    rate: Rate | None,
    runs: Runs,
    x_label: str,
    y_label: str,
    bounds: Sequence[Series] = (),
) -> Panel:
    shown = runs.at(np.flatnonzero(np.isin(runs.n, fit.grid)))
    centre = point_estimate(shown.values, fit.statistic)
    lines = [with_run_band(fit.statistic.name, shown, centre)]
    if fit.has_slope:
        n, fitted = fit.line()
        law = f"exp({fit.estimate[0]:.3g} n)" if fit.exponential else f"slope {fit.estimate[0]:.3f}"
        lines.append(series(f"fit: {law}", "fit", n, fitted))
        if rate and not rate.exponential:
            # The claim has no constant, so its line starts where the window does.
            shape = (n / n[0]) ** rate.exponent * (np.log(n) / np.log(n[0])) ** rate.log_power
            lines.append(series(f"slope of {rate}", "curve", n, fitted[0] * shape))
    window = fit.window if fit.has_slope else None
    scales = {"x_log": not fit.exponential, "y_log": True}
    return panel(x_label, y_label, [*lines, *bounds], window=window, **scales)


def speed_up_series(label: str, rounds: Runs) -> Series:
    estimate = bootstrapped(rounds.values, lambda means: means[0] / means)
    return with_interval(f"{label}; band: 95% interval", rounds.n, estimate)
