"""What judges: curves go in, and a verdict with its reason comes out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .checks.contrasts import check_envelope, check_ordering, check_probability, check_value
from .checks.rate import RateResult, assert_rate, check_rate
from .checks.speed_up import check_speed_up
from .checks.verdict import Result, Verdict

if TYPE_CHECKING:
    from .fitting import fit_rate
    from .running import run_rate

__all__ = [
    "RateResult",
    "Result",
    "Verdict",
    "assert_rate",
    "check_envelope",
    "check_ordering",
    "check_probability",
    "check_rate",
    "check_speed_up",
    "check_value",
    "fit_rate",
    "run_rate",
]


def __getattr__(name: str) -> Any:
    """These two bring heavy libraries, which `check_rate` and `--help` should not wait for."""
    if module := {"fit_rate": "fitting", "run_rate": "running"}.get(name):
        return getattr(import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
