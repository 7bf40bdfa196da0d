"""What a script sets once for its whole process, such as a precision, and a worker must copy."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, NamedTuple


class _Setting(NamedTuple):
    read: Callable[[Any], Any]  # each takes the library's module
    write: Callable[[Any, Any], object]
    default: Any = None  # which is not worth a worker's importing the library


def _decimal_context(decimal: Any) -> dict[str, Any]:
    context = decimal.getcontext()
    limits = {name: getattr(context, name) for name in ("prec", "rounding", "Emin", "Emax")}
    return limits | {"traps": [signal for signal, is_set in context.traps.items() if is_set]}


_SETTINGS = {
    "decimal": _Setting(_decimal_context, lambda it, value: it.setcontext(it.Context(**value))),
    "mpmath": _Setting(lambda it: it.mp.prec, lambda it, value: setattr(it.mp, "prec", value), 53),
    "numpy": _Setting(lambda it: it.geterr(), lambda it, value: it.seterr(**value)),
    "jax": _Setting(
        lambda it: it.config.jax_enable_x64,
        lambda it, value: it.config.update("jax_enable_x64", value),
        False,
    ),
    "torch": _Setting(
        lambda it: str(it.get_default_dtype()).removeprefix("torch."),
        lambda it, value: it.set_default_dtype(getattr(it, value)),
        "float32",
    ),
    "multiprocessing": _Setting(
        lambda it: it.get_start_method(allow_none=True) or it.get_all_start_methods()[0],
        lambda it, value: it.set_start_method(value, force=True),
    ),
}


def current_settings() -> dict[str, Any]:
    """Read the settings of the libraries that this process has imported."""
    held = {
        name: each.read(it) for name, each in _SETTINGS.items() if (it := sys.modules.get(name))
    }
    return {name: value for name, value in held.items() if value != _SETTINGS[name].default}


def apply_settings(settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        _SETTINGS[name].write(import_module(name), value)


def seed_libraries(seed: int) -> None:
    """Seed the global generators that numba and PyTorch keep apart from NumPy's."""
    # numba's public way is to compile a function that seeds, which takes a third of a second.
    if helpers := sys.modules.get("numba._helperlib"):
        helpers.rnd_seed(helpers.rnd_get_np_state_ptr(), seed)
        helpers.rnd_seed(helpers.rnd_get_py_state_ptr(), seed ^ 1)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(seed)
