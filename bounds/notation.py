"""Claims as books write them, in plain text, Unicode or LaTeX. What is ambiguous is refused."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal, cast

from .formula import (
    Formula,
    Node,
    NotationError,
    Operation,
    node,
    renamed,
    symbols_of,
    text_of,
    value_of,
)
from .spelling import (
    FUNCTIONS,
    LOG_BASES,
    NUMBER,
    Token,
    as_symbol,
    plain_name,
    plain_text,
    tokens_of,
)

Kind = Literal["upper", "lower", "tight"]

MAX_LENGTH = 200
ENDS_PRODUCT = ("", ")", "+", "-", ",", "∨", "∧")
SIGNS: dict[Kind, str] = {"upper": "O", "lower": "Ω", "tight": "Θ"}
_KINDS: dict[str, Kind] = {"o": "upper", "omega": "lower", "theta": "tight"}
_HEAD = re.compile(
    r"[\s(]*(?P<before>~|(?:wide)?tilde)?[\s(]*(?P<kind>omega|theta|o)[\s)]*"
    r"(?P<after>~|[-_]?tilde)?(?P<p>_?p|_\(\s*\(?p\)?\s*\))?\s*(?P<body>\(.*)",
    re.IGNORECASE | re.DOTALL,
)
_RELATION = re.compile(r"\s*(?P<sign>[<>]=|≲|≳|≍)(?P<body>.*)", re.DOTALL)
_RELATIONS: dict[str, Kind] = {
    "<=": "upper",
    ">=": "lower",
    "≲": "upper",
    "≳": "lower",
    "≍": "tight",
}


@dataclass(frozen=True)
class Statement:
    """O, Ω or Θ of a formula in any number of symbols; or a bound with its constants."""

    kind: Kind
    formula: Formula
    soft: bool = False
    in_probability: bool = False
    has_constants: bool = False
    text: str = ""  # as it was typed

    @property
    def head(self) -> str:
        return head_text(self.kind, self.soft, self.in_probability)

    def __str__(self) -> str:
        if self.has_constants:
            return f"{'<=' if self.kind == 'upper' else '>='} {text_of(self.formula)}"
        return f"{self.head}({text_of(self.formula)})"


def head_text(kind: Kind, soft: bool, in_probability: bool) -> str:
    return SIGNS[kind] + ("~" if soft else "") + ("_p" if in_probability else "")


def read_statement(
    text: str, names: Collection[str] = (), given: Mapping[str, float] | None = None
) -> Statement:
    """`names` are the axes, which decide whether KT is one symbol or two."""
    if not isinstance(text, str) or len(text) > MAX_LENGTH:
        raise NotationError(f"it must be a text of at most {MAX_LENGTH} characters")
    if re.search(r"\bpoly", plain := plain_text(text)):
        raise NotationError(
            "no experiment can test an unknown power: name it, as in log(n)^2, or write O~(...) "
            "to allow one factor of the logarithm"
        )
    relation = _RELATION.fullmatch(plain)
    head = _HEAD.fullmatch(relation["body"] if relation else plain)
    if relation and not head:
        formula = read_formula(relation["body"], names, given)
        kind, has_constants = _RELATIONS[relation["sign"]], "=" in relation["sign"]
        return Statement(kind, formula, has_constants=has_constants, text=text)
    if not head:
        raise NotationError("it must start with O, Omega or Theta and a bracket, or with <= or >=")
    if head["kind"] == "o" or (head["kind"] == "omega" and re.search(r"ω|\\omega", text[:20])):
        raise NotationError("no experiment can tell little-o from O, or little-omega from Omega")
    formula = read_formula(head["body"], names, given, is_bracketed=True)
    is_soft = bool(head["before"] or head["after"])
    return Statement(_KINDS[head["kind"].lower()], formula, is_soft, bool(head["p"]), text=text)


def read_formula(
    plain: str,
    names: Collection[str],
    given: Mapping[str, float] | None,
    is_bracketed: bool = False,
) -> Formula:
    """Read plain text, with each symbol that is `given` replaced by its number."""
    known = {plain_text(name): float(value) for name, value in (given or {}).items()}
    if clash := set(known) & {plain_text(name) for name in names}:
        raise NotationError(f"{min(clash)} is an axis, so it cannot be given")
    parser = _Parser(tokens_of(plain, [*names, *known]), names)
    formula = parser.atom() if is_bracketed else parser.extreme()
    if parser.tokens:
        raise NotationError(f"{parser.peek()!r} follows the end of the formula")
    return renamed(formula, {as_symbol(name): value for name, value in known.items()})


class _Parser:
    """Recursive descent over sums of products of powers.

    An exponent, a root or a logarithm without brackets takes one item. If what follows could
    belong to it too, the claim is refused, unless only one of the two readings makes sense.
    """

    def __init__(self, tokens: list[Token], names: Collection[str]) -> None:
        self.tokens = tokens
        axes = {plain_name(name) for name in names}
        self.constants = {k: v for k, v in {"e": math.e, "pi": math.pi}.items() if k not in axes}
        self.is_in_bars = False
        self.depth_in_exponents = 0
        self.open_power: tuple[Formula, Formula] | None = None  # it ends here, without a bracket

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[ahead].text if ahead < len(self.tokens) else ""

    def next(self) -> str:
        self.open_power = None
        return self.tokens.pop(0).text

    def take(self, *wanted: str) -> str | None:
        return self.next() if self.peek() in wanted else None

    def expect(self, closing: str) -> None:
        if not self.take(closing):
            raise NotationError("a closing bracket is missing")

    def is_number(self, ahead: int = 0) -> bool:
        return bool(re.fullmatch(NUMBER, self.peek(ahead)))

    def is_symbol(self, ahead: int = 0) -> bool:
        return self.peek(ahead)[:1].isalpha() and self.peek(ahead) not in FUNCTIONS

    def is_glued_symbol(self) -> bool:
        return self.is_symbol() and self.tokens[0].is_glued

    def is_at_end_of_product(self) -> bool:
        return self.peek() in ENDS_PRODUCT or (self.is_in_bars and self.peek() == "|")

    def extreme(self) -> Formula:
        """Read a ∨ b as the maximum, and a ∧ b as the minimum."""
        terms, sign = [], ""
        while not terms or (self.peek() in ("∨", "∧") and sign in ("", self.peek())):
            sign = self.next() if terms else ""
            starts_with_bracket, term = self.peek() == "(", self.sum()
            is_sum = isinstance(term, Node) and term.operation == "sum" and not starts_with_bracket
            if is_sum and (sign or self.peek() in ("∨", "∧")):
                raise NotationError("brackets must show whether + comes before ∨ and ∧")
            terms.append(term)
        return node("max" if sign == "∨" else "min", *terms) if sign else terms[0]

    def sum(self) -> Formula:
        terms = [self.term()]
        while self.peek() in ("+", "-"):
            power, is_glued = self.open_power, self.tokens[0].is_glued
            repeats = power and self.peek(1) in symbols_of(power[0])  # as in n^-1+n^-2
            terms.append(self.term())
            if power and _could_extend(power[1], terms[-1], is_glued and not repeats):
                raise _unclear_exponent()
        return node("sum", *terms)

    def term(self) -> Formula:
        is_negative = self.take("+", "-") == "-"
        return node("product", -1.0, self.product()) if is_negative else self.product()

    def product(self) -> Formula:
        factors, is_divided = [self.factor()], False
        while not self.is_at_end_of_product():
            operator = self.take("*", "/")
            if not operator and self.is_number():
                raise NotationError("a number after a factor needs ^ for a power, or * before it")
            if not operator and is_divided:
                raise NotationError("a product after / is ambiguous without brackets")
            is_divided = operator == "/"
            factors.append(_inverse(self.factor()) if is_divided else self.factor())
        return node("product", *factors)

    def factor(self) -> Formula:
        base = self.atom()
        if not self.take("^"):
            return base
        power = node("power", base, self.exponent(base))
        if self.peek() == "^":
            raise NotationError("a power of a power needs brackets")
        return power

    def exponent(self, base: Formula) -> Formula:
        self.depth_in_exponents += 1
        is_bracketed = self.peek() == "("
        exponent = self.atom() if is_bracketed else self.bare_exponent(base)
        self.depth_in_exponents -= 1
        self.open_power = None if is_bracketed else (base, exponent)
        return exponent

    def bare_exponent(self, base: Formula) -> Formula:
        is_negative = self.take("-", "+") == "-"
        exponent = self.fraction(is_negative) if self.is_number() else self.atom()
        is_number, is_base_constant = isinstance(exponent, float), not symbols_of(base)
        # In e^-2n and e^-cn, nothing would be left of the exponential without the n.
        if is_base_constant and self.is_glued_symbol() and (is_number or is_negative):
            exponent, is_number = node("product", exponent, self.atom()), False
        if not self.is_at_end_of_product() and self.peek() != "^":
            if not is_number:
                is_over_number = self.peek() == "/" and self.is_number(1)
                is_unclear = is_negative or is_over_number or self.is_glued_symbol()
            elif is_base_constant:
                is_unclear = base != 10
            else:  # LaTeX reads d^2n as d^2 n, but nobody writes n^-2d or (1 - q)^2n for that
                is_square = isinstance(base, str) and not is_negative and exponent in range(2, 10)
                is_unclear = self.is_glued_symbol() and not is_square
            if is_unclear:
                raise _unclear_exponent()
        if not is_negative:
            return exponent
        return -exponent if isinstance(exponent, float) else node("product", -1.0, exponent)

    def fraction(self, is_negative: bool) -> float:
        value = float(self.next())
        if self.peek() != "/":
            return value
        if self.is_number(1):
            self.next()
            divisor = float(self.next())
            if value % 1 or divisor % 1 or not divisor or math.gcd(int(value), int(divisor)) != 1:
                raise _unclear_exponent()
            return value / divisor
        is_over_symbol = self.is_symbol(1) or (
            self.peek(1) == "(" and self.peek(2) not in FUNCTIONS
        )
        if is_over_symbol and (is_negative or value == 1):  # as in n^-1/d
            raise _unclear_exponent()
        return value

    def atom(self) -> Formula:
        if self.take("("):
            return self.enclosed(")")
        if self.take("|"):
            return self.enclosed("|")
        if self.take("sqrt"):
            return node("power", self.argument("root"), 0.5)
        if self.take("nthroot"):
            degree = _inverse(self.atom())
            return node("power", self.argument("root"), degree)
        if self.take("frac"):
            return node("product", self.atom(), _inverse(self.atom()))
        if name := self.take(*LOG_BASES):
            return self.logarithm(name)
        if self.take("exp"):
            return node("power", math.e, self.exponent(math.e))
        if name := self.take("min", "max", "ceil", "floor"):
            return self.function(cast(Operation, name))
        if self.peek() in self.constants:
            return self.constants[self.next()]
        if self.is_number():
            return float(self.next())
        if self.is_symbol():
            return self.next()
        raise NotationError(f"unexpected {self.peek()!r}" if self.tokens else "it ends early")

    def enclosed(self, closing: str) -> Formula:
        outside, self.is_in_bars = self.is_in_bars, closing == "|"
        formula = self.extreme()
        self.expect(closing)
        self.is_in_bars = outside
        return formula

    def argument(self, of: Literal["root", "logarithm"]) -> Formula:
        first, is_number, argument = self.peek(), self.is_number(), self.atom()
        if first == "(":
            return argument
        # Alone, the root of 1 or the logarithm of a number would be a pointless factor.
        if is_number and (of == "logarithm" or argument == 1) and self.take("/"):
            argument, is_number = node("product", argument, _inverse(self.factor())), False
        if of == "logarithm" and self.peek() == "^":
            raise NotationError("write log(n)^2 or log(n^2), whichever is meant")
        is_root_of_log = of == "root" and first in LOG_BASES and self.peek() == "/"
        if self.is_symbol() or is_root_of_log or (is_number and not self.is_at_end_of_product()):
            raise NotationError(f"brackets must show how far the {of} reaches")
        return argument

    def logarithm(self, name: str) -> Formula:
        base = self.atom() if self.take("_") else LOG_BASES[name]
        power = None
        if self.take("^"):
            power = float(self.next()) if self.is_number() else self.atom()
        argument = self.argument("logarithm")
        if name == "log" and base is None and self.depth_in_exponents and not symbols_of(argument):
            raise NotationError("a logarithm in an exponent needs its base: write ln or log_2")
        logarithm = _ln(argument)
        if base is not None:
            logarithm = node("product", logarithm, _inverse(_ln(base)))
        return logarithm if power is None else node("power", logarithm, power)

    def function(self, operation: Operation) -> Formula:
        if not self.take("("):
            raise NotationError(f"{operation} needs its terms in brackets")
        terms = [self.sum()]
        while operation in ("min", "max") and self.take(","):
            terms.append(self.sum())
        self.expect(")")
        return node(operation, *terms)


def _inverse(formula: Formula) -> Formula:
    return node("power", formula, -1.0)


def _ln(formula: Formula) -> Formula:
    """The tree's logarithm drops its sign, which matters for a number, as in exp(n ln 0.9)."""
    is_below_one = not symbols_of(formula) and value_of(formula, {}) < 1
    return node("product", -1.0, node("log", formula)) if is_below_one else node("log", formula)


def _could_extend(exponent: Formula, term: Formula, is_glued: bool) -> bool:
    """Say whether a term might be part of the exponent before it, as in n^-1/2+0.01."""
    is_polynomial = exponent in range(2, 100)
    if symbols_of(term):
        return is_glued and not is_polynomial
    return not is_polynomial or value_of(term, {}) % 1 != 0


def _unclear_exponent() -> NotationError:
    return NotationError(
        "brackets must show how far the exponent reaches, as in (h^2)/6 or h^(2/6)"
    )
