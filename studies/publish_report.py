"""Copy a report's summary, with a few of its figures, to a folder that a code host displays."""

import re
import sys
from pathlib import Path

from ratecheck.harness.report.ownership import replace_files

# The headline results. The report of `make nightly` has every other figure.
FIGURES = ("reda+four-rates", "hct+headline", "bandit+cumulative-regret")
POINTER = (
    "This summary shows only the main figures. `make nightly` writes the full report, with a "
    "figure for each claim, to `site/report/`.\n\n"
)


def figures_in(summary: str) -> list[str]:
    return re.findall(r"\]\((figures/[^)/]+)\)", summary)


def shortened(summary: str) -> str:
    """Without the sections of the figures that are not published."""
    published = {f"figures/{name}.svg" for name in FIGURES}
    head, *sections = re.split(r"^(?=## )", summary, flags=re.MULTILINE)
    kept = [section for section in sections if published.issuperset(figures_in(section))]
    return "".join([head, POINTER if kept != sections else "", *kept])


def compact(svg: str) -> str:
    """The same drawing on one line, to a hundredth of a point. Its text is left as it is."""

    def rounded(number: re.Match[str]) -> str:
        return f"{float(number[0]):.2f}".rstrip("0").rstrip(".")

    def place(attribute: re.Match[str]) -> str:
        return re.sub(r"\d+\.\d{3,}", rounded, re.sub(r'\s+(")?', r"\1 ", attribute[0]).rstrip())

    svg = re.sub(r'(?<=\s)(?:d|x|y)="[^"]*"', place, svg)
    svg = re.sub(r' transform="rotate\(-?0 [^)]*\)"', "", svg)
    svg = re.sub(r"(font-family: '[^']+'), [^;\"]*, (sans-serif)", r"\1, Verdana, Arial, \2", svg)
    return re.sub(r"\s*\n\s*", " ", re.sub(r">\s*\n\s*<", "><", svg)).strip() + "\n"


def publish(report: Path, target: Path) -> None:
    summary = shortened((report / "summary.md").read_text(encoding="utf-8"))
    files = {"README.md": summary} | {
        name: compact((report / name).read_text(encoding="utf-8")) for name in figures_in(summary)
    }
    earlier = [f"figures/{path.name}" for path in target.glob("figures/*.svg")]
    replace_files(target, {name: text.encode() for name, text in files.items()}, earlier)


if __name__ == "__main__":
    publish(Path(sys.argv[1]), Path(sys.argv[2]))
