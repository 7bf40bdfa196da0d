"""R-EDA (Rolet 2010, Algorithm 8): shrink a box around the optimum, one race at a time.

Three points on the box's longest axis race until one is surely worse than another, and the part
of the box that is nearer to the worse one is cut away. This is sound only if the function
increases with the Euclidean distance to its optimum: on a tilted ellipse the optimum gets lost.
An audit, which is our own, then finds a race that leads out of the box.
"""

import math
import warnings
from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from ..bandits.race import ARMS, RULES, RaceRule, pull_one_by_one, race_result, record, start_race
from ..bandits.race_jump import jump_ahead
from ..base import Oracle
from ..inputs import Floats, Seed, as_choice, as_count, as_flag, as_fraction, as_positive
from ..interrupts import Uninterrupted
from ..problems.box import BoxProblem
from ..problems.noise import BERNOULLI
from .optimizer import Optimizer

MAX_EVALUATIONS = 10**18
SUSPECT, NARROW = 3, 1 / 8  # cuts in a row, and a share of the side, that call for an audit
CONTRADICTION = (
    "R-EDA's races contradict each other, so the function is no sphere and the optimum may have "
    "been cut away. Its box is withheld. Use CLOP or FiniteDifferences."
)


def kept_fraction(good: int, bad: int) -> tuple[float, float]:
    """The part of [0, 1] that is nearer to arm `good` than to `bad`; arm i stands at i / 2."""
    middle = (good + bad) / 4
    return (0.0, middle) if good < bad else (middle, 1.0)


