"""How often the rate is named rightly with no claim. `make naming` runs it."""

import time
from collections.abc import Iterator
from functools import cache

import numpy as np

from ratecheck import Result, check_rate
from ratecheck.bounds.rate import Rate

from . import logarithms
from .__main__ import SETS, measured
from .case import Case

RUNS, SAMPLES, SEED = 200, 5, 1
CASES = {
    "first": [*SETS["first"], *logarithms.FIRST],
    "held-out": [*SETS["held-out"], *logarithms.HELD_OUT],
}


@cache
def samples_of(part: str, index: int) -> tuple[dict, np.ndarray]:
    """Give the checkpoints, and values with the shape (samples, runs, checkpoints)."""
    case = CASES[part][index]
    samples, runs = (1, 1) if case.options.get("exact") else (SAMPLES, RUNS)
    found = measured(case, case.claim, SEED, runs=samples * runs).measured
    assert found is not None
    return dict(found.axes), found.values.reshape(samples, runs, -1)


def is_right(claim: str, case: Case) -> bool:
    """An exponent that is no simple fraction may be off by 0.02, and a ratio's logarithm by 10%."""
    named, true = both = Rate.parse(claim), Rate.parse(case.claim)
    is_simple = any(abs(true.exponent * q - round(true.exponent * q)) < 1e-6 for q in range(1, 7))
    forms = ((r.log_power, r.loglog_power, r.exponential, r.stretch, r.order) for r in both)
    return (
        np.allclose(*forms, atol=1e-3)
        and abs(named.exponent - true.exponent) <= (1e-6 if is_simple else 0.02)
        and (true.speed is None or abs((named.speed or 0) / true.speed - 1) < 0.1)
    )


def _covers(case: Case, axes: dict, samples: np.ndarray, index: int) -> bool | None:
    """Hide the last factor of ten, and foresee what the other samples measured at the end."""
    ((name, n),) = axes.items()
    end, is_exact = (0 if name in ("h", "dt") else -1), len(samples) == 1
    n, samples = np.sort(n), samples[..., np.argsort(n)]
    if (is_seen := abs(np.log10(n / n[end])) > 0.99).sum() < 5 or "optimum" in case.options:
        return None
    others = samples[0] if is_exact else np.concatenate(np.delete(samples, index, 0))
    level = {"median": 0.5}.get(case.options.get("statistic", ""))
    truth = abs(np.quantile(others[:, end], level) if level else others[:, end].mean())
    try:
        result = check_rate({name: n[is_seen]}, samples[index][:, is_seen], **case.options)
        _, low, high = result.predict(**{name: n[end]})
    except ValueError:  # it declined to foresee
        return None
    return bool(low <= truth <= high)


def tries(part: str) -> Iterator[dict]:
    for index, case in enumerate(CASES[part]):
        axes, samples = samples_of(part, index)
        for number, sample in enumerate(samples):
            started = time.process_time()
            result: Result = check_rate(axes, sample, **case.options)
            seconds = time.process_time() - started
            yield {
                "case": case.name,
                "kind": "exact" if len(samples) == 1 else "random",
                "rights": [is_right(str(each), case) for each in result.formulas],
                "covers": _covers(case, axes, samples, number),
                "seconds": seconds,
                "reason": result.reason,
            }


def line_of(rows: list[dict]) -> list[object]:
    alone = [row["rights"][0] for row in rows if len(row["rights"]) == 1]
    covers = [row["covers"] for row in rows if row["covers"] is not None]
    return [
        len(rows),
        f"{np.mean([row['rights'][:1] == [True] for row in rows]):.0%}",
        f"{np.mean([any(row['rights']) for row in rows]):.0%}",
        f"{np.mean([not row['rights'] for row in rows]):.0%}",
        f"{alone.count(False)} of {len(alone)}",
        f"{np.mean(covers):.0%} of {len(covers)}",
        f"{1e3 * np.median([row['seconds'] for row in rows]):.0f} ms",
    ]


def main() -> None:
    header = "Set | Tries | First is right | Listed | No formula | Alone, wrong | Covered | Time"
    print(f"| {header} |\n{'|---' * 8}|")
    for part in CASES:
        rows = list(tries(part))
        for kind in ("random", "exact"):
            cells = [f"{part}, {kind}", *line_of([row for row in rows if row["kind"] == kind])]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)


if __name__ == "__main__":
    main()
