"""A statistic of the runs as one line with its band."""

import numpy as np
from numpy.typing import ArrayLike

from ..checks.intervals import Estimate, estimate_of
from ..checks.speed_up import estimate_speeds
from ..checks.statistic import quantiles_of
from ..core.figure import Panel, Series, panel, series
from ..core.runs import VALUE, Runs


def with_run_band(label: str, runs: Runs, centre: ArrayLike, explained: bool = True) -> Series:
    """Draw a statistic inside the band that holds the middle 80% of the runs."""
    if len(runs.values) == 1:
        return series(label, "measured", runs.n, centre)
    label += "; band: 80% of runs" * explained
    return series(label, "measured", runs.n, centre, quantiles_of(runs.values, (0.1, 0.9)))


def with_interval(label: str, n: ArrayLike, estimate: Estimate) -> Series:
    band = None if estimate.is_exact else estimate.interval
    return series(label, "measured", n, estimate.value, band)


def mean_series(label: str, runs: Runs) -> Series:
    """Draw the mean with its 95% interval."""
    return with_interval(label, runs.n, estimate_of(runs.values))


def speed_up_series(label: str, rounds: Runs) -> Series:
    estimate = estimate_speeds(rounds.values, np.eye(len(rounds.n)))
    return with_interval(f"{label}; band: 95% interval", rounds.n, estimate)


def panel_of(runs: Runs, lines: list[Series], **options: object) -> Panel:
    return panel(runs.label(runs.axis), runs.label(VALUE), lines, **options)
