"""results.json: all that a report is drawn from. docs/report.md describes the format."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    StringConstraints,
    ValidationError,
    computed_field,
    model_validator,
)

from .figure import Panel, Table
from .runs import Curve
from .sharpness import Sharpness
from .verdict import Verdict

FORMAT = 1
MAX_BYTES = 200_000_000
FARTHEST = 100  # the factor between a bound and its measurement beyond which a pass is weak
MANIFEST = ".ratecheck-files"  # in a folder, the checksums of the files that ratecheck wrote
# Ids become file names, anchors and shell words.
ID_PATTERN = r"^[A-Za-z0-9][A-Za-z0-9_-]*(/[A-Za-z0-9][A-Za-z0-9_.-]*)+$"

Id = Annotated[str, StringConstraints(pattern=ID_PATTERN, max_length=120)]
Outcome = Verdict | Literal["error"]
Origin = Literal["theorem", "replication", "description"]
Status = Literal["as expected", "inconclusive", "unexpected", "error"]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, ser_json_inf_nan="null")


class StoredCurve(Record):
    statistic: str
    runs: int
    n: list[FiniteFloat]
    logs: list[FiniteFloat]
    covariance: list[list[FiniteFloat]]
    beyond: FiniteFloat | None = None

    @classmethod
    def of(cls, curve: Curve) -> "StoredCurve | None":
        """Store a curve, or give None if it is not finite, which JSON cannot hold."""
        if not all(np.isfinite(part).all() for part in (curve.n, curve.logs, curve.covariance)):
            return None
        return cls(
            statistic=curve.statistic,
            runs=curve.runs,
            beyond=curve.beyond,
            n=curve.n.tolist(),
            logs=curve.logs.tolist(),
            covariance=[[float(f"{value:.6g}") for value in row] for row in curve.covariance],
        )

    @model_validator(mode="after")
    def _lengths_agree(self) -> "StoredCurve":
        lengths = {len(part) for part in (self.n, self.logs, self.covariance, *self.covariance)}
        if lengths != {len(self.n)} or not self.n:
            raise ValueError("a curve needs a log, and a row and column of covariances, for each n")
        return self


class PartRecord(Record):
    """The result along one axis, of a rate in several parameters."""

    verdict: Verdict | None
    slope: float | None = None
    interval: tuple[float, float] | None = None
    curve: StoredCurve | None = None


@dataclass(frozen=True)
class Erratum:
    """A published statement that a proof, a counter-example or its own experiment shows false."""

    printed: str
    right: str
    why: str


@dataclass(frozen=True)
class NotReproduced:
    """A published finding that our runs do not repeat, with other data or our own rebuilding."""

    reported: str
    found: str
    differed: str


class ClaimRecord(Record):
    """A claim and its result, as they are stored."""

    id: Id
    kind: str
    statement: str
    source: str
    expected: Verdict
    verdict: Outcome
    reason: str
    control: Outcome | None = None  # a test, or a benchmark's growth, has none
    control_statement: str = ""
    control_reason: str = ""
    confirmation: Outcome | None = None
    rate: str | None = None
    slope: float | None = None
    interval: tuple[float, float] | None = None
    window: tuple[float, float] | None = None
    curve: StoredCurve | None = None
    panels: list[Panel] = []
    cause: str | None = None
    ground: str | None = None
    excess: tuple[float, float] | None = None
    constant: float | None = None
    worst: dict[str, Any] = {}
    ran: list[str] = []  # each algorithm and its problem
    failed_runs: int = 0
    parts: dict[str, PartRecord] = {}
    sharpness: Sharpness | None = None
    useless: dict[str, Outcome] = {}  # the check's verdict on each algorithm that learns nothing
    finding: Erratum | NotReproduced | None = None
    replaces: list[Id] = []
    origin: Origin | None = None
    command: str | None = None  # that repeats it, if that is not `ratecheck verify`
    is_open_ended: bool = False  # it ran until decided, so its range may differ each time

    @model_validator(mode="after")
    def _interval_has_a_slope(self) -> "ClaimRecord":
        if self.interval and self.slope is None:
            raise ValueError("a claim with an interval needs a slope")
        return self

    @property
    def control_is_caught(self) -> bool:
        is_erratum = self.expected == Verdict.VIOLATED
        return self.control == (Verdict.CONSISTENT if is_erratum else Verdict.VIOLATED)

    @computed_field
    @property
    def weak(self) -> list[str]:
        """Why a pass says little. It is empty for a claim that is not weak, or did not pass."""
        if self.verdict != Verdict.CONSISTENT:
            return []
        passing = [name for name, verdict in self.useless.items() if verdict == Verdict.CONSISTENT]
        reasons = [f"The same check passes with {' and with '.join(passing)}."] if passing else []
        sharpness = self.sharpness
        if sharpness and sharpness.kind == "factor" and (sharpness.value or math.inf) > FARTHEST:
            reasons.append(f"The bound is over {FARTHEST} times away from the measurement.")
        return reasons

    @property
    def status(self) -> Status:
        if self.verdict == "error":
            return "error"
        if self.verdict == Verdict.INCONCLUSIVE:
            was_foreseen = self.expected == self.verdict and (
                self.control_is_caught or not self.control
            )
            return "as expected" if was_foreseen else "inconclusive"
        is_opposite = (self.verdict == Verdict.VIOLATED) != (self.expected == Verdict.VIOLATED)
        return "unexpected" if is_opposite else "as expected"


class ExhibitRecord(Record):
    id: Id
    title: str
    caption: str
    panels: list[Panel] = []
    table: Table | None = None
    error: str | None = None


class Provenance(Record):
    created: Annotated[str, StringConstraints(pattern=r"^\d{4}-\d\d-\d\d")]
    profile: Literal["quick", "nightly", "pytest"]
    seed: int
    alpha: Annotated[float, Field(gt=0, lt=1)]
    seconds: float
    evaluations: float
    jobs: int
    platform: str
    code: str
    versions: dict[str, str]
    claims_file: str | None = None

    @property
    def night(self) -> str:
        """Give the name of this run in a history and on a site."""
        return f"night-{re.sub('[^0-9]', '', self.created)[:14]}-{self.seed}"


class Change(Record):
    id: Id
    aspect: str  # "slope" or "level"; or "setting", "range" or "runs" if it cannot be compared
    direction: Literal["better", "worse", "different"]
    size: float  # new less old; for the level, of its logarithm
    words: str


class Comparison(Record):
    created: str  # the baseline's
    compared: int
    new: list[Id]
    changes: list[Change]
    file: str | None = None  # the baseline


class MainResult(Record):
    source: str
    words: str
    claims: list[Id]  # that test it, whether or not they ran


class Results(Record):
    format: int = FORMAT
    provenance: Provenance
    families: dict[str, str] = {}  # the first part of an id, and its title
    claims: list[ClaimRecord]
    exhibits: list[ExhibitRecord] = []
    main_results: list[MainResult] = []
    comparison: Comparison | None = None

    @property
    def changes(self) -> list[Change]:
        """A claim that crashed counts as an error, and not as a change too."""
        crashed = {claim.id for claim in self.claims if claim.status == "error"}
        found = self.comparison.changes if self.comparison else []
        return [change for change in found if change.id not in crashed]

    def changes_of(self, identifier: str) -> list[Change]:
        return [change for change in self.changes if change.id == identifier]

    @property
    def crashed(self) -> list[ExhibitRecord]:
        return [exhibit for exhibit in self.exhibits if exhibit.error]

    def exit_code(self, strict: bool) -> int:
        statuses = {claim.status for claim in self.claims}
        if "unexpected" in statuses or self.changes:
            return 1
        if "error" in statuses or self.crashed:
            return 2
        return 3 if strict and "inconclusive" in statuses else 0


def family_of(identifier: str) -> str:
    return identifier.partition("/")[0]


def file_stem(identifier: str) -> str:
    return identifier.replace("/", "+")


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise FloatingPointError(text)
    return value


def load_results(path: Path) -> Results:
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is larger than {MAX_BYTES // 10**6} MB, so it is no results file")
    try:
        stored = json.loads(path.read_bytes(), parse_float=_finite, parse_constant=_finite)
    except FloatingPointError as error:
        raise ValueError(f"{path} is damaged: it holds {error}, which is not finite") from None
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is not JSON: {error}") from None
    version = stored.get("format") if isinstance(stored, dict) else None
    if type(version) is not int or version < 1:
        raise ValueError(f"{path} is not a ratecheck results file: it has no format number")
    if version > FORMAT:
        raise ValueError(
            f"{path} has format {version}, and this ratecheck reads up to format {FORMAT}: upgrade"
        )
    try:
        return Results.model_validate(stored)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        raise ValueError(f"{path} is damaged at {place}: {first['msg']}") from None


def holds_results(path: Path) -> bool:
    try:
        load_results(path)
    except (OSError, ValueError):
        return False
    return True
