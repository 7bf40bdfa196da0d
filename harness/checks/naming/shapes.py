"""The shapes that a curve may have, each with its prior weight. x is ln n."""

import math
from collections.abc import Iterator
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ...core.runs import Floats

# Theorems have simple exponents, so p/q has the weight 1/q². Other weights are relative to that of
# a whole number. They were set on the textbook study's first set.
DENOMINATORS = range(1, 7)
ANY_POWER = 0.1  # for each unit of an exponent that is no such fraction
STEEP = 4.0  # beyond this an exponent is ever rarer, and more likely an exponential's local slope
# By the powers of log n and of log log n.
LOGARITHMS = {(1, 0): 0.15, (0.5, 0): 0.03, (2, 0): 0.02, (-1, 0): 0.02}
LOGARITHMS |= {
    (-0.5, 0): 0.003,
    (0, 1): 0.01,
    (0, 0.5): 0.002,
}
SHARED_POWER = 0.05  # for (log(n)/n)^p, and for n^(1-p) log(n)^p
SHIFTS = {0: 0.5, -1: 0.15, 1: 0.25, 2.5: 0.1}
STRETCHES = {1: 1.0, 0.5: 0.05, 2: 0.03, 1 / 3: 0.01}  # beta in exp(-c n^beta)
PREFACTORS = {0: 1.0, 1: 0.03, -1: 0.03, 0.5: 0.01, -0.5: 0.03}  # p in n^p exp(-c n)
ORDERS = {2: 1.0, 3: 0.3, 4: 0.1, (1 + math.sqrt(5)) / 2: 0.2}  # the last is the secant method's
ANY_ORDER, OTHER_ORDERS = 0.1, np.arange(1.15, 5, 0.01)
FLOOR, REGIME = 0.3, 0.03  # the whole weight of each, and the second for each unit of the exponent
BENDS = (1 / 4, 1 / 3, 1 / 2, 2 / 3, 1, 1.5, 2, 3, 4, 8)  # changes of the slope
ABRUPT = 6.0  # the sharpness of a corner such as that of min(1/n, 1/sqrt(n))
LATE = 0.6  # the share of the range before which a change of regime counts as a transient
REACH = 1.5  # from the slope at the end, within which exponents are tried
# Running times, by their power and their logarithm's, and what caches add to that power.
CLASSES = {(0, 0): 1, (0, 1): 0.5, (0.5, 0): 0.05, (1, 0): 1, (1, 1): 0.6, (1.5, 0): 0.03}
CLASSES |= {(2, 0): 1, (2, 1): 0.1, (3, 0): 0.5, (4, 0): 0.1, (5, 0): 0.02, (6, 0): 0.01}
CACHES = {0.0: 0.7, 0.1: 0.15, 0.2: 0.1, 0.3: 0.05}


class Shape(NamedTuple):
    """The logarithm of a curve is `fixed`, plus any multiple of `free`, plus a constant.

    The fields are numbers, or columns of them for many shapes at once.
    """

    kind: Any  # "power", "exponential", "superlinear", "floor" or "regime"
    prior: Any
    power: Any = 0.0
    log: Any = 0.0
    loglog: Any = 0.0
    is_any_power: Any = False
    stretch: Any = 0.0
    order: Any = 1.0
    bend: Any = 0.0  # the slope changes by so much around x = corner
    corner: Any = 0.0
    sharpness: Any = 1.0
    caches: Any = 0.0  # what they add to the power of a running time
    shift: Any = 0.0  # a in log(n) + a, which fades too slowly to pass for a transient

    def fixed(self, x: Floats) -> Floats:
        logarithm = np.log(np.maximum(x + self.shift, 0.5))
        turn = np.logaddexp(0, self.sharpness * (x - self.corner)) / self.sharpness
        logarithms = self.log * logarithm + self.loglog * np.log(np.maximum(logarithm, 0.2))
        return (self.power + self.caches) * x + logarithms + self.bend * turn

    def free(self, x: Floats, end: float) -> Floats:
        """For a power this is x. For an exponential it is its exponent, which is -1 at `end`."""
        growth = self.stretch * (x - end) + np.log(self.order) * (np.exp(x) - math.exp(end))
        is_exponential = (self.stretch > 0) | (self.order > 1)
        return self.is_any_power * x - is_exponential * np.exp(np.minimum(growth, 50))


