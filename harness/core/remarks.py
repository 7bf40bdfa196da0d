"""What a check has found, as a name and its numbers. `say` turns it into a sentence at the end."""

from collections.abc import Mapping
from string import Formatter
from typing import Any, NamedTuple

from .sentences import SENTENCES
from .words import at_place, listed, number, percent


class Remark(NamedTuple):
    name: str
    numbers: Mapping[str, Any]


def remark(name: str, /, **numbers: Any) -> Remark:
    return Remark(name, numbers)


class _Formatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        own = {"n": number, "share": percent, "list": listed, "place": at_place}
        if format_spec == "side":
            return "upper" if value > 0 else "lower"
        return own[format_spec](value) if format_spec in own else format(value, format_spec)


def note(name: str, /, **numbers: Any) -> str:
    """Say what was done to the runs. Notes are text, since readers and runners add their own."""
    return say(remark(name, **numbers))


def say(found: Remark | None) -> str:
    if found is None:
        return ""
    words = SENTENCES[found.name]
    return (
        words(**found.numbers) if callable(words) else _Formatter().format(words, **found.numbers)
    )
