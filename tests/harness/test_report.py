"""What the report says and offers. tests/browser tries it in a browser."""

import csv
import html
import io
import json
import re
import shlex
import shutil
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ratecheck.harness.core.figure import Panel, Table
from ratecheck.harness.report import overview
from ratecheck.harness.report.concerns import status_text, tone
from ratecheck.harness.report.junit import junit
from ratecheck.harness.report.layout import own_panels
from ratecheck.harness.report.pages import report_page
from ratecheck.harness.report.sources import by_source, citations
from ratecheck.harness.report.spreadsheet import csv_table
from tests.harness.nights import CRASHED, HOSTILE, MOVED, WIDE, claim, night, report

DATA = Path(__file__).parents[1] / "released/data/afb4a1f"
UNDECIDED = claim("b", verdict="inconclusive")
FORESEEN = claim("b", verdict="inconclusive", expected="inconclusive")


@pytest.mark.parametrize(
    ("results", "colour", "words"),
    [
        (night(1), "good", "Nothing is wrong."),
        (night(1, claims=[FORESEEN]), "good", "foreseen that 1 claim would be"),
        (night(1, claims=[UNDECIDED]), "doubtful", "1 claim is inconclusive."),
        (night(1, claims=[UNDECIDED, claim("a", verdict="violated")]), "bad", "an unexpected"),
        (night(1, claims=[claim("a", verdict="error")]), "bad", "1 claim ended in an error."),
        (night(1, exhibits=[CRASHED]), "bad", "1 table or figure could not be made."),
        (night(1, moved=["mine/rate"] * 2), "bad", "1 claim left the baseline."),
    ],
)
def test_the_status_has_the_colour_of_the_exit_code(results, colour, words):
    assert words in status_text(results)
    assert tone(results) == colour
    assert colour == {0: "good", 3: "doubtful"}.get(results.exit_code(strict=True), "bad")


def test_a_crashed_exhibit_is_nowhere_green(tmp_path):
    results = night(1, claims=[claim("a")], exhibits=[CRASHED])
    assert 'class="status bad"' in report(results, tmp_path)
    assert "could not be made" in overview.headline(results)
    assert "could not be made" in (tmp_path / "summary.md").read_text("utf-8").splitlines()[2]
    suites = ElementTree.parse(tmp_path / "junit.xml").getroot()
    assert (suites.get("tests"), suites.get("errors")) == ("2", "1")
    assert CRASHED.error in suites.findtext(".//testcase[@name='mine/plot']/error")


def test_a_junit_failure_has_a_body_with_every_change():
    results = night(1, moved=["mine/a"] * 2, claims=[claim("a", statement=HOSTILE + "\x1b")])
    body = ElementTree.fromstring(junit(results)).findtext(".//failure")
    assert body.count(MOVED) == 2
    assert all(part in body for part in (HOSTILE, results.claims[0].reason, "ratecheck verify"))


def test_every_link_leads_to_a_file_or_an_anchor_and_every_file_has_a_link(tmp_path):
    page = report(night(1, exhibits=[WIDE, CRASHED]), tmp_path)
    links = {link.replace("%2B", "+") for link in re.findall('(?:src|href)="(.*?)"', page)}
    anchors = {f"#{name}" for name in re.findall(' id="(.*?)"', page)}
    files = {path.relative_to(tmp_path).as_posix() for path in tmp_path.glob("*/*")}
    assert links - anchors - {"data:,"} == files
    assert {"paper/mine+rate.pdf", "tables/mine+table.csv", "tables/claims.tex"} <= files

    (tmp_path / "paper/mine.pdf").write_text("the user's own")
    report(night(1, claims=[]), tmp_path)
    left = {path.name for path in tmp_path.glob("*/*")}
    assert left == {"mine.pdf", "claims.tex", "claims.csv"}


def test_a_page_of_200_claims_is_under_a_megabyte():
    results = night(1, claims=[claim(f"rate-{i}") for i in range(200)])
    assert len(report_page(results, ())) < 1_000_000


@pytest.mark.parametrize(
    ("titles", "own"),
    [
        (["Claim: In n", "Claim: In d", "Control: In n", "Confirmation: violated"], 2),
        (["As printed: violated", "Corrected: consistent"], 1),
        (["As reported: violated", "As found: consistent"], 1),
    ],
)
def test_a_figure_for_a_paper_has_only_the_claims_own_panels(titles, own):
    panels = [Panel(title=title, x_label="", y_label="", series=[]) for title in titles]
    assert own_panels(claim("a", panels=panels)) == panels[:own]


def test_csv_cells_are_numbers_or_text_and_never_formulas():
    formulas, harmless = ["=1+1", " @SUM(A1)", "-1+cmd|x", "+A1"], ["-0.5", "1e-3", 'Θ(n^-1), "a"']
    table = Table(formulas, [harmless, ["\t=A1", "a;=A1"]])
    assert list(csv.reader(io.StringIO(csv_table(table)))) == [
        [f"'{cell}" for cell in formulas],
        harmless,
        ["' =A1", "a;'=A1"],
    ]


@pytest.mark.parametrize(
    ("source", "cited"),
    [
        ("Rolet (2010), Theorems 2 and 3", ["Rolet (2010): Theorem 2", "Rolet (2010): Theorem 3"]),
        ("Our own, after Rolet (2010), eq 5.2.", ["Rolet (2010): Eq 5.2"]),
        ("Lemma A.1 of Le Cam et al. (1973)", ["Le Cam et al. (1973): Lemma A.1"]),
        (
            "Auer, Cesa-Bianchi and Fischer (2002), Theorem 1, from above; Lai and Robbins (1985)",
            [
                "Auer, Cesa-Bianchi and Fischer (2002): Theorem 1",
                "Lai and Robbins (1985): In general",
            ],
        ),
        ("My notes, Theorem 1", ["My notes, Theorem 1: In general"]),
    ],
)
def test_a_source_is_split_into_works_and_places(source, cited):
    assert [": ".join(pair) for pair in citations(source)] == cited


def test_theorems_come_first_and_in_the_order_of_their_numbers():
    places = ["Section 1", "Theorem 12", "Theorem 2"]
    index = by_source([claim("a", source=f"Rolet (2010), {place}") for place in places])
    assert list(index["Rolet (2010)"]) == places[::-1]


def test_reproduce_repeats_a_claim_and_its_change_and_leaves_the_report_alone(ratecheck, tmp_path):
    (tmp_path / "my work").mkdir()
    (tmp_path / "my work/claims.py").write_text(
        (DATA / "claims.py").read_text().replace("1.05", "1.65")
    )
    shutil.copy(DATA / "baseline-nightly.json", tmp_path / "my work/old.json")
    options = ["--claims", "my work/claims.py", "--baseline", "my work/old.json", "--jobs", 1]
    assert (
        ratecheck("verify", "mine/rate", "--profile", "nightly", "--seed", 2, *options).returncode
        == 1
    )
    first = tmp_path / "ratecheck-report"
    before = {path: path.stat().st_mtime_ns for path in first.rglob("*")}
    page = (first / "index.html").read_text(encoding="utf-8")
    words = shlex.split(html.unescape(re.search("<code>ratecheck (.*?)</code>", page)[1]))

    assert ratecheck(*words, "--fresh", "--jobs", 1).returncode == 1
    assert {path: path.stat().st_mtime_ns for path in first.rglob("*")} == before
    old, new = (
        json.loads((f / "results.json").read_bytes()) for f in (first, tmp_path / words[-1])
    )
    assert (new["claims"], new["comparison"]) == (old["claims"], old["comparison"])
