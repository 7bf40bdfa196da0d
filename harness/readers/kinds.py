"""Which part of a file's or a run's name only numbers the run, and which part tells kinds apart."""

import itertools
import re
from collections import Counter
from collections.abc import Collection

from ..checks.thresholds import MIN_RUNS
from .names import RUN_NUMBER

_DECIMAL = r"(?<![\d.])\d+(?:\.\d+(?:e[-+]?\d+)?|e[-+]\d+)"
_WORD = re.compile(rf"((?:{_DECIMAL}|[^\W_]|[=*])+)")
_CLOCK = r"\d\d[-:]?\d\d(?:[-:]?\d\d)?"
_STAMP = re.compile(rf"20\d\d-?[01]\d-?[0-3]\d(?:[T_ -]?{_CLOCK})?|[A-Z][a-z]{{2}}\d\d_{_CLOCK}")


def kinds_of(names: Collection[str]) -> dict[str, str]:
    """Each name, with stars for the numbers, dates and ids of runs."""
    starred = {name: _STAMP.sub("*", RUN_NUMBER.sub(r"\1*", name)) for name in names}
    pieces = {name: _WORD.split(text) for name, text in starred.items()}
    for _, alike in itertools.groupby(sorted(pieces.values(), key=len), key=len):
        _star_ids([*alike])
    return {name: "".join(each) for name, each in pieces.items()}


def _star_ids(names: list[list[str]]) -> None:
    """Each name is as many pieces, of which every other is a word."""
    for place in range(len(names[0]) - 2, 0, -2):
        words = Counter(name[place] for name in names)
        # Once names repeat, the runs' numbers are found, and any other number is a setting.
        is_numbered = len({*map(tuple, names)}) < len(names)
        is_starred = any("*" in "".join(name) for name in names)
        if (_count(words) and not is_numbered) or _are_ids(words, is_starred):
            for name in names:
                name[place] = "*"


def _count(words: Collection[str]) -> bool:
    """As 1, 2, 3 do and 32, 64 do not. Many whole numbers are seeds, whatever they are."""
    if len(words) < 2 or not all(word.isdecimal() and len(word) < 40 for word in words):
        return False
    numbers = [*map(int, words)]
    return len(numbers) >= MIN_RUNS or max(numbers) - min(numbers) < len(numbers)


def _are_ids(words: Counter[str], is_starred: bool) -> bool:
    """Many words that hardly repeat. Without a digit or a run's number, they may be algorithms."""
    if len(words) < max(MIN_RUNS, words.total() / 2 + 1):
        return False
    if all(re.search(r"=|\d\.\d|\de[-+]\d", word) for word in words):
        return False
    return is_starred or any(re.search(r"\d", word) for word in words)
