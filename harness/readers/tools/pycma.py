"""pycma's xmean.dat and xrecentbest.dat, whose points the user's true function values."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from ...core.runs import Floats
from ..long import read_table
from ..sheet import frame_sheet
from ..table import Choices, Table

MEANS, BEST = "xmean.dat", "xrecentbest.dat"
NOISY = (
    "{source} is {tool}'s log, whose values may be noisy observations. The best of them is then "
    "only the luckiest, so no rate can be read from it. Give the noise-free function with "
    "--function MODULE:NAME"
)


def read(path: Path, choices: Choices, is_named: bool) -> list[Table]:
    """Read a log. With `is_named`, the user gave this file, and so chose means or best points."""
    if choices.function is None:
        raise ValueError(NOISY.format(source=path, tool="pycma") + ".")
    if not is_named:
        raise ValueError(
            "pycma logs its mean before bounds and other transformations, and does not log those. "
            f"To read the best point of each iteration, give the {BEST} files by name. To read the "
            f"means, give the {MEANS} files; if there were bounds, let --function apply "
            "cma.BoundTransform(bounds).repair first."
        )
    text = path.read_text(encoding="utf-8-sig").splitlines()
    lines = [i for i, line in enumerate(text, start=1) if line.strip()[:1] not in ("", "%")]
    if not lines or (rows := np.loadtxt(text, comments="%", ndmin=2)).shape[1] < 6:
        raise ValueError("it is no log of pycma, in which a row has five numbers and then a point")
    points = rows[:, 5:]
    if match := re.search(r"scaling_of_variables: (.+), typical_x: (.+)", text[0]):
        scales, shift = (np.array(part.strip("[] ").split(), float) for part in match.groups())
        # With fixed variables, the header may count more coordinates than the mean has.
        if {len(scales), len(shift)} - {1, points.shape[1]}:
            raise ValueError(f"its scaling does not fit its mean, so give {BEST}")
        points = points * scales + shift
    frame = pd.DataFrame({"evaluations": rows[:, 1], "true value": true_values(points, choices)})
    sheet = frame_sheet(str(path), frame.assign(variables=points.shape[1]), lines)
    what = "means, before any bounds" if path.name.endswith(MEANS) else "best points"
    own = replace(choices, x="evaluations", y="true value")
    return read_table(replace(sheet, settings=["variables"]), own, f"Read as pycma's {what}.")


def true_values(points: Floats, choices: Choices) -> Floats:
    assert choices.function is not None
    try:
        values = np.array([choices.function(x) for x in points], float).reshape(len(points))
    except Exception as error:
        raise ValueError(f"--function failed: {type(error).__name__}: {error}") from None
    return np.where(np.isfinite(values), values, np.inf)
