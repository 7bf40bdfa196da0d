import json
import os
import signal
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

from ratecheck.harness.cli import main
from ratecheck.harness.report.ownership import replace_files

PREVIOUS = "<!doctype html><title>ratecheck nightly</title></html>\n"


def test_verify_measures_table_10_1_and_report_redraws_it(ratecheck, tmp_path):
    done = ratecheck("verify", "reda/table-10.1", "--strict", "--out", "first")
    assert done.returncode == 0, done.stdout
    stored = json.loads((tmp_path / "first/results.json").read_bytes())
    assert [round(claim["slope"]) for claim in stored["claims"]] == [1, 2, 2, 4]
    assert {(c["verdict"], c["control"]) for c in stored["claims"]} == {("consistent", "violated")}
    assert stored["provenance"]["evaluations"] > 1e12

    assert ratecheck("report", "first/results.json", "--out", "second").returncode == 0
    assert [bool([*tmp_path.glob(f"{each}/paper/*.pdf")]) for each in ("first", "second")] == [0, 1]
    for name in (
        "figures/reda+rate+p1-c0-d2.svg",
        "summary.md",
        "junit.xml",
        "tables/reda+table-10.1.tex",
    ):
        assert (tmp_path / "first" / name).read_bytes() == (tmp_path / "second" / name).read_bytes()


def test_list_and_bound_print_json(ratecheck):
    claims = json.loads(ratecheck("list", "race", "--json").stdout)["claims"]
    assert {claim["id"].partition("/")[0] for claim in claims} == {"race"}
    bound = ratecheck("bound", "min-evaluations", "epsilon=1/10", "delta=.05", "points=2", "--json")
    assert json.loads(bound.stdout)["value"] == 22
    assert "reda-evaluations" in ratecheck("bound").stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("verify rda/", "Did you mean reda/?"),
        ("verify race --out file/below", "cannot write to the folder"),
        ("report missing.json", "missing.json: No such file"),
        ("report file", "is not JSON"),
        ("bound min-evaluation", "Did you mean min-evaluations?"),
        ("bound min-evaluations epsilon=0.1", "delta is missing"),
        ("bound min-evaluations epsilon=x", "epsilon must be a number"),
        ("bound min-evaluations epsilon=0.1 delta=0.3 points=2", "0 < delta < 0.25"),
    ],
)
def test_bad_input_gets_one_line_and_exit_code_2(ratecheck, tmp_path, arguments, message):
    (tmp_path / "file").write_text("text")
    done = ratecheck(*arguments.split())
    assert done.returncode == 2
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1


def test_output_survives_a_locale_that_lacks_its_characters(monkeypatch, tmp_path):
    rows = (f"λ,{run},{n},{(1 + run) / n}\n" for run in range(9) for n in (10, 100, 1000))
    (tmp_path / "t.csv").write_text("algorithm,run,n,error\n" + "".join(rows), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("warnings.formatwarning", None)  # so that it is put back
    monkeypatch.setattr("sys.argv", ["ratecheck", "fit", "t.csv"])
    with (
        open("log", "w", encoding="cp1252") as log,
        redirect_stdout(log),
        pytest.raises(SystemExit, match="0"),
    ):
        main()
    assert r"\u03bb" in (tmp_path / "log").read_text(encoding="cp1252")


def hear_ctrl_c():
    """A test runner that was started in the background passes on that it ignores the signal."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_ctrl_c_leaves_the_previous_report_whole(program, tmp_path):
    replace_files(tmp_path, {"index.html": PREVIOUS.encode()})
    command = [
        program,
        "verify",
        "--profile",
        "nightly",
        "--seed",
        "1",
        "--fresh",
        "--out",
        tmp_path,
    ]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True, preexec_fn=hear_ctrl_c
    ) as run:
        while not run.stderr.readline().startswith(("Searching", "Running")):
            assert run.poll() is None
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(3)
        os.killpg(run.pid, signal.SIGINT)
        assert "Traceback" not in run.communicate(timeout=600)[1]
    assert run.returncode == 130
    assert [(path.name, path.read_text()) for path in tmp_path.glob("[!.]*")] == [
        ("index.html", PREVIOUS)
    ]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, workers are never forked")
def test_the_commands_workers_are_forked_before_the_users_code_is_imported(ratecheck, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import os, sys\n"
        "open(f'import-{os.getpid()}', 'w').write(str('typer' in sys.modules))\n"
        "def mine(objective, bounds, budget, seed):\n"
        "    return [0.1, 0.1]\n"
    )
    ratecheck("run", "mine:mine", "--problem", "sphere", "--budget", 20, "--jobs", 1, "--json")
    # Only a copy of the command has the command's imports, and it imported the module anew.
    assert [path.read_text() for path in tmp_path.glob("import-*")] == ["True", "True"]
