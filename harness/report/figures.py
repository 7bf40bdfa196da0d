"""Stored panels as a figure of a given width, in which no text is under 7 points."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, get_font_names
from matplotlib.patheffects import Normal
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FixedLocator, FuncFormatter, LogLocator, MaxNLocator, NullLocator

from ...bounds.spelling import as_symbol, plain_name
from ..core.figure import Panel, Series
from .drawing import draw, places_of
from .fit_files import require_width
from .text import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#555555"]
SMALL, LARGE = 7, 8  # points
# In inches. The layout is computed, because an automatic one would draw each figure twice more.
ONE_COLUMN, FULL_WIDTH = 3.25, 6.5
LEAST_PANEL, TALLEST = 2.7, 8.5
LINE, TICKS, PAD, HANDLE = 0.135, 0.2, 0.05, 0.5
MOST_LINES = 3  # of a wrapped text
STYLE: Any = {
    "font.size": LARGE,
    "axes.titlesize": LARGE,
    "xtick.labelsize": SMALL,
    "ytick.labelsize": SMALL,
    "legend.fontsize": SMALL,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#EAEAEA",
    "axes.axisbelow": True,
    "axes.titley": 1.0,
    "axes.titlepad": 4,
    "lines.linewidth": 1.1,
    "lines.markersize": 3,
    "legend.frameon": False,
    "legend.columnspacing": 1.0,
    "legend.handlelength": 2.8,
    "legend.labelspacing": 0.3,
    "legend.borderaxespad": 0,
    "legend.borderpad": 0,
    "text.parse_math": False,  # users' labels stay text
    "pdf.fonttype": 42,  # conferences reject Type 3 fonts
    "svg.fonttype": "none",
    "savefig.dpi": 300,
    "svg.hashsalt": "ratecheck",
}
# A character that DejaVu Sans lacks comes from the first of these that has it. matplotlib has STIX.
SPARE_FONTS = ("STIXGeneral", "Noto Sans", "Noto Sans CJK JP", "Arial Unicode MS")
GREEK = {plain_name(letter): letter for letter in "αβγδεηθκλμνρστω"}
_PARAMETER = re.compile(r"\b\w+(?= = )|(?:^|(?<=^1/)|(?<=In ))\w+(?=$|:)")
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def render(
    panels: Sequence[Panel],
    width: float | None = None,
    formats: Sequence[str] = ("svg", "pdf"),
) -> dict[str, bytes]:
    """Without a width, one panel fills a column of a paper, and several fill its page."""
    require_width(width)
    width = width or (ONE_COLUMN if len(panels) == 1 else FULL_WIDTH)
    installed = get_font_names()
    style = STYLE | {
        "font.family": ["sans-serif", *(name for name in SPARE_FONTS if name in installed)]
    }
    # The user's own settings, such as a tight bounding box, would change the size.
    defaults = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    with matplotlib.rc_context(defaults | style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Data has no positive values")
        if set(formats) == {"svg"}:  # a browser draws the text, with its own fonts
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, files = _laid_out(panels, float(width)), {}
        for extension in formats:
            buffer = io.BytesIO()
            figure.savefig(buffer, format=extension, metadata=_NO_DATE[extension])
            files[extension] = buffer.getvalue()
    return files


class _Cell:
    """A panel's axes, and the inches that its text needs around them."""

    def __init__(self, figure: Figure, panel: Panel, places: dict[str, int], width: float) -> None:
        self.axes: Axes = figure.add_axes((0, 0, 1, 1))
        self.panel, self.width = panel, width
        self.entries = draw(self.axes, panel, places, lambda place: COLOURS[place % len(COLOURS)])
        _set_ticks(self.axes.xaxis, panel.x_log, _few_values(panel), most=round(2 * width))
        self.ticks = max(map(_inches, _set_ticks(self.axes.yaxis, panel.y_log, [], 7)), default=0)
        self.title = _wrapped(_in_greek(panel.title), width - 0.7, LARGE)
        self.x_label = _wrapped(_in_greek(panel.x_label), width - 0.7, LARGE)
        self.labels, widest = [], 0.0
        for _, line in self.entries:
            label, inches = _legend_label(line, width - HANDLE)
            self.labels, widest = [*self.labels, label], max(widest, inches)
        self.columns = max(1, min(len(self.labels), int(width / (widest + HANDLE))))

    @property
    def above(self) -> float:
        return 2 * PAD + LINE * _lines(self.title)

    @property
    def below(self) -> float:
        rows = math.ceil(len(self.labels) / self.columns)
        legend = sum(sorted(map(_lines, self.labels), reverse=True)[:rows])
        return TICKS + LINE * (_lines(self.x_label) + legend) + 2 * PAD

    def place(self, figure: Figure, x: float, y: float, height: float) -> None:
        """`x` is the left side of the cell, and `y` the bottom of its axes."""
        y_label = _wrapped(self.panel.y_label, height + 0.2, LARGE)
        left = PAD + LINE * _lines(y_label) + self.ticks + 0.12
        wide, tall = figure.get_size_inches()
        inner = self.width - left - 0.15
        self.axes.set_position(((x + left) / wide, y / tall, inner / wide, height / tall))
        self.axes.set(title=self.title, xlabel=self.x_label, ylabel=y_label)
        self.axes.xaxis.set_label_coords(0.5, -TICKS / height)
        self.axes.yaxis.set_label_coords(-(self.ticks + 0.12) / inner, 0.5)
        if self.entries:
            top = y - TICKS - LINE * _lines(self.x_label) - PAD
            legend = self.axes.legend(
                [handle for handle, _ in self.entries],
                self.labels,
                loc="upper center",
                bbox_to_anchor=(x + self.width / 2, top),
                bbox_transform=figure.dpi_scale_trans,
                ncols=self.columns,
            )
            for text, (_, line) in zip(legend.get_texts(), self.entries, strict=True):
                if text.get_text() == line.typeset:  # in outlines, since a browser lacks its fonts
                    text.set(parse_math=True, path_effects=[Normal()])


