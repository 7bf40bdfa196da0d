"""A result at a glance. What would be said of any result is left to its `reason`."""

from collections.abc import Iterator
from dataclasses import replace

from ..core.remarks import Remark, say
from ..core.verdict import Verdict
from ..core.words import at_place, between, number, plus_minus, sentences, span
from ..result import Result

RIVAL = 0.1  # the weight from which a further formula is shown
# The details that belong to these runs alone, and that their reader has to act on.
_PARTICULAR = {
    *("counter-example", "limit", "floor", "regime", "not-settled", "no-limit", "no-product"),
    *("no-law", "rare-runs-hide", "nothing-to-name", "three-grids", "late-product", "if-timing"),
    *("out-of-time", "out-of-memory", "too-slow", "range-failed", "holds-in-the-limit"),
    "ends-early",
}


def glance(result: Result) -> str:
    """Give a headline, a small table, and what went wrong or is to be done next."""
    if result.members:
        return "\n".join(
            [result.headline, *of_groups(result), *filter(None, closing_lines(result))]
        )
    rows = [*_rows(result)]
    width = max((len(name) for name, _ in rows), default=0)
    table = (f"  {name:<{width}}  {cell}" for name, cell in rows)
    headline = ": ".join(filter(None, [result.name, result.headline]))
    return "\n".join([headline, *table, *filter(None, closing_lines(result))])


def of_groups(result: Result) -> Iterator[str]:
    shared = _shared_notes(result)
    for each in result.members:
        own = [note for note in each.notes if note not in shared]
        yield glance(replace(each, notes=own))


def _shared_notes(result: Result) -> list[str]:
    first, *others = result.members
    return [note for note in first.notes if all(note in each.notes for each in others)]


def closing_lines(result: Result) -> list[str]:
    if result.members:
        return [say(result.contest), *_shared_notes(result), *result.notes]
    unmet = [part for part in result.parts.values() if part.verdict == result.verdict]
    deciding = unmet[0] if unmet and result.ground and result.ground.name == "by-axis" else result
    told = [each for each in result.remarks if each.name in _PARTICULAR]
    return [sentences(None if result else say(deciding.ground), *map(say, told)), *result.notes]


def _rows(result: Result) -> Iterator[tuple[str, str]]:
    if result.claim:
        yield "claimed", result.claim
    for axis, part in result.parts.items():
        yield f"in {axis}", ", ".join(filter(None, [part.verdict, _measured(part, False)]))
    if not result.parts and (measured := _measured(result, True)):
        yield "measured", measured
    if result and result.constant is not None:
        yield "constant", number(result.constant)
    formulas = result.formulas[:1] + [each for each in result.formulas[1:3] if each.weight > RIVAL]
    if result.verdict in (None, Verdict.VIOLATED) and formulas:
        weighed = (f"{each} ({each.weight:.0%})" for each in formulas)
        alone = f"{formulas[0]}, with the constant {number(formulas[0].constant)}"
        yield "suggested", " or ".join(weighed) if result.formulas[1:] else alone
    if result.parts and result.runs > 1:
        yield "runs", between(result.fewest_runs, result.runs)


def _measured(result: Result, has_runs: bool) -> str:
    found = {each.name: each for each in [result.finding, *result.remarks] if each}
    runs = f", from {between(result.fewest_runs, result.runs)} runs" * (
        has_runs and result.runs > 1
    )
    if limits := found.get("limits"):
        return _least_favourable(limits) + runs
    if "order" in found:
        return f"order {number(result.orders[-1])}"
    if result.slope is None:
        return ""
    fitted = found["fitted"].numbers if "fitted" in found else {}
    is_speed = bool(fitted.get("rate") and fitted["rate"].exponential)
    interval = (fitted.get("interval", True) and result.interval) or ()
    sign = -1 if is_speed else 1
    value = plus_minus(sign * result.slope, [sign * end for end in interval])
    where = f" for {fitted['axis']} = {span(*fitted['ends'])}" if "ends" in fitted else ""
    return f"{'c =' if is_speed else 'slope'} {value}{where}{runs}"


def _least_favourable(limits: Remark) -> str:
    found = limits.numbers
    allowed = " to ".join(dict.fromkeys(map(number, sorted(found["allowed"].values()))))
    where = f" at {at_place(found['place'])}" if found["place"] else ""
    return f"{plus_minus(found['value'], found['interval'])} against {allowed}{where}"
