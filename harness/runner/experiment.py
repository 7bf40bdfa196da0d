"""An experiment is one function, run many times with independent seeds."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from ...bounds.rate import SHRINKING
from ...bounds.spelling import plain_name
from ..checks.arrays import require_small_grid
from ..checks.checkpoints import geometric
from ..checks.grid_claim import allowed_points
from ..checks.options import RateOptions
from ..core.runs import Floats
from .settings import seed_libraries
from .time_limit import time_limit
from .workers import Failure, FatalError

RunFunction = Callable[..., Mapping[str, ArrayLike]]

SPENT = "spent"  # a run may return this measure: the evaluations that it made or simulated


@dataclass(frozen=True, eq=False)
class Experiment:
    """`run(grid, rng)` makes one run, and returns named measures with a value per checkpoint.

    Run i gets the same generator in every experiment. Runs that draw their problem from it
    first therefore meet the same instances, and can be compared in pairs.
    `over` names further axes. The function is then called as `run(grid, rng, d=8)`, at each
    combination of their values and with a generator of its own.
    Claims that hold the same Experiment object share its runs.
    """

    run: RunFunction
    grid: ArrayLike
    runs: int
    axis: str = "n"
    nightly_runs: int | None = None
    nightly_grid: ArrayLike | None = None
    stretch: float = 1.0  # how much longer a confirmation run's grid is: 10, if affordable
    time_limit: float | None = None  # seconds for each run
    over: Mapping[str, ArrayLike] = field(default_factory=dict)
    where: str | None = None  # conditions on the axes; other points are never run
    given: Mapping[str, float] | None = None  # the constants in those conditions
    instances: Mapping[str, Floats] = field(default_factory=dict)  # further arguments, by point
    name_of_axis: str | None = None  # if the label does not say what claims call it

    def __post_init__(self) -> None:
        if self.time_limit is not None and not self.time_limit > 0:
            raise ValueError(f"the time limit must be positive, not {self.time_limit}")
        if self.first_axis in self.over:
            raise ValueError(f"{self.first_axis} is the first axis, so it cannot be in over")
        require_small_grid(self.grids)
        if not callable(self.run):
            raise ValueError("an experiment needs a function run(grid, rng)")
        if not all(type(runs) is int and 1 <= runs <= 10**6 for runs in self._run_counts()):
            raise ValueError(f"runs must be a whole number from 1 to a million, not {self.runs}")

    @property
    def first_axis(self) -> str:
        """Its name in a claim: n, unless there are several axes and `axis` is such as 1/ε or h."""
        if self.name_of_axis:
            return self.name_of_axis
        name = "/".join(map(plain_name, self.axis.split("/")))
        is_symbol = len(name) == 1 or name.removeprefix("1/") in SHRINKING
        return (
            (self.axis if len(name) == 1 else name)
            if (self.over or self.where) and is_symbol
            else "n"
        )

    @property
    def grids(self) -> dict[str, Floats]:
        return {
            self.first_axis: np.atleast_1d(np.asarray(self.grid, float)),
            **self._further_axes(),
        }

    def _further_axes(self) -> dict[str, Floats]:
        return {name: np.atleast_1d(np.asarray(grid, float)) for name, grid in self.over.items()}

    def _run_counts(self) -> tuple[int, int]:
        return self.runs, self.nightly_runs or self.runs

    def __getitem__(self, name: str) -> "Measure":
        return Measure(self, name)

    def plan(self, profile: str, seed: int, *, confirming: bool = False) -> "Plan":
        is_nightly = profile == "nightly"
        chosen = self.nightly_grid if is_nightly and self.nightly_grid is not None else self.grid
        grid = np.atleast_1d(np.asarray(chosen, float))
        if confirming and self.stretch > 1:
            whole = bool(np.all(grid == np.round(grid)))
            grid = geometric(grid[0], self.stretch * grid[-1], len(grid), whole=whole)
        runs, over = self._run_counts()[is_nightly], self._further_axes()
        options = RateOptions.of(where=self.where, given=self.given)
        allowed = allowed_points({self.first_axis: grid, **over}, options) if self.where else None
        return Plan(
            self.run,
            grid,
            runs,
            seed,
            int(confirming),
            self.time_limit,
            over,
            allowed,
            self.instances,
        )


@dataclass(frozen=True)
class Measure:
    """One of an experiment's measures: `experiment["regret"]`."""

    experiment: Experiment
    name: str
    first: float = -math.inf
    last: float = math.inf

    def between(self, first: float, last: float = math.inf) -> "Measure":
        """Give the same measure, at the checkpoints from `first` to `last` only."""
        return replace(self, first=first, last=last)


