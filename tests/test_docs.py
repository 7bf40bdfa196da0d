import re
import shlex
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
from typer.main import get_group

from ratecheck.harness.claims.catalogue import Catalogue, built_in_modules
from ratecheck.harness.cli import app
from tests.conftest import PATIENT

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "reports/README.md",
    *sorted((ROOT / "docs").glob("*.md")),
]


def code_of(page, language="python"):
    text = page.read_text(encoding="utf-8")
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", text, re.S))


def anchors_of(page):
    """As a code host makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.slow
@pytest.mark.parametrize("page", [page for page in PAGES if code_of(page)], ids=lambda p: p.name)
def test_code_on_the_page_runs(page, tmp_path):
    (tmp_path / "page.py").write_text(PATIENT + code_of(page), encoding="utf-8")
    runner = ["-m", "pytest"] if "def test_" in code_of(page) else []
    done = subprocess.run(
        [sys.executable, *runner, "page.py"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_to_a_section_find_its_heading(page):
    links = re.findall(r"\]\(([^)#:]+\.md|)#([^)]*)\)", page.read_text(encoding="utf-8"))
    for target, anchor in links:
        assert anchor in anchors_of(page.parent / target if target else page), target


@pytest.mark.parametrize("page", [p for p in PAGES if code_of(p, "sh")], ids=lambda p: p.name)
def test_commands_on_the_page_use_flags_that_exist(page):
    """An indented line continues the command above it."""
    commands = get_group(app).commands
    for name, rest in re.findall(r"^ratecheck (\w+)(.*(?:\n +.*)*)", code_of(page, "sh"), re.M):
        known = {flag for each in commands[name].params for flag in each.opts + each.secondary_opts}
        assert set(re.findall(r"--[\w-]+", rest)) - known == set(), name


@pytest.mark.parametrize("example", sorted((ROOT / "examples").glob("*.py")), ids=lambda p: p.name)
def test_the_example_runs(example, program, tmp_path):
    """From outside the checkout, by the command that its docstring gives, if it has one."""
    shutil.copytree(example.parent, tmp_path / "examples")
    stated = re.search(r"Run: ratecheck (.*)", example.read_text(encoding="utf-8"))
    command = [program, *shlex.split(stated[1])] if stated else [sys.executable, example]
    if "auto" in command:  # a verdict must not depend on how fast or busy the machine is
        command += ["--seconds", "3600"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert not stated or "consistent" in done.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_claims_and_tests_that_the_page_names_exist(page):
    catalogue = Catalogue.of(built_in_modules(), "nightly")
    ids = {item.id for item in (*catalogue.claims, *catalogue.exhibits)}
    tests = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "tests").rglob("*.py"))
    named = re.findall(r"`([\w./-]+)`", page.read_text(encoding="utf-8"))
    families = tuple({identifier.partition("/")[0] + "/" for identifier in ids})
    for name in named:
        assert not name.startswith("test_") or f"def {name}(" in tests
        assert not name.startswith(families) or any(known.startswith(name) for known in ids)


def test_every_erratum_is_on_its_page():
    page, claims = (
        (ROOT / "docs/errata.md").read_text(encoding="utf-8"),
        Catalogue.of(built_in_modules(), "nightly").claims,
    )
    errata = [claim for claim in claims if claim.expected == "violated"]
    assert [claim.id for claim in errata if claim.id not in page] == []
    told = (words for c in errata if "/erratum/" in c.id for words in vars(c.finding).values())
    assert [
        words for words in told if words not in " ".join(page.replace("\\*", "*").split())
    ] == []


@pytest.mark.slow
def test_the_parallel_example_resumes_after_a_kill(tmp_path):
    command = [sys.executable, ROOT / "examples/tune_in_parallel.py"]
    with subprocess.Popen(command, cwd=tmp_path) as first:
        while first.poll() is None and not (tmp_path / "tuner.pickle").exists():
            time.sleep(0.005)
        first.kill()
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert done.stdout.startswith("Resuming after")
    assert "After 3000 games" in done.stdout
