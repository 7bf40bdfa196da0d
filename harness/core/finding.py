"""All that a check found. Users get it as a `Result`, which can also draw and save itself."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self

from .figure import Panel
from .runs import Curve, Runs
from .sharpness import Sharpness
from .standing import Span, Standing
from .verdict import Cause, Verdict, worst

if TYPE_CHECKING:
    import pandas as pd

_FITTED = ("slope", "interval", "window")


@dataclass(frozen=True, repr=False)
class Finding:
    verdict: Verdict | None  # None if nothing was claimed
    reason: str
    slope: float | None = field(default=None, compare=False)
    interval: Span | None = field(default=None, compare=False)
    window: Span | None = field(default=None, compare=False)
    _: KW_ONLY
    cause: Cause | None = None  # set if the verdict is inconclusive
    claim: str | None = None
    runs: int = 0
    algorithm: str | None = None
    problem: str | None = None
    seed: int | None = None
    command: str = field(default="", compare=False)  # that repeats it
    name: str = ""  # within a comparison
    notes: list[str] = field(default_factory=list, compare=False)  # what was done to the runs
    sharpness: Sharpness | None = field(default=None, compare=False)
    orders: list[float] = field(default_factory=list, compare=False)  # of an exact curve
    members: Sequence[Self] = field(default=(), compare=False)  # of a comparison
    standing: Standing | None = field(default=None, compare=False)  # of a member
    parts: Mapping[str, Self] = field(default_factory=dict, compare=False)  # by axis
    wants: str | None = field(default=None, compare=False)  # the axis to lengthen, if any helps
    measured: Runs | None = field(default=None, compare=False)
    curve: Curve | None = field(default=None, compare=False)  # what a baseline compares
    draw: Callable[[], list[Panel]] = field(default=list, compare=False)

    @classmethod
    def of_groups(cls, members: Sequence[Self]) -> Self:
        """One finding for several groups, whose verdict is the worst of theirs."""
        if len(members) == 1:
            return members[0]
        verdict = worst(member.verdict for member in members)
        deciding = next(member for member in members if member.verdict == verdict)
        reason = "\n".join(f"{member.name}: {member.reason}" for member in members)
        return cls(
            verdict,
            reason,
            cause=deciding.cause,
            claim=deciding.claim,
            runs=min(member.runs for member in members),
            problem=deciding.problem,
            seed=deciding.seed,
            members=members,
        )

    @property
    def groups(self) -> Mapping[str, Self]:
        """Each algorithm's or group's own result, by its name."""
        return {member.name: member for member in self.members or [self]}

    @property
    def data(self) -> "pd.DataFrame":
        """The raw runs, with the columns `run`, each axis and `value`; and `group`, if several."""
        import pandas as pd

        if self.members:
            frames = [member.data.assign(group=member.name) for member in self.members]
            return pd.concat(frames, ignore_index=True)
        return self.measured.frame() if self.measured else pd.DataFrame()

    @property
    def panels(self) -> list[Panel]:
        """The figure, as data."""
        if self.members:
            return self.draw() or [panel for member in self.members for panel in member.panels]
        return [replace(panel, title=self._titled(panel.title)) for panel in self.draw()]

    def _titled(self, title: str) -> str:
        return f"{self.name}. {title}" if title and self.name and self.parts else title or self.name

    def as_json(self) -> dict[str, Any]:
        """What `--json` prints. What is unknown is null."""
        content = {
            "claim": self.claim,
            "verdict": self.verdict,
            "cause": self.cause,
            "reason": self.reason,
            **{name: _known(getattr(self, name)) for name in _FITTED},
            "runs": self.runs,
            "algorithm": self.algorithm,
            "problem": self.problem,
            "seed": self.seed,
            "notes": self.notes,
        }
        if self.sharpness:
            content["sharpness"] = asdict(self.sharpness)
        if self.standing:
            content["standing"] = asdict(self.standing)
        if self.parts:
            content["parts"] = {name: part.as_json() for name, part in self.parts.items()}
        if self.orders:
            content["orders"] = self.orders
        if self.members:
            content["groups"] = {name: group.as_json() for name, group in self.groups.items()}
        return content

    def __bool__(self) -> bool:
        """True for `consistent` alone, so that `assert check_rate(...)` can fail."""
        return self.verdict == Verdict.CONSISTENT

    def __repr__(self) -> str:
        notes = dict.fromkeys(note for each in (self, *self.members) for note in each.notes)
        return "\n".join([f"{self.verdict or 'estimate'}: {self.reason}", *notes])


def _known(value: float | Span | None) -> float | Span | None:
    numbers = value if isinstance(value, tuple) else [value]
    return value if all(each is not None and math.isfinite(each) for each in numbers) else None
