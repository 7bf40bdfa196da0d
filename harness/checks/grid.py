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
from ..core.runs import Floats
from ..core.verdict import Cause, Verdict
from ..core.words import at_place
from ..result import Result, undecided, worst_of
from .curve import slope_weights
from .envelope import envelope
from .grid_claim import GridClaim, point_at
from .line import judge_line
from .options import RateOptions
from .prepare import Cells, State
from .terms import with_fitted_terms
from .thresholds import FLAT, HIDDEN, LEANING, NEARLY_ALL, RANDOM, RISE


def measure_grid(cells: Cells, options: RateOptions, label: str) -> Result:
    parts = {name: judge_line(cells.edge(name), None, options, label) for name in cells.axes}
    slopes = {name: part.slope for name, part in parts.items() if part.slope is not None}
    return _whole(parts, cells.name, remark("exponents", slopes=slopes))


def _with_verdict(result: Result, deciding: Result, **more: Any) -> Result:
    """Keep what one result has measured, under the verdict of another."""
    names = (
        "verdict",
        "cause",
        "ground",
        "excess",
        "is_loose",
        "sights",
        "axis_to_extend",
        "doubted",
    )
    return replace(result, finding=None, **{k: getattr(deciding, k) for k in names} | more)


def _whole(parts: dict[str, Result], main: str, ground: Remark) -> Result:
    worst, is_loose = worst_of(parts.values()), any(part.is_loose for part in parts.values())
    deciding = parts[main] if parts[main].verdict == worst.verdict else worst
    more = {"ground": ground, "details": [], "parts": parts, "is_loose": is_loose}
    more["doubted"] = [place for part in parts.values() for place in part.doubted]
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
        """Give the axes on which the claim's constant may depend."""
        return [name for name in self.cells.axes if not self.claim.has_factor(name)]

    @cached_property
    def fitted(self) -> GridClaim:
        free = tuple(map(list(self.cells.axes).index, self.free))
        return with_fitted_terms(self.claim, self.cells.mesh, self.cells.usable_logs, free)

    def judge(self) -> Result:
        cells, claim, (main, *further) = self.cells, self.claim, self.cells.axes
        alpha, parts = self.options.alpha / len(claim.symbols), {}
        for name in cells.axes:
            parts[name] = self._part(name, alpha, parts)
        verdicts = {name: parts[name].verdict for name in claim.symbols}
        small = [name for name in claim.symbols if cells.axes[name].shrinks]
        numbers = {"verdicts": verdicts, "free": self.free, "small": small}
        whole = _whole(parts, main, remark("by-axis", claim=str(claim.statement), **numbers))
        if self.options.asymptotic:
            return whole
        if whole and len(failed := np.argwhere(cells.states == State.FAILED)):
            place = point_at(cells.grids, failed[0])
            return whole.withheld(Cause.CENSORED, "cell-failed", place=place)
        if whole.verdict == Verdict.VIOLATED and main in claim.symbols:
            alone = self._at_each(main, further, alpha)
            if alone.verdict != Verdict.INCONCLUSIVE:
                return whole.remarking(f"{'holds' if alone else 'fails'}-in-the-limit", axis=main)
        return whole

    def _line(self, line: Cells, rate: Rate | None, alpha: float) -> Result:
        return judge_line(line, rate, replace(self.options, alpha=alpha), self.label)

    def _part(self, name: str, alpha: float, earlier: dict[str, Result]) -> Result:
        claim, (main, *further) = self.claim, self.cells.axes
        if claim.unknowns and name in claim.in_exponents:
            result = self._by_speed(name, alpha)
            if result and name not in self.free:
                numbers = {"axis": name, "unknown": claim.unknowns[0]}
                return result.withheld(Cause.BLIND_ZONE, "factor-unknown", **numbers)
            return result
        if name in self.free:
            result = self._line(self.cells.edge(name), None, alpha)
            result = result.remarking("free-constant", axis=name)
            own = {"ground": remark("in-exponent", axis=main), "details": result.details[-1:]}
            own |= {"sights": (), **dict.fromkeys(("excess", "slope", "interval"))}
            return _with_verdict(result, earlier[main], **own) if name in claim.symbols else result
        is_alone = name == main and (self.options.asymptotic or claim.unknowns)
        result = self._at_each(name, further if is_alone else self.free, alpha)
        if result and self._is_hidden(name):
            return result.withheld(Cause.BLIND_ZONE, "term-hidden", axis=name)
        is_flat = abs(result.slope or 0) <= max(FLAT**2, np.ptp(result.interval or 0))
        if result and is_flat and plain_name(name) == "delta" and not self.options.failure:
            return result.withheld(Cause.BLIND_ZONE, "axis-ignored", axis=name)
        return result

    def _at_each(self, name: str, free: Sequence[str], alpha: float) -> Result:
        """Judge an axis at each value of those that have a constant of their own."""
        slices = self.cells.slices(free)
        slices = [each for each in slices if np.sum(each.states != State.HOLE) > 2] or slices
        results = [self._along(each, name, alpha / len(slices)) for each in slices]
        # In n^(-1/d), a large d leaves too little slope to tell from none. That breaks nothing.
        telling = [r for r in results if r.cause not in (Cause.BLIND_ZONE, Cause.SHORT_RANGE)]
        passed = [each for each in telling if each]
        if len(passed) >= NEARLY_ALL * len(telling):
            telling = [each for each in telling if each.cause != Cause.NOISE]
        worst, is_loose = worst_of(telling or results), all(each.is_loose for each in passed)
        if worst and len(results) > 1:
            worst = worst.remarking("at-each", passed=len(passed), count=len(results), free=free)
        worst = replace(worst, doubted=[place for each in telling for place in each.doubted])
        if self.claim.in_exponents and len(results) > 1:  # then each has a slope of its own
            places = (at_place({axis: each.fixed[axis] for axis in free}) for each in slices)
            worst = replace(worst, slices=dict(zip(places, results, strict=True)))
        return replace(worst, curve=results[0].curve, is_loose=is_loose and bool(worst))

    def _along(self, cells: Cells, name: str, alpha: float) -> Result:
        claim, main, line = self.claim, self.cells.name, cells.edge(name)
        rate = claim.rate_along(name, {**line.fixed, name: cells.grids[name][-1]})
        edge, edge_place = self._line(line, rate, alpha), line.fixed
        if self.options.asymptotic and name != main and main in cells.axes:
            cells = cells.at({main: cells.grids[main].tolist().index(line.fixed[main])})
        if claim.unknowns or (claim.is_product and len(cells.axes) == 1):
            return edge
        rate, claimed = replace(rate, other_exponents=()), self.fitted.logs(cells.mesh)
        lines = {side: envelope(cells, claimed, name, side) for side in rate.sides}
        sides = [self._ratio(lines[side], rate, side, alpha, len(cells.axes)) for side in lines]
        ratio, plain = worst_of(sides), edge if claim.is_product else None
        if plain is None and (line := _where_lead_dominates(cells, claimed, name, rate)):
            plain = self._line(line, rate, alpha)
        if plain is not None and ratio.verdict != Verdict.VIOLATED:
            # Either curve may pass the claim, unless the other leans the opposite way.
            agree = not (_leans(plain) or _leans(ratio))
            if plain.verdict == Verdict.VIOLATED or (agree if plain else ratio and not agree):
                return replace(plain, curve=edge.curve)
        details = [each for each in edge.details if each.name in ("fitted", "edge", "ends-early")]
        ratio = replace(ratio, doubted=[*ratio.doubted, *[edge_place] * bool(ratio.cause)])
        return _with_verdict(edge, ratio, details=details, is_loose=any(s.is_loose for s in sides))

    def _ratio(self, line: Cells, rate: Rate, side: int, alpha: float, axes: int) -> Result:
        # With the leading term put back, this is judged just as a curve on one axis would be.
        rate, name = replace(rate, kind="upper" if side > 0 else "lower"), line.name
        with np.errstate(all="ignore"):
            rescaled = replace(line, logs=line.logs + rate.log_shape(line.x))
        result = self._line(rescaled, rate, alpha / 2)
        if result.verdict != Verdict.VIOLATED:
            return replace(result, ground=remark("ratio-bounded", axis=name)) if result else result
        line = line.at({name: line.states == State.USABLE})
        logs, place = side * line.logs, {name: line.grids[name][-1], **line.fixed}
        # A logarithm needs the whole axis to double.
        first = 0 if result.lacks_logarithm else min(len(logs) // 2, max(0, len(logs) - 4))
        numbers = {"rise": math.exp(min(logs[-1] - logs[first:].min(), 700)), "place": place}
        if numbers["rise"] < RISE and axes > 1:
            return result.withheld(Cause.DRIFT, "ratio-rises", **numbers)
        return replace(result, ground=remark("ratio-grows", side=side, axis=name, **numbers))

    def _is_hidden(self, name: str) -> bool:
        """Say whether a sum is all but flat along this axis, though elsewhere it would not be."""
        cells, steps = self.cells, np.abs(np.diff(np.log(self.cells.grids[name])))

        def steepest(factor: float) -> float:
            moved = {k: x * factor ** cells.axes[k].sign for k, x in cells.mesh.items()}
            moved[name] = cells.mesh[name]
            logs = np.where(cells.states == State.HOLE, np.nan, self.claim.logs(moved))
            slopes = np.abs(np.diff(np.moveaxis(logs, list(cells.axes).index(name), -1))) / steps
            return min(np.max(slopes, where=~np.isnan(slopes), initial=0.0), 2.0)

        return steepest(1.0) < HIDDEN * max(steepest(1e6), steepest(1e-6)) - 1e-6

    def _by_speed(self, name: str, alpha: float) -> Result:
        """In exp(-c n/d), judge d by the stretch of n over which the curve falls by a factor e."""
        main, times, errors, claimed = self.cells.name, [], [], []
        for line in (each.edge(main) for each in self.cells.slices([name])[::-1]):
            place = {**line.fixed, main: line.grids[main][-1]}
            fit = self._line(line, self.claim.rate_along(main, place), alpha)
            if not (fit.slope and fit.interval and fit.interval[1] < 0):
                return replace(undecided(Cause.NOISE, "no-decay"), axis_to_extend=main)
            times.append(-math.log(-fit.slope))
            errors.append(np.ptp(fit.interval) / 4 / -fit.slope)
            claimed.append(-math.log(self.claim.rate_along(main, place, unknown=0.5).speed or 1.0))
        line = replace(self.cells.edge(name), logs=np.array(times), pulls=np.diag(errors), fixed={})
        line = replace(line, states=np.full(len(times), State.USABLE), values=None)
        exponent = round(float(slope_weights(np.log(line.x), len(times) // 2 - 1) @ claimed), 2)
        variable = "1/" * line.axis.shrinks + self.claim.symbols[name]
        own = replace(self, label=f"stretch of {main} for each fall by e")
        rate = Rate(self.claim.statement.kind, exponent, variable=variable)
        result = own._line(line, rate, alpha)
        return replace(result, curve=result.curve and replace(result.curve, statistic=own.label))


def _where_lead_dominates(cells: Cells, claimed: Floats, name: str, rate: Rate) -> Cells | None:
    """Find the line on which a sum follows its leading term most closely, if any does."""
    claimed, x = np.where(cells.states == State.HOLE, np.nan, claimed), cells.edge(name).x
    with np.errstate(all="ignore"):
        rest = np.moveaxis(claimed, list(cells.axes).index(name), -1) - rate.log_shape(x)
    strays = np.nan_to_num(np.ptp(rest[..., len(x) // 3 :], axis=-1), nan=np.inf)
    if strays.min() > FLAT * np.ptp(np.log(x[len(x) // 3 :])):
        return None
    return cells.line(name, np.unravel_index(strays.argmin(), strays.shape))