def shapes_for(x: Floats, slope: float, is_change: bool, is_iterated: bool) -> Iterator[Shape]:
    """Give the shapes for a curve that ends with this slope.

    `is_change` marks the changes of a quantity for each unit of x. Those of an exponential have a
    further power of n. `is_iterated` allows superlinear rates.
    """
    has_logarithms, rarity = np.median(x) > 1, (STEEP / max(STEEP, abs(slope))) ** 5
    for power, weight in simple_fractions(slope).items():
        # Logarithms mostly go with whole and half powers.
        own = {logs: share * min(1, 4 * weight) for logs, share in LOGARITHMS.items()}
        own |= {(-power % 1, 0): SHARED_POWER} if 0 < abs(power) < 1 else {}
        own |= {(1, 0): 1, (2, 0): 0.1} if power == 0 else {}
        for (log, loglog), share in ((own if has_logarithms else {}) | {(0, 0): 1}).items():
            for shift, part in (SHIFTS if log else {0: 1}).items():
                prior = rarity * weight * share * part
                yield Shape("power", prior, power, log, loglog, shift=shift)
    yield Shape("power", rarity * ANY_POWER, is_any_power=True)
    for (stretch, weight), (power, share) in product(STRETCHES.items(), PREFACTORS.items()):
        yield Shape("exponential", weight * share, power + is_change * stretch, stretch=stretch)
    if is_iterated:
        others = dict.fromkeys(OTHER_ORDERS.tolist(), ANY_ORDER / len(OTHER_ORDERS))
        for order, weight in (others | ORDERS).items():
            yield Shape("superlinear", weight, float(is_change), order=order)
    corners = x[0] + np.ptp(x) * np.linspace(0.15, 1.1, 39)
    for bend, corner in product(BENDS, corners):
        weight = FLOOR / len(BENDS) / len(corners)
        yield Shape("floor", weight, -bend, bend=bend, corner=corner, sharpness=bend)
    late = corners[corners > x[0] + LATE * np.ptp(x)]
    for bend, sign, corner, is_abrupt in product(BENDS, (1, -1), late, (False, True)):
        weight, sharpness = REGIME / 4 / len(BENDS) / len(late), ABRUPT if is_abrupt else bend
        turn = {"bend": sign * bend, "corner": corner, "sharpness": sharpness}
        yield Shape("regime", weight, is_any_power=True, **turn)


def classes(x: Floats) -> Iterator[Shape]:
    """Give the shapes of running times, with or without a fixed cost or a term of lower order."""
    corners = x[0] + np.ptp(x) * np.linspace(-0.2, 0.9, 12)
    for ((power, log), weight), (caches, share) in product(CLASSES.items(), CACHES.items()):
        shape = Shape("power", weight * share / 2, power, log, caches=caches)
        yield shape
        for bend, corner in product({power, min(power, 1)} - {0}, corners):
            turn = {"power": power - bend, "bend": bend, "corner": corner, "sharpness": bend}
            yield shape._replace(prior=shape.prior / len(corners), **turn)
    yield Shape("exponential", 0.1, stretch=1.0)


def simple_fractions(near: float) -> dict[float, float]:
    """Give the weight of each fraction that is within reach of a number."""
    return {
        p / q: q**-2
        for q in DENOMINATORS
        for p in range(math.ceil(q * (near - REACH)), math.floor(q * (near + REACH)) + 1)
        if math.gcd(p, q) == 1
    }
