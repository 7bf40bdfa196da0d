"""A rate in several parameters: does one constant serve the whole grid?

Along each axis, two curves are judged: the edge, at which the other axes are at their limits, and
the worst ratio to the claim over all their values.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...bounds.rate import Rate
from ...bounds.spelling import plain_name
from ..core.remarks import Remark, remark
from ..core.runs import Floats, mesh_of
from ..core.verdict import Cause, Verdict
from ..result import Result, undecided, worst_of
from .axis import axis_named
from .curve import slope_weights
from .envelope import envelope
from .grid_claim import GridClaim, Place
from .line import judge_line
from .options import RateOptions
from .prepare import Cells, State
from .terms import with_fitted_terms
from .thresholds import FLAT, HIDDEN, LEANING, NEARLY_ALL, RANDOM, RISE


class ByAxis(dict[str, Result]):
    """Results by axis. The claim's letter for an axis is a key too, such as T for n."""

    def __missing__(self, symbol: str) -> Result:
        if name := axis_named(symbol, list(self)):
            return self[name]
        raise KeyError(symbol)


def measure_grid(cells: Cells, options: RateOptions, label: str) -> Result:
    parts = ByAxis({name: _measured(cells, name, options, label) for name in cells.axes})
    slopes = {name: part.slope for name, part in parts.items() if part.slope is not None}
    return _whole(parts, cells.name, remark("exponents", slopes=slopes))


def _measured(cells: Cells, name: str, options: RateOptions, label: str) -> Result:
    result = judge_line(cells.at(at := cells.edge(name)), None, options, label)
    return result.remarking("edge", place=cells.place(at))


def _with_verdict(result: Result, deciding: Result, **more: Any) -> Result:
    """Keep what one result has measured, under the verdict of another."""
    names = ("verdict", "cause", "ground", "excess", "is_loose", "sights", "axis_to_extend")
    return replace(result, finding=None, **{k: getattr(deciding, k) for k in names} | more)


def _whole(parts: ByAxis, main: str, ground: Remark) -> Result:
    worst, is_loose = worst_of(parts.values()), any(part.is_loose for part in parts.values())
    deciding = parts[main] if parts[main].verdict == worst.verdict else worst
    more = {"ground": ground, "details": [], "parts": parts, "is_loose": is_loose}
    return _with_verdict(parts[main], deciding, **more)


def _leans(result: Result) -> bool:
    """Say whether a curve that did not pass holds any evidence against the claim."""
    is_vague = result.cause in (Cause.NOISE, Cause.DRIFT, Cause.GREY_ZONE)
    excess, error = result.excess or (math.inf, 0.0)
    is_small = excess < min(LEANING, RANDOM.tolerance + 2 * error) and not result.lacks_logarithm
    return not (result or (is_vague and is_small))


