"""Remembering the call that made a result, so that its page can say how to repeat it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial, wraps
from os import PathLike
from typing import Any, ParamSpec, TypeVar

import numpy as np

from .core.watching import watched
from .result import Result

Arguments = ParamSpec("Arguments")
Found = TypeVar("Found", bound=Result)


def remembering_call(entry: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    @wraps(entry)
    def remembering(*args: Arguments.args, **options: Arguments.kwargs) -> Found:
        call = f"{entry.__name__}({_listed(args, options)})"
        return replace(entry(*args, **options), command=call)

    return watched(remembering)


def _listed(args: Any, options: Mapping[str, Any]) -> str:
    named = (f"{name}={_written(value)}" for name, value in options.items())
    return ", ".join([*map(_written, args), *named])


def _written(value: Any) -> str:
    """As it would be typed. What cannot be, such as a table, is named in angle brackets."""
    if isinstance(value, partial):
        return f"partial({_listed([value.func, *value.args], value.keywords)})"
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key!r}: {_written(each)}' for key, each in value.items())}}}"
    if isinstance(value, list | tuple) and len(value) <= 100:
        return ("[{}]" if isinstance(value, list) else "({})").format(_listed(value, {}))
    if isinstance(value, np.ndarray | np.generic) and value.ndim <= 1 and value.size <= 100:
        return _written(value.tolist())
    if value is None or isinstance(value, str | int | float | range):
        return repr(value)
    if isinstance(value, PathLike):
        return repr(str(value))
    return getattr(value, "__name__", f"<{type(value).__name__}>")
