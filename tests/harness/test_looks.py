"""A claim is judged at several looks, which together keep to the error rates of one."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from ratecheck.harness.claims import Claim, Control, Experiment, StaysBelow
from ratecheck.harness.claims.catalogue import Catalogue, load_catalogue
from ratecheck.harness.claims.looks import SHARES, looks_at, scaled
from ratecheck.harness.claims.quick_profile import PATTERNS
from ratecheck.harness.claims.verify import verify
from ratecheck.harness.runner.evidence import Evidence
from ratecheck.harness.runner.store import Store
from ratecheck.harness.runner.workers import Workers


def normal(runs):
    return Experiment(lambda n, rng: {"x": 10 + rng.normal(size=1), "spent": 1}, [1], runs)


@pytest.mark.parametrize("runs", [1, 5, 8, 12, 200])
@pytest.mark.parametrize("shares", SHARES.values())
def test_the_looks_differ_in_their_runs_and_share_the_error_rates(runs, shares):
    plan = normal(runs).plan("quick", 0)
    looks = looks_at([plan], shares, 0.001)
    counts = [scaled(plan, look.share).runs for look in looks]
    assert counts == sorted({*counts})
    assert runs in counts
    assert sum(look.alpha for look in looks) == pytest.approx(0.001)
    assert sum(look.passing_alpha for look in looks) == pytest.approx(0.05)


def test_a_bound_that_is_just_false_seldom_passes_at_any_look():
    experiment, passes = normal(32), 0
    check, plan = StaysBelow(experiment["x"], 10), experiment.plan("quick", 0)
    for seed in range(300):
        for look in looks_at([plan], SHARES["quick"], 0.01):
            short = replace(scaled(plan, look.share), seed=seed)
            block = short.make_runs(range(short.runs))
            if check.judge(Evidence({experiment: short}, {experiment: block}, set()), look):
                passes += 1
                break
    assert 0 < passes <= 0.05 * 300 + 2 * np.sqrt(0.05 * 300)


def judged(bounds, shares):
    x = normal(400)["x"]
    control = Control("It is below 5.", StaysBelow(x, 5))
    claims = [Claim(f"x/below-{b}", "", "", StaysBelow(x, b), control) for b in bounds]
    catalogue = Catalogue.of([SimpleNamespace(CLAIMS=claims, __doc__="")], "quick")
    with Workers(1) as workers:
        return verify(replace(catalogue, shares=shares), "quick", 0, workers, Store(fresh=True))


@pytest.mark.slow
def test_a_clear_claim_stops_early_whatever_the_others_need():
    results = judged([15, 10], SHARES["quick"])
    clear, tight = results.claims
    assert (clear.verdict, clear.curve.runs) == ("consistent", 100)
    assert (tight.verdict, tight.curve.runs) == ("inconclusive", 800)
    assert results.provenance.evaluations == 800
    assert judged([15], (1.0,)).claims[0].curve.runs == 400


def test_the_quick_profile_has_every_main_result_and_no_idle_pattern():
    quick = load_catalogue(None, "quick")
    ids = {claim.id for claim in quick.claims}
    assert all(ids >= {*result.claims} for result in quick.main_results)
    assert not any(c.nightly for pattern in PATTERNS for c in quick.select([pattern]).claims)
    assert not any(exhibit.experiments for exhibit in quick.select([]).exhibits)
    assert quick.select(["league"]).exhibits
