"""The built-in claims of the quick profile. The others run at night, or when they are named."""

from fnmatch import fnmatchcase

from .main_results import MAIN_RESULTS

# Beside the main results, a cheap guard for each algorithm, and the errata.
_GUARDS = {
    "active": "passive/rate qbc/rate floor/qbc baal/reward-sign billiard/*",
    "bandit": "ucb1/envelope ucb1/rate greedy/rate ucb-tuned-* uniform/* kl-ucb/* moss/envelope",
    "batch": "theorem-2/thresholds k-section speculation linear/boxes-d8 rounds/* erratum/*",
    "clop": "converges/p2-*",
    "covering": "sandwich sphere-exponent/d2 erratum/*",
    "es": "residual/comma",
    "gradient": "rate/p2-c0 quadratic/envelope",
    "hoo": "envelope/known-d[12] weakly-lipschitz",
    "labels": "capacity/bisection",
    "lower": "hellinger/p2-c0 kl/p2-c0.5 gaussian",
    "ouct": "sampler/particles erratum/*",
    "race": "*",
    "reda": "upper/p1-c0-d2 keeps-optimum/sphere erratum/*",
    "uhcma": "multiplicative erratum/*",
}
PATTERNS = [
    *(claim for result in MAIN_RESULTS for claim in result.claims),
    *(f"{family}/{name}" for family, names in _GUARDS.items() for name in names.split()),
]


def is_quick(identifier: str) -> bool:
    return any(fnmatchcase(identifier, pattern) for pattern in PATTERNS)
