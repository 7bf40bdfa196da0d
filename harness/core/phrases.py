"""The sentences and parts of sentences that take more than one line to compose."""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ...bounds.rate import Rate
from .words import (
    at_place,
    between,
    counted,
    from_to,
    listed,
    number,
    percent,
    sentences,
)

_CUTS = {
    "failed": "censored or missing runs",
    "sparse": "too few remaining runs",
    "unclear": "a mean that is lost in the noise",
    "round_off": "round-off",
    "ragged": "a ragged floor",
}
_HINTS = {
    "failed": " A quantile would tolerate a few.",
    "ragged": " If that is round-off, give its level as the option floor.",
}


def trend(statistic: str, label: str, slope: float, sign: int, axis: str, rate: Rate | None) -> str:
    is_plural = label.endswith("s") and not label.endswith("ss")  # "the mean rounds grows" jars
    joint = "of the" if statistic.endswith("quantile") or (statistic and is_plural) else ""
    subject = sentences("The", statistic, joint, label)
    if rate and rate.exponential:
        form = Rate("upper", 0, exponential=True, variable=rate.variable, stretch=rate.stretch)
        has_ratio = 1e-3 < -slope < 10 and rate.stretch == 1
        ratio = f" (a ratio of {math.exp(slope):.4g} a step)" if has_ratio else ""
        return f"{subject} is best fitted by {str(form)[2:-1]} with c = {number(0 - slope)}{ratio}"
    verb = "behaves" if abs(slope) < 0.05 else "grows" if sign * slope > 0 else "falls"
    return f"{subject} {verb} as {axis if axis.isidentifier() else f'({axis})'}^{slope:z.2f}"


def fitted(
    slope: float, interval: Any, ends: Sequence[float], runs: Any, axis: str, rate: Rate | None
) -> str:
    low, high = interval or (slope, slope)
    value, spread = f"The log-log slope is {slope:.3f}", f"{low:.3f} to {high:.3f}"
    if rate and rate.exponential:
        value, spread = (
            f"The constant c is {number(0 - slope)}",
            f"{number(-high)} to {number(-low)}",
        )
    has_logs = rate and not rate.exponential and (rate.log_power or rate.loglog_power or rate.soft)
    spread = f" (95% interval {spread})" if interval and not has_logs else ""
    how = f"{spread}, fitted to {between(*runs)} runs" if runs[0] > 1 else ""
    logs = " On a finite range, the claim's logarithms show as a part of it." if has_logs else ""
    return f"{value}{how} in the window {from_to(axis, *ends)}.{logs}"


def local_orders(orders: Sequence[float], are_ratios: bool) -> str:
    shown = (number(math.exp(min(each, 700)) if are_ratios else each) for each in orders[-8:])
    last = "last " * (len(orders) > 8)
    kind = "ratios" if are_ratios else "slopes"
    return f"From point to point, the {last}{kind} are {listed(shown)}."


def excess_of(side: int, excess: float, share: bool, error: float | None = None) -> str:
    form = "{:.0%}" if share else "{:.2f}"
    where = (
        f"{'outside' if excess >= 0 else 'inside'} the claimed {'upper' if side > 0 else 'lower'}"
    )
    doubt = "" if error is None else f", with a standard error of {form.format(error)}"
    return f"{form.format(abs(excess))} {where} bound{doubt}"


def ruled_out(rate: Rate, sign: int, zones: Mapping[int, float]) -> str:
    if rate.order > 1:
        ends = (
            f"{rate.order ** (1 - side * zone):.3g} or {'less' if side > 0 else 'more'}"
            for side, zone in zones.items()
        )
        return f"A pass rules out an order of {', and one of '.join(ends)}."
    if rate.exponential and not rate.speed:
        limits = (
            f"as {'slow' if side > 0 else 'fast'} as exp(-c n^{(1 - side * zone) * rate.stretch:g})"
            for side, zone in zones.items()
        )
        return f"A pass rules out a decay {' or '.join(limits)}."
    noun = "exponents"
    ends = {side: f"{sign * (rate.exponent + side * zone):z.2f}" for side, zone in zones.items()}
    if speed := rate.speed:
        noun, sign = "ratios per step", 1
        ends = {
            s: f"{math.exp(min(s * z * abs(speed) - speed, 700)):.4g}" for s, z in zones.items()
        }
    parts = [f"of {end} or {'more' if sign * side > 0 else 'less'}" for side, end in ends.items()]
    return f"A pass rules out {noun} {', and those '.join(parts)}."


