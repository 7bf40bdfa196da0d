"""How a billiard ball leaves a wall."""

import math

import numpy as np

from ..inputs import Floats
from ..jit import inlined
from ..vectors import add_multiple, dot, fill_gaussian

SPECULAR, COSINE, HALF_SPHERE = range(3)
# The uniform half-sphere of Rolet (2010, section 4.4) favours the walls. It is kept as an erratum.
REBOUNDS = {"specular": SPECULAR, "cosine": COSINE, "half-sphere": HALF_SPHERE}
MAX_FLIGHTS = 20_000  # in one move; a longer one is undone, which keeps the law uniform
PILOT_FLIGHTS = 60


@inlined
def rebound(rule: int, velocity: Floats, inward: Floats, rng: np.random.Generator) -> None:
    """Turn the velocity away from a wall with this unit normal. Random rules do not scale it."""
    if rule == SPECULAR:
        add_multiple(velocity, -2.0 * dot(velocity, inward), inward)
        return
    fill_gaussian(velocity, rng)
    along = dot(velocity, inward)
    # A Rayleigh normal component gives Knudsen's cosine law in any dimension.
    wanted = math.sqrt(2.0 * rng.standard_exponential()) if rule == COSINE else abs(along)
    add_multiple(velocity, wanted - along, inward)
