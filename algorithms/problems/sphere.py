"""Noisy spheres (Rolet 2010, section 8.3)."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from ..inputs import Floats, Seed, as_array, as_count, as_flag, as_function, as_number, as_positive
from ..jit import uncompiled
from .box import MAX_DIM, NO_STRETCH, BoxProblem
from .landscape import SPHERE, Landscape, profile, radius
from .noise import BERNOULLI

_profile_at = uncompiled(profile)


class Sphere(BoxProblem):
    """The mean is `gamma * |x - optimum|^p + c`, or `transform(|x - optimum|)`.

    The default box is the cube of diagonal 1. `transform` is any increasing function. With a
    matrix `stretch`, the distance is `|stretch @ (x - optimum)|`, whose level sets are ellipses.
    With `skew`, a negative offset on any axis counts less by that share, which breaks the symmetry.
    `noise` is bernoulli, gaussian, uniform, multiplicative or none, and `sigma` the standard
    deviation where the law has a free one. A Bernoulli mean above 1 is refused unless `clip` is
    set, because the flat top changes the bounds. `oracle` is "value" or "gradient": see
    `BoxProblem`.
    """

    def __init__(
        self,
        dim: int = 2,
        *,
        p: float = 2.0,
        c: float = 0.0,
        gamma: float = 0.4,
        transform: Callable[[float], float] | None = None,
        stretch: ArrayLike | None = None,
        skew: float = 0.0,
        oracle: str = "value",
        noise: str | None = None,
        sigma: float = 0.1,
        clip: bool = False,
        bounds: ArrayLike | None = None,
        optimum: ArrayLike | None = None,
        spread: float = 1.0,
        seed: Seed = None,
    ) -> None:
        dim = as_count("dim", dim, most=MAX_DIM)
        cube = [(0.0, 1 / math.sqrt(dim))] * dim
        box = cube if bounds is None else bounds
        super().__init__(box, oracle, noise, sigma, optimum, spread, seed)
        if len(self.bounds) != dim:
            raise ValueError(f"dim is {dim}, but bounds has {len(self.bounds)} axes")
        matrix = NO_STRETCH if stretch is None else as_array("stretch", stretch)
        # The farthest that any optimum could be from a corner, so that no seed is refused alone.
        farthest = np.diff(self.bounds).ravel() * (1 + spread) / 2
        if optimum is not None:
            farthest = np.abs(self.bounds.T - self.optimum).max(axis=0)
        self._reach = math.hypot(*farthest)
        if stretch is not None:
            if matrix.shape != (dim, dim) or np.linalg.matrix_rank(matrix) < dim:
                raise ValueError(f"stretch must be an invertible {dim} by {dim} matrix")
            self._reach *= float(np.linalg.norm(matrix, 2))
        law = as_positive("p", p), as_number("c", c), as_positive("gamma", gamma)
        if not 0 <= as_number("skew", skew) < 1:
            raise ValueError(f"skew must lie in [0, 1), not {skew}")
        ceiling = 1.0 if as_flag("clip", clip) else math.inf
        self._shape = Landscape(SPHERE, self.optimum, matrix, *law, ceiling, float(skew))
        self._transform = None if transform is None else as_function("transform", transform)
        self.landscape = self._shape if transform is None else None
        self._check_profile()

    def _check_profile(self) -> None:
        radii = np.linspace(0, self._reach, 65 if self._transform else 2)
        means = [self._profile(r) for r in radii.tolist()]
        if means != sorted(means) or not means[0] < means[-1]:
            raise ValueError("the mean must increase with the distance to the optimum")
        if self.noise.law == BERNOULLI and (means[0] < 0 or means[-1] > 1 + 1e-12):
            raise ValueError(
                f"Bernoulli noise needs means in [0, 1], but they span [{means[0]:g}, "
                f"{means[-1]:g}] on this box: change gamma or c, or pass clip=True to cut at 1"
            )

    def _profile(self, r: float) -> float:
        if self._transform is not None:
            return min(self._shape.ceiling, as_number("the transform's value", self._transform(r)))
        try:
            return _profile_at(self._shape, r)
        except OverflowError:  # of the power, which compiled code takes as infinite
            return self._shape.ceiling

    def unchecked_mean(self, x: Floats) -> float:
        if self._transform is None and not self.overrides("_profile"):
            return super().unchecked_mean(x)
        return self._profile(radius(self._shape, x))

    def _gradient(self, x: Floats) -> Floats:
        if self._transform is not None or self._shape.skew or self._has_users_mean():
            return super()._gradient(x)
        shape, r = self._shape, radius(self._shape, x)
        if r == 0 or profile(shape, r) >= shape.ceiling:
            return np.zeros(len(x))
        direction = (x - self.optimum) / r
        if len(shape.stretch):
            direction = shape.stretch.T @ (shape.stretch @ direction)
        return shape.gamma * shape.p * r ** (shape.p - 1) * direction

    def _highest_mean(self) -> float:
        return self._profile(self._reach)
