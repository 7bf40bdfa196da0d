"""The pytest plug-in, in test runs of its own."""

import os
import subprocess
import sys

import pytest

from ratecheck.harness.claims.records import id_of
from ratecheck.harness.core.stored import load_results

pytestmark = pytest.mark.slow
SUITE = """
import os
import numpy as np
import pytest
from ratecheck import check_rate, check_value, measure_rate

LEVEL, END = float(os.environ.get("LEVEL", 1)), float(os.environ.get("END", 1e4))
n = np.geomspace(10, 1e4, 17)
errors = np.random.default_rng(0).lognormal(0, 0.2, (100, 17)) / np.sqrt(n)

@pytest.mark.parametrize("name", ["a b", "a/b"])
def test_given(name):
    assert check_rate(n, LEVEL * errors, "O(1/sqrt(n))")

def test_measured():
    sizes = [2**k for k in range(4, 20) if 2**k < END]
    run = lambda n, rng: rng.gamma(50) / n
    assert measure_rate(run, {"n": sizes}, "O(1/n)", jobs=1, seconds=1e4)

def test_refuted():
    assert not check_rate(n, errors, "O(1/n)")
    assert check_value(errors[:, 0], 0.32, 0.1)
"""


def run(folder, *arguments, **environment):
    command = [sys.executable, "-m", *arguments]
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    return done.returncode, done.stdout + done.stderr


def test_a_failed_assertion_shows_the_whole_reason(tmp_path):
    failing = 'def test_wrong():\n    assert check_rate(n, errors, "O(1/n)")\n'
    (tmp_path / "test_a.py").write_text(SUITE + failing)
    code, text = run(tmp_path, "pytest", "-k", "wrong", "--show-capture=no")
    assert code == 1
    assert "The data suggest Θ(1/sqrt(n))" in text
    assert "fitted to 100 runs in the window" in text


def test_a_suite_that_does_not_use_it_imports_nothing_heavy(tmp_path):
    test = "import sys\ndef test_it():\n    assert not {'numpy', 'pydantic'} & {*sys.modules}\n"
    (tmp_path / "test_a.py").write_text(test)
    only = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    assert run(tmp_path, "pytest", "-p", "ratecheck.harness.testing.plugin", **only)[0] == 0


def test_results_are_gathered_pinned_and_guarded(tmp_path, program):
    (tmp_path / "test_a.py").write_text(SUITE)
    assert run(tmp_path, "pytest", "-n", "2", "--ratecheck-out", "out")[0] == 0
    claims = load_results(tmp_path / "out/results.json").claims
    assert [each.verdict for each in claims] == [*["consistent"] * 3, "violated", "consistent"]
    assert {each.status for each in claims} == {"as expected"}
    assert "pytest test_a.py::test_measured" in (tmp_path / "out/index.html").read_text("utf-8")
    for command in ("pin", "site"):
        subprocess.run([program, command, "out/results.json"], cwd=tmp_path, check=True)

    guarded = "pytest", "--ratecheck-baseline", "reports/baseline-pytest.json"
    code, text = run(tmp_path, *guarded, "-n", "2", LEVEL="1.5", END="3000")
    assert code == 1
    assert "2 failed, 2 passed" in text  # a range that ends earlier is no change
    assert "changed by a factor of 1.5" in text
    code, text = run(tmp_path, "pytest", "--ratecheck-baseline", "missing.json")
    assert (code, "Traceback" in text) == (4, False)


def test_any_test_gets_an_id_of_its_own():
    names = ["test[a b]", "test[a/b]", "test[é]", "[]", "x" * 300, "x" * 301]
    assert len({id_of("tests-test_a", name) for name in names}) == len(names)
    assert id_of("test_a", "test_b") == "test_a/test_b"


def test_a_failed_test_is_never_green_and_names_no_folder(tmp_path, tmp_path_factory):
    private = tmp_path_factory.mktemp("private-folder")
    tests = f"""
def test_crashes():
    check_rate(n, errors[:, :3], "O(1/n)")

def test_should_be_refuted():
    assert not check_rate(n, errors, "O(1/sqrt(n))")

@pytest.mark.parametrize("file", [{(private / "a.csv").as_posix()!r}])
def test_file(file):
    assert check_rate(n, errors, "O(1/sqrt(n))")
"""
    (tmp_path / "test_a.py").write_text(SUITE + tests)
    chosen = "crashes or should_be or file"
    assert run(tmp_path, "pytest", "-k", chosen, "--ratecheck-out", "out")[0] == 1
    claims = load_results(tmp_path / "out/results.json").claims
    assert [each.verdict for each in claims] == ["error", "consistent", "consistent", "error"]
    assert "private-folder" not in (tmp_path / "out/results.json").read_text("utf-8")
