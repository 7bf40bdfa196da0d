"""A case of the study, and the false claims that go with a known rate."""

from collections.abc import Callable
from dataclasses import dataclass, field

FalseClaims = dict[float | str, tuple[str, ...]]

RANDOM = (0.25, 0.1)
EXACT = (0.5,)
TO_ZERO = ("h", "dt")


@dataclass(frozen=True)
class Case:
    """An algorithm on one instance, with what is true and what is false of its rate."""

    name: str
    source: str
    run: Callable  # run(axis, rng) -> a number; with `along`, an increasing array -> a value each
    over: dict  # a tuple is a range that may be lengthened toward the limit; a list is fixed
    claim: str  # the proved rate, as the book spells it
    false: FalseClaims  # by how wrong they are, or by the kind of mistake
    along: str | None = None  # the axis, if `run` takes the whole array
    options: dict = field(default_factory=dict)
    short: str | None = None  # of several axes, the one on which the false claims fail
    false_run: Callable | None = None  # the false claims are about this function instead


def theorem(
    name: str,
    source: str,
    run: Callable,
    over: dict,
    claim: str,
    twin: tuple[str, str | Callable, str | None],
    **options: object,
) -> Case:
    """The twin is a kind of mistake; a false claim or another function; and the axis that fails."""
    kind, false, axis = twin
    claims, false_run = ((false,), None) if isinstance(false, str) else ((claim,), false)
    return Case(name, source, run, over, claim, {kind: claims}, None, options, axis, false_run)


def power(
    axis: str, exponent: float, by: tuple[float, ...] = RANDOM, *, times: str = "", upper: str = "O"
) -> FalseClaims:
    """Bounds from above and below that are too strong for a rate of `axis^exponent times`."""
    toward_smaller = 1 if axis in TO_ZERO else -1

    def rate(shift: float) -> str:
        shifted = round(exponent + toward_smaller * shift, 4)
        return f"{axis}^{shifted:g} {times}".strip() if shifted else times or "1"

    return {amount: (f"{upper}({rate(amount)})", f"Omega({rate(-amount)})") for amount in by}


def geometric(axis: str, ratio: float, by: tuple[float, ...] = RANDOM) -> FalseClaims:
    """Bounds that are too strong for a rate of `ratio^axis`, with log(ratio) wrong by a share."""
    return {
        share: (
            f"O({ratio ** (1 + share):.4f}^{axis})",
            f"Omega({ratio ** (1 - share):.4f}^{axis})",
        )
        for share in by
    }


def logarithmic(axis: str) -> FalseClaims:
    """Lower bounds that are too strong for a cumulative sum that grows as `log axis`."""
    return {amount: (f"Omega({axis}^{amount})",) for amount in RANDOM}
