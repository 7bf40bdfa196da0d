"""Algorithms for expensive, noisy optimisation and active learning, and problems to run them on."""

from .bandits.race import bernstein_race, hoeffding_race
from .optimizers.reda import REDA
from .problems.sphere import Sphere

__all__ = ["REDA", "Sphere", "bernstein_race", "hoeffding_race"]
