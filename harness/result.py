"""The one result, which every entry point returns."""

from pathlib import Path
from typing import Any

from .core.finding import Finding
from .core.verdict import Cause, Verdict


class Result(Finding):
    """A verdict with its reason, and all that it rests on. It is true only if consistent.

    Attributes:
        verdict: "consistent", "violated" or "inconclusive"; None if nothing was claimed.
        cause: why it is inconclusive, as one of the words of `Cause`; otherwise None.
        reason: what was found and what to do, in sentences.
        slope, interval, window: the fitted slope, its 95% interval, and where it was fitted. For
            exp(-c n) the slope is that of the logarithm against n, so -c.
        sharpness: how small an error the check would see, as its `kind`, `value` and `words`.
        orders: the local slopes of an exact curve.
        runs, data: the number of runs, and their values as a long DataFrame.
        algorithm, problem, seed: what ran on what, where ratecheck made the runs.
        notes: what happened to the runs on their way, such as failures.
        parts: for a rate in several parameters, the result along each axis, by name. The
            whole has the worst of their verdicts, and the slope of the main axis.
        groups: the result of each algorithm or group, by name.
        standing: for one of those groups, its final value and its difference from the first.
    """

    def plot(self, ax: Any = None) -> Any:
        """Draw on these matplotlib axes, or the current ones, in their style. Return them.

        A rate in several parameters has several panels. One pair of axes gets the first, and a
        sequence of axes gets one each.
        """
        from .report.plotting import plot

        return plot(self.panels, ax)

    def _repr_html_(self) -> str:
        from .report.folder import notebook_html

        return notebook_html(self)

    def save(self, folder: str | Path, width: float | None = None) -> None:
        """Write the figure, the table, the raw runs and a page to this folder.

        `width` is the figure's, in inches. At that width no text is under 7 points.
        """
        from .report.folder import save_finding  # matplotlib takes half a second to import

        save_finding(self, Path(folder).expanduser(), width)


def undecided(cause: Cause, reason: str) -> Result:
    return Result(Verdict.INCONCLUSIVE, reason, cause=cause)
