"""What kind of statement each built-in claim is. The first pattern that matches its id counts.

A theorem is a published mathematical statement, or its correction. A replication repeats a
published experiment. A description is our own statement, or has a band that we drew from the data.
"""

from fnmatch import fnmatchcase

from ..core.stored import Origin

_PATTERNS: dict[Origin, str] = {
    "description": """
        active/floor/* active/principal-axis-* active/*/dimension bandit/ucb1/logarithm
        bandit/moss/envelope bandit/kl-ucb/* batch/rounds/small-* batch/rounds/large-* clop/*
        es/resampling gradient/rate/* gradient/misses-* gradient/quadratic/envelope
        hoo/overestimated/* hoo/uct/* labels/capacity/* lower/theorem-5/loose/* open/*
        ouct/greedy-* ouct/nears-* reda/dimension/* skewed/* uhcma/slow/* uhcma/progress
    """,
    "replication": """
        active/baal/beats-* active/baal/improves-* active/qbc-baal/* */not-reproduced/*
        bandit/study/* bandit/*-beats-* batch/linear/* batch/at-most-* batch/passive-* es/*
        ouct/beats-* ouct/improves-* ouct/heuristic qlr/* race/*-beats-* uhcma/*
    """,
    "theorem": """
        active/* bandit/* batch/* covering/* gradient/* hct/* hoo/* labels/* lower/* ouct/* race/*
        reda/*
    """,
}


def origin_of(identifier: str) -> Origin:
    for origin, patterns in _PATTERNS.items():
        if any(fnmatchcase(identifier, pattern) for pattern in patterns.split()):
            return origin
    raise ValueError(f"{identifier} needs a pattern in origins.py, to say what kind of claim it is")
