"""The nightly site's pages."""

import re

import pytest

from ratecheck.harness.report import site
from ratecheck.harness.report.trends import Trend, trails, trend
from studies.asv_machine import record
from tests.harness.nights import CRASHED, MOVED, claim, night, report

BOTH = [claim("a"), claim("b")]


@pytest.fixture
def add(tmp_path):
    def front_page(results):
        site.add_night(results, tmp_path / "history", tmp_path)
        return (tmp_path / "index.html").read_text(encoding="utf-8")

    return front_page


def marks(page):
    return re.findall(r'<a class="(\w+)" href="([^"]*)#mine/a" title="(.*?)"', page)


def test_a_night_that_left_the_baseline_stays_red_and_says_by_how_much(add):
    assert 'class="status bad"' in add(night(1, moved=["mine/a"], claims=BOTH))
    page = add(night(2, claims=BOTH))
    assert 'class="status bad"' not in page
    assert [colour for colour, _, _ in marks(page)] == ["bad", "consistent"]
    assert f"mine/a</a> is worse than the baseline. {MOVED}" in page


def test_a_crashed_exhibit_is_remembered_as_red(add):
    assert CRASHED.id in add(night(1, exhibits=[CRASHED]))
    assert re.findall(r'"badge (\w+)" href', add(night(2))) == ["good", "bad"]


def test_a_night_of_one_claim_keeps_the_other_rows_and_their_failures(add):
    add(night(1, moved=["mine/b"], claims=BOTH))
    page = add(night(2, claims=BOTH[:1]))
    assert re.findall('class="item trail" id="(.*?)"', page) == ["mine/a", "mine/b"]
    assert "1 of the 2 claims" in page
    assert f"It last ran on 2030-01-01. {MOVED}" in page


def test_standing_failures_leave_no_green_status(add):
    add(night(1, moved=["mine/b"], claims=BOTH))
    assert re.findall('class="status (\\w+)"', add(night(2, claims=BOTH[:1]))) == ["bad"]


def test_an_old_red_night_stays_in_sight_and_in_the_filter(add):
    add(night(1, moved=["mine/a"], claims=BOTH))
    for day in range(2, 11):
        page = add(night(day, claims=BOTH))
    listed, folded = page.partition('id="claims"')[0].split("<details")
    assert re.findall(r'"badge bad" href="[^"]*">(.*?)<', listed) == ["2030-01-01"]
    assert re.findall(r'"badge good" href="[^"]*">(.*?)<', folded) == ["2030-01-03", "2030-01-02"]
    assert "changed" in re.search('id="mine/a".*data-tags="(.*?)"', page)[1].split()


def test_a_crash_is_not_marked_as_a_change(add):
    page = add(night(1, moved=["mine/a"], claims=[claim("a", verdict="error")]))
    assert [colour for colour, _, _ in marks(page)] == ["error"]


def test_two_runs_on_one_day_are_told_apart(add):
    add(first := night(1, claims=BOTH))
    later = first.provenance.model_copy(update={"created": "2030-01-01T15:30:00+00:00"})
    titles = [title for *_, title in marks(add(first.model_copy(update={"provenance": later})))]
    assert [title[:16] for title in titles] == ["2030-01-01 03:00", "2030-01-01 15:30"]


def test_a_claim_that_was_replaced_loses_its_row():
    renamed = night(2, claims=[claim("c", replaces=["mine/a"])])
    assert list(trails([night(1, claims=BOTH), renamed])) == ["mine/b", "mine/c"]


@pytest.mark.parametrize("reported", [1, 2, 3])
def test_each_mark_opens_its_own_night_which_leads_back(add, tmp_path, reported):
    report(night(reported, claims=BOTH), tmp_path / "report")
    add(night(2, claims=BOTH))
    links = [link for _, link, _ in marks(add(night(1, claims=BOTH)))]
    assert [link.startswith("report/") for link in links] == [reported == 1, reported == 2]
    for day, link in enumerate(links, start=1):
        page = (tmp_path / link.partition("?")[0]).read_text(encoding="utf-8")
        assert f"seed {day}, 2030-01-0{day}" in page
        assert 'href="../index.html"' in page


def test_an_edited_report_is_left_as_it_is(add, tmp_path):
    report(night(1, claims=BOTH), tmp_path / "report")
    (tmp_path / "report/index.html").write_text("mine")
    with pytest.warns(UserWarning, match="no link back"):
        add(night(1, claims=BOTH))
    assert (tmp_path / "report/index.html").read_text() == "mine"


def test_only_our_own_old_pages_are_deleted(add, tmp_path, monkeypatch):
    monkeypatch.setattr(site, "NIGHTS_SHOWN", 1)
    add(night(1))
    (tmp_path / "nights/night-notes.html").write_text("mine")
    add(night(2))
    left = sorted(path.stem for path in (tmp_path / "nights").iterdir())
    assert left == ["night-20300102030000-2", "night-notes"]


def test_a_trend_is_drawn_to_its_scale():
    trail = [claim("a", slope=-0.5, interval=(-0.595, -0.405)), None, claim("a", interval=None)]
    assert trend(trail) == Trend(
        -0.6, -0.4, [(0, 50, pytest.approx(97.5, abs=1), pytest.approx(2.5, abs=1))]
    )
    assert trend(trail[1:]) is None


def test_other_hardware_gets_another_name_from_asv_but_a_few_bytes_do_not():
    usual = record("Xeon(R) @ 2.8GHz", 4, 16 * 2**30)
    assert usual["cpu"] == "Xeon(R) @ 2.8GHz"
    assert record(usual["cpu"], 4, 16 * 2**30 - 4096) == usual
    others = [record("EPYC", 4, 16 * 2**30), record(usual["cpu"], 2, 16 * 2**30)]
    assert usual["machine"] not in [other["machine"] for other in others]
