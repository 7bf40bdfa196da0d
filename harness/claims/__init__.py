"""How a claim is written. The built-in ones are in `families`."""

from ..checks.checkpoints import geometric
from ..core.stored import Erratum, NotReproduced
from ..runner.experiment import Experiment
from ..runner.running import algorithm_runs
from .claim import Claim, Control
from .kinds import (
    Beats,
    FailsRarely,
    FollowsRate,
    MatchesValue,
    SpeedsUp,
    StaysAbove,
    StaysBelow,
    StaysBetween,
)

__all__ = [
    "Beats",
    "Claim",
    "Control",
    "Erratum",
    "Experiment",
    "FailsRarely",
    "FollowsRate",
    "MatchesValue",
    "NotReproduced",
    "SpeedsUp",
    "StaysAbove",
    "StaysBelow",
    "StaysBetween",
    "algorithm_runs",
    "geometric",
]
