"""A rate in several parameters: does one constant serve the whole grid?

Along each axis, two curves are judged: the edge, at which the other axes are at their limits, and
the worst ratio to the claim over all their values.
"""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...bounds.formula import Formula
from ...bounds.rate import Rate
from ...bounds.spelling import plain_name
from ..core.remarks import remark
from ..core.runs import mesh_of
from ..core.sharpness import Sharpness
from ..core.verdict import Cause, Verdict
from ..core.words import sentences
from ..result import Result, undecided, worst_of
from .axis import axis_named
from .curve import slope_weights
from .envelope import envelope
from .grid_claim import GridClaim, Place
from .line import judge_line
from .options import RateOptions
from .prepare import Cells, State
from .terms import with_fitted_terms
from .thresholds import FLAT, HIDDEN, LEANING, NEARLY_ALL, RISE, STEADY


class ByAxis(dict[str, Result]):
    """Results by axis. The claim's letter for an axis is a key too, such as T for n."""

    def __missing__(self, symbol: str) -> Result:
        if name := axis_named(symbol, list(self)):
            return self[name]
        raise KeyError(symbol)


def edge_of(cells: Cells, name: str) -> dict[str, int]:
    """Find the place nearest to the other axes' limits where this one is measured almost whole."""
    others = [other for other in cells.axes if other != name]
    counts = np.sum(cells.states != State.HOLE, axis=list(cells.axes).index(name))
    full = np.argwhere(counts >= 0.8 * counts.max())
    return dict(zip(others, full[(full / counts.shape).sum(axis=1).argmax()].tolist(), strict=True))


def place_of(cells: Cells, at: dict[str, int]) -> dict[str, float]:
    return {name: cells.grids[name][index].item() for name, index in at.items()}


def slices_of(cells: Cells, fixed: Sequence[str]) -> Iterator[tuple[Cells, dict[str, float]]]:
    """Give the cells at each combination of these axes' values, the farthest first."""
    for indices in itertools.product(*(range(len(cells.grids[name]))[::-1] for name in fixed)):
        at = dict(zip(fixed, indices, strict=True))
        yield cells.at(at), place_of(cells, at)


def measure_grid(cells: Cells, options: RateOptions, label: str) -> Result:
    parts = ByAxis({name: _measured(cells, name, options, label) for name in cells.axes})
    slopes = {name: part.slope for name, part in parts.items() if part.slope is not None}
    return _whole(parts, cells.name, remark("exponents", slopes=slopes))


def _measured(cells: Cells, name: str, options: RateOptions, label: str) -> Result:
    at = edge_of(cells, name)
    return judge_line(cells.at(at), None, options, label).remarking(
        "edge", place=place_of(cells, at)
    )


def _whole(parts: ByAxis, main: str, ground: tuple) -> Result:
    deciding = worst_of(parts.values())
    deciding = parts[main] if parts[main].verdict == deciding.verdict else deciding
    known = {name: part.sharpness for name, part in parts.items() if part.sharpness}
    words = sentences(*(f"In {name}: {each.words}" for name, each in known.items()))
    widest = max((each.value or 0.0 for each in known.values()), default=0.0)
    return replace(
        parts[main],
        **{
            name: getattr(deciding, name)
            for name in ("verdict", "cause", "axis_to_extend", "excess")
        },
        ground=ground,
        finding=None,
        details=[],
        parts=parts,
        is_loose=any(part.is_loose for part in parts.values()),
        sharpness=Sharpness("exponent", widest, words) if known else None,
    )


