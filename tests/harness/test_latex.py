import random
import re
import shutil
import subprocess

import pytest

from ratecheck.bounds.formula import value_of
from ratecheck.bounds.notation import read_statement
from ratecheck.bounds.typeset import typeset_claim
from ratecheck.harness.core.figure import Table
from ratecheck.harness.report.latex import latex_table, latex_text

needs_latex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs pdflatex, poppler"
)
METHOD = "Over 256 runs of mine:Policy, it has slope -0.97 ± 0.04 up to 1e5, as in Theta(1/n)."
FRAGMENTS = [
    *"\\{}$&#%_^~*/()[]‖|√²₁−-+=,.<>\"`'Õéǫ中🙂\x1b\n \u0303", *"   nxKε1", "O(", "Θ~(",
    "log(", "1e-3", "..", "**", " + ", "x*", "gap", r"\input{x}", "^^5c", "sqrt(", ")", ")", "_p",
]  # fmt: skip


def jumble(rng):
    text = "".join(rng.choices(FRAGMENTS, k=rng.randint(0, 8)))
    inside = "".join(rng.choices([*"^_*/‖√²₁-+, nε2", "(n)", "**", "log", "1e3"], k=5))
    return rng.choice([text, f"O({inside})"])


CLAIMS = {
    "O~(n^(-1/2))": r"\tilde{O}(n^{-1/2})",
    "Θ(K * log(n) / gap)": r"\Theta(K\,\log(n)/\mathrm{gap})",
    "Theta(1/sqrt(n))": r"\Theta(1/\sqrt{n})",
    "Omega(d/eps^2)": r"\Omega(d/\varepsilon^{2})",
    "O_p(2 * 0.9^k)": r"O_p(2\cdot 0.9^{k})",
    "<= 2e-7 * min(n, d)/(n + 1)": r"\leq 2\cdot 10^{-7}\,\min(n, d)/(n + 1)",
    "O(n^(-2beta/(2beta+1)))": r"O(n^{-2\,\beta/(2\,\beta + 1)})",
}


@pytest.mark.parametrize(("claim", "expected"), CLAIMS.items())
def test_a_claim_is_set_as_mathematics(claim, expected):
    assert typeset_claim(claim) == expected


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["n", "d", "eps", "2", "0.5", "3"])
    forms = ["({} + {})", "({} * {})", "({} / {})", "({})^({})", "sqrt({})", "max({}, {})"]
    return rng.choice(forms).format(*(random_formula(rng, rng.randrange(depth)) for _ in "ab"))


def test_what_is_set_reads_back_as_the_same_formula():
    rng, point = random.Random(0), {"n": 1.7, "d": 1.3, "eps": 0.6, "epsilon": 0.6}
    for claim in (f"O({random_formula(rng, 3)})" for _ in range(300)):
        typed, typeset = (read_statement(text, point) for text in (claim, typeset_claim(claim)))
        expected = value_of(typed.formula, point)
        assert value_of(typeset.formula, point) == pytest.approx(expected, rel=0.01), claim


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a_b", r"a{\_}b"),
        (r"\input{x}", r"{\textbackslash}input{\{}x{\}}"),
        ("UCB:p=0.1 lr=1e-3 v2 A/B 2026-01-02", "UCB:p=0.1 lr=1e-3 v2 A/B 2026-01-02"),
        ("--x", "-{}-x"),
        ("中", "{[}U+4E2D{]}"),
    ],
)
def test_names_stay_text(text, expected):
    assert re.sub("[{}]", "", latex_text(text)) == re.sub("[{}]", "", expected)


def test_a_sentence_mixes_text_and_mathematics():
    assert latex_text(METHOD, "Theta(1/n)") == (
        r"Over $256$ runs of mine:Policy, it has slope $-0.97 \pm 0.04$ up to $10^{5}$, as in "
        r"$\Theta(1/n)$."
    )


def test_any_text_gives_balanced_ascii_without_its_own_commands():
    rng = random.Random(0)
    for text in (jumble(rng) for _ in range(2000)):
        latex = latex_text(text)
        bare = re.sub(r"\\.", "", latex)
        assert latex.isascii(), text
        assert (bare.count("{"), bare.count("$") % 2) == (bare.count("}"), 0), text
        assert not re.search(r"[%&#]|\^\^", bare), text
        assert r"\input" not in latex, text


def results(count):
    cells = ["32 to 256", "-0.501 ± 0.012", "10..1e4", "inconclusive"]
    return Table(
        ["Group", "Runs", "Slope", "Window", "Verdict"], [[f"row{i}", *cells] for i in range(count)]
    )


def pages_of(body, folder, options=""):
    """Give the text of each page, and the log."""
    opening = rf"\documentclass[{options}]{{article}}\usepackage{{longtable}}\begin{{document}}"
    (folder / "paper.tex").write_text(f"{opening}\n{body}\n" + r"\end{document}")
    command = ["pdflatex", "-interaction=batchmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    assert done.returncode == 0, log[-1500:]
    command = ["pdftotext", "-layout", "paper.pdf", "-"]
    return subprocess.check_output(command, cwd=folder, text=True).split("\f")[:-1], log


@needs_latex
def test_a_long_table_breaks_across_pages_under_its_header(tmp_path):
    pages, _ = pages_of(latex_table(results(200)), tmp_path)
    assert len(pages) > 1
    assert all("Verdict" in page for page in pages)
    assert sorted(map(int, re.findall(r"row(\d+)", "".join(pages)))) == list(range(200))


@needs_latex
@pytest.mark.parametrize("count", [0, 12])
def test_a_short_table_fits_one_column(tmp_path, count):
    body = rf"\begin{{table}}\centering\caption{{Slopes}}{latex_table(results(count))}\end{{table}}"
    (page,), log = pages_of(body + "Text.", tmp_path, "twocolumn")
    assert (page.count("row"), "Overfull" in log) == (count, False)


@needs_latex
def test_any_text_and_any_claim_compile_in_a_table(tmp_path):
    rng = random.Random(1)
    every = ["".join(map(chr, range(first, first + 64))) for first in range(0, 0x2400, 64)]
    cells = [*(jumble(rng) for _ in range(400)), *every, *CLAIMS, "[1]", "* x"]
    pages, _ = pages_of(latex_table(Table(["Name"], [[cell] for cell in cells])), tmp_path)
    assert "[U+4E2D]" in "".join(pages)
