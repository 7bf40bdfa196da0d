import ast
import re
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

from studies.publish_report import FIGURES, compact, shortened

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def imported_packages():
    for folder in ("algorithms", "bounds", "harness"):
        for path in (ROOT / folder).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
                if isinstance(node, ast.Import):
                    yield from (alias.name.partition(".")[0] for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and not node.level:
                    yield node.module.partition(".")[0]


def test_the_dependencies_are_what_the_source_imports_each_with_a_floor():
    """The packages of the extras are imported by name, after `require_extra`."""
    declared = {line.partition(">=")[0].replace("-", "_") for line in PROJECT["dependencies"]}
    declared = {"yaml" if name == "pyyaml" else name for name in declared}
    imported = set(imported_packages()) - sys.stdlib_module_names - {"pytest"}  # which loads us
    assert {name.lower() for name in imported} == declared


def test_the_changelog_starts_with_this_version():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"^## (.+)", changelog, re.MULTILINE)[1] == PROJECT["version"]


def test_a_published_summary_loses_only_the_sections_of_other_figures():
    shown, table = f"## A\n\n![A](figures/{FIGURES[0]}.svg)\n\n", "## C\n\n| x |\n\n### D\n"
    summary = shortened(f"# Report\n\n{shown}## B\n\n![B](figures/other.svg)\n\nWords.\n\n{table}")
    assert summary.startswith("# Report\n\n")
    assert summary.endswith(shown + table)
    assert "Words" not in summary


def test_a_compact_figure_keeps_its_text_and_its_scales():
    svg = compact(
        '<svg>\n <path d="M 0.004 100.0001 \nL -1.23456 20 \nz\n" transform="scale(0.015625)"/>\n'
        ' <text x="1.23456" transform="rotate(-0 1 2)">slope 0.12345</text>\n</svg>\n'
    )
    path, text = ElementTree.fromstring(svg)
    assert svg.count("\n") == 1
    assert path.attrib == {"d": "M 0 100 L -1.23 20 z", "transform": "scale(0.015625)"}
    assert (text.attrib, text.text) == ({"x": "1.23"}, "slope 0.12345")
