"""OUCT (Rolet 2010, section 10.3): plan a few very expensive evaluations by tree search.

It needs the function's shape, and looks only for its place: the chance of a loss is
`profile(distance to the optimum)`, with the box scaled to the unit cube and a uniform prior.
"""

from abc import abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints, Seed, as_array, as_choice, as_count
from ..jit import kernel
from ..planning.posterior import (
    SAMPLERS,
    Posterior,
    Profile,
    as_weights,
    clipped_square,
    loss_chances,
)
from ..planning.tree_search import History, Search, SearchTree, best_scored, run_walks
from ..problems.box import BoxProblem
from ..vectors import assign
from .optimizer import Optimizer

POOL_PER_AXIS = 30
MAX_DIM = 16
Criterion = Callable[[Floats, Floats, Floats], ArrayLike]


class BayesianOptimizer(Optimizer):
    """Keeps the posterior of the optimum as particles.

    Args:
        profile: maps an array of distances to the chances of a loss; by default min(1, r^2).
        pool: the points that may be asked, as rows; by default 30 dim random ones.
        particles: how many stand for the posterior; or the possible optima themselves, as rows.
        sampler: "particles" weighs one sample of the prior. "rejection", "rescaled" and "mcmc"
            sample the posterior again after each loss.
        estimate: the recommendation is the posterior "mean", or the "likeliest" particle.
    """

    _tell_is_brief = False  # it may sample for seconds, and calls the user's profile
    _allows_many_open = False

    def __init__(
        self,
        bounds: ArrayLike,
        *,
        profile: Profile = clipped_square,
        pool: ArrayLike | None = None,
        particles: int | ArrayLike = 1000,
        sampler: str = "particles",
        estimate: str = "mean",
        loss_range: tuple[float, float] = (0.0, 1.0),
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, loss_range, maximize, seed)
        dim = as_count("the dimension", len(self.bounds), most=MAX_DIM)
        as_choice("sampler", sampler, SAMPLERS)
        if np.ndim(particles) and sampler != "particles":
            raise ValueError('given optima can only be weighed: use sampler="particles"')
        self._sampler = sampler
        self._uses_mean = as_choice("estimate", estimate, {"mean": True, "likeliest": False})
        points = self._rows("pool", POOL_PER_AXIS * dim if pool is None else pool)
        self._posterior = Posterior(profile, points, *np.zeros((2, len(points))))
        self._optima = self._rows("particles", particles)
        as_count("the pool times the particles", len(points) * len(self._optima), most=10**8)
        self._chances = loss_chances(profile, points, self._optima)
        self._logs = np.zeros(len(self._optima))  # of each particle's likelihood
        self._weights = as_weights(self._logs)
        self._action = 0

    def _rows(self, name: str, given: int | ArrayLike) -> Floats:
        low, high = self.bounds.T
        if np.ndim(given) == 0:
            return self._rng.random((as_count(name, given, most=10**5), len(low)))
        rows = as_array(name, given)
        rows = rows[:, None] if rows.ndim == 1 else rows
        if rows.shape[1:] != low.shape or not rows.size or np.any((rows < low) | (rows > high)):
            raise ValueError(f"{name} must be rows of {len(low)} numbers within the bounds")
        return (rows - low) / (high - low)

    def _in_box(self, scaled: Floats) -> Floats:
        low, high = self.bounds.T
        return np.minimum(low + (high - low) * scaled, high)

    @abstractmethod
    def _choose(self) -> int: ...

    def recommend(self) -> Floats:
        mean, likeliest = self._weights @ self._optima, self._optima[self._logs.argmax()]
        return self._in_box(mean if self._uses_mean else likeliest)

    def expected_squared_distance(self) -> float:
        """From the recommendation to the optimum, under the posterior, in the user's box."""
        offsets = self._in_box(self._optima) - self.recommend()
        return float(self._weights @ np.sum(offsets**2, axis=1))

    def _ask(self) -> Floats:
        self._action = self._choose()
        return self._in_box(self._posterior.points[self._action])

    def _tell(self, loss: float) -> None:
        old = self._posterior
        trials, losses = old.trials.copy(), old.losses.copy()
        trials[self._action] += 1
        losses[self._action] += loss
        posterior = Posterior(old.profile, old.points, trials, losses)
        if self._sampler == "particles":
            chances = self._chances[self._action]
            self._logs += loss * np.log(chances) + (1 - loss) * np.log1p(-chances)
            self._weights = as_weights(self._logs)
        else:
            self._optima, _ = SAMPLERS[self._sampler](posterior, len(self._optima), self._rng)
            self._chances = loss_chances(old.profile, old.points, self._optima)
            self._logs = posterior.log_likelihood(self._optima)
        self._posterior = posterior

    def _is_compiled_for(self, problem: BoxProblem) -> bool:
        """The work is within each choice, so stepping costs nothing more."""
        return False


