"""Arrays and matrices: which way do the runs lie, and which line holds the checkpoints?"""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..checks.thresholds import MIN_RUNS
from ..core.runs import Floats

CLEAR_TREND, NO_TREND = 4.0, 2.5  # in standard deviations of a rank correlation


@dataclass(frozen=True)
class Matrix:
    """Numbers as they were saved, with the labels of their rows and columns where there are any."""

    name: str
    cells: Floats
    rows: Floats | None = None
    columns: Floats | None = None

    @classmethod
    def unlabelled(cls, name: str, cells: Floats) -> "Matrix":
        """Its first column or row may be the checkpoints, as a stack of arrays has them."""
        rows = columns = None
        if _reads_as_checkpoints(cells[0], cells[1:]) and cells[0, 0] < cells[0, -1]:
            columns = cells[0]
        if _reads_as_checkpoints(cells[:, 0], cells[:, 1:].T):
            rows, columns = cells[:, 0], None
        return cls(name, cells[int(columns is not None) :, int(rows is not None) :], rows, columns)

    def by_run(self, runs_in: str | None) -> tuple[Floats, Floats, str]:
        """The checkpoints, a row for each run, and words that say how it was read."""
        way = runs_in or self._only_way()
        table, labels = (self.cells, self.columns) if way == "rows" else (self.cells.T, self.rows)
        words = f"a run in each {way[:-1]}"
        if labels is None or (_counts(labels) and labels[0] == 0):
            return np.arange(1.0, table.shape[1] + 1), table, f"{words}, with n counted from 1"
        line = "row" if way == "rows" else "column"
        return (
            labels,
            table,
            f"{words}, with n from {labels[0]:g} to {labels[-1]:g} in the first {line}",
        )

    def _only_way(self) -> str:
        count, width = self.cells.shape
        if self.rows is not None and self.columns is None and 1 < width < MIN_RUNS:
            raise ValueError(
                f"{self.name} has no header, and its {width} columns of values may be runs or "
                "different curves. Give --runs-in columns if they are runs. Otherwise number them, "
                "as in --x 1 --y 2,3, for a slope of each."
            )
        if min(count, width) == 1:
            return "rows" if count == 1 else "columns"
        # Independent runs come in no order, so the values can have a trend in one direction only.
        along_rows, along_columns = _trend(self.cells), _trend(self.cells.T)
        if (
            max(along_rows, along_columns)
            >= CLEAR_TREND
            > NO_TREND
            > min(along_rows, along_columns)
        ):
            return "rows" if along_rows > along_columns else "columns"
        are_checkpoints = [
            each is not None and not _counts(each) for each in (self.columns, self.rows)
        ]
        # A rising line of seeds is no axis, so the values must not trend the other way instead.
        trends = (along_rows, along_columns) if are_checkpoints[0] else (along_columns, along_rows)
        if sum(are_checkpoints) == 1 and trends[1] <= max(NO_TREND, trends[0]):
            return "rows" if are_checkpoints[0] else "columns"
        table = " If one column holds n and another the values, number them, as in --x 1 --y 2."
        raise ValueError(
            f"{self.name} holds {count:,} rows of {width:,} numbers, and the runs could lie either "
            f"way. Give --runs-in rows for {count:,} runs, or --runs-in columns for {width:,}."
            + (table if width < MIN_RUNS and self.rows is None else "")
        )


def _counts(labels: Floats) -> bool:
    return bool(np.all(np.diff(labels) == 1))


def is_regular(values: Floats) -> bool:
    """Evenly spaced on a linear or a logarithmic scale, up to rounding."""
    scales = [values, np.log(values)] if values.min() > 0 else [values]
    return any(np.allclose(np.diff(x), np.mean(np.diff(x)), rtol=0.1, atol=0) for x in scales)


def _reads_as_checkpoints(line: Floats, others: Floats) -> bool:
    steps = np.diff(line)
    if len(line) < 4 or not others.size or not np.isfinite(line).all() or line.min() < 0:
        return False
    if not (np.all(steps > 0) or np.all(steps < 0)):
        return False
    if steps[0] > 0 and not np.any(line % 1):
        known = others[np.isfinite(others)]
        stands_apart = np.any(known % 1) or line[-1] > 2 * known.max(initial=0)
        return bool(stands_apart or is_regular(line))
    if _are_round(line) and not _are_round(others[0]) and steps[0] < 0:  # as 0.5, 0.2, 0.1 are
        return True
    # Exact errors can be as regular as step sizes, but those differ from the lines beside them.
    return is_regular(line) and not np.allclose(line, others[0], rtol=0.5, atol=0)


def _are_round(values: Floats) -> bool:
    return all(math.isclose(float(f"{value:.1e}"), value) for value in values)


def _trend(cells: Floats) -> float:
    """Of the columns' means with their order."""
    is_known = np.isfinite(cells)
    means = np.sum(cells, axis=0, where=is_known) / np.maximum(is_known.sum(axis=0), 1)
    ranks = pd.Series(means[is_known.any(axis=0)]).rank().to_numpy()
    if len(ranks) < 3 or np.ptp(ranks) == 0:
        return 0.0
    return abs(float(np.corrcoef(ranks, np.arange(len(ranks)))[0, 1])) * (len(ranks) - 1) ** 0.5
