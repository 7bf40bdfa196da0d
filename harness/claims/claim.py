"""Claims and exhibits, as data."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol, get_args, runtime_checkable

from ..core.figure import Panel, Table
from ..core.stored import ID_PATTERN, ClaimRecord, Erratum, NotReproduced, Origin
from ..core.verdict import Verdict
from ..result import Result
from ..runner.evidence import Evidence
from ..runner.experiment import Experiment, Measure
from .looks import Look
from .null_algorithms import blind


class Check(Protocol):
    kind: ClassVar[str]

    @property
    def measures(self) -> Sequence[Measure]: ...

    def judge(self, evidence: Evidence, look: Look) -> Result: ...


@runtime_checkable
class HasSubject(Protocol):
    """A check that can be made of another algorithm's runs."""

    @property
    def subject(self) -> Measure: ...

    def about(self, subject: Measure) -> Check: ...


@dataclass(frozen=True)
class Control:
    """What the check must find violated; or, for an erratum, the corrected form."""

    statement: str
    check: Check


@dataclass(frozen=True, eq=False)
class Claim:
    """A statement, with the check that holds it against runs.

    Attributes:
        expected: "violated" for an erratum, or for a finding that was not reproduced.
        nightly: it is left out of the quick profile.
        finding: which of those two it is, in words that could be sent to the author.
        useless: by a name such as "random queries", the measure of an algorithm that learns
            nothing. If the check passes with one of them, the claim is weak. Where an algorithm
            runs on a built-in problem, a random one and one that never moves are the default.
        replaces: ids of earlier releases, which go on selecting this claim.
        origin: "theorem", "replication" of an experiment, or one's own "description" of the data.
    """

    id: str
    statement: str
    source: str
    check: Check
    control: Control
    expected: str = Verdict.CONSISTENT
    nightly: bool = False
    finding: Erratum | NotReproduced | None = None
    useless: Mapping[str, Measure] | None = None
    replaces: Sequence[str] = ()
    origin: Origin | None = None

    def __post_init__(self) -> None:
        if not re.fullmatch(ID_PATTERN, self.id) or len(self.id) > 120:
            raise ValueError(
                f"the id {self.id!r} must look like family/name, in letters, digits and . _ -"
            )
        if self.expected not in list(Verdict):
            raise ValueError(f"{self.id}: expected must be one of {', '.join(Verdict)}")
        if self.origin not in (None, *get_args(Origin)):
            raise ValueError(f"{self.id}: origin must be one of {', '.join(get_args(Origin))}")
        if self.finding and self.expected != Verdict.VIOLATED:
            raise ValueError(f'{self.id}: a claim with a finding needs expected="violated"')
        if not all(isinstance(each, Measure) for each in (self.useless or {}).values()):
            raise ValueError(f"{self.id}: useless must map each name to a measure")
        if not isinstance(self.control, Control):
            raise ValueError(f"{self.id}: the control must be a Control(statement, check)")
        for check in (self.check, self.control.check):
            if not hasattr(check, "judge"):
                raise ValueError(f"{self.id}: {check!r:.40} is no check, such as FollowsRate(...)")
            if not (check.measures and all(isinstance(m, Measure) for m in check.measures)):
                raise ValueError(f'{self.id}: a check needs a measure, such as experiment["error"]')

    @cached_property
    def useless_checks(self) -> dict[str, Check]:
        """Give the claim's check, with each useless algorithm in the place of its own."""
        if self.expected == Verdict.VIOLATED or not isinstance(self.check, HasSubject):
            return {}
        useless = blind(self.check.subject) if self.useless is None else self.useless
        return {name: self.check.about(measure) for name, measure in useless.items()}

    @property
    def checks(self) -> list[Check]:
        return [self.check, self.control.check, *self.useless_checks.values()]

    @property
    def experiments(self) -> list[Experiment]:
        return [measure.experiment for check in self.checks for measure in check.measures]


@dataclass(frozen=True, eq=False)
class Exhibit:
    """A table or figure made from several experiments, or from those `claims` that were judged."""

    id: str
    title: str
    caption: str
    build: Callable[[Evidence, Mapping[str, ClaimRecord]], Table | list[Panel]]
    experiments: Sequence[Experiment] = ()
    claims: Sequence[Claim] = ()
    nightly_experiments: Sequence[Experiment] = ()  # more, for that profile alone
    leads: bool = False  # it comes before the others in the report
