"""From a tool's timings to the long table, with one of their parameters as the axis."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import pandas as pd

from ....core.words import counted, listed
from ...names import plain
from ...table import AXIS, STATED, Choices, Table, constant

MIN_SIZES = 3
_NUMBER = re.compile(
    r"(?:([A-Za-z]\w*)[:=])?((?<![\d.])\d+(?:\.\d+)?(?:e[-+]?\d+)?[kM]?(?![A-Za-z]))"
)
CLOCKS = ("cpu_time", "real_time", "cpu", "time")  # which --y may name instead of a benchmark


class Timing(NamedTuple):
    name: str  # of the benchmark, which is the same at all its sizes
    parameters: Mapping[str, str]
    seconds: Sequence[float]  # of each repeat; infinite if it failed


def from_name(name: str, seconds: Sequence[float]) -> Timing:
    """Take each number in a name, such as BM_Sort/size:64, for a parameter."""
    parameters: dict[str, str] = {}

    def hole(match: re.Match[str]) -> str:
        parameters[key := match[1] or f"arg{len(parameters) + 1}"] = match[2]
        return f"{match[0].removesuffix(match[2])}{{{key}}}"

    return Timing(_NUMBER.sub(hole, name), parameters, seconds)


def _size(text: str) -> float:
    factor = {"k": 2**10, "M": 2**20}.get(text[-1:], 1)
    try:
        return float(text[:-1] if factor > 1 else text) * factor
    except ValueError:
        return math.nan


def _axes_of(timings: list[Timing], choices: Choices) -> list[str]:
    """Find the parameters that --x names; or else the number that takes the most values."""
    sizes = {key: {_size(t.parameters.get(key, "")) for t in timings} for key in timings[0][1]}
    counts = {key: len(own) for key, own in sizes.items() if all(0 <= x < math.inf for x in own)}
    if choices.x:
        return choices.x.split(",") if {*choices.x.split(",")} <= counts.keys() else []
    most = [key for key, count in counts.items() if count == max(MIN_SIZES, *counts.values())]
    if len(most) > 1:
        raise ValueError(
            f"in {timings[0].name}, {listed(most)} could each be the size. Give --x with one of "
            "them, or with several and commas."
        )
    return most


def _group_of(timing: Timing, axes: list[str]) -> str:
    name, rest = timing.name, []
    for key, value in timing.parameters.items():
        if f"{{{key}}}" not in name and key not in axes:
            rest.append(f"{key}={value}")
        name = name.replace(f"{{{key}}}", value if key not in axes else key if axes[1:] else "n")
    return ", ".join([name, *rest])


def table_of(source: str, tool: str, timings: list[Timing], choices: Choices) -> Table:
    wanted, by_name = "" if plain(choices.y or "") in CLOCKS else choices.y, defaultdict(list)
    for timing in timings:
        if not wanted or fnmatchcase(_group_of(timing, []), f"*{wanted}*"):
            by_name[timing.name].append(timing)
    axes_by_name = {name: _axes_of(own, choices) for name, own in by_name.items()}
    rows = [
        (_group_of(timing, axes), seconds, *(_size(timing.parameters[key]) for key in axes))
        for name, axes in axes_by_name.items()
        for timing in (by_name[name] if axes else ())
        for seconds in timing.seconds
    ]
    if not rows:
        known = {f"{t.name} ({', '.join(t.parameters) or 'no parameter'})": 0 for t in timings}
        chosen = " that --x and --y name" if wanted or choices.x else ""
        raise ValueError(
            f"{tool} wrote it, but no benchmark{chosen} has {MIN_SIZES} sizes or more. It has "
            f"{listed([*known][:8]) or 'none at all'}"
        )
    used = [axes for axes in axes_by_name.values() if axes]
    frame = pd.DataFrame(rows, columns=["group", "value", "n", *(AXIS + k for k in used[0][1:])])
    frame["group"], frame["run"] = pd.Categorical(frame["group"]), constant("", len(frame))
    frame[STATED + "file"] = constant(source, len(frame))  # another file may be another version
    notes = [f"Read as timings of {tool}, against {listed(dict.fromkeys(a[0] for a in used))}."]
    if skipped := len(axes_by_name) - len(used):
        notes.append(f"It leaves out {counted(skipped, 'benchmark')} with too few sizes.")
    labels = used[0][0] if len(used[0]) > 1 else "n", "time in seconds"
    return Table(source, frame, labels, notes, "rows", is_described=True, is_timing=True)