def variance_drops(chances: Floats, optima: Floats, weights: Floats) -> Floats:
    """Give what one evaluation of each point is expected to take off the posterior's variance."""
    chance, shift = chances @ weights, chances @ (weights[:, None] * (optima - weights @ optima))
    return np.sum(shift**2, axis=1) / (chance * (1 - chance))


class GreedyPosterior(BayesianOptimizer):
    """Asks for the point whose outcome is expected to leave the least posterior variance."""

    def _choose(self) -> int:
        return int(np.argmax(variance_drops(self._chances, self._optima, self._weights)))


class OptimumWorld(NamedTuple):
    chances: Floats  # (actions, particles) of a loss
    by_axis: Floats  # (dim, particles) the optima
    cumulative: Floats  # (particles,) of the weights
    belief: Floats  # (particles,) before the walk: the weights, or the likelihoods
    uses_mean: bool
    horizon: int
    surrogate: Any  # (1,)
    walk_belief: Floats  # (particles,)


@kernel
def _draw(world: OptimumWorld, rng: np.random.Generator) -> None:
    world.surrogate[0] = np.searchsorted(world.cumulative, rng.random() * world.cumulative[-1])
    assign(world.walk_belief, world.belief)


@kernel
def _respond(world: OptimumWorld, depth: int, action: int, rng: np.random.Generator) -> int:
    chances, belief = world.chances[action], world.walk_belief
    truth = chances[world.surrogate[0]]
    is_loss = rng.random() < truth
    # Relative to the surrogate's likelihood, so that long walks do not underflow.
    base, slope = (0.0, 1.0 / truth) if is_loss else (1.0 / (1.0 - truth), -1.0 / (1.0 - truth))
    for particle in range(len(belief)):
        belief[particle] *= base + slope * chances[particle]
    return int(is_loss)


@kernel
def _loss(world: OptimumWorld, depth: int, rng: np.random.Generator) -> float:
    for later in range(depth, world.horizon):
        _respond(world, later, int(rng.random() * len(world.chances)), rng)
    belief, likeliest, most = world.walk_belief, 0, 0.0
    for particle in range(len(belief)):
        if belief[particle] > most:
            likeliest, most = particle, belief[particle]
    total = 0.0
    for coordinates in world.by_axis:
        estimate = coordinates[likeliest]
        if world.uses_mean:
            moment = mass = 0.0
            for particle in range(len(belief)):
                moment, mass = (
                    moment + belief[particle] * coordinates[particle],
                    mass + belief[particle],
                )
            estimate = moment / mass
        total += (estimate - coordinates[world.surrogate[0]]) ** 2
    return total / len(world.by_axis)


@kernel
def _walker(tree: SearchTree, end: int, world: OptimumWorld, rng: np.random.Generator) -> None:
    run_walks(tree, end, world, rng, _draw, _respond, _loss)


class OUCT(BayesianOptimizer):
    """Minimises the squared distance that is expected after `horizon` evaluations.

    Past the horizon it plans for one more. With one simulation it asks random points. The other
    options are those of `BayesianOptimizer`.

    Args:
        criterion: the order in which points are considered: "uniform", "greedy" for that of
            `GreedyPosterior`, or a function that scores each point, the highest first. It gets the
            chances of a loss with a row for each point and a column for each particle, the
            particles as rows, and their weights.
    """

    def __init__(
        self,
        bounds: ArrayLike,
        horizon: int = 12,
        simulations: int = 1024,
        *,
        widening: float = 0.25,
        criterion: str | Criterion = "uniform",
        **options: Any,
    ) -> None:
        super().__init__(bounds, **options)
        named = {"uniform": None, "greedy": variance_drops}
        self._score = criterion if callable(criterion) else as_choice("criterion", criterion, named)
        self._horizon = as_count("horizon", horizon, most=1000)
        self._search = Search.checked(simulations, widening, "simulations")

    def _choose(self) -> int:
        left = max(1, self._horizon - round(self._posterior.trials.sum()))
        belief = self._weights if self._uses_mean else as_weights(self._logs)
        known = self._chances, self._optima.T.copy(), self._weights.cumsum(), belief
        world = OptimumWorld(*known, self._uses_mean, left, np.zeros(1, np.int64), belief.copy())
        actions, work = len(self._chances), left * len(belief) + self._optima.size
        search = partial(self._search.best_actions, propose=self._score and self._rank)
        return int(search(_walker, world, work, actions, left, self._rng)[0])

    def _rank(self, history: History, size: int) -> Ints:
        assert self._score is not None
        weights = self._weights.copy()
        for action, is_loss in history:
            weights *= self._chances[action] if is_loss else 1 - self._chances[action]
            weights /= weights.sum()
        return best_scored(
            self._score(self._chances, self._optima, weights), len(self._chances), size
        )
