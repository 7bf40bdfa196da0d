"""From a claim in plain text, Unicode or LaTeX to a list of plain tokens."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
LOG_BASES = {"log": None, "ln": None, "lg": 2.0, "log2": 2.0, "log10": 10.0}
FUNCTIONS = (*LOG_BASES, "sqrt", "nthroot", "frac", "exp", "min", "max", "ceil", "floor")
GREEK = {unicodedata.name(chr(code)).split()[-1].lower() for code in range(ord("α"), ord("ω") + 1)}

_SYNONYMS = {"epsilon": "eps", "lamda": "lambda"}
_SPELLINGS = {
    r"\\sqrt\s*\[([^\]]+)\]": r" nthroot(\1) ", "∛": " nthroot(3) ", "∜": " nthroot(4) ",
    r"\\(left|right|[bB]igg?[lr]?|math(cal|rm|bb|scr)|operatorname|text|displaystyle)\b|\$": "",
    r"\\lesssim": "≲", r"\\gtrsim": "≳", r"\\asymp": "≍", r"\\(vee|lor)\b": "∨",
    r"\\(wedge|land)\b": "∧", r"[≤⩽]|\\le(q|qslant)?\b": "<=", r"[≥⩾]|\\ge(q|qslant)?\b": ">=",
    r"\\lceil|⌈": " ceil(", r"\\lfloor|⌊": " floor(", r"\\r(ceil|floor)|[⌉⌋]": ")",
    r"\\[,;!: ]": " ", r"(?:Δ|\\Delta\s*)([tx])\b": r" d\1 ", "Δ": " gap ", "Ω": "Omega",
    "Θ": "Theta", "√": " sqrt ", "[−–]": "-", r"[·×⋅]|\\(cdot|times)": "*", "⁄": "/",
    r"\\var(?=[a-z])": " ", r"\\[dt]?frac\s*(\d)\s*(\w)": r" frac(\1)(\2)", r"\\[dt]frac": " frac",
    r"\*\*": "^", r"_\{(\w+)\}": r"_\1 ", r"\\?[{\[]": "(", r"\\?[}\]]": ")", r"\\": " ",
    "\N{COMBINING TILDE}": "~",
}  # fmt: skip
_GLUED_FUNCTIONS = ("sqrt", "log", "ln", "lg")


class Token(NamedTuple):
    text: str
    is_glued: bool  # no space stands before it


def plain_name(name: str) -> str:
    """Give the form in which symbols and axes are compared: ε is eps, and K is k."""
    word = plain_text(name).lower()
    return _SYNONYMS.get(word, word)


def as_symbol(word: str) -> str:
    return _SYNONYMS.get(word, word)


@lru_cache(maxsize=256)
def plain_text(text: str) -> str:
    """Write Unicode and LaTeX as ASCII, with round brackets and ^ for every power."""
    text = re.sub(r"(\d*)([¼-¾⅐-⅞])", lambda m: f"({m[1]}{m[1] and '+'}{m[2]})", text)
    text = unicodedata.normalize("NFKD", _with_scripts_marked(text))
    for spelling, plain in _SPELLINGS.items():
        text = re.sub(spelling, plain, text)
    return re.sub(
        "[α-ω]", lambda m: f" {unicodedata.name(m[0]).split()[-1].lower()} ", text
    ).strip()


def _with_scripts_marked(text: str) -> str:
    """Mark raised and lowered characters, which normalising would put on the line."""
    kinds = [unicodedata.decomposition(each).partition(" ")[0] for each in text]
    characters = list(text)
    for index in range(1, len(text) - 1):
        # Unicode has no raised point or slash, so people borrow others.
        if kinds[index - 1] == kinds[index + 1] == "<super>" and text[index] in "·.˙/⁄ᐟ":
            kinds[index], characters[index] = "<super>", "." if text[index] in "·.˙" else "/"
    parts = []
    for kind, pairs in groupby(zip(kinds, characters, strict=True), key=lambda pair: pair[0]):
        part = "".join(character for _, character in pairs)
        if kind == "<super>":
            is_number = re.fullmatch(r"[-−]?\d+", unicodedata.normalize("NFKD", part))
            part = f"^{part} " if is_number else f"^({part})"
        parts.append(f"_{part} " if kind == "<sub>" else part)
    return "".join(parts)


def tokens_of(body: str, names: Collection[str]) -> list[Token]:
    own = [re.escape(name) for name in names if re.fullmatch(r"[A-Za-z]\w*\d", name)]
    logarithm = r"[A-Za-z]*?log(?:(?=_)|(?:2|10)(?![\d.]))"
    words = "|".join([*own, logarithm, r"[A-Za-z]+(?:_[A-Za-z0-9]+)*"])
    tokens = []
    for space, text in re.findall(rf"(\s*)({NUMBER}|{words}|\S)", body):
        first, *others = _split_word(text, names) if text[0].isalpha() else [text]
        tokens += [Token(first, not space), *(Token(each, True) for each in others)]
    return tokens


def _split_word(word: str, names: Collection[str]) -> list[str]:
    """Read mlogm as m log m, cn as c n, and KT as K T if those are axes. Other words are whole."""
    known = {plain_name(name) for name in names}
    if plain_name(word) in known:
        return [word]
    if word.lower() in FUNCTIONS:
        return [word.lower()]
    pieces = sorted({*known, "c", "n", "k", "t", *("e" if known else "")}, key=len, reverse=True)
    functions = "|".join(["log10", "log2", *_GLUED_FUNCTIONS])
    split = []
    for part in filter(None, re.split(f"({functions})", word, flags=re.IGNORECASE)):
        letters = re.findall("|".join(map(re.escape, pieces)), part, re.IGNORECASE)
        if part.lower() in FUNCTIONS:
            split.append(part.lower())
        elif len(part) == 1 or "".join(letters) == part:
            split += letters or [part]
        else:
            return [as_symbol(word)]
    return split
