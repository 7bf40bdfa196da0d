"""All the runs that have been made of one function, whose points may have different numbers."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from ..checks.arrays import with_axis
from ..checks.grid_claim import allowed_points
from ..checks.thresholds import MIN_RUNS
from ..core.runs import Floats, Runs
from .design import Design
from .spending import Cost, Counts, Places, along_paths, shares_of


class Batch(NamedTuple):
    """New runs. There are fewer than were asked for if time ran out."""

    measures: Mapping[str, Floats]  # (runs, *grid) each, with NaN where a run was not made
    seconds: float = 0.0  # that they took, or 0 if they were stored
    memory: float = 0.0  # what they added to a worker's peak, as a share of its room


Maker = Callable[[Design, Counts, float], Batch]  # from the runs for each point, and a deadline
Rehearsal = Callable[[Counts, float], Mapping[str, Floats] | None]
CHEAP = 30  # a rehearsal leaves out the checkpoints that are within this factor of the last


@dataclass
class Sample:
    design: Design  # with the range that has been reached
    cost: Cost
    make: Maker
    rehearse: Rehearsal | None = None
    ignored: str | None = None  # a chance of failure that the runs do not depend on
    size: int = 1  # the runs that one call makes
    may_end_early: bool = True  # a path is then the start of every longer one with its seed
    measures: dict[str, Floats] = field(default_factory=dict)
    counts: Counts = field(init=False)
    spent: float = 0.0
    pace: float = 0.0  # seconds for each unit of cost
    memory: float = 0.0

    def __post_init__(self) -> None:
        self.counts = np.zeros(self.cost.at(self._grids(self.design)).shape, np.intp)

    def _grids(self, design: Design) -> dict[str, Floats]:
        return design.without(self.ignored).grids

    def allowed(self, design: Design) -> np.ndarray:
        allowed = allowed_points(design.grids, self.cost.options)
        over = [*design.axes].index(self.ignored) if self.ignored else ()
        return np.asarray(allowed.any(over))

    @property
    def fewest(self) -> int:
        return int(self.counts[self.allowed(self.design)].min())

    def cost_of(self, design: Design, more: Counts) -> float:
        return self.cost.of(more, self.cost.at(self._grids(design)))

    def plan(
        self, design: Design, least: int, budget: float | None, doubted: Places = ()
    ) -> Counts:
        """Give the further runs that bring each point to `least`, and spend a budget if any."""
        grids, allowed = self._grids(design), self.allowed(design)
        costs, made = self.cost.at(grids), self._on(design, self.counts[None], 0)[0]
        shares = (
            0 if budget is None else shares_of(np.where(allowed, costs, np.nan), grids, doubted)
        )

        def more_at(level: float) -> Counts:
            wanted = np.maximum(np.fmax(level * shares, least) - made, 0) * allowed
            more = self.size * np.ceil(wanted / self.size - 1e-9).astype(np.intp)
            if self.cost.is_path:
                more = along_paths(more, costs) if self.may_end_early else more.max(axis=0)
            return more * allowed

        more = more_at(level := MIN_RUNS)
        while self.cost.of(more, costs) < (budget or 0):
            more = more_at(level := 1.05 * level)
        return more

    def start(self, deadline: float) -> bool:
        """Rehearse, and find out whether a path may end early. Say whether there was time."""
        if self.measures or self.rehearse is None:
            self.may_end_early &= bool(self.measures) or not self.cost.is_path
            return True
        sizes = replace(self.cost, formula=None).at(self._grids(self.design))
        allowed = self.allowed(self.design)
        is_cheap = allowed & (sizes <= max(sizes.max() / CHEAP, sizes[allowed].min()))
        if (short := self.rehearse(self.size * is_cheap, deadline)) is None:
            return False
        if self.cost.is_path:
            self.may_end_early = False
            least = 1 if self.cost.options.exact else MIN_RUNS
            self.add(self.design, self.plan(self.design, least, None), deadline)
            # A path that is tuned to its length, for example, starts otherwise when it is short.
            self.may_end_early = bool(short) and all(
                name in short and np.allclose(short[name][is_cheap], rows[0][is_cheap], 1e-9, 0)
                for name, rows in self.measures.items()
            )
        return True

    def _on(self, design: Design, table: np.ndarray, fill: float) -> np.ndarray:
        """Carry a table over to a longer range. Paths that cannot end early are of no use there."""
        old, new = self._grids(self.design), self._grids(design)
        if table.shape[1:] == (shape := tuple(map(len, new.values()))):
            return table
        wider = np.full((len(table), *shape), fill, table.dtype)
        if self.may_end_early or len(table[0]) == shape[0]:
            wider[:, *np.ix_(*(np.searchsorted(new[k], old[k]) for k in new))] = table
        return wider

    def add(self, design: Design, more: Counts, deadline: float = math.inf) -> bool:
        """Make these runs, and say whether there was time for all."""
        is_due = more.any() and time.monotonic() < deadline
        batch = self.make(design, more, deadline) if is_due else Batch({})
        done = np.minimum(more, max(map(len, batch.measures.values()), default=0))
        if done.any():
            self.memory = max(batch.memory, self.memory if design is self.design else 0)
            self.measures = {
                name: _packed(np.concatenate([self._kept(design, name, rows), rows]), self.cost)
                for name, rows in batch.measures.items()
            }
            self.counts, self.design = self._on(design, self.counts[None], 0)[0] + done, design
            self.spent += (cost := self.cost_of(design, done))
            self.pace = batch.seconds / cost
        return bool(np.all(done == more))

    def _kept(self, design: Design, name: str, rows: Floats) -> Floats:
        return self._on(design, self.measures[name], np.nan) if name in self.measures else rows[:0]

    def runs(self, measure: str, labels: Mapping[str, str]) -> Runs:
        values = self.measures[measure]
        lowest, highest = np.fmin.reduce(values), np.fmax.reduce(values)
        is_exact = self.cost.options.exact or np.array_equal(lowest, highest, equal_nan=True)
        if is_exact and self.fewest < len(values):  # the checks know such a curve by its equal rows
            latest = len(values) - 1 - np.argmax(~np.isnan(values[::-1]), axis=0)
            values = np.take_along_axis(values, latest[None], 0).repeat(max(self.fewest, 1), 0)
        values = with_axis(values, self.design.grids, self.ignored)
        return Runs(
            self.design.grids, values, labels, True, range(len(values)), are_gaps_planned=True
        )


def _packed(values: Floats, cost: Cost) -> Floats:
    """Move each point's values up over the gaps. Those of one path stay in one row."""
    is_missing = np.isnan(values)
    is_gap = is_missing.all(axis=1, keepdims=True) if cost.is_path else is_missing
    packed = np.take_along_axis(values, np.argsort(is_gap, axis=0, kind="stable"), 0)
    return packed[: max(1, np.sum(~is_gap, axis=0).max())]
