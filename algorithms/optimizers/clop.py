"""CLOP: confident local optimisation (Coulom 2011).

It fits a quadratic logistic model, takes weight away from wherever that is confidently worse than
the weighted mean, and fits again. Sampling from the weight makes the regression ever more local.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Ints, Seed, as_count, as_fraction, as_positive
from ..jit import inlined, kernel
from ..vectors import assign, dot
from .design import spread_over
from .intervals import LocalModel, OptimumIntervals
from .logistic import MAX_DIM, LogisticFit, quadratic_features, refit, short_dot, start_fit
from .optimizer import Data
from .regression import RegressionOptimizer

MAX_POINTS = 60
MAX_FITS = 100
STEPS_PER_AXIS = 15  # of Metropolis's chain, for each sample
ZOOM = 2.0  # the unit of the coordinates, in reaches of the search, once that is below the box's
NEGLIGIBLE = -20.0  # a log weight


@kernel
def _localise(
    quadratic: LogisticFit,
    constant: LogisticFit,
    data: tuple,
    locality: float,
    caps: Floats,
    work: Floats,
) -> int:
    """Fill `caps` with quadratics whose minimum, with 0, is the log weight; return how many.

    `work` ends with the log weights in its first row, and the weighted trials in its second.
    """
    features, trials, losses, pooled = data  # the last is scratch: a feature, trials and losses
    logs, weighted_trials, weighted_losses = work[0], work[1], work[2]
    logs[:] = 0.0
    assign(weighted_trials, trials)
    assign(weighted_losses, losses)
    before, lost = trials.sum(), losses.sum()
    for count, cap in enumerate(caps):
        refit(quadratic, features, weighted_trials, weighted_losses)
        # To a constant all points are alike, so one row with their totals stands for them.
        pooled[0, 0], pooled[1, 0], pooled[2, 0] = 1.0, before, lost
        refit(constant, pooled[:1], pooled[1], pooled[2])
        sharpness = 1.0 / (locality * math.sqrt(constant.covariance[0, 0]))
        for index in range(len(cap)):
            cap[index] = -sharpness * quadratic.theta[index]
        cap[0] += sharpness * constant.theta[0]
        won_before, lost_before = before - lost, lost
        after = lost = 0.0
        for point, row in enumerate(features):
            if logs[point] > NEGLIGIBLE:
                capped = short_dot(quadratic, row, cap)
                if capped < logs[point]:
                    logs[point] = capped
                    weight = math.exp(capped) if capped > NEGLIGIBLE else 0.0
                    weighted_trials[point] = weight * trials[point]
                    weighted_losses[point] = weight * losses[point]
                after += weighted_trials[point]
                lost += weighted_losses[point]
        # Coulom watches the trials. Where losses are rare, far points hold few trials but many
        # losses, so they would keep their weight and undo the search.
        if not (lost < 0.99 * lost_before or after - lost < 0.99 * won_before):
            return count + 1
        before = after
    return len(caps)


@inlined
def _log_weight(caps: Floats, x: Floats, features: Floats) -> float:
    features[0], index = 1.0, 1 + len(x)
    for axis in range(len(x)):
        features[1 + axis] = x[axis]
        for other in range(axis, len(x)):
            features[index] = x[axis] * x[other]
            index += 1
    least = 0.0
    for cap in caps:
        least = min(least, dot(cap, features))
    return least


@kernel
def _sample(
    caps: Floats,
    x: Floats,
    steps: Floats,
    walls: Floats,
    design: Floats,
    features: Floats,
    rng: np.random.Generator,
) -> None:
    """Metropolis's chain on the weight, one axis at a time."""
    current = _log_weight(caps, x, features)
    for sample in design:
        for turn in range(STEPS_PER_AXIS * len(x)):
            axis = turn % len(x)
            old = x[axis]
            x[axis] += steps[axis] * (2.0 * rng.random() - 1.0)
            is_inside = walls[0, axis] <= x[axis] <= walls[1, axis]
            proposed = _log_weight(caps, x, features) if is_inside else -math.inf
            if proposed - current > -rng.standard_exponential():
                current = proposed
            else:
                x[axis] = old
        assign(sample, x)


