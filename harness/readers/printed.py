"""A table as a solver prints it: aligned by spaces or bars, with rules, titles and footers."""

import re
from collections import Counter
from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd

from .header import header_row, is_number
from .names import AXES, plain

_BARS = re.compile(r"[|│║┆&]")
_TYPES = r"([\s│┆]*\b((U?Int|Float|[iuf])\d+\b\??|String\b|str\b)|\s*<\w+>)+[\s│]*"  # of columns
_MARKUP = r"\s*\\(begin|end|caption|label|centering).*"
_RULE = re.compile(rf"[\s|+:=_~*#\u2500-\u257f-]*|{_MARKUP}|{_TYPES}")
_LATEX_RULE = re.compile(r"\\(hline|\w+rule|cline)(\(\w+\))?(\{[\d-]+\})?")
_NAMED_NUMBER = re.compile(r"([^\W\d][\w ]*?) *(?:=|:(?= *(?i:[-+\d]|nan|inf))) *([^\s,;)]+)")
Cells = dict[int, list[str]]  # by line


def printed_table(lines: list[str], wanted: Collection[str]) -> Any:
    """Give a DataFrame of text, indexed by line, with the rows' titles in `table`."""
    if any(re.match(r"[\s│]*(\.\.\.?|…|⋮)\s", line) for line in lines):
        raise ValueError("it lacks rows that were left out when it was printed: save it as CSV")
    kept = {i: _without_markup(line) for i, line in enumerate(lines, 1)}
    kept = {i: re.sub(r"^[#%]", " ", line) for i, line in kept.items() if not _RULE.fullmatch(line)}
    named = {i: dict(_NAMED_NUMBER.findall(line)) for i, line in kept.items()}
    named = {i: pairs for i, pairs in named.items() if len(pairs) > 1}
    if len(named) > max(2, len(kept) / 2):  # lines such as h=0.1 error=3e-3
        titles = pd.Series({i: None if i in named else line.strip() for i, line in kept.items()})
        return pd.DataFrame([*named.values()], [*named], dtype=object).assign(table=titles.ffill())
    barred = [line for line in kept.values() if _BARS.search(line) and re.search(r"\d", line)]
    has_bars = 4 * len(barred) > len(kept)
    cells = {i: (_by_bars if has_bars else _by_spaces)(line) for i, line in kept.items()}
    top, titles = _chosen(_tables(cells, wanted), cells, wanted)
    header, rows = cells.get(top), [cells[i] for i in titles]
    if not has_bars and {*map(len, rows)} != {len(header or rows[0])}:
        header, rows = _by_position(kept.get(top, ""), [kept[i] for i in titles])
    frame = pd.DataFrame(rows, [*titles], dtype=object).replace("", None)
    if has_bars and 2 * sum(bool(row[0]) for row in rows) < len(rows):
        frame[0] = frame[0].ffill()  # a scheme is named on the first of its rows only
    if not header:
        return frame
    if frame.shape[1] > len(header):
        line = frame.iloc[:, -1].first_valid_index()
        raise ValueError(f"line {line}: more cells than the header has")
    frame = frame.reindex(columns=range(len(header))).set_axis(header, axis=1)
    return frame.assign(table=[*titles.values()]) if len({*titles.values()}) > 1 else frame


def _tables(cells: Cells, wanted: Collection[str]) -> dict[int, dict[int, str]]:
    """Give the title of each row, by the line of its header, which is 0 if it has none."""
    width = Counter(len(row) for row in cells.values() if any(map(is_number, row))).most_common(1)
    body = {i for i, row in cells.items() if _is_a_row(row, width[0][0] if width else 0)}
    if 2 * sum(is_number(cells[i][0]) for i in body) > len(body):  # so "Degree 2" is a title
        body = {i for i in body if is_number(cells[i][0]) or not cells[i][0]}
    # A step with nothing beside it has failed.
    body |= {i for i, row in cells.items() if is_number("".join(row)) and i > min(body, default=i)}
    tables: dict[int, dict[int, str]] = {}
    top, title, above, seen = 0, "", [], set()
    for i, row in cells.items():
        if i not in body:
            above.append(i)
            continue
        wordy = [line for line in above if len(cells[line]) > 1]
        best = wordy[header_row([cells[line] for line in wordy])] if wordy else 0
        names = {plain(cell) for cell in cells.get(best, ())}
        if best and (not tables or names & {*AXES, *wanted} or len(cells[best]) == len(row) > 2):
            top, seen = next((t for t in tables if cells.get(t) == cells[best]), best), {row[0]}
        # A title starts another curve only if the first column starts again.
        if above and (row[0] in seen or not tables):
            others = [" ".join(cells[line]) for line in above if cells[line] != cells.get(top)]
            title, earlier = "".join(others[-1:]), {*tables.get(top, {}).values()}
            title = f"{title} ({len(earlier) + 1})".strip() if title in {"", *earlier} else title
        tables.setdefault(top, {})[i], above = title, []
        seen.add(row[0])
    return tables


