"""The one result, which every entry point returns. It is plain data, whose words come last."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, asdict, dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from .core.figure import Panel, Series
from .core.named import Forecast, NamedRate, Naming
from .core.remarks import Remark, remark, say
from .core.runs import Curve, Runs
from .core.sharpness import Sharpness, Sight
from .core.standing import Span, Standing
from .core.verdict import WORST_FIRST, Cause, Verdict
from .core.words import sentences

if TYPE_CHECKING:
    import pandas as pd

_LINKS = {
    Verdict.CONSISTENT: ", which agrees with the claim {}.",
    Verdict.VIOLATED: ", which on this range breaks the claim {}.",
    Verdict.INCONCLUSIVE: ", and the claim is {}.",
    None: ".",
}
_STATES = {
    Verdict.CONSISTENT: "the claim holds",
    Verdict.VIOLATED: "the claim fails",
    Verdict.INCONCLUSIVE: "the claim is undecided",
    None: "nothing is claimed",
}


@dataclass(frozen=True, repr=False)
class Result:
    """A verdict with its reason, and all that it rests on. It is true only if consistent.

    Attributes:
        verdict: "consistent", "violated" or "inconclusive"; None if nothing was claimed.
        cause: why it is inconclusive, as one of the words of `Cause`; otherwise None.
        ground: the rule or guard that gave the verdict, as its `name` and `numbers`.
        slope, interval, window: the fitted slope, its 95% interval, and where it was fitted. For
            exp(-c n) the slope is that of the logarithm against n, so -c.
        excess: the model's estimate of the final slope against the claim, and its standard error.
        constant, worst: the least constant with which the claim holds on what was measured, and
            the point that needs it. For a lower bound it is the greatest.
        is_loose: whether a claim that holds is clearly not tight.
        formulas: the rates that fit the data, with the likeliest first. There is none if the curve
            has a floor, changes its regime or has not settled.
        optimum, optimum_interval: the estimated limit and its 95% interval, if it was "unknown".
        sharpness: how small an error the check would see, as its `kind`, `value` and `words`.
        orders: the local slopes of an exact curve.
        runs, data: the number of runs at the point that has the most, and all their values as a
            long DataFrame.
        algorithm, problem, seed: what ran on what, where ratecheck made the runs.
        notes: what happened to the runs on their way, such as failures.
        parts: for a rate in several parameters, the result along each axis, by name. The
            whole has the worst of their verdicts, and the slope of the main axis.
        groups: the result of each algorithm or group, by name.
        standing: for one of those groups, its final value and its difference from the first.
        leader, margin: the name of the group that is shown to be ahead of all the others, and its
            lead over the runner-up with a 95% interval. Both are None if no group is.
    """

    verdict: Verdict | None = None
    _: KW_ONLY
    cause: Cause | None = None
    ground: Remark | None = None
    finding: Remark | None = None  # the curve's trend, which opens the reason
    details: Sequence[Remark] = ()
    claim: str | None = None
    slope: float | None = field(default=None, compare=False)
    interval: Span | None = field(default=None, compare=False)
    window: Span | None = field(default=None, compare=False)
    excess: tuple[float, float] | None = field(default=None, compare=False)
    constant: float | None = field(default=None, compare=False)
    worst: Mapping[str, Any] | None = field(default=None, compare=False)
    is_loose: bool = False
    is_timing: bool = False
    is_open_ended: bool = False  # it ran until decided, so its range may differ each time
    lacks_logarithm: bool = False  # the data prefer the claim times a logarithm
    sights: Sequence[Sight] = field(default=(), compare=False)
    orders: list[float] = field(default_factory=list, compare=False)
    runs: int = 0
    algorithm: str | None = None
    problem: str | None = None
    seed: int | None = None
    command: str = field(default="", compare=False)  # that repeats it
    name: str = ""  # within a comparison
    notes: list[str] = field(default_factory=list, compare=False)
    members: Sequence["Result"] = field(default=(), compare=False)  # of a comparison
    standing: Standing | None = field(default=None, compare=False)
    contest: Remark | None = field(default=None, compare=False)  # who leads, or why nobody does
    slices: Mapping[str, "Result"] = field(default_factory=dict, compare=False)  # by free place
    parts: Mapping[str, "Result"] = field(default_factory=dict, compare=False)
    axis_to_extend: str | None = field(default=None, compare=False)  # if a longer one can matter
    doubted: Sequence[Mapping[str, float]] = field(default=(), compare=False)  # where runs can
    measured: Runs | None = field(default=None, compare=False)
    curve: Curve | None = field(default=None, compare=False)  # what a baseline compares
    naming: Naming | None = field(default=None, compare=False)
    figure: Remark | None = field(default=None, compare=False)  # what is to be drawn, if asked
    drawn: Sequence[Series] = field(default=(), compare=False)  # further lines for it

    @cached_property
    def panels(self) -> list[Panel]:
        from .panels import panels_of

        return panels_of(self)

    @property
    def formulas(self) -> list[NamedRate]:
        return [*self.naming.formulas] if self.naming else []

    @property
    def optimum(self) -> float | None:
        limit = self.naming.limit if self.naming else None
        return limit and limit.estimate

    @property
    def optimum_interval(self) -> Span | None:
        limit = self.naming.limit if self.naming else None
        return limit and (limit.low, limit.high)

    @property
    def leader(self) -> str | None:
        return self.contest and self.contest.numbers.get("leader")

    @property
    def lead_words(self) -> str:
        """Say who leads. For two groups with no leader, their standing already says why."""
        return say(self.contest) if self.leader is not None or self.members[2:] else ""

    @property
    def margin(self) -> Forecast | None:
        if not self.contest or (margin := self.contest.numbers.get("margin")) is None:
            return None
        return Forecast(margin, *(self.contest.numbers["interval"] or (margin, margin)))

    def predict(self, **place: float) -> Forecast:
        """Foresee the statistic at a point such as `n=1e7`, as an estimate and a 95% interval.

        The interval allows for the doubt about the formula. If the optimum was given, this is the
        distance to it.
        """
        if self.naming is None:
            raise ValueError("only the result of one rate can foresee: choose one of its groups")
        return self.naming.predict(place)

    @property
    def sharpness(self) -> Sharpness | None:
        """Give the least error that would be seen. Of several sides or axes, the largest counts."""
        named = [(f"In {axis}: ", each) for axis, p in self.parts.items() for each in p.sights]
        if not (named := named or [("", each) for each in self.sights]):
            return None
        widest = max((each for _, each in named), key=lambda each: each.value)
        words = sentences(*(opening + say(each.found) for opening, each in named))
        return Sharpness(widest.kind, _known(widest.value), words)

    @property
    def reason(self) -> str:
        """Say what was found and what to do, with every caveat."""
        found = say(self.finding)
        if self.finding:
            found += _LINKS[self.verdict].format(self.finding.numbers["rate"])
        is_decided = self.verdict in (Verdict.CONSISTENT, Verdict.VIOLATED)
        opening = (found, say(self.ground))[:: 1 if is_decided else -1]
        standings = (member.standing.words for member in self.members if member.standing)
        lines = [sentences(self.lead_words, *standings, *opening, *map(say, self.remarks))]
        lines += [f"In {axis}, {_STATES[p.verdict]}. {p.reason}" for axis, p in self.parts.items()]
        lines += [f"{member.name}: {member.reason}" for member in self.members]
        return "\n".join(filter(None, lines))

    @property
    def remarks(self) -> list[Remark]:
        """Give the details, after what the data suggest if no claim has held."""
        if self.naming is None:
            return [*self.details]
        limit = [remark("limit", limit=found)] if (found := self.naming.limit) else []
        if self:
            return [*limit, *self.details]
        named = () if self.verdict == Verdict.INCONCLUSIVE else self.naming.remarks
        named = [each for each in named if not (self.verdict and each.name in _ASIDES)]
        details = [*self.details]
        if not self.naming.is_plain:  # such a curve has no one slope that an interval could hold
            details = [
                remark(name, **{**numbers, **({"interval": None} if name == "fitted" else {})})
                for name, numbers in details
            ]
        return [*named, *limit, *details]

    @property
    def fewest_runs(self) -> int:
        """Count the runs at the point that was planned to have the fewest."""
        if self.measured is None or not self.measured.are_gaps_planned:
            return self.runs
        counts = np.sum(~np.isnan(self.measured.values), axis=0)
        return int(counts.min(initial=self.runs, where=counts > 0))

    @property
    def headline(self) -> str:
        """Give the verdict, with a word of warning if the claim holds loosely."""
        is_loose = bool(self) and self.is_loose
        return "consistent (holds, but is not tight)" if is_loose else self.verdict or "estimate"

    @property
    def groups(self) -> Mapping[str, "Result"]:
        """Give each algorithm's or group's own result, by its name."""
        return {member.name: member for member in self.members or [self]}

    @property
    def data(self) -> "pd.DataFrame":
        """Give the raw runs, with the columns `run`, each axis, `value` and perhaps `group`."""
        import pandas as pd

        if self.members:
            frames = [member.data.assign(group=member.name) for member in self.members]
            return pd.concat(frames, ignore_index=True)
        return pd.DataFrame(self.measured and self.measured.columns())

    def withheld(self, cause: Cause, name: str, /, **numbers: Any) -> "Result":
        """Give the same findings with no verdict, on the ground of this name."""
        kept = [self.ground, *self.details] if self.parts and self.ground else self.details
        details = [each for each in kept if each.name not in _OF_A_VERDICT]
        ground = remark(name, **numbers)
        return replace(
            self, verdict=Verdict.INCONCLUSIVE, cause=cause, ground=ground, details=details
        )

    def remarking(self, name: str, /, **numbers: Any) -> "Result":
        return replace(self, details=[*self.details, remark(name, **numbers)])

    def as_json(self) -> dict[str, Any]:
        """Give what `--json` prints, and what a report stores. What is unknown is null."""
        plain = ("claim", "verdict", "cause", "reason", "runs", "algorithm", "problem", "seed")
        numbers = ("slope", "interval", "window", "excess", "constant")
        optional = {
            "worst": self.worst
            and {k: v if _is_plain(v) else repr(v) for k, v in self.worst.items()},
            "is_loose": bool(self) and self.is_loose,
            "sharpness": self.sharpness and asdict(self.sharpness),
            "standing": self.standing and asdict(self.standing),
            "leader": self.leader,
            "margin": self.margin,
            "orders": self.orders,
            "formulas": [
                {"claim": str(each), **asdict(each)} for each in (() if self else self.formulas)
            ],
            "optimum": self.optimum_interval and [self.optimum, *self.optimum_interval],
            "parts": {name: part.as_json() for name, part in self.parts.items()},
            "groups": {member.name: member.as_json() for member in self.members},
        }
        return {
            **{name: getattr(self, name) for name in plain},
            "ground": self.ground and self.ground.name,
            **{name: _known(getattr(self, name)) for name in numbers},
            "notes": self.notes,
            **{name: value for name, value in optional.items() if value},
        }

    def plot(self, ax: Any = None, *, ratio: bool = False) -> Any:
        """Draw on these matplotlib axes, or the current ones, in their style. Return them.

        A rate in several parameters has several panels. One pair of axes gets the first, and a
        sequence of axes gets one each. With `ratio`, the curves are divided by the claim.
        """
        from .panels import chosen_panels
        from .report.plotting import plot

        return plot(chosen_panels(self, ratio), ax)

    def save(
        self,
        folder: str | Path,
        width: float | None = None,
        *,
        xlabel: str | None = None,
        ylabel: str | None = None,
        ratio: bool = False,
    ) -> None:
        """Write the figure, the table, the raw runs and a page to this folder.

        A name that ends in .pdf, .svg or .png gets the figure alone. `width` is the figure's, in
        inches. `xlabel` names the main axis. With `ratio`, the curves are divided by the claim.
        """
        from .panels import chosen_panels
        from .publishing import for_publishing
        from .report.folder import save_result  # matplotlib is slow to import

        result = for_publishing(self)
        panels = chosen_panels(result, ratio, xlabel, ylabel)
        save_result(result, panels, Path(folder).expanduser(), width)

    def _repr_html_(self) -> str:
        from .report.folder import notebook_html

        return notebook_html(self)

    def __bool__(self) -> bool:
        """Be true for `consistent` alone, so that `assert check_rate(...)` can fail."""
        return self.verdict == Verdict.CONSISTENT

    def __repr__(self) -> str:
        from .report.glance import glance

        return glance(self)


# What the data suggest, that a verdict can do without.
_ASIDES = ("separating", "caches", "levels-off", "nothing-to-name", "rare-runs-hide")
_OF_A_VERDICT = ("ruled-out", "unseen", "caches", "check-assumptions", "check-constants", "at-each")


def decided(verdict: Verdict, name: str, /, **numbers: Any) -> Result:
    return Result(verdict, ground=remark(name, **numbers))


def undecided(cause: Cause, name: str, /, **numbers: Any) -> Result:
    return Result().withheld(cause, name, **numbers)


def worst_of(results: Iterable[Result]) -> Result:
    """Give the one with the worst verdict, and among equals the one with the largest excess."""
    return min(results, key=lambda r: (WORST_FIRST.index(r.verdict), -(r.excess or [0])[0]))


def _known(value: Any) -> Any:
    numbers = value if isinstance(value, tuple) else [value]
    return value if all(each is not None and math.isfinite(each) for each in numbers) else None


def _is_plain(value: Any) -> bool:
    return value is None or isinstance(value, str | int | float)
