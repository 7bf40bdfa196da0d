"""What a fitted quadratic says of its optimum, with the fit's uncertainty."""

import math
from typing import NamedTuple

import numpy as np

from ..inputs import Floats
from .logistic import LogisticFit, pairs, quadratic_features, sigmoid

DRAWS = 20_000
CONE = 2.5  # a cone's tip lies up to so many times as far below the mean as a fitted quadratic's
FEWEST_PEAKS = 200  # among the draws, to say more of the place than the search itself does


class OptimumIntervals(NamedTuple):
    value: tuple[float, float]  # of the mean at the optimum, in the user's units
    place: Floats  # (dim, 2), in the form of the bounds


class LocalModel(NamedTuple):
    """On [-1, 1]^dim, with losses in [0, 1]."""

    fit: LogisticFit
    centre: Floats  # (dim,) of the weighted points
    reach: Floats  # (dim,) from there, beyond which the search has ruled the optimum out
    mean_loss: float  # of the weighted points
    origin: Floats  # (dim,) with `unit`, the coordinates of the fit
    unit: Floats

    def intervals(self, tail: float) -> tuple[Floats, Floats]:
        """The two ends for the least loss, and for its place."""
        dim, rng = len(self.centre), np.random.default_rng(0)  # which leaves the run's own alone
        thetas = rng.multivariate_normal(
            self.fit.theta, self.fit.covariance, DRAWS, check_valid="ignore", method="eigh"
        )
        hessians = np.zeros((DRAWS, dim, dim))
        hessians[:, *pairs(dim)] = thetas[:, 1 + dim :]
        hessians += hessians.transpose(0, 2, 1)
        region = np.clip([self.centre - self.reach, self.centre + self.reach], -1, 1)
        centre, (low, high) = ((each - self.origin) / self.unit for each in (self.centre, region))
        # The optimum is no worse than the centre, whatever the model's shape.
        worst = np.quantile(thetas @ quadratic_features(centre[None])[0], 1 - tail)
        has_peak = np.linalg.eigvalsh(hessians)[:, 0] > 0
        if has_peak.sum() < FEWEST_PEAKS:
            return np.array([0.0, sigmoid(worst)]), region
        thetas, hessians = thetas[has_peak], hessians[has_peak]
        places = np.linalg.solve(hessians, -thetas[:, 1 : 1 + dim, None])[..., 0].clip(low, high)
        least = np.quantile(np.sum(quadratic_features(places) * thetas, axis=1), tail)
        # The loss itself may be the quadratic. It can then reach 0, which no logit does.
        mean = self.mean_loss
        straight = mean + mean * (1 - mean) * (least - math.log(mean / (1 - mean)))
        best = min(sigmoid(least), straight, sigmoid(worst))
        best, places = max(0.0, mean - CONE * (mean - best)), self.origin + self.unit * places
        return np.array([best, sigmoid(worst)]), np.quantile(places, [tail, 1 - tail], axis=0)