def _leans(result: Result) -> bool:
    """Say whether a curve that did not pass holds any evidence against the claim."""
    is_vague = result.ground is not None and result.ground.name in ("noisy", "unsettled", "border")
    return not (result or (is_vague and result.excess and result.excess[0] < LEANING))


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
    def formula(self) -> Formula:
        cells, free = self.cells, tuple(map(list(self.cells.axes).index, self.free))
        logs = np.where(cells.states == State.USABLE, cells.logs, np.nan)
        return with_fitted_terms(self.claim, mesh_of(cells.grids), logs, free)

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
        if (
            whole
            and len(failed := np.argwhere(cells.states == State.FAILED))
            and not shared.asymptotic
        ):
            place = place_of(cells, dict(zip(cells.axes, failed[0].tolist(), strict=True)))
            return whole.withheld(Cause.CENSORED, "cell-failed", place=place)
        if whole.verdict == Verdict.VIOLATED and not shared.asymptotic and main in claim.symbols:
            alone = own._at_each(main, list(cells.axes)[1:])
            if alone.verdict != Verdict.INCONCLUSIVE:
                return whole.remarking(
                    "holds-in-the-limit" if alone else "fails-in-the-limit", axis=main
                )
        return whole

    def _part(self, name: str, earlier: dict[str, Result]) -> Result:
        cells, claim, main = self.cells, self.claim, self.cells.name
        if claim.unknowns and name in claim.in_exponents:
            result = self._by_speed(name)
            is_unchecked = bool(result) and name not in self.free
            numbers = {"axis": name, "unknown": claim.unknowns[0]}
            return (
                result.withheld(Cause.BLIND_ZONE, "factor-unknown", **numbers)
                if is_unchecked
                else result
            )
        if name in self.free:
            result = _measured(cells, name, self.options, self.label).remarking(
                "free-constant", axis=name
            )
            if name not in claim.symbols:
                return result
            repeated = {
                key: getattr(earlier[main], key) for key in ("verdict", "cause", "axis_to_extend")
            }
            return replace(
                result, finding=None, ground=remark("in-exponent", axis=main), **repeated
            )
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
        slices = [
            pair for pair in slices_of(self.cells, free) if np.sum(pair[0].states != State.HOLE) > 2
        ]
        options = replace(self.options, alpha=self.options.alpha / max(1, len(slices)))
        results = [
            self._along(*pair, name, options) for pair in slices or slices_of(self.cells, free)
        ]
        # In n^(-1/d), a large d leaves too little slope to tell from none. That breaks nothing.
        telling = [
            r for r in results if r.cause not in (Cause.BLIND_ZONE, Cause.SHORT_RANGE)
        ] or results
        worst, passed = worst_of(telling), [each for each in telling if each]
        is_noise = all(each or each.cause == Cause.NOISE for each in telling)
        if len(passed) >= NEARLY_ALL * len(telling) and is_noise:
            worst = replace(worst_of(passed), is_loose=all(each.is_loose for each in passed))
            if len(results) > 1:
                worst = worst.remarking(
                    "at-each", passed=len(passed), count=len(results), free=free
                )
        return replace(worst, curve=results[0].curve)

    def _along(self, cells: Cells, fixed: Place, name: str, options: RateOptions) -> Result:
        claim, main, at = self.claim, self.cells.name, edge_of(cells, name)
        place = {**fixed, **place_of(cells, at)}
        rate = claim.rate_along(name, {**place, name: cells.grids[name][-1]})
        edge = judge_line(cells.at(at), rate, options, self.label).remarking("edge", place=place)
        if options.asymptotic and main in at:
            cells, fixed = cells.at({main: at[main]}), {**fixed, main: place[main]}
        if claim.unknowns or (claim.is_product and len(cells.axes) == 1):
            return edge
        sides = [self._worst_ratio(cells, fixed, name, rate, side, options) for side in rate.sides]
        ratio = replace(worst_of(sides), is_loose=any(side.is_loose for side in sides))
        plain = (
            edge
            if claim.is_product
            else self._where_lead_dominates(cells, fixed, name, rate, options)
        )
        if plain is not None and ratio.verdict != Verdict.VIOLATED:
            # Either curve may pass the claim, unless the other leans the opposite way.
            agree = not (_leans(plain) or _leans(ratio))
            if plain.verdict == Verdict.VIOLATED or (agree if plain else ratio and not agree):
                return replace(plain, curve=edge.curve)
        judged = {
            key: getattr(ratio, key) for key in ("verdict", "cause", "ground", "excess", "is_loose")
        }
        details = [each for each in edge.details if each.name in ("fitted", "edge", "ends-early")]
        return replace(edge, finding=None, details=details, sharpness=ratio.sharpness, **judged)

    def _where_lead_dominates(
        self, cells: Cells, fixed: Place, name: str, rate: Rate, options: RateOptions
    ) -> Result | None:
        """Judge the line on which a sum follows its leading term most closely, if any does."""
        claimed = self.claim.logs({**fixed, **mesh_of(cells.grids)}, self.formula)
        claimed = np.where(cells.states == State.HOLE, np.nan, claimed)
        x = cells.axes[name].turned(cells.grids[name])
        with np.errstate(all="ignore"):
            rest = np.moveaxis(claimed, list(cells.axes).index(name), -1) - rate.log_shape(x)
        strays = np.nan_to_num(np.ptp(rest[..., len(x) // 3 :], axis=-1), nan=np.inf)
        if strays.min() > FLAT * np.ptp(np.log(x[len(x) // 3 :])):
            return None
        others = [other for other in cells.axes if other != name]
        at = dict(
            zip(others, map(int, np.unravel_index(strays.argmin(), strays.shape)), strict=True)
        )
        result = judge_line(cells.at(at), replace(rate, other_exponents=()), options, self.label)
        return result.remarking("edge", place={**fixed, **place_of(cells, at)})

    def _worst_ratio(
        self, cells: Cells, fixed: Place, name: str, rate: Rate, side: int, options: RateOptions
    ) -> Result:
        claimed = self.claim.logs({**fixed, **mesh_of(cells.grids)}, self.formula)
        line, places = envelope(cells, claimed, name, side)
        # With the leading term put back, this is judged just as a curve on one axis would be.
        rate = replace(rate, kind="upper" if side > 0 else "lower", other_exponents=())
        with np.errstate(all="ignore"):
            rescaled = replace(line, logs=line.logs + rate.log_shape(line.x))
        result = judge_line(rescaled, rate, replace(options, alpha=options.alpha / 2), self.label)
        if result:
            return replace(result, ground=remark("ratio-bounded", axis=name))
        if result.excess is None:
            return result
        usable = np.flatnonzero(line.states == State.USABLE)
        later = usable[min(len(usable) // 2, max(0, len(usable) - 4)) :]
        logs, noise = side * line.logs[later], np.linalg.norm(line.pulls[:, later], axis=0).max()
        rise = math.exp(min(logs[-1] - logs.min(), 700))
        numbers = {"rise": rise, "place": {**places[usable[-1]], **fixed}}
        # A ratio that has risen far, and shows no sign of slowing, needs no guess at its future.
        x = np.log(line.x[later])
        last = slope_weights(x, min(len(x) // 2, len(x) - 2)) @ logs
        is_plain = rise > RISE * math.exp(2 * noise) and last * np.ptp(x) > STEADY * math.log(rise)
        if is_plain and not (rate.soft or result.cause == Cause.TOO_FEW_RUNS):
            result = replace(result, verdict=Verdict.VIOLATED, cause=None)
        if result.verdict != Verdict.VIOLATED:
            return result
        if result.ground and result.ground.name == "logarithm-missing":
            return result.remarking("edge", place=numbers["place"])
        if rise < RISE and len(cells.axes) > 1:
            return result.withheld(Cause.DRIFT, "ratio-rises", **numbers)
        return replace(result, ground=remark("ratio-grows", side=side, axis=name, **numbers))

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
        for cells, fixed in list(slices_of(self.cells, [name]))[::-1]:
            at = edge_of(cells, main)
            place = {**fixed, **place_of(cells, at), main: cells.grids[main][-1]}
            fit = judge_line(
                cells.at(at), self.claim.rate_along(main, place), self.options, self.label
            )
            if not (fit.slope and fit.interval and fit.interval[1] < 0):
                return replace(undecided(Cause.NOISE, "no-decay"), axis_to_extend=main)
            times.append(-math.log(-fit.slope))
            errors.append(np.ptp(fit.interval) / 4 / -fit.slope)
            claimed.append(-math.log(self.claim.rate_along(main, place, unknown=0.5).speed or 1.0))
        line = self.cells.at(edge_of(self.cells, name))
        usable = np.full(len(times), State.USABLE)
        line = replace(
            line, logs=np.array(times), pulls=np.diag(errors), states=usable, values=None
        )
        exponent = round(float(slope_weights(np.log(line.x), len(times) // 2 - 1) @ claimed), 2)
        symbol = self.claim.symbols[name]
        rate = Rate(
            self.claim.statement.kind,
            exponent,
            variable=f"1/{symbol}" if line.axis.shrinks else symbol,
        )
        label = f"stretch of {main} for each fall by e"
        result = judge_line(line, rate, self.options, label)
        return replace(result, curve=result.curve and replace(result.curve, statistic=label))
