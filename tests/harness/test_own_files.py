"""Only what ratecheck wrote is replaced or deleted."""

import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from ratecheck.harness import fit_rate
from ratecheck.harness.cli import app
from ratecheck.harness.core.paths import without_folders
from ratecheck.harness.core.stored import load_results
from ratecheck.harness.report import site
from ratecheck.harness.report.fit_files import FILES
from ratecheck.harness.report.ownership import MANIFEST, replace_files, require_ours
from ratecheck.harness.report.write import write_report
from studies.publish_report import FIGURES, publish

DATA = Path(__file__).parents[1] / "released/data/afb4a1f"
RESULTS = load_results(DATA / "results.json")
TABLE = "run,n,error\n" + "".join(f"{r},{n},{(1 + r) / n}\n" for r in range(9) for n in (10, 100))


@pytest.fixture(autouse=True)
def _in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words):
    return CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def put(name, text="mine"):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def report(results=RESULTS, folder="out", **options):
    write_report(results, Path(folder), lambda drawings: [draw() for draw in drawings], **options)


def night(day):
    provenance = RESULTS.provenance.model_copy(update={"created": f"2030-01-0{day}T00:00:00"})
    return RESULTS.model_copy(update={"provenance": provenance})


@pytest.mark.parametrize(
    ("words", "name"),
    [
        (["verify", "--claims", DATA / "claims.py"], "results.json"),
        (["verify", "--claims", DATA / "claims.py"], "figures/mine+rate.pdf"),
        (["report", DATA / "results.json"], "summary.md"),
        (["fit", "unread.csv"], "fit.tex"),
        (["run", "Unsought", "--problem", "sphere", "--budget", 100], "index.html"),
        (["pin", DATA / "results.json"], "baseline-nightly.json"),
        (["site", DATA / "results.json"], "index.html"),
    ],
)
def test_each_command_refuses_before_its_work_and_names_the_file(words, name, monkeypatch):
    monkeypatch.setattr("ratecheck.harness.runner.workers.Workers.complete", None)
    put(f"out/{name}")
    before = contents()
    with pytest.raises(ValueError, match="would be replaced") as refusal:
        command(*words, "--out", "out")
    assert str(Path("out", name)) in str(refusal.value)
    assert contents() == before


def test_an_edited_file_is_neither_replaced_nor_deleted():
    replace_files(Path(), {"a": b"1", "b": b"1", "c": b"1"})
    put("b")
    replace_files(Path(), {"a": b"2"}, outdated=["b", "c"])
    with pytest.raises(ValueError, match="b would be replaced"):
        replace_files(Path(), {"a": b"3", "b": b"3"})
    assert {path.name: path.read_text() for path in Path().glob("?")} == {"a": "2", "b": "mine"}


def test_a_copy_without_the_manifest_is_the_users():
    put("runs.csv", TABLE)
    (result := fit_rate("runs.csv")).save("figure")
    shutil.copytree("figure", "paper", ignore=shutil.ignore_patterns(".*"))
    put("paper/fit.tex", Path("paper/fit.tex").read_text().replace("Slope", "Rate"))
    before = contents()
    with pytest.raises(ValueError, match="would be replaced"):
        result.save("paper")
    assert contents() == before


def test_what_is_saved_names_no_folder_of_this_machine(tmp_path, monkeypatch):
    home = tmp_path / "jane doe"
    for name in ("a", "b"):
        put(home / f"data/{name}.csv", TABLE)
    put("work/empty")
    monkeypatch.chdir("work")
    monkeypatch.setenv("HOME", str(home))
    result = fit_rate([home / "data/a.csv", str(home / "data/b.csv")])
    assert any("jane doe" in note for note in result.notes)
    result.save("~/figure")
    saved = b"".join(path.read_bytes() for path in (home / "figure").iterdir())
    assert b"b.csv" in saved
    assert b"jane" not in saved
    text = f"--out={Path.cwd()}/empty '{home}/data/a.csv' 1 /n/d https://example.org/tmp/x"
    assert without_folders(text) == "--out=empty 'a.csv' 1 /n/d https://example.org/tmp/x"


def test_a_report_is_drawn_again_beside_its_edited_input():
    put("out/results.json", text := json.dumps(json.loads(RESULTS.model_dump_json()), indent=1))
    report(RESULTS.model_copy(update={"claims": []}), keeps_results=True)
    assert Path("out/results.json").read_text() == text


def test_a_fit_beside_its_input_can_be_repeated_and_never_replaces_it():
    put("runs.csv", TABLE)
    assert command("fit", ".", "--out", ".").exit_code == 0
    assert fit_rate(".").runs == 9
    require_ours(Path(), FILES)
    with pytest.raises(ValueError, match="is an input"):
        command("fit", "fit.csv", "--out", ".")
    put("fit.csv", TABLE)
    with pytest.raises(ValueError, match=r"fit\.csv would be"):
        fit_rate("fit.csv").save(".")


def test_a_history_loses_only_its_own_old_nights(monkeypatch):
    monkeypatch.setattr(site, "NIGHTS_KEPT", 2)
    put("history/night-0-notes.json")
    put("history/night-0-copy.json", RESULTS.model_dump_json())
    for day in (1, 2, 3):
        with pytest.warns(UserWarning, match="notes.json is not JSON"):
            site.add_night(night(day), Path("history"), Path("site"))
    kept = [name[6:14] for name in sorted(os.listdir("history"))]
    assert kept == ["0-copy.j", "0-notes.", "20300102", "20300103"]


def test_damaged_results_do_not_reach_the_history():
    stored = json.loads(RESULTS.model_dump_json())
    stored["claims"][0]["slope"] = None
    put("edited.json", json.dumps(stored))
    with pytest.raises(ValueError, match=r"damaged at claims\.0"):
        command("site", "edited.json")
    assert os.listdir() == ["edited.json"]


def test_pinning_needs_no_manifest():
    for _ in range(2):
        assert command("pin", DATA / "results.json").exit_code == 0
    assert os.listdir("reports") == ["baseline-nightly.json"]


def test_publishing_keeps_the_users_figures():
    put("target/figures/own.svg")
    first, second = FIGURES[:2]
    for name in (first, second):
        put("report/summary.md", f"![](figures/{name}.svg)")
        put(f"report/figures/{name}.svg")
        publish(Path("report"), Path("target"))
    assert sorted(os.listdir("target/figures")) == sorted(["own.svg", f"{second}.svg"])


@pytest.mark.parametrize("moves", range(3))
def test_a_write_that_is_cut_short_does_not_lock_the_folder(moves, monkeypatch):
    replace_files(Path(), {"a": b"1", "b": b"1"})
    allowed = [os.replace] * moves
    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", lambda *paths: allowed.pop()(*paths))
        with pytest.raises(IndexError):
            replace_files(Path(), {"a": b"2", "b": b"2"})
    replace_files(Path(), {"a": b"3", "b": b"3"})
    assert len(Path(MANIFEST).read_text().splitlines()) == 2


@pytest.mark.parametrize("has_locks", [True, False])
def test_writers_at_once_do_not_lock_the_folder(has_locks, monkeypatch):
    if not has_locks:
        monkeypatch.setitem(sys.modules, "fcntl", None)
    with ThreadPoolExecutor(4) as pool:
        writes = [
            pool.submit(replace_files, Path(), dict.fromkeys("abc", b"%d" % i)) for i in range(20)
        ]
    assert not (has_locks and any(write.exception() for write in writes))
    require_ours(Path(), "abc")
