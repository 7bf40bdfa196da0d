"""How a function's time or memory grows with its input."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from ..call_record import remembering_call
from ..checks.axis import Claim, goes_to_zero
from ..checks.judge import judge_rate
from ..checks.options import RateOptions
from ..core.numbers import as_count, as_positive
from ..core.runs import Floats
from ..core.verdict import Verdict
from ..result import Result
from .deciding import WANT_RUNS
from .design import Design, Range, design_of, read_axes
from .probes import bytes_of, seconds_of
from .repeats import Point, Repeats

SECONDS = 10
DEAREST = 1 / 16  # of the time allowed, which the calls at one size may take
TELLING = 0.02  # seconds for a call and its setup, beside which a fixed cost is small
FASTEST_STEP = 5e-11  # seconds to move an item in memory, which is the least that a square costs
MOST_DOUBLINGS, LEAST_ROUNDS, MOST_ROUNDS = 6, 3, 12
Function = Callable[..., Any]


@remembering_call
def measure_time(
    function: Function,
    over: Mapping[str, Any],
    claim: Claim | None = None,
    *,
    setup: Function | None = None,
    seconds: float = SECONDS,
    seed: int = 0,
    **options: Any,
) -> Result:
    """Judge how a function's running time grows, or with no claim, name its class.

    It tells n from n^2, and does not try to tell n from n log n. No timing is stored or reused.

    Args:
        function: it gets what `setup` returns. Without a setup, it gets the axes.
        over: each axis by name, as for `measure_rate`. A range given as a tuple may be lengthened.
            Any range ends early where a call would take too much of the time.
        claim: a rate in those names, such as "O(n log n)".
        setup: `setup(n, rng)` makes a new input for each call, and is not timed.
        seconds: the time after which it stops, decided or not.
        options: those of `check_rate`.
    """
    repeats = _repeats(function, setup, seconds_of, over, seed)
    return profiled(repeats, over, claim, "time in seconds", seconds, options, seed)


@remembering_call
def measure_memory(
    function: Function,
    over: Mapping[str, Any],
    claim: Claim | None = None,
    *,
    setup: Function | None = None,
    seconds: float = SECONDS,
    seed: int = 0,
    **options: Any,
) -> Result:
    """Judge how the most memory that a call holds at once grows, as `measure_time` does for time.

    That counts Python's objects and NumPy's arrays. It leaves out the input, and what a library in
    another language allocates by itself.
    """
    repeats = _repeats(function, setup, bytes_of, over, seed)
    return profiled(repeats, over, claim, "memory in bytes", seconds, options, seed)


def _repeats(function: Any, setup: Any, probe: Function, over: Any, seed: int) -> Repeats:
    if not (callable(function) and (setup is None or callable(setup))):
        raise ValueError(
            "give one function and its setup themselves, and not a dict or their values"
        )
    rng = np.random.default_rng(as_count("the seed", seed, least=0))
    return Repeats(function, setup, probe, [*read_axes(over)], rng)


def profiled(
    repeats: Repeats,
    over: Mapping[str, Any],
    claim: Claim | None,
    label: str,
    seconds: float,
    options: Mapping[str, Any],
    seed: int,
) -> Result:
    """Climb the first axis as far as time allows, and repeat all calls until it is decided."""
    settings, first = RateOptions.of(**{**options, "timing": True}), next(iter(over))
    deadline = repeats.clock() + as_positive("seconds", seconds)
    design = design_of(read_axes(over), first, claim, settings)
    ladder = _Ladder(repeats, design, DEAREST * seconds)
    ladder.climb(until_telling=True)
    rounds = 0
    while True:
        if has_time := repeats.clock() + ladder.seconds < deadline:
            repeats.call_all(ladder.points)
        if (rounds := rounds + 1) < LEAST_ROUNDS and has_time:
            continue
        result = judge_rate(repeats.runs(ladder.grids, label), claim, settings)
        if _is_settled(result) or not has_time:
            break
        if result.cause not in WANT_RUNS and ladder.climb(until_telling=False):
            rounds = LEAST_ROUNDS - 2
        elif rounds >= MOST_ROUNDS:
            break
    if not (has_time or _is_settled(result)):
        result = result.remarking("out-of-time", seconds=seconds, needed=0)
    if ladder.is_cut:
        result = result.remarking("too-slow", place={first: ladder.sizes[-1]}, seconds=seconds)
    name = getattr(repeats.function, "__name__", type(repeats.function).__name__)
    return replace(result, algorithm=name, seed=seed)


def _is_settled(result: Result) -> bool:
    """With no claim, only a logarithm may be left open."""
    if result.verdict is None:
        return len({tuple(each.powers.values()) for each in result.formulas}) == 1
    return result.verdict != Verdict.INCONCLUSIVE


class _Ladder:
    """The sizes on the first axis that have been reached, from the smallest up."""

    def __init__(self, repeats: Repeats, design: Design, dearest: float) -> None:
        self._repeats, self._design, self._dearest = repeats, design, dearest
        self._name, axis = next(iter(design.axes.items()))
        self._given, self._waiting = design.grids[self._name], [*_sizes_on(self._name, axis)]
        self.sizes: list[float] = []

    def _at(self, size: float) -> list[Point]:
        return [*product([size], *(x.tolist() for x in self._design.further.values()))]

    def _seconds_at(self, size: float) -> float:
        return sum(self._repeats.durations[point] for point in self._at(size))

    def _cost_at(self, size: float) -> float:
        return sum(min(self._repeats.costs[point]) for point in self._at(size))

    def _slope(self, value_at: Callable[[float], float], steps: int) -> float:
        a, *_, b = self.sizes[-1 - steps :]
        return math.log(value_at(b) / value_at(a)) / abs(math.log(b / a))

    def _foreseen(self, size: float) -> float:
        if len(self.sizes) < 2:
            return 0.0
        step, slope = abs(math.log(size / self.sizes[-1])), self._slope(self._seconds_at, 2)
        return self._seconds_at(self.sizes[-1]) * math.exp(max(0.0, slope) * step)

    @property
    def _is_telling(self) -> bool:
        """Tell whether the next whole power, however cheap, would have shown by the last size."""
        # A busy machine makes the clock jump between sizes, which would look like a higher power.
        size, next_power = self.sizes[-1], max(2, math.floor(self._slope(self._cost_at, 3) + 1.2))
        hidden = math.log(self._seconds_at(size) / FASTEST_STEP) > next_power * abs(math.log(size))
        return self._seconds_at(size) > TELLING and not hidden

    def climb(self, until_telling: bool) -> bool:
        """Go through the given range and on until a call tells, or else add a size or two."""
        before = len(self.sizes)
        while self._waiting and self._foreseen(size := self._waiting[0]) < self._dearest:
            if size not in self._given and (
                self._is_telling if until_telling else self.sizes[before + 1 :]
            ):
                break
            for point in self._at(size) * 2:  # some libraries compile again for each size
                self._repeats.call(point)
            self.sizes.append(self._waiting.pop(0))
        return len(self.sizes) > before

    @property
    def is_cut(self) -> bool:
        return len(self.sizes) < len(self._given)

    @property
    def points(self) -> list[Point]:
        return [point for size in self.sizes for point in self._at(size)]

    @property
    def seconds(self) -> float:
        return sum(map(self._seconds_at, self.sizes))

    @property
    def grids(self) -> dict[str, Floats]:
        return {self._name: np.sort(self.sizes), **self._design.further}


def _sizes_on(name: str, axis: Range | Floats) -> Iterator[float]:
    grid = replace(axis, lengthenings=MOST_DOUBLINGS).grid() if isinstance(axis, Range) else axis
    yield from grid.tolist()[:: -1 if goes_to_zero(name, grid) else 1]