@dataclass(frozen=True)
class Grid:
    cells: Cells
    claim: GridClaim
    options: RateOptions
    label: str

    @cached_property
    def free(self) -> list[str]:
        """The axes on which the claim's constant may depend."""
        return [name for name in self.cells.axes if not self.claim.has_factor(name)]

    @cached_property
    def fitted(self) -> GridClaim:
        cells, free = self.cells, tuple(map(list(self.cells.axes).index, self.free))
        return with_fitted_terms(self.claim, mesh_of(cells.grids), cells.usable_logs, free)

    def judge(self) -> Result:
        cells, claim, main = self.cells, self.claim, self.cells.name
        shared = replace(self.options, alpha=self.options.alpha / len(claim.symbols))
        own, parts = replace(self, options=shared), ByAxis()
        for name in cells.axes:
            parts[name] = own._part(name, parts)
        verdicts = {name: parts[name].verdict for name in claim.symbols}
        small = [name for name in claim.symbols if cells.axes[name].shrinks]
        limits = {name.removeprefix("1-"): int(name.startswith("1-")) for name in small}
        numbers = {"verdicts": verdicts, "free": self.free, "limits": limits}
        whole = _whole(parts, main, remark("by-axis", claim=str(claim.statement), **numbers))
        failed = np.argwhere(cells.states == State.FAILED).tolist()
        if whole and failed and not shared.asymptotic:
            place = cells.place(dict(zip(cells.axes, failed[0], strict=True)))
            return whole.withheld(Cause.CENSORED, "cell-failed", place=place)
        if whole.verdict == Verdict.VIOLATED and not shared.asymptotic and main in claim.symbols:
            alone = own._at_each(main, list(cells.axes)[1:])
            if alone.verdict != Verdict.INCONCLUSIVE:
                return whole.remarking(f"{'holds' if alone else 'fails'}-in-the-limit", axis=main)
        return whole

    def _part(self, name: str, earlier: dict[str, Result]) -> Result:
        cells, claim, main = self.cells, self.claim, self.cells.name
        if claim.unknowns and name in claim.in_exponents:
            result, numbers = self._by_speed(name), {"axis": name, "unknown": claim.unknowns[0]}
            if result and name not in self.free:
                return result.withheld(Cause.BLIND_ZONE, "factor-unknown", **numbers)
            return result
        if name in self.free:
            result = _measured(cells, name, self.options, self.label)
            result = result.remarking("free-constant", axis=name)
            own = {"ground": remark("in-exponent", axis=main), "sights": (), "excess": None}
            return _with_verdict(result, earlier[main], **own) if name in claim.symbols else result
        is_alone = name == main and (self.options.asymptotic or claim.unknowns)
        result = self._at_each(name, list(cells.axes)[1:] if is_alone else self.free)
        if result and self._is_hidden(name):
            return result.withheld(Cause.BLIND_ZONE, "term-hidden", axis=name)
        is_chance = plain_name(name) == "delta" and not self.options.failure
        is_flat = abs(result.slope or 0) <= max(FLAT**2, np.ptp(result.interval or 0))
        if result and is_chance and is_flat:
            return result.withheld(Cause.BLIND_ZONE, "axis-ignored", axis=name)
        return result

    def _at_each(self, name: str, free: Sequence[str]) -> Result:
        """Judge an axis at each value of those that have a constant of their own."""
        slices = list(self.cells.slices(free))
        slices = [pair for pair in slices if np.sum(pair[0].states != State.HOLE) > 2] or slices
        options = replace(self.options, alpha=self.options.alpha / len(slices))
        results = [self._along(*pair, name, options) for pair in slices]
        # In n^(-1/d), a large d leaves too little slope to tell from none. That breaks nothing.
        telling = [r for r in results if r.cause not in (Cause.BLIND_ZONE, Cause.SHORT_RANGE)]
        passed, is_noise = (
            [*filter(None, telling)],
            all(r or r.cause == Cause.NOISE for r in telling),
        )
        is_enough = is_noise and len(passed) >= NEARLY_ALL * len(telling)
        worst = worst_of((passed if is_enough else telling) or results)
        if worst and len(results) > 1:
            worst = worst.remarking("at-each", passed=len(passed), count=len(results), free=free)
        return replace(
            worst, curve=results[0].curve, is_loose=all(r.is_loose for r in passed or [worst])
        )

    def _along(self, cells: Cells, fixed: Place, name: str, options: RateOptions) -> Result:
        claim, main, at = self.claim, self.cells.name, cells.edge(name)
        place = {**fixed, **cells.place(at)}
        rate = claim.rate_along(name, {**place, name: cells.grids[name][-1]})
        edge = judge_line(cells.at(at), rate, options, self.label).remarking("edge", place=place)
        if options.asymptotic and main in at:
            cells, fixed = cells.at({main: at[main]}), {**fixed, main: place[main]}
        if claim.unknowns or (claim.is_product and len(cells.axes) == 1):
            return edge
        rate, claimed = (
            replace(rate, other_exponents=()),
            self.fitted.logs({**fixed, **mesh_of(cells.grids)}),
        )
        sides = [
            self._worst_ratio(cells, fixed, claimed, name, rate, s, options) for s in rate.sides
        ]
        ratio, plain = worst_of(sides), edge if claim.is_product else None
        if plain is None and (at := _where_lead_dominates(cells, claimed, name, rate)) is not None:
            plain = judge_line(cells.at(at), rate, options, self.label)
            plain = plain.remarking("edge", place={**fixed, **cells.place(at)})
        if plain is not None and ratio.verdict != Verdict.VIOLATED:
            # Either curve may pass the claim, unless the other leans the opposite way.
            agree = not (_leans(plain) or _leans(ratio))
            if plain.verdict == Verdict.VIOLATED or (agree if plain else ratio and not agree):
                return replace(plain, curve=edge.curve)
        details = [each for each in edge.details if each.name in ("fitted", "edge", "ends-early")]
        return _with_verdict(edge, ratio, details=details, is_loose=any(s.is_loose for s in sides))

    def _worst_ratio(
        self,
        cells: Cells,
        fixed: Place,
        claimed: Floats,
        name: str,
        rate: Rate,
        side: int,
        options: RateOptions,
    ) -> Result:
        line, worst = envelope(cells, claimed, name, side)
        # With the leading term put back, this is judged just as a curve on one axis would be.
        rate = replace(rate, kind="upper" if side > 0 else "lower")
        with np.errstate(all="ignore"):
            rescaled = replace(line, logs=line.logs + rate.log_shape(line.x))
        result = judge_line(rescaled, rate, replace(options, alpha=options.alpha / 2), self.label)
        if result:
            return replace(result, ground=remark("ratio-bounded", axis=name))
        if result.verdict != Verdict.VIOLATED:
            return result
        logs, place = side * line.logs[line.states == State.USABLE], {**worst, **fixed}
        # A logarithm needs the whole axis to double.
        first = 0 if result.lacks_logarithm else min(len(logs) // 2, max(0, len(logs) - 4))
        rise = math.exp(min(logs[-1] - logs[first:].min(), 700))
        if rise < RISE and len(cells.axes) > 1:
            return result.withheld(Cause.DRIFT, "ratio-rises", rise=rise, place=place)
        return replace(
            result, ground=remark("ratio-grows", side=side, axis=name, rise=rise, place=place)
        )

    def _is_hidden(self, name: str) -> bool:
        """Say whether a sum is all but flat along this axis, though elsewhere it would not be."""
        cells, position = self.cells, list(self.cells.axes).index(name)
        mesh, steps = mesh_of(cells.grids), np.abs(np.diff(np.log(cells.grids[name])))

        def steepest(factor: float) -> float:
            moved = {
                k: v if k == name else v * factor ** cells.axes[k].sign for k, v in mesh.items()
            }
            logs = np.where(cells.states == State.HOLE, np.nan, self.claim.logs(moved))
            slopes = np.abs(np.diff(np.moveaxis(logs, position, -1))) / steps
            return min(np.max(slopes, where=~np.isnan(slopes), initial=0.0), 2.0)

        return steepest(1.0) < HIDDEN * max(steepest(1e6), steepest(1e-6)) - 1e-6

    def _by_speed(self, name: str) -> Result:
        """In exp(-c n/d), judge d by the stretch of n over which the curve falls by a factor e."""
        main, times, errors, claimed = self.cells.name, [], [], []
        for cells, fixed in list(self.cells.slices([name]))[::-1]:
            place = {**fixed, **cells.place(at := cells.edge(main)), main: cells.grids[main][-1]}
            rate = self.claim.rate_along(main, place)
            fit = judge_line(cells.at(at), rate, self.options, self.label)
            if not (fit.slope and fit.interval and fit.interval[1] < 0):
                return replace(undecided(Cause.NOISE, "no-decay"), axis_to_extend=main)
            times.append(-math.log(-fit.slope))
            errors.append(np.ptp(fit.interval) / 4 / -fit.slope)
            claimed.append(-math.log(self.claim.rate_along(main, place, unknown=0.5).speed or 1.0))
        line, usable = self.cells.at(self.cells.edge(name)), np.full(len(times), State.USABLE)
        line = replace(
            line, logs=np.array(times), pulls=np.diag(errors), states=usable, values=None
        )
        exponent = round(float(slope_weights(np.log(line.x), len(times) // 2 - 1) @ claimed), 2)
        variable = "1/" * line.axis.shrinks + self.claim.symbols[name]
        rate, label = (
            Rate(self.claim.statement.kind, exponent, variable=variable),
            f"stretch of {main} for each fall by e",
        )
        result = judge_line(line, rate, self.options, label)
        return replace(result, curve=result.curve and replace(result.curve, statistic=label))


def _where_lead_dominates(cells: Cells, claimed: Floats, name: str, rate: Rate) -> dict | None:
    """Find the line on which a sum follows its leading term most closely, if any does."""
    claimed = np.where(cells.states == State.HOLE, np.nan, claimed)
    x = cells.axes[name].turned(cells.grids[name])
    with np.errstate(all="ignore"):
        rest = np.moveaxis(claimed, list(cells.axes).index(name), -1) - rate.log_shape(x)
    strays = np.nan_to_num(np.ptp(rest[..., len(x) // 3 :], axis=-1), nan=np.inf)
    if strays.min() > FLAT * np.ptp(np.log(x[len(x) // 3 :])):
        return None
    at = map(int, np.unravel_index(strays.argmin(), strays.shape))
    return dict(zip([other for other in cells.axes if other != name], at, strict=True))
