"""BBOB's functions through ioh. The noise is ours: COCO replays its own in every repetition."""

import numpy as np

from ...algorithms import Function
from ...algorithms.inputs import Seed, as_count
from ..core.extras import require_extra


def bbob(
    f: int = 1,
    dim: int = 2,
    instance: int | None = None,
    noise: str = "gaussian",
    sigma: float = 0.1,
    seed: Seed = None,
    oracle: str = "value",
) -> Function:
    """Make function `f`, less its optimal value.

    Unless given, the instance is drawn from the seed.
    """
    ioh, rng = require_extra("ioh", "peers"), np.random.default_rng(seed)
    number = (
        int(rng.integers(1, 10**4))
        if instance is None
        else as_count("instance", instance, most=10**6)
    )
    problem = ioh.get_problem(
        as_count("f", f, most=24), number, as_count("dim", dim, least=2, most=640)
    )
    bounds, best = np.column_stack([problem.bounds.lb, problem.bounds.ub]), problem.optimum
    return Function(
        lambda x: problem(x) - best.y,
        bounds,
        best.x,
        noise=noise,
        sigma=sigma,
        oracle=oracle,
        seed=rng,
    )
