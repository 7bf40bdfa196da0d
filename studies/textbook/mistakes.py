"""What authors really get wrong, put into the runs of a case whose error falls as a power."""

from collections.abc import Iterator

import numpy as np

from ratecheck.bounds import Rate
from studies.textbook.case import Case


def mistaken(case: Case, grid: np.ndarray, values: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Give each mistake's name, and runs for which the case's true claim is then false."""
    rate = Rate.parse(case.claim) if len(case.over) == 1 else None
    if rate is None or rate.exponent >= 0 or rate.exponential or "optimum" in case.options:
        return
    x = 1 / grid if rate.shrinks else grid
    sizes = np.abs(values)
    yield "dropped logarithm", values * np.log(2 + x)
    yield "floor", sizes + np.median(sizes[:, np.abs(np.log(x / x.max() * 10)).argmin()])
    yield "late stall", values * np.maximum(1, x / x.max() * 4) ** -rate.exponent
