"""Gathering the results of a test run, comparing them with a baseline, and writing the report."""

import shlex
import time
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pytest

from ..checks.thresholds import NIGHTLY_ERROR_BUDGET
from ..claims.baseline import changes_of, compare, load_baseline
from ..claims.records import id_of, outcome_of, record_of
from ..core.paths import without_folders
from ..core.provenance import environment
from ..core.stored import ClaimRecord, Provenance, Results, family_of
from ..core.verdict import Cause
from ..report.overview import baseline_text, change_text, headline
from ..report.write import check_report_folder, write_report
from ..result import Result, undecided

PROFILE = "pytest"


def _error_of(call: pytest.CallInfo[None]) -> BaseException:
    return call.excinfo.value if call.excinfo else AssertionError("it was expected to fail")


class Gathering:
    """Under xdist, each worker sends its records with its reports, and the controller writes."""

    def __init__(
        self, config: pytest.Config, out: Path | None, baseline: Path | None, key: Any
    ) -> None:
        self._out = None if hasattr(config, "workerinput") else out and out.absolute()
        self._file, self._key, self._started = baseline, key, time.monotonic()
        self._baseline = baseline and load_baseline(baseline, PROFILE)
        self._pinned = (
            {claim.id: claim for claim in self._baseline.claims} if self._baseline else {}
        )
        self._alpha = NIGHTLY_ERROR_BUDGET / max(1, len(self._pinned))
        self._records: dict[str, ClaimRecord] = {}
        self._lines: list[str] = []
        if self._out:
            check_report_folder(self._out, [])

    def _records_of(self, item: pytest.Item, error: BaseException | None) -> list[ClaimRecord]:
        """A test that passes has expected what it got, be that a violation."""
        file, _, test = (node := without_folders(item.nodeid)).partition("::")
        groups = (group for each in item.stash[self._key] for group in each.groups.values())
        found: list[Result] = [each for each in groups if each.verdict]
        if error and all(found):  # no verdict explains the failure, which must not look green
            cause = f"The test failed with {type(error).__name__}: {str(error)[:300]}"
            found.append(replace(undecided(Cause.ERROR, "crashed", error=cause), verdict=None))
        records = []
        for number, result in enumerate(found, start=1):
            name = test.replace("::", ".") + f".{number}" * (number > 1)
            identifier = id_of(file.removesuffix(".py").replace("/", "-"), name)
            about: dict[str, Any] = {"command": shlex.join(["pytest", node])}
            about |= {"verdict": outcome_of(result)} if error else {"expected": result.verdict}
            records.append(record_of(result, identifier, file, **about))
        return records

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if call.when == "call" or (call.when == "setup" and report.failed):
            records = self._records_of(item, _error_of(call) if report.failed else None)
            vars(report)["ratecheck"] = [record.model_dump_json() for record in records]
            moved = [
                f"{record.id} is {change_text(change)}. {change.words}"
                for record in records
                if record.id in self._pinned
                for change in changes_of(record, self._pinned[record.id], self._alpha)
            ]
            if moved and report.passed:
                report.outcome, report.longrepr = "failed", "\n".join(moved)
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        for text in vars(report).get("ratecheck", ()):
            record = ClaimRecord.model_validate_json(text)
            # Parameters that differ only in their folders share an id, and a failure must stay.
            if self._records.setdefault(record.id, record).status == "as expected":
                self._records[record.id] = record

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if hasattr(session.config, "workerinput"):
            return
        try:
            self._lines = self._finish(session.config.getoption("numprocesses", None) or 1)
        except (OSError, ValueError) as error:
            self._lines, session.exitstatus = [str(error)], pytest.ExitCode.USAGE_ERROR

    def _finish(self, jobs: int) -> list[str]:
        claims = [self._records[identifier] for identifier in sorted(self._records)]
        if not claims:
            return ["No test made a result with a verdict, so there is nothing to report."]
        if self._baseline and not self._records.keys() & self._pinned.keys():
            raise ValueError(f"{self._file} holds none of these tests, so nothing was compared")
        run = {"profile": PROFILE, "seed": 0, "alpha": self._alpha, "evaluations": 0, "jobs": jobs}
        run["seconds"] = round(time.monotonic() - self._started, 1)
        families = {family_of(claim.id): claim.source for claim in claims}
        provenance = Provenance.model_validate(run | environment())
        results = Results(provenance=provenance, families=families, claims=claims)
        if self._baseline and self._file:
            comparison = compare(results, self._baseline, without_folders(self._file.as_posix()))
            results = results.model_copy(update={"comparison": comparison})
        lines = [headline(results), baseline_text(results)]
        if self._out:
            write_report(results, self._out, lambda drawings: [draw() for draw in drawings])
            lines.append(f"Report: {self._out / 'index.html'}")
        return [*filter(None, lines)]

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        terminalreporter.section("ratecheck")
        for line in self._lines:
            terminalreporter.line(line)
