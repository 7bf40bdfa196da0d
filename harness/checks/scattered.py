"""The result for single runs at points that lie on no grid."""

import math
from dataclasses import replace

import numpy as np

from ...bounds.formula import Node, symbols_of, terms_of
from ...bounds.notation import Statement
from ...bounds.rate import reading
from ..core.remarks import note, remark
from ..core.runs import Floats, Runs
from ..core.verdict import Cause, Verdict
from ..result import Result, decided, undecided, worst_of
from .axis import Axis, ByAxis, goes_to_zero
from .grid_claim import GridClaim
from .joint_fit import JointFit, Term
from .naming.scaling_law import ScalingLaw
from .options import RateOptions
from .statistic import t_quantile
from .thresholds import MIN_FURTHER_DECADES, POINTS_FOR_EACH_AXIS, RANDOM


def judge_scattered(runs: Runs, claim: Statement | None, options: RateOptions) -> Result:
    for name in ("where", "window", "asymptotic", "failure"):
        if getattr(options, name) is not None:
            raise ValueError(f"{name} is for runs on a grid: leave the other points out instead")
    if claim and (claim.has_constants or claim.soft):
        raise ValueError("scattered runs can only be held to O, Omega or Theta of a formula")
    values, has_limit = runs.values[0] - options.known_optimum, options.optimum == "unknown"
    if not np.all(np.isfinite(values) & (values < options.cap)):
        return undecided(Cause.CENSORED, "unknown-value", subject="fit")
    if any(np.any(x <= 0) for x in runs.axes.values()) or not (has_limit or values.min() > 0):
        raise ValueError("scattered runs need positive axes, and values above their optimum")
    if len(values) < (needed := POINTS_FOR_EACH_AXIS * len(runs.axes)):
        return undecided(Cause.TOO_FEW_RUNS, "few-runs", needed=needed)
    axes = {name: Axis(name, goes_to_zero(name, x)) for name, x in runs.axes.items()}
    sizes = {name: np.log(axis.turned(runs.axes[name])) for name, axis in axes.items()}
    if (found := min(map(np.ptp, sizes.values())) / math.log(10)) < MIN_FURTHER_DECADES:
        return undecided(Cause.SHORT_RANGE, "few-decades", needed=MIN_FURTHER_DECADES, found=found)
    if np.ptp(values) == 0:
        raise ValueError("all the values are equal, so they have no rate")
    law = ScalingLaw(axes, sizes, values, has_limit, runs.sign)
    parts = {name: _measured(law, name, runs.axes[name]) for name in axes}
    whole = Result(naming=law, figure=remark("scattered", runs=runs), notes=[note("scattered")])
    if claim is not None:
        verdicts = _verdicts(GridClaim.of(claim, axes), law, runs, options)
        parts = {k: replace(verdicts.get(k, Result()), **part) for k, part in parts.items()}
        worst, found = worst_of(verdicts.values()), {k: v.verdict for k, v in verdicts.items()}
        ground = remark("by-axis", claim=str(claim), verdicts=found, free=[], small=[])
        whole = replace(whole, verdict=worst.verdict, cause=worst.cause, ground=ground)
    else:
        parts = {name: Result(**part) for name, part in parts.items()}
    first = parts[runs.axis]
    return replace(whole, parts=ByAxis(parts), slope=first.slope, interval=first.interval)


def _measured(law: ScalingLaw, name: str, at: Floats) -> dict:
    if not law.formulas:
        return {"runs": len(at)}
    (power, error), sign = law.fit.power(name), law.axes[name].sign
    reach = t_quantile(law.fit.degrees, 0.025) * error
    slope = {"slope": sign * power, "interval": (sign * power - reach, sign * power + reach)}
    window = float(at.min()), float(at.max())
    return {**slope, "window": window, "runs": len(at), "details": [remark("power", **slope)]}


def _verdicts(
    claim: GridClaim, law: ScalingLaw, runs: Runs, options: RateOptions
) -> dict[str, Result]:
    """Give each term of the claim a constant, and each axis a further power: its excess."""
    formula, terms = claim.statement.formula, []
    is_sum = isinstance(formula, Node) and formula.operation == "sum"
    with reading(claim.statement, list(runs.axes)):
        claim.checked({name: np.sort(x) for name, x in runs.axes.items()})
    for term in terms_of(formula) if is_sum else [formula]:
        logs = claim.with_formula(term).logs(runs.axes)
        if np.isnan(logs).any():
            raise ValueError("each term of the claim must be positive at all scattered points")
        terms.append(Term(logs, [k for k, s in claim.symbols.items() if s in symbols_of(term)]))
    fit = JointFit(law.sizes, law.values, terms, law.has_limit)
    if fit.is_misfit:
        return dict.fromkeys(fit.names, undecided(Cause.ROUGH, "other-form"))
    sides = {"upper": (1,), "lower": (-1,), "tight": (1, -1)}[claim.statement.kind]
    alpha = options.alpha / len(fit.names) / len(sides)
    return {
        k: worst_of(_verdict(fit, k, side, alpha, options) for side in sides) for k in fit.names
    }


def _verdict(fit: JointFit, name: str, side: int, alpha: float, options: RateOptions) -> Result:
    """The excess at the end of the axis, where it may bend, must not contradict the whole one."""
    (excess, error), (late, late_error) = fit.power(name), fit.bending.power(name)
    excess, late = side * excess, side * late
    strict, careful = (t_quantile(fit.degrees, each) for each in (alpha, options.passing_alpha))
    numbers = {"side": side, "excess": excess, "error": error, "share": False}
    is_outside = excess - strict * error > RANDOM.tolerance
    is_inside = excess <= RANDOM.leeway and excess + careful * error < RANDOM.resolution
    if is_outside and late > RANDOM.tolerance:
        result = decided(Verdict.VIOLATED, "outside", **numbers)
    elif is_inside and late - careful * late_error < RANDOM.leeway and late < RANDOM.resolution:
        result = decided(Verdict.CONSISTENT, "inside")
    elif is_inside or is_outside:
        result = undecided(Cause.DRIFT, "unsettled", **numbers | {"excess": late})
    else:
        cause = Cause.NOISE if error > RANDOM.resolution / 8 else Cause.GREY_ZONE
        result = undecided(cause, "border", **numbers)
    return replace(result, excess=(excess, error))
