"""A result as it may be published, which names no folder of the machine that made it."""

from dataclasses import replace
from pathlib import PurePath
from typing import Any

from .core.paths import without_folders
from .core.remarks import Remark
from .result import Result

_TEXTS = ("command", "name", "algorithm", "problem", "notes", "worst", "details", "members")


def for_publishing(result: Result) -> Result:
    return replace(result, **{name: _cleaned(getattr(result, name)) for name in _TEXTS})


def _cleaned(value: Any) -> Any:
    if isinstance(value, str | PurePath):
        return without_folders(str(value))
    if isinstance(value, Result):
        return for_publishing(value)
    if isinstance(value, Remark):
        return value._replace(numbers=_cleaned(value.numbers))
    if type(value) is dict:
        return {key: _cleaned(each) for key, each in value.items()}
    return type(value)(map(_cleaned, value)) if type(value) in (list, tuple) else value
