import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ratecheck.bounds import Rate
from ratecheck.bounds.formula import NotationError, value_of
from ratecheck.bounds.notation import read_statement


@pytest.mark.parametrize(
    ("text", "rate"),
    [
        ("O(n^-1/2)", Rate("upper", -0.5)),
        ("O(1/sqrt(n))", Rate("upper", -0.5)),
        ("O(3 * T**(-0.5))", Rate("upper", -0.5)),
        ("O(1/√n)", Rate("upper", -0.5)),
        ("O(n⁻¹)", Rate("upper", -1)),
        ("Õ(n^{2/3})", Rate("upper", 2 / 3, soft=True)),
        ("O~(n^-1/2)", Rate("upper", -0.5, soft=True)),
        ("Omega(n)", Rate("lower", 1)),
        ("Θ(log n)", Rate("tight", 0, 1)),
        ("O(n log n)", Rate("upper", 1, 1)),
        ("O(sqrt(n ln n))", Rate("upper", 0.5, 0.5)),
        ("O(log(n)^2 / n)", Rate("upper", -1, 2)),
        (r"$\tilde{\mathcal{O}}(\frac{\log^2 T}{\sqrt{T}})$", Rate("upper", -0.5, 2, soft=True)),
        ("O(1/eps^2)", Rate("upper", 2, variable="1/eps")),
        ("Ω(log(1/ε)/ε²)", Rate("lower", 2, 1, variable="1/eps")),
        ("O(1)", Rate("upper", 0)),
        ("Theta(exp(-c n))", Rate("tight", 0, exponential=True)),
        ("O(m^-2)", Rate("upper", -2, variable="m")),
        (r"\mathcal{O}(\Delta t^{1/2})", Rate("upper", -0.5, variable="1/dt")),
        ("O(h^2 |log h|)", Rate("upper", -2, 1, variable="1/h")),
        ("O(nlogn)", Rate("upper", 1, 1)),
        ("O(sqrt(log log n / n))", Rate("upper", -0.5, loglog_power=0.5)),
        ("O_p(n^{-1/3})", Rate("upper", -1 / 3, in_probability=True)),
        ("O(1/n + 3/sqrt(n + 1))", Rate("upper", -0.5)),
        ("O(min(1, 1/n))", Rate("upper", -1)),
        ("O(ρ^n)", Rate("upper", 0, exponential=True)),
        ("O((1 - 1/kappa)^t)", Rate("upper", 0, exponential=True)),
        ("O(exp(-c sqrt(n)))", Rate("upper", 0, exponential=True, stretch=0.5)),
        ("O(rho^l)", Rate("upper", 0, exponential=True, variable="l")),
        ("O((1 - m/L)^k)", Rate("upper", 0, exponential=True, variable="k")),
        (r"O(\sqrt[4]{n})", Rate("upper", 0.25)),
        ("O(2^-n)", Rate("upper", 0, exponential=True, speed=math.log(2))),
        ("O(n exp(-n/4))", Rate("upper", 1, exponential=True, speed=0.25)),
        ("O(e^{-cn})", Rate("upper", 0, exponential=True)),
        ("O(e^-cn)", Rate("upper", 0, exponential=True)),
        ("O(e^-2n)", Rate("upper", 0, exponential=True, speed=2)),
        ("O(0.5^2k)", Rate("upper", 0, exponential=True, speed=math.log(4), variable="k")),
        ("O(2⁻²ⁿ)", Rate("upper", 0, exponential=True, speed=math.log(4))),
        ("O(0.5ᵗ)", Rate("upper", 0, exponential=True, speed=math.log(2))),
        ("O(exp(n ln 0.5))", Rate("upper", 0, exponential=True, speed=math.log(2))),
        ("O(lgn)", Rate("upper", 0, 1)),
        ("O(mlog₂m)", Rate("upper", 1, 1, variable="m")),
        ("O(sqrtm)", Rate("upper", 0.5, variable="m")),
        (r"O(\ln 2/\delta)", Rate("upper", 0, 1, variable="1/delta")),
        ("O(log 1/eps)", Rate("upper", 0, 1, variable="1/eps")),
        ("O(√1/n)", Rate("upper", -0.5)),
        (r"O(n^{\log_2 8})", Rate("upper", math.log(8) * math.log(2) ** -1)),
        ("O(n^log2(7))", Rate("upper", math.log(7) * math.log(2) ** -1)),
        ("O(n^1½)", Rate("upper", 1.5)),
        ("O(n⁻⁰·⁵)", Rate("upper", -0.5)),
        (r"\mathcal{O}\bigl(n^{-\frac12}\bigr)", Rate("upper", -0.5)),
        (r"O(\lceil \log n \rceil)", Rate("upper", 0, 1)),
        ("O(1/sqrt(2 pi n^2+1))", Rate("upper", -1)),
    ],
)
def test_rates_are_read_as_people_write_them(text, rate):
    assert Rate.parse(text) == rate
    assert Rate.parse(str(rate)).exponent == pytest.approx(rate.exponent, abs=1e-3)


