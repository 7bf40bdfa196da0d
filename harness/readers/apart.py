"""Nothing is pooled that the files tell apart. Where it might be either, the user is asked."""

import re
import shlex
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..checks.thresholds import MIN_RUNS
from .kinds import kinds_of
from .records import Choices, Records

FILE_PATTERN, RUN_PATTERN = PATTERNS = "file-pattern", "run-pattern"
_TYPED = re.compile(r"[^\W\d]\D*|-?(0\.0*)?\d\.?\d{0,2}0*(\.0)?(e[-+]?\d+)?")  # and not measured


def split_by_patterns(parts: list[Records], patterns: Collection[str]) -> list[Records]:
    if FILE_PATTERN in patterns:
        kinds = kinds_of({part.source for part in parts})
        parts = [_within(part, kinds[part.source]) for part in parts]
    if RUN_PATTERN not in patterns:
        return parts
    if unnamed := [part.source for part in parts if part.runs is None]:
        raise ValueError(f"{unnamed[0]} has no column of runs for --by run-pattern: give --run")
    kinds, split = kinds_of(_run_names(parts)), []
    for part in parts:
        rows = np.array([kinds[str(name)] for name in part.runs.categories])[part.runs.codes]
        for kind in pd.unique(rows):
            kept = part.where(rows == kind)
            split.append(_within(replace(kept, runs=kept.runs.remove_unused_categories()), kind))
    return split


def _within(part: Records, kind: str) -> Records:
    return replace(part, group=", ".join(dict.fromkeys(filter(None, [part.group, kind]))))


def _run_names(parts: list[Records]) -> set[str]:
    return {str(name) for part in parts if part.runs is not None for name in part.runs.categories}


def refuse_unlike_runs(parts: list[Records], run: Any, choices: Choices, notes: list[str]) -> None:
    """`run` numbers the run of each row, across all the parts. With --by, it is only noted."""
    if any(part.unused is None for part in parts):
        return
    is_named = bool(choices.run) or all(p.runs is not None and not p.has_local_runs for p in parts)
    shared = [
        name for name in parts[0].unused or () if all(name in (p.unused or ()) for p in parts)
    ]
    found = {name: _values_of_setting(name, parts, run, is_named) for name in shared}
    # A setting that each file holds explains their names too.
    if not (choices.run or any(len(values) > 1 for values in found.values())):
        found[FILE_PATTERN] = _kinds_of_files(parts, is_named)
        found[RUN_PATTERN] = {*kinds_of(_run_names(parts)).values()}
    found = {by: kinds for by, kinds in found.items() if len(kinds) > 1}
    found = {by: kinds for by, kinds in found.items() if by not in choices.patterns}
    if not found or choices.by == "none":
        return
    subjects = {FILE_PATTERN: "the files' names", RUN_PATTERN: "the runs' names"}
    differences = ", and in ".join(
        f"{subjects.get(by, f'the column {by!r}')} (such as {' and '.join(sorted(kinds)[:2])})"
        for by, kinds in found.items()
    )
    grouped = [*parts[0].grouped_by, *choices.patterns]
    remedy = f"Give --by {shlex.quote(','.join([*grouped, *found]))} for a slope of each kind"
    # A column that is called run says that its names are those of runs, however unlike they are.
    are_declared = found == {RUN_PATTERN: _run_names(parts)} and not parts[0].are_runs_guessed
    if choices.by or are_declared:
        notes.append(f"Runs that differ in {differences} were pooled. {remedy}.")
        return
    raise ValueError(
        f"{parts[0].source}: the runs differ in {differences}. {remedy}, or --by "
        f"{shlex.quote(','.join(grouped) or 'none')} if they are all runs of one thing."
    )


def _kinds_of_files(parts: list[Records], is_named: bool) -> set[str]:
    files = {part.source for part in parts}
    kinds = {*kinds_of(files).values()}
    # Files that share out named runs among them may be called anything.
    are_shares = is_named and len(_run_names(parts)) == sum(len(p.runs.categories) for p in parts)
    return set() if are_shares and 2 * len(kinds) > len(files) else kinds


def _values_of_setting(name: str, parts: list[Records], run: Any, is_named: bool) -> set[str]:
    """A column is a setting if it stays the same along each run, and differs between runs."""
    cells = pd.api.types.union_categoricals([(part.unused or {})[name] for part in parts])
    n = np.concatenate([part.n for part in parts])
    rows = pd.DataFrame({"run": run, "n": n, "label": cells.codes})
    pairs = rows.drop_duplicates(["run", "label"])
    if not pairs["run"].is_unique:
        return set()
    values = {str(cells.categories[code]) for code in pairs["label"].unique()}
    is_shared = 2 * len(values) <= len(pairs)
    if len(pairs) == len(rows):  # each row is a run, so the column may only restate n
        is_setting = is_shared and not rows.drop_duplicates(["n", "label"])["n"].is_unique
    else:
        is_setting = is_shared or not is_named or _were_chosen(values)
    return values if is_setting else set()


def _were_chosen(values: set[str]) -> bool:
    """A value for each run is a setting only if someone typed it. A start time is none."""
    is_few = len(values) < MIN_RUNS and len({*kinds_of(values).values()}) > 1
    return is_few and all(map(_TYPED.fullmatch, values))


def refuse_stray_groups(groups: Mapping[str, list[Records]]) -> None:
    """A line of totals, or a name with a slip in it, would be a group of one row."""
    sizes = {name: sum(len(part.n) for part in parts) for name, parts in groups.items()}
    for name, (part, *_) in groups.items():
        if sizes[name] == 1 < max(sizes.values()) and type(part) is Records:  # and no peer's
            raise ValueError(
                f"{part.source}, line {part.lines[0]}: the group {name!r} has only this row. If it "
                "is a total, or a slip in a name, remove or correct it."
            )
