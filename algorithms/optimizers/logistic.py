"""Bayesian quadratic logistic regression, which QLR and CLOP share."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from ..inputs import Floats, Ints
from ..jit import inlined, kernel
from ..vectors import add_multiple, dot

PRIOR_VARIANCE = 100.0  # of each coefficient; it keeps the fit finite when all losses are equal
MAX_DIM = 8


@cache
def pairs(dim: int) -> tuple[Ints, Ints]:
    return np.triu_indices(dim)


def quadratic_features(points: Floats) -> Floats:
    """1, each coordinate, and each product of two."""
    first, second = pairs(points.shape[1])
    return np.column_stack([np.ones(len(points)), points, points[:, first] * points[:, second]])


class LogisticFit(NamedTuple):
    theta: Floats  # (features,) the posterior's mode; each fit starts from the last
    covariance: Floats  # (features, features) the inverse Hessian there
    gradient: Floats  # (features,) scratch
    step: Floats  # (features,) scratch
    indices: tuple[int, ...]  # of the features: numba knows a tuple's length, and unrolls loops


def start_fit(features: int) -> LogisticFit:
    theta, gradient, step = np.zeros((3, features))
    prior = PRIOR_VARIANCE * np.eye(features)
    return LogisticFit(theta, prior, gradient, step, tuple(range(features)))


@inlined
def short_dot(fit: LogisticFit, first: Floats, second: Floats) -> float:
    """`dot` over the fit's features, unrolled."""
    total = 0.0
    for index in range(len(fit.indices)):
        total += first[index] * second[index]
    return total


@inlined
def sigmoid(logit: float) -> float:
    return 1.0 / (1.0 + math.exp(-max(logit, -700.0)))


@inlined
def _invert(matrix: Floats) -> None:
    """In place, by Gauss-Jordan; a positive definite matrix needs no pivoting."""
    for pivot, row in enumerate(matrix):
        scale, row[pivot] = 1.0 / row[pivot], 1.0
        for column in range(len(row)):
            row[column] *= scale
        for index, other in enumerate(matrix):
            if index != pivot:
                factor, other[pivot] = other[pivot], 0.0
                add_multiple(other, -factor, row)


@kernel
def _misfit(
    fit: LogisticFit, features: Floats, trials: Floats, losses: Floats, size: float
) -> float:
    """Give minus the log posterior, after this share of the step."""
    total = 0.0
    for index in range(len(fit.theta)):
        total += (fit.theta[index] - size * fit.step[index]) ** 2 / (2.0 * PRIOR_VARIANCE)
    for point, row in enumerate(features):
        if trials[point] > 0.0:
            logit = short_dot(fit, row, fit.theta) - size * short_dot(fit, row, fit.step)
            softplus = max(logit, 0.0) + math.log1p(math.exp(-abs(logit)))
            total += trials[point] * softplus - losses[point] * logit
    return total


@kernel
def refit(fit: LogisticFit, features: Floats, trials: Floats, losses: Floats) -> None:
    """Newton's method. `losses` are sums over `trials`, and both may be weighted."""
    theta, hessian, gradient, step, indices = fit
    for _ in range(200):
        hessian[:] = 0.0
        for index in range(len(theta)):
            gradient[index] = theta[index] / PRIOR_VARIANCE
            hessian[index, index] = 1.0 / PRIOR_VARIANCE
        for point, row in enumerate(features):
            if trials[point] > 0.0:
                chance = sigmoid(short_dot(fit, row, theta))
                excess = trials[point] * chance - losses[point]
                curvature = trials[point] * chance * (1.0 - chance)
                for index in range(len(indices)):
                    feature = row[index]
                    gradient[index] += excess * feature
                    for other in range(index + 1):
                        hessian[index, other] += curvature * feature * row[other]
        for index in range(len(theta)):
            for other in range(index):
                hessian[other, index] = hessian[index, other]
        _invert(hessian)
        for index in range(len(theta)):
            step[index] = dot(hessian[index], gradient)
        if not dot(step, gradient) > 1e-6:  # a thousandth of a posterior deviation, squared
            return
        # The curvature changes by at most e^change, so this damping always makes progress.
        change = 1e-12
        for point, row in enumerate(features):
            if trials[point] > 0.0:
                change = max(change, abs(short_dot(fit, row, step)))
        safe, size = 1.0 if change < 0.5 else math.log1p(change) / change, 1.0
        if safe < 0.25:  # far points make it far too cautious, so try longer steps first
            start = _misfit(fit, features, trials, losses, 0.0)
            while size > safe and not _misfit(fit, features, trials, losses, size) < start:
                size /= 4.0
        add_multiple(theta, -max(safe, size) if safe < 0.25 else -safe, step)