def _chosen(tables: dict[int, dict], cells: Cells, wanted: Collection[str]) -> tuple[int, dict]:
    if not (tables := {top: rows for top, rows in tables.items() if len(rows) > 1} or tables):
        raise ValueError("it holds no table with rows of numbers")
    fitting = [top for top in tables if {*wanted} <= {*map(plain, cells.get(top, ()))}]
    if len(fitting := fitting or [*tables]) > 1:
        raise ValueError(
            f"it holds several tables, at lines {' and '.join(map(str, fitting[:2]))}. Name "
            "columns that only one of them has, with --x and --y"
        )
    return fitting[0], tables[fitting[0]]


def _without_markup(line: str) -> str:
    line = _LATEX_RULE.sub("", line.expandtabs()).rstrip(" \\\r\n")
    if "&" in line:
        line = re.sub(r"\s*\\(?:times|cdot)\s*10\^\{?([-+]?\d+)\}?", r"e\1", line)
        line = re.sub(r"\b(2|10)\^\{(-?\d\d?)\}", lambda m: repr(int(m[1]) ** int(m[2])), line)
        line = line.replace("\\|", " ").replace("|", " ")  # the bars of a norm
    line = re.sub(r"^(\s*(?:Row|\d+) )│(?=[^│]*$)", r"\1 ", line)  # after Julia's row numbers
    # An order in brackets after its error, as in 1.5e-2 (2.00).
    return re.sub(r"(?<=\d) *\((-?[\d.]+|-+)\)", lambda found: " " * len(found[0]), line)


def _by_spaces(line: str) -> list[str]:
    return [cell.strip('"') for cell in re.findall(r'"[^"]*"|\S+', line)]


def _by_bars(line: str) -> list[str]:
    inside = re.sub(r"^\s*[|│║](.*)[|│║]\s*$", r"\1", line)
    return [cell.strip(' $"') for cell in _BARS.split(inside)]


def _is_a_row(cells: list[str], width: int) -> bool:
    """Tell a row from a title, or from a footer such as "Overall order: 2.0"."""
    numbers = sum(map(is_number, cells))
    if len(cells) < 2 or not numbers or any(cell.endswith((":", "=")) for cell in cells):
        return False
    return len(cells) == width or 2 * numbers >= len(cells) or is_number(cells[0])


def _by_position(header: str, body: list[str]) -> tuple[list[str] | None, list[list[str]]]:
    """Blanks in every row keep the columns apart, and each name goes to the nearest column."""
    width = max(map(len, body))
    is_used = np.any([[c != " " for c in line.ljust(width)] for line in body], axis=0)
    spans = np.flatnonzero(np.diff(is_used, prepend=False, append=False)).reshape(-1, 2)
    rows = [[line[start:end].strip() for start, end in spans] for line in body]
    if any(" " in cell for row in rows for cell in row):
        raise ValueError(
            "its rows and its header have different numbers of cells, and they are not aligned in "
            "columns. Give each column a name without spaces, and write - in each empty cell"
        )
    if len(header.split()) in (0, len(spans)):
        return header.split() or None, rows
    phrases = re.split(r" {2,}", header.strip())
    if len(phrases) == len(spans):
        return phrases, rows
    names: list[list[str]] = [[] for _ in spans]
    for word in re.finditer(r"\S+", header):
        overlaps = np.minimum(spans[:, 1], word.end()) - np.maximum(spans[:, 0], word.start())
        names[int(overlaps.argmax())].append(word[0])
    return [" ".join(words) for words in names], rows
