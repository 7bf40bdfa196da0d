"""Names stay as typed, from the table to the figure."""

import re
from xml.etree import ElementTree

import pandas as pd
import pytest

from ratecheck.harness import fit_rate
from ratecheck.harness.core.figure import Panel
from ratecheck.harness.report.figures import render

WRITERS = {
    "csv": lambda frame, path: frame.to_csv(path, index=False),
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
}


def table(names, runs=range(9)):
    rows = [
        (name, run, n, (1 + index) * n ** -(1 + power))
        for power, name in enumerate(names)
        for index, run in enumerate(runs)
        for n in (10, 100, 1000)
    ]
    return pd.DataFrame(rows, columns=["algorithm", "run", "n", "error"])


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize("names", [["1.1", "1.10"], ["None", "NA"], ["a b", "a  b"]])
def test_groups_and_runs_keep_their_names(tmp_path, suffix, names):
    WRITERS[suffix](table(names, runs=names), path := tmp_path / f"runs.{suffix}")
    found = {name: (fit.runs, round(fit.slope)) for name, fit in fit_rate(path).groups.items()}
    assert found == {names[0]: (2, -1), names[1]: (2, -2)}


def test_names_that_join_alike_or_differ_in_the_last_digit_stay_apart():
    frame = table(["a, b", "a"])
    frame["method"] = frame.algorithm.map({"a, b": "c", "a": "b, c"})
    assert len(fit_rate(frame).groups) == len(fit_rate(table([0.3, 0.1 + 0.2])).groups) == 2


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_na_is_still_an_empty_row_or_a_failed_run(tmp_path, suffix):
    frame = table(["a"]).astype(object)
    frame.loc[2, "error"] = "NA"
    frame.loc[len(frame)] = "NA"
    WRITERS[suffix](frame, path := tmp_path / f"runs.{suffix}")
    assert "1 run failed" in " ".join(fit_rate(path).groups["a"].notes)


def test_control_characters_break_no_file_and_a_missing_glyph_warns(tmp_path):
    unassigned = "\u0378"
    with pytest.warns(UserWarning, match="Glyph 888 .* missing"):
        fit_rate(table(["\x1b[31mred\x7f\uffff", unassigned])).save(tmp_path)
    drawn = "".join(ElementTree.parse(tmp_path / "fit.svg").getroot().itertext())
    assert r"\x1b[31mred\x7f\uffff" in drawn
    for name in ("index.html", "fit.tex", "fit.md", "fit.csv"):
        assert not re.search("[\x1b\x7f\uffff]", (tmp_path / name).read_text(encoding="utf-8"))


def test_another_font_supplies_what_the_first_lacks():
    # matplotlib's STIX fonts have this script g, and its DejaVu Sans does not.
    drawn = render([Panel(x_label="ℊ", y_label="y", series=[])], formats=["pdf"])
    assert b"STIXGeneral" in drawn["pdf"]
