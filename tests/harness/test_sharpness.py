"""How sharp a claim is, which passes are weak, and what became of old ids."""

import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from ratecheck import check_rate
from ratecheck.algorithms import Arms, Sphere
from ratecheck.harness import check_envelope, check_ordering, check_probability, check_value
from ratecheck.harness.claims import (
    Claim,
    Control,
    Erratum,
    NotReproduced,
    StaysAbove,
    StaysBelow,
    StaysBetween,
    algorithm_runs,
)
from ratecheck.harness.claims.baseline import pinned
from ratecheck.harness.claims.catalogue import Catalogue, built_in_modules
from ratecheck.harness.claims.null_algorithms import RANDOM, STILL, blind
from ratecheck.harness.claims.verify import verify
from ratecheck.harness.core.stored import Results
from ratecheck.harness.report import overview
from ratecheck.harness.runner.experiment import Experiment
from ratecheck.harness.runner.store import Store
from ratecheck.harness.runner.trial import Trial
from ratecheck.harness.runner.workers import Workers

N = np.geomspace(10, 1e5, 17)
NOISE = np.random.default_rng(0).lognormal(0, 0.05, (60, len(N)))
NOISE /= NOISE.mean(axis=0)
REGRET = algorithm_runs("UCB", "arms:k=2,gap=0.4", 3000, 20)["cumulative regret"].between(1000)
TOO_TIGHT = Control("Too tight.", StaysBelow(REGRET, 1))
HOLDS = Control("It holds.", StaysBelow(REGRET, 100))


@pytest.mark.parametrize(
    ("result", "kind", "value"),
    [
        (check_rate(N, NOISE / N, "Theta(1/n)"), "exponent", 0.1),
        (check_rate([4, 8, 16, 32], [64, 8, 1, 1 / 8], "O(n^-3)", exact=True), "exponent", 0.25),
        (
            check_rate({"n": N, "d": [2, 4, 8]}, (NOISE / N)[..., None] * [2, 4, 8], "O(d/n)"),
            "exponent",
            0.4,
        ),
        (check_envelope(N, NOISE, 3 * N), "factor", 30),
        (check_envelope(N, NOISE, 2 / N, "lower"), "factor", 5),
        (check_probability(np.zeros(300), 0.1), "factor", 0.1 / (1 - 0.05 ** (1 / 300))),
        (check_value(NOISE[:, 0], 1, 0.2), "difference", 0.2),
        (
            check_ordering(NOISE[:, 0], np.full(60, 2)),
            "difference",
            1.671 * NOISE[:, 0].std(ddof=1) / 60**0.5,
        ),
    ],
)
def test_each_check_says_how_sharp_it_is(result, kind, value):
    assert result
    assert (result.sharpness.kind, result.sharpness.value) == (kind, pytest.approx(value, rel=0.01))


@pytest.mark.parametrize(("tighter", "verdict"), [(0.9, "consistent"), (1.1, "violated")])
def test_a_bound_that_is_tighter_by_its_factor_is_broken(tighter, verdict):
    factor = check_envelope(N, NOISE, 3 * N).sharpness.value
    assert check_envelope(N, NOISE, 3 * N / (tighter * factor)).verdict == verdict


def test_the_useless_algorithms_have_the_regret_of_the_closed_form():
    def mean(problem, score, kind):
        measure = Experiment(Trial(object, problem), [100, 1e9], 400)[score]
        made = blind(measure)[kind].experiment.plan("quick", 0).make_runs(range(400))
        return made.measures[score].mean(axis=0)

    arms = Arms([0.2, 0.5, 0.9])
    assert mean(arms, "cumulative regret", RANDOM) == pytest.approx([110 / 3, 1.1e9 / 3], rel=0.05)
    assert mean(arms, "cumulative regret", STILL) == pytest.approx([70, 7e8])
    line = Sphere(1, optimum=[0.25], bounds=[(0, 1)])
    assert mean(line, "distance", RANDOM) == pytest.approx([5 / 16] * 2, rel=0.1)
    assert mean(line, "distance", STILL) == pytest.approx([0.25] * 2)


@pytest.fixture(scope="module")
def results():
    def claim(name, check, control=TOO_TIGHT, **options):
        return Claim(f"toy/{name}", "A statement.", "A source", check, control, **options)

    false = {"check": TOO_TIGHT.check, "control": HOLDS, "expected": "violated"}
    claims = [
        claim("sharp", HOLDS.check, replaces=["toy/old"]),
        claim("loose", StaysBelow(REGRET, lambda n: 0.3 * n)),
        claim("one-sided", StaysAbove(REGRET, 5)),
        claim("two-sided", StaysBetween(REGRET, 5, 100)),
        claim("far", StaysBelow(REGRET, 1e4), useless={}),
        claim("erratum", **false, finding=Erratum("Printed.", "Right.", "Why.")),
        claim("other-data", **false, finding=NotReproduced("Reported.", "Found.", "Differed.")),
    ]
    with Workers(1) as workers:
        catalogue = Catalogue.of([SimpleNamespace(CLAIMS=claims, __doc__="")], "quick")
        return verify(catalogue, "quick", 0, workers, Store())


def test_weak_passes_and_unreproduced_findings_are_counted_apart(results):
    weak = {claim.id: " ".join(claim.weak) for claim in results.claims if claim.weak}
    assert weak.keys() == {"toy/loose", "toy/one-sided", "toy/far"}
    assert RANDOM in weak["toy/loose"]
    assert weak["toy/far"] == "The bound is over 100 times away from the measurement."
    headline = "7 claims: 2 consistent, 3 weak, 1 erratum shown, 1 not reproduced."
    assert (overview.headline(results), results.exit_code(strict=True)) == (headline, 0)


def test_all_of_it_is_stored(results):
    stored = json.loads(results.model_dump_json())
    assert stored["claims"][1]["weak"]
    assert all(claim["sharpness"]["value"] > 0 for claim in stored["claims"])
    assert Results.model_validate(stored) == results


def test_pinning_a_successor_drops_what_it_replaces(results):
    old = results.model_copy(
        update={"claims": [results.claims[1].model_copy(update={"id": "toy/old"})]}
    )
    assert "toy/old" not in [claim.id for claim in pinned(results, old).claims]


def test_an_old_id_selects_its_successor_and_its_baseline_opens(ratecheck, tmp_path):
    old = "batch/logarithmic/sphere-d4"
    baseline = Path(__file__).parent.parent / "released/data/afb4a1f/baseline-nightly.json"
    stored = json.loads(baseline.read_bytes())
    stored["provenance"]["profile"], stored["claims"][0]["id"] = "quick", old
    (tmp_path / "old.json").write_text(json.dumps(stored))
    done = ratecheck("verify", old, "--baseline", "old.json")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "batch/at-most-logarithmic/sphere-d4" in done.stdout
    assert "It lacks 1 claim" in done.stdout


# No optimiser or learner meets noise in these, so none could be replaced.
COMPUTED = (
    *("covering/", "hoo/near-optimality/", "hoo/weakly-lipschitz", "batch/theorem-4"),
    *("open/speed-up", "open/wrong-prior", "open/worst-case", "lower/theorem-5/dimension"),
)


def test_the_built_in_claims_about_an_algorithm_meet_a_useless_one():
    claims = Catalogue.of(built_in_modules(), "nightly").claims
    passing = [c for c in claims if c.expected != "violated" and not c.id.startswith(COMPUTED)]
    assert {claim.id for claim in passing if not claim.useless_checks} == set()
    assert [c.id for c in claims if c.expected == "violated" and not c.finding] == []
