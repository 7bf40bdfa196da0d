"""The report and the site, from files and offline, in Chromium."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from ratecheck import check_rate, fit_rate
from ratecheck.harness.report.site import add_night
from tests.harness.nights import CRASHED, HOSTILE, SOUND, WIDE, claim, night, report

CLAIMS = [
    *SOUND.claims,
    claim("upper", statement="Szepesvári finds Θ(√n)."),
    claim("false", verdict="violated", statement=HOSTILE, source="Rolet (2010), Theorem 1"),
    *(
        claim(f"one-of-many-with-a-long-name-{i}", source="Rolet (2010), Theorem 12")
        for i in range(30)
    ),
]
TONIGHT = night(
    2,
    moved=["mine/rate"],
    claims=CLAIMS,
    exhibits=[WIDE, CRASHED],
    families={"mine": "R-EDA and its bounds"},
)
RIGHT_EDGE = "all => Math.max(...all.map(each => each.getBoundingClientRect().right))"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    report(TONIGHT, folder / "report")
    for results in (night(1, claims=CLAIMS), TONIGHT):
        add_night(results, folder / "history", folder)
    return folder


def shown(page):
    return page.locator(".item:visible > summary .id").all_inner_texts()


def test_a_figure_is_loaded_only_when_its_claim_is_opened(visit, site):
    page = visit(site / "report/index.html")
    page.locator("details.group > summary").click()
    page.wait_for_load_state("networkidle")
    assert page.loaded == ["index.html"]
    page.locator("summary", has_text="mine/rate").click()
    page.wait_for_function("document.querySelector('[id=\"mine/rate\"] img').naturalWidth > 0")
    assert page.loaded == ["index.html", "mine%2Brate.svg"]


@pytest.mark.parametrize("has_script", [True, False])
def test_an_anchor_opens_its_claim_whose_text_stays_text(visit, site, has_script):
    page = visit(site / "report/index.html", "#mine/false", java_script_enabled=has_script)
    expect(page.locator("[id='mine/false']").get_by_text(HOSTILE)).to_be_in_viewport()
    assert page.title() == "ratecheck report"


def test_search_filter_and_sources_lead_to_claims(visit, site):
    page = visit(site / "report/index.html")
    page.get_by_role("searchbox").fill("theorem 1")
    assert shown(page) == ["mine/false"]
    page.get_by_label("Verdict").select_option("consistent")
    expect(page.locator("output")).to_have_text("Nothing matches.")
    page.locator(".counts .unexpected").click()
    assert shown(page) == ["mine/false"]
    page.locator(".source summary", has_text="Rolet").click()
    page.locator("dt:text-is('Theorem 12') + dd a").last.click()
    expect(page.locator(f"[id='{CLAIMS[-1].id}']")).to_be_in_viewport()


@pytest.mark.parametrize("words", ["R-EDA upper bound szepesvari", "Theta(sqrt(n)) finds"])
def test_a_search_reads_the_familys_title_and_other_spellings(visit, site, words):
    page = visit(site / "report/index.html")
    page.get_by_role("searchbox").fill(words)
    assert shown(page) == ["mine/upper"]


def test_going_back_keeps_the_search_and_a_print_names_it(visit, site):
    page = visit(site / "report/index.html")
    page.get_by_role("searchbox").fill("theorem 1")
    page.get_by_text("All nights").click()
    expect(page).to_have_title("ratecheck nightly")
    page.go_back()
    expect(page.locator("output")).to_have_text("There is 1 match.")
    page.emulate_media(media="print")
    expect(page.get_by_text("only the 1 of")).to_be_visible()


def test_the_row_in_focus_never_lies_under_the_search_bar(visit, site):
    page = visit(site / "report/index.html", "#mine/")
    page.locator(".item > summary.row").last.focus()
    for _ in range(25):
        page.keyboard.press("Shift+Tab")
        bar = page.locator("form").bounding_box()
        assert page.locator(":focus").bounding_box()["y"] >= bar["y"] + bar["height"]


def test_a_phone_shows_the_verdicts_of_a_wide_table(visit, tmp_path):
    n = np.geomspace(10, 1e5, 9)
    runs = check_rate(n, np.random.default_rng(0).lognormal(0, 0.1, (20, 9)) / n).data
    fit_rate(pd.concat(runs.assign(who=each) for each in "ab"), "O(1/n)", by="who").save(tmp_path)
    page = visit(tmp_path / "index.html", width=375)
    assert page.locator("table").evaluate_all(RIGHT_EDGE) > 375
    assert page.locator("td:last-child").evaluate_all(RIGHT_EDGE) <= 375


@pytest.mark.parametrize("name", ["report/index.html", "index.html"])
def test_a_phone_shows_the_status_at_once_and_every_verdict_without_scrolling_sideways(
    visit, site, name
):
    page = visit(site / name, width=375, color_scheme="dark")
    for part in (".status.bad", ".counts", ".concerns li >> nth=0"):
        expect(page.locator(part)).to_be_in_viewport()
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert page.locator(".badge").evaluate_all(RIGHT_EDGE) <= 375
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 29)")


def test_print_loses_no_row_and_no_column(visit, site):
    page = visit(site / "report/index.html", width=700)
    page.emulate_media(media="print")
    assert page.locator("td, .row > *").evaluate_all(RIGHT_EDGE) <= 700
    hidden = "all => all.filter(each => !each.checkVisibility()).length"
    assert page.locator("td, .row > *").evaluate_all(hidden) == 0


def test_a_mark_opens_its_night_even_after_another_run_replaced_the_report(visit, site, tmp_path):
    shutil.copytree(site, tmp_path, dirs_exist_ok=True)
    report(night(3, claims=[claim("rate")]), tmp_path / "report")
    page = visit(tmp_path / "index.html")
    for day in (1, 2):
        page.locator("[id='mine/rate'] .marks a").nth(day - 1).click()
        expect(page.locator("header")).to_contain_text(f"seed {day}, 2030-01-0{day}")
        page.get_by_text("All nights").click()
        expect(page).to_have_title("ratecheck nightly")
