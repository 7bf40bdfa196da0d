"""A claim in LaTeX, written from its tree. matplotlib and notebooks read the same commands."""

import math
import re
from collections.abc import Collection
from fractions import Fraction

from .formula import Formula, Node, NotationError, Operation, factors_of, node, symbols_of, value_of
from .notation import Statement, read_statement
from .spelling import GREEK

_SYMBOLS = {name: f"\\{name}" for name in {*GREEK, "lambda"} - {"lamda", "omicron"}}
_SYMBOLS["eps"] = r"\varepsilon"
_HEADS = {"upper": "O", "lower": r"\Omega", "tight": r"\Theta"}


def typeset_claim(text: str, names: Collection[str] = ()) -> str | None:
    """Give the mathematics without its dollar signs, or None if the text is no claim."""
    try:
        return typeset(read_statement(text, names))
    except NotationError:
        return None


def typeset(statement: Statement) -> str:
    body = _latex(statement.formula)
    if statement.has_constants:
        return (r"\leq " if statement.kind == "upper" else r"\geq ") + body
    head = rf"\tilde{{{_HEADS[statement.kind]}}}" if statement.soft else _HEADS[statement.kind]
    return f"{head}{'_p' * statement.in_probability}({body})"


def typeset_number(text: str) -> str:
    """Write 2.5e-7 with a power of ten."""
    mantissa, _, exponent = text.replace(",", "{,}").partition("e")
    factor = mantissa[:-1] if mantissa in ("1", "-1") else rf"{mantissa}\cdot "
    return f"{factor}10^{{{int(exponent)}}}" if exponent else mantissa


def _latex(formula: Formula) -> str:
    if isinstance(formula, str):
        base, *indices = map(_symbol, formula.split("_"))
        return f"{base}_{{{','.join(indices)}}}" if indices else base
    if not isinstance(formula, Node):
        return {math.e: "e", math.pi: r"\pi"}.get(formula) or typeset_number(f"{formula:g}")
    inside = ", ".join(map(_latex, formula.operands))
    match formula.operation:
        case "sum":
            return " + ".join(map(_latex, formula.operands)).replace("+ -", "- ")
        case "product":
            return _product(factors_of(formula))
        case "power":
            return _power(*formula.operands)
        case "ceil" | "floor":
            return rf"\l{formula.operation} {inside}\r{formula.operation}"
        case function:
            return f"\\{function}({inside})"


def _symbol(name: str) -> str:
    return _SYMBOLS.get(name) or (rf"\mathrm{{{name}}}" if len(name) > 1 else name)


def _product(factors: tuple[Formula, ...]) -> str:
    if factors[0] == -1:
        return "-" + _bracketed(node("product", *factors[1:]), "sum")
    divisors = [each for each in factors if isinstance(each, Node) and each.operation == "power"]
    divisors = [each for each in divisors if each.operands[1] == -1]
    above = [_bracketed(each, "sum") for each in factors if each != 1 and each not in divisors]
    # A number that follows another factor would merge with it.
    text = re.sub(r"\\,(?=[\d-])", r"\\cdot ", r"\,".join(above)) or "1"
    if not divisors:
        return text
    below = node("product", *(each.operands[0] for each in divisors))
    return f"{text}/{_bracketed(below, 'sum', 'product')}"


def _power(base: Formula, exponent: Formula) -> str:
    raised = _latex(exponent)
    if not symbols_of(exponent) and math.isfinite(number := float(value_of(exponent, {}))):
        if number == 0.5:
            return rf"\sqrt{{{_latex(base)}}}"
        fraction = Fraction(number).limit_denominator(9)
        raised = str(fraction) if math.isclose(fraction, number) else f"{number:.4g}"
    low = _bracketed(base, "sum", "product", "power")
    return f"({low})^{{{raised}}}" if low.endswith("}") and "10^" in low else f"{low}^{{{raised}}}"


def _bracketed(formula: Formula, *operations: Operation) -> str:
    is_loose = isinstance(formula, Node) and formula.operation in operations
    return f"({_latex(formula)})" if is_loose else _latex(formula)
