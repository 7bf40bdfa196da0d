import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent


def imports_of(folder):
    for path in (ROOT / folder).rglob("*.py"):
        package = path.relative_to(ROOT).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                base = package[: len(package) - node.level + 1] if node.level else ()
                for alias in node.names:
                    yield ".".join(filter(None, [*base, node.module, alias.name]))


@pytest.mark.parametrize(
    ("folder", "forbidden"),
    [
        ("algorithms", ("bounds", "harness", "ratecheck")),
        # Compiled code outside `algorithms` would escape the cache's fingerprint.
        ("bounds", ("algorithms", "harness", "ratecheck", "numba")),
        ("harness", ("ratecheck", "numba", "algorithms.jit")),
        ("harness/checks", ("algorithms", "harness.claims", "harness.runner", "harness.report")),
        ("harness/report", ("algorithms", "harness.claims")),
    ],
)
def test_layers_import_only_downwards(folder, forbidden):
    names = list(imports_of(folder))
    assert names
    assert [name for name in names if name.startswith(forbidden)] == []


def test_help_imports_nothing_heavy(program):
    command = [sys.executable, "-X", "importtime", program, "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numba", "matplotlib", "statsmodels", "pandas"}
