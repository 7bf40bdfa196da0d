"""How a result was obtained, in sentences that can be pasted into a paper."""

from ...bounds.notation import read_statement
from ..core.provenance import __version__
from ..core.remarks import say
from ..core.runs import VALUE
from ..core.words import between, counted, listed, number, plus_minus, sentences
from ..result import Result

_ENDINGS = {
    "consistent": "This is consistent with {}.",
    "violated": "On this range, that violates {}.",
    "inconclusive": "Whether {} holds is undecided.",
}
_BY_MODEL = "The verdict rests on a Bayesian model of the final slope, which allows for transients."
_BY_SEARCH = "Each point was measured at the hardest instance that a search had found for it."


def method_of(result: Result) -> str:
    groups = list(result.groups.values())
    standings = [group.standing for group in groups[1:] if group.standing]
    return sentences(
        *(_found(group, groups[0]) for group in groups),
        _how(groups[0]),
        _BY_MODEL if groups[0].excess else "",
        _BY_SEARCH if any(each.name == "instances" for each in groups[0].details) else "",
        say(result.contest) if result.leader is not None else "",
        *(standing.words for standing in standings),
        _how_compared(all(each.is_paired for each in standings))
        if any(each.difference_interval for each in standings)
        else "",
    )


def _found(group: Result, first: Result) -> str:
    runs, name = group.measured, group.name or group.algorithm
    name = None if name == "<lambda>" else name
    subject = sentences(name and f"of {name}", group.problem and f"on {group.problem}")
    fits = [(axis, fit) for axis, fit in (group.parts or {"": group}).items() if _has_slope(fit)]
    if not (runs and fits and group.curve):
        return sentences(f"The {counted(group.runs, 'run')}", subject, "gave no fitted slope.")
    slopes = " and ".join(_slope(runs.label(axis or runs.axis), fit) for axis, fit in fits)
    if group is not first and group.runs == group.fewest_runs == first.runs and _has_slope(first):
        opening = f"For {name}, it"
    elif _is_exact(group):
        opening = sentences(f"The {runs.label(VALUE)}", subject)
    else:
        seed = "" if group.seed is None else f" (seed {group.seed})"
        over = sentences(f"Over {between(group.fewest_runs, group.runs)} independent runs", subject)
        opening = f"{over}{seed}, the {group.curve.statistic} {runs.label(VALUE)}"
    verdict = (
        _ENDINGS[group.verdict].format(plain_claim(group.claim))
        if group.verdict and group.claim
        else ""
    )
    return sentences(f"{opening} has {slopes}.", verdict)


def plain_claim(claim: str | None) -> str | None:
    """Spell a claim that was typed in LaTeX as a reader of plain text expects it."""
    if not claim or ("\\" not in claim and "{" not in claim):
        return claim
    return str(read_statement(claim))


def _has_slope(fit: Result) -> bool:
    return fit.slope is not None and fit.window is not None


def _is_exact(group: Result) -> bool:
    return group.runs == 1 or bool(group.orders)


def _slope(axis: str, fit: Result) -> str:
    def value(each: Result) -> str:
        return plus_minus(each.slope or 0, None if _is_exact(each) else each.interval)

    low, high = map(number, fit.window or (0, 0))
    where = f"against {axis} from {low} to {high}"
    at_each = [
        f"{value(each)} at {place}" for place, each in fit.slices.items() if _has_slope(each)
    ]
    return f"the slopes {listed(at_each)}, {where}" if at_each else f"slope {value(fit)} {where}"


def _how(group: Result) -> str:
    if not (group.curve and _has_slope(group)):
        return f"The runs were checked with ratecheck {__version__}."
    scales = "log-log" if all(each.x_log for each in group.panels[:1]) else "semi-log"
    if _is_exact(group):
        return (
            f"The slope is the local one at the end of the range, on {scales} scales, as computed "
            f"by ratecheck {__version__}."
        )
    return (
        f"Slopes were fitted by least squares on {scales} scales with ratecheck {__version__}, and "
        "± gives their 95% intervals, by the delta method with the run as the unit."
    )


def _how_compared(is_paired: bool) -> str:
    pairing = "paired by instance" if is_paired else "taken between independent samples"
    return (
        f"Differences were {pairing}, and their intervals hold together with 95% confidence, by "
        "Bonferroni's correction."
    )
