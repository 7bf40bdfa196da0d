"""Figures and files for a paper."""

import re

import matplotlib
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from matplotlib.figure import Figure
from matplotlib.text import Text

from ratecheck import check_rate, fit_rate
from ratecheck.harness.core.figure import panel, series
from ratecheck.harness.report import figures
from ratecheck.harness.report.drawing import places_of

N = np.geomspace(10, 1e5, 17)
VALUES = np.random.default_rng(0).lognormal(0, 0.1, (30, len(N))) / N
RESULT = check_rate(N, VALUES, "Theta(1/n)")
GRID = check_rate({"n": N, "d": [2, 4, 8]}, VALUES[..., None] * [2, 4, 8], "Theta(d/n)")


def curves(*labels):
    lines = [series(label, "measured", N, (1 + i) / N) for i, label in enumerate(labels)]
    return panel("n", "error", lines)


@pytest.mark.parametrize("result", [RESULT, GRID], ids=["one panel", "three"])
@pytest.mark.parametrize("width", [3.25, 6.75])
def test_the_pdf_has_the_width_that_was_asked_whatever_the_users_style(result, width, tmp_path):
    with matplotlib.rc_context({"savefig.bbox": "tight", "font.size": 4, "pdf.fonttype": 3}):
        result.save(tmp_path, width=width)
    pdf = (tmp_path / "fit.pdf").read_bytes()
    wide, tall = map(float, re.search(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", pdf).groups())
    assert (wide, b"/Type3" in pdf, b"/FontFile2" in pdf) == (72 * width, False, True)
    assert tall <= 9 * 72
    sizes = re.findall(r"font(?:-size)?: ([\d.]+)px", (tmp_path / "fit.svg").read_text("utf-8"))
    assert min(map(float, sizes)) == 7


@settings(max_examples=12)
@given(
    st.floats(1.5, 8),
    st.lists(st.text("MWi l_", min_size=1, max_size=90), min_size=1, max_size=12, unique=True),
    st.integers(1, 3),
)
def test_no_text_leaves_the_figure(width, labels, count):
    one = curves(*labels)
    named = panel(labels[0], labels[-1], one.series, title=labels[0])
    with matplotlib.rc_context(figures.STYLE):
        figure = figures._laid_out([named] * count, width)
        box, (wide, tall) = figure.get_tightbbox(), figure.get_size_inches()
    assert min(box.x0, box.y0, wide - box.x1, tall - box.y1) > -0.01


@pytest.mark.parametrize("width", [0, 1, 234, float("nan"), "wide"])
def test_a_width_that_is_not_in_inches_is_refused(width, tmp_path):
    with pytest.raises(ValueError, match="in inches"):
        RESULT.save(tmp_path / "out", width=width)
    assert not (tmp_path / "out").exists()


def test_curves_differ_without_colour_and_keep_their_look_between_panels():
    with matplotlib.rc_context(figures.STYLE):
        (axes,) = figures._laid_out([curves(*map(str, range(30)))], 3.25).axes
    assert len({(line.get_marker(), str(line._unscaled_dash_pattern)) for line in axes.lines}) == 30
    assert places_of([curves("a", "b"), curves("b", "c", "a")]) == {"a": 0, "b": 1, "c": 2}


def test_plot_draws_on_the_users_axes_in_their_style():
    style = {"axes.prop_cycle": matplotlib.cycler(color=["teal", "plum"]), "font.size": 13}
    with matplotlib.rc_context(style):
        before = dict(matplotlib.rcParams)
        axes = Figure().add_subplot(xlabel="samples")
        assert RESULT.plot(axes) is axes
        check_rate(N, 2 * VALUES).plot(axes)
        assert dict(matplotlib.rcParams) == before
    measured = [line for line in axes.lines if line.get_marker() != "None"]
    assert [(line.get_color(), line.get_marker()) for line in measured] == [
        ("teal", "o"),
        ("plum", "s"),
    ]
    assert measured[0].get_ydata() == pytest.approx(VALUES.mean(axis=0))
    assert (axes.get_xlabel(), axes.get_yscale()) == ("samples", "log")
    assert {text.get_fontsize() for text in axes.get_legend().findobj(Text)} == {13}


def test_plot_gives_each_axis_its_panel_and_keeps_names_as_text():
    first, second = Figure().subplots(1, 2)
    GRID.plot([first, second])
    part = GRID.parts["d"].plot(Figure().add_subplot())
    assert [axes.get_xlabel() for axes in (first, second, part)] == ["n", "d", "d"]
    rows = pd.concat(RESULT.data.assign(method=name) for name in ("_a", r"$\nothing$"))
    axes = fit_rate(rows, by="method").plot(Figure().add_subplot())
    axes.figure.draw_without_rendering()
    assert len(axes.get_legend().get_texts()) == 2
    with pytest.raises(ValueError, match="matplotlib's axes"):
        RESULT.plot("figure.pdf")


def test_a_notebook_shows_the_figure_and_the_verdict():
    rows = pd.concat(RESULT.data.assign(method=name) for name in ("<b>", "plain"))
    shown = fit_rate(rows, "O(1/n)", by="method")._repr_html_()
    assert "data:image/svg+xml" in shown
    assert "&lt;b&gt;: consistent" in shown
    assert "$O(1/n)$" in shown
    assert "<b>" not in shown
    assert "too few runs" in check_rate(N, VALUES[:3], "O(1/n)")._repr_html_()


def test_the_folder_has_the_raw_runs_and_the_method(tmp_path):
    GRID.save(tmp_path)
    pd.testing.assert_frame_equal(pd.read_csv(tmp_path / "fit-runs.csv"), GRID.data)
    method = (tmp_path / "fit-method.txt").read_text(encoding="utf-8")
    opening = re.match(r"Over 30 independent runs, the mean value has slope (\S+) ± (\S+)", method)
    slope, reach = map(float, opening.groups())
    assert (slope - reach, slope + reach) == pytest.approx(GRID.interval, abs=0.001)
    assert "against d from 2 to 8. This is consistent with Theta(d/n)." in method
    assert r"consistent with $\Theta(d/n)$." in (tmp_path / "fit-method.tex").read_text()


def test_a_parameter_in_the_exponent_gets_the_slope_at_each_of_its_values(tmp_path):
    beta = np.array([0.5, 1, 2, 3])
    exponents = -2 * beta / (2 * beta + 1)
    values = (VALUES * N)[..., None] * N[:, None] ** exponents
    result = check_rate({"n": N, "beta": beta}, values, "Theta(n^(-2beta/(2beta+1)))")
    result.save(tmp_path)
    method = (tmp_path / "fit-method.txt").read_text(encoding="utf-8")
    found = {float(at): float(x) for x, at in re.findall(r"(\S+) ± \S+ at beta = ([\d.]+)", method)}
    assert found == pytest.approx(dict(zip(beta, exponents, strict=True)), abs=0.02)
    assert "against beta" not in method
    drawn = (tmp_path / "fit.svg").read_text(encoding="utf-8")
    assert ("β = 2" in drawn, "beta" in drawn, "consistent" in drawn) == (True, False, False)


@pytest.mark.parametrize(("name", "start"), [("a.pdf", b"%PDF"), ("b.PNG", b"\x89PNG")])
def test_a_figures_name_gets_that_file_unless_it_is_the_users(tmp_path, name, start):
    for _ in range(2):
        RESULT.save(tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)
    (tmp_path / name).write_text("mine")
    with pytest.raises(ValueError, match="would be replaced"):
        RESULT.save(tmp_path / name)
    assert (tmp_path / name).read_text() == "mine"


def test_the_ratio_is_drawn_alone_under_the_users_labels(tmp_path):
    result = check_rate(N, VALUES, "Theta(4/n)")
    (drawn,) = result.plot(Figure().add_subplot(), ratio=True).lines
    assert drawn.get_ydata() == pytest.approx(VALUES.mean(axis=0) * N / 4)
    result.save(tmp_path / "ratio.svg", xlabel="samples in $", ylabel="scaled error", ratio=True)
    texts = re.findall(">([^<]+)</text>", (tmp_path / "ratio.svg").read_text(encoding="utf-8"))
    assert {"samples in $", "scaled error", "10¹", "10⁵"} <= set(texts)
    with pytest.raises(ValueError, match="needs a claimed rate"):
        check_rate(N, VALUES).save(tmp_path / "none.svg", ratio=True)


def test_the_page_of_a_call_shows_that_call(tmp_path):
    RESULT.data.to_csv(path := tmp_path / "runs.csv", index=False)
    result = fit_rate(path, "O(1/n)", window=(100, 1e5))
    assert result.command == f"fit_rate({str(path)!r}, 'O(1/n)', window=(100, 100000.0))"
