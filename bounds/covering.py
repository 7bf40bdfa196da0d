"""Covering and packing numbers. Balls are closed, and packings are strictly separated."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._tools import as_matrix, require, require_positive

__all__ = ["greedy_packing"]


def greedy_packing(points: ArrayLike, epsilon: float, norm: float = 2.0) -> NDArray[np.intp]:
    """The indices of a maximal packing of these points, taken in order. It is also a cover.

    Assumes an l^norm distance. Its size lies between the covering and the packing number.
    """
    from scipy.spatial import KDTree

    cloud = as_matrix("points", points)
    require_positive(epsilon=epsilon)
    require(norm >= 1, f"norm >= 1, not {norm}")
    tree, is_covered, chosen = KDTree(cloud), np.zeros(len(cloud), bool), []
    for index in range(len(cloud)):
        if not is_covered[index]:
            chosen.append(index)
            is_covered[tree.query_ball_point(cloud[index], epsilon, p=norm)] = True
    return np.array(chosen, dtype=np.intp)