def cut(verb: str) -> Callable[..., str]:
    def words(cause: str, at: float, floor: float) -> str:
        why = _CUTS.get(cause, f"the floor of {number(floor)}" if floor else "zeros")
        hint = _HINTS.get(cause, "")
        return f"The usable range {verb} because of {why} at checkpoint {number(at)}.{hint}"

    return words


def noisy(error: float, runs: int, is_enough: bool) -> str:
    advice = (
        f"About {runs:,} runs would probably decide"
        if is_enough
        else f"It needs over {runs:,} runs"
    )
    return f"The runs are too noisy to decide: the slope's standard error is {error:.3f}. {advice}."


def by_axis(
    claim: str, verdicts: Mapping[str, str], free: Sequence[str], small: Sequence[str]
) -> str:
    words = {"violated": "fails", "inconclusive": "is undecided", "consistent": "holds"}
    clauses = [
        f"{word} in {listed(names)}"
        for verdict, word in words.items()
        if (names := [name for name, found in verdicts.items() if found == verdict])
    ]
    constant = f", with a constant that may depend on {listed(free)}" if free else ""
    going = listed(f"{name.removeprefix('1-')} going to {int(name[:2] == '1-')}" for name in small)
    return (
        f"The claim {claim} {', and '.join(clauses)}{constant}."
        + f" It is read with {going}." * bool(going)
    )


def limits(
    subject: str, value: float, interval: Any, allowed: Mapping[int, float], place: Any, runs: int
) -> str:
    where = f"The least favourable point is {at_place(place)}, where the" if place else "The"
    ends = [number(allowed[side]) for side in sorted(allowed)]
    span = " to ".join(dict.fromkeys(ends))
    span = span if len(ends) > 1 else f"at {'most' if +1 in allowed else 'least'} {span}"
    if interval is None:
        subject = f"{subject} in {counted(runs, 'run')}" if runs > 1 else "value"
    spread = interval and "Its 95% interval is {} to {}, from ".format(*map(number, interval))
    return sentences(
        f"{where} {subject} is {number(value)}, and the claim allows {span}.",
        spread and f"{spread}{counted(runs, 'run')}.",
    )


def _everywhere(points: int, tolerance: float = 0.0, broken: int = 0) -> str:
    where = (
        f" at {broken} of {points}"
        if broken
        else " at both"
        if points == 2
        else f" at all {points}"
    )
    slack = f", with a tolerance of {percent(tolerance)} of the bound" if tolerance else ""
    return f"{where} checkpoints" * (points > 1) + slack


def kept(clause: str) -> Callable[..., str]:
    return lambda subject, **where: f"{clause.format(subject)}{_everywhere(**where)}."


def nearest_factor(
    name: str, factor: float, is_larger: bool, is_least: bool, has_places: bool
) -> str:
    larger, smaller = (f"the {name}", "the measurement")[:: 1 if is_larger else -1]
    words = (
        f"{larger} is {'at least ' * is_least}{number(max(factor, 1 / factor))} times {smaller}."
    )
    place = "At its nearest" if factor >= 1 else "Where it is most exceeded"
    return f"{place}, {words}" if has_places else words.capitalize()


def of_it(share: float | None) -> str:
    return f", which is {percent(float(f'{share:.2g}'))} of it." if share else "."


def named(formulas: Sequence[Any]) -> str:
    best, *others = formulas
    first, constant = f"Θ({best.text})", number(best.constant)
    if best.kind == "superlinear":
        first += f", which is convergence of order {best.order:.4g}"
    elif best.kind != "sum":
        first += f", with the constant {constant}"
    if not others:
        return f"The data suggest {first}."
    rivals = listed(f"Θ({each.text}) has {each.weight:.0%}" for each in formulas[1:3])
    return f"The data suggest {first}. It has {best.weight:.0%} of the weight, while {rivals}."


def estimated_limit(limit: Sequence[float]) -> str:
    size, width = max(map(abs, limit)) or 1, (limit[2] - limit[1]) or 1e-300
    digits = int(min(max(3, 2.5 + math.log10(size / width)), 15))
    return "The limit is estimated at {}, between {} and {}.".format(
        *(f"{each:.{digits}g}" for each in limit)
    )


def no_leader(name: str, first: str, needed: int, is_known: bool) -> str:
    why = "their difference at the end is within the noise"
    if needed:
        why = f"a group has fewer than {needed} runs"
    elif not is_known:
        why = "runs failed or are missing at the end"
    return f"It is unclear whether {name} or {first} is ahead, because {why}."
