"""Each folder of `data` was written by the commit that it names, from its claims.py.

Do not remake them. Two nightly runs gave the history: seed 1 was pinned, and seed 2 was compared
with it.
"""

import json
import shutil
from pathlib import Path

import pytest

DATA = Path(__file__).with_name("data")
WITH_EXHIBITS = DATA.parent.parent / "harness/data/results-format-1.json"
BASELINE = "baseline-nightly.json"


@pytest.fixture(params=["afb4a1f", "61fff38"])
def release(request, tmp_path):
    shutil.copytree(DATA / request.param, tmp_path, dirs_exist_ok=True)
    return DATA / request.param


def read(path):
    return json.loads(path.read_bytes())


def assert_survives(old, new, place="the file"):
    """A later format may add keys and raise its number."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert key in new, f"{place} has lost {key}"
            if (place, key) == ("the file", "format"):
                assert new[key] >= value
            else:
                assert_survives(value, new[key], f"{place}.{key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for index, value in enumerate(old):
            assert_survives(value, new[index], f"{place}[{index}]")
    else:
        assert new == old, place


@pytest.mark.parametrize(
    "path", [*sorted(DATA.glob("*/*.json")), WITH_EXHIBITS], ids=lambda p: p.parent.name + p.stem
)
def test_report_keeps_every_stored_value(ratecheck, tmp_path, path):
    done = ratecheck("report", shutil.copy(path, tmp_path / "old.json"), "--out", "again")
    assert done.returncode == 0, done.stderr
    old, out = read(path), tmp_path / "again"
    assert_survives(old, read(out / "results.json"))
    for name in ("index.html", "summary.md", "junit.xml", "tables/claims.tex"):
        assert (out / name).is_file()
    page = (out / "index.html").read_text(encoding="utf-8")
    assert all(claim["id"] in page for claim in old["claims"])
    for item in old["claims"] + old["exhibits"]:
        for extension in ("svg", "pdf") if item["panels"] else ():
            assert (out / f"figures/{item['id'].replace('/', '+')}.{extension}").is_file()


@pytest.mark.parametrize("top", ["1.05", "1.65"])
def test_verify_compares_with_an_old_baseline(ratecheck, tmp_path, release, top):
    ids = {claim["id"] for claim in read(release / BASELINE)["claims"]}
    changed = set() if top == "1.05" else ids
    claims = tmp_path / "claims.py"
    claims.write_text(claims.read_text().replace("1.05", top))
    options = ["--profile", "nightly", "--seed", 2, "--jobs", 1, "--out", "new"]
    done = ratecheck("verify", "--claims", claims, "--baseline", BASELINE, *options)
    assert done.returncode == (1 if changed else 0), done.stdout + done.stderr
    comparison = read(tmp_path / "new/results.json")["comparison"]
    assert comparison["created"] == read(release / BASELINE)["provenance"]["created"]
    assert (comparison["compared"], comparison["new"]) == (len(ids), [])
    changes = {(each["id"], each["aspect"], each["direction"]) for each in comparison["changes"]}
    assert changes == {(identifier, "level", "worse") for identifier in changed}


def test_pin_keeps_the_claims_that_it_does_not_replace(ratecheck, tmp_path, release):
    results = read(release / "results.json")
    rate = results["claims"][-1 if release.name == "61fff38" else 0]  # a rate on one axis
    (tmp_path / "rate.json").write_text(json.dumps(results | {"claims": [rate]}))
    done = ratecheck("pin", "rate.json", "--out", tmp_path)
    assert done.returncode == 0, done.stderr
    # A newly pinned claim keeps every key, but no figure or reason, and its numbers are rounded.
    baseline, curve = read(tmp_path / BASELINE), rate["curve"]
    rate |= {"panels": [], "reason": "", "control_reason": ""}
    rate |= {key: pytest.approx(rate[key], abs=1e-5) for key in ("slope", "interval")}
    curve |= {key: pytest.approx(curve[key], rel=1e-6, abs=1e-5) for key in ("n", "logs")}
    curve["covariance"] = [pytest.approx(row, rel=0.05) for row in curve["covariance"]]
    kept = read(release / BASELINE)["claims"]
    claims = [rate if claim["id"] == rate["id"] else claim for claim in kept]
    assert_survives(results | {"claims": claims, "comparison": None}, baseline)


def test_site_adds_a_night_to_an_old_history(ratecheck, tmp_path, release):
    results = read(release / "results.json")
    results["provenance"] |= {"created": "2027-01-05T03:00:00+00:00", "seed": 3}
    results["claims"][0] |= {"slope": -0.95, "interval": [-0.96, -0.94]}
    (tmp_path / "third.json").write_text(json.dumps(results))
    done = ratecheck("site", "third.json", "--history", "history", "--out", "site")
    assert done.returncode == 0, done.stderr
    results["claims"] = [claim | {"curve": None, "panels": []} for claim in results["claims"]]
    nights = [*map(read, sorted(release.glob("history/night-*.json"))), results]
    assert len(nights) == 3
    kept = sorted(tmp_path.glob("history/night-*.json"))
    page = (tmp_path / "site/index.html").read_text(encoding="utf-8")
    for night, path in zip(nights, kept, strict=True):
        assert_survives(night, read(path))
        assert f"{night['claims'][0]['slope']:.3f}" in page