@dataclass(frozen=True)
class Block:
    """Some runs of one experiment."""

    indices: list[int]  # of the runs that finished
    measures: dict[str, Floats]  # with a row for each of them
    failures: dict[int, str] = field(default_factory=dict)  # the cause, by run

    @classmethod
    def joined(cls, blocks: Sequence["Block"], runs: int) -> "Block":
        """Give the first so many runs, in order and each once."""
        failed = sorted(pair for block in blocks for pair in block.failures.items())
        failures = {index: cause for index, cause in failed if index < runs}
        finished = [block for block in blocks if block.indices]
        if not finished:
            return cls([], {}, failures)
        indices, rows = np.unique(np.concatenate([b.indices for b in finished]), return_index=True)
        rows = rows[indices < runs]
        try:
            measures = {
                name: np.concatenate([block.measures[name] for block in finished])[rows]
                for name in finished[0].measures
            }
        except (KeyError, ValueError):
            unlike = "their measures differ in names or lengths"
            return cls([], {}, dict.fromkeys(range(runs), unlike))
        return cls(indices[indices < runs].tolist(), measures, failures)


@dataclass(frozen=True, eq=False)
class Plan:
    """All that decides an experiment's results."""

    run: RunFunction
    grid: Floats
    runs: int
    seed: int
    attempt: int
    time_limit: float | None
    over: Mapping[str, Floats]
    allowed: np.ndarray | None = None  # marks the points of the grid that are run
    instances: Mapping[str, Floats] = field(default_factory=dict)
    reach: Floats | None = None  # a point gets only the runs whose index is below its number
    is_search: bool = False  # all points then meet the same random numbers, which no verdict sees

    def make_runs(self, indices: Sequence[int]) -> Block:
        outputs, failures = [], {}
        for index in indices:
            try:
                outputs.append(self._make_run(index))
            except FatalError:
                raise
            except BaseException as error:  # in a worker, which Ctrl-C does not reach
                failures[index] = Failure.of(error).cause
        measures = {
            name: np.array([output[name] for output in outputs])
            for name in (outputs[0] if outputs else ())
        }
        return Block([index for index in indices if index not in failures], measures, failures)

    def _make_run(self, index: int) -> dict[str, Floats]:
        shape, outputs = [len(grid) for grid in self.over.values()], []
        for at in np.ndindex(*shape):
            cell = {
                name: float(grid[i]) for (name, grid), i in zip(self.over.items(), at, strict=True)
            }
            if self.allowed is None and self.reach is None and not self.instances:
                outputs.append(self._call(self.grid, cell, index, list(cell.values())))
            else:
                outputs.append(self._at_some_points(cell, at, index))
        names = {name: values.shape for output in outputs for name, values in output.items()}
        return {
            name: np.stack([each.get(name, np.full(size, np.nan)) for each in outputs], -1).reshape(
                *size, *shape
            )
            for name, size in names.items()
        }

    def _at_some_points(
        self, cell: Mapping[str, float], at: tuple, index: int
    ) -> dict[str, Floats]:
        """Leave out the points that are not allowed, and give each instance a call of its own."""
        is_run = np.ones(len(self.grid), bool) if self.allowed is None else self.allowed[:, *at]
        start = [*self.grid[is_run][:1]] * (self.allowed is not None)
        rows = np.flatnonzero(
            is_run if self.reach is None else is_run & (index < self.reach[:, *at])
        )
        measures: dict[str, Floats] = {}
        for some in rows[:, None] if self.instances else [rows] * bool(len(rows)):
            instance = {
                name: float(values[some[0], *at]) for name, values in self.instances.items()
            }
            place = (
                []
                if self.is_search
                else [*cell.values(), *(self.grid[some] if instance else start)]
            )
            for name, values in self._call(
                self.grid[some], {**cell, **instance}, index, place
            ).items():
                is_total = name == SPENT
                row = measures.setdefault(name, np.full(len(self.grid), np.nan))
                row[some[:1] if is_total else some] = values.sum() if is_total else values
        return measures

    def _call(
        self, grid: Floats, cell: Mapping[str, float], index: int, place: Sequence[float]
    ) -> dict[str, Floats]:
        arguments = {name: int(x) if x % 1 == 0 else float(x) for name, x in cell.items()}
        with time_limit(self.time_limit):
            output = self.run(grid.copy(), self._generator(index, place), **arguments)
        if not (isinstance(output, Mapping) and output):
            raise ValueError('a run must return a dict of measures, such as {"regret": values}')
        return {name: _as_values(values) for name, values in output.items()}

    def _generator(self, index: int, cell: Sequence[float]) -> np.random.Generator:
        """Make a run's generator, and seed the global ones too, which users' code may draw from."""
        place = np.array(cell, np.float64).view(np.uint32).tolist()
        sequence = np.random.SeedSequence(
            self.seed, spawn_key=(2 if self.is_search else self.attempt, index, *place)
        )
        words = sequence.generate_state(16)[8:]  # the first eight start the run's own generator
        np.random.seed(words[:4])  # noqa: NPY002
        random.seed(words[4:].tobytes())
        seed_libraries(int(words[0]))
        return np.random.default_rng(sequence)


def _as_values(returned: ArrayLike) -> Floats:
    """Copy a measure, since the next run may fill the same array. What is masked is censored."""
    if isinstance(returned, np.ma.MaskedArray):
        returned = np.ma.filled(returned.astype(np.float64), np.inf)
    return np.array(returned, np.float64, ndmin=1)
