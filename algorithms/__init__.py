"""Algorithms for expensive, noisy optimisation and active learning, and problems to run them on."""

from .bandits.greedy import DecayingGreedy, EpsilonGreedy
from .bandits.kl_ucb import KLUCB
from .bandits.moss import MOSS
from .bandits.race import bernstein_race, hoeffding_race
from .bandits.thompson import Thompson
from .bandits.ucb import UCB
from .bandits.ucb_tuned import UCBTuned
from .bandits.uniform import Uniform
from .learners.baal import BAAL
from .learners.bisection import ProbabilisticBisection
from .learners.boxes import BoxBisection, BoxSampling, KSection
from .learners.committee import QBC, MaxUncertainty, Passive, PrincipalAxis
from .learners.finite_baal import FiniteBAAL
from .learners.polytope_billiard import sample_polytope
from .learners.speculative import Speculative
from .learners.version_space import bayes_point, sample_version_space
from .optimizers.clop import CLOP
from .optimizers.evolution import EDA, EvolutionStrategy
from .optimizers.finite_differences import FiniteDifferences
from .optimizers.hct import HCT
from .optimizers.hoo import HOO
from .optimizers.ouct import OUCT, GreedyPosterior
from .optimizers.qlr import QLR
from .optimizers.reda import REDA
from .optimizers.uhcma import UHCMA
from .planning.finite_class import optimal_query, planned_errors
from .planning.grid_bellman import optimal_squared_distance
from .problems.arms import Arms
from .problems.corner import Corner
from .problems.function import Function
from .problems.peaks import HiddenPeak, Peak, TwoSines
from .problems.separator import Separator
from .problems.sphere import Sphere
from .problems.threshold import Threshold
from .protocols import Algorithm, Problem

__all__ = [
    "BAAL",
    "CLOP",
    "EDA",
    "HCT",
    "HOO",
    "KLUCB",
    "MOSS",
    "OUCT",
    "QBC",
    "QLR",
    "REDA",
    "UCB",
    "UHCMA",
    "Algorithm",
    "Arms",
    "BoxBisection",
    "BoxSampling",
    "Corner",
    "DecayingGreedy",
    "EpsilonGreedy",
    "EvolutionStrategy",
    "FiniteBAAL",
    "FiniteDifferences",
    "Function",
    "GreedyPosterior",
    "HiddenPeak",
    "KSection",
    "MaxUncertainty",
    "Passive",
    "Peak",
    "PrincipalAxis",
    "ProbabilisticBisection",
    "Problem",
    "Separator",
    "Speculative",
    "Sphere",
    "Thompson",
    "Threshold",
    "TwoSines",
    "UCBTuned",
    "Uniform",
    "bayes_point",
    "bernstein_race",
    "hoeffding_race",
    "optimal_query",
    "optimal_squared_distance",
    "planned_errors",
    "sample_polytope",
    "sample_version_space",
]
