"""Repeated calls of one function at growing sizes, in this process, and what each has cost."""

import inspect
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import product
from typing import Any

import numpy as np

from ..core.runs import VALUE, Floats, Runs

Point = tuple[float, ...]
QUICK, MOST_IN_A_ROUND = 0.01, 8  # a quick call is repeated in each round, for so many seconds


@dataclass
class Repeats:
    function: Callable[..., Any]
    setup: Callable[..., Any] | None
    probe: Callable[[Callable[[], object]], float]
    names: list[str]
    rng: np.random.Generator
    clock: Callable[[], float] = time.perf_counter
    costs: dict[Point, list[float]] = field(default_factory=lambda: defaultdict(list))
    durations: dict[Point, float] = field(default_factory=dict)  # the least, with its setup

    @cached_property
    def _parameters(self) -> Collection[str]:
        try:
            return inspect.signature(self.setup or self.function).parameters
        except ValueError:  # some built-in functions have no signature
            return ()

    def _prepared(self, point: Point) -> Callable[[], object]:
        """Each call gets an input of its own, since it may change or remember the last one."""
        maker = self.setup or self.function
        place = {k: int(x) if x % 1 == 0 else x for k, x in zip(self.names, point, strict=True)}
        known = self._parameters
        given = {"rng": self.rng} if "rng" in known else {}
        given |= {"seed": int(self.rng.integers(2**32))} if "seed" in known else {}
        if place.keys() <= {*known}:
            call = partial(maker, **place, **given)
        else:  # as with `range` or `np.ones`, which have their own names for the size
            call = partial(maker, *place.values(), **given)
        return partial(self.function, call()) if self.setup else call

    def call(self, point: Point) -> None:
        started, call = self.clock(), self._prepared(point)
        smallest = min(self.durations, key=self.durations.__getitem__, default=None)
        if smallest is None:
            self._prepared(point)()  # which compiles, imports and fills tables
        elif self.durations[smallest] < QUICK:
            self._prepared(smallest)()  # a large setup has pushed the code out of the caches
        self.costs[point].append(self.probe(call))
        self.durations[point] = min(self.clock() - started, self.durations.get(point, np.inf))

    def call_all(self, points: list[Point]) -> None:
        """Shuffle them, so that a machine that slows down does not look like growth."""
        counts = [np.clip(QUICK // self.durations[p], 1, MOST_IN_A_ROUND) for p in points]
        for index in self.rng.permutation(np.repeat(range(len(points)), np.array(counts, int))):
            self.call(points[index])

    def runs(self, grids: Mapping[str, Floats], label: str) -> Runs:
        columns = [self.costs[point] for point in product(*(x.tolist() for x in grids.values()))]
        values = np.full((max(map(len, columns)), len(columns)), np.nan)
        for index, column in enumerate(columns):
            values[: len(column), index] = column
        values = values.reshape(-1, *map(len, grids.values()))
        return Runs(grids, values, {VALUE: label}, are_axes_named=True, are_gaps_planned=True)