class CLOP(RegressionOptimizer):
    """Confident local optimisation (Coulom 2011), for wins and losses in up to 8 dimensions.

    Args:
        locality: Coulom's H. A larger one makes the regression less local.
        initial: earlier points and their losses, (X, losses), which join the regression.
    """

    _growth = 0.2

    def __init__(
        self,
        bounds: ArrayLike,
        *,
        locality: float = 3.0,
        initial: Data | None = None,
        loss_range: tuple[float, float] = (0.0, 1.0),
        maximize: bool = False,
        seed: Seed = None,
    ) -> None:
        super().__init__(bounds, loss_range, maximize, seed)
        dim = as_count("the dimension", len(self.bounds), most=MAX_DIM)
        self._locality = as_positive("locality", locality)
        self._start(quadratic_features(np.zeros((0, dim))))
        size = self._features.shape[1]
        whole = np.zeros(dim), np.ones(dim)
        self._model = LocalModel(start_fit(size), *whole, 0.5, *whole)
        points, losses = self._earlier(initial)
        if len(points):
            self._add_earlier(quadratic_features(self._scaled(points)), losses)
            self._refit()
        else:
            self._plan_points(self._rng.uniform(-1, 1, (size, dim)), np.ones(size, np.int64))

    def recommend(self) -> Floats:
        """The weighted mean of the points tried."""
        return self._in_box(self._model.centre)

    def intervals(self, level: float = 0.95) -> OptimumIntervals:
        """Intervals for the optimum's mean value, and for its place on each axis.

        They come from the local quadratic model, and assume one peak. The value's better end
        allows for a peak as sharp as a cone.
        """
        losses, place = self._model.intervals((1 - as_fraction("level", level)) / 2)
        origin, span = self._scale.mapping
        low, high = sorted((origin + span * losses).tolist())
        return OptimumIntervals((low, high), self._in_box(place).T)

    def _plan_points(self, design: Floats, repeats: Ints) -> None:
        self._plan_rows(design, repeats, self._add_rows(quadratic_features(design)))

    def _refit(self) -> None:
        """Fit in coordinates that follow the search.

        In the box's own, a narrow peak has huge coefficients. The prior would forbid them, so that
        the search would stall, and its features would be equal up to round-off.
        """
        dim, unit = len(self.bounds), np.minimum(1.0, ZOOM * self._model.reach)
        origin = np.where(unit < 1, self._model.centre, 0.0)
        tried = (self._features[:, 1 : 1 + dim] - origin) / unit
        points, size = (features := quadratic_features(tried)).shape
        caps, work = np.empty((MAX_FITS, size)), np.empty((3, points))
        data, fit = (features, self._trials, self._losses, np.empty((3, 1))), start_fit(size)
        caps = caps[: _localise(fit, start_fit(1), data, self._locality, caps, work)]

        shares = (work[1] + 1e-300) / (work[1] + 1e-300).sum()
        steps = 3 * np.sqrt(shares @ (tried - (centre := shares @ tried)) ** 2) + 1e-9 / unit
        mean_loss = (work[2].sum() + 0.5) / (work[1].sum() + 1)
        self._model = LocalModel(fit, origin + unit * centre, unit * steps, mean_loss, origin, unit)
        repeats = spread_over(self._next_size(), max(MAX_POINTS, 2 * size))
        design, walls = np.empty((len(repeats), dim)), (np.array([[-1], [1]]) - origin) / unit
        _sample(caps, np.clip(centre, *walls), steps, walls, design, np.empty(size), self._rng)
        self._plan_points(np.clip(origin + unit * design, -1, 1), repeats)
