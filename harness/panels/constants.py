"""The figures of checks that keep their constants."""

import numpy as np

from ..checks.intervals import proportion_of
from ..checks.within import Limits
from ..core.figure import Panel, panel, series
from ..core.runs import Floats, Runs
from ..result import Result
from .lines import mean_series, panel_of, speed_up_series, with_interval, with_run_band
from .rates import ratio_panel


def bound(_: Result, runs: Runs, name: str, centre: Floats, limits: Limits) -> list[Panel]:
    if len(runs.axes) > 1:
        with np.errstate(all="ignore"):
            ratios = centre / np.where(limits[max(limits)] > 0, limits[max(limits)], np.nan)
        return [ratio_panel(runs, runs.axes, ratios, f"{name} over the bound")]
    names = {-1: "lower bound", +1: "upper bound"}
    lines = [series(names[side], "bound", runs.n, limits[side]) for side in sorted(limits)]
    return [panel_of(runs, [with_run_band(name, runs, centre), *lines])]


def value(_: Result, runs: Runs, name: str, centre: Floats, limits: Limits) -> list[Panel]:
    ends = limits[-1], limits[+1]
    measured = (
        mean_series("mean; band: 95% interval", runs)
        if name == "mean"
        else with_run_band(name, runs, centre)
    )
    target = series("target and tolerance", "bound", runs.n, np.mean(ends, axis=0), ends)
    return [panel_of(runs, [measured, target])]


def probability(_: Result, runs: Runs, allowed: Floats) -> list[Panel]:
    share = with_interval("share of runs; band: 95% interval", runs.n, proportion_of(runs.values))
    return [panel_of(runs, [share, series("allowed", "bound", runs.n, allowed)], y_log=False)]


def ordering(_: Result, pair: tuple[Runs, Runs], names: tuple[str, str]) -> list[Panel]:
    return [panel_of(pair[0], list(map(mean_series, names, pair)))]


def speed_up(_: Result, runs: Runs, window: tuple[float, float]) -> list[Panel]:
    with np.errstate(invalid="ignore"):
        measured = speed_up_series("measured", runs)
    linear = series("linear", "bound", runs.n, runs.n / runs.n[0])
    return [panel("batch size", "speed-up", [measured, linear], window=window)]
