"""The options of `check_rate` as flags, for every command that judges a rate."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from functools import wraps
from typing import Annotated, Any

import typer

FLAGS: dict[str, tuple[type, str]] = {
    "statistic": (str, "mean (the default), geometric, median, or a quantile's level."),
    "floor": (float, "A level at or below which the curve means nothing."),
    "cap": (float, "Values from this one up are censored."),
    "step_base": (float, "For a staircase, the ratio between the lengths of its steps."),
    "planned_stops": (bool, "Short runs were meant to stop early."),
    "max_blind": (float, "The largest error in the exponent that may go unseen in a pass."),
    "alpha": (float, "The chance of a false violation that is allowed."),
    "exact": (bool, "The method is deterministic: judge its one curve."),
    "optimum": (str, "The limit, which is subtracted; or 'unknown'."),
    "window": (str, "The two ends of the range to fit, such as 100,1e4."),
    "given": (str, "The values of the claim's constants, such as L=1,R=2."),
    "where": (str, "The theorem's conditions, such as 'n >= 4 d'."),
    "asymptotic": (str, "The axis in whose limit alone the claim is meant."),
    "failure": (str, "The axis that is a chance of failure, such as delta."),
    "timing": (bool, "The values are running times, whose class of growth is judged."),
    "tolerance": (float, "The share of a bound by which an interval may cross it in a pass."),
}


def with_rate_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Put the flags in place of the command's **options, which then holds those that were given."""

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        flags = {name: arguments.pop(name) for name in FLAGS}
        given = {name: value for name, value in flags.items() if value is not None}
        for name in ("statistic", "optimum", "window"):
            with suppress(KeyError, ValueError):  # the check says what is wrong with the rest
                numbers = [float(part) for part in given[name].split(",")]
                given[name] = tuple(numbers) if len(numbers) > 1 else numbers[0]
        if "given" in given:
            given["given"] = _constants(given["given"])
        command(**arguments, **given)

    *own, _ = inspect.signature(command).parameters.values()
    parameters = [*own, *(_parameter(name, *flag) for name, flag in FLAGS.items())]
    vars(with_flags)["__signature__"] = inspect.Signature(parameters)
    with_flags.__annotations__ = {each.name: each.annotation for each in parameters}
    return with_flags


def _constants(text: str) -> dict[str, float]:
    try:
        pairs = (setting.split("=") for setting in text.split(","))
        return {name.strip(): float(Fraction(value)) for name, value in pairs}
    except (ValueError, ArithmeticError):
        raise ValueError(f"--given must look like L=1,R=2, not {text!r}") from None


def _parameter(name: str, kind: Any, about: str) -> inspect.Parameter:
    annotation = Annotated[kind | None, typer.Option("--" + name.replace("_", "-"), help=about)]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
