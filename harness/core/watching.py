"""Whoever wants to see each result that an entry point returns, as the pytest plug-in does."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any, ParamSpec, TypeVar

Arguments = ParamSpec("Arguments")
Found = TypeVar("Found")
_lists: list[list[Any]] = []


@contextmanager
def watching(results: list[Any]) -> Iterator[None]:
    _lists.append(results)
    try:
        yield
    finally:
        _lists.pop()


def watched(entry: Callable[Arguments, Found]) -> Callable[Arguments, Found]:
    @wraps(entry)
    def showing(*args: Arguments.args, **options: Arguments.kwargs) -> Found:
        result = entry(*args, **options)
        for results in _lists[-1:]:
            results.append(result)
        return result

    return showing
