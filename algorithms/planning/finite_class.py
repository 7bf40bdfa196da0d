"""A finite class of hypotheses, given as a table of labels, and its exactly optimal queries."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..inputs import Floats, Ints, as_count, as_point

MAX_STATES = 300_000


def _as_law(name: str, weights: ArrayLike | None, size: int) -> Floats:
    law = np.ones(size) if weights is None else as_point(name, weights, size)
    if np.any(law <= 0):
        raise ValueError(f"{name} must be positive")
    return law / law.sum()


@dataclass(frozen=True)
class FiniteClass:
    codes: Ints  # (hypotheses, instances) indices into `labels`
    labels: NDArray[Any]
    prior: Floats  # (hypotheses,)
    weights: Floats  # (instances,) their share in the error

    @classmethod
    def of(
        cls, table: ArrayLike, prior: ArrayLike | None, weights: ArrayLike | None
    ) -> "FiniteClass":
        shape_error = ValueError("the table needs a row of labels for each hypothesis, all as long")
        try:
            labels, codes = np.unique(cells := np.asarray(table), return_inverse=True)
        except (TypeError, ValueError):
            raise shape_error from None
        if cells.ndim != 2 or cells.size == 0:
            raise shape_error
        rows, columns = cells.shape
        laws = _as_law("prior", prior, rows), _as_law("weights", weights, columns)
        return cls(codes.reshape(cells.shape).astype(np.int64), labels, *laws)

    def votes(self, alive: Ints) -> Floats:
        """(labels, instances): the prior mass behind each label."""
        codes, prior = self.codes[alive], self.prior[alive]
        return np.array([prior @ (codes == code) for code in range(len(self.labels))])

    def error_mass(self, alive: Ints) -> float:
        """The majority vote's error, times the prior mass of these hypotheses."""
        return max(
            0.0, float(self.prior[alive].sum() - self.votes(alive).max(axis=0) @ self.weights)
        )

    def split(self, alive: Ints, instance: int) -> Iterator[Ints]:
        column = self.codes[alive, instance]
        return (alive[column == code] for code in set(column.tolist()))


@dataclass(frozen=True)
class OptimalQuery:
    query: int  # the best first instance
    error: float  # expected after all queries
    errors: Floats  # (instances,) the same, for each first query followed by the best ones


def optimal_query(
    table: ArrayLike,
    horizon: int,
    *,
    prior: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> OptimalQuery:
    """Solve Bellman's equation over version spaces (Rolet 2010, Theorem 1).

    `table[h][x]` is hypothesis h's label for instance x. The learner ends with a majority vote.
    """
    hypotheses = FiniteClass.of(table, prior, weights)
    instances = range(hypotheses.codes.shape[1])

    def after(alive: Ints, instance: int, left: int) -> float:
        return sum(value(part.tobytes(), left - 1) for part in hypotheses.split(alive, instance))

    @cache
    def value(key: bytes, left: int) -> float:
        if value.cache_info().misses > MAX_STATES:
            raise ValueError(f"this class has over {MAX_STATES:,} states: lower the horizon")
        alive = np.frombuffer(key, np.int64)
        useful = np.flatnonzero(np.ptp(hypotheses.codes[alive], axis=0)) if left else []
        if len(useful) == 0:
            return hypotheses.error_mass(alive)
        return min(after(alive, instance, left) for instance in map(int, useful))

    everything, horizon = np.arange(len(hypotheses.prior)), as_count("horizon", horizon, most=100)
    errors = np.array([after(everything, instance, horizon) for instance in instances])
    return OptimalQuery(int(errors.argmin()), float(errors.min()), errors)


def planned_errors(
    table: ArrayLike, horizon: int, *, prior: ArrayLike | None = None, worst_case: bool = False
) -> Floats:
    """Give the error on each hypothesis of the queries that are best under a prior.

    With `worst_case`, they minimise the largest error instead (Rolet 2010, section 11.3). The
    learner ends with a majority vote under the prior in both cases.
    """
    hypotheses = FiniteClass.of(table, prior, None)

    @cache
    def errors(key: bytes, left: int) -> Floats:
        if errors.cache_info().misses > MAX_STATES:
            raise ValueError(f"this class has over {MAX_STATES:,} states: lower the horizon")
        alive, own = np.frombuffer(key, np.int64), np.zeros(len(hypotheses.prior))
        codes = hypotheses.codes[alive]
        if not (left and len(useful := np.flatnonzero(np.ptp(codes, axis=0)))):
            own[alive] = (codes != hypotheses.votes(alive).argmax(axis=0)) @ hypotheses.weights
            return own
        plans = (
            sum((errors(part.tobytes(), left - 1) for part in hypotheses.split(alive, x)), own)
            for x in useful.tolist()
        )
        return min(plans, key=lambda each: (worst_case * each.max(), each @ hypotheses.prior))

    everything = np.arange(len(hypotheses.prior))
    return errors(everything.tobytes(), as_count("horizon", horizon, most=100))
