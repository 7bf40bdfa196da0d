"""Claims whose truth is known."""

import os
from functools import partial

import numpy as np

from ratecheck.harness.claims import Claim, Control, Experiment, FollowsRate, geometric

GRID = geometric(10, 1e5)
HOSTILE = "<script>alert(1)</script> $x^ & 5% | *a* [b](c) \\input{x}"


def noisy(shape, n, rng):
    return {HOSTILE: shape(n) * rng.lognormal(0, 0.1, len(n))}


def curve(shape, stretch=1):
    return Experiment(partial(noisy, shape), GRID, 30, stretch=stretch)[HOSTILE]


def raises(n, rng):
    raise RuntimeError("no licence")


def dies(n, rng):
    os._exit(1)


ROOT = curve(lambda n: n**-0.5)
CAUGHT = Control("Too fast.", FollowsRate(ROOT, "O(1/n)"))
HOLDS = Control("The true rate.", FollowsRate(ROOT, "O(n^-1/2)"))
LATE = curve(lambda n: np.minimum(1, 1e5 / n), stretch=1e5)


def claim(name, measure, rate, control=CAUGHT, **options):
    return Claim(f"toy/{name}", HOSTILE, HOSTILE, FollowsRate(measure, rate), control, **options)


CLAIMS = [
    claim("true", ROOT, "O(n^-1/2)"),
    claim("false", ROOT, "O(1/n)"),
    claim("transient", LATE, "O(1/n)"),
    claim("weak-control", ROOT, "O(n^-1/2)", HOLDS),
    claim("erratum", ROOT, "O(1/n)", HOLDS, expected="violated"),
    claim("no-erratum", ROOT, "O(n^-1/2)", HOLDS, expected="violated"),
    claim("foreseen", ROOT, "O(log(n)^3/sqrt(n))", expected="inconclusive"),
    claim("raises", Experiment(raises, GRID, 8)["error"], "O(1/n)"),
    claim("dies", Experiment(dies, GRID, 1)["error"], "O(1/n)"),
]
