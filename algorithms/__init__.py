"""Algorithms for expensive, noisy optimisation and active learning, and problems to run them on."""

from .bandits.policies import UCB, DecayingGreedy, EpsilonGreedy, UCBTuned, Uniform
from .bandits.race import bernstein_race, hoeffding_race
from .optimizers.hoo import HOO
from .optimizers.reda import REDA
from .problems.arms import Arms
from .problems.peaks import HiddenPeak, Peak, TwoSines
from .problems.sphere import Sphere

__all__ = [
    "HOO",
    "REDA",
    "UCB",
    "Arms",
    "DecayingGreedy",
    "EpsilonGreedy",
    "HiddenPeak",
    "Peak",
    "Sphere",
    "TwoSines",
    "UCBTuned",
    "Uniform",
    "bernstein_race",
    "hoeffding_race",
]
