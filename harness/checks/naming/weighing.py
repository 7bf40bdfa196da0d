"""How well each shape explains a curve under the model, and what they foresee together."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from ...core.runs import Floats
from ..model import outlook, precisions
from .shapes import Shape

DRIFT = 0.01  # of the slope beyond the range, for the shapes that are not on the list
LEAST_FALL = 3.0  # of the logarithm, without which no curve is called exponential
FALLS = math.log(700 / LEAST_FALL)  # the fall's prior is uniform on a log scale, over this width


@dataclass(frozen=True)
class Weighing:
    """The arrays have a row for each shape, and a column for each of the model's draws."""

    x: Floats
    y: Floats
    covariance: Floats
    shapes: list[Shape]
    log_weights: Floats
    multiples: Floats  # of each shape's free part
    variances: Floats  # of those

    @classmethod
    def of(cls, x: Floats, y: Floats, covariance: Floats, shapes: Iterable[Shape]) -> "Weighing":
        table, (level, precision) = _table(shapes := list(shapes)), precisions(x, covariance)

        def products(first: Floats, second: Floats) -> Floats:
            return np.tensordot(first[:, :, None] * second[:, None, :], precision, ((1, 2), (1, 2)))

        left, free = np.diff(y - table.fixed(x)) / np.diff(x), table.free(x, x[-1])
        free = (np.diff(free) / np.diff(x))[is_free := free.any(axis=1)]
        multiples, variances = np.zeros((2, len(shapes), len(level)))
        variances[is_free], along = 1 / products(free, free), products(left[is_free], free)
        multiples[is_free] = along * variances[is_free]
        logs = level + np.log(table.prior) - 0.5 * products(left, left)
        logs[is_free] += 0.5 * (along * multiples[is_free] + np.log(math.tau * variances[is_free]))
        is_fall = is_free & ~table.is_any_power.ravel()
        falls = np.where(table.order[is_fall] > 1, multiples[is_fall], abs(multiples[is_fall]))
        logs[is_fall] -= np.where(falls > LEAST_FALL, np.log(FALLS * np.fmax(falls, 1)), np.inf)
        logs -= logs.max()
        logs -= np.log(np.exp(logs).sum())
        return cls(x, y, covariance, shapes, logs, multiples, variances)

    @cached_property
    def weights(self) -> Floats:
        """Give the weight of each shape."""
        return np.exp(self.log_weights).sum(axis=1)

    def multiple(self, index: int) -> tuple[float, float]:
        """Give the multiple of one shape's free part, and its standard error."""
        shares = np.exp(self.log_weights[index] - self.log_weights[index].max())
        shares /= shares.sum()
        mean = float(shares @ self.multiples[index])
        squares = self.variances[index] + (self.multiples[index] - mean) ** 2
        return mean, math.sqrt(shares @ squares)

    def logs_of(self, index: int, x: Floats) -> Floats:
        """Give one shape at its likeliest multiple, up to a constant."""
        shape = self.shapes[index]
        return shape.fixed(x) + self.multiple(index)[0] * shape.free(x, self.x[-1])

    def forecast(self, at: float, levels: Iterable[float] = (0.5, 0.025, 0.975)) -> list[float]:
        """Give quantiles of the curve's logarithm at a point, over all shapes and draws."""
        from scipy.optimize import brentq  # most verdicts need not wait for this import

        rows, draws = np.nonzero(self.log_weights > self.log_weights.max() - 10)
        used, which = np.unique(rows, return_inverse=True)
        table, x = _table([self.shapes[row] for row in used]), np.append(self.x, at)
        gain, variance = (each[draws] for each in outlook(self.x, self.covariance, at))
        fixed, free = table.fixed(x)[which], table.free(x, self.x[-1])[which]
        lever = free[:, -1] - np.vecdot(gain, free[:, :-1])
        means = fixed[:, -1] + np.vecdot(gain, self.y - fixed[:, :-1])
        means += self.multiples[rows, draws] * lever
        errors = np.sqrt(variance + self.variances[rows, draws] * lever**2)
        if at > self.x[-1]:
            errors = np.hypot(errors, DRIFT * np.maximum(at - self.x[-1], abs(means - self.y[-1])))
        weights = np.exp(self.log_weights[rows, draws])

        def beyond(value: float, level: float) -> float:
            return weights @ ndtr((value - means) / errors) / weights.sum() - level

        ends = np.min(means - 9 * errors) - 1, np.max(means + 9 * errors) + 1
        return [float(brentq(beyond, *ends, (level,), maxiter=500)) for level in levels]  # type: ignore


def _table(shapes: list[Shape]) -> Shape:
    return Shape(*(np.array(column)[:, None] for column in zip(*shapes, strict=True)))