@pytest.mark.parametrize(
    "text",
    ["", "n^-1/2", "O(n", "O(n))", "O()", "O(n^)", "O(n^1/0)", "O(d/n)", "O(n - n)",
     "O(n^-1/d)", "O(n^-a)", "O(h^{p})", "O(h^k)", "O(n^-k)",
     "O(log 2n)", "O(√log n/n)", "ω(n)", "O(1/(1 - eps))", "O(exp(c n))",
     "O(n/eps)", "O(n2/3)", "O(T1/2)", "O(n0.5)", "O(√2n)", "O(n^2/2)", "O(log n^2)",
     "o(1)", "O(n^n)", "o_p(1)", "O(log(1 + 1/n))", "O(1/n log n)", "O(__import__('os'))",
     "O(log_n)", "O(const)", "O(C)", "O(polylog(n))", "O(2^-n/2)", "O(e^-2 n)", "O(e^-2*n)",
     "O(n^-1/2+0.01)", "O(T^1-1/3)", "O(n^{log 3})", "O(√2/n)", "O(ceil(1/n))", "O(exp n/2)",
     "O" + "(" * 5000, None],
)  # fmt: skip
def test_anything_else_gets_a_message(text):
    with pytest.raises(ValueError, match="cannot read the rate"):
        Rate.parse(text)


@settings(max_examples=1500)
@given(
    st.lists(
        st.sampled_from([*"()^/*-+n20. |,ec", "log", "sqrt", "eps", "frac", "1e9", "min", "exp"]),
        max_size=12,
    )
)
def test_no_text_crashes_the_parser_and_what_it_reads_it_can_write(tokens):
    try:
        rate = Rate.parse(f"O({''.join(tokens)})")
    except ValueError:
        return
    assert Rate.parse(str(rate)).exponent == pytest.approx(rate.exponent, rel=1e-3)


def with_python(pair):
    """A claim's text, and the same in Python."""
    return st.one_of(
        st.tuples(pair, pair, st.sampled_from("*/+")).map(
            lambda p: tuple(f"({p[0][i]}){p[2]}({p[1][i]})" for i in (0, 1))
        ),
        pair.map(lambda p: (f"sqrt({p[0]})", f"({p[1]})**0.5")),
        st.tuples(pair, st.sampled_from(["-1", "2", "(-1/3)"])).map(
            lambda p: (f"({p[0][0]})^{p[1]}", f"({p[0][1]})**{p[1]}")
        ),
    )


LEAVES = st.sampled_from([("n", "n"), ("3", "3"), ("2 n", "2*n"), ("n^2/3", "n**(2/3)")])


@settings(max_examples=300)
@given(st.recursive(LEAVES, with_python, max_leaves=4))
def test_the_exponent_is_that_of_the_formulas_values(pair):
    text, python = pair
    far, farther = (np.log(eval(python, {"n": np.longdouble(10) ** k})) for k in (30, 31))
    assert Rate.parse(f"O({text})").exponent == pytest.approx(
        (farther - far) / np.log(10), abs=0.02
    )


RAISED = str.maketrans("0123456789-+nd./", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿᵈ·ᐟ")
AT = {"n": 7.0, "d": 3.0}
# Each exponent as people type it, and its value.
NUMBERS = {"2": 2, "-1": -1, "-1/2": -1 / 2, "2/3": 2 / 3, "-0.25": -0.25, "1-1/3": 2 / 3}
NUMBERS |= {"-1/2+0.01": -0.49, "-1/d": -1 / 3, "-2d": -6, "1+1/d": 4 / 3, "d/2": 1.5, "d-1": 2}
DECAYS = {"-n": -7, "-2n": -14, "-0.5n": -3.5, "-n/2": -3.5, "-n/d": -7 / 3, "-dn": -21, "2n": 14}


@st.composite
def spelt_factors(draw):
    """A factor's text, its value, and whether brackets leave no doubt about it."""
    kind = draw(st.sampled_from(["power", "decay", "function"]))
    if kind == "function":
        letter = draw(st.sampled_from("nd"))
        spellings = {
            math.sqrt: ["sqrt({})", r"\sqrt{{{}}}", "√{}", "sqrt{}"],
            math.log: ["ln({})", r"\log\left({}\right)", "log {}", "log{}"],
            math.log2: ["log2({})", r"\log_{{2}}({})", "log₂{}", "lg{}", r"\log_2 {}"],
        }
        function = draw(st.sampled_from(list(spellings)))
        spelling = draw(st.sampled_from(spellings[function]))
        return spelling.format(letter), function(AT[letter]), spelling.endswith((")", "}}"))
    bases, exponents = ({"n": 7}, NUMBERS) if kind == "power" else ({"e": math.e, "2": 2}, DECAYS)
    base, exponent = draw(st.sampled_from(list(bases))), draw(st.sampled_from(list(exponents)))
    spelling = draw(st.sampled_from(["^({})", "^{{{}}}", "**({})", "^{}", "**{}", ""]))
    text = spelling.format(exponent) or exponent.translate(RAISED)
    return base + text, bases[base] ** exponents[exponent], spelling.endswith((")", "}}"))


@settings(max_examples=1500)
@given(spelt_factors(), spelt_factors(), st.sampled_from([" * ", "·", r" \cdot ", " / ", " + "]))
def test_any_spelling_is_read_with_its_value_or_refused(first, second, joint):
    value = {" / ": first[1] / second[1], " + ": first[1] + second[1]}.get(
        joint, first[1] * second[1]
    )
    try:
        formula = read_statement(f"O({first[0]}{joint}{second[0]})", list(AT)).formula
    except NotationError:
        assert not (first[2] and second[2])
    else:
        assert value_of(formula, AT) == pytest.approx(value, rel=1e-9, abs=0)
