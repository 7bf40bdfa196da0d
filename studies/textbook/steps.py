"""What a verdict costs, in steps of the user's function. `make steps` runs it."""

import argparse
import fnmatch
import json
import math
import tempfile
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from pathlib import Path
from statistics import geometric_mean

import numpy as np

from .__main__ import SETS, Row, measured
from .case import TO_ZERO, Case

SECONDS = 12
CASES = {
    f"{name}/{case.name}": case
    for name in ("first", "held-out", "axes")
    for case in SETS[name]
    if not {"exact", "asymptotic"} & case.options.keys()  # version 0.2.0 lacks the second
}


def size_of(axis: str, x: np.ndarray | float) -> np.ndarray:
    return np.maximum(x, 1 / np.asarray(x)) if axis in TO_ZERO else np.asarray(x)


def counting(run: Callable, axes: list[str], tally: Path) -> Callable:
    """Count in the workers, so that no call escapes, whatever it was made for."""

    @wraps(run, updated=())
    def counted(**arguments: object) -> object:
        sizes = [np.max(size_of(axis, arguments[axis])) for axis in axes]
        with tally.open("a", encoding="utf-8") as file:
            print(math.prod(map(float, sizes)), file=file)
        return run(**arguments)

    return counted


def cost_of(case: Case, claim: str, seed: int, jobs: int | None) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        tally = Path(folder, "steps")
        own = replace(case, run=counting(case.run, list(case.over), tally))
        result = measured(own, claim, seed, seconds=SECONDS, fresh=True, jobs=jobs)
        steps = math.fsum(map(float, tally.read_text(encoding="utf-8").split()))
    return {"claim": claim, "verdict": result.verdict, "cause": result.cause, "steps": steps}


def limit_of(case: Case, is_false: bool) -> float:
    """Give the steps of Wald's test on a known pure power, from the range's end and one point."""
    runs = measured(case, case.claim, 0, runs=100).measured
    assert runs is not None
    order = np.argsort(sizes := size_of(runs.axis, runs.n))
    sizes, values = sizes[order], runs.values[:, order]
    with np.errstate(all="ignore"):
        relative, lever = values / values.mean(axis=0), np.log(sizes[-1] / sizes)
        spread = relative.std(axis=0) * np.sqrt(sizes)
        doubt = (spread + spread[-1]) ** 2
        if case.along:
            doubt = np.fmin(doubt, np.var(relative - relative[:, -1:], axis=0) * sizes[-1])
        gap, error = (0.25, 0.01) if is_false else (0.1, 0.05)
        steps = 2 * math.log(1 / error) * np.fmin.reduce((doubt / lever**2)[:-1]) / gap**2
    return float(np.fmax(steps, sizes[-1]))


def measure(name: str, seeds: list[int], jobs: int | None) -> list[Row]:
    """Each seed tries the true claim and a false one. The sides of the false ones take turns."""
    case, rows = CASES[name], []
    false = next(iter(case.false.values()))
    kind = "Several axes" if len(case.over) > 1 else "A path" if case.along else "A call for each n"
    for seed in seeds:
        for is_false, claim in enumerate([case.claim, false[(seed + len(name)) % len(false)]]):
            about = {"case": name, "kind": kind, "seed": seed, "is_false": bool(is_false)}
            rows.append(about | cost_of(case, claim, seed, jobs))
    return rows


def _is_right(row: Row) -> bool:
    return row["verdict"] == ("violated" if row["is_false"] else "consistent")


def _tally(rows: list[Row]) -> str:
    right = sum(map(_is_right, rows))
    return f"{right}, {sum(row['verdict'] != 'inconclusive' for row in rows) - right}"


def table(rows: list[Row], earlier: list[Row]) -> str:
    """Compare geometric means. An undecided try counts with the steps that it had taken."""
    before = {(row["case"], row["seed"], row["is_false"]): row for row in earlier}
    lines = ["| Function | Claims | Tries | Times fewer steps | Right, wrong | Before | Limit |"]
    lines.append("|---" * 7 + "|")
    for kind, is_false in sorted({(row["kind"], row["is_false"]) for row in rows}):
        own = [row for row in rows if (row["kind"], row["is_false"]) == (kind, is_false)]
        old = [before[row["case"], row["seed"], is_false] for row in own]
        steps, cases = geometric_mean(row["steps"] for row in old), {row["case"] for row in own}
        saved, limit = steps / geometric_mean(row["steps"] for row in own), "–"
        if all(len(CASES[name].over) == 1 for name in cases):
            limit = f"{steps / geometric_mean(limit_of(CASES[k], is_false) for k in cases):.0f}"
        cells = kind, "false" if is_false else "true", len(own), f"{saved:.1f}"
        lines.append(f"| {' | '.join(map(str, [*cells, _tally(own), _tally(old), limit]))} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="a file of JSON lines, which is resumed")
    parser.add_argument("--cases", default="*", help="a glob over SET/NAME")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--jobs", type=int)
    parser.add_argument("--beside", type=Path, help="the log of another version, to compare with")
    options = parser.parse_args()

    def read(log: Path) -> list[Row]:
        return [*map(json.loads, log.read_text(encoding="utf-8").splitlines())]

    options.log.touch()
    for name in fnmatch.filter(CASES, options.cases):
        done = {row["seed"] for row in read(options.log) if row["case"] == name}
        rows = measure(name, [seed for seed in options.seeds if seed not in done], options.jobs)
        with options.log.open("a", encoding="utf-8") as log:
            log.writelines(json.dumps(row) + "\n" for row in rows)
    if options.beside:
        print(table(read(options.log), read(options.beside)))


if __name__ == "__main__":
    main()