class REDA(Optimizer):
    """On a noisy sphere, `box` holds the optimum for ever with probability 1 - delta.

    `race` is bernstein (as published), bernstein-strict or hoeffding. R-EDA draws nothing at
    random: `seed` is there so that all optimisers can be built alike.

    With `audit`, a few further races test whether the cuts were sound. If one was not,
    `is_contradicted` becomes true, a warning says so, and `box` is withheld. The published
    algorithm has no audit.
    """

    _chunk = 10_000_000
    _allows_many_open = False

    def __init__(
        self,
        bounds: ArrayLike,
        delta: float = 0.05,
        *,
        race: str | RaceRule = "bernstein",
        audit: bool = True,
        loss_range: tuple[float, float] = (0.0, 1.0),
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, loss_range, maximize, seed)
        self._delta = as_fraction("delta", delta)
        self._rule = race if isinstance(race, RaceRule) else as_choice("race", race, RULES)
        # Widths, unlike a second corner, keep ties between sides exact.
        self._corner = self.bounds[:, 0].copy()
        self._widths = self.bounds[:, 1] - self._corner
        self.cuts, self.is_contradicted = 0, False
        self._is_audited = as_flag("audit", audit)
        self._pressing = np.zeros(len(self.bounds), int)  # cuts in a row to one side, with its sign
        self._audits: list[Floats] = []  # the arms of each, from a wall outward
        self._start_race()

    @property
    def box(self) -> Floats:
        """What is left of the bounds, in the same form; or all of them, if it `is_contradicted`."""
        if self.is_contradicted:
            return self.bounds.copy()
        return np.column_stack([self._corner, self._corner + self._widths])

    @property
    def diagonal(self) -> float:
        return math.hypot(*self._widths)

    def recommend(self) -> Floats:
        return self._corner + self._widths / 2

    def _jumps_on(self, problem: Oracle) -> bool:
        return (
            isinstance(problem, BoxProblem)
            and problem.noise.law == BERNOULLI
            and self._scale.mapping == (0.0, 1.0)
        )

    def jump(
        self, problem: BoxProblem, *, precision: float = 0.0, budget: int = MAX_EVALUATIONS
    ) -> bool:
        """Simulate until the diagonal is at most `precision`; false if the budget ends first.

        The problem must have Bernoulli noise. The outcome has the law of `run`'s, and 1e15
        evaluations take milliseconds. `budget` includes the evaluations made so far. A race that
        cannot be decided in 2^53 rounds ends the simulation too.
        """
        self._require_jump(problem, "Bernoulli losses, minimised and unscaled")
        precision = as_positive("precision", precision, or_zero=True)
        budget = as_count("budget", budget, least=0, most=MAX_EVALUATIONS)
        if rest_of_round := min(-self.evaluations % ARMS, max(0, budget - self.evaluations)):
            self.run(problem, rest_of_round)
        self._forget_asked()
        while self.diagonal > precision:
            rounds = (budget - self.evaluations) // ARMS
            _, decided = self._continue_race(problem, jump_ahead, problem.rng, rounds)
            if not decided:
                return False
        return True

    def _start_race(self) -> None:
        self._axis = axis = int(self._widths.argmax())
        self._arms = np.array([self.recommend()] * ARMS)
        low, width = self._corner[axis], self._widths[axis]
        # Rounding must not carry an arm out of the user's box.
        self._arms[::2, axis] = low, min(low + width, self.bounds[axis, 1])
        self._arms = self._audits[-1] if self._audits else self._arms
        eta = 6 * self._delta / (math.pi * (self.cuts + 1)) ** 2  # sums to delta
        self._race = start_race(self._rule, eta)

    def _cut(self) -> None:
        result = race_result(self._race, decided=True)
        if self._audits:
            self._audits.pop()
            if result.good > result.bad:
                self.is_contradicted, self._is_audited, self._audits = True, False, []
                warnings.warn(CONTRADICTION, stacklevel=2)
        else:
            (start, end), before = kept_fraction(result.good, result.bad), self._widths[self._axis]
            self._corner[self._axis] += start * before
            self._widths[self._axis] *= end - start
            self.cuts += 1
            if self._is_audited:
                self._plan_audits(1 if start else -1, before)
        self._start_race()

    def _plan_audits(self, side: int, before: float) -> None:
        """A cut is sound if the loss rises beyond its wall, wherever the other coordinates lie.

        That is tried once from both ends of the other axes, and whenever the cuts keep pressing
        against one wall.
        """
        axis, centre, (low, high) = self._axis, self.recommend(), self.bounds.T
        pressing = self._pressing[axis] = side + self._pressing[axis] * (
            side * self._pressing[axis] > 0
        )
        lines = [(centre, side)] * bool(pressing % SUSPECT == 0)
        if (width := self._widths[axis]) <= NARROW * (high - low)[axis] < before and len(low) > 1:
            lines += product((low, high), (-1, 1))
        for through, outward in lines:
            arms = np.array([through] * ARMS)
            arms[:, axis] = centre[axis] + outward * width * (0.5 + np.arange(ARMS))
            if low[axis] <= arms[-1, axis] <= high[axis]:
                self._audits.append(arms)

    def _ask(self) -> Floats:
        return self._arms[self.evaluations % ARMS]

    def _tell(self, loss: float) -> None:
        if record(self._race, self.evaluations % ARMS, loss):
            self._cut()

    def _is_compiled_for(self, problem: BoxProblem) -> bool:
        """A race needs only three means, which Python can compute; but it checks no loss."""
        return self._scale.covers(*problem.loss_range)

    def _advance(self, problem: BoxProblem, evaluations: int) -> None:
        observing = problem.noise, self._scale.mapping, problem.rng
        while evaluations > 0:
            made, _ = self._continue_race(problem, pull_one_by_one, *observing, evaluations)
            evaluations -= made

    def _continue_race(
        self, problem: BoxProblem, racer: Callable[..., bool], *arguments: object
    ) -> tuple[int, bool]:
        """Returns the pulls made, and whether they led to a cut."""
        race, before = self._race, int(self._race.pulls[0])
        # These may call a user's function, for which Ctrl-C must not wait.
        means, minimum = [problem.unchecked_mean(arm) for arm in self._arms], problem.minimum
        with Uninterrupted():
            if decided := racer(race, np.array(means), *arguments):
                self._cut()
            after = int(race.pulls[0])
            self.evaluations += after - before
            for arm, mean in enumerate(means):
                pulls = len(range(arm, after, ARMS)) - len(range(arm, before, ARMS))
                problem.cumulative_regret += pulls * (mean - minimum)
        return after - before, decided
