"""What `verify` and `fit` cost, beside version 0.2.0."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from .pair import Pair
from .waiting import OURS, release, timed

EARLIER = "61fff38"
TRIVIAL = """
from ratecheck.harness.claims import Claim, Control, Experiment, FollowsRate, geometric

def run(n, rng):
    return {"error": rng.gamma(50, size=len(n)) / n}

def claim(index):
    error = Experiment(run, geometric(10, 1e4 + index), 20)["error"]
    control = Control("It is faster.", FollowsRate(error, "O(1/n^2)"))
    return Claim(f"trivial/{index}", "It falls.", "None", FollowsRate(error, "O(1/n)"), control)
"""


@cache
def commands() -> tuple[Path, Path]:
    return OURS, release(EARLIER)


def quick_profile() -> tuple[float, ...]:
    """The first of the two runs fills the cache of compiled code."""
    return tuple(min(timed(each, "verify", "--fresh")[1] for _ in range(2)) for each in commands())


def trivial_claim(count: int = 40) -> tuple[float, ...]:
    def seconds(command: Path, count: int) -> float:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "claims.py")
            path.write_text(f"{TRIVIAL}\nCLAIMS = [*map(claim, range({count}))]\n")
            return timed(command, "verify", "--claims", str(path), "--fresh")[1]

    return tuple((seconds(each, 2 + count) - seconds(each, 2)) / count for each in commands())


def small_fit() -> tuple[float, ...]:
    n, rng = np.tile(np.geomspace(10, 1e5, 17).round(), 10), np.random.default_rng(0)
    table = {"seed": np.repeat(range(10), 17), "n": n, "error": rng.gamma(50, size=170) / n}
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(table).to_csv(path := f"{folder}/runs.csv", index=False)
        return tuple(min(timed(each, "fit", path)[1] for _ in range(4)) for each in commands())


PAIRS = [
    Pair("The quick profile and its report, CPU", EARLIER, 2, quick_profile, "run"),
    Pair("One more trivial claim in `verify`, CPU", EARLIER, 2, trivial_claim, "claim"),
    Pair("`ratecheck fit` on 170 rows, CPU", EARLIER, 2, small_fit, "command"),
]
