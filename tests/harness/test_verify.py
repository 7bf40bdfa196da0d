import json
from functools import partial
from xml.etree import ElementTree

import cloudpickle
import pytest

from ratecheck.harness.claims.catalogue import Catalogue, load_catalogue
from ratecheck.harness.claims.verify import verify
from ratecheck.harness.core.stored import load_results
from ratecheck.harness.report.write import write_report
from ratecheck.harness.runner.store import Store
from ratecheck.harness.runner.workers import Workers
from tests.harness import toy_claims

cloudpickle.register_pickle_by_value(toy_claims)


def run(patterns=(), jobs=2, seed=0):
    with Workers(jobs) as workers:
        return verify(
            Catalogue.of([toy_claims], "quick").select(patterns),
            "quick",
            seed,
            workers,
            Store(fresh=True),
        )


@pytest.fixture(scope="module")
def results():
    return run()


def only(results, *names):
    claims = [claim for claim in results.claims if claim.id.removeprefix("toy/") in names]
    return results.model_copy(update={"claims": claims})


@pytest.mark.parametrize(
    ("name", "verdict", "words", "exit_codes"),
    [
        ("true", "consistent", "rules out", (0, 0)),
        ("false", "violated", "confirms the violation", (1, 1)),
        ("transient", "inconclusive", "a longer grid, was", (0, 3)),
        ("weak-control", "inconclusive", "on purpose, came out consistent", (0, 3)),
        ("erratum", "violated", "breaks the claim", (0, 0)),
        ("no-erratum", "consistent", "rules out", (1, 1)),
        ("foreseen", "inconclusive", "would pass too", (0, 0)),
        ("raises", "error", "RuntimeError: no licence", (2, 2)),
        ("dies", "error", "worker process died", (2, 2)),
    ],
)
def test_each_outcome_has_its_verdict_and_exit_code(results, name, verdict, words, exit_codes):
    chosen = only(results, name)
    assert chosen.claims[0].verdict == verdict
    assert words in chosen.claims[0].reason
    assert (chosen.exit_code(strict=False), chosen.exit_code(strict=True)) == exit_codes


@pytest.mark.slow
def test_results_depend_on_the_seed_but_not_on_jobs_or_selection(results):
    assert run(["toy/true"], jobs=1).claims == only(results, "true").claims
    assert run(["toy/true"], seed=1).claims[0].slope != results.claims[0].slope


@pytest.mark.slow
def test_the_report_is_whole_and_keeps_text_as_text(results, tmp_path):
    (tmp_path / "figures").mkdir()
    (tmp_path / "figures/mine.svg").write_text("the user's own")
    with Workers() as workers:
        write_report(results, tmp_path, partial(workers.map, "Drawing"), has_pdfs=True)
        page = (tmp_path / "index.html").read_text(encoding="utf-8")
        assert "<script>alert" not in page
        assert "&lt;script&gt;" in page
        drawn = ElementTree.parse(tmp_path / "figures/toy+true.svg").getroot().itertext()
        assert toy_claims.HOSTILE in " ".join(" ".join(drawn).split())
        assert (tmp_path / "figures/toy+true.pdf").read_bytes().startswith(b"%PDF")
        suite = ElementTree.parse(tmp_path / "junit.xml").getroot()[0]
        assert [suite.get(count) for count in ("failures", "errors", "skipped")] == ["2", "2", "3"]
        assert load_results(tmp_path / "results.json") == results

        write_report(only(results, "false"), tmp_path, partial(workers.map, "Drawing"))
    left = sorted(path.name for path in (tmp_path / "figures").iterdir())
    assert left == ["mine.svg", "toy+false.svg"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda stored: stored | {"format": 99}, "has format 99"),
        (lambda stored: [stored], "no format number"),
        (lambda stored: stored | {"claims": [stored["claims"][0] | {"id": "../x"}]}, "claims.0.id"),
    ],
)
def test_a_foreign_results_file_is_refused(results, tmp_path, change, message):
    (tmp_path / "r.json").write_text(json.dumps(change(json.loads(results.model_dump_json()))))
    with pytest.raises(ValueError, match=message):
        load_results(tmp_path / "r.json")


def test_a_pattern_brings_the_claims_that_its_exhibits_need():
    chosen = load_catalogue(None, "quick").select(["reda/table-10.1"])
    assert [claim.id.rpartition("/")[0] for claim in chosen.claims] == ["reda/rate"] * 4


def test_a_pattern_reaches_a_nightly_claim_only_if_nothing_else_matches():
    quick = load_catalogue(None, "quick")
    assert [claim.id for claim in quick.select(["clop/parallel"]).claims] == ["clop/parallel"]
    assert not any(claim.nightly for claim in quick.select(["clop"]).claims)
