"""Algorithms for expensive, noisy optimisation and active learning, and problems to run them on."""

from .bandits.policies import UCB, DecayingGreedy, EpsilonGreedy, UCBTuned, Uniform
from .bandits.race import bernstein_race, hoeffding_race
from .learners.baal import BAAL
from .learners.committee import QBC, Passive, PrincipalAxis
from .learners.finite_baal import FiniteBAAL
from .learners.polytope_billiard import sample_polytope
from .learners.version_space import bayes_point, sample_version_space
from .optimizers.hoo import HOO
from .optimizers.reda import REDA
from .planning.finite_class import optimal_query
from .problems.arms import Arms
from .problems.peaks import HiddenPeak, Peak, TwoSines
from .problems.separator import Separator
from .problems.sphere import Sphere

__all__ = [
    "BAAL",
    "HOO",
    "QBC",
    "REDA",
    "UCB",
    "Arms",
    "DecayingGreedy",
    "EpsilonGreedy",
    "FiniteBAAL",
    "HiddenPeak",
    "Passive",
    "Peak",
    "PrincipalAxis",
    "Separator",
    "Sphere",
    "TwoSines",
    "UCBTuned",
    "Uniform",
    "bayes_point",
    "bernstein_race",
    "hoeffding_race",
    "optimal_query",
    "sample_polytope",
    "sample_version_space",
]
