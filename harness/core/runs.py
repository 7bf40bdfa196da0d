"""What every source of runs hands to a check, and the curve that a check makes of it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
VALUE = "value"


def mesh_of(grids: Mapping[str, Floats]) -> dict[str, Floats]:
    return dict(zip(grids, np.ix_(*grids.values()), strict=True))


@dataclass(frozen=True, eq=False)
class Runs:
    """Independent runs, each with a value at every point of a grid."""

    axes: Mapping[str, Floats]  # the checkpoints of each axis, in order
    values: Floats  # (runs, *lengths of the axes); +inf is censored, and NaN is missing
    labels: Mapping[str, str] = field(default_factory=dict)  # in figures, for an axis or VALUE
    are_axes_named: bool = False  # by the user, so that a claim must use those letters
    names: Sequence[Hashable] = ()  # of the runs, if one name is one instance in every group
    subtracted: float = 0.0  # an optimum that was taken away, whose size sets the round-off
    are_gaps_planned: bool = False  # a missing value was never run, so it is no crash
    sign: int = 1  # -1 if the values were negated, so that the lower is the better
    is_scattered: bool = False  # each axis then has a place for each of the one row's values

    @property
    def axis(self) -> str:
        """Give the first axis, which is usually the only one."""
        return next(iter(self.axes))

    @property
    def n(self) -> Floats:
        return self.axes[self.axis]

    def label(self, name: str) -> str:
        return self.labels.get(name, name)

    def mesh(self) -> dict[str, Floats]:
        """Give each axis's checkpoints in a shape that broadcasts over the grid."""
        return mesh_of(self.axes)

    def at(self, checkpoints: NDArray[np.intp] | slice) -> "Runs":
        axes = {**self.axes, self.axis: self.n[checkpoints]}
        return replace(self, axes=axes, values=self.values[:, checkpoints])

    def within(self, ends: tuple[float, float]) -> "Runs":
        """Keep the checkpoints from the one to the other, allowing for round-off."""
        low, high = sorted(ends)
        return self.at(np.flatnonzero((self.n >= low * (1 - 1e-9)) & (self.n <= high * (1 + 1e-9))))

    def columns(self) -> dict[str, np.ndarray]:
        """Give a long table, with the columns `run`, one for each axis, and `value`."""
        if self.is_scattered:
            return {"run": np.arange(len(self.n)), **self.axes, VALUE: self.values[0]}
        run, *indices = at = np.nonzero(~np.isnan(self.values))
        places = {k: x[index] for (k, x), index in zip(self.axes.items(), indices, strict=True)}
        return {"run": run, **places, VALUE: self.values[at]}


@dataclass(frozen=True, eq=False)
class Curve:
    statistic: str
    n: Floats  # (checkpoints,)
    logs: Floats  # (checkpoints,) logarithm of the statistic
    covariance: Floats  # (checkpoints, checkpoints) of logs
    runs: int  # at the checkpoint that has the fewest
    beyond: float | None = None  # the statistic at the next checkpoint, if zeros ended the curve

    def after(self, first: int) -> "Curve":
        kept = {"n": self.n[first:], "logs": self.logs[first:]}
        return replace(self, covariance=self.covariance[first:, first:], **kept)
