"""How often the verdicts are right on textbook algorithms. `make textbook` runs it."""

import argparse
import fnmatch
import json
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ratecheck import Result, check_rate, measure_rate

from . import (
    approximation,
    bandits,
    estimators,
    for_all,
    for_all_held_out,
    further,
    further_exact,
    held_out,
    numerics,
    sampling,
    several_axes,
)
from .case import Case
from .mistakes import mistaken

_FIRST = (estimators, approximation, bandits, sampling, numerics, further, further_exact)
SETS = {
    "first": [case for module in _FIRST for case in module.CASES],
    "held-out": held_out.CASES,
    "axes": several_axes.CASES,
    "for-all": for_all.CASES,
    "for-all-held-out": for_all_held_out.CASES,
}
FIRST_TRY, GIVEN_RUNS, SECONDS = 50, (12, 50, 200), 10
Row = dict[str, Any]


def claims_of(case: Case) -> list[tuple[float | str, str]]:
    """Each claim, after the amount by which it is wrong."""
    return [(0, case.claim), *((by, c) for by, claims in case.false.items() for c in claims)]


def measured(case: Case, claim: str, seed: int, **effort: Any) -> Result:
    return measure_rate(
        case.run, case.over, claim, along=case.along, seed=seed, **case.options, **effort
    )


def row(mode: str, by: float | str, claim: str, result: Result, **more: Any) -> Row:
    more["failing"] = [
        name.removeprefix("1-") for name, part in result.parts.items() if part.verdict == "violated"
    ]
    found = {"verdict": result.verdict, "cause": result.cause, "runs": result.runs}
    return {"mode": mode, "by": by, "claim": claim, **found, "reason": result.reason, **more}


def questions(case: Case, seeds: list[int]) -> Iterator[tuple]:
    """Cut one long sample into one for each seed, and ask about its first 12, 50 and 200 runs."""
    is_exact = case.options.get("exact", False)
    size, samples = (1, 1) if is_exact else (GIVEN_RUNS[-1], len(seeds))
    runs = measured(case, case.claim, seeds[0], runs=size * samples).measured
    assert runs is not None
    counts = [1] if is_exact else GIVEN_RUNS[-1 if len(case.over) > 1 else 0 :]
    for sample in runs.values.reshape(samples, size, *runs.values.shape[1:]):
        for count in counts:
            mode, values = "exact" if is_exact else f"{count} runs", sample[:count]
            for by, claim in claims_of(case):
                yield mode, by, claim, runs.axes, values
            for name, spoilt in mistaken(case, runs.n, values) if count == GIVEN_RUNS[-1] else ():
                yield "mistakes, 200 runs", name, case.claim, runs.axes, spoilt


def as_given(case: Case, seeds: list[int]) -> Iterator[Row]:
    for mode, by, claim, axes, values in questions(case, seeds):
        yield row(mode, by, claim, check_rate(axes, values, claim, **case.options))


def until_decided(case: Case, seeds: list[int]) -> Iterator[Row]:
    """To save time, each seed tries one side of each false claim, and the sides take turns."""
    seconds = SECONDS * (len(case.over) + 3 * ("worst" in case.options))
    for seed in seeds:
        turn = seed + len(case.name)
        chosen = [(by, claims[turn % len(claims)]) for by, claims in case.false.items() if claims]
        for by, claim in [(0, case.claim), *chosen]:
            started = time.monotonic()
            own = replace(case, run=case.false_run) if by and case.false_run else case
            result = measured(own, claim, seed, seconds=seconds, fresh=True)
            yield row("decided", by, claim, result, seconds=round(time.monotonic() - started, 1))


def advice(case: Case, seeds: list[int]) -> Iterator[Row]:
    """Does a second try decide, if it follows what the first one advised?"""
    if len(case.over) > 1:
        return
    ((axis, given),) = case.over.items()
    for by, claim in [(by, claim) for by, claim in claims_of(case) if by != 0.1]:
        first = measured(case, claim, seeds[0], runs=FIRST_TRY)
        advised = first.ground.numbers if first.ground else {}
        if advised.get("is_enough") and (runs := advised["runs"]):
            yield row("advised runs", by, claim, measured(case, claim, seeds[0] + 1000, runs=runs))
        elif first.cause == "drift" and isinstance(given, tuple):
            factor = 10 if given[0] < given[1] else 0.1
            longer = replace(case, over={axis: (given[0] * factor, given[1] * factor)})
            yield row(
                "advised range", by, claim, measured(longer, claim, seeds[0], runs=GIVEN_RUNS[-1])
            )


def table(rows: list[Row]) -> str:
    """Give the shares of right and of wrong verdicts. The rest are inconclusive."""
    lines = ["| Cases | Mode | Claim | Verdicts | Right | Wrong |", "|---" * 6 + "|"]
    for key in dict.fromkeys((row["set"], row["mode"], row["by"]) for row in rows):
        own = [row for row in rows if (row["set"], row["mode"], row["by"]) == key]
        right = sum(map(_is_right, own)) / len(own)
        wrong = sum(row["verdict"] not in (_wanted(row), "inconclusive") for row in own) / len(own)
        cells = [*key[:2], key[2] or "true", len(own), f"{right:.1%}", f"{wrong:.1%}"]
        lines.append(f"| {' | '.join(map(str, cells))} |")
    return "\n".join(lines)


def _wanted(row: Row) -> str:
    return "violated" if row["by"] else "consistent"


def _is_right(row: Row) -> bool:
    """With several axes, a refutation must name the one that is wrong."""
    is_named = not (row["by"] and row["short"]) or row["short"] in row["failing"]
    return row["verdict"] == _wanted(row) and is_named


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="*", help="a glob over SET/NAME")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument("--mode", choices=["given", "decided", "advice"], help="default: all")
    parser.add_argument("--log", type=Path, help="a file to which each verdict is added as JSON")
    options, rows = parser.parse_args(), []
    modes = {"given": as_given, "decided": until_decided, "advice": advice}
    cases = {f"{name}/{case.name}": case for name, cases in SETS.items() for case in cases}
    for mode in [options.mode] if options.mode else modes:
        for name in fnmatch.filter(cases, options.pattern):
            is_for_all = name.startswith("for-all")
            if (
                (mode != "decided")
                if is_for_all
                else (mode != "given" and cases[name].options.get("exact"))
            ):
                continue
            own = [
                {"set": name.partition("/")[0], "case": name, "short": cases[name].short, **each}
                for each in modes[mode](cases[name], options.seeds)
            ]
            misses = Counter(
                f"{each['cause'] or each['verdict'].upper()} on {each['claim']}"
                for each in own
                if not _is_right(each)
            )
            print(
                name, mode, *(f"\n  {count} {what}" for what, count in misses.items()), flush=True
            )
            rows += own
            if options.log:
                with options.log.open("a", encoding="utf-8") as log:
                    log.writelines(json.dumps(each) + "\n" for each in own)
    print(table(rows))


if __name__ == "__main__":
    main()
