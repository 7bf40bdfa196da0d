"""Algorithms and problems by name, such as `UCB:p=0.1`, `mine:Sgd:step=0.5` or `arms:k=5`."""

import ast
import difflib
import inspect
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial
from types import FunctionType
from typing import Any

from ... import algorithms
from ...algorithms.base import BuiltIn
from ...algorithms.problems.arms import one_best_arm
from ...algorithms.problems.finite import FiniteTarget
from ..adapters import PEERS, bbob
from .user_code import import_object

Factory = Callable[..., Any]

PROBLEMS: dict[str, Factory] = {
    "sphere": algorithms.Sphere,
    "peak": algorithms.Peak,
    "hidden-peak": algorithms.HiddenPeak,
    "two-sines": algorithms.TwoSines,
    "bbob": bbob,
    "arms": one_best_arm,
    "separator": algorithms.Separator,
    "threshold": algorithms.Threshold,
    "corner": algorithms.Corner,
    "finite": FiniteTarget,
}
ALGORITHMS: dict[str, Factory] = {
    name: exported
    for name, exported in vars(algorithms).items()
    if inspect.isclass(exported) and issubclass(exported, BuiltIn)
}
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def find_algorithm(text: str) -> Factory:
    """Find a built-in's name, PEER:NAME or MODULE:NAME, which :KEY=VALUE,... may follow."""
    reference, settings = _split(text)
    peer, _, name = reference.partition(":")
    built_in = {known.lower(): factory for known, factory in ALGORITHMS.items()}
    if not name:
        if reference.lower() not in built_in:
            raise ValueError(_no_such_algorithm(reference))
        factory = built_in[reference.lower()]
    elif peer.lower() in PEERS:
        factory = PEERS[peer.lower()](name)
    else:
        factory = import_object(reference)
    return _with_settings(reference, factory, settings)


def find_problem(text: str) -> Any:
    """Find a built-in's name or MODULE:NAME, which :KEY=VALUE,... may follow."""
    reference, settings = _split(text)
    name, _, rest = reference.partition(":")
    if name.lower() in PROBLEMS:
        return _with_settings(name, PROBLEMS[name.lower()], rest or settings)
    if not rest:
        raise ValueError(f"the problem must be {', '.join(PROBLEMS)} or MODULE:NAME, not {name!r}")
    return _with_settings(reference, import_object(reference), settings)


def signature_of(factory: Factory) -> inspect.Signature:
    """Reading one takes longer than a short run does, so the latest are kept."""
    if isinstance(factory, type | partial | FunctionType):
        return _kept_signature(factory, factory.__init__)
    return inspect.signature(factory)


@lru_cache(maxsize=32)
def _kept_signature(factory: Factory, _initialiser: object) -> inspect.Signature:
    return inspect.signature(factory)


def options_of(factory: Factory) -> dict[str, inspect.Parameter]:
    """List its named parameters. If it takes **options, those of its base classes count too."""
    parameters = signature_of(factory).parameters
    named = {
        name: each
        for name, each in parameters.items()
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)
    }
    original = getattr(factory, "func", factory)
    if takes_any_keyword(factory) and inspect.isclass(original) and original.__base__ is not object:
        with suppress(ValueError):  # a built-in base, such as dict, has no signature
            inherited = options_of(original.__mro__[1])
            return named | {name: each for name, each in inherited.items() if name not in named}
    return named


def takes_any_keyword(factory: Factory) -> bool:
    parameters = signature_of(factory).parameters.values()
    return any(each.kind == each.VAR_KEYWORD for each in parameters)


def option_named(factory: Factory, key: str) -> str | None:
    """Find the parameter that a user means, in any letter case, and with `d` for `dim`."""
    known = [name for name in options_of(factory) if name != "seed"]
    spellings = [key, key.lower(), key.upper(), key.replace("-", "_")]
    if key.lower() == "d":
        spellings.append("dim")
    return next((spelling for spelling in spellings if spelling in known), None)


def describe(thing: Any) -> str:
    """Name a factory or a problem briefly, with those of its options that are simple."""
    if isinstance(thing, str):
        return thing
    if not isinstance(thing, partial):
        return getattr(thing, "__name__", type(thing).__name__)
    settings = [_short(value) for value in thing.args]
    settings += [f"{key}={_short(value)}" for key, value in thing.keywords.items()]
    return f"{describe(thing.func)}({', '.join(settings)})"


def _short(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4g}"
    return repr(value) if isinstance(value, int | str) else "..."


def _split(text: str) -> tuple[str, str]:
    """Give the reference, and the settings that follow it."""
    before, equals, _ = text.partition("=")
    reference = before.rpartition(":")[0] if equals and ":" in before else text
    return reference.strip().removesuffix(":"), text[len(reference) + 1 :]


def _with_settings(name: str, factory: Any, settings: str) -> Any:
    if not settings:
        return factory
    if not inspect.isclass(factory) and hasattr(factory, "space"):
        raise ValueError(f"{name} is a finished problem, so it takes no options such as {settings}")
    known = options_of(factory)
    is_open = takes_any_keyword(factory) and factory not in ALGORITHMS.values()
    options = {}
    for setting in filter(str.strip, re.split(r",(?=\s*[A-Za-z_][\w-]*\s*(?:=|,|$)|$)", settings)):
        typed, _, value = (part.strip() for part in setting.partition("="))
        key = option_named(factory, typed) or (typed if is_open else None)
        if key is None or not value or key in options:
            listed = ", ".join(key for key in known if key != "seed") or "no options"
            raise ValueError(
                f"cannot use {setting!r}: {name} takes {listed}, each once and as KEY=VALUE"
            )
        options[key] = read_value(key, value, known)
    return partial(factory, **options)


def read_value(key: str, text: str, known: Mapping[str, inspect.Parameter]) -> Any:
    """Read a number, a fraction, a truth value or a Python literal. Other text stays text."""
    if key in known and isinstance(known[key].default, bool):
        if text.lower() not in _TRUTH:
            raise ValueError(f"{key} must be true or false, not {text!r}")
        return _TRUTH[text.lower()]
    if re.fullmatch(r"-?\d+/[1-9]\d*", text):
        return float(Fraction(text))
    with suppress(ValueError, SyntaxError, MemoryError, RecursionError):
        return ast.literal_eval(text.title() if text in ("true", "false") else text)
    return text


def _no_such_algorithm(name: str) -> str:
    close = difflib.get_close_matches(name, ALGORITHMS, n=1)
    hint = f" Did you mean {close[0]}?" if close else ""
    return (
        f"no built-in algorithm is called {name!r}.{hint} They are "
        f"{', '.join(sorted(ALGORITHMS))}. Your own is named as MODULE:NAME"
    )
