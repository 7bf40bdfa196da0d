"""Evolution strategies and an EDA under noise."""

from functools import partial

from ....algorithms import EDA, EvolutionStrategy, Sphere
from ...runner.experiment import Measure
from ...runner.names import Factory
from ...runner.sweep import Sweep
from ...runner.trial import Trial
from .. import Claim, Control, Experiment, FollowsRate, geometric

SOURCE = "Rolet (2010), Algorithm 5 and section 7.3.2"
SPHERES = partial(Sphere, 4, gamma=1, noise="gaussian", bounds=[(-1, 1)] * 4, spread=0.5)
SETTING = "On ‖x − x*‖² in dimension 4 with normal noise"
STRATEGIES = {
    "comma": ("the (3, 12) strategy", EvolutionStrategy),
    "plus": ("the (3 + 12) strategy", partial(EvolutionStrategy, plus=True)),
    "eda": ("the EDA with 25 parents of 100 points", EDA),
}


def residual_claim(name: str, words: str, strategies: Factory) -> Claim:
    over = {"sigma": [1e-4, 1e-3, 1e-2, 1e-1]}
    trial = Trial(partial(strategies, growth=0), SPHERES)
    runs = Experiment(Sweep.of(trial, over), [50_000, 100_000], 100, "evaluations", over=over)
    return Claim(
        f"es/residual/{name}",
        f"{SETTING} of size σ, and with no resampling, {words} stops at a simple regret of order "
        "σ.",
        f"{SOURCE}, after Arnold and Beyer (2000)",
        FollowsRate(runs["simple regret"], "Θ(sigma)"),
        Control(
            "The regret is of order σ^1.5.", FollowsRate(runs["simple regret"], "O(sigma^1.5)")
        ),
    )


def long_runs(growth: float, last: float) -> Measure:
    trial = Trial(partial(EvolutionStrategy, growth=growth), SPHERES)
    grid = geometric(last / 300, last, 11, whole=True)
    return Experiment(trial, grid, 100, "evaluations")["simple regret"]


STALLED, RESAMPLED = long_runs(growth=0, last=3e5), long_runs(growth=1, last=1e7)
CLAIMS = [
    *(residual_claim(name, *each) for name, each in STRATEGIES.items()),
    Claim(
        "es/never-converges",
        f"{SETTING}, and with no resampling, more evaluations do not lower the regret of the "
        "(3, 12) strategy at all.",
        SOURCE,
        FollowsRate(STALLED, "Ω(1)"),
        Control("The resampling grows.", FollowsRate(RESAMPLED, "Ω(1)")),
    ),
    Claim(
        "es/resampling",
        f"{SETTING}, the (3, 12) strategy converges if generation g averages g evaluations. The "
        "noise then falls as n^(-1/4), and the regret does too.",
        f"{SOURCE}; the rate follows from the residual error",
        FollowsRate(RESAMPLED, "O(n^-1/4)"),
        Control("There is no resampling.", FollowsRate(STALLED, "O(n^-1/4)")),
    ),
]
