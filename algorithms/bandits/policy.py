"""What all policies for finitely many arms share (Rolet 2010, section 2.3).

A policy maximises, and tries each arm once before anything else. Its module holds a state, its
`Steps` and a subclass of `Policy`; `uniform.py` is the shortest. The state is a NamedTuple with
`counts` and `sums`, under a class name of its own, since numba confuses namesakes.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ..base import BuiltIn, Oracle
from ..inputs import Floats, Ints, Seed, as_choice, as_count, spawn_later
from ..interrupts import Uninterrupted
from ..jit import inlined, template
from ..problems.arms import MAX_ARMS, Arms
from ..problems.base import BuiltInProblem
from ..problems.noise import observe
from ..scale import Scale

UNIT = (0.0, 1.0)


class Steps(NamedTuple):
    """A policy's compiled functions. `pulls` counts the earlier pulls; rewards lie in [0, 1]."""

    choose: Callable[..., int]  # (state, pulls, rng), once every arm has been tried
    learn: Callable[..., object]  # (state, pulls, arm, reward)
    play: Callable[..., None]  # a kernel that calls `play_pulls` with those two


def empty_tally(arms: int) -> tuple[Ints, Floats]:
    """A state's `counts` and `sums`."""
    arms = as_count("arms", arms, most=MAX_ARMS)
    return np.zeros(arms, np.int64), np.zeros(arms)


@inlined
def count_reward(state: Any, arm: int, reward: float) -> None:
    state.counts[arm] += 1
    state.sums[arm] += reward


@template
def play_pulls(
    choose: Any, learn: Any, state: Any, first: int, end: int, rng: Any, noise_rng: Any, arms: Any
) -> None:
    means, noise, (origin, span) = arms
    for pulls in range(first, end):
        arm = pulls if pulls < len(state.counts) else choose(state, pulls, rng)
        learn(state, pulls, arm, (observe(noise, means[arm], noise_rng) - origin) / span)


def _shared_by_best(scores: Floats | Ints) -> Floats:
    is_best = scores == scores.max()
    return is_best / np.count_nonzero(is_best)


def _means(counts: Ints, sums: Floats) -> Floats:
    return np.where(counts, sums / np.maximum(counts, 1), -np.inf)


RECOMMENDATIONS = {
    "EBA": lambda counts, sums: _shared_by_best(_means(counts, sums)),
    "MPA": lambda counts, sums: _shared_by_best(counts),
    "EDP": lambda counts, sums: counts / counts.sum() if counts.any() else _shared_by_best(counts),
}


class Policy(BuiltIn):
    """Alternate `ask` and `tell`. Asking twice gives the same arm."""

    _steps: ClassVar[Steps]
    _tell_is_brief = True
    _draws = True  # random numbers of its own
    _scans_all_arms = False  # for each pull

    def __init__(self, state: Any, reward_range: tuple[float, float], seed: Seed) -> None:
        self.pulls = 0
        self._state = state
        self._scale = Scale.of("reward", reward_range)
        # Separate streams, so that asking for a recommendation does not change the run.
        self._seeds = spawn_later(seed, 2)
        self._asked: int | None = None

    # A generator takes as long to make as a thousand pulls, so each waits until it is needed.
    @cached_property
    def _rng(self) -> np.random.Generator:
        return self._seeds[0]()

    @cached_property
    def _recommendation_rng(self) -> np.random.Generator:
        return self._seeds[1]()

    @property
    def counts(self) -> Ints:
        return self._state.counts.copy()

    def ask(self) -> int:
        """The arm to pull next."""
        if self._asked is None:
            if self.pulls < len(self._state.counts):
                self._asked = self.pulls
            else:
                self._asked = self._steps.choose(self._state, self.pulls, self._rng)
        return self._asked

    def tell(self, arm: int, reward: float) -> None:
        """Report the reward of the arm that was asked."""
        if self._asked is None or as_count("arm", arm, least=0) != self._asked:
            open_ask = "none is open" if self._asked is None else f"ask() gave arm {self._asked}"
            raise ValueError(f"this tell, for arm {arm}, matches no ask: {open_ask}")
        self._steps.learn(self._state, self.pulls, self._asked, self._scale(reward))
        self._asked = None
        self.pulls += 1

    def recommendation_chances(self, rule: str = "EBA") -> Floats:
        """The chance that each arm is recommended, with ties shared.

        EBA is the empirical best arm, MPA the most played arm, and EDP the empirical
        distribution of plays.
        """
        chances = as_choice("rule", str(rule).upper(), RECOMMENDATIONS)
        return chances(self._state.counts, self._state.sums)

    def recommend(self, rule: str = "EBA") -> int:
        chances = self.recommendation_chances(rule)
        return int(self._recommendation_rng.choice(len(chances), p=chances))

    def run(self, problem: Oracle, pulls: int) -> None:
        """Make more pulls, as ask and tell do: at compiled speed on built-in arms."""
        pulls = as_count("pulls", pulls, least=0)
        self.check_fits(problem)
        if not (isinstance(problem, Arms) and self._may_shortcut(problem)):
            self._step(problem, pulls)
            return
        end = self.pulls + pulls
        if self._asked is not None and pulls > 0:
            self._step(problem, 1)
        # The generators stay out of this tuple, which numba would then type slowly at each call.
        arms = problem.means, problem.noise, self._scale.mapping
        # Pulls between two returns to Python, where Ctrl-C is heard.
        chunk = max(1, 10**7 // len(problem.means)) if self._scans_all_arms else 1_000_000
        rng = self._rng if self._draws else problem.rng
        while self.pulls < end:
            before, stop = self._state.counts.copy(), min(end, self.pulls + chunk)
            with Uninterrupted():
                self._steps.play(self._state, self.pulls, stop, rng, problem.rng, arms)
                problem.cumulative_regret += float((self._state.counts - before) @ problem.gaps)
                self.pulls = stop

    def _check_built_in(self, problem: BuiltInProblem) -> None:
        if not isinstance(problem, Arms):
            raise self._mismatch(problem, "a bandit policy needs arms to pull")
        arms, offered = len(self._state.counts), len(problem.means)
        if arms != offered:
            raise self._mismatch(problem, f"it was built for {arms} arms, not {offered}")
        # A user's own code may give any rewards: `tell` checks each of them.
        if self._may_shortcut(problem):
            self._scale.require_covers(*problem.reward_range)
