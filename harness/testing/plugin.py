"""pytest's hooks. Every test suite loads this file, so it imports nothing that takes time."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import pytest

from ..core.watching import watching

RESULTS = pytest.StashKey[list[Any]]()
MOST_SHOWN = 3


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("ratecheck").addoption
    add("--ratecheck-out", type=Path, metavar="DIR", help="Write a report of the tests' results.")
    add("--ratecheck-baseline", type=Path, metavar="FILE", help="Fail tests whose curve has moved.")


def pytest_configure(config: pytest.Config) -> None:
    out, baseline = config.getoption("ratecheck_out"), config.getoption("ratecheck_baseline")
    if out or baseline:
        from .gathering import Gathering

        try:
            config.pluginmanager.register(Gathering(config, out, baseline, RESULTS))
        except (OSError, ValueError) as error:
            raise pytest.UsageError(f"ratecheck: {error}") from None


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    try:
        with watching(item.stash.setdefault(RESULTS, [])):
            return (yield)
    finally:
        item.stash[RESULTS].clear()  # results hold their runs, and pytest keeps its items


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None, None, None]:
    """pytest cuts a long value short, so a failed assertion gets the whole reasons as notes."""
    try:
        return (yield)
    except AssertionError as error:
        results = item.stash.get(RESULTS, [])
        for result in ([each for each in results if not each] or results[-1:])[-MOST_SHOWN:]:
            if result.reason not in str(error):
                error.add_note(f"\n{result.headline}: {result.reason}")
        raise