def _legend_label(line: Series, room: float) -> tuple[str, float]:
    """Give a label and its width. A formula is set as mathematics if it fits on one line."""
    if line.typeset and (inches := _inches(line.typeset, is_math=True)) <= room:
        return line.typeset, inches
    label = _wrapped(_in_greek(line.label) if " = " in line.label else line.label, room, SMALL)
    return label, _inches(label)


def _in_greek(text: str) -> str:
    """Write a parameter that is named after a Greek letter as that letter."""
    return _PARAMETER.sub(lambda name: GREEK.get(as_symbol(name[0]), name[0]), text)


def _laid_out(panels: Sequence[Panel], width: float) -> Figure:
    columns = max(1, min(len(panels), int(width / LEAST_PANEL)))
    figure, places = Figure(), places_of(panels)
    cells = [_Cell(figure, panel, places, width / columns) for panel in panels]
    rows = [cells[first : first + columns] for first in range(0, len(cells), columns)]
    margins = [(max(c.above for c in row), max(c.below for c in row)) for row in rows]
    text = sum(map(sum, margins))
    height = max(1.1, min(0.58 * width / columns, (TALLEST - text) / len(rows)))
    figure.set_size_inches(width, top := text + height * len(rows))
    for row, (above, below) in zip(rows, margins, strict=True):
        for column, cell in enumerate(row):
            cell.place(figure, column * cell.width, top - above - height, height)
        top -= above + height + below
    return figure


def _inches(text: str, size: float = SMALL, is_math: bool = False) -> float:
    measure, font = text_to_path.get_text_width_height_descent, FontProperties(size=size)
    return max(measure(line, font, ismath=is_math)[0] for line in text.split("\n")) / 72


def _lines(text: str) -> int:
    return len(text.splitlines())


def _wrapped(text: str, inches: float, size: float) -> str:
    wrapped = text = " ".join(printable(text).split())
    letters = min(len(text), 200)
    while _inches(wrapped[:600], size) > inches and letters > 4:
        letters = int(0.9 * letters)
        wrapped = textwrap.fill(text, letters, max_lines=MOST_LINES, placeholder=" …")
    return wrapped


def _few_values(panel: Panel) -> list[float]:
    """Give the checkpoints of a short axis, such as 2, 4 and 8, which make its best ticks."""
    values = sorted({x for line in panel.series for x in line.x if x is not None})
    if len(values) > 5 or (panel.x_log and values and values[0] <= 0):
        return []
    spots = [math.log(x) for x in values] if panel.x_log else values
    gaps = [b - a for a, b in pairwise(spots)]
    return values if not gaps or min(gaps) > sum(gaps) / 7 else []


def _set_ticks(axis: Axis, is_log: bool, values: list[float], most: int) -> list[str]:
    """Return their labels."""
    axis.set_minor_locator(NullLocator())
    low, high = axis.get_view_interval()
    if values:
        axis.set_major_locator(FixedLocator(values))
    elif is_log and high > 4 * low:
        is_wide = high > 10 ** (most / 3) * low
        axis.set_major_locator(
            LogLocator(subs=(1.0,) if is_wide else (1.0, 2.0, 5.0), numticks=most + 1)
        )
    else:
        axis.set_major_locator(MaxNLocator(max(2, most - 2), steps=[1, 2, 5, 10]))
    digits = 3 if values else 6
    shown = [tick for tick in axis.get_majorticklocs() if low <= tick <= high]
    is_plain = all(tick == 0 or 1e-3 <= abs(tick) < 1e4 for tick in shown)  # one style for all
    axis.set_major_formatter(FuncFormatter(lambda value, _: _tick(value, digits, is_plain)))
    return [_tick(tick, digits, is_plain) for tick in shown]


def _tick(value: float, digits: int, is_plain: bool) -> str:
    if value == 0 or is_plain:
        return f"{value:.{max(4, digits) if abs(value) >= 1000 else digits}g}".replace("-", "−")
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    factor = "" if float(mantissa) == 1 else f"{float(mantissa):g}·".replace("-", "−")
    return f"{factor}10{str(int(exponent)).translate(_SUPERSCRIPTS)}"
