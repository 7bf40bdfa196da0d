"""Naming a rate, beside Extra-P and beside a slope that is rounded to a fraction."""

import json
import subprocess
import sys
from fractions import Fraction
from itertools import product
from pathlib import Path

import numpy as np

from ratecheck import check_rate
from studies.textbook.naming import CASES, is_right, samples_of

NEEDS = ["numpy<2", "marshmallow<4", "matplotlib", "pycubexr", "scikit-learn", "tqdm"]


def extra_p(curves: list) -> dict[str, list]:
    """It is installed beside this environment, and without its graphical interface."""
    python = Path(sys.prefix, "extra-p/bin/python")
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", python.parents[1]], check=True)
        for packages in (NEEDS, ["--no-deps", "extrap==4.2.5"]):
            subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], check=True)
    command = [python, "-P", Path(__file__).with_name("extra_p.py")]
    given = json.dumps([[n.tolist(), y.tolist()] for n, y in curves])
    return json.loads(subprocess.check_output(command, input=given, text=True))


def rounded_slopes(curves: list) -> dict[str, list]:
    def power(n: np.ndarray, y: np.ndarray, start: int, most: int) -> tuple[float, float]:
        slope = np.polyfit(*np.log([n, y])[:, len(n) * start // 2 :], 1)[0]
        return float(Fraction(slope).limit_denominator(most)), 0.0

    return {
        f"of the {'later half' if start else 'whole range'}, over at most {most}": [
            power(n, y, start, most) for n, y in curves
        ]
        for start, most in product((0, 1), (2, 3, 4, 5, 6))
    }


def table() -> str:
    """Each peer gets the very curve that ratecheck names, and the best of its settings."""
    lines = ["| Set | Tries | Our misses | Extra-P | A rounded slope |", "|---" * 5 + "|"]
    for part, own in CASES.items():
        tries = [
            (case, check_rate(axes, sample, **case.options))
            for index, case in enumerate(own)
            if not case.options.get("exact")
            for axes, samples in [samples_of(part, index)]
            for sample in samples
        ]
        ours = sum(not any(is_right(str(f), case) for f in r.formulas[:1]) for case, r in tries)
        curves = [(result.curve.n, np.exp(result.curve.logs)) for _, result in tries]
        cells = [part, len(tries), ours]
        for peer in (extra_p, rounded_slopes):
            misses = {
                setting: sum(
                    not is_right(f"Theta(n^({power!r}) * log(n)^({log!r}))", case)
                    for (case, _), (power, log) in zip(tries, found, strict=True)
                )
                for setting, found in peer(curves).items()
            }
            cells.append(f"{min(misses.values())}, {min(misses, key=misses.__getitem__)}")
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)
