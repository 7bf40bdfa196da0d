from functools import cache
from pathlib import Path

from .pair import Pair
from .waiting import FIRST_RELEASE, OURS, release, timed


@cache
def quick_profile(command: Path, jobs: int) -> float:
    """The first of the two runs fills the cache of compiled code."""
    return min(timed(command, "verify", "--jobs", str(jobs))[0] for _ in range(jobs))


PAIRS = [
    Pair(
        "The quick profile and its report",
        FIRST_RELEASE,
        1 / 0.6,
        lambda: (quick_profile(OURS, 2), quick_profile(release(), 2)),
        "run",
    ),
    Pair(
        "The quick profile and its report, on two cores",
        "one core",
        1.8,
        lambda: (quick_profile(OURS, 2), quick_profile(OURS, 1)),
        "run",
    ),
]
