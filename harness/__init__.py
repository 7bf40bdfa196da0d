"""What judges: curves go in, and a verdict with its reason comes out."""

from .checks.contrasts import check_envelope, check_ordering, check_probability, check_value
from .checks.rate import RateResult, assert_rate, check_rate
from .checks.speed_up import check_speed_up
from .checks.verdict import Result, Verdict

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
]
