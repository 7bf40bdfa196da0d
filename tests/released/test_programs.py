"""Short programs as the user docs of commit 61fff38 show them. The wording of reasons is free."""

import json

import numpy as np
import pandas as pd
import pytest

from ratecheck import (
    Result,
    assert_rate,
    check_rate,
    fit_rate,
    run_rate,
)

N = np.geomspace(10, 1e5, 17).round()
ERRORS = np.random.default_rng(0).uniform(0.95, 1.05, (12, len(N))) / N
SPHERE = "sphere:d=2,p=2,noise=bernoulli"
# CLOP's points changed in 0.3.0, as the changelog says, so its slope is that release's.
CLOP_SLOPE, SPSA_SLOPE = -0.3465367241059121, -0.9101561555713421
FIT_KEYS = {"verdict", "reason", "slope", "interval", "window", "runs", "notes"}
FIT_FILES = {"index.html", "fit.json", "fit.md", "fit.tex", "fit.csv", "fit.svg", "fit.pdf"}


class Spsa:
    def __init__(self, bounds, seed):
        self.low, self.high = np.transpose(bounds)
        self.x, self.rng, self.steps = (self.low + self.high) / 2, np.random.default_rng(seed), 0

    def ask(self):
        self.direction = self.rng.choice([-1, 1], len(self.x))
        return self.x + 0.2 * self.direction

    def tell(self, x, loss):
        self.steps += 1
        step = 15 / (self.steps + 10) * loss * self.direction
        self.x = np.clip(self.x - step, self.low, self.high)

    def recommend(self):
        return self.x


def log(errors=ERRORS):
    rows = [(run, *point) for run, row in enumerate(errors) for point in zip(N, row, strict=True)]
    return pd.DataFrame(rows, columns=["run", "n", "error"])


def two_logs():
    return pd.concat([log().assign(method="fast"), log(ERRORS**0.5).assign(method="slow")])


def assert_json_repeats(stored, fit):
    assert stored.keys() >= FIT_KEYS
    for key in FIT_KEYS:
        assert json.dumps(stored[key]) == json.dumps(getattr(fit, key)), key


def test_check_rate_gives_a_verdict_and_a_fit():
    result = check_rate(N, ERRORS, "Theta(1/n)")
    assert isinstance(result, Result)
    assert result
    assert result.verdict == "consistent"
    assert isinstance(result.reason, str)
    assert result.slope == pytest.approx(-1, abs=0.01)
    low, high = result.interval
    assert low < result.slope < high
    assert result.window == (1e3, 1e5)
    assert assert_rate(N, ERRORS, "Theta(1/n)", floor=1e-12).slope == result.slope
    assert check_rate(N, ERRORS, "O(n^-2)").verdict == "violated"
    with pytest.raises(AssertionError):
        assert_rate(N, ERRORS, "O(n^-2)")


def test_fit_rate_of_one_group(tmp_path):
    fits = fit_rate(log(), "O(1/n)", cap=10, planned_stops=True, step_base=None, max_blind=0.3)
    assert list(fits.groups) == [""]
    fit = fits.groups[""]
    assert fits
    assert (fits.claim, fits.verdict, fit.verdict) == ("O(1/n)", "consistent", "consistent")
    assert (fits.reason, fits.slope, fits.interval) == (fit.reason, fit.slope, fit.interval)
    assert fit.slope == pytest.approx(check_rate(N, ERRORS, "O(1/n)").slope)
    assert fit.interval[0] < fit.slope < fit.interval[1]
    assert (fit.window, fit.runs) == ((1e3, 1e5), 12)
    assert isinstance(fit.notes, list)
    assert_json_repeats(fit.as_json(), fit)
    assert_json_repeats(fits.as_json(), fit)
    fits.save(str(tmp_path / "figure"))
    assert {path.name for path in (tmp_path / "figure").iterdir()} >= FIT_FILES
    saved = json.loads((tmp_path / "figure/fit.json").read_bytes())
    assert saved["claim"] == "O(1/n)"
    assert_json_repeats(saved, fit)


def test_fit_rate_without_a_claim_only_estimates():
    fits = fit_rate(log())
    assert not fits
    assert (fits.claim, fits.verdict, fits.groups[""].verdict) == (None, None, None)
    assert fits.slope == pytest.approx(-1, abs=0.01)


