"""The slope and verdict of runs that were made elsewhere."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ..bounds.rate import Rate
from .checks.fit import fit_runs
from .checks.rate import DEFAULT_MAX_BLIND, judge_fit
from .checks.runs import FIRST_CHECKPOINT, Runs
from .checks.statistic import Statistic
from .checks.verdict import DEFAULT_ALPHA, Verdict
from .panels import rate_panel
from .results import Panel


@dataclass(frozen=True)
class CurveFit:
    """`verdict` is None without a claim. What cannot be estimated is None too."""

    verdict: Verdict | None
    reason: str
    slope: float | None
    interval: tuple[float, float] | None
    window: tuple[float, float] | None
    runs: int
    notes: list[str]
    _panel: Panel

    def as_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_panel"}


@dataclass(frozen=True)
class Fits:
    """One fit for each group. With one group, its `reason`, `slope` and `interval` are here too."""

    claim: str | None
    groups: Mapping[str, CurveFit]

    @property
    def verdict(self) -> Verdict | None:
        """The worst of the groups'."""
        verdicts = {fit.verdict for fit in self.groups.values()}
        worst_first = (Verdict.VIOLATED, Verdict.INCONCLUSIVE, Verdict.CONSISTENT)
        return next((verdict for verdict in worst_first if verdict in verdicts), None)

    @property
    def _only(self) -> CurveFit:
        if len(self.groups) > 1:
            raise ValueError(
                f"there are several groups: use .groups[name], with {list(self.groups)}"
            )
        return next(iter(self.groups.values()))

    @property
    def reason(self) -> str:
        is_named = len(self.groups) > 1
        return "\n".join(f"{name}: " * is_named + fit.reason for name, fit in self.groups.items())

    @property
    def slope(self) -> float | None:
        return self._only.slope

    @property
    def interval(self) -> tuple[float, float] | None:
        return self._only.interval

    def __bool__(self) -> bool:
        return self.verdict == Verdict.CONSISTENT

    def __repr__(self) -> str:
        return f"{self.verdict or 'estimate'}: {self.reason}"

    def as_json(self) -> dict[str, Any]:
        if len(self.groups) == 1:
            return {"claim": self.claim, **self._only.as_json()}
        groups = {name: fit.as_json() for name, fit in self.groups.items()}
        return {"claim": self.claim, "verdict": self.verdict, "groups": groups}

    def save(self, folder: str | Path) -> None:
        """Write the figure, a page and the table."""
        from .report.fits import write_fits

        write_fits(self, Path(folder))


def fit_curve(
    runs: Runs,
    labels: tuple[str, str],
    rate: Rate | None,
    statistic: Statistic,
    notes: list[str],
    max_blind: float = DEFAULT_MAX_BLIND,
    **options: Any,
) -> CurveFit:
    fit = fit_runs(runs, statistic, exponential=bool(rate and rate.exponential), **options)
    if rate:
        result = judge_fit(fit, rate, max_blind, DEFAULT_ALPHA)
        verdict, reason = result.verdict, result.reason
    elif fit.has_slope:
        verdict = Verdict.INCONCLUSIVE if fit.curve.runs == 1 else None
        reason = " ".join([fit.describe(labels[0] if labels[0] == "1/eps" else "n"), *fit.notes()])
    else:
        shortage = f"A slope needs 2 usable checkpoints from {FIRST_CHECKPOINT} on."
        verdict, reason = Verdict.INCONCLUSIVE, " ".join([shortage, *fit.notes()])
    slope, interval = fit.estimate if fit.has_slope else (None, (math.nan, math.nan))
    return CurveFit(
        verdict,
        reason,
        slope,
        interval if math.isfinite(interval[0]) else None,
        fit.window if fit.has_slope else None,
        len(runs.values),
        notes,
        rate_panel(fit, rate, runs, *labels),
    )


def fit_rate(
    sources: Any,
    claim: str | None = None,
    *,
    x: str | None = None,
    y: str | None = None,
    run: str | None = None,
    by: str | None = None,
    statistic: str | float = "mean",
    function: Callable[[Any], float] | None = None,
    optimum: float = 0.0,
    maximize: bool = False,
    **options: Any,
) -> Fits:
    """Fit the runs in a DataFrame, a file, a folder or a list of paths, as `ratecheck fit` does.

    `x`, `y`, `run` and `by` name columns. `function` gives the true value of a point in a log of
    optuna or pycma. Errors are taken from `optimum`. Other options are those of `check_rate`.
    """
    from .readers.align import align
    from .readers.records import Choices
    from .readers.sources import read_sources

    rate, chosen = None if claim is None else Rate.parse(claim), Statistic.parse(statistic)
    if not math.isfinite(optimum):
        raise ValueError(f"the optimum must be finite, not {optimum}")
    parts: dict[str, list[Any]] = {}
    for records in read_sources(sources, Choices(x, y, run, by, function, optimum, maximize)):
        parts.setdefault(records.group, []).append(records)
    is_unthinned = options.get("step_base") is not None
    groups = {}
    for name, group in parts.items():
        aligned = align(group, 0 if rate and rate.exponential else FIRST_CHECKPOINT, is_unthinned)
        planned = options | {"planned_stops": True} if aligned.are_stops_planned else options
        fit = fit_curve(aligned.runs, aligned.labels, rate, chosen, aligned.notes, **planned)
        groups[name] = replace(fit, _panel=fit._panel.model_copy(update={"title": name}))
    return Fits(claim, groups)
