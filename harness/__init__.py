"""What judges: runs go in, and a verdict with its reason comes out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ..algorithms.protocols import Algorithm, Problem
    from .checks.constants import check_envelope, check_ordering, check_probability, check_value
    from .checks.rate import assert_rate, check_rate
    from .checks.speed_up import check_speed_up
    from .core.provenance import __version__
    from .core.verdict import Cause, Verdict
    from .readers.fitting import fit_rate
    from .result import Result
    from .runner.measuring import measure_rate
    from .runner.profiling import measure_memory, measure_time
    from .runner.running import run_rate

__all__ = [
    "Algorithm",
    "Cause",
    "Problem",
    "Result",
    "Verdict",
    "__version__",
    "assert_rate",
    "check_envelope",
    "check_ordering",
    "check_probability",
    "check_rate",
    "check_speed_up",
    "check_value",
    "fit_rate",
    "measure_memory",
    "measure_rate",
    "measure_time",
    "run_rate",
]
_HOMES = {
    "..algorithms.protocols": ["Algorithm", "Problem"],
    ".checks.constants": ["check_envelope", "check_ordering", "check_probability", "check_value"],
    ".checks.rate": ["assert_rate", "check_rate"],
    ".checks.speed_up": ["check_speed_up"],
    ".core.provenance": ["__version__"],
    ".core.verdict": ["Cause", "Verdict"],
    ".readers.fitting": ["fit_rate"],
    ".result": ["Result"],
    ".runner.measuring": ["measure_rate"],
    ".runner.profiling": ["measure_memory", "measure_time"],
    ".runner.running": ["run_rate"],
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that nobody waits for libraries they do not need."""
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(module, __name__), name)
    raise AttributeError(f"ratecheck has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