def test_fit_rate_of_several_groups():
    fits = fit_rate(two_logs(), "O(1/n)", x="n", y="error", run="run", by="method")
    verdicts = {name: fit.verdict for name, fit in fits.groups.items()}
    assert verdicts == {"fast": "consistent", "slow": "violated"}
    assert not fits
    assert fits.verdict == "violated"
    assert (fits.slope, fits.interval) == (None, None)
    stored = fits.as_json()
    assert (stored["claim"], stored["verdict"]) == ("O(1/n)", "violated")
    for name, fit in fits.groups.items():
        assert fit.reason in fits.reason
        assert_json_repeats(stored["groups"][name], fit)


@pytest.mark.slow
@pytest.mark.parametrize(("algorithm", "slope"), [("CLOP", CLOP_SLOPE), (Spsa, SPSA_SLOPE)])
def test_a_seed_still_gives_the_same_slope(algorithm, slope):
    fits = run_rate(algorithm, SPHERE, 200, "O(1/n)", runs=8, seed=3, jobs=1, fresh=True)
    assert list(fits.groups) == [""]
    fit = fits.groups[""]
    assert fits.slope == fit.slope == pytest.approx(slope, rel=1e-9)
    assert not fits
    assert (fits.claim, fits.verdict, fit.runs) == ("O(1/n)", "inconclusive", 8)
    assert_json_repeats(fits.as_json(), fit)


@pytest.mark.parametrize(
    ("options", "verdict", "code"),
    [
        ([], None, 0),
        (["--claim", "O(1/n)"], "consistent", 0),
        (["--claim", "O(n^-2)"], "violated", 1),
        (["--claim", "O(1/n)", "--floor", 1], "inconclusive", 3),
    ],
)
def test_fit_prints_json_and_exits_by_its_verdict(ratecheck, tmp_path, options, verdict, code):
    log().to_csv(tmp_path / "log.csv", index=False)
    done = ratecheck("fit", "log.csv", "--json", *options)
    printed = json.loads(done.stdout)
    assert printed.keys() >= FIT_KEYS | {"claim"}
    assert (printed["verdict"], done.returncode) == (verdict, code)


def test_bad_input_exits_with_2(ratecheck):
    assert ratecheck("fit", "missing.csv").returncode == 2


def test_run_prints_json(ratecheck):
    sizes = ["--budget", 200, "--runs", 8, "--seed", 3, "--jobs", 1]
    done = ratecheck("run", "CLOP", "--problem", SPHERE, *sizes, "--claim", "O(1/n)", "--json")
    printed = json.loads(done.stdout)
    assert done.returncode == 3
    assert printed.keys() >= FIT_KEYS | {"claim"}
    assert printed["slope"] == pytest.approx(CLOP_SLOPE, rel=1e-9)


OPTIMISER_CLAIMS = """
from ratecheck.harness.claims import Claim, Control, StaysAbove, StaysBelow, algorithm_runs

class Centre:
    def __init__(self, bounds, seed):
        self.x = [(low + high) / 2 for low, high in bounds]
    def ask(self):
        return self.x
    def tell(self, x, loss):
        pass
    recommend = ask

RUNS = algorithm_runs(Centre, "sphere:d=2", 40, 12)
CLAIMS = [
    Claim(
        "mine/" + name.replace(" ", "-"), "It is small.", "Folklore",
        StaysBelow(RUNS[name], 1e4), Control("It is huge.", StaysAbove(RUNS[name], 1e4)),
    )
    for name in ("simple regret", "distance", "cumulative regret")
]
"""


def test_a_claims_file_can_use_algorithm_runs(ratecheck, tmp_path):
    (tmp_path / "mine.py").write_text(OPTIMISER_CLAIMS)
    done = ratecheck("verify", "--claims", "mine.py", "--jobs", 1, "--strict")
    assert done.returncode == 0, done.stdout + done.stderr
    claims = json.loads((tmp_path / "ratecheck-report/results.json").read_bytes())["claims"]
    assert [(c["verdict"], c["control"]) for c in claims] == [("consistent", "violated")] * 3
