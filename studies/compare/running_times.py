"""The class of a running time, beside big_O, on an idle machine and on a busy one."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import product

import numpy as np

from ratecheck import measure_time
from ratecheck.bounds.rate import Rate

from .complexities import FUNCTIONS, LATER_FUNCTIONS, LATER_TWINS, TWINS, Known

CLASSES = {"Constant": "1", "Logarithmic": "log(n)", "Linear": "n", "Linearithmic": "n log(n)"}
CLASSES |= {"Quadratic": "n^2", "Cubic": "n^3", "Exponential": "2^n"}
SETS = {"first": (FUNCTIONS, TWINS), "second": (LATER_FUNCTIONS, LATER_TWINS)}
MACHINES = {"idle": 0, "busy": os.cpu_count() or 2}


@contextmanager
def busy(cores: int) -> Iterator[None]:
    with ExitStack() as stack:
        for _ in range(cores):
            hog = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(hog.kill)
        yield


def big_o_class(known: Known) -> str:
    """It gets the best of three timings, and its free exponent is rounded in its favour."""
    import big_o

    rng = np.random.default_rng(0)
    best, _ = big_o.big_o(known.function, lambda n: known.setup(n, rng), *known.sizes, n_timings=3)
    return CLASSES.get(type(best).__name__) or f"n^{round(best.coeff[1])}"


def tried(known: Known, is_twin: bool) -> dict:
    def measured(claim: str | None) -> tuple:
        started = time.monotonic()
        result = measure_time(known.function, {"n": known.sizes}, claim, setup=known.setup)
        return result, result.verdict if time.monotonic() - started < 10 else "inconclusive"

    named = [each.text for each in measured(None)[0].formulas] or ["n^99"]
    true, *rates = (Rate.parse(f"O({r})") for r in (known.rate, named[0], big_o_class(known)))
    return {
        "true": measured(f"O({known.rate})")[1],
        "false": measured("O(n log n)")[1] if is_twin else None,
        "classes": [rate != true for rate in rates],
        "powers": [rate.exponent != true.exponent or rate.exponential for rate in rates],
    }


def table() -> str:
    header = "Machine | True bounds: pass, violated | Quadratics as n log n: violated, pass"
    lines = [f"| Set | {header} | Wrong class: ours, big_O's | Wrong power |", "|---" * 6 + "|"]
    for (group, (functions, twins)), (machine, cores) in product(SETS.items(), MACHINES.items()):
        with busy(cores):
            rows = {known.name: tried(known, known in twins) for known in functions + twins}
        for name, row in rows.items():
            if row["true"] != "consistent" or row["false"] not in (None, "violated"):
                print(machine, name, row, file=sys.stderr)
        true, false = ([row[key] for row in rows.values()] for key in ("true", "false"))
        cells = [
            f"{true.count('consistent')}, {true.count('violated')} of {len(rows)}",
            f"{false.count('violated')}, {false.count('consistent')} of {len(twins)}",
            *(
                "{}, {}".format(*np.sum([row[key] for row in rows.values()], axis=0))
                for key in ("classes", "powers")
            ),
        ]
        lines.append(f"| {' | '.join([group, machine, *cells])} |")
    return "\n".join(lines)
