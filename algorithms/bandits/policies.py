"""Policies for finitely many arms. They maximise, and try each arm once before anything else."""

import numpy as np

from ..inputs import Floats, Ints, Seed, as_choice, as_count, as_fraction, as_positive
from ..problems.arms import Arms
from ..scale import Scale
from . import policy_steps as steps

MAX_ARMS = 10**7
UNIT = (0.0, 1.0)


def _shared_by_best(scores: Floats | Ints) -> Floats:
    is_best = scores == scores.max()
    return is_best / is_best.sum()


RECOMMENDATIONS = {
    "EBA": lambda counts, means: _shared_by_best(means),
    "MPA": lambda counts, means: _shared_by_best(counts),
    "EDP": lambda counts, means: counts / counts.sum() if counts.any() else _shared_by_best(counts),
}


class Policy:
    """Alternate `ask` and `tell`. Asking twice gives the same arm."""

    def __init__(
        self, rule: int, setting: float, arms: int, reward_range: tuple[float, float], seed: Seed
    ) -> None:
        self.pulls = 0
        self._state = steps.start_policy(rule, setting, as_count("arms", arms, most=MAX_ARMS))
        self._scale = Scale.of("reward", reward_range)
        # Separate streams, so that asking for a recommendation does not change the run.
        self._rng, self._recommendation_rng = np.random.default_rng(seed).spawn(2)
        self._asked: int | None = None

    @property
    def counts(self) -> Ints:
        return self._state.counts.copy()

    def ask(self) -> int:
        if self._asked is None:
            self._asked = steps.choose(self._state, self.pulls, self._rng)
        return self._asked

    def tell(self, arm: int, reward: float) -> None:
        if self._asked is None or as_count("arm", arm, least=0) != self._asked:
            open_ask = "none is open" if self._asked is None else f"ask() gave arm {self._asked}"
            raise ValueError(f"this tell, for arm {arm}, matches no ask: {open_ask}")
        steps.learn(self._state, self.pulls, self._asked, self._scale(reward))
        self._asked = None
        self.pulls += 1

    def recommendation_chances(self, rule: str = "EBA") -> Floats:
        """The chance that each arm is recommended, with ties shared.

        EBA is the empirical best arm, MPA the most played arm, and EDP the empirical
        distribution of plays.
        """
        counts = self._state.counts
        means = np.where(counts > 0, self._state.sums / np.maximum(counts, 1), -np.inf)
        return as_choice("rule", str(rule).upper(), RECOMMENDATIONS)(counts, means)

    def recommend(self, rule: str = "EBA") -> int:
        chances = self.recommendation_chances(rule)
        return int(self._recommendation_rng.choice(len(chances), p=chances))

    def run(self, problem: Arms, pulls: int) -> None:
        """Make more pulls on built-in arms: as ask and tell do, at compiled speed."""
        end, arms = self.pulls + as_count("pulls", pulls, least=0), len(self._state.counts)
        if not isinstance(problem, Arms) or len(problem.means) != arms:
            raise ValueError(f"run needs an Arms problem with {arms} arms")
        self._scale.require_covers(*problem.reward_range)
        if self._asked is not None and self.pulls < end:
            self.tell(self._asked, problem(self._asked))
        chunk = 10**7 // (arms if self._state.rule == steps.UCB_TUNED else 10)  # Ctrl-C's patience
        observing = problem.means, problem._noise, self._scale.mapping, problem._rng
        while self.pulls < end:
            before, stop = self.counts, min(end, self.pulls + chunk)
            steps.play(self._state, self.pulls, stop, self._rng, *observing)
            problem.cumulative_regret += float((self._state.counts - before) @ problem.gaps)
            self.pulls = stop


class Uniform(Policy):
    """Pulls the arms in turn."""

    def __init__(
        self, arms: int, *, reward_range: tuple[float, float] = UNIT, seed: Seed = None
    ) -> None:
        super().__init__(steps.ROUND_ROBIN, 0.0, arms, reward_range, seed)


class EpsilonGreedy(Policy):
    """Pulls a random arm with probability epsilon, and otherwise the empirical best one."""

    def __init__(
        self,
        arms: int,
        epsilon: float = 0.1,
        *,
        reward_range: tuple[float, float] = UNIT,
        seed: Seed = None,
    ) -> None:
        super().__init__(steps.GREEDY, as_fraction("epsilon", epsilon), arms, reward_range, seed)


class DecayingGreedy(Policy):
    """epsilon_n-greedy, with epsilon_n = min(1, c arms / (gap^2 n)).

    Its regret is logarithmic if c > 5 and `gap`, as a share of the reward range, is at most the
    gap between the two best arms (Auer, Cesa-Bianchi and Fischer 2002, Theorem 3).
    """

    def __init__(
        self,
        arms: int,
        gap: float,
        c: float = 6.0,
        *,
        reward_range: tuple[float, float] = UNIT,
        seed: Seed = None,
    ) -> None:
        budget = as_positive("c", c) * as_count("arms", arms) / as_fraction("gap", gap) ** 2
        super().__init__(steps.DECAYING_GREEDY, budget, arms, reward_range, seed)


class UCB(Policy):
    """Pulls the arm with the largest mean + sqrt(2 p ln t / count). With p = 1 it is UCB1."""

    def __init__(
        self,
        arms: int,
        p: float = 1.0,
        *,
        reward_range: tuple[float, float] = UNIT,
        seed: Seed = None,
    ) -> None:
        super().__init__(steps.UCB, as_positive("p", p), arms, reward_range, seed)


class UCBTuned(Policy):
    """UCB with each arm's empirical variance. A pull takes time in proportion to the arms."""

    def __init__(
        self, arms: int, *, reward_range: tuple[float, float] = UNIT, seed: Seed = None
    ) -> None:
        super().__init__(steps.UCB_TUNED, 0.0, arms, reward_range, seed)
