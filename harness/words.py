"""Numbers as they appear in reasons, tables and figures."""

import math


def number(value: float, digits: int = 3) -> str:
    """Short and readable: 0.25, 316, 1e3, 2.5e-7."""
    if not math.isfinite(value):
        return str(value)
    if value == 0 or 1e-3 <= abs(value) < 1e3 or (abs(value) < 1e5 and value % 1000 != 0):
        return f"{float(f'{value:.{digits}g}'):g}" if abs(value) < 1e3 else f"{value:.0f}"
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{float(mantissa):g}e{int(exponent)}"


def span(first: float, last: float) -> str:
    return f"{number(first)}..{number(last)}"


def percent(fraction: float) -> str:
    return f"{number(100 * fraction)}%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
