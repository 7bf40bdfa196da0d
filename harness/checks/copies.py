"""Runs that repeat one another, as they do when a seed was set twice."""

from typing import NamedTuple

import numpy as np

from ..core.remarks import note
from ..core.runs import Floats


class Copies(NamedTuple):
    distinct: int  # how many runs count as evidence
    inflation: float = 1.0  # of the variance of their mean
    notes: tuple[str, ...] = ()


def find_copies(values: Floats) -> Copies:
    """Equal runs of a discrete quantity are chance. Its unequal runs share values too."""
    table = values.reshape(len(values), values[0].size)
    is_missing = np.isnan(table)
    if np.any(is_missing != is_missing[:1]):  # only the fullest runs can be held against another
        gaps = is_missing.sum(axis=1)
        found = find_copies(np.where(is_missing, 0, table)[gaps == gaps.min()])
        return found if found.distinct > 1 and found.notes else Copies(len(table))
    if table.size == 0 or len(table) < 2 or len(np.unique(table[:, -1])) == len(table):
        return Copies(len(table))
    is_flat = np.sum(np.isfinite(table[:, 1:]) & (table[:, 1:] != table[:, :-1]), axis=1) < 2
    # A run that is stuck, crashed or solved from the start resembles its like without any copying.
    paths, counts = np.unique(table[~is_flat], axis=0, return_counts=True)
    ordered = np.sort(paths, axis=0)
    is_shared = (ordered[1:] == ordered[:-1]) & np.isfinite(ordered[1:]) & (ordered[1:] != 0)
    is_discrete = np.mean(is_shared.any(axis=0)) > 0.5
    if is_discrete or counts.sum() == len(paths):
        return Copies(len(table))
    distinct = len(paths) + int(is_flat.sum())
    if distinct == 1:
        return Copies(1, 1.0, (note("identical", runs=len(table)),))
    inflation = float(np.sum(counts**2) + is_flat.sum()) / len(table)
    return Copies(distinct, inflation, (note("copies", distinct=distinct, runs=len(table)),))
